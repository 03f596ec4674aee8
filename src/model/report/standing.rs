//! What a run's results add up to, for each solver and each group. Every format shows the same.

use super::evidence::Evidence;
use super::own_work::{OwnWork, Relative};
use super::result::CaseResult;
use super::run::{RunReport, SolverInfo, Tally};
use crate::model::{Verdict, grouped, pattern};

/// A solver's row in a run's summary.
pub struct Standing<'a> {
    pub solver: &'a str,
    pub tally: Tally,
    pub passed: bool,
    /// It has verdicts other than AC, and was meant to.
    pub as_expected: bool,
    /// It has not failed, but the cases that were not judged may yet show that it does.
    pub is_undecided: bool,
    /// Its own work over the least, among solvers that failed no case.
    pub relative: Option<Relative>,
}

impl RunReport {
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let tallies: Vec<Tally> =
            (0..self.solvers.len()).map(|solver| self.tally(solver)).collect();
        // With no `own_work` it ran in-process, or the report is older than that field.
        let work = |info: &SolverInfo, tally: &Tally| {
            let whole = OwnWork { net_ns: tally.cpu_ns, floor_ns: 0 };
            tally.is_finished().then(|| info.own_work.unwrap_or(whole))
        };
        let both = self.solvers.iter().zip(&tallies);
        let works = Vec::from_iter(both.filter_map(|(info, tally)| work(info, tally)));
        let each = self.solvers.iter().zip(tallies).enumerate().map(|(index, (info, tally))| {
            let passed = tally.failures == 0
                && tally.unmet.is_empty()
                && !tally.counts.contains_key(&Verdict::Error);
            let is_undecided = passed && self.is_undecided(index);
            Standing {
                is_undecided,
                solver: &info.solver,
                passed,
                as_expected: passed
                    && !is_undecided
                    && tally.counts.keys().any(|it| it.is_failure()),
                relative: work(info, &tally).and_then(|own| own.relative(&works)),
                tally,
            }
        });
        each.collect()
    }

    /// Each test group, with each solver's first verdict in it that is not AC.
    pub fn groups(&self) -> Vec<(&str, Vec<&CaseResult>)> {
        let mut groups = Vec::new();
        for (name, rows) in grouped(self.rows().map(|row| (pattern::group_of(&row[0].case), row))) {
            let mut first = Vec::from_iter(rows[0]);
            for row in rows {
                for ((shown, result), solver) in first.iter_mut().zip(row).zip(&self.solvers) {
                    let says_more =
                        (shown.verdict == Verdict::Ac && !result.not_run) || shown.not_run;
                    if says_more || (solver.fails(result) && !solver.fails(shown)) {
                        *shown = result;
                    }
                }
            }
            groups.push((name, first));
        }
        groups
    }

    /// The kept evidence with each case's results, for cases that count against somebody. A lone
    /// solver's expected failures are included: it was run by itself in order to see them.
    pub fn failures_to_show(&self) -> Vec<(&Evidence, &[CaseResult])> {
        let kept = self.evidence_by_case();
        let shown = self.rows().filter(|row| self.has_failure(row) || row.len() == 1);
        shown.filter_map(|row| Some((*kept.get(&*row[0].case)?, row))).collect()
    }
}
