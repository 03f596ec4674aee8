//! What a valid input is. Nothing here does I/O or runs a program.
//!
//! An `InputSpec` is a layout and rules. It is read from a statement's words, or
//! guessed from samples or a generator's outputs (`infer`), and it has three uses: to `generate`
//! inputs, to `validate` them, and to `shrink` one that fails.
//!
//! Each rule has an origin, so a guess is never taken for a fact. `guess` relaxes guessed rules by
//! steps, and `probe` asks a validator how far they can go.

pub mod bounds;
mod check;
mod clause;
mod complete;
pub mod document;
mod env;
mod error;
mod explore;
pub mod expr;
mod extremes;
mod generate;
mod guess;
mod infer;
mod print;
mod probe;
mod property;
pub mod read;
mod rounds;
mod shrink;
mod spacing;
pub mod spec;
#[cfg(test)]
pub mod tests;
pub mod validate;

pub use document::Document;
pub use error::Mistake;
pub use explore::{Constants, Edit, Enumerated, Enumerator, WORST_CASES};
pub use extremes::Extremes;
pub use generate::{Generator, Scale};
pub use print::{INDEX_LETTERS, UNREAD};
pub use shrink::{Attempts, Guide, shrink};
pub use spec::InputSpec;
