//! Judges every solver on every case of a list.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::stop_early::{self, EarliestFailures};
use crate::judge::{Flow, Judge, Outcome, Progress, Worker};
use crate::model::report::{CaseResult, Evidence, EvidenceSampler, SolverInfo};
use crate::model::{Case, Error, Order, Result, Shard, Test, Verdict, lock, units};
use crate::problem::Problem;

/// Of the cases that nothing could check, this many have their output shown.
const MAX_UNCHECKED_SHOWN: usize = 5;

/// Which of the cases to judge.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    /// Each solver stops at its first failure.
    pub stop_early: bool,
}

pub struct Results {
    pub results: Vec<CaseResult>,
    pub failures: Vec<Evidence>,
    pub shown: Vec<Evidence>,
    pub corpus: u128,
    /// How many cases were not saved in the clean form.
    pub cleaned: usize,
    pub interrupted: bool,
}

#[derive(Default)]
struct Collected {
    rows: Vec<(usize, Vec<CaseResult>)>,
    sampler: EvidenceSampler,
    shown: BTreeMap<usize, Evidence>,
    earliest: EarliestFailures,
    corpus: u128,
    cleaned: usize,
}

impl Collected {
    /// Keeps what is to be shown of a case: all of it if `verbose`.
    fn keep_evidence(
        &mut self,
        verbose: bool,
        solvers: &[SolverInfo],
        (position, row): (usize, &[CaseResult]),
        test: &Test,
        outcomes: &[(&str, &Outcome)],
    ) {
        let (name, outcomes) = (row.first().map_or("", |it| &it.case), outcomes.iter().copied());
        let evidence = || Outcome::evidence(name, test, outcomes.clone());
        if verbose {
            self.shown.insert(position, Outcome::whole_evidence(name, test, outcomes.clone()));
        } else if !SolverInfo::any_amiss(solvers, row) && row.iter().any(CaseResult::is_unchecked) {
            self.shown.insert(position, evidence());
            if self.shown.len() > MAX_UNCHECKED_SHOWN {
                self.shown.pop_last();
            }
        }
        self.sampler.offer(position, SolverInfo::kinds_of_failure(solvers, row), evidence);
    }

    fn into_results(self, scopes: &[Option<usize>], interrupted: bool) -> Results {
        let Self { mut rows, sampler, shown, earliest, corpus, cleaned } = self;
        rows.order_by_key(|(position, _)| *position);
        let (mut failures, shown) = (sampler.into_vec(), shown.into_values().collect());
        earliest.drop_later(&mut rows, &mut failures, scopes);
        let results = rows.into_iter().flat_map(|(_, row)| row).collect();
        Results { results, failures, shown, corpus, cleaned, interrupted }
    }
}

pub fn judge_cases(
    problem: &Problem,
    cases: &[Arc<Case>],
    judge: &Judge,
    extent: Extent,
    progress: &dyn Progress,
) -> Result<Results> {
    let solvers = judge.describe_solvers();
    let names: Vec<Arc<str>> = solvers.iter().map(|info| info.solver.as_str().into()).collect();
    let is_ours = |&position: &usize| {
        extent.shard.is_none_or(|it| Shard::owner(position, it.count) == it.index)
    };
    let scopes = if extent.stop_early { stop_early::scopes(problem, cases) } else { Vec::new() };
    let begin = || progress.begin("judging", Some((0..cases.len()).filter(is_ours).count() as u64));
    let swept = judge.sweep(cases.len(), begin, |worker, position, all: &Mutex<Collected>| {
        let case = &cases[position];
        // Other shards' cases are read too, so that all shards have the hash of the same corpus.
        let loaded = problem.load(case);
        if let Ok(loaded) = &loaded {
            let (hash, mut all) = (loaded.hash(&case.name), lock(all));
            all.corpus = all.corpus.wrapping_add(hash);
            all.cleaned += usize::from(loaded.cleaned);
        }
        if !is_ours(&position) {
            return Ok(Flow::Go);
        }
        let scope = scopes.get(position).copied().flatten();
        let is_running =
            |&it: &usize| scope.is_none() || !lock(all).earliest.has_stopped(it, scope, position);
        let running = Vec::from_iter((0..names.len()).filter(is_running));
        let (test, outcomes) =
            judge_case(judge, worker, case, &running, loaded.map(|it| it.test), problem)?;
        let name: Arc<str> = case.name.as_str().into();
        let mut row = Vec::from_iter(names.iter().map(|it| CaseResult::not_run(it, &name)));
        for (&solver, outcome) in running.iter().zip(&outcomes) {
            row[solver] = result_of(&names[solver], &solvers[solver], &name, outcome);
        }
        let failed = SolverInfo::any_amiss(&solvers, &row);
        let named = Vec::from_iter(running.iter().map(|&it| &*names[it]).zip(&outcomes));
        let mut all = lock(all);
        all.keep_evidence(judge.verbose, &solvers, (position, &row), &test, &named);
        if let Some(scope) = scope {
            all.earliest.record(&solvers, &row, scope, position);
        }
        all.rows.push((position, row));
        progress.step();
        Ok(Flow::stop_if(failed && extent.fail_fast))
    })?;
    Ok(swept.collected.into_results(&scopes, swept.interrupted))
}

/// The results up to the first failure, for a check that is of no use unless it is whole.
pub fn until_a_failure(
    problem: &Problem,
    cases: &[Arc<Case>],
    judge: &Judge,
    progress: &dyn Progress,
) -> Result<Vec<CaseResult>> {
    let extent = Extent { fail_fast: true, ..Extent::default() };
    let judged = judge_cases(problem, cases, judge, extent, progress)?;
    if judged.interrupted { Err(Error::Interrupted) } else { Ok(judged.results) }
}

/// A case that can't be read, validated or answered is an ERROR for each of the `running`
/// solvers, and no more.
pub fn judge_case(
    judge: &Judge,
    worker: &mut Worker,
    case: &Case,
    running: &[usize],
    loaded: Result<Test>,
    problem: &Problem,
) -> Result<(Test, Vec<Outcome>)> {
    let errors = |error: Error| {
        let cause = problem.in_users_terms(error).to_string();
        vec![Outcome::new(Verdict::Error, cause); running.len()]
    };
    let mut test = match loaded {
        Ok(test) => test,
        Err(error) => return Ok((Test::default(), errors(error))),
    };
    let judged = judge.prepare(worker, &mut test).and_then(|()| {
        if running.len() == judge.solvers.len() {
            return judge.judge_all(worker, &mut test);
        } else if test.answer.is_none() {
            return judge.judge_among(worker, running, &test);
        }
        running.iter().map(|&solver| judge.judge_one(worker, solver, &mut test, 1)).collect()
    });
    match judged {
        Ok(outcomes) => Ok((test, outcomes)),
        Err(error @ (Error::Helper(..) | Error::Judge(_))) => {
            Ok((test, errors(error.on_file(case.origin()))))
        }
        Err(error) => Err(error),
    }
}

pub fn result_of(
    name: &Arc<str>,
    solver: &SolverInfo,
    case: &Arc<str>,
    outcome: &Outcome,
) -> CaseResult {
    let usage = outcome.usage();
    let wanted = solver.expected.iter().filter_map(|expected| expected.message.as_ref());
    CaseResult {
        solver: Arc::clone(name),
        case: Arc::clone(case),
        verdict: outcome.verdict,
        cpu_ns: units::nanos(usage.cpu),
        wall_ns: units::nanos(usage.wall),
        memory_bytes: usage.memory,
        detail: outcome.reason(),
        peers: outcome.peers,
        messages: wanted.filter(|message| outcome.detail.contains(*message)).cloned().collect(),
        credit: outcome.credit,
        not_run: false,
    }
}
