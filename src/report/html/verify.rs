//! The page of a `verify`.

use maud::{Markup, html};

use super::parts::{Tone, column, table_of};
use super::run;
use crate::model::report::VerifyReport;
use crate::report::summary::verify::{LIMITS, PARTS, SOLUTIONS, checks, range_columns};

pub fn body(report: &VerifyReport) -> Markup {
    html! { @for part in PARTS {
        @let checks = checks(report, part);
        @if part == LIMITS && !report.ranges.is_empty() {
            section { h2 { (part) } (ranges(report)) }
        } @else if !checks.is_empty() {
            section { h2 { (if part == SOLUTIONS { "Margins to the time limit" } else { part }) } @for check in checks {
                p { @if check.tone == Tone::Plain { (check.sentence) } @else { (check.tone.badge("")) " " (check.sentence) } }
                @if !check.shown.is_empty() { pre { (check.shown) } }
            } }
        }
    }
    // The tables of the run are long, and would hide what was found.
    @if let Some(judged) = &report.solutions { (run::body(judged)) } }
}

fn ranges(report: &VerifyReport) -> Markup {
    let filled = |cell: &String| (!cell.is_empty()).then(|| cell.clone());
    table_of(range_columns(&report.ranges).map(|(name, it)| (name, column(&it, filled))).into())
}
