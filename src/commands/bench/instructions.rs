//! Puts instruction counts into a report of timings, and ranks the solvers by them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use super::counter::Counter;
use super::counting::{self};
use super::valgrind::version_of;
use crate::commands::executable;
use crate::exec::ServerKind;
use crate::judge::{Judge, Outcome, Progress};
use crate::model::report::{BenchReport, Counts, NetRatio, Timing, Unranked};
use crate::model::{BenchNote, Order, Result, Verdict, text};
use crate::problem::Problem;
use crate::stats;

/// Counts that differ by less than this share get no note. Their last digits are still not shown.
const STEADY: f64 = 0.001;

/// `judge` is the one that the solvers were timed with. After an error the report has no timings.
pub fn add(
    report: &mut BenchReport,
    judge: &Judge,
    counter: &Counter,
    progress: &dyn Progress,
) -> Result<()> {
    let timings = std::mem::take(&mut report.timings);
    let solvers: Vec<usize> =
        timings.iter().filter_map(|it| judge.position_of(&it.solver)).collect();
    let tallies = counting::count(counter, &solvers, progress)?;
    let compilers = solvers.iter().map(|&solver| compiler(counter.problem, judge, solver));
    let compilers: Vec<_> = compilers.collect::<Result<_>>()?;
    for ((mut timing, solver), compiler) in timings.into_iter().zip(solvers).zip(compilers) {
        let (tally, name) = (&tallies[solver], &timing.solver);
        if let Some(uncounted) = &tally.uncounted {
            let (case, outcome) = (&counter.cases[uncounted.case].name, &uncounted.outcome);
            report.failures.push(Outcome::evidence(case, &uncounted.test, [(&**name, outcome)]));
            report.unranked.push(Unranked {
                solver: name.clone(),
                case: case.clone(),
                verdict: Verdict::Error,
                detail: outcome.reason(),
            });
            continue;
        }
        let (solver, variation) = (name.clone(), tally.variation());
        report.head.add_notes(tally.forked.then(|| BenchNote::Forks(solver.clone())));
        let varies = BenchNote::CountsVary { solver, variation };
        report.head.add_notes((variation > STEADY).then_some(varies));
        let names = counter.cases.iter().map(|case| case.name.clone());
        timing.instructions = Some(tally.net().fold(0, u64::saturating_add));
        let is_slow = timing.net_ns.zip(timing.instructions).is_some_and(is_slow_for_its_count);
        report.head.add_notes(is_slow.then(|| BenchNote::SlowForItsCount(timing.solver.clone())));
        let mut cases = BTreeMap::new();
        cases.extend(names.zip(tally.net()));
        timing.counts = Some(Counts { start: tally.start, variation, compiler, cases });
        report.timings.push(timing);
    }
    rank(&mut report.timings);
    Ok(())
}

/// A processor runs several instructions in a nanosecond. A solver that works until a time is up
/// runs far fewer under Valgrind, which slows it down, than it did when it was timed.
fn is_slow_for_its_count((nanoseconds, instructions): (u64, u64)) -> bool {
    nanoseconds > 50_000_000 && nanoseconds / 8 > instructions
}

/// The version of what compiled or interprets the solver, where that can be told.
fn compiler(problem: &Problem, judge: &Judge, solver: usize) -> Result<Option<String>> {
    let signature = |path: &Path| executable::compiler(path).map(|line| text::brief(line, 120));
    let Some(program) = judge.solvers[solver].own_program() else {
        return Ok(std::env::current_exe().ok().and_then(|path| signature(&path)));
    };
    let language =
        program.source.as_ref().and_then(|source| problem.languages.named(&source.language));
    let tool: Vec<OsString> = match (program.server, language) {
        (Some(ServerKind::Python { .. }), _) => program.command[..1].to_vec(),
        (_, Some(language)) => language.find_tool().map(|tool| tool.words).unwrap_or_default(),
        _ => Vec::new(),
    };
    let said = if tool.is_empty() { None } else { version_of(&mut judge.workers.one(), &tool)? };
    Ok(said.or_else(|| signature(program.command[0].as_ref())))
}

/// Fewest first, with ratios of counts in place of those of times.
fn rank(timings: &mut [Timing]) {
    timings.order_by(|a, b| (a.instructions, &a.solver).cmp(&(b.instructions, &b.solver)));
    let Some(fewest) = timings.first().and_then(Timing::count_with_variation) else { return };
    for (rank, timing) in timings.iter_mut().enumerate() {
        let ratio = match timing.count_with_variation() {
            Some(own) if rank > 0 => stats::count_ratio(own, fewest),
            _ => stats::Estimate::exactly(1.0),
        };
        (timing.ratio, timing.ratio_low, timing.ratio_high) = (ratio.value, ratio.low, ratio.high);
        timing.slower = ratio.low > 1.0;
        let (low, high, slower) = (ratio.low, ratio.high, timing.slower);
        timing.net_ratio =
            Some(NetRatio { ratio: ratio.value, low, high, slower, at_least: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_time_with_few_instructions_is_doubted() {
        let runs = [(100_000_000, 9_000), (100_000_000, 60_000_000), (2_000_000, 9_000)];
        assert_eq!(runs.map(is_slow_for_its_count), [true, false, false]);
    }
}
