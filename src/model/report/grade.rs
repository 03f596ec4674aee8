//! The results of `grade`.

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::head::{Head, Status, is_default};
use super::result::CaseResult;
use super::scores::SolverScore;
use crate::model::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeReport {
    #[serde(flatten)]
    pub head: Head,
    pub cases: usize,
    pub students: Vec<Student>,
    /// One for each student, in order.
    pub scores: Vec<SolverScore>,
    /// Student by student, for those whose programs were built or failed to be.
    pub results: Vec<CaseResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// Unique in the class.
    pub name: String,
    /// What was handed in.
    pub file: String,
    /// ERROR if any case has it, else the first that is not AC, else AC. Null: nothing was run.
    pub verdict: Option<Verdict>,
    /// Why, unless AC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
    /// Why the teacher should look at this row before trusting it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub review: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub compile_error: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_failure: Option<Evidence>,
}

impl GradeReport {
    pub fn rows(&self) -> impl Iterator<Item = (&Student, &SolverScore)> + Clone {
        self.students.iter().zip(&self.scores)
    }

    /// How many students have no score that can be relied on.
    pub fn ungraded(&self) -> usize {
        self.scores.iter().filter(|score| score.score.is_none() || score.fault.is_some()).count()
    }

    pub fn status(&self) -> Status {
        let passed = |(student, score): (&Student, &SolverScore)| student.passed(score);
        if self.ungraded() > 0 || self.results.is_empty() {
            Status::Fault
        } else if self.rows().all(passed) {
            Status::Passed
        } else {
            Status::Failed
        }
    }
}

impl Student {
    /// The detail, after any reasons for a review.
    pub fn reason(&self) -> String {
        let doubts = self.review.iter().map(|doubt| format!("REVIEW: {doubt}"));
        let detail = (!self.detail.is_empty()).then(|| self.detail.clone());
        Vec::from_iter(doubts.chain(detail)).join("; ")
    }

    pub fn passed(&self, score: &SolverScore) -> bool {
        self.verdict == Some(Verdict::Ac) && score.unmet.is_empty()
    }
}
