//! Spots the answers by which a reference shows that an input is none of the problem's.
//!
//! A right program takes the statement's promises on trust. Told that "an answer exists" and given an
//! input with none, it falls through its loop and prints nothing, or prints the `10**18` that stood
//! for infinity. A solver that does otherwise there has no bug.

use super::pace::Size;
use crate::model::{Test, text};

const NO_VALUE: [&str; 5] = ["inf", "-inf", "infinity", "nan", "none"];
/// A round number of this many digits is taken for infinity, unless the input has large numbers too.
const INFINITE_DIGITS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Oddity {
    #[error("the reference printed nothing, unlike on any sample")]
    Empty,
    #[error("the reference printed what looks like its value for no answer")]
    NoValue,
}

/// The oddities that no sample's answer has.
pub struct Implausible(Vec<Oddity>);

impl Implausible {
    pub fn learn(samples: &[Test]) -> Self {
        let answers = Vec::from_iter(samples.iter().filter_map(|test| test.answer.as_ref()));
        let is_unseen = |oddity: &Oddity| {
            !answers.is_empty() && answers.iter().all(|it| oddity_of(it, 0) != Some(*oddity))
        };
        Self([Oddity::Empty, Oddity::NoValue].into_iter().filter(is_unseen).collect())
    }

    pub fn oddity(&self, test: &Test) -> Option<Oddity> {
        let oddity = oddity_of(test.answer.as_ref()?, Size::of(&test.input).digits_of_products());
        oddity.filter(|oddity| self.0.contains(oddity))
    }
}

/// A number of `usual_digits` is never odd.
fn oddity_of(answer: &[u8], usual_digits: usize) -> Option<Oddity> {
    let mut words = text::tokens(answer).peekable();
    if words.peek().is_none() {
        return Some(Oddity::Empty);
    }
    let is_no_value = |word: &[u8]| {
        NO_VALUE.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
            || (word.len() > usual_digits && is_round_and_huge(word))
    };
    words.any(is_no_value).then_some(Oddity::NoValue)
}

/// Such as `2000000001` or `-1000000000000000000`.
fn is_round_and_huge(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let [b'1'..=b'9', zeros @ .., b'0' | b'1'] = digits else { return false };
    digits.len() >= INFINITE_DIGITS && zeros.iter().all(|&digit| digit == b'0')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(input: &str, answer: &str) -> Test {
        Test { input: input.into(), answer: Some(answer.into()), ..Test::default() }
    }

    #[test]
    fn an_answer_is_odd_only_if_no_sample_has_its_like() {
        let plain = Implausible::learn(&[test("2 3", "9\n")]);
        for (input, answer, oddity) in [
            ("2 2", " \n", Some(Oddity::Empty)),
            ("2 2", "3\ninf\n", Some(Oddity::NoValue)),
            ("2 2", "2000000001\n", Some(Oddity::NoValue)),
            ("2 512", "0 1000000000000000000\n", Some(Oddity::NoValue)),
            ("2 2", "1000000006\n", None),
            ("2 40", "1099511627776\n", None),
            ("1000000000 2", "2000000000\n", None),
        ] {
            assert_eq!(plain.oddity(&test(input, answer)), oddity, "{answer}");
        }
        let odd = Implausible::learn(&[test("0", ""), test("12", "1000000000000")]);
        assert_eq!([odd.oddity(&test("1", "")), odd.oddity(&test("9", "1000000000"))], [None; 2]);
        assert_eq!(Implausible::learn(&[]).oddity(&test("1", "")), None);
    }
}
