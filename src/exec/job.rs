//! What to run, as a value, and the one trait that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{BuiltInSolver, Execution, Limits, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Text(OsString),
    /// The absolute path of this name in the job's scratch folder, which only the executor knows.
    /// The empty name is the folder itself, with a final slash.
    InScratch(&'static str),
}

impl<T: Into<OsString>> From<T> for Arg {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerKind {
    Native,
    /// `script` is the place of the source file in the arguments.
    Python {
        script: usize,
    },
    /// `tracer.py`, which is a server itself, is at this place.
    PythonTracer {
        script: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Start {
    Plain,
    /// From a fork server, or plainly if that fails. `Execution::served` says which it was.
    Served(ServerKind),
    /// As a function, called `calls` times over for the clock's sake. The usage is for them all.
    InProcess {
        solver: &'static dyn BuiltInSolver,
        calls: u32,
    },
}

/// What a program is kept from doing, beside passing its limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum SandboxPolicy {
    /// It may do whatever the user may.
    #[default]
    Unconfined,
    /// It is in the sandbox, with these files and its scratch folder.
    Confined(Arc<FileAccess>),
}

impl SandboxPolicy {
    /// Lets the program read and execute one more file.
    pub fn allow(&mut self, file: &Path) {
        if let Self::Confined(access) = self {
            Arc::make_mut(access).readable.push(file.into());
        }
    }
}

/// Absolute paths. A folder stands for all that is below it.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct FileAccess {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
}

#[derive(Clone, Debug)]
pub struct Job<'a> {
    /// The program's absolute path, then its arguments.
    pub argv: Vec<Arg>,
    /// Variables to set, on top of the judge's own or, in the sandbox, of a few fixed ones.
    pub env: Vec<(OsString, OsString)>,
    pub stdin: &'a [u8],
    /// Written to the scratch folder, which is otherwise empty, before the program starts.
    pub files_in: Vec<(&'a str, &'a [u8])>,
    /// Read from the scratch folder afterwards, into `Execution::files`.
    pub files_out: Vec<&'a str>,
    /// The working folder, where that is not the scratch folder.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    /// How far the stack may grow, in bytes.
    pub stack: u64,
    /// Standard error and a dialogue are kept up to the output limit, and not just their two ends.
    pub keeps_everything: bool,
    pub sandbox: SandboxPolicy,
    pub start: Start,
    /// What the program is likely to print, or else empty. See `Execution::printed_the_answer`.
    pub likely_output: &'a [u8],
}

impl<'a> Job<'a> {
    /// A plain start with no input.
    pub fn new<A: Into<Arg>>(argv: impl IntoIterator<Item = A>, limits: Limits) -> Self {
        Self {
            argv: argv.into_iter().map(Into::into).collect(),
            env: Vec::new(),
            stdin: b"",
            files_in: Vec::new(),
            files_out: Vec::new(),
            folder: None,
            limits,
            stack: limits.memory,
            keeps_everything: false,
            sandbox: SandboxPolicy::Unconfined,
            start: Start::Plain,
            likely_output: b"",
        }
    }

    pub fn add_files(&mut self, files: &'a [(String, Vec<u8>)]) {
        self.files_in.extend(files.iter().map(|(name, bytes)| (&name[..], &bytes[..])));
    }

    /// Calls a built-in solver in this process, `calls` times over.
    pub fn call(
        solver: &'static dyn BuiltInSolver,
        calls: u32,
        stdin: &'a [u8],
        limits: Limits,
    ) -> Self {
        Self { start: Start::InProcess { solver, calls }, stdin, ..Self::new([""; 0], limits) }
    }
}

/// Two programs' runs, each with its standard output joined to the other's standard input.
pub struct Dialogue {
    pub solver: Execution,
    pub interactor: Execution,
    pub first_to_end: FirstToEnd,
    pub transcript: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstToEnd {
    /// It ended without having seen the end of the solver's output.
    Interactor,
    Solver,
    /// The solver, with far more unread output than an honest dialogue has. The interactor was
    /// stopped, so how that ended means nothing.
    FloodingSolver,
}

/// Runs jobs, one at a time. An `Err` means that the job did not run, and says nothing of the program.
pub trait Executor {
    fn execute(&mut self, job: &Job) -> Result<Execution>;

    /// `accepted` is the interactor's exit code for a right answer. If it ends in any other way,
    /// the solver is stopped.
    fn converse(&mut self, solver: &Job, interactor: &Job, accepted: i32) -> Result<Dialogue>;
}
