//! What a search is given.

use crate::judge::{Judge, Plan, Progress};
use crate::model::Result;
use crate::problem::Problem;

/// Builds the programs of a plan.
pub trait Assembler: Sync {
    fn assemble(&self, plan: Plan) -> Result<Judge>;
}

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub problem: &'a Problem,
    pub judge: &'a Judge,
    /// The plan that `judge` came from, and the means to build others like it.
    pub plan: Plan<'a>,
    pub assembler: &'a dyn Assembler,
    pub progress: &'a dyn Progress,
    pub seed: u64,
}
