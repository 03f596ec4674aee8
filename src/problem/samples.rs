//! A problem's smallest cases, which show what its inputs and answers look like.

use std::borrow::Borrow;

use super::definition::Problem;
use crate::files;
use crate::model::{Case, Order, Test};

/// How many of a problem's cases, or of a generator's outputs, are learnt from; and their size in all.
pub const MAX_EXAMPLES: usize = 48;
pub const MAX_EXAMPLE_BYTES: usize = 4 << 20;
/// A larger case is too slow to run as a sample.
const MAX_SAMPLE_BYTES: u64 = 64 << 10;

/// Puts the smallest input first.
pub fn sort_by_size(cases: &mut [impl Borrow<Case>]) {
    cases.order_by_key(|case| files::size_of(&case.borrow().input));
}

impl Problem {
    /// The smallest of the wanted cases, as many as may be learnt from.
    pub(super) fn smallest_cases(&self, is_wanted: fn(&&Case) -> bool) -> Vec<&Case> {
        let mut cases = Vec::from_iter(self.cases.iter().map(|case| &**case).filter(is_wanted));
        sort_by_size(&mut cases);
        let mut bytes = 0;
        let fits = |case: &&Case| {
            bytes += files::size_of(&case.input);
            bytes <= MAX_EXAMPLE_BYTES as u64
        };
        cases.into_iter().take(MAX_EXAMPLES).take_while(fits).collect()
    }

    /// Its small cases, less any that can't be read. They are loaded once.
    pub fn samples(&self) -> &[Test] {
        self.samples.get_or_init(|| {
            let small = self.smallest_cases(|case| files::size_of(&case.input) <= MAX_SAMPLE_BYTES);
            small.into_iter().filter_map(|case| Some(self.load(case).ok()?.test)).collect()
        })
    }
}
