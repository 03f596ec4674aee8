//! Which system calls a contained program may make freely, and what each of the others asks for.
//! A call that is named nowhere here fails, so one that a later kernel adds opens no hole.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use super::numbers::*;
use super::syscalls::{Call, Change, FileName};
use crate::exec::refusal::Refusal;

/// These act only on the caller, on what it has open, or on paths that Landlock guards.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup2, SYS_dup3, SYS_pipe,
    SYS_pipe2, SYS_sendfile, SYS_copy_file_range, SYS_fsync, SYS_fdatasync, SYS_ftruncate,
    SYS_flock, SYS_fadvise64, SYS_getdents, SYS_getdents64, SYS_eventfd2, SYS_signalfd4,
    SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername, SYS_getsockopt,
    // Paths.
    SYS_creat, SYS_stat, SYS_fstat, SYS_lstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
    SYS_access, SYS_faccessat, SYS_faccessat2, SYS_readlink, SYS_readlinkat, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_mkdir, SYS_mkdirat, SYS_rmdir, SYS_unlink, SYS_unlinkat, SYS_rename,
    SYS_renameat, SYS_renameat2, SYS_link, SYS_linkat, SYS_truncate, SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_munlock, SYS_membarrier, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free,
    SYS_pkey_mprotect,
    // Waiting, and time.
    SYS_futex, SYS_poll, SYS_ppoll, SYS_select, SYS_pselect6, SYS_epoll_create, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_wait, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_pause, SYS_sched_yield, SYS_restart_syscall, SYS_time, SYS_times,
    SYS_gettimeofday, SYS_clock_gettime, SYS_clock_getres, SYS_alarm, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Its own signals.
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack,
    // Itself.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_arch_prctl,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_personality, SYS_setsid, SYS_getpid,
    SYS_gettid, SYS_getppid, SYS_getpgrp, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_setresuid, SYS_setresgid, SYS_getgroups, SYS_getrlimit,
    SYS_setrlimit, SYS_getrusage, SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_landlock_restrict_self,
];

/// Each of these takes its target first.
const SIGNALLING: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// Each of these takes its target first, and 0 for the caller.
#[rustfmt::skip]
const TARGETED: [c_long; 10] = [
    SYS_prlimit64, SYS_sched_getaffinity, SYS_sched_setaffinity, SYS_sched_getparam,
    SYS_sched_setparam, SYS_sched_getscheduler, SYS_sched_setscheduler, SYS_getpgid, SYS_getsid,
    SYS_get_robust_list,
];

const UNNAMED: c_int = O_TMPFILE & !O_DIRECTORY;
const NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;

/// A test of an argument: its place, how it is compared, and with what.
type Test = (u8, SeccompCmpArgLen, SeccompCmpOp, u64);

fn is(place: u8, value: c_int) -> Test {
    (place, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value as u32 as u64)
}

fn is_not(place: u8, value: c_int) -> Test {
    (place, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, value as u32 as u64)
}

fn is_null(place: u8) -> Test {
    (place, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)
}

fn masked(place: u8, mask: c_int, value: c_int) -> Test {
    (place, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(mask as u64), value as u64)
}

/// Calls that are harmless if their arguments pass all the tests of any one entry.
fn harmless_if() -> Vec<(c_long, Vec<Test>)> {
    let mut entries = vec![
        (SYS_open, vec![masked(1, UNNAMED | O_EXCL, 0)]),
        (SYS_openat, vec![masked(2, UNNAMED | O_EXCL, 0)]),
        (SYS_open, vec![masked(1, UNNAMED | O_RDWR, 0)]),
        (SYS_openat, vec![masked(2, UNNAMED | O_RDWR, 0)]),
        (SYS_mmap, vec![masked(3, MAP_SHARED, 0)]),
        (SYS_mmap, vec![masked(3, MAP_ANONYMOUS, 0)]),
        (SYS_rt_sigaction, vec![is_not(0, SIGCHLD)]),
        (SYS_rt_sigaction, vec![is_null(1)]),
        // A thread with descriptors of its own could hide files from `quota`.
        (SYS_close_range, vec![masked(2, CLOSE_RANGE_UNSHARE as c_int, 0)]),
        (SYS_setpgid, vec![is(0, 0), is(1, 0)]),
        (SYS_getpriority, vec![is(0, PRIO_PROCESS as c_int), is(1, 0)]),
        (SYS_setpriority, vec![is(0, PRIO_PROCESS as c_int), is(1, 0)]),
        // These reach nothing without `connect`, as a datagram socket could.
        (SYS_socket, vec![is(0, AF_UNIX), masked(1, 0xf, SOCK_STREAM)]),
        (SYS_socketpair, vec![is(0, AF_UNIX), masked(1, 0xf, SOCK_STREAM)]),
        (SYS_socketpair, vec![is(0, AF_UNIX), masked(1, 0xf, SOCK_SEQPACKET)]),
        (SYS_sendto, vec![is_null(4)]),
    ];
    entries.extend(TARGETED.map(|call| (call, vec![is(0, 0)])));
    let controls = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    entries.extend(controls.map(|request| (SYS_ioctl, vec![is(1, request as c_int)])));
    #[rustfmt::skip]
    let commands = [
        F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
        F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ,
    ];
    entries.extend(commands.map(|command| (SYS_fcntl, vec![is(1, command)])));
    let options = [PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_GET_TID_ADDRESS, PR_GET_DUMPABLE];
    entries.extend(options.map(|option| (SYS_prctl, vec![is(0, option)])));
    entries
}

pub fn classify(number: c_long, args: [u64; 6]) -> Call {
    let int = |place: usize| args[place] as c_int;
    let named = |descriptor, path_address| FileName { descriptor, path_address };
    let mode = |place: usize| Change::Mode(args[place] as u32);
    #[allow(non_upper_case_globals)]
    match number {
        SYS_fork | SYS_vfork => Call::Clone { flags: 0 },
        SYS_clone if int(0) & NAMESPACES != 0 => Call::Refused(Refusal::SystemCall),
        SYS_clone if int(0) & (CLONE_THREAD | CLONE_FILES) == CLONE_THREAD => {
            Call::Refused(Refusal::SystemCall)
        }
        SYS_clone => Call::Clone { flags: args[0] },

        SYS_kill if int(0) == 0 => Call::SignalOwnGroup,
        SYS_kill if int(0) == -1 => Call::Refused(Refusal::OtherProcess),
        SYS_kill => Call::Targets([int(0).saturating_abs(), 0]),
        _ if SIGNALLING.contains(&number) || TARGETED.contains(&number) => {
            Call::Targets([int(0), 0])
        }
        SYS_setpgid => Call::Targets([int(0), int(1)]),
        SYS_getpriority | SYS_setpriority if int(0) == PRIO_PROCESS as c_int => {
            Call::Targets([int(1), 0])
        }
        SYS_getpriority
        | SYS_setpriority
        | SYS_ptrace
        | SYS_process_vm_readv
        | SYS_process_vm_writev
        | SYS_kcmp => Call::Refused(Refusal::OtherProcess),

        SYS_mmap => Call::SharedMemory { bytes: args[1] },
        SYS_memfd_create | SYS_memfd_secret | SYS_shmget | SYS_shmat | SYS_msgget | SYS_semget
        | SYS_mq_open => Call::Refused(Refusal::HiddenMemory),

        SYS_open => Call::TemporaryFile { path_address: args[0], flags: int(1) },
        SYS_openat => Call::TemporaryFile { path_address: args[1], flags: int(2) },
        SYS_chmod => Call::Change(named(AT_FDCWD, args[0]), mode(1)),
        SYS_fchmod => Call::Change(named(int(0), 0), mode(1)),
        SYS_fchmodat | SYS_fchmodat2 => Call::Change(named(int(0), args[1]), mode(2)),
        SYS_utimensat => Call::Change(named(int(0), args[1]), Change::Times(args[2])),
        SYS_chown | SYS_lchown | SYS_fchown | SYS_fchownat | SYS_utime | SYS_utimes
        | SYS_futimesat => Call::Refused(Refusal::Metadata),
        SYS_symlink | SYS_symlinkat | SYS_mknod | SYS_mknodat => {
            Call::Refused(Refusal::SpecialFile)
        }

        SYS_connect => Call::Connect { address: args[1] },
        SYS_socket | SYS_socketpair | SYS_bind | SYS_listen | SYS_accept | SYS_accept4
        | SYS_sendto | SYS_sendmsg | SYS_sendmmsg => Call::Refused(Refusal::Socket),

        SYS_rt_sigaction => Call::HandleChildren(args[1]),
        SYS_landlock_add_rule => Call::AddRule,
        SYS_unshare | SYS_setns | SYS_mount | SYS_chroot | SYS_bpf | SYS_perf_event_open
        | SYS_userfaultfd | SYS_add_key | SYS_keyctl => Call::Refused(Refusal::SystemCall),

        SYS_ioctl => Call::Unsupported(ENOTTY),
        SYS_fcntl | SYS_prctl => Call::Unsupported(EINVAL),
        // `fallocate` can take disk past the limit on a file's size.
        SYS_fallocate | SYS_setxattr..=SYS_fremovexattr => Call::Unsupported(EOPNOTSUPP),
        // Among these is `clone3`, whose flags a filter can't see. libc then uses `clone`.
        _ => Call::Unsupported(ENOSYS),
    }
}

/// The filter. With `free_signals`, it leaves signals to Landlock.
pub fn filter(free_signals: bool) -> io::Result<BpfProgram> {
    let signalling = if free_signals { &SIGNALLING[..] } else { &[] };
    let mut rules: BTreeMap<c_long, Vec<SeccompRule>> =
        HARMLESS.iter().chain(signalling).map(|&call| (call, Vec::new())).collect();
    for (call, tests) in harmless_if() {
        let conditions = tests.into_iter().map(|(place, size, comparison, value)| {
            SeccompCondition::new(place, size, comparison, value)
        });
        let rule = conditions.collect::<Result<_, _>>().and_then(SeccompRule::new);
        rules.entry(call).or_default().push(rule.map_err(io::Error::other)?);
    }
    rules.retain(|&call, _| exists(call));
    let processor = TargetArch::try_from(std::env::consts::ARCH).map_err(io::Error::other)?;
    // seccompiler has no action that notifies a listener, so one that it has stands in for that.
    let stand_in = SeccompAction::Trace(0);
    let filter = SeccompFilter::new(rules, stand_in, SeccompAction::Allow, processor);
    let mut program: BpfProgram = filter.and_then(TryInto::try_into).map_err(io::Error::other)?;
    for step in &mut program {
        if (u32::from(step.code), step.k) == (BPF_RET | BPF_K, SECCOMP_RET_TRACE) {
            step.k = SECCOMP_RET_USER_NOTIF;
        }
    }
    Ok(program)
}
