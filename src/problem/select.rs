//! Decides which problem a command is about, and opens it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Unpacked};
use super::config::{self, UserDefaults};
use super::definition::{CaseSource, Entry, Helpers, Origin, Problem};
use super::discover::{Listing, files_in, has_cases};
use super::draft::{CheckerChoice, Draft, Settings};
use super::naming::{self, SETTINGS_FILE};
use super::nearby::{self, Programs};
use super::{inherit, markers, own_output, package, roles};
use crate::build::{Languages, ProgramSpec};
use crate::built_in::{self, PROBLEM};
use crate::files;
use crate::model::{Case, Error, Note, Result, suggestion};

/// What the command line says about the problem.
#[derive(Default)]
pub struct Choice {
    pub problem: Option<PathBuf>,
    pub solvers: Vec<ProgramSpec>,
    /// In place of the problem's own.
    pub cases: Vec<PathBuf>,
    /// Laid over the problem's own.
    pub settings: Settings,
    pub verbatim: bool,
    /// A problem that nothing names is a plain one, never a built-in one.
    pub is_own_problem: bool,
    /// The command scores nothing. It may be making the very cases that a group still lacks.
    pub ignores_groups: bool,
    /// The one test group of a package to keep to.
    pub group: Option<String>,
}

fn folder_name(folder: &Path) -> String {
    let real = files::real(folder).filter(|real| real.file_name().is_some());
    real.map_or("problem".into(), |real| files::name_of(&real))
}

/// Whether a SOLVER argument is really cases: a file of data, a zip, or a folder of only such files.
fn holds_cases(path: &Path) -> bool {
    let is_data = |file: &Path| {
        naming::is_data(file) && !naming::is_program(file) && !files::starts_with(file, files::ELF)
    };
    if path.is_dir() {
        has_cases(path) && files_in(path).iter().all(|file| is_data(file))
    } else {
        files::extension(path) == "zip" || (is_data(path) && !files::starts_with(path, b"#!"))
    }
}

impl Choice {
    /// After `--cases *.in`, the shell has put all but the first file among the solvers. This moves
    /// them back.
    pub fn sort_arguments(&mut self) {
        if !self.cases.is_empty() {
            let is_case = |spec: &mut ProgramSpec| {
                spec.own_file().is_some_and(holds_cases) && Path::new(&spec.name).exists()
            };
            self.cases.extend(self.solvers.extract_if(.., is_case).map(|spec| spec.name.into()));
        }
    }

    /// For a command that looks at a problem, and has no use for a built-in one. Where nothing
    /// nearby gives a problem, it is the package that the current folder lies in.
    pub fn of_own_problem(self) -> Self {
        let (here, Settings { generator, input_spec, .. }) = (Path::new("."), &self.settings);
        let is_bare = self.cases.is_empty()
            && generator.is_none()
            && input_spec.is_none()
            && !markers::has_settings(here)
            && !nearby::has_cases_near(here);
        let problem = self.problem.clone().or_else(|| package_above().filter(|_| is_bare));
        Self { problem, is_own_problem: true, ..self }
    }

    #[cfg(any(test, feature = "unstable-fuzzing"))]
    pub fn open(self) -> Result<Problem> {
        self.open_trusting(true)
    }

    /// Unless the solvers are trusted, no settings or cases are taken from their folder.
    pub fn open_trusting(mut self, trusts_solvers: bool) -> Result<Problem> {
        self.sort_arguments();
        let problem = Problem { name: folder_name(Path::new(".")), ..Problem::default() };
        let mut draft = Draft { problem, ..Draft::default() };
        let loaded = self.load(&mut draft, &self.programs(trusts_solvers));
        draft.problem.verbatim = self.verbatim;
        draft.apply(std::mem::take(&mut self.settings));
        own_output::check_answers(&mut draft.problem, &self.solvers);
        let notes = draft.problem.notes_on(&draft.problem.roles);
        draft.problem.notes.extend(notes.into_iter().map(Into::into));
        self.drop_notes_on_others(&mut draft.problem);
        if self.ignores_groups {
            draft.groups.clear();
        }
        let (problem, finished) = draft.finish();
        loaded.and(finished).map_err(|error| problem.in_users_terms(error))?;
        Ok(problem)
    }

    /// Where solvers are named, the package's other solutions are of no interest.
    fn drop_notes_on_others(&self, problem: &mut Problem) {
        let is_named = |own: &&Entry| self.solvers.iter().any(|spec| own.spec.is_same(spec));
        let named = Vec::from_iter(problem.solvers.iter().filter(is_named));
        let is_judged = |name: &str| named.iter().any(|own| own.spec.name == name);
        problem.notes.retain(|note| match note {
            Note::Package(note) => self.solvers.is_empty() || !note.is_about_others(is_judged),
            _ => true,
        });
    }

    fn programs(&self, are_trusted: bool) -> Programs<'_> {
        let Settings { generator, reference, validator, interactor, checker, .. } = &self.settings;
        let checker = match checker {
            Some(CheckerChoice::Program(spec)) => Some(&**spec),
            _ => None,
        };
        let helpers = [generator, reference, validator, interactor].into_iter().flatten();
        // The source of `python3 a.py` is the last word.
        fn source(spec: &ProgramSpec) -> Option<&Path> {
            let last_word = || spec.name.rsplit_once(' ').map(|(_, word)| Path::new(word));
            spec.own_file().or_else(|| last_word().filter(|path| path.is_file()))
        }
        Programs {
            solvers: self.solvers.iter().filter_map(source).collect(),
            helpers: helpers.chain(checker).filter_map(source).collect(),
            are_trusted,
            has_checker: self.settings.checker.is_some() || interactor.is_some(),
        }
    }

    /// Loads the problem that the first rule to apply gives. See "Which problem" in docs/problems.md.
    fn load(&self, draft: &mut Draft, programs: &Programs) -> Result<()> {
        let here = Path::new(".");
        let has_built_in_solver = self.solvers.iter().any(|it| it.as_built_in().is_some());
        match &self.problem {
            Some(path) if path.as_os_str() == PROBLEM.name => {
                open_built_in(draft, Origin::BuiltIn)?
            }
            Some(path) => self.open_path(draft, path)?,
            None if has_built_in_solver => open_built_in(draft, Origin::BuiltIn)?,
            None if let Some(folder) = self.problem_around(programs) => {
                self.open_path(draft, folder)?
            }
            None if markers::has_settings(here) => self.open_current_folder(draft, programs)?,
            None => self.open_plain(draft, programs)?,
        }
        if !self.cases.is_empty() {
            draft.problem.replace_cases(self.cases.clone())?;
            draft.problem.case_source = CaseSource::CommandLine;
        }
        Ok(())
    }

    /// The problem that the solvers lie in, unless the current folder is one itself.
    fn problem_around<'a>(&self, programs: &'a Programs) -> Option<&'a Path> {
        let here = Path::new(".");
        let folder = programs.enclosing_problem()?;
        let is_problem = |folder: &Path| {
            markers::has_settings(folder)
                && !config::has_only_languages(&folder.join(SETTINGS_FILE))
        };
        let is_free = self.cases.is_empty() && !is_problem(here) && !nearby::has_cases_near(here);
        (is_free && is_problem(folder)).then_some(folder)
    }

    fn open_current_folder(&self, draft: &mut Draft, programs: &Programs) -> Result<()> {
        let defaults = inherit::languages(&mut draft.problem, None)?;
        let name = draft.problem.name.clone();
        let took_all = self.open_folder(draft, Path::new("."), defaults)?;
        if took_all && draft.problem.name == name && !programs.solvers.is_empty() {
            let has_own_folder = programs.home().is_some_and(nearby::has_cases_near);
            programs.narrow(draft, has_own_folder)?;
        }
        Ok(())
    }

    /// Opens the cases that lie about; or, with none, the package above or the default problem.
    fn open_plain(&self, draft: &mut Draft, programs: &Programs) -> Result<()> {
        let makes_cases = self.is_own_problem
            || self.settings.generator.is_some()
            || self.settings.input_spec.is_some();
        if makes_cases || !self.solvers.is_empty() {
            if let Some(defaults) = inherit::languages(&mut draft.problem, None)? {
                defaults.apply(draft)?;
            }
            if !self.cases.is_empty() {
                return Ok(());
            }
            let has_own_folder = programs.add_cases(&mut draft.problem)?;
            programs.narrow(draft, has_own_folder)?;
            let problem = &draft.problem;
            if makes_cases
                || !problem.cases.is_empty()
                || !problem.folders_with_findings().is_empty()
            {
                return Ok(());
            } else if let Some(left_out) = roles::note_on_others(&problem.roles) {
                let advice = Problem::no_cases_note(programs.solvers.iter().copied());
                return Err(Error::Usage(format!("{advice}\n{left_out}")));
            }
        }
        *draft = Draft::default();
        if let Some(package) = package_above().filter(|_| self.cases.is_empty()) {
            return self.open_path(draft, &package);
        }
        open_built_in(draft, Origin::Fallback)?;
        if self.cases.is_empty() && self.solvers.is_empty() {
            let note = draft.problem.note_on_unjudged_folder(PROBLEM.title);
            draft.problem.notes.extend(note.map(Into::into));
        }
        Ok(())
    }

    fn open_path(&self, draft: &mut Draft, path: &Path) -> Result<()> {
        let is_settings = path.file_name().is_some_and(markers::is_marker);
        let (folder, name) = if archive::is_archive(path) {
            let root = draft.problem.unpack(path)?;
            (root, path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
        } else if path.is_dir() {
            (path.to_owned(), folder_name(path))
        } else if path.is_file() && is_settings {
            (files::parent(path).to_owned(), folder_name(files::parent(path)))
        } else if path.exists() {
            let cause = "a problem is a folder or a zip; for one case, use --cases";
            return Err(Error::file(path, cause));
        } else {
            return Err(match suggestion(&path.to_string_lossy(), [PROBLEM.name]) {
                hint if hint.is_empty() => files::missing(path),
                hint => Error::file(path, format!("no such file or folder{hint}")),
            });
        };
        draft.problem.name = name;
        let is_unpacked = !draft.problem.unpacked.is_empty();
        let defaults = inherit::languages(&mut draft.problem, (!is_unpacked).then_some(&folder))?;
        self.open_folder(draft, &folder, defaults).map(drop)
    }

    /// Says whether the cases are simply all that lie below the folder.
    fn open_folder(
        &self,
        draft: &mut Draft,
        folder: &Path,
        mut defaults: Option<UserDefaults>,
    ) -> Result<bool> {
        let settings = PathBuf::from(files::shown(&folder.join(SETTINGS_FILE)));
        draft.problem.folder = Some(folder.to_owned());
        package::open(draft, folder)?;
        if draft.problem.is_package() {
            defaults = None;
        }
        let mut listed = None;
        if settings.exists() {
            defaults.take().map_or(Ok(()), |defaults| defaults.apply(draft))?;
            listed = config::apply(draft, &settings, &config::read(&settings)?)?;
        }
        let takes_all = listed.is_none() && !draft.problem.is_package();
        if takes_all && (self.cases.is_empty() || !settings.exists()) {
            let listing = Listing::of(folder, true)?;
            if let Some(inner) = markers::problem_below(&listing)? {
                draft.problem.name = folder_name(&inner);
                return self.open_folder(draft, &inner, defaults);
            }
            defaults.map_or(Ok(()), |defaults| defaults.apply(draft))?;
            if self.cases.is_empty() {
                draft.problem.add_folder(&listing);
            }
        } else if let Some(paths) = listed
            && self.cases.is_empty()
        {
            draft.problem.replace_cases(paths.iter().map(|path| folder.join(path)))?;
        }
        Ok(takes_all && self.cases.is_empty())
    }
}

/// The package that the current folder lies in.
fn package_above() -> Option<PathBuf> {
    let depth = Path::new(".").canonicalize().ok()?.ancestors().count();
    let mut above = (1..depth).map(|steps| PathBuf::from_iter(vec![".."; steps]));
    above.find(|folder| package::marker_in(folder).is_some_and(|file| files::is_trusted(&file)))
}

fn open_built_in(draft: &mut Draft, origin: fn(&'static str) -> Origin) -> Result<()> {
    let historical = built_in::solvers().into_iter().filter(|it| it.historical_ms().is_some());
    let (oracle, domain) = (Some(PROBLEM.oracle), Some(PROBLEM.domain));
    draft.problem = Problem {
        name: PROBLEM.name.into(),
        origin: origin(PROBLEM.title),
        limits: PROBLEM.limits,
        cases: (PROBLEM.cases)().into_iter().map(Case::from).map(Arc::new).collect(),
        solvers: historical.map(ProgramSpec::built_in).map(Entry::new).collect(),
        helpers: Helpers { oracle, domain, ..Helpers::default() },
        ..Problem::default()
    };
    inherit::languages(&mut draft.problem, None).map(drop)
}

impl Problem {
    /// Whether the folder has a problem's settings.
    pub fn is_at(folder: &Path) -> bool {
        markers::has_settings(folder)
    }

    /// The table of languages, as the user's and the current folder's settings leave it.
    pub fn local_languages() -> Result<Languages> {
        let mut problem = Self::default();
        inherit::languages(&mut problem, None).map(|_| problem.languages)
    }

    /// The error with any unpacked file named by its archive.
    pub fn in_users_terms(&self, error: Error) -> Error {
        let reworded = |text: &str| Unpacked::as_typed(&self.unpacked, text);
        match error {
            Error::File { path, cause } => {
                Error::file(reworded(&files::shown(&path)), reworded(&cause))
            }
            Error::Judge(cause) => Error::Judge(reworded(&cause)),
            Error::Helper(kind, cause) => Error::Helper(kind, reworded(&cause)),
            other => other,
        }
    }
}
