//! A built-in problem's picture of an input and its solution.

use maud::{Markup, html};

use crate::built_in;
use crate::model::report::Head;

/// `input` is escaped text, in which a file saved on Windows has its marks spelled out.
pub fn of_input(head: &Head, input: &str) -> Option<Markup> {
    let plain = input.replace("\\r", "\r").replace("\\u{feff}", "").replace("\\x1a", "");
    let picture = (built_in::problem(&head.problem)?.picture)(plain.as_bytes())?;
    Some(html! {
        h4 { (picture.title) }
        .boards { @for frame in &picture.frames {
            figure {
                .board role="img" aria-label=(frame.label) {
                    @for (index, &dark) in frame.cells.iter().enumerate() { i.black[dark].press[frame.marked == Some(index)] {} }
                }
                figcaption { (frame.caption) }
            }
        } }
    })
}
