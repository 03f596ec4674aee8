//! The pipeline's policy, with a fake executor and no processes.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::helpers::{Generator, Validator};
use super::runner::Runner;
use super::setup::Solver;
use super::*;
use crate::build::{Program, ProgramSpec};
use crate::exec::{Arg, Dialogue, Executor, FirstToEnd, Job, ServerKind, Start};
use crate::model::{
    Checking, Error, Execution, Exit, HelperFailure, JudgingNote, Limit, Limits, Note, Result,
    Test, Verdict, lock,
};
use crate::problem::InputValidator;

/// One run of a fake program: its name, the number on its input or else its argument, and its start.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    program: String,
    number: u64,
    served: bool,
}

type Behaviour = Arc<dyn Fn(&Run, usize) -> Execution + Send + Sync>;

struct Fake {
    behave: Behaviour,
    runs: Arc<Mutex<Vec<Run>>>,
}

impl Executor for Fake {
    fn execute(&mut self, job: &Job) -> Result<Execution> {
        let word = |arg: &Arg| {
            if let Arg::Text(text) = arg { text.display().to_string() } else { panic!() }
        };
        let input = job.argv.get(1).map_or(String::from_utf8_lossy(job.stdin).into(), word);
        let served = matches!(job.start, Start::Served(_));
        let run = Run { program: word(&job.argv[0]), number: input.parse().unwrap(), served };
        let mut runs = lock(&self.runs);
        let execution = (self.behave)(&run, runs.len());
        runs.push(run);
        Ok(Execution { served, ..execution })
    }

    fn converse(&mut self, solver: &Job, _: &Job, accepted: i32) -> Result<Dialogue> {
        Ok(Dialogue {
            solver: self.execute(&Job { stdin: b"0", ..solver.clone() })?,
            interactor: Execution::new(Exit::Code(accepted)),
            first_to_end: FirstToEnd::Solver,
            transcript: String::new(),
        })
    }
}

fn prints(number: u64) -> Execution {
    Execution { stdout: number.to_string().into(), ..Execution::new(Exit::Code(0)) }
}

/// A judge of a problem whose answer is its input.
struct Rig {
    judge: Judge,
    runs: Arc<Mutex<Vec<Run>>>,
    cases: u64,
    server: ServerKind,
}

impl Rig {
    /// `behave` is also told how many runs there were before.
    fn new(cases: u64, behave: impl Fn(&Run, usize) -> Execution + Send + Sync + 'static) -> Self {
        let (behave, runs): (Behaviour, Arc<Mutex<Vec<Run>>>) = (Arc::new(behave), Arc::default());
        let seen = Arc::clone(&runs);
        let fake = move || Box::new(Fake { behave: behave.clone(), runs: seen.clone() }) as _;
        let judge = Judge::new(Workers::new(1, fake), Limits::DEFAULT);
        Self { judge, runs, cases, server: ServerKind::Native }
    }

    fn runner(&self, name: &str) -> Runner {
        let (command, server) = (vec![name.into()], Some(self.server));
        let program = Program { name: name.into(), command, server, ..Program::default() };
        self.judge.runner(program, Starts::Quickest { runs: self.cases })
    }

    fn solver(mut self, name: &str) -> Self {
        let kind = SolverKind::Process(Box::new(self.runner(name)));
        self.judge.solvers.push(Solver { name: name.into(), expected: Vec::new(), kind });
        self
    }

    fn reference(mut self) -> Self {
        self.judge.reference = Some(self.runner("reference"));
        self
    }

    fn outcomes(&self, answered: bool) -> Vec<Vec<Outcome>> {
        let work = |worker: &mut Worker, index: usize, all: &Mutex<Vec<Vec<Outcome>>>| {
            let input = index.to_string().into_bytes();
            let mut test =
                Test { answer: answered.then(|| input.clone()), input, ..Test::default() };
            self.judge.prepare(worker, &mut test)?;
            let outcomes = self.judge.judge_all(worker, &mut test)?;
            lock(all).push(outcomes);
            Ok(Flow::Go)
        };
        self.judge.sweep(self.cases as usize, || {}, work).unwrap().collected
    }

    /// The cases on which the first solver gets this verdict.
    fn cases_with(&self, verdict: Verdict) -> Vec<usize> {
        let rows = self.outcomes(self.judge.reference.is_none());
        (0..rows.len()).filter(|&case| rows[case][0].verdict == verdict).collect()
    }

    fn started(&self, program: &str, served: bool) -> Vec<u64> {
        let runs = lock(&self.runs);
        let wanted = runs.iter().filter(|run| run.program == program && run.served == served);
        wanted.map(|run| run.number).collect()
    }

    fn generated(mut self) -> Vec<Vec<u8>> {
        self.judge.generator = Some(Generator::new(self.runner("generator")));
        let (generator, mut worker) =
            (self.judge.generator.as_ref().unwrap(), self.judge.workers.one());
        (0..self.cases).map(|index| generator.generate(&mut worker, 1, index).unwrap()).collect()
    }
}

fn differs(program: &str) -> Vec<Note> {
    vec![JudgingNote::ServedDiffers(program.into()).into()]
}

#[test]
fn a_small_run_does_without_a_server() {
    let rig = Rig::new(20, |run, _| prints(run.number)).solver("a");
    assert_eq!(rig.cases_with(Verdict::Ac).len(), 20);
    assert_eq!((rig.started("a", true).len(), rig.started("a", false).len()), (0, 20));
}

#[test]
fn the_first_passes_and_a_share_of_the_rest_are_repeated() {
    let rig = Rig::new(100, |run, _| prints(run.number)).solver("a");
    assert_eq!(rig.cases_with(Verdict::Ac).len(), 100);
    assert_eq!(rig.started("a", false), [0, 1, 2, 3, 4, 5, 6, 7, 30, 61, 92]);
    assert_eq!(rig.judge.log.notes(), []);
}

#[test]
fn every_failure_is_repeated_and_uses_up_none_of_the_first_passes() {
    let is_wrong = |number| number < 10 || number == 70;
    let rig = Rig::new(80, move |run, _| prints(run.number + u64::from(is_wrong(run.number))));
    let rig = rig.solver("a");
    assert_eq!(rig.cases_with(Verdict::Wa).len(), 11);
    assert!((0..18).chain([70]).all(|case| rig.started("a", false).contains(&case)));
}

#[test]
fn a_late_difference_has_the_earlier_served_results_judged_again() {
    let wrong_plainly = |run: &Run| !run.served && [20, 61].contains(&run.number);
    let rig = Rig::new(100, move |run, _| prints(run.number + u64::from(wrong_plainly(run))));
    let rig = rig.solver("a");
    assert_eq!(rig.cases_with(Verdict::Wa), [20, 61]);
    assert_eq!(rig.judge.log.notes(), differs("a"));
}

#[test]
fn a_failure_of_the_servers_making_does_not_count_or_touch_another_solver() {
    let crashes = |run: &Run| run.served && run.program == "a";
    let rig = Rig::new(100, move |run, _| match crashes(run) {
        true => Execution::new(Exit::Signal(11)),
        false => prints(run.number),
    });
    let rig = rig.solver("a").solver("b");
    assert_eq!(rig.cases_with(Verdict::Ac).len(), 100);
    assert_eq!((rig.started("a", true).len(), rig.started("b", true).len()), (1, 100));
}

#[test]
fn a_pass_near_a_limit_is_repeated_and_served_usage_includes_the_start() {
    let rig = Rig::new(100, |run, _| {
        let mut execution = prints(run.number);
        execution.usage.cpu = Duration::from_millis(if run.served { 1 } else { 5 });
        execution.usage.memory = Some(if run.number == 50 { Limits::DEFAULT.memory } else { 1 });
        execution.limit = (run.number == 50 && !run.served).then_some(Limit::Memory);
        execution
    });
    assert_eq!(rig.solver("a").cases_with(Verdict::Mle), [50]);

    let rig = Rig::new(100, |run, _| {
        let mut execution = prints(run.number);
        execution.usage.cpu = Duration::from_millis(if run.served { 1 } else { 5 });
        execution
    });
    let rows = rig.solver("a").outcomes(true);
    assert!(rows.iter().all(|row| row[0].usage().cpu == Duration::from_millis(5)));
}

#[test]
fn a_slow_program_stops_being_served() {
    let rig = Rig::new(100, |run, _| {
        let mut execution = prints(run.number);
        execution.usage.cpu = Duration::from_millis(300);
        execution
    });
    let rig = rig.solver("a");
    assert_eq!(rig.cases_with(Verdict::Ac).len(), 100);
    assert_eq!((rig.started("a", true), rig.judge.log.notes()), (vec![0], vec![]));
}

#[test]
fn nobody_fails_against_a_served_answer() {
    let is_wrong = |run: &Run| run.served && run.program == "reference" && run.number == 50;
    let rig = Rig::new(100, move |run, _| prints(run.number + u64::from(is_wrong(run))));
    let rig = rig.solver("a").reference();
    assert_eq!(rig.cases_with(Verdict::Ac).len(), 100);
    assert_eq!(rig.judge.log.notes(), differs("reference"));
}

#[test]
fn solvers_disagree_only_by_plain_starts() {
    let is_wrong = |run: &Run| run.served && run.program == "b" && run.number == 50;
    let rig = Rig::new(100, move |run, _| prints(run.number + u64::from(is_wrong(run))));
    let rig = rig.solver("a").solver("b");
    assert!(!rig.outcomes(false).iter().flatten().any(Outcome::is_failure));
    assert_eq!(rig.judge.log.notes(), differs("b"));
}

#[test]
fn a_starved_run_is_repeated_and_an_idle_one_is_not() {
    for is_interactive in [false, true] {
        let limited = |limit, runs: usize| {
            let mut rig = Rig::new(1, move |run, before| Execution {
                limit: (before < runs).then_some(limit),
                ..prints(run.number)
            });
            if is_interactive {
                rig.judge.checking = Checking::TestlibInteractor(rig.runner("interactor"), None);
            }
            rig.solver("a").outcomes(true)[0][0].verdict
        };
        assert_eq!(limited(Limit::Starved, 1), Verdict::Ac);
        assert_eq!(limited(Limit::Starved, 2), Verdict::Error);
        assert_eq!(limited(Limit::Wall, 1), Verdict::Tle);
    }
}

#[test]
fn a_generator_that_repeats_itself_only_when_served_is_started_plainly() {
    for server in [ServerKind::Native, ServerKind::Python { script: 0 }] {
        let rig = Rig::new(100, |run, before| prints(if run.served { 0 } else { before as u64 }));
        let inputs = Rig { server, ..rig }.generated();
        assert_eq!(std::collections::HashSet::<Vec<u8>>::from_iter(inputs).len(), 100);
    }
}

#[test]
fn a_python_generator_with_its_own_seed_stays_served() {
    let rig = Rig::new(100, |_, before| prints(before as u64));
    let runs = Arc::clone(&rig.runs);
    Rig { server: ServerKind::Python { script: 0 }, ..rig }.generated();
    assert_eq!(lock(&runs).iter().filter(|run| !run.served).count(), 3);
}

#[test]
fn an_invalid_input_reaches_no_reference() {
    let mut rig = Rig::new(1, |_, _| Execution::new(Exit::Code(1))).reference();
    let validator = Validator {
        runner: rig.runner("valid"),
        settings: InputValidator::new(ProgramSpec::path("validator", "validator".into()), &[0]),
    };
    rig.judge.validators.push(validator);
    let mut test = Test { input: b"7".into(), ..Test::default() };
    let prepared = rig.judge.prepare(&mut rig.judge.workers.one(), &mut test);
    assert!(matches!(prepared, Err(Error::Helper(HelperFailure::Rejected, _))));
    assert!(rig.started("reference", false).is_empty());
}
