//! The results of `verify`.

use serde::{Deserialize, Serialize};

use super::fuzz::{Finding, SlowestInput};
use super::head::{Head, Status};
use super::run::RunReport;
use crate::model::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VerifyReport {
    #[serde(flatten)]
    pub head: Head,
    /// How many tests the problem has.
    pub cases: usize,
    pub validity: TestValidity,
    /// The solutions on the tests. Null if they could not be judged.
    pub solutions: Option<RunReport>,
    /// Group by group, one for each value of the input.
    pub ranges: Vec<ValueRange>,
    /// Null if no solution could be edited.
    pub strength: Option<Strength>,
    /// Each has an input of its own.
    pub weaknesses: Vec<Weakness>,
    /// On how many new inputs the accepted solutions were compared with each other.
    pub compared: u64,
    /// New inputs on which an accepted solution fails.
    pub findings: Vec<Finding>,
    pub slowest: Vec<SlowestInput>,
    /// What was not checked, or not to its end, and why.
    pub not_reached: Vec<String>,
    /// Why there is no verdict on the problem.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestValidity {
    /// The input validators that ran, or else the spec that stood in for them.
    pub validators: Vec<String>,
    /// How many tests they saw.
    pub checked: usize,
    pub invalid: Vec<Flaw>,
    /// How many of the package's deliberately invalid or valid inputs and outputs were tried.
    pub validator_tests: usize,
    /// Those of them that a validator got wrong.
    pub misjudged: Vec<Flaw>,
    /// The validators take an input that no problem allows.
    #[serde(default)]
    pub takes_junk: bool,
    /// Each list names tests with the same input.
    pub duplicates: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub case: String,
    pub detail: String,
}

/// The numbers are text, since they may not fit a JSON number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueRange {
    /// Empty if the problem has no groups.
    pub group: String,
    /// `|S|` is the length of `S`.
    pub name: String,
    pub least: String,
    pub most: String,
    /// By the statement, for the whole problem.
    pub least_allowed: Option<String>,
    pub most_allowed: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// The solution that was edited.
    pub solver: String,
    /// How many edits were built and tried. The next three counts are among them.
    pub edits: usize,
    /// They fail some test.
    pub caught: usize,
    /// They were right on every new input that they were given.
    pub never_failed: usize,
    /// They pass the small tests, and fail on a weakness's input.
    pub newly_caught: usize,
    /// How many new inputs each edit that never failed was given.
    pub inputs: usize,
}

/// An edit of an accepted solution that passes every test, and an input on which it fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weakness {
    pub file: String,
    pub line: usize,
    /// The whole line as it is, and as changed.
    pub source: String,
    pub edit: String,
    /// What the edit gets on the input.
    pub verdict: Verdict,
    pub detail: String,
    /// The answer lies beside it, as `.ans`. Empty if it could not be saved.
    pub input_file: String,
    /// The start of the input.
    pub input: String,
    /// Nothing casts doubt on the input: `assumed` is empty.
    pub validated: bool,
    /// What has to hold for the input to be valid.
    pub assumed: Vec<String>,
}

impl VerifyReport {
    pub fn status(&self) -> Status {
        let judged = self.solutions.as_ref().map_or(Status::Fault, RunReport::status);
        let is_flawed = !self.validity.invalid.is_empty()
            || !self.validity.misjudged.is_empty()
            || self.weaknesses.iter().any(|weakness| weakness.validated);
        match judged {
            _ if is_flawed => Status::Failed,
            Status::Passed if self.fault.is_some() => Status::Fault,
            other => other,
        }
    }
}
