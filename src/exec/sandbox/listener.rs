//! The launcher's end of a seccomp filter, as in seccomp_unotify(2).

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::process::Pid;
use seccompiler::sock_filter;

use super::filter;
use super::syscalls::Call;

/// A system call that waits for its answer.
pub struct Held {
    id: u64,
    pub thread: Pid,
    pub call: Call,
}

pub enum Answer {
    /// The kernel carries it out. That must be safe whatever the call points to, since another
    /// thread can change that meanwhile.
    Proceed,
    /// It was carried out on the program's behalf.
    Done,
    /// It returns a descriptor of this file.
    Opened {
        file: OwnedFd,
        close_on_exec: bool,
    },
    Fail(i32),
}

pub struct Listener(OwnedFd);

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Listener {
    /// Puts the calling thread, and all that it starts from now on, under `filter`.
    pub fn install(filter: &[sock_filter]) -> io::Result<Self> {
        rustix::thread::set_no_new_privs(true)?;
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_ptr().cast_mut().cast(),
        };
        let flags =
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        // SAFETY: both crates' `sock_filter` is the kernel's, which only reads the program. What it
        // returns is a new descriptor that nothing else owns.
        unsafe {
            let mode = libc::SECCOMP_SET_MODE_FILTER;
            match libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) as i32 {
                -1 => Err(io::Error::last_os_error()),
                fd => Ok(Self(OwnedFd::from_raw_fd(fd))),
            }
        }
    }

    /// The launcher and the program take turns, so each is best woken on the other's core. A kernel
    /// before 6.6 refuses, and is only slower.
    pub fn prefer_same_core(&self) {
        const SET_FLAGS: libc::Ioctl = 0x4008_2104;
        const SYNC_WAKE_UP: libc::c_ulong = 1;
        // SAFETY: this request takes a plain number.
        unsafe { libc::ioctl(self.0.as_raw_fd(), SET_FLAGS, SYNC_WAKE_UP) };
    }

    /// For when the listener is readable. Gives nothing if the caller has gone since.
    pub fn receive(&self) -> Option<Held> {
        // SAFETY: all zeros is a valid `seccomp_notif`, and is what the kernel asks to be given.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            (libc::ioctl(self.0.as_raw_fd(), request, &raw mut notice) == 0).then_some(notice)?
        };
        let call = filter::classify(notice.data.nr.into(), notice.data.args);
        Some(Held { id: notice.id, thread: Pid::from_raw(notice.pid as i32)?, call })
    }

    /// The caller's memory.
    pub fn memory_of(&self, held: &Held) -> io::Result<File> {
        let path = format!("/proc/{}/mem", held.thread);
        let memory = File::options().read(true).write(true).open(path)?;
        // If the call is still held, its thread's number has not passed to another meanwhile.
        let request = libc::SECCOMP_IOCTL_NOTIF_ID_VALID;
        // SAFETY: the kernel only reads the id.
        match unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw const held.id) } {
            0 => Ok(memory),
            _ => Err(io::Error::last_os_error()),
        }
    }

    /// An answer to a caller that has been killed goes nowhere, which does no harm.
    pub fn answer(&self, held: &Held, answer: Answer) {
        let (errno, flags) = match answer {
            Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Done => (0, 0),
            Answer::Fail(errno) => (errno, 0),
            Answer::Opened { file, close_on_exec } => match self.give(held, &file, close_on_exec) {
                Ok(()) => return,
                Err(error) => (error.raw_os_error().unwrap_or(libc::EMFILE), 0),
            },
        };
        let response = libc::seccomp_notif_resp { id: held.id, val: 0, error: -errno, flags };
        // SAFETY: the kernel only reads the response.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response)
        };
    }

    fn give(&self, held: &Held, file: &OwnedFd, close_on_exec: bool) -> io::Result<()> {
        let gift = libc::seccomp_notif_addfd {
            id: held.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if close_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_ADDFD;
        // SAFETY: the kernel only reads the structure.
        match unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw const gift) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}
