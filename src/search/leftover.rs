//! Finds out whether a solver fails a test only because of the tests before it in the same input.

use std::time::{Duration, Instant};

use super::harness::{Checks, Patience};
use super::shrink::{Shrinker, Shrunk};
use super::trial::Trial;
use crate::check::headings::unnumbered;
use crate::input::InputSpec;
use crate::judge::Worker;
use crate::model::{Result, Verdict};

const MAX_TESTS: usize = 5000;
const MAX_DURATION: Duration = Duration::from_secs(5);

impl Shrinker<'_> {
    /// Whether the input is several tests, and the solver is right on each as an input of its own.
    /// They are tests only if the reference answers them alone as it does together, or the spec says so.
    pub(super) fn passes_each_test_alone(
        &self,
        worker: &mut Worker,
        shrunk: &Shrunk,
    ) -> Result<bool> {
        let (Shrunk { candidate, failure, .. }, started) = (shrunk, Instant::now());
        if shrunk.flaky || !matches!(failure.verdict, Verdict::Wa | Verdict::Re) {
            return Ok(false);
        }
        if self.harness.is_own_answer(candidate) {
            return Ok(true);
        }
        let examples = self.examples.iter().chain([&candidate.test.input]).map(Vec::as_slice);
        let inferred = || InputSpec::infer(&Vec::from_iter(examples));
        let Some(spec) = self.spec_for(candidate).cloned().or_else(inferred) else {
            return Ok(false);
        };
        let Some(tests) = spec.split_tests(&candidate.test.input, MAX_TESTS) else {
            return Ok(false);
        };
        let checks = Checks { only: Some(failure.solver), ..Checks::of_all(Patience::Long) };
        let mut answers = Vec::new();
        for input in tests {
            let Some(mut alone) = self.variant(candidate, &input) else { return Ok(false) };
            let trial = self.harness.attempt(worker, &mut alone, checks)?;
            if !matches!(trial, Trial::Passed(_)) || started.elapsed() > MAX_DURATION {
                return Ok(false);
            }
            answers.extend(alone.test.answer.iter().flatten().chain(b"\n"));
        }
        Ok(match &candidate.test.answer {
            Some(whole) => unnumbered(whole) == unnumbered(&answers),
            None => spec.names_its_tests(),
        })
    }
}
