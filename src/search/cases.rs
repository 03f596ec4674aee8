//! The search for a number of cases, from tiny ones to the largest, as `--generate` wants them.

use std::collections::VecDeque;

use super::candidate::Origin;
use super::engine::{Budget, Search};
use super::goal::Goal;
use super::harness::Harness;
use super::space::Space;
use super::strategy::{Generated, Proposal, Strategy};
use super::trial::{Feedback, Run};
use crate::input::Scale;
use crate::judge::Flow;
use crate::model::{Error, FuzzNote, HelperFailure, Result};
use crate::problem::InputFormat;

/// How many inputs are drawn for one case, before a helper's refusal of them all is an error.
const MAX_DRAWS: u64 = 40;

/// Is given each case's place and input, in any order; or why no input would do for it.
pub type Keep<'a> = &'a (dyn Fn(u64, Result<&[u8]>) -> Result<()> + Sync);

pub struct Made {
    pub distinct: u64,
    /// How many are smaller than planned, for the reference to answer them.
    pub smaller: u64,
    pub notes: Vec<FuzzNote>,
}

/// Makes `count` cases with the problem's generator, or else from `format`.
pub fn make_cases(
    harness: &Harness,
    format: Option<&InputFormat>,
    count: u64,
    keep: Keep,
) -> Result<Made> {
    let setup = harness.setup;
    let drawn_from = format.filter(|_| setup.judge.generator.is_none());
    let space = drawn_from.map(|format| Space::new(&setup, format.clone(), &[]));
    setup.judge.until_trusted(|is_stale| {
        setup.progress.begin("generating", Some(count));
        let strategy: Box<dyn Strategy> = match &space {
            Some(space) => Box::new(Spread {
                space,
                seed: setup.seed,
                count,
                next: 0,
                retries: VecDeque::new(),
            }),
            None => Box::new(Generated(0..count)),
        };
        let mut search = Search::new(harness, format, Budget::default(), is_stale);
        let mut goal = Cases { keep, count, kept: 0, smaller: 0 };
        search.run(None, vec![strategy], &mut goal)?;
        let notes = space.iter().flat_map(|space| space.sizes_not_reached(setup.seed)).collect();
        Ok(Made { distinct: search.tally.distinct, smaller: goal.smaller, notes })
    })
}

/// What to draw for a case after a helper failed on it in this way. `None` if that is no use.
fn retry(origin: &Origin, failure: HelperFailure) -> Option<Origin> {
    let &Origin::Planned { place, draws, scale } = origin else { return None };
    let scale = match failure {
        HelperFailure::Rejected => scale,
        HelperFailure::OverLimit if scale.smaller() == scale => return None,
        _ => scale.smaller(),
    };
    (draws + 1 < MAX_DRAWS).then_some(Origin::Planned { place, draws: draws + 1, scale })
}

struct Spread<'a> {
    space: &'a Space<'a>,
    seed: u64,
    count: u64,
    next: u64,
    retries: VecDeque<Origin>,
}

impl Strategy for Spread<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        let (place, draws, scale) = match self.retries.pop_front() {
            Some(Origin::Planned { place, draws, scale }) => (place, draws, scale),
            _ if self.next == self.count => return Ok(Proposal::Skip),
            _ => {
                self.next += 1;
                (self.next - 1, 0, Scale::spread(self.next - 1, self.count))
            }
        };
        let drawn = self.space.generator.draw(self.seed, place + draws * self.count, scale);
        let drawn = drawn.ok_or_else(|| self.space.format.unsatisfiable())?;
        self.space.candidate(drawn, Origin::Planned { place, draws, scale }).map(Proposal::input)
    }

    fn observe(&mut self, feedback: &Feedback) {
        self.retries.extend(feedback.setback.and_then(|failure| retry(&feedback.origin, failure)));
    }

    fn share(&self) -> u64 {
        1
    }
}

struct Cases<'a> {
    keep: Keep<'a>,
    count: u64,
    kept: u64,
    smaller: u64,
}

impl Goal for Cases<'_> {
    fn weigh(&mut self, Run { index, candidate, trial, .. }: Run) -> Result<Flow> {
        let (place, is_smaller) = match candidate.origin {
            Origin::Planned { place, scale, .. } => {
                (place, scale != Scale::spread(place, self.count))
            }
            _ => (index, false),
        };
        match trial.setback() {
            Some(setback) if retry(&candidate.origin, setback.kind).is_some() => {
                return Ok(Flow::Go);
            }
            Some(setback) => {
                (self.keep)(place, Err(Error::Helper(setback.kind, setback.cause.clone())))?
            }
            None => (self.keep)(place, Ok(&candidate.test.input))?,
        }
        (self.kept, self.smaller) = (self.kept + 1, self.smaller + u64::from(is_smaller));
        Ok(if self.kept == self.count { Flow::Stop } else { Flow::Go })
    }
}
