//! Finds which test failed, where an input has several: after their count, or before a line of zeros.

use super::headings::is_heading;
use crate::model::report::Subtest;
use crate::model::text::{self, tokens};

/// How many lines a test may have beside those that a number on its first line counts.
const MAX_FIXED_LINES: usize = 3;

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).collect()
}

fn number(token: &[u8]) -> Option<usize> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

/// Where each of `count` tests starts and the last ends, if `length` of their first lines divides
/// all the lines into that many, each starting with as many tokens as the first.
fn split(
    lines: &[&[u8]],
    count: usize,
    length: impl Fn(&[u8]) -> Option<usize>,
) -> Option<Vec<usize>> {
    let (mut starts, width) = (vec![0_usize], tokens(lines.first()?).count());
    for test in 0..count {
        let first = lines.get(starts[test]).filter(|line| tokens(line).count() == width)?;
        starts.push(starts[test].checked_add(length(first).filter(|&length| length > 0)?)?);
    }
    (starts[count] == lines.len()).then_some(starts)
}

/// The one way to divide the lines, if only one of the usual layouts fits.
fn starts_of_tests(lines: &[&[u8]], count: usize) -> Option<Vec<usize>> {
    let mut found = Vec::from_iter(split(lines, count, |_| Some(lines.len() / count)));
    for place in 0..3 {
        for fixed in 0..=MAX_FIXED_LINES {
            let counted = |first: &[u8]| number(tokens(first).nth(place)?)?.checked_add(fixed);
            found.extend(split(lines, count, counted));
        }
    }
    found.dedup();
    if found.len() == 1 { found.pop() } else { None }
}

/// The test, from 0, that the answer's line of this index belongs to.
fn test_of_line(answer: &[&[u8]], count: usize, line: usize) -> Option<usize> {
    if answer.iter().filter(|it| is_heading(it)).count() == count {
        return answer.get(..=line)?.iter().filter(|it| is_heading(it)).count().checked_sub(1);
    }
    (answer.len() == count && line < count).then_some(line)
}

/// `offset` is where the output first differs from the answer, in the answer.
pub fn failing(input: &[u8], answer: &[u8], offset: usize) -> Option<Subtest> {
    let start_of_line = memchr::memrchr(b'\n', &answer[..offset]).unwrap_or(0);
    let (line, input, answer) =
        (lines(&answer[..start_of_line]).len(), lines(input), lines(answer));
    let among = |body: &[&[u8]], count: usize| {
        let index = test_of_line(&answer, count, line).filter(|_| count > 1)?;
        let starts = starts_of_tests(body, count)?;
        let input = text::excerpt(&body[starts[index]..starts[index + 1]].join(&b'\n'));
        Some(Subtest { number: index + 1, of: count, input })
    };
    let after_count = || among(&input[1..], number(input[0].trim_ascii())?);
    let (last, body) = input.split_last()?;
    let before_zeros = || {
        let headings = answer.iter().filter(|line| is_heading(line)).count();
        let is_end = tokens(last).all(|token| token == b"0");
        among(body, if headings > 0 { headings } else { answer.len() }).filter(|_| is_end)
    };
    after_count().or_else(before_zeros)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(input: &str, answer: &str, at: &str) -> Option<(usize, String)> {
        let found = failing(input.as_bytes(), answer.as_bytes(), answer.find(at).unwrap());
        found.map(|test| (test.number, test.input))
    }

    #[test]
    fn finds_the_test_in_the_usual_layouts() {
        let second = |input: &str| Some((2, input.to_owned()));
        assert_eq!(shown("3\n1 2\n3 4\n5 6\n", "a\nb\nc\n", "b"), second("3 4"));
        assert_eq!(shown("2\n1\n7\n3\n7 8 9\n", "a\nb\n", "b"), second("3\n7 8 9"));
        assert_eq!(shown("2\n9 1\n1 2\n\n8 2\n1 2\n2 3\n", "a\nb\n", "b"), second("8 2\n1 2\n2 3"));
        assert_eq!(shown("2\n5\n6\n", "Case 1:\nx\ny\nCase 2:\nz\n", "z"), second("6"));
        assert_eq!(shown("1 2\n3 4\n5 6\n0 0\n", "a\nb\nc\n", "b"), second("3 4"));
        assert_eq!(shown("1\n7\n3\n7 8 9\n0\n", "a\nb\n", "b"), second("3\n7 8 9"));
    }

    #[test]
    fn says_nothing_where_the_layout_is_not_plain() {
        assert_eq!(shown("3\n1 2 3\n", "a\nb\nc\n", "b"), None);
        assert_eq!(shown("2\n5\n6\n", "YES\n1\nNO\n", "NO"), None);
        assert_eq!(shown("2\n3\n1\n1\n3\n1\n7\n", "a\nb\n", "b"), None);
    }
}
