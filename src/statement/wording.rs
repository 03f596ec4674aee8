//! What a page gives the grammar to read.

/// The parts of a statement that may say what an input is.
#[derive(Clone, Copy, Default)]
pub struct Wording<'a> {
    pub legend: &'a str,
    pub input: &'a str,
    pub constraints: &'a str,
}
