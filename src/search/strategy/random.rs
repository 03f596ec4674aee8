//! Inputs that are drawn afresh from the spec: as they come, with special values put in, or as large
//! as can be.

use super::proposal::{Proposal, Strategy};
use crate::input::{Edit, Scale, WORST_CASES};
use crate::model::Result;
use crate::search::candidate::Origin;
use crate::search::space::Space;

pub struct Drawn<'a> {
    space: &'a Space<'a>,
    seed: u64,
    next: u64,
    /// What is done to each input.
    edit: Option<Edit<'a>>,
}

impl<'a> Drawn<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64, edit: Option<Edit<'a>>) -> Self {
        Self { space, seed, next: 0, edit }
    }
}

impl Strategy for Drawn<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let (nth, generator) = (self.next, &self.space.generator);
        self.next += 1;
        // Special values need a few others around them, and room to fit in.
        let scale = if self.edit.is_some() { Scale::editing(nth) } else { Scale::searching(nth) };
        let drawn = match (generator.draw(self.seed, nth, scale), self.edit) {
            // A spec that gives nothing at the first try is taken to allow no input.
            (None, None) if nth == 0 => return Err(self.space.format.unsatisfiable()),
            (Some((base, _)), Some(edit)) => generator.edit(self.seed, nth, scale, &base, edit),
            (drawn, _) => drawn,
        };
        Proposal::of(
            self.space,
            drawn,
            if self.edit.is_some() { Origin::Edited } else { Origin::Drawn(scale) },
        )
    }

    fn share(&self) -> u64 {
        match self.edit {
            // What fresh inputs find, they mostly find soon. A guess is left by steps, which take longer.
            None if self.next > 100 && !self.space.validity.is_guessed() => 50,
            None => 100,
            Some(Edit::Constants(_)) => 20,
            Some(_) => 30,
        }
    }
}

/// Inputs of tens or hundreds of values, many of them at the ends of their ranges. They are still
/// quick, yet large enough to pass a modulus, or a number that a program takes for infinity.
pub struct Medium<'a> {
    pub space: &'a Space<'a>,
    pub seed: u64,
    pub next: u64,
}

impl Strategy for Medium<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let (nth, generator) = (self.next, &self.space.generator);
        let scale = Scale::medium(nth);
        self.next += 1;
        let drawn = generator.draw_large(self.seed, nth, scale, true);
        let (base, edit) =
            (drawn.as_ref().filter(|_| nth % 3 != 2), Edit::Extremes((nth - nth / 3) as usize));
        let pushed = base.and_then(|(base, _)| generator.edit(self.seed, nth, scale, base, edit));
        Proposal::of(self.space, pushed.or(drawn), Origin::Drawn(scale))
    }

    fn share(&self) -> u64 {
        if self.next <= 30 { 50 } else { 25 }
    }

    fn first_run(&self) -> u64 {
        // These go beyond the samples, so they wait for the inputs that keep to them.
        if self.space.validity.is_guessed() { 110 } else { 30 }
    }
}

const FIRST_FEW: u64 = 4;

/// The largest inputs: random ones, and in turn each of the shapes that are known to be slow.
pub struct Largest<'a> {
    pub space: &'a Space<'a>,
    pub seed: u64,
    pub next: u64,
    /// The run of its first input, and how many runs apart the first few are.
    pub first_run: u64,
    pub gap: u64,
}

impl Strategy for Largest<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let (nth, generator, scale) = (self.next, &self.space.generator, Scale::LARGEST);
        self.next += 1;
        let drawn = generator.draw_large(self.seed, nth, scale, nth % 4 != 3);
        let shaped = drawn.as_ref().filter(|_| !nth.is_multiple_of(4)).and_then(|(base, _)| {
            let shape = (nth - 1 - nth / 4) as usize % WORST_CASES;
            generator.edit(self.seed, nth, scale, base, Edit::Worst(shape))
        });
        Proposal::of(self.space, shaped.or(drawn), Origin::Drawn(scale))
    }

    fn share(&self) -> u64 {
        // The first few are soon tried, whatever they cost. Then small inputs get most of the time.
        if self.next <= FIRST_FEW { 1000 } else { 50 }
    }

    fn first_run(&self) -> u64 {
        self.first_run + self.gap * self.next.min(FIRST_FEW)
    }
}
