//! Strings of balanced brackets, which stay balanced when brackets go in pairs.

use super::document::{Cell, Codec, Document};
use super::habits::Habit;
use super::passes::Shrinker;
use super::remove::retain_by_index;
use super::shape::{Field, Width};

/// The places of each bracket and its partner, or `None` if the row is not balanced brackets.
pub fn pairs(codec: &Codec, field: Field, row: &[i64]) -> Option<Vec<(usize, usize)>> {
    let letters = codec.vocabularies.get(&field)?;
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, &value) in row.iter().enumerate() {
        match *letters.get(usize::try_from(value).ok()?)? {
            b"(" => open.push((at, b")")),
            b"[" => open.push((at, b"]")),
            b"{" => open.push((at, b"}")),
            letter => pairs.push((open.pop().filter(|it| it.1 == letter)?.0, at)),
        }
    }
    open.is_empty().then_some(pairs)
}

impl Shrinker<'_, '_> {
    pub(super) fn remove_brackets(&mut self, test: usize) {
        let (codec, habits) = (self.codec, self.habits);
        for rule in &habits.rules {
            let &Habit::Balanced(field) = rule else { continue };
            let block = field.block;
            for row in 0..self.best[test][block].len() {
                let letters = |best: &Document| best[test][block].get(row).cloned();
                self.by_chunks(
                    |best| letters(best).map_or(0, |it| it.len() / 2),
                    |it, range| {
                        let letters = letters(&it.best).unwrap_or_default();
                        let pairs = pairs(codec, field, &letters).unwrap_or_default();
                        let mut gone = vec![false; letters.len()];
                        for &(left, right) in pairs.get(range).unwrap_or_default() {
                            (gone[left], gone[right]) = (true, true);
                        }
                        it.try_edit(|all| {
                            retain_by_index(&mut all[test][block][row], |at| !gone[at]);
                            if let Width::Counted(link) = codec.shape.blocks[block].width {
                                let length = all[test][block][row].len() as i64;
                                let count = (length - link.offset) / link.scale;
                                Cell::of_header(link.count).set(&mut all[test], count);
                            }
                        });
                    },
                );
            }
        }
    }
}
