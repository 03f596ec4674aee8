//! `--group`: the limits of one test group.

use std::time::{Duration, Instant};

use crate::input::{Extremes, InputSpec};
use crate::judge::Judge;
use crate::model::Result;
use crate::problem::Problem;

const MAX_ASKING: Duration = Duration::from_secs(8);

/// The spec, for a problem that has only that group's cases left. A statement gives the whole
/// problem's limits, so the group's are taken from its tests and its validators.
pub fn narrowed(spec: &InputSpec, problem: &Problem, judge: &Judge) -> Result<InputSpec> {
    let mut extremes = Extremes::default();
    for case in &problem.cases {
        spec.extremes(&problem.load(case)?.test.input).iter().for_each(|it| extremes.add(it));
    }
    let (started, worker) = (Instant::now(), &mut judge.workers.one());
    Ok(spec.narrowed(&extremes, &mut |input| {
        let validate = |mut test| judge.validate(worker, &mut test);
        (judge.validates_fully && started.elapsed() < MAX_ASKING)
            .then(|| problem.test_of("", input.to_vec()).and_then(validate).is_ok())
    }))
}
