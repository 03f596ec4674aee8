//! `flipjudge run`

use std::path::{Path, PathBuf};

use super::options::{Shared, case_count};
use super::output;
use crate::commands::run::{self, Cases, Request};
use crate::commands::watch::Watched;
use crate::model::report::{Kind, Report, Status};
use crate::model::{Error, Result, Shard};
use crate::problem::SETTINGS_FILE;

const EXAMPLES: &str = "\
Examples:
  flipjudge run                            the three 2009 solvers of Flip Game
  flipjudge run mine.cpp bit-ring          yours beside one of them
  flipjudge run a.cpp b.py --cases tests   any problem's cases
  flipjudge run --problem package.zip      every solution in a contest package
  flipjudge run --exhaustive --shard 1/8 --out 1.json";

/// Judge solvers side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Add N generated cases [default: 100 for Flip Game, or where there is only a generator]
    #[arg(long, value_name = "N", value_parser = case_count())]
    generate: Option<usize>,
    /// Judge all 65,536 Flip Game boards
    #[arg(long, conflicts_with_all = ["generate", "cases", "generator"])]
    exhaustive: bool,
    /// Only the cases with this name, folder or glob; repeatable
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Judge share I of N, from 1; `flipjudge report` merges the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Saved JSON results: list what changed, and fail only for what got worse
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Stop at the first failing case
    #[arg(long, conflicts_with = "baseline")]
    fail_fast: bool,
    /// Show each case whole, passing or not; that is input, output and standard error
    #[arg(short, long)]
    verbose: bool,
    /// Judge again on each save; headers and cases are watched too
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Stop each solver at its first failure; where there are points, in each group
    #[arg(long, conflicts_with = "baseline")]
    stop_early: bool,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args, command: String) -> Result<Status> {
    args.shared.output.check()?;
    let baseline = args.baseline.as_ref().map(|path| match super::report::load(path)? {
        Report::Run(report) => Ok((path.clone(), report)),
        _ => Err(Error::file(path, "is not the result of a `run`")),
    });
    let request = Request {
        cases: if args.exhaustive {
            Cases::Exhaustive
        } else {
            Cases::Usual { generate: args.generate }
        },
        only: args.only.clone(),
        shard: args.shard,
        fail_fast: args.fail_fast,
        verbose: args.verbose,
        stop_early: args.stop_early,
        baseline: baseline.transpose()?,
        command,
    };
    let judge = || {
        args.shared.in_session(Kind::Run, |session| run::run(session, &request)).map(Report::Run)
    };
    if args.watch { watch(args, &judge) } else { args.shared.output.emit(&judge()?) }
}

fn watch(args: &Args, judge: &dyn Fn() -> Result<Report>) -> Result<Status> {
    if args.shared.judging.cases.iter().any(|path| path == Path::new("-")) {
        return Err(Error::Usage(
            "--watch reads its cases again, so they can't be standard input".into(),
        ));
    }
    let watched = args.shared.watched.get_or_init(|| Watched::new(&args.shared.output.out).into());
    // What to watch is known only from a run, and a run may fail before it gets that far.
    let (judging, problem) = (&args.shared.judging, &args.shared.problem.inputs.problem);
    let named = judging
        .solvers
        .iter()
        .map(PathBuf::from)
        .chain(judging.cases.iter().chain(problem).cloned());
    let settings = problem.clone().unwrap_or_default().join(SETTINGS_FILE);
    watched.add(named.chain([".".into(), settings]));
    let show = |judged: Result<Report>| {
        if let Err(error) = judged.and_then(|report| args.shared.output.emit(&report)) {
            output::complain(&error);
        }
        output::tell("", "Watching for changes. Ctrl-C ends it.");
    };
    let afresh = || {
        output::clear_screen();
        judge()
    };
    watched.repeat(afresh, show).map(|()| Status::Passed)
}
