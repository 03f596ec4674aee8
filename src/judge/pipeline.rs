//! Validate, answer, run, check, confirm. A command loads a test, has it prepared, and has it
//! judged; it does so for each of its cases inside `sweep`. The steps that it takes are functions
//! in the files beside this one.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::outcome::Outcome;
use super::runner::Assessment;
use super::setup::{Judge, SolverKind};
use super::workers::{Flow, Progress, Worker};
use super::{checker, interactive, passes, peers, sanitize, verdict};
use crate::check::Sides;
use crate::exec::Job;
use crate::model::{Case, Error, Execution, HelperFailure, Result, Test, Verdict, lock};
use crate::problem::Problem;

const MAX_ASKING: Duration = Duration::from_secs(8);

/// What a sweep collected, all of it or up to Ctrl-C.
pub struct Swept<S> {
    pub collected: S,
    pub interrupted: bool,
}

impl Judge {
    /// Calls `work` for `0..count`, on all workers, with something to collect the results in. If
    /// served results are retracted meanwhile, it starts again with nothing collected; `begin` is
    /// called each time.
    pub fn sweep<S: Default + Send>(
        &self,
        count: usize,
        begin: impl Fn(),
        work: impl Fn(&mut Worker, usize, &Mutex<S>) -> Result<Flow> + Sync,
    ) -> Result<Swept<S>> {
        self.until_trusted(|is_stale| {
            let collected = Mutex::default();
            begin();
            let ended = self.workers.parallel_for(count, |worker, index| {
                if is_stale() { Ok(Flow::Stop) } else { work(worker, index, &collected) }
            });
            let collected = std::mem::take(&mut *lock(&collected));
            Ok(Swept { collected, interrupted: Error::was_interrupted(ended)? })
        })
    }

    /// What `work` makes of each of `0..count`, in order, for a stage that is of no use unless it
    /// is whole.
    pub fn map<T: Send>(
        &self,
        progress: &dyn Progress,
        (stage, count): (&str, usize),
        work: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.until_trusted(|is_stale| {
            progress.begin(stage, Some(count as u64));
            self.workers.map(count, |worker, index| {
                let result = work(worker, index)?;
                progress.step();
                Ok((result, Flow::stop_if(is_stale())))
            })
        })
    }

    /// Does `work` until no served result is retracted meanwhile. It is given a way to ask whether
    /// one has been, so that it can stop early.
    pub fn until_trusted<T>(&self, mut work: impl FnMut(&(dyn Fn() -> bool + Sync)) -> T) -> T {
        loop {
            let before = self.log.retractions();
            let is_stale = || self.log.retractions() != before;
            let done = work(&is_stale);
            if !is_stale() {
                return done;
            }
        }
    }

    /// Validates the input, unless that is done, and gets the reference's answer if there is none.
    /// A helper's failure is `Error::Helper`.
    pub fn prepare(&self, worker: &mut Worker, test: &mut Test) -> Result<()> {
        self.validate(worker, test)?;
        if test.answer.is_none() {
            self.answer_within(worker, test, None)?;
        }
        Ok(())
    }

    /// Loads a case and prepares it. A helper's failure names the case's file.
    pub fn prepared(&self, worker: &mut Worker, problem: &Problem, case: &Case) -> Result<Test> {
        let mut test = problem.load(case)?.test;
        self.prepare(worker, &mut test).map_err(|error| error.on_file(case.origin()))?;
        Ok(test)
    }

    /// Tells whether the validators take a new input, until the time for such questions is up.
    pub fn validity_test(&self, problem: &Problem) -> impl FnMut(&[u8]) -> Option<bool> {
        let (started, mut worker) = (Instant::now(), self.workers.one());
        move |input| {
            let validate = |mut test| self.validate(&mut worker, &mut test);
            (self.validates_fully && started.elapsed() < MAX_ASKING)
                .then(|| problem.test_of("", input.to_vec()).and_then(validate).is_ok())
        }
    }

    /// The first half of `prepare`.
    pub fn validate(&self, worker: &mut Worker, test: &mut Test) -> Result<()> {
        if test.validated {
            return Ok(());
        }
        let no_args = Default::default();
        let mut under =
            |args| self.validators.iter().try_for_each(|it| it.validate(worker, &test.input, args));
        let mut sets = test.options.validator_args.iter();
        let is_refusal =
            |it: &Result<()>| matches!(it, Err(Error::Helper(HelperFailure::Rejected, _)));
        let mut result = under(sets.next().unwrap_or(&no_args));
        if is_refusal(&result) {
            result = sets.map(under).find(|other| !is_refusal(other)).unwrap_or(result);
        }
        result?;
        test.validated = true;
        Ok(())
    }

    /// Every solver's outcome on a prepared test. Outputs with no answer are compared with each other.
    pub fn judge_all(&self, worker: &mut Worker, test: &mut Test) -> Result<Vec<Outcome>> {
        let all = Vec::from_iter(0..self.solvers.len());
        self.with_confirmed_answer(worker, test, |worker, test| {
            self.judge_among(worker, &all, test)
        })
    }

    /// One solver's outcome on a prepared test. One that runs in-process is called `calls` times
    /// over, and its usage is for them all.
    pub fn judge_one(
        &self,
        worker: &mut Worker,
        solver: usize,
        test: &mut Test,
        calls: u32,
    ) -> Result<Outcome> {
        let judge =
            |worker: &mut Worker, test: &Test| Ok([self.outcome(worker, solver, test, calls)?]);
        self.with_confirmed_answer(worker, test, judge).map(|[outcome]| outcome)
    }

    /// The outcomes of only these solvers, which are compared with each other if there is no answer.
    pub fn judge_among(
        &self,
        worker: &mut Worker,
        solvers: &[usize],
        test: &Test,
    ) -> Result<Vec<Outcome>> {
        let each = solvers.iter().map(|&solver| self.outcome(worker, solver, test, 1));
        let mut outcomes = each.collect::<Result<Vec<_>>>()?;
        peers::judge_unanswered(self, worker, test, solvers, &mut outcomes)?;
        Ok(outcomes)
    }

    /// The outcome of a run that the caller made.
    pub fn judge_execution(
        &self,
        worker: &mut Worker,
        test: &Test,
        execution: Execution,
    ) -> Result<Outcome> {
        verdict::assess(self, worker, test, &execution).map(|outcome| outcome.of(execution))
    }

    /// The outcome that this output would earn a solver, on a test with an answer.
    pub fn judge_output(&self, worker: &mut Worker, test: &Test, output: &[u8]) -> Result<Outcome> {
        let (Some(answer), None) = (&test.answer, self.needs_checker) else {
            return Ok(Outcome::new(Verdict::Unchecked, ""));
        };
        Ok(checker::check(self, worker, test, Sides::AnswerAndOutput, [answer, output])?.into())
    }

    /// The outcome of a solver that has `passed`, once its build in `checked` has had the test too.
    pub fn sanitized(
        &self,
        checked: &Self,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        passed: Outcome,
    ) -> Result<Outcome> {
        let index = checked.position_of(&self.solvers[solver].name);
        let Some((index, program)) =
            index.and_then(|it| Some((it, checked.solvers[it].program()?)))
        else {
            return Ok(passed);
        };
        let outcome = checked.outcome(worker, index, test, 1)?;
        Ok(sanitize::combine(passed, outcome, program, &self.log))
    }

    fn outcome(
        &self,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        calls: u32,
    ) -> Result<Outcome> {
        let judged = match &self.solvers[solver].kind {
            SolverKind::Uncompiled(_) => Ok(Outcome::new(Verdict::Ce, "")),
            SolverKind::InProcess(solver) => {
                let job = Job::call(*solver, calls, test.stdin(), self.limits);
                let execution = worker.executor.execute(&job)?;
                self.judge_execution(worker, test, execution)
            }
            SolverKind::Process(runner) => passes::outcome(self, worker, runner, test),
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

    /// Nobody fails against an answer that only a fork server gave, and none is shown or saved.
    fn with_confirmed_answer<T: AsRef<[Outcome]>>(
        &self,
        worker: &mut Worker,
        test: &mut Test,
        judge: impl Fn(&mut Worker, &Test) -> Result<T>,
    ) -> Result<T> {
        let outcomes = judge(worker, test)?;
        if !test.answer_is_served || !outcomes.as_ref().iter().any(Outcome::doubts_the_answer) {
            return Ok(outcomes);
        }
        let served = test.answer.take();
        let answered = worker.plainly(|worker| self.answer_within(worker, test, None));
        if test.answer == served {
            return Ok(outcomes);
        }
        if !matches!(answered, Err(Error::Interrupted)) {
            self.reference.iter().for_each(|reference| reference.discredit_server());
        }
        answered.and_then(|()| judge(worker, test))
    }

    /// The second half of `prepare`, which may give the reference less `time` than its limit.
    pub fn answer_within(
        &self,
        worker: &mut Worker,
        test: &mut Test,
        time: Option<Duration>,
    ) -> Result<()> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let name = &reference.program.name;
        let (answer, served) = if self.is_interactive() {
            let written = interactive::answer(self, worker, &reference.program, test)?;
            let failed =
                |why| Error::Helper(HelperFailure::Crashed, format!("the reference {name} {why}"));
            (written.map_err(failed)?, false)
        } else {
            // A reference may use the problem's files, or the standard streams as usual.
            let mut job = Job { stdin: &test.input, ..verdict::job_for(self, reference, test) };
            job.limits.time = time.map_or(job.limits.time, |time| time.min(job.limits.time));
            let mut done =
                reference.run_helper(worker, &mut job, || format!("the reference {name}"))?;
            (done.files.pop().flatten().unwrap_or(done.stdout), done.served)
        };
        (test.answer, test.answer_is_served) = (Some(answer), served);
        Ok(())
    }
}
