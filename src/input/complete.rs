//! Makes a whole spec from samples, or from samples and a spec that leaves something open.

use super::error::Mistake;
use super::infer;
use super::spec::InputSpec;
use crate::model::text;

impl InputSpec {
    /// Takes the kinds and bounds that are left open from the samples. An error has the place in the
    /// list of a sample that does not fit the layout. Declared rules are not checked.
    pub fn completed(self, samples: &[&[u8]]) -> Result<Self, (usize, Mistake)> {
        infer::complete(self, samples)
    }

    /// Guesses a spec that all the samples keep. `None` if they are all blank.
    pub fn infer(samples: &[&[u8]]) -> Option<Self> {
        let cleaned: Vec<_> = samples.iter().map(|sample| text::clean(sample)).collect();
        infer::infer(&Vec::from_iter(cleaned.iter().map(|sample| &**sample)))
    }
}
