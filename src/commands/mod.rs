//! Each command chooses cases, has them judged, and returns a report.

pub mod add;
pub mod bench;
pub mod changed_answer;
mod corpus;
mod executable;
pub mod fuzz;
pub mod generate;
pub mod grade;
pub mod merge;
mod missing_tests;
mod results;
pub mod run;
mod session;
pub mod spec;
mod startup;
mod stop_early;
mod time_limit;
pub mod verify;
pub mod watch;

pub use session::{Options, Session};
