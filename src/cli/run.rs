//! `flipjudge run`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::{Shared, case_count};
use super::output;
use super::progress::Bar;
use crate::commands::run::{self, Extent, Request};
use crate::commands::watch::Watched;
use crate::commands::{Options, Session};
use crate::model::report::{Report, Status};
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
        generate: args.generate,
        exhaustive: args.exhaustive,
        only: args.only.clone(),
        extent: Extent {
            shard: args.shard,
            fail_fast: args.fail_fast,
            stop_early: args.stop_early,
        },
        verbose: args.verbose,
        baseline: baseline.transpose()?,
        command,
    };
    let judge = |watched: Option<Arc<Watched>>| {
        let options = Options { watched, ..args.shared.options() };
        let work = |session: &Session| run::run(session, &session.solvers(), &request);
        let bar = Bar::new(Some(&args.shared.output));
        Session::with(args.shared.choice()?, options, &bar, work).map(Report::Run)
    };
    if args.watch { watch(args, &judge) } else { args.shared.output.emit(&judge(None)?) }
}

fn watch(args: &Args, judge: &dyn Fn(Option<Arc<Watched>>) -> Result<Report>) -> Result<Status> {
    if args.shared.judging.cases.iter().any(|path| path == Path::new("-")) {
        let cause = "--watch reads its cases again, so they can't be standard input";
        return Err(Error::Usage(cause.into()));
    }
    let watched = Arc::new(Watched::new(&args.shared.output.out));
    // What to watch is known only from a run, and a run may fail before it gets that far.
    let (judging, problem) = (&args.shared.judging, &args.shared.problem.inputs.problem);
    let solvers = judging.solvers.iter().map(PathBuf::from);
    let named = solvers.chain(judging.cases.iter().chain(problem).cloned());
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
        judge(Some(Arc::clone(&watched)))
    };
    watched.repeat(afresh, show).map(|()| Status::Passed)
}
