//! What a search asks of a generator, beyond fresh inputs.

use super::edit::Edit;
use super::enumerate::Enumerator;
use crate::input::document::Document;
use crate::input::generate::{Generator, Hints, Random, Scale};
use crate::input::guess::Limit;
use crate::input::read::read;
use crate::input::spec::{Origin, Rule, Test};

impl Generator {
    pub fn enumerate(&self) -> Enumerator<'_> {
        Enumerator::new(&self.source_at(Scale::ENUMERATING).validator)
    }

    /// An input's document, if it has the spec's layout.
    pub fn read(&self, input: &[u8]) -> Option<Document> {
        Some(read(&self.source_at(Scale::LARGEST).validator.spec, input).ok()?.document)
    }

    /// The edit that a seed and an index decide. The scale says how far past a guess it may go.
    pub fn edit(
        &self,
        seed: u64,
        index: u64,
        scale: Scale,
        base: &Document,
        edit: Edit,
    ) -> Option<(Document, Vec<u8>)> {
        self.source_at(scale).edit(&mut Random::new(!seed, index), base, edit)
    }

    /// An input that fills its scale. With `as_one_test`, it is one test if the input can hold several.
    pub fn draw_large(
        &self,
        seed: u64,
        index: u64,
        scale: Scale,
        as_one_test: bool,
    ) -> Option<(Document, Vec<u8>)> {
        let source = self.source_at(scale);
        let spec = &source.validator.spec;
        let tests =
            spec.count_of_tests().filter(|&count| source.sizes[count + 1..].contains(&true));
        let pushed = tests.map(|id| Limit { id, is_upper: !as_one_test, value: 1 });
        source.draw(
            &mut Random::new(seed, !index),
            scale,
            Hints { template: None, pushed: pushed.as_slice() },
        )
    }

    /// How likely a document is to be invalid, by the guesses that it breaks. It is 0 for none.
    pub fn risk_of(&self, document: &Document) -> u32 {
        let risk = |rule: &Rule| match (rule.limit(), &rule.test) {
            // Samples are small, so it means little to be larger than they are.
            (Some(Limit { is_upper: true, .. }), _) | (_, Test::Alphabet(..)) => 1,
            // Many problems start at 2, and a few at 3.
            (Some(Limit { id, .. }), _) if rule.origin == Origin::Size => {
                match (0..document.len(id)).map(|at| document.value(id, at)).min() {
                    Some(3..) => 1,
                    Some(2) => 2,
                    _ => 4,
                }
            }
            _ => 4,
        };
        self.source_at(Scale::new(1, 1)).validator.broken_guesses(document).map(risk).sum()
    }

    /// An edit of `near`, or else a fresh input, now and then with values that are tied to each other.
    pub fn sample(
        &self,
        seed: u64,
        index: u64,
        scale: Scale,
        near: Option<&[u8]>,
    ) -> Option<(Document, Vec<u8>)> {
        let (fresh, near) = (self.draw(seed, index, scale), near.and_then(|near| self.read(near)));
        let edited = match (&near, &fresh) {
            (Some(near), _) => self.edit(seed, index, scale, near, Edit::Any(&[])),
            (None, Some((fresh, _))) if index % 3 == 1 => {
                self.edit(seed, index, scale, fresh, Edit::Ties)
            }
            _ => None,
        };
        edited.or(fresh)
    }
}
