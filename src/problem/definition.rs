//! A problem, however it was given.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::archive::Unpacked;
use super::file_role::FileRole;
use super::naming::SAVED_FOLDER;
use super::recipes::Recipes;
use crate::build::{Additions, Languages, ProgramSpec};
use crate::model::report::NeedsChecker;
use crate::model::score::Scoring;
use crate::model::{
    Case, CaseOptions, Checking, Data, Domain, Expectation, FileIo, Limits, Note, Oracle,
    ProblemNote, Test,
};
use crate::statement::page::Page;

#[derive(Clone, Copy, Default)]
pub enum Origin {
    /// With the problem's title.
    BuiltIn(&'static str),
    /// The same, where nothing named it and it is only what was left.
    Fallback(&'static str),
    /// Cases and programs in a folder, with or without settings.
    #[default]
    Folder,
    /// A contest system's package. Its cases are in groups, its answers are not to be rewritten, and
    /// some of its submissions may not run on this machine.
    Package,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaseSource {
    #[default]
    Own,
    /// `--cases` has replaced the problem's own.
    CommandLine,
}

/// Which inputs the validators see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Validation {
    /// They are a package's, whose own cases are taken as valid.
    #[default]
    GeneratedOnly,
    Always,
}

#[derive(Clone, Debug)]
pub struct InputValidator {
    pub program: ProgramSpec,
    /// These come before those of the case.
    pub args: Vec<String>,
    /// The names and contents of the files in its working folder.
    pub files: Vec<(String, Vec<u8>)>,
    /// The exit codes that mean a valid input.
    pub valid_codes: &'static [i32],
}

/// A test of the package's own validators.
pub struct ValidatorTest {
    pub case: Case,
    /// Present: the output validator is tested on this. Absent: the input validators are.
    pub output: Option<Data>,
    pub is_valid: bool,
}

/// How the package makes one of its tests, from which more like it can be made.
pub struct GeneratorCommand {
    pub program: ProgramSpec,
    /// `{seed}` stands for a seed. With none, as for testlib, any change of arguments is a new seed.
    pub args: Vec<String>,
    /// Those of the test.
    pub options: Arc<CaseOptions>,
}

/// One of the problem's own solvers.
#[derive(Clone, Debug)]
pub struct Entry {
    pub spec: ProgramSpec,
    /// Empty: AC on every case.
    pub expected: Vec<Expectation>,
    /// The cases on which its time sets the time limit, where that is derived.
    pub timed_on: Vec<Expectation>,
    /// The cases on some of which it must be too slow by the package's margin.
    pub too_slow_on: Vec<Expectation>,
}

/// How a package without a time limit gets one.
pub struct TimeRule {
    /// The package's own, whatever cases are then judged.
    pub cases: Vec<Arc<Case>>,
    pub multiplier: f64,
    pub resolution: Duration,
}

/// What the problem's own settings or the command line said, which a statement does not replace.
#[derive(Clone, Copy, Default)]
pub struct Given {
    pub time_limit: bool,
    pub memory_limit: bool,
    pub checker: bool,
    pub ignore_case: bool,
}

pub struct Statement {
    pub file: PathBuf,
    pub page: Page,
    /// `--spec` or the settings name it. Otherwise it was only found.
    pub is_named: bool,
}

/// The programs that make, answer and validate inputs.
#[derive(Default)]
pub struct Helpers {
    pub generator: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub validators: Vec<InputValidator>,
    pub validation: Validation,
    /// Validates and answers each case as it is loaded, in place of validators and a reference.
    pub oracle: Option<Oracle>,
    /// Supplies new inputs where there is no generator, and shrinks them, in place of a spec.
    pub domain: Option<&'static dyn Domain>,
}

/// What only a contest system's package can have. For any other problem it is empty.
#[derive(Default)]
pub struct PackageParts {
    /// The least that checkers, generators and the like may use.
    pub helper_limits: Option<Limits>,
    pub time_rule: Option<TimeRule>,
    /// A submission that is meant to be too slow must take this many times the limit.
    pub too_slow_margin: Option<f64>,
    /// Files of the cases that the package leaves to be made.
    pub recipes: Option<Recipes>,
    pub validator_tests: Vec<ValidatorTest>,
    pub generator_commands: Vec<GeneratorCommand>,
    /// Combines the results of the groups that ask for a custom grader.
    pub grader: Option<ProgramSpec>,
    /// What is built with each solver.
    pub additions: Arc<Additions>,
    /// It has only samples.
    pub lacks_secret_cases: bool,
}

#[derive(Default)]
pub struct Problem {
    pub name: String,
    /// Absent for a built-in problem, and for cases that merely lie about.
    pub folder: Option<PathBuf>,
    pub origin: Origin,
    pub package: PackageParts,

    pub statement: Option<Statement>,
    pub given: Given,
    /// A file that says what a valid input is.
    pub input_spec: Option<PathBuf>,
    /// One that nothing names, found beside a solver or in the problem's folder.
    pub(super) spec_nearby: Option<PathBuf>,

    pub cases: Vec<Arc<Case>>,
    pub case_source: CaseSource,
    pub(super) samples: OnceLock<Vec<Test>>,
    /// The options of a case that the problem does not list.
    pub case_options: Arc<CaseOptions>,
    /// Cases are given to solvers and checkers as they are on disk.
    pub verbatim: bool,

    /// The time limit is only a default if the package has a `time_rule`.
    pub limits: Limits,
    pub checking: Checking<ProgramSpec>,
    pub file_io: FileIo,
    /// Absent: each case counts equally.
    pub scoring: Option<Scoring>,

    pub solvers: Vec<Entry>,
    pub helpers: Helpers,
    pub languages: Languages,

    pub notes: Vec<Note>,
    /// The files that were looked at and are in no case, and the answers that are in doubt.
    pub roles: Vec<(PathBuf, FileRole)>,
    /// Zip files, for as long as their cases are needed.
    pub unpacked: Vec<Unpacked>,
}

impl Entry {
    pub fn new(spec: ProgramSpec) -> Self {
        Self { spec, expected: Vec::new(), timed_on: Vec::new(), too_slow_on: Vec::new() }
    }

    /// Whether it is meant to get AC on every case.
    pub fn is_meant_to_pass(&self) -> bool {
        let demands_ac = |expected: &Expectation| {
            expected.cases.is_none()
                && expected.permitted.iter().all(|verdict| !verdict.is_failure())
        };
        self.expected.is_empty() || self.expected.iter().any(demands_ac)
    }
}

impl InputValidator {
    pub fn new(program: ProgramSpec, valid_codes: &'static [i32]) -> Self {
        Self { program, args: Vec::new(), files: Vec::new(), valid_codes }
    }
}

impl TimeRule {
    pub fn limit(&self, slowest: Duration) -> Duration {
        let steps =
            (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution.saturating_mul(steps.clamp(1.0, 1e6) as u32)
    }
}

impl Problem {
    /// The note that a spec was given to a problem which takes none.
    pub fn unused_spec(&self) -> Option<&Note> {
        self.notes.iter().find(|it| matches!(it, Note::Problem(ProblemNote::SpecUnused { .. })))
    }

    pub fn is_package(&self) -> bool {
        matches!(self.origin, Origin::Package)
    }

    /// Why the statement calls for a checker, if it does and there is none. A package says for
    /// itself how it is judged.
    pub fn needs_checker(&self) -> Option<NeedsChecker> {
        let (why, _) = self.statement.as_ref()?.page.answers.needs_checker.as_ref()?;
        let only_compares = matches!(self.checking, Checking::Output(_)) && !self.given.checker;
        (only_compares && !self.is_package()).then_some(*why)
    }

    /// The program as it is built to solve this problem.
    pub fn as_solver(&self, spec: &ProgramSpec) -> ProgramSpec {
        let mut spec = spec.clone();
        spec.additions.get_or_insert_with(|| self.package.additions.clone());
        spec
    }

    /// Where `fuzz` keeps its findings unless told otherwise, and `run` looks for them.
    pub fn saved_folder(&self) -> PathBuf {
        Path::new(SAVED_FOLDER).join(&self.name)
    }

    /// The limits of helpers that serve solvers with these limits.
    pub fn limits_of_helpers(&self, of_solvers: Limits) -> Limits {
        let usual = of_solvers.for_helpers();
        self.package.helper_limits.map_or(usual, |least| Limits {
            time: usual.time.max(least.time),
            memory: usual.memory.max(least.memory),
            output: usual.output.max(least.output),
        })
    }

    /// Unpacks an archive for as long as the problem lasts, and gives the folder of its contents.
    pub(super) fn unpack(&mut self, archive: &Path) -> crate::model::Result<PathBuf> {
        let unpacked = Unpacked::open(archive)?;
        let root = unpacked.root.clone();
        self.unpacked.push(unpacked);
        Ok(root)
    }
}
