//! Checks the rules that are about all the rounds of a repeat at once.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::bounds::Bounds;
use super::document::Document;
use super::env::Env;
use super::expr::Id;
use super::property::{self, first_out_of_order, first_repeat};
use super::spec::{Counted, InputSpec, Property, Test, Total};

/// A repeat that has just ended.
pub struct Rounds<'a> {
    pub spec: &'a InputSpec,
    pub bounds: &'a Bounds,
    pub repeat: Id,
    pub document: &'a Document,
    /// For each variable, the part of its column that its latest whole repeat covers.
    pub rows: &'a [Range<usize>],
    pub env: &'a Env,
}

impl Rounds<'_> {
    pub fn numbers(&self, id: Id) -> &[i128] {
        self.document.numbers[id].get(self.rows[id].clone()).unwrap_or_default()
    }

    fn texts(&self, id: Id) -> &[Vec<u8>] {
        self.document.texts[id].get(self.rows[id].clone()).unwrap_or_default()
    }

    /// The values that `ids` have in each round.
    fn tuples(&self, ids: &[Id]) -> impl Iterator<Item = Vec<(Option<&i128>, Option<&Vec<u8>>)>> {
        (0..self.rows[ids[0]].len()).map(move |at| {
            ids.iter().map(|&id| (self.numbers(id).get(at), self.texts(id).get(at))).collect()
        })
    }

    fn pairs(&self, ids: &[Id]) -> Vec<(i128, i128)> {
        self.numbers(ids[0]).iter().copied().zip(self.numbers(ids[1]).iter().copied()).collect()
    }

    fn count_of(&self, letters: &[u8], id: Id) -> usize {
        self.texts(id).iter().flatten().filter(|letter| letters.contains(letter)).count()
    }

    /// The place of the first value that breaks a rule; the first of all if none alone does.
    pub fn first_breach(&self, test: &Test) -> Option<usize> {
        let holds = match test {
            Test::Is(ids, property) => return self.first_without(ids, *property),
            Test::Apart(earlier, later) => {
                let taken: HashSet<_> = self.tuples(earlier).collect();
                return self.tuples(later).position(|tuple| taken.contains(&tuple));
            }
            Test::Has(id, letter, times) => self.count_of(&[*letter], *id) == *times,
            Test::HasAtLeast(id, letters, times, _) => self.count_of(letters, *id) >= *times,
            Test::Count(Counted::Letter(id, letter), amount, bound) => {
                let found = self.count_of(&[*letter], *id) as i128;
                amount.range(bound.eval(self.env)?).contains(&found)
            }
            Test::Total(id, wanted) => {
                let total = self
                    .numbers(*id)
                    .iter()
                    .fold(0_i128, |total, value| total.saturating_add(*value));
                match wanted {
                    Total::AtLeast(least) => total >= least.eval(self.env)?,
                    Total::Remainder(divisor, left) => total.rem_euclid(*divisor) == *left,
                }
            }
            Test::Covers(id, amount, times) => {
                let (low, high) = self.bounds.span(&[*id], self.repeat, self.env)?;
                let mut found: HashMap<i128, i128> = HashMap::new();
                self.numbers(*id).iter().for_each(|value| *found.entry(*value).or_default() += 1);
                let allowed = amount.range(*times as i128);
                (low..=high).all(|value| found.get(&value).is_some_and(|it| allowed.contains(it)))
            }
            Test::Path(route) => {
                let (from, to) = (route.from.eval(self.env)?, route.to.eval(self.env)?);
                property::reached(&self.pairs(&route.ends), from, route.is_directed).contains(&to)
            }
            _ => true,
        };
        (!holds).then_some(0)
    }

    fn first_without(&self, ids: &[Id], property: Property) -> Option<usize> {
        let (bounds, row, texts) = (self.bounds, self.numbers(ids[0]), self.texts(ids[0]));
        match property {
            Property::Distinct if ids.len() == 1 && !row.is_empty() => first_repeat(row),
            Property::Distinct => first_repeat(self.tuples(ids)),
            Property::Sorted | Property::NonIncreasing => {
                first_out_of_order(row, property).or(first_out_of_order(texts, property))
            }
            Property::Permutation => {
                let first = bounds.least(ids[0]).unwrap_or(1);
                let all = first..first + row.len() as i128;
                row.iter().position(|value| !all.contains(value)).or_else(|| first_repeat(row))
            }
            Property::Symmetric if self.spec.row_of(ids[0]) == Some(self.repeat) => {
                let cells: Vec<i128> =
                    texts.iter().flatten().map(|&letter| letter.into()).collect();
                property::first_bad_cell(&cells, texts.len(), property).map(|at| at / texts.len())
            }
            _ if property.is_of_matrix() => {
                property::first_bad_cell(row, self.rows[self.repeat + 1].len(), property)
            }
            _ if property.is_of_points() => {
                let is_clockwise = property == Property::ConvexClockwise;
                (!property::is_convex(&self.pairs(ids), is_clockwise)).then_some(0)
            }
            _ => {
                let span = bounds.span(ids, self.repeat, self.env);
                // With no bounds to count them by, the vertices are those that the edges name.
                let named =
                    || HashSet::<&i128>::from_iter(row.iter().chain(self.numbers(ids[1]))).len();
                let vertices =
                    span.map_or_else(|| named().max(1) as i128, |(low, high)| high - low + 1);
                property::first_bad_edge(&self.pairs(ids), vertices, property)
            }
        }
    }
}
