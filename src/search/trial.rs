//! What came of trying one candidate.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::candidate::{Candidate, Origin};
use super::coverage::Novelty;
use super::pace::Size;
use crate::input::Document;
use crate::judge::Outcome;
use crate::model::{Hasher, HelperFailure, Trace, Verdict, units};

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
    /// By program, if it was traced.
    pub traces: Vec<Option<Trace>>,
}

/// What strategies are told of a run. It leaves out the input's bytes and the outputs, since it may
/// wait a long time for its turn.
pub struct Feedback {
    pub origin: Origin,
    pub document: Option<Arc<Document>>,
    pub hash: u128,
    pub size: Size,
    pub is_answered: bool,
    /// The verdict of the first solver that failed.
    pub failure: Option<Verdict>,
    pub setback: Option<HelperFailure>,
    /// A hash of the different lines of the answer, or else of the first solver's output.
    pub answer: Option<u128>,
    pub traces: Vec<Option<Trace>>,
    /// For each solver: its count of work or, if it can't be traced, its CPU time.
    pub work: Vec<u64>,
    /// The planner fills this in.
    pub novelty: Novelty,
}

impl Feedback {
    pub(super) fn of(run: &Run, hash: u128, size: Size) -> Self {
        let (test, outcomes) = (&run.candidate.test, run.trial.outcomes());
        let answer = test.answer.as_deref().or(outcomes.first().map(|it| it.stdout(test)));
        let lines = |text: &[u8]| {
            let lines =
                BTreeSet::from_iter(text.trim_ascii().split(|&byte| byte == b'\n').take(16));
            lines.into_iter().fold(0, |sum: u128, line| sum.wrapping_add(Hasher::of(line)))
        };
        let work = |(solver, outcome): (usize, &Outcome)| match run.traces.get(solver) {
            Some(Some(trace)) => trace.work,
            _ => units::nanos(outcome.usage().cpu) / 1000,
        };
        Self {
            origin: run.candidate.origin.clone(),
            document: run.candidate.document.clone(),
            hash,
            size,
            is_answered: run.candidate.test.answer.is_some(),
            failure: outcomes.iter().find(|it| is_failure(it)).map(|it| it.verdict),
            answer: answer.map(lines),
            traces: run.traces.clone(),
            work: outcomes.iter().enumerate().map(work).collect(),
            novelty: Novelty::None,
            setback: run.trial.setback().map(|setback| setback.kind),
        }
    }
}
