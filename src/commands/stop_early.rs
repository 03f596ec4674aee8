//! Where each solver stops, when it is to stop at its first failure.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::model::report::{CaseResult, Evidence, SolverInfo};
use crate::model::{Case, Expectation, Verdict};
use crate::problem::Problem;

/// For each case, the scope within which a failure ends a solver's turn: the whole run or, where
/// there are points, a group that one failure decides. A case with no scope is always judged.
pub fn scopes(problem: &Problem, cases: &[Arc<Case>]) -> Vec<Option<usize>> {
    let Some(scoring) = &problem.scoring else { return vec![Some(0); cases.len()] };
    let skippable = scoring.skippable_cases();
    cases.iter().map(|case| skippable.get(&*case.name).copied()).collect()
}

/// The position of the earliest failure yet, by solver and scope.
#[derive(Default)]
pub struct EarliestFailures(HashMap<(usize, usize), usize>);

impl EarliestFailures {
    pub fn has_stopped(&self, solver: usize, scope: Option<usize>, position: usize) -> bool {
        scope.and_then(|scope| self.0.get(&(solver, scope))).is_some_and(|&first| first < position)
    }

    pub fn record(
        &mut self,
        solvers: &[SolverInfo],
        row: &[CaseResult],
        scope: usize,
        position: usize,
    ) {
        for (solver, (info, result)) in solvers.iter().zip(row).enumerate() {
            if is_decisive(info, result) {
                let first = self.0.entry((solver, scope)).or_insert(position);
                *first = position.min(*first);
            }
        }
    }

    /// Takes back what other workers judged past a failure, so that no report depends on how far
    /// they got. `rows` are by the position of their case.
    pub fn drop_later(
        &self,
        rows: &mut [(usize, Vec<CaseResult>)],
        failures: &mut Vec<Evidence>,
        scopes: &[Option<usize>],
    ) {
        let mut dropped = HashSet::new();
        for (position, row) in rows {
            let scope = scopes.get(*position).copied().flatten();
            for (solver, result) in row.iter_mut().enumerate() {
                if !result.not_run && self.has_stopped(solver, scope, *position) {
                    *result = CaseResult::not_run(&result.solver, &result.case);
                    dropped.insert((result.case.to_string(), result.solver.to_string()));
                }
            }
        }
        failures.retain_mut(|Evidence { case, outputs, .. }| {
            let before = outputs.len();
            outputs.retain(|output| !dropped.contains(&(case.clone(), output.solver.clone())));
            outputs.len() == before || outputs.iter().any(|output| output.verdict != Verdict::Ac)
        });
    }
}

/// A solver goes on past a failure that it is allowed, for as long as it still owes another.
fn is_decisive(solver: &SolverInfo, result: &CaseResult) -> bool {
    let is_met = |expected: &Expectation| {
        let has_verdict = expected.required.contains(&result.verdict);
        let has_message = |message| result.messages.contains(message);
        (expected.required.is_empty() && expected.message.is_none())
            || (expected.covers(&result.case)
                && (has_verdict || expected.required.is_empty())
                && expected.message.as_ref().is_none_or(has_message))
    };
    result.verdict.is_failure()
        && result.credit.is_none()
        && (solver.fails(result) || solver.expected.iter().all(is_met))
}
