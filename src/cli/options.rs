//! The options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::parser::ValueSource;
use clap::{ArgMatches, ValueHint};

use super::output::OutputArgs;
use super::progress::Bar;
use crate::build::ProgramSpec;
use crate::commands::{Options, Session};
use crate::exec::system;
use crate::model::{CheckerStyle, FileIo, Order, Result, text, units};
use crate::problem::{CheckerChoice, Choice, Settings};

/// The most cases that `--generate` makes of a problem that has no end of them.
const MAX_GENERATED: u64 = 1_000_000;

pub fn case_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(0..=MAX_GENERATED)
}

/// The options of `run`, `fuzz` and `bench`.
#[derive(clap::Args)]
pub struct Shared {
    #[command(flatten)]
    pub judging: JudgeArgs,
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// Which problem it is, and what its inputs look like.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
pub struct InputArgs {
    /// A folder, a zip, or `flip-game` [default: chosen by what is in the current folder]
    #[arg(long, value_name = "PATH")]
    pub problem: Option<PathBuf>,
    /// Prints an input for a seed; that is its argument, or goes in place of {seed}
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub generator: Option<String>,
    /// The input's format and limits, as in a statement [default: input.spec, or A.spec
    /// for A.cpp]
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// Reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub validator: Option<String>,
}

/// What makes a problem, and how its programs run.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Problem")]
pub struct ProblemArgs {
    #[command(flatten)]
    pub inputs: InputArgs,
    /// A trusted solver, for cases that have no answer
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub reference: Option<String>,
    /// CPU time for a case; a bare number is seconds [default: the problem's, else 2s]
    #[arg(long, value_name = "TIME", value_parser = units::parse_time)]
    pub time_limit: Option<Duration>,
    /// Resident memory; a bare number is MiB [default: the problem's, else 256M]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    pub memory_limit: Option<u64>,
    /// Standard output; a bare number is MiB [default: the problem's, else 64M]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    pub output_limit: Option<u64>,
    /// Solvers read this file in place of standard input
    #[arg(long, value_name = "NAME", value_parser = FileIo::parse_name)]
    pub input_file: Option<String>,
    /// Solvers write this file in place of standard output
    #[arg(long, value_name = "NAME", value_parser = FileIo::parse_name)]
    pub output_file: Option<String>,
    /// Use each case's bytes as they are on disk: CRLF, BOM and UTF-16 are not undone
    #[arg(long)]
    pub verbatim: bool,
    /// Decides the generated cases [default: 1753; fuzz draws a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    pub jobs: Option<usize>,
    /// Start each program afresh for each case
    #[arg(long, help_heading = "Running")]
    pub no_fork_server: bool,
}

/// What is judged, and how.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct JudgeArgs {
    /// A source, executable, quoted command or built-in [default: the problem's own]
    #[arg(value_name = "SOLVER", value_hint = ValueHint::FilePath, help_heading = None)]
    pub solvers: Vec<String>,
    /// A file, folder or zip of cases; they replace the problem's own, and - is standard input
    #[arg(long, value_name = "PATH")]
    pub cases: Vec<PathBuf>,
    /// tokens, lines, exact, float:1e-6, any-order, any-order-tokens, contains, or a program
    /// [default: the problem's, else tokens]
    #[arg(long)]
    pub checker: Option<String>,
    /// How a checker or interactor is called [default: the problem's, else testlib]
    #[arg(long, value_name = "STYLE", ignore_case = true)]
    pub checker_style: Option<CheckerStyle>,
    /// Talks with the solver, for an interactive problem
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub interactor: Option<String>,
    /// Letter case does not count in a comparison
    #[arg(long)]
    pub ignore_case: bool,
    /// Judge a solver on its output even if it exits with an error
    #[arg(long)]
    pub ignore_exit_code: bool,
    /// Judge with a checked build too; then a program that is right by luck fails
    #[arg(long)]
    pub sanitize: bool,
    /// Do not run a failure again to say why it fails
    #[arg(long)]
    pub no_explain: bool,
    /// Run built-in solvers as processes
    #[arg(long, help_heading = "Running")]
    pub isolate: bool,
    /// Contain solvers and their compilers, for code that you do not trust
    #[arg(long, help_heading = "Running")]
    pub sandbox: bool,
}

impl Shared {
    pub fn choice(&self) -> Result<Choice> {
        choice(&self.problem, &self.judging)
    }

    pub fn options(&self) -> Options {
        Options { reports: self.output.out.clone(), ..options(&self.problem, &self.judging) }
    }

    /// Does the work of a command that scores nothing, within `group` if there is one. The progress
    /// bar is gone by the time that this returns.
    pub fn in_session<T>(
        &self,
        group: Option<String>,
        work: impl FnOnce(&Session) -> Result<T>,
    ) -> Result<T> {
        let choice = Choice { ignores_groups: true, group, ..self.choice()? };
        Session::with(choice, self.options(), &Bar::new(Some(&self.output)), work)
    }
}

pub fn choice(args: &ProblemArgs, judging: &JudgeArgs) -> Result<Choice> {
    let here = Path::new(".");
    let solvers = judging.solvers.iter().map(|text| ProgramSpec::parse(text, here));
    let program = |text: &Option<String>| {
        text.as_ref().map(|text| ProgramSpec::parse(text, here)).transpose()
    };
    let checker = judging.checker.as_ref().map(|text| CheckerChoice::parse(text, here));
    Ok(Choice {
        problem: args.inputs.problem.clone(),
        solvers: solvers.collect::<Result<_>>()?,
        cases: judging.cases.clone(),
        settings: Settings {
            time_limit: args.time_limit,
            memory_limit: args.memory_limit,
            output_limit: args.output_limit,
            checker: checker.transpose()?,
            checker_style: judging.checker_style,
            ignore_case: judging.ignore_case,
            interactor: program(&judging.interactor)?,
            generator: program(&args.inputs.generator)?,
            reference: program(&args.reference)?,
            validator: program(&args.inputs.validator)?,
            input_spec: args.inputs.spec.clone(),
            file_io: FileIo { input: args.input_file.clone(), output: args.output_file.clone() },
        },
        verbatim: args.verbatim,
        ..Choice::default()
    })
}

pub fn options(args: &ProblemArgs, judging: &JudgeArgs) -> Options {
    Options {
        jobs: args.jobs.unwrap_or_else(system::cores),
        seed: args.seed,
        fork_server: !args.no_fork_server,
        ignore_exit_code: judging.ignore_exit_code,
        isolate: judging.isolate,
        sandbox: judging.sandbox,
        sanitize: judging.sanitize,
        explain: !judging.no_explain,
        ..Options::default()
    }
}

/// The command as it was typed, with the variables that change its builds, and less the options that
/// choose among cases or only shape the output.
pub fn command_to_repeat(definition: &clap::Command, matches: &ArgMatches) -> String {
    const LEFT_OUT: [&str; 10] = [
        "only",
        "shard",
        "baseline",
        "fail_fast",
        "jobs",
        "format",
        "out",
        "duration",
        "runs",
        "watch",
    ];
    const VARIABLES: [&str; 4] = ["CC", "CFLAGS", "CXX", "CXXFLAGS"];
    let assignment = |name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(format!("{name}={}", text::quote(&value)))
    };
    let mut words: Vec<String> = VARIABLES.into_iter().filter_map(assignment).collect();
    words.push("flipjudge".to_owned());
    let Some((name, matches)) = matches.subcommand() else { return words.join(" ") };
    words.push(name.to_owned());
    let mut args: Vec<&clap::Arg> =
        definition.find_subcommand(name).into_iter().flat_map(|it| it.get_arguments()).collect();
    args.retain(|arg| !LEFT_OUT.contains(&arg.get_id().as_str()));
    args.retain(|it| matches.value_source(it.get_id().as_str()) == Some(ValueSource::CommandLine));
    args.order_by_key(|arg| !arg.is_positional());
    for arg in args {
        let values = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
        for value in values.map(|it| it.to_string_lossy()) {
            let dashed = value.starts_with('-');
            words.push(match arg.get_long() {
                Some(long) if !arg.get_action().takes_values() => format!("--{long}"),
                Some(long) => {
                    format!("--{long}{}{}", if dashed { '=' } else { ' ' }, text::quote(&value))
                }
                None => format!("{}{}", if dashed { "./" } else { "" }, text::quote(&value)),
            });
        }
    }
    words.join(" ")
}
