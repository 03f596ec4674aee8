//! Runs that guide a search or try an edit. They give no verdict that is reported, so each is made
//! once, from a fork server if there is one.

use std::time::Duration;

use super::outcome::Outcome;
use super::runner::Runner;
use super::setup::{Judge, SolverKind};
use super::verdict;
use super::workers::Worker;
use crate::exec::Job;
use crate::exec::tracer::{self, Record};
use crate::model::{Cap, CodeMap, Edit, Ending, Execution, Result, Test, Trace, Verdict};

/// The tracer's own timer starts after the program has, so the launcher's limit leaves it this long.
const TIME_TO_START: Duration = Duration::from_secs(1);

impl Judge {
    /// The solver's runner, if it was built with a tracer inside.
    fn traced(&self, solver: usize) -> Option<&Runner> {
        match &self.solvers.get(solver)?.kind {
            SolverKind::Process(runner) if runner.program.has_tracer && !self.is_interactive() => {
                Some(runner)
            }
            _ => None,
        }
    }

    /// The solver's blocks and lines. There are none unless it was built with `Profile::Coverage`,
    /// in a language and by a compiler that allow it.
    pub fn code_map(&self, solver: usize) -> Option<&CodeMap> {
        self.traced(solver)?.program.code_map.as_deref()
    }

    /// What the solver does on this test. `None` if it has no `code_map`, or left no record.
    pub fn trace(
        &self,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        cap: Cap,
    ) -> Result<Option<Trace>> {
        let Some((runner, map)) = self.traced(solver).zip(self.code_map(solver)) else {
            return Ok(None);
        };
        let (execution, record) = self.run_traced(worker, runner, test, Edit::Number(0), cap)?;
        let ending = match &record {
            Some(record) if record.is_over_work => Ending::OverWork,
            _ if execution.limit.is_some() => Ending::OverLimit,
            None => return Ok(None),
            Some(_) if execution.code() == Some(0) => Ending::Finished,
            Some(_) => Ending::Crashed,
        };
        let record = record.unwrap_or_default();
        Ok(Some(Trace {
            hits: hits_of(&record, map),
            work: work_of(&record),
            comparisons: own_comparisons(&record, map),
            output: execution.output(test).to_vec(),
            ending,
        }))
    }

    /// The outcome of one edit of a solver that was built with `Profile::Edits`, and the work that
    /// it did, which is counted in C and C++. Passing the cap is TLE, and having no such build is CE.
    pub fn judge_edit(
        &self,
        worker: &mut Worker,
        solver: usize,
        test: &Test,
        edit: Edit,
        cap: Cap,
    ) -> Result<(Outcome, u64)> {
        let (execution, record) = match (&self.solvers[solver].kind, edit) {
            _ if let Some(runner) = self.traced(solver) => {
                self.run_traced(worker, runner, test, edit, cap)?
            }
            (SolverKind::Process(runner), Edit::Number(number)) if !self.is_interactive() => {
                let mut job = verdict::job_for(self, runner, test);
                job.env.push(("FLIPJUDGE_EDIT".into(), number.to_string().into()));
                job.limits.time = cap.time;
                // A fork server's variables are fixed when it starts.
                (worker.plainly(|worker| runner.run_once(worker, &mut job))?, None)
            }
            _ => return Ok((Outcome::new(Verdict::Ce, ""), 0)),
        };
        Ok((self.judge_execution(worker, test, execution)?, record.as_ref().map_or(0, work_of)))
    }

    fn run_traced(
        &self,
        worker: &mut Worker,
        runner: &Runner,
        test: &Test,
        edit: Edit,
        cap: Cap,
    ) -> Result<(Execution, Option<Record>)> {
        let usual = verdict::job_for(self, runner, test);
        let stdin = tracer::with_orders(usual.stdin, cap, edit);
        let mut job = Job { stdin: &stdin, keeps_everything: true, ..usual };
        job.limits.time = cap.time.min(Duration::from_secs(3600)) + TIME_TO_START;
        let mut execution = runner.run_once(worker, &mut job)?;
        let record = tracer::take_record(&mut execution);
        Ok((execution, record))
    }
}

fn work_of(record: &Record) -> u64 {
    record.blocks.iter().map(|&[_, count]| u64::from(count as u32)).sum()
}

fn hits_of(record: &Record, map: &CodeMap) -> Vec<(u32, u32)> {
    let hit = |&[place, count]: &[i64; 2]| Some((map.block_at(place)?, count as u32));
    let mut hits: Vec<(u32, u32)> = record.blocks.iter().filter_map(hit).collect();
    hits.sort_unstable();
    hits.dedup_by_key(|(block, _)| *block);
    hits
}

fn own_comparisons(record: &Record, map: &CodeMap) -> Vec<(i64, i64)> {
    let is_own = |place| map.block_at(place).is_some_and(|block| map.is_own(block));
    let own = record.comparisons.iter().filter(|&&[place, ..]| is_own(place));
    let mut pairs: Vec<(i64, i64)> = own.map(|&[_, left, right]| (left, right)).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
