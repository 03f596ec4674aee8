//! The system calls that have no safe wrapper.

use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::ptr;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::event::{PollFd, Timespec};
use rustix::process::{Pid, Resource, Rlimit};

use super::cores::Mask;
use super::restrictions::Restrictions;
use super::ulimit;
use crate::model::Exit;

/// Waits until one of `fds` is ready, a signal comes, or `timeout` passes.
pub fn wait_for(fds: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    match rustix::event::poll(fds, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Makes room for `more` bytes, in huge pages if they are many: filling fresh memory 4 KiB at a
/// time takes longer than reading or comparing it does.
pub fn reserve_large(bytes: &mut Vec<u8>, more: usize) -> io::Result<()> {
    bytes.try_reserve_exact(more)?;
    if more >= 4 << 20 {
        let spare = bytes.spare_capacity_mut();
        let skipped = spare.as_ptr().align_offset(rustix::param::page_size());
        let pages = &mut spare[skipped..];
        // SAFETY: the range starts in the vector's own allocation, and the advice changes no data.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE) };
    }
    Ok(())
}

/// Sets a limit for this process and its children, within the hard limit.
fn set_limit(resource: Resource, value: u64) -> io::Result<()> {
    let maximum = rustix::process::getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
    Ok(rustix::process::setrlimit(resource, Rlimit { current, maximum })?)
}

/// Makes this process a clean parent: its own session, no inherited files or ignored signals, and
/// the heir of orphans. Gives a file that is readable when a child ends.
pub fn become_launcher(temporary_files: &OsStr) -> io::Result<OwnedFd> {
    rustix::process::setsid()?;
    // sched(7): a new session is a new autogroup, whose share of the CPU ignores the judge's `nice`.
    if let Ok(niceness @ 1..) = rustix::process::getpriority_process(None) {
        let _ = std::fs::write("/proc/self/autogroup", niceness.to_string());
    }
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    set_limit(Resource::Core, 0)?;
    set_limit(Resource::Fsize, ulimit::MAX_FILE_BYTES)?;
    // SAFETY: a launcher has one thread, so nothing reads the environment meanwhile. The signal
    // sets are filled before use, and `signalfd` returns a new descriptor that nothing else owns.
    unsafe {
        std::env::set_var("TMPDIR", temporary_files);
        std::env::set_var("PYTHONDONTWRITEBYTECODE", "1");
        // These would put colours in Python's tracebacks, and in the numbers that Node prints.
        for name in ["FORCE_COLOR", "CLICOLOR_FORCE", "PYTHON_COLORS"] {
            std::env::remove_var(name);
        }
        libc::prctl(libc::PR_SET_NAME, c"flipjudge".as_ptr());
        let mut signals = mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, ptr::null_mut());
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        match libc::signalfd(-1, &signals, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}

/// Makes this process small, since a child's peak memory starts from its parent's.
///
/// Most of a launcher is code that was mapped along with the little that it ran: a fault maps a
/// whole page-cache folio, of up to 2 MiB, but never past the end of a mapping. So the code is cut
/// into short mappings, by giving every other piece different advice, and then dropped.
pub fn shed_code() {
    const PIECE: usize = 32 << 10;
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    for line in String::from_utf8_lossy(&maps).lines().filter(|it| it.contains('/')) {
        let address = |hex| usize::from_str_radix(hex, 16).ok();
        // Later read-only segments hold relocated data, which the file does not have.
        let pristine = line.split_once(" r-xp ").or(line.split_once(" r--p 00000000 "));
        let range = pristine.and_then(|(range, _)| range.split_once('-'));
        let Some((start, end)) = range.and_then(|(start, end)| address(start).zip(address(end)))
        else {
            continue;
        };
        // SAFETY: the range is a file's code or its first, read-only segment, neither of which is
        // ever written, so what is dropped comes back the same when it is next needed.
        // The other advice only changes read-ahead.
        unsafe {
            for piece in (start..end).step_by(2 * PIECE) {
                libc::madvise(piece as *mut c_void, PIECE.min(end - piece), libc::MADV_RANDOM);
            }
            libc::madvise(start as *mut c_void, end - start, libc::MADV_DONTNEED);
        }
    }
    // proc_pid_clear_refs(5): this resets the peak to what is resident now.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

/// What the child of `spawn` needs, ready for the system calls.
struct SpawnArgs<'a> {
    executable: *const c_char,
    argv: *const *const c_char,
    envp: *const *const c_char,
    folder: *const c_char,
    files: &'a [c_int],
    stack: libc::rlimit,
    cores: Option<Mask>,
    restrictions: Option<&'a Restrictions>,
    /// Set by the child if it could not become the program.
    errno: c_int,
}

extern "C" fn become_program(args: *mut c_void) -> c_int {
    // SAFETY: `args` and all that it points to belong to `spawn`, which is suspended until this
    // function execs or returns. Nothing here allocates or takes a lock.
    unsafe {
        let args = &mut *args.cast::<SpawnArgs>();
        let mut no_signals = mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        let ready = libc::setpgid(0, 0) == 0
            && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0
            && (0..3)
                .chain(4..)
                .zip(args.files)
                .all(|(target, &fd)| libc::dup2(fd, target) == target)
            && libc::chdir(args.folder) == 0
            && libc::setrlimit(libc::RLIMIT_STACK, &args.stack) == 0
            && args.restrictions.is_none_or(Restrictions::apply)
            && libc::sigprocmask(libc::SIG_SETMASK, &no_signals, ptr::null_mut()) == 0;
        if let Some(cores) = &args.cores {
            libc::sched_setaffinity(0, size_of::<Mask>(), cores.as_ptr().cast());
        }
        if ready {
            libc::execve(args.executable, args.argv, args.envp);
        }
        args.errno = *libc::__errno_location();
    }
    127
}

pub struct Spawn<'a> {
    pub executable: &'a OsStr,
    pub argv: &'a [OsString],
    /// These go last, in place of any of this process's variables that have their names.
    pub env: &'a [(OsString, OsString)],
    pub folder: &'a OsStr,
    /// They become descriptors 0, 1, 2, and then 4, 5 and so on: the dynamic linker is to find 3
    /// free, as it usually does. Each must have a number past all of those.
    pub files: &'a [BorrowedFd<'a>],
    pub stack: u64,
    /// Absent: it stays on this launcher's.
    pub cores: Option<Mask>,
    /// With these, it has no variables but `env`.
    pub restrictions: Option<&'a Restrictions>,
}

fn variable(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

/// A launcher's own environment, which does not change once it has started.
static INHERITED: LazyLock<Vec<(OsString, CString)>> = LazyLock::new(|| {
    let each = std::env::vars_os();
    each.filter_map(|(name, value)| Some((name.clone(), variable(&name, &value).ok()?))).collect()
});

fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// Starts a program in its own process group. It is a vfork, which copies no page tables; the
/// standard library falls back to a slower fork as soon as a limit has to be set.
pub fn spawn(spawn: &Spawn) -> io::Result<Pid> {
    let argv: Vec<CString> =
        spawn.argv.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<_, _>>()?;
    let added: Vec<CString> =
        spawn.env.iter().map(|(name, value)| variable(name, value)).collect::<io::Result<_>>()?;
    let inherited = if spawn.restrictions.is_some() { &[][..] } else { &INHERITED };
    let kept = inherited.iter().filter(|(name, _)| spawn.env.iter().all(|new| new.0 != *name));
    let (argv, envp) = (pointers(&argv), pointers(kept.map(|(_, text)| text).chain(&added)));
    let executable = CString::new(spawn.executable.as_bytes())?;
    let folder = CString::new(spawn.folder.as_bytes())?;
    let files: Vec<c_int> = spawn.files.iter().map(AsRawFd::as_raw_fd).collect();
    let most = rustix::process::getrlimit(Resource::Stack).maximum.unwrap_or(libc::RLIM_INFINITY);
    let mut args = SpawnArgs {
        executable: executable.as_ptr(),
        argv: argv.as_ptr(),
        envp: envp.as_ptr(),
        folder: folder.as_ptr(),
        files: &files,
        stack: libc::rlimit { rlim_cur: ulimit::stack_for(spawn.stack), rlim_max: most },
        cores: spawn.cores,
        restrictions: spawn.restrictions,
        errno: 0,
    };
    let mut child_stack = [MaybeUninit::<u128>::uninit(); 2048];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on its own aligned stack, and CLONE_VFORK suspends this thread
    // until the child is done with the shared memory. No signal has a handler.
    let pid = unsafe {
        let top = child_stack.as_mut_ptr_range().end.cast();
        libc::clone(become_program, top, flags, (&raw mut args).cast())
    };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    if args.errno != 0 {
        reap(Some(pid));
        return Err(io::Error::from_raw_os_error(args.errno));
    }
    Ok(pid)
}

/// Starts this binary again for work that nobody waits for: at a low priority, in a session
/// of its own, and holding none of the judge's files.
pub fn start_detached(args: &[&OsStr]) -> io::Result<()> {
    let mut command = Command::new("/proc/self/exe");
    command.args(args).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: between fork and exec this makes only system calls, and takes no lock.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            libc::nice(10);
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
            Ok(())
        })
    };
    let mut child = command.spawn()?;
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

pub struct Reaped {
    pub pid: Pid,
    pub exit: Exit,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// Waits for the child `pid` to end or, given none, collects any child that already has.
pub fn reap(pid: Option<Pid>) -> Option<Reaped> {
    let (target, flags) = pid.map_or((-1, libc::WNOHANG), |pid| (pid.as_raw_pid(), 0));
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(target, &mut status, flags | libc::__WALL, &mut usage), usage)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Some(Reaped {
        pid: Pid::from_raw(pid.max(0))?,
        exit: match libc::WIFSIGNALED(status) {
            true => Exit::Signal(libc::WTERMSIG(status)),
            false => Exit::Code(libc::WEXITSTATUS(status)),
        },
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * 1024,
    })
}
