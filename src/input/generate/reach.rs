//! Finds the sizes that the largest inputs fall far short of.

use super::fill::Hints;
use super::random::Random;
use super::scale::{MAX_ROOM, Scale};
use super::source::Source;
use crate::input::expr::Id;
use crate::input::guess::Limit;
use crate::input::spec::Origin;

/// A size counts as reached at this fraction of its bound.
const NEAR: i128 = 10;

/// For each size that stays far below the bound which the spec declares, a sentence that says so.
pub fn unreached(source: &Source, seed: u64) -> Vec<String> {
    let (spec, bounds) = (&source.validator.spec, &source.validator.bounds);
    let is_guessed = |id: Id| {
        spec.rules
            .iter()
            .any(|rule| rule.origin != Origin::Declared && rule.test.ids().contains(&id))
    };
    let sizes = spec.ids().filter(|&id| source.sizes[id] && !is_guessed(id));
    let limits: Vec<Limit> = sizes
        .filter_map(|id| Some(Limit { id, is_upper: true, value: bounds.greatest(id)? }))
        .collect();
    let mut reached = vec![0; spec.variables.len()];
    let is_short = |limit: &Limit, reached: &[i128]| {
        reached[limit.id].saturating_mul(NEAR) < limit.value.min(MAX_ROOM)
    };
    // Each size is pushed to its bound in turn, unless an earlier input has come near it.
    for (index, limit) in (0..).zip(limits.iter().flat_map(|limit| [limit; 2])) {
        let hints = Hints { template: None, pushed: std::slice::from_ref(limit) };
        let draw = || source.draw(&mut Random::new(seed, index), Scale::LARGEST, hints);
        let Some((document, _)) = is_short(limit, &reached).then(draw).flatten() else { continue };
        for &Limit { id, .. } in &limits {
            reached[id] =
                (0..document.len(id)).map(|at| document.value(id, at)).fold(reached[id], i128::max);
        }
    }
    let sentence = |limit: &Limit| {
        let name = &spec.variables[limit.id].name;
        let size = if spec.is_number(limit.id) { name.clone() } else { format!("|{name}|") };
        format!(
            "{size} may be {}, but no input was found with more than {}",
            limit.value, reached[limit.id]
        )
    };
    limits.iter().filter(|limit| is_short(limit, &reached)).map(sentence).collect()
}
