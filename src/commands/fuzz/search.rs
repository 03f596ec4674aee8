//! Tries inputs on all workers until one fails.
//!
//! Each input depends only on the seed and its index, and every run before a failing one is
//! finished. So the failure that is reported is the same for any number of workers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::fuzzer::{Fuzzer, Inputs, Source, is_failure};
use crate::input::Scale;
use crate::judge::{Flow, Outcome, Worker};
use crate::model::{Error, Hasher, HelperFailure, Result, Test, Verdict, lock};
use crate::problem::{MAX_EXAMPLE_BYTES, MAX_EXAMPLES};

/// Why an input has no answer.
pub const TOO_SLOW: &str = "the reference was too slow";

#[derive(Clone, Copy)]
pub struct Budget {
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
}

/// A test that some solver fails, with every solver's outcome.
pub struct Found {
    pub test: Test,
    pub outcomes: Vec<Outcome>,
}

pub enum Stop {
    Failure(Found),
    /// Some program other than a solver failed.
    Fault {
        cause: String,
        input: Option<Vec<u8>>,
    },
}

/// What became of one run's input.
enum Tried {
    Passed,
    /// It broke no limit, but the reference gave no answer to check against.
    Unanswered,
    /// A helper would not take a drawn input, for this reason.
    Refused(String),
    Stop(Stop),
}

#[derive(Default)]
pub struct Searched {
    pub runs: u64,
    /// With the index of its run.
    pub stop: Option<(u64, Stop)>,
    /// The first run that had each input, by the input's hash. Refused inputs are left out.
    seen: HashMap<u128, u64>,
    pub unanswered: Vec<u64>,
    pub refused: Vec<u64>,
    pub last_refusal: Option<String>,
    /// A generator's first outputs, by their runs.
    pub outputs: BTreeMap<u64, Vec<u8>>,
}

impl Searched {
    pub fn distinct(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn corpus(&self) -> u128 {
        self.seen.keys().fold(0, |sum, hash| sum.wrapping_add(*hash))
    }

    /// Adds the runs that came before these.
    pub fn after(mut self, earlier: Self) -> Self {
        self.runs = self.runs.max(earlier.runs);
        self.seen.extend(earlier.seen);
        self
    }

    fn add(&mut self, index: u64, hash: Option<u128>, tried: Tried) -> Flow {
        self.runs = self.runs.max(index + 1);
        if let Some(hash) = hash
            && !matches!(tried, Tried::Refused(_))
        {
            let first = self.seen.entry(hash).or_insert(index);
            *first = index.min(*first);
        }
        match tried {
            Tried::Passed => {}
            Tried::Unanswered => self.unanswered.push(index),
            Tried::Refused(cause) => {
                self.refused.push(index);
                self.last_refusal = Some(cause);
            }
            Tried::Stop(stop) => {
                if self.stop.as_ref().is_none_or(|(earlier, _)| index < *earlier) {
                    self.stop = Some((index, stop));
                }
                return Flow::Stop;
            }
        }
        Flow::Go
    }
}

impl Fuzzer<'_> {
    /// Does the runs from `first` on, until the budget, counted from run 0, is spent.
    pub fn search(&self, first: u64, budget: Budget) -> Result<Searched> {
        let all =
            if let Inputs::Listed(all) = &self.inputs { Some(all.len() as u64) } else { None };
        let count = budget.runs.into_iter().chain(all).min().map(|end| end.saturating_sub(first));
        let started = Mutex::new(Instant::now());
        let begin = || {
            self.progress.begin("searching", if budget.duration.is_none() { count } else { None });
            *lock(&started) = Instant::now();
        };
        let work = |worker: &mut Worker, offset: usize, searched: &Mutex<Searched>| {
            let index = first + offset as u64;
            if index > 0 && budget.duration.is_some_and(|most| lock(&started).elapsed() >= most) {
                return Ok(Flow::Stop);
            }
            let (input, tried) = match self.input(worker, index) {
                Ok(Some(input)) => {
                    let tried = self.try_input(worker, index, &input)?;
                    (Some(input), tried)
                }
                Ok(None) => (None, self.nothing_drawn(index)?),
                Err(Error::Helper(_, cause)) => {
                    (None, Tried::Stop(Stop::Fault { cause, input: None }))
                }
                Err(error) => return Err(error),
            };
            self.progress.step();
            let (hash, mut searched) = (input.as_deref().map(Hasher::of), lock(searched));
            if matches!(self.inputs, Inputs::Generated(..)) && index < MAX_EXAMPLES as u64 {
                let small = input.filter(|input| input.len() <= MAX_EXAMPLE_BYTES);
                searched.outputs.extend(small.map(|input| (index, input)));
            }
            Ok(searched.add(index, hash, tried))
        };
        let count = count.map_or(usize::MAX, |count| count as usize);
        let mut searched = self.judge.sweep(count, begin, work)?.collected;
        if let Some((last, _)) = searched.stop {
            searched.runs = last + 1;
            searched.seen.retain(|_, first| *first <= last);
            searched.unanswered.retain(|&index| index <= last);
            searched.refused.retain(|&index| index <= last);
        }
        Ok(searched)
    }

    /// A spec that gives nothing for its first run is taken to allow no input.
    fn nothing_drawn(&self, index: u64) -> Result<Tried> {
        match &self.inputs {
            Inputs::Drawn(drawing) if index == 0 => Err(drawing.described.unsatisfiable()),
            _ => Ok(Tried::Refused("nothing could be drawn".into())),
        }
    }

    fn try_input(&self, worker: &mut Worker, index: u64, input: &[u8]) -> Result<Tried> {
        let source = self.inputs.source(index);
        let fault = |cause| match source {
            Source::Spec(drawing, _) if !drawing.is_sure => Tried::Refused(cause),
            _ => Tried::Stop(Stop::Fault { cause, input: Some(input.to_vec()) }),
        };
        let declared = match (source, self.inputs.described()) {
            (Source::Generator(..), Some(described)) => described.check_generated(input),
            _ => Ok(()),
        };
        let judged = declared.and_then(|()| self.validate(worker, input)).and_then(|mut test| {
            let is_answered = match source {
                Source::Spec(drawing, nth) => {
                    drawing.answer(self.judge, worker, &mut test, Some(Scale::searching(nth)))?
                }
                _ => self.judge.prepare(worker, &mut test).map(|()| true)?,
            };
            // Only the reference's answer says that a guessed input is worth judging.
            if !is_answered && matches!(source, Source::Spec(drawing, _) if !drawing.is_sure) {
                return Err(Error::Helper(HelperFailure::OverLimit, TOO_SLOW.into()));
            }
            let outcomes = self.judge.judge_all(worker, &mut test)?;
            Ok((Found { test, outcomes }, is_answered))
        });
        let (found, is_answered) = match (judged, source) {
            (Err(Error::Helper(HelperFailure::Rejected, cause)), Source::Spec(..)) => {
                return Ok(Tried::Refused(cause));
            }
            (Err(Error::Helper(_, cause)), _) => return Ok(fault(cause)),
            (judged, _) => judged?,
        };
        Ok(match found.outcomes.iter().find(|outcome| outcome.verdict == Verdict::Error) {
            Some(broken) => fault(broken.reason()),
            None if found.outcomes.iter().any(is_failure) => Tried::Stop(Stop::Failure(found)),
            None if is_answered => Tried::Passed,
            None => Tried::Unanswered,
        })
    }
}
