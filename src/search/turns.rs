//! Shares a search's work among its strategies, by what each is yielding.
//!
//! Work is counted in runs and bytes, never in time, so that a seed decides the turns.

use super::strategy::{Proposal, Strategy};
use super::trial::Feedback;
use crate::model::Result;

/// What a run costs, in bytes of input; and a proposal that gives no run.
pub const RUN_COST: u64 = 10_000;
pub const IDLE_COST: u64 = 1000;
/// A strategy's rate of yield is in percent of its share. Each of its runs moves that by one part in
/// `MEMORY` toward what the run was worth.
pub const USUAL_YIELD: u64 = 100;
const MEMORY: u64 = 32;
const MAX_YIELD: u64 = 400;

struct Slot<'a> {
    strategy: Box<dyn Strategy + 'a>,
    /// Its work so far, divided by its share. The strategy that has least goes next.
    spent: u64,
    /// In hundredths of a percent.
    rate: u64,
    is_done: bool,
}

pub struct Turns<'a> {
    slots: Vec<Slot<'a>>,
    /// What the latest strategy to have a turn had spent before it.
    clock: u64,
}

impl<'a> Turns<'a> {
    pub fn new(strategies: Vec<Box<dyn Strategy + 'a>>) -> Self {
        let slot = |strategy| Slot { strategy, spent: 0, rate: 100 * USUAL_YIELD, is_done: false };
        Self { slots: strategies.into_iter().map(slot).collect(), clock: 0 }
    }

    pub fn are_over(&self) -> bool {
        self.slots.iter().all(|slot| slot.is_done)
    }

    /// The strategy whose turn it is at this run, and what it proposes.
    pub fn take(&mut self, run: u64) -> Result<(usize, Proposal)> {
        let waiting = self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_done);
        let next = waiting.min_by_key(|(_, slot)| (slot.strategy.first_run() > run, slot.spent));
        let Some((at, _)) = next else { return Ok((0, Proposal::Done)) };
        let slot = &mut self.slots[at];
        // One that starts late is owed nothing for the time before.
        self.clock = self.clock.max(slot.spent);
        slot.spent = self.clock;
        let proposal = slot.strategy.propose()?;
        match proposal {
            Proposal::Done => slot.is_done = true,
            Proposal::Complete => self.slots.iter_mut().for_each(|slot| slot.is_done = true),
            _ => {}
        }
        Ok((at, proposal))
    }

    pub fn charge(&mut self, at: usize, cost: u64) {
        let slot = &mut self.slots[at];
        let share = slot.strategy.share().saturating_mul(slot.rate.min(100 * MAX_YIELD));
        slot.spent += 1_000_000 * cost / share.max(1);
    }

    /// Tells every strategy of a run, and credits the one that proposed it with its `worth`.
    pub fn observe(&mut self, proposer: usize, feedback: &Feedback, worth: u64) {
        let rate = &mut self.slots[proposer].rate;
        *rate = (*rate * (MEMORY - 1) + 100 * worth) / MEMORY;
        self.slots.iter_mut().for_each(|slot| slot.strategy.observe(feedback));
    }
}
