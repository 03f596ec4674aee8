//! Reports for unit tests.

use super::fuzz::FuzzReport;
use super::result::CaseResult;
use super::run::RunReport;
use crate::model::Verdict;

/// Two solvers' scores in two groups.
pub const SCORED: &str = include_str!("../../../fixtures/reports/v1-scored.json");

/// One solver's run, with these verdicts on the cases `0`, `1` and so on.
pub fn run(verdicts: &[Verdict]) -> RunReport {
    let mut report: RunReport = serde_json::from_str(SCORED).unwrap();
    let result = |(index, &verdict): (usize, &Verdict)| CaseResult {
        case: index.to_string().into(),
        verdict,
        ..report.results[0].clone()
    };
    let results = verdicts.iter().enumerate().map(result).collect();
    report.solvers.truncate(1);
    let (failures, scores) = Default::default();
    RunReport { cases: verdicts.len(), results, failures, scored: false, scores, ..report }
}

/// A search that found a WA of its one solver.
pub fn fuzz() -> FuzzReport {
    serde_json::from_str(include_str!("../../../fixtures/reports/v1-fuzz.json")).unwrap()
}
