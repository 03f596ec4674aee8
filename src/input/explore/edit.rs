//! Edits a valid input into another. An edit need not keep the rules: whatever it breaks is drawn
//! again, and the result is checked against them all.

use super::cells::{Cell, Cells};
use super::rounds::{cuts, with_rounds};
use crate::input::document::Document;
use crate::input::expr::Expr;
use crate::input::generate::{Hints, Random, Scale, Source};

/// A size is set to a constant or to another value only up to this.
pub const MAX_EDITED_SIZE: i128 = 3000;

/// What the programs' sources mention.
#[derive(Default)]
pub struct Constants {
    pub integers: Vec<i128>,
    pub decimals: Vec<f64>,
    pub words: Vec<Vec<u8>>,
}

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Put in some of these constants, or their neighbours.
    Constants(&'a Constants),
    /// Make values equal, off by one, a sum, a multiple, or points on a line.
    Ties,
    /// One change, or a few, of any kind. The pairs are numbers that a program compared on this input.
    Any(&'a [(i64, i64)]),
    /// The removal, insertion or change of one letter that has this number, out of all such.
    Letter(usize),
    /// Moves whole columns to an end of their range, or fills them with one letter, in the pattern
    /// of this number.
    Extremes(usize),
    /// The shape of this number, out of `WORST_CASES`.
    Worst(usize),
}

pub struct Editor<'a> {
    pub source: &'a Source,
    pub random: &'a mut Random,
    pub document: Document,
    pub cells: Cells,
}

impl Source {
    /// `None` if the edit does not apply, or can't be made valid.
    pub(in crate::input) fn edit(
        &self,
        random: &mut Random,
        base: &Document,
        edit: Edit,
    ) -> Option<(Document, Vec<u8>)> {
        let mut editor =
            Editor { source: self, random, document: base.clone(), cells: Cells::of(self, base) };
        let times = match edit {
            Edit::Letter(_) | Edit::Extremes(_) | Edit::Worst(_) => 1,
            _ => editor.random.pick(&[1, 1, 1, 2, 2, 3, 5]),
        };
        // The cells are those of the base, so a change of shape is the last.
        let is_reshaped = matches!(edit, Edit::Any(_)) && editor.random.percent(25);
        for _ in usize::from(is_reshaped)..times {
            (0..4).find_map(|_| editor.change_values(edit));
        }
        if is_reshaped {
            (0..4).find_map(|_| editor.reshape());
        }
        let document =
            Some(editor.document).filter(|it| it != base || matches!(edit, Edit::Any(_)))?;
        if let Some(text) = self.validator.admit(&document) {
            return Some((document, text));
        }
        let is_kept = vec![true; document.numbers.len()];
        let scale = if let Edit::Extremes(_) | Edit::Worst(_) = edit {
            Scale::LARGEST
        } else {
            Scale::new(4, 10)
        };
        self.draw(random, scale, Hints { template: Some((&document, &is_kept)), pushed: &[] })
    }
}

impl Editor<'_> {
    pub fn any<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.random.pick(options))
    }

    /// A number to change. Each variable is as likely as all the elements of a row.
    pub fn any_number(&mut self) -> Option<Cell> {
        let Cells { numbers, sizes, .. } = &self.cells;
        let list = if numbers.is_empty() || (!sizes.is_empty() && self.random.percent(12)) {
            sizes
        } else {
            numbers
        };
        let cell = *list.get(self.random.below(list.len().max(1)))?;
        let singles = list.iter().take(8).filter(|it| self.document.len(it.id) == 1).copied();
        let singles: Vec<Cell> = singles.collect();
        if self.random.percent(30) { self.any(&singles).or(Some(cell)) } else { Some(cell) }
    }

    pub fn value(&self, cell: Cell) -> i128 {
        self.document.value(cell.id, cell.at)
    }

    pub fn set(&mut self, cell: Cell, value: i128) -> Option<()> {
        let is_too_large =
            self.source.sizes[cell.id] && value > MAX_EDITED_SIZE.max(2 * self.value(cell));
        let is_change = cell.allows(value) && !is_too_large && value != self.value(cell);
        is_change.then(|| self.document.numbers[cell.id][cell.at] = value)
    }

    fn change_values(&mut self, edit: Edit) -> Option<()> {
        let Cells { numbers, sizes, texts } = &self.cells;
        let chance_of_text =
            if numbers.is_empty() { if sizes.is_empty() { 100 } else { 90 } } else { 50 };
        let is_text = !texts.is_empty() && self.random.percent(chance_of_text);
        match edit {
            Edit::Letter(nth) => self.nth_letter(nth),
            Edit::Extremes(nth) => self.push_columns(nth),
            Edit::Worst(nth) => self.worst_case(nth),
            Edit::Constants(constants) if is_text => self.put_word(constants),
            Edit::Constants(constants) => self.put_constant(constants),
            Edit::Ties if is_text => self.tie_texts(),
            Edit::Ties if self.random.percent(12) => self.line_up_points(),
            Edit::Ties if self.random.percent(40) && self.copy_column().is_some() => Some(()),
            Edit::Ties => self.tie_number(),
            Edit::Any(_) if is_text => self.change_text(),
            Edit::Any(compared) => match self.random.below(10) {
                0..2 if !compared.is_empty() => self.follow_comparison(compared),
                2 | 3 => self.tie_number(),
                4 => self.rearrange_column(),
                _ => self.nudge(),
            },
        }
    }

    /// Drops, copies or moves the rounds of a repeat, or changes the length of a string.
    fn reshape(&mut self) -> Option<()> {
        let (spec, bounds) = (&self.source.validator.spec, &self.source.validator.bounds);
        let ids: Vec<_> = spec.repeats().iter().map(|repeat| repeat.id).collect();
        if !self.cells.texts.is_empty() && (ids.is_empty() || self.random.percent(40)) {
            return self.resize_text();
        }
        let repeat = self.any(&ids)?;
        let all = cuts(spec, &self.document, repeat);
        let cuts = all.get(self.random.below(all.len().max(1))).filter(|cuts| cuts.len() > 1)?;
        let mut rounds: Vec<usize> = (0..cuts.len() - 1).collect();
        let [one, other] = [(); 2].map(|()| self.random.below(rounds.len()));
        match self.random.below(8) {
            0 | 1 => drop(rounds.remove(one)),
            2 | 3 => rounds.insert(other, one),
            4 => rounds.push(one),
            5 => rounds.swap(one, other),
            6 => rounds.reverse(),
            _ => rounds.rotate_left(one),
        }
        self.document = with_rounds(spec, &self.document, repeat, cuts, &rounds);
        if let Some((size, 1, offset)) = bounds.of[repeat].count.as_ref().and_then(Expr::linear)
            && spec.is_number(size)
        {
            self.document.numbers[size][cuts[0][size].checked_sub(1)?] =
                rounds.len() as i128 - offset;
        }
        Some(())
    }
}
