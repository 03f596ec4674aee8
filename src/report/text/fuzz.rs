//! The text of a `fuzz`: each finding, or the table of spellings.

use super::evidence;
use super::page::{Page, Tone};
use super::table::Table;
use crate::model::Verdict;
use crate::model::report::{Finding, FuzzReport};
use crate::report::summary;

pub fn write(page: &mut Page, report: &FuzzReport) {
    evidence::compile_errors(page, &report.solvers);
    if !report.spellings.is_empty() {
        return spellings(report).write(page.gap());
    }
    if report.runs > 0 && report.findings.is_empty() {
        page.gap().line(Tone::Plain, summary::effort(report));
    }
    summary::observations(report).into_iter().for_each(|it| _ = page.line(Tone::Plain, it));
    for finding in &report.findings {
        let title = match finding.verdict {
            Verdict::Unchecked => "the solvers disagree on this input".into(),
            _ => format!("{} fails on this input", finding.solver),
        };
        let is_in_doubt = finding.guessed || !finding.unread_sentences.is_empty();
        page.gap().line(Tone::Strong, title + if is_in_doubt { ", if it is valid" } else { "" });
        evidence::write(page, &finding.evidence, 16, &|output| output.solver == finding.solver);
        for sentence in summary::behaviour(finding) {
            page.put(Tone::Plain, "  ").line(Tone::Plain, sentence);
        }
    }
}

/// What follows the findings and their likely lines: what was assumed, and then where they are kept.
pub fn write_end(page: &mut Page, report: &FuzzReport) {
    if !report.findings.is_empty() {
        page.gap();
        for finding in &report.findings {
            for sentence in summary::assumptions(finding) {
                page.put(Tone::Strong, whose(report, finding)).line(Tone::Warn, sentence);
            }
        }
        page.notes(&report.head).gap();
    }
    for finding in &report.findings {
        page.put(Tone::Faint, whose(report, finding))
            .line(Tone::Faint, summary::provenance(finding));
        for file in summary::saved_files(finding) {
            page.put(Tone::Faint, "saved:  ").line(Tone::Plain, file);
        }
    }
    if !report.findings.is_empty() || report.fault.is_some() {
        page.put(Tone::Faint, "repeat: ").unwrapped(Tone::Plain, &report.command);
    }
}

/// A label for what is said of a finding, if it is one of several.
fn whose(report: &FuzzReport, finding: &Finding) -> String {
    if report.findings.len() > 1 { format!("{}: ", finding.solver) } else { String::new() }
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
