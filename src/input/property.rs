//! Decides whether values have a property.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::spec::{Property, Test};

/// Which vertices are joined. Vertices need not be small numbers, though those are quicker.
pub struct Components {
    /// The parents of the vertices from 0 up.
    small: Vec<i128>,
    others: HashMap<i128, i128>,
}

impl Components {
    /// Most vertices are expected to be at most `greatest`.
    pub fn new(greatest: usize) -> Self {
        Self { small: (0..=greatest as i128).collect(), others: HashMap::new() }
    }

    fn parent(&mut self, vertex: i128) -> &mut i128 {
        let small = usize::try_from(vertex).ok().and_then(|at| self.small.get_mut(at));
        small.unwrap_or_else(|| self.others.entry(vertex).or_insert(vertex))
    }

    pub fn find(&mut self, mut vertex: i128) -> i128 {
        loop {
            let parent = *self.parent(vertex);
            let grandparent = *self.parent(parent);
            if parent == grandparent {
                return parent;
            }
            *self.parent(vertex) = grandparent;
            vertex = grandparent;
        }
    }

    /// Puts `a`'s component under `b`'s root. False if they were one already.
    pub fn join(&mut self, a: i128, b: i128) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        *self.parent(a) = b;
        a != b
    }
}

pub fn first_repeat<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Option<usize> {
    let mut seen = HashSet::new();
    items.into_iter().position(|item| !seen.insert(item))
}

pub fn first_out_of_order<T: Ord>(row: &[T], property: Property) -> Option<usize> {
    let is_wrong = |&at: &usize| match property {
        Property::Sorted => row[at - 1] > row[at],
        _ => row[at - 1] < row[at],
    };
    (1..row.len()).find(is_wrong)
}

/// The first edge that shows a graph not to have the property; the first of all if none alone does.
pub fn first_bad_edge(edges: &[(i128, i128)], vertices: i128, property: Property) -> Option<usize> {
    let mut components = Components::new(edges.len() + 1);
    let joins = edges.iter().map(|&(a, b)| components.join(a, b));
    let unless = |holds: bool| (!holds).then_some(0);
    match property {
        Property::Simple => {
            let mut seen = HashSet::new();
            edges.iter().position(|&(a, b)| a == b || !seen.insert((a.min(b), a.max(b))))
        }
        Property::Connected => {
            unless(joins.filter(|&joined| joined).count() as i128 >= vertices - 1)
        }
        Property::Acyclic => unless(is_acyclic(edges)),
        _ => { joins }.position(|joined| !joined).or_else(|| {
            unless(property == Property::Forest || edges.len() as i128 == vertices - 1)
        }),
    }
}

fn is_acyclic(edges: &[(i128, i128)]) -> bool {
    let mut targets: HashMap<i128, Vec<i128>> = HashMap::new();
    let mut waiting: HashMap<i128, usize> = HashMap::new();
    for &(from, to) in edges {
        targets.entry(from).or_default().push(to);
        *waiting.entry(to).or_default() += 1;
    }
    let mut ready: Vec<i128> =
        targets.keys().copied().filter(|v| !waiting.contains_key(v)).collect();
    while let Some(vertex) = ready.pop() {
        for to in targets.remove(&vertex).unwrap_or_default() {
            if *waiting.entry(to).and_modify(|count| *count -= 1).or_default() == 0 {
                ready.push(to);
            }
        }
    }
    targets.is_empty()
}

/// The first cell that keeps a matrix of `rows` rows from being symmetric or zero on its diagonal.
pub fn first_bad_cell(cells: &[i128], rows: usize, property: Property) -> Option<usize> {
    if rows.checked_mul(rows) != Some(cells.len()) {
        return Some(0);
    }
    (0..cells.len()).find(|&at| match (property, at / rows, at % rows) {
        (Property::Symmetric, row, column) => {
            column < row && cells[at] != cells[column * rows + row]
        }
        (_, row, column) => row == column && cells[at] != 0,
    })
}

/// The vertices that edges lead to from `start`, the nearest first.
pub fn reached<T: Copy + Hash + Eq>(edges: &[(T, T)], start: T, is_directed: bool) -> Vec<T> {
    let mut targets: HashMap<T, Vec<T>> = HashMap::new();
    for &(from, to) in edges {
        targets.entry(from).or_default().push(to);
        if !is_directed {
            targets.entry(to).or_default().push(from);
        }
    }
    let (mut order, mut seen, mut at) = (vec![start], HashSet::from([start]), 0);
    while let Some(vertex) = order.get(at) {
        let next = targets.remove(vertex).unwrap_or_default();
        order.extend(next.into_iter().filter(|&to| seen.insert(to)));
        at += 1;
    }
    order
}

/// Whether each corner turns strictly the same way, and the sides go round just once.
pub fn is_convex(points: &[(i128, i128)], is_clockwise: bool) -> bool {
    let side = |at: usize| {
        let (from, to) = (points[at % points.len()], points[(at + 1) % points.len()]);
        (to.0 - from.0, to.1 - from.1)
    };
    let turns = (0..points.len()).map(|at| (side(at), side(at + 1)));
    let is_right = |(a, b): ((i128, i128), (i128, i128))| {
        let cross = a.0.saturating_mul(b.1).saturating_sub(a.1.saturating_mul(b.0));
        cross.signum() == if is_clockwise { -1 } else { 1 }
    };
    turns.clone().all(is_right) && turns.filter(|(a, b)| *a < (0, 0) && *b > (0, 0)).count() == 1
}

pub const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

/// The places of each bracket and its partner, or `None` if the text is not balanced brackets.
pub fn bracket_pairs(text: &[u8]) -> Option<Vec<(usize, usize)>> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, &letter) in text.iter().enumerate() {
        match BRACKETS.iter().find(|pair| pair[0] == letter) {
            Some(pair) => open.push((at, pair[1])),
            None => pairs.push((open.pop().filter(|&(_, closer)| closer == letter)?.0, at)),
        }
    }
    open.is_empty().then_some(pairs)
}

pub fn text_has(text: &[u8], property: Property) -> bool {
    match property {
        Property::Balanced => bracket_pairs(text).is_some(),
        Property::NumeralOrZero => text == b"0" || text_has(text, Property::Numeral),
        Property::Unrepeated => first_repeat(text).is_none(),
        Property::Numeral => {
            !matches!(text, [] | [b'0', ..]) && text.iter().all(u8::is_ascii_digit)
        }
        _ => true,
    }
}

pub fn number_passes(value: i128, test: &Test) -> bool {
    match test {
        Test::Among(_, values) => values.contains(&value),
        Test::Is(_, property) => number_has(value, *property),
        _ => true,
    }
}

pub fn number_has(value: i128, property: Property) -> bool {
    match property {
        Property::Even => value % 2 == 0,
        Property::Odd => value % 2 != 0,
        Property::Prime => u64::try_from(value).is_ok_and(is_prime),
        _ => true,
    }
}

/// Miller-Rabin, which is exact for 64 bits with these bases.
fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let power = (0..64).rev().fold(1, |power, bit| {
            times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}
