//! Headings such as `Case #2:`, by which a test's output depends on its place in the input.

use crate::model::text;

/// How a heading starts. The first is by far the commonest.
const STARTS: [&str; 4] = ["case", "test", "scenario", "data set"];

fn starts_with(line: &[u8], start: &str) -> bool {
    line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
}

/// Whether the line starts with `Case`. The other starts are too often plain answers to count by.
pub fn is_heading(line: &[u8]) -> bool {
    starts_with(line, STARTS[0])
}

/// An answer's words, less the numbers in headings such as `Case #2:`, which count the tests.
pub fn unnumbered(answer: &[u8]) -> Vec<&[u8]> {
    let mut words = Vec::from_iter(text::tokens(answer));
    let ends = STARTS.map(|start| start.rsplit(' ').next().unwrap_or(start).as_bytes());
    let is_heading = |word: &[u8]| ends.iter().any(|end| word.eq_ignore_ascii_case(end));
    words.dedup_by(|word, before| {
        is_heading(before) && word.iter().any(u8::is_ascii_digit) && {
            *before = b"";
            true
        }
    });
    words
}

/// An output's heading, such as `Case #1:`, with the number that it would have as test `number`.
pub fn renumbered(output: &[u8], number: usize) -> Vec<u8> {
    let start = output.iter().position(u8::is_ascii_digit).filter(|&at| output[at] == b'1');
    let is_heading = |at: &usize| {
        let words = output[..*at].trim_ascii();
        words.len() < 16 && STARTS.iter().any(|start| starts_with(words, start))
    };
    match start.filter(is_heading) {
        Some(at) => {
            [&output[..at], number.to_string().as_bytes(), &output[at + 1..], b"\n"].concat()
        }
        None => [output, b"\n"].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_of_tests_are_no_part_of_their_answers() {
        let together = unnumbered(b"Case #1: 5\nCase #2: 7\n");
        assert_eq!(together, unnumbered(b"Case #1: 5\nCase #1: 7\n"));
        assert_ne!(together, unnumbered(b"Case #1: 5\nCase #1: 8\n"));
    }

    #[test]
    fn only_a_heading_is_renumbered() {
        assert_eq!(renumbered(b"Case #1: 1", 12), b"Case #12: 1\n");
        assert_eq!(renumbered(b"YES 1", 12), b"YES 1\n");
    }
}
