//! Contains a program that is not trusted. docs/sandbox.md lists the promises.
//!
//! - `rules`: Landlock decides which files it may open, and whom it may signal or trace.
//! - `filter`: a seccomp filter lets harmless calls through, and holds each other one until the
//!   launcher has decided on it in `gate`.
//! - `quota`: the launcher adds up its disk, and the memory that is not resident in it.
//!
//! A fork server runs the program's own loader hooks before it serves, so it is trusted no more
//! than the program is. It is under the same restrictions, and each clone gets a second set.

mod confinement;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod filter;
/// `support` refuses any other processor, so these are never called.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod filter {
    pub fn classify(_: libc::c_long, _: [u64; 6]) -> super::syscalls::Call {
        super::syscalls::Call::Unsupported(libc::ENOSYS)
    }

    pub fn filter(_: bool) -> std::io::Result<seccompiler::BpfProgram> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}
mod gate;
mod listener;
mod metadata;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod numbers;
mod quota;
mod rules;
mod server_watch;
mod starter;
mod support;
mod syscalls;

pub use confinement::Sandbox;
pub use gate::Gate;
pub use server_watch::ServerWatch;
pub use support::support;
