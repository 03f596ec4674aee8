//! What the searches of `verify` share.

use std::path::PathBuf;
use std::sync::Arc;

use super::clock::Clock;
use crate::commands::session::Session;
use crate::judge::{Judge, Plan, Role};
use crate::model::{Case, Result};
use crate::problem::{Entry, InputFormat};
use crate::search::Setup;

pub const ROLES: [Role; 3] = [Role::Generator, Role::Validator, Role::Reference];
/// So many tests are edited to make new inputs.
const MAX_EXAMPLES: usize = 24;

pub struct Searches<'a> {
    pub session: &'a Session<'a>,
    pub clock: Clock<'a>,
    /// The accepted solutions that pass every test, the quick ones first.
    pub accepted: Vec<Entry>,
    /// The usual plan, under the time limit that the solutions were judged by.
    pub plan: Plan<'a>,
    pub format: Option<InputFormat>,
    /// Small valid tests, the smallest first.
    pub small_cases: Vec<Arc<Case>>,
    /// Where new inputs are kept.
    pub folder: PathBuf,
}

/// At most `most` of the items, evenly spaced. The smallest tests alone are often all of one kind.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|place| items[place * items.len() / count].clone()).collect()
}

impl Searches<'_> {
    /// A few small tests for a search to start from.
    pub fn examples(&self) -> Vec<Arc<Case>> {
        spread(&self.small_cases, MAX_EXAMPLES)
    }

    pub fn setup<'s>(&'s self, judge: &'s Judge, entries: &'s [Entry]) -> Setup<'s> {
        Setup { progress: &self.clock, ..self.session.setup(judge, Plan { entries, ..self.plan }) }
    }

    pub fn judge(&self, entries: &[Entry], roles: &[Role]) -> Result<Judge> {
        self.session.assemble(Plan { entries, roles, ..self.plan })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_comes_from_the_whole_list() {
        assert_eq!(spread(&[1, 2, 3, 4, 5, 6, 7], 3), [1, 3, 5]);
        assert_eq!(spread(&[1, 2], 3), [1, 2]);
        assert!(spread::<u8>(&[], 3).is_empty());
    }
}
