//! Loaders. Each fills in a `Draft`, which becomes a `Problem` that nothing changes afterwards.
//!
//! Start at `select.rs`. Cases are found by `naming.rs` (one file), `pairing.rs` (one folder),
//! `discover.rs` (a tree) and `nearby.rs` (which folders to try). Each file that is in no case gets
//! a `FileRole`, from which `roles.rs` makes the notes.

mod archive;
mod case_owners;
mod cases;
mod config;
mod definition;
mod discover;
mod draft;
mod editors;
mod file_role;
mod groups;
mod inherit;
mod input_format;
mod language_paths;
mod load;
mod markers;
mod naming;
mod nearby;
mod one_group;
mod own_output;
pub mod package;
mod pairing;
pub mod recipes;
mod roles;
mod samples;
mod select;
pub mod statement;
mod toml_value;
mod unsupported;

pub use archive::{Unpacked, is_archive};
pub use cases::make_names_unique;
#[cfg(any(test, feature = "unstable-fuzzing"))]
pub use config::apply as apply_settings;
pub use definition::*;
#[cfg(any(test, feature = "unstable-fuzzing"))]
pub use draft::Draft;
pub use draft::{CheckerChoice, Settings};
pub use input_format::InputFormat;
pub use naming::{KEPT_SUFFIXES, SETTINGS_FILE, place_for_answer};
pub use samples::{MAX_EXAMPLE_BYTES, MAX_EXAMPLES, sort_by_size};
pub use select::Choice;
