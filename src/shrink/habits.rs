//! What is true of every example, and so may be a rule of the problem.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::brackets;
use super::document::{Cell, Codec, Document, Table, Test};
use super::shape::{Field, Height, Link, Tests, Width};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    /// No value is above the header's number less `slack`.
    AtMost {
        field: Field,
        bound: Field,
        slack: i64,
    },
    Distinct(Field),
    Sorted(Field),
    /// This value stands just once, as the start of a maze or the root of a tree does.
    Once(Field, i64),
    /// No value is above its place in the list plus this, so each names an earlier item.
    Parents(Field, i64),
    /// Each row is balanced brackets.
    Balanced(Field),
    /// In each row, one column is below, at most, or other than the next.
    Below(Field),
    NotAbove(Field),
    Unequal(Field),
    Symmetric(usize),
    /// With the first two columns of the block as edges: none twice, no cycle, and one piece.
    Simple(usize),
    Acyclic(usize),
    Connected {
        block: usize,
        vertices: Field,
    },
}

/// A field whose values name items of a count, as an edge's ends name vertices.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    pub field: Field,
    pub count: Field,
    /// The name of the first item: 0 or 1.
    pub base: i64,
}

#[derive(Default)]
pub struct Habits {
    pub ranges: BTreeMap<Field, (i64, i64)>,
    pub counts: BTreeSet<Field>,
    pub indexes: Vec<Index>,
    pub rules: Vec<Habit>,
    fewest_tests: usize,
    /// For each block, the fewest rows and the shortest row that are allowed.
    least: Vec<(usize, usize)>,
}

/// How many of the edges join two pieces that were apart.
fn joining_edges(edges: &Table) -> usize {
    let mut parents: HashMap<i64, i64> = HashMap::new();
    let joins = |edge: &&Vec<i64>| {
        let [a, b] = [edge[0], edge[1]].map(|mut vertex| {
            while let Some(&parent) = parents.get(&vertex) {
                let above = parents.get(&parent).copied().unwrap_or(parent);
                parents.insert(vertex, above);
                vertex = above;
            }
            vertex
        });
        a != b && parents.insert(a, b).is_none()
    };
    edges.iter().filter(joins).count()
}

impl Habit {
    fn holds(self, codec: &Codec, test: &Test) -> bool {
        let values = |field| codec.cells_of(test, field).map(|cell| cell.get(test));
        let pairs = |field: Field| {
            test[field.block].iter().map(move |row| (row[field.slot], row[field.slot + 1]))
        };
        match self {
            Self::AtMost { field, bound, slack } => values(field)
                .all(|value| value <= Cell::of_header(bound).get(test).saturating_sub(slack)),
            Self::Distinct(field) => {
                let mut seen = HashSet::new();
                values(field).all(|value| seen.insert(value))
            }
            Self::Sorted(field) => values(field).is_sorted(),
            Self::Once(field, letter) => {
                values(field).filter(|&value| value == letter).count() == 1
            }
            Self::Parents(field, lead) => values(field).zip(lead..).all(|(it, most)| it <= most),
            Self::Balanced(field) => {
                test[field.block].iter().all(|row| brackets::pairs(codec, field, row).is_some())
            }
            Self::Below(field) => pairs(field).all(|(a, b)| a < b),
            Self::NotAbove(field) => pairs(field).all(|(a, b)| a <= b),
            Self::Unequal(field) => pairs(field).all(|(a, b)| a != b),
            Self::Symmetric(block) => {
                let at =
                    |row: usize, column: usize| test[block].get(row).and_then(|it| it.get(column));
                codec
                    .cells_in(test, block)
                    .all(|cell| at(cell.row, cell.column) == at(cell.column, cell.row))
            }
            Self::Simple(block) => {
                let mut seen = HashSet::new();
                test[block]
                    .iter()
                    .all(|edge| seen.insert((edge[0].min(edge[1]), edge[0].max(edge[1]))))
            }
            Self::Acyclic(block) => joining_edges(&test[block]) == test[block].len(),
            Self::Connected { block, vertices } => {
                joining_edges(&test[block]) as i64 + 1 == Cell::of_header(vertices).get(test)
            }
        }
    }
}

impl Habits {
    pub fn learn(codec: &Codec, documents: &[Document]) -> Self {
        let tests: Vec<&Test> = documents.iter().flatten().collect();
        let mut habits = Self::default();
        for test in &tests {
            for cell in codec.cells(test) {
                let value = cell.get(test);
                let (low, high) = habits.ranges.entry(cell.field).or_insert((value, value));
                (*low, *high) = (value.min(*low), value.max(*high));
            }
        }
        habits.counts = codec
            .shape
            .blocks
            .iter()
            .flat_map(|block| block.links())
            .map(|link| link.count)
            .collect();
        // A vocabulary may start with simpler words than any that was seen.
        for field in codec.vocabularies.keys() {
            habits.ranges.entry(*field).and_modify(|(low, _)| *low = 0);
        }
        habits.learn_bounds(codec, &tests);
        habits.learn_parents(codec, &tests);
        for count in &habits.counts {
            habits.ranges.entry(*count).and_modify(|(low, _)| *low = 1.min(*low));
        }
        let guesses = habits.guesses(codec).into_iter();
        habits
            .rules
            .extend(guesses.filter(|habit| tests.iter().all(|test| habit.holds(codec, test))));

        let alike = documents.iter().all(|it| it.len() == documents[0].len() && it.len() <= 20);
        let uncounted = matches!(&codec.shape.tests, Tests::ToEnd(closing) if closing.is_empty());
        habits.fewest_tests = if alike && uncounted { documents[0].len() } else { 1 };
        habits.least = (0..codec.shape.blocks.len())
            .map(|block| {
                let tables = || tests.iter().map(|test| &test[block]);
                (
                    tables().map(Vec::len).fold(1, usize::min),
                    tables().flatten().map(Vec::len).fold(1, usize::min),
                )
            })
            .collect();
        habits
    }

    /// Finds which numbers of the headers bound which fields. Values that stay far below a count
    /// do so by chance, unless they are in a header too, as `k` is in `n k`.
    fn learn_bounds(&mut self, codec: &Codec, tests: &[&Test]) {
        let in_header = |field: &Field| codec.shape.blocks[field.block].is_header();
        let natural = |(field, (low, _)): (&Field, &(i64, i64))| {
            (*low >= 0 && !codec.vocabularies.contains_key(field)).then_some(*field)
        };
        let mut fields: Vec<Field> = self.ranges.iter().filter_map(natural).collect();
        let bounds: Vec<Field> = fields.iter().copied().filter(in_header).take(16).collect();
        fields.sort_by_key(in_header);
        for field in fields {
            // For each bound that holds: how near the values come in all, and at the nearest.
            let nearness = |&bound: &Field| {
                let gap = |test: &&Test| {
                    codec
                        .cells_of(test, field)
                        .map(|cell| Cell::of_header(bound).get(test) - cell.get(test))
                        .min()
                };
                let gaps: Vec<i64> = tests.iter().filter_map(gap).collect();
                let least = gaps.iter().copied().min().filter(|&gap| gap >= 0)?;
                Some((gaps.into_iter().fold(0, i64::saturating_add), least, bound))
            };
            let earlier =
                bounds.iter().filter(|bound| bound.block <= field.block && **bound != field);
            let Some((_, gap, bound)) =
                earlier.filter_map(nearness).min().filter(|_| !self.counts.contains(&field))
            else {
                continue;
            };
            let base = self.ranges[&field].0.min(1);
            let names_items =
                if in_header(&field) { self.counts.contains(&bound) } else { gap <= 1 };
            if names_items || !self.counts.contains(&bound) {
                self.rules.push(Habit::AtMost { field, bound, slack: gap.min(1 - base) });
            }
            if names_items {
                self.indexes.push(Index { field, count: bound, base });
                self.counts.insert(bound);
            }
        }
    }

    /// Finds the lists that give each item's parent, with or without an entry for the root.
    fn learn_parents(&mut self, codec: &Codec, tests: &[&Test]) {
        for (&field, &(_, high)) in &self.ranges {
            let links: Vec<Link> = codec.shape.blocks[field.block].links().collect();
            let [Link { count, scale: 1, offset: offset @ -1..=0 }] = links[..] else { continue };
            let leads = tests.iter().flat_map(|test| {
                let cells = codec.cells_of(test, field).zip(0..);
                cells.map(|(cell, place)| cell.get(test).saturating_sub(place))
            });
            let lead = leads.max().unwrap_or(i64::MAX);
            let base = lead.saturating_add(1 + offset);
            // Flags and kinds of query are small enough to pass for parents.
            if !(0..=1).contains(&base) || high < 4 || codec.vocabularies.contains_key(&field) {
                continue;
            }
            self.indexes.retain(|index| index.field != field);
            self.indexes.push(Index { field, count, base });
            if self.vertices_of(codec, field.block).is_none() {
                let rules = [Habit::Parents(field, lead), Habit::Once(field, base - 1)].into_iter();
                self.rules
                    .extend(rules.filter(|it| tests.iter().all(|test| it.holds(codec, test))));
            }
        }
    }

    /// The count whose items the first two columns of the block name, if they are such a pair.
    pub fn vertices_of(&self, codec: &Codec, block: usize) -> Option<Index> {
        let shape = codec.shape.blocks[block];
        let [a, b] = [0, 1]
            .map(|slot| self.indexes.iter().find(|index| index.field == Field { block, slot }));
        let paired =
            matches!(shape.width, Width::Fixed(2..)) && !shape.letters && !shape.is_header();
        a.zip(b)
            .filter(|(a, b)| paired && a.count == b.count)
            .map(|(a, b)| Index { base: a.base.min(b.base), ..*a })
    }

    fn guesses(&self, codec: &Codec) -> Vec<Habit> {
        let mut guesses = Vec::new();
        for &field in self.ranges.keys().filter(|field| !self.counts.contains(field)) {
            let block = codec.shape.blocks[field.block];
            let next = Field { slot: field.slot + 1, ..field };
            if !block.is_header() {
                guesses.extend([Habit::Distinct(field), Habit::Sorted(field)]);
            }
            match codec.vocabularies.get(&field) {
                Some(letters) if block.letters => {
                    guesses.push(Habit::Balanced(field));
                    guesses.extend((0..letters.len() as i64).map(|it| Habit::Once(field, it)))
                }
                None if matches!(block.width, Width::Fixed(width) if next.slot < width)
                    && !self.counts.contains(&next) =>
                {
                    guesses.push(Habit::NotAbove(field));
                    if !block.is_header() {
                        guesses.extend([Habit::Below(field), Habit::Unequal(field)]);
                    }
                }
                _ => {}
            }
        }
        for (block, shape) in codec.shape.blocks.iter().enumerate() {
            if let Some(Index { count, .. }) = self.vertices_of(codec, block) {
                guesses.extend([
                    Habit::Simple(block),
                    Habit::Acyclic(block),
                    Habit::Connected { block, vertices: count },
                ]);
            }
            if matches!((shape.height, shape.width), (Height::Counted(a), Width::Counted(b)) if a == b)
            {
                guesses.push(Habit::Symmetric(block));
            }
        }
        guesses
    }

    pub fn allow(&self, codec: &Codec, document: &Document) -> bool {
        let allows = |test: &Test| {
            let in_range = |cell: Cell| {
                self.ranges
                    .get(&cell.field)
                    .is_some_and(|&(low, high)| (low..=high).contains(&cell.get(test)))
            };
            let long_enough = |(rows, &(height, width)): (&Table, &(usize, usize))| {
                rows.len() >= height && rows.iter().all(|row| row.len() >= width)
            };
            test.iter().zip(&self.least).all(long_enough)
                && (0..test.len()).all(|block| codec.cells_in(test, block).all(in_range))
                && self.rules.iter().all(|habit| habit.holds(codec, test))
        };
        document.len() >= self.fewest_tests && document.iter().all(allows)
    }
}
