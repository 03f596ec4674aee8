//! `flipjudge spec`

use std::path::PathBuf;

use clap::ValueHint;

use super::options::{self, InputArgs, JudgeArgs, ProblemArgs};
use super::output;
use super::progress::Bar;
use crate::commands::{Session, spec};
use crate::model::report::Status;
use crate::model::{Error, Result, text};
use crate::report::text::Tone;

const EXAMPLES: &str = "\
Examples:
  flipjudge spec                    guess the format from the samples here
  flipjudge spec --spec page.html   show how a statement is read
  flipjudge spec > input.spec       keep the guess, to correct it
  flipjudge spec --spec input.spec  check a spec against the samples";

/// Print the input spec, read or guessed, and inputs made from it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A solver, for its own spec and samples
    #[arg(value_name = "SOLVER", value_hint = ValueHint::FilePath)]
    solver: Option<String>,
    /// A file, folder or zip of samples; they replace the problem's own; repeatable
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// Decides the inputs that are shown
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let solvers = Vec::from_iter(args.solver.clone());
    let judging = JudgeArgs { solvers, cases: args.cases.clone(), ..JudgeArgs::default() };
    let problem =
        ProblemArgs { inputs: args.inputs.clone(), seed: args.seed, ..Default::default() };
    let mut choice = options::choice(&problem, &judging)?.of_own_problem();
    choice.ignores_groups = true;
    let shown =
        Session::with(choice, options::options(&problem, &judging), &Bar::new(None), spec::spec)?;

    // All but the spec is comments, so that the output is a spec file.
    let mut page = output::page();
    for line in shown.spec.lines() {
        page.unwrapped(if line.starts_with('#') { Tone::Faint } else { Tone::Plain }, line);
    }
    let guess = shown.note.as_ref().and_then(|note| note.what_was_guessed());
    for note in guess.iter().chain(&shown.notes) {
        let note = text::escape(note.trim_end_matches('.')).replace('\n', " ");
        page.gap().unwrapped(Tone::Warn, format!("# Note: {note}."));
    }
    for example in &shown.examples {
        page.gap().unwrapped(Tone::Faint, "# For example:");
        for line in text::excerpt(example).lines() {
            page.unwrapped(Tone::Faint, format!("#   {line}"));
        }
    }
    output::print_page(page)?;
    match shown.examples.is_empty() {
        true => Err(Error::Usage("no input was found that keeps every rule".into())),
        false => Ok(Status::Passed),
    }
}
