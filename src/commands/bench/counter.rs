//! Counts one solver's instructions on some cases, with its outputs checked.

use std::ops::Range;
use std::sync::Arc;

use super::rounds::Answers;
use super::valgrind::{self, Count, Valgrind};
use crate::commands::startup::StartProbes;
use crate::exec::{Job, checkpoints};
use crate::judge::{Judge, Outcome, Plan, SolverKind, Worker};
use crate::model::{At, BuiltInSolver, Case, Error, Execution, Exit, Result, Test, Verdict};
use crate::problem::Problem;

/// Why a solver has no count on a case.
pub struct Uncounted {
    pub case: usize,
    pub test: Test,
    pub outcome: Outcome,
}

pub type Counted<T> = std::result::Result<T, Box<Uncounted>>;

pub struct Counter<'a> {
    pub problem: &'a Problem,
    pub cases: &'a [Arc<Case>],
    pub answers: &'a Answers,
    pub probes: &'a StartProbes,
    pub valgrind: &'a Valgrind,
    /// The same solvers as were timed, each under Valgrind.
    pub judge: Judge,
}

/// A judge like the plan's, whose solvers run under Valgrind.
pub fn judge_under(
    valgrind: &Valgrind,
    plan: Plan,
    assemble: impl FnOnce(Plan) -> Result<Judge>,
) -> Result<Judge> {
    let relaxed = Valgrind::relax(plan.limits);
    // An interactor's time follows the plan's. The memory must stay: it sets the size of Java's heap.
    let mut limits = plan.limits;
    limits.time = relaxed.time;
    let mut judge = assemble(Plan { limits, roles: &[], ..plan })?;
    judge.limits = relaxed;
    for solver in &mut judge.solvers {
        if let SolverKind::Process(runner) = &mut solver.kind {
            valgrind.wrap_program(&mut runner.program, relaxed);
        }
    }
    Ok(judge)
}

/// The solver has passed this case already, so its failure now is not its verdict.
fn uncounted(case: usize, test: Test, mut outcome: Outcome) -> Box<Uncounted> {
    let cause = match outcome.verdict {
        Verdict::Ac => "Valgrind gave no count for it, or for a process that it started".into(),
        Verdict::Error => outcome.detail,
        verdict => {
            format!("it passes by itself, but gets {verdict} under Valgrind: {}", outcome.detail)
        }
    };
    (outcome.verdict, outcome.detail) = (Verdict::Error, cause);
    Box::new(Uncounted { case, test, outcome })
}

impl Counter<'_> {
    /// The instructions of the solver's start. A built-in solver's counts never include one.
    pub fn start(&self, worker: &mut Worker, solver: usize) -> Result<u64> {
        let Some(probe) = self.probes.job(solver) else { return Ok(0) };
        let job = self.valgrind.wrap_job(probe.clone(), self.judge.limits);
        let count = valgrind::total(&worker.measure(&job)?.stderr);
        Ok(count.map_or(0, |count| count.instructions))
    }

    /// The count on each of these cases, start included.
    pub fn count(
        &self,
        worker: &mut Worker,
        solver: usize,
        cases: Range<usize>,
    ) -> Result<Counted<Vec<Count>>> {
        match self.judge.solvers[solver].built_in() {
            Some(built_in) => self.count_together(worker, built_in, cases),
            None => cases.map(|case| self.count_process(worker, solver, case)).collect(),
        }
    }

    fn test(&self, case: usize) -> Result<Test> {
        let mut test = self.problem.load(&self.cases[case])?.test;
        test.answer = test.answer.or_else(|| self.answers.get(&case).cloned());
        Ok(test)
    }

    fn count_process(
        &self,
        worker: &mut Worker,
        solver: usize,
        case: usize,
    ) -> Result<Counted<Count>> {
        let mut test = self.test(case)?;
        let outcome = self.judge.judge_one(worker, solver, &mut test, 1)?;
        let count = outcome.execution.as_ref().and_then(|run| valgrind::total(&run.stderr));
        Ok(match count {
            Some(count) if outcome.verdict == Verdict::Ac => Ok(count),
            _ => Err(uncounted(case, test, outcome)),
        })
    }

    /// A built-in solver answers all the cases in one process. See `exec::checkpoints`.
    fn count_together(
        &self,
        worker: &mut Worker,
        solver: &dyn BuiltInSolver,
        cases: Range<usize>,
    ) -> Result<Counted<Vec<Count>>> {
        let tests: Vec<Test> = cases.clone().map(|case| self.test(case)).collect::<Result<_>>()?;
        let inputs: Vec<&[u8]> = tests.iter().map(Test::stdin).collect();
        let stdin =
            postcard::to_allocvec(&inputs).map_err(|error| Error::Judge(error.to_string()))?;
        // Under Valgrind, /proc/self/exe would be Valgrind.
        let own_file = std::env::current_exe().at("flipjudge")?.into_os_string();
        let argv = [own_file, checkpoints::WITH_CHECKPOINTS.into(), solver.name().into()];
        let job = Job { stdin: &stdin, ..Job::new(argv, self.judge.limits) };
        let run = worker.measure(&self.valgrind.wrap_job(job, self.judge.limits))?;

        let outputs: Vec<Vec<u8>> = postcard::from_bytes(&run.stdout).unwrap_or_default();
        // Two checkpoints come before the first case, and the process's own count after the last.
        let marks = valgrind::counts(&run.stderr);
        if outputs.len() != tests.len() || marks.len() != tests.len() + 3 {
            let outcome = Outcome { execution: Some(run), ..Outcome::new(Verdict::Ac, "") };
            return Ok(Err(uncounted(cases.start, tests[0].clone(), outcome)));
        }
        let steps: Vec<u64> =
            marks.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
        let mut counts = Vec::new();
        for (((case, test), stdout), step) in cases.zip(tests).zip(outputs).zip(&steps[1..]) {
            let answered = Execution { stdout, ..Execution::new(Exit::Code(0)) };
            let outcome = self.judge.judge_execution(worker, &test, answered)?;
            if outcome.verdict != Verdict::Ac {
                return Ok(Err(uncounted(case, test, outcome)));
            }
            counts.push(Count { instructions: step.saturating_sub(steps[0]), forked: false });
        }
        Ok(Ok(counts))
    }
}
