//! Repeats the passes until none helps. Those that remove things are here; `lower` has the rest.

use std::ops::Range;

use super::Attempts;
use super::document::{Cell, Codec, Document};
use super::habits::Habits;
use super::remove::{NAMINGS, Naming, Remover};
use super::shape::{Field, Height, Tests, Width};

/// A count above this has too many items to mark one by one.
const MOST_ITEMS: i64 = 10_000_000;
/// Passes that try pairs of things run only on this few.
const FEW: usize = 12;

pub struct Shrinker<'a, 'p> {
    pub codec: &'a Codec<'a>,
    pub habits: &'a Habits,
    pub attempts: &'a mut Attempts<'p>,
    pub in_time: &'a dyn Fn() -> bool,
    pub best: Document,
    pub text: Vec<u8>,
    /// Candidates must keep the habits.
    pub strict: bool,
}

impl Shrinker<'_, '_> {
    /// Every edit has fewer items, or as many and simpler values, so this ends.
    pub fn run(&mut self) {
        loop {
            let before = self.text.clone();
            if self.codec.shape.tests != Tests::One {
                self.by_chunks(
                    |best| best.len(),
                    |it, range| {
                        if range.len() < it.best.len() {
                            it.try_edit(|all| drop(all.drain(range)));
                        }
                    },
                );
            }
            for test in 0..self.best.len() {
                self.habits.counts.iter().for_each(|&count| self.remove_counted(test, count));
                (0..self.codec.shape.blocks.len())
                    .for_each(|block| self.remove_uncounted(test, block));
                self.remove_brackets(test);
            }
            // Values are worth the attempts only once no more can be removed.
            if self.text == before {
                for test in 0..self.best.len() {
                    self.habits
                        .counts
                        .iter()
                        .for_each(|&count| self.remove_and_compensate(test, count));
                }
            }
            if self.text == before {
                (0..self.best.len()).for_each(|test| self.lower_values(test));
            }
            if self.text == before {
                return;
            }
        }
    }

    pub(super) fn is_spent(&mut self) -> bool {
        self.attempts.cut_short |= !(self.in_time)();
        self.attempts.cut_short
    }

    /// Keeps the edit if the result still fails.
    pub(super) fn try_edit(&mut self, edit: impl FnOnce(&mut Document)) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        let allowed =
            candidate != self.best && (!self.strict || self.habits.allow(self.codec, &candidate));
        let text = allowed.then(|| self.codec.write(&candidate)).flatten();
        let Some(text) = text.filter(|text| self.attempts.fails(text)) else { return false };
        (self.best, self.text) = (candidate, text);
        true
    }

    /// Offers ranges of a sequence to `attempt`: the whole, then halves, and so on down to single
    /// items. It goes from the end, so that a removal leaves the ranges still to come in place.
    pub(super) fn by_chunks(
        &mut self,
        length: impl Fn(&Document) -> usize,
        mut attempt: impl FnMut(&mut Self, Range<usize>),
    ) {
        let mut size = length(&self.best);
        while size > 0 {
            let mut end = length(&self.best);
            while end > 0 && !self.is_spent() {
                let start = end.saturating_sub(size);
                attempt(self, start..end);
                end = start.min(length(&self.best));
            }
            size = if size == 1 { 0 } else { size.min(length(&self.best)).div_ceil(2) };
        }
    }

    fn items(best: &Document, test: usize, count: Field) -> usize {
        Some(Cell::of_header(count).get(&best[test]))
            .filter(|it| (0..=MOST_ITEMS).contains(it))
            .unwrap_or(0) as usize
    }

    /// Tries removing the marked items in each way, with a further edit.
    fn try_removing(
        &mut self,
        test: usize,
        count: Field,
        gone: &[bool],
        also: impl Fn(&mut Document),
    ) -> bool {
        let remover = Remover { codec: self.codec, habits: self.habits };
        let named = self.habits.indexes.iter().any(|index| index.count == count);
        NAMINGS.into_iter().filter(|&naming| named || naming == Naming::Keep).any(|naming| {
            self.try_edit(|all| {
                remover.remove(&mut all[test], count, gone, naming);
                also(all);
            })
        })
    }

    fn remove_counted(&mut self, test: usize, count: Field) {
        self.by_chunks(
            |best| Self::items(best, test, count),
            |it, range| {
                let gone: Vec<bool> =
                    (0..Self::items(&it.best, test, count)).map(|at| range.contains(&at)).collect();
                it.try_removing(test, count, &gone, |_| {});
            },
        );
    }

    fn remove_uncounted(&mut self, test: usize, block: usize) {
        let shape = self.codec.shape.blocks[block];
        if shape.height == Height::ToEnd {
            self.by_chunks(
                |best| best[test][block].len(),
                |it, range| _ = it.try_edit(|all| drop(all[test][block].drain(range))),
            );
        }
        for row in (0..self.best[test][block].len())
            .filter(|_| matches!(shape.width, Width::Free | Width::Prefixed))
        {
            self.by_chunks(
                |best| best[test][block][row].len(),
                |it, range| _ = it.try_edit(|all| drop(all[test][block][row].drain(range))),
            );
        }
    }

    /// Gets out of places where no single item can go: by removing two that only fail together, or
    /// one while the rest of a field go to an extreme, as an overflowing sum needs.
    fn remove_and_compensate(&mut self, test: usize, count: Field) {
        let items = Self::items(&self.best, test, count);
        let marked =
            |a: usize, b: usize| (0..items).map(|at| at == a || at == b).collect::<Vec<_>>();
        let (codec, habits) = (self.codec, self.habits);
        let counted =
            |field: &Field| codec.shape.blocks[field.block].links().any(|link| link.count == count);
        for (&field, &(low, high)) in
            habits.ranges.iter().filter(|(field, _)| items > 1 && counted(field))
        {
            // Stepping inwards keeps the values distinct, in case they must be.
            for (extreme, step) in [(high, 0), (low, 0), (high, -1), (low, 1)] {
                let to_extreme = |all: &mut Document| {
                    let cells: Vec<Cell> = codec.cells_of(&all[test], field).collect();
                    (0..).zip(cells).for_each(|(at, cell)| {
                        cell.set(&mut all[test], extreme.saturating_add(step * at))
                    });
                };
                if self.try_removing(test, count, &marked(items - 1, items - 1), to_extreme) {
                    return;
                }
            }
        }
        if items <= FEW {
            let mut pairs = (0..items).flat_map(|a| (0..a).map(move |b| (a, b)));
            pairs.any(|(a, b)| self.try_removing(test, count, &marked(a, b), |_| {}));
        }
    }
}
