//! The time limit that a package's submissions call for, where it states none.

use std::time::Duration;

use super::results::until_a_failure;
use crate::build::Profile;
use crate::judge::{Judge, Plan, Progress, Starts};
use crate::model::{JudgingNote, Limits, Result, Verdict};
use crate::problem::{Entry, Problem};

/// The limit while the submissions are being timed.
const PROVISIONAL: Duration = Duration::from_secs(20);

/// Sets the limit of the `usual` plan, and says how that came about. `None` if the problem has its own.
pub fn derive(
    problem: &Problem,
    usual: &mut Plan,
    assemble: &dyn Fn(Plan) -> Result<Judge>,
    progress: &dyn Progress,
) -> Result<Option<JudgingNote>> {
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
        ..*usual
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
    let Some((slowest_ns, solver)) = slowest.map(|(time, solver)| (time, solver.to_string()))
    else {
        usual.limits.time = Limits::DEFAULT.time;
        return Ok(Some(JudgingNote::DefaultTimeLimit(usual.limits.time)));
    };
    let (limit, multiplier) = (rule.limit(Duration::from_nanos(slowest_ns)), rule.multiplier);
    usual.limits.time = limit;
    Ok(Some(JudgingNote::DerivedTimeLimit { limit, slowest_ns, solver, multiplier }))
}
