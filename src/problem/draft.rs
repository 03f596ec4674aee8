//! A problem while it is being loaded, and the settings that may be laid over it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::definition::{CaseSource, Helpers, InputValidator, Origin, Problem, Validation};
use super::groups::{self, GroupRule};
use super::naming::SETTINGS_FILE;
use crate::build::{Language, ProgramSpec, find_on_path};
use crate::files;
use crate::model::score::Marking;
use crate::model::{
    CaseOptions, Caveat, Checker, CheckerStyle, Checking, Comparison, Error, FileIo, ProblemNote,
    Result, suggestion,
};

pub enum CheckerChoice {
    Compare(Comparison),
    Program(Box<ProgramSpec>),
}

impl CheckerChoice {
    /// A comparison's name, or a program. Paths are relative to `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        if let Some(parsed) = Comparison::parse(text) {
            return parsed.map(Self::Compare).map_err(Error::Usage);
        }
        let first = text.split(' ').next().unwrap_or_default();
        let meant = match first {
            "diff" | "cmp" => Some("exact".to_owned()),
            _ => text.parse::<f64>().is_ok().then(|| format!("float:{text}")),
        };
        if let Some(meant) = meant.filter(|_| !base.join(first).exists()) {
            return Err(Error::Usage(format!("`{text}` is no checker; did you mean `{meant}`?")));
        }
        ProgramSpec::parse(text, base).map(|spec| Self::Program(spec.into())).map_err(|error| {
            match suggestion(text, Comparison::names()) {
                hint if hint.is_empty() => error,
                hint => Error::Usage(format!("`{text}` is no comparison or program{hint}")),
            }
        })
    }
}

/// What `flipjudge.toml` and the command line may both say. What is absent stays as it was.
#[derive(Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub checker: Option<CheckerChoice>,
    pub checker_style: Option<CheckerStyle>,
    pub ignore_case: bool,
    pub interactor: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    pub input_spec: Option<PathBuf>,
    pub file_io: FileIo,
}

/// The parts of a problem's checking come from several places, and may not fit together. So they
/// are kept apart until `finish`.
#[derive(Default)]
pub struct Draft {
    pub problem: Problem,
    /// Used where there is no checker program.
    pub comparison: Comparison,
    /// Absent: nothing asked for one.
    pub checkers: Option<Vec<ProgramSpec>>,
    pub style: CheckerStyle,
    pub interactor: Option<ProgramSpec>,
    /// The user has given one, which holds for a dialogue too.
    pub has_output_limit: bool,
    /// Those of `flipjudge.toml`. They replace a package's.
    pub groups: Vec<GroupRule>,
}

impl Draft {
    pub fn apply(&mut self, settings: Settings) {
        let given = &mut self.problem.given;
        given.time_limit |= settings.time_limit.is_some();
        given.memory_limit |= settings.memory_limit.is_some();
        given.checker |= settings.checker.is_some();
        given.ignore_case |= settings.ignore_case;
        if let Some(checker) = settings.checker {
            self.set_checker(checker);
        }
        if settings.ignore_case {
            self.comparison.ignore_case = true;
            self.change_options(|options| {
                options.comparison.iter_mut().for_each(|comparison| comparison.ignore_case = true)
            });
        }
        self.has_output_limit |= settings.output_limit.is_some();
        self.style = settings.checker_style.unwrap_or(self.style);
        self.interactor = settings.interactor.or(self.interactor.take());

        let problem = &mut self.problem;
        if let Some(time) = settings.time_limit {
            (problem.limits.time, problem.package.time_rule, problem.package.too_slow_margin) =
                (time, None, None);
        }
        problem.limits.memory = settings.memory_limit.unwrap_or(problem.limits.memory);
        problem.limits.output = settings.output_limit.unwrap_or(problem.limits.output);
        problem.file_io.input = settings.file_io.input.or(problem.file_io.input.take());
        problem.file_io.output = settings.file_io.output.or(problem.file_io.output.take());
        problem.input_spec = settings.input_spec.or(problem.input_spec.take());
        problem.helpers.generator = settings.generator.or(problem.helpers.generator.take());
        problem.helpers.reference = settings.reference.or(problem.helpers.reference.take());
        settings.validator.into_iter().for_each(|program| self.set_validator(program));
    }

    /// One of the package's own keeps its files, and the name by which it gets its arguments.
    fn set_validator(&mut self, program: ProgramSpec) {
        let helpers = &mut self.problem.helpers;
        let is_it = |own: &&InputValidator| {
            let [folder, file] = [&own.program, &program].map(|it| files::real(it.own_file()?));
            own.program.is_same(&program)
                || file.zip(folder).is_some_and(|(file, it)| file.parent() == Some(&it))
        };
        let own = helpers.validators.iter().find(is_it).cloned();
        helpers.validators = vec![own.unwrap_or_else(|| InputValidator::new(program, &[0, 42]))];
        helpers.validation = Validation::Always;
    }

    fn set_checker(&mut self, checker: CheckerChoice) {
        let checkers = self.checkers.insert(Vec::new());
        match checker {
            CheckerChoice::Compare(comparison) => {
                let ignore_case = self.comparison.ignore_case && !self.problem.is_package();
                self.comparison = Comparison { ignore_case, ..comparison };
                if let Some(tolerance) =
                    comparison.tolerance.filter(|tolerance| tolerance.relative >= 1.0)
                {
                    self.problem.notes.push(Caveat::HugeTolerance(tolerance.relative).into());
                }
            }
            CheckerChoice::Program(spec) => checkers.push(*spec),
        }
        // A package's flags were for the checker that this replaces.
        self.change_options(|options| {
            (options.checker_args, options.comparison) = (Vec::new(), None);
            (options.max_passes, options.expects_score) = (None, false);
        });
    }

    /// Only a package gives its cases options.
    fn change_options(&mut self, change: impl Fn(&mut CaseOptions)) {
        let problem = &mut self.problem;
        if problem.is_package() {
            let of_cases = problem.cases.iter_mut().map(|case| &mut Arc::make_mut(case).options);
            of_cases.chain([&mut problem.case_options]).map(Arc::make_mut).for_each(change);
        }
    }

    /// The problem; and with it the cause, if its parts do not fit together.
    pub fn finish(mut self) -> (Problem, Result<()>) {
        if self.interactor.is_some() && !self.has_output_limit {
            self.change_options(|options| options.dialogue_is_free = true);
        }
        self.admit_checktestdata();
        let checked = self.drop_replaced_helpers().and_then(|()| self.checking());
        let outcome = checked.map(|checking| self.problem.checking = checking);
        let outcome = outcome.and_then(|()| self.settle_scoring());
        (self.problem, outcome)
    }

    /// Makes a language of Checktestdata's scripts, if a validator is one.
    fn admit_checktestdata(&mut self) {
        let Problem { helpers: Helpers { validators, .. }, languages, .. } = &mut self.problem;
        let is_script = |path: &Path| files::extension(path) == "ctd";
        for validator in
            validators.iter_mut().filter(|it| it.program.own_file().is_some_and(is_script))
        {
            validator.valid_codes = &[0, 42];
            if languages.named("checktestdata").is_none() {
                // Its reimplementation in Python, which problemtools installs, has another name.
                let mut tools = ["checktestdata", "pyctd"].into_iter();
                let tool = tools.find(|it| find_on_path(it).is_some()).unwrap_or("checktestdata");
                let row = Language {
                    extensions: Some(vec!["ctd".into()]),
                    tool: Some(tool.into()),
                    run: Some("{tool} {main}".into()),
                    ..Language::default()
                };
                languages.change("checktestdata", row).expect("the row is whole");
            }
        }
    }

    /// Groups are of the problem's own cases, which are known only now.
    fn settle_scoring(&mut self) -> Result<()> {
        if self.problem.case_source == CaseSource::CommandLine {
            // The package's own cases may still be needed, to derive the time limit.
            let is_timed = self.problem.package.time_rule.is_some();
            self.problem.package.recipes.take_if(|_| !is_timed);
            self.problem.scoring = None;
        } else if self.groups.is_empty() {
            return Ok(());
        } else {
            groups::resolve(&self.groups, &mut self.problem)
                .map_err(|cause| Error::file(SETTINGS_FILE, cause))?;
            // The groups say what a case is worth, so a checker can only give a share of that.
            let unstated =
                self.problem.cases.iter_mut().filter(|it| it.options.marking == Marking::Unstated);
            for case in unstated.map(Arc::make_mut) {
                Arc::make_mut(&mut case.options).marking = Marking::OutOf(1.0);
            }
        }
        // Points with no ceiling meant something only in the package's own groups.
        self.change_options(|options| {
            if let Marking::Unbounded { .. } = options.marking {
                options.marking = Marking::Ignored;
            }
        });
        Ok(())
    }

    fn checking(&mut self) -> Result<Checking<ProgramSpec>> {
        let usual = Checker::Compare(self.comparison);
        let named = self.checkers.take().map(|programs| match programs.is_empty() {
            true => usual.clone(),
            false => Checker::Programs(self.style, programs),
        });
        let refuse = |cause: &str| Err(Error::Usage(cause.into()));
        match (self.interactor.take(), self.style, named) {
            (None, _, named) => Ok(Checking::Output(named.unwrap_or(usual))),
            (Some(program), CheckerStyle::Testlib, named) => {
                Ok(Checking::TestlibInteractor(program, named))
            }
            (Some(program), CheckerStyle::Kattis, None) => Ok(Checking::KattisInteractor(program)),
            (Some(_), CheckerStyle::Kattis, Some(_)) => {
                refuse("a Kattis interactor gives the verdict itself, and takes no checker")
            }
            (Some(_), CheckerStyle::Cms | CheckerStyle::Cph, _) => {
                refuse("an interactor's --checker-style must be testlib or kattis")
            }
        }
    }

    /// A built-in problem's oracle and domain take the place of a reference and a spec.
    fn drop_replaced_helpers(&mut self) -> Result<()> {
        let Problem { origin, helpers, input_spec, notes, .. } = &mut self.problem;
        let (Origin::BuiltIn(problem) | Origin::Fallback(problem)) = *origin else { return Ok(()) };
        let outside = helpers.reference.take().filter(|spec| spec.as_built_in().is_none());
        let in_need = outside.as_ref().or(self.interactor.as_ref());
        if let (Origin::Fallback(_), Some(ProgramSpec { name, .. })) = (origin, in_need) {
            let cause = format!("there are no inputs for {name}; give --generator or --cases");
            return Err(Error::Usage(cause));
        }
        let (program, file) =
            (outside.map(|it| it.name), input_spec.take().map(|it| files::shown(&it)));
        notes.extend(
            program.map(|program| ProblemNote::ReferenceUnused { program, problem }.into()),
        );
        notes.extend(file.map(|file| ProblemNote::SpecUnused { file, problem }.into()));
        Ok(())
    }
}
