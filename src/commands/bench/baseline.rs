//! Compares today's times or counts with saved ones.

use std::cmp::Reverse;
use std::path::PathBuf;

use crate::judge::{Judge, SolverKind};
use crate::model::report::{BenchReport, CaseShift, Counts, Head, Machine, Shift, Timing};
use crate::model::{BenchNote, Error, Order, Result};
use crate::stats::{self, Calibrated, Estimate};

const MAX_CHANGED_CASES: usize = 5;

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
            let note = (then != today).then_some(BenchNote::AnotherCounter { then, today });
            report.head.add_notes(note);
        } else if self.report.machine != report.machine {
            let Machine { cpu, cores, system } = self.report.machine.clone();
            report.head.add_notes([BenchNote::AnotherMachine { cpu, cores, system }]);
        }
        let (mut shifts, mut head) = (Vec::new(), report.head.clone());
        for now in &report.timings {
            match self.timing_of(&now.solver) {
                None => head.add_notes([BenchNote::NotInBaseline(now.solver.clone())]),
                Some(before) if report.counter.is_some() => {
                    shifts.extend(self.shift_in_count(before, now, &mut head));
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
        let is_in_doubt = past_limit && !regression;
        head.add_notes(is_in_doubt.then(|| BenchNote::MaybeSlower(now.solver.clone())));
        Shift { drift, regression, ..shift_by(ratio, now) }
    }

    /// How its count has changed. `None` unless both have counts.
    fn shift_in_count(&self, before: &Timing, now: &Timing, head: &mut Head) -> Option<Shift> {
        let ratio = stats::count_ratio(now.count_with_variation()?, before.count_with_variation()?);
        let (old, new, solver) = (before.counts.as_ref()?, now.counts.as_ref()?, &now.solver);
        if let (Some(then), Some(today)) = (old.compiler.clone(), new.compiler.clone())
            && then != today
        {
            head.add_notes([BenchNote::AnotherCompiler { solver: solver.clone(), then, today }]);
        }
        let changed_cases = changed_cases(old, new);
        let is_past = |ratio: f64| ratio > 1.0 + self.max_regression;
        let regression = is_past(ratio.low) && !changed_cases.is_empty();
        let is_in_doubt = is_past(ratio.value) && !regression;
        head.add_notes(is_in_doubt.then(|| BenchNote::MaybeMoreInstructions(solver.clone())));
        let instructions = Some([before.instructions?, now.instructions?]);
        Some(Shift { drift: 1.0, regression, instructions, changed_cases, ..shift_by(ratio, now) })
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

fn shift_by(Estimate { value: ratio, low, high }: Estimate, timing: &Timing) -> Shift {
    let solver = timing.solver.clone();
    Shift { solver, ratio, ratio_low: low, ratio_high: high, ..Shift::default() }
}

/// Those that gained or lost the most instructions.
fn changed_cases(old: &Counts, new: &Counts) -> Vec<CaseShift> {
    // The environment and the lengths of paths move a count by a few instructions, and by more where
    // an interpreter starts. A case that changes by no more than this has not changed.
    let slack = 200 + new.start / 20_000;
    let pair = |(case, &after): (&String, &u64)| {
        let before = *old.cases.get(case)?;
        let ratio = stats::count_ratio((after, new.variation), (before, old.variation));
        let is_clear = (ratio.low > 1.0 || ratio.high < 1.0) && after.abs_diff(before) > slack;
        is_clear.then(|| CaseShift { case: case.clone(), before, after })
    };
    let mut changed: Vec<CaseShift> = new.cases.iter().filter_map(pair).collect();
    changed.order_by_key(|case| Reverse(case.after.abs_diff(case.before)));
    changed.truncate(MAX_CHANGED_CASES);
    changed
}
