//! The blank lines that every sample has, such as one before each test. A solver that reads by lines
//! expects them, so they are written into every input.

use std::collections::BTreeMap;

use super::document::{Event, Gaps};
use super::read::read;
use super::spec::{Gap, InputSpec, Kind, Node, Repeat, Spacing, Until};

fn blank_lines_at_end(text: &[u8]) -> usize {
    let spaces = &text[text.trim_ascii_end().len()..];
    let line_ends = spaces.iter().filter(|&&byte| byte == b'\n').count();
    line_ends.saturating_sub(usize::from(spaces.len() < text.len()))
}

fn start_of_line(text: &[u8], offset: usize) -> usize {
    memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1)
}

impl Spacing {
    /// The fewest blank lines that any sample has at each gap, beyond the layout's own empty rows.
    pub fn learn(spec: &InputSpec, samples: &[&[u8]]) -> Self {
        let mut fewest: BTreeMap<Gap, usize> = BTreeMap::new();
        let mut note = |gap, before: &[u8], line_ends: usize| {
            let blank = blank_lines_at_end(before).saturating_sub(line_ends.saturating_sub(1));
            fewest.entry(gap).and_modify(|least| *least = blank.min(*least)).or_insert(blank);
        };
        let is_closed =
            matches!(spec.layout.last(), Some(Node::Repeat(Repeat { until: Until::Line(_), .. })));
        for sample in samples {
            let (Ok(reading), mut gaps) = (read(spec, sample), Gaps::default()) else { continue };
            let mut is_after_empty = false;
            reading.document.for_each(spec, |event, _| {
                if let (Some((gap, line_ends)), Event::Value(id, at)) = (gaps.step(event), event) {
                    // An empty string's line is blank, but is no gap.
                    let was_empty = std::mem::replace(
                        &mut is_after_empty,
                        reading.document.texts[id].get(at).is_some_and(Vec::is_empty),
                    );
                    let start =
                        if was_empty { 0 } else { start_of_line(sample, reading.offsets[id][at]) };
                    note(gap, &sample[..start], line_ends);
                }
            });
            let end = if is_closed {
                start_of_line(sample, sample.trim_ascii_end().len())
            } else {
                sample.len()
            };
            note(gaps.last(), &sample[..if is_after_empty { 0 } else { end }], gaps.line_ends);
        }
        // Samples of one test each don't show the gap between tests, which is likely the one before the first.
        let mut all = fewest.clone();
        for (&(_, next, _), &blank) in fewest.iter().filter(|(_, blank)| **blank > 0) {
            let Some((next, repeat)) = next.and_then(|id| Some((id, spec.around(id).last()?)))
            else {
                continue;
            };
            let lasts = spec.inside(repeat).filter(|&id| spec.is_value(id)).max();
            let depth = lasts.map_or(0, |last| {
                spec.around(last).filter(|&it| it > repeat && spec.kind(it) == Kind::Repeat).count()
            });
            if !spec.is_indexed(repeat)
                && spec.inside(repeat).find(|&id| spec.is_value(id)) == Some(next)
            {
                all.entry((lasts, Some(next), depth)).or_insert(blank);
            }
        }
        all.retain(|_, blank| *blank > 0);
        // A blank line at the very end alone is only how a file was saved.
        if all.keys().all(|gap| gap.1.is_none()) && !is_closed {
            all.clear();
        }
        Self(all)
    }
}

#[cfg(test)]
mod tests {
    use crate::input::{Generator, InputSpec, Scale};

    /// Which lines are blank, in an input of three tests that is made from these samples.
    fn blank_lines(samples: &[&str]) -> String {
        let samples: Vec<&[u8]> = samples.iter().map(|sample| sample.as_bytes()).collect();
        let generator = Generator::new(&InputSpec::infer(&samples).unwrap());
        let mut inputs =
            (0..200).filter_map(|index| generator.generate(1, index, Scale::searching(index)));
        let input =
            String::from_utf8(inputs.find(|input| input.starts_with(b"3\n")).unwrap()).unwrap();
        input.lines().map(|line| if line.is_empty() { '_' } else { 'x' }).collect()
    }

    #[test]
    fn blank_lines_come_where_every_sample_has_them() {
        assert_eq!(blank_lines(&["2\n\n1 2\n\n3 4\n", "3\n\n5 1\n\n2 2\n\n9 7\n"]), "x_x_x_x");
        assert_eq!(blank_lines(&["2\n1 2\n\n3 4\n", "3\n5 1\n\n2 2\n\n9 7\n"]), "xx_x_x");
        assert_eq!(blank_lines(&["2\n1 2\n\n3 4\n\n", "3\n5 1\n\n2 2\n\n9 7\n\n"]), "xx_x_x_");
        assert_eq!(blank_lines(&["2\n\n1 2\n3 4\n", "3\n\n5 1\n2 2\n9 7\n"]), "x_xxx");
        assert_eq!(blank_lines(&["2\n1 2\n\n3 4\n\n", "3\n5 1\n2 2\n9 7\n\n"]), "xxxx");
    }
}
