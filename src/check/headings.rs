//! Headings such as `Case #2:`, by which a test's output depends on its place in the input.

use crate::model::text::is_space;

/// An answer's words, less the numbers in headings such as `Case #2:`, which count the tests.
pub fn unnumbered(answer: &[u8]) -> Vec<&[u8]> {
    let mut words: Vec<&[u8]> =
        answer.split(|&byte| is_space(byte)).filter(|it| !it.is_empty()).collect();
    let is_heading = |word: &[u8]| {
        ["case", "test", "scenario", "set"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
    };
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
        let words = output[..*at].trim_ascii().to_ascii_lowercase();
        words.len() < 16
            && [&b"case"[..], b"test", b"scenario", b"data set"]
                .iter()
                .any(|it| words.starts_with(it))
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
