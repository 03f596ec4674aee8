//! The passes that make numbers and letters simpler.

use std::collections::BTreeSet;

use super::state::{Shrinker, complexity, letter_rank};
use crate::input::document::Document;
use crate::input::expr::Id;
use crate::input::spec::Kind;

/// Values are lowered one at a time only when there are this few. Before that, removing is better.
const MAX_SINGLES: usize = 200;

impl Shrinker<'_, '_> {
    pub fn lower_values(&mut self, max_pieces: usize) {
        let (spec, bounds) = (self.spec(), &self.source.validator.bounds);
        let ids: Vec<Id> =
            spec.ids().filter(|&id| spec.is_number(id) && !bounds.of[id].is_count).collect();
        for &id in &ids {
            let simplest = self.simplest(id);
            self.by_chunks(
                max_pieces,
                |best| best.len(id),
                |shrinker, range| {
                    shrinker.offer_edit(|document| document.numbers[id][range].fill(simplest));
                },
            );
        }
        for id in spec.ids().filter(|&id| spec.kind(id) == Kind::Text) {
            self.lower_letters(id, max_pieces);
        }
        let cells = |best: &Document| {
            Vec::from_iter(ids.iter().flat_map(|&id| (0..best.len(id)).map(move |at| (id, at))))
        };
        if cells(&self.best).len() > MAX_SINGLES {
            return;
        }
        self.lower_to_ranks(&cells(&self.best));
        // Equal values may have to stay equal.
        let values: BTreeSet<i128> =
            cells(&self.best).iter().map(|&(id, at)| self.best.numbers[id][at]).collect();
        for value in values {
            let mut equal = cells(&self.best);
            equal.retain(|&(id, at)| self.best.numbers[id][at] == value);
            if equal.len() > 1 {
                self.lower_cells(&equal);
            }
        }
        for cell in cells(&self.best) {
            self.lower_cells(&[cell]);
        }
        for &id in &ids {
            let column: Vec<(Id, usize)> = (0..self.best.len(id)).map(|at| (id, at)).collect();
            if column.len() > 1 {
                self.lower_cells(&column);
            }
        }
    }

    fn simplest(&self, id: Id) -> i128 {
        let bounds = &self.source.validator.bounds;
        0.max(bounds.least(id).unwrap_or(0)).min(bounds.greatest(id).unwrap_or(i128::MAX))
    }

    /// Replaces the values that name nothing by the smallest ones in the same order.
    fn lower_to_ranks(&mut self, cells: &[(Id, usize)]) {
        let cells: Vec<_> = cells
            .iter()
            .filter(|(id, _)| {
                self.namers[*id].is_none()
                    && !self.source.sizes[*id]
                    && self.spec().places(*id) == 0
            })
            .collect();
        let sizes: BTreeSet<i128> = cells
            .iter()
            .map(|&&(id, at)| self.best.numbers[id][at].abs())
            .filter(|&size| size > 0)
            .collect();
        self.offer_edit(|document| {
            for &&(id, at) in &cells {
                let value = &mut document.numbers[id][at];
                *value = value.signum() * sizes.range(..=value.abs()).count() as i128;
            }
        });
    }

    /// Moves cells towards the simplest value, all by the same amount, as far as the failure lasts.
    fn lower_cells(&mut self, cells: &[(Id, usize)]) {
        let current = |best: &Document| -> Option<Vec<i128>> {
            cells.iter().map(|&(id, at)| best.numbers[id].get(at).copied()).collect()
        };
        let (simplest, places) = (self.simplest(cells[0].0), self.spec().places(cells[0].0));
        let unit = 10_i128.pow(places);
        let move_to = |shrinker: &mut Self, target: i128| {
            let Some(values) = current(&shrinker.best) else { return false };
            let nearest =
                values.iter().copied().min_by_key(|&value| complexity(value, 0)).unwrap_or(0);
            shrinker.offer_edit(|document| {
                cells.iter().for_each(|&(id, at)| document.numbers[id][at] += target - nearest)
            })
        };
        let nearest = |shrinker: &Self| {
            current(&shrinker.best)?.into_iter().min_by_key(|&value| complexity(value, 0))
        };
        let Some(start) = nearest(self).filter(|&start| start != simplest) else { return };
        let sign = (start - simplest).signum();
        let round = start / unit * unit;
        if [simplest, simplest + sign * unit, simplest + 2 * sign * unit]
            .into_iter()
            .any(|target| move_to(self, target))
        {
            return;
        }
        [-start, round, round + sign * unit].into_iter().any(|target| move_to(self, target));
        let Some(mut failing) = nearest(self) else { return };
        let step = if failing % unit == 0 { unit } else { 1 };
        // A value that can't go down by one or two is likely at its threshold, so that is tried first.
        let sign = (failing - simplest).signum();
        if ![1, 2].into_iter().any(|by| move_to(self, failing - sign * by * step))
            && !move_to(self, failing / 2 / step * step)
        {
            return;
        }
        failing = nearest(self).unwrap_or(failing);
        let mut passing = simplest / step * step;
        while (failing - passing).abs() > step && !self.attempts.is_spent() {
            let middle = passing + (failing - passing) / step / 2 * step;
            *(if move_to(self, middle) { &mut failing } else { &mut passing }) = middle;
        }
    }

    fn lower_letters(&mut self, id: Id, max_pieces: usize) {
        let mut alphabet = self.source.validator.alphabet(id).unwrap_or_default().to_vec();
        alphabet.sort_by_key(|&letter| letter_rank(letter));
        let Some(&simplest) = alphabet.first() else { return };
        let length = |best: &Document| best.texts[id].iter().map(Vec::len).sum();
        self.by_chunks(max_pieces, length, |shrinker, range| {
            shrinker.offer_edit(|document| {
                document.texts[id]
                    .iter_mut()
                    .flatten()
                    .take(range.end)
                    .skip(range.start)
                    .for_each(|letter| *letter = simplest);
            });
        });
        // Equal letters may have to stay equal, in this string and in the others.
        for old in BTreeSet::from_iter(self.best.texts[id].concat()) {
            alphabet.iter().take(4).take_while(|&&new| new != old).any(|&new| {
                self.offer_edit(|document| {
                    document
                        .texts
                        .iter_mut()
                        .flatten()
                        .flatten()
                        .filter(|letter| **letter == old)
                        .for_each(|letter| *letter = new);
                })
            });
        }
    }
}
