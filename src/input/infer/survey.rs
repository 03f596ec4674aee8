//! Measures each variable over the samples, and how it compares with the values before it.

use crate::input::document::{Document, Event};
use crate::input::expr::{Id, Values};
use crate::input::spec::{InputSpec, Kind};

/// A variable is compared with this many of the first values that it sees, and of the last.
const NEIGHBOURS: usize = 8;

/// A variable against an earlier one. Strings are compared by length.
pub struct Pair {
    pub other: Id,
    /// The least and greatest of the variable less the other.
    pub differences: (i128, i128),
    pub ever_equal: bool,
    pub always_double: bool,
    /// The greatest share of the other that the variable reaches, and the average.
    pub closest: f64,
    pub share: f64,
}

pub struct Survey {
    pub count: usize,
    pub least: i128,
    pub greatest: i128,
    /// The greatest that all the values have in common.
    pub divisor: i128,
    pub pairs: Vec<Pair>,
}

impl Survey {
    pub fn against(&self, other: Id) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.other == other)
    }
}

fn common_divisor(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}

pub fn survey(spec: &InputSpec, documents: &[Document]) -> Vec<Survey> {
    let blank = |id: Id| {
        let is_comparable = |&other: &Id| match spec.kind(other) {
            Kind::Repeat => spec.row_of(id) == Some(other),
            Kind::Choice => false,
            _ => spec.places(other) == spec.places(id) && spec.sees(id, other),
        };
        let mut others: Vec<Id> = (0..id).filter(is_comparable).collect();
        if others.len() > 2 * NEIGHBOURS {
            others.drain(NEIGHBOURS..others.len() - NEIGHBOURS);
        }
        let differences = (i128::MAX, i128::MIN);
        let pair = |other| Pair {
            other,
            differences,
            ever_equal: false,
            always_double: true,
            closest: 0.0,
            share: 0.0,
        };
        Survey {
            count: 0,
            least: i128::MAX,
            greatest: i128::MIN,
            divisor: 0,
            pairs: others.into_iter().map(pair).collect(),
        }
    };
    let mut surveys: Vec<Survey> = spec.ids().map(blank).collect();
    for document in documents {
        document.for_each(spec, |event, env| {
            let Event::Value(id, at) = event else { return };
            let (survey, value) = (&mut surveys[id], document.value(id, at));
            survey.count += 1;
            (survey.least, survey.greatest) = (survey.least.min(value), survey.greatest.max(value));
            survey.divisor = common_divisor(survey.divisor, value.abs());
            for pair in &mut survey.pairs {
                let other = env.get(pair.other).unwrap_or(0);
                pair.differences =
                    (pair.differences.0.min(value - other), pair.differences.1.max(value - other));
                pair.ever_equal |= value == other;
                pair.always_double &= value == 2 * other;
                let share = value as f64 / (other as f64).max(1.0);
                pair.closest = pair.closest.max(share);
                pair.share += (share - pair.share) / survey.count as f64;
            }
        });
    }
    surveys
}
