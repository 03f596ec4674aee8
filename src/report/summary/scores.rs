//! Scores in words, for every format's table of solver against group.

use crate::model::Verdict;
use crate::model::report::{GroupScore, SolverScore};
use crate::model::score::show;

/// `70 of 100`, or `?` for a score that is not known.
pub fn total(score: &SolverScore) -> String {
    match (score.score.map(show), score.max_score.map(show)) {
        (Some(own), Some(most)) => format!("{own} of {most}"),
        (own, _) => own.unwrap_or("?".into()),
    }
}

/// A group's name, less the folder that all of a Kattis package's scored groups are in.
pub fn short_name(group: &str) -> &str {
    group.strip_prefix("secret/").unwrap_or(group)
}

/// `small (30)`
fn heading(group: &GroupScore) -> String {
    let name = short_name(&group.group);
    match group.max_score {
        Some(most) if most > 0.0 => format!("{name} ({})", show(most)),
        _ => name.to_owned(),
    }
}

/// `30`, `0 TLE`; or just the verdict, in a group that has no points.
pub fn cell(group: &GroupScore) -> String {
    let Some(own) = group.score.map(show) else { return "?".into() };
    match group.verdict {
        Some(verdict) if group.max_score == Some(0.0) => verdict.to_string(),
        Some(Verdict::Ac) if group.blocked => format!("{own} blocked"),
        Some(Verdict::Ac) | None => own,
        Some(verdict) => format!("{own} {verdict}"),
    }
}

/// Each group's heading, with each solver's score in it.
pub fn columns(scores: &[SolverScore]) -> Vec<(String, Vec<Option<&GroupScore>>)> {
    let groups = scores.first().into_iter().flat_map(|first| first.groups.iter().enumerate());
    let column = |index: usize| scores.iter().map(|score| score.groups.get(index)).collect();
    groups.map(|(index, group)| (heading(group), column(index))).collect()
}
