//! Moves numbers, letters and words toward their simplest value.

use std::collections::BTreeMap;

use super::document::Cell;
use super::passes::Shrinker;
use super::shape::Field;

impl Shrinker<'_, '_> {
    /// Zero, or the nearest to it that the habits allow.
    fn simplest(&self, field: Field) -> i64 {
        self.habits
            .ranges
            .get(&field)
            .filter(|_| self.strict)
            .map_or(0, |&(low, high)| 0.clamp(low, high))
    }

    pub(super) fn lower_values(&mut self, test: usize) {
        let mut cells = self.codec.cells(&self.best[test]);
        cells.retain(|cell| !self.habits.counts.contains(&cell.field));
        let mut by_field: BTreeMap<Field, Vec<Cell>> = BTreeMap::new();
        cells.iter().for_each(|&cell| by_field.entry(cell.field).or_default().push(cell));
        for (&field, cells) in &by_field {
            let simplest = self.simplest(field);
            self.by_chunks(
                |_| cells.len(),
                |it, range| {
                    it.try_edit(|all| {
                        cells[range].iter().for_each(|cell| cell.set(&mut all[test], simplest))
                    });
                },
            );
        }

        // Equal values, or a field's differences, may be what fails, so those move together first.
        let mut by_value: BTreeMap<(bool, i64), Vec<Cell>> = BTreeMap::new();
        for &cell in &cells {
            let key =
                (self.codec.vocabularies.contains_key(&cell.field), cell.get(&self.best[test]));
            by_value.entry(key).or_default().push(cell);
        }
        for group in by_value.values().chain(by_field.values()).filter(|group| group.len() > 1) {
            self.lower_together(test, group);
        }
        cells.chunks(1).for_each(|cell| self.lower_together(test, cell));
    }

    /// Moves the cells the same distance toward their simplest values, as far as still fails.
    fn lower_together(&mut self, test: usize, cells: &[Cell]) {
        let starts: Vec<i128> =
            cells.iter().map(|cell| cell.get(&self.best[test]).into()).collect();
        let gaps = || {
            cells
                .iter()
                .zip(&starts)
                .map(|(cell, start)| start - i128::from(self.simplest(cell.field)))
        };
        let room = gaps().map(i128::abs).min().unwrap_or(0);
        let directions: Vec<i128> = gaps().map(i128::signum).collect();
        let mut try_by = |distance: i128| {
            self.try_edit(|all| {
                for ((cell, start), direction) in cells.iter().zip(&starts).zip(&directions) {
                    cell.set(&mut all[test], (start - direction * distance) as i64);
                }
            })
        };
        // The last few places are likeliest. And if not even a short step fails, none will.
        if (0..4).map(|short| room - short).filter(|&distance| distance > 0).any(&mut try_by) {
            return;
        }
        let Some(mut good) =
            [room / 2, 1, 2].into_iter().filter(|it| (1..room).contains(it)).find(|&it| try_by(it))
        else {
            return;
        };
        let mut bad = room;
        while bad - good > 1 {
            let middle = good + (bad - good) / 2;
            *(if try_by(middle) { &mut good } else { &mut bad }) = middle;
        }
    }
}
