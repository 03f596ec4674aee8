//! The edits of one solution, and the means to run them.

use super::searches::Searches;
use crate::diagnose::{Mutants, Subject};
use crate::judge::Judge;

pub(super) struct Trials<'a> {
    pub searches: &'a Searches<'a>,
    /// Its one solver is the unedited solution.
    pub judge: &'a Judge,
    pub subject: &'a Subject<'a>,
    pub mutants: &'a Mutants<'a>,
}
