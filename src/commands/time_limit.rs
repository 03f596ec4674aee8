//! The time limit that a package's submissions call for, where it states none.

use std::time::Duration;

use super::results::until_a_failure;
use crate::build::Profile;
use crate::judge::{Judge, Plan, Progress, Starts};
use crate::model::{JudgingNote, Limits, Result, Verdict};
use crate::problem::{Entry, Problem};

/// The limit while the submissions are being timed.
const PROVISIONAL: Duration = Duration::from_secs(20);

/// The limit and a note of how it came about. `None` if the problem has its own.
pub fn derive(
    problem: &Problem,
    usual: Plan,
    assemble: &dyn Fn(Plan) -> Result<Judge>,
    progress: &dyn Progress,
) -> Result<Option<(Duration, JudgingNote)>> {
    let Some(rule) = &problem.package.time_rule else { return Ok(None) };
    let entries: Vec<Entry> =
        problem.solvers.iter().filter(|entry| !entry.timed_on.is_empty()).cloned().collect();
    let plan = Plan {
        entries: &entries,
        roles: &[],
        limits: Limits { time: PROVISIONAL, ..usual.limits },
        profile: Profile::Ordinary,
        starts: Starts::Plain,
        may_skip: true,
        ..usual
    };
    // This builds them side by side, and the loop then finds each in the cache.
    assemble(plan)?;
    let mut slowest = None;
    for entry in &entries {
        let judge = assemble(Plan { entries: std::slice::from_ref(entry), ..plan })?;
        // It is timed only where it must be quick: elsewhere it may well never end.
        let mut cases = rule.cases.clone();
        cases.retain(|case| entry.timed_on.iter().any(|expected| expected.covers(&case.name)));
        let results = until_a_failure(problem, &cases, &judge, progress)?;
        let finished = results.into_iter().filter(|result| {
            !matches!(result.verdict, Verdict::Tle | Verdict::Ce | Verdict::Error)
        });
        slowest = slowest.max(finished.map(|result| (result.cpu_ns, result.solver)).max());
    }
    Ok(Some(match slowest {
        Some((slowest_ns, solver)) => {
            let (limit, multiplier) =
                (rule.limit(Duration::from_nanos(slowest_ns)), rule.multiplier);
            let solver = solver.to_string();
            (limit, JudgingNote::DerivedTimeLimit { limit, slowest_ns, solver, multiplier })
        }
        None => (Limits::DEFAULT.time, JudgingNote::DefaultTimeLimit(Limits::DEFAULT.time)),
    }))
}
