//! What a `bench` comes to.

use super::figures::times;
use super::history;
use crate::model::report::{BenchReport, NetRatio, Shift, Timing};
use crate::model::text::joined;
use crate::model::{Verdict, units};
use crate::stats;

fn names<'a>(timings: impl IntoIterator<Item = &'a &'a Timing>) -> String {
    joined(timings.into_iter().map(|timing| &timing.solver), ", ")
}

pub fn conclusion(report: &BenchReport) -> String {
    let regressions = report.shifts.iter().flatten().filter(|shift| shift.regression);
    let regressed = joined(regressions.map(|shift| &shift.solver), ", ");
    let unranked = joined(report.unranked.iter().map(|one| &one.solver), ", ");
    let all_have = |verdict| report.unranked.iter().all(|one| one.verdict == verdict);
    let counts = report.counter.is_some();
    match &report.ranking()[..] {
        _ if !unranked.is_empty() && counts && all_have(Verdict::Error) => {
            format!("Could not be counted: {unranked}.")
        }
        _ if !unranked.is_empty() && all_have(Verdict::Unchecked) => {
            format!("Not ranked, for differing from another solver: {unranked}.")
        }
        _ if !unranked.is_empty() => format!("Not ranked, for failing a case: {unranked}."),
        _ if !regressed.is_empty() && counts => {
            format!("Regression: more instructions in {regressed}.")
        }
        _ if !regressed.is_empty() => format!("Regression: {regressed} got slower."),
        [] if counts => "No count was finished.".into(),
        [] => "Too few rounds were finished to give a time.".into(),
        _ if report.shifts.is_some() => "No regression against the baseline.".into(),
        [only] => {
            let cost = match only.count_with_variation() {
                Some((count, variation)) => {
                    format!("{} instructions", instructions(count, variation))
                }
                None => units::time(only.median_ns),
            };
            format!("{} takes {cost} for the corpus.", only.solver)
        }
        ranking => comparison(ranking, counts),
    }
}

/// Who is the best of two or more.
fn comparison(ranking: &[&Timing], counts: bool) -> String {
    let (seen, unseen): (Vec<&Timing>, Vec<&Timing>) =
        ranking.iter().partition(|timing| timing.shown_ratio().is_some());
    match (&unseen[..], seen.first().and_then(|first| first.shown_ratio())) {
        ([], _) => best_of(&seen, counts),
        ([only], Some(NetRatio { at_least: true, low, .. })) => {
            format!("{} is the fastest: the next takes over {} as long.", only.solver, times(low))
        }
        _ => format!(
            "The work of {} is too small to see beside starting up; use larger cases, or --instructions.",
            names(&unseen)
        ),
    }
}

fn best_of(ranking: &[&Timing], counts: bool) -> String {
    let is_level = |timing: &&&Timing| timing.shown_ratio().is_some_and(|net| !net.slower);
    let (best, level) = (&ranking[0].solver, names(ranking[1..].iter().filter(is_level)));
    let next = ranking[1].shown_ratio().map_or(1.0, |net| net.ratio);
    if !level.is_empty() {
        format!("No clear difference between {best} and {level}.")
    } else if !counts {
        format!("{best} is the fastest: the next takes {} as long.", times(next))
    } else if next < 1.1 {
        format!("{best} takes the fewest instructions: the next takes {}.", change(next))
    } else {
        format!("{best} takes the fewest instructions: the next takes {} as many.", times(next))
    }
}

/// A count with no more digits than repeat: `1,234,567`, or `about 1,230,000`.
fn instructions(count: u64, variation: f64) -> String {
    if variation <= 0.0 {
        return units::count(count);
    }
    let doubtful_digits = (count as f64 * variation.min(1.0)).max(1.0).log10().floor() as u32;
    let unit = 10_u64.saturating_pow(doubtful_digits);
    format!("about {}", units::count(count.saturating_add(unit / 2) / unit * unit))
}

/// `2.04% more`
fn change(ratio: f64) -> String {
    let direction = if ratio < 1.0 { "fewer" } else { "more" };
    match 100.0 * (ratio - 1.0).abs() {
        ..0.005 => format!("under 0.01% {direction}"),
        percent => format!("{}% {direction}", units::figure(percent)),
    }
}

pub fn interval(low: f64, high: f64) -> String {
    format!("{} to {}", units::figure(low), units::figure(high))
}

pub fn of_shift(shift: &Shift) -> String {
    let (solver, range) = (&shift.solver, interval(shift.ratio_low, shift.ratio_high));
    let ratio = times(shift.ratio);
    match shift.instructions {
        None => format!(
            "{solver}: {ratio} its baseline time ({range}), with the machine's drift of {} taken out",
            times(shift.drift)
        ),
        Some(_) if shift.ratio_high > shift.ratio_low * 1.001 => {
            format!("{solver}: {ratio} its baseline's instructions ({range})")
        }
        Some([before, now]) if before == now => {
            format!("{solver}: as many instructions as its baseline")
        }
        Some(_) => format!("{solver}: {} instructions than its baseline", change(shift.ratio)),
    }
}

/// A column of a table, with a cell for each row that has one.
pub struct Column {
    pub heading: &'static str,
    pub cells: Vec<Option<String>>,
}

fn column<T>(heading: &'static str, rows: &[T], cell: impl Fn(&T) -> Option<String>) -> Column {
    Column { heading, cells: rows.iter().map(cell).collect() }
}

/// The figures of the ranking, between each solver's name and the name of its costliest case.
pub fn figures(report: &BenchReport) -> (Vec<Column>, Column) {
    let rows = &report.ranking()[..];
    let ratio = column("ratio", rows, |timing| {
        (rows.len() > 1).then(|| match timing.shown_ratio() {
            Some(net) if net.at_least => format!("over {}", times(net.low)),
            Some(net) => times(net.ratio),
            None => "too small".into(),
        })
    });
    let range = |heading| {
        column(heading, rows, |timing| {
            let net = timing.shown_ratio()?;
            (net.high > net.low * 1.001 && !net.at_least).then(|| interval(net.low, net.high))
        })
    };
    if report.counter.is_some() {
        let shown =
            |timing: &Timing, count| Some(instructions(count, timing.counts.as_ref()?.variation));
        let figures = vec![
            column("instructions", rows, |timing| shown(timing, timing.instructions?)),
            ratio,
            range("range"),
            column("most", rows, |timing| shown(timing, *heaviest_case(timing)?.1)),
        ];
        return (figures, column("on case", rows, |timing| Some(heaviest_case(timing)?.0.clone())));
    }
    let has_starts = !report.startup_ns.is_empty();
    let figures = vec![
        column("median", rows, |timing| Some(units::time(timing.median_ns))),
        column("spread", rows, |timing| Some(format!("±{:.1}%", 100.0 * timing.spread))),
        column("net", rows, |timing| {
            if has_starts { timing.net_ratio.and(timing.net_ns).map(units::time) } else { None }
        }),
        ratio,
        range("95% interval"),
        column("memory", rows, |timing| timing.memory_bytes.map(units::size)),
        column("slowest", rows, |timing| Some(units::time(timing.slowest_case_ns))),
    ];
    (figures, column("on case", rows, |timing| Some(timing.slowest_case.clone())))
}

/// The solvers that have times by answer, and whose work is large enough for those to mean something.
pub fn charted(report: &BenchReport) -> Vec<&Timing> {
    let mut timings = if report.counter.is_some() { Vec::new() } else { report.ranking() };
    timings.retain(|timing| !timing.by_answer.is_empty() && timing.shown_ratio().is_some());
    timings
}

fn heaviest_case(timing: &Timing) -> Option<(&String, &u64)> {
    timing.counts.as_ref()?.cases.iter().max_by_key(|(_, count)| **count)
}

/// The names of the cases whose counts changed most, and their figures.
pub fn changed_cases(shift: &Shift) -> (Column, [Column; 3]) {
    let rows = &shift.changed_cases[..];
    // The interval is twice the variation on each side.
    let variation = (shift.ratio_high / shift.ratio - 1.0) / 2.0;
    let figures = [
        column("was", rows, |case| Some(instructions(case.before, variation))),
        column("now", rows, |case| Some(instructions(case.after, variation))),
        column("change", rows, |case| Some(change(case.after as f64 / case.before.max(1) as f64))),
    ];
    (column("changed case", rows, |case| Some(case.case.clone())), figures)
}

/// Facts that go under a table of timings.
pub fn timing_remarks(report: &BenchReport) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(counter) = &report.counter {
        if !report.timings.is_empty() {
            remarks.push(format!("Counted by {counter}, less what starting each solver takes."));
        }
    } else if !report.startup_ns.is_empty() {
        let each = stats::median(report.startup_ns.iter().map(|&time| time as f64)) as u64;
        let (each, all) =
            (units::time(each), units::time(each.saturating_mul(report.cases as u64)));
        remarks.push(format!("An empty process takes {each} to start: {all} of each median."));
        if report.timings.len() > 1 && report.timings[0].net_ns.is_some() {
            remarks
                .push("Ratios are of net times, which leave out each solver's own start.".into());
        }
    }
    remarks.extend(history::then_and_now(report).into_iter().flatten());
    remarks
}
