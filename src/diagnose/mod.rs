//! Why a solver fails. No verdict depends on anything here, and whatever goes wrong only leaves an
//! explanation out.
//!
//! Start at `explain`. `cause` asks a checked build. `suspects` looks for the line behind a wrong
//! answer, by trying `mutants` on `examples`.

mod budget;
mod cause;
mod coverage;
mod debug_output;
mod drawn;
mod examples;
mod explain;
mod mend;
mod mutants;
mod rank;
mod stored;
mod subject;
mod suspects;

pub use explain::{of_fuzz, of_run};
pub use mutants::{Mutants, confirm};
pub use subject::{Subject, grammar_of};
