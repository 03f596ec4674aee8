//! The built-in solvers, by name.

use super::board::{Answer, Board};
use super::error::ReadError;
use super::variants::{bit_list, bit_ring, pow_list, pow_ring};

/// A built-in solver.
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    name: &'static str,
    pub(crate) method: &'static str,
    /// Milliseconds on POJ in March 2009.
    pub(crate) time_in_2009: Option<u32>,
    solve: fn(&[u8]) -> Result<Answer, ReadError>,
}

const ALL: [Solver; 5] = [
    Solver {
        name: "pow-list",
        method: "search; array and pow; linked list",
        time_in_2009: Some(782),
        solve: pow_list::solve,
    },
    Solver {
        name: "bit-list",
        method: "search; XOR; linked list",
        time_in_2009: Some(157),
        solve: bit_list::solve,
    },
    Solver {
        name: "bit-ring",
        method: "search; XOR; ring buffer",
        time_in_2009: Some(32),
        solve: bit_ring::solve,
    },
    Solver {
        name: "pow-ring",
        method: "search; array and pow; ring buffer",
        time_in_2009: None,
        solve: pow_ring::solve,
    },
    Solver {
        name: "reference",
        method: "no search: chases the first row down",
        time_in_2009: None,
        solve: |input| {
            Board::parse(input).map(Board::answer).map_err(|error| ReadError(error.to_string()))
        },
    },
];

impl Solver {
    /// Every built-in solver, the three historical ones first.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The solver with this name, such as `bit-ring`.
    pub fn named(name: &str) -> Option<Self> {
        ALL.into_iter().find(|solver| solver.name == name)
    }

    /// Its name on the command line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Reads `input` with the solver's own reader, quirks included, and answers it.
    pub fn solve(&self, input: &[u8]) -> Result<Answer, ReadError> {
        (self.solve)(input)
    }

    #[cfg(test)]
    pub(crate) fn historical() -> impl Iterator<Item = Self> {
        ALL.into_iter().filter(|solver| solver.time_in_2009.is_some())
    }
}
