//! What a `run` comes to.

use super::scores;
use crate::model::report::{CaseResult, Change, Peers, RunReport, SolverScore, Status};
use crate::model::units::{count, counted};
use crate::model::{Order, Verdict};

/// At most `most` changes, those for the worse first.
pub fn worst_changes(changes: &[Change], most: usize) -> Vec<&Change> {
    let mut listed: Vec<&Change> = changes.iter().collect();
    listed.order_by_key(|change| !change.worse);
    listed.truncate(most);
    listed
}

pub fn conclusion(report: &RunReport) -> String {
    let judged = report.rows().len();
    let cases = counted(judged, "case");
    let errors = rows_with(report, &|it| it.verdict == Verdict::Error);
    let said = match report.status() {
        _ if judged == 0 => "No case was judged.".into(),
        _ if errors > 0 => {
            format!("The judge failed on {} of {cases}; those have no verdict.", count(errors))
        }
        _ if let Some(SolverScore { solver, fault: Some(fault), .. }) =
            report.scores.iter().find(|score| score.fault.is_some()) =>
        {
            format!("The problem's scoring is at fault: for {solver}, {fault}.")
        }
        Status::Fault if report.lacks_secret_cases => {
            format!(
                "No pass on {cases}, since the package has no secret ones; --only sample judges the samples alone."
            )
        }
        Status::Fault => of_unchecked(report, &cases),
        Status::Failed if report.changes.is_some() => "Worse than the baseline.".into(),
        _ if report.changes.is_some() => "Nothing got worse since the baseline.".into(),
        Status::Failed => of_a_failure(report, &cases),
        _ => of_a_pass(report, &cases),
    };
    said + &afterword(report)
}

/// The score of a lone solver, and what was left unjudged.
fn afterword(report: &RunReport) -> String {
    let (mut said, judged) = (String::new(), report.rows().len());
    if let [only @ SolverScore { score: Some(_), .. }] = &report.scores[..]
        && report.scored
    {
        said += &format!(" Score: {}.", scores::total(only));
    }
    if report.shard.is_none() && judged < report.cases && !report.head.interrupted {
        said += &format!(" Stopped early, before {} more.", count(report.cases - judged));
    }
    if !report.skipped.is_empty() {
        said += &format!(" Skipped {}.", counted(report.skipped.len(), "submission"));
    }
    said
}

/// On how many cases some solver's result is as wanted.
fn rows_with(report: &RunReport, wanted: &dyn Fn(&CaseResult) -> bool) -> usize {
    report.rows().filter(|row| row.iter().any(wanted)).count()
}

fn of_unchecked(report: &RunReport, cases: &str) -> String {
    let share = format!("{} of {cases}", count(rows_with(report, &CaseResult::is_unchecked)));
    match report.head.needs_checker {
        Some(why) => format!("No verdict on {share}: {why}."),
        None => {
            format!("{share} had no answer to check against; give --reference, or a second solver.")
        }
    }
}

fn of_a_failure(report: &RunReport, cases: &str) -> String {
    let differing = rows_with(report, &|it| it.peers == Some(Peers::Differ));
    let failed =
        Vec::from_iter(report.standings().iter().filter(|it| !it.passed).map(|it| it.solver));
    let who = if failed.len() > 3 { counted(failed.len(), "solver") } else { failed.join(", ") };
    match report.rows().filter(|row| report.has_failure(row)).count() {
        _ if differing > 0 => format!("The solvers disagree on {} of {cases}.", count(differing)),
        0 => format!("Not as expected: {who}."),
        failing => format!("{} of {cases} failed: {who}.", count(failing)),
    }
}

fn of_a_pass(report: &RunReport, cases: &str) -> String {
    let standings = report.standings();
    match rows_with(report, &|it| it.peers.is_some()) {
        0 if standings.iter().any(|it| it.is_undecided) => {
            format!("Nothing unexpected in {cases}.")
        }
        0 if standings.iter().any(|it| it.as_expected) => {
            format!("Every solver did as expected on {cases}.")
        }
        0 if lacks_points(report) => format!("No failure in {cases}."),
        0 if standings.len() == 2 => format!("Both solvers are right on {cases}."),
        0 if standings.len() > 2 => {
            format!("All {} solvers are right on {cases}.", standings.len())
        }
        0 => format!("Right on {cases}."),
        agreed => format!(
            "No failure in {cases}. On the {} with no answer, the solvers agree.",
            count(agreed)
        ),
    }
}

/// Whether some solver may have less than all the points, though it failed no case.
fn lacks_points(report: &RunReport) -> bool {
    match &report.scores[..] {
        [] => report.results.iter().any(|result| result.credit.is_some()),
        scores => report.scored && !scores.iter().all(SolverScore::is_full),
    }
}
