//! The verdict on a dialogue. It goes to whoever failed first.

use super::outcome::Outcome;
use super::runner;
use super::setup::Judge;
use super::workers::Worker;
use super::{checker, verdict};
use crate::build::Program;
use crate::check::program::{Call, Role};
use crate::check::{CheckResult, Reply, Sides};
use crate::exec::{Dialogue, FirstToEnd, Job};
use crate::model::{Caveat, Checker, Checking, Error, Limit, Result, Test, Verdict};

pub fn outcome(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    test: &Test,
) -> Result<Outcome> {
    converse(judge, worker, program, test, |worker, written, said| {
        Ok(match (&judge.checking, &test.answer) {
            (Checking::TestlibInteractor(interactor, None), _) => {
                if !written.trim_ascii().is_empty() {
                    let name = interactor.program.name.clone();
                    judge.log.note(Caveat::InteractorOutputUnread(name));
                }
                CheckResult::Right(said).into()
            }
            (Checking::TestlibInteractor(_, Some(Checker::Compare(_))), None) => {
                Outcome::new(Verdict::Unchecked, "")
            }
            (Checking::TestlibInteractor(..), answer) => {
                let texts = [answer.as_deref().unwrap_or_default(), written];
                checker::check(judge, worker, test, Sides::AnswerAndOutput, texts)?.into()
            }
            _ => CheckResult::Right(said).into(),
        })
    })
}

/// What the interactor writes when it talks with the reference; or how the reference failed.
pub fn answer(
    judge: &Judge,
    worker: &mut Worker,
    reference: &Program,
    test: &Test,
) -> Result<std::result::Result<Vec<u8>, String>> {
    let accept = |_: &mut Worker, _: &[u8], _| Ok(Outcome::new(Verdict::Ac, ""));
    let outcome = converse(judge, worker, reference, test, accept)?;
    Ok(match outcome.verdict {
        Verdict::Ac => Ok(outcome.stdout(test).to_vec()),
        verdict => Err(format!("got {verdict}: {}", outcome.reason())),
    })
}

/// The solver's job, and the interactor's.
fn jobs_of_dialogue<'t>(
    judge: &Judge,
    program: &Program,
    call: Call,
    test: &'t Test,
) -> (Job<'t>, Job<'t>) {
    let mut solver =
        Job { keeps_everything: judge.verbose, ..program.job(&test.options.solver_args) };
    solver.add_files(&test.options.solver_files);
    if test.options.dialogue_is_free {
        // A dialogue that is kept whole must still fit in memory.
        solver.limits.output = if judge.verbose { call.program.limits.output } else { 1 << 50 };
    }
    (solver, call.job(test, test.answer.as_deref().unwrap_or_default(), b""))
}

/// `if_accepted` is given the file that the interactor wrote, and its message. In the outcome,
/// that file stands for the solver's output.
fn converse(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    test: &Test,
    if_accepted: impl FnOnce(&mut Worker, &[u8], String) -> Result<Outcome>,
) -> Result<Outcome> {
    let Some((interactor, style)) = judge.checking.interactor() else {
        return Err(Error::Judge("there is no interactor".into()));
    };
    let call = Call { program: &interactor.program, style, role: Role::Interactor };
    let jobs = jobs_of_dialogue(judge, program, call, test);
    let dialogue = runner::again_if_starved(
        worker,
        |worker| worker.executor.converse(&jobs.0, &jobs.1, call.accepting_code()),
        |dialogue| {
            [dialogue.solver.limit, dialogue.interactor.limit].contains(&Some(Limit::Starved))
        },
    )?;
    let Dialogue { solver, interactor, first_to_end, transcript } = dialogue;
    let mut execution = program.interpret(solver);
    execution.stdout = interactor.file().unwrap_or_default().to_vec();
    let reply = call.read_reply(&interactor, transcript.as_bytes(), test);
    checker::note_missing_score(judge, test, &reply);
    // A testlib interactor that gives points has had the last word, even if it gives them all.
    let has_accepted = reply.result.is_right() && interactor.code() == Some(call.accepting_code());
    let is_fault = matches!(reply.result, CheckResult::Fault(_) | CheckResult::BadAnswer(_));

    let mut outcome = match (first_to_end, Outcome::of_facts(&execution, program.limits, test)) {
        (FirstToEnd::Interactor, _) if !has_accepted => reply.into(),
        // One that crashes on the end of a dead solver's output says nothing new.
        (FirstToEnd::Solver, _) if is_fault && interactor.limit.is_some() => reply.into(),
        (FirstToEnd::FloodingSolver, _) => {
            Outcome::new(Verdict::Tle, "flooded the interactor; does it read the replies?")
        }
        (_, Some(failure)) => failure,
        (_, None) => {
            let earned = match reply {
                Reply { result: CheckResult::Right(said), credit } if has_accepted => {
                    let checked = if_accepted(worker, &execution.stdout, said)?;
                    Outcome { credit: checked.credit.or(credit), ..checked }
                }
                other => other.into(),
            };
            verdict::with_exit_code(judge, &execution, earned)
        }
    };
    let was_idle = execution.limit == Some(Limit::Wall) && first_to_end == FirstToEnd::Solver;
    if outcome.verdict == Verdict::Tle && was_idle {
        outcome.detail += "; does it flush its output after each line?";
    }
    Ok(Outcome { dialogue: transcript, ..outcome.of(execution) })
}
