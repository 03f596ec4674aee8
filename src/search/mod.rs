//! One loop that draws inputs, tries them, observes the results and shrinks a failure.
//!
//! Each `Strategy` proposes a `Candidate` in its turn, the `Harness` makes a `Trial` of it, and the
//! `Goal` says when to stop. Start at `engine`. `hunt` puts together the search that `fuzz` runs.

mod alone;
mod candidate;
mod cases;
mod collect;
mod coverage;
mod engine;
mod failure;
mod goal;
mod harness;
mod hunt;
mod leftover;
mod pace;
mod planner;
mod plausible;
mod probe;
mod reference;
mod sampler;
mod seen;
mod setup;
mod shrink;
mod slowest;
mod space;
mod strategy;
mod tally;
mod trial;
mod turns;

pub use candidate::{Assumption, Candidate, Origin, Validity};
pub use cases::make_cases;
pub use collect::collect;
pub use engine::Budget;
pub use goal::{Aim, Stop};
pub use harness::Harness;
pub use hunt::{Hunted, StoredCases, hunt};
pub use probe::probed;
pub use sampler::{Reach, Sampler};
pub use setup::{Assembler, Setup};
pub use shrink::{Shrinker, Shrunk, examples};
pub use space::Space;
pub use tally::Tally;
pub use trial::{Run, is_failure};
