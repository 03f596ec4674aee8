//! What stops a command. A solver's failure is never one of these: that is a verdict.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;
/// The error says what is wrong, and the caller adds where.
pub type Parsed<T> = std::result::Result<T, String>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command asks for something that can't be done.
    #[error("{0}")]
    Usage(String),
    /// A file is missing, unreadable or wrong.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// A generator, validator or reference did not give what it was run for.
    #[error("{1}")]
    Helper(HelperFailure, String),
    /// The judge failed, or a program that it relies on did.
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelperFailure {
    /// The input is not valid.
    Rejected,
    /// It was stopped at a limit of time, memory or output.
    OverLimit,
    Crashed,
}

impl Error {
    pub fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }

    /// A helper's failure, told as that on a generated case. Any other error stays as it is.
    pub fn on_case(self, name: &str) -> Self {
        match self {
            Self::Helper(kind, cause) => Self::Helper(kind, format!("on {name}, {cause}")),
            other => other,
        }
    }

    /// The same, for a case that is a file.
    pub fn on_file(self, path: &Path) -> Self {
        if let Self::Helper(_, cause) = self { Self::file(path, cause) } else { self }
    }

    /// For work that goes on to a report after Ctrl-C. Any other error stays one.
    pub fn unless_interrupted<T>(result: Result<T>, otherwise: T) -> Result<T> {
        match result {
            Err(Self::Interrupted) => Ok(otherwise),
            other => other,
        }
    }

    pub fn was_interrupted(ended: Result<()>) -> Result<bool> {
        Self::unless_interrupted(ended.map(|()| false), true)
    }
}

/// Names the file that an I/O error is about.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::file(path, describe_io(&error)))
    }
}

/// The system's words for an error, without its number.
pub fn describe_io(error: &io::Error) -> String {
    let number = format!(" (os error {})", error.raw_os_error().unwrap_or(0));
    error.to_string().trim_end_matches(&number).to_owned()
}

/// The known name that `typed` most likely stands for, if any is close.
pub fn nearest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = typed.to_lowercase();
    let likeness = |name: &S| {
        let name = name.as_ref().to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&typed, &name);
        if typed.len() > 2 && name.starts_with(&typed) { edits.max(0.6) } else { edits }
    };
    known
        .into_iter()
        .map(|name| (likeness(&name), name))
        .filter(|(score, _)| *score >= 0.6)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// The end of a message about an unknown name: `; did you mean ...?`, or nothing.
pub fn suggestion<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    nearest(typed, known)
        .map_or_else(String::new, |name| format!("; did you mean `{}`?", name.as_ref()))
}
