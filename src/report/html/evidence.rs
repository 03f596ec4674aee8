//! A failing case.

use maud::{Markup, html};

use super::parts::{Tone, verdict_badge};
use super::picture;
use crate::model::Verdict;
use crate::model::report::{Evidence, Head, Output, SolverInfo};

fn pane(title: Markup, text: &str) -> Markup {
    html! { .pane { h4 { (title) } pre tabindex="0" { @if text.is_empty() { em { "nothing" } } @else { (text) } } } }
}

fn explain(output: &Output) -> Markup {
    html! {
        p.why { (verdict_badge(output.verdict)) " " strong { (output.solver) } ": " (output.detail) }
        @if let Some(test) = &output.subtest { (pane(html! { "Test " (test.number) " of the input's " (test.of) }, &test.input)) }
        @if !output.diff.is_empty() {
            pre.diff tabindex="0" { @for line in output.diff.lines() {
                span.answer[line.starts_with('-')].output[line.starts_with('+')] { (line) "\n" }
            } }
        }
        @if !output.dialogue.is_empty() { (pane(html! { "Dialogue (< interactor, > solver)" }, &output.dialogue)) }
        @if !output.stderr.is_empty() { (pane(html! { "Standard error" }, &output.stderr)) }
    }
}

/// A card that folds, with `more` at its foot.
pub fn card(head: &Head, title: &str, evidence: &Evidence, open: bool, more: Markup) -> Markup {
    let failed = || evidence.outputs.iter().filter(|output| !output.detail.is_empty());
    let is_mirror =
        |output: &Output| evidence.is_one_against_one() && *output == evidence.outputs[1];
    html! {
        details.card open[open] {
            summary {
                strong { (title) }
                @for output in failed() { " " (Tone::of(output.verdict).badge(&format!("{} {}", output.solver, output.verdict))) }
            }
            .panes {
                (pane(html! { "Input" }, &evidence.input))
                @if let Some(answer) = &evidence.answer { (pane(html! { "Answer" }, answer)) }
                @for output in evidence.outputs.iter().filter(|output| output.dialogue.is_empty()) {
                    (pane(html! { (output.solver) " " (verdict_badge(output.verdict)) }, &output.stdout))
                }
            }
            @for output in failed().filter(|output| !is_mirror(output)) { (explain(output)) }
            @for output in evidence.outputs.iter().filter(|output| (output.detail.is_empty() || is_mirror(output)) && !output.stderr.is_empty()) {
                (pane(html! { "Standard error of " (output.solver) }, &output.stderr))
            }
            @if let Some(picture) = picture::of_input(head, &evidence.input) { (picture) }
            (more)
        }
    }
}

pub fn repeat(command: &str) -> Markup {
    html! { h4 { "Repeat it" } pre.command { (command) } }
}

pub fn compile_error(solver: &str, words: &str) -> Markup {
    html! { details.card open { summary { strong { (solver) } " " (verdict_badge(Verdict::Ce)) } pre tabindex="0" { (words) } } }
}

pub fn compile_errors(solvers: &[SolverInfo]) -> Markup {
    html! { @for info in solvers { @if let Some(words) = &info.compile_error { (compile_error(&info.solver, words)) } } }
}
