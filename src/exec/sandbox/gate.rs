//! Decides on the calls that the filter holds during one run, and keeps that run's accounts.

use std::cell::LazyCell;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;

use super::confinement::Sandbox;
use super::listener::{Answer, Held, Listener};
use super::metadata;
use super::quota::{self, Quota, SharedSizes};
use super::syscalls::Call;
use crate::exec::procfs;
use crate::exec::refusal::Refusal;
use crate::exec::wire::Request;

/// Runtimes and compilers start a few threads for each core.
static MAX_TASKS: LazyLock<usize> = LazyLock::new(|| {
    // SAFETY: `sysconf` touches no memory of the caller's.
    let cores = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) };
    (8 * cores.max(1) as usize).max(256)
});

/// Where libc looks for a name service before it reads `/etc/passwd`.
const NAME_SERVICES: [&str; 3] = ["/var/run/nscd", "/run/systemd/userdb", "/var/lib/sss"];

pub struct Gate<'a> {
    /// Most runs end before anything needs this.
    quota: LazyCell<Quota, Box<dyn FnOnce() -> Quota + 'a>>,
    /// At least as many as its processes and threads.
    tasks: usize,
    shared: SharedSizes,
    /// The last thing that it was refused.
    pub refusal: Option<Refusal>,
    /// It asked for more shared memory at once than it may have.
    pub is_over_memory: bool,
}

/// Every process of the running program.
fn processes(servers: &[Pid]) -> Vec<Pid> {
    let mut all = procfs::with_descendants(vec![rustix::process::getpid()]).split_off(1);
    all.retain(|pid| !servers.contains(pid));
    all
}

fn is_own(task: i32, servers: &[Pid]) -> bool {
    processes(servers).iter().any(|pid| Path::new(&format!("/proc/{pid}/task/{task}")).exists())
}

/// A signal that comes while a call is held makes it fail, unless the handler has `SA_RESTART`.
/// Nothing expects that of `fork`, and a shell's children often end just then. So a handler of
/// SIGCHLD is given that flag, in libc's copy of the action.
fn add_restart_flag(memory: &File, action: u64) -> io::Result<()> {
    let (mut flags, address) = ([0; 4], action.saturating_add(8));
    memory.read_exact_at(&mut flags, address)?;
    memory.write_all_at(&(i32::from_ne_bytes(flags) | libc::SA_RESTART).to_ne_bytes(), address)
}

impl<'a> Gate<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self {
            quota: LazyCell::new(Box::new(|| Quota::of(request))),
            tasks: 1,
            shared: SharedSizes::default(),
            refusal: None,
            is_over_memory: false,
        }
    }

    /// For when `Sandbox::held_calls` is readable. `servers` are no part of the running program.
    pub fn answer_next(&mut self, sandbox: &Sandbox, servers: &[Pid]) {
        let listener = &sandbox.listener;
        let Some(held) = listener.receive() else { return };
        let answer = match servers.contains(&held.thread) {
            true => Ok(Answer::Fail(libc::ENOSYS)),
            false => self.decide(listener, &held, servers),
        };
        let failure = |error: io::Error| Answer::Fail(error.raw_os_error().unwrap_or(libc::EFAULT));
        listener.answer(&held, answer.unwrap_or_else(failure));
    }

    fn decide(&mut self, listener: &Listener, held: &Held, servers: &[Pid]) -> io::Result<Answer> {
        let is_allowed =
            |task| task == 0 || task == held.thread.as_raw_pid() || is_own(task, servers);
        Ok(match held.call {
            Call::Clone { .. } => self.add_task(servers),
            Call::Targets(tasks) if tasks.into_iter().all(is_allowed) => Answer::Proceed,
            Call::Targets([task, 0]) if !Path::new(&format!("/proc/{task}")).exists() => {
                Answer::Fail(libc::ESRCH)
            }
            Call::Targets(_) => self.refuse(Refusal::OtherProcess),
            // It starts in a group of its own, but a clone is in its server's for a moment.
            Call::SignalOwnGroup => match rustix::process::getpgid(Some(held.thread))? {
                group if servers.contains(&group) => self.refuse(Refusal::OtherProcess),
                _ => Answer::Proceed,
            },
            Call::SharedMemory { bytes } => {
                self.shared.add(bytes);
                self.is_over_memory |= bytes > self.quota.memory;
                Answer::Proceed
            }
            // C programs ask for one in /tmp, whatever TMPDIR says. They get an unnamed file in the
            // scratch folder. Any other path is left to Landlock.
            Call::TemporaryFile { path_address, flags } => {
                let path = metadata::read_path(&listener.memory_of(held)?, path_address)?;
                let is_named = flags & libc::O_TMPFILE != libc::O_TMPFILE;
                let folder = if is_named { path.parent() } else { Some(&*path) };
                if folder != Some(Path::new("/tmp")) || (is_named && flags & libc::O_CREAT == 0) {
                    return Ok(Answer::Proceed);
                }
                let kept = flags & (libc::O_ACCMODE | libc::O_APPEND | libc::O_EXCL);
                let own = OFlags::from_bits_retain(kept as u32) | OFlags::TMPFILE | OFlags::CLOEXEC;
                let file = rustix::fs::open(&self.quota.folders[0], own, Mode::RUSR | Mode::WUSR)?;
                Answer::Opened { file, close_on_exec: flags & libc::O_CLOEXEC != 0 }
            }
            Call::Change(name, change) => {
                let memory = listener.memory_of(held)?;
                match metadata::change(held.thread, &memory, (name, change), &self.quota)? {
                    true => Answer::Done,
                    false => self.refuse(Refusal::Metadata),
                }
            }
            Call::HandleChildren(action) => {
                let _ =
                    listener.memory_of(held).and_then(|memory| add_restart_flag(&memory, action));
                Answer::Proceed
            }
            Call::Connect { address } => {
                let memory = listener.memory_of(held)?;
                let path = metadata::read_path(&memory, address.saturating_add(2))?;
                match NAME_SERVICES.iter().any(|service| path.starts_with(service)) {
                    true => Answer::Fail(libc::ENOENT),
                    false => self.refuse(Refusal::Socket),
                }
            }
            Call::AddRule => Answer::Fail(libc::ENOSYS),
            Call::Refused(refusal) => self.refuse(refusal),
            Call::Unsupported(errno) => Answer::Fail(errno),
        })
    }

    fn refuse(&mut self, refusal: Refusal) -> Answer {
        self.refusal = Some(refusal);
        Answer::Fail(refusal.errno())
    }

    /// Counting is slow, so it is done only when the limit might have been reached.
    fn add_task(&mut self, servers: &[Pid]) -> Answer {
        if self.tasks >= *MAX_TASKS {
            self.tasks = processes(servers).into_iter().flat_map(procfs::threads).count();
        }
        if self.tasks >= *MAX_TASKS {
            return self.refuse(Refusal::Tasks);
        }
        self.tasks += 1;
        Answer::Proceed
    }

    /// The memory that the program holds beside what is resident in `roots` and below them; or
    /// nothing if it has too much on disk, and must be stopped.
    pub fn measure(&mut self, roots: &[Pid]) -> Option<u64> {
        let pids = procfs::with_descendants(roots.to_vec());
        let held = quota::measure(&pids, &self.quota, &self.shared);
        if held.is_over_disk && held.memory <= self.quota.memory {
            self.refusal = Some(Refusal::Disk);
            return None;
        }
        Some(held.memory)
    }
}
