//! `flipjudge bench`

use std::path::PathBuf;
use std::time::Duration;

use super::options::{Shared, case_count};

use crate::commands::bench::{self, Baseline, Measure, Request};
use crate::model::report::{Report, Status};
use crate::model::{Error, Result, units};

const EXAMPLES: &str = "\
Examples:
  flipjudge bench                             the three 2009 solvers
  flipjudge bench a.cpp b.cpp --cases tests   which is faster, and how surely
  flipjudge bench a.cpp --cases tests --out base.json
  flipjudge bench a.cpp --cases tests --baseline base.json --max-regression 5%
  flipjudge bench a.cpp --instructions        exact, even on a busy machine";

/// Time solvers on a corpus, with every output checked
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How long to go on timing
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::parse_time)]
    duration: Duration,
    /// Count instructions with Valgrind, in place of time; the machine's load does not matter
    #[arg(long, conflicts_with = "duration")]
    instructions: bool,
    /// Add N generated cases [default: 100 for Flip Game, or where there is only a generator]
    #[arg(long, value_name = "N", value_parser = case_count())]
    generate: Option<usize>,
    /// Saved JSON timings or counts to compare with
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The slowdown that is allowed
    #[arg(long, value_name = "PERCENT", default_value = "10%", requires = "baseline", value_parser = units::parse_percent)]
    max_regression: f64,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args) -> Result<Status> {
    args.shared.output.check()?;
    let baseline = args.baseline.as_ref().map(|path| match super::report::load(path)? {
        Report::Bench(report) => {
            Ok(Baseline { path: path.clone(), report, max_regression: args.max_regression })
        }
        _ => Err(Error::file(path, "is not the result of a `bench`")),
    });
    let measure =
        if args.instructions { Measure::Instructions } else { Measure::Time(args.duration) };
    let request = Request { measure, generate: args.generate, baseline: baseline.transpose()? };
    let report = args.shared.in_session(None, |session| bench::bench(session, &request))?;
    args.shared.output.emit(&Report::Bench(report))
}
