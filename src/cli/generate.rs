//! `flipjudge gen`

use std::path::PathBuf;

use super::options::{self, JudgeArgs, ProblemArgs, case_count};
use super::output;
use super::progress::Bar;
use crate::commands::Session;
use crate::commands::generate::{self, Request};
use crate::files;
use crate::model::Result;
use crate::model::report::Status;
use crate::model::units::counted;
use crate::problem::Problem;
use crate::report::text::Tone;

const EXAMPLES: &str = "\
Examples:
  flipjudge gen boards --generate 500     Flip Game boards with their answers
  flipjudge gen tests --reference a.cpp   answers for the inputs already there
  flipjudge gen tests --reference a.cpp --update
  flipjudge gen tests --spec A.spec --generate 20 --reference a.cpp
  flipjudge gen tests --generator gen.py --reference brute.py";

/// Write cases, and answers for the inputs that have none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of cases, as NAME.in and NAME.ans
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write N generated cases [default: none if DIR has cases, else those that `run` would judge]
    #[arg(long, value_name = "N", value_parser = case_count())]
    generate: Option<usize>,
    /// Rewrite answers that differ from today's; without it, nothing is overwritten
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    files::check_folder(&args.folder)?;
    let judging = JudgeArgs::default();
    let mut choice = options::choice(&args.problem, &judging)?;
    choice.problem = choice.problem.or(Problem::is_at(&args.folder).then(|| args.folder.clone()));
    choice.ignores_groups = true;
    choice.is_own_problem =
        choice.settings.reference.as_ref().is_some_and(|it| it.as_built_in().is_none());
    let request =
        Request { folder: args.folder.clone(), generate: args.generate, update: args.update };
    let work = |session: &Session| generate::generate(session, &request);
    let written =
        Session::with(choice, options::options(&args.problem, &judging), &Bar::new(None), work)?;

    let mut page = output::page();
    for note in &written.notes {
        page.put(Tone::Warn, "note: ").line(Tone::Plain, note.to_string());
    }
    super::changed_answers::write(&mut page, &written.updated);
    let (inputs, new) = (counted(written.inputs, "input"), counted(written.new_answers, "answer"));
    let updated = args.update.then(|| format!(", and updated {}", written.updated.len()));
    let wrote = format!("wrote {inputs} and {new}{}", updated.unwrap_or_default());
    let (folder, all) = (args.folder.display(), counted(written.cases, "case"));
    page.line(Tone::Plain, format!("{}: {wrote}. {folder} has {all}.", written.problem));
    if written.absent > 0 {
        let absent = counted(written.absent, "case");
        page.line(Tone::Warn, format!("No answer for {absent}: give --reference."));
    }
    output::print_page(page)
}
