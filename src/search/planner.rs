//! Decides each run: whose turn it is, whether its input is new, and how it is checked.
//!
//! All that is decided here follows from the seed and from the feedback of earlier runs. Each run's
//! feedback is due a fixed number of runs later, and is waited for then. So the search is the same
//! however many workers there are, and in whatever order they finish.

use std::collections::BTreeMap;

use super::candidate::{Candidate, Origin};
use super::coverage::{Coverage, Novelty, Tracing};
use super::goal::Aim;
use super::harness::{Checks, Harness, Patience};
use super::pace::{Forecast, Pace, Size};
use super::seen::Seen;
use super::space::Space;
use super::strategy::{Proposal, Strategy};
use super::trial::Feedback;
use super::turns::{IDLE_COST, RUN_COST, Turns, USUAL_YIELD};
use crate::model::{Hasher, HelperFailure, Result, Verdict};

/// How many runs later a run's feedback is due. A slow run has longer, so that it holds up no others,
/// and so has one that nothing learns from.
const LAG: u64 = 24;
const LONG_LAG: u64 = 256;
/// After this many proposals in a row that give no run, the strategies are taken to have run dry.
const MAX_IDLE_PROPOSALS: u32 = 20_000;
/// One of the largest inputs costs this many runs at least, since a short one can be slow too.
const LARGEST_COST: u64 = 20;
/// One in this many of the inputs that the reference is too slow for is run all the same.
const UNANSWERED_PERIOD: u64 = 16;
/// With no reference, the first inputs are run from the checked build too, and then one in this many.
const FIRST_SANITIZED: u64 = 48;
const SANITIZED_PERIOD: u64 = 32;
/// An interpreted solver is likely slow wherever its reference is, and a few such inputs could take
/// all the time. So until this run they give way to quick ones.
const HURRIED_RUNS: u64 = 500;
/// No solver is hurried before this run, so a problem with few inputs has them all judged.
const FIRST_HURRIED: u64 = 30;
/// Most failures show before this run, and are not kept waiting for the coverage builds.
const FIRST_TRACED: u64 = 100;

pub enum Input {
    Ready(Box<Candidate>, Size),
    /// The generator's output of this number.
    Generate(u64),
}

pub struct Work {
    pub index: u64,
    pub input: Input,
    pub checks: Checks,
    pub tracing: Tracing,
}

/// Waits for the feedback of a run. `None` if the search has ended.
pub type Await<'a> = &'a dyn Fn(u64) -> Option<Feedback>;

/// The run before which some feedback is due, and the run that it is of.
type Due = (u64, u64);

pub struct Planner<'a> {
    harness: &'a Harness<'a>,
    /// What inputs are made from, if they are.
    space: Option<&'a Space<'a>>,
    turns: Turns<'a>,
    /// For each run whose feedback is to come: its strategy, and how long the reference had.
    pending: BTreeMap<Due, (usize, Patience)>,
    /// The one of them that the reference may be too slow for.
    probe: Option<Due>,
    pub history: History,
}

/// What a planner knows that outlasts its strategies.
#[derive(Default)]
pub struct History {
    /// The index of the next run.
    pub runs: u64,
    has_proposed_all: bool,
    /// Some input was left out because the reference did not answer at once.
    has_left_out_slow: bool,
    /// `None` if no run is to be traced.
    pub aim: Option<Aim>,
    pub coverage: Coverage,
    /// The least risk of being invalid, among the inputs that got a wrong answer. The goal knows it
    /// sooner, but at a run that depends on the workers.
    least_risk: Option<u32>,
    seen: Seen,
    pace: Pace,
    passed_over: u64,
}

impl History {
    /// Whether every valid input has had a run.
    pub fn is_complete(&self) -> bool {
        self.has_proposed_all && !self.has_left_out_slow
    }
}

impl<'a> Planner<'a> {
    pub fn new(
        harness: &'a Harness<'a>,
        space: Option<&'a Space<'a>>,
        strategies: Vec<Box<dyn Strategy + 'a>>,
        history: History,
    ) -> Self {
        Self {
            harness,
            space,
            turns: Turns::new(strategies),
            pending: BTreeMap::new(),
            probe: None,
            history,
        }
    }

    /// `None` if there is nothing left to try.
    pub fn next(&mut self, wait: Await) -> Result<Option<Work>> {
        let mut idle = 0;
        loop {
            let is_dry = self.turns.are_over() || idle >= MAX_IDLE_PROPOSALS;
            match self.pending.keys().next() {
                Some(&due) if due.0 <= self.history.runs || is_dry => {
                    if !self.learn(due, wait) {
                        return Ok(None);
                    }
                    idle = idle.min(MAX_IDLE_PROPOSALS - 1);
                }
                None if is_dry => return Ok(None),
                _ => match self.take_turn(wait, idle > MAX_IDLE_PROPOSALS / 100)? {
                    None => idle += 1,
                    work => return Ok(work),
                },
            }
        }
    }

    /// `is_stuck` lets a strategy start before its first run.
    fn take_turn(&mut self, wait: Await, is_stuck: bool) -> Result<Option<Work>> {
        let (turn, proposal) =
            self.turns.take(if is_stuck { u64::MAX } else { self.history.runs })?;
        let (work, cost) = match proposal {
            Proposal::Input(candidate) => {
                let runs = if candidate.is_largest() { LARGEST_COST } else { 1 };
                let bytes = candidate.test.input.len() as u64;
                let work = self.admit(*candidate, turn, wait);
                let cost = runs * if work.is_some() { RUN_COST } else { IDLE_COST };
                (work, cost + bytes)
            }
            Proposal::Generate(nth) => {
                (Some(self.work(Input::Generate(nth), turn, Patience::Full, LONG_LAG)), RUN_COST)
            }
            Proposal::Skip => (None, IDLE_COST),
            Proposal::Done => return Ok(None),
            Proposal::Complete => {
                self.history.has_proposed_all = self.history.seen.is_exact();
                return Ok(None);
            }
        };
        self.turns.charge(turn, cost);
        Ok(work)
    }

    /// Makes a run of a candidate, unless it has had one or is not worth one.
    fn admit(&mut self, candidate: Candidate, turn: usize, wait: Await) -> Option<Work> {
        let hash = Hasher::of(&candidate.test.input);
        // Two stored cases may differ in their answers alone, and each planned case must be made.
        let may_repeat = matches!(candidate.origin, Origin::Stored(_) | Origin::Planned { .. });
        if (self.history.seen.has(hash) && !may_repeat) || self.has_surer_failure(&candidate) {
            return None;
        }
        let (size, is_largest) = (Size::of(&candidate.test.input), candidate.is_largest());
        let has_reference = self.harness.setup.judge.reference.is_some();
        let (patience, forecast) = match candidate.origin {
            Origin::Planned { .. } => (Patience::TimeLimit, Forecast::Quick),
            _ if !has_reference || candidate.test.answer.is_some() => {
                (Patience::None, Forecast::Quick)
            }
            Origin::Stored(_) | Origin::Listed => (Patience::Full, Forecast::Quick),
            _ => match self.forecast(size, wait) {
                Forecast::Slow if self.passes_over(&candidate) => return None,
                Forecast::Slow => (Patience::None, Forecast::Slow),
                other => (self.patience_for(&candidate, size), other),
            },
        };
        self.history.seen.insert(hash);
        let is_climbing = self.history.aim == Some(Aim::MostWork);
        let is_slow = !size.is_small() || is_largest || matches!(candidate.origin, Origin::Listed);
        let lag = if is_slow && !is_climbing { LONG_LAG } else { LAG };
        if forecast == Forecast::Unknown {
            self.probe = Some((self.history.runs + lag, self.history.runs));
        }
        Some(self.work(Input::Ready(Box::new(candidate), size), turn, patience, lag))
    }

    /// Whether a failure on this input would be worth less than one that is known.
    fn has_surer_failure(&self, candidate: &Candidate) -> bool {
        let risk = || self.space?.risk_of(candidate.document.as_deref());
        self.history.least_risk.is_some_and(|least| risk().is_some_and(|risk| risk >= least))
    }

    fn work(&mut self, input: Input, turn: usize, patience: Patience, lag: u64) -> Work {
        let (index, judge) = (self.history.runs, self.harness.setup.judge);
        self.history.runs += 1;
        self.pending.insert((index + lag, index), (turn, patience));
        let (made, size) = match &input {
            Input::Ready(candidate, size) => (Some(candidate), *size),
            Input::Generate(_) => (None, Size::default()),
        };
        let is_largest = made.is_some_and(|it| it.is_largest());
        let can_be_edited = made.is_some_and(|it| it.document.is_some()) && size.is_small();
        let is_edit = made.is_some_and(|it| matches!(it.origin, Origin::Guided));
        // The checked builds start slowly, so they get only the inputs that nothing else can check.
        let is_due = index < FIRST_SANITIZED || index.is_multiple_of(SANITIZED_PERIOD);
        let sanitize =
            judge.reference.is_some() || is_largest || (is_due && judge.solvers.len() == 1);
        let (tracing, sanitize) = match self.history.aim {
            Some(Aim::MostWork) => (Tracing::Work, false),
            Some(Aim::Failure) if index >= FIRST_TRACED => {
                (self.history.coverage.tracing(index, can_be_edited, is_edit), sanitize)
            }
            _ => (Tracing::None, sanitize),
        };
        // Where a TLE would be only a warning, it is not worth seconds before the quick inputs are tried.
        let hurries_solvers = patience == Patience::Brief
            && index >= FIRST_HURRIED
            && self.space.is_some_and(|it| it.flag_of_unknown_limit(Verdict::Tle).is_some());
        let checks = Checks { sanitize, hurries_solvers, ..Checks::of_all(patience) };
        Work { index, input, checks, tracing }
    }

    fn patience_for(&self, candidate: &Candidate, size: Size) -> Patience {
        let is_hurried =
            self.space.is_some_and(|it| it.is_interpreted) && self.history.runs < HURRIED_RUNS;
        match candidate.origin {
            Origin::Drawn(scale) if scale.is_largest() => Patience::Long,
            Origin::Enumerated => Patience::Short,
            _ if is_hurried && !size.is_tiny() => Patience::Brief,
            _ => Patience::Short,
        }
    }

    /// The reference is risked on one input at a time, so that it runs out of time once and not on
    /// a whole batch.
    fn forecast(&mut self, size: Size, wait: Await) -> Forecast {
        let forecast = |history: &History| history.pace.forecast(size, history.runs);
        if let (Forecast::Unknown, Some(due)) = (forecast(&self.history), self.probe) {
            self.learn(due, wait);
        }
        forecast(&self.history)
    }

    /// Whether to leave out an input that the reference is not to be asked about.
    fn passes_over(&mut self, candidate: &Candidate) -> bool {
        self.history.passed_over += 1;
        let is_owed = candidate.is_largest() || matches!(candidate.origin, Origin::Enumerated);
        candidate.validity.is_guessed()
            || !(is_owed || self.history.passed_over.is_multiple_of(UNANSWERED_PERIOD))
    }

    /// Adds a run's traces to the coverage.
    pub fn cover(&mut self, feedback: &Feedback) -> Novelty {
        let tracer = (!feedback.traces.is_empty()).then(|| self.harness.tracer()).flatten();
        let History { coverage, runs, .. } = &mut self.history;
        tracer.map_or(Novelty::None, |tracer| coverage.add(tracer, &feedback.traces, *runs))
    }

    /// False if the search has ended.
    fn learn(&mut self, due: Due, wait: Await) -> bool {
        let Some((mut feedback, (turn, patience))) = wait(due.1).zip(self.pending.remove(&due))
        else {
            return false;
        };
        self.probe.take_if(|probe| *probe == due);
        feedback.novelty = self.cover(&feedback);
        // Whether a generator's repeat was run depends on which worker came first.
        if let Origin::Generator(_) = feedback.origin {
            self.history.seen.insert(feedback.hash);
            return true;
        }
        if matches!(patience, Patience::Brief | Patience::Short | Patience::Long) {
            if feedback.setback == Some(HelperFailure::OverLimit) {
                self.history.has_left_out_slow |= patience == Patience::Brief;
                self.history.pace.add_timeout(feedback.size, patience == Patience::Long);
            } else if matches!(feedback.failure, Some(Verdict::Tle | Verdict::Mle)) {
                self.history.pace.add_timeout(feedback.size, true);
            } else if feedback.is_answered {
                self.history.pace.add_answer(feedback.size);
            }
        }
        if feedback.failure == Some(Verdict::Wa) {
            let risk = self.space.and_then(|space| space.risk_of(feedback.document.as_deref()));
            self.history.least_risk = risk.into_iter().chain(self.history.least_risk).min();
        }
        let is_unchecked = !feedback.is_answered && self.harness.setup.judge.reference.is_some();
        let worth = match feedback.novelty {
            _ if is_unchecked || feedback.setback.is_some() => USUAL_YIELD / 10,
            Novelty::None => USUAL_YIELD,
            Novelty::Count => 4 * USUAL_YIELD,
            Novelty::Block => 16 * USUAL_YIELD,
        };
        self.turns.observe(turn, &feedback, worth);
        true
    }
}
