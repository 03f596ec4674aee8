//! Makes valid inputs as a good problem setter would.
//!
//! A `scale` says how large an input is. As each repeat begins it gets a `plan`, built from the
//! strategies in `numbers`, `strings` and `graphs`. Then `fill` draws each value within the bounds
//! that the earlier ones leave. `source` checks the result against every rule, and tries again if
//! it must, so no strategy can make an invalid input.

mod fill;
mod graphs;
mod numbers;
mod plan;
mod polygons;
mod random;
mod reach;
mod scale;
mod source;
mod steer;
mod strings;

pub(super) use self::fill::Hints;
pub(super) use self::random::Random;
pub use self::scale::Scale;
pub(super) use self::source::Source;

use super::document::Document;
use super::guess::{STEPS, Step};
use super::read::read;
use super::spec::InputSpec;

pub struct Generator {
    /// One for each step beyond the samples, or just one if nothing is guessed.
    sources: Vec<Source>,
    templates: Vec<Document>,
}

impl Generator {
    pub fn new(spec: &InputSpec) -> Self {
        let steps = if spec.is_guessed() { &STEPS[..] } else { &[Step::Shown] };
        let sources = steps.iter().map(|&step| Source::new(spec.at_step(step))).collect();
        Self { sources, templates: Vec::new() }
    }

    /// Makes some of the inputs variations on these, which keep whatever else is true of them.
    pub fn with_templates(mut self, inputs: &[&[u8]]) -> Self {
        let spec = &self.sources[0].validator.spec;
        self.templates =
            inputs.iter().filter_map(|input| Some(read(spec, input).ok()?.document)).collect();
        self
    }

    /// A sentence for each declared size that no input was found to come near. It draws about one
    /// of the largest inputs.
    pub fn unreached(&self, seed: u64) -> Vec<String> {
        self.sources.last().map_or(Vec::new(), |source| reach::unreached(source, seed))
    }

    /// The input that a seed and an index decide. `None` if no way was found to keep every rule.
    pub fn generate(&self, seed: u64, index: u64, scale: Scale) -> Option<Vec<u8>> {
        self.draw(seed, index, scale).map(|(_, text)| text)
    }

    /// The source whose rules go as far past the samples as the scale does.
    pub(super) fn source_at(&self, scale: Scale) -> &Source {
        &self.sources[(scale.step as usize).min(self.sources.len() - 1)]
    }

    /// What `generate` gives, with its document.
    pub fn draw(&self, seed: u64, index: u64, scale: Scale) -> Option<(Document, Vec<u8>)> {
        let mut random = Random::new(seed, index);
        let sources = &self.sources[(scale.step as usize).min(self.sources.len() - 1)..];
        if !self.templates.is_empty() && !scale.is_largest() && random.percent(30) {
            let template = &self.templates[random.below(self.templates.len())];
            if let Some(varied) = sources[0].vary(&mut random, template, scale) {
                return Some(varied);
            }
        }
        // Guesses from small samples can be so tight that nothing else is found to keep them all.
        sources.iter().find_map(|source| source.draw(&mut random, scale, Hints::default()))
    }
}
