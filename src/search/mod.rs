//! One loop that draws inputs, tries them, observes the results and shrinks a failure.

mod probe;

pub use probe::probed;
