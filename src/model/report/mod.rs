//! The results of a command: the only input of every output format.
//!
//! These types are the JSON format. A field may be added, with a default; none may be removed or
//! change its meaning. Text from users' programs and files is stored escaped and cut short.

mod bench;
mod evidence;
mod explanation;
#[cfg(test)]
pub mod fixtures;
mod fuzz;
mod grade;
mod head;
mod own_work;
mod result;
mod run;
mod scores;
mod standing;
mod verify;
mod whole;

pub use bench::*;
pub use evidence::{Evidence, EvidenceSampler, Output, Subtest};
pub use explanation::*;
pub use fuzz::*;
pub use grade::*;
pub use head::{Head, Kind, NeedsChecker, Status, VERSION};
pub use own_work::{OwnWork, Relative};
pub use result::{CaseResult, Peers};
pub use run::{Change, RunReport, Skipped, SolverInfo};
pub use scores::{GroupScore, SolverScore};
pub use standing::Standing;
pub use verify::*;
pub use whole::Report;
