//! The grammar: from text to a `Tree`. Hand-written specs and statements share all of it.
//!
//! A line is given one `spelling`. A `format` line pictures the input. Any other is split into
//! `tokens`, loses its `asides`, and is read by a `cursor` as `claims`: `chains` of `math`, or
//! `subjects` with their `traits`. A `spec_file` must be nothing else. In `prose`, the same claims
//! stand among words that lay the input out, and words that explain it.

mod asides;
mod bounds;
mod cells;
mod chains;
mod claims;
mod conditions;
mod counts;
mod cursor;
mod format;
mod glossary;
mod graphs;
mod letters;
mod math;
mod powers;
mod prose;
mod spec_file;
mod spelling;
mod subjects;
mod tokens;
mod traits;
mod vocabulary;

pub use self::format::{is_prose, subscripts};
pub use self::math::subscript;
pub use self::prose::statement;
pub use self::spec_file::{MAX_SPEC_BYTES, is_heading, spec_file};
