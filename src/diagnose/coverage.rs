//! Which lines of a solver's main file run on a test.

use std::collections::BTreeSet;
use std::time::Duration;

use super::subject::Subject;
use crate::build::Profile;
use crate::judge::{Judge, Worker};
use crate::model::{Cap, Result, SourceLine, Test};
use crate::source::{Grammar, function_lines};

pub type Lines = BTreeSet<usize>;

pub struct Coverage<'a> {
    subject: &'a Subject<'a>,
    /// Absent in a language that can't be traced.
    judge: Option<Judge>,
}

impl<'a> Coverage<'a> {
    pub fn new(subject: &'a Subject) -> Result<Self> {
        let is_traced = !matches!(subject.tree.grammar, Grammar::Java | Grammar::Rust);
        let judge = is_traced.then(|| subject.judge_of(Profile::Coverage, [None])).transpose()?;
        Ok(Self { subject, judge })
    }

    fn own<'l>(&self, lines: impl IntoIterator<Item = &'l SourceLine>) -> Lines {
        lines.into_iter().filter(|it| it.file == self.subject.file).map(|it| it.line).collect()
    }

    /// `None` if the run left no record.
    pub fn lines_run(
        &self,
        worker: &mut Worker,
        test: &Test,
        time: Duration,
    ) -> Result<Option<Lines>> {
        let Some((judge, map)) = self.judge.as_ref().and_then(|it| Some((it, it.code_map(0)?)))
        else {
            return Ok(None);
        };
        let trace = judge.trace(worker, 0, test, Cap { work: u64::MAX >> 1, time })?;
        let hits = trace.map(|trace| trace.hits).filter(|hits| !hits.is_empty());
        Ok(hits.map(|hits| self.own(map.lines_run(hits.into_iter().map(|(block, _)| block)))))
    }

    /// The lines where an edit could change a run that ran these. Those are the lines themselves,
    /// and any with no code of their own, such as a constant's, unless their function never ran.
    pub fn within_reach(&self, run: &Lines) -> Lines {
        let map = self.judge.as_ref().and_then(|judge| judge.code_map(0));
        let mut idle = self.own(map.into_iter().flat_map(|map| map.lines()));
        let functions = function_lines(&self.subject.tree);
        idle.extend(functions.filter(|lines| run.range(lines.clone()).next().is_none()).flatten());
        let all = 1..=self.subject.tree.text.lines().count();
        all.filter(|line| run.contains(line) || !idle.contains(line)).collect()
    }
}
