//! A launcher's folder, which it removes when the judge ends or is killed.

use std::fs::{self, File, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::job::{Job, SandboxPolicy};
use super::ulimit::MAX_FILE_BYTES;
use crate::model::units::MIB;
use crate::model::{Execution, Exit};

/// Where programs run. It is emptied before each.
const RUN: &str = "run";
/// Where the judge may keep files of its own.
pub const FILES: &str = "files";

pub struct Scratch {
    pub root: PathBuf,
    pub run: PathBuf,
}

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("flipjudge-").permissions(Permissions::from_mode(0o700));
        let root = builder.tempdir_in(parent)?.keep();
        let scratch = Self { run: root.join(RUN), root };
        fs::create_dir(&scratch.run)?;
        fs::create_dir(scratch.root.join(FILES))?;
        Ok(scratch)
    }
}

/// Each contained program has a folder of its own, since its fork server outlives a run and must
/// not see the next program's files.
pub fn folder_for(root: &Path, policy: &SandboxPolicy) -> PathBuf {
    let SandboxPolicy::Confined(access) = policy else { return root.join(RUN) };
    let mut hasher = DefaultHasher::new();
    access.hash(&mut hasher);
    root.join(format!("{RUN}-{:016x}", hasher.finish()))
}

/// Empties a folder, but never replaces it: a Landlock rule holds for one folder, not for
/// its name. What is in a subfolder is moved up before it is removed, so no tree is too deep.
pub fn clear(folder: &Path) -> io::Result<()> {
    let list = |folder: &Path| -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    };
    let mut left = list(folder)?;
    let unlock = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    let mut free_names = (0u64..).map(|n| folder.join(n.to_string())).filter(|path| !path.exists());
    while let Some(path) = left.pop() {
        if fs::remove_file(&path).is_ok() {
            continue;
        }
        unlock(&path)?;
        for inner in list(&path)?.into_iter().filter(|inner| fs::remove_file(inner).is_err()) {
            let moved = free_names.next().unwrap_or_default();
            unlock(&inner).and_then(|()| fs::rename(&inner, &moved))?;
            left.push(moved);
        }
        fs::remove_dir(&path)?;
    }
    Ok(())
}

pub fn empty(folder: &Path) -> io::Result<()> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(());
    }
    remove(folder);
    fs::create_dir_all(folder)
}

/// How many bytes can still be written on the disk of `folder`, and its size.
fn room(folder: &Path) -> Option<(u64, u64)> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let may_use_reserve = disk.f_bavail < disk.f_bfree && rustix::process::geteuid().is_root();
    let blocks = if may_use_reserve { disk.f_bfree } else { disk.f_bavail };
    let has_inodes = disk.f_files == 0 || disk.f_ffree > 0;
    Some((blocks * disk.f_frsize * u64::from(has_inodes), disk.f_blocks * disk.f_frsize))
}

/// Whether a job that has just ended in `folder` may have lost what it wrote there to a full disk.
/// Most programs ignore such an error, so all that shows is that there is no room left.
pub fn ran_out_of_room(folder: &Path, job: &Job, execution: &Execution) -> bool {
    let complained = execution.exit != Exit::Code(0)
        && (execution.said("No space left on device") || execution.said("Disk quota exceeded"));
    if job.folder.is_some() || execution.limit.is_some() {
        return false;
    }
    let Some((free, size)) = room(folder) else { return false };
    let entries = || fs::read_dir(folder).map_or(0, Iterator::count);
    let wrote = || !job.files_out.is_empty() || entries() > job.files_in.len();
    // A file system may refuse a write while it still has a few blocks.
    (free < (size / 64).min(MIB) && wrote()) || (complained && free < MAX_FILE_BYTES)
}

/// At most `most` bytes of a file that a program left. A link or a pipe in its place is no file.
pub fn read_output(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let Ok(file) = File::options().read(true).custom_flags(flags).open(path) else {
        return Ok(None);
    };
    if !file.metadata()?.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.root);
    }
}

/// Removes a folder even if a program took away its own right to read or write parts of it.
pub fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    // Each folder must be unlocked before it is listed, and walkdir opens one before it gives it.
    let mut open = vec![folder.to_owned()];
    while let Some(path) = open.pop() {
        if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            open.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|one| one.path()));
        }
    }
    let _ = fs::remove_dir_all(folder);
}
