//! Notes on what was taken from a problem's statement.

use crate::model::units::counted;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StatementNote {
    #[error("taken from {file}: {facts}")]
    Taken { file: String, facts: String },
    #[error("only a checker can tell a wrong output, since {file} says: {words}")]
    NeedsChecker { file: String, words: String },
    #[error("in {file}, {doubt}")]
    Doubt { file: String, doubt: String },
    #[error("{file} is not used: {cause}")]
    Unused { file: String, cause: String },
    #[error(
        "left out {} of {file}, where nothing parts the input from the answer; save the page as HTML, or paste each part into `flipjudge add`",
        counted(*count, "sample")
    )]
    UnpartedSamples { file: String, count: usize },
}

impl StatementNote {
    pub fn is_warning(&self) -> bool {
        matches!(self, Self::NeedsChecker { .. } | Self::UnpartedSamples { .. })
    }
}
