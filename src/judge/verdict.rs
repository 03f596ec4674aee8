//! One solver on one test.

use super::checker;
use super::outcome::Outcome;
use super::runner::{Assessment, Runner};
use super::setup::{Judge, SolverKind};
use super::workers::Worker;
use crate::check::{Sides, first_difference, subtest};
use crate::exec::Job;
use crate::model::report::NeedsChecker;
use crate::model::{Execution, Exit, FileIo, Result, Test, Verdict};

static NO_FILES: FileIo = FileIo { input: None, output: None };

impl Assessment for Outcome {
    fn passed(&self) -> bool {
        matches!(self.verdict, Verdict::Ac | Verdict::Unchecked)
    }
}

/// The job of a solver, or of a reference, on this test.
pub fn job_for<'t>(judge: &'t Judge, runner: &Runner, test: &'t Test) -> Job<'t> {
    let mut job = runner.program.job(&test.options.solver_args);
    job.keeps_everything = judge.verbose;
    job.add_files(&test.options.solver_files);
    let file_io = if runner.program.built_in.is_some() { &NO_FILES } else { &judge.file_io };
    match &file_io.input {
        Some(name) => job.files_in.push((name, test.stdin())),
        None => job.stdin = test.stdin(),
    }
    match &file_io.output {
        Some(name) => job.files_out.push(name),
        None => job.likely_output = test.answer.as_deref().unwrap_or_default(),
    }
    job
}

/// Runs a solver that has no dialogue, and assesses the run that counts.
pub fn outcome(
    judge: &Judge,
    worker: &mut Worker,
    runner: &Runner,
    test: &Test,
) -> Result<Outcome> {
    let job = &mut job_for(judge, runner, test);
    job.limits.time = job.limits.time.min(worker.time_cap);
    let (done, outcome) = runner.run(worker, job, |worker, it| assess(judge, worker, test, it))?;
    Ok(outcome.of(done))
}

/// The outcome from a plain start, if this one came from a fork server.
pub fn confirmed(
    judge: &Judge,
    worker: &mut Worker,
    solver: usize,
    test: &Test,
    outcome: &Outcome,
) -> Result<Option<Outcome>> {
    let (SolverKind::Process(runner), Some(served @ Execution { served: true, .. })) =
        (&judge.solvers[solver].kind, &outcome.execution)
    else {
        return Ok(None);
    };
    let plain = runner.confirm(worker, &mut job_for(judge, runner, test), served)?;
    Ok(Some(assess(judge, worker, test, &plain)?.of(plain)))
}

pub fn assess(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    execution: &Execution,
) -> Result<Outcome> {
    let output = execution.output(test);
    judge.log.record_output(output, execution.exit == Exit::Code(0));
    if let Some(failure) = Outcome::of_facts(execution, judge.limits, test) {
        return Ok(failure);
    }
    let earned = match &test.answer {
        _ if let ([None], Some(name)) = (&execution.files[..], &judge.file_io.output) => {
            Outcome::new(Verdict::Wa, format!("it wrote no file `{name}`"))
        }
        None => Outcome::new(Verdict::Unchecked, ""),
        Some(answer) => {
            let checked =
                checker::check(judge, worker, test, Sides::AnswerAndOutput, [answer, output])?;
            let outcome = with_subtest(judge, checked.into(), test, [answer, output]);
            match (judge.needs_checker, outcome.verdict) {
                (Some(NeedsChecker::Interactive), _) | (Some(_), Verdict::Wa) => {
                    Outcome { verdict: Verdict::Unchecked, subtest: None, ..outcome }
                }
                _ => outcome,
            }
        }
    };
    Ok(with_exit_code(judge, execution, earned))
}

/// Adds which of the input's tests is wrong, where a comparison can tell.
fn with_subtest(
    judge: &Judge,
    mut outcome: Outcome,
    test: &Test,
    [answer, output]: [&[u8]; 2],
) -> Outcome {
    if let (Verdict::Wa, Some(usual)) = (outcome.verdict, judge.checking.comparison()) {
        let difference = first_difference(test.options.comparison.unwrap_or(usual), answer, output);
        outcome.subtest =
            difference.and_then(|(offset, _)| subtest::failing(&test.input, answer, offset));
    }
    outcome
}

/// Turns the outcome that the output earned into RE, if the solver exited with an error.
pub fn with_exit_code(judge: &Judge, execution: &Execution, earned: Outcome) -> Outcome {
    match execution.exit {
        Exit::Code(code) if code != 0 && !judge.ignore_exit_code => {
            let right = earned.verdict == Verdict::Ac;
            let hint =
                if right { ", but the output was right (see --ignore-exit-code)" } else { "" };
            Outcome::crash(format!("exit code {code}{hint}"), execution)
        }
        _ => earned,
    }
}
