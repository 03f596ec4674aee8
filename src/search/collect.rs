//! The search for many varied inputs with their answers, on which to tell programs apart.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::candidate::{Candidate, Origin};
use super::engine::{Budget, Search};
use super::goal::{Aim, Goal};
use super::harness::Harness;
use super::setup::Setup;
use super::space::Space;
use super::strategy::{self, Generated, Stored, Strategy};
use super::trial::{Run, Trial};
use crate::judge::Flow;
use crate::model::{Case, Result};

const MAX_BYTES: usize = 64 << 20;

/// The new inputs that the solvers pass.
struct Collection<'a> {
    /// Whether so many inputs will do.
    is_enough: &'a (dyn Fn(usize) -> bool + Sync),
    all: Vec<Candidate>,
    bytes: usize,
}

impl Goal for Collection<'_> {
    fn weigh(&mut self, Run { candidate, trial, .. }: Run) -> Result<Flow> {
        let size = candidate.test.input.len() + candidate.test.answer.as_ref().map_or(0, Vec::len);
        let is_new = !matches!(candidate.origin, Origin::Stored(_));
        if is_new && matches!(trial, Trial::Passed(_)) && self.bytes + size <= MAX_BYTES {
            self.bytes += size;
            self.all.push(Candidate { document: None, ..candidate });
        }
        Ok(if (self.is_enough)(self.all.len()) { Flow::Stop } else { Flow::Go })
    }
}

/// The inputs come in the order of their runs. Some are edits of the `cases`. Once it has the
/// `least` number of them, the search ends at the `soonest` time and not at the budget's.
pub fn collect<'a>(
    harness: &'a Harness<'a>,
    space: Option<&'a Space<'a>>,
    cases: &'a [Arc<Case>],
    budget: Budget,
    (least, soonest): (usize, Duration),
) -> Result<Vec<Candidate>> {
    let Setup { problem, judge, progress, .. } = harness.setup;
    judge.until_trusted(|is_stale| {
        progress.begin("searching", None);
        let mut search = Search::new(harness, space.map(|it| &it.format), budget, is_stale);
        (search.tally.stored_cases, search.history.aim) = (cases.len() as u64, Some(Aim::Failure));
        let mut strategies: Vec<Box<dyn Strategy>> =
            vec![Box::new(Stored { problem, space, cases, deadline: None, next: 0 })];
        if judge.generator.is_some() {
            strategies.push(Box::new(Generated(0..u64::MAX)));
        }
        // A guess is no help to a generator, whose inputs are known to be valid.
        if let Some(space) = space.filter(|it| judge.generator.is_none() || it.validity.is_valid())
        {
            strategies.extend(strategy::of_space(harness, space, Aim::Failure));
        }
        let (started, built_before) = (Instant::now(), harness.time_building());
        let is_enough = |count| {
            count >= least && started.elapsed() + built_before >= soonest + harness.time_building()
        };
        let mut collection = Collection { is_enough: &is_enough, all: Vec::new(), bytes: 0 };
        search.run(None, strategies, &mut collection).map(|()| collection.all)
    })
}
