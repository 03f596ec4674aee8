//! One solver's result on one case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::head::is_default;
use crate::model::Verdict;

/// How an output with no answer compares with the other solvers' outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Peers {
    Agree,
    Differ,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub solver: Arc<str>,
    pub case: Arc<str>,
    pub verdict: Verdict,
    pub cpu_ns: u64,
    pub wall_ns: u64,
    pub memory_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub peers: Option<Peers>,
    /// Those of the solver's expected messages that the checker gave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub messages: Vec<String>,
    /// What the checker gave: a share of the case's points or, if they have no ceiling, the points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub credit: Option<f64>,
    /// The solver had stopped at an earlier failure. The verdict is then UNCHECKED.
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_run: bool,
}

impl CaseResult {
    pub fn not_run(solver: &Arc<str>, case: &Arc<str>) -> Self {
        Self { solver: solver.clone(), case: case.clone(), not_run: true, ..Self::default() }
    }

    /// It ran, and was checked neither against an answer nor against another solver.
    pub fn is_unchecked(&self) -> bool {
        self.verdict == Verdict::Unchecked && self.peers.is_none() && !self.not_run
    }
}
