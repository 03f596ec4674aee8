//! Runs a [`Job`] and gives an `Execution`. All `unsafe` code and every Linux-only call is here.
//!
//! ```text
//! judge                       threads; holds cases and results; moves bytes through pipes
//! └─ launcher, one a worker   this same binary, small and with one thread
//!    ├─ program               started with vfork and exec, or
//!    ├─ fork server           that same program, stopped before its own code starts,
//!    └─ program               which clones itself as a child of the launcher
//! ```
//!
//! The launcher is there for three reasons. A child's peak memory starts from its parent's, so the
//! parent must be small. As a subreaper it inherits whatever a program leaves running, so it can
//! end it. And it outlives a killed judge just long enough to clean up.

#![allow(unsafe_code)]

mod capture;
pub mod checkpoints;
pub mod cores;
mod dialogue;
mod fork_server;
pub mod in_process;
pub mod interrupt;
mod job;
mod launcher;
mod local;
mod monitor;
mod procfs;
mod refusal;
mod restrictions;
mod sandbox;
mod scratch;
mod supervisor;
mod sys;
pub mod system;
pub mod tracer;
mod transcript;
pub mod ulimit;
mod wire;

pub use fork_server::{can_serve_native, can_serve_python, missing_loader};
pub use job::{
    Arg, Dialogue, Executor, FileAccess, FirstToEnd, Job, SandboxPolicy, ServerKind, Start,
};
pub use launcher::ScratchDir;
pub use local::LocalExecutor;
pub use sandbox::support as sandbox_support;
pub use supervisor::serve_if_launcher;
pub use sys::{reserve_large, start_detached};
