//! The built-in comparisons.

use super::any_order::{self, Unmatched};
use super::result::CheckResult;
use super::{contains, diff, number, tokens};
use crate::model::text::{self, is_space};
use crate::model::{Comparison, Layout};

const ONLY_LETTER_CASE: &str = "; only letter case differs (see --ignore-case)";

/// What is compared with what, which decides how a difference is worded.
#[derive(Clone, Copy)]
pub enum Sides {
    AnswerAndOutput,
    /// Neither is the expected one.
    TwoOutputs,
}

pub fn compare(mut how: Comparison, sides: Sides, answer: &[u8], output: &[u8]) -> CheckResult {
    if let (Layout::Contains, Sides::TwoOutputs) = (how.layout, sides) {
        // Each must contain the other, or an empty output would agree with any.
        how.layout = Layout::Tokens;
    }
    let same = std::ptr::eq(answer, output);
    let difference = if same { None } else { first_difference(how, answer, output) };
    let Some((in_answer, in_output)) = difference else {
        return CheckResult::Right(String::new());
    };
    let places = [(answer, in_answer), (output, in_output)];
    if how.layout.is_in_step() {
        let why = why_in_step(how, sides, places);
        return CheckResult::Wrong { why, diff: diff::around(places[0], places[1]) };
    }
    let mut why = why_unmatched(how.layout, sides, places);
    if first_difference(Comparison { ignore_case: true, ..how }, answer, output).is_none() {
        why += ONLY_LETTER_CASE;
    }
    CheckResult::wrong(why)
}

/// A file, and the offset of the difference in it.
type Place<'a> = (&'a [u8], usize);

fn why_unmatched(layout: Layout, sides: Sides, [answer, output]: [Place; 2]) -> String {
    let item = |(bytes, at): Place| {
        let line = bytes[at..].split(|&byte| byte == b'\n').next().unwrap_or_default();
        let item = if layout == Layout::AnyOrder { line.trim_ascii() } else { token(line) };
        (text::brief(item, 48), text::position(bytes, at))
    };
    let other = if let Sides::TwoOutputs = sides { "that" } else { "the answer" };
    let ((missing, (its_line, _)), (extra, (line, column))) = (item(answer), item(output));
    match layout {
        Layout::Contains if output.1 == 0 => {
            format!("expected `{missing}` somewhere in the output")
        }
        Layout::Contains => {
            format!("expected `{missing}` somewhere after line {line}, column {column}")
        }
        _ if missing.is_empty() => {
            format!(
                "line {line}, column {column}: got `{extra}`, which {other} has fewer times or never"
            )
        }
        _ => format!("`{missing}` is missing, which {other} has on line {its_line}"),
    }
}

fn why_in_step(how: Comparison, sides: Sides, places: [Place; 2]) -> String {
    let [(answer, in_answer), (output, in_output)] = places;
    let (line, column) = text::position(output, in_output);
    let (expected, got) = (describe(&answer[in_answer..]), describe(&output[in_output..]));
    let mut why = match sides {
        Sides::AnswerAndOutput => {
            format!("line {line}, column {column}: expected {expected}, got {got}")
        }
        Sides::TwoOutputs => {
            format!("line {line}, column {column}: that has {expected}, this has {got}")
        }
    };
    let passes = |how| first_difference(how, answer, output).is_none();
    let loose = Comparison { layout: Layout::Tokens, ..how };
    let unspaced = |bytes| <[u8]>::iter(bytes).filter(|&&byte| !is_space(byte));
    let tokens = [&answer[in_answer..], &output[in_output..]].map(token);
    if passes(Comparison { ignore_case: true, ..how }) {
        why += ONLY_LETTER_CASE;
    } else if passes(loose) || unspaced(answer).eq(unspaced(output)) {
        why += "; only white space differs";
    } else if passes(Comparison { ignore_case: true, ..loose }) {
        why += "; only letter case and white space differ";
    } else if let [Some(a), Some(b)] = tokens.map(number::parse) {
        let fractional = tokens.iter().any(|token| token.contains(&b'.'));
        if how.tolerance.is_some() {
            let (absolute, relative) = ((a - b).abs(), ((a - b) / a).abs());
            why +=
                &format!(", which is off by {absolute:.1e} absolute and {relative:.1e} relative");
        } else if fractional && (a - b).abs() <= 1e-4 * a.abs().max(1.0) {
            why += "; the numbers are close (see --checker float:1e-6)";
        }
    }
    why
}

fn token(rest: &[u8]) -> &[u8] {
    &rest[..rest.iter().position(|&byte| is_space(byte)).unwrap_or(rest.len())]
}

fn blanks(rest: &[u8]) -> &[u8] {
    &rest[..rest.iter().position(|&byte| !is_space(byte)).unwrap_or(rest.len())]
}

fn describe(rest: &[u8]) -> String {
    match rest {
        [] => "the end of the output".into(),
        [b'\n', ..] => "the end of the line".into(),
        [b' ', ..] => "a space".into(),
        [first, ..] if is_space(*first) => format!("`{}`", text::brief([*first], 1)),
        _ => format!("`{}`", text::brief(token(rest), 32)),
    }
}

/// How many bytes are the same at the start of both.
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 1024;
    let blocks = if a.len() < BLOCK || a[..16] != *b.get(..16).unwrap_or_default() {
        0
    } else {
        a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count()
    };
    let same = blocks * BLOCK;
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

/// Where the first difference that matters is, in the answer and in the output. Where order does not
/// count, it is on one side only, and the other offset is that side's end.
pub fn first_difference(how: Comparison, answer: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    match how.layout {
        Layout::Contains => contains::first_missing(how, answer, output),
        Layout::AnyOrder | Layout::AnyOrderTokens => {
            difference_in_step(Comparison { layout: Layout::Lines, ..how }, answer, output)?;
            Some(match any_order::unmatched(how, answer, output)? {
                Unmatched::InAnswer(item) => (tokens::offset(answer, item), output.len()),
                Unmatched::InOutput(item) => (answer.len(), tokens::offset(output, item)),
            })
        }
        _ => difference_in_step(how, answer, output),
    }
}

fn difference_in_step(how: Comparison, answer: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    let (mut a, mut o) = (0, 0);
    loop {
        // Identical stretches are passed at memory speed, up to the end of their last whole token.
        let same = common_prefix(&answer[a..], &output[o..]);
        if a + same == answer.len() && o + same == output.len() {
            return None;
        }
        let stretch = &answer[a..a + same];
        let last_gap = stretch.iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
        let passed =
            stretch[..last_gap].iter().rposition(|&byte| !is_space(byte)).map_or(0, |at| at + 1);
        (a, o) = (a + passed, o + passed);

        let (gap_a, gap_o) = (blanks(&answer[a..]), blanks(&output[o..]));
        let (token_a, token_o) =
            (token(&answer[a + gap_a.len()..]), token(&output[o + gap_o.len()..]));
        let at_end = (token_a.is_empty(), token_o.is_empty());
        let gap = match how.layout {
            Layout::Exact if gap_a != gap_o => Some(common_prefix(gap_a, gap_o)).map(|at| (at, at)),
            Layout::Lines if at_end == (false, false) => line_difference(gap_a, gap_o),
            Layout::TokensByLine if at_end == (false, false) => {
                let breaks = |gap| memchr::memchr_iter(b'\n', gap).count();
                (breaks(gap_a) != breaks(gap_o)).then_some((0, 0))
            }
            _ => None,
        };
        if let Some((in_a, in_o)) = gap {
            return Some((a + in_a, o + in_o));
        }
        if at_end == (true, true) {
            return None;
        }
        (a, o) = (a + gap_a.len(), o + gap_o.len());
        if !tokens::are_same(how, token_a, token_o) {
            return Some((a, o));
        }
        (a, o) = (a + token_a.len(), o + token_o.len());
    }
}

/// Compares the white space between two tokens, less any that is at the end of a line.
fn line_difference(a: &[u8], b: &[u8]) -> Option<(usize, usize)> {
    let (mut in_a, mut in_b) = (0, 0);
    loop {
        match (memchr::memchr(b'\n', &a[in_a..]), memchr::memchr(b'\n', &b[in_b..])) {
            (Some(end_a), Some(end_b)) => (in_a, in_b) = (in_a + end_a + 1, in_b + end_b + 1),
            (Some(end), None) => return Some((in_a + end, b.len())),
            (None, Some(end)) => return Some((a.len(), in_b + end)),
            (None, None) => {
                let same = common_prefix(&a[in_a..], &b[in_b..]);
                return (a[in_a..] != b[in_b..]).then_some((in_a + same, in_b + same));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn why(checker: &str, answer: &str, output: &str) -> String {
        let mut how = Comparison::parse(checker.trim_end_matches('~')).unwrap().unwrap();
        how.ignore_case = checker.ends_with('~');
        match compare(how, Sides::AnswerAndOutput, answer.as_bytes(), output.as_bytes()) {
            CheckResult::Wrong { why, .. } => why,
            _ => String::new(),
        }
    }

    #[test]
    fn right_outputs_pass() {
        for (checker, answer, output) in [
            ("tokens", "1 2\n3\n", " 1\r\n2\t\x0b3"),
            ("tokens", "", "\n"),
            ("tokens~", "Yes", "YES"),
            ("lines", "1 2\n\n3\n", "1 2 \r\n \n3\n\n"),
            ("float:0.1", "1.0 x 1000", "1.1 x 1.05e3"),
            ("float:1e-6", "0", "-0.0000001"),
            ("float:1e-6~", "NaN", "nan"),
            ("any-order", "1 2\n3 4\n", "3  4 \r\n\n1 2"),
            ("any-order~", "a\nB\n", "b\nA\n"),
            ("any-order,float:0.1", "1 2\n1 5\n", "0.99 5\n1.01 2\n"),
            ("any-order-tokens,float:0.01", "10 9 x", "x 9.0 1e1"),
            ("contains", "3\nYES\n", "Enter two numbers:3\nIs it odd? YES!"),
            ("contains", "-3 4.5 7", "x1=-3, y=(4.5) and $7."),
            ("contains,float:0.01", "0.333", "The mean is 0.33."),
        ] {
            assert_eq!(why(checker, answer, output), "", "{checker} {output:?}");
        }
    }

    #[test]
    fn wrong_outputs_get_a_place_and_a_cause() {
        for (checker, answer, output, expected) in [
            ("tokens", "1 2\n3 45\n", "1 2\n3 46\n", "line 2, column 3: expected `45`, got `46`"),
            ("tokens", "1 2", "1", "line 1, column 2: expected `2`, got the end of the output"),
            ("tokens", "1", "1 2", "expected the end of the output, got `2`"),
            ("tokens", "Yes", "yes", "only letter case differs"),
            ("tokens", "1 2", "12", "only white space differs"),
            ("tokens", "0.3333333", "0.33333333", "the numbers are close"),
            ("lines", "1\n2\n", "1 2\n", "expected the end of the line, got `2`; only white space"),
            ("exact", "1\n", "1", "expected the end of the line, got the end of the output"),
            (
                "any-order",
                "1 2\n3 4\n",
                "3 4\n2 1\n",
                "`1 2` is missing, which the answer has on line 1",
            ),
            (
                "any-order",
                "1 2\n",
                "1 2\n1 2\n",
                "line 2, column 1: got `1 2`, which the answer has fewer",
            ),
            ("any-order-tokens", "a b", "B a", "only letter case differs"),
            (
                "contains",
                "3",
                "13 -3 3.5 .3 1,3 1:3 3rd 1/3",
                "expected `3` somewhere in the output",
            ),
            ("contains", "1 2", "2 1", "expected `2` somewhere after line 1, column 4"),
            ("contains", "#", "#.", "expected `#`"),
            ("float:1e-6", "1.5", "nan", "expected `1.5`, got `nan`"),
            ("float:1e-6", "NaN", "nan", "only letter case differs"),
            ("float:1e-6", "1e308", "inf", "got `inf`"),
            ("float:1e-6", "1.5", "1.50001", "off by 1.0e-5 absolute and 6.7e-6 relative"),
        ] {
            let found = why(checker, answer, output);
            assert!(found.contains(expected), "{checker} {output:?}: {found}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn each_layout_matches_its_plain_definition(
            start in prop::sample::select(vec![0, 1023, 2050]),
            answer in "[ab \n]{0,6}",
            output in "[ab \n]{0,6}",
        ) {
            let start = &"ab \n".repeat(600)[..start];
            let (answer, output) = (format!("{start}{answer}"), format!("{start}{output}"));
            let lines = |text| str::trim_end(text).lines().map(str::trim_end);
            let passes = |checker| why(checker, &answer, &output).is_empty();
            prop_assert_eq!(passes("tokens"), answer.split_whitespace().eq(output.split_whitespace()));
            prop_assert_eq!(passes("lines"), lines(&answer).eq(lines(&output)));
            prop_assert_eq!(passes("exact"), answer == output);
            let [a, o] = [&answer, &output].map(|text| {
                let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()));
                let mut lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
                let mut tokens = lines.concat();
                lines.sort();
                tokens.sort();
                (lines, tokens)
            });
            prop_assert_eq!(passes("any-order"), a.0 == o.0);
            prop_assert_eq!(passes("any-order-tokens"), a.1 == o.1);
        }
    }
}
