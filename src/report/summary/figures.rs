//! Figures as every format writes them.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::built_in;
use crate::model::Verdict;
use crate::model::report::{Head, Relative};
use crate::model::text::joined;
use crate::model::units::{self, count};

/// `115 AC, 2 WA`
pub fn verdict_counts<N: Copy + TryInto<u64>>(counts: &BTreeMap<Verdict, N>) -> String {
    joined(counts.iter().map(|(verdict, &number)| format!("{} {verdict}", count(number))), ", ")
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

/// `1.20 s, 60% of the limit`
pub fn share_of_limit(cpu_ns: u64, limit: Duration) -> String {
    let share = match 100 * u128::from(cpu_ns) / limit.as_nanos().max(1) {
        0 => "under 1% of".into(),
        100.. => "past".into(),
        percent => format!("{percent}% of"),
    };
    format!("{}, {share} the limit", units::time(cpu_ns))
}

/// What one of the problem's inputs is called.
pub fn input_noun(head: &Head) -> &'static str {
    built_in::problem(&head.problem).map_or("input", |problem| problem.domain.input_noun())
}
