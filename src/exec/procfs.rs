//! What `/proc` says about a process and its descendants. Fields are as in proc_pid_stat(5).

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

pub fn parse_pids(list: &str) -> impl Iterator<Item = Pid> {
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
}

pub fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().map(|one| one.path())
}

/// A process may end at any moment, so a file that is gone counts as empty.
pub fn read(path: impl Into<PathBuf>) -> String {
    String::from_utf8_lossy(&fs::read(path.into()).unwrap_or_default()).into_owned()
}

/// `roots` and everything below them.
pub fn with_descendants(mut roots: Vec<Pid>) -> Vec<Pid> {
    let mut next = 0;
    while let Some(&pid) = roots.get(next) {
        for thread in threads(pid) {
            roots.extend(parse_pids(&read(thread.join("children"))));
        }
        next += 1;
    }
    roots
}

/// The field with this number. The second, the program's name, may hold anything.
fn field(stat: &str, number: usize) -> &str {
    let fields = stat.rsplit_once(") ").map_or("", |(_, rest)| rest);
    fields.split(' ').nth(number - 3).unwrap_or("")
}

/// Some processes at one moment, added up.
#[derive(Default)]
pub struct Snapshot {
    /// With the time of children that they waited for.
    pub cpu: Duration,
    pub memory: u64,
    /// One of them is running, or ready to.
    pub runnable: bool,
    /// One of them ignores SIGCHLD.
    pub ignores_children: bool,
}

pub fn snapshot(pids: &[Pid]) -> Snapshot {
    let (mut snapshot, mut ticks, mut pages) = (Snapshot::default(), 0, 0);
    let number = |stat: &str, index| field(stat, index).parse::<u64>().unwrap_or(0);
    for &pid in pids {
        let stat = read(format!("/proc/{pid}/stat"));
        ticks += (14..=17).map(|index| number(&stat, index)).sum::<u64>();
        pages += match number(&stat, 24) {
            // The main thread has ended, and only the others still see the memory.
            0 => threads(pid).map(|one| number(&read(one.join("stat")), 24)).max().unwrap_or(0),
            resident => resident,
        };
        snapshot.runnable |= field(&stat, 3) == "R";
        snapshot.ignores_children |= number(&stat, 33) & 1 << (libc::SIGCHLD - 1) != 0;
    }
    snapshot.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    snapshot.memory = pages * rustix::param::page_size() as u64;
    snapshot
}

/// A thread's time on a CPU, and its time waiting for one, from the kernel's scheduler statistics.
#[derive(Clone, Copy, Default)]
pub struct Scheduled {
    pub running: Duration,
    pub waiting: Duration,
}

/// Each thread of these processes, by its id.
pub fn scheduled(pids: &[Pid]) -> impl Iterator<Item = (Pid, Scheduled)> {
    let ids = pids.iter().flat_map(|&pid| threads(pid));
    let ids = ids.filter_map(|thread| parse_pids(thread.file_name()?.to_str()?).next());
    ids.filter_map(|id| Some((id, scheduled_thread(id)?)))
}

pub fn scheduled_thread(id: Pid) -> Option<Scheduled> {
    let line = read(format!("/proc/{id}/schedstat"));
    let mut times = line.split(' ').map(|word| word.parse().ok().map(Duration::from_nanos));
    Some(Scheduled { running: times.next()??, waiting: times.next()?? })
}

pub fn is_any_runnable(pids: &[Pid]) -> bool {
    let mut threads = pids.iter().flat_map(|&pid| threads(pid));
    threads.any(|thread| field(&read(thread.join("stat")), 3) == "R")
}

/// Resident memory with shared pages counted once. It is slow to read.
pub fn shared_once(pids: &[Pid]) -> u64 {
    let kibibytes = |pid: &Pid| -> Option<u64> {
        let rollup = read(format!("/proc/{pid}/smaps_rollup"));
        rollup.split_once("\nPss:")?.1.split_whitespace().next()?.parse().ok()
    };
    pids.iter().filter_map(kibibytes).sum::<u64>() * 1024
}

/// Whether a launcher has a program, and both are waiting for something other than a timer.
pub fn is_blocked(launcher: Pid) -> bool {
    let waits = |thread: PathBuf| {
        field(&read(thread.join("stat")), 3) == "S"
            && !read(thread.join("wchan")).contains("nanosleep")
    };
    // A launcher that loses its CPU while it reaps its program still shows as sleeping.
    let all = with_descendants(vec![launcher]);
    all.len() > 1 && all.into_iter().flat_map(threads).all(waits)
}
