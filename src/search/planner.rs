//! Decides each run: which strategy's turn it is, whether its input is new, and how it is checked.
//!
//! All that is decided here follows from the seed and from the feedback of earlier runs. Each run's
//! feedback is due a fixed number of runs later, and is waited for then. So the search is the same
//! however many workers there are, and in whatever order they finish.

use std::collections::BTreeMap;

use super::candidate::{Candidate, Origin};
use super::harness::{Checks, Patience};
use super::pace::{Forecast, Pace, Size};
use super::seen::Seen;
use super::strategy::{Proposal, Strategy};
use super::trial::Feedback;
use crate::judge::Judge;
use crate::model::{Hasher, HelperFailure, Result};

/// How many runs later a run's feedback is due. A slow run has longer, so that it holds up no others,
/// and so has one that nothing learns from.
const LAG: u64 = 24;
const LONG_LAG: u64 = 256;
/// After this many proposals in a row that give no run, the strategies are taken to have run dry.
const MAX_IDLE_PROPOSALS: u32 = 20_000;
/// What a run costs, in bytes of input; and a proposal that gives no run.
const RUN_COST: u64 = 4000;
const IDLE_COST: u64 = 500;
/// One in this many of the inputs that the reference is too slow for is run all the same.
const UNANSWERED_PERIOD: u64 = 16;
/// With no reference, the first inputs are run from the checked build too, and then one in this many.
const FIRST_SANITIZED: u64 = 48;
const SANITIZED_PERIOD: u64 = 32;

pub enum Work {
    Try(Box<Candidate>, Checks, Size),
    Generate(u64),
}

/// Waits for the feedback of a run. `None` if the search has ended.
pub type Await<'a> = &'a dyn Fn(u64) -> Option<Feedback>;

struct Slot<'a> {
    strategy: Box<dyn Strategy + 'a>,
    /// Its work so far, divided by its share. The strategy that has least goes next.
    spent: u64,
}

pub struct Planner<'a> {
    judge: &'a Judge,
    slots: Vec<Slot<'a>>,
    pub history: History,
}

/// What a planner knows that outlasts its strategies.
#[derive(Default)]
pub struct History {
    /// The index of the next run.
    pub runs: u64,
    /// Every valid input has had a run.
    pub is_complete: bool,
    seen: Seen,
    pace: Pace,
    /// For each run whose feedback is to come: when that is due, its index, and the reference's time.
    pending: BTreeMap<(u64, u64), Patience>,
    /// The one of them that the reference may be too slow for.
    probe: Option<(u64, u64)>,
    passed_over: u64,
}

/// Whether a run that gets no answer is to use the checked builds too. Those start slowly.
pub fn sanitizes(judge: &Judge, index: u64, is_largest: bool) -> bool {
    let is_due = index < FIRST_SANITIZED || index.is_multiple_of(SANITIZED_PERIOD);
    judge.reference.is_some() || is_largest || (is_due && judge.solvers.len() == 1)
}

impl History {
    pub fn forget_pending(&mut self) {
        (self.pending, self.probe) = Default::default();
    }
}

impl<'a> Planner<'a> {
    pub fn new(
        judge: &'a Judge,
        strategies: Vec<Box<dyn Strategy + 'a>>,
        history: History,
    ) -> Self {
        let slots = strategies.into_iter().map(|strategy| Slot { strategy, spent: 0 }).collect();
        Self { judge, slots, history }
    }

    /// The next run and its index. `None` if there is nothing left to try.
    pub fn next(&mut self, wait: Await) -> Result<Option<(u64, Work)>> {
        let mut idle = 0;
        loop {
            let is_dry = self.slots.is_empty() || idle >= MAX_IDLE_PROPOSALS;
            match self.history.pending.keys().next() {
                Some(&key) if key.0 <= self.history.runs || is_dry => {
                    if !self.learn(key, wait) {
                        return Ok(None);
                    }
                    idle = idle.min(MAX_IDLE_PROPOSALS - 1);
                    continue;
                }
                None if is_dry => return Ok(None),
                _ => {}
            }
            if let Some(work) = self.take_turn(wait)? {
                self.history.runs += 1;
                return Ok(Some((self.history.runs - 1, work)));
            }
            idle += 1;
        }
    }

    fn take_turn(&mut self, wait: Await) -> Result<Option<Work>> {
        let at = (0..self.slots.len()).min_by_key(|&at| self.slots[at].spent).unwrap_or(0);
        let (work, bytes) = match self.slots[at].strategy.propose()? {
            Proposal::Input(candidate) => {
                let bytes = candidate.test.input.len() as u64;
                (self.admit(candidate, wait), bytes)
            }
            Proposal::Generate(nth) => {
                self.expect(LONG_LAG, Patience::None);
                (Some(Work::Generate(nth)), 0)
            }
            Proposal::Skip => (None, 0),
            Proposal::Done => {
                self.slots.remove(at);
                return Ok(None);
            }
            Proposal::Complete => {
                self.history.is_complete = self.history.seen.is_exact();
                self.slots.clear();
                return Ok(None);
            }
        };
        let (cost, slot) = (if work.is_some() { RUN_COST } else { IDLE_COST }, &mut self.slots[at]);
        slot.spent += 1000 * (cost + bytes) / slot.strategy.share().max(1);
        Ok(work)
    }

    /// Makes a run of a candidate, unless it has had one or is not worth one.
    fn admit(&mut self, candidate: Candidate, wait: Await) -> Option<Work> {
        let hash = Hasher::of(&candidate.test.input);
        // Two stored cases may differ in their answers alone, and each planned case must be made.
        let may_repeat = matches!(candidate.origin, Origin::Stored(_) | Origin::Planned { .. });
        if self.history.seen.has(hash) && !may_repeat {
            return None;
        }
        let (size, is_largest) = (Size::of(&candidate.test.input), candidate.is_largest());
        let (patience, forecast) = match candidate.origin {
            Origin::Planned { .. } => (Patience::TimeLimit, Forecast::Quick),
            Origin::Listed => (Patience::Full, Forecast::Quick),
            _ if self.judge.reference.is_none() || candidate.test.answer.is_some() => {
                (Patience::None, Forecast::Quick)
            }
            Origin::Stored(_) => (Patience::Full, Forecast::Quick),
            _ => match self.forecast(size, wait) {
                Forecast::Slow if self.passes_over(&candidate) => return None,
                Forecast::Slow => (Patience::None, Forecast::Slow),
                other => (if is_largest { Patience::Long } else { Patience::Short }, other),
            },
        };
        self.history.seen.insert(hash);
        let is_slow = is_largest || candidate.is_given();
        let key = self.expect(if is_slow { LONG_LAG } else { LAG }, patience);
        if forecast == Forecast::Unknown {
            self.history.probe = Some(key);
        }
        let sanitize = sanitizes(self.judge, self.history.runs, is_largest);
        let checks = Checks { sanitize, ..Checks::of_all(patience) };
        Some(Work::Try(Box::new(candidate), checks, size))
    }

    /// The reference is risked on one input at a time, so that it runs out of time once and not on
    /// a whole batch.
    fn forecast(&mut self, size: Size, wait: Await) -> Forecast {
        let forecast = |history: &History| history.pace.forecast(size, history.runs);
        if let (Forecast::Unknown, Some(key)) = (forecast(&self.history), self.history.probe) {
            self.learn(key, wait);
        }
        forecast(&self.history)
    }

    /// Whether to leave out an input that the reference is not to be asked about.
    fn passes_over(&mut self, candidate: &Candidate) -> bool {
        self.history.passed_over += 1;
        let is_due =
            candidate.is_largest() || self.history.passed_over.is_multiple_of(UNANSWERED_PERIOD);
        candidate.validity.is_guessed() || !is_due
    }

    fn expect(&mut self, lag: u64, patience: Patience) -> (u64, u64) {
        let key = (self.history.runs + lag, self.history.runs);
        self.history.pending.insert(key, patience);
        key
    }

    /// False if the search has ended.
    fn learn(&mut self, key: (u64, u64), wait: Await) -> bool {
        let (history, Some(feedback)) = (&mut self.history, wait(key.1)) else { return false };
        history.probe.take_if(|probe| *probe == key);
        let patience = history.pending.remove(&key);
        // Whether a generator's repeat was run depends on which worker came first.
        if let Origin::Generator(_) = feedback.origin {
            history.seen.insert(feedback.hash);
            return true;
        }
        match (patience, feedback.setback) {
            (Some(Patience::Short | Patience::Long), Some(HelperFailure::OverLimit)) => {
                history.pace.add_timeout(feedback.size, patience == Some(Patience::Long))
            }
            (Some(Patience::Short | Patience::Long), _) if feedback.is_answered => {
                history.pace.add_answer(feedback.size)
            }
            _ => {}
        }
        self.slots.iter_mut().for_each(|slot| slot.strategy.observe(&feedback));
        true
    }
}
