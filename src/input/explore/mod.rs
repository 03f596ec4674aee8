//! Makes valid inputs in other ways than by drawing them afresh: all of them in order, by editing
//! others, and in the shapes that make algorithms slow.

mod cells;
mod edit;
mod entry;
mod enumerate;
mod rounds;
mod split;
#[cfg(test)]
mod tests;
mod texts;
mod values;
mod worst;

pub use edit::{Constants, Edit};
pub use enumerate::{Enumerated, Enumerator};
pub use worst::WORST_CASES;
