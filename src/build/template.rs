//! Fills in the placeholders of a language's commands.

use std::ffi::OsString;
use std::path::Path;

use super::command::{is_executable, split};
use super::sources::Sources;
use super::tool::Tool;
use crate::files;
use crate::model::units::MIB;
use crate::model::{Error, Result};

/// What the placeholders of a language's commands stand for.
#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    pub tool: &'a Tool,
    pub sources: &'a Sources,
    pub out: &'a Path,
    pub memory: u64,
}

impl Placeholders<'_> {
    pub fn expand(&self, command: &str) -> Result<Vec<OsString>> {
        let mut words = Vec::new();
        for word in split(command).map_err(Error::Usage)? {
            match word.as_str() {
                "{tool}" => words.extend(self.tool.words.iter().cloned()),
                "{flags}" => words.extend(self.tool.flags.iter().cloned()),
                "{sources}" => {
                    words.extend(self.sources.files.iter().map(|source| source.located(self.out)))
                }
                _ => match word.strip_prefix("{tool_folder}/") {
                    Some(name) => words.push(self.beside_the_tool(name)),
                    None => words.push(self.fill(&word)),
                },
            }
        }
        Ok(words)
    }

    /// The program of this name that came with the tool; or else the bare name, to be found on PATH.
    fn beside_the_tool(&self, name: &str) -> OsString {
        let beside = self.tool.real_path().map(|tool| files::parent(&tool).join(name));
        beside.filter(|path| is_executable(path)).map_or_else(|| name.into(), Into::into)
    }

    /// One pass, so that a path which holds `{out}` stays as it is.
    fn fill(&self, word: &str) -> OsString {
        let mebibytes = self.memory / MIB;
        let mut filled = OsString::new();
        for piece in word.split_inclusive('}') {
            let (text, name) = piece.split_at(piece.rfind('{').unwrap_or(piece.len()));
            filled.push(text);
            filled.push(match name {
                "{out}" => self.out.into(),
                "{main}" => self.sources.files[0].located(self.out),
                "{class}" => OsString::from(&self.sources.class),
                // A JVM needs about 40 MiB beside its heap, and takes no stack over 1 GiB.
                "{heap}" => mebibytes
                    .saturating_sub((mebibytes * 3 / 16).clamp(40, 128))
                    .max(8)
                    .to_string()
                    .into(),
                "{stack}" => mebibytes.clamp(1, 1024).to_string().into(),
                // Node crashes, where it should throw, if it is promised all of the stack.
                "{stack_kib}" => (mebibytes.clamp(8, 1024) * 900).to_string().into(),
                other => other.into(),
            });
        }
        filled
    }
}
