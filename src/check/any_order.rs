//! Compares lines, or tokens, whose order does not count.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::{number, tokens};
use crate::model::{Comparison, Layout, text};

/// A line or token that has no partner on the other side.
pub enum Unmatched<'a> {
    InAnswer(&'a [u8]),
    InOutput(&'a [u8]),
}

/// Puts tokens that count as the same next to each other.
fn token_order(how: Comparison, a: &[u8], b: &[u8]) -> Ordering {
    let value = |token| how.tolerance.and_then(|_| number::parse(token));
    match (value(a), value(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) if how.ignore_case => {
            a.iter().map(u8::to_ascii_lowercase).cmp(b.iter().map(u8::to_ascii_lowercase))
        }
        (None, None) => a.cmp(b),
    }
}

/// The first result of `order` on two items' tokens that is not `Equal`. The shorter is less.
fn by_tokens(a: &[u8], b: &[u8], order: impl Fn(&[u8], &[u8]) -> Ordering) -> Ordering {
    let (mut a, mut b) = (text::tokens(a), text::tokens(b));
    loop {
        match (a.next(), b.next()) {
            (Some(a), Some(b)) => match order(a, b) {
                Ordering::Equal => {}
                other => return other,
            },
            (a, b) => return a.is_some().cmp(&b.is_some()),
        }
    }
}

fn item_order(how: Comparison, a: &[u8], b: &[u8]) -> Ordering {
    by_tokens(a, b, |a, b| token_order(how, a, b))
}

fn are_same(how: Comparison, answer: &[u8], output: &[u8]) -> bool {
    let order = |a: &[u8], o: &[u8]| true.cmp(&tokens::are_same(how, a, o));
    by_tokens(answer, output, order).is_eq()
}

fn sorted_items(how: Comparison, bytes: &[u8]) -> VecDeque<&[u8]> {
    let mut items: Vec<&[u8]> = if how.layout == Layout::AnyOrder {
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        lines.filter(|line| text::tokens(line).next().is_some()).collect()
    } else {
        text::tokens(bytes).collect()
    };
    items.sort_by(|a, b| item_order(how, a, b));
    items.into()
}

/// Pairs the items off from the least. With a tolerance, an item's partner need not be the least
/// of the other side: `0.99 5` and `1.01 2` sort the other way round from `1 2` and `1 5`.
pub fn unmatched<'a>(how: Comparison, answer: &'a [u8], output: &'a [u8]) -> Option<Unmatched<'a>> {
    let (mut answer, mut output) = (sorted_items(how, answer), sorted_items(how, output));
    loop {
        let (a, o) = match (answer.front(), output.front()) {
            (Some(&a), Some(&o)) => (a, o),
            (Some(a), None) => return Some(Unmatched::InAnswer(a)),
            (None, o) => return o.map(|o| Unmatched::InOutput(o)),
        };
        let (in_answer, in_output) = if item_order(how, a, o).is_le() {
            let Some(at) = output.iter().position(|o| are_same(how, a, o)) else {
                return Some(Unmatched::InAnswer(a));
            };
            (0, at)
        } else {
            let Some(at) = answer.iter().position(|a| are_same(how, a, o)) else {
                return Some(Unmatched::InOutput(o));
            };
            (at, 0)
        };
        answer.remove(in_answer);
        output.remove(in_output);
    }
}
