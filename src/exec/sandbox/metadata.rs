//! Changes a file's mode or times for a contained program, as linkers and `touch` need.
//!
//! Landlock does not guard these calls, and a filter can't see a path. So the launcher opens the
//! file itself, checks where it really is, and changes that very file.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use rustix::process::Pid;

use super::quota::Quota;
use super::syscalls::{Change, FileName};

/// The string at this address in a program's memory.
pub fn read_path(memory: &File, address: u64) -> io::Result<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = memory.read_at(&mut bytes, address)?;
    let text = CStr::from_bytes_until_nul(&bytes[..length])
        .map_err(|_| io::Error::from_raw_os_error(libc::ENAMETOOLONG))?;
    Ok(OsStr::from_bytes(text.to_bytes()).into())
}

/// A path that leads the launcher to the file that `thread` means.
fn locate(thread: Pid, memory: &File, name: FileName) -> io::Result<PathBuf> {
    let own = PathBuf::from(format!("/proc/{thread}"));
    let base = match name.descriptor {
        libc::AT_FDCWD => own.join("cwd"),
        descriptor => own.join(format!("fd/{descriptor}")),
    };
    let path = match name.path_address {
        0 => PathBuf::new(),
        address => read_path(memory, address)?,
    };
    Ok(match path.strip_prefix("/proc/self") {
        Ok(rest) => own.join(rest),
        Err(_) if path == Path::new("") => base,
        Err(_) => base.join(path),
    })
}

fn read_times(memory: &File, address: u64) -> io::Result<Timestamps> {
    let time = |offset: u64| -> io::Result<Timespec> {
        let mut words = [[0; 8], libc::UTIME_NOW.to_ne_bytes()];
        if address != 0 {
            memory.read_exact_at(words.as_flattened_mut(), address.saturating_add(offset))?;
        }
        let [tv_sec, tv_nsec] = words.map(i64::from_ne_bytes);
        Ok(Timespec { tv_sec, tv_nsec })
    };
    Ok(Timestamps { last_access: time(0)?, last_modification: time(16)? })
}

/// Makes the change if the file is inside the program's own folders, and says whether it was.
pub fn change(
    thread: Pid,
    memory: &File,
    (name, change): (FileName, Change),
    quota: &Quota,
) -> io::Result<bool> {
    let path = locate(thread, memory, name)?;
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let link = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !quota.contains(&fs::read_link(&link)?) {
        return Ok(false);
    }
    match change {
        // No file is to become set-user-id.
        Change::Mode(mode) => rustix::fs::chmod(&link, Mode::from_raw_mode(mode & 0o777))?,
        Change::Times(address) => {
            rustix::fs::utimensat(CWD, &link, &read_times(memory, address)?, AtFlags::empty())?;
        }
    }
    Ok(true)
}
