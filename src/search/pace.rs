//! Learns on which inputs the reference is too slow, so that a search does not spend its time waiting.
//!
//! A brute force is slow on everything above some size, and a faulty one hangs here and there. Counts
//! tell the two apart: a size is slow only while few inputs that large have been answered. Inputs at
//! or above a slow size are still asked about now and then, so no input turns checking off for good.

use std::collections::BTreeMap;

use crate::model::text::is_space;

/// A size is slow if it has had a timeout for every this many answers.
const ANSWERS_PER_TIMEOUT: u64 = 8;
/// A timeout on one of the largest inputs takes as long as this many others.
const LONG_WAIT: u64 = 5;
/// Until this many inputs are answered, more timeouts are put up with.
const FEW_ANSWERS: u64 = 20;

/// The numbers of bits in an input's count of values and letters, and in its greatest number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    length: u32,
    magnitude: u32,
}

impl Size {
    pub fn of(input: &[u8]) -> Self {
        let (mut length, mut greatest) = (0_u64, 0_u64);
        for word in input.split(|&byte| is_space(byte)) {
            let digits = word.strip_prefix(b"-").unwrap_or(word);
            let whole = digits.split(|&byte| byte == b'.').next().unwrap_or_default();
            if (1..20).contains(&whole.len()) && whole.iter().all(u8::is_ascii_digit) {
                let value =
                    whole.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
                (length, greatest) = (length + 1, greatest.max(value));
            } else {
                length += word.len() as u64;
            }
        }
        let bits = |value: u64| u64::BITS - value.leading_zeros();
        Self { length: bits(length), magnitude: bits(greatest) }
    }

    /// Whether any brute force should cope with it.
    pub fn is_tiny(self) -> bool {
        self.length <= 4 && self.magnitude <= 4
    }

    /// At most how many digits a sum of products of two of its numbers has.
    pub fn digits_of_products(self) -> usize {
        (2 * self.magnitude + self.length) as usize * 3 / 10 + 1
    }

    /// Whether it is quick to edit and to run.
    pub fn is_small(self) -> bool {
        self.length <= 9
    }

    fn is_at_least(self, other: Self) -> bool {
        self.length >= other.length && self.magnitude >= other.magnitude
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forecast {
    Quick,
    /// It may be too slow, which is worth finding out.
    Unknown,
    /// It is likely too slow, and enough time has gone on such inputs.
    Slow,
}

#[derive(Default)]
pub struct Pace {
    answers: BTreeMap<Size, u64>,
    timeouts: BTreeMap<Size, u64>,
    slow: Vec<Size>,
    answered: u64,
    /// The time lost to timeouts, in those of a small input.
    waited: u64,
}

impl Pace {
    pub fn forecast(&self, size: Size, runs: u64) -> Forecast {
        if !self.slow.iter().any(|&slow| size.is_at_least(slow)) {
            let is_known = self.answers.range(size..).any(|(other, _)| other.is_at_least(size));
            return if is_known { Forecast::Quick } else { Forecast::Unknown };
        }
        let at_first = if self.answered < FEW_ANSWERS { 10 } else { 3 };
        let allowance = at_first + u64::from((1 + runs / 250).ilog2());
        if self.waited < allowance { Forecast::Unknown } else { Forecast::Slow }
    }

    pub fn add_answer(&mut self, size: Size) {
        *self.answers.entry(size).or_default() += 1;
        self.answered += 1;
        if self.slow.iter().any(|&slow| size.is_at_least(slow)) {
            self.find_slow_sizes();
        }
    }

    pub fn add_timeout(&mut self, size: Size, is_long: bool) {
        *self.timeouts.entry(size).or_default() += 1;
        self.waited += if is_long { LONG_WAIT } else { 1 };
        self.find_slow_sizes();
    }

    fn find_slow_sizes(&mut self) {
        let answered_from = |size: Size| -> u64 {
            let larger = self.answers.iter().filter(|(other, _)| other.is_at_least(size));
            larger.map(|(_, count)| count).sum()
        };
        let is_slow =
            |(size, count): &(&Size, &u64)| **count * ANSWERS_PER_TIMEOUT > answered_from(**size);
        self.slow = self.timeouts.iter().filter(is_slow).map(|(size, _)| *size).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(input: &str) -> Size {
        Size::of(input.as_bytes())
    }

    #[test]
    fn a_size_counts_values_and_letters_and_finds_the_greatest_number() {
        assert_eq!(size("3\n-9 2.75 1\n"), Size { length: 3, magnitude: 4 });
        assert_eq!(size("abcdefgh\n"), Size { length: 4, magnitude: 0 });
    }

    #[test]
    fn one_hang_is_outweighed_and_a_slow_size_is_tried_again_later() {
        let mut pace = Pace::default();
        pace.add_timeout(size("4 2"), false);
        assert_eq!(pace.forecast(size("100 100"), 5), Forecast::Unknown);
        (0..30).for_each(|_| pace.add_answer(size("100 100")));
        (0..2).for_each(|_| pace.add_timeout(size("90000 1"), false));
        assert_eq!(pace.forecast(size("50 2"), 40), Forecast::Quick);
        assert_eq!(pace.forecast(size("900 2"), 40), Forecast::Unknown);
        assert_eq!(pace.forecast(size("900000 2"), 40), Forecast::Slow);
        assert_eq!(pace.forecast(size("900000 2"), 400), Forecast::Unknown);
    }
}
