//! Inputs drawn at random from the spec, from tiny ones to the largest.

use super::proposal::{Proposal, Strategy};
use crate::input::Scale;
use crate::model::Result;
use crate::search::candidate::Origin;
use crate::search::space::Space;

pub struct Drawn<'a> {
    space: &'a Space<'a>,
    seed: u64,
    next: u64,
}

impl<'a> Drawn<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64) -> Self {
        Self { space, seed, next: 0 }
    }
}

impl Strategy for Drawn<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let (nth, scale) = (self.next, Scale::searching(self.next));
        self.next += 1;
        match self.space.generator.draw(self.seed, nth, scale) {
            Some(drawn) => self.space.candidate(drawn, Origin::Drawn(scale)).map(Proposal::Input),
            // A spec that gives nothing at the first try is taken to allow no input.
            None if nth == 0 => Err(self.space.format.unsatisfiable()),
            None => Ok(Proposal::Skip),
        }
    }

    fn share(&self) -> u64 {
        100
    }
}
