//! The numbers of the system calls, by x86-64's names, on that processor and on AArch64.

#![allow(non_upper_case_globals)]

pub use libc::*;

/// Numbers from here on stand for calls that this processor lacks. The kernel's have only 32 bits.
const FIRST_ABSENT: c_long = 1 << 32;

pub fn exists(call: c_long) -> bool {
    call < FIRST_ABSENT
}

#[cfg(target_arch = "aarch64")]
mod aarch64 {
    use super::{FIRST_ABSENT, c_long};

    macro_rules! absent {
        ($number:expr;) => {};
        ($number:expr; $first:ident $($rest:ident)*) => {
            pub const $first: c_long = $number;
            absent!($first + 1; $($rest)*);
        };
    }

    // It has only the newer call in place of each of these, such as `openat` for `open`.
    absent!(FIRST_ABSENT;
        SYS_access SYS_alarm SYS_arch_prctl SYS_chmod SYS_chown SYS_creat SYS_dup2 SYS_epoll_create
        SYS_epoll_wait SYS_fork SYS_futimesat SYS_getdents SYS_getpgrp SYS_lchown SYS_link SYS_lstat
        SYS_mkdir SYS_mknod SYS_open SYS_pause SYS_pipe SYS_poll SYS_readlink SYS_rename SYS_rmdir
        SYS_select SYS_stat SYS_symlink SYS_time SYS_unlink SYS_utime SYS_utimes SYS_vfork);
}

#[cfg(target_arch = "aarch64")]
pub use aarch64::*;
