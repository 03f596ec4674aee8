//! Whether a package's too-slow submissions are too slow by the margin that it sets.

use std::collections::HashMap;

use crate::commands::results::until_a_failure;
use crate::commands::session::Session;
use crate::judge::Plan;
use crate::model::report::RunReport;
use crate::model::{Expectation, Limits, PackageNote, Result, Verdict};
use crate::problem::Entry;

/// Runs each again with the longer limit, until it is too slow for that too.
pub fn check(session: &Session, report: &RunReport) -> Result<Vec<PackageNote>> {
    let (problem, mut notes) = (&session.problem, Vec::new());
    let Some(margin) = problem.package.too_slow_margin else { return Ok(notes) };
    let limits = Limits { time: report.head.limits.time.mul_f64(margin), ..report.head.limits };
    let by_name: HashMap<&str, _> = problem.cases.iter().map(|case| (&*case.name, case)).collect();
    for entry in session.solvers() {
        let name = &entry.spec.name;
        let Some(index) = report.solvers.iter().position(|info| info.solver == *name) else {
            continue;
        };
        let mut expected = Expectation::anything();
        expected.permitted.retain(|&verdict| verdict != Verdict::Tle);
        let until_too_slow = [Entry { expected: vec![expected], ..entry.clone() }];
        for demand in &entry.too_slow_on {
            let covered = (report.results_of(index).filter(|result| demand.covers(&result.case)))
                .filter_map(|result| Some((*by_name.get(&*result.case)?, result)));
            let slow = covered.clone().filter(|(_, result)| result.verdict == Verdict::Tle);
            if slow.clone().next().is_none() {
                continue;
            }
            let untried = covered.filter(|(_, result)| result.not_run);
            let cases: Vec<_> = slow.chain(untried).map(|(case, _)| case.clone()).collect();
            let plan = Plan { limits, ..session.plain_plan(&until_too_slow, &[]) };
            let results =
                until_a_failure(problem, &cases, &session.assemble(plan)?, session.progress)?;
            if !results.iter().any(|one| matches!(one.verdict, Verdict::Tle | Verdict::Error)) {
                let slowest_ns = results.iter().map(|result| result.cpu_ns).max().unwrap_or(0);
                notes.push(PackageNote::InsideMargin { solver: name.clone(), margin, slowest_ns });
            }
        }
    }
    Ok(notes)
}
