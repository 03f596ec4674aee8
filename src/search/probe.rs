//! Asks a validator how far the guesses about an input's format can go.

use std::time::{Duration, Instant};

use crate::input::InputSpec;
use crate::judge::Judge;
use crate::problem::{InputFormat, Problem};

const MAX_PROBING: Duration = Duration::from_secs(8);

/// The spec to generate from: with its guesses pushed as far as the judge's validators allow.
pub fn probed(format: &InputFormat, problem: &Problem, judge: &Judge) -> InputSpec {
    if !judge.validates_fully || !format.spec.is_guessed() {
        return format.spec.clone();
    }
    let (started, worker) = (Instant::now(), &mut judge.workers.one());
    format.spec.probed(&mut |input| {
        let validate = |mut test| judge.validate(worker, &mut test);
        (started.elapsed() < MAX_PROBING)
            .then(|| problem.test_of("", input.to_vec()).and_then(validate).is_ok())
    })
}
