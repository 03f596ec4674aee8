//! The steps that building gains when the program is to be contained.

use std::ffi::OsString;
use std::path::Path;

use super::access::ProgramAccess;
use super::command::{find_on_path, is_executable};
use super::compile::BuildDir;
use super::containment::Containment;
use super::inputs::LIBRARY_CHECKS;
use super::language::Language;
use super::program::{Built, Unbuilt};
use super::sources::files_below;
use super::spec::{ProgramSpec, Target};
use super::tool::{SEARCH_PATHS, Tool};
use crate::files;
use crate::model::{Error, Result};

/// Does `build` inside the sandbox, and gives a program that runs inside it.
pub fn build<'a>(
    spec: &ProgramSpec,
    containment: &'a Containment,
    dir: &mut BuildDir<'a>,
    build: impl FnOnce(&mut BuildDir<'a>) -> Built,
) -> Built {
    let mut access = ProgramAccess::new(containment);
    if let Some(own) = spec.own_file() {
        if let Some(reason) = access.allow_own(own, &files_below(own)?) {
            return Err(Unbuilt::Unavailable(reason));
        }
        for script in [own.to_owned(), own.join("build"), own.join("run")] {
            access.allow_interpreter_of(&script);
        }
    }
    access.allow_arguments(&spec.args);
    dir.access = Some(access);
    let mut program = build(dir)?;
    if let Some(access) = &mut dir.access {
        if let Target::Installed(_) = spec.target {
            access.allow_installed(program.command[0].as_ref());
        }
        program.env = access.environment(&program.env);
        program.sandbox = access.policy(&[]);
    }
    Ok(program)
}

/// A source can make its compiler seem broken, and that must not end the others' judging.
pub fn confine_fault(unbuilt: Unbuilt) -> Unbuilt {
    match unbuilt {
        Unbuilt::Fault(error @ (Error::Judge(_) | Error::File { .. })) => {
            Unbuilt::Unavailable(format!("could not be built in the sandbox: {error}"))
        }
        other => other,
    }
}

/// Allows what a language's tool needs, from where that tool really is.
pub fn allow_tool(language: &Language, tool: &mut Tool, dir: &mut BuildDir) -> Result<()> {
    let Some(containment) = dir.access.as_ref().map(|it| it.containment) else { return Ok(()) };
    // rustup's proxy reads and writes all over its home, which the compiler itself has no need of.
    if tool.real_path().is_some_and(|actual| is_rustup(&actual)) {
        let proxy = tool.words[0].clone();
        tool.words[0] = ProgramAccess::behind(containment, &proxy, || {
            let said = dir.ask_unconfined(&[proxy.clone(), "--print=sysroot".into()])?.stdout;
            let compiler = Path::new(String::from_utf8_lossy(&said).trim()).join("bin/rustc");
            Ok(if is_executable(&compiler) { compiler.into() } else { proxy.clone() })
        })?;
    }
    let Some(access) = &mut dir.access else { return Ok(()) };
    let programs = tool.words.iter().filter_map(|word| find_on_path(word.to_str()?));
    programs.for_each(|program| access.allow_installed(&program));
    access.allow_named_by(&[tool.words.get(1..).unwrap_or_default(), &tool.flags].concat());
    language.reads.iter().flatten().for_each(|path| access.allow_named(path.as_ref()));
    if language.is_native() {
        SEARCH_PATHS.into_iter().for_each(|name| access.allow_search_path(name));
    }
    Ok(())
}

/// Its proxies are symbolic or hard links to it.
fn is_rustup(program: &Path) -> bool {
    let length = |path: &Path| path.metadata().map(|about| about.len()).ok();
    length(program).is_some() && length(program) == length(&program.with_file_name("rustup"))
}

/// Allows the program that starts one of a language's commands, unless that is the solver's own.
pub fn allow_command(argv: &[OsString], template: &str, dir: &mut BuildDir) {
    let is_own = ["{out}", "{main}", "{sources}"].iter().any(|own| template.starts_with(own));
    if let (Some(access), Some(program), false) = (&mut dir.access, argv.first(), is_own) {
        access.allow_installed(program.as_ref());
    }
}

/// Precompiled headers are made outside the sandbox and shared. So a contained source may have a
/// say in one only by naming standard headers.
pub fn may_share_header(preamble: &str, tool: &Tool) -> bool {
    let is_standard_include = |line: &str| {
        let rest = line.strip_prefix("#include").map(str::trim);
        let name = rest.and_then(|rest| rest.strip_prefix('<')?.strip_suffix('>'));
        name.is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_+./".contains(c))
                && !name.contains("..")
        })
    };
    let flags = ["-I", "-isystem", "-idirafter", "-B"];
    let is_ours = |folder: &Path| files::parent(folder).ends_with(LIBRARY_CHECKS);
    preamble.lines().all(is_standard_include)
        && flags.into_iter().all(|flag| tool.folders_after(flag).all(is_ours))
        && SEARCH_PATHS.into_iter().all(|name| std::env::var_os(name).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_standard_includes_may_shape_a_shared_header() {
        let may_share = |more: &str| {
            may_share_header(&format!("#include <bits/stdc++.h>\n{more}\n"), &Tool::default())
        };
        assert!(may_share("#include<ext/pb_ds/assoc_container.hpp>"));
        for line in
            ["#include </a/1.ans>", "#include <a/../../1.ans>", "#define A", "#include <a\\"]
        {
            assert!(!may_share(line), "{line}");
        }
    }
}
