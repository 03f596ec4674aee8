//! Polygon packages, whether they hold their tests or only the commands that make them.

mod descriptor;
mod open;
mod programs;
mod scoring;
mod self_tests;
mod testset;

pub use descriptor::FILE;
pub use open::open;
