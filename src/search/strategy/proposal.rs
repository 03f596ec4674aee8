//! What a strategy is.

use crate::input::Document;
use crate::model::Result;
use crate::search::candidate::{Candidate, Origin};
use crate::search::space::Space;
use crate::search::trial::Feedback;

pub enum Proposal {
    Input(Box<Candidate>),
    /// The generator's output of this number. A worker runs the generator.
    Generate(u64),
    /// Nothing this time.
    Skip,
    /// Nothing ever again.
    Done,
    /// Every valid input has been proposed.
    Complete,
}

impl Proposal {
    pub fn input(candidate: Candidate) -> Self {
        Self::Input(Box::new(candidate))
    }

    /// An input that was made from the spec, if one could be.
    pub fn of(space: &Space, made: Option<(Document, Vec<u8>)>, origin: Origin) -> Result<Self> {
        made.map_or(Ok(Self::Skip), |made| space.candidate(made, origin).map(Self::input))
    }
}

/// A strategy with this share goes before all the others.
pub const FIRST: u64 = u64::MAX;

pub trait Strategy: Send {
    fn propose(&mut self) -> Result<Proposal>;

    /// Is told how each run went, whichever strategy proposed it, in an order that the seed decides.
    fn observe(&mut self, _feedback: &Feedback) {}

    /// Its share of the work, beside the other strategies'.
    fn share(&self) -> u64;

    /// It waits for this run, unless the others have nothing to propose.
    fn first_run(&self) -> u64 {
        0
    }
}
