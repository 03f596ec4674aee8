//! The passes that remove items: tests, elements, vertices, queries and letters.

use super::rewrite::{Naming, Removal};
use super::state::Shrinker;
use crate::input::document::Document;
use crate::input::expr::Id;
use crate::input::property::bracket_pairs;
use crate::input::spec::{Kind, Property};

/// A size above this has too many items to mark one by one, and is lowered as a number.
const MAX_ITEMS: i128 = 10_000_000;
/// Passes that try pairs of things run only on this few.
const FEW: usize = 12;
/// Up to this many items, trying every piece is as quick as bisecting.
const LONG: usize = 32;

fn items(document: &Document, id: Id, at: usize) -> usize {
    let count = if at < document.len(id) { document.value(id, at) } else { 0 };
    if (0..=MAX_ITEMS).contains(&count) { count as usize } else { 0 }
}

impl Shrinker<'_, '_> {
    /// The variables that have items of their own.
    fn dimensions(&self) -> Vec<Id> {
        let (spec, bounds) = (self.spec(), &self.source.validator.bounds);
        let is_named = |id: Id| {
            spec.ids().any(|namer| {
                spec.scope(namer) > spec.scope(id)
                    && self.namers[namer].is_some_and(|namer| namer.0 == id)
            })
        };
        let has_items = |&id: &Id| match spec.kind(id) {
            Kind::Repeat | Kind::Text => bounds.of[id].count.is_none(),
            _ => bounds.of[id].is_count || is_named(id),
        };
        spec.ids().filter(has_items).collect()
    }

    fn namings(&self, id: Id) -> &'static [Naming] {
        match self.namers.iter().flatten().any(|namer| namer.0 == id) {
            true => &[Naming::Contract, Naming::Drop, Naming::Shift, Naming::Keep],
            false => &[Naming::Keep],
        }
    }

    /// Tries removing the marked items under each naming, with a further edit.
    fn try_removing(
        &mut self,
        id: Id,
        occurrences: &[usize],
        gone: &[bool],
        also: impl Fn(&mut Document),
    ) -> bool {
        self.namings(id).iter().any(|&naming| {
            let removal = Removal { id, occurrences, gone, naming };
            !self.attempts.is_spent()
                && self.rewritten(&self.best, Some(&removal)).is_some_and(|mut candidate| {
                    also(&mut candidate);
                    self.offer(candidate)
                })
        })
    }

    fn remove_chunks(&mut self, id: Id, occurrences: &[usize], max_pieces: usize) {
        let length =
            |best: &Document| occurrences.iter().map(|&at| items(best, id, at)).min().unwrap_or(0);
        self.by_chunks(max_pieces, length, |shrinker, range| {
            let gone: Vec<bool> = (0..range.end).map(|item| item >= range.start).collect();
            shrinker.try_removing(id, occurrences, &gone, |_| {});
        });
    }

    /// Bisects for the fewest first items that still fail, which is all it takes when the size is
    /// what matters.
    pub fn cut_tails(&mut self) {
        for id in self.dimensions() {
            for at in 0..self.best.len(id).min(FEW) {
                let (mut too_few, mut enough) = (0, items(&self.best, id, at));
                while enough > LONG && enough - too_few > 1 {
                    let kept = too_few.midpoint(enough);
                    let gone: Vec<bool> = (0..enough).map(|item| item >= kept).collect();
                    *(if self.try_removing(id, &[at], &gone, |_| {}) {
                        &mut enough
                    } else {
                        &mut too_few
                    }) = kept;
                }
            }
        }
    }

    pub fn remove_items(&mut self, max_pieces: usize) {
        for id in self.dimensions() {
            let mut at = 0;
            while at < self.best.len(id) && !self.attempts.is_spent() {
                self.remove_chunks(id, &[at], max_pieces);
                at += 1;
            }
        }
        for id in self.spec().ids() {
            if self.spec().has(id, Property::Balanced) {
                (0..self.best.len(id)).for_each(|at| self.remove_brackets(id, at, max_pieces));
            }
        }
    }

    /// Brackets stay balanced when they go in pairs.
    fn remove_brackets(&mut self, id: Id, at: usize, max_pieces: usize) {
        self.by_chunks(
            max_pieces,
            |best| items(best, id, at) / 2,
            |shrinker, range| {
                shrinker.offer_edit(|document| {
                    let text = &mut document.texts[id][at];
                    for &(left, right) in
                        bracket_pairs(text).unwrap_or_default().get(range).unwrap_or_default()
                    {
                        (text[left], text[right]) = (0, 0);
                    }
                    text.retain(|&letter| letter != 0);
                });
            },
        );
    }

    /// Gets out of places where no single item can go.
    pub fn remove_together(&mut self) {
        for id in self.dimensions() {
            let occurrences: Vec<usize> = (0..self.best.len(id)).collect();
            if occurrences.len() > 1 {
                self.remove_chunks(id, &occurrences, LONG);
            }
            if occurrences.len() > FEW {
                continue;
            }
            for &at in &occurrences {
                while self.remove_and_compensate(id, at) || self.remove_pair(id, at) {}
                for other in 0..at {
                    while self.remove_one_from_each([(id, other), (id, at)]) {}
                }
            }
        }
        let dimensions = self.dimensions();
        for (place, &id) in dimensions.iter().enumerate() {
            for &other in &dimensions[..place] {
                while self.remove_from_two_sizes(other, id) {}
            }
        }
    }

    fn marked(length: usize, gone: &[usize]) -> Vec<bool> {
        (0..length).map(|item| gone.contains(&item)).collect()
    }

    /// Removes the last item while a column goes to an extreme, as an overflowing sum needs.
    fn remove_and_compensate(&mut self, id: Id, at: usize) -> bool {
        let (spec, bounds, count) =
            (self.spec(), &self.source.validator.bounds, items(&self.best, id, at));
        let is_counted = |column: &Id| {
            spec.around(*column).any(|repeat| {
                repeat == id
                    || bounds.of[repeat].count.as_ref().is_some_and(|count| count.mentions(id))
            })
        };
        let mut columns = spec
            .ids()
            .filter(|&column| count > 1 && spec.is_number(column) && !self.source.sizes[column])
            .filter(is_counted)
            .collect::<Vec<_>>()
            .into_iter();
        columns.any(|column| {
            // Stepping inwards keeps the values distinct, in case they must be.
            let ends = [
                (bounds.greatest(column), 0),
                (bounds.least(column), 0),
                (bounds.greatest(column), -1),
                (bounds.least(column), 1),
            ];
            ends.into_iter().filter_map(|(end, step)| Some((end?, step))).any(|(end, step)| {
                self.try_removing(id, &[at], &Self::marked(count, &[count - 1]), |document| {
                    document.numbers[column]
                        .iter_mut()
                        .zip(0..)
                        .for_each(|(value, place)| *value = end + step * place);
                })
            })
        })
    }

    fn remove_pair(&mut self, id: Id, at: usize) -> bool {
        let count = Some(items(&self.best, id, at)).filter(|&count| count <= FEW).unwrap_or(0);
        let mut pairs = (0..count).flat_map(|a| (0..a).map(move |b| [a, b]));
        pairs.any(|pair| self.try_removing(id, &[at], &Self::marked(count, &pair), |_| {}))
    }

    /// Removes a row and a column at once, or an element and a query.
    fn remove_from_two_sizes(&mut self, first: Id, second: Id) -> bool {
        self.best.len(first) == 1
            && self.best.len(second) == 1
            && self.remove_one_from_each([(second, 0), (first, 0)])
    }

    /// Removes an item from each of two sizes or tests, for a failure that needs them to be alike.
    fn remove_one_from_each(&mut self, [(id, at), (other, other_at)]: [(Id, usize); 2]) -> bool {
        let counts = [items(&self.best, id, at), items(&self.best, other, other_at)];
        if counts[0] * counts[1] > FEW * FEW / 2 {
            return false;
        }
        let mut pairs = (0..counts[0]).flat_map(|a| (0..counts[1]).map(move |b| (a, b)));
        pairs.any(|(a, b)| {
            let gone = [Self::marked(counts[0], &[a]), Self::marked(counts[1], &[b])];
            self.namings(other).iter().any(|&naming| {
                let first =
                    Removal { id, occurrences: &[at], gone: &gone[0], naming: self.namings(id)[0] };
                let second =
                    Removal { id: other, occurrences: &[other_at], gone: &gone[1], naming };
                let candidate = self
                    .rewritten(&self.best, Some(&first))
                    .and_then(|once| self.rewritten(&once, Some(&second)));
                candidate.is_some_and(|candidate| self.offer(candidate))
            })
        })
    }
}
