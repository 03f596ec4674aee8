//! Finds how much of each solver's CPU time was its own work, at almost no cost to the run.

use std::collections::HashMap;
use std::sync::Arc;

use crate::commands::startup::{StartProbes, VISIBLE_SHARE};
use crate::exec::Job;
use crate::judge::{Judge, Worker};
use crate::model::report::{OwnWork, RunReport};
use crate::model::{BuiltInSolver, Case, Hasher, Order, Result, units};
use crate::problem::Problem;

/// On how many cases a built-in solver is called again.
const MAX_CALLS: usize = 128;

/// Fills in `own_work` for the solvers that are processes and failed no case, if there are any to compare.
pub fn measure(
    problem: &Problem,
    cases: &[Arc<Case>],
    judge: &Judge,
    report: &mut RunReport,
) -> Result<()> {
    let tallies = (0..judge.solvers.len()).map(|solver| (solver, report.tally(solver)));
    let finished: Vec<_> = tallies.filter(|(_, tally)| tally.is_finished()).collect();
    let runs = report.rows().len() as u64;
    if finished.len() < 2 || runs == 0 || report.head.interrupted {
        return Ok(());
    }
    let (mut worker, mut probes) = (judge.workers.one(), StartProbes::default());
    for (solver, tally) in finished {
        let Some(program) = judge.solvers[solver].program() else { continue };
        let start = probes.usual_cpu_ns(&mut worker, solver, program, tally.cpu_ns)?;
        let (starts, net_ns) = (start * runs, tally.cpu_ns.saturating_sub(start * runs));
        report.solvers[solver].own_work = Some(match program.built_in {
            // A quick one is better timed by itself, and that costs less than its starts did.
            Some(built_in) if net_ns < starts => {
                let each = mean_call_ns(problem, cases, &mut worker, built_in, report)?;
                OwnWork { net_ns: each * runs, floor_ns: 0 }
            }
            // A program's first start is slower than the rest.
            _ => OwnWork { net_ns, floor_ns: (VISIBLE_SHARE * starts as f64) as u64 + start },
        });
    }
    Ok(())
}

/// The mean CPU time of calling the solver in-process, on a sample of the cases that were judged.
fn mean_call_ns(
    problem: &Problem,
    cases: &[Arc<Case>],
    worker: &mut Worker,
    solver: &'static dyn BuiltInSolver,
    report: &RunReport,
) -> Result<u64> {
    let by_name: HashMap<&str, &Arc<Case>> = cases.iter().map(|case| (&*case.name, case)).collect();
    let mut sample: Vec<&str> = report.rows().map(|row| &*row[0].case).collect();
    // Every nth case would keep step with a corpus that takes the kinds of answer in turn.
    sample.order_by_key(|name| Hasher::of(name.as_bytes()));
    sample.truncate(MAX_CALLS);
    let mut total = 0;
    for name in &sample {
        let test = problem.load(by_name[name])?.test;
        let job = Job::call(solver, 1, test.stdin(), report.head.limits);
        total += units::nanos(worker.measure(&job)?.usage.cpu);
    }
    Ok(total / sample.len() as u64)
}
