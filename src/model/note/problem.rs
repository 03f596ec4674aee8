//! Notes on which problem and which cases were found.

use crate::model::units::counted;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ProblemNote {
    #[error("skipped, as no input or answer of a case: {0}")]
    SkippedFiles(String),
    #[error("not judged, though there seem to be cases in: {0}; --cases takes any")]
    SkippedFolders(String),
    #[error("not used, though named like an answer: {0}; -v shows each case's answer")]
    UnusedAnswers(String),
    #[error(
        "taken as an answer, though it may be a solver's own output: {0}; if it is right, name it like the input with .ans"
    )]
    DoubtfulAnswers(String),
    #[error(
        "not read, though it looks like another judge's settings: {0}; give its limits, checker and scores in flipjudge.toml"
    )]
    ForeignSettings(String),
    #[error("{file} {what}")]
    Unheeded { file: String, what: String },
    #[error("{file}: {role}")]
    Role { file: String, role: String },
    #[error(
        "not judging this folder but {problem}, since no solver is named; try `flipjudge run {solver}`"
    )]
    FolderNotJudged { problem: &'static str, solver: String },
    #[error(
        "not judging this folder but {problem}, since no solver is named; name one in {folders}"
    )]
    FoldersNotJudged { problem: &'static str, folders: String },
    /// `beside` and `solver` are empty, or start with a space.
    #[error(
        "no cases were found\n\
        looked in ./{beside}, and there in .cph/ and folders like tests/ or samples/\n\
        paste one with `flipjudge add{solver}`, save 1.in and 1.ans, or give --cases"
    )]
    NoCases { beside: String, solver: String },
    #[error("left out {} meant for {sources}; --cases takes any", counted(*count, "case"))]
    OthersCases { count: usize, sources: String },
    #[error(
        "not taken as an answer, since a solver writes it: {0}; if it is right, name it like the input with .ans"
    )]
    OwnOutput(String),
    #[error("ignored {0}, since another user owns it or anyone may write to it")]
    UntrustedSettings(String),
    #[error("{program} is not used: {problem} has its own reference")]
    ReferenceUnused { program: String, problem: &'static str },
    #[error("{file} is not used: {problem} has its own rules for inputs")]
    SpecUnused { file: String, problem: &'static str },
}

impl ProblemNote {
    /// Whether it is a reason to doubt a pass.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::UnusedAnswers(_)
                | Self::DoubtfulAnswers(_)
                | Self::ForeignSettings(_)
                | Self::Unheeded { .. }
        )
    }
}
