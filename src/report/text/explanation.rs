//! Why a solver failed.

use unicode_width::UnicodeWidthStr;

use super::page::{Page, Tone, WIDTH, clip};
use crate::model::report::{Basis, Cause, Explanation, Suspect};

fn write_cause(page: &mut Page, label: &str, cause: &Cause) {
    page.put(Tone::Plain, "  ")
        .put(Tone::Strong, cause.place())
        .line(Tone::Plain, format!("{label}{}", cause.message));
    if let (Some(line), Some(source)) = (cause.line, &cause.source) {
        page.put(Tone::Faint, format!("  {line:>5} | ")).unwrapped(Tone::Plain, source);
    }
}

/// The line, and under it its edit. Both lose the indentation that they share.
fn write_suspect(page: &mut Page, suspect: &Suspect) {
    let place = format!("{}:{}:", suspect.file, suspect.line);
    let width = place.width();
    let texts = [Some(&suspect.source), suspect.edit.as_ref()]
        .map(|text| text.map(|it| it.replace('\t', "    ")));
    let lines = || {
        texts.iter().flatten().flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty())
    };
    let margin =
        lines().map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    for (text, (label, tone)) in
        texts.iter().flatten().zip([(&*place, Tone::Plain), ("try", Tone::Good)])
    {
        let text = if text.trim().is_empty() {
            format!("{:margin$}(without this line)", "")
        } else {
            text.clone()
        };
        for (row, line) in text.lines().enumerate() {
            let label = if row == 0 { label } else { "" };
            page.put(
                Tone::Strong,
                format!("    {}{label}  ", " ".repeat(width.saturating_sub(label.width()))),
            )
            .unwrapped(tone, clip(line.get(margin..).unwrap_or_default(), 5 * WIDTH));
        }
    }
    page.put(Tone::Plain, "    ").line(Tone::Faint, suspect.reason());
}

pub fn write(page: &mut Page, explanation: &Explanation) {
    let Explanation { solver, case, .. } = explanation;
    page.gap().line(Tone::Strong, format!("why {solver} fails on {case}"));
    explanation.cause.iter().for_each(|cause| write_cause(page, "", cause));
    explanation.warnings.iter().for_each(|warning| write_cause(page, "warning: ", warning));
    if let Some(printed) = &explanation.debug_output {
        page.line(Tone::Faint, "  with its own debug output switched on, it prints:");
        page.ends(4, printed, 12, 8);
    }
    let mut last_title = "";
    // Beside an edit that mends it, weaker signs are only noise.
    let is_mended = explanation.suspects.first().is_some_and(|it| it.basis == Basis::Mend);
    let shown = explanation.suspects.iter().filter(|it| !is_mended || it.edit.is_some());
    for (place, suspect) in shown.enumerate() {
        if std::mem::replace(&mut last_title, suspect.title(place)) != last_title {
            page.put(Tone::Plain, "  ").line(Tone::Warn, last_title);
        }
        write_suspect(page, suspect);
    }
    if let Some(command) = &explanation.debug_command {
        page.put(Tone::Faint, "  debug: ").unwrapped(Tone::Plain, command);
    }
}
