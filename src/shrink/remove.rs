//! Takes items out of a test, with every table that lists them and every number that names them.

use std::collections::{HashSet, VecDeque};

use super::document::{Cell, Codec, Test};
use super::habits::{Habit, Habits, Index};
use super::shape::{Field, Height, Link, Width};

/// What becomes of the numbers that name items, such as an edge's ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    /// Rows that name a removed item go too: an induced subgraph.
    Drop,
    /// A removed vertex is merged into a neighbour, so a tree stays a tree.
    Contract,
    /// They name the nearest item before: a range stays a range.
    Clamp,
    /// They are renumbered in their own order: a permutation stays a permutation.
    Rank,
    /// They were never names.
    Keep,
}

pub const NAMINGS: [Naming; 5] =
    [Naming::Drop, Naming::Contract, Naming::Clamp, Naming::Rank, Naming::Keep];

pub struct Remover<'a> {
    pub codec: &'a Codec<'a>,
    pub habits: &'a Habits,
}

pub fn retain_by_index<T>(items: &mut Vec<T>, mut keep: impl FnMut(usize) -> bool) {
    let mut index = 0;
    items.retain(|_| {
        index += 1;
        keep(index - 1)
    });
}

impl Remover<'_> {
    /// Removes the items of `count` that are marked in `gone`.
    pub fn remove(&self, test: &mut Test, count: Field, gone: &[bool], naming: Naming) {
        let indexes: Vec<Index> =
            self.habits.indexes.iter().filter(|it| it.count == count).copied().collect();
        let is_edges = |&block: &usize| {
            self.habits.vertices_of(self.codec, block).is_some_and(|it| it.count == count)
        };
        let edge_blocks: Vec<usize> =
            (0..test.len()).filter(is_edges).filter(|_| naming == Naming::Contract).collect();
        if naming == Naming::Drop {
            for block in 0..test.len() {
                let mut rows = vec![false; test[block].len()];
                for index in indexes.iter().filter(|it| it.field.block == block) {
                    for cell in self.codec.cells_of(test, index.field) {
                        rows[cell.row] |= item(cell.get(test), index.base)
                            .is_some_and(|it| gone.get(it) == Some(&true));
                    }
                }
                self.drop_rows(test, block, &rows, count);
            }
        }
        let names = self.new_names(test, gone, &edge_blocks);
        self.cut(test, count, gone, &edge_blocks);
        for index in indexes.iter().filter(|_| naming != Naming::Keep) {
            let cells: Vec<Cell> = self.codec.cells_of(test, index.field).collect();
            let mut ranks: Vec<i64> = cells.iter().map(|cell| cell.get(test)).collect();
            ranks.sort_unstable();
            ranks.dedup();
            for cell in cells {
                let new = match naming {
                    Naming::Rank => ranks.binary_search(&cell.get(test)).ok(),
                    _ => item(cell.get(test), index.base).and_then(|old| names.get(old).copied()),
                };
                cell.set(test, new.map_or(cell.get(test), |new| new as i64 + index.base));
            }
        }
        for &block in &edge_blocks {
            let (simple, mut seen) =
                (self.habits.rules.contains(&Habit::Simple(block)), HashSet::new());
            let spare = |edge: &Vec<i64>| {
                edge[0] == edge[1]
                    || (simple && !seen.insert((edge[0].min(edge[1]), edge[0].max(edge[1]))))
            };
            let rows: Vec<bool> = test[block].iter().map(spare).collect();
            if !self.drop_rows(test, block, &rows, count) {
                retain_by_index(&mut test[block], |row| !rows[row]);
            }
        }
    }

    /// Removes marked rows, if something other than `busy` counts them.
    fn drop_rows(&self, test: &mut Test, block: usize, rows: &[bool], busy: Field) -> bool {
        match self.codec.shape.blocks[block].height {
            Height::Counted(Link { count, scale: 1, offset: 0 }) if count != busy => {
                self.cut(test, count, rows, &[])
            }
            Height::ToEnd => retain_by_index(&mut test[block], |row| !rows[row]),
            _ => return false,
        }
        true
    }

    /// Lowers the count, and shortens all that it counts but for the rows of `spared` blocks.
    fn cut(&self, test: &mut Test, count: Field, gone: &[bool], spared: &[usize]) {
        let header = Cell::of_header(count);
        header.set(test, header.get(test) - gone.iter().filter(|&&it| it).count() as i64);
        let stays = |link: Link, at: usize| {
            item((at as i64).div_euclid(link.scale), link.offset)
                .is_none_or(|it| gone.get(it) != Some(&true))
        };
        for (index, (block, rows)) in self.codec.shape.blocks.iter().zip(test).enumerate() {
            if let Height::Counted(link) = block.height
                && link.count == count
                && !spared.contains(&index)
            {
                retain_by_index(rows, |row| stays(link, row));
            }
            if let Width::Counted(link) = block.width
                && link.count == count
            {
                rows.iter_mut().for_each(|row| retain_by_index(row, |column| stays(link, column)));
            }
        }
    }

    /// Each item's place afterwards. A removed one takes that of the nearest survivor along the
    /// edges, or else of the survivor before it.
    fn new_names(&self, test: &Test, gone: &[bool], edge_blocks: &[usize]) -> Vec<usize> {
        let mut survivors = 0_usize;
        let place = |&gone: &bool| {
            survivors += usize::from(!gone);
            survivors.saturating_sub(1)
        };
        let mut names: Vec<usize> = gone.iter().map(place).collect();
        let Some(&block) = edge_blocks.first() else { return names };
        let base = self.habits.vertices_of(self.codec, block).map_or(0, |index| index.base);
        let mut neighbours = vec![Vec::new(); gone.len()];
        for edge in &test[block] {
            if let Some((a, b)) =
                item(edge[0], base).zip(item(edge[1], base)).filter(|(a, b)| *a.max(b) < gone.len())
            {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
        }
        let mut waiting = gone.to_vec();
        let mut queue: VecDeque<usize> = (0..gone.len()).filter(|&vertex| !gone[vertex]).collect();
        while let Some(vertex) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if std::mem::take(&mut waiting[next]) {
                    names[next] = names[vertex];
                    queue.push_back(next);
                }
            }
        }
        names
    }
}

fn item(name: i64, base: i64) -> Option<usize> {
    name.checked_sub(base)?.try_into().ok()
}
