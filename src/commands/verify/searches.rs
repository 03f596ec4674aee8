//! What the searches of `verify` share.

use std::path::PathBuf;
use std::sync::Arc;

use super::clock::Clock;
use crate::commands::session::Session;
use crate::judge::{Judge, Plan, Role};
use crate::model::{Case, Result};
use crate::problem::{Entry, InputFormat};
use crate::search::Setup;

pub const ROLES: [Role; 3] = [Role::Generator, Role::Validator, Role::Reference];

pub struct Searches<'a> {
    pub session: &'a Session<'a>,
    pub clock: Clock<'a>,
    /// The accepted solutions that pass every test, the quickest first.
    pub accepted: Vec<Entry>,
    /// The usual plan, under the time limit that the solutions were judged by.
    pub plan: Plan<'a>,
    pub format: Option<InputFormat>,
    /// The smallest valid tests, the smallest first.
    pub small_cases: Vec<Arc<Case>>,
    /// Where new inputs are kept.
    pub folder: PathBuf,
}

impl Searches<'_> {
    pub fn setup<'s>(&'s self, judge: &'s Judge, entries: &'s [Entry]) -> Setup<'s> {
        Setup { progress: &self.clock, ..self.session.setup(judge, Plan { entries, ..self.plan }) }
    }

    pub fn judge(&self, entries: &[Entry], roles: &[Role]) -> Result<Judge> {
        self.session.assemble(Plan { entries, roles, ..self.plan })
    }
}
