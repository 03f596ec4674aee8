//! The sentences and figures that more than one format shows.

pub mod bench;
mod figures;
mod fuzz;
pub mod grade;
pub mod history;
mod run;
pub mod scores;
pub mod verify;

pub use bench::{interval, of_shift, timing_remarks};
pub use figures::{input_noun, relative, times, verdict_counts};
pub use fuzz::{
    assumptions, behaviour, effort, observations, provenance, saved_files, spelling_grid, story,
};
pub use run::worst_changes;

use crate::model::report::{Head, Report};
use crate::model::units::{self, counted};

pub const TOO_SMALL: &str = "too small: its own work can't be seen beside the cost of starting it";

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
        Report::Bench(bench) if bench.counter.is_some() => vec![counted(bench.cases, "case")],
        Report::Grade(grade) => {
            vec![counted(grade.students.len(), "hand-in"), counted(grade.cases, "case")]
        }
        Report::Bench(bench) => vec![counted(bench.cases, "case"), counted(bench.rounds, "round")],
        Report::Verify(verify) => vec![counted(verify.cases, "test"), format!("seed {seed}")],
    };
    facts.extend([
        format!("limits {} and {}", units::span(limits.time), units::size(limits.memory)),
        format!("checked by {checker}"),
    ]);
    facts
}

/// The last line of a report.
pub fn conclusion(report: &Report) -> String {
    let said = match report {
        Report::Run(run) => run::conclusion(run),
        Report::Fuzz(fuzz) => fuzz::conclusion(fuzz),
        Report::Grade(grade) => grade::conclusion(grade),
        Report::Bench(bench) => bench::conclusion(bench),
        Report::Verify(verify) => verify::conclusion(verify),
    };
    if report.head().interrupted { format!("Interrupted. {said}") } else { said }
}
