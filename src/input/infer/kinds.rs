//! Settles whether each value is an integer, a decimal or a string.

use crate::input::document::{Document, Event};
use crate::input::expr::{Expr, Id, Values};
use crate::input::read::parse_written;
use crate::input::spec::{INTEGER, InputSpec, Kind, Relation, Test};

/// An integer with more digits is kept as a string.
const MAX_DIGITS: usize = 20;

/// Gives a kind to each variable that has none, from the rules and from `documents`, in which such
/// values were read as words. Gives the integers that may yet turn out to be strings of digits.
pub fn settle(spec: &mut InputSpec, documents: &[Document]) -> Vec<Id> {
    let mut unsure = Vec::new();
    for id in spec.ids().filter(|&id| spec.kind(id) == Kind::Unknown).collect::<Vec<_>>() {
        let words = || documents.iter().flat_map(|document| &document.texts[id]);
        let places = words().try_fold(0, |most, word| Some(most.max(parse_written(word)?.1)));
        let is_plain = |word: &Vec<u8>| {
            word.contains(&b'.') || (word.len() <= MAX_DIGITS && !matches!(word[..], [b'0', _, ..]))
        };
        let sides = || {
            spec.rules.iter().flat_map(|rule| match &rule.test {
                Test::Compare(left, _, right) | Test::Sum(left, _, right) => vec![left, right],
                _ => Vec::new(),
            })
        };
        let number = Kind::Number { places: places.unwrap_or(0) };
        spec.variables[id].kind = if sides().any(|side| side.bare_ids().contains(&id)) {
            number
        } else if places.is_none() || !words().all(is_plain) {
            Kind::Text
        } else if sides().any(|side| side.mentions(id)) {
            let is_signed = words().any(|word| word[0] == b'-') || places > Some(0);
            if is_signed || is_magnitude(spec, id) { number } else { Kind::Text }
        } else {
            unsure.extend((number == INTEGER).then_some(id));
            if words().next().is_none() && spec.variables[id].name.eq_ignore_ascii_case("s") {
                Kind::Text
            } else {
                number
            }
        };
    }
    unsure.retain(|&id| spec.kind(id) == INTEGER);
    unsure
}

/// Whether `|x|` is more likely a number's magnitude than a string's length.
fn is_magnitude(spec: &InputSpec, id: Id) -> bool {
    let length = Expr::length(id);
    let has_lower_bound = spec.rules.iter().any(|rule| {
        matches!(&rule.test, Test::Compare(low, _, right) if *right == length && *low != Expr::Number(0))
            || matches!(&rule.test, Test::Compare(left, Relation::Equal, _) if *left == length)
    });
    !has_lower_bound && !spec.variables[id].name.starts_with(['s', 'S', 't', 'T'])
}

/// Whether a column of integers is really one of strings, such as the rows of a grid of digits.
pub fn is_digit_string(spec: &InputSpec, documents: &[Document], id: Id) -> bool {
    let values = || documents.iter().flat_map(|document| &document.numbers[id]);
    let length = |value: i128| i128::from(value.checked_ilog10().unwrap_or(0)) + 1;
    let longest = values().map(|&value| length(value)).max().unwrap_or(0);
    if longest < 2 || values().any(|&value| value < 0) {
        return false;
    }
    let is_binary = values().all(|value| value.to_string().bytes().all(|digit| digit <= b'1'));
    if is_binary && values().any(|value| value.to_string().matches('1').count() >= 3) {
        return true;
    }
    let mut lengths: Vec<Id> =
        (0..id).filter(|&other| spec.kind(other) == INTEGER && spec.sees(id, other)).collect();
    for document in documents {
        document.for_each(spec, |event, env| {
            if let Event::Value(seen, at) = event
                && seen == id
            {
                lengths.retain(|&other| env.get(other) == Some(length(document.numbers[id][at])));
            }
        });
    }
    let varies = values().any(|&value| length(value) < longest);
    !lengths.is_empty() && longest >= 3 && (varies || is_binary || values().count() >= 3)
}
