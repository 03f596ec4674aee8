//! What a search wants.

use super::candidate::Origin;
use super::trial::{Run, Trial, is_failure};
use crate::files;
use crate::input::InputSpec;
use crate::judge::Flow;
use crate::model::{Result, Verdict};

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

/// After a failure that goes beyond the samples, the search looks this many runs on for one that does not.
/// A further failure counts for several runs, since it is confirmed from plain starts.
const LOOK_ON_RUNS: u64 = 120;
const RUNS_PER_FAILURE: u64 = 10;

/// The first input on which a solver fails.
pub struct FirstFailure<'a> {
    pub stop: Option<Stop>,
    /// The first crash that was put down to a value beyond the samples, and the guessed bound.
    pub doubtful: Option<(Vec<u8>, String)>,
    /// The spec that inputs are made from.
    spec: Option<&'a InputSpec>,
    /// While looking on: the last run, and how many guesses the failure in `stop` breaks.
    looking_on: Option<(u64, usize)>,
}

impl<'a> FirstFailure<'a> {
    pub fn new(spec: Option<&'a InputSpec>) -> Self {
        Self { stop: None, doubtful: None, spec, looking_on: None }
    }

    /// A right program may index a table by a value, and crash if that is past the statement's bound.
    /// The reference may get through only because it has no table, so this is no finding.
    fn sets_aside(&mut self, run: &Run) -> bool {
        let (test, validity) = (&run.candidate.test, &run.candidate.validity);
        let mut failures = run.trial.outcomes().iter().filter(|outcome| is_failure(outcome));
        let is_crash = failures.all(|outcome| outcome.verdict == Verdict::Re);
        let guess =
            self.spec.filter(|_| is_crash && validity.is_guessed() && test.answer.is_some());
        let Some(bound) = guess.and_then(|spec| spec.range_left_by(&test.input)) else {
            return false;
        };
        self.doubtful.get_or_insert_with(|| (test.input.clone(), bound));
        true
    }

    /// Keeps the failure that breaks the fewest guesses.
    fn consider(&mut self, run: Run) -> Flow {
        let guess = self.spec.filter(|_| run.candidate.validity.is_guessed());
        let broken =
            guess.map_or(0, |spec| spec.guesses_broken_by(&run.candidate.test.input).len());
        // Each further timeout would take seconds.
        let is_slow = run.trial.outcomes().iter().any(|outcome| outcome.verdict == Verdict::Tle);
        let (last, fewest) = self.looking_on.unwrap_or((run.index + LOOK_ON_RUNS, usize::MAX));
        let last = last.saturating_sub(RUNS_PER_FAILURE);
        self.looking_on = Some((last, broken.min(fewest)));
        let flow = if broken == 0 || is_slow || run.index >= last { Flow::Stop } else { Flow::Go };
        if broken < fewest {
            self.stop = Some(Stop::Failure(Box::new(run)));
        }
        flow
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
