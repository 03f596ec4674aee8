//! The files that make a folder a problem with settings of its own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::discover::Listing;
use super::naming::{self, SETTINGS_FILE};
use super::package;
use crate::files;
use crate::model::text::some_of;
use crate::model::{Error, Result};

fn names() -> impl Iterator<Item = &'static str> {
    [SETTINGS_FILE].into_iter().chain(package::marker_files())
}

pub fn is_marker(name: &OsStr) -> bool {
    names().any(|marker| marker == name)
}

pub fn has_settings(folder: &Path) -> bool {
    names().any(|name| folder.join(name).exists())
}

/// The problem with settings of its own that a folder holds, if it holds one and no other cases.
/// Judged as plain cases, such a problem would lose its checker and limits.
pub fn problem_below(listing: &Listing) -> Result<Option<PathBuf>> {
    let Listing { root, folders, .. } = listing;
    // In order, as the listing is.
    let marked: Vec<&Path> = (folders.iter())
        .filter(|(folder, paths)| {
            *folder != root && paths.iter().flat_map(|it| it.file_name()).any(is_marker)
        })
        .map(|(folder, _)| folder.as_path())
        .collect();
    let is_in_problem =
        |folder: &Path| folder.ancestors().any(|above| marked.binary_search(&above).is_ok());
    let outermost: Vec<&Path> =
        marked.iter().copied().filter(|folder| !is_in_problem(files::parent(folder))).collect();
    let has_loose_cases = || {
        folders
            .iter()
            .filter(|(folder, _)| !is_in_problem(folder))
            .any(|(_, paths)| paths.iter().any(|path| naming::is_plainly_input(path)))
    };
    match outermost[..] {
        [] => Ok(None),
        [one] if !has_settings(root) && !has_loose_cases() => Ok(Some(one.to_owned())),
        _ => {
            let shown = |folder: &&Path| files::shown(folder.strip_prefix(root).unwrap_or(folder));
            let cause = format!(
                "holds folders with settings of their own: {}; give one of them as --problem",
                some_of(outermost.iter().map(shown))
            );
            Err(Error::file(root, cause))
        }
    }
}
