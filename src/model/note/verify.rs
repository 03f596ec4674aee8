//! What `verify` warns of. None of these changes its exit code.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VerifyNote {
    #[error("these tests have the same input: {0}")]
    Duplicates(String),
    #[error("the statement, as it was read, does not allow {cases}; in {first}, at {cause}")]
    BreaksStatement { cases: String, first: String, cause: String },
    #[error("no test reaches these limits of the statement: {0}")]
    LimitsNotReached(String),
    #[error("the validators take an input with {0}, which the statement does not allow")]
    ValidatorIsLax(String),
    #[error("the validators refuse inputs with {0}, which the statement allows")]
    ValidatorIsStrict(String),
    #[error("{solver} takes {percent}% of the time limit on a test")]
    NarrowMargin { solver: String, percent: u64 },
    #[error("{solver} is accepted, and gets {verdict} on a new input, {file}")]
    AcceptedFails { solver: String, verdict: String, file: String },
    #[error("the edit of {file}:{line} is a weakness only if its input is valid")]
    DoubtfulWeakness { file: String, line: usize },
}
