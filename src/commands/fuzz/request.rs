//! What the command line asks of `fuzz`.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::FuzzNote;

pub struct Request<'a> {
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
    /// Search for the input that takes the most work.
    pub slowest: bool,
    /// The problem has been kept to one of its groups.
    pub has_group: bool,
    pub save: Option<PathBuf>,
    /// The command line chose the checker, so a later `run` would not know of it.
    pub checker_is_given: bool,
    /// The command that repeats the search, less its seed and its number of runs.
    pub command: String,
    /// Is told of each failure as soon as it is found.
    pub on_failure: &'a dyn Fn(FuzzNote),
}
