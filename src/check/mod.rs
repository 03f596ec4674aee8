//! Is this output right?

mod compare;
mod diff;
mod number;
mod program;

pub use compare::compare;
pub use program::CheckerProgram;

use crate::model::{Comparison, Result, Test};
use crate::solver::Runner;

#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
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

impl Ruling {
    /// For a check in which the answer was only some solver's output.
    pub fn distrusting_the_answer(self) -> Self {
        match self {
            Self::BadAnswer(why) => Self::Wrong { why, diff: String::new() },
            other => other,
        }
    }
}

pub enum Checker {
    Compare(Comparison),
    /// Every one of these must accept.
    Programs(Vec<CheckerProgram>),
}

impl Checker {
    pub fn check(
        &self,
        runner: &mut Runner,
        test: &Test,
        answer: &[u8],
        output: &[u8],
    ) -> Result<Ruling> {
        let programs = match self {
            Self::Compare(usual) => {
                return Ok(compare(test.options.comparison.unwrap_or(*usual), answer, output));
            }
            Self::Programs(programs) => programs,
        };
        let mut ruling = Ruling::Fault("there is no checker".into());
        for program in programs {
            ruling = program.check(runner, test, answer, output)?;
            if !matches!(ruling, Ruling::Right(_)) {
                break;
            }
        }
        Ok(ruling)
    }
}
