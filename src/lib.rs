//! A batch judge, fuzzer and timer for programming contest solutions.
//!
//! The product is the `flipjudge` command. As a library, the crate offers the problem that it
//! started from, POJ 1753 "Flip Game": the board, its parser and its solvers.
//!
//! ```
//! use flipjudge::{Answer, Board, Solver};
//!
//! let saved_on_windows = b"bwwb\r\nbbwb\r\nbwwb\r\nbwww\r\n";
//! assert_eq!(Board::parse(saved_on_windows)?.answer(), Answer::Moves(4));
//!
//! let bit_list = Solver::named("bit-list").unwrap();
//! assert_eq!(bit_list.solve(saved_on_windows)?, Answer::Impossible);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod build;
mod built_in;
mod check;
mod cli;
mod commands;
mod diagnose;
mod exec;
mod files;
mod flip;
#[cfg(any(test, feature = "unstable-fuzzing"))]
pub mod fuzz_targets;
mod input;
mod judge;
mod model;
mod problem;
mod report;
mod search;
mod source;
mod statement;
mod stats;
#[cfg(test)]
mod testing;

/// The `flipjudge` command. It is public only so that the binary can call it.
#[doc(hidden)]
pub use cli::main;
pub use flip::{Answer, Board, Move, ParseError, ReadError, Solver};
