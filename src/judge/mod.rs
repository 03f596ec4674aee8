//! Executes cases on workers and gives verdicts. `run`, `fuzz` and `bench` all judge through here.

mod assemble;
mod baseline;
mod execute;
mod helpers;
mod interactive;
mod outcome;
mod peers;
mod run;
mod time_limit;
mod workers;

use std::collections::HashSet;
use std::sync::Mutex;

pub use assemble::{Options, Role};
pub use baseline::changes_since;
pub use helpers::Helpers;
pub use outcome::Outcome;
pub use run::{Judged, Plan, run};
pub use time_limit::derive_time_limit;
pub use workers::{Flow, Progress, Worker, lock, spread};

use crate::check::{Checker, CheckerProgram};
use crate::model::report::Skipped;
use crate::model::{Expectation, Limits, Verdict};
use crate::solver::Solver;

/// Everything needed to give a verdict, built and ready.
pub struct Judge {
    pub solvers: Vec<Solver>,
    /// For each solver, what it is meant to get.
    pub expected: Vec<Vec<Expectation>>,
    /// A package's submissions that this machine can't run.
    pub skipped: Vec<Skipped>,
    pub helpers: Helpers,
    pub limits: Limits,
    pub options: Options,
    checker: Checker,
    interactor: Option<CheckerProgram>,
    /// The failures, by solver, that a plain start has shown not to be the fork server's doing.
    confirmed: Mutex<HashSet<(usize, Verdict)>>,
}

impl Judge {
    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn has_checker_program(&self) -> bool {
        matches!(self.checker, Checker::Programs(_))
    }
}
