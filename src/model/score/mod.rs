//! Points: what cases and groups are worth, and what a solver's verdicts add up to.

mod add_up;
mod custom;
mod marking;
mod rules;
#[cfg(test)]
mod tests;

pub use add_up::{GroupResult, Mark};
pub use custom::{Question, Ruling};
pub use marking::Marking;
pub use rules::{Accepts, Aggregate, Bounds, Grader, Group, Member, ScoreDemand, Scoring, Worth};

/// A score as people write it: `70`, `33.33`. One that just misses a whole number gets more digits,
/// so that 99.999 is not taken for the full 100.
pub fn show(score: f64) -> String {
    let decimals = if score.abs() < 1.0 || (score - score.round()).abs() < 0.005 { 6 } else { 2 };
    format!("{score:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
