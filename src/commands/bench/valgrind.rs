//! Runs programs under Cachegrind, and reads the counts that it prints on standard error.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::build::{Program, find_on_path};
use crate::exec::{Arg, Job};
use crate::judge::Worker;
use crate::model::units::MIB;
use crate::model::{Error, Limits, Result, text};

const FLAGS: [&str; 6] = [
    // Ignores VALGRIND_OPTS and .valgrindrc, where `-q` would hide the counts.
    "--command-line-only=yes",
    "--tool=cachegrind",
    "--cache-sim=no",
    "--cachegrind-out-file=/dev/null",
    "--trace-children=yes",
    "--vgdb=no",
];

pub struct Valgrind {
    path: PathBuf,
    /// Such as `valgrind-3.19.0`.
    pub version: String,
    /// The solvers' memory limit, all of which they may use as stack.
    stack: u64,
}

/// The instructions of one run, in all its processes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub instructions: u64,
    /// Some process was forked and ran no other program, so its count includes its parent's.
    pub forked: bool,
}

/// The first line that a tool prints for `--version`.
pub fn version_of(worker: &mut Worker, tool: &[OsString]) -> Result<Option<String>> {
    let argv = tool.iter().cloned().chain(["--version".into()]);
    let reply = worker.measure(&Job::new(argv, Limits::DEFAULT.for_helpers()))?;
    let line = reply.stdout.trim_ascii().split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok((reply.code() == Some(0) && !line.is_empty()).then(|| text::brief(line, 120)))
}

impl Valgrind {
    /// Asked before anything is built or run.
    pub fn locate() -> Result<PathBuf> {
        find_on_path("valgrind").ok_or_else(|| {
            Error::Usage(
                "--instructions needs `valgrind`, which is not on PATH; install valgrind, as with `apt install valgrind`".into(),
            )
        })
    }

    pub fn new(path: PathBuf, worker: &mut Worker, limits: Limits) -> Result<Self> {
        let version = version_of(worker, &[path.clone().into()])?
            .ok_or_else(|| Error::file(&path, "does not work: it fails even on --version"))?;
        Ok(Self { path, version, stack: limits.memory.clamp(8 * MIB, 2048 * MIB) })
    }

    /// Limits that allow for Valgrind. They only stop a hang: solvers have met their own already.
    pub fn relax(limits: Limits) -> Limits {
        let time = limits.time * 100 + Duration::from_secs(30);
        Limits { time, memory: 2 * limits.memory + 1024 * MIB, ..limits }
    }

    fn command(&self) -> impl Iterator<Item = OsString> {
        let stack = format!("--main-stacksize={}", self.stack);
        [self.path.clone().into(), stack.into()].into_iter().chain(FLAGS.map(OsString::from))
    }

    pub fn wrap_program(&self, program: &mut Program, limits: Limits) {
        program.command.splice(..0, self.command());
        program.env.extend(fixed_hash_seed());
        program.limits = limits;
    }

    pub fn wrap_job<'a>(&self, mut job: Job<'a>, limits: Limits) -> Job<'a> {
        job.argv.splice(..0, self.command().map(Arg::from));
        job.env.extend(fixed_hash_seed());
        Job { limits, ..job }
    }
}

/// Python would hash strings differently in each run.
fn fixed_hash_seed() -> Option<(OsString, OsString)> {
    let name = "PYTHONHASHSEED";
    std::env::var_os(name).is_none().then(|| (name.into(), "0".into()))
}

/// The process id and the words of each of Valgrind's lines, which look like `==123== words`. One
/// may follow a line that the program left unfinished.
fn messages(stderr: &str) -> impl Iterator<Item = (&str, &str)> {
    stderr.lines().filter_map(|line| {
        line.match_indices("== ").find_map(|(place, mark)| {
            let (_, pid) = line[..place].rsplit_once("==")?;
            pid.parse::<u32>().ok().map(|_| (pid, &line[place + mark.len()..]))
        })
    })
}

fn summaries(stderr: &str) -> impl Iterator<Item = (&str, u64)> {
    messages(stderr).filter_map(|(pid, words)| {
        let figure = words.strip_prefix('I')?.trim_start().strip_prefix("refs:")?;
        Some((pid, figure.trim().replace(',', "").parse().ok()?))
    })
}

/// Each process's count, in the order that they ended.
pub fn counts(stderr: &[u8]) -> Vec<u64> {
    summaries(&String::from_utf8_lossy(stderr)).map(|(_, count)| count).collect()
}

/// None if no count was printed, or some program started and never got one.
pub fn total(stderr: &[u8]) -> Option<Count> {
    let stderr = String::from_utf8_lossy(stderr);
    let commands = messages(&stderr).filter(|(_, words)| words.starts_with("Command: "));
    let started = Vec::from_iter(commands.map(|(pid, _)| pid));
    let (ended, counts): (Vec<&str>, Vec<u64>) = summaries(&stderr).unzip();
    (!ended.is_empty() && started.iter().all(|pid| ended.contains(pid))).then(|| Count {
        instructions: counts.into_iter().fold(0, u64::saturating_add),
        forked: ended.iter().any(|pid| !started.contains(pid)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_up_the_processes_in_old_and_new_spellings() {
        let stderr = "==7== Command: sh run\n==8== Command: a\nx == 3==8== I   refs:      1,200\n\
                      ==7== \n==7== I refs:        34\n";
        assert_eq!(total(stderr.as_bytes()), Some(Count { instructions: 1234, forked: false }));
        assert_eq!(counts(stderr.as_bytes()), [1200, 34]);
    }

    #[test]
    fn a_fork_is_noticed_and_a_lost_count_gives_none() {
        let forked = b"==7== Command: a\n==8== I refs: 5\n==7== I refs: 6\n";
        assert_eq!(total(forked), Some(Count { instructions: 11, forked: true }));
        assert_eq!(total(b"==7== Command: a\n==8== Command: b\n==7== I refs: 6\n"), None);
        assert_eq!(total(b"I refs: 6\n"), None);
    }
}
