//! The report for a terminal of 80 columns.

mod bench;
mod evidence;
mod explanation;
mod fuzz;
mod grade;
mod names;
mod page;
mod run;
mod scores;
mod table;
mod verify;

pub use page::{Page, Tone};
pub use table::Table;

use super::summary;
use crate::model::report::{Evidence, Report};

/// The start of `render`'s text: all that is known before failures are explained.
pub fn render_verdicts(report: &Report, colour: bool) -> String {
    verdicts(report, colour).into_text()
}

fn verdicts(report: &Report, colour: bool) -> Page {
    let (mut page, head) = (Page::new(colour), report.head());
    page.put(Tone::Strong, &head.problem)
        .line(Tone::Plain, format!(": {}", summary::facts(report).join(", ")));
    // A finding comes before all else, and its notes follow it.
    if !matches!(report, Report::Fuzz(fuzz) if !fuzz.findings.is_empty()) {
        page.notes(head);
    }
    match report {
        Report::Run(run) => run::write(&mut page, run),
        Report::Fuzz(fuzz) => fuzz::write(&mut page, fuzz),
        Report::Grade(grade) => grade::write(&mut page, grade),
        Report::Bench(bench) => bench::write(&mut page, bench),
        Report::Verify(verify) => verify::write(&mut page, verify),
    }
    page
}

pub fn render(report: &Report, colour: bool) -> String {
    if let (Report::Run(run), true) = (report, report.head().is_only_a_build) {
        let mut page = Page::new(colour);
        evidence::compile_errors(&mut page, &run.solvers);
        return page.into_text();
    }
    let (mut page, head) = (verdicts(report, colour), report.head());
    head.explanations.iter().for_each(|why| explanation::write(&mut page, why));
    if let Report::Fuzz(fuzz) = report {
        fuzz::write_end(&mut page, fuzz);
    }
    let tone = Tone::of_status(report.status());
    page.gap();
    for warning in &head.warnings {
        page.line(Tone::Warn, format!("warning: {warning}"));
    }
    let is_in_doubt = tone == Tone::Good && !head.warnings.is_empty();
    page.line(if is_in_doubt { Tone::Warn } else { tone }, summary::conclusion(report));
    page.into_text()
}

/// All that was kept of one solver's failure on a case, as plain text.
pub fn evidence(evidence: &Evidence, solver: &str) -> String {
    let mut page = Page::new(false);
    let output = evidence.outputs.iter().find(|output| output.solver == solver);
    let own = output.into_iter().flat_map(|it| {
        [
            ("output", &it.stdout),
            ("diff", &it.diff),
            ("dialogue", &it.dialogue),
            ("standard error", &it.stderr),
        ]
    });
    let answer = evidence.answer.iter().map(|it| ("answer", it));
    for (title, text) in [("input", &evidence.input)].into_iter().chain(answer).chain(own) {
        if !text.is_empty() {
            page.line(Tone::Plain, format!("{title}:")).block(2, text.lines());
        }
    }
    page.into_text()
}
