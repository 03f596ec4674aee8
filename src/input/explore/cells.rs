//! A document's values in reading order, each with the range that those before it leave.

use crate::input::document::{Document, Event};
use crate::input::expr::{Expr, Id, MAX_VALUE};
use crate::input::generate::Source;

#[derive(Clone, Copy)]
pub struct Cell {
    pub id: Id,
    /// Its place in its column.
    pub at: usize,
    /// Those of a number, or of a string's length.
    pub low: i128,
    pub high: i128,
    /// For a string whose length is given by a number: that number's place in its column.
    pub length_at: Option<usize>,
}

#[derive(Default)]
pub struct Cells {
    /// The numbers that are no sizes.
    pub numbers: Vec<Cell>,
    pub sizes: Vec<Cell>,
    pub texts: Vec<Cell>,
}

impl Cells {
    pub fn of(source: &Source, document: &Document) -> Self {
        let (spec, bounds) = (&source.validator.spec, &source.validator.bounds);
        let (mut cells, mut latest) = (Self::default(), vec![None; spec.variables.len()]);
        let counter = |id: Id| Some(bounds.of[id].count.as_ref().and_then(Expr::linear)?.0);
        let counters: Vec<Option<Id>> = spec.ids().map(counter).collect();
        document.for_each(spec, |event, env| {
            let Event::Value(id, at) = event else { return };
            let low = bounds.of[id].lower.iter().filter_map(|bound| bound.eval(env)).max();
            let high = bounds.of[id].upper.iter().filter_map(|bound| bound.eval(env)).min();
            let low = low.unwrap_or(1 - MAX_VALUE);
            let (high, length_at) =
                (high.unwrap_or(MAX_VALUE - 1).max(low), counters[id].and_then(|it| latest[it]));
            latest[id] = Some(at);
            let list = match (spec.is_number(id), source.sizes[id]) {
                (true, false) => &mut cells.numbers,
                (true, true) => &mut cells.sizes,
                (false, _) => &mut cells.texts,
            };
            list.push(Cell { id, at, low, high, length_at });
        });
        cells
    }
}

impl Cell {
    pub fn allows(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }
}
