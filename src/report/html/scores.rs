//! A table's columns for scores.

use maud::{Markup, html};

use super::parts::Tone;
use crate::model::report::{GroupScore, SolverScore};
use crate::report::summary::scores;

pub const MAX_GROUPS: usize = 200;

/// The total, then each group.
pub fn columns(all: &[SolverScore]) -> Vec<(String, Vec<Option<Markup>>)> {
    let total = |score: &SolverScore| Some(html! { strong { (scores::total(score)) } });
    let mut columns = vec![("Score".to_owned(), all.iter().map(total).collect())];
    for (heading, groups) in scores::columns(all).into_iter().take(MAX_GROUPS) {
        columns.push((heading, groups.into_iter().map(|group| group.map(badge)).collect()));
    }
    columns
}

fn badge(group: &GroupScore) -> Markup {
    let tone = match group.score {
        _ if group.is_full() => Tone::Good,
        None => return html! {},
        Some(score) if score > 0.0 => Tone::Plain,
        Some(_) => Tone::Bad,
    };
    tone.badge(&scores::cell(group))
}
