//! `flipjudge report`

use std::path::{Path, PathBuf};

use super::output::OutputArgs;
use crate::commands::merge::merge;
use crate::model::report::{Report, Status};
use crate::model::{Error, Result};
use crate::{files, report};

const EXAMPLES: &str = "\
It exits as the command that made the results did.

Examples:
  flipjudge report results.json --out results.html
  flipjudge report results.json --format junit
  flipjudge report shard-*.json --out all.json";

/// Show saved results in any format, and merge shards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// One JSON report, or every shard of one run
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn load(path: &Path) -> Result<Report> {
    report::parse(&files::read_data(path)?).map_err(|cause| Error::file(path, cause))
}

pub fn run(args: &Args) -> Result<Status> {
    args.output.check()?;
    let loaded = args.files.iter().map(|path| Ok((path.clone(), load(path)?)));
    args.output.emit(&merge(loaded.collect::<Result<_>>()?)?)
}
