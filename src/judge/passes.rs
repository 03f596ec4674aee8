//! Runs a solver for a test: once, or for a Kattis validator that gets more than the output, which
//! is the solver's files or a say in whether the solver runs again.

use std::collections::HashMap;
use std::sync::Arc;

use super::outcome::Outcome;
use super::runner::Runner;
use super::setup::Judge;
use super::workers::Worker;
use super::{interactive, verdict};
use crate::build::Program;
use crate::exec::ScratchDir;
use crate::files;
use crate::model::{At, Order, Result, Test, Verdict};

/// The validator asks for another pass by leaving its input in this file.
const NEXT_INPUT: &str = "nextpass.in";

/// The names and contents of a solver's sources.
fn files_of(program: &Program) -> Vec<(String, Vec<u8>)> {
    let paths = program.source.iter().flat_map(|source| &source.files);
    let read = |path| Some((files::name_of(path), files::read_source(path).ok()?));
    let by_name: HashMap<String, Vec<u8>> = paths.filter_map(|(path, _)| read(path)).collect();
    let mut files = Vec::from_iter(by_name);
    files.order_by(|a, b| a.0.cmp(&b.0));
    files
}

/// The outcome of a solver that runs as a process.
pub fn outcome(
    judge: &Judge,
    worker: &mut Worker,
    runner: &Runner,
    test: &Test,
) -> Result<Outcome> {
    if test.options.max_passes.is_none() && !test.options.checker_sees_sources {
        return one_pass(judge, worker, runner, test);
    }
    let mut pass = Test { solver_sources: Arc::new(files_of(&runner.program)), ..test.clone() };
    let Some(most) = test.options.max_passes else {
        return one_pass(judge, worker, runner, &pass);
    };
    let feedback = ScratchDir::new()?;
    let next_input = pass.feedback_folder.insert(feedback.path()).join(NEXT_INPUT);
    pass.answer.get_or_insert_default();
    let (mut cpu, mut memory) = Default::default();
    for number in 1..=most {
        // The validator keeps its state in the folder, so no run of it may be repeated.
        let mut outcome = worker.plainly(|worker| one_pass(judge, worker, runner, &pass))?;
        // The limits are for each pass, so the greatest use of any is what counts.
        if let Some(done) = &mut outcome.execution {
            (cpu, memory) = (done.usage.cpu.max(cpu), done.usage.memory.max(memory));
            (done.usage.cpu, done.usage.memory) = (cpu, memory);
        }
        match (outcome.verdict, next_input.exists()) {
            (Verdict::Ac, false) => return Ok(outcome),
            (Verdict::Ac, true) => {}
            (Verdict::Wa, true) => {
                let cause = format!("the validator rejected pass {number}, and wrote {NEXT_INPUT}");
                return Ok(Outcome::new(Verdict::Error, cause));
            }
            _ => {
                let detail = format!("in pass {number}: {}", outcome.detail);
                return Ok(Outcome { detail, ..outcome });
            }
        }
        (pass.input, pass.respelled) = (files::read_data(&next_input)?, None);
        std::fs::remove_file(&next_input).at(&next_input)?;
    }
    Ok(Outcome::new(Verdict::Error, format!("the validator asks for more than {most} passes")))
}

fn one_pass(judge: &Judge, worker: &mut Worker, runner: &Runner, test: &Test) -> Result<Outcome> {
    if judge.is_interactive() {
        return interactive::outcome(judge, worker, &runner.program, test);
    }
    verdict::outcome(judge, worker, runner, test)
}
