//! A `Judge`: the solvers and the programs that serve them, built and ready.

use std::sync::Arc;

use super::helpers::{Generator, Validator};
use super::log::Log;
use super::runner::{Runner, min_runs_to_serve};
use super::workers::{Flow, Progress, Workers};
use crate::build::{Builder, Built, Containment, Profile, Program, ProgramSpec, Unbuilt};
use crate::model::report::{NeedsChecker, Skipped, SolverInfo};
use crate::model::{
    BuiltInSolver, Checking, Error, Expectation, FileIo, Hasher, JudgingNote, Limits, Result,
};
use crate::problem::{Entry, Helpers, InputValidator, Problem, Validation};

/// A program that a command may need beside solvers and their checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Generator,
    Reference,
    Validator,
}

#[derive(Clone, Copy, Debug)]
pub enum Starts {
    Plain,
    /// From fork servers, where those pay over about this many runs of each program.
    Quickest {
        runs: u64,
    },
}

/// What a command wants of a judge.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub entries: &'a [Entry],
    pub roles: &'a [Role],
    pub limits: Limits,
    pub profile: Profile,
    pub starts: Starts,
    pub ignore_exit_code: bool,
    /// Built-in solvers run as processes even when all are built in.
    pub isolate: bool,
    /// Solvers and their compilers are contained.
    pub sandbox: bool,
    /// A solver that this machine can't build is skipped, not an error.
    pub may_skip: bool,
}

pub struct Solver {
    pub name: String,
    /// Empty: AC on every case.
    pub expected: Vec<Expectation>,
    pub kind: SolverKind,
}

pub enum SolverKind {
    InProcess(&'static dyn BuiltInSolver),
    Process(Box<Runner>),
    /// It did not compile. These are the compiler's words.
    Uncompiled(String),
}

impl Solver {
    /// Its program, if it runs as a process.
    pub fn program(&self) -> Option<&Program> {
        if let SolverKind::Process(runner) = &self.kind { Some(&runner.program) } else { None }
    }

    pub fn compile_error(&self) -> Option<&str> {
        if let SolverKind::Uncompiled(words) = &self.kind { Some(words) } else { None }
    }

    /// Its program, unless it is built in or did not compile.
    pub fn own_program(&self) -> Option<&Program> {
        self.program().filter(|program| program.built_in.is_none())
    }

    /// The function behind a built-in solver, whether it runs in-process or not.
    pub fn built_in(&self) -> Option<&'static dyn BuiltInSolver> {
        match &self.kind {
            SolverKind::InProcess(solver) => Some(*solver),
            SolverKind::Process(runner) => runner.program.built_in,
            SolverKind::Uncompiled(_) => None,
        }
    }
}

pub struct Judge {
    pub workers: Workers,
    pub solvers: Vec<Solver>,
    /// A package's submissions that this machine can't run.
    pub skipped: Vec<Skipped>,
    pub limits: Limits,
    pub ignore_exit_code: bool,
    pub file_io: FileIo,
    pub checking: Checking<Runner>,
    /// An output that differs from the answer may still be right.
    pub needs_checker: Option<NeedsChecker>,
    pub generator: Option<Generator>,
    pub reference: Option<Runner>,
    /// A new input gets an answer, from the reference or from the problem's oracle.
    pub can_answer: bool,
    pub validators: Vec<Validator>,
    /// There is a validator, and every one that the problem has can run here.
    pub validates_fully: bool,
    /// Standard error and dialogues are kept whole.
    pub verbose: bool,
    /// With `--sanitize`, a judge of the solvers' checked builds.
    pub checked: Option<Box<Judge>>,
    pub log: Arc<Log>,
}

/// Builds on all workers, and gives the results in order.
fn build_all(
    builder: &Builder,
    wanted: &[(&ProgramSpec, Profile, Limits, Option<&Containment>)],
    workers: &Workers,
    progress: &dyn Progress,
) -> Result<Vec<Built>> {
    progress.begin("building", Some(wanted.len() as u64));
    workers.map(wanted.len(), |worker, index| {
        let (spec, profile, limits, containment) = wanted[index];
        let built = builder.build(&mut *worker.executor, spec, profile, limits, containment);
        progress.step();
        Ok((Unbuilt::unless_fault(built)?, Flow::Go))
    })
}

/// Keeps the problem's cases, its helpers and every other solver from each solver.
fn containment(problem: &Problem, entries: &[Entry]) -> Result<Containment> {
    let Helpers { generator, reference, validators, .. } = &problem.helpers;
    let programs = (entries.iter().chain(&problem.solvers).map(|entry| &entry.spec))
        .chain(problem.checking.programs().chain(generator).chain(reference))
        .chain(validators.iter().map(|validator| &validator.program));
    Containment::new(problem.case_files(), programs.filter_map(ProgramSpec::own_file))
}

fn helper(role: &str, spec: &ProgramSpec, built: Option<Built>) -> Result<Program> {
    let who = format!("the {role} {}", spec.name);
    let built = built.ok_or_else(|| Error::Judge(format!("{who} was not built")))?;
    built.map_err(|unbuilt| match unbuilt {
        Unbuilt::Refused(words) => Error::Judge(format!("{who} does not compile:\n{words}")),
        Unbuilt::Unavailable(reason) => Error::Usage(format!("{who} {reason}")),
        Unbuilt::Fault(error) => error,
    })
}

impl Judge {
    /// A judge with no programs yet.
    pub(super) fn new(workers: Workers, limits: Limits) -> Self {
        Self {
            workers,
            solvers: Vec::new(),
            skipped: Vec::new(),
            limits,
            ignore_exit_code: false,
            file_io: FileIo::default(),
            checking: Checking::default(),
            needs_checker: None,
            generator: None,
            reference: None,
            can_answer: false,
            validators: Vec::new(),
            validates_fully: false,
            verbose: false,
            checked: None,
            log: Arc::default(),
        }
    }

    pub fn assemble(
        problem: &Problem,
        builder: &Builder,
        workers: &Workers,
        plan: Plan,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let containment = plan.sandbox.then(|| containment(problem, plan.entries)).transpose()?;
        let containment = containment.as_ref();
        let wants = |role| plan.roles.contains(&role);
        let generator = problem.helpers.generator.as_ref().filter(|_| wants(Role::Generator));
        // A reference's answer is of use only to a checker.
        let has_checker = problem.checking.checker().is_some();
        let reference = problem.helpers.reference.as_ref().map(|spec| problem.as_solver(spec));
        let reference = reference.as_ref().filter(|_| wants(Role::Reference) && has_checker);
        let is_always = problem.helpers.validation == Validation::Always;
        let validators =
            if wants(Role::Validator) || is_always { &problem.helpers.validators[..] } else { &[] };
        let unchecked = Checking::default();
        let talks = reference.is_some() && problem.checking.interactor().is_some();
        let checking =
            if plan.entries.is_empty() && !talks { &unchecked } else { &problem.checking };

        let helpers = (checking.programs().chain(generator).chain(reference))
            .chain(validators.iter().map(|validator| &validator.program));
        let helper_limits = problem.limits_of_helpers(plan.limits);
        let solvers = Vec::from_iter(plan.entries.iter().map(|it| problem.as_solver(&it.spec)));
        let wanted: Vec<_> =
            (solvers.iter().map(|it| (it, plan.profile, plan.limits, containment)))
                .chain(helpers.map(|spec| (spec, Profile::Ordinary, helper_limits, None)))
                .collect();
        let mut built = build_all(builder, &wanted, workers, progress)?;
        let mut helpers = built.split_off(plan.entries.len()).into_iter();

        let mut judge = Self::new(workers.clone(), plan.limits);
        (judge.ignore_exit_code, judge.file_io) = (plan.ignore_exit_code, problem.file_io.clone());
        judge.needs_checker = problem.needs_checker();
        let mut next = |judge: &Self, role, spec: &ProgramSpec| {
            helper(role, spec, helpers.next()).map(|program| judge.runner(program, plan.starts))
        };
        judge.checking = checking.try_map(|role, spec| next(&judge, role, spec))?;
        let generator = generator.map(|spec| next(&judge, "generator", spec)).transpose()?;
        judge.generator = generator.map(Generator::new);
        judge.reference = reference.map(|spec| next(&judge, "reference", spec)).transpose()?;
        judge.can_answer = reference.is_some() || problem.helpers.oracle.is_some();
        judge.add_validators(validators, helpers, plan.starts, is_always)?;
        judge.add_solvers(plan, built)?;
        Ok(judge)
    }

    pub(super) fn runner(&self, program: Program, starts: Starts) -> Runner {
        program.caveats.iter().for_each(|caveat| self.log.note(caveat.clone()));
        let pays = |&kind: &_| match starts {
            Starts::Plain => false,
            Starts::Quickest { runs } => runs >= min_runs_to_serve(kind, self.workers.jobs),
        };
        let server = program.server.filter(pays);
        Runner::new(program, server, Arc::clone(&self.log))
    }

    /// Unless they `are_required`, one that can't run on this machine is left out, with a note.
    fn add_validators(
        &mut self,
        validators: &[InputValidator],
        mut built: impl Iterator<Item = Built>,
        starts: Starts,
        are_required: bool,
    ) -> Result<()> {
        for wanted in validators {
            match helper("validator", &wanted.program, built.next()) {
                Ok(program) => {
                    let runner = self.runner(program, starts);
                    self.validators.push(Validator { runner, settings: wanted.clone() });
                }
                Err(Error::Usage(reason)) if !are_required => {
                    self.log.note(JudgingNote::ValidatorUnavailable(reason));
                }
                Err(error) => return Err(error),
            }
        }
        self.validates_fully = !validators.is_empty() && self.validators.len() == validators.len();
        Ok(())
    }

    fn add_solvers(&mut self, plan: Plan, built: Vec<Built>) -> Result<()> {
        let stay_inside = plan.entries.iter().all(|entry| entry.spec.as_built_in().is_some())
            && !plan.isolate
            && !self.is_interactive();
        for (Entry { spec, expected, .. }, built) in plan.entries.iter().zip(built) {
            let name = spec.name.clone();
            let kind = match built {
                Ok(program) => {
                    let runner = self.runner(program, plan.starts);
                    match runner.program.built_in {
                        Some(solver) if stay_inside => SolverKind::InProcess(solver),
                        _ => SolverKind::Process(Box::new(runner)),
                    }
                }
                Err(Unbuilt::Refused(words)) => SolverKind::Uncompiled(words),
                Err(Unbuilt::Unavailable(reason)) if plan.may_skip => {
                    self.skipped.push(Skipped { solver: name, reason: format!("it {reason}") });
                    continue;
                }
                Err(Unbuilt::Unavailable(reason)) => {
                    return Err(Error::Usage(format!("{name} {reason}")));
                }
                Err(Unbuilt::Fault(error)) => return Err(error),
            };
            self.solvers.push(Solver { name, expected: expected.clone(), kind });
        }
        Ok(())
    }

    /// The solvers that run as processes.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.solvers.iter().filter_map(Solver::program)
    }

    /// The place among the solvers of the one with this name.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.solvers.iter().position(|solver| solver.name == name)
    }

    pub fn describe_solvers(&self) -> Vec<SolverInfo> {
        let describe = |solver: &Solver| SolverInfo {
            solver: solver.name.clone(),
            expected: solver.expected.clone(),
            compile_error: solver.compile_error().map(str::to_owned),
            ..SolverInfo::default()
        };
        self.solvers.iter().map(describe).collect()
    }

    /// A hash of the solvers and of how they are judged, which all shards of a run must share.
    pub fn fingerprint(&self, checker: &str) -> String {
        let mut hasher = Hasher::default();
        let switches = u8::from(self.ignore_exit_code) + 2 * u8::from(self.checked.is_some());
        hasher.add(checker).add([switches]);
        let FileIo { input, output } = &self.file_io;
        input.iter().chain(output).for_each(|name| _ = hasher.add(name));
        self.solvers.iter().for_each(|solver| _ = hasher.add(&solver.name));
        let helpers = self.checking.programs().chain(&self.reference).map(|runner| &runner.program);
        for program in self.programs().chain(helpers) {
            hasher.add(program.digest.to_le_bytes());
        }
        hasher.hex()
    }

    pub fn is_interactive(&self) -> bool {
        self.checking.interactor().is_some()
    }

    pub fn has_checker_program(&self) -> bool {
        self.checking.checker().is_some_and(|checker| !checker.programs().is_empty())
    }
}
