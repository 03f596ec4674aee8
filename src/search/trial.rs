//! What came of trying one candidate.

use std::sync::Arc;

use super::candidate::{Candidate, Origin};
use super::pace::Size;
use crate::input::Document;
use crate::judge::Outcome;
use crate::model::{HelperFailure, Verdict};

/// Where there are outcomes, there is one for each solver that was asked for.
pub enum Trial {
    /// A generator gave an input that was tried before.
    Repeated,
    /// A helper would not take an input that nobody vouches for.
    Refused(Setback),
    /// No solver crashed or broke a limit, but there is no answer to compare with. With no setback,
    /// the reference was not asked.
    Unanswered(Option<Setback>, Vec<Outcome>),
    Passed(Vec<Outcome>),
    Failed(Vec<Outcome>),
    /// A program other than a solver failed, on an input that it should have handled.
    Fault(Setback),
}

/// How a generator, validator, reference or checker failed.
#[derive(Clone, Debug)]
pub struct Setback {
    pub kind: HelperFailure,
    pub cause: String,
}

impl Trial {
    pub fn outcomes(&self) -> &[Outcome] {
        match self {
            Self::Unanswered(_, all) | Self::Passed(all) | Self::Failed(all) => all,
            Self::Repeated | Self::Refused(_) | Self::Fault(_) => &[],
        }
    }

    pub fn setback(&self) -> Option<&Setback> {
        match self {
            Self::Refused(setback) | Self::Fault(setback) => Some(setback),
            Self::Unanswered(setback, _) => setback.as_ref(),
            Self::Repeated | Self::Passed(_) | Self::Failed(_) => None,
        }
    }
}

/// A source that does not compile is reported once, not as a finding.
pub fn is_failure(outcome: &Outcome) -> bool {
    outcome.is_failure() && outcome.verdict != Verdict::Ce
}

/// One step of a search.
pub struct Run {
    /// From 0.
    pub index: u64,
    pub candidate: Candidate,
    pub trial: Trial,
}

/// What strategies are told of a run. It leaves out the input's bytes and the outputs, since it may
/// wait a long time for its turn.
pub struct Feedback {
    pub origin: Origin,
    pub document: Option<Arc<Document>>,
    pub hash: u128,
    pub size: Size,
    pub is_answered: bool,
    pub setback: Option<HelperFailure>,
}

impl Feedback {
    pub(super) fn of(run: &Run, hash: u128, size: Size) -> Self {
        Self {
            origin: run.candidate.origin.clone(),
            document: run.candidate.document.clone(),
            hash,
            size,
            is_answered: run.candidate.test.answer.is_some(),
            setback: run.trial.setback().map(|setback| setback.kind),
        }
    }
}
