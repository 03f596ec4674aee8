//! What a contained program holds beside its resident memory: files, with or without names, shared
//! memory that it has let go of in part, buffers, page tables and swap.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use crate::exec::job::SandboxPolicy;
use crate::exec::wire::Request;
use crate::exec::{procfs, ulimit};
use crate::model::units::MIB;

/// A program may have as much on disk as in memory, and at least this.
const MIN_DISK_BYTES: u64 = 256 * MIB;
const MAX_FILES: usize = 10_000;
/// What a pipe and a socket can hold. The filter lets neither be enlarged.
const PIPE_BYTES: u64 = 64 << 10;
const SOCKET_BYTES: u64 = 256 << 10;
/// Every program has some buffers and page tables, and outside the sandbox they are free.
const FREE_KERNEL_BYTES: u64 = 4 * MIB;
const MAX_REMEMBERED_MAPPINGS: usize = 1024;

/// Where a program may write, and how much it may hold.
pub struct Quota {
    /// With no links in them. The scratch folder is first.
    pub folders: Vec<PathBuf>,
    pub memory: u64,
    disk: u64,
    /// Room for the job's own input and output files.
    exempt: u64,
    /// The scratch folder is on a tmpfs, so its files are memory too.
    is_in_memory: bool,
}

impl Quota {
    pub fn of(request: &Request) -> Self {
        let writable = match &request.sandbox {
            SandboxPolicy::Confined(access) => &access.writable[..],
            SandboxPolicy::Unconfined => &[],
        };
        let real = |path| fs::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path));
        let kind = rustix::fs::statfs(&request.scratch).map(|found| found.f_type);
        Self {
            folders: [&request.scratch].into_iter().chain(writable).map(real).collect(),
            memory: request.limits.memory,
            disk: request.limits.memory.max(MIN_DISK_BYTES),
            exempt: request.own_file_bytes,
            is_in_memory: kind == Ok(libc::TMPFS_MAGIC as _),
        }
    }

    /// One file may pass the quota by a little, so that the usual way to be stopped is by the total.
    pub fn max_file_bytes(&self) -> u64 {
        let room = if self.is_in_memory { self.memory } else { self.disk };
        room.saturating_add(self.exempt).saturating_add(MIB).min(ulimit::MAX_FILE_BYTES)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder) && path != folder)
    }
}

/// The sizes of the largest shared mappings that a program has asked for, in falling order. Such a
/// mapping keeps all its pages while any part of it is mapped, and `/proc` does not say how many.
#[derive(Default)]
pub struct SharedSizes(Vec<u64>);

impl SharedSizes {
    pub fn add(&mut self, bytes: u64) {
        self.0.insert(self.0.partition_point(|&size| size >= bytes), bytes);
        self.0.truncate(MAX_REMEMBERED_MAPPINGS);
    }

    /// The most that `count` of them can hold.
    fn most(&self, count: usize) -> u64 {
        let smallest = self.0.last().into_iter().cycle();
        self.0.iter().chain(smallest).take(count).fold(0, |sum, &size| sum.saturating_add(size))
    }
}

pub struct QuotaUse {
    /// To be added to its resident memory.
    pub memory: u64,
    pub is_over_disk: bool,
}

/// A file's device and inode.
type FileId = (u64, u64);

#[derive(Default)]
struct Tally {
    files: HashMap<FileId, u64>,
    buffers: HashMap<FileId, u64>,
    /// Deleted files that are mapped, by inode, each with how far into it the mappings reach.
    mapped: HashMap<u64, u64>,
    shared_mappings: HashSet<u64>,
    /// The most shared memory that is resident in any one process, and so counted already.
    resident_shared: u64,
    page_tables: u64,
    swap: u64,
    /// Something could not be measured, which no ordinary program brings about.
    is_hiding: bool,
}

fn bytes_on_disk(about: &Metadata) -> u64 {
    about.blocks() * 512
}

impl Tally {
    fn add_folder(&mut self, top: &Path) {
        let (mut open, mut seen) = (vec![top.to_owned()], 0);
        while let Some(folder) = open.pop() {
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                Err(error) => {
                    self.is_hiding |= error.kind() == io::ErrorKind::InvalidFilename;
                    continue;
                }
            };
            for entry in entries.flatten() {
                seen += 1;
                if seen > MAX_FILES {
                    self.is_hiding = true;
                    return;
                }
                let Ok(about) = entry.metadata() else { continue };
                self.files.insert((about.dev(), about.ino()), bytes_on_disk(&about));
                if about.is_dir() {
                    if about.mode() & 0o500 != 0o500 {
                        let mode = Permissions::from_mode(about.mode() | 0o500);
                        let _ = fs::set_permissions(entry.path(), mode);
                    }
                    open.push(entry.path());
                }
            }
        }
    }

    fn add_process(&mut self, pid: Pid, quota: &Quota) {
        // Threads share all of this, but one that has ended shows none of it.
        let has_memory = |thread: &Path| {
            Some(procfs::read(thread.join("status"))).filter(|status| status.contains("\nVmPTE:"))
        };
        let mut threads = procfs::threads(pid);
        let Some((status, thread)) = threads.find_map(|one| Some((has_memory(&one)?, one))) else {
            return;
        };
        let bytes = |name: &str| {
            let figure =
                status.split_once(name).and_then(|(_, rest)| rest.split_whitespace().next());
            figure.and_then(|figure| figure.parse::<u64>().ok()).unwrap_or(0) * 1024
        };
        self.resident_shared = self.resident_shared.max(bytes("\nRssShmem:"));
        self.page_tables += bytes("\nVmPTE:").saturating_sub(bytes("\nVmRSS:") / 256);
        self.swap += bytes("\nVmSwap:");

        match fs::read_dir(thread.join("fd")) {
            Ok(descriptors) => {
                descriptors.flatten().for_each(|one| self.add_open(&one.path(), quota))
            }
            // A program that was executed from an unreadable file can't be looked into.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                self.is_hiding |= has_memory(&thread).is_some();
            }
            Err(_) => {}
        }
        let maps = procfs::read(thread.join("maps"));
        maps.lines().filter(|line| line.ends_with(" (deleted)")).for_each(|line| {
            self.add_deleted_mapping(line, quota);
        });
    }

    fn add_open(&mut self, link: &Path, quota: &Quota) {
        let Ok(about) = fs::metadata(link) else { return };
        let (id, kind) = ((about.dev(), about.ino()), about.file_type());
        if kind.is_fifo() || kind.is_socket() {
            self.buffers.insert(id, if kind.is_fifo() { PIPE_BYTES } else { SOCKET_BYTES });
        } else if about.nlink() == 0 && fs::read_link(link).map_or(true, |to| quota.contains(&to)) {
            self.files.insert(id, bytes_on_disk(&about));
        }
    }

    /// `line` is as in proc_pid_maps(5).
    fn add_deleted_mapping(&mut self, line: &str, quota: &Quota) -> Option<()> {
        let [range, _, offset, _, inode, path] = line.splitn(6, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (inode, path) = (inode.parse().ok()?, path.trim_start());
        let hex = |text| u64::from_str_radix(text, 16).ok();
        let (start, end) = range.split_once('-')?;
        if path == "/dev/zero (deleted)" {
            self.shared_mappings.insert(inode);
        } else if quota.contains(path.as_ref()) {
            let reach = self.mapped.entry(inode).or_default();
            *reach = (*reach).max(hex(offset)?.saturating_add(hex(end)? - hex(start)?));
        }
        Some(())
    }

    /// The size of a file that is only mapped can't be learnt. One is taken to end where its
    /// mappings do, and any other to be as large as a file can be.
    fn disk(&self, quota: &Quota) -> u64 {
        let known: HashSet<u64> = self.files.keys().map(|&(_, inode)| inode).collect();
        let mut unknown = self.mapped.iter().filter(|(inode, _)| !known.contains(inode));
        let first = unknown.next().map_or(0, |(_, &reach)| reach.min(quota.max_file_bytes()));
        self.files.values().sum::<u64>() + first + unknown.count() as u64 * quota.max_file_bytes()
    }
}

pub fn measure(pids: &[Pid], quota: &Quota, shared: &SharedSizes) -> QuotaUse {
    let mut tally = Tally::default();
    quota.folders.iter().for_each(|folder| tally.add_folder(folder));
    pids.iter().for_each(|&pid| tally.add_process(pid, quota));
    let disk = tally.disk(quota).saturating_sub(quota.exempt);
    let in_files = if quota.is_in_memory { disk } else { 0 };
    let shared = shared.most(tally.shared_mappings.len()).saturating_add(in_files);
    let kernel = tally.buffers.values().sum::<u64>() + tally.page_tables;
    QuotaUse {
        memory: (shared.saturating_sub(tally.resident_shared))
            .saturating_add(kernel.saturating_sub(FREE_KERNEL_BYTES) + tally.swap),
        is_over_disk: disk > quota.disk || tally.is_hiding,
    }
}

/// Whether this one process is past the quota.
pub fn is_over(pid: Pid, quota: &Quota) -> bool {
    let held = measure(&[pid], quota, &SharedSizes::default());
    held.is_over_disk || procfs::snapshot(&[pid]).memory + held.memory > quota.memory
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn live_shared_mappings_are_taken_to_be_the_largest_ever_made() {
        let mut sizes = SharedSizes::default();
        [10, 500, 70].into_iter().for_each(|bytes| sizes.add(bytes));
        assert_eq!([0, 1, 2, 3, 5].map(|count| sizes.most(count)), [0, 500, 570, 580, 600]);
    }
}
