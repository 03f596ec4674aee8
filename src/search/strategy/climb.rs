//! Climbs toward the input that takes the most work, by editing the best one so far.

use std::sync::Arc;

use super::proposal::{Proposal, Strategy};
use crate::input::{Document, Edit, Scale};
use crate::model::Result;
use crate::search::candidate::Origin;
use crate::search::space::Space;
use crate::search::trial::Feedback;

pub struct Climb<'a> {
    space: &'a Space<'a>,
    seed: u64,
    next: u64,
    /// For each solver, the most work so far and its input.
    best: Vec<(u64, Option<Arc<Document>>)>,
}

impl<'a> Climb<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64) -> Self {
        Self { space, seed, next: 0, best: Vec::new() }
    }
}

impl Strategy for Climb<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        self.next += 1;
        let (_, base) =
            self.best.get(self.next as usize % self.best.len().max(1)).unwrap_or(&(0, None));
        let edit = |base: &Arc<Document>| {
            self.space.generator.edit(self.seed, self.next, Scale::LARGEST, base, Edit::Any(&[]))
        };
        Proposal::of(self.space, base.as_ref().and_then(edit), Origin::Edited)
    }

    /// An input that is as good replaces the best too, so that the climb can cross a plateau.
    fn observe(&mut self, feedback: &Feedback) {
        self.best.resize(self.best.len().max(feedback.work.len()), (0, None));
        for (best, &work) in self.best.iter_mut().zip(&feedback.work) {
            if work >= best.0 && feedback.document.is_some() {
                *best = (work, feedback.document.clone());
            }
        }
    }

    fn share(&self) -> u64 {
        150
    }

    fn first_run(&self) -> u64 {
        24
    }
}
