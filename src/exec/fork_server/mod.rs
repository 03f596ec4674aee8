//! Starts a program as a clone of itself, stopped just before its own code, which is several times
//! quicker than `exec`. `native.c`, or `python.c` with `server.py`, runs inside the program, and
//! `servers` inside a launcher. `judge/runner.rs` decides when a clone's result can be believed.

mod linkage;
mod served_copy;
mod servers;

pub use linkage::{can_serve_native, can_serve_python, missing_loader};
pub use servers::ForkServers;
