//! Draws valid documents from one spec.

use super::fill::{Hints, fill};
use super::random::Random;
use super::scale::Scale;
use crate::input::document::Document;
use crate::input::expr::Id;
use crate::input::spec::{InputSpec, Kind};
use crate::input::validate::Validator;

/// How many times a whole input is begun, before the spec is taken to allow none.
const ATTEMPTS: i128 = 60;
/// A limit on other values, such as a number of vertices, is a size if it is at most this.
const MAX_SIZE: i128 = 2_000_000;

pub struct Source {
    pub validator: Validator,
    /// For each variable, whether it is a size: a count, a length, or a number of things to name.
    pub sizes: Vec<bool>,
}

impl Source {
    pub fn new(spec: InputSpec) -> Self {
        let validator = Validator::new(spec);
        let (spec, bounds) = (&validator.spec, &validator.bounds);
        let mut sizes: Vec<bool> =
            spec.ids().map(|id| bounds.of[id].is_count || spec.kind(id) == Kind::Text).collect();
        for id in spec.ids() {
            if let Some((limit, _)) = bounds
                .names_one_of(spec, id)
                .filter(|(limit, _)| spec.scope(*limit) < spec.scope(id))
            {
                sizes[limit] |= bounds.greatest(limit).is_none_or(|greatest| greatest <= MAX_SIZE);
            }
        }
        Self { validator, sizes }
    }

    /// A valid document and its text.
    pub fn draw(
        &self,
        random: &mut Random,
        mut scale: Scale,
        mut hints: Hints,
    ) -> Option<(Document, Vec<u8>)> {
        for attempt in 1..=ATTEMPTS {
            if let Some(document) = fill(&self.validator, &self.sizes, scale, hints, random)
                && let Some(text) = self.validator.admit(&document)
            {
                return Some((document, text));
            }
            // Large attempts are slow, and tiny ones may have no room for what the rules demand.
            match scale.size {
                _ if attempt % 3 != 0 => {}
                31.. => {
                    // A size that is pushed to its bound would stay there, however small the scale became.
                    hints.pushed = &[];
                    scale.size = (scale.size.min(scale.room()) / 8).max(8);
                }
                _ => {
                    scale = Scale {
                        size: scale.size + 1,
                        magnitude: scale.magnitude.max(1 << (attempt / 2)),
                        ..scale
                    }
                }
            }
            if attempt == 6 && hints.template.is_some() {
                return None;
            }
        }
        None
    }

    /// A document with the sizes of `template`, and some of its columns drawn afresh.
    pub fn vary(
        &self,
        random: &mut Random,
        template: &Document,
        scale: Scale,
    ) -> Option<(Document, Vec<u8>)> {
        let spec = &self.validator.spec;
        let can_change =
            |&id: &Id| spec.kind(id) == Kind::Text || (spec.is_number(id) && !self.sizes[id]);
        let changing: Vec<Id> = spec.ids().filter(can_change).collect();
        let surely = *changing.get(random.below(changing.len().max(1)))?;
        let mut is_kept: Vec<bool> =
            spec.ids().map(|id| id != surely && (!can_change(&id) || random.percent(60))).collect();
        // The ends of an edge only make sense together.
        for id in spec.ids().filter(|&id| self.validator.bounds.begins_edge(spec, id)) {
            let both = is_kept[id] && is_kept[id + 1];
            is_kept[id..=id + 1].fill(both);
        }
        self.draw(random, scale, Hints { template: Some((template, &is_kept)), pushed: &[] })
    }
}
