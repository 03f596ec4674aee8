//! The last step into the sandbox, which a new process takes itself, between `vfork` and `exec`.

use std::os::fd::{AsRawFd, OwnedFd};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub struct Restrictions {
    /// A Landlock ruleset.
    pub ruleset: OwnedFd,
    pub max_file_bytes: u64,
    pub max_open_files: u64,
}

/// Lowers a limit for good.
fn lower(resource: Resource, value: u64) -> bool {
    let hard = getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let value = Some(value.min(hard));
    setrlimit(resource, Rlimit { current: value, maximum: value }).is_ok()
}

impl Restrictions {
    /// Says whether all of them took effect. It allocates nothing and takes no lock.
    pub fn apply(&self) -> bool {
        let ruleset = self.ruleset.as_raw_fd();
        // SAFETY: neither call is given memory. The first is held by the seccomp filter, and tells
        // the launcher which process to finish the ruleset for.
        let is_restricted = unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset, 0, 0usize, 0) == 0
                && libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) == 0
        };
        is_restricted
            && lower(Resource::Fsize, self.max_file_bytes)
            && lower(Resource::Nofile, self.max_open_files)
            && lower(Resource::Core, 0)
    }
}
