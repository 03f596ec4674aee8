//! Why a solver failed.

use super::page::{Page, Tone};
use crate::model::report::{Cause, Explanation};

fn write_cause(page: &mut Page, label: &str, cause: &Cause) {
    page.put(Tone::Plain, "  ")
        .put(Tone::Strong, cause.place())
        .line(Tone::Plain, format!("{label}{}", cause.message));
    if let (Some(line), Some(source)) = (cause.line, &cause.source) {
        page.put(Tone::Faint, format!("  {line:>5} | ")).unwrapped(Tone::Plain, source);
    }
}

pub fn write(page: &mut Page, explanation: &Explanation) {
    let Explanation { solver, case, .. } = explanation;
    page.gap().line(Tone::Strong, format!("why {solver} fails on {case}"));
    explanation.cause.iter().for_each(|cause| write_cause(page, "", cause));
    explanation.warnings.iter().for_each(|warning| write_cause(page, "warning: ", warning));
    if let Some(command) = &explanation.debug_command {
        page.put(Tone::Faint, "  debug: ").unwrapped(Tone::Plain, command);
    }
}
