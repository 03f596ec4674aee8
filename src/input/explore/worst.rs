//! The shapes that are known to make a large input slow.

use super::cells::Cell;
use super::edit::Editor;
use crate::input::property::number_has;
use crate::input::spec::Property;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Sorted rows break a plain quicksort or search tree, and paths break recursion.
    Rising,
    Greatest,
    /// Keys that share one bucket of libstdc++'s hash table. The number says how large the table is.
    OneBucket(usize),
    /// Keys that make one long chain of probes in Python's `dict`.
    OneProbeChain,
    LargePrimes,
    Falling,
    /// Ranges that cover everything, and stars.
    Widest,
    /// Up and then down, which breaks a quicksort that takes the middle or a median of three.
    OrganPipe,
    Least,
    Alternating,
}

const SHAPES: [Shape; 11] = [
    Shape::Rising,
    Shape::Greatest,
    Shape::OneBucket(0),
    Shape::OneProbeChain,
    Shape::LargePrimes,
    Shape::Falling,
    Shape::Widest,
    Shape::OrganPipe,
    Shape::OneBucket(1),
    Shape::Least,
    Shape::Alternating,
];
pub const WORST_CASES: usize = SHAPES.len();

/// The numbers of buckets that libstdc++ goes through. It moves on when it has that many keys.
const BUCKETS: [i128; 13] =
    [127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061, 712_697];

/// Enough keys to bring the table to some size, and then multiples of that size over and over.
fn one_bucket(cell: Cell, count: i128, smaller_by: usize) -> Option<impl Fn(i128) -> i128> {
    let fitting =
        BUCKETS.windows(2).rev().filter(|it| it[0] <= count / 2 && 50 * it[1] <= cell.high);
    let &[before, buckets] = { fitting }.nth(smaller_by)? else { return None };
    let (first, multiples) = (cell.low.max(1), (cell.high / buckets).min(buckets - before - 1));
    Some(
        move |at| if at <= before { first + at } else { (1 + (at - before) % multiples) * buckets },
    )
}

/// Keys for the slots that a search for the key 1 goes through, and then that key over and over.
fn one_probe_chain(cell: Cell, count: i128) -> Option<Vec<i128>> {
    let slots = (4..22)
        .rev()
        .map(|bits| 1_i128 << bits)
        .find(|it| it / 3 < count / 2 && *it < cell.high)?;
    let probes = std::iter::successors(Some(6), |slot| Some((5 * slot + 1) % slots));
    let keys =
        probes.map(|slot| if slot == 0 { slots } else { slot }).take((slots / 3 + 2) as usize);
    Some([slots + 1].into_iter().chain(keys).collect())
}

impl Editor<'_> {
    pub fn worst_case(&mut self, nth: usize) -> Option<()> {
        let (spec, shape) = (&self.source.validator.spec, SHAPES[nth % WORST_CASES]);
        for id in spec.ids() {
            let column: Vec<Cell> =
                self.cells.numbers.iter().filter(|it| it.id == id).copied().collect();
            let Some(&last) = column.last() else { continue };
            let begins_edge = |id| self.source.validator.bounds.begins_edge(spec, id);
            let end = if begins_edge(id) {
                Some(0)
            } else {
                (id > 0 && begins_edge(id - 1)).then_some(1)
            };
            let Some(value_at) = values(shape, last, column.len() as i128, end) else { continue };
            for (at, cell) in (0..).zip(column) {
                self.document.numbers[id][cell.at] = value_at(at, cell);
            }
        }
        for &cell in &self.cells.texts {
            let Some(alphabet @ [_, ..]) = self.source.validator.alphabet(cell.id) else {
                continue;
            };
            let (text, last) = (&mut self.document.texts[cell.id][cell.at], alphabet.len() - 1);
            let length = text.len();
            for (at, letter) in text.iter_mut().enumerate() {
                *letter = match shape {
                    Shape::Least => alphabet[0],
                    Shape::Greatest => alphabet[last],
                    Shape::Rising => alphabet[usize::from(at + 1 == length).min(last)],
                    Shape::Alternating => alphabet[(at % 2).min(last)],
                    _ => *letter,
                };
            }
        }
        Some(())
    }
}

/// A column's value at each place. `end` says which end of an edge or a range the column holds.
fn values(
    shape: Shape,
    last: Cell,
    count: i128,
    end: Option<i128>,
) -> Option<Box<dyn Fn(i128, Cell) -> i128>> {
    let spread = move |rank: i128, cell: Cell| {
        cell.low + rank * ((cell.high - cell.low) / count).max(1) % (cell.high - cell.low + 1)
    };
    // The second end's range depends on the first, which has changed.
    let is_second = end == Some(1);
    Some(match (shape, end) {
        (Shape::Rising, Some(0)) => {
            Box::new(move |at, cell| cell.low + at % (cell.high - cell.low + 1))
        }
        (Shape::Rising, Some(_)) => Box::new(move |at, cell| (cell.high - count + 1 + at).max(2)),
        (Shape::Widest, Some(_)) if is_second && last.high - 1 <= count => {
            Box::new(move |at, cell| (cell.high - count + 1 + at).max(2))
        }
        (Shape::Widest, _) => Box::new(move |_, cell| if is_second { cell.high } else { cell.low }),
        (_, Some(_)) => return None,
        // A parent's range grows with its child, and its greatest value makes a path.
        (Shape::Rising, _) => {
            Box::new(
                move |at, cell| {
                    if cell.high < last.high || count == 1 { cell.high } else { spread(at, cell) }
                },
            )
        }
        (Shape::Falling, _) => Box::new(move |at, cell| spread(count - 1 - at, cell)),
        (Shape::OrganPipe, _) => {
            Box::new(move |at, cell| spread((2 * at).min(2 * (count - at) - 1), cell))
        }
        (Shape::Greatest, _) => Box::new(|_, cell| cell.high),
        (Shape::Least, _) => Box::new(|_, cell| cell.low),
        (Shape::Alternating, _) => {
            Box::new(|at, cell| if at % 2 == 0 { cell.low } else { cell.high })
        }
        (Shape::LargePrimes, _) => {
            let below = (last.low.max(last.high - 2000)..=last.high.min(i64::MAX.into())).rev();
            let primes: Vec<i128> =
                below.filter(|&it| number_has(it, Property::Prime)).take(8).collect();
            primes.first()?;
            Box::new(move |at, _| primes[at as usize % primes.len()])
        }
        (Shape::OneBucket(smaller_by), _) => {
            let key = one_bucket(last, count, smaller_by)?;
            Box::new(move |at, _| key(at))
        }
        (Shape::OneProbeChain, _) => {
            let keys = one_probe_chain(last, count)?;
            Box::new(move |at, _| keys.get(at as usize).copied().unwrap_or(1))
        }
    })
}
