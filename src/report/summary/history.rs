//! How a built-in problem's solvers did on its original judge, beside how they do today.

use super::figures::times;
use crate::built_in;
use crate::model::report::{BenchReport, Head};
use crate::model::text::joined;
use crate::model::{BuiltInProblem, units};

/// Each historical solver's name and milliseconds.
fn records(problem: &BuiltInProblem) -> Vec<(&'static str, f64)> {
    let solvers = (problem.solvers)().into_iter();
    solvers.filter_map(|solver| Some((solver.name(), solver.historical_ms()?.into()))).collect()
}

/// `POJ in 2009`, or nothing for a problem with no history.
pub fn heading(problem: &str) -> String {
    let about = built_in::problem(problem);
    about.map(|about| format!("{} in {}", about.original_judge, about.year)).unwrap_or_default()
}

/// A historical solver's time then, and its ratio to the fastest.
pub fn of_solver(head: &Head, solver: &str) -> Option<String> {
    let records = records(built_in::problem(&head.problem)?);
    let (_, time) = records.iter().find(|(name, _)| *name == solver)?;
    let best = records.iter().map(|(_, time)| *time).reduce(f64::min)?;
    Some(format!("{time} ms, {}", times(time / best)))
}

/// The ratios among the historical solvers that were timed: a line for then, and one for today.
pub fn then_and_now(report: &BenchReport) -> Option<[String; 2]> {
    let problem = built_in::problem(&report.head.problem)?;
    let timed = |(name, then): (&'static str, f64)| {
        let timing = report.timings.iter().find(|timing| timing.solver == name)?;
        Some((name, then, timing.shown_ratio()?.ratio))
    };
    let timed: Vec<(&str, f64, f64)> = records(problem).into_iter().filter_map(timed).collect();
    let [.., _, (_, last_then, last_now)] = timed[..] else { return None };
    let names = joined(timed.iter().map(|(name, ..)| name), " : ");
    let then = joined(timed.iter().map(|(_, then, _)| units::figure(then / last_then)), " : ");
    let now = joined(timed.iter().map(|(.., now)| units::figure(now / last_now)), " : ");
    Some([format!("{names} in {}: {then}", problem.year), format!("{names} today:   {now}")])
}
