//! From the shared options to a problem, its cases and a judge.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use super::options::{DEFAULT_SEED, JudgeArgs, ProblemArgs};
use super::progress::Bar;
use crate::judge::{self, Flow, Judge, Options, Progress, Role};
use crate::model::report::{self, Head};
use crate::model::{Case, Data, Error, Expectation, Hasher, Result, units};
use crate::problem::{Choice, Entry, Kind, Problem, Unpacked, board_case};
use crate::process::{Launcher, interrupt, system};
use crate::solver::{Builder, Spec};
use crate::{files, flip};

/// How many cases are generated unless `--generate` says.
const GENERATED: usize = 100;

pub struct Session {
    pub problem: Problem,
    pub entries: Vec<Entry>,
    pub builder: Builder,
    pub options: Options,
    pub seed: u64,
    pub bar: Bar,
    /// The problem's own cases are in use, not those of `--cases`.
    pub own_cases: bool,
    /// A validator was asked for, or is in the settings. A package's are for `fuzz` alone.
    validates: bool,
    /// Holds generated inputs.
    keeper: Option<Launcher>,
}

fn spec(text: &str) -> Result<Spec> {
    Spec::parse(text, Path::new("."))
}

impl Session {
    /// With `plain`, a problem that nothing names is a plain one, never Flip Game.
    pub fn open(args: &ProblemArgs, judging: &JudgeArgs, plain: bool) -> Result<Self> {
        interrupt::catch()?;
        let solvers = judging.solvers.iter().map(|text| spec(text)).collect::<Result<Vec<_>>>()?;
        let choice = Choice {
            problem: args.problem.as_deref(),
            solvers: &solvers,
            cases: &judging.cases,
            has_generator: args.generator.is_some() || plain,
        };
        let mut problem = choice.open()?;
        apply(&mut problem, args, judging)?;
        let options = Options {
            jobs: args.jobs.unwrap_or_else(system::cores),
            ignore_exit_code: judging.ignore_exit_code,
            isolate: judging.isolate,
            fork_server: !args.no_fork_server,
            comparable: true,
            may_skip: solvers.is_empty() && problem.kind == Kind::Kattis,
        };
        Ok(Self {
            entries: entries(&problem, solvers),
            builder: Builder::new(
                problem.languages.clone(),
                problem.unpacked.iter().map(Unpacked::folder).collect(),
            )?,
            options,
            seed: args.seed.unwrap_or(DEFAULT_SEED),
            bar: Bar::new(),
            own_cases: judging.cases.is_empty(),
            validates: args.validator.is_some() || problem.kind != Kind::Kattis,
            keeper: None,
            problem,
        })
    }

    /// Does a command's work, and ends the progress bar and all scratch files before its results
    /// or its error are shown.
    pub fn finish<T>(mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        work(&mut self).map_err(|error| self.problem.in_users_terms(error))
    }

    /// Leaves out those of the problem's own solvers that are meant to fail.
    pub fn keep_right_solvers(&mut self) {
        let is_right = |entry: &Entry| {
            let is_ac = |it: &Expectation| {
                it.cases.is_none() && it.permitted.iter().all(|verdict| !verdict.is_failure())
            };
            entry.expected.is_empty() || entry.expected.iter().any(is_ac)
        };
        self.entries.retain(is_right);
    }

    /// Builds the solvers, with the helpers that `roles` and the cases call for.
    pub fn judge(&mut self, roles: &[Role]) -> Result<Judge> {
        if self.entries.is_empty() {
            return Err(Error::Usage(format!(
                "name a solver: the problem `{}` lists none to run",
                self.problem.name
            )));
        }
        judge::derive_time_limit(&mut self.problem, &self.builder, self.options, &self.bar)?;
        let judge = self.assemble(&self.entries, roles)?;
        match judge.skipped.first() {
            Some(one) if judge.solvers.is_empty() => Err(Error::Usage(format!(
                "no submission can be run here; {}: {}",
                one.solver, one.reason
            ))),
            _ => Ok(judge),
        }
    }

    /// Like `judge`, for a report that has no list of its own for what was skipped.
    pub fn judge_with_notes(&mut self, roles: &[Role]) -> Result<Judge> {
        let judge = self.judge(roles)?;
        let skipped =
            judge.skipped.iter().map(|it| format!("skipped {}: {}", it.solver, it.reason));
        let unavailable = judge
            .helpers
            .unavailable
            .iter()
            .map(|it| format!("{it}; so inputs are not fully validated"));
        self.problem.notes.extend(skipped.chain(unavailable));
        Ok(judge)
    }

    pub fn assemble(&self, entries: &[Entry], roles: &[Role]) -> Result<Judge> {
        let mut roles = roles.to_vec();
        roles.extend(
            self.problem.cases.iter().any(|case| case.answer.is_none()).then_some(Role::Reference),
        );
        roles.extend(self.validates.then_some(Role::Validator));
        roles.retain(|&role| role != Role::Reference || self.problem.interactor.is_none());
        Judge::assemble(&self.problem, &self.builder, entries, &roles, self.options, &self.bar)
    }

    /// Adds `count` generated cases or, given none, as many as suit the problem.
    pub fn generate(&mut self, count: Option<usize>) -> Result<()> {
        let boards = self.problem.kind == Kind::FlipGame && self.problem.generator.is_none();
        let by_default = self.own_cases
            && (self.problem.kind == Kind::FlipGame || self.problem.cases.is_empty());
        let count =
            count.unwrap_or(if by_default && (boards || self.problem.generator.is_some()) {
                GENERATED
            } else {
                0
            });
        if count == 0 {
            return Ok(());
        } else if boards && count > flip::generate::BOARDS {
            return Err(Error::Usage(format!(
                "there are only {} boards, and none is generated twice",
                units::count(flip::generate::BOARDS)
            )));
        } else if boards {
            let chosen = flip::generate::balanced(self.seed).into_iter().take(count);
            self.problem.cases.extend(chosen.map(|board| board_case(board.name(), board)));
            return Ok(());
        }
        let helpers = self.assemble(&[], &[Role::Generator])?.helpers;
        let folder = self.keeper.insert(Launcher::start()?).files();
        let (name, seen) =
            (|index: usize| format!("gen-{}-{}", self.seed, index + 1), Mutex::new(HashSet::new()));
        self.bar.begin("generating", Some(count as u64));
        judge::spread(self.options.jobs, count, |worker, index| {
            let fault = |cause| Error::Judge(format!("on {}, {cause}", name(index)));
            let input = helpers.generate(worker, self.seed, index as u64)?.map_err(fault)?;
            let input = self.problem.test_of(&name(index), input)?.input;
            helpers.validate(worker, &input)?.map_err(fault)?;
            files::create(&folder.join(name(index)), &input)?;
            judge::lock(&seen).insert(Hasher::of(&input));
            self.bar.step();
            Ok(Flow::Go)
        })?;
        self.problem
            .notes
            .extend(judge::repetition_note(judge::lock(&seen).len() as u64, count as u64));
        let options = &self.problem.case_options;
        let case = |name: String| Case {
            options: options.clone(),
            ..Case::new(&name, Data::File(folder.join(&name)), None)
        };
        self.problem.cases.extend((0..count).map(name).map(case));
        Ok(())
    }

    /// Settles the list of cases, which must not be empty.
    pub fn settle_cases(&mut self) -> Result<()> {
        let problem = &mut self.problem;
        problem.make_names_unique();
        if problem.cases.is_empty() {
            let name = &problem.name;
            return Err(Error::Usage(format!(
                "the problem `{name}` has no cases; a case is NAME.in, with NAME.ans or NAME.out"
            )));
        }
        // A bad board is found now, not after minutes of judging the good ones.
        let mut boards = problem
            .cases
            .iter()
            .filter(|case| problem.kind == Kind::FlipGame && matches!(case.input, Data::File(_)));
        boards.try_for_each(|case| problem.load(case).map(drop))
    }

    pub fn head(&self, kind: report::Kind) -> Head {
        let problem = &self.problem;
        let programs: Vec<&str> =
            problem.interactor.iter().chain(&problem.checkers).map(|spec| &*spec.name).collect();
        let varies = problem
            .cases
            .iter()
            .any(|case| case.options.comparison.is_some_and(|it| it != problem.comparison));
        Head {
            version: report::VERSION,
            kind,
            problem: problem.name.clone(),
            seed: self.seed,
            corpus: String::new(),
            limits: problem.limits,
            checker: match programs[..] {
                [] if varies => "the default validator".into(),
                [] => problem.comparison.to_string(),
                _ => programs.join(" and "),
            },
            notes: problem.notes.clone(),
            interrupted: false,
        }
    }
}

/// Lays the command line over the problem's own settings.
fn apply(problem: &mut Problem, args: &ProblemArgs, judging: &JudgeArgs) -> Result<()> {
    if let Some(time) = args.time_limit {
        (problem.limits.time, problem.time_rule) = (time, None);
    }
    problem.limits.memory = args.memory_limit.unwrap_or(problem.limits.memory);
    problem.limits.output = args.output_limit.unwrap_or(problem.limits.output);
    problem.verbatim = args.verbatim;
    if let Some(checker) = &judging.checker {
        problem.set_checker(checker, Path::new("."))?;
    }
    problem.style = judging.checker_style.unwrap_or(problem.style);
    if judging.ignore_case {
        problem.ignore_case();
    }
    for (text, slot) in [
        (&judging.interactor, &mut problem.interactor),
        (&args.generator, &mut problem.generator),
        (&args.reference, &mut problem.reference),
    ] {
        if let Some(text) = text {
            *slot = Some(spec(text)?);
        }
    }
    if let Some(text) = &args.validator {
        problem.validators = vec![(spec(text)?, Vec::new())];
    }
    if problem.kind != Kind::FlipGame {
        return Ok(());
    }
    let outside = problem.reference.take().filter(|it| it.as_built_in().is_none());
    match outside.as_ref().or(problem.interactor.as_ref()) {
        Some(program) if problem.by_default => Err(Error::Usage(format!(
            "there are no inputs for {}; give --generator or --cases",
            program.name
        ))),
        _ => {
            problem.notes.extend(
                outside
                    .map(|it| format!("{} is not used: Flip Game has its own reference", it.name)),
            );
            Ok(())
        }
    }
}

/// The named solvers, each with what the problem expects of it; or else the problem's own.
fn entries(problem: &Problem, named: Vec<Spec>) -> Vec<Entry> {
    if named.is_empty() {
        return problem.solvers.clone();
    }
    let mut entries: Vec<Entry> = Vec::new();
    for spec in named {
        let mut entry = problem
            .solvers
            .iter()
            .find(|own| own.spec.is_same(&spec))
            .cloned()
            .unwrap_or(Entry::new(spec.clone()));
        // A solver may be named twice, to be timed against itself.
        let mut names = [spec.name.clone()]
            .into_iter()
            .chain((2..).map(|copy| format!("{} ({copy})", spec.name)));
        entry.spec.name = names
            .find(|name| entries.iter().all(|other| other.spec.name != *name))
            .unwrap_or_default();
        entries.push(entry);
    }
    entries
}
