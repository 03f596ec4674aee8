//! A few lines of diff around the first difference, however large the two files are.

use std::time::Instant;

use similar::algorithms::{Capture, Compact, Replace, lcs};
use similar::{DiffOp, DiffTag};

use crate::model::text;

const LINES_BEFORE: usize = 2;
const LINES: usize = 7;
const WIDTH: usize = 72;

/// A line of a file, and how it is shown. Lines that show alike may still differ.
struct Line<'a> {
    whole: &'a [u8],
    shown: String,
}

struct Window<'a> {
    lines: Vec<Line<'a>>,
    has_more_before: bool,
    has_more_after: bool,
}

/// The lines around `offset`. The line that holds it is cut so that it shows.
fn window((bytes, offset): (&[u8], usize)) -> Window<'_> {
    let starts = memchr::memrchr_iter(b'\n', &bytes[..offset]).map(|at| at + 1).chain([0]);
    let mut start = starts.take(LINES_BEFORE + 1).last().unwrap_or(0);
    let (mut lines, has_more_before) = (Vec::new(), start > 0);
    while start < bytes.len() && lines.len() < LINES {
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |at| start + at);
        let whole = &bytes[start..end];
        let shown = if (start + WIDTH / 2..=end).contains(&offset) && whole.len() > WIDTH {
            let hidden = text::head(whole, offset - start - WIDTH / 4).len();
            format!("…{}", text::brief(&whole[hidden..], WIDTH))
        } else {
            text::brief(whole, WIDTH)
        };
        lines.push(Line { whole, shown });
        start = end + 1;
    }
    Window { lines, has_more_before, has_more_after: start < bytes.len() }
}

/// The plain algorithm suits so few items. `similar`'s own shortcut would compile all of the others.
/// Past the `deadline`, what is left counts as changed.
pub fn operations(old: &[&[u8]], new: &[&[u8]], deadline: Option<Instant>) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = lcs::diff_deadline_raw(&mut hook, old, 0..old.len(), new, 0..new.len(), deadline);
    hook.into_inner().into_inner().into_ops()
}

/// Each file comes with the offset of its first difference. A line of `…` stands for what is left out.
pub fn around(answer: (&[u8], usize), output: (&[u8], usize)) -> String {
    let (old, new) = (window(answer), window(output));
    let [old_lines, new_lines] =
        [&old, &new].map(|window| window.lines.iter().map(|line| line.whole).collect::<Vec<_>>());
    let mut operations = operations(&old_lines, &new_lines, None);
    // What one window has past the end of the other may only lie beyond the other's edge.
    let is_cut = old.has_more_after || new.has_more_after;
    let is_change = |operation: &DiffOp| operation.tag() != DiffTag::Equal;
    if is_cut && operations.iter().filter(|&it| is_change(it)).count() > 1 {
        operations.pop_if(|last| is_change(last));
    }
    let mut diff =
        String::from(if old.has_more_before || new.has_more_before { "…\n" } else { "" });
    for change in operations.iter().flat_map(|it| it.iter_changes(&old_lines, &new_lines)) {
        let (mark, line) = match (change.old_index(), change.new_index()) {
            (Some(index), Some(_)) => (' ', &old.lines[index]),
            (Some(index), None) => ('-', &old.lines[index]),
            (None, index) => ('+', &new.lines[index.unwrap_or(0)]),
        };
        diff += &format!("{mark} {}\n", line.shown);
    }
    diff + if is_cut { "… cut short\n" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_line_does_not_make_another_look_added() {
        let lines = |skipped| (1..50).filter(|&n| n != skipped).map(|n| format!("{n}\n")).collect();
        let (answer, output): (String, String) = (lines(0), lines(2));
        let diff = around((answer.as_bytes(), 2), (output.as_bytes(), 2));
        assert_eq!(diff, "  1\n- 2\n  3\n  4\n  5\n  6\n  7\n… cut short\n");
    }

    #[test]
    fn shows_the_difference_in_the_middle_of_a_long_line() {
        let file = |middle| format!("a\nb\nc\n{0}{middle} {0}\nd\n", "1 ".repeat(1000));
        let diff = around((file("X").as_bytes(), 2006), (file("Y").as_bytes(), 2006));
        let starts: Vec<String> =
            diff.lines().map(|line| line.chars().take(22).collect()).collect();
        assert_eq!(
            starts,
            ["…", "  b", "  c", "- …1 1 1 1 1 1 1 1 1 X", "+ …1 1 1 1 1 1 1 1 1 Y", "  d"]
        );
    }
}
