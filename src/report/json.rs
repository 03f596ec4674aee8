//! The stored format, which every other is made from.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::model::report::{
    BenchReport, CaseResult, GradeReport, Kind, Report, RunReport, SolverScore, VERSION,
    VerifyReport,
};
use crate::model::text;

pub fn render(report: &Report) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(report).expect("a report's keys are all strings");
    bytes.push(b'\n');
    bytes
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    serde_json::from_slice(bytes).map_err(|error| match error.is_eof() {
        true => format!(
            "the file is cut off at line {}, column {}",
            error.line().max(1),
            error.column()
        ),
        false => format!("not a flipjudge JSON report: {error}"),
    })
}

/// A saved report, or why it is none.
pub fn parse(bytes: &[u8]) -> Result<Report, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    #[derive(Deserialize)]
    struct Kinded {
        kind: Kind,
    }
    let bytes = text::clean(bytes);
    match read::<Versioned>(&bytes)?.version {
        0 => return Err("not a flipjudge JSON report: there is no format version 0".into()),
        newer if newer > VERSION.into() => {
            return Err(format!(
                "its format version {newer} is newer than this flipjudge reads ({VERSION}); upgrade flipjudge"
            ));
        }
        _ => {}
    }
    match read::<Kinded>(&bytes)?.kind {
        Kind::Run => read(&bytes).and_then(checked_run).map(Report::Run),
        Kind::Fuzz => read(&bytes).map(Report::Fuzz),
        Kind::Grade => read(&bytes).and_then(checked_grade).map(Report::Grade),
        Kind::Bench => read(&bytes).and_then(checked_bench).map(Report::Bench),
        Kind::Verify => read(&bytes).and_then(checked_verify).map(Report::Verify),
    }
}

fn checked_run(report: RunReport) -> Result<RunReport, String> {
    let is_whole = |row: &[CaseResult]| {
        let solvers = row.iter().map(|result| &*result.solver);
        solvers.eq(report.solvers.iter().map(|it| &*it.solver))
            && row.iter().all(|it| it.case == row[0].case)
    };
    if let Some(row) = report.rows().find(|row| !is_whole(row)) {
        let case = &row[0].case;
        return Err(format!(
            "the case `{case}` does not have one result for each solver, in order"
        ));
    }
    if ![0, report.solvers.len()].contains(&report.scores.len()) {
        return Err("`scores` does not have one item for each solver".into());
    }
    check_groups(&report.scores)?;
    match report.shard {
        Some(shard) if !(1..=shard.count).contains(&shard.index) => {
            Err(format!("there is no shard {shard}"))
        }
        _ => Ok(report),
    }
}

fn checked_verify(mut report: Box<VerifyReport>) -> Result<Box<VerifyReport>, String> {
    report.solutions = report.solutions.take().map(checked_run).transpose()?;
    Ok(report)
}

fn checked_grade(report: GradeReport) -> Result<GradeReport, String> {
    if report.scores.len() != report.students.len() {
        return Err("`scores` does not have one item for each student".into());
    }
    check_groups(&report.scores).map(|()| report)
}

/// Every format takes its columns from the first score's groups.
fn check_groups(scores: &[SolverScore]) -> Result<(), String> {
    fn names(score: &SolverScore) -> impl Iterator<Item = &String> {
        score.groups.iter().map(|group| &group.group)
    }
    match scores.iter().find(|score| names(score).ne(names(&scores[0]))) {
        Some(score) => {
            Err(format!("the score of `{}` has other groups than the first", score.solver))
        }
        None => Ok(()),
    }
}

fn checked_bench(report: BenchReport) -> Result<BenchReport, String> {
    let rounds = report.calibration_ns.len();
    let is_whole = |samples: &[u64]| samples.len() == rounds && rounds > 1;
    match report.timings.iter().find(|timing| !is_whole(&timing.samples_ns)) {
        Some(timing) => Err(format!("`{}` does not have one sample for each round", timing.solver)),
        None if ![0, rounds].contains(&report.startup_ns.len()) => {
            Err("`startup_ns` does not have one sample for each round".into())
        }
        None => Ok(report),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::fixtures::SCORED;

    #[test]
    fn no_score_is_shown_under_another_groups_name() {
        let Ok(Report::Run(mut report)) = parse(SCORED.as_bytes()) else { panic!() };
        report.scores[1].groups.reverse();
        let cause = parse(&render(&Report::Run(report))).unwrap_err();
        assert_eq!(cause, "the score of `narrow.c` has other groups than the first");
    }
}
