//! What `verify` warns of. None of these changes its exit code.

use crate::model::units::counted;
use crate::model::verdict::Verdict;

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
    #[error("the validators take an input of junk, so they show little about the tests")]
    ValidatorTakesJunk,
    #[error("{solver} takes {percent}% of the time limit on a test")]
    NarrowMargin { solver: String, percent: u64 },
    #[error("{solver} is accepted, and gets {verdict} on {}, {file}", new_input(*is_valid))]
    AcceptedFails { solver: String, verdict: Verdict, file: String, is_valid: bool },
    #[error("the accepted solutions disagree on {}, {file}", new_input(*is_valid))]
    AcceptedDisagree { file: String, is_valid: bool },
    #[error("{stage} stopped early: {cause}")]
    SearchStopped { stage: &'static str, cause: String },
    #[error(
        "{} may be missing; see under Strength what each input needs to be valid",
        counted(*.0, "test")
    )]
    DoubtfulWeaknesses(usize),
}

fn new_input(is_valid: bool) -> &'static str {
    if is_valid { "a new input" } else { "a new input that may be invalid" }
}
