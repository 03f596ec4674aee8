//! Puts a program's own files and a package's additions together, as copies in one folder.

use std::path::Path;

use super::additions::Additions;
use super::java;
use super::language::{Language, Languages};
use super::sources::{Source, Sources, files_below};
use super::spec::ProgramSpec;
use crate::files;
use crate::model::{Result, text};

/// The copies' place in the build's folder.
const FOLDER: &str = "own";

/// An added file replaces one of the program's that has its name.
pub fn add(
    sources: &mut Sources,
    spec: &ProgramSpec,
    language: &Language,
    languages: &Languages,
) -> Result<()> {
    let (Some(additions), Some(own)) = (&spec.additions, spec.own_file()) else { return Ok(()) };
    let added = additions.files_for(&language.name);
    if added.is_empty() && (additions.constants.is_empty() || !additions.is_packages_own) {
        return Ok(());
    }
    let (is_java, starts_at_one_file) = (language.name == "java", language.starts_at_one_file());
    copy_own(sources, own, additions, is_java)?;
    if let (Some(module), [only], true) =
        (&additions.module, &mut sources.files[..], starts_at_one_file)
    {
        only.copy =
            Some(Path::new(FOLDER).join(module).with_extension(files::extension(&only.path)));
    }
    for file in added {
        let copy = Path::new(FOLDER).join(&file.name);
        let is_replaced = |source: &Source| match &source.copy {
            Some(other) if is_java => other.file_name() == copy.file_name(),
            other => other.as_ref() == Some(&copy),
        };
        sources.files.retain(|source| !is_replaced(source));
        sources.others.retain(|source| !is_replaced(source));
        let bytes = additions.fill(files::read_source(&file.path)?);
        let source = Source { path: file.path.clone(), bytes, copy: Some(copy) };
        if !file.is_main && languages.of(&file.path).is_none_or(|its| its.name != language.name) {
            sources.others.push(source);
            continue;
        }
        if is_java
            && let Some(class) = java::outline(&text::decode(&source.bytes)).main_classes.pop()
        {
            sources.class = class;
        }
        let place = if file.is_main && starts_at_one_file { 0 } else { sources.files.len() };
        sources.files.insert(place, source);
    }
    sources.caveat = None;
    Ok(())
}

/// Java's sources have copies already, named for their classes.
fn copy_own(sources: &mut Sources, own: &Path, additions: &Additions, is_java: bool) -> Result<()> {
    let home = if own.is_dir() { own } else { files::parent(own) };
    let copy = |path: &Path| {
        let name = path.strip_prefix(home).ok().or(path.file_name().map(Path::new))?;
        Some(Path::new(FOLDER).join(name))
    };
    for source in &mut sources.files {
        source.bytes = additions.fill_own(std::mem::take(&mut source.bytes));
        source.copy = if is_java { source.copy.take() } else { copy(&source.path) };
    }
    sources.others.clear();
    for path in files_below(own)? {
        if path.exists() && sources.files.iter().all(|source| source.path != path) {
            let bytes = additions.fill_own(files::read_source(&path)?);
            sources.others.push(Source { copy: copy(&path), path, bytes });
        }
    }
    Ok(())
}
