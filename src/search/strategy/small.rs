//! Every input, from the smallest up.

use super::proposal::{Proposal, Strategy};
use crate::input::{Enumerated, Enumerator};
use crate::model::Result;
use crate::search::candidate::Origin;
use crate::search::space::Space;

pub struct Small<'a> {
    space: &'a Space<'a>,
    enumerator: Enumerator<'a>,
}

impl<'a> Small<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        Self { space, enumerator: space.generator.enumerate() }
    }
}

impl Strategy for Small<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        Ok(match self.enumerator.next() {
            Enumerated::Input(document, input) => {
                Proposal::input(self.space.candidate((document, input), Origin::Enumerated)?)
            }
            Enumerated::Busy => Proposal::Skip,
            // A guess may leave valid inputs out.
            Enumerated::Complete if !self.space.format.spec.is_guessed() => Proposal::Complete,
            Enumerated::Complete | Enumerated::GaveUp => Proposal::Done,
        })
    }

    fn share(&self) -> u64 {
        30
    }
}
