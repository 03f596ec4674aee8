//! Stable sorting that is quick to compile.
//!
//! Each call of the standard `sort_by`, and each `collect` into a `BTreeSet` or `BTreeMap`, compiles
//! a whole sort of its own. These share one, which sorts positions. Code that sorts much, or often,
//! should still use the standard ones.

use std::cmp::Ordering;
use std::collections::HashMap;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Calls `key` once for each item.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_to_sort(self.len(), &|a, b| compare(&self[a], &self[b]));
        for (a, b) in swaps {
            self.swap(a, b);
        }
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        for (a, b) in swaps_to_sort(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

/// The items in order, each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order_by(T::cmp);
    items.dedup();
    items
}

/// The middle item, or the greater of the two.
pub fn median<T: Ord + Default>(items: impl IntoIterator<Item = T>) -> T {
    let mut items = Vec::from_iter(items);
    items.order_by(T::cmp);
    items.drain(items.len() / 2..).next().unwrap_or_default()
}

/// The items by their keys, which come in the order that they were first seen.
pub fn grouped<'k, T>(items: impl IntoIterator<Item = (&'k str, T)>) -> Vec<(&'k str, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(&str, Vec<T>)>::new(), HashMap::new());
    for (key, item) in items {
        let place = *places.entry(key).or_insert(groups.len());
        groups.extend((place == groups.len()).then(|| (key, Vec::new())));
        groups[place].1.push(item);
    }
    groups
}

fn swaps_to_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    // For each position, where its item is now.
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..count {
        // The item that was at `start` is carried round its cycle, to the place that wants it.
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swaps.push((at, source));
            at = source;
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(items: Vec<(u8, u8)>) {
            let [mut wanted, mut by_key, mut compared] = [0; 3].map(|_| items.clone());
            wanted.sort_by_key(|item| item.0 % 8);
            by_key.order_by_key(|item| item.0 % 8);
            compared.order_by(|a, b| (a.0 % 8).cmp(&(b.0 % 8)));
            assert_eq!([&by_key, &compared], [&wanted; 2]);
            let set = std::collections::BTreeSet::from_iter(items.clone());
            assert_eq!(distinct(items), Vec::from_iter(set));
        }
    }
}
