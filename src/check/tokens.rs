//! The words of an output, and when two of them count as the same.

use super::number;
use crate::model::Comparison;

/// Where `part`, which is a slice of `whole`, starts in it.
pub fn offset(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

pub fn are_same(how: Comparison, answer: &[u8], output: &[u8]) -> bool {
    if answer == output {
        return true;
    }
    match how.tolerance.and_then(|tolerance| Some((tolerance, number::parse(answer)?))) {
        Some((tolerance, a)) => {
            number::parse(output).is_some_and(|o| number::is_within(tolerance, a, o))
        }
        None => how.ignore_case && answer.eq_ignore_ascii_case(output),
    }
}
