//! Further valid inputs with their answers, for a diagnosis to try programs on.

use std::sync::OnceLock;

use super::candidate::{Candidate, Origin};
use super::harness::{Harness, Patience, setback_of};
use super::space::Space;
use crate::input::Scale;
use crate::judge::Worker;
use crate::model::{InputOrder, Result, Test};

/// A search has used the seed's first outputs of the generator.
const FIRST_OUTPUT: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Few values, and small ones.
    Small,
    /// Up to some dozens of values, of any magnitude.
    Any,
}

pub struct Sampler<'a> {
    harness: &'a Harness<'a>,
    space: Option<&'a Space<'a>>,
    listed: OnceLock<Vec<Vec<u8>>>,
}

impl<'a> Sampler<'a> {
    /// With no space, the inputs are the generator's or the built-in problem's.
    pub fn new(harness: &'a Harness<'a>, space: Option<&'a Space<'a>>) -> Self {
        Self { harness, space, listed: OnceLock::new() }
    }

    /// The test that the arguments decide: an edit of the input `near` where there is a spec, and else
    /// a fresh one. `None` if it is refused, or the reference does not answer it soon.
    pub fn test(
        &self,
        worker: &mut Worker,
        near: Option<&[u8]>,
        reach: Reach,
        index: u64,
    ) -> Result<Option<Test>> {
        let Some(Candidate { mut test, .. }) = self.candidate(worker, near, reach, index)? else {
            return Ok(None);
        };
        if setback_of(self.harness.setup.judge.validate(worker, &mut test))?.is_ok() {
            self.harness.answer(worker, &mut test, Patience::Short)?;
        }
        Ok(Some(test).filter(|test| test.answer.is_some()))
    }

    fn candidate(
        &self,
        worker: &mut Worker,
        near: Option<&[u8]>,
        reach: Reach,
        index: u64,
    ) -> Result<Option<Candidate>> {
        let (setup, seed) = (self.harness.setup, !self.harness.setup.seed);
        let input = match (self.space, &setup.judge.generator, setup.problem.helpers.domain) {
            (Some(space), ..) => {
                let scale = Scale::sampling(index, reach == Reach::Any);
                let drawn = space.generator.sample(seed, index, scale, near);
                return drawn.map(|drawn| space.candidate(drawn, Origin::Drawn(scale))).transpose();
            }
            (None, Some(generator), _) => {
                // `{size}` grows with the number of the output, so the small ones are the first.
                let nth = if reach == Reach::Small { index % 30 } else { FIRST_OUTPUT + index };
                setback_of(generator.generate(worker, seed.wrapping_add(index), nth))?.ok()
            }
            (None, None, Some(all)) => {
                let inputs = || all.inputs(InputOrder::Balanced(seed)).map(|it| it.input).collect();
                self.listed.get_or_init(inputs).get(index as usize % all.input_count()).cloned()
            }
            (None, None, None) => None,
        };
        let test = input.and_then(|input| setup.problem.test_of("", input).ok());
        Ok(test.map(|test| Candidate::given(test, Origin::Listed)))
    }
}
