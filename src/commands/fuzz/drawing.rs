//! Inputs that are drawn from a spec, and what is done when a helper can't take one.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::input::{Generator, Scale};
use crate::judge::{Judge, Worker};
use crate::model::{Error, HelperFailure, Result, Test, lock};
use crate::problem::InputFormat;
use crate::problem::Problem;

/// How long a reference is waited for, beyond what it needs to start. Brute forces are meant for
/// tiny inputs, and a search can't spend its time on the others.
const PATIENCE: Duration = Duration::from_millis(300);
const PATIENCE_AT_LARGEST: Duration = Duration::from_millis(1500);

pub struct Drawing {
    pub described: InputFormat,
    generator: Generator,
    /// Every input that gets to a solver is valid.
    pub is_sure: bool,
    pace: Mutex<Pace>,
}

/// What is known of the reference's speed.
#[derive(Default)]
struct Pace {
    quickest: Option<Duration>,
    too_slow_at: Vec<Scale>,
}

impl Drawing {
    /// Some inputs will be variations on the `templates`.
    pub fn new(
        described: InputFormat,
        problem: &Problem,
        judge: &Judge,
        templates: &[&[u8]],
    ) -> Self {
        let generator = Generator::new(&crate::search::probed(&described, problem, judge))
            .with_templates(templates);
        let is_sure = judge.validates_fully || !described.spec.is_guessed();
        Self { described, generator, is_sure, pace: Mutex::default() }
    }

    pub fn input(&self, seed: u64, index: u64) -> Option<Vec<u8>> {
        self.generator.generate(seed, index, Scale::searching(index))
    }

    /// Gets the reference's answer, if it can be had soon. False if the test is left without one.
    /// It is not even asked at a `scale` at which it has been too slow.
    pub fn answer(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        test: &mut Test,
        scale: Option<Scale>,
    ) -> Result<bool> {
        let pace = lock(&self.pace);
        if scale.is_some_and(|scale| pace.too_slow_at.iter().any(|&slow| scale.is_at_least(slow))) {
            return Ok(false);
        }
        let patience =
            if scale.is_none_or(Scale::is_largest) { PATIENCE_AT_LARGEST } else { PATIENCE };
        let time = pace.quickest.map(|quickest| patience + 3 * quickest);
        drop(pace);
        let started = Instant::now();
        let answered = judge.answer_within(worker, test, time);
        let (elapsed, mut pace) = (started.elapsed(), lock(&self.pace));
        match answered {
            Ok(()) => {
                pace.quickest =
                    Some(pace.quickest.map_or(elapsed, |quickest| quickest.min(elapsed)))
            }
            Err(Error::Helper(HelperFailure::OverLimit, _)) => pace.too_slow_at.extend(scale),
            // A brute force may run out of stack, or of its fixed arrays, on a large input.
            Err(Error::Helper(..))
                if self.is_sure && scale.is_none_or(|scale| !scale.is_tiny()) => {}
            Err(error) => return Err(error),
        }
        Ok(test.answer.is_some() || judge.reference.is_none())
    }
}
