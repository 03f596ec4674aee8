//! The loop. Each worker asks the planner for a run, tries it, and hands in the result. Results are
//! weighed by the goal in the order of their runs, so the same one ends the search on any number of
//! workers.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::candidate::{Candidate, Origin};
use super::coverage::{Tracing, can_be_traced_later};
use super::goal::Goal;
use super::harness::{Checks, Harness, setback_of};
use super::pace::Size;
use super::planner::{History, Input, Planner, Work};
use super::space::Space;
use super::strategy::Strategy;
use super::tally::Tally;
use super::trial::{Feedback, Run, Setback, Trial};
use crate::exec::interrupt;
use crate::judge::{Flow, Worker};
use crate::model::{Error, Hasher, HelperFailure, Result, Test, lock};
use crate::problem::InputFormat;

#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
}

pub struct Search<'a> {
    harness: &'a Harness<'a>,
    /// A generator's outputs must keep its declared rules.
    format: Option<&'a InputFormat>,
    budget: Budget,
    /// Results that were believed have been retracted, so the search is to start again.
    is_stale: &'a (dyn Fn() -> bool + Sync),
    started: Instant,
    built_before: Duration,
    pub history: History,
    pub tally: Tally,
}

/// The results that are in.
struct Results<'a> {
    goal: &'a mut dyn Goal,
    tally: &'a mut Tally,
    /// Runs that wait for an earlier one, with their inputs' hashes.
    unweighed: BTreeMap<u64, (Run, u128)>,
    /// The generator's outputs that are not weighed yet, each with its first run.
    generated: HashMap<u128, u64>,
    feedback: HashMap<u64, Feedback>,
    /// The run whose feedback the planner waits for.
    awaited: Option<u64>,
    is_over: bool,
    is_abandoned: bool,
}

struct Shared<'a, 'p> {
    planner: Mutex<Planner<'p>>,
    results: Mutex<Results<'a>>,
    arrival: Condvar,
}

impl<'a> Search<'a> {
    pub fn new(
        harness: &'a Harness<'a>,
        format: Option<&'a InputFormat>,
        budget: Budget,
        is_stale: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let (started, built_before) = (Instant::now(), harness.time_building());
        let (history, tally) = Default::default();
        Self { harness, format, budget, is_stale, started, built_before, history, tally }
    }

    /// The time spent searching, as opposed to building or being `uncounted`.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.harness.time_building() - self.built_before)
    }

    pub fn uncounted<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (started, done) = (Instant::now(), work());
        self.started += started.elapsed();
        done
    }

    /// Whether the run of this index is past the budget.
    pub fn is_spent(&self, index: u64) -> bool {
        let Budget { runs, duration } = self.budget;
        let is_late =
            index > self.tally.stored_cases && duration.is_some_and(|it| self.elapsed() >= it);
        is_late || runs.is_some_and(|runs| index >= runs) || (self.is_stale)()
    }

    /// Goes on until the goal, the budget or the strategies end it. It may be called again, with others.
    pub fn run<'s>(
        &mut self,
        space: Option<&'s Space<'s>>,
        strategies: Vec<Box<dyn Strategy + 's>>,
        goal: &mut dyn Goal,
    ) -> Result<()>
    where
        'a: 's,
    {
        let judge = self.harness.setup.judge;
        let planner =
            Planner::new(self.harness, space, strategies, std::mem::take(&mut self.history));
        let mut tally = Tally { stored_cases: self.tally.stored_cases, ..Tally::default() };
        std::mem::swap(&mut tally, &mut self.tally);
        let (unweighed, generated, feedback, awaited, is_over, is_abandoned) = Default::default();
        let results = Results {
            goal,
            tally: &mut tally,
            unweighed,
            generated,
            feedback,
            awaited,
            is_over,
            is_abandoned,
        };
        let shared = Shared {
            planner: Mutex::new(planner),
            results: Mutex::new(results),
            arrival: Condvar::new(),
        };
        let ended = judge.workers.parallel_for(judge.workers.jobs, |worker, _| {
            let worked = self.work(worker, &shared);
            if worked.is_err() {
                lock(&shared.results).is_abandoned = true;
                shared.arrival.notify_all();
            }
            worked.map(|()| Flow::Go)
        });
        let mut results = shared.results.into_inner().unwrap_or_else(PoisonError::into_inner);
        // What goes wrong in a run after the deciding one does not count.
        let ended = if results.is_over { Ok(()) } else { ended };
        // After Ctrl-C, a failure may be waiting behind a run that never ended.
        let weighed =
            if matches!(ended, Err(Error::Interrupted)) { results.weigh(true) } else { Ok(()) };
        let mut planner = shared.planner.into_inner().unwrap_or_else(PoisonError::into_inner);
        BTreeMap::from_iter(results.feedback)
            .values()
            .for_each(|feedback| _ = planner.cover(feedback));
        self.history = planner.history;
        self.tally = tally;
        ended.and(weighed)
    }

    fn work(&self, worker: &mut Worker, shared: &Shared) -> Result<()> {
        while let Some(Work { index, input, checks, tracing }) =
            worker.idle(|| self.plan(shared))?
        {
            let (candidate, trial, size) = match input {
                Input::Ready(mut candidate, size) => {
                    let trial = self.harness.attempt(worker, &mut candidate, checks)?;
                    (*candidate, trial, size)
                }
                Input::Generate(nth) => {
                    let (candidate, trial) = self.generate(worker, shared, (index, nth), checks)?;
                    (candidate, trial, Size::default())
                }
            };
            let is_deferred =
                tracing == Tracing::Solvers && can_be_traced_later(index, &candidate.test);
            let is_traced = tracing != Tracing::None
                && !is_deferred
                && matches!(trial, Trial::Passed(_) | Trial::Unanswered(..));
            let traces = match is_traced.then(|| self.harness.tracer()).flatten() {
                Some(tracer) => tracer.trace(worker, &candidate.test, tracing)?,
                None => Vec::new(),
            };
            self.harness.setup.progress.step();
            let hash = Hasher::of(&candidate.test.input);
            let (run, mut results) =
                (Run { index, candidate, trial, traces }, lock(&shared.results));
            results.feedback.insert(index, Feedback::of(&run, hash, size));
            results.unweighed.insert(index, (run, hash));
            results.weigh(false)?;
            if results.is_over || results.awaited == Some(index) {
                shared.arrival.notify_all();
            }
        }
        Ok(())
    }

    fn plan(&self, shared: &Shared) -> Result<Option<Work>> {
        let mut planner = lock(&shared.planner);
        interrupt::check()?;
        if self.is_spent(planner.history.runs) || lock(&shared.results).has_ended() {
            return Ok(None);
        }
        planner.next(&|index| {
            let mut results = lock(&shared.results);
            results.awaited = Some(index);
            let is_to_come =
                |it: &mut Results| !it.has_ended() && !it.feedback.contains_key(&index);
            let arrived = shared.arrival.wait_while(results, is_to_come);
            let mut results = arrived.unwrap_or_else(PoisonError::into_inner);
            results.feedback.remove(&index).filter(|_| !results.has_ended())
        })
    }

    /// Runs the generator, and tries its output unless an earlier run had the same.
    fn generate(
        &self,
        worker: &mut Worker,
        shared: &Shared,
        (index, nth): (u64, u64),
        checks: Checks,
    ) -> Result<(Candidate, Trial)> {
        let (setup, mut candidate) =
            (self.harness.setup, Candidate::given(Test::default(), Origin::Generator(nth)));
        let generator = setup.judge.generator.as_ref();
        let generator =
            generator.ok_or_else(|| Error::Judge("the generator was not built".into()))?;
        let input = match setback_of(generator.generate(worker, setup.seed, nth))? {
            Ok(input) => input,
            Err(setback) => return Ok((candidate, Trial::Fault(setback))),
        };
        match setup.problem.test_of("the generator's output", input.clone()) {
            Ok(test) => candidate.test = test,
            Err(error) => {
                candidate.test.input = input;
                let setback = Setback { kind: HelperFailure::Rejected, cause: error.to_string() };
                return Ok((candidate, Trial::Fault(setback)));
            }
        }
        if lock(&shared.results).is_repeat(Hasher::of(&candidate.test.input), index) {
            return Ok((candidate, Trial::Repeated));
        }
        let kept =
            self.format.map_or(Ok(()), |format| format.check_generated(&candidate.test.input));
        let trial = match setback_of(kept)? {
            Ok(()) => self.harness.attempt(worker, &mut candidate, checks)?,
            Err(setback) => Trial::Fault(setback),
        };
        Ok((candidate, trial))
    }
}

impl Results<'_> {
    fn has_ended(&self) -> bool {
        self.is_over || self.is_abandoned
    }

    fn is_repeat(&mut self, hash: u128, index: u64) -> bool {
        let first = self.generated.entry(hash).or_insert(index);
        *first = index.min(*first);
        *first < index || self.tally.has_seen(hash)
    }

    /// Weighs the runs whose turn it is, or with `past_gaps` all that are in.
    fn weigh(&mut self, past_gaps: bool) -> Result<()> {
        while !self.is_over
            && let Some(first) = self.unweighed.first_entry()
            && (past_gaps || *first.key() == self.tally.runs)
        {
            let (run, hash) = first.remove();
            self.generated.remove(&hash);
            self.tally.add(&run, hash);
            self.is_over = self.goal.weigh(run)? == Flow::Stop;
        }
        Ok(())
    }
}
