//! Gives a problem the cases in the files, folders and zips that the user names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Unpacked};
use super::definition::Problem;
use super::discover::{Listing, files_in, has_cases};
use super::file_role::FileRole;
use super::naming::{self, Name, SAVED_FOLDER, Side};
use super::pairing::Sorted;
use crate::files;
use crate::model::text::some_of;
use crate::model::{Case, Data, Error, ProblemNote, Result};

/// As a path of cases, it means one input from standard input.
const STANDARD_INPUT: &str = "-";

/// Sorts the folders of files that are named one by one, with those files as inputs.
fn sort_beside(paths: &[PathBuf]) -> Sorted {
    let named: HashSet<PathBuf> =
        paths.iter().filter(|path| !path.is_dir()).map(|path| listed(path)).collect();
    let mut listing = Listing::default();
    for path in &named {
        let folder = files::parent(path);
        let beside = listing.folders.entry(folder.into()).or_insert_with(|| files_in(folder));
        let is_unlisted = !path.is_file() || files::is_litter(&files::name_of(path));
        beside.extend(is_unlisted.then(|| path.clone()));
    }
    let may_be_input = |path| Name::of(path).side_by_extension().is_none_or(|it| it == Side::Input);
    let inputs: HashSet<&Path> =
        named.iter().map(|it| &**it).filter(|it| may_be_input(it)).collect();
    listing.sort(&|path| inputs.contains(path) || naming::is_plainly_input(path))
}

/// The path as a listing of its folder has it.
fn listed(path: &Path) -> PathBuf {
    files::parent(path).join(path.file_name().unwrap_or_default())
}

impl Problem {
    /// Puts the cases at `paths` in place of the problem's own. One that is a package's keeps its
    /// name and its group's settings.
    pub(super) fn replace_cases(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let place = |case: &Case| {
            let path = case.input.file()?;
            Some(files::real(files::parent(path))?.join(path.file_name()?))
        };
        let own = std::mem::take(&mut self.cases);
        let paths = Vec::from_iter(paths);
        let Sorted { cases, others } = sort_beside(&paths);
        let answers: HashMap<PathBuf, Option<PathBuf>> = cases.into_iter().collect();
        // A pattern such as `tests/*` names the answers too.
        let seconds =
            others.iter().filter(|(_, role)| matches!(role, FileRole::SecondAnswer { .. }));
        let taken = paths.iter().filter_map(|path| answers.get(&listed(path))?.as_ref());
        let taken: HashSet<&PathBuf> = taken.chain(seconds.map(|(path, _)| path)).collect();
        for path in paths.iter().filter(|path| !taken.contains(&listed(path))) {
            self.add_cases(path, answers.get(&listed(path)).and_then(Option::as_ref))?;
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
            self.cases.push(Arc::new(self.new_case("stdin", Data::Bytes(input), None)));
        } else if archive::is_archive(path) {
            let root = self.unpack(path)?;
            self.add_folder(&Listing::of(&root, true)?);
        } else if path.is_dir() {
            self.add_folder(&Listing::of(path, true)?);
        } else if !path.exists() {
            return Err(files::missing(path));
        } else if matches!(&*files::extension(path), "ans" | "out") && !naming::is_program(path) {
            return Err(Error::file(path, "is an answer; name the input, and its answer is found"));
        } else {
            let answer = answer.map(|path| path.strip_prefix(".").unwrap_or(path).to_owned());
            let name = naming::case_name(files::name_of(path).as_ref());
            // A pipe can be read only once.
            let input = match path.is_file() {
                true => Data::File(path.into()),
                false => Data::Bytes(files::read_data(path)?),
            };
            self.cases.push(Arc::new(self.new_case(&name, input, answer.map(Data::File))));
        }
        if self.cases.len() == before {
            let cause = "holds no cases; a case is NAME.in, with NAME.ans or NAME.out";
            return Err(Error::file(path, cause));
        }
        Ok(())
    }

    pub(super) fn add_folder(&mut self, listing: &Listing) {
        let cases = self.take_cases(listing, "");
        self.cases.extend(cases);
    }

    /// The cases in a listing, with `prefix` before their names. Its other files get their roles.
    pub(super) fn take_cases(&mut self, listing: &Listing, prefix: &str) -> Vec<Arc<Case>> {
        let (cases, roles) = self.sort(listing, prefix);
        self.roles.extend(roles);
        cases
    }

    /// The cases in a folder, with `prefix` before their names; and a note of what was skipped.
    pub fn cases_in(
        &self,
        folder: &Path,
        recursive: bool,
        prefix: &str,
    ) -> Result<(Vec<Arc<Case>>, Option<ProblemNote>)> {
        let (cases, roles) = self.sort(&Listing::of(folder, recursive)?, prefix);
        let skipped = roles.iter().filter(|(_, role)| role.looks_like_a_case());
        let names = Vec::from_iter(skipped.map(|(path, _)| files::shown(path))).into_iter();
        Ok((cases, (names.len() > 0).then(|| ProblemNote::SkippedFiles(some_of(names)))))
    }

    fn sort(&self, listing: &Listing, prefix: &str) -> (Vec<Arc<Case>>, Vec<(PathBuf, FileRole)>) {
        // An oracle refuses what is no input, so any text may be offered to it.
        let takes_text = self.helpers.oracle.is_some()
            && !listing.files().any(|it| naming::is_plainly_input(it));
        let is_text = |path: &Path| {
            let is_answer = || Name::of(path).answer_word().is_some_and(|word| word.is_firm);
            files::extension(path) == "txt" && !naming::is_kept(path) && !is_answer()
        };
        let mut sorted =
            listing.sort(if takes_text { &is_text } else { &naming::is_plainly_input });
        for (path, role) in sorted.others.iter_mut().filter(|it| it.1 == FileRole::Unknown) {
            // Beside the sources there may be anything, but in a folder of cases it may be one.
            let usual = if listing.is_recursive { FileRole::Unknown } else { FileRole::Other };
            *role = self.role_of_other(path).unwrap_or(usual);
        }
        if sorted.cases.is_empty() {
            sorted.add_unanswered(|_, role| *role == FileRole::NoAnswer);
        }
        let adopt = |mut case: Case| {
            case.name.insert_str(0, prefix);
            Arc::new(Case { options: self.case_options.clone(), ..case })
        };
        (listing.named(sorted.cases).into_iter().map(adopt).collect(), sorted.others)
    }

    pub(super) fn sources_in(&self, folder: &Path) -> Vec<PathBuf> {
        files_in(folder).into_iter().filter(|path| self.languages.of(path).is_some()).collect()
    }

    /// Takes out of `found` the cases that the problem has already, by whatever path.
    pub(super) fn drop_own_cases(&self, found: &mut Vec<Arc<Case>>) {
        let known: HashSet<_> = self.cases.iter().map(|case| files::real(case.origin())).collect();
        found.retain(|case| known.is_empty() || !known.contains(&files::real(case.origin())));
    }

    /// Records that a case is not judged. `role` is its input's.
    pub(super) fn leave_out(&mut self, case: &Case, role: FileRole) {
        self.roles.push((case.origin().into(), role));
        if let Some(Data::File(answer)) = &case.answer {
            self.roles.push((answer.clone(), FileRole::AnswerLeftOut));
        }
    }

    /// Leaves out each case for which `owner` names another source.
    pub(super) fn leave_to_others(&mut self, owner: impl Fn(&Case) -> Option<String>) {
        for case in std::mem::take(&mut self.cases) {
            match owner(&case) {
                Some(source) => self.leave_out(&case, FileRole::OthersInput(source)),
                None => self.cases.push(case),
            }
        }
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
