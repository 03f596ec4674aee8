//! What `gen --update` prints of the answers that it rewrote.

use crate::commands::changed_answer::ChangedAnswer;
use crate::model::text;
use crate::report::text::{Page, Tone};

/// Past this many, each answer gets one line.
const MAX_DIFFS: usize = 10;

pub fn write(page: &mut Page, changed: &[ChangedAnswer]) {
    for (index, answer) in changed.iter().enumerate() {
        page.put(Tone::Strong, format!("changed {}", answer.case));
        if let Some(remark) = answer.remark {
            page.line(Tone::Plain, format!(": {remark}"));
        } else if index >= MAX_DIFFS {
            let [old, new] = ["- ", "+ "].map(|mark| {
                let line = answer.diff.lines().find_map(|line| line.strip_prefix(mark));
                line.map_or("no line".into(), |line| format!("`{}`", text::brief(line, 24)))
            });
            page.line(Tone::Plain, format!(": {old} to {new}"));
        } else {
            page.line(Tone::Plain, "");
        }
        if index < MAX_DIFFS {
            page.diff(2, &answer.diff, [Tone::Bad, Tone::Good]);
        }
    }
}
