//! What a `run` comes to.

use std::collections::HashMap;

use crate::model::report::{CaseResult, Change, Evidence, Peers, RunReport, Status, Tally};
use crate::model::units::{count, counted};
use crate::model::{Verdict, pattern};

/// A solver's row in a run's summary.
pub struct Standing<'a> {
    pub solver: &'a str,
    pub tally: Tally,
    pub passed: bool,
    /// It has verdicts other than AC, and was meant to.
    pub as_expected: bool,
    /// CPU time over the least, among solvers that failed no case.
    pub relative: Option<f64>,
}

pub fn standings(report: &RunReport) -> Vec<Standing<'_>> {
    let tallies: Vec<Tally> =
        (0..report.solvers.len()).map(|solver| report.tally(solver)).collect();
    let finished = |tally: &Tally| {
        tally.counts.keys().all(|it| matches!(it, Verdict::Ac | Verdict::Unchecked))
    };
    let times = tallies.iter().filter(|it| finished(it)).map(|it| it.cpu_ns.max(1));
    let least = times.clone().min().filter(|_| times.count() > 1);
    let each = report.solvers.iter().zip(tallies).map(|(info, tally)| {
        let passed = tally.failures == 0
            && tally.unmet.is_empty()
            && !tally.counts.contains_key(&Verdict::Error);
        Standing {
            solver: &info.solver,
            passed,
            as_expected: passed && tally.counts.keys().any(|it| it.is_failure()),
            relative: least
                .filter(|_| finished(&tally))
                .map(|least| tally.cpu_ns.max(1) as f64 / least as f64),
            tally,
        }
    });
    each.collect()
}

/// Each test group, with each solver's first verdict in it that is not AC.
pub fn groups(report: &RunReport) -> Vec<(&str, Vec<&CaseResult>)> {
    let (mut groups, mut places): (Vec<(&str, Vec<&CaseResult>)>, _) = (Vec::new(), HashMap::new());
    for row in report.rows() {
        let name = pattern::with_parents(&row[0].case).nth(1).unwrap_or("other");
        let place = *places.entry(name).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name, row.iter().collect()));
        }
        for ((shown, result), solver) in groups[place].1.iter_mut().zip(row).zip(&report.solvers) {
            if shown.verdict == Verdict::Ac || (solver.fails(result) && !solver.fails(shown)) {
                *shown = result;
            }
        }
    }
    groups
}

/// The kept evidence with each case's results, for cases that count against somebody. A lone
/// solver's expected failures are included: it was run by itself in order to see them.
pub fn failures(report: &RunReport) -> Vec<(&Evidence, &[CaseResult])> {
    let kept = report.evidence_by_case();
    let shown = report.rows().filter(|row| report.has_failure(row) || row.len() == 1);
    shown.filter_map(|row| Some((*kept.get(&*row[0].case)?, row))).collect()
}

/// At most `most` changes, those for the worse first.
pub fn worst_changes(changes: &[Change], most: usize) -> Vec<&Change> {
    let mut listed: Vec<&Change> = changes.iter().collect();
    listed.sort_by_key(|change| !change.worse);
    listed.truncate(most);
    listed
}

pub fn conclusion(report: &RunReport) -> String {
    let (judged, standings) = (report.rows().len(), standings(report));
    let cases = counted(judged, "case");
    let having = |wanted: &dyn Fn(&CaseResult) -> bool| {
        report.rows().filter(|row| row.iter().any(wanted)).count()
    };
    let (errors, differing) =
        (having(&|it| it.verdict == Verdict::Error), having(&|it| it.peers == Some(Peers::Differ)));
    let failed: Vec<&str> = standings.iter().filter(|it| !it.passed).map(|it| it.solver).collect();
    let early = report.shard.is_none() && judged < report.cases && !report.head.interrupted;
    let stopped = if early {
        format!(" Stopped early, before {} more.", count(report.cases - judged))
    } else {
        String::new()
    };
    let said = match report.status() {
        _ if judged == 0 => "No case was judged.".into(),
        _ if errors > 0 => {
            format!("The judge failed on {} of {cases}; those have no verdict.", count(errors))
        }
        Status::Fault => {
            let unchecked =
                count(having(&|it| it.verdict == Verdict::Unchecked && it.peers.is_none()));
            format!(
                "{unchecked} of {cases} had no answer to check against; give --reference, or a second solver."
            )
        }
        Status::Failed if report.changes.is_some() => "Worse than the baseline.".into(),
        _ if report.changes.is_some() => "Nothing got worse since the baseline.".into(),
        Status::Failed if differing > 0 => {
            format!("The solvers disagree on {} of {cases}.", count(differing))
        }
        Status::Failed => {
            let who =
                if failed.len() > 3 { counted(failed.len(), "solver") } else { failed.join(", ") };
            match report.rows().filter(|row| report.has_failure(row)).count() {
                0 => format!("Not as expected: {who}."),
                failing => format!("{} of {cases} failed: {who}.", count(failing)),
            }
        }
        _ => match having(&|it| it.peers.is_some()) {
            0 if standings.iter().any(|it| it.as_expected) => {
                format!("Every solver did as expected on {cases}.")
            }
            0 if standings.len() == 2 => format!("Both solvers are right on {cases}."),
            0 if standings.len() > 2 => {
                format!("All {} solvers are right on {cases}.", standings.len())
            }
            0 => format!("Right on {cases}."),
            agreed => format!(
                "No failure in {cases}. On the {} with no answer, the solvers agree.",
                count(agreed)
            ),
        },
    };
    let skipped = match report.skipped.len() {
        0 => String::new(),
        skipped => format!(" Skipped {}.", counted(skipped, "submission")),
    };
    said + &stopped + &skipped
}
