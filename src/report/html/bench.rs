//! The page of a `bench`.

use maud::{Markup, html};

use super::evidence;
use super::parts::{Tone, column, table_of};
use super::plot::{self, Point};
use crate::model::report::{BenchReport, Timing};
use crate::model::{Verdict, units};
use crate::report::summary::{self, bench::Column};

pub fn body(report: &BenchReport) -> Markup {
    let (timings, machine) = (&report.timings, &report.machine);
    html! {
        @if !timings.is_empty() {
            section { h2 { "Solvers" }
                (ranking(report))
                @for remark in summary::timing_remarks(report) { p.remark { (remark) } }
                p.remark { "Timed on " (machine.cpu) ", " (units::counted(machine.cores, "core")) ", " (machine.system) "." }
            }
        }
        @if timings.len() > 1 && timings.iter().any(|timing| timing.shown_ratio().is_some()) { section { h2 { "Ratio to the fastest" } (ratios(report)) } }
        @if let Some(shifts) = &report.shifts {
            section { h2 { "Since the baseline" } @for shift in shifts {
                p { (if shift.regression { Tone::Bad.badge("regression") } else { Tone::Good.badge("no regression") }) " " (summary::of_shift(shift)) }
                @if !shift.changed_cases.is_empty() {
                    @let (names, figures) = summary::bench::changed_cases(shift);
                    (table([names].into_iter().chain(figures)))
                }
            } }
        }
        @let charted = summary::bench::charted(report);
        @if !charted.is_empty() { section { h2 { "Mean time of a " (summary::input_noun(&report.head)) ", by answer" } (by_answer(&charted)) } }
        @if !report.unranked.is_empty() {
            section { h2 { "Not ranked" }
                @for it in report.unranked.iter().filter(|it| it.verdict == Verdict::Ce) { (evidence::compile_error(&it.solver, &it.detail)) }
                @for case in &report.failures { (evidence::card(&report.head, &case.case, case, true, html! {})) }
            }
        }
    }
}

fn table(columns: impl Iterator<Item = Column>) -> Markup {
    let capitalised = |text: &str| text[..1].to_uppercase() + &text[1..];
    let columns: Vec<_> = columns.map(|one| (capitalised(one.heading), one.cells)).collect();
    table_of(
        columns.iter().map(|(heading, cells)| (&**heading, column(cells, Clone::clone))).collect(),
    )
}

fn ranking(report: &BenchReport) -> Markup {
    let cells = report.ranking().iter().map(|timing| Some(timing.solver.clone())).collect();
    let (figures, case) = summary::bench::figures(report);
    table([Column { heading: "solver", cells }].into_iter().chain(figures).chain([case]))
}

fn ratios(report: &BenchReport) -> Markup {
    let point = |(rank, timing): (usize, &&Timing)| {
        let net = timing.shown_ratio()?;
        let (ratio, range) = (summary::times(net.ratio), summary::interval(net.low, net.high));
        let label = if net.at_least {
            format!("over {}", summary::times(net.low))
        } else if rank == 0 {
            "the fastest".into()
        } else if !net.slower {
            format!("{ratio} ({range}), no clear difference")
        } else if net.low == net.high {
            ratio
        } else {
            format!("{ratio} ({range})")
        };
        let name = timing.solver.clone();
        Some(Point { name, low: net.low, value: net.ratio, high: net.high, label })
    };
    let points: Vec<Point> = report.ranking().iter().enumerate().filter_map(point).collect();
    let tick = |value: f64| match value.fract() {
        0.0 => format!("{}x", units::count(value as u64)),
        _ => summary::times(value),
    };
    let caption = match report.counter {
        Some(_) => "The ratio of the instruction counts.",
        None => "The median of the rounds' ratios, with its 95% interval.",
    };
    plot::intervals(&points, caption, tick)
}

fn by_answer(timings: &[&Timing]) -> Markup {
    html! {
        .charts { @for timing in timings {
            @let longest = timing.by_answer.iter().map(|it| it.shown_ns()).fold(1, u64::max);
            figure.bars { figcaption { strong { (timing.solver) } } @for group in &timing.by_answer {
                span { (group.answer) }
                span aria-hidden="true" { i style=(format!("width:{:.1}%", 100.0 * group.shown_ns() as f64 / longest as f64)) {} }
                span { (units::time(group.shown_ns())) }
            } }
        } }
        p.remark { "Each solver's bars are scaled to its own slowest answer." }
    }
}
