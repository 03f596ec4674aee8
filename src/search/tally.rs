//! Counts what a search really did.

use super::candidate::Origin;
use super::coverage::can_be_traced_later;
use super::pace::Size;
use super::seen::Seen;
use super::slowest::Slowest;
use super::trial::{Run, Trial};
use crate::model::{Caveat, HelperFailure, Test};
use crate::problem::{MAX_EXAMPLE_BYTES, MAX_EXAMPLES};

#[derive(Default)]
pub struct Tally {
    pub runs: u64,
    /// How many stored cases there are, and how many were tried.
    pub stored_cases: u64,
    pub stored_tried: u64,
    /// The different inputs that solvers were given, and the sum of their hashes.
    pub distinct: u64,
    pub corpus: u128,
    /// Those of them for which the reference gave no answer.
    pub unanswered: u64,
    /// The first tiny input on which the reference ran out of time, which suggests a bug in it.
    pub hang: Option<Vec<u8>>,
    /// The first failure that was set aside, because a right program may have it too.
    pub doubtful: Option<Caveat>,
    pub refused: u64,
    pub last_refusal: Option<String>,
    /// Why the last of the unanswered or refused inputs was so.
    pub last_setback: Option<String>,
    /// A generator's first outputs.
    pub outputs: Vec<Vec<u8>>,
    /// By solver.
    pub slowest: Vec<Slowest>,
    /// The first small inputs that were not traced.
    pub(super) untraced: Vec<Test>,
    pub(super) seen: Seen,
}

impl Tally {
    pub(super) fn has_seen(&self, hash: u128) -> bool {
        self.seen.has(hash)
    }

    pub(super) fn add(&mut self, run: &Run, hash: u128) {
        let (Run { candidate, trial, .. }, input) = (run, &run.candidate.test.input);
        self.runs = run.index + 1;
        match candidate.origin {
            Origin::Stored(_) => self.stored_tried += 1,
            Origin::Generator(nth) if nth < MAX_EXAMPLES as u64 => {
                let kept: usize = self.outputs.iter().map(Vec::len).sum();
                self.outputs
                    .extend((kept + input.len() <= MAX_EXAMPLE_BYTES).then(|| input.clone()));
            }
            _ => {}
        }
        self.slowest.resize_with(self.slowest.len().max(trial.outcomes().len()), Slowest::default);
        self.slowest.iter_mut().enumerate().for_each(|(solver, slowest)| slowest.add(run, solver));
        let is_untraced = run.traces.is_empty() && !trial.outcomes().is_empty();
        if is_untraced && can_be_traced_later(run.index, &candidate.test) {
            self.untraced.push(Test { answer: None, ..candidate.test.clone() });
        }
        if let Some(setback) = trial.setback() {
            self.last_setback = Some(setback.cause.clone());
            let is_slow = setback.kind == HelperFailure::OverLimit && candidate.validity.is_valid();
            if is_slow && self.hang.is_none() && Size::of(input).is_tiny() {
                self.hang = Some(input.clone());
            }
        }
        if let Trial::Refused(setback) = trial {
            (self.refused, self.last_refusal) = (self.refused + 1, Some(setback.cause.clone()));
        } else if self.seen.insert(hash) {
            (self.distinct, self.corpus) = (self.distinct + 1, self.corpus.wrapping_add(hash));
            self.unanswered += u64::from(matches!(trial, Trial::Unanswered(..)));
        }
    }
}
