//! The text of a `verify`: its parts in turn.

use super::page::{Page, Tone};
use super::run;
use super::table::Table;
use crate::model::report::VerifyReport;
use crate::report::summary::verify::{LIMITS, PARTS, SOLUTIONS, checks, range_columns};

const MAX_CHECKS: usize = 30;

pub fn write(page: &mut Page, report: &VerifyReport) {
    for part in PARTS {
        let checks = checks(report, part);
        let judged = report.solutions.as_ref().filter(|_| part == SOLUTIONS);
        let has_ranges = part == LIMITS && !report.ranges.is_empty();
        if checks.is_empty() && judged.is_none() && !has_ranges {
            continue;
        }
        page.gap().line(Tone::Strong, part);
        if let Some(judged) = judged {
            run::write(page, judged);
            page.gap();
        }
        if has_ranges {
            let mut table = Table::default();
            table.indent = 2;
            for (heading, cells) in range_columns(&report.ranges) {
                table.text(heading, cells);
            }
            table.write(page);
        }
        for check in checks.iter().take(MAX_CHECKS) {
            page.put(Tone::Plain, "  ").line(check.tone, &check.sentence);
            page.ends(6, &check.shown, 14, 4);
        }
        if checks.len() > MAX_CHECKS {
            let more = checks.len() - MAX_CHECKS;
            page.line(Tone::Faint, format!("  and {more} more, which the other formats list"));
        }
    }
}
