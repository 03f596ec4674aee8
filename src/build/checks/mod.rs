//! What a checked build adds to a language's `checked_flags`.

use std::ffi::OsString;
use std::path::Path;

use super::compile::BuildDir;
use super::inputs::LIBRARY_CHECKS;
use super::language::Language;
use super::program::Program;
use super::tool::Tool;
use crate::files;
use crate::model::{Hasher, Result};

/// An unset local gets a value that shows. GCC has this since version 12.
const FOR_PATTERNS: &str = "-ftrivial-auto-var-init=pattern";
/// Where a kernel randomises 32 bits of an address, it may load a position-independent program in
/// the range that the address sanitizer keeps for itself, which before GCC 13.3 or Clang 18 crashes.
const AT_A_FIXED_ADDRESS: &str = "-no-pie";
const LIBRARY_HEADERS: [(&str, &str); 2] = [
    ("debug/assertions.h", include_str!("assertions.h")),
    ("debug/debug.h", include_str!("debug.h")),
];

/// The flags for C or C++. The headers that they name are kept in `cache`.
pub fn native_flags(
    language: &Language,
    tool: &Tool,
    cache: &Path,
    dir: &mut BuildDir,
) -> Result<Vec<OsString>> {
    let mut flags = vec![AT_A_FIXED_ADDRESS.into()];
    let trial = [FOR_PATTERNS, "-E", "-x", "c", "/dev/null"].map(OsString::from);
    if dir.ask_unconfined(&[&tool.words[..], &trial].concat())?.code() == Some(0) {
        flags.push(FOR_PATTERNS.into());
    }
    if language.name == "cpp" {
        let version = Hasher::of(format!("{LIBRARY_HEADERS:?}").as_bytes()) as u32;
        let folder = cache.join(LIBRARY_CHECKS).join(format!("{version:08x}"));
        for (name, text) in LIBRARY_HEADERS {
            let path = folder.join(name);
            if !std::fs::read(&path).is_ok_and(|stored| stored == text.as_bytes())
                && !files::create(&path, text.as_bytes())?
            {
                files::replace(&path, text.as_bytes())?;
            }
        }
        flags.extend(["-isystem".into(), folder.into()]);
    }
    Ok(flags)
}

/// Makes a Python program that runs as `python3 … MAIN` say more when an index is out of range.
pub fn watch_subscripts(program: &mut Program, tool: &Tool) {
    let script = tool.words.len() + tool.flags.len();
    if program.command.len() == script + 1 && program.command.starts_with(&tool.words) {
        let wrapper = ["-c", include_str!("subscripts.py")].map(OsString::from);
        program.command.splice(script..script, wrapper);
    }
}
