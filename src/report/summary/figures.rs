//! Figures as every format writes them.

use std::collections::BTreeMap;

use crate::built_in;
use crate::model::Verdict;
use crate::model::report::{Head, Relative};
use crate::model::units::{self, count};

/// `115 AC, 2 WA`
pub fn verdict_counts<N: Copy + TryInto<u64>>(counts: &BTreeMap<Verdict, N>) -> String {
    let each: Vec<String> =
        counts.iter().map(|(verdict, &number)| format!("{} {verdict}", count(number))).collect();
    each.join(", ")
}

pub fn times(ratio: f64) -> String {
    format!("{}x", units::figure(ratio))
}

pub fn relative(relative: Relative) -> String {
    match relative {
        Relative::Times(ratio) => times(ratio),
        Relative::Over(ratio) => format!("over {}", times(ratio)),
        Relative::TooSmall => "too small".into(),
    }
}

/// What one of the problem's inputs is called.
pub fn input_noun(head: &Head) -> &'static str {
    built_in::problem(&head.problem).map_or("input", |problem| problem.domain.input_noun())
}
