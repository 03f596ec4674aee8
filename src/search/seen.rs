//! The inputs that a search has had, in bounded memory.

use std::collections::HashSet;

/// This many are kept exactly. Later ones go to a Bloom filter, which now and then takes a new input
/// for an old one (1 in a million, after 3 million), and never an old one for a new.
const MAX_EXACT: usize = 200_000;
const FILTER_BITS: u64 = 1 << 27;
const PROBES: u64 = 7;

#[derive(Default)]
pub struct Seen {
    exact: HashSet<u128>,
    filter: Vec<u64>,
}

fn bits(hash: u128) -> impl Iterator<Item = (usize, u64)> {
    let (start, step) = (hash as u64, (hash >> 64) as u64 | 1);
    let places = (0..PROBES).map(move |n| start.wrapping_add(n.wrapping_mul(step)) % FILTER_BITS);
    places.map(|place| ((place / 64) as usize, 1 << (place % 64)))
}

impl Seen {
    pub fn has(&self, hash: u128) -> bool {
        self.exact.contains(&hash)
            || (!self.is_exact() && bits(hash).all(|(word, bit)| self.filter[word] & bit != 0))
    }

    /// Whether the input is new.
    pub fn insert(&mut self, hash: u128) -> bool {
        if self.exact.len() < MAX_EXACT {
            return self.exact.insert(hash);
        }
        let is_new = !self.has(hash);
        self.filter.resize((FILTER_BITS / 64) as usize, 0);
        bits(hash).for_each(|(word, bit)| self.filter[word] |= bit);
        is_new
    }

    /// Whether no input can have been mistaken for another.
    pub fn is_exact(&self) -> bool {
        self.filter.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Hasher;

    #[test]
    fn nothing_is_forgotten_when_the_exact_set_is_full() {
        let hashes = || (0..MAX_EXACT + 5000).map(|n| Hasher::of(&n.to_le_bytes()));
        let mut seen = Seen::default();
        assert!(hashes().all(|hash| seen.insert(hash)));
        assert!(hashes().all(|hash| seen.has(hash)));
        assert_eq!((seen.exact.len(), seen.is_exact()), (MAX_EXACT, false));
    }
}
