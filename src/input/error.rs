//! A mistake at a place in a spec or an input.

use crate::model::text;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl Mistake {
    pub fn at(input: &[u8], offset: usize, cause: String) -> Self {
        let (line, column) = text::position(input, offset);
        Self { line, column, cause }
    }
}
