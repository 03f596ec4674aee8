//! Finds the cases in a folder.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::naming::{self, SAVED_FOLDER};
use super::pairing::{self, Inputs, Pair};
use crate::files;
use crate::model::{At, Case, Data, Error, Hasher, Result, units};

const MAX_DEPTH: usize = 16;
const MAX_FILES: usize = 2_000_000;

/// Beside a package's `sample` and `secret`, these hold tests of its validators.
pub const UNJUDGED: [&str; 4] =
    ["invalid_input", "invalid_inputs", "invalid_output", "valid_output"];

pub struct Found {
    pub cases: Vec<Case>,
    /// Files that are neither an input nor its answer.
    pub skipped: Vec<PathBuf>,
}

/// The names of the files in `root` and in each folder below it, in no order.
pub struct Listing {
    pub root: PathBuf,
    pub folders: Vec<(PathBuf, Vec<OsString>)>,
}

impl Listing {
    /// Links are followed, but not round a loop.
    pub fn of(root: &Path, recursive: bool) -> Result<Self> {
        let (mut folders, mut count) = (Vec::new(), 0);
        let mut open = vec![(root.to_owned(), Vec::new())];
        while let Some((folder, mut above)) = open.pop() {
            let real = folder.canonicalize().at(&folder)?;
            if above.contains(&real) {
                continue;
            }
            if above.len() > MAX_DEPTH {
                return Err(Error::file(
                    &folder,
                    format!("folders may nest at most {MAX_DEPTH} deep"),
                ));
            }
            above.push(real);
            let mut names = Vec::new();
            for entry in fs::read_dir(&folder).at(&folder)? {
                let entry = entry.at(&folder)?;
                let (name, kind) = (entry.file_name(), entry.file_type().at(&folder)?);
                count += 1;
                if count > MAX_FILES {
                    return Err(Error::file(
                        root,
                        format!("has more than {} files", units::count(MAX_FILES)),
                    ));
                } else if files::is_litter(&name.to_string_lossy()) {
                    continue;
                } else if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
                    let unjudged = UNJUDGED.iter().any(|other| name == *other)
                        && ["sample", "secret"].iter().any(|group| folder.join(group).is_dir());
                    if recursive && !unjudged && name != SAVED_FOLDER {
                        open.push((entry.path(), above.clone()));
                    }
                } else if kind.is_file() || kind.is_symlink() {
                    names.push(name);
                }
            }
            folders.push((folder, names));
        }
        Ok(Self { root: root.to_owned(), folders })
    }

    /// Its cases, in natural order, named by their path below the root.
    pub fn cases(&self, inputs: Inputs) -> Found {
        let (mut pairs, mut skipped) = (Vec::new(), Vec::new());
        for (folder, names) in &self.folders {
            let paths: Vec<PathBuf> = names.iter().map(|name| folder.join(name)).collect();
            pairs.extend(pairing::pair(folder, &paths, inputs));
            skipped.extend(paths);
        }
        let key = |path: &PathBuf| Hasher::of(path.as_os_str().as_encoded_bytes());
        let mut used: HashSet<u128> =
            pairs.iter().filter_map(|pair| pair.answer.as_ref()).map(key).collect();
        // `out/1` looks like an input until `in/1` takes it.
        pairs.retain(|pair| used.insert(key(&pair.input)));
        skipped.retain(|path| !used.contains(&key(path)));
        skipped.sort_unstable();
        let case = |Pair { input, answer }| {
            let name = naming::case_name(input.strip_prefix(&self.root).unwrap_or(&input));
            Case::new(name, Data::File(input), answer.map(Data::File))
        };
        let mut cases: Vec<Case> = pairs.into_iter().map(case).collect();
        cases.sort_by(|a, b| {
            files::natural(&a.name, &b.name).then_with(|| a.origin().cmp(b.origin()))
        });
        Found { cases, skipped }
    }
}

/// Whether cases lie directly in `folder`.
pub fn has_cases(folder: &Path) -> bool {
    // A lone `input.txt` or `1` is more likely a scratch file or a program than a problem.
    let paths = pairing::files_in(folder);
    let inputs = Inputs::AtLeast(&naming::is_plainly_input);
    paths.iter().any(|path| files::extension(path) == "in" || naming::is_labelled_input(path))
        || pairing::pair(folder, &paths, inputs).iter().any(|pair| pair.answer.is_some())
}
