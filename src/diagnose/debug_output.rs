//! Shows what a failing solver prints when its own debugging code is switched on.

use crate::build::Program;
use crate::judge::{Plan, Starts};
use crate::model::report::Output;
use crate::model::{Test, text};
use crate::problem::Entry;
use crate::search::Setup;

/// What the solver prints on `test` only when built without `ONLINE_JUDGE`, or with `LOCAL` or
/// `DEBUG`. `failed` is what its ordinary build printed.
pub fn of(setup: Setup, ordinary: &Program, test: &Test, failed: &Output) -> Option<String> {
    let entry = setup.plan.entries.iter().find(|entry| entry.spec.name == ordinary.name)?;
    let files = &setup.problem.file_io;
    let uses_files = files.input.is_some() || files.output.is_some();
    let entries = [Entry::new(entry.spec.with_debug_output(ordinary, uses_files)?)];
    let (starts, limits) = (Starts::Plain, setup.judge.limits);
    let plan = Plan { entries: &entries, roles: &[], starts, limits, ..setup.plan };
    let judge = setup.assembler.assemble(plan).ok()?;
    let outcome = judge.judge_among(&mut judge.workers.one(), &[0], test).ok()?.pop()?;
    let on_stderr = text::both_ends(&outcome.execution.as_ref()?.stderr);
    let on_stdout = text::excerpt(outcome.stdout(test));
    let streams = [(on_stderr, &failed.stderr), (on_stdout, &failed.stdout)];
    streams.into_iter().find(|(now, usual)| now != *usual && !now.is_empty()).map(|(now, _)| now)
}
