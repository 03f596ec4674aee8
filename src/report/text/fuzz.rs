//! The text of a `fuzz`: each finding, or the table of spellings.

use super::evidence;
use super::page::{Page, Tone};
use super::table::Table;
use crate::model::Verdict;
use crate::model::report::FuzzReport;
use crate::report::summary;

pub fn write(page: &mut Page, report: &FuzzReport) {
    for info in &report.solvers {
        info.compile_error
            .iter()
            .for_each(|words| evidence::compile_error(page, &info.solver, words));
    }
    if !report.spellings.is_empty() {
        return spellings(report).write(page.gap());
    }
    if report.runs > 0 {
        page.gap().line(Tone::Plain, summary::effort(report));
    }
    summary::observations(report).into_iter().for_each(|it| _ = page.line(Tone::Plain, it));
    for finding in &report.findings {
        let title = match finding.verdict {
            Verdict::Unchecked => "the solvers disagree on this input".into(),
            _ => format!("{} fails on this input", finding.solver),
        };
        page.gap().line(Tone::Strong, title);
        evidence::write(page, &finding.evidence, 16, |output| output.solver == finding.solver);
        page.gap();
        for sentence in summary::story(finding) {
            page.put(Tone::Plain, "  ").line(Tone::Plain, sentence);
        }
    }
    if !report.findings.is_empty() || report.fault.is_some() {
        page.put(Tone::Faint, "  repeat:   ").unwrapped(Tone::Plain, &report.command);
    }
}

fn spellings(report: &FuzzReport) -> Table {
    let (names, columns) = summary::spelling_grid(report);
    let mut table = Table::default();
    table.text("spelling", names);
    for (solver, results) in columns {
        let cells = results.into_iter().map(|result| match result {
            Some(it) => (Tone::of_spelling(it), summary::verdict_counts(&it.verdicts)),
            None => (Tone::Plain, String::new()),
        });
        table.toned(solver, cells);
    }
    table
}
