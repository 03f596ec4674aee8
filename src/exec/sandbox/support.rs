//! Whether this machine can keep the sandbox's promises.

use std::io;
use std::sync::LazyLock;

use super::listener::Listener;
use super::{rules, syscalls};
use crate::model::describe_io;

/// Before this version of Landlock, a program could truncate any file that the user can.
const MIN_LANDLOCK_ABI: i32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Support {
    pub landlock_abi: i32,
}

/// What the kernel has; or else everything that is missing.
pub fn support() -> Result<Support, String> {
    static FOUND: LazyLock<Result<Support, String>> = LazyLock::new(|| {
        // Both means are tried for real, on a thread that then ends and takes them with it.
        let probe = std::thread::Builder::new().spawn(probe);
        let found = probe.ok().and_then(|thread| thread.join().ok());
        found.unwrap_or_else(|| Err("a thread in which to try the kernel's features".into()))
    });
    FOUND.clone()
}

fn probe() -> Result<Support, String> {
    if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
        return Err("an x86-64 or AArch64 processor".into());
    }
    let missing: Vec<String> =
        [lacks_tracing(), lacks_landlock(), lacks_seccomp()].into_iter().flatten().collect();
    match rules::landlock_abi() {
        Ok(landlock_abi) if missing.is_empty() => Ok(Support { landlock_abi }),
        _ => Err(missing.join(", and ")),
    }
}

fn lacks_landlock() -> Option<String> {
    let cause = match rules::landlock_abi() {
        Ok(abi) if abi < MIN_LANDLOCK_ABI => format!("this kernel has ABI {abi}"),
        Ok(_) => rules::try_on_this_thread().err()?.to_string(),
        Err(error) if error.raw_os_error() == Some(libc::EOPNOTSUPP) => {
            "it is switched off; add `landlock` to the kernel's `lsm=` option".into()
        }
        Err(_) => "this kernel lacks it, or a container hides it".into(),
    };
    Some(format!("Landlock ABI {MIN_LANDLOCK_ABI} or later, from Linux 6.2 ({cause})"))
}

fn lacks_seccomp() -> Option<String> {
    let error = Listener::install(&syscalls::allow_all()).err()?;
    let cause = match error.kind() {
        io::ErrorKind::ResourceBusy => "something that flipjudge runs inside has taken it".into(),
        _ => describe_io(&error),
    };
    Some(format!("seccomp with user notification ({cause})"))
}

/// The launcher reads a held call's path from the program's memory.
fn lacks_tracing() -> Option<String> {
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").ok()?;
    let scope: u32 = scope.trim().parse().ok()?;
    let highest = if rustix::process::geteuid().is_root() { 2 } else { 1 };
    (scope > highest).then(|| {
        format!("the right to inspect its own children (kernel.yama.ptrace_scope is {scope})")
    })
}
