//! How much a diagnosis may do. Counts bound it, so that it repeats; the deadline is a backstop.

use std::time::{Duration, Instant};

use crate::exec::interrupt;
use crate::judge::{Flow, Progress, Worker, Workers};
use crate::model::Result;

#[derive(Clone, Copy)]
pub struct Effort {
    /// How many edits are tried, at most.
    pub edits: usize,
    /// How long that may take, once they are built.
    pub time: Duration,
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub workers: &'a Workers,
    pub progress: &'a dyn Progress,
    pub deadline: Instant,
}

impl Budget<'_> {
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub fn is_spent(&self) -> bool {
        self.time_left().is_zero() || interrupt::is_requested()
    }

    /// The same, with no more than this time left.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + time), ..*self }
    }

    /// The same, with only this share of the time that is left.
    pub fn share(&self, share: f64) -> Self {
        Self { deadline: Instant::now() + self.time_left().mul_f64(share), ..*self }
    }

    /// Does `work` for `0..count` on all workers, as far as the time allows, and gives each result
    /// with its index, in order. Nothing later is started after one for which `is_last` holds.
    pub fn map<T: Send>(
        &self,
        (stage, count): (&str, usize),
        work: impl Fn(&mut Worker, usize) -> Result<Option<T>> + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
    ) -> Result<Vec<(usize, T)>> {
        self.progress.begin(stage, Some(count as u64));
        let done = self.workers.map(count, |worker, index| {
            if self.time_left().is_zero() {
                return Ok((None, Flow::Stop));
            }
            let result = work(worker, index)?;
            let flow = Flow::stop_if(result.as_ref().is_some_and(&is_last));
            self.progress.step();
            Ok((result.map(|result| (index, result)), flow))
        })?;
        let mut done = Vec::from_iter(done.into_iter().flatten());
        let last = done.iter().position(|(_, result)| is_last(result));
        done.truncate(last.map_or(usize::MAX, |at| at + 1));
        Ok(done)
    }
}
