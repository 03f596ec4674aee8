//! From a page to its sections, to a syntax tree, to a spec. Nothing here does I/O.
//!
//! `page` finds the sections. The `grammar` reads them, or a hand-written spec, as a `tree`, and
//! `lower` ties its names to variables. The samples then check the result: a `spec_file` that they
//! break is an error, and among the `readings` of a statement they decide.

mod aligned;
mod grammar;
mod lower;
pub mod page;
mod readings;
mod spec_file;
#[cfg(test)]
mod tests;
mod tree;
pub mod wording;

pub use self::grammar::MAX_SPEC_BYTES;
pub use self::readings::read_statement;
pub use self::spec_file::{SpecError, read_spec};
