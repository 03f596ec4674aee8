//! Validate, answer, run, check, confirm. A command loads a test, has it prepared, and has it
//! judged; it does so for each of its cases inside `sweep`.

use std::sync::Mutex;
use std::time::Duration;

use super::outcome::Outcome;
use super::setup::Judge;
use super::workers::{Flow, Worker};
use crate::exec::Job;
use crate::model::{Error, HelperFailure, Result, Test, lock};

/// What a sweep collected, all of it or up to Ctrl-C.
pub struct Swept<S> {
    pub collected: S,
    pub interrupted: bool,
}

impl<S> Swept<S> {
    /// For work that is of no use unless it is whole.
    pub fn finished(self) -> Result<S> {
        if self.interrupted { Err(Error::Interrupted) } else { Ok(self.collected) }
    }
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
            self.answer(worker, test)?;
        }
        Ok(())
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
        let answered = worker.plainly(|worker| self.answer(worker, test));
        if test.answer == served {
            return Ok(outcomes);
        }
        if !matches!(answered, Err(Error::Interrupted)) {
            self.reference.iter().for_each(|reference| reference.discredit_server());
        }
        answered.and_then(|()| judge(worker, test))
    }

    fn answer(&self, worker: &mut Worker, test: &mut Test) -> Result<()> {
        self.answer_within(worker, test, None)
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
            let written = self.answer_by_dialogue(worker, &reference.program, test)?;
            let failed =
                |why| Error::Helper(HelperFailure::Crashed, format!("the reference {name} {why}"));
            (written.map_err(failed)?, false)
        } else {
            // A reference may use the problem's files, or the standard streams as usual.
            let mut job = Job { stdin: &test.input, ..self.job_for(reference, test) };
            job.limits.time = time.map_or(job.limits.time, |time| time.min(job.limits.time));
            let mut done =
                reference.run_helper(worker, &mut job, || format!("the reference {name}"))?;
            (done.files.pop().flatten().unwrap_or(done.stdout), done.served)
        };
        (test.answer, test.answer_is_served) = (Some(answer), served);
        Ok(())
    }
}
