//! CMS tasks in the Italian format, which task-maker reads too.

mod open;
mod programs;
mod scoring;
mod test_list;

pub use open::{FILE, open};
