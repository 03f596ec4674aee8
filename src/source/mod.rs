//! A solver's syntax tree: its constants, and small edits of it. Nothing here does I/O.

mod constants;
mod tree;

pub use constants::{Constants, constants, literals};
pub use tree::{Grammar, Node, Tree};
