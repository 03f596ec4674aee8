//! The page of a `fuzz`.

use maud::{Markup, html};

use super::evidence;
use super::parts::{Tone, column, table_of};
use crate::model::report::{FuzzReport, SpellingResult};
use crate::report::summary;

pub fn body(report: &FuzzReport) -> Markup {
    html! {
        (evidence::compile_errors(&report.solvers))
        @if report.spellings.is_empty() {
            section { h2 { "Search" } p { (summary::effort(report)) "." } @for line in summary::observations(report) { p { (line) } } (evidence::repeat(&report.command)) }
        } @else {
            (spellings(report))
        }
        @if !report.findings.is_empty() {
            section { h2 { "Findings" } @for finding in &report.findings {
                @let story = html! { ul.story { @for line in summary::story(finding) { li { (line) } } } };
                (evidence::card(&report.head, &finding.evidence.case, &finding.evidence, true, story))
            } }
        }
    }
}

fn spellings(report: &FuzzReport) -> Markup {
    let (names, solvers) = summary::spelling_grid(report);
    let cell =
        |it: &SpellingResult| Tone::of_spelling(it).badge(&summary::verdict_counts(&it.verdicts));
    let mut columns = vec![("Spelling", column(&names, |&name| Some(name.into())))];
    for (solver, results) in solvers {
        columns.push((solver, results.into_iter().map(|it| it.map(cell)).collect()));
    }
    let examples =
        report.spellings.iter().filter_map(|it| Some((&it.spelling, it.example.as_ref()?)));
    let examples = Vec::from_iter(examples);
    html! {
        section { h2 { "Spellings" } (table_of(columns)) }
        @if !examples.is_empty() {
            section { h2 { "The first failure of each" } @for (spelling, example) in examples {
                (evidence::card(&report.head, &format!("{spelling}: {}", example.case), example, false, html! {}))
            } }
        }
    }
}
