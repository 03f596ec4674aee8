//! The sources of a search's inputs. The loop knows none of them by name.

mod given;
mod proposal;
mod random;

pub use given::{Generated, Listed, Stored};
pub use proposal::{Proposal, Strategy};
pub use random::Drawn;
