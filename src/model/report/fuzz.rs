//! The results of `fuzz`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::head::{Head, Status, is_default};
use super::run::SolverInfo;
use crate::model::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FuzzReport {
    #[serde(flatten)]
    pub head: Head,
    /// The command that repeats the search.
    pub command: String,
    pub solvers: Vec<SolverInfo>,
    /// What outputs were checked against. Null: only crashes and limits were looked for.
    pub oracle: Option<String>,
    pub runs: u64,
    /// How many different inputs the runs had.
    pub distinct: u64,
    /// On how many of them outputs were checked. Absent if nothing could check them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub compared: Option<u64>,
    /// How many more inputs no solver was given, since a validator or the reference refused them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refused: u64,
    /// How many inputs the problem has, where that is known.
    pub possible: Option<u64>,
    pub elapsed_ns: u64,
    pub findings: Vec<Finding>,
    /// For each solver, unless the search ended early.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slowest: Vec<SlowestInput>,
    /// The lines of each solver's files that no input was seen to run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub never_ran: Vec<NeverRan>,
    /// With `--spellings`: spelling by spelling, one for each solver.
    pub spellings: Vec<SpellingResult>,
    /// Why the search could not go on: a generator, reference, validator or checker failed.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub solver: String,
    /// UNCHECKED: the solvers disagree, and there is no answer to say who is right.
    pub verdict: Verdict,
    /// The shrunk input. This and the next two are empty if the finding could not be saved.
    pub input_file: String,
    pub original_file: String,
    /// Whichever of the two the next `run` judges. It is empty for a guessed input, unless `--save`
    /// asked for a case.
    pub regression_file: String,
    /// The run, from 1, that found it.
    pub run: u64,
    /// The stored case that failed, if it was one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stored_case: Option<String>,
    /// What a generator program was given in that run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generator_seed: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub generator_size: Option<u64>,
    pub original_bytes: u64,
    pub shrunk_bytes: u64,
    pub attempts: u64,
    /// Shrinking stopped for want of attempts or time, not of ideas.
    pub cut_short: bool,
    /// The shrunk input is known to be valid.
    pub validated: bool,
    /// The input rests on a guess at the format or its rules, and no validator has seen it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guessed: bool,
    /// The guessed rules that every sample keeps and this input does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beyond_samples: Vec<String>,
    /// The statement's sentences that were not read. The input is valid only if it keeps them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread_sentences: Vec<String>,
    /// The failure did not come back every time.
    pub flaky: bool,
    /// The input has several tests, and the solver passes each of them alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub state_left_over: bool,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlowestInput {
    pub solver: String,
    pub cpu_ns: u64,
    /// Empty if it could not be saved. Without `--slowest` it is in the cache, until the next search.
    pub input_file: String,
    /// It was searched for, and its time is the median of a few further runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confirmed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NeverRan {
    pub solver: String,
    pub file: String,
    pub lines: Vec<usize>,
    /// How many runs were too long to follow to their end. Those may have reached the lines.
    pub untraced_runs: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpellingResult {
    pub spelling: String,
    pub solver: String,
    pub verdicts: BTreeMap<Verdict, u64>,
    /// The first case that failed.
    pub example: Option<Evidence>,
}

impl FuzzReport {
    pub fn finding_of(&self, solver: &SolverInfo) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.solver == solver.solver)
    }

    /// What a search showed of one solver. A disagreement is one solver's finding, but leaves the
    /// others unchecked too.
    pub fn verdict_of(&self, solver: &SolverInfo) -> Verdict {
        let disagree = self.findings.iter().any(|finding| finding.verdict == Verdict::Unchecked);
        match self.finding_of(solver) {
            Some(finding) => finding.verdict,
            None if solver.compile_error.is_some() => Verdict::Ce,
            None if self.fault.is_some() => Verdict::Error,
            None if disagree || self.oracle.is_none() || self.runs == 0 => Verdict::Unchecked,
            None if self.head.needs_checker.is_some() => Verdict::Unchecked,
            None => Verdict::Ac,
        }
    }

    pub fn status(&self) -> Status {
        let misread = self.spellings.iter().any(|result| result.example.is_some());
        let uncompiled = self.solvers.iter().any(|solver| solver.compile_error.is_some());
        if self.fault.is_some() || (self.runs == 0 && !uncompiled) {
            Status::Fault
        } else if misread || uncompiled || !self.findings.is_empty() {
            Status::Failed
        } else if self.head.needs_checker.is_some() && self.spellings.is_empty() {
            Status::Fault
        } else {
            Status::Passed
        }
    }
}
