//! Looks for an answer's tokens among the prompts and labels of an output.

use super::tokens;
use crate::model::{Comparison, text};

/// A token without a label before it or punctuation round it: the `3` of `sum=3.` and of `(3)`.
/// A sign stays, and so do all of `3.5`, `1,300` and `12:30`.
fn value_in(token: &[u8]) -> &[u8] {
    let ends_label = |&at: &usize| match token[at] {
        b':' => !token[..at].last().is_some_and(u8::is_ascii_digit),
        byte => b"=>?".contains(&byte) && at + 1 < token.len(),
    };
    let mut value = &token[(0..token.len()).rfind(ends_label).map_or(0, |at| at + 1)..];
    while let [b'(' | b'[' | b'"' | b'\'' | b'$', rest @ ..] = value {
        value = rest;
    }
    while let [rest @ .., b'.' | b',' | b';' | b'!' | b')' | b']' | b'"' | b'\''] = value {
        value = rest;
    }
    value
}

/// Where the first of the answer's tokens is that the output lacks, and where in the output the
/// search for it began.
pub fn first_missing(how: Comparison, answer: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    let (mut printed, mut searched_from) = (text::tokens(output), 0);
    for wanted in text::tokens(answer) {
        // In a row of a grid such as `#..`, punctuation is the answer itself.
        let is_value = wanted.iter().any(u8::is_ascii_alphanumeric);
        let is_it = |token: &&[u8]| {
            tokens::are_same(how, wanted, token)
                || (is_value && tokens::are_same(how, wanted, value_in(token)))
        };
        match printed.find(is_it) {
            Some(found) => searched_from = tokens::offset(output, found) + found.len(),
            None => return Some((tokens::offset(answer, wanted), searched_from)),
        }
    }
    None
}

/// Whether the answer's numbers are the last that the output has. If they are not, `contains` may
/// have found them in an echo of the input, or in a prompt.
pub fn ends_with_numbers_of(how: Comparison, answer: &[u8], output: &[u8]) -> bool {
    fn numbers(text: &[u8]) -> Vec<&[u8]> {
        let is_number =
            |value: &&[u8]| str::from_utf8(value).is_ok_and(|it| it.parse::<f64>().is_ok());
        text::tokens(text).map(value_in).filter(is_number).collect()
    }
    let (wanted, printed) = (numbers(answer), numbers(output));
    wanted
        .iter()
        .rev()
        .zip(printed.iter().rev())
        .all(|(one, other)| tokens::are_same(how, one, other))
}
