//! Walks a folder, and finds the cases in it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::naming::{self, SAVED_FOLDER};
use super::pairing::{self, Sorted};
use crate::files;
use crate::model::{Case, Data, Error, Order, Result, describe_io, units};

const MAX_DEPTH: usize = 16;
const MAX_FILES: usize = 2_000_000;

/// Beside a package's `sample` and `secret`, these hold tests of its validators.
pub const UNJUDGED: [&str; 4] =
    ["invalid_input", "invalid_inputs", "invalid_output", "valid_output"];

/// The files in `root` and in each folder below it, in no order.
#[derive(Default)]
pub struct Listing {
    pub root: PathBuf,
    pub is_recursive: bool,
    pub folders: BTreeMap<PathBuf, Vec<PathBuf>>,
}

fn is_passed_over(path: &Path, is_folder: bool) -> bool {
    let name = files::name_of(path);
    let is_in_package = || ["sample", "secret"].iter().any(|it| path.with_file_name(it).is_dir());
    files::is_litter(&name)
        || (is_folder && (name == SAVED_FOLDER || (UNJUDGED.contains(&&*name) && is_in_package())))
}

/// What lies directly in a folder, in order: its folders, or its files. One that can't be read has
/// nothing.
fn entries(folder: &Path, wants_folders: bool) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(1).follow_links(true);
    let found = walk.sort_by_file_name().into_iter().flatten().filter(|entry| {
        let kind = entry.file_type();
        (if wants_folders { kind.is_dir() } else { kind.is_file() })
            && !is_passed_over(entry.path(), wants_folders)
    });
    found.map(|entry| entry.into_path()).collect()
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder, false)
}

pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    entries(folder, true)
}

impl Listing {
    /// Links are followed, but not round a loop.
    pub fn of(root: &Path, recursive: bool) -> Result<Self> {
        let mut folders = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        if !recursive {
            folders.insert(root.into(), files_in(root));
            return Ok(Self { root: root.into(), is_recursive: false, folders });
        }
        let walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !is_passed_over(entry.path(), entry.file_type().is_dir())
        });
        for (count, entry) in walk.enumerate() {
            let path = match entry {
                _ if count > MAX_FILES => {
                    let cause = format!("has more than {} files", units::count(MAX_FILES));
                    return Err(Error::file(root, cause));
                }
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                Ok(entry) if entry.file_type().is_dir() && entry.depth() > MAX_DEPTH => {
                    let cause = format!("folders may nest at most {MAX_DEPTH} deep");
                    return Err(Error::file(entry.path(), cause));
                }
                Ok(_) => continue,
                Err(error) => match (error.path().unwrap_or(root), error.io_error()) {
                    (path, _) if path != root && is_passed_over(path, false) => continue,
                    // A link to nothing may be meant as a case, which must then fail to load.
                    (path, Some(_)) if path.is_symlink() && !path.exists() => path.to_owned(),
                    (path, Some(cause)) => return Err(Error::file(path, describe_io(cause))),
                    (_, None) => continue,
                },
            };
            folders.entry(files::parent(&path).to_owned()).or_default().push(path);
        }
        Ok(Self { root: root.to_owned(), is_recursive: true, folders })
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.values().flatten()
    }

    /// Gives each file its role. `is_sure` picks those that are inputs even with no answer.
    pub fn sort(&self, is_sure: &dyn Fn(&Path) -> bool) -> Sorted {
        let of_answers: HashSet<PathBuf> =
            self.folders.keys().filter_map(|folder| naming::answer_folder(folder)).collect();
        let mut all = Sorted::default();
        for (folder, paths) in self.folders.iter().filter(|it| !of_answers.contains(it.0)) {
            let answers = naming::answer_folder(folder).map(|other| files_in(&other));
            let sorted = pairing::sort(paths, &answers.unwrap_or_default(), is_sure);
            all.cases.extend(sorted.cases);
            all.others.extend(sorted.others);
        }
        all
    }

    /// These inputs and answers as cases, in natural order, named by their path below the root.
    pub fn named(&self, pairs: Vec<(PathBuf, Option<PathBuf>)>) -> Vec<Case> {
        let case = |(input, answer): (PathBuf, Option<PathBuf>)| {
            let name = naming::case_name(input.strip_prefix(&self.root).unwrap_or(&input));
            Case::new(name, Data::File(input), answer.map(Data::File))
        };
        let mut cases: Vec<Case> = pairs.into_iter().map(case).collect();
        cases.order_by(|a, b| {
            files::natural(&a.name, &b.name).then_with(|| a.origin().cmp(b.origin()))
        });
        cases
    }
}

/// Whether cases lie directly in `folder`.
pub fn has_cases(folder: &Path) -> bool {
    // A lone `input.txt` or `1` is more likely a scratch file or a program than a problem.
    let is_telling =
        |path: &PathBuf| files::extension(path) == "in" || naming::is_labelled_input(path);
    Listing::of(folder, false).is_ok_and(|listing| {
        listing.files().any(is_telling)
            || listing.sort(&naming::is_plainly_input).cases.iter().any(|case| case.1.is_some())
    })
}
