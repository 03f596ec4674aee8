//! What a comparison or a checker makes of an output.

#[derive(Clone, Debug, PartialEq)]
pub enum CheckResult {
    /// With what the checker said, if anything.
    Right(String),
    Wrong {
        why: String,
        diff: String,
    },
    /// A testlib checker found fault with the answer, or with itself.
    BadAnswer(String),
    /// The checker failed, so nothing is known about the output.
    Fault(String),
}

/// A result, with the credit that the checker gave. See `Marking` for what that means.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub result: CheckResult,
    pub credit: Option<f64>,
}

impl From<CheckResult> for Reply {
    fn from(result: CheckResult) -> Self {
        Self { result, credit: None }
    }
}

impl CheckResult {
    pub fn wrong(why: String) -> Self {
        Self::Wrong { why, diff: String::new() }
    }

    pub fn is_right(&self) -> bool {
        matches!(self, Self::Right(_))
    }
}
