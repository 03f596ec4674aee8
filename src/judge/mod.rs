//! The one pipeline, for every command: validate, answer, run, check, confirm. Start at `pipeline`.
//! `runner` has the one policy for running something again.

mod checker;
mod helpers;
mod interactive;
mod log;
mod outcome;
mod passes;
mod peers;
mod pipeline;
mod runner;
mod sanitize;
mod setup;
#[cfg(test)]
mod tests;
mod tracing;
mod verdict;
mod workers;

pub use outcome::Outcome;
pub use setup::{Judge, Plan, Role, SolverKind, Starts};
pub use workers::{Flow, Progress, Worker, Workers};
