//! A plain problem: the cases that lie in the current folder and beside the solvers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case_owners::CaseOwners;
use super::definition::Problem;
use super::discover::{Listing, has_cases, subfolders};
use super::draft::Draft;
use super::file_role::FileRole;
use super::naming::{self, Name};
use super::{editors, markers};
use crate::files;
use crate::model::text::{quote, some_of};
use crate::model::{Case, ProblemNote, Result};

/// The names of these folders' cases do not start with the folder's.
const USUAL_FOLDERS: [&str; 4] = ["test", "tests", "in", "input"];
const FOLDER_WORDS: [&str; 5] = ["test", "sample", "case", "example", "data"];
/// How far below a folder with such a word its first cases may lie.
const SEARCH_DEPTH: usize = 2;
/// How many folders are looked into for a mere note.
const MAX_FOLDERS_FOR_NOTE: usize = 50;

/// The programs that the command line names, as far as they are the user's files.
pub struct Programs<'a> {
    pub solvers: Vec<&'a Path>,
    pub helpers: Vec<&'a Path>,
    /// What lies beside the solvers may be used.
    pub are_trusted: bool,
    /// The command line names a checker or an interactor.
    pub has_checker: bool,
}

/// How surely a folder's name says that it holds the solvers' cases.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Sign {
    None,
    /// As `old_tests` or `data`.
    Weak,
    /// As `samples`, or `A` for `A.cpp`.
    Strong,
}

fn here() -> &'static Path {
    Path::new(".")
}

fn sign_of(folder: &Path, solvers: &[&Path]) -> Sign {
    let name = files::name_of(folder).to_lowercase();
    let is_for =
        |solver: &&Path| solver.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(&name));
    let is_telling = |word: &str| FOLDER_WORDS.iter().any(|start| word.starts_with(start));
    let words = || name.split(|c: char| !c.is_alphanumeric());
    let is_plain = |word: &str| is_telling(word) && word.chars().all(char::is_alphabetic);
    match () {
        // A solver in such a folder shows that it holds problems, and not one problem's cases.
        _ if solvers.iter().any(|solver| solver.starts_with(folder)) => Sign::None,
        _ if solvers.iter().any(is_for) || (name != "data" && words().all(is_plain)) => {
            Sign::Strong
        }
        _ if name.split(|c: char| !c.is_alphabetic()).any(is_telling) => Sign::Weak,
        _ if Name::of(folder).input_word().is_some_and(|word| word.is_firm) => Sign::Weak,
        _ => Sign::None,
    }
}

fn has_cases_below(folder: &Path, depth: usize) -> bool {
    let deeper = |inner: &PathBuf| has_cases_below(inner, depth - 1);
    !markers::has_settings(folder)
        && (has_cases(folder) || (depth > 0 && subfolders(folder).iter().any(deeper)))
}

fn usual_folders(home: &Path) -> Vec<PathBuf> {
    let inner = USUAL_FOLDERS.iter().map(|name| PathBuf::from(files::shown(&home.join(name))));
    inner.filter(|folder| has_cases(folder)).collect()
}

pub fn has_cases_near(home: &Path) -> bool {
    let holds_some =
        |it: &PathBuf| sign_of(it, &[]) > Sign::None && has_cases_below(it, SEARCH_DEPTH);
    has_cases(home) || !usual_folders(home).is_empty() || subfolders(home).iter().any(holds_some)
}

impl Programs<'_> {
    /// The folder that all the solvers are in or below, if one is directly in it and it is not the
    /// current folder.
    pub fn home(&self) -> Option<&Path> {
        let folders = || self.solvers.iter().map(|path| files::parent(path));
        let home = folders().find(|outer| folders().all(|inner| inner.starts_with(outer)))?;
        (self.are_trusted && home.canonicalize().ok() != here().canonicalize().ok()).then_some(home)
    }

    /// The nearest folder with settings that the solvers lie in, short of the current folder.
    pub fn enclosing_problem(&self) -> Option<&Path> {
        let current = here().canonicalize().ok()?;
        let is_apart =
            |folder: &&Path| folder.canonicalize().is_ok_and(|real| !current.starts_with(real));
        self.home()?.ancestors().take_while(is_apart).find(|folder| markers::has_settings(folder))
    }

    fn cases_near(&self, problem: &mut Problem, home: &Path) -> Result<Vec<Arc<Case>>> {
        let mut cases = problem.take_cases(&Listing::of(home, false)?, "");
        if !has_cases(home) {
            cases.drain(..).for_each(|case| problem.leave_out(&case, FileRole::NoAnswer));
        }
        let usual = usual_folders(home);
        // What lies in the folder itself under no number is often only scratch.
        let has_enough = !usual.is_empty() || cases.iter().any(|it| naming::has_digit(it.origin()));
        for folder in &usual {
            cases.extend(problem.take_cases(&Listing::of(folder, true)?, ""));
        }
        let mut others = subfolders(home);
        others.retain(|folder| usual.iter().all(|one| one.file_name() != folder.file_name()));
        for (index, folder) in others.into_iter().enumerate() {
            let sign = sign_of(&folder, &self.solvers);
            let is_found = match sign {
                // One with sources in it is another problem's.
                Sign::None => {
                    index < MAX_FOLDERS_FOR_NOTE
                        && problem.sources_in(&folder).is_empty()
                        && has_cases_below(&folder, 0)
                }
                _ => has_cases_below(&folder, SEARCH_DEPTH),
            };
            if is_found && (sign == Sign::Strong || (sign == Sign::Weak && !has_enough)) {
                let prefix = format!("{}/", files::name_of(&folder));
                cases.extend(problem.take_cases(&Listing::of(&folder, true)?, &prefix));
            } else if is_found {
                problem.roles.push((folder, FileRole::FolderOfCases));
            }
        }
        Ok(cases)
    }

    /// Adds the cases in the current folder and beside the solvers. Says whether the latter has any.
    pub fn add_cases(&self, problem: &mut Problem) -> Result<bool> {
        problem.cases = self.cases_near(problem, here())?;
        let Some(home) = self.home() else { return Ok(false) };
        let mut beside = self.cases_near(problem, home)?;
        problem.drop_own_cases(&mut beside);
        // Then `in1.txt` in the current folder is for the source that lies beside it. Cases named
        // in the judges' own styles, such as `1.in`, are for any.
        let mut sources = problem.sources_in(here());
        sources
            .retain(|path| Problem::label_of(path).is_some() && !self.helpers.contains(&&**path));
        if !sources.is_empty() && beside.iter().any(|case| naming::has_digit(case.origin())) {
            let owners = some_of(sources.iter().map(|path| files::shown(path)));
            problem.leave_to_others(|case| {
                (!naming::is_plainly_input(case.origin())).then(|| owners.clone())
            });
        }
        if !problem.cases.is_empty() {
            let prefix = format!("{}/", files::name_of(home));
            beside.iter_mut().for_each(|case| Arc::make_mut(case).name.insert_str(0, &prefix));
        }
        let has_own = !beside.is_empty();
        problem.cases.append(&mut beside);
        Ok(has_own)
    }

    /// Leaves out other problems' cases and adds those that an editor keeps. A problem that is one
    /// of several is named `FOLDER/LABEL`, which gives it a folder of its own for findings.
    pub fn narrow(&self, draft: &mut Draft, has_own_folder: bool) -> Result<()> {
        let trusted = if self.are_trusted { &self.solvers[..] } else { &[] };
        let of_editors = editors::load(draft, trusted, self.has_checker)?;
        let problem = &mut draft.problem;
        let mut owners = CaseOwners::new(&self.solvers, &self.helpers, problem);
        let is_shared = owners.drop_others_cases(problem, has_own_folder || !of_editors.is_empty());
        let of_cph = Vec::from_iter(trusted.iter().flat_map(|path| editors::cph_files_for(path)));
        let others_use_cph = |path: &&Path| {
            let all = editors::cph_files_in(files::parent(path));
            !of_cph.is_empty() && all.iter().any(|(file, _)| !of_cph.contains(file))
        };
        let is_one_of_several = is_shared
            || has_own_folder
            || self.solvers.iter().any(others_use_cph)
            || (problem.cases.is_empty() && owners.has_other_ids());
        let has_stored = !of_cph.is_empty() || !of_editors.is_empty();
        problem.cases.extend(of_editors);

        let mut labels: Vec<String> = owners.labels().map(str::to_owned).collect();
        if let Some(home) = self.home().filter(|_| has_own_folder || labels.is_empty()) {
            // Two contests may each have an `A`.
            let parts = home.iter().map(|part| part.to_string_lossy().into_owned());
            let mut path = Vec::from_iter(parts.filter(|it| !matches!(&**it, "." | ".." | "/")));
            path.extend(labels.first().filter(|_| is_shared || has_stored).cloned());
            labels.insert(0, path.join("/"));
        }
        labels.retain(|label| !label.is_empty());
        let with_findings = labels.iter().find(|it| has_cases(&problem.saved_folder().join(it)));
        if let Some(label) = with_findings.or(labels.first().filter(|_| is_one_of_several)) {
            problem.name = format!("{}/{label}", problem.name);
        }
        Ok(())
    }
}

impl Problem {
    /// Says that no cases were found for these solvers, where they were sought, and how to add one.
    pub fn no_cases_note<'a>(solvers: impl IntoIterator<Item = &'a Path>) -> ProblemNote {
        let (solvers, helpers) = (solvers.into_iter().collect(), Vec::new());
        let programs = Programs { solvers, helpers, are_trusted: true, has_checker: false };
        let beside = programs.home().map(|home| format!(" and {}/", files::shown(home)));
        let solver = programs.solvers.first().map(|it| format!(" {}", quote(&files::shown(it))));
        let [beside, solver] = [beside, solver].map(Option::unwrap_or_default);
        ProblemNote::NoCases { beside, solver }
    }

    /// A note for a run of the problem with this title, if the current folder seems to hold another.
    pub(super) fn note_on_unjudged_folder(&self, problem: &'static str) -> Option<ProblemNote> {
        let source = self.sources_in(here()).into_iter().find(|path| !path.ends_with("build.rs"));
        if has_cases_near(here()) || source.is_some() || !editors::cph_files_in(here()).is_empty() {
            let solver = source.map_or("SOLVER".into(), |source| quote(&files::shown(&source)));
            return Some(ProblemNote::FolderNotJudged { problem, solver });
        }
        let mut problems = subfolders(here());
        problems.truncate(MAX_FOLDERS_FOR_NOTE);
        problems.retain(|folder| markers::has_settings(folder) || has_cases_near(folder));
        let folders = some_of(problems.iter().map(|folder| files::shown(folder)));
        (!problems.is_empty()).then_some(ProblemNote::FoldersNotJudged { problem, folders })
    }
}
