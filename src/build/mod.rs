//! From what the user typed, and a profile, to a program that can be run.
//!
//! Start at `builder.rs`. For the sandbox, `containment.rs` knows what is hidden from all programs,
//! `access.rs` what one program may read, and `contained.rs` applies both to a build.

mod access;
mod additions;
mod builder;
mod cache;
mod cargo;
mod checks;
mod code_map;
mod combine;
mod command;
mod compile;
mod contained;
mod containment;
mod debug_version;
mod diagnostics;
mod executable;
mod headers;
mod inputs;
mod java;
mod language;
mod local_files;
mod native;
mod preamble;
mod precompile;
mod profile;
mod program;
mod python;
mod scripted;
mod sources;
mod spec;
mod template;
mod tool;
mod traced;

pub use additions::Additions;
pub use builder::Builder;
pub use command::find_on_path;
pub use containment::Containment;
pub use language::{Language, Languages};
pub use local_files::local_dependencies;
pub use precompile::precompile_if_asked;
pub use profile::Profile;
pub use program::{Built, Program, Unbuilt};
pub use python::asks_for_python2;
pub use sources::files_below;
pub use spec::ProgramSpec;
