//! What every report has.

use serde::{Deserialize, Serialize};

use super::explanation::Explanation;
use crate::model::{Limits, Note};

/// The newest format that this release reads, and the one that it writes.
pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Run,
    Fuzz,
    Bench,
    Grade,
    Verify,
}

/// Why comparing an output with the answer can't show that it is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum NeedsChecker {
    #[error(
        "several answers are right, so an output that differs is not judged; a checker is needed: give --checker"
    )]
    AnyAnswer,
    #[error(
        "the problem is interactive, so outputs are not judged; a checker that talks to the solver is needed: give --interactor"
    )]
    Interactive,
}

/// What every report starts with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub version: u32,
    pub kind: Kind,
    pub problem: String,
    pub seed: u64,
    /// A hash of the cases.
    pub corpus: String,
    pub limits: Limits,
    pub checker: String,
    /// The statement calls for a checker, and there is none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs_checker: Option<NeedsChecker>,
    pub notes: Vec<String>,
    /// Those of the notes that are reasons to doubt a pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: Vec<String>,
    pub interrupted: bool,
    /// Nothing compiled and nothing named the problem, so the text shows only the compiler's words.
    #[serde(skip)]
    pub is_only_a_build: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub explanations: Vec<Explanation>,
}

/// How a command ended. The value is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    Fault = 2,
    Interrupted = 130,
}

impl Head {
    /// Adds each note that it does not have yet.
    pub fn add_notes<N: Into<Note>>(&mut self, notes: impl IntoIterator<Item = N>) {
        self.add_each(&mut notes.into_iter().map(|note| worded(note.into())));
    }

    /// The same, for the notes of another report.
    pub fn add_notes_of(&mut self, other: &Self) {
        self.add_each(&mut other.notes.iter().map(|it| (it.clone(), other.warnings.contains(it))));
    }

    fn add_each(&mut self, notes: &mut dyn Iterator<Item = (String, bool)>) {
        let mut known: std::collections::HashSet<String> = self.notes.iter().cloned().collect();
        for (text, is_warning) in notes.filter(|(text, _)| known.insert(text.clone())) {
            self.warnings.extend(is_warning.then(|| text.clone()));
            self.notes.push(text);
        }
    }

    /// The notes that are not warnings.
    pub fn remarks(&self) -> impl Iterator<Item = &String> {
        self.notes.iter().filter(|note| !self.warnings.contains(note))
    }
}

/// A note's text, and whether it is a warning.
fn worded(note: Note) -> (String, bool) {
    let is_warning = match &note {
        Note::Package(note) => note.is_warning(),
        Note::Problem(note) => note.is_warning(),
        Note::Statement(note) => note.is_warning(),
        other => matches!(other, Note::Verify(_) | Note::Caveat(_)),
    };
    (note.to_string(), is_warning)
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
