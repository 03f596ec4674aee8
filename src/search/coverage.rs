//! Which parts of the programs a search has reached. This only guides: no verdict rests on it.

use std::time::Duration;

use crate::judge::{Judge, Worker};
use crate::model::{Cap, Ending, Result, SourceLine, Test, Trace};

/// A search follows a program this far. Past it, an input's counts say only that it is large.
pub const GUIDING_CAP: Cap = Cap { work: 300_000, time: Duration::from_secs(1) };
/// For this many runs after anything new is reached, each edit of a kept input is traced, and one in
/// a few of the other inputs; later, one in more.
const FRESH_RUNS: u64 = 300;
const FRESH_PERIOD: u64 = 4;
const STALE_PERIOD: u64 = 16;

const MAX_DEFERRED: u64 = 1000;
const MAX_DEFERRED_BYTES: usize = 64 << 10;

/// Whether an input that needs tracing only to say which lines never ran is kept for after the search.
/// By then it has mostly found a failure, or a few inputs have run every line.
pub fn can_be_traced_later(index: u64, test: &Test) -> bool {
    index < MAX_DEFERRED && test.input.len() <= MAX_DEFERRED_BYTES
}

/// The coverage builds: of the solvers first, and then of the reference.
pub struct Tracer {
    pub judge: Judge,
    pub solvers: usize,
}

/// Which programs a run is traced in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    None,
    Solvers,
    All,
    /// The solvers, to their end, to count their work.
    Work,
}

/// What a run reached that none had before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    #[default]
    None,
    /// A block ran about a new number of times.
    Count,
    Block,
}

#[derive(Default)]
pub struct Coverage {
    /// For each program and block, a bit for each class of count that it has had.
    classes: Vec<Vec<u8>>,
    last_news: u64,
    has_run_every_line: bool,
    /// How many runs of solvers were traced, and how many of those not to their end.
    traced: u64,
    pub cut_short: u64,
}

impl Tracer {
    /// One for each program, up to the last that is wanted.
    pub fn trace(
        &self,
        worker: &mut Worker,
        test: &Test,
        tracing: Tracing,
    ) -> Result<Vec<Option<Trace>>> {
        let to_the_end = Cap { work: u64::MAX, time: 10 * self.judge.limits.time };
        let (count, cap) = match tracing {
            Tracing::None => (0, GUIDING_CAP),
            Tracing::Solvers => (self.solvers, GUIDING_CAP),
            Tracing::All => (self.judge.solvers.len(), GUIDING_CAP),
            Tracing::Work => (self.solvers, to_the_end),
        };
        let without_output = |trace: Trace| Trace { output: Vec::new(), ..trace };
        let trace = |program| Ok(self.judge.trace(worker, program, test, cap)?.map(without_output));
        (0..count).map(trace).collect()
    }
}

/// Counts that differ little are alike, as in AFL.
fn class_of(count: u32) -> u8 {
    1 << [1, 2, 3, 7, 15, 31, 127].iter().take_while(|&&most| count > most).count()
}

impl Coverage {
    /// While some line has never run every input is traced, now or later, so that the report can say
    /// so truly.
    pub fn tracing(&self, index: u64, can_be_edited: bool, is_edit: bool) -> Tracing {
        let is_fresh = index < self.last_news + FRESH_RUNS;
        let is_due = (is_fresh && (is_edit || index.is_multiple_of(FRESH_PERIOD)))
            || index.is_multiple_of(STALE_PERIOD);
        match () {
            () if can_be_edited && is_due => Tracing::All,
            () if self.has_no_lines_to_name() => Tracing::None,
            () => Tracing::Solvers,
        }
    }

    pub fn add(&mut self, tracer: &Tracer, traces: &[Option<Trace>], index: u64) -> Novelty {
        self.classes.resize(tracer.judge.solvers.len(), Vec::new());
        let mut novelty = Novelty::None;
        for (program, trace) in traces.iter().enumerate() {
            let (Some(trace), Some(map)) = (trace, tracer.judge.code_map(program)) else {
                continue;
            };
            if program < tracer.solvers {
                self.traced += 1;
                self.cut_short +=
                    u64::from(matches!(trace.ending, Ending::OverWork | Ending::OverLimit));
            }
            self.classes[program].resize(map.block_count(), 0);
            for &(block, count) in trace.hits.iter().filter(|(block, _)| map.is_own(*block)) {
                let (seen, class) = (&mut self.classes[program][block as usize], class_of(count));
                novelty = novelty.max(match *seen {
                    0 => Novelty::Block,
                    seen if seen & class == 0 && trace.ending == Ending::Finished => Novelty::Count,
                    _ => Novelty::None,
                });
                *seen |= class;
            }
        }
        if novelty == Novelty::Block {
            self.last_news = index;
            self.has_run_every_line =
                (0..tracer.solvers).all(|it| self.lines_not_run(tracer, it).is_empty());
        }
        novelty
    }

    /// Every line has run, or too many runs were cut short to tell which have not.
    pub fn has_no_lines_to_name(&self) -> bool {
        self.has_run_every_line || 2 * self.cut_short > self.traced
    }

    pub fn lines_not_run(&self, tracer: &Tracer, solver: usize) -> Vec<SourceLine> {
        let classes = self.classes.get(solver).filter(|classes| !classes.is_empty());
        let Some((classes, map)) = classes.zip(tracer.judge.code_map(solver)) else {
            return Vec::new();
        };
        let run = map
            .lines_run((0..).zip(classes).filter(|(_, seen)| **seen != 0).map(|(block, _)| block));
        map.lines().iter().filter(|line| !run.contains(line)).cloned().collect()
    }
}
