//! What the user should know beside the verdicts. Every such sentence is worded here.

mod bench;
mod fuzz;
mod judging;
mod package;
mod problem;
mod statement;
mod verify;

pub use bench::BenchNote;
pub use fuzz::FuzzNote;
pub use judging::{Caveat, JudgingNote};
pub use package::PackageNote;
pub use problem::ProblemNote;
pub use statement::StatementNote;
pub use verify::VerifyNote;

/// `thiserror` supplies `Display` and `From`. A note is never returned as an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Note {
    #[error(transparent)]
    Problem(#[from] ProblemNote),
    #[error(transparent)]
    Statement(#[from] StatementNote),
    #[error(transparent)]
    Package(#[from] PackageNote),
    #[error(transparent)]
    Judging(#[from] JudgingNote),
    #[error(transparent)]
    Caveat(#[from] Caveat),
    #[error(transparent)]
    Fuzz(#[from] FuzzNote),
    #[error(transparent)]
    Bench(#[from] BenchNote),
    #[error(transparent)]
    Verify(#[from] VerifyNote),
}
