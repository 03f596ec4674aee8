//! What a search wants.

use super::candidate::Origin;
use super::trial::{Run, Trial};
use crate::files;
use crate::judge::Flow;
use crate::model::Result;

pub trait Goal: Send {
    /// Is given every run, in order, until it says to stop.
    fn weigh(&mut self, run: Run) -> Result<Flow>;
}

/// Why a search for a failure ended early.
pub enum Stop {
    Failure(Box<Run>),
    /// Some program other than a solver failed. The input is given if it is worth keeping.
    Fault {
        cause: String,
        input: Option<Vec<u8>>,
    },
}

/// The first input on which a solver fails.
#[derive(Default)]
pub struct FirstFailure {
    pub stop: Option<Stop>,
}

impl Goal for FirstFailure {
    fn weigh(&mut self, run: Run) -> Result<Flow> {
        self.stop = Some(match (&run.trial, &run.candidate.origin) {
            (Trial::Failed(_), _) => Stop::Failure(Box::new(run)),
            (Trial::Fault(setback), Origin::Stored(case)) => {
                let cause = format!("on {}, {}", files::shown(case.origin()), setback.cause);
                Stop::Fault { cause, input: None }
            }
            (Trial::Fault(setback), _) => {
                let input = Some(run.candidate.test.input).filter(|input| !input.is_empty());
                Stop::Fault { cause: setback.cause.clone(), input }
            }
            _ => return Ok(Flow::Go),
        });
        Ok(Flow::Stop)
    }
}
