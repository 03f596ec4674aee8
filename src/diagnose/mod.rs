//! Why a solver fails. No verdict depends on anything here.

mod explain;

pub use explain::{of_fuzz, of_run};
