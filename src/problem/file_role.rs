//! What a file near the solvers is taken for, and why.

/// `is_trusted` says that its name calls it an answer, and not just an output.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FileRole {
    #[error("the input of {0}")]
    Input(String),
    #[error("the answer to {0}, being named after its input")]
    Answer(String),
    #[error("in doubt, since a solver may have written it")]
    DoubtfulAnswer,
    #[error("unused, since its input has an answer with a more trusted name")]
    SecondAnswer { is_trusted: bool },
    #[error("unused, since it is named like an answer and no input goes with it")]
    NoInput { is_trusted: bool },
    #[error("unused, since it is named like an input and no answer goes with it")]
    NoAnswer,
    #[error("unused, since its name has no word for input or answer")]
    Unknown,
    #[error("unused, since a solver writes it")]
    OwnOutput,
    #[error("unused, since it is scratch and an editor keeps this source's cases")]
    Scratch,
    #[error("unused, since it is meant for {0}")]
    OthersInput(String),
    #[error("unused, since its input is")]
    AnswerLeftOut,
    #[error("unused, since nothing in the folder's name ties its cases to these solvers")]
    FolderOfCases,
    #[error("an editor's or a tool's file of this source's cases")]
    Stored,
    #[error("no case, but a form of a finding that fuzz kept")]
    Kept,
    #[error("not read, though it has keys like those of a judge's settings")]
    ForeignSettings,
    #[error("no case, but a statement")]
    Statement,
    #[error("no case, but a program")]
    Program,
    #[error("no case, by its name")]
    Other,
}

impl FileRole {
    pub fn looks_like_a_case(&self) -> bool {
        use FileRole::{NoAnswer, NoInput, Scratch, SecondAnswer, Unknown};
        matches!(self, SecondAnswer { .. } | NoInput { .. } | NoAnswer | Unknown | Scratch)
    }

    pub fn claims_to_be_right(&self) -> bool {
        matches!(self, Self::SecondAnswer { is_trusted: true } | Self::NoInput { is_trusted: true })
    }
}
