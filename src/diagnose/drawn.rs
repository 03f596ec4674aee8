//! A search's inputs, as inputs for a diagnosis.

use super::examples::Inputs;
use crate::judge::Worker;
use crate::model::{Result, Test};
use crate::search::{Reach, Sampler, Setup};

/// How many of the problem's own cases are among the similar inputs. They are sure to be valid.
const MAX_STORED: usize = 8;
/// Fresh inputs are numbered from here, so that none repeats a similar one.
const FIRST_FRESH: u64 = 1000;

pub struct Drawn<'a> {
    pub setup: Setup<'a>,
    pub sampler: &'a Sampler<'a>,
    /// The input that the search found.
    pub failing: Test,
}

impl Inputs for Drawn<'_> {
    fn failing(&self, _: &mut Worker) -> Result<Option<Test>> {
        Ok(Some(self.failing.clone()))
    }

    fn similar(&self, worker: &mut Worker, index: usize) -> Result<Option<Test>> {
        let problem = self.setup.problem;
        if let Some(case) = problem.cases.get(index).filter(|_| index < MAX_STORED) {
            return Ok(Some(problem.load(case)?.test).filter(|test| test.answer.is_some()));
        }
        let near = index.is_multiple_of(2).then_some(&self.failing.input[..]);
        let reach = if index % 8 < 6 { Reach::Small } else { Reach::Any };
        self.sampler.test(worker, near, reach, index as u64)
    }

    fn fresh(&self, worker: &mut Worker, failing: &[&Test], index: usize) -> Result<Option<Test>> {
        let near = failing.iter().cycle().nth(index / 3).filter(|_| index.is_multiple_of(3));
        let reach = if index.is_multiple_of(2) { Reach::Small } else { Reach::Any };
        let near = near.map(|test| &test.input[..]);
        self.sampler.test(worker, near, reach, FIRST_FRESH + index as u64)
    }

    fn is_search(&self) -> bool {
        true
    }
}
