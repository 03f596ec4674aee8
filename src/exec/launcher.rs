//! The judge's handle on a launcher process.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;

use super::capture::{Echo, Inflow, memory_file};
use super::job::{Arg, Job, SandboxPolicy, Start};
use super::wire::{Channel, Greeting, LAUNCHER_NAME, Measured, Order, Partner, Reply, Request};
use super::{interrupt, refusal, scratch, sys, ulimit};
use crate::model::{Error, Execution, Limit, Result, Ulimit, describe_io};

/// This very binary, even if its file has been replaced since. It means the same in a launcher.
pub const OWN_EXECUTABLE: &str = "/proc/self/exe";

/// How often a waiting worker looks for Ctrl-C.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A worker that sleeps this long between two polls was suspended, as by Ctrl-Z.
const SUSPENDED: Duration = Duration::from_millis(500);

/// A folder for the judge's own files. It is gone when this is dropped, or the judge is killed.
pub struct ScratchDir(Launcher);

impl ScratchDir {
    pub fn new() -> Result<Self> {
        Launcher::start().map(Self)
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        Launcher::start_in(parent).map(Self)
    }

    pub fn path(&self) -> PathBuf {
        self.0.root.join(scratch::FILES)
    }
}

/// Runs programs one at a time. Dropping it ends them and removes its folder; so does the death of
/// the judge.
pub struct Launcher {
    process: Child,
    pub(super) channel: Channel,
    root: PathBuf,
}

pub(super) fn broken(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof
        | io::ErrorKind::BrokenPipe
        | io::ErrorKind::ConnectionReset => {
            Error::Judge("the judge's launcher process was killed".into())
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::Judge(format!("cannot run a program: {}", Ulimit::FullDisk))
        }
        _ => Error::Judge(format!(
            "cannot run a program: {}{}",
            describe_io(&error),
            ulimit::hint(&error)
        )),
    }
}

impl Launcher {
    pub fn start() -> Result<Self> {
        Self::start_in(&std::env::temp_dir())
    }

    /// A launcher whose folder is inside `parent`.
    fn start_in(parent: &Path) -> Result<Self> {
        let (channel, far) = Channel::pair().map_err(broken)?;
        let mut command = Command::new(OWN_EXECUTABLE);
        command.arg0(LAUNCHER_NAME).arg(parent).stdin(far);
        let process =
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().map_err(broken)?;
        drop(command);
        let mut launcher = Self { process, channel, root: PathBuf::new() };
        let greeting: Greeting = match launcher.channel.receive() {
            Ok((greeting, _)) => greeting,
            // Until it has its own session, the terminal's Ctrl-C reaches a launcher too.
            Err(error) => return interrupt::check().and(Err(broken(error))),
        };
        let refused =
            |cause| Error::Judge(format!("cannot run programs in {}: {cause}", parent.display()));
        launcher.root = greeting.map_err(refused)?.into();
        Ok(launcher)
    }

    /// Runs a job to its end. After an `Err` the launcher is of no more use.
    pub fn run(&mut self, job: &Job) -> Result<Execution> {
        interrupt::check()?;
        let stdin = memory_file(job.stdin).map_err(broken)?;
        // The far ends stay open here, so that the program's exit wakes this thread only once.
        let (mut stdout, out_far) = Inflow::new().map_err(broken)?;
        let (mut stderr, err_far) = Inflow::new().map_err(broken)?;
        self.begin(job, None, [stdin.as_fd(), out_far.as_fd(), err_far.as_fd()])?;
        let (mut measured, mut echo) = (None, Echo::new(job.likely_output));
        let (mut last_poll, mut was_suspended) = (Instant::now(), false);
        loop {
            let flooded = stdout.total > job.limits.output;
            let wanted = [!flooded, true, measured.is_none()];
            let sources = [&stdout.pipe, &stderr.pipe, &self.channel.socket];
            let mut fds = [0, 1, 2].map(|index| {
                let flags = if wanted[index] { PollFlags::IN } else { PollFlags::empty() };
                PollFd::new(sources[index], flags)
            });
            // Once the reply is in, every writer is dead, and what is left is already in the pipes.
            let timeout = if measured.is_some() { Duration::ZERO } else { POLL_INTERVAL };
            sys::wait_for(&mut fds, timeout).map_err(broken)?;
            let [out, err, replied] = fds.map(|fd| !fd.revents().is_empty());
            interrupt::check()?;
            was_suspended |=
                std::mem::replace(&mut last_poll, Instant::now()).elapsed() > SUSPENDED;
            if out
                && stdout.pull_whole(job.limits.output).map_err(broken)? > 0
                && stdout.total > job.limits.output
            {
                self.stop()?;
            }
            echo.follow(&mut stdout.bytes);
            if err {
                stderr.pull_capped(job).map_err(broken)?;
            }
            match measured {
                None if replied => measured = Some(self.reply(job)?),
                Some(mut measured) if !out && !err => {
                    // It may have been waiting for the judge to empty its pipe.
                    if was_suspended && measured.limit == Some(Limit::Wall) {
                        measured.limit = Some(Limit::Starved);
                    }
                    let printed_the_answer = echo.finish(&mut stdout.bytes).map_err(broken)?;
                    let execution = self.collect(job, measured, stdout, stderr)?;
                    return Ok(Execution { printed_the_answer, ..execution });
                }
                _ => {}
            }
        }
    }

    /// Lays out the scratch folder, and has the program started.
    pub(super) fn begin(
        &self,
        job: &Job,
        partner: Option<Partner>,
        streams: [BorrowedFd; 3],
    ) -> Result<()> {
        let scratch = scratch::folder_for(&self.root, &job.sandbox);
        match job.sandbox {
            SandboxPolicy::Unconfined => scratch::empty(&scratch).map_err(broken)?,
            // It was cleared after its last run.
            SandboxPolicy::Confined(_) if scratch.exists() => {}
            SandboxPolicy::Confined(_) => fs::create_dir(&scratch).map_err(broken)?,
        }
        for (name, bytes) in &job.files_in {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(scratch.join(folder)).map_err(broken)?;
            }
            fs::write(scratch.join(name), bytes).map_err(broken)?;
        }
        let resolve = |arg: &Arg| match arg {
            Arg::Text(text) => text.clone(),
            Arg::InScratch(name) => scratch.join(name).into(),
        };
        let given: u64 = job.files_in.iter().map(|(_, bytes)| bytes.len() as u64).sum();
        let expected = job.limits.output.saturating_mul(job.files_out.len() as u64);
        let request = Request {
            argv: job.argv.iter().map(resolve).collect(),
            env: job.env.clone(),
            folder: job.folder.as_ref().unwrap_or(&scratch).into(),
            scratch: scratch.into(),
            own_file_bytes: given.saturating_add(expected),
            limits: job.limits,
            stack: job.stack,
            sandbox: job.sandbox.clone(),
            server: if let Start::Served(kind) = job.start { Some(kind) } else { None },
            partner,
        };
        self.channel.send(&Order::Run(request), &streams).map_err(broken)
    }

    pub(super) fn stop(&self) -> Result<()> {
        self.channel.send(&Order::Stop, &[]).map_err(broken)
    }

    pub(super) fn reply(&mut self, job: &Job) -> Result<Measured> {
        let reply: Reply = self.channel.receive().map_err(broken)?.0;
        reply.map_err(|errno| cannot_start(job, errno))
    }

    /// Puts together all that is known of a job that has ended.
    pub(super) fn collect(
        &self,
        job: &Job,
        measured: Measured,
        stdout: Inflow,
        stderr: Inflow,
    ) -> Result<Execution> {
        let scratch = scratch::folder_for(&self.root, &job.sandbox);
        let read = |name: &&str| {
            scratch::read_output(&scratch.join(name), job.limits.output + 1).map_err(broken)
        };
        let files: Vec<Option<Vec<u8>>> = job.files_out.iter().map(read).collect::<Result<_>>()?;
        let sizes = files.iter().flatten().map(|bytes| bytes.len() as u64);
        let flooded = sizes.chain([stdout.total]).any(|size| size > job.limits.output);
        let mut execution = Execution {
            limit: flooded.then_some(Limit::Output).or(measured.limit),
            usage: measured.usage,
            served: measured.served,
            stdout: stdout.bytes,
            stderr: stderr.bytes,
            stderr_bytes: stderr.total,
            files,
            ..Execution::new(measured.exit)
        };
        ulimit::diagnose(&mut execution, job.limits);
        if scratch::ran_out_of_room(&scratch, job, &execution) {
            execution.blocked_by = Some(Ulimit::FullDisk);
        }
        if let SandboxPolicy::Confined(_) = job.sandbox {
            refusal::explain(&mut execution, measured.refusal);
            scratch::clear(&scratch).map_err(broken)?;
        }
        Ok(execution)
    }

    pub(super) fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }
}

fn cannot_start(job: &Job, errno: i32) -> Error {
    let error = io::Error::from_raw_os_error(errno);
    let cause = match errno {
        libc::ENOENT => {
            "it is gone, or its #! line names no program (is it saved with CRLF?)".into()
        }
        libc::ENOEXEC => "it is not a program for this machine; a script needs a #! line".into(),
        _ => describe_io(&error) + &ulimit::hint(&error),
    };
    match job.argv.first() {
        Some(Arg::Text(path)) => Error::file(path, format!("cannot be started: {cause}")),
        _ => Error::Judge(format!("cannot start a program: {cause}")),
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(&self.channel.socket, rustix::net::Shutdown::Both);
        // A program may have stopped its parent, and one that killed it left the folder behind.
        let _ = rustix::process::kill_process(self.pid(), rustix::process::Signal::CONT);
        if self.process.wait().is_ok_and(|status| !status.success()) {
            scratch::remove(&self.root);
        }
    }
}
