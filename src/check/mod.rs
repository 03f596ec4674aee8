//! Is this output right, and why did that program fail?

mod any_order;
mod compare;
mod contains;
pub mod diff;
pub mod headings;
mod number;
mod points;
pub mod program;
mod result;
pub mod subtest;
mod tokens;
pub mod trace;

pub use compare::{Sides, compare, first_difference};
pub use contains::ends_with_numbers_of;
pub use result::{CheckResult, Reply};
