//! Stored cases, as inputs for a diagnosis.

use std::collections::HashSet;
use std::sync::Arc;

use super::examples::{Inputs, MAX_FAILING, MAX_PASSING, SIMILAR};
use crate::judge::Worker;
use crate::model::report::RunReport;
use crate::model::{Case, Result, Test, Verdict};
use crate::problem::sort_by_size;
use crate::search::Setup;

pub struct Stored<'a> {
    setup: Setup<'a>,
    /// Absent if that is the first of the similar cases.
    failing: Option<Test>,
    similar: Vec<&'a Case>,
    others: Vec<&'a Case>,
}

fn smallest_first<'a>(cases: impl Iterator<Item = &'a Arc<Case>>) -> Vec<&'a Case> {
    let mut cases: Vec<&Case> = cases.map(|case| &**case).collect();
    sort_by_size(&mut cases);
    cases
}

impl<'a> Stored<'a> {
    /// The cases that a solver answered wrongly in a run, and those that it passed.
    pub fn of_run(
        setup: Setup<'a>,
        report: &RunReport,
        solver: usize,
        cases: &'a [Arc<Case>],
    ) -> Self {
        let with = |verdict: Verdict, most: usize| {
            let results = report.results_of(solver).filter(|result| result.verdict == verdict);
            let names: HashSet<&str> = results.map(|result| &*result.case).collect();
            let mut first = smallest_first(cases.iter().filter(|case| names.contains(&*case.name)));
            let rest = first.split_off(most.min(first.len()));
            (first, rest)
        };
        let (failing, passing) = (with(Verdict::Wa, MAX_FAILING), with(Verdict::Ac, MAX_PASSING));
        let (similar, others) = ([failing.0, passing.0].concat(), [failing.1, passing.1].concat());
        Self { setup, failing: None, similar, others }
    }

    /// All the problem's cases, beside an input that a search found.
    pub fn of_problem(setup: Setup<'a>, failing: Test) -> Self {
        let mut similar = smallest_first(setup.problem.cases.iter());
        let others = similar.split_off(SIMILAR.min(similar.len()));
        Self { setup, failing: Some(failing), similar, others }
    }

    /// A case with no stored answer gets the reference's.
    fn load(&self, worker: &mut Worker, case: Option<&&Case>) -> Result<Option<Test>> {
        let Some(case) = case else { return Ok(None) };
        let mut test = Test { validated: true, ..self.setup.problem.load(case)?.test };
        Ok(self.setup.judge.prepare(worker, &mut test).is_ok().then_some(test))
    }
}

impl Inputs for Stored<'_> {
    fn failing(&self, worker: &mut Worker) -> Result<Option<Test>> {
        self.failing.clone().map_or_else(|| self.similar(worker, 0), |test| Ok(Some(test)))
    }

    fn similar(&self, worker: &mut Worker, index: usize) -> Result<Option<Test>> {
        self.load(worker, self.similar.get(index))
    }

    fn fresh(&self, worker: &mut Worker, _: &[&Test], index: usize) -> Result<Option<Test>> {
        self.load(worker, self.others.get(index))
    }

    fn is_search(&self) -> bool {
        false
    }
}
