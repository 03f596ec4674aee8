//! What makes one failure the same bug as another.

use std::path::PathBuf;

use super::harness::Harness;
use super::trial::is_failure;
use crate::check::trace::Located;
use crate::judge::{Outcome, Worker};
use crate::model::{Exit, Result, Test, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub solver: usize,
    pub verdict: Verdict,
    /// For a crash: the signal or the exit code.
    exit: Option<Exit>,
    /// For a crash, where a trace says: the kind of exception or of undefined behaviour, and its line.
    exception: Option<String>,
    line: Option<(PathBuf, usize)>,
}

fn exit_of(outcome: &Outcome) -> Option<Exit> {
    outcome.execution.as_ref().map(|it| it.exit).filter(|_| outcome.verdict == Verdict::Re)
}

impl Failure {
    pub(super) fn unlocated(solver: usize, outcome: &Outcome) -> Self {
        Self {
            solver,
            verdict: outcome.verdict,
            exit: exit_of(outcome),
            exception: None,
            line: None,
        }
    }

    pub(super) fn of(
        harness: &Harness,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        outcome: &Outcome,
    ) -> Result<Self> {
        let located = match outcome.verdict {
            Verdict::Re => locate(harness, worker, solver, test, outcome)?,
            _ => None,
        };
        // What follows the kind, such as an index, changes as the input shrinks.
        let kind = |message: &str| {
            message.chars().take_while(|&c| c != ':' && c != '-' && !c.is_ascii_digit()).collect()
        };
        Ok(Self {
            exception: located.as_ref().map(|it| kind(&it.message)),
            line: located.and_then(|it| it.place),
            ..Self::unlocated(solver, outcome)
        })
    }

    /// Only the checked build fails.
    pub(super) fn needs_sanitizers(&self) -> bool {
        self.exit == Some(Exit::Code(0))
    }

    /// Whether this outcome of the same solver is the same bug.
    pub(super) fn is_like(
        &self,
        harness: &Harness,
        worker: &mut Worker,
        test: &Test,
        outcome: &Outcome,
    ) -> Result<bool> {
        if !is_failure(outcome) || outcome.verdict != self.verdict || exit_of(outcome) != self.exit
        {
            return Ok(false);
        }
        Ok(self.exception.is_none()
            || Self::of(harness, worker, self.solver, test, outcome)? == *self)
    }
}

/// A program with no stack trace of its own is run from its checked build, which has one.
fn locate(
    harness: &Harness,
    worker: &mut Worker,
    solver: usize,
    test: &Test,
    outcome: &Outcome,
) -> Result<Option<Located>> {
    let Some(program) = harness.setup.judge.solvers[solver].own_program() else { return Ok(None) };
    let checked = program.has_checked_build().then(|| harness.checked()).flatten();
    match checked.and_then(|checked| Some((checked, checked.position_of(&program.name)?))) {
        Some((checked, index)) => {
            Ok(checked.judge_one(worker, index, &mut test.clone(), 1)?.crash_in(program))
        }
        None => Ok(outcome.crash_in(program)),
    }
}
