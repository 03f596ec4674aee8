//! The inputs that the problem itself gives: its cases, its generator's outputs, or all that it has.

use std::sync::Arc;
use std::time::Instant;

use super::proposal::{FIRST, Proposal, Strategy};
use crate::model::{Case, Domain, InputOrder, NamedInput, Result};
use crate::problem::{Problem, Validation};
use crate::search::candidate::{Candidate, Origin};
use crate::search::space::Space;

/// This many stored cases are tried however long they take.
const ALWAYS_TRIED: usize = 20;

pub struct Stored<'a> {
    pub problem: &'a Problem,
    /// What gives a case its parsed form, for other strategies to edit.
    pub space: Option<&'a Space<'a>>,
    pub cases: &'a [Arc<Case>],
    /// A package's many large cases must leave time for a search.
    pub deadline: Option<Instant>,
    pub next: usize,
}

impl Strategy for Stored<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let is_late =
            self.next >= ALWAYS_TRIED && self.deadline.is_some_and(|it| Instant::now() > it);
        let Some(case) = self.cases.get(self.next).filter(|_| !is_late) else {
            return Ok(Proposal::Done);
        };
        self.next += 1;
        let mut test = self.problem.load(case)?.test;
        test.validated |= self.problem.helpers.validation == Validation::GeneratedOnly;
        let document = self.space.and_then(|space| space.generator.read(&test.input)).map(Arc::new);
        Ok(Proposal::input(Candidate {
            document,
            ..Candidate::given(test, Origin::Stored(Arc::clone(case)))
        }))
    }

    fn share(&self) -> u64 {
        FIRST
    }
}

/// The generator's outputs of these numbers.
pub struct Generated(pub std::ops::Range<u64>);

impl Strategy for Generated {
    fn propose(&mut self) -> Result<Proposal> {
        Ok(self.0.next().map_or(Proposal::Done, Proposal::Generate))
    }

    /// As much as all the strategies that may help it.
    fn share(&self) -> u64 {
        300
    }
}

/// Every input of a built-in problem, such as Flip Game's boards.
pub struct Listed<'a> {
    problem: &'a Problem,
    inputs: std::vec::IntoIter<NamedInput>,
}

impl<'a> Listed<'a> {
    pub fn new(problem: &'a Problem, domain: &dyn Domain, seed: u64) -> Self {
        let inputs: Vec<NamedInput> = domain.inputs(InputOrder::Revealing(seed)).collect();
        Self { problem, inputs: inputs.into_iter() }
    }
}

impl Strategy for Listed<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let Some(named) = self.inputs.next() else { return Ok(Proposal::Complete) };
        let test = self.problem.test_of(&named.name, named.input)?;
        Ok(Proposal::input(Candidate::given(test, Origin::Listed)))
    }

    fn share(&self) -> u64 {
        100
    }
}
