//! The limits on a program, and the facts of one run of it.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::case::Test;
use super::units::{self, MIB};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the program and all that it starts.
    #[serde(rename = "time_ns", with = "units::nanoseconds")]
    pub time: Duration,
    /// Resident memory of the program and all that it starts.
    #[serde(rename = "memory_bytes")]
    pub memory: u64,
    #[serde(rename = "output_bytes")]
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    pub const DEFAULT: Self =
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: 64 * MIB };

    /// The limits of a checker, generator, validator or reference that serves solvers with these
    /// limits. They are generous: a brute force is slow by nature.
    pub fn for_helpers(self) -> Self {
        Self {
            time: (self.time * 5).max(Duration::from_secs(5)),
            memory: self.memory.max(2048 * MIB),
            output: self.output.max(256 * MIB),
        }
    }

    /// How long a program may take by the clock, whatever CPU time it uses.
    pub fn wall(self) -> Duration {
        self.time + self.time.max(Duration::from_secs(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    /// It waited for something other than a CPU until the wall-clock limit.
    Wall,
    Memory,
    Output,
    /// The machine kept it from running. That says nothing about the program.
    Starved,
}

/// A limit that is not the problem's: a hard one from the user's shell, the machine's, or the
/// sandbox's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ulimit {
    Stack(u64),
    AddressSpace(u64),
    Data(u64),
    Processes(u64),
    FileSize(u64),
    CpuTime(u64),
    /// The disk that programs' scratch folders are on.
    FullDisk,
    /// What the sandbox did, to follow its name.
    Sandbox(&'static str),
}

impl fmt::Display for Ulimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (flag, what, amount) = match *self {
            Self::Stack(bytes) => ('s', "the stack", units::size(bytes)),
            Self::AddressSpace(bytes) => ('v', "address space", units::size(bytes)),
            Self::Data(bytes) => ('d', "the heap", units::size(bytes)),
            Self::Processes(count) => ('u', "processes and threads", units::count(count)),
            Self::FileSize(bytes) => ('f', "a file", units::size(bytes)),
            Self::CpuTime(seconds) => ('t', "CPU time", format!("{seconds} s")),
            Self::FullDisk => {
                return f.write_str("the temporary folder is full; make room there, or set TMPDIR");
            }
            Self::Sandbox(deed) => return write!(f, "the sandbox {deed}"),
        };
        write!(f, "`ulimit -{flag}` limits {what} to {amount}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    /// A built-in solver gave up or panicked. Its standard error says why.
    GaveUp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes, where measured.
    pub memory: Option<u64>,
}

/// Facts only. `judge` decides what they mean.
#[derive(Clone, Debug)]
pub struct Execution {
    pub exit: Exit,
    pub limit: Option<Limit>,
    pub usage: Usage,
    /// Empty if `printed_the_answer`.
    pub stdout: Vec<u8>,
    /// The output was a large answer, byte for byte, so no second copy of it was kept.
    pub printed_the_answer: bool,
    /// The start and the end of a long one.
    pub stderr: Vec<u8>,
    /// The length of all of standard error.
    pub stderr_bytes: u64,
    /// The job's `files_out`, in order. One that the program did not write is absent.
    pub files: Vec<Option<Vec<u8>>>,
    /// It was a clone of a fork server.
    pub served: bool,
    /// What made it fail, if that was the shell's limit and not its own.
    pub blocked_by: Option<Ulimit>,
    pub maybe_blocked_by: Option<Ulimit>,
}

impl Execution {
    /// A run that used and printed nothing.
    pub fn new(exit: Exit) -> Self {
        Self {
            exit,
            limit: None,
            usage: Usage::default(),
            stdout: Vec::new(),
            printed_the_answer: false,
            stderr: Vec::new(),
            stderr_bytes: 0,
            files: Vec::new(),
            served: false,
            blocked_by: None,
            maybe_blocked_by: None,
        }
    }

    /// The exit code of a program that ended by itself, within its limits.
    pub fn code(&self) -> Option<i32> {
        match (self.exit, self.limit) {
            (Exit::Code(code), None) => Some(code),
            _ => None,
        }
    }

    /// Whether standard error holds these words.
    pub fn said(&self, words: &str) -> bool {
        memchr::memmem::find(&self.stderr, words.as_bytes()).is_some()
    }

    /// The first of the job's `files_out`.
    pub fn file(&self) -> Option<&[u8]> {
        self.files.first()?.as_deref()
    }

    /// What a solver printed on this test, or wrote to its output file.
    pub fn output<'a>(&'a self, test: &'a Test) -> &'a [u8] {
        match &test.answer {
            Some(answer) if self.printed_the_answer => answer,
            _ if let [file] = &self.files[..] => file.as_deref().unwrap_or_default(),
            _ => &self.stdout,
        }
    }
}
