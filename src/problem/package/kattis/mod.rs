//! Kattis problem packages: `legacy`, and `2025-09` with its drafts.

mod data;
mod domjudge;
mod metadata;
mod open;
mod package;
mod scoring;
mod submissions;
mod unsupported;

pub use open::open;
pub use package::FILE;
