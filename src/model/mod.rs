//! Shared data and units. Nothing here does I/O.

mod built_in;
mod case;
mod checking;
mod comparison;
mod error;
mod execution;
mod expectation;
mod note;
mod order;
pub mod pattern;
pub mod report;
pub mod score;
mod shard;
mod sync;
pub mod text;
mod trace;
pub mod units;
mod verdict;

pub use built_in::{BuiltInProblem, BuiltInSolver, Domain, Frame, InputOrder, Oracle, Picture};
pub use case::{Case, CaseOptions, Data, FileIo, Hasher, NamedInput, Test};
pub use checking::{Checker, Checking};
pub use comparison::{CheckerStyle, Comparison, Layout, Tolerance};
pub use error::{At, Error, HelperFailure, Parsed, Result, describe_io, nearest, suggestion};
pub use execution::{Execution, Exit, Limit, Limits, Ulimit, Usage};
pub use expectation::Expectation;
pub use note::{
    BenchNote, Caveat, FuzzNote, JudgingNote, Note, PackageNote, ProblemNote, StatementNote,
    VerifyNote,
};
pub use order::{Order, distinct, grouped, median};
pub use shard::Shard;
pub use sync::lock;
pub use trace::{Cap, CodeMap, Edit, Ending, SourceLine, Trace};
pub use verdict::Verdict;
