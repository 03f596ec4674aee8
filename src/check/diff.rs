//! A few lines of diff around the first difference, however large the two files are.

use similar::{Algorithm, ChangeTag};

use crate::model::text;

const LINES_BEFORE: usize = 2;
const LINES: usize = 7;
const WIDTH: usize = 72;

/// The lines around `offset`. The line that holds it is cut so that it shows.
fn window((bytes, offset): (&[u8], usize)) -> Vec<String> {
    let starts = memchr::memrchr_iter(b'\n', &bytes[..offset]).map(|at| at + 1).chain([0]);
    let mut start = starts.take(LINES_BEFORE + 1).last().unwrap_or(0);
    let mut lines = Vec::new();
    while start < bytes.len() && lines.len() < LINES {
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |at| start + at);
        let line = &bytes[start..end];
        lines.push(if (start + WIDTH / 2..=end).contains(&offset) && line.len() > WIDTH {
            let hidden = text::head(line, offset - start - WIDTH / 4).len();
            format!("…{}", text::brief(&line[hidden..], WIDTH))
        } else {
            text::brief(line, WIDTH)
        });
        start = end + 1;
    }
    lines
}

/// Each file comes with the offset of its first difference.
pub fn around(answer: (&[u8], usize), output: (&[u8], usize)) -> String {
    let (old, new) = (window(answer), window(output));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new));
    let marked = changes.map(|change| {
        let mark = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        format!("{mark} {}\n", change.value())
    });
    marked.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_difference_in_the_middle_of_a_long_line() {
        let file = |middle| format!("a\nb\nc\n{0}{middle} {0}\nd\n", "1 ".repeat(1000));
        let diff = around((file("X").as_bytes(), 2006), (file("Y").as_bytes(), 2006));
        let starts: Vec<String> =
            diff.lines().map(|line| line.chars().take(22).collect()).collect();
        assert_eq!(
            starts,
            ["  b", "  c", "- …1 1 1 1 1 1 1 1 1 X", "+ …1 1 1 1 1 1 1 1 1 Y", "  d"]
        );
    }
}
