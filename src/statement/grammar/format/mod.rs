//! Lines that picture the input, such as `A_1 A_2 ... A_N`.
//!
//! A line is split into `words`. Its ranges are folded `across` the line and then `down` the page,
//! by comparing a range's first element with its last.

mod across;
mod down;
mod words;

pub use self::down::fold;
pub use self::words::{is_prose, subscripts};

use super::spelling::{ELLIPSIS, Piece};
use crate::input::Mistake;
use crate::statement::tree::Entry;

pub fn entry(line: Piece) -> Result<Entry, Mistake> {
    if line.text.chars().all(|letter| " :.・".contains(letter) || letter == ELLIPSIS) {
        return Ok(Entry::Dots(line.place()));
    }
    across::items(line).map(Entry::Line)
}
