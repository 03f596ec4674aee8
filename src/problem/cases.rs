//! Gives a problem the cases in the files, folders and zips that the user names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Unpacked};
use super::definition::Problem;
use super::discover::{Listing, has_cases};
use super::naming::{self, SAVED_FOLDER};
use super::pairing::{self, Inputs};
use crate::files;
use crate::model::text::some_of;
use crate::model::{Case, Data, Error, ProblemNote, Result};

/// As a path of cases, it means one input from standard input.
const STANDARD_INPUT: &str = "-";

/// Files that belong to a problem, and that nobody means as cases.
const NON_CASE_EXTENSIONS: [&str; 14] = [
    "md", "pdf", "tex", "html", "json", "xml", "toml", "yaml", "h", "hpp", "sh", "png", "jpg",
    "exe",
];

/// The answers to files that are named one by one. Each folder is listed once.
fn answers_to(paths: &[PathBuf]) -> HashMap<PathBuf, PathBuf> {
    let named: HashSet<PathBuf> =
        paths.iter().filter(|path| !path.is_dir()).map(|path| listed(path)).collect();
    let mut folders: HashMap<&Path, HashSet<PathBuf>> = HashMap::new();
    for path in &named {
        let folder = files::parent(path);
        let listing = || pairing::files_in(folder).into_iter().collect();
        folders.entry(folder).or_insert_with(listing).insert(path.clone());
    }
    let is_input = |path: &Path| {
        (named.contains(path) && !naming::has_answer_extension(path))
            || naming::is_plainly_input(path)
    };
    let pairs = folders.into_iter().flat_map(|(folder, listing)| {
        pairing::pair(folder, &Vec::from_iter(listing), Inputs::AtLeast(&is_input))
    });
    pairs.filter_map(|pair| Some((pair.input, pair.answer?))).collect()
}

/// The path as a listing of its folder has it.
fn listed(path: &Path) -> PathBuf {
    files::parent(path).join(path.file_name().unwrap_or_default())
}

impl Problem {
    /// Puts the cases at `paths` in place of the problem's own. One that is a package's keeps its
    /// name and its group's settings.
    pub(super) fn replace_cases(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let place = |case: &Case| match &case.input {
            Data::File(path) => {
                Some(files::parent(path).canonicalize().ok()?.join(path.file_name()?))
            }
            Data::Bytes(_) => None,
        };
        let own = std::mem::take(&mut self.cases);
        let paths = Vec::from_iter(paths);
        let answers = answers_to(&paths);
        // A pattern such as `tests/*` names the answers too.
        let taken: HashSet<&PathBuf> =
            paths.iter().filter_map(|path| answers.get(&listed(path))).collect();
        let bare_names: HashSet<Vec<u8>> =
            taken.iter().map(|path| naming::bare_name(path)).collect();
        for path in &paths {
            let is_spare = naming::is_answer(path) && bare_names.contains(&naming::bare_name(path));
            if !taken.contains(&listed(path)) && !is_spare {
                self.add_cases(path, answers.get(&listed(path)))?;
            }
        }
        if self.is_package() {
            let own: HashMap<PathBuf, &Arc<Case>> =
                own.iter().filter_map(|case| Some((place(case)?, case))).collect();
            for case in &mut self.cases {
                if let Some(&known) = place(case).and_then(|path| own.get(&path)) {
                    case.clone_from(known);
                }
            }
        }
        Ok(())
    }

    /// Adds the cases in a file, folder or zip. There must be some.
    fn add_cases(&mut self, path: &Path, answer: Option<&PathBuf>) -> Result<()> {
        let before = self.cases.len();
        if path == Path::new(STANDARD_INPUT) {
            let name = Path::new("standard input");
            let input = files::read_from(std::io::stdin().lock(), 0, name, files::MAX_DATA_BYTES)?;
            let options = self.case_options.clone();
            self.cases
                .push(Arc::new(Case { options, ..Case::new("stdin", Data::Bytes(input), None) }));
        } else if archive::is_zip(path) {
            let root = self.unpack(path)?;
            self.add_folder(&Listing::of(&root, true)?);
        } else if path.is_dir() {
            self.add_folder(&Listing::of(path, true)?);
        } else if !path.exists() {
            return Err(files::missing(path));
        } else if naming::is_answer(path) {
            return Err(Error::file(path, "is an answer; name the input, and its answer is found"));
        } else {
            let answer = answer.map(|path| path.strip_prefix(".").unwrap_or(path).to_owned());
            let name = naming::case_name(files::name_of(path).as_ref());
            // A pipe can be read only once.
            let input = match path.is_file() {
                true => Data::File(path.into()),
                false => Data::Bytes(files::read(path, files::MAX_DATA_BYTES)?),
            };
            self.cases.push(Arc::new(Case {
                options: self.case_options.clone(),
                ..Case::new(name, input, answer.map(Data::File))
            }));
        }
        if self.cases.len() == before {
            return Err(Error::file(
                path,
                "holds no cases; a case is NAME.in, with NAME.ans or NAME.out",
            ));
        }
        Ok(())
    }

    /// Adds the cases in a folder, if any, and says what it skipped.
    pub(super) fn add_folder(&mut self, listing: &Listing) {
        let (cases, note) = self.cases_listed(listing, true, "");
        self.cases.extend(cases);
        self.notes.extend(note.map(Into::into));
    }

    /// The cases in a folder, with `prefix` before their names; and a note of what was skipped.
    pub fn cases_in(
        &self,
        folder: &Path,
        recursive: bool,
        prefix: &str,
    ) -> Result<(Vec<Arc<Case>>, Option<ProblemNote>)> {
        Ok(self.cases_listed(&Listing::of(folder, recursive)?, recursive, prefix))
    }

    fn cases_listed(
        &self,
        listing: &Listing,
        recursive: bool,
        prefix: &str,
    ) -> (Vec<Arc<Case>>, Option<ProblemNote>) {
        let mut found = listing.cases(Inputs::AtLeast(&naming::is_plainly_input));
        let is_plain = |case: &Case| naming::is_plainly_input(case.origin());
        if self.built_in().is_some() && !found.cases.iter().any(is_plain) {
            let is_text = |path: &Path| {
                files::extension(path) == "txt"
                    && !naming::is_kept(path)
                    && !naming::has_word(path, naming::ANSWER_WORDS)
            };
            found = listing.cases(Inputs::AtLeast(&is_text));
        }
        if found.cases.is_empty() {
            found = listing.cases(Inputs::Only(&|path| {
                naming::is_data(path)
                    && naming::has_word(path, naming::INPUT_WORDS)
                    && !naming::is_program(path)
            }));
        }
        found.skipped.retain(|path| {
            let ordinary = self.languages.of(path).is_some()
                || NON_CASE_EXTENSIONS.contains(&&*files::extension(path));
            !ordinary
                && !naming::is_program(path)
                && !naming::is_kept(path)
                && (recursive || naming::is_answer(path))
        });
        let names = found
            .skipped
            .iter()
            .map(|path| files::shown(path.strip_prefix(&listing.root).unwrap_or(path)));
        let note = (names.len() > 0).then(|| ProblemNote::SkippedFiles(some_of(names)));
        let adopt = |mut case: Case| {
            case.name.insert_str(0, prefix);
            Arc::new(Case { options: self.case_options.clone(), ..case })
        };
        (found.cases.into_iter().map(adopt).collect(), note)
    }

    /// The folders that hold what `fuzz` has saved for this problem. One named `FOLDER/A` also
    /// gets what was saved for the whole folder, and from inside `A`.
    pub fn folders_with_findings(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.saved_folder()];
        if let Some((whole, part)) = self.name.split_once('/') {
            let inside = Path::new(part).join(SAVED_FOLDER).join(files::name_of(part.as_ref()));
            folders.extend([Path::new(SAVED_FOLDER).join(whole), inside]);
        }
        folders.retain(|folder| has_cases(folder));
        folders
    }

    /// What `fuzz` has saved for this problem.
    pub fn saved_cases(&self) -> Result<(Vec<Arc<Case>>, Option<ProblemNote>)> {
        let (mut cases, mut skipped) = (Vec::new(), None);
        for folder in self.folders_with_findings() {
            let (found, note) = self.cases_in(&folder, false, Case::SAVED)?;
            cases.extend(found);
            skipped = skipped.or(note);
        }
        Ok((cases, skipped))
    }

    /// Where the answer to a case's input file goes, if it has none yet.
    pub fn place_for_answer(input: &Path) -> PathBuf {
        naming::place_for_answer(input)
    }
}

/// A file named twice is judged once, and different files that share a name get their whole
/// path for one.
pub fn make_names_unique(cases: &mut Vec<Arc<Case>>, unpacked: &[Unpacked]) {
    for name_of in [naming::case_name, |path: &Path| path.display().to_string()] {
        let mut seen = HashSet::new();
        let repeated = cases.iter().filter(|case| !seen.insert(&case.name));
        let shared: HashSet<String> = repeated.map(|case| case.name.clone()).collect();
        let mut inputs = HashSet::new();
        cases.retain_mut(|case| match &case.input {
            Data::File(path) if shared.contains(&case.name) => {
                let typed = Unpacked::as_typed(unpacked, &files::shown(path));
                Arc::make_mut(case).name = name_of(typed.as_ref());
                inputs.insert(typed)
            }
            _ => true,
        });
        if shared.is_empty() {
            return;
        }
    }
}
