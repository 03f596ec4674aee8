//! The input on which each solver is slowest. Counts find it, and real time confirms it.

use std::time::Duration;

use super::trial::Run;
use crate::judge::{Judge, Worker};
use crate::model::{Result, Test};

/// How many inputs are kept by their time, which is noisy, beside the one that takes the most work.
const KEPT_BY_TIME: usize = 3;
const CONFIRMING_RUNS: usize = 3;
/// The input with the most work wins unless another takes this much longer.
const CLEARLY_SLOWER: f64 = 1.2;
const NOISE: Duration = Duration::from_millis(3);

#[derive(Clone)]
pub struct Timed {
    pub test: Test,
    pub cpu: Duration,
}

/// The contenders for one solver.
#[derive(Default)]
pub struct Slowest {
    by_work: Option<(u64, Timed)>,
    /// The slowest first.
    by_time: Vec<Timed>,
}

impl Slowest {
    pub(super) fn add(&mut self, run: &Run, solver: usize) {
        let Some(outcome) = run.trial.outcomes().get(solver).filter(|it| it.execution.is_some())
        else {
            return;
        };
        let cpu = outcome.usage().cpu;
        let timed = || Timed { test: Test { answer: None, ..run.candidate.test.clone() }, cpu };
        let work = run.traces.get(solver).and_then(Option::as_ref).map(|trace| trace.work);
        if let Some(work) =
            work.filter(|&work| self.by_work.as_ref().is_none_or(|best| work > best.0))
        {
            self.by_work = Some((work, timed()));
        }
        let place = self.by_time.partition_point(|other| other.cpu >= cpu);
        if place < KEPT_BY_TIME {
            self.by_time.insert(place, timed());
            self.by_time.truncate(KEPT_BY_TIME);
        }
    }

    /// The slowest input by its one time in the search.
    pub fn as_measured(&self) -> Option<Timed> {
        self.by_time.first().cloned()
    }

    /// The slowest input, by the median of a few plain starts.
    pub fn confirmed(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        solver: usize,
    ) -> Result<Option<Timed>> {
        let mut best: Option<Timed> = None;
        for Timed { test, cpu } in self.by_work.iter().map(|(_, timed)| timed).chain(&self.by_time)
        {
            let is_beaten = |cpu: Duration| {
                best.as_ref().is_some_and(|it| cpu <= it.cpu.mul_f64(CLEARLY_SLOWER) + NOISE)
            };
            if is_beaten(*cpu) {
                continue;
            }
            let runs = if *cpu < judge.limits.time { CONFIRMING_RUNS } else { 1 };
            let time =
                |_| worker.plainly(|worker| judge.judge_one(worker, solver, &mut test.clone(), 1));
            let mut times =
                (0..runs).map(time).map(|it| Ok(it?.usage().cpu)).collect::<Result<Vec<_>>>()?;
            times.sort_unstable();
            if !is_beaten(times[runs / 2]) {
                best = Some(Timed { test: test.clone(), cpu: times[runs / 2] });
            }
        }
        Ok(best)
    }
}
