//! Contest systems' problem packages.

mod cms;
mod kattis;
mod polygon;
pub mod xml;
pub(super) mod yaml;

use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::naming::SETTINGS_FILE;
use crate::model::{PackageNote, Result};

enum Format {
    Supported(fn(&mut Draft, &Path) -> Result<()>),
    /// With its name.
    Unsupported(&'static str),
}
use Format::{Supported, Unsupported};

/// Each format, by the file that marks it. Of several in one folder, the first wins.
const FORMATS: &[(&str, Format)] = &[
    (kattis::FILE, Supported(kattis::open)),
    (polygon::FILE, Supported(polygon::open)),
    (cms::FILE, Supported(cms::open)),
    ("info.toml", Unsupported("Library Checker")),
    ("problem.conf", Unsupported("UOJ")),
    ("init.yml", Unsupported("DMOJ")),
    ("subtasks.json", Unsupported("TPS")),
    ("problem.rbx.yml", Unsupported("rbx")),
    ("task.yaml.orig", Unsupported("task-maker")),
];

/// The names of the files that make a folder a package.
pub fn marker_files() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|(file, _)| *file)
}

/// The file that makes `folder` a package of a supported format.
pub fn marker_in(folder: &Path) -> Option<PathBuf> {
    let supported = FORMATS.iter().filter(|(_, format)| matches!(format, Supported(_)));
    supported.map(|(file, _)| folder.join(file)).find(|path| path.is_file())
}

/// Loads the package that `folder` is, if it is one.
pub fn open(draft: &mut Draft, folder: &Path) -> Result<()> {
    let has = |name: &str| folder.join(name).exists();
    match FORMATS.iter().find(|(file, _)| has(file)) {
        Some((_, Supported(open))) => open(draft, folder)?,
        // With settings of their own, users have said what the rules are.
        Some(&(file, Unsupported(format))) if !has(SETTINGS_FILE) => {
            draft.problem.notes.push(PackageNote::UnsupportedFormat { file, format }.into());
        }
        _ => {}
    }
    Ok(())
}
