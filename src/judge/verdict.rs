//! One solver on one test.

use super::outcome::Outcome;
use super::runner::{Assessment, Runner};
use super::setup::{Judge, Solver, SolverKind};
use super::workers::Worker;
use crate::build::Program;

use crate::check::{Sides, first_difference, subtest};
use crate::exec::{Job, Start};
use crate::model::report::NeedsChecker;
use crate::model::{BuiltInSolver, Error, Execution, Exit, FileIo, Result, Test, Verdict};

static NO_FILES: FileIo = FileIo { input: None, output: None };

impl Assessment for Outcome {
    fn passed(&self) -> bool {
        matches!(self.verdict, Verdict::Ac | Verdict::Unchecked)
    }
}

impl Solver {
    /// Its program, unless it is built in or did not compile.
    pub fn own_program(&self) -> Option<&Program> {
        match &self.kind {
            SolverKind::Process(runner) if runner.program.built_in.is_none() => {
                Some(&runner.program)
            }
            _ => None,
        }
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

impl Judge {
    /// The outcomes of only these solvers, which are compared with each other if there is no answer.
    pub fn judge_among(
        &self,
        worker: &mut Worker,
        solvers: &[usize],
        test: &Test,
    ) -> Result<Vec<Outcome>> {
        let each = solvers.iter().map(|&solver| self.outcome(worker, solver, test, 1));
        let mut outcomes = each.collect::<Result<Vec<_>>>()?;
        self.judge_unanswered(worker, test, solvers, &mut outcomes)?;
        Ok(outcomes)
    }

    /// The outcome of a run that the caller made.
    pub fn judge_execution(
        &self,
        worker: &mut Worker,
        test: &Test,
        execution: Execution,
    ) -> Result<Outcome> {
        self.assess(worker, test, &execution).map(|outcome| outcome.of(execution))
    }

    /// The outcome that this output would earn a solver, on a test with an answer.
    pub fn judge_output(&self, worker: &mut Worker, test: &Test, output: &[u8]) -> Result<Outcome> {
        let (Some(answer), None) = (&test.answer, self.needs_checker) else {
            return Ok(Outcome::new(Verdict::Unchecked, ""));
        };
        Ok(self.check(worker, test, Sides::AnswerAndOutput, [answer, output])?.into())
    }

    /// The place among the solvers of the one with this name.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.solvers.iter().position(|solver| solver.name == name)
    }

    /// The job of a solver, or of a reference, on this test.
    pub(super) fn job_for<'t>(&'t self, runner: &Runner, test: &'t Test) -> Job<'t> {
        let mut job = runner.program.job(&test.options.solver_args);
        job.keeps_everything = self.verbose;
        job.files_in
            .extend(test.options.solver_files.iter().map(|(name, it)| (&name[..], &it[..])));
        let file_io = if runner.program.built_in.is_some() { &NO_FILES } else { &self.file_io };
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

    pub(super) fn outcome(
        &self,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        calls: u32,
    ) -> Result<Outcome> {
        let judged = match &self.solvers[solver].kind {
            SolverKind::Uncompiled(_) => Ok(Outcome::new(Verdict::Ce, "")),
            SolverKind::InProcess(solver) => {
                let start = Start::InProcess { solver: *solver, calls };
                let job = Job { start, stdin: test.stdin(), ..Job::new([""; 0], self.limits) };
                let execution = worker.executor.execute(&job)?;
                self.judge_execution(worker, test, execution)
            }
            SolverKind::Process(runner) if test.options.needs_passes() => {
                self.judge_in_passes(worker, runner, test)
            }
            SolverKind::Process(runner) if self.is_interactive() => {
                self.judge_dialogue(worker, &runner.program, test)
            }
            SolverKind::Process(runner) => runner
                .run(worker, &mut self.job_for(runner, test), |worker, it| {
                    self.assess(worker, test, it)
                })
                .map(|(execution, outcome)| outcome.of(execution)),
        };
        let judged = judged.map(|outcome| outcome.with_cause_in(self.solvers[solver].program()));
        let judged = judged.and_then(|outcome| match &self.checked {
            Some(checked) if outcome.passed() => {
                self.sanitized(checked, worker, solver, test, outcome)
            }
            _ => Ok(outcome),
        });
        match judged {
            Err(Error::Judge(cause)) => Ok(Outcome::new(Verdict::Error, cause)),
            other => other,
        }
    }

    /// The outcome from a plain start, if this one came from a fork server.
    pub(super) fn confirmed(
        &self,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        outcome: &Outcome,
    ) -> Result<Option<Outcome>> {
        let (SolverKind::Process(runner), Some(served @ Execution { served: true, .. })) =
            (&self.solvers[solver].kind, &outcome.execution)
        else {
            return Ok(None);
        };
        let plain = runner.confirm(worker, &mut self.job_for(runner, test), served)?;
        Ok(Some(self.assess(worker, test, &plain)?.of(plain)))
    }

    pub(super) fn assess(
        &self,
        worker: &mut Worker,
        test: &Test,
        execution: &Execution,
    ) -> Result<Outcome> {
        let output = execution.output(test);
        self.log.record_output(output, execution.exit == Exit::Code(0));
        if let Some(failure) = Outcome::of_facts(execution, self.limits, test) {
            return Ok(failure);
        }
        let earned = match &test.answer {
            _ if let ([None], Some(name)) = (&execution.files[..], &self.file_io.output) => {
                Outcome::new(Verdict::Wa, format!("it wrote no file `{name}`"))
            }
            None => Outcome::new(Verdict::Unchecked, ""),
            Some(answer) => {
                let checked = self.check(worker, test, Sides::AnswerAndOutput, [answer, output])?;
                let outcome = self.with_subtest(checked.into(), test, [answer, output]);
                match (self.needs_checker, outcome.verdict) {
                    (Some(NeedsChecker::Interactive), _) | (Some(_), Verdict::Wa) => {
                        Outcome { verdict: Verdict::Unchecked, subtest: None, ..outcome }
                    }
                    _ => outcome,
                }
            }
        };
        Ok(self.with_exit_code(execution, earned))
    }

    /// Adds which of the input's tests is wrong, where a comparison can tell.
    fn with_subtest(
        &self,
        mut outcome: Outcome,
        test: &Test,
        [answer, output]: [&[u8]; 2],
    ) -> Outcome {
        if let (Verdict::Wa, Some(usual)) = (outcome.verdict, self.checking.comparison()) {
            let difference =
                first_difference(test.options.comparison.unwrap_or(usual), answer, output);
            outcome.subtest =
                difference.and_then(|(offset, _)| subtest::failing(&test.input, answer, offset));
        }
        outcome
    }

    /// Turns the outcome that the output earned into RE, if the solver exited with an error.
    pub(super) fn with_exit_code(&self, execution: &Execution, earned: Outcome) -> Outcome {
        match execution.exit {
            Exit::Code(code) if code != 0 && !self.ignore_exit_code => {
                let right = earned.verdict == Verdict::Ac;
                let hint =
                    if right { ", but the output was right (see --ignore-exit-code)" } else { "" };
                Outcome::crash(format!("exit code {code}{hint}"), execution)
            }
            _ => earned,
        }
    }
}
