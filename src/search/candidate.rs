//! An input to try: its bytes, its parsed form, who says that it is valid, and where it came from.

use std::sync::Arc;

use crate::input::{Document, Scale};
use crate::model::{Case, Test};

#[derive(Clone)]
pub struct Candidate {
    /// It gains the reference's answer when it is tried.
    pub test: Test,
    /// Absent unless it was made from a spec.
    pub document: Option<Arc<Document>>,
    pub validity: Validity,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Validity {
    Valid(Authority),
    Assumed(Arc<[Assumption]>),
}

/// Who says that an input is valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    /// It is a stored case, a generator's output, or an input of a built-in problem. A validator
    /// that rejects it is at odds with the problem.
    Problem,
    Spec,
    /// The validators will have taken it, before any solver sees it.
    Validator,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Assumption {
    /// The format, or some of its rules, is guessed from the samples.
    Samples,
    /// The input keeps this sentence of the statement, which was not read.
    Unread(String),
    /// The input was shrunk from a valid one, by the rules that such inputs seem to keep.
    Resemblance,
}

#[derive(Clone)]
pub enum Origin {
    Stored(Arc<Case>),
    /// The generator's output of this number, from 0.
    Generator(u64),
    /// One of all the inputs of a built-in problem.
    Listed,
    Drawn(Scale),
    Enumerated,
    Edited,
    /// An edit of an input that was kept, mostly for the code that it reached.
    Guided,
    /// Drawn to be the generated case at `place`, after `draws` that would not do.
    Planned {
        place: u64,
        draws: u64,
        scale: Scale,
    },
    Shrunk,
}

impl Validity {
    pub fn assumptions(&self) -> &[Assumption] {
        if let Self::Assumed(all) = self { all } else { &[] }
    }

    pub fn is_valid(&self) -> bool {
        matches!(self, Self::Valid(_))
    }

    pub fn is_guessed(&self) -> bool {
        self.assumptions().contains(&Assumption::Samples)
    }
}

impl Candidate {
    /// One that the problem itself vouches for.
    pub(super) fn given(test: Test, origin: Origin) -> Self {
        Self { test, document: None, validity: Validity::Valid(Authority::Problem), origin }
    }

    pub(super) fn is_given(&self) -> bool {
        self.validity == Validity::Valid(Authority::Problem)
    }

    /// Whether it was made to be as large as the problem allows.
    pub(super) fn is_largest(&self) -> bool {
        matches!(self.origin, Origin::Drawn(scale) if scale.is_largest())
    }
}
