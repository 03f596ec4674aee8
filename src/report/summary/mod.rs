//! The sentences and figures that more than one format shows.

mod bench;
mod fuzz;
mod run;

use std::collections::BTreeMap;

pub use bench::{interval, of_shift, timing_remarks};
pub use fuzz::{effort, spelling_grid, story};
pub use run::{Standing, failures, groups, standings, worst_changes};

use crate::flip;
use crate::model::Verdict;
use crate::model::report::{Head, Report};
use crate::model::units::{self, count, counted};

pub fn is_flip_game(head: &Head) -> bool {
    head.problem == flip::NAME
}

/// What was done, to follow the problem's name.
pub fn facts(report: &Report) -> Vec<String> {
    let Head { limits, checker, seed, .. } = report.head();
    let mut facts = match report {
        Report::Run(run) => [counted(run.cases, "case")]
            .into_iter()
            .chain(run.shard.map(|it| format!("shard {it}")))
            .collect(),
        Report::Fuzz(fuzz) if !fuzz.spellings.is_empty() => vec![counted(fuzz.distinct, "case")],
        Report::Fuzz(_) => vec![format!("seed {seed}")],
        Report::Bench(bench) => vec![counted(bench.cases, "case"), counted(bench.rounds, "round")],
    };
    facts.extend([
        format!("limits {} and {}", units::span(limits.time), units::size(limits.memory)),
        format!("checked by {checker}"),
    ]);
    facts
}

/// `115 AC, 2 WA`
pub fn verdict_counts<N: Copy + TryInto<u64>>(counts: &BTreeMap<Verdict, N>) -> String {
    let each: Vec<String> =
        counts.iter().map(|(verdict, &number)| format!("{} {verdict}", count(number))).collect();
    each.join(", ")
}

pub fn times(ratio: f64) -> String {
    format!("{}x", units::figure(ratio))
}

/// A historical solver's time on POJ, and its ratio to the fastest of the three.
pub fn in_2009(head: &Head, solver: &str) -> Option<String> {
    let time = flip::Solver::named(solver).filter(|_| is_flip_game(head))?.time_in_2009?;
    let best = flip::Solver::historical().filter_map(|it| it.time_in_2009).min()?;
    Some(format!("{time} ms, {}", times(f64::from(time) / f64::from(best))))
}

/// The last line of a report.
pub fn conclusion(report: &Report) -> String {
    let said = match report {
        Report::Run(run) => run::conclusion(run),
        Report::Fuzz(fuzz) => fuzz::conclusion(fuzz),
        Report::Bench(bench) => bench::conclusion(bench),
    };
    if report.head().interrupted { format!("Interrupted. {said}") } else { said }
}
