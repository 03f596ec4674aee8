//! The command line: one file a subcommand. Nothing else prints.

mod add;
mod advice;
mod bench;
mod changed_answers;
mod fuzz;
mod generate;
mod grade;
mod help;
mod list;
mod manual;
mod options;
mod output;
mod progress;
mod report;
mod run;
mod solve;
mod spec;
mod verify;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::report::Status;
use crate::model::{Error, Result};
use crate::{build, exec};

const EXAMPLES: &str = "\
Exit codes: 0 all as expected; 1 a solver failed, or a regression;
2 wrong usage, bad input or a fault of the judge; 130 interrupted.

Examples:
  flipjudge run                       the three 2009 solvers of Flip Game
  flipjudge run a.cpp --cases tests   your solution, on your cases
  flipjudge fuzz a.cpp --reference brute.py
  flipjudge bench a.cpp b.cpp --cases tests";

/// Judges, fuzzes and times solutions to programming problems
#[derive(Parser)]
#[command(name = "flipjudge", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Fuzz(fuzz::Args),
    Bench(bench::Args),
    Add(add::Args),
    Gen(generate::Args),
    Spec(spec::Args),
    Grade(grade::Args),
    Verify(verify::Args),
    Solve(solve::Args),
    Report(report::Args),
    List(list::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// The `flipjudge` command.
pub fn main() -> ExitCode {
    // flipjudge starts copies of itself for these.
    let in_another_role = exec::serve_if_launcher()
        .or_else(exec::in_process::solve_if_asked)
        .or_else(exec::checkpoints::solve_if_asked)
        .or_else(build::precompile_if_asked);
    if let Some(code) = in_another_role {
        return code;
    }
    let mut definition = Cli::command();
    let matches = match definition.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(error) => return refuse(&error, &definition),
    };
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let status = match dispatch(cli.command, &definition, &matches) {
        Ok(status) => status,
        Err(error) => {
            output::complain(&error);
            if matches!(error, Error::Interrupted) { Status::Interrupted } else { Status::Fault }
        }
    };
    ExitCode::from(status as u8)
}

/// Ends as clap would, unless the words ask for short help or are those of another tool.
fn refuse(error: &clap::Error, definition: &clap::Command) -> ExitCode {
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    if error.kind() == ErrorKind::DisplayHelp && words.iter().any(|word| word == "-h") {
        let printed = output::print_page(help::short(definition, &words[0]));
        return ExitCode::from(printed.unwrap_or(Status::Fault) as u8);
    }
    let is_unknown =
        matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument);
    match advice::right_form(&words) {
        Some(command) if is_unknown => {
            output::complain(&Error::Usage(format!(
                "flipjudge says that differently; did you mean:\n  {command}"
            )));
            ExitCode::from(Status::Fault as u8)
        }
        _ => error.exit(),
    }
}

fn dispatch(command: Command, definition: &clap::Command, matches: &ArgMatches) -> Result<Status> {
    let repeat = || options::command_to_repeat(definition, matches);
    match command {
        Command::Run(args) => run::run(&args, repeat()),
        Command::Fuzz(args) => fuzz::run(&args, repeat()),
        Command::Bench(args) => bench::run(&args),
        Command::Add(args) => add::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Spec(args) => spec::run(&args),
        Command::Grade(args) => grade::run(&args),
        Command::Verify(args) => verify::run(&args, &repeat()),
        Command::Solve(args) => solve::run(&args),
        Command::Report(args) => report::run(&args),
        Command::List(_) => list::run(),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::man(&args, Cli::command()),
    }
}
