//! Copies one student's sources into a folder of their own, so that no classmate's file is near.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::entry;
use super::gather::{Code, Staged, gather};
use super::hand_in::HandIn;
use super::source::Source;
use crate::build::{Languages, ProgramSpec};
use crate::files;
use crate::model::{At, text};

/// The program in `folder`, which is made for it, and any doubt of where it starts. `spare` is for
/// unpacking the student's archives.
pub fn stage(
    hand_in: &HandIn,
    folder: &Path,
    spare: &Path,
    languages: &Languages,
) -> Staged<(ProgramSpec, Option<String>)> {
    let all = gather(hand_in, spare, languages)?;
    let source =
        |file: &Code| Some(Source::new(file.name.clone(), languages.of(&file.name)?, &file.bytes));
    let (code, headers): (Vec<&Code>, Vec<&Code>) =
        all.iter().partition(|it| languages.of(&it.name).is_some());
    let sources = Vec::from_iter(code.iter().filter_map(|file| source(file)));
    let program = entry::program(&sources);
    let main = &sources[program.sources[0]];
    let kept = program.sources.iter().map(|&index| code[index]).chain(headers.iter().copied());
    let kept = Vec::from_iter(kept);

    // Folders that hold everything are dropped, so that imports start where the sources do.
    let package = main.package(&sources);
    let holds_all = |top: &&Path| kept.iter().all(|file| file.name.starts_with(top));
    let top =
        package.unwrap_or(&main.name).ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let place = |name: &Path| folder.join(name.strip_prefix(top).unwrap_or(name));

    let included = program.sources.iter().flat_map(|&index| sources[index].included());
    let included: HashSet<_> = included.filter_map(|path| Path::new(path).file_name()).collect();
    for Code { name, bytes } in &kept {
        let is_included = name.file_name().is_some_and(|it| included.contains(it));
        match is_included && languages.of(name).is_some() && *name != main.name {
            true => copy(name, &only_when_included(bytes), &place(name))?,
            false => copy(name, bytes, &place(name))?,
        }
    }
    let mut start = main.name.clone();
    if let Some(package) = package {
        start = package.with_file_name("start-module").with_extension(files::extension(&main.name));
        copy(&start, module_starter(&main.name, package).as_bytes(), &place(&start))?;
    }

    let mut spec = ProgramSpec::path(&hand_in.name, folder.to_owned());
    (spec.name, spec.stands_alone) = (hand_in.name.clone(), true);
    spec.entry = match main.language.name.as_str() {
        "java" => main.class().filter(|_| program.sources.len() > 1),
        _ => Some(start.strip_prefix(top).unwrap_or(&start).display().to_string()),
    };
    let searched = header_folders(&sources, &headers);
    spec.flags.extend(searched.iter().map(|it| format!("-I{}", place(it).display())));
    Ok((spec, program.doubt))
}

fn copy(name: &Path, bytes: &[u8], place: &Path) -> Staged<()> {
    if !files::create(place, bytes)? && fs::read(place).at(name)? != bytes {
        return Err(format!("{}: two different files have this name", name.display()).into());
    }
    Ok(())
}

/// A script that runs a package's module as `python -m` does, and lets it import its neighbours as
/// an IDE does. A name in JSON's quotes is a Python string too.
fn module_starter(main: &Path, package: &Path) -> String {
    let module =
        main.strip_prefix(package.parent().unwrap_or(package)).unwrap_or(main).with_extension("");
    let parts = serde_json::Value::from_iter(module.iter().map(|part| part.to_string_lossy()));
    format!(
        "import os, runpy, sys\nparts = {parts}\n\
        sys.path.append(os.path.join(os.path.dirname(__file__), *parts[:-1]))\n\
        runpy.run_module('.'.join(parts), run_name='__main__', alter_sys=True)\n"
    )
}

/// Every source is compiled, so one that another includes would define everything twice. This makes
/// it empty when compiled by itself.
fn only_when_included(source: &[u8]) -> Vec<u8> {
    [b"#if __INCLUDE_LEVEL__\n#line 1\n", &text::clean(source)[..], b"\n\n#endif\n"].concat()
}

/// The folders, such as `include`, that a project's build file would have the compiler search.
fn header_folders(sources: &[Source], headers: &[&Code]) -> BTreeSet<PathBuf> {
    let included: HashSet<&Path> =
        sources.iter().flat_map(Source::included).map(Path::new).collect();
    let homes: HashSet<_> = sources.iter().filter_map(|source| source.name.parent()).collect();
    let mut folders = BTreeSet::new();
    for Code { name, .. } in headers {
        let is_root =
            |folder: &&Path| name.strip_prefix(folder).is_ok_and(|it| included.contains(it));
        folders.extend(
            name.ancestors().find(is_root).filter(|it| homes != [*it].into()).map(Path::to_owned),
        );
    }
    folders
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::grade::gather::Unstaged;
    use crate::commands::grade::hand_in::Part;

    #[test]
    fn a_hand_in_that_cannot_be_copied_is_not_the_students_fault() {
        let folder = tempfile::tempdir().unwrap();
        let staged = |name: &str| {
            let path = folder.path().join(name);
            fs::write(&path, "").unwrap();
            let below_a_file = path.join("copy");
            let parts = vec![Part { path, own_name: name.into(), numbered_name: None }];
            let hand_in = HandIn { name: "ann".into(), parts, doubts: Vec::new() };
            stage(&hand_in, &below_a_file, &below_a_file, &Languages::default())
        };
        assert!(matches!(staged("ann.pdf"), Err(Unstaged::NoProgram(_))));
        assert!(matches!(staged("ann.c"), Err(Unstaged::Fault(_))));
        assert!(matches!(staged("ann.zip"), Err(Unstaged::Fault(_))));
    }
}
