//! Kattis problem packages: `legacy`, and `2025-09` with its drafts.

mod data;
mod domjudge;
mod generated;
mod included;
mod metadata;
mod node;
mod open;
mod package;
mod scoring;
mod settings;
mod submissions;
mod test_list;

pub use open::open;
pub use package::FILE;
