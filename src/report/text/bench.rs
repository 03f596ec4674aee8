//! The text of a `bench`: a row for each solver, and for a built-in problem a chart by answer.

use super::evidence;
use super::page::{Page, Tone};
use super::table::Table;
use crate::model::report::{BenchReport, Shift, Timing};
use crate::model::{Verdict, units};
use crate::report::summary;

const BAR_WIDTH: usize = 10;

pub fn write(page: &mut Page, report: &BenchReport) {
    for solver in report.unranked.iter().filter(|it| it.verdict == Verdict::Ce) {
        evidence::compile_error(page, &solver.solver, &solver.detail);
    }
    for case in &report.failures {
        page.gap().line(Tone::Strong, format!("case {}", case.case));
        evidence::write(page, case, 6, &|_| true);
    }
    let (figures, case) = summary::bench::figures(report);
    let mut table = Table::default();
    table.names("solver", report.ranking().iter().map(|timing| &timing.solver));
    for column in figures {
        table.figures(column.heading, column.cells);
    }
    table.names(case.heading, case.cells.into_iter().flatten());
    table.write(page.gap());
    page.gap();
    for remark in summary::timing_remarks(report) {
        page.line(Tone::Plain, remark);
    }

    chart(&summary::bench::charted(report)).write(page.gap());
    page.gap();
    for shift in report.shifts.iter().flatten() {
        page.line(if shift.regression { Tone::Bad } else { Tone::Plain }, summary::of_shift(shift));
        if !shift.changed_cases.is_empty() {
            changed_cases(shift).write(page);
            page.gap();
        }
    }
}

fn changed_cases(shift: &Shift) -> Table {
    let (names, figures) = summary::bench::changed_cases(shift);
    let mut table = Table::default();
    table.indent = 2;
    table.names(names.heading, names.cells.into_iter().flatten());
    for column in figures {
        table.figures(column.heading, column.cells);
    }
    table
}

/// Each solver's bars are scaled to its own slowest answer: on one scale most would not show.
fn chart(timings: &[&Timing]) -> Table {
    let mut table = Table::default();
    let groups = timings.iter().take(1).flat_map(|it| &it.by_answer);
    table.text("by answer", groups.map(|it| &it.answer));
    for timing in timings {
        let longest = timing.by_answer.iter().map(|it| it.shown_ns()).fold(1, u64::max);
        let cells = timing.by_answer.iter().map(|it| {
            let eighths =
                ((it.shown_ns() as f64 / longest as f64 * (8 * BAR_WIDTH) as f64) as usize).max(1);
            let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
            format!("{:>7} {}{tip}", units::time(it.shown_ns()), "█".repeat(eighths / 8))
        });
        table.text(&timing.solver, cells);
    }
    table
}
