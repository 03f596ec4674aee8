//! `--instructions`: counts every solver on every case, on all workers, and sees if the counts repeat.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use super::counter::{Counted, Counter, Uncounted};
use super::valgrind::Count;
use crate::judge::{Flow, Progress};
use crate::model::{Order, Result, distinct, lock};

/// How many cases a built-in solver answers in one process. Its allocator remembers the earlier
/// ones, so this must not depend on the number of workers.
const BATCH: usize = 32;
/// How many of a solver's heaviest cases are counted again, beside its first and its last.
const HEAVIEST: usize = 3;
/// `srand(time(0))` gives the same numbers until the next second.
const CLOCK_TICK: Duration = Duration::from_secs(1);

/// All that was counted of one solver.
#[derive(Default)]
pub struct Tally {
    pub start: u64,
    /// Each case's counts, start included. Most have one.
    cases: BTreeMap<usize, Vec<u64>>,
    pub forked: bool,
    /// On the earliest case that has none.
    pub uncounted: Option<Box<Uncounted>>,
}

/// A solver, and its cases to count. With none, it is the solver's start.
type Task = (usize, Range<usize>);

impl Tally {
    /// Each case's first count, less the start.
    pub fn net(&self) -> impl Iterator<Item = u64> {
        self.cases.values().map(|counts| counts[0].saturating_sub(self.start))
    }

    /// How far the repeated counts differ, as a share of their size.
    pub fn variation(&self) -> f64 {
        let (mut range, mut size) = (0.0, 0.0);
        for counts in self.cases.values().filter(|counts| counts.len() > 1) {
            let (least, most) = (counts.iter().min(), counts.iter().max());
            let [least, most] = [least, most].map(|count| count.copied().unwrap_or(0));
            range += (most - least) as f64;
            size += most.saturating_sub(self.start) as f64;
        }
        if range == 0.0 { 0.0 } else { (range / size).min(1.0) }
    }

    fn cases_to_repeat(&self) -> Vec<usize> {
        let mut cases: Vec<usize> = self.cases.keys().copied().collect();
        let ends: Vec<usize> = cases.first().into_iter().chain(cases.last()).copied().collect();
        cases.order_by_key(|case| std::cmp::Reverse(self.cases[case][0]));
        cases.truncate(HEAVIEST);
        distinct([cases, ends].concat())
    }

    fn add(&mut self, cases: Range<usize>, counted: Counted<Vec<Count>>) {
        match counted {
            Ok(counts) => {
                for (case, count) in cases.zip(counts) {
                    self.cases.entry(case).or_default().push(count.instructions);
                    self.forked |= count.forked;
                }
            }
            Err(new) if self.uncounted.as_ref().is_some_and(|old| old.case < new.case) => {}
            Err(new) => self.uncounted = Some(new),
        }
    }
}

/// A tally for each of the judge's solvers. Only those in `solvers` are filled.
pub fn count(counter: &Counter, solvers: &[usize], progress: &dyn Progress) -> Result<Vec<Tally>> {
    let tallies: Vec<Mutex<Tally>> =
        counter.judge.solvers.iter().map(|_| Mutex::default()).collect();
    let is_built_in = |solver: usize| counter.judge.solvers[solver].built_in().is_some();
    let (mut tasks, all) = (Vec::new(), counter.cases.len());
    for &solver in solvers {
        let size = if is_built_in(solver) { BATCH } else { 1 };
        tasks.push((solver, 0..0));
        tasks.extend((0..all).step_by(size).map(|first| (solver, first..all.min(first + size))));
    }
    progress.begin("counting", Some(tasks.len() as u64));
    perform(counter, &tasks, &tallies, progress)?;

    // Built-in solvers have no clock, seed or thread. Of the others, any whose second count differs
    // from its first is counted twice more, to see by how much they may.
    let repeats = |wanted: &dyn Fn(&Tally) -> bool| -> Vec<Task> {
        let of_solver = |&solver: &usize| {
            let tally = lock(&tallies[solver]);
            let is_wanted = !is_built_in(solver) && tally.uncounted.is_none() && wanted(&tally);
            let cases = if is_wanted { tally.cases_to_repeat() } else { Vec::new() };
            cases.into_iter().map(move |case| (solver, case..case + 1))
        };
        solvers.iter().flat_map(of_solver).collect()
    };
    for pass in 0..3 {
        let tasks = repeats(&|tally| pass == 0 || tally.variation() > 0.0);
        if tasks.is_empty() {
            break;
        }
        progress.begin("counting again", Some(tasks.len() as u64));
        std::thread::sleep(CLOCK_TICK);
        perform(counter, &tasks, &tallies, progress)?;
    }
    Ok(tallies.iter().map(|tally| std::mem::take(&mut *lock(tally))).collect())
}

fn perform(
    counter: &Counter,
    tasks: &[Task],
    tallies: &[Mutex<Tally>],
    progress: &dyn Progress,
) -> Result<()> {
    counter.judge.workers.parallel_for(tasks.len(), |worker, index| {
        let (solver, cases) = tasks[index].clone();
        let tally = &tallies[solver];
        if cases.is_empty() {
            let start = counter.start(worker, solver)?;
            lock(tally).start = start;
        } else if lock(tally).uncounted.is_none() {
            let counted = counter.count(worker, solver, cases.clone())?;
            lock(tally).add(cases, counted);
        }
        progress.step();
        Ok(Flow::Go)
    })
}
