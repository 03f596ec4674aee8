//! The built-in problem: POJ 1753, "Flip Game".
//!
//! A board has 4x4 pieces, black or white. A move turns over one piece and its neighbours above,
//! below, left and right. The answer is the fewest moves that leave one colour.

mod board;
pub mod fixtures;
pub mod generate;
mod parse;
mod reference;
mod solver;
#[cfg(test)]
mod tests;
mod variants;

pub use board::{Answer, Board, Move};
pub use parse::ParseError;
pub use solver::{ReadError, Solver};

/// The problem's name, on the command line and in reports.
pub const NAME: &str = "flip-game";
