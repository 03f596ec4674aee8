//! What starting a solver costs, for `run` and `bench`. A probe starts it and stops short of its own
//! code.
//!
//! Running the solver on an empty input would not do: it might never end, and a table that it fills
//! before it reads is its own work.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::executable;
use crate::build::{Program, find_on_path};
use crate::exec::{Arg, Job, ScratchDir, ServerKind};
use crate::files;
use crate::judge::Worker;
use crate::model::{Error, Limits, Order, Result, Usage, units};

/// A probe's time is only roughly that of a solver's start. So work shows once it is this share of
/// the start, with its whole interval above half as much.
pub const VISIBLE_SHARE: f64 = 0.5;

const MAX_PROBES: usize = 7;
/// A start is measured again only while that has cost under this share of the solver's time, or
/// under `CHEAP_NS`.
const PROBING_SHARE: f64 = 0.02;
const CHEAP_NS: u64 = 3_000_000;

/// Commands whose first argument is a script. Python and the problem's languages are known anyway.
const INTERPRETERS: [&str; 9] =
    ["bash", "lua", "node", "nodejs", "perl", "php", "pypy3", "ruby", "sh"];

#[derive(Default)]
pub struct StartProbes {
    /// By solver.
    jobs: HashMap<usize, Job<'static>>,
    /// Holds the copies of executables.
    scratch: Option<ScratchDir>,
    /// Each executable's copy, if it can have one. Built-in solvers all share an executable.
    copies: HashMap<PathBuf, Option<PathBuf>>,
    /// They share one start too.
    built_in_ns: Option<u64>,
}

/// The system's `true`: a dynamically linked C program that does nothing.
pub fn empty_process() -> Result<Job<'static>> {
    let absent = || Error::Judge("cannot find `true`, to time an empty process".into());
    Ok(Job::new([find_on_path("true").ok_or_else(absent)?], Limits::DEFAULT))
}

/// The place in an interpreter's command of the file that it runs.
fn script_place(program: &Program) -> Option<usize> {
    let argv: Vec<&Path> = program.command.iter().chain(&program.args).map(Path::new).collect();
    if let Some(ServerKind::Python { script }) = program.server {
        Some(script)
    } else if let Some(main) = program.source.as_ref().map(|source| &source.main) {
        argv.iter().position(|word| word == main).filter(|&place| place > 0)
    } else {
        let is_interpreter = INTERPRETERS.contains(&&*files::name_of(argv[0]));
        (is_interpreter && argv.get(1)?.is_file()).then_some(1)
    }
}

impl StartProbes {
    /// Makes the solver's probe, and gives what its first run used. An empty process stands in for
    /// a probe that can't be made, or fails.
    pub fn add(&mut self, worker: &mut Worker, solver: usize, program: &Program) -> Result<Usage> {
        if let Some(job) = self.make(program)?
            && let Ok(first) = worker.measure(&job)
            && first.code() == Some(0)
        {
            self.jobs.insert(solver, job);
            return Ok(first.usage);
        }
        self.jobs.insert(solver, empty_process()?);
        self.measure(worker, solver)
    }

    pub fn job(&self, solver: usize) -> Option<&Job<'static>> {
        self.jobs.get(&solver)
    }

    /// What one start uses. It is nothing for a solver with no probe.
    pub fn measure(&self, worker: &mut Worker, solver: usize) -> Result<Usage> {
        match self.job(solver) {
            Some(job) => Ok(worker.measure(job)?.usage),
            None => Ok(Usage::default()),
        }
    }

    /// The median CPU time of a start, from as many as a solver that took `total_ns` pays for.
    pub fn usual_cpu_ns(
        &mut self,
        worker: &mut Worker,
        solver: usize,
        program: &Program,
        total_ns: u64,
    ) -> Result<u64> {
        if let Some(known) = program.built_in.and(self.built_in_ns) {
            return Ok(known);
        }
        let budget = CHEAP_NS.max((PROBING_SHARE * total_ns as f64) as u64);
        let mut samples = vec![units::nanos(self.add(worker, solver, program)?.cpu)];
        while samples.len() < MAX_PROBES && samples.iter().sum::<u64>() < budget {
            samples.push(units::nanos(self.measure(worker, solver)?.cpu));
        }
        samples.order_by(Ord::cmp);
        let median = samples[(samples.len() - 1) / 2];
        self.built_in_ns = program.built_in.map(|_| median).or(self.built_in_ns);
        Ok(median)
    }

    fn make(&mut self, program: &Program) -> Result<Option<Job<'static>>> {
        let (mut job, path) = (program.job([""; 0]), Path::new(&program.command[0]));
        if let Some(place) = script_place(program) {
            job.files_in.push(("empty", b""));
            job.argv[place] = Arg::InScratch("empty");
        } else if files::name_of(path) == "java" {
            // The launcher creates the virtual machine and loads the class, but calls no `main`.
            job.argv.insert(1, "--dry-run".into());
        } else if let Some(copy) = self.stopped_copy(path)? {
            job.sandbox.allow(&copy);
            job.argv[0] = copy.into();
        } else {
            return Ok(None);
        }
        Ok(Some(job))
    }

    fn stopped_copy(&mut self, original: &Path) -> Result<Option<PathBuf>> {
        if !self.copies.contains_key(original) {
            let scratch = self.scratch.take().map_or_else(ScratchDir::new, Ok)?;
            let path = self.scratch.insert(scratch).path().join(self.copies.len().to_string());
            let copy = executable::stopped_at_entry(original).and_then(|bytes| {
                fs::write(&path, bytes).ok()?;
                fs::set_permissions(&path, Permissions::from_mode(0o700)).ok()?;
                Some(path)
            });
            self.copies.insert(original.to_owned(), copy);
        }
        Ok(self.copies[original].clone())
    }
}
