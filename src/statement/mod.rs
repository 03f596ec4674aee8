//! From a page to its sections, to a syntax tree, to a spec. Nothing here does I/O.

pub mod page;

use crate::input::InputSpec;
pub use crate::input::{MAX_SPEC_BYTES, SpecError};

/// The parts of a statement that may say what an input is.
#[derive(Clone, Copy, Default)]
pub struct Wording<'a> {
    pub legend: &'a str,
    pub input: &'a str,
    pub constraints: &'a str,
}

pub struct Reading {
    pub spec: InputSpec,
    /// The sentences about the input that no rule stands for.
    pub unread: Vec<String>,
    /// How each doubtful number was read.
    pub doubts: Vec<String>,
}

/// Reads a statement as a spec that every sample keeps. `None` if there is no layout and no sample.
pub fn read(wording: Wording, samples: &[&[u8]]) -> Option<Reading> {
    let text = format!("{}\n{}", wording.input, wording.constraints);
    let spec = read_spec(text.as_bytes(), samples).ok().or_else(|| {
        let mut spec = InputSpec::infer(samples)?;
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        spec.remarks.unread = lines.map(String::from).collect();
        Some(spec)
    })?;
    Some(Reading { unread: spec.unread().to_vec(), doubts: spec.remarks.doubts.clone(), spec })
}

/// Reads a hand-written spec, and takes what it leaves open from the samples, which must keep it.
pub fn read_spec(file: &[u8], samples: &[&[u8]]) -> Result<InputSpec, SpecError> {
    InputSpec::parse(file, samples)
}
