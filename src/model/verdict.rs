//! What the facts of an execution mean.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The solver ran cleanly, but there is no answer to check it against.
    #[default]
    Unchecked,
    /// The judge or the checker failed on this case. It says nothing about the solver.
    Error,
}

impl Verdict {
    /// Whether the solver is known to be at fault.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Unchecked | Self::Error)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}
