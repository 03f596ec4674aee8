//! Why a solver failed: the cause, the suspect lines with their edits, and the source.

use std::time::{Duration, Instant};

use maud::{Markup, html};
use similar::DiffTag;

use crate::check::diff::operations;
use crate::model::report::{Cause, Explanation, Suspect};

/// Of a longer source, only this many lines on each side of a suspect are shown.
const WHOLE_LINES: usize = 80;
const CONTEXT_LINES: usize = 12;

/// A stored report may hold lines of any length.
const MAX_DIFFING: Duration = Duration::from_secs(1);

/// Each word, and each character between words.
fn words(text: &str) -> Vec<&[u8]> {
    let is_sign = |c: char| !c.is_alphanumeric();
    let pairs =
        text.split_inclusive(is_sign).map(|it| it.split_at(it.trim_end_matches(is_sign).len()));
    pairs.flat_map(<[&str; 2]>::from).filter(|it| !it.is_empty()).map(str::as_bytes).collect()
}

/// The old lines and the new, with what differs marked.
fn diff(old: &str, new: &str) -> Markup {
    let sides = [words(old), words(new)];
    let changes = operations(&sides[0], &sides[1], Some(Instant::now() + MAX_DIFFING));
    let side = |index: usize, sign: &str| {
        html! {
            (sign) " "
            @for (tag, old, new) in changes.iter().map(|change| change.as_tag_tuple()) {
                @for word in &sides[index][if index == 0 { old } else { new }] {
                    @let word = String::from_utf8_lossy(word);
                    @if word == "\n" { "\n" (sign) " " } @else if tag == DiffTag::Equal { (word) } @else { mark { (word) } }
                }
            }
        }
    };
    html! { pre.diff tabindex="0" { span.output { (side(0, "-")) } @if !new.is_empty() { span.answer { (side(1, "+")) } } } }
}

fn suspect(place: usize, suspect: &Suspect) -> Markup {
    html! {
        p.why { b.warn { (suspect.title(place)) } " " strong { (suspect.file) ":" (suspect.line) } " " (suspect.reason()) }
        @match &suspect.edit {
            Some(edit) => (diff(&suspect.source, edit)),
            None => pre tabindex="0" { (suspect.source.trim()) },
        }
    }
}

fn listing(text: &str, suspects: &[Suspect]) -> Markup {
    let is_short = text.lines().count() <= WHOLE_LINES;
    let is_shown = |number: usize| {
        is_short || suspects.iter().any(|it| it.line.abs_diff(number) <= CONTEXT_LINES)
    };
    html! {
        pre.listing tabindex="0" { code { @for (number, line) in (1..).zip(text.lines()) {
            @let place = suspects.iter().position(|it| it.line == number);
            @if is_shown(number) {
                span.likeliest[place == Some(0)].suspect[place.is_some()] data-line=(number) { (line) "\n" }
            } @else if number == 1 || is_shown(number - 1) {
                span data-line="⋮" { "\n" }
            }
        } } }
    }
}

pub fn card(why: &Explanation) -> Markup {
    let cause = |label: &str, cause: &Cause| {
        html! {
            p.why { strong { (cause.place()) } (label) (cause.message) }
            @if let Some(source) = &cause.source { pre tabindex="0" { (source) } }
        }
    };
    html! {
        details.card open {
            summary { strong { (why.solver) } " on " (why.case) }
            @if let Some(found) = &why.cause { (cause("", found)) }
            @for warning in &why.warnings { (cause("warning: ", warning)) }
            @for (place, found) in why.suspects.iter().enumerate() { (suspect(place, found)) }
            @if let Some((text, first)) = why.listing.as_ref().zip(why.suspects.first()) { h4 { (first.file) } (listing(text, &why.suspects)) }
            @if let Some(printed) = &why.debug_output { h4 { "Its own debug output" } pre tabindex="0" { (printed) } }
            @if let Some(command) = &why.debug_command { h4 { "Debug it" } pre.command { (command) } }
        }
    }
}
