//! What a strategy is.

use crate::model::Result;
use crate::search::candidate::Candidate;
use crate::search::trial::Feedback;

pub enum Proposal {
    Input(Candidate),
    /// The generator's output of this number. A worker runs the generator.
    Generate(u64),
    /// Nothing this time.
    Skip,
    /// Nothing ever again.
    Done,
    /// Every valid input has been proposed.
    Complete,
}

/// A strategy with this share goes before all the others.
pub const FIRST: u64 = u64::MAX;

pub trait Strategy: Send {
    fn propose(&mut self) -> Result<Proposal>;

    /// Is told how each run went, whichever strategy proposed it, in an order that the seed decides.
    fn observe(&mut self, _feedback: &Feedback) {}

    /// Its share of the work, beside the other strategies'.
    fn share(&self) -> u64;
}
