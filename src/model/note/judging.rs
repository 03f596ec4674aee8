//! Notes on how the judging went.

use std::time::Duration;

use crate::model::units::{self, counted};
use crate::model::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JudgingNote {
    #[error(
        "{0} gave one result from the fork server and another from a plain start, so only plain starts count; it may be random, near a limit, or have undefined behaviour"
    )]
    ServedDiffers(String),
    #[error(
        "on some cases, the checked build of {0} ran out of time or memory, so it checked less"
    )]
    NotSanitized(String),
    #[error("--sanitize does nothing for {0}, which is no source in C, C++ or Rust")]
    NoCheckedBuild(String),
    #[error("skipped {solver}: {reason}")]
    SkippedSolver { solver: String, reason: String },
    #[error("{0}; so inputs are not fully validated")]
    ValidatorUnavailable(String),
    #[error("the package's cases were not validated; `flipjudge verify` does that")]
    CasesNotValidated,
    #[error(
        "no solver printed anything; if they use files, by freopen, give --input-file and --output-file"
    )]
    NoOutput,
    #[error("the reference printed nothing on {}", counted(*.0, "case"))]
    EmptyAnswers(usize),
    #[error("cleaned {} saved with CRLF, a BOM or the like (see --verbatim)", counted(*.0, "case"))]
    Cleaned(usize),
    #[error("picked up {} from {folder}", counted(*count, "saved case"))]
    SavedCases { count: usize, folder: String },
    #[error(
        "the generator repeats itself: {} in {} runs; does it use its seed?",
        counted(*distinct, "distinct input"), units::count(*runs)
    )]
    GeneratorRepeats { distinct: u64, runs: u64 },
    #[error(
        "derived time limit {}: {} ({solver}) times {multiplier}, rounded up",
        units::span(*limit), units::time(*slowest_ns)
    )]
    DerivedTimeLimit { limit: Duration, slowest_ns: u64, solver: String, multiplier: f64 },
    #[error(
        "the package has no time limit, and no submission here to derive one from; using {}",
        units::span(*.0)
    )]
    DefaultTimeLimit(Duration),
    #[error(
        "{} case fails; if this is not `{problem}`, give --problem or --cases",
        if *all { "every" } else { "almost every" }
    )]
    MaybeAnotherProblem { problem: String, all: bool },
    #[error("every case fails; if they need a checker, give --checker or --problem")]
    MaybeNeedsChecker,
    #[error("{} in this run and not the baseline", counted(*.0, "result"))]
    NotInBaseline(usize),
    #[error("{} in the baseline and not this run", counted(*.0, "result"))]
    OnlyInBaseline(usize),
}

impl JudgingNote {
    /// A note, if half or more of a generator's inputs were ones that it had made before.
    pub fn of_repeats(distinct: u64, runs: u64) -> Option<Self> {
        (runs >= 10 && distinct * 2 <= runs).then_some(Self::GeneratorRepeats { distinct, runs })
    }
}

/// A reason to doubt a pass. Reports show it beside their conclusion.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Caveat {
    #[error(
        "a solver gets {verdict} on `{input}`, which is a bug unless the statement has a bound like `{bound}`; pasting it into `flipjudge add` would settle that"
    )]
    FailureBeyondSamples { input: String, verdict: Verdict, bound: String },
    #[error(
        "a solver gets {verdict} on `{input}`, but the statement gives no such limit and the judge may run PyPy; give {flag} to make that a failure"
    )]
    OverUnknownLimit { input: String, verdict: Verdict, flag: &'static str },
    #[error(
        "the checker {0} also accepts nonsense, so it may check nothing; is --checker-style right?"
    )]
    CheckerAcceptsNonsense(String),
    #[error(
        "the interactor {0} wrote an output file that nothing checked; if it should be, give --checker"
    )]
    InteractorOutputUnread(String),
    #[error("a tolerance of {0:e} accepts almost any number; did you mean {inverse:e}?", inverse = 1.0 / .0)]
    HugeTolerance(f64),
    #[error(
        "{folder} is judged as one program, which starts at {main} and does not use {unused}; to judge each, name the files"
    )]
    UnusedSources { folder: String, main: String, unused: String },
    #[error("`{0}` is the built-in solver, and not your file of that name; for that, write ./{0}")]
    FileNamedLikeBuiltIn(String),
}
