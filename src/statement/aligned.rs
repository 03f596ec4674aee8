//! Where a statement's layout is not read, the samples give it. The statement's names are then laid
//! beside the values of that layout in order, so that its bounds still apply.

use super::lower::Names;
use super::tree::{Claim, Force, Layout, Tree, Word};
use crate::input::InputSpec;
use crate::input::expr::Id;
use crate::input::spec::Kind;

pub fn layout(tree: &Tree, samples: &[&[u8]]) -> Option<(InputSpec, Names)> {
    let mut spec = InputSpec::infer(samples)?;
    spec.rules.clear();
    let counts: Vec<Id> = spec
        .repeats()
        .iter()
        .filter_map(|repeat| repeat.count())
        .flat_map(|count| count.ids())
        .collect();
    let values: Vec<Id> = spec.ids().filter(|&id| spec.is_value(id)).collect();
    let compared = compared(tree);
    // A layout that misses a value of its first sentence would give each name to the wrong one.
    let misses_first = |words: &[(&Word, Option<bool>)]| match (compared.first(), words.first()) {
        (Some((bounded, _)), Some((first, _))) => {
            bounded.place.line == first.place.line
                && bounded.name.len() == 1
                && words.iter().all(|(word, _)| !word.name.eq_ignore_ascii_case(&bounded.name))
        }
        _ => false,
    };
    let layouts = tree.layouts.iter().map(without_parts).filter(|words| !misses_first(words));
    let described = layouts.chain([compared.clone()]);
    let pairs = described.map(|words| paired(&spec, &values, &words)).rev().max_by_key(Vec::len)?;
    let mut names = Names::default();
    for &id in values.iter().filter(|id| !counts.contains(id)) {
        spec.variables[id].kind = Kind::Unknown;
    }
    for (id, word) in pairs {
        let name: String = word
            .name
            .chars()
            .chain(word.index.chars())
            .filter(|letter| letter.is_alphanumeric())
            .collect();
        names.add(word, id, spec.row_of(id).is_some());
        // The name is printed only if it reads back as one word, and is no part's.
        let letters = name.trim_end_matches(|last: char| last.is_ascii_digit());
        if letters.len() <= 3
            && letters.chars().all(char::is_alphabetic)
            && !super::grammar::is_prose(&name)
        {
            let old = std::mem::replace(&mut spec.variables[id].name, name.clone());
            spec.variables
                .iter_mut()
                .enumerate()
                .filter(|(other, variable)| *other != id && variable.name == name)
                .for_each(|(_, variable)| variable.name = old.clone());
        }
    }
    Some((spec, names))
}

fn without_parts(layout: &Layout) -> Vec<(&Word, Option<bool>)> {
    let is_part =
        |word: &Word| layout.parts.iter().any(|part| part.name.eq_ignore_ascii_case(&word.name));
    layout
        .words()
        .into_iter()
        .filter(|(word, _)| !is_part(word))
        .map(|(word, is_repeated)| (word, Some(is_repeated)))
        .collect()
}

/// The names that have bounds, in the order of the statement. Nothing says which of them repeat.
fn compared(tree: &Tree) -> Vec<(&Word, Option<bool>)> {
    let mut words: Vec<(&Word, Option<bool>)> = Vec::new();
    for stated in tree.claims.iter().filter(|stated| stated.force == Force::Promise) {
        let Claim::Chain(chain) = &stated.claim else { continue };
        for word in chain.names().into_iter().filter(|word| word.name != "i" && word.name != "j") {
            if words.iter().all(|(known, _)| known.name != word.name) && words.len() < 100 {
                words.push((word, None));
            }
        }
    }
    words
}

/// The values from the start for which the statement and the samples agree on what repeats.
fn paired<'a>(
    spec: &InputSpec,
    values: &[Id],
    words: &[(&'a Word, Option<bool>)],
) -> Vec<(Id, &'a Word)> {
    let is_whole = values.len() == words.len();
    let agrees = |(id, (word, is_repeated)): &(&Id, &(&Word, Option<bool>))| {
        let is_in_kind = spec.around(**id).any(|outer| spec.kind(outer) == Kind::Choice);
        let is_repeated = is_repeated.or(is_whole.then(|| {
            !word.index.is_empty()
                || word.name.ends_with('i')
                // A whole word, such as `expression`, takes no subscript where it repeats.
                || word.name.len() > 3 && spec.scope(**id).is_some()
                || spec.row_of(**id).is_none() && spec.scope(**id).is_some()
        }));
        (is_whole || !is_in_kind) && is_repeated == Some(spec.scope(**id).is_some())
    };
    let mut pairs: Vec<_> =
        values.iter().zip(words).take_while(agrees).map(|(id, (word, _))| (*id, *word)).collect();
    // A line that is matched only in part may be matched wrongly.
    if let Some(&next) = values.get(pairs.len()).filter(|&&next| spec.scope(next).is_some()) {
        pairs.retain(|(id, _)| spec.scope(*id) != spec.scope(next));
    }
    pairs
}
