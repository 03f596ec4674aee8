//! How good or bad a thing looks. The text and the HTML each give a tone their own colour.

use crate::model::Verdict;
use crate::model::report::{CaseResult, SolverInfo, SpellingResult, Status, Student};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// Neither good nor bad, as with a failure that was meant to happen.
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Warn,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Good,
            Verdict::Unchecked | Verdict::Error => Self::Warn,
            _ => Self::Bad,
        }
    }

    pub fn of_result(solver: &SolverInfo, result: &CaseResult) -> Self {
        let is_expected = result.verdict.is_failure() && !solver.fails(result);
        if is_expected { Self::Plain } else { Self::of(result.verdict) }
    }

    pub fn of_status(status: Status) -> Self {
        match status {
            Status::Passed => Self::Good,
            Status::Failed => Self::Bad,
            Status::Fault | Status::Interrupted => Self::Warn,
        }
    }

    pub fn of_spelling(result: &SpellingResult) -> Self {
        if result.example.is_some() { Self::Bad } else { Self::Good }
    }

    pub fn of_student(student: &Student) -> Self {
        student.verdict.map_or(Self::Warn, Self::of)
    }
}
