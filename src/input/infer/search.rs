//! Finds the simplest layout that accounts for every line of every sample.
//!
//! Each block has a cost that grows with how unusual it is, and partial layouts are extended
//! cheapest first. A block is only added if it matches in all the samples at once, which leaves few.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::shape::{Block, Cursor, Kinds, Layout, Line, Shape, Tests, integer};
use crate::input::expr::{Expr, Op};

/// The search gives up after matching this many lines for each line of the samples, within bounds.
const WORK_PER_LINE: usize = 3000;
const WORK_BOUNDS: (usize, usize) = (500_000, 30_000_000);
const MAX_BLOCKS: usize = 16;
/// A longer line is a row of a fixed length, not single values.
const MAX_SINGLES: usize = 8;
/// Only the first header values are tried in counts.
const MAX_COUNTERS: usize = 12;

#[derive(Clone)]
struct State {
    layout: Layout,
    cursors: Vec<Cursor>,
    /// The header values that already count something.
    used: Vec<usize>,
    is_complete: bool,
}

struct Search<'a, 'l> {
    samples: &'l [Vec<Line<'a>>],
    states: Vec<State>,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    work: usize,
}

/// Lines of any words, to the end, if nothing better is found.
pub fn simplest(samples: &[Vec<Line>]) -> Layout {
    let mut search = Search { samples, states: Vec::new(), queue: BinaryHeap::new(), work: 0 };
    let cursors = vec![Cursor::default(); samples.len()];
    search.push(
        0,
        State { layout: Layout::default(), cursors, used: Vec::new(), is_complete: false },
    );
    let line_count: usize = samples.iter().map(Vec::len).sum();
    let max_work = (WORK_PER_LINE * line_count).clamp(WORK_BOUNDS.0, WORK_BOUNDS.1);
    let mut reached = HashSet::new();
    while let Some(Reverse((cost, at))) = search.queue.pop() {
        let state = search.states[at].clone();
        if state.is_complete {
            return state.layout;
        }
        let lines: Vec<usize> = state.cursors.iter().map(|cursor| cursor.line).collect();
        // Within tests, layouts that agree on the first test may differ on the others.
        let tests = state.layout.tests.as_ref().map(|_| at);
        let is_new = reached.insert((lines, state.cursors[0].header.len(), tests));
        if is_new && search.work < max_work && state.layout.blocks.len() < MAX_BLOCKS {
            search.extend(cost, &state);
        }
    }
    Layout { blocks: vec![Block::Rest(Shape::Free)], tests: None }
}

impl<'a> Search<'a, '_> {
    fn push(&mut self, cost: u32, state: State) {
        self.queue.push(Reverse((cost, self.states.len())));
        self.states.push(state);
    }

    /// The lines that are left of each sample.
    fn rests<'s>(&'s self, state: &'s State) -> impl Iterator<Item = &'s [Line<'a>]> {
        self.samples.iter().zip(&state.cursors).map(|(lines, cursor)| &lines[cursor.line..])
    }

    fn extend(&mut self, cost: u32, state: &State) {
        let counts = counts(state);
        let mut blocks: Vec<(u32, Block)> = Vec::new();
        for (shape_cost, shape) in self.shapes(state, &counts) {
            if !matches!(shape, Shape::Kinds | Shape::Triangle { .. }) {
                blocks.push((shape_cost, Block::Line(shape.clone())));
            }
            for (count_cost, count) in &counts {
                let fits = |(rest, cursor): (&[Line], &Cursor)| {
                    cursor.count(count).is_some_and(|count| count <= rest.len())
                };
                if self.rests(state).zip(&state.cursors).all(fits) {
                    // Of two equal values, `N M`, the first tends to count rows and the last edges.
                    let is_edges = matches!(shape, Shape::Fixed(2..) | Shape::Kinds);
                    let place = count.ids()[0] as u32;
                    let order = if is_edges { MAX_COUNTERS as u32 - place } else { place };
                    // Lines that always have two or three values are more often pairs than rows.
                    let is_narrow = |cursor: &Cursor| matches!(&shape, Shape::Row { count, .. } if cursor.count(count) == state.cursors[0].count(count) && cursor.count(count) <= Some(3));
                    let is_odd_width = matches!(&shape, Shape::Row { count, .. } if !matches!(count, Expr::Var(_)));
                    let is_pairs = state.layout.tests.is_none()
                        && state.cursors.iter().all(is_narrow)
                        && (state.cursors.len() > 1 || is_odd_width);
                    let doubt = if is_pairs { 60 } else { 0 };
                    // `2N` lines of one word are more often `N` tests, of a length and a string.
                    let is_tests =
                        shape == Shape::Fixed(1) && matches!(count.linear(), Some((_, 2, 0)));
                    let doubt = doubt + if is_tests { 100 } else { 0 };
                    blocks.push((
                        60 + shape_cost + count_cost + order + doubt,
                        Block::Lines(count.clone(), shape.clone()),
                    ));
                }
            }
            let alike =
                |rest: &[Line]| rest.iter().take_while(|line| line.len() == rest[0].len()).count();
            if let Some(count @ 4..) = self.rests(state).map(alike).min() {
                blocks.push((
                    380 + shape_cost,
                    Block::Lines(Expr::Number(count as i128), shape.clone()),
                ));
            }
            if state.layout.tests.is_none() && !matches!(shape, Shape::Triangle { .. }) {
                blocks.push((900 + shape_cost, Block::Rest(shape)));
            }
        }
        for (more, block) in blocks {
            self.add_block(cost + more, state, block);
        }
        if state.layout.tests.is_none() && state.layout.blocks.len() <= 3 {
            for (more, tests) in self.ways_to_repeat(state, &counts) {
                let mut next = state.clone();
                if let Tests::Counted(count) = &tests {
                    next.used.extend(count.ids());
                }
                next.layout.tests = Some((state.layout.blocks.len(), tests));
                self.push(cost + more, next);
            }
        }
    }

    fn ways_to_repeat(&self, state: &State, counts: &[(u32, Expr)]) -> Vec<(u32, Tests)> {
        let mut ways = Vec::new();
        for (cost, count) in counts.iter().filter(|(_, count)| matches!(count, Expr::Var(_))) {
            let fits = |(rest, cursor): (&[Line], &Cursor)| {
                cursor.count(count).is_some_and(|count| (1..=rest.len()).contains(&count))
            };
            if self.rests(state).zip(&state.cursors).all(fits) {
                ways.push((130 + cost, Tests::Counted(count.clone())));
            }
        }
        if state.layout.blocks.is_empty() {
            ways.push((650, Tests::InputEnd));
            let closes = |word: &&[u8]| {
                matches!(integer(word), Some(0 | -1)) || matches!(*word, b"#" | b"." | b"END")
            };
            if let Some(last) = self.samples[0].last().filter(|last| last.iter().all(closes)) {
                let words = last.iter().map(|word| String::from_utf8_lossy(word).into_owned());
                ways.push((300, Tests::Closed(words.collect())));
            }
        }
        ways
    }

    /// The shapes that the next lines could have.
    fn shapes(&self, state: &State, counts: &[(u32, Expr)]) -> Vec<(u32, Shape)> {
        let next = || {
            self.rests(state)
                .zip(&state.cursors)
                .filter_map(|(rest, cursor)| Some((rest.first()?, cursor)))
        };
        let mut widths: Vec<usize> = next().map(|(line, _)| line.len()).collect();
        widths.sort_unstable();
        widths.dedup();
        // Some samples may have no line of this block, so each width gets a chance.
        let mut shapes: Vec<(u32, Shape)> = (widths.iter().take(3))
            .map(|&width| match width {
                ..=MAX_SINGLES => (70 + 35 * width as u32, Shape::Fixed(width)),
                _ => (400, Shape::Row { prefix: 0, count: Expr::Number(width as i128) }),
            })
            .collect();
        for prefix in 0..=3 {
            let prefix_cost = if prefix > 0 { 120 + 35 * prefix as u32 } else { 0 };
            for (cost, count) in counts {
                let fits = |(line, cursor): (&Line, &Cursor)| {
                    cursor.count(count).is_some_and(|count| {
                        count == 0 || count.saturating_add(prefix) == line.len()
                    })
                };
                if next().all(fits) {
                    let order = count.ids()[0] as u32;
                    shapes.push((
                        100 + prefix_cost + cost + order,
                        Shape::Row { prefix, count: count.clone() },
                    ));
                }
            }
            for (counter, group) in (0..prefix).flat_map(|counter| [(counter, 1), (counter, 2)]) {
                let fits = |(line, _): (&Line, _)| {
                    line.get(counter).and_then(|word| integer(word)).is_some_and(|count| {
                        prefix as i128 + group as i128 * count == line.len() as i128
                    })
                };
                if next().all(fits) {
                    shapes.push((
                        60 + 50 * group as u32 + prefix_cost,
                        Shape::Counted { prefix, counter, group },
                    ));
                }
            }
        }
        let others =
            [(330, Shape::Triangle { grows: true }), (330, Shape::Triangle { grows: false })];
        shapes.extend(others.into_iter().chain([(420, Shape::Kinds), (800, Shape::Free)]));
        shapes
    }

    fn add_block(&mut self, mut cost: u32, state: &State, block: Block) {
        let (mut cursors, mut kinds) = (Vec::new(), Kinds::new());
        for (lines, cursor) in self.samples.iter().zip(&state.cursors) {
            let mut moved = cursor.clone();
            let passed = moved.pass(&block, lines, &mut kinds);
            self.work += 10 + moved.line - cursor.line;
            if passed.is_none() {
                return;
            }
            // A row is seldom empty in a sample.
            cost +=
                if moved.line == cursor.line && matches!(block, Block::Line(_)) { 100 } else { 0 };
            cursors.push(moved);
        }
        let taken = || {
            self.rests(state)
                .zip(cursors.iter().zip(&state.cursors))
                .flat_map(|(rest, (to, from))| &rest[..to.line - from.line])
        };
        let is_number =
            |line: &Line| matches!(line[0], [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]);
        let Some(first) = taken().next() else { return };
        if taken().any(|line| is_number(line) != is_number(first)) {
            cost += 150;
        }
        let mut next = State {
            cursors,
            layout: state.layout.clone(),
            used: state.used.clone(),
            is_complete: false,
        };
        let (Block::Line(shape) | Block::Lines(_, shape) | Block::Rest(shape)) = &block;
        if let Shape::Row { count, .. } = shape {
            next.used.extend(count.ids());
        }
        if let Block::Lines(count, _) = &block {
            next.used.extend(count.ids());
        }
        next.layout.blocks.push(block);
        next.is_complete = match next.layout.tests {
            None => self.rests(&next).all(<[_]>::is_empty),
            Some(_) => {
                let mut kinds = vec![Kinds::new(); next.layout.blocks.len()];
                let work = &mut self.work;
                self.samples.iter().all(|lines| {
                    next.layout.matches(lines, &mut kinds, |_, taken| *work += 1 + taken.len())
                })
            }
        };
        self.push(cost, next);
    }
}

/// The expressions that could count something, each with its cost.
fn counts(state: &State) -> Vec<(u32, Expr)> {
    let values = |at: usize| state.cursors.iter().map(move |cursor| cursor.header[at]);
    let is_count = |&at: &usize| {
        values(at).all(|value| value.is_some_and(|value| (0..=10_000_000).contains(&value)))
    };
    let counters: Vec<usize> =
        (0..state.cursors[0].header.len()).filter(is_count).take(MAX_COUNTERS).collect();
    let times = |factor, expr| Expr::binary(Op::Mul, Expr::Number(factor), expr);
    let mut counts = Vec::new();
    for (place, &at) in counters.iter().enumerate().filter(|(_, at)| **at < MAX_COUNTERS) {
        let n = || Expr::Var(at);
        let power = || Expr::binary(Op::Pow, Expr::Number(2), n());
        let pairs =
            Expr::binary(Op::Div, Expr::binary(Op::Mul, n(), n().plus(-1)), Expr::Number(2));
        let mut forms = vec![
            (0, n()),
            (50, n().plus(-1)),
            (110, n().plus(1)),
            (110, times(2, n())),
            (170, times(3, n())),
            (170, power()),
            (200, n().plus(-2)),
            (200, times(2, n()).plus(-1)),
            (200, times(2, n()).plus(1)),
            (200, Expr::binary(Op::Mul, n(), n())),
            (200, pairs),
            (220, times(2, n()).plus(-2)),
            (220, power().plus(-1)),
        ];
        for (second, &other) in counters.iter().enumerate().skip(place + 1).take(2) {
            let sum = Expr::binary(Op::Add, n(), Expr::Var(other));
            forms.extend(
                counters
                    .get(second + 1)
                    .map(|&third| (240, Expr::binary(Op::Add, sum.clone(), Expr::Var(third)))),
            );
            forms.extend([(190, sum), (200, Expr::binary(Op::Mul, n(), Expr::Var(other)))]);
        }
        // A value that is the same in every sample may match a width by chance.
        let is_constant = state.cursors.len() > 1
            && state.layout.tests.is_none()
            && values(at).all(|value| value == state.cursors[0].header[at]);
        let doubt =
            if is_constant { 30 } else { 0 } + if state.used.contains(&at) { 15 } else { 0 };
        counts.extend(forms.into_iter().map(|(cost, count)| (cost + doubt, count)));
    }
    counts
}
