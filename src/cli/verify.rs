//! `flipjudge verify`

use std::path::PathBuf;
use std::time::Duration;

use super::options::{Shared, choice, options};
use super::progress::Bar;
use crate::commands::verify::{self, Request};
use crate::commands::{Options, Session};
use crate::model::report::{Report, Status};
use crate::model::{Result, text, units};
use crate::problem::Choice;

const EXAMPLES: &str = "\
Examples:
  flipjudge verify --problem hello            a Kattis, Polygon or CMS package
  flipjudge verify --reference a.cpp --validator valid.py --cases tests
  flipjudge verify --duration 5m --save ../new --out report.html";

/// Check that a problem's tests are valid and catch bugs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How long all the searches take together, builds aside
    #[arg(long, value_name = "TIME", value_parser = units::parse_time, default_value = "60s")]
    duration: Duration,
    /// Where to keep new inputs; never in the package [default: the cache]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args, command: &str) -> Result<Status> {
    let Shared { judging, problem, output, .. } = &args.shared;
    output.check()?;
    let save = args.save.as_ref().map(|it| text::quote(&it.to_string_lossy()));
    let command = command.replacen("flipjudge verify", "flipjudge run", 1);
    let request = Request {
        duration: args.duration,
        save: args.save.clone(),
        command: save
            .map_or(command.clone(), |it| command.replacen(&format!(" --save {it}"), "", 1)),
    };
    let options =
        Options { reports: output.out.clone(), explain: false, ..options(problem, judging) };
    let choice = Choice { is_own_problem: true, ..choice(problem, judging)? };
    let work = |session: &Session| verify::verify(session, &request);
    let report = Session::with(choice, options, &Bar::new(None), work)?;
    output.emit(&Report::Verify(Box::new(report)))
}
