//! A plain problem: the cases that lie in the current folder and beside the solvers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::claims::Claims;
use super::definition::Problem;
use super::discover::has_cases;
use super::draft::Draft;
use super::naming::{self, INPUT_WORDS, SAVED_FOLDER};
use super::{cph, markers, pairing};
use crate::files;
use crate::model::text::{quote, some_of};
use crate::model::{Case, ProblemNote, Result};

/// Folders that hold a plain problem's cases.
const USUAL_FOLDERS: [&str; 4] = ["test", "tests", "in", "input"];
/// Where those have none, so may a folder with a word in its name that starts like one of these.
const FOLDER_WORDS: [&str; 5] = ["test", "sample", "case", "example", "data"];
/// How far below such a folder its first cases may lie.
const SEARCH_DEPTH: usize = 2;
/// How many folders are looked into for a mere note.
const MAX_FOLDERS_FOR_NOTE: usize = 50;

/// The programs that the command line names, as far as they are the user's files.
pub struct Programs<'a> {
    pub solvers: Vec<&'a Path>,
    pub helpers: Vec<&'a Path>,
    /// What lies beside the solvers may be used.
    pub are_trusted: bool,
}

fn here() -> &'static Path {
    Path::new(".")
}

fn is_same_folder(a: &Path, b: &Path) -> bool {
    a.canonicalize().ok() == b.canonicalize().ok()
}

pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() && !path.ends_with(SAVED_FOLDER))
        .filter(|path| !files::is_litter(&files::name_of(path)))
        .collect();
    found.sort_unstable();
    found
}

fn has_cases_below(folder: &Path, depth: usize) -> bool {
    let deeper = |inner: &PathBuf| has_cases_below(inner, depth - 1);
    !markers::has_settings(folder)
        && (has_cases(folder) || (depth > 0 && subfolders(folder).iter().any(deeper)))
}

/// The usual folders in `home` that hold cases, after `home` itself if it does.
fn usual_folders(home: &Path) -> Vec<PathBuf> {
    let inner = USUAL_FOLDERS.iter().map(|name| PathBuf::from(files::shown(&home.join(name))));
    [home.to_owned()].into_iter().chain(inner).filter(|folder| has_cases(folder)).collect()
}

/// Other folders in `home` that are named for cases or for a solver, and hold some.
fn other_folders(home: &Path, solvers: &[&Path]) -> Vec<PathBuf> {
    let is_likely = |folder: &PathBuf| {
        let name = files::name_of(folder).to_lowercase();
        let is_for = |solver: &&Path| {
            solver.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&name))
        };
        let mut words = name.split(|c: char| !c.is_alphabetic());
        words.any(|word| FOLDER_WORDS.iter().any(|start| word.starts_with(start)))
            || naming::has_word(folder, INPUT_WORDS)
            || solvers.iter().any(is_for)
    };
    let mut folders = subfolders(home);
    folders.retain(|folder| is_likely(folder) && has_cases_below(folder, SEARCH_DEPTH));
    // A solver in such a folder shows that it holds problems, and not one problem's cases.
    folders.retain(|folder| !solvers.iter().any(|solver| solver.starts_with(folder)));
    folders
}

pub fn has_cases_near(home: &Path) -> bool {
    !usual_folders(home).is_empty() || !other_folders(home, &[]).is_empty()
}

impl Programs<'_> {
    /// The folder that all the solvers are in or below, if one is directly in it and it is not the
    /// current folder.
    pub fn home(&self) -> Option<&Path> {
        let folders = || self.solvers.iter().map(|path| files::parent(path));
        let home = folders().find(|outer| folders().all(|inner| inner.starts_with(outer)))?;
        (self.are_trusted && !is_same_folder(home, here())).then_some(home)
    }

    /// The nearest folder with settings that the solvers lie in, short of the current folder.
    pub fn enclosing_problem(&self) -> Option<&Path> {
        let current = here().canonicalize().ok()?;
        let is_apart =
            |folder: &&Path| folder.canonicalize().is_ok_and(|real| !current.starts_with(real));
        self.home()?.ancestors().take_while(is_apart).find(|folder| markers::has_settings(folder))
    }

    fn cases_near(&self, problem: &mut Problem, home: &Path) -> Result<Vec<Arc<Case>>> {
        let (usual, mut cases) = (usual_folders(home), Vec::new());
        let mut add = |cases: &mut Vec<_>, folder: &Path, prefix: &str| -> Result<()> {
            let (found, note) = problem.cases_in(folder, folder != home, prefix)?;
            cases.extend(found);
            problem.notes.extend(note.map(Into::into));
            Ok(())
        };
        usual.iter().try_for_each(|folder| add(&mut cases, folder, ""))?;
        // What lies in the folder itself under no number is often only scratch.
        let is_scratch = |case: &Arc<Case>| !naming::has_digit(case.origin());
        if usual.iter().all(|folder| folder == home) && cases.iter().all(is_scratch) {
            for folder in other_folders(home, &self.solvers) {
                add(&mut cases, &folder, &format!("{}/", files::name_of(&folder)))?;
            }
        }
        Ok(cases)
    }

    /// Adds the cases in the current folder and beside the solvers. Says whether the latter has any.
    pub fn add_cases(&self, problem: &mut Problem) -> Result<bool> {
        let mut cases = self.cases_near(problem, here())?;
        let mut beside = Vec::new();
        if let Some(home) = self.home() {
            beside = self.cases_near(problem, home)?;
            if !cases.is_empty() && !beside.is_empty() {
                let real = |case: &Arc<Case>| case.origin().canonicalize().ok();
                let known: std::collections::HashSet<_> = cases.iter().map(real).collect();
                beside.retain(|case| !known.contains(&real(case)));
                if beside.iter().any(|case| naming::has_digit(case.origin())) {
                    self.leave_to_sources_here(problem, &mut cases);
                }
            }
            if !cases.is_empty() {
                let prefix = format!("{}/", files::name_of(home));
                beside.iter_mut().for_each(|case| Arc::make_mut(case).name.insert_str(0, &prefix));
            }
        }
        let has_own = !beside.is_empty();
        cases.append(&mut beside);
        problem.cases = cases;
        Ok(has_own)
    }

    /// For solvers that have cases beside them: `in1.txt` in the current folder is for the source
    /// that lies beside it. Cases named in the judges' own styles, such as `1.in`, are for any.
    fn leave_to_sources_here(&self, problem: &mut Problem, cases: &mut Vec<Arc<Case>>) {
        let mut sources = pairing::files_in(here());
        sources.retain(|path| {
            problem.languages.of(path).is_some()
                && Problem::label_of(path).is_some()
                && !self.helpers.contains(&&**path)
        });
        sources.sort_unstable();
        if !sources.is_empty() {
            let is_theirs = |case: &mut Arc<Case>| !naming::is_plainly_input(case.origin());
            let count = cases.extract_if(.., is_theirs).count();
            let sources = some_of(sources.iter().map(|path| files::shown(path)));
            problem
                .notes
                .extend((count > 0).then(|| ProblemNote::OthersCases { count, sources }.into()));
        }
    }

    /// Leaves out other problems' cases and adds those that cph keeps. A problem that is one of
    /// several is named `FOLDER/LABEL`, which gives it a folder of its own for findings.
    pub fn narrow(&self, draft: &mut Draft, has_own_folder: bool) -> Result<Option<ProblemNote>> {
        let mut stored = Vec::new();
        if self.are_trusted {
            stored.extend(self.solvers.iter().flat_map(|path| cph::files_for(path)));
        }
        let of_cph = cph::load(draft, &stored)?;
        let problem = &mut draft.problem;
        let mut claims = Claims::new(&self.solvers, &self.helpers, &problem.languages);
        let share = claims.sort_out(&mut problem.cases, has_own_folder || !of_cph.is_empty());
        let others_use_cph = |path: &&Path| {
            let all = cph::files_in(files::parent(path));
            !stored.is_empty() && all.iter().any(|(file, _)| !stored.contains(file))
        };
        let is_one_of_several = share.is_shared
            || has_own_folder
            || self.solvers.iter().any(others_use_cph)
            || (problem.cases.is_empty() && claims.has_other_ids());
        problem.cases.extend(of_cph);

        let mut labels: Vec<String> = claims.labels().map(str::to_owned).collect();
        if let Some(home) = self.home().filter(|_| has_own_folder || labels.is_empty()) {
            // Two contests may each have an `A`.
            let parts = home.iter().map(|part| part.to_string_lossy());
            let path =
                parts.filter(|part| !matches!(&**part, "." | ".." | "/")).collect::<Vec<_>>();
            if share.is_shared && !has_own_folder {
                labels.push(path.join("/"));
            } else {
                let own = labels.first().filter(|_| share.is_shared || !stored.is_empty());
                let parts = path.iter().map(|part| &**part).chain(own.map(String::as_str));
                labels.insert(0, parts.collect::<Vec<_>>().join("/"));
            }
        }
        labels.retain(|label| !label.is_empty());
        let with_findings =
            labels.iter().find(|label| has_cases(&problem.saved_folder().join(label)));
        if let Some(label) = with_findings.or(labels.first().filter(|_| is_one_of_several)) {
            problem.name = format!("{}/{label}", problem.name);
        }
        Ok(share.left_out)
    }
}

impl Problem {
    /// Says that no cases were found for these solvers, where they were sought, and how to add one.
    pub fn no_cases_note<'a>(solvers: impl IntoIterator<Item = &'a Path>) -> ProblemNote {
        let programs = Programs {
            solvers: solvers.into_iter().collect(),
            helpers: Vec::new(),
            are_trusted: true,
        };
        let beside = programs.home().map(|home| format!(" and {}/", files::shown(home)));
        let solver =
            programs.solvers.first().map(|path| format!(" {}", quote(&files::shown(path))));
        ProblemNote::NoCases {
            beside: beside.unwrap_or_default(),
            solver: solver.unwrap_or_default(),
        }
    }

    /// A note for a run of a built-in problem, if the current folder seems to hold another.
    pub(super) fn note_on_unjudged_folder(&self) -> Option<ProblemNote> {
        let mut sources = pairing::files_in(here());
        sources.retain(|path| self.languages.of(path).is_some() && !path.ends_with("build.rs"));
        sources.sort_unstable();
        let is_problem = |folder: &PathBuf| markers::has_settings(folder) || has_cases_near(folder);
        let mut problems = subfolders(here());
        problems.truncate(MAX_FOLDERS_FOR_NOTE);
        let problem = self.built_in()?.about().title;
        if has_cases_near(here()) || !sources.is_empty() || !cph::files_in(here()).is_empty() {
            let solver =
                sources.first().map_or("SOLVER".into(), |source| quote(&files::shown(source)));
            return Some(ProblemNote::FolderNotJudged { problem, solver });
        }
        problems.retain(is_problem);
        let folders = some_of(problems.iter().map(|folder| files::shown(folder)));
        (!problems.is_empty()).then_some(ProblemNote::FoldersNotJudged { problem, folders })
    }
}
