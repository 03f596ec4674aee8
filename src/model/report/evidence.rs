//! What a person needs to understand a failing case.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::head::is_default;
use crate::model::{Limit, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub case: String,
    pub input: String,
    pub answer: Option<String>,
    /// One for each solver that ran, right or wrong.
    pub outputs: Vec<Output>,
}

impl Evidence {
    /// Two solvers disagree, so the second's `detail` and `diff` only mirror the first's.
    pub fn is_one_against_one(&self) -> bool {
        let differs = |one: &Output| one.verdict == Verdict::Unchecked && !one.detail.is_empty();
        self.outputs.len() == 2 && self.outputs.iter().all(differs)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub solver: String,
    pub verdict: Verdict,
    /// Why, in a sentence.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
    pub stdout: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: String,
    /// Lines marked `-` (answer), `+` (output) or with a space (both).
    #[serde(default, skip_serializing_if = "is_default")]
    pub diff: String,
    /// Lines marked `<` (from the interactor) or `>` (from the solver).
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialogue: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub subtest: Option<Subtest>,
    /// The limit that stopped the solver. It is not stored, so a saved report has none.
    #[serde(skip)]
    pub limit: Option<Limit>,
}

/// The test that failed, of several in one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subtest {
    /// From 1.
    pub number: usize,
    pub of: usize,
    pub input: String,
}

/// Keeps the evidence of the first few cases of each kind of failure, in whatever order they come,
/// so that a report stays small and is the same for any number of jobs or shards.
#[derive(Default)]
pub struct EvidenceSampler(BTreeMap<FailureKind, BTreeMap<usize, Arc<Evidence>>>);

/// A kind of failure: the solver, the verdict, and whether the solver was meant to get it.
pub type FailureKind = (usize, Verdict, bool);

impl EvidenceSampler {
    const PER_KIND: usize = 50;

    /// Calls `evidence` only if the case at `position` earns a place.
    pub fn offer(
        &mut self,
        position: usize,
        mut kinds: Vec<FailureKind>,
        evidence: impl FnOnce() -> Evidence,
    ) {
        kinds.retain(|kind| {
            self.0.get(kind).is_none_or(|kept| {
                kept.len() < Self::PER_KIND || kept.keys().next_back() > Some(&position)
            })
        });
        if kinds.is_empty() {
            return;
        }
        let evidence = Arc::new(evidence());
        for kind in kinds {
            let kept = self.0.entry(kind).or_default();
            kept.insert(position, Arc::clone(&evidence));
            if kept.len() > Self::PER_KIND {
                kept.pop_last();
            }
        }
    }

    pub fn into_vec(self) -> Vec<Evidence> {
        let mut in_order = BTreeMap::new();
        in_order.extend(self.0.into_values().flatten());
        in_order.into_values().map(Arc::unwrap_or_clone).collect()
    }
}
