//! The text of a `run`: the first failures, then a row for each solver.

use std::collections::HashSet;

use super::page::{Page, Tone, WIDTH, clip};
use super::table::Table;
use super::{evidence, scores};
use crate::model::report::{CaseResult, Change, Relative, RunReport, SolverInfo, Standing};
use crate::model::{Verdict, units};
use crate::report::summary;

const MAX_FAILURES: usize = 3;
const MAX_CHANGES: usize = 12;

pub fn write(page: &mut Page, report: &RunReport) {
    for skipped in &report.skipped {
        page.put(Tone::Warn, "skipped: ")
            .line(Tone::Plain, format!("{}: {}", skipped.solver, skipped.reason));
    }
    evidence::compile_errors(page, &report.solvers);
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
    for Standing { solver, tally, .. } in &standings {
        for unmet in &tally.unmet {
            page.line(Tone::Bad, format!("{solver} was expected to get {unmet}, and did not"));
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
        evidence::write(page, case, 6, &|output| kinds.contains(&(&output.solver, output.verdict)));
        page.put(Tone::Faint, "  repeat: ").unwrapped(Tone::Plain, report.repeat(&case.case));
        seen.extend(kinds);
        shown.insert(&case.case[..]);
    }
    let counts =
        |(info, it): (&SolverInfo, &CaseResult)| info.fails(it) && info.compile_error.is_none();
    let ran = |row: &[CaseResult]| report.solvers.iter().zip(row).any(counts);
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
    table.names("solver", standings.iter().map(|it| it.solver));
    if report.has_scores() {
        scores::add_groups(&mut table, &report.scores);
        scores::add_total(&mut table, &report.scores);
    }
    let add_columns = if report.grouped { add_groups } else { add_totals };
    add_columns(&mut table, report, standings);
    table
}

/// A solver that did not compile has none.
fn time(standing: &Standing, nanoseconds: u64) -> Option<String> {
    (!standing.tally.counts.contains_key(&Verdict::Ce)).then(|| units::time(nanoseconds))
}

/// For a package: each group's verdict unless it has a score, and whether all is as expected.
fn add_groups(table: &mut Table, report: &RunReport, standings: &[Standing]) {
    let has_columns = report.has_scores() && !report.scores[0].groups.is_empty();
    for (group, results) in if has_columns { Vec::new() } else { report.groups() } {
        let cells =
            results.iter().zip(&report.solvers).map(|(result, info)| match result.not_run {
                true => (Tone::Faint, "-".into()),
                false => (Tone::of_result(info, result), result.verdict.to_string()),
            });
        table.toned(summary::scores::short_name(group), cells);
    }
    let outcome = |it: &Standing| match (it.passed, it.is_undecided) {
        (true, true) => (Tone::Faint, "unknown".into()),
        (true, false) => (Tone::Good, "yes".into()),
        (false, _) => (Tone::Bad, "NO".into()),
    };
    table.figures("slowest", standings.iter().map(|it| time(it, it.tally.slowest_ns)));
    table.toned("as expected", standings.iter().map(outcome));
}

fn add_totals(table: &mut Table, report: &RunReport, standings: &[Standing]) {
    let verdicts = |it: &Standing| {
        let tone = match it.passed {
            false => Tone::Bad,
            true if it.tally.counts.contains_key(&Verdict::Unchecked) => Tone::Warn,
            true => Tone::Good,
        };
        let remark = if it.as_expected { ", as expected" } else { "" };
        (tone, summary::verdict_counts(&it.tally.counts) + remark)
    };
    if report.has_scores() {
        table.prefer_break();
    }
    let each = || standings.iter();
    table.toned("verdicts", each().map(verdicts));
    table.figures("CPU time", each().map(|it| time(it, it.tally.cpu_ns)));
    table.figures("slowest", each().map(|it| time(it, it.tally.slowest_ns)));
    table.figures("memory", each().map(|it| it.tally.memory_bytes.map(units::size)));
    table.figures("relative", each().map(|it| it.relative.map(summary::relative)));
    let history = each().map(|it| summary::history::of_solver(&report.head, it.solver));
    table.figures(&summary::history::heading(&report.head.problem), history);
}

fn write_changes(page: &mut Page, changes: &[Change]) {
    let listed = summary::worst_changes(changes, MAX_CHANGES);
    let each = || listed.iter();
    let mut table = Table::default();
    let was = |it: &&Change| it.before.map_or("new".into(), |verdict| verdict.to_string());
    let now = |it: &&Change| {
        (Tone::of(it.after), format!("{}{}", it.after, if it.worse { ", worse" } else { "" }))
    };
    table.names("changed case", each().map(|it| &*it.case));
    table.text("solver", each().map(|it| &*it.solver)).text("was", each().map(was));
    table.toned("now", each().map(now)).write(page.gap());
    if changes.len() > listed.len() {
        let more = units::counted(changes.len() - listed.len(), "more change");
        page.line(Tone::Faint, format!("and {more}"));
    }
}
