//! One HTML file that needs no network and has no script. maud escapes every value in it.

mod bench;
mod evidence;
mod explanation;
mod fuzz;
mod grade;
mod parts;
mod picture;
mod plot;
mod run;
mod scores;
mod verify;

use maud::{DOCTYPE, PreEscaped, html};

use self::parts::Tone;
use super::summary;
use crate::model::report::Report;
use crate::model::text::escape;

pub fn render(report: &Report) -> String {
    let head = report.head();
    let (command, body) = match report {
        Report::Run(run) => ("run", run::body(run)),
        Report::Fuzz(fuzz) => ("fuzz", fuzz::body(fuzz)),
        Report::Grade(grade) => ("grade", grade::body(grade)),
        Report::Bench(bench) => ("bench", bench::body(bench)),
        Report::Verify(verify) => ("verify", verify::body(verify)),
    };
    let tone = Tone::of_status(report.status());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (head.problem) ": flipjudge " (command) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main {
                header {
                    p.eyebrow { "flipjudge " (command) }
                    h1 { (head.problem) }
                    ul.facts { @for fact in summary::facts(report) { li { (fact) } } }
                }
                p.conclusion.(tone.class()) { span aria-hidden="true" { (tone.mark()) } (summary::conclusion(report)) }
                @for warning in &head.warnings { p.conclusion.warn { span aria-hidden="true" { "!" } (warning) } }
                @for note in head.remarks() { p.note { (note) } }
                @if !head.explanations.is_empty() { section { h2 { "Why" } @for why in &head.explanations { (explanation::card(why)) } } }
                (body)
                footer { "Seed " (head.seed) ", corpus " code { (head.corpus) } }
            } }
        }
    };
    // Names may hold control characters, which markup does not cover.
    escape(page.into_string()) + "\n"
}
