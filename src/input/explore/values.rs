//! The edits of numbers.

use super::cells::Cell;
use super::edit::{Constants, Editor};
use crate::input::expr::{Id, MAX_VALUE};
use crate::input::spec::Test;
use crate::input::validate::Validator;

impl Editor<'_> {
    /// One of a number's whole units, which are smaller for a decimal.
    fn unit(&self, cell: Cell) -> i128 {
        10_i128.pow(self.source.validator.spec.places(cell.id))
    }

    /// Moves a number a little, a lot, or to an end of its range.
    pub fn nudge(&mut self) -> Option<()> {
        let cell = self.any_number()?;
        let (value, sign) = (self.value(cell), self.random.pick(&[1, -1]));
        let reach = (cell.high - cell.low).clamp(1, 4 * value.abs().max(2));
        let most = 1 << self.random.between(0, reach.ilog2().into());
        let moved = match self.random.below(12) {
            0..3 => value + sign * self.unit(cell),
            3..9 => value + sign * self.random.between(most / 2 + 1, most),
            9 => self.random.pick(&[value * 2, value / 2, -value]),
            10 => 0.clamp(cell.low, cell.high),
            _ => self.random.pick(&[cell.low, cell.high]),
        };
        self.set(cell, moved.clamp(cell.low, cell.high))
    }

    /// The first patterns are the corners that a setter would try, and the others are random.
    pub fn push_columns(&mut self, pattern: usize) -> Option<()> {
        let Validator { spec, bounds, .. } = &self.source.validator;
        let is_edge = |id: Id| (id.saturating_sub(1)..=id).any(|it| bounds.begins_edge(spec, it));
        let has_shape = |id: Id| {
            spec.rules.iter().any(|it| matches!(&it.test, Test::Is(ids, _) if ids.contains(&id)))
        };
        let end = |id: Id| match (pattern % 8, spec.is_in_row(id)) {
            _ if spec.is_number(id) && spec.is_in_row(id) && has_shape(id) => None,
            (0..5, _) if is_edge(id) => None,
            _ if !spec.is_number(id) && pattern % 8 < 5 => Some(true),
            (0, _) => Some(true),
            (1, is_in_row) => Some(!is_in_row),
            (2, is_in_row) => Some(is_in_row),
            (parity @ (3 | 4), _) => Some((id + parity).is_multiple_of(2)),
            _ => self.random.pick(&[None, Some(false), Some(true), Some(true)]),
        };
        let is_high: Vec<Option<bool>> = spec.ids().map(end).collect();
        for cell in &self.cells.numbers {
            if let Some(is_high) = is_high[cell.id] {
                self.document.numbers[cell.id][cell.at] =
                    if is_high { cell.high } else { cell.low };
            }
        }
        for cell in self.cells.texts.iter().filter(|cell| is_high[cell.id] == Some(true)) {
            let alphabet = self.source.validator.alphabet(cell.id).unwrap_or_default();
            if let Some(&letter) = alphabet.get(pattern % alphabet.len().max(1)) {
                self.document.texts[cell.id][cell.at].fill(letter);
            }
        }
        Some(())
    }

    /// Makes a column a copy of another as long, in the same order or not.
    pub fn copy_column(&mut self) -> Option<()> {
        let (from, columns) = (self.any_number()?.id, &self.document.numbers);
        let is_alike = |id: &Id| *id != from && columns[*id].len() == columns[from].len();
        let others: Vec<Id> = self.cells.numbers.iter().map(|it| it.id).filter(is_alike).collect();
        let mut copy = Some(columns[from].clone()).filter(|it| it.len() > 1)?;
        let to = self.any(&others)?;
        let [one, other] = [(); 2].map(|()| self.random.below(copy.len()));
        match self.random.below(6) {
            0 => {}
            1 | 2 => copy.swap(one, other),
            3 => copy.rotate_left(one),
            _ => self.random.shuffle(&mut copy[one.min(other)..=one.max(other)]),
        }
        self.document.numbers[to] = copy;
        Some(())
    }

    pub fn rearrange_column(&mut self) -> Option<()> {
        let cell = self.any_number().filter(|cell| !self.source.sizes[cell.id])?;
        let column = Some(&mut self.document.numbers[cell.id]).filter(|it| it.len() > 1)?;
        let other = self.random.below(column.len());
        let (value, part) = (column[cell.at], cell.at.min(other)..=cell.at.max(other));
        match self.random.below(6) {
            0 | 1 => column.swap(cell.at, other),
            2 => column[part].sort_unstable(),
            3 => column[part].reverse(),
            4 => column[part].fill(value),
            _ => column.iter_mut().for_each(|it| *it = (*it + 1).min(cell.high)),
        }
        Some(())
    }

    /// Makes a comparison that a program found unequal come out equal, or just miss.
    pub fn follow_comparison(&mut self, compared: &[(i64, i64)]) -> Option<()> {
        let (one, other) = self.any(compared)?;
        let (from, to) = self.random.pick(&[(one, other), (other, one)]);
        let (from, to) =
            (i128::from(from), i128::from(to) + self.random.pick(&[0, 0, 0, 0, 1, -1]));
        let all = self.cells.numbers.iter().chain(&self.cells.sizes);
        let equal: Vec<Cell> =
            all.filter(|&&cell| self.value(cell) == from).take(16).copied().collect();
        // A number that is not there may be a sum with one that is.
        let cell = self.any(&equal).or_else(|| self.any_number())?;
        self.set(cell, self.value(cell) + to - from)
    }

    pub fn put_constant(&mut self, constants: &Constants) -> Option<()> {
        let cell = self.any_number()?;
        let (unit, other) = (self.unit(cell), self.any_number().map(|it| self.value(it))?);
        let exact = match self.any(&constants.decimals) {
            Some(decimal) if unit > 1 && self.random.percent(50) => {
                (decimal * unit as f64).round() as i128
            }
            // Those that fit come first, since a source has many that are only sizes or infinities.
            _ => {
                let tries: Vec<i128> =
                    (0..3).filter_map(|_| self.any(&constants.integers)).collect();
                let mut scaled = tries.iter().map(|it| it.saturating_mul(unit));
                scaled.clone().find(|&it| cell.allows(it) && it.abs() > 2).or(scaled.next())?
            }
        };
        let exact = exact.clamp(-MAX_VALUE / 1000, MAX_VALUE / 1000);
        let value = match self.random.below(16) {
            0..10 => exact,
            10 => -exact,
            11 => exact - other,
            12 => exact.checked_div(other)?,
            13 => exact.abs().isqrt(),
            _ => exact * self.random.between(2, cell.high.checked_div(exact)?.clamp(2, 100)),
        };
        let offset = self.random.pick(&[0, 0, 0, 1, -1]);
        self.set(cell, value + offset)
    }

    pub fn tie_number(&mut self) -> Option<()> {
        let [cell, other] = [self.any_number()?, self.any_number()?];
        let is_another = |it: &Cell| (it.id, it.at) != (cell.id, cell.at);
        let one = (0..4).filter_map(|_| self.any_number()).find(is_another).unwrap_or(cell);
        let (a, b, small) = (self.value(one), self.value(other), self.random.between(2, 5));
        let column = &self.document.numbers[one.id];
        let total = |part: &[i128]| {
            part.iter().fold(0_i128, |sum, it| (sum + it).clamp(-MAX_VALUE, MAX_VALUE))
        };
        let value = match self.random.below(16) {
            0..4 => a,
            4 | 5 => a + b,
            6 => (a - b).abs(),
            7 => a.checked_mul(b)?,
            8 | 9 => a * small,
            10 => a / small,
            11 => total(column),
            12 => total(&column[self.random.below(one.at + 1)..=one.at]),
            13 => self.random.pick(&[column.iter().min(), column.iter().max()]).copied()?,
            14 => self.random.pick(&[(a + b) / 2, 2 * a - b, -a]),
            _ => a.checked_mul(self.value(cell).checked_div(a)?)?,
        };
        let offset = self.random.pick(&[0, 0, 0, 0, 1, -1]);
        self.set(cell, value.clamp(-MAX_VALUE, MAX_VALUE) + offset)
    }

    /// Puts most of the pairs that could be points on one line of a small grid.
    pub fn line_up_points(&mut self) -> Option<()> {
        let (mut points, mut rest) = (Vec::new(), &self.cells.numbers[..]);
        while let [x, y, ..] = *rest {
            let is_point = y.id == x.id + 1 && (x.low, x.high) == (y.low, y.high);
            points.extend(is_point.then_some([x, y]));
            rest = &rest[1 + usize::from(is_point)..];
        }
        let start = points.first().filter(|_| points.len() > 2)?.map(|cell| self.value(cell));
        let direction =
            self.random.pick(&[[1, 0], [0, 1], [1, 1], [1, -1], [1, 2], [2, 1], [2, -3]]);
        let reach = points.len() as i128;
        for point in &points[1..] {
            let (steps, is_on_line) = (self.random.between(-reach, reach), self.random.percent(85));
            let at = |steps: i128| [0, 1].map(|axis| start[axis] + steps * direction[axis]);
            let fits = |place: &[i128; 2]| point[0].allows(place[0]) && point[1].allows(place[1]);
            if let Some(place) =
                [at(steps), at(-steps)].into_iter().find(fits).filter(|_| is_on_line)
            {
                (0..2).for_each(|axis| {
                    self.document.numbers[point[axis].id][point[axis].at] = place[axis]
                });
            }
        }
        Some(())
    }
}
