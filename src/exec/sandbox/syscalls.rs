//! What a system call that the filter held is for.

use libc::{BPF_K, BPF_RET, SECCOMP_RET_ALLOW};
use seccompiler::BpfProgram;

use crate::exec::refusal::Refusal;

/// A file as the `*at` calls name it. With no path, it is the descriptor's own file.
#[derive(Clone, Copy)]
pub struct FileName {
    pub descriptor: i32,
    pub path_address: u64,
}

#[derive(Clone, Copy)]
pub enum Change {
    Mode(u32),
    /// The address of two `timespec`s, or 0 for the present time.
    Times(u64),
}

/// What a call that the filter held is for.
#[derive(Clone, Copy)]
pub enum Call {
    /// A new process or thread.
    Clone {
        flags: u64,
    },
    /// It signals, inspects or changes these processes, threads or groups. 0 is the caller.
    Targets([i32; 2]),
    /// `kill(0, …)`
    SignalOwnGroup,
    SharedMemory {
        bytes: u64,
    },
    /// `open` as `tmpfile` and `mkstemp` call it.
    TemporaryFile {
        path_address: u64,
        flags: i32,
    },
    Change(FileName, Change),
    /// `sigaction(SIGCHLD, …)`, with the address of the new action.
    HandleChildren(u64),
    Connect {
        address: u64,
    },
    /// A process that the launcher is starting is ready for its Landlock rules.
    AddRule,
    Refused(Refusal),
    /// Programs try it and do without it, so its failure explains no crash.
    Unsupported(i32),
}

pub fn allow_all() -> BpfProgram {
    let code = (BPF_RET | BPF_K) as u16;
    vec![seccompiler::sock_filter { code, jt: 0, jf: 0, k: SECCOMP_RET_ALLOW }]
}
