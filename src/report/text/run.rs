//! The text of a `run`: the first failures, then a row for each solver.

use std::collections::HashSet;

use super::page::{Page, Tone, WIDTH, clip};
use super::table::Table;
use super::{evidence, scores};
use crate::model::report::{Change, Relative, RunReport, Standing};
use crate::model::{Verdict, units};
use crate::report::summary;

const MAX_FAILURES: usize = 3;
const MAX_CHANGES: usize = 12;

pub fn write(page: &mut Page, report: &RunReport) {
    for skipped in &report.skipped {
        page.put(Tone::Warn, "skipped: ")
            .line(Tone::Plain, format!("{}: {}", skipped.solver, skipped.reason));
    }
    for info in &report.solvers {
        info.compile_error
            .iter()
            .for_each(|words| evidence::compile_error(page, &info.solver, words));
    }
    for case in &report.shown {
        evidence::write_in_full(page.gap().line(Tone::Strong, format!("case {}", case.case)), case);
    }
    write_failures(page, report);
    let standings = report.standings();
    if !report.results.is_empty() {
        table(report, &standings).write(page.gap());
        if !report.grouped && standings.iter().any(|row| row.relative == Some(Relative::TooSmall)) {
            page.line(Tone::Faint, summary::TOO_SMALL);
        }
    }
    for standing in &standings {
        for unmet in &standing.tally.unmet {
            page.line(
                Tone::Bad,
                format!("{} was expected to get {unmet}, and did not", standing.solver),
            );
        }
    }
    write_changes(page, report.changes.as_deref().unwrap_or_default());
}

fn write_failures(page: &mut Page, report: &RunReport) {
    let mut failures = report.failures_to_show();
    if let Some(changes) = &report.changes {
        let worse: HashSet<&str> =
            changes.iter().filter(|it| it.worse).map(|it| &*it.case).collect();
        failures.retain(|(_, row)| {
            worse.contains(&*row[0].case) || row.iter().any(|it| it.verdict == Verdict::Error)
        });
    }
    // When not all fit, a case earns its place by showing a kind of failure that none before it did.
    let (mut seen, few) = (HashSet::new(), failures.len() <= MAX_FAILURES);
    let mut shown = HashSet::new();
    for (case, row) in failures {
        let to_blame = (report.solvers.iter().zip(row))
            .filter(|(info, result)| info.is_amiss(result) || row.len() == 1);
        let kinds: Vec<(&str, Verdict)> =
            to_blame.map(|(_, result)| (&*result.solver, result.verdict)).collect();
        if shown.len() == MAX_FAILURES || (!few && kinds.iter().all(|kind| seen.contains(kind))) {
            continue;
        }
        page.gap().line(Tone::Strong, format!("case {}", case.case));
        evidence::write(page, case, 6, |output| kinds.contains(&(&output.solver, output.verdict)));
        page.put(Tone::Faint, "  repeat: ").unwrapped(Tone::Plain, report.repeat(&case.case));
        seen.extend(kinds);
        shown.insert(&case.case[..]);
    }
    let ran = |row: &[_]| {
        report
            .solvers
            .iter()
            .zip(row)
            .any(|(info, it)| info.fails(it) && info.compile_error.is_none())
    };
    let others = report.rows().filter(|row| ran(row) && !shown.contains(&*row[0].case));
    let others: Vec<&str> = others.map(|row| &*row[0].case).collect();
    if !others.is_empty() && report.changes.is_none() {
        let more = units::counted(others.len(), "more failing case");
        let names = others[..others.len().min(30)].join(", ");
        let line = clip(&format!("{more}: {names}"), WIDTH);
        let whole_names = line.strip_suffix('…').and_then(|cut| cut.rsplit_once(", "));
        page.gap().line(Tone::Plain, whole_names.map_or(line.clone(), |it| format!("{}, …", it.0)));
    }
}

fn table(report: &RunReport, standings: &[Standing]) -> Table {
    let mut table = Table::default();
    let each = || standings.iter();
    let ran =
        |it: &Standing, text: String| (!it.tally.counts.contains_key(&Verdict::Ce)).then_some(text);
    table.names("solver", each().map(|it| it.solver));
    let has_scores = report.has_scores();
    if has_scores {
        scores::add_groups(&mut table, &report.scores);
        scores::add_total(&mut table, &report.scores);
    }
    if report.grouped {
        let has_columns = has_scores && !report.scores[0].groups.is_empty();
        for (group, results) in if has_columns { Vec::new() } else { report.groups() } {
            let cells = results.iter().zip(&report.solvers).map(|(result, info)| {
                if result.not_run {
                    (Tone::Faint, "-".into())
                } else {
                    (Tone::of_result(info, result), result.verdict.to_string())
                }
            });
            table.toned(summary::scores::short_name(group), cells);
        }
        let outcome = |it: &Standing| match (it.passed, it.is_undecided) {
            (true, true) => (Tone::Faint, "unknown".into()),
            (true, false) => (Tone::Good, "yes".into()),
            (false, _) => (Tone::Bad, "NO".into()),
        };
        table.figures("slowest", each().map(|it| ran(it, units::time(it.tally.slowest_ns))));
        table.toned("as expected", each().map(outcome));
        return table;
    }
    let verdicts = |it: &Standing| {
        let tone = match it.passed {
            false => Tone::Bad,
            true if it.tally.counts.contains_key(&Verdict::Unchecked) => Tone::Warn,
            true => Tone::Good,
        };
        (
            tone,
            summary::verdict_counts(&it.tally.counts)
                + if it.as_expected { ", as expected" } else { "" },
        )
    };
    if has_scores {
        table.prefer_break();
    }
    table.toned("verdicts", each().map(verdicts));
    table.figures("CPU time", each().map(|it| ran(it, units::time(it.tally.cpu_ns))));
    table.figures("slowest", each().map(|it| ran(it, units::time(it.tally.slowest_ns))));
    table.figures("memory", each().map(|it| it.tally.memory_bytes.map(units::size)));
    table.figures("relative", each().map(|it| it.relative.map(summary::relative)));
    table.figures(
        &summary::history::heading(&report.head.problem),
        each().map(|it| summary::history::of_solver(&report.head, it.solver)),
    );
    table
}

fn write_changes(page: &mut Page, changes: &[Change]) {
    let listed = summary::worst_changes(changes, MAX_CHANGES);
    let each = || listed.iter();
    let mut table = Table::default();
    table
        .names("changed case", each().map(|it| &*it.case))
        .text("solver", each().map(|it| &*it.solver));
    table.text(
        "was",
        each().map(|it| it.before.map_or("new".into(), |verdict| verdict.to_string())),
    );
    table.toned(
        "now",
        each().map(|it| {
            (Tone::of(it.after), format!("{}{}", it.after, if it.worse { ", worse" } else { "" }))
        }),
    );
    table.write(page.gap());
    if changes.len() > listed.len() {
        page.line(
            Tone::Faint,
            format!("and {}", units::counted(changes.len() - listed.len(), "more change")),
        );
    }
}
