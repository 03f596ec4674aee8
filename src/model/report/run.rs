//! The results of `run`, and what they add up to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::evidence::{Evidence, FailureKind};
use super::head::{Head, Status, is_default};
use super::own_work::OwnWork;
use super::result::{CaseResult, Peers};
use super::scores::SolverScore;
use crate::model::score::Scoring;
use crate::model::{Case, Expectation, Shard, Verdict, text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunReport {
    #[serde(flatten)]
    pub head: Head,
    /// A hash of the solvers' code and of the options that decide verdicts.
    pub setup: String,
    /// The command that runs these solvers on this corpus.
    pub command: String,
    /// How many cases the run has, in all its shards.
    pub cases: usize,
    pub shard: Option<Shard>,
    /// The run has only some of the problem's own cases.
    pub filtered: bool,
    /// A case's folder is a test group.
    pub grouped: bool,
    /// The package has no secret cases, so the run can't pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks_secret_cases: bool,
    pub solvers: Vec<SolverInfo>,
    pub skipped: Vec<Skipped>,
    /// Case by case, with one result for each solver in the order of `solvers`.
    pub results: Vec<CaseResult>,
    pub failures: Vec<Evidence>,
    /// With `--verbose`, every case, uncut. Otherwise the first few that nothing could check.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shown: Vec<Evidence>,
    /// What differs from the baseline, if one was given.
    pub changes: Option<Vec<Change>>,
    /// The problem or its checker gives points, so the scores say more than the verdicts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scored: bool,
    /// One for each solver, in order; or none, if the run lacks cases that count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scores: Vec<SolverScore>,
    /// The problem's groups. Only a shard keeps them, for when it is merged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scoring: Option<Scoring>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SolverInfo {
    pub solver: String,
    /// Empty: AC on every case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expected: Vec<Expectation>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub compile_error: Option<String>,
    /// In the baseline too, no case gave it a verdict that some case must.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unmet_in_baseline: bool,
    /// For a process that is compared with other solvers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own_work: Option<OwnWork>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub solver: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub solver: Arc<str>,
    pub case: Arc<str>,
    /// Null: the baseline has no such result.
    pub before: Option<Verdict>,
    pub after: Verdict,
    pub worse: bool,
}

/// One solver's results, added up.
#[derive(Debug, Default)]
pub struct Tally {
    pub counts: BTreeMap<Verdict, usize>,
    pub cpu_ns: u64,
    pub slowest_ns: u64,
    pub memory_bytes: Option<u64>,
    /// How many results count against the solver.
    pub failures: usize,
    /// What it was meant to get on some case, and got on none.
    pub unmet: Vec<String>,
}

impl Tally {
    /// Whether it ran every case to its end, so that its time can be compared.
    pub fn is_finished(&self) -> bool {
        self.counts.keys().all(|verdict| matches!(verdict, Verdict::Ac | Verdict::Unchecked))
    }
}

impl SolverInfo {
    /// Whether the result counts against the solver.
    pub fn fails(&self, result: &CaseResult) -> bool {
        result.peers == Some(Peers::Differ)
            || !Expectation::permit(&self.expected, &result.case, result.verdict)
    }

    /// Whether the result counts against the solver, or against the judge.
    pub fn is_amiss(&self, result: &CaseResult) -> bool {
        self.fails(result) || result.verdict == Verdict::Error
    }

    /// Whether some result of a case is amiss.
    pub fn any_amiss(solvers: &[Self], row: &[CaseResult]) -> bool {
        solvers.iter().zip(row).any(|(it, result)| it.is_amiss(result))
    }

    /// The kinds of failure that one case's results show.
    pub fn kinds_of_failure(solvers: &[Self], row: &[CaseResult]) -> Vec<FailureKind> {
        (solvers.iter().zip(row).enumerate())
            .filter(|(_, (_, result))| match result.verdict {
                Verdict::Ac | Verdict::Ce => false,
                Verdict::Unchecked => result.peers == Some(Peers::Differ),
                _ => true,
            })
            .map(|(index, (solver, result))| (index, result.verdict, !solver.fails(result)))
            .collect()
    }
}

impl RunReport {
    /// Each judged case's results.
    pub fn rows(&self) -> std::slice::Chunks<'_, CaseResult> {
        self.results.chunks(self.solvers.len().max(1))
    }

    pub fn results_of(&self, solver: usize) -> impl Iterator<Item = &CaseResult> + Clone {
        self.rows().map(move |row| &row[solver])
    }

    pub fn has_failure(&self, row: &[CaseResult]) -> bool {
        SolverInfo::any_amiss(&self.solvers, row)
    }

    pub fn evidence_by_case(&self) -> HashMap<&str, &Evidence> {
        self.failures.iter().map(|it| (&*it.case, it)).collect()
    }

    /// The command that runs one case again.
    pub fn repeat(&self, case: &str) -> String {
        let joint = if case.starts_with('-') { '=' } else { ' ' };
        format!("{} --only{joint}{}", self.command, text::quote(case))
    }

    /// Works out the scores, once the results are all there.
    pub fn add_up(&mut self) {
        self.scored = self.scoring.is_some() || self.results.iter().any(|one| one.credit.is_some());
        if self.shard.is_some() {
            return;
        }
        let own = self.scoring.take();
        if self.rows().len() < self.cases || (own.is_some() && self.filtered) {
            return;
        }
        let has_groups = own.is_some();
        let equal = || {
            let mut equal = Scoring::equal(self.rows().map(|row| &*row[0].case));
            if self.results.iter().any(CaseResult::has_open_score) {
                equal.root.lift_ceilings();
            }
            equal
        };
        let scoring = self.scored.then(|| own.unwrap_or_else(equal));
        let score = |(index, info): (usize, &SolverInfo)| {
            let results = self.results_of(index);
            match &scoring {
                None => SolverScore::by_count(&info.solver, results),
                Some(scoring) if !has_groups && results.clone().any(|result| result.not_run) => {
                    SolverScore::unknown(&info.solver, scoring)
                }
                Some(scoring) => SolverScore::of(&info.solver, scoring, results, &info.expected),
            }
        };
        self.scores = self.solvers.iter().enumerate().map(score).collect();
    }

    /// Whether there are scores that say more than the verdicts do.
    pub fn has_scores(&self) -> bool {
        self.scored && !self.scores.is_empty()
    }

    pub fn tally(&self, solver: usize) -> Tally {
        let mut tally = Tally { unmet: self.unmet(solver), ..Tally::default() };
        for result in self.results_of(solver).filter(|result| !result.not_run) {
            *tally.counts.entry(result.verdict).or_default() += 1;
            tally.cpu_ns = tally.cpu_ns.saturating_add(result.cpu_ns);
            tally.slowest_ns = tally.slowest_ns.max(result.cpu_ns);
            tally.memory_bytes = tally.memory_bytes.max(result.memory_bytes);
            tally.failures += usize::from(self.solvers[solver].fails(result));
        }
        tally
    }

    /// That no case gave a verdict is known only once every case has run.
    fn unmet(&self, solver: usize) -> Vec<String> {
        if self.is_partial() { Vec::new() } else { self.not_yet_met(solver) }
    }

    /// Whether some of the problem's cases have no results.
    pub fn is_partial(&self) -> bool {
        self.filtered || self.rows().len() < self.cases
    }

    /// Whether the cases that were not judged decide if the solver gets what it is meant to.
    pub fn is_undecided(&self, solver: usize) -> bool {
        let owes_score = self.solvers[solver].expected.iter().any(|it| it.score.is_some());
        self.is_partial()
            && (self.head.interrupted || owes_score || !self.not_yet_met(solver).is_empty())
    }

    fn not_yet_met(&self, solver: usize) -> Vec<String> {
        let mut unmet = Vec::new();
        // A package is shipped without saved and generated cases, so its own data must meet its demands.
        let is_added = |case: &str| {
            self.grouped && [Case::SAVED, Case::GENERATED].iter().any(|it| case.starts_with(it))
        };
        for expected in &self.solvers[solver].expected {
            let results = self.results_of(solver);
            let mut covered = results.filter(|it| expected.covers(&it.case) && !is_added(&it.case));
            let scope = expected.cases.as_deref().or(self.grouped.then_some("the package"));
            let scope = scope.map_or(String::new(), |scope| format!(" of {scope}"));
            let required = &expected.required;
            if !required.is_empty() && !covered.clone().any(|one| required.contains(&one.verdict)) {
                let names: Vec<String> = required.iter().map(Verdict::to_string).collect();
                unmet.push(format!("{} on some case{scope}", names.join(" or ")));
            }
            if let Some(message) = &expected.message
                && !covered.any(|result| result.messages.contains(message))
            {
                unmet.push(format!("the message `{message}` on some case{scope}"));
            }
        }
        unmet.extend(self.scores.get(solver).into_iter().flat_map(|score| score.unmet.clone()));
        unmet
    }

    /// The results that fail the run for being worse than the baseline's, by solver and case.
    /// `None` where there is no baseline, so that every failure does.
    pub fn worse_results(&self) -> Option<HashSet<(&str, &str)>> {
        let worse = self.changes.as_ref()?.iter().filter(|change| change.worse);
        Some(worse.map(|change| (&*change.solver, &*change.case)).collect())
    }

    /// What the solver was meant to get and did not, unless that was so in the baseline too.
    pub fn newly_unmet(&self, solver: usize) -> Vec<String> {
        let is_excused = self.changes.is_some() && self.solvers[solver].unmet_in_baseline;
        if is_excused { Vec::new() } else { self.unmet(solver) }
    }

    pub fn status(&self) -> Status {
        let mut solvers = 0..self.solvers.len();
        let failed = match self.worse_results() {
            Some(worse) => !worse.is_empty(),
            None => solvers.clone().any(|solver| self.tally(solver).failures > 0),
        } || solvers.any(|solver| !self.newly_unmet(solver).is_empty());
        if self.results.iter().any(|result| result.verdict == Verdict::Error)
            || self.scores.iter().any(|score| score.fault.is_some())
        {
            Status::Fault
        } else if failed {
            Status::Failed
        } else if self.lacks_secret_cases
            || self.results.is_empty()
            || self.results.iter().any(CaseResult::is_unchecked)
        {
            Status::Fault
        } else {
            Status::Passed
        }
    }
}
