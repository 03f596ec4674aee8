//! `include/`: the files that are built with every submission.

use std::path::{Path, PathBuf};

use super::package::{Package, is_header, language_name};
use crate::build::{Additions, Languages};
use crate::files;
use crate::model::Result;

/// Adds them to the package's additions. Gives those that are no code, by name, since a submission
/// finds them in its working folder.
pub fn read(package: &mut Package, languages: &Languages) -> Result<Vec<(String, Vec<u8>)>> {
    let (mut additions, mut data) = (package.additions.clone(), Vec::<(String, _)>::new());
    for folder in package.entries("include")?.into_iter().filter(|path| path.is_dir()) {
        let language = language_name(&files::name_of(&folder));
        // `cppgmp` is for a variant of the language, and must not add to what `cpp` has.
        if additions.files.contains_key(&language) {
            continue;
        }
        for path in package.files_of(&folder)? {
            let name = path.strip_prefix(&folder).unwrap_or(&path);
            let is_source = languages.of(&path).is_some();
            let is_main = is_source && language != Additions::ANY_LANGUAGE && is_driver(&path);
            additions.add(&language, name, &path, is_main);
            let name = name.display().to_string();
            if !is_source && !is_header(&path) && data.iter().all(|(known, _)| *known != name) {
                data.push((name, additions.fill(files::read_source(&path)?)));
            }
        }
    }
    package.additions = additions;
    Ok(data)
}

fn is_driver(path: &Path) -> bool {
    let stem = PathBuf::from(path.file_stem().unwrap_or_default().to_ascii_lowercase());
    stem.ends_with("main") || stem.ends_with("__main__")
}
