//! The `.prob` files in which the editor extension cph keeps a source's cases and limits.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::stored::{INTERACTIVE, Sample, Stored, read_json};
use crate::build::ProgramSpec;
use crate::files;
use crate::model::{Result, units};

const FOLDER: &str = ".cph";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    tests: Vec<Test>,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: Option<String>,
}

/// Each file in `home`'s `.cph`, with the name of its source: `.A.cpp_HASH.prob` is for `A.cpp`.
/// The hash is of the source's path on the machine that made the file, so it is no use here.
pub fn files_in(home: &Path) -> Vec<(PathBuf, PathBuf)> {
    let with_source = |path: PathBuf| {
        let name = files::name_of(&path);
        let (source, _) = name.strip_prefix('.')?.strip_suffix(".prob")?.rsplit_once('_')?;
        Some((path, source.into()))
    };
    let paths = files::list(&home.join(FOLDER)).unwrap_or_default();
    paths.into_iter().filter_map(with_source).collect()
}

/// The files for a source; or else, those for its namesake in another language.
pub fn files_for(source: &Path) -> Vec<PathBuf> {
    let mut all = files_in(files::parent(source));
    all.retain(|(_, owner)| owner.file_stem() == source.file_stem());
    if all.iter().any(|(_, owner)| source.ends_with(owner)) {
        all.retain(|(_, owner)| source.ends_with(owner));
    }
    all.into_iter().map(|(path, _)| path).collect()
}

/// The path may be from another machine, so the checker is sought beside the source too.
fn find_checker(written: &str, source: &Path) -> Option<ProgramSpec> {
    let written = PathBuf::from(written.replace('\\', "/"));
    let places =
        [files::parent(source).join(&written), source.with_file_name(written.file_name()?)];
    let path = places.into_iter().find(|path| path.is_file())?;
    Some(ProgramSpec::path(&files::near(&path), path))
}

pub fn read(source: &Path) -> Result<Vec<Stored>> {
    let read = |file: PathBuf| {
        let saved: Saved = read_json(&file, "a problem as cph saves them")?;
        let written = saved.custom_checker_path.filter(|path| !path.trim().is_empty());
        let checker = written.as_ref().and_then(|path| find_checker(path.trim(), source));
        let lost = written.filter(|_| checker.is_none()).map(|path| {
            format!("names the checker {path}, which is not here; put it beside the source")
        });
        Ok(Stored {
            file,
            samples: saved.tests.into_iter().map(|it| Sample::new(it.input, it.output)).collect(),
            // A limit that the extension could not read from the page is saved as 0 or null.
            time_limit: saved.time_limit.and_then(|ms| units::time_from_seconds(ms / 1e3).ok()),
            memory_limit: saved.memory_limit.and_then(|mb| units::size_from_mebibytes(mb).ok()),
            unheeded: lost.or((saved.interactive == Some(true)).then(|| INTERACTIVE.into())),
            checker,
            ..Stored::default()
        })
    };
    files_for(source).into_iter().map(read).collect()
}
