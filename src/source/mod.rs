//! What a solver's source shows: its words, its syntax tree, its constants, and small edits of it.
//! Nothing here does I/O.

mod constants;
mod edit;
pub mod scan;
mod schemata;
mod syntax;
mod tree;

pub use constants::constants;
pub use edit::{Edit, Kind, edits};
pub use schemata::Schemata;
pub use syntax::function_lines;
pub use tree::{Grammar, Node, Tree};
