//! What one of those files holds, whichever tool wrote it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::build::ProgramSpec;
use crate::files;
use crate::model::{Error, Result, Tolerance, text, units};

const MAX_BYTES: u64 = 64 * units::MIB;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sample {
    pub input: String,
    /// Any of these is right.
    pub answers: Vec<String>,
}

#[derive(Default)]
pub struct Stored {
    pub file: PathBuf,
    pub samples: Vec<Sample>,
    /// These hold more cases, as files.
    pub folders: Vec<PathBuf>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub tolerance: Option<Tolerance>,
    /// It is called as cph calls it.
    pub checker: Option<ProgramSpec>,
    /// What the file says about judging that is not done, and how to have it done.
    pub unheeded: Option<String>,
}

pub const INTERACTIVE: &str =
    "calls the problem interactive, and its samples are judged as plain text; give --interactor";

impl Sample {
    /// A blank answer is one that nobody has filled in.
    pub fn new(input: String, answers: impl IntoIterator<Item = String>) -> Self {
        Self { input, answers: answers.into_iter().filter(|it| !it.trim().is_empty()).collect() }
    }
}

/// `what` says what the file should have been.
pub fn read_json<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    serde_json::from_slice(&text::clean(&files::read(path, MAX_BYTES)?))
        .map_err(|error| Error::file(path, format!("not {what}: {error}")))
}
