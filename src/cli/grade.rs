//! `flipjudge grade`

use std::path::PathBuf;

use clap::ValueHint;

use super::options::{self, JudgeArgs, ProblemArgs};
use super::output::OutputArgs;
use super::progress::Bar;
use crate::commands::{Options, grade};
use crate::model::report::{Report, Status};
use crate::model::{CheckerStyle, Result};
use crate::problem::Choice;

const EXAMPLES: &str = "\
Examples:
  flipjudge grade moodle.zip --problem sum --out grades.csv --out class.html
  flipjudge grade hand-ins --cases tests --time-limit 1
  flipjudge grade hand-ins --cases tests --checker contains";

/// Score a class's hand-ins, a row a student
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, zip or tarball: Moodle's, Canvas's, Brightspace's or Blackboard's export, or a file
    /// or folder for each student
    #[arg(value_name = "PATH")]
    hand_ins: PathBuf,
    /// A file, folder or zip of cases; they replace the problem's own; repeatable
    #[arg(long, value_name = "PATH", help_heading = "Judging")]
    cases: Vec<PathBuf>,
    /// tokens, lines, exact, float:1e-6, any-order, any-order-tokens, contains, or a program
    /// [default: the problem's, else tokens]
    #[arg(long, help_heading = "Judging")]
    checker: Option<String>,
    /// How a checker or interactor is called [default: the problem's, else testlib]
    #[arg(long, value_name = "STYLE", ignore_case = true, help_heading = "Judging")]
    checker_style: Option<CheckerStyle>,
    /// Talks with each program, for an interactive problem
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath, help_heading = "Judging")]
    interactor: Option<String>,
    /// Letter case does not count in a comparison
    #[arg(long, help_heading = "Judging")]
    ignore_case: bool,
    /// Judge a program on its output even if it exits with an error
    #[arg(long, help_heading = "Judging")]
    ignore_exit_code: bool,
    /// Let hand-ins and their compilers do whatever you may
    #[arg(long, help_heading = "Running")]
    no_sandbox: bool,
    /// This is the default.
    #[arg(long, hide = true, conflicts_with = "no_sandbox")]
    sandbox: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    args.output.check()?;
    let judging = JudgeArgs {
        cases: args.cases.clone(),
        checker: args.checker.clone(),
        checker_style: args.checker_style,
        interactor: args.interactor.clone(),
        ignore_case: args.ignore_case,
        ignore_exit_code: args.ignore_exit_code,
        sandbox: args.sandbox || !args.no_sandbox,
        ..JudgeArgs::default()
    };
    let choice = Choice { is_own_problem: true, ..options::choice(&args.problem, &judging)? };
    let options =
        Options { reports: args.output.out.clone(), ..options::options(&args.problem, &judging) };
    let report = grade::run(&args.hand_ins, choice, options, &Bar::new(None))?;
    args.output.emit(&Report::Grade(report))
}
