//! Finds out whether a solver fails a test only because of the tests before it in the same input.

use std::time::{Duration, Instant};

use super::harness::{Checks, Patience};
use super::shrink::{Shrinker, Shrunk};
use super::trial::Trial;
use crate::input::InputSpec;
use crate::judge::Worker;
use crate::model::text::is_space;
use crate::model::{Result, Verdict};

const MAX_TESTS: usize = 5000;
const MAX_DURATION: Duration = Duration::from_secs(5);

/// An answer's words, less the numbers in headings such as `Case #2:`, which count the tests.
pub fn unnumbered(answer: &[u8]) -> Vec<&[u8]> {
    let mut words: Vec<&[u8]> =
        answer.split(|&byte| is_space(byte)).filter(|it| !it.is_empty()).collect();
    let is_heading = |word: &[u8]| {
        ["case", "test", "scenario", "set"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
    };
    words.dedup_by(|word, before| {
        is_heading(before) && word.iter().any(u8::is_ascii_digit) && {
            *before = b"";
            true
        }
    });
    words
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_of_tests_are_no_part_of_their_answers() {
        let together = unnumbered(b"Case #1: 5\nCase #2: 7\n");
        assert_eq!(together, unnumbered(b"Case #1: 5\nCase #1: 7\n"));
        assert_ne!(together, unnumbered(b"Case #1: 5\nCase #1: 8\n"));
    }
}
