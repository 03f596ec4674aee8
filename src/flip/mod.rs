//! The built-in problem: POJ 1753, "Flip Game".
//!
//! A board has 4x4 pieces, black or white. A move turns over one piece and its neighbours above,
//! below, left and right. The answer is the fewest moves that leave one colour.

mod board;
mod error;
mod fixtures;
mod generate;
mod parse;
mod problem;
mod reference;
mod shrink;
mod solver;
#[cfg(test)]
mod tests;
pub(crate) mod variants;

pub use board::{Answer, Board, Move};
pub use error::ReadError;
pub use parse::ParseError;
pub use problem::FLIP_GAME;
pub use solver::Solver;
