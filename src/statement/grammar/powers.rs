//! Numbers that may be powers. Copying a page turns 10^5 into `105`, and 2^31 into `231`.

use super::tokens::Token;
use super::vocabulary::{Source, Vocabulary};
use crate::statement::tree::Doubt;

/// The other reading of the number at `at`, if it has one.
pub fn doubt(tokens: &[Token], at: usize, vocabulary: &Vocabulary) -> Option<Doubt> {
    let text = tokens[at].text.as_str();
    let key =
        |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", |token| token.key.as_str());
    let (before, after) = (key(at.checked_sub(1)), [key(Some(at + 1)), key(Some(at + 2))]);
    let (base, exponent) = match (text.strip_prefix("10"), text.strip_prefix('2')) {
        (Some(exponent), _) => (10, exponent),
        (_, exponent) => (2, exponent?),
    };
    let exponent: i128 = exponent.parse().ok().filter(|_| !exponent.starts_with('0'))?;
    let is_possible = match base {
        10 => matches!(exponent, 2..=18 | 100 | 1000 | 10_000 | 100_000),
        _ => matches!(exponent, 10..=64),
    };
    if !is_possible || before == "^" || after[0] == "^" {
        return None;
    }
    // Nobody writes 210 as `2*105`.
    let is_scaled = base == 10
        && before == "*"
        && key(at.checked_sub(2)).parse::<f64>().is_ok_and(|factor| factor < 100.0);
    let is_likely_power = match vocabulary.source {
        Source::Spec => is_scaled.then_some(true)?,
        Source::Statement { has_superscripts, has_lost_subscripts } => {
            let is_damaged = !has_superscripts || has_lost_subscripts;
            let is_usual = match base {
                10 => exponent > 2,
                _ => {
                    matches!(exponent, 29..=32 | 60..=64)
                        || after == ["-", "1"]
                        || (before == "<" && !matches!(exponent, 40 | 50 | 55 | 56))
                }
            };
            is_scaled || vocabulary.powers.contains(text) || (is_damaged && is_usual)
        }
    };
    Some(Doubt { written: text.parse().ok()?, base, exponent, is_likely_power })
}
