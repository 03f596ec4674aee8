//! Runs compilers, which have limits too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::access::ProgramAccess;
use super::program::{Built, Unbuilt};
use crate::exec::{Executor, Job, ScratchDir, system};
use crate::model::units::{self, MIB};
use crate::model::{At, Error, Execution, Exit, Limit, Limits, Result, text};

const LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: 2048 * MIB, output: 8 * MIB };

/// For a package manager, which downloads and builds whole libraries.
const LONG_LIMITS: Limits =
    Limits { time: Duration::from_secs(1800), memory: 16384 * MIB, output: 64 * MIB };
/// A build's two folders: for its results, and for its tools' temporary files. Those go there, and
/// not in the user's `TMPDIR`, so that only the cache's disk has to have room.
const FOLDERS: [&str; 2] = ["out", "temporary"];

/// A place to build, inside the cache so that a finished build can be renamed into it.
pub struct BuildDir<'a> {
    executor: &'a mut dyn Executor,
    cache: PathBuf,
    scratch: Option<ScratchDir>,
    /// The language's variables, for every step.
    pub env: Vec<(OsString, OsString)>,
    /// What the steps may read, if they are contained.
    pub access: Option<ProgramAccess<'a>>,
    /// A refusal is for a program to read, and is not cut short.
    pub keeps_all_errors: bool,
}

impl<'a> BuildDir<'a> {
    pub fn new(executor: &'a mut dyn Executor, cache: &Path) -> Self {
        let (scratch, env, access, keeps_all_errors) = Default::default();
        Self { executor, cache: cache.to_owned(), scratch, env, access, keeps_all_errors }
    }

    /// A new, empty folder for a build's results.
    pub fn out(&mut self) -> Result<PathBuf> {
        let top = self.scratch.insert(ScratchDir::inside(&self.cache)?).path();
        for folder in FOLDERS.map(|name| top.join(name)) {
            std::fs::create_dir(&folder).at(&folder)?;
        }
        Ok(top.join(FOLDERS[0]))
    }

    /// Lets a contained build, and its program, read something that the judge made for them.
    pub fn allow(&mut self, path: &Path) {
        self.access.iter_mut().for_each(|access| access.allow(path));
    }

    fn execute(&mut self, argv: &[OsString], folder: &Path, english: bool) -> Result<Execution> {
        let mut job = Job::new(argv, LIMITS);
        job.folder = Some(std::path::absolute(folder).at(folder)?);
        job.env.clone_from(&self.env);
        let own = self.scratch.as_ref().map(|it| FOLDERS.map(|name| it.path().join(name)));
        if let Some(access) = &self.access {
            job.env = access.environment(&self.env);
            job.sandbox = access.policy(own.as_ref().map_or(&[], |folders| folders));
        }
        job.env.extend(own.map(|[_, temporary]| ("TMPDIR".into(), temporary.into())));
        job.env.extend(english.then(|| ("LANGUAGE".into(), "en".into())));
        self.executor.execute(&job)
    }

    /// Runs a tool for what it says, which is asked for in English so that it can be read here.
    pub fn ask(&mut self, argv: &[OsString]) -> Result<Execution> {
        self.execute(argv, Path::new("."), true)
    }

    /// The same, for a question that no untrusted file has a part in.
    pub fn ask_unconfined(&mut self, argv: &[OsString]) -> Result<Execution> {
        let access = self.access.take();
        let reply = self.ask(argv);
        self.access = access;
        reply
    }

    /// The same, for a package manager. It is never contained.
    pub fn ask_at_length(&mut self, argv: &[OsString]) -> Result<Execution> {
        let folder = Some(std::path::absolute(".").at(".")?);
        self.executor.execute(&Job { folder, stack: 64 * MIB, ..Job::new(argv, LONG_LIMITS) })
    }

    /// Runs one step of a build. It runs in the user's folder, to which their flags may refer.
    pub fn step(&mut self, argv: &[OsString]) -> Built<String> {
        self.step_in(argv, Path::new("."))
    }

    pub fn step_in(&mut self, argv: &[OsString], folder: &Path) -> Built<String> {
        let execution = self.execute(argv, folder, false)?;
        self.conclude(&argv[0], &execution)
    }

    /// What a step said, whether it succeeded or refused the source. A compiler that could not do
    /// its work has refused nothing, so that is an error.
    pub fn conclude(&self, tool: &OsString, done: &Execution) -> Built<String> {
        let said = String::from_utf8_lossy(&[&done.stdout[..], &done.stderr].concat()).into_owned();
        let failed = |cause: String| {
            let said = text::brief(said.trim(), 300);
            Err(Error::Judge(format!("the compiler {} {cause}: {said}", tool.display())).into())
        };
        // These are the driver's and the linker's own lines. Quoted source is indented.
        let reports =
            |words: &str| said.lines().any(|line| !line.starts_with(' ') && line.contains(words));
        let limit = match (done.limit, done.exit) {
            (None, Exit::Code(0)) => return Ok(said),
            (None, _) if reports("No space left on device") || reports("Disk quota exceeded") => {
                return Err(Error::file(&self.cache, "no space is left to build in").into());
            }
            (None, _) if let Some(limit) = done.blocked_by => {
                return failed(format!("could not work, because {limit}"));
            }
            (None, exit)
                if matches!(exit, Exit::Signal(_) | Exit::Code(126 | 127))
                    || reports("fatal error: cannot execute")
                    || reports("signal terminated program")
                    || reports("error while loading shared libraries")
                    || reports("Error occurred during initialization of VM") =>
            {
                let how = match exit {
                    Exit::Signal(signal) => format!("died of {}", system::describe_signal(signal)),
                    _ => "could not run".into(),
                };
                let hint = done.maybe_blocked_by.map(|limit| format!(" ({limit})"));
                return failed(how + &hint.unwrap_or_default());
            }
            (None, _) if said.trim().is_empty() => {
                return Err(Unbuilt::Refused("the compiler failed without a word".into()));
            }
            (None, _) => return Err(Unbuilt::Refused(said)),
            (Some(Limit::Starved), _) => return failed("got no CPU on this busy machine".into()),
            (Some(Limit::Cpu | Limit::Wall), _) => units::span(LIMITS.time),
            (Some(Limit::Memory), _) => units::size(LIMITS.memory) + " of memory",
            (Some(Limit::Output), _) => units::size(LIMITS.output) + " of messages",
        };
        Err(Unbuilt::Refused(format!("the compiler was stopped at its limit of {limit}\n{said}")))
    }
}
