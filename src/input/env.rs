//! The values that are known at one point of an input.

use super::expr::{Expr, Id, Values};
use super::spec::{InputSpec, Repeat};

pub struct Env {
    latest: Vec<Option<i128>>,
    /// Kept only for variables whose elements some rule names, as in `A_{i-1}`.
    rows: Vec<Option<Row>>,
}

struct Row {
    repeat: Id,
    first: i128,
    values: Vec<i128>,
}

impl Env {
    pub fn new(spec: &InputSpec) -> Self {
        let mut rows: Vec<Option<Row>> = spec.ids().map(|_| None).collect();
        for rule in &spec.rules {
            for side in rule.test.sides() {
                side.visit(&mut |part| {
                    if let Expr::Item(id, _) = part {
                        rows[*id] =
                            spec.scope(*id).map(|repeat| Row { repeat, first: 0, values: vec![] });
                    }
                });
            }
        }
        Self { latest: vec![None; spec.variables.len()], rows }
    }

    pub fn set(&mut self, id: Id, value: i128) {
        self.latest[id] = Some(value);
        if let Some(row) = &mut self.rows[id] {
            let position = self.latest[row.repeat].map_or(0, |index| index - row.first);
            row.values.truncate(position.max(0) as usize);
            row.values.push(value);
        }
    }

    /// Forgets the last round of a repeat, and gives its first index.
    pub fn begin(&mut self, spec: &InputSpec, repeat: &Repeat) -> i128 {
        let first = repeat.first.eval(self).unwrap_or(1);
        self.latest[repeat.id..spec.inside(repeat.id).end].fill(None);
        for row in self.rows[spec.inside(repeat.id)].iter_mut().flatten() {
            row.first = first;
            row.values.clear();
        }
        first
    }
}

impl Values for Env {
    fn get(&self, id: Id) -> Option<i128> {
        self.latest[id]
    }

    fn item(&self, id: Id, index: i128) -> Option<i128> {
        let row = self.rows[id].as_ref()?;
        row.values.get(usize::try_from(index - row.first).ok()?).copied()
    }
}
