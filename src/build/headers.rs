//! Where a C or C++ compiler looks for headers, so that one which appears there is noticed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use super::compile::BuildDir;
use super::inputs::{Inputs, is_system};
use crate::files;
use crate::model::Result;

/// The compiler's search path, with the folders on it that do not exist yet.
fn search_path(compiler: &[OsString], dialect: &str, dir: &mut BuildDir) -> Result<Vec<PathBuf>> {
    let question = ["-E", "-v", "-x", dialect, "/dev/null"].map(OsString::from);
    let said = dir.ask(&[compiler, &question].concat())?.stderr;
    let said = String::from_utf8_lossy(&said);
    let absent = said.lines().filter_map(|line| {
        line.strip_prefix("ignoring nonexistent directory \"")?.strip_suffix('"')
    });
    let list = said.lines().skip_while(|line| !line.ends_with("search starts here:"));
    let list = list.take_while(|line| !line.starts_with("End of search list"));
    let present = list.filter_map(|line| line.strip_prefix(' '));
    Ok(absent.chain(present).filter_map(|folder| absolute(folder).ok()).collect())
}

/// What stands in quotes or angle brackets on the lines that might name a header.
fn mentioned_names(source: &str) -> impl Iterator<Item = &str> {
    let lines = source.lines().filter(|line| line.contains("include") || line.contains("define"));
    let pieces = lines.flat_map(|line| line.split(['"', '<', '>']).skip(1));
    pieces.filter(|piece| (1..200).contains(&piece.len()) && !piece.contains(['\0', '(', ')', ';']))
}

/// The files beside a source that it may include. This needs no compiler, so it works after a CE.
pub fn named_beside(source: &Path) -> Vec<PathBuf> {
    let text = files::source_text(source);
    mentioned_names(&text).map(|name| files::parent(source).join(name)).collect()
}

/// Watches the headers that the compiles in `out` read, and each place where another of the same
/// name, or one that a source only asks about, would now be found.
pub fn watch(
    inputs: &mut Inputs,
    compiler: &[OsString],
    dialect: &str,
    homes: &[&Path],
    out: &Path,
    dir: &mut BuildDir,
) -> Result<()> {
    let read = inputs.add_dependency_lists(out);
    let folders = search_path(compiler, dialect, dir)?;
    let mut names: BTreeSet<PathBuf> = BTreeSet::new();
    for path in &read {
        names.extend(
            folders.iter().filter_map(|folder| Some(path.strip_prefix(folder).ok()?.into())),
        );
        if is_system(path) {
            continue;
        }
        let source = files::source_text(path);
        for name in mentioned_names(&source) {
            let near = homes.iter().copied().chain([files::parent(path)]);
            near.for_each(|folder| inputs.add(&folder.join(name)));
            names.insert(name.into());
        }
    }
    // `-include` looks in the working folder first.
    for pair in compiler.windows(2).filter(|pair| pair[0] == "-include") {
        inputs.add(pair[1].as_ref());
    }
    for folder in &folders {
        names.iter().for_each(|name| inputs.add(&folder.join(name)));
    }
    Ok(())
}
