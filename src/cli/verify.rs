//! `flipjudge verify`

use std::path::PathBuf;
use std::time::Duration;

use super::options::Shared;
use super::progress::Bar;
use crate::commands::verify::{self, Request};
use crate::commands::{Options, Session};
use crate::model::report::{Report, Status};
use crate::model::{Result, text, units};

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
    args.shared.output.check()?;
    let mut command = command.replacen("flipjudge verify", "flipjudge run", 1);
    if let Some(folder) = &args.save {
        command =
            command.replacen(&format!(" --save {}", text::quote(&folder.to_string_lossy())), "", 1);
    }
    let request = Request { duration: args.duration, save: args.save.clone(), command };
    let options = Options { explain: false, ..args.shared.options() };
    let choice = args.shared.choice()?.of_own_problem();
    let work = |session: &Session| verify::verify(session, &request);
    let report = Session::with(choice, options, &Bar::new(None), work)?;
    args.shared.output.emit(&Report::Verify(Box::new(report)))
}
