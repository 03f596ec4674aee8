//! The page of a `run`.

use std::collections::HashMap;
use std::time::Duration;

use maud::{Markup, html};

use super::parts::{Tone, column, table, table_of, verdict_badge};
use super::plot::{self, Point};
use super::{evidence, scores};
use crate::model::report::{CaseResult, Change, Peers, Relative, RunReport, SolverInfo, Standing};
use crate::model::{Order, Verdict, units};
use crate::report::summary;

/// These keep the page under 5 MB however large the run is. What is left out is counted.
const MATRIX_BYTES: usize = 1_500_000;
const FAILURE_BYTES: usize = 2_000_000;
const MAX_PASSING_ROWS: usize = 500;
const MAX_CHANGES: usize = 500;

pub fn body(report: &RunReport) -> Markup {
    let standings = report.standings();
    let (failures, anchors) = failures(report);
    let has_scores = report.has_scores();
    html! {
        section { h2 { "Solvers" } (solvers(report, &standings))
            @if standings.iter().any(|it| it.relative == Some(Relative::TooSmall)) { p.note { (summary::TOO_SMALL) } }
            @for it in &standings { @for unmet in &it.tally.unmet { p.note { (it.solver) " was expected to get " (unmet) ", and did not." } } }
            @for it in &report.skipped { p.note { "Skipped " (it.solver) ": " (it.reason) "." } }
            (evidence::compile_errors(&report.solvers))
        }
        @if has_scores { section { h2 { "Scores" } (score_table(report)) } }
        @if report.grouped && !has_scores { section { h2 { "Groups" } (groups(report)) } }
        @if let Some(changes @ [_, ..]) = report.changes.as_deref() { section { h2 { "Since the baseline" } (changed(changes)) } }
        @if !anchors.is_empty() { section { h2 { "Failures" } (failures) } }
        @if !report.shown.is_empty() {
            section { h2 { "Outputs" } @for case in &report.shown { (evidence::card(&report.head, &case.case, case, report.shown.len() < 4, html! {})) } }
        }
        @if !report.results.is_empty() {
            section { h2 { "Time for a case" } (times(report)) }
            section { h2 { "Cases" } (matrix(report, &anchors)) }
        }
    }
}

fn solvers(report: &RunReport, standings: &[Standing]) -> Markup {
    let verdicts = |it: &Standing| {
        let tone = |verdict: Verdict| {
            if it.as_expected && verdict.is_failure() { Tone::Plain } else { Tone::of(verdict) }
        };
        Some(html! {
            @for (&verdict, &count) in &it.tally.counts { (tone(verdict).badge(&format!("{} {verdict}", units::count(count)))) " " }
            @if it.as_expected { small { "as expected" } }
        })
    };
    table_of(vec![
        ("Solver", column(standings, |it| Some(it.solver.into()))),
        ("Verdicts", standings.iter().map(verdicts).collect()),
        ("CPU time", column(standings, |it| Some(units::time(it.tally.cpu_ns)))),
        ("Slowest", column(standings, |it| Some(units::time(it.tally.slowest_ns)))),
        ("Memory", column(standings, |it| it.tally.memory_bytes.map(units::size))),
        ("Relative", column(standings, |it| it.relative.map(summary::relative))),
        (
            &summary::history::heading(&report.head.problem),
            column(standings, |it| summary::history::of_solver(&report.head, it.solver)),
        ),
    ])
}

fn badge(info: &SolverInfo, result: &CaseResult) -> Markup {
    match result.peers {
        _ if result.not_run => html! { small { "not run" } },
        Some(Peers::Differ) => Tone::Bad.badge("differs"),
        Some(Peers::Agree) => Tone::Warn.badge("agrees"),
        None => Tone::of_result(info, result).badge(&result.verdict.to_string()),
    }
}

fn score_table(report: &RunReport) -> Markup {
    let mut columns = scores::columns(&report.scores);
    columns
        .insert(0, ("Solver".into(), column(&report.scores, |score| Some(score.solver.clone()))));
    table_of(columns)
}

fn groups(report: &RunReport) -> Markup {
    let mut columns = vec![("Solver", column(&report.solvers, |it| Some(it.solver.clone())))];
    for (name, results) in report.groups().into_iter().take(scores::MAX_GROUPS) {
        let cells = report.solvers.iter().zip(results).map(|(info, it)| Some(badge(info, it)));
        columns.push((name, cells.collect()));
    }
    table_of(columns)
}

fn changed(changes: &[Change]) -> Markup {
    let listed = summary::worst_changes(changes, MAX_CHANGES);
    let now = |it: &&Change| Some(html! { (verdict_badge(it.after)) @if it.worse { " worse" } });
    html! {
        (table_of(vec![
            ("Case", column(&listed, |it| Some(it.case.to_string()))),
            ("Solver", column(&listed, |it| Some(it.solver.to_string()))),
            ("Was", column(&listed, |it| Some(it.before.map_or("new".into(), |verdict| verdict.to_string())))),
            ("Now", listed.iter().map(now).collect()),
        ]))
        @if changes.len() > listed.len() { p.note { "And " (units::counted(changes.len() - listed.len(), "more change")) "." } }
    }
}

/// The cards, and the number of the card of each case that has one.
fn failures(report: &RunReport) -> (Markup, HashMap<&str, usize>) {
    let (mut cards, mut anchors) = (String::new(), HashMap::new());
    for (number, (case, _)) in report.failures_to_show().into_iter().enumerate() {
        if cards.len() < FAILURE_BYTES {
            let repeat = evidence::repeat(&report.repeat(&case.case));
            let card = evidence::card(&report.head, &case.case, case, number < 2, repeat);
            cards += &html! { div id=(format!("failure-{number}")) { (card) } }.into_string();
            anchors.insert(&*case.case, number);
        }
    }
    let failing = report.rows().filter(|row| report.has_failure(row)).count();
    let markup = html! {
        (maud::PreEscaped(cards))
        @if failing > anchors.len() {
            p.note { "These are " (units::count(anchors.len())) " of " (units::counted(failing, "failing case")) ": the first of each solver and verdict." }
        }
    };
    (markup, anchors)
}

fn times(report: &RunReport) -> Markup {
    let point = |(index, info): (usize, &SolverInfo)| {
        let mut times: Vec<u64> =
            report.results_of(index).map(|it| it.cpu_ns).filter(|&it| it > 0).collect();
        times.order_by(Ord::cmp);
        let [low, value, high] = [*times.first()?, times[times.len() / 2], *times.last()?];
        let label =
            format!("{} ({} to {})", units::time(value), units::time(low), units::time(high));
        let [low, value, high] = [low, value, high].map(|time| time as f64);
        Some(Point { name: info.solver.clone(), low, value, high, label })
    };
    let points: Vec<Point> = report.solvers.iter().enumerate().filter_map(point).collect();
    let caption =
        "CPU time of the median case, with the range from the quickest case to the slowest.";
    plot::intervals(&points, caption, |tick| units::span(Duration::from_nanos(tick as u64)))
}

fn matrix(report: &RunReport, anchors: &HashMap<&str, usize>) -> Markup {
    let (mut rows, mut passing, mut left_out) = (String::new(), 0, [0_usize; 2]);
    for row in report.rows() {
        let failed = report.has_failure(row);
        passing += usize::from(!failed);
        // Rows that passed may take only a part of the room, so that a late failure still has some.
        let full = if failed {
            rows.len() > MATRIX_BYTES
        } else {
            passing > MAX_PASSING_ROWS || rows.len() > MATRIX_BYTES / 2
        };
        if full {
            left_out[usize::from(failed)] += 1;
            continue;
        }
        let name = &*row[0].case;
        rows += &html! {
            tr.passed[!failed] {
                th scope="row" { @if let Some(number) = anchors.get(name) { a href=(format!("#failure-{number}")) { (name) } } @else { (name) } }
                @for (info, result) in report.solvers.iter().zip(row) { td { (badge(info, result)) @if !result.not_run { " " small { (units::time(result.cpu_ns)) } } } }
            }
        }
        .into_string();
    }
    html! {
        input #only-failures type="checkbox";
        label for="only-failures" { "Show only failures (" (units::count(report.rows().len() - passing)) ")" }
        (table(["Case"].into_iter().chain(report.solvers.iter().map(|it| &*it.solver)), maud::PreEscaped(rows)))
        @for (count, what) in left_out.into_iter().zip(["passed", "failed"]) {
            @if count > 0 { p.note { "Not listed: " (units::counted(count, "more case")) " that " (what) "." } }
        }
    }
}
