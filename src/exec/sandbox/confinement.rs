//! A launcher's sandbox: starts programs and fork servers inside it.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;

use super::listener::{Answer, Listener};
use super::quota::{self, Quota};
use super::rules::{self, ABI_WITH_SIGNALS, OpenPaths, Rules};
use super::starter::{Order, Starter};
use super::syscalls::Call;
use crate::exec::job::SandboxPolicy;
use crate::exec::restrictions::Restrictions;
use crate::exec::sys::{self, Spawn};
use crate::exec::wire::Request;

const MAX_OPEN_FILES: u64 = 1024;
/// How often a server that has yet to answer is measured.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct Sandbox {
    landlock_abi: i32,
    open_paths: OpenPaths,
    starter: Starter,
    pub(super) listener: Listener,
    /// See `Rules::allow_own_procfs`.
    own_procfs: Option<OwnedFd>,
}

/// All of a contained program's variables. The job's own come last, and win.
fn environment(request: &Request, own: &[(OsString, OsString)]) -> Vec<(OsString, OsString)> {
    let fixed = [
        ("HOME", request.scratch.clone()),
        ("TMPDIR", request.scratch.clone()),
        ("LANG", "C.UTF-8".into()),
        ("PYTHONDONTWRITEBYTECODE", "1".into()),
    ];
    let kept = fixed.into_iter().filter(|(name, _)| own.iter().all(|(other, _)| other != name));
    kept.map(|(name, value)| (name.into(), value)).chain(own.iter().cloned()).collect()
}

fn readable<const N: usize>(fds: [BorrowedFd; N], timeout: Duration) -> io::Result<[bool; N]> {
    let mut fds = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
    sys::wait_for(&mut fds, timeout)?;
    Ok(fds.map(|fd| !fd.revents().is_empty()))
}

impl Sandbox {
    pub fn new() -> io::Result<Self> {
        let landlock_abi = rules::landlock_abi()?;
        let (starter, listener) = Starter::new(landlock_abi >= ABI_WITH_SIGNALS)?;
        Ok(Self {
            landlock_abi,
            open_paths: OpenPaths::default(),
            starter,
            listener,
            own_procfs: None,
        })
    }

    /// Readable when a call is waiting for `Gate::answer_next`.
    pub fn held_calls(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    /// The children of this launcher that were started here.
    pub fn children(&self) -> io::Result<Vec<Pid>> {
        self.starter.children()
    }

    pub fn spawn(&mut self, spawn: &Spawn, request: &Request) -> io::Result<Pid> {
        self.start(spawn, request, false)
    }

    /// A server gets its ruleset as one more descriptor. Each clone applies that again, which puts
    /// it in a domain of its own, from which the server is as far out of reach as anything else.
    pub fn spawn_server(&mut self, spawn: &Spawn, request: &Request) -> io::Result<Pid> {
        self.start(spawn, request, true)
    }

    fn start(&mut self, spawn: &Spawn, request: &Request, is_server: bool) -> io::Result<Pid> {
        let SandboxPolicy::Confined(access) = &request.sandbox else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        let mut rules =
            Rules::new(self.landlock_abi, access, &request.scratch, &mut self.open_paths)?;
        let files = spawn.files.iter().map(BorrowedFd::try_clone_to_owned);
        let earlier = self.starter.children()?;
        self.starter.order(Order {
            executable: spawn.executable.into(),
            argv: spawn.argv.to_vec(),
            env: environment(request, spawn.env),
            folder: spawn.folder.into(),
            files: files.chain(is_server.then(|| rules.descriptor())).collect::<Result<_, _>>()?,
            stack: spawn.stack,
            cores: spawn.cores,
            restrictions: Restrictions {
                ruleset: rules.descriptor()?,
                max_file_bytes: Quota::of(request).max_file_bytes(),
                max_open_files: MAX_OPEN_FILES,
            },
        })?;
        // The starter's `clone` is held, and then its child's request for rules. Only servers are
        // alive to make other calls.
        loop {
            let fds = [self.listener.as_fd(), self.starter.finished.as_fd()];
            let held = match readable(fds, Duration::from_secs(1)).unwrap_or_default() {
                [_, true] => return self.starter.result(),
                [true, _] => self.listener.receive(),
                _ => None,
            };
            let Some(held) = held else { continue };
            match held.call {
                Call::Clone { .. } if held.thread == self.starter.thread => {
                    self.listener.answer(&held, Answer::Proceed);
                }
                Call::AddRule if !earlier.contains(&held.thread) => {
                    if !is_server {
                        self.own_procfs = rules.allow_own_procfs(held.thread).ok();
                    }
                    self.listener.answer(&held, Answer::Done);
                    return self.starter.result();
                }
                _ => self.listener.answer(&held, Answer::Fail(libc::ENOSYS)),
            }
        }
    }

    /// Lets `server` clone itself once, and waits until its `channel` has the reply.
    pub fn await_clone(
        &self,
        server: Pid,
        channel: BorrowedFd,
        request: &Request,
        timeout: Duration,
    ) -> io::Result<()> {
        let (started, mut next_poll, mut has_cloned) = (Instant::now(), POLL_INTERVAL, false);
        while started.elapsed() < timeout {
            // Later calls are the clone's, and are left for its gate.
            let calls = if has_cloned { channel } else { self.listener.as_fd() };
            match readable([channel, calls], POLL_INTERVAL)? {
                [true, _] => return Ok(()),
                [_, true] if !has_cloned && let Some(held) = self.listener.receive() => {
                    has_cloned = held.thread == server
                        && matches!(held.call, Call::Clone { flags } if is_sibling(flags));
                    let answer =
                        if has_cloned { Answer::Proceed } else { Answer::Fail(libc::ENOSYS) };
                    self.listener.answer(&held, answer);
                }
                _ => {}
            }
            if started.elapsed() >= next_poll {
                next_poll = started.elapsed() + POLL_INTERVAL;
                let (quota, children) = (Quota::of(request), self.starter.children()?);
                let mut newest = children.into_iter().skip_while(|&child| child != server);
                if newest.any(|pid| quota::is_over(pid, &quota)) {
                    return Err(io::ErrorKind::OutOfMemory.into());
                }
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

/// Whether `clone` makes a child of the launcher that shares nothing with the caller.
fn is_sibling(flags: u64) -> bool {
    let shared = libc::CLONE_VM | libc::CLONE_FILES | libc::CLONE_FS | libc::CLONE_THREAD;
    flags as i32 & (shared | libc::CLONE_PARENT) == libc::CLONE_PARENT
}
