//! `flipjudge fuzz`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::options::Shared;
use super::output;
use crate::commands::fuzz::{self, Request};
use crate::model::report::{Report, Status};
use crate::model::{FuzzNote, Result, units};

const EXAMPLES: &str = "\
Examples:
  flipjudge fuzz a.cpp --reference brute.py   by the samples, or input.spec
  flipjudge fuzz mine.cpp      a Flip Game solver needs no set-up
  flipjudge fuzz --spellings   where the 2009 readers part ways
  flipjudge fuzz a.cpp --generator gen.py --reference brute.py
  flipjudge fuzz a.cpp b.cpp --generator 'gen.cpp {seed} {size}' --duration 60";

/// Find a failing input, shrink it, and keep it as a case
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Stop after N inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop searching after this long [default: 10s, unless --runs is given]
    #[arg(long, value_name = "TIME", value_parser = units::parse_time)]
    duration: Option<Duration>,
    /// Where to keep a finding, even a guessed one [default: flipjudge-cases/PROBLEM]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Climb toward the input that takes the most work
    #[arg(long)]
    slowest: bool,
    /// Keep to the limits of this test group of a package
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Test solvers' readers: give the cases with CRLF, a BOM, blank lines and so on
    #[arg(long, conflicts_with_all = ["duration", "save", "slowest", "verbatim"])]
    spellings: bool,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args, command: String) -> Result<Status> {
    args.shared.output.check()?;
    let report = args.shared.in_session(args.group.clone(), |session| {
        if args.spellings {
            return fuzz::try_spellings(session, args.runs, command);
        }
        let request = Request {
            runs: args.runs,
            duration: args.duration,
            slowest: args.slowest,
            has_group: args.group.is_some(),
            save: args.save.clone(),
            checker_is_given: args.shared.judging.checker.is_some(),
            command,
            on_failure: &announce,
        };
        fuzz::fuzz(session, &request)
    })?;
    args.shared.output.emit(&Report::Fuzz(report))
}

/// Shrinking can take a while, so a failure is shown before it.
fn announce(note: FuzzNote) {
    if io::stderr().is_terminal() {
        // This takes the place of the progress bar, which is then drawn below.
        eprint!("\r\x1b[2K");
    }
    output::tell("found: ", &note.to_string());
}
