//! What a search wants.

use super::candidate::Origin;
use super::pace::Size;
use super::space::Space;
use super::trial::{Run, Trial, is_failure};
use crate::files;
use crate::judge::Flow;
use crate::model::{Caveat, Result, Verdict, text};

pub trait Goal: Send {
    /// Is given every run, in order, until it says to stop.
    fn weigh(&mut self, run: Run) -> Result<Flow>;
}

/// Why a search for a failure ended early.
pub enum Stop {
    Failure(Box<Run>),
    /// Some program other than a solver failed. The input is given if it is worth keeping.
    Fault {
        cause: String,
        input: Option<Vec<u8>>,
    },
}

/// What `fuzz` is after. A failure ends either search.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Aim {
    #[default]
    Failure,
    MostWork,
}

/// After a failure that goes beyond the samples, the search looks this many runs on for one that goes
/// less far. A further crash counts for several runs, since it is confirmed from plain starts.
const LOOK_ON_RUNS: u64 = 200;
const RUNS_PER_CRASH: u64 = 10;

/// The first input on which a solver fails.
pub struct FirstFailure<'a> {
    pub stop: Option<Stop>,
    /// The first failure that was set aside, because a right program may have it too.
    pub doubtful: Option<Caveat>,
    /// What inputs are made from.
    space: Option<&'a Space<'a>>,
    /// While looking on: the last run, and the risk that the input in `stop` is invalid.
    looking_on: Option<(u64, u32)>,
}

impl<'a> FirstFailure<'a> {
    pub fn new(space: Option<&'a Space<'a>>) -> Self {
        Self { stop: None, doubtful: None, space, looking_on: None }
    }

    /// What the input was made from, if that is a guess.
    fn guess_for(&self, run: &Run) -> Option<&'a Space<'a>> {
        self.space.filter(|_| run.candidate.validity.is_guessed())
    }

    fn sets_aside(&mut self, run: &Run) -> bool {
        let failures = run.trial.outcomes().iter().filter(|outcome| is_failure(outcome));
        let doubts = failures.map(|outcome| self.doubt_of(run, outcome.verdict));
        let Some(mut doubts) = doubts.collect::<Option<Vec<Caveat>>>() else { return false };
        self.doubtful = self.doubtful.take().or(doubts.pop());
        true
    }

    /// Why a right program might get this verdict.
    fn doubt_of(&self, run: &Run, verdict: Verdict) -> Option<Caveat> {
        let test = &run.candidate.test;
        let input = || text::brief(test.input.trim_ascii_end(), 60);
        // It may index a table by a value, or count up to one, and fail if that is past the statement's
        // bound. The reference may get through only because it does neither.
        if matches!(verdict, Verdict::Re | Verdict::Tle | Verdict::Mle)
            && test.answer.is_some()
            && let Some(space) = self.guess_for(run)
            && let Some(bound) = space.format.spec.range_left_by(&test.input)
        {
            return Some(Caveat::FailureBeyondSamples { input: input(), verdict, bound });
        }
        let is_made = !run.candidate.is_given() && !Size::of(&test.input).is_tiny();
        let flag = self.space.filter(|_| is_made)?.flag_of_unknown_limit(verdict)?;
        Some(Caveat::OverUnknownLimit { input: input(), verdict, flag })
    }

    /// Keeps the failure whose input is likeliest to be valid.
    fn consider(&mut self, run: Run) -> Flow {
        let document = run.candidate.document.as_deref();
        let risk = self.guess_for(&run).and_then(|space| space.risk_of(document)).unwrap_or(0);
        let has = |verdict| run.trial.outcomes().iter().any(|outcome| outcome.verdict == verdict);
        let (last, least) = self.looking_on.unwrap_or((run.index + LOOK_ON_RUNS, u32::MAX));
        let last = last.saturating_sub(if has(Verdict::Re) { RUNS_PER_CRASH } else { 0 });
        self.looking_on = Some((last, risk.min(least)));
        // Each further timeout would take seconds.
        let is_over = risk == 0 || has(Verdict::Tle) || run.index >= last;
        if risk < least {
            self.stop = Some(Stop::Failure(Box::new(run)));
        }
        if is_over { Flow::Stop } else { Flow::Go }
    }
}

impl Goal for FirstFailure<'_> {
    fn weigh(&mut self, run: Run) -> Result<Flow> {
        self.stop = Some(match (&run.trial, &run.candidate.origin) {
            (Trial::Failed(_), _) if !self.sets_aside(&run) => return Ok(self.consider(run)),
            _ if let Some((last, _)) = self.looking_on => {
                return Ok(if run.index >= last { Flow::Stop } else { Flow::Go });
            }
            (Trial::Fault(setback), Origin::Stored(case)) => {
                let cause = format!("on {}, {}", files::shown(case.origin()), setback.cause);
                Stop::Fault { cause, input: None }
            }
            (Trial::Fault(setback), _) => {
                let input = Some(run.candidate.test.input).filter(|input| !input.is_empty());
                Stop::Fault { cause: setback.cause.clone(), input }
            }
            _ => return Ok(Flow::Go),
        });
        Ok(Flow::Stop)
    }
}
