//! Compares today's times or counts with saved ones.

use std::path::PathBuf;

use super::count_baseline;
use crate::judge::{Judge, SolverKind};
use crate::model::report::{BenchReport, Head, Machine, Shift, Timing};
use crate::model::{BenchNote, Error, Result};
use crate::stats::{self, Calibrated};

pub struct Baseline {
    pub path: PathBuf,
    pub report: BenchReport,
    /// The slowdown that is allowed: 0.1 for 10%.
    pub max_regression: f64,
}

fn floats(samples: &[u64]) -> Vec<f64> {
    samples.iter().map(|&sample| sample.max(1) as f64).collect()
}

impl Baseline {
    fn timing_of(&self, solver: &str) -> Option<&Timing> {
        self.report.timings.iter().find(|timing| timing.solver == solver)
    }

    /// `counts` says whether this run counts instructions.
    pub(super) fn check_kind(&self, counts: bool) -> Result<()> {
        let cause = match (self.report.counter.is_some(), counts) {
            (true, false) => {
                "holds instruction counts, and this run takes times; add --instructions"
            }
            (false, true) => {
                "holds times, and this run counts instructions; save a new baseline with --instructions"
            }
            _ => return Ok(()),
        };
        Err(Error::file(&self.path, cause))
    }

    /// Refuses, before any time is spent, a baseline whose times say nothing about this run's.
    pub(super) fn check(&self, head: &Head, judge: &Judge) -> Result<()> {
        let refuse = |cause: &str| Err(Error::file(&self.path, cause));
        if self.report.head.corpus != head.corpus {
            refuse(
                "was timed on another corpus; use the same cases, --generate and --seed, or save a new baseline",
            )
        } else if judge.solvers.iter().all(|solver| self.timing_of(&solver.name).is_none()) {
            let names: Vec<&str> =
                self.report.timings.iter().map(|timing| &*timing.solver).collect();
            refuse(&format!("has no time for any of these solvers; it has: {}", names.join(", ")))
        } else if self.report.counter.is_some() {
            let is_whole = |timing: &&Timing| {
                timing.instructions.is_some()
                    && timing.counts.as_ref().is_some_and(|counts| {
                        counts.cases.len() == self.report.cases
                            && (0.0..=1.0).contains(&counts.variation)
                    })
            };
            match self.report.timings.iter().find(|timing| !is_whole(timing)) {
                Some(timing) => {
                    refuse(&format!("`{}` does not have a count for each case", timing.solver))
                }
                None => Ok(()),
            }
        } else if judge.programs().next().is_some() && self.report.startup_ns.is_empty() {
            refuse("timed its solvers in-process, and this run starts processes")
        } else if judge.solvers.iter().any(|it| matches!(it.kind, SolverKind::InProcess(_)))
            && !self.report.startup_ns.is_empty()
        {
            refuse("timed its solvers as processes; add --isolate")
        } else {
            Ok(())
        }
    }

    pub(super) fn compare(&self, report: &mut BenchReport) {
        if let (Some(then), Some(today)) = (self.report.counter.clone(), report.counter.clone()) {
            report
                .head
                .add_notes((then != today).then_some(BenchNote::AnotherCounter { then, today }));
        } else if self.report.machine != report.machine {
            let Machine { cpu, cores, system } = self.report.machine.clone();
            report.head.add_notes([BenchNote::AnotherMachine { cpu, cores, system }]);
        }
        let (mut shifts, mut head) = (Vec::new(), report.head.clone());
        for now in &report.timings {
            match self.timing_of(&now.solver) {
                None => head.add_notes([BenchNote::NotInBaseline(now.solver.clone())]),
                Some(before) if report.counter.is_some() => {
                    shifts.extend(count_baseline::shift(
                        before,
                        now,
                        self.max_regression,
                        &mut head,
                    ));
                }
                Some(before) => shifts.push(self.shift(before, now, report, &mut head)),
            }
        }
        (report.shifts, report.head) = (Some(shifts), head);
    }

    /// How a solver's time has changed. `now` is its timing in `report`.
    fn shift(&self, before: &Timing, now: &Timing, report: &BenchReport, head: &mut Head) -> Shift {
        let (ratio, drift) = stats::shift(
            &Calibrated {
                times: &floats(&before.samples_ns),
                load: &self.load(&self.report, before),
                startup: &floats(&self.report.startup_ns),
            },
            &Calibrated {
                times: &floats(&now.samples_ns),
                load: &self.load(report, before),
                startup: &floats(&report.startup_ns),
            },
        );
        let past_limit = ratio.value > 1.0 + self.max_regression;
        let regression = past_limit && ratio.is_slower();
        let solver = now.solver.clone();
        if past_limit && !regression {
            head.add_notes([BenchNote::MaybeSlower(solver.clone())]);
        }
        Shift {
            solver,
            ratio: ratio.value,
            ratio_low: ratio.low,
            ratio_high: ratio.high,
            drift,
            regression,
            instructions: None,
            changed_cases: Vec::new(),
        }
    }

    /// Each round's fixed loads, mixed as the solver's own time is: so much starting processes, and
    /// the rest computing. The two drift apart.
    fn load(&self, run: &BenchReport, solver: &Timing) -> Vec<f64> {
        let [computing, starting] = [&self.report.calibration_ns, &self.report.startup_ns]
            .map(|it| stats::median(floats(it)));
        let share = (starting * self.report.cases as f64 / solver.median_ns.max(1) as f64).min(1.0);
        let startup = floats(&run.startup_ns);
        let mix = |(round, computed): (usize, f64)| {
            (1.0 - share) * computed / computing
                + startup.get(round).map_or(0.0, |started| share * started / starting)
        };
        floats(&run.calibration_ns).into_iter().enumerate().map(mix).collect()
    }
}
