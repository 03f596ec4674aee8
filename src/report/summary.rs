//! The sentences and figures that more than one format shows.

use std::collections::{BTreeMap, HashMap};

use crate::flip;
use crate::model::report::{
    BenchReport, CaseResult, Evidence, Finding, FuzzReport, Head, Peers, Report, RunReport, Shift,
    SpellingResult, Status, Tally, Timing,
};
use crate::model::units::{self, count, counted};
use crate::model::{Verdict, pattern};
use crate::stats;

pub fn is_flip_game(head: &Head) -> bool {
    head.problem == flip::NAME
}

/// What was done, to follow the problem's name.
pub fn facts(report: &Report) -> Vec<String> {
    let Head { limits, checker, seed, .. } = report.head();
    let mut facts = match report {
        Report::Run(run) => [counted(run.cases, "case")]
            .into_iter()
            .chain(run.shard.map(|it| format!("shard {it}")))
            .collect(),
        Report::Fuzz(fuzz) if !fuzz.spellings.is_empty() => vec![counted(fuzz.distinct, "case")],
        Report::Fuzz(_) => vec![format!("seed {seed}")],
        Report::Bench(bench) => vec![counted(bench.cases, "case"), counted(bench.rounds, "round")],
    };
    facts.extend([
        units::span(limits.time),
        units::size(limits.memory),
        format!("checked by {checker}"),
    ]);
    facts
}

/// `115 AC, 2 WA`
pub fn verdict_counts<N: Copy + TryInto<u64>>(counts: &BTreeMap<Verdict, N>) -> String {
    let each: Vec<String> =
        counts.iter().map(|(verdict, &number)| format!("{} {verdict}", count(number))).collect();
    each.join(", ")
}

pub fn times(ratio: f64) -> String {
    format!("{}x", units::figure(ratio))
}

/// A historical solver's time on POJ, and its ratio to the fastest of the three.
pub fn in_2009(head: &Head, solver: &str) -> Option<String> {
    let time = flip::Solver::named(solver).filter(|_| is_flip_game(head))?.time_in_2009?;
    let best = flip::Solver::historical().filter_map(|it| it.time_in_2009).min()?;
    Some(format!("{time} ms, {}", times(f64::from(time) / f64::from(best))))
}

/// A solver's row in a run's summary.
pub struct Standing<'a> {
    pub solver: &'a str,
    pub tally: Tally,
    pub passed: bool,
    /// It has verdicts other than AC, and was meant to.
    pub as_expected: bool,
    /// CPU time over the least, among solvers that finished every case.
    pub relative: Option<f64>,
}

pub fn standings(report: &RunReport) -> Vec<Standing<'_>> {
    let tallies: Vec<Tally> =
        (0..report.solvers.len()).map(|solver| report.tally(solver)).collect();
    let finished = |tally: &Tally| {
        tally.counts.keys().all(|it| matches!(it, Verdict::Ac | Verdict::Wa | Verdict::Unchecked))
    };
    let least = tallies
        .iter()
        .filter(|it| finished(it))
        .map(|it| it.cpu_ns.max(1))
        .min()
        .filter(|_| tallies.len() > 1);
    let each = report.solvers.iter().zip(tallies).map(|(info, tally)| {
        let passed = tally.failures == 0
            && tally.unmet.is_empty()
            && !tally.counts.contains_key(&Verdict::Error);
        Standing {
            solver: &info.solver,
            passed,
            as_expected: passed && tally.counts.keys().any(|it| it.is_failure()),
            relative: least
                .filter(|_| finished(&tally))
                .map(|least| tally.cpu_ns.max(1) as f64 / least as f64),
            tally,
        }
    });
    each.collect()
}

/// Each test group, with each solver's first verdict in it that is not AC.
pub fn groups(report: &RunReport) -> Vec<(&str, Vec<&CaseResult>)> {
    let (mut groups, mut places): (Vec<(&str, Vec<&CaseResult>)>, _) = (Vec::new(), HashMap::new());
    for row in report.rows() {
        let name = pattern::with_parents(&row[0].case).nth(1).unwrap_or("other");
        let place = *places.entry(name).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name, row.iter().collect()));
        }
        for ((shown, result), solver) in groups[place].1.iter_mut().zip(row).zip(&report.solvers) {
            if shown.verdict == Verdict::Ac || (solver.fails(result) && !solver.fails(shown)) {
                *shown = result;
            }
        }
    }
    groups
}

/// The kept evidence with each case's results, for cases that count against somebody. A lone
/// solver's expected failures are included: it was run by itself in order to see them.
pub fn failures(report: &RunReport) -> Vec<(&Evidence, &[CaseResult])> {
    let kept: HashMap<&str, &Evidence> = report.failures.iter().map(|it| (&*it.case, it)).collect();
    let shown = report.rows().filter(|row| report.has_failure(row) || row.len() == 1);
    shown.filter_map(|row| Some((*kept.get(&*row[0].case)?, row))).collect()
}

/// The last line of a report.
pub fn conclusion(report: &Report) -> String {
    let said = match report {
        Report::Run(run) => of_run(run),
        Report::Fuzz(fuzz) => of_fuzz(fuzz),
        Report::Bench(bench) => of_bench(bench),
    };
    if report.head().interrupted { format!("Interrupted. So far: {said}") } else { said }
}

fn of_run(report: &RunReport) -> String {
    let (judged, standings) = (report.rows().len(), standings(report));
    let cases = counted(judged, "case");
    let having = |wanted: &dyn Fn(&CaseResult) -> bool| {
        report.rows().filter(|row| row.iter().any(wanted)).count()
    };
    let (errors, differing) =
        (having(&|it| it.verdict == Verdict::Error), having(&|it| it.peers == Some(Peers::Differ)));
    let failed: Vec<&str> = standings.iter().filter(|it| !it.passed).map(|it| it.solver).collect();
    let early = report.shard.is_none() && judged < report.cases && !report.head.interrupted;
    let stopped = if early {
        format!(" Stopped early, before {} more.", count(report.cases - judged))
    } else {
        String::new()
    };
    let said = match report.status() {
        _ if judged == 0 => "No case was judged.".into(),
        _ if errors > 0 => {
            format!("The judge failed on {} of {cases}; those have no verdict.", count(errors))
        }
        Status::Fault => {
            let unchecked =
                count(having(&|it| it.verdict == Verdict::Unchecked && it.peers.is_none()));
            format!(
                "{unchecked} of {cases} had no answer to check against; give --reference, or a second solver."
            )
        }
        Status::Failed if report.changes.is_some() => "Worse than the baseline.".into(),
        _ if report.changes.is_some() => "Nothing got worse since the baseline.".into(),
        Status::Failed if differing > 0 => {
            format!("The solvers disagree on {} of {cases}.", count(differing))
        }
        Status::Failed => {
            let who =
                if failed.len() > 3 { counted(failed.len(), "solver") } else { failed.join(", ") };
            match report.rows().filter(|row| report.has_failure(row)).count() {
                0 => format!("Not as expected: {who}."),
                failing => format!("{} of {cases} failed: {who}.", count(failing)),
            }
        }
        _ => match having(&|it| it.peers.is_some()) {
            0 if standings.iter().any(|it| it.as_expected) => {
                format!("Every solver did as expected on {cases}.")
            }
            0 if standings.len() > 1 => {
                format!("All {} solvers are right on {cases}.", standings.len())
            }
            0 => format!("Right on {cases}."),
            agreed => format!(
                "No failure in {cases}. On the {} with no answer, the solvers agree.",
                count(agreed)
            ),
        },
    };
    said + &stopped
}

/// How far a search got.
pub fn effort(report: &FuzzReport) -> String {
    let inputs = match report.possible {
        Some(all) => format!("{} of the {} boards", count(report.distinct), count(all)),
        None => counted(report.distinct, "distinct input"),
    };
    let against = report
        .oracle
        .as_ref()
        .map_or("for crashes and limits only".into(), |it| format!("against {it}"));
    format!(
        "{} in {}, on {inputs}, {against}",
        counted(report.runs, "run"),
        units::time(report.elapsed_ns)
    )
}

fn of_fuzz(report: &FuzzReport) -> String {
    let misread = report.spellings.iter().filter(|it| it.example.is_some());
    let misread: std::collections::BTreeSet<&str> = misread.map(|it| &*it.spelling).collect();
    match &report.fault {
        Some(cause) => format!("Stopped, through no fault of a solver: {cause}"),
        None if !report.findings.is_empty() => "Found a failing input.".into(),
        None if !misread.is_empty() => {
            format!("Some solver fails on {}.", counted(misread.len(), "spelling"))
        }
        None if report.solvers.iter().any(|it| it.compile_error.is_some()) => {
            "A solver does not compile.".into()
        }
        None if report.runs == 0 => "Nothing was run.".into(),
        None if !report.spellings.is_empty() => "Every solver reads every spelling.".into(),
        None if report.possible == Some(report.distinct) => "Right on every board.".into(),
        None if report.oracle.is_none() => {
            "No crash or broken limit found. Outputs were not checked; give --reference.".into()
        }
        None => "No failing input found.".into(),
    }
}

/// What became of a finding's input, a sentence each.
pub fn story(finding: &Finding) -> Vec<String> {
    let (from, to) = (units::size(finding.original_bytes), units::size(finding.shrunk_bytes));
    let attempts = counted(finding.attempts, "attempt");
    let shrunk = finding.input_file != finding.original_file;
    let mut story = vec![match shrunk {
        true if from == to => {
            format!("found in run {}, and made simpler in {attempts}", count(finding.run))
        }
        true => format!(
            "found in run {}, and shrunk from {from} to {to} in {attempts}",
            count(finding.run)
        ),
        false => format!("found in run {}, and kept as it was ({from})", count(finding.run)),
    }];
    let flags = [
        (
            finding.cut_short,
            "shrinking ran out of time or attempts, so a smaller input may fail too",
        ),
        (finding.flaky, "flaky: the same input does not fail every time"),
        (
            !finding.validated,
            "unvalidated: with no validator, the shrunk input may break the problem's rules",
        ),
    ];
    story.extend(flags.into_iter().filter(|(is, _)| *is).map(|(_, text)| text.to_owned()));
    let role = |file: &String| {
        if *file == finding.regression_file { " (the regression case)" } else { "" }
    };
    if shrunk {
        story.push(format!("shrunk:   {}{}", finding.input_file, role(&finding.input_file)));
    }
    story.push(format!("original: {}{}", finding.original_file, role(&finding.original_file)));
    story
}

fn of_bench(report: &BenchReport) -> String {
    let regressed: Vec<&str> =
        report.shifts.iter().flatten().filter(|it| it.regression).map(|it| &*it.solver).collect();
    let unranked: Vec<&str> = report.unranked.iter().map(|it| &*it.solver).collect();
    match &report.timings[..] {
        _ if !unranked.is_empty() => {
            format!("Not ranked, for failing a case: {}.", unranked.join(", "))
        }
        _ if !regressed.is_empty() => format!("Regression: {} got slower.", regressed.join(", ")),
        [] => "Too few rounds were finished to give a time.".into(),
        _ if report.shifts.is_some() => "No regression against the baseline.".into(),
        [only] => format!("{} takes {} for the corpus.", only.solver, units::time(only.median_ns)),
        [fastest, rest @ ..] => {
            match Vec::from_iter(rest.iter().filter(|it| !it.slower).map(|it| &*it.solver))[..] {
                [] => format!(
                    "{} is the fastest: the next takes {} as long.",
                    fastest.solver,
                    times(rest[0].ratio)
                ),
                ref level => format!(
                    "No clear difference between {} and {}.",
                    fastest.solver,
                    level.join(", ")
                ),
            }
        }
    }
}

pub fn interval(low: f64, high: f64) -> String {
    format!("{} to {}", units::figure(low), units::figure(high))
}

pub fn of_shift(shift: &Shift) -> String {
    let (ratio, range) = (times(shift.ratio), interval(shift.ratio_low, shift.ratio_high));
    format!(
        "{}: {ratio} its baseline time ({range}), with the machine's drift of {} taken out",
        shift.solver,
        times(shift.drift)
    )
}

/// Facts that go under a table of timings.
pub fn timing_remarks(report: &BenchReport) -> Vec<String> {
    let mut remarks = Vec::new();
    if !report.startup_ns.is_empty() {
        let each = stats::median(report.startup_ns.iter().map(|&it| it as f64)) as u64;
        let (each, all) =
            (units::time(each), units::time(each.saturating_mul(report.cases as u64)));
        remarks.push(format!("An empty process takes {each} to start: {all} of each median."));
    }
    let timing = |solver: flip::Solver| {
        Some((solver.time_in_2009?, report.timings.iter().find(|it| it.solver == solver.name())?))
    };
    let three: Vec<(u32, &Timing)> = flip::Solver::historical().filter_map(timing).collect();
    if let [.., _, (last_then, last)] = three[..]
        && is_flip_game(&report.head)
    {
        let join = |part: &dyn Fn(&(u32, &Timing)) -> String| {
            three.iter().map(part).collect::<Vec<_>>().join(" : ")
        };
        let then = join(&|(then, _)| units::figure(f64::from(*then) / f64::from(last_then)));
        let now = join(&|(_, it)| units::figure(it.ratio / last.ratio));
        remarks.push(format!("{} in 2009: {then}", join(&|(_, it)| it.solver.clone())));
        remarks.push(format!("{} today:   {now}", join(&|(_, it)| it.solver.clone())));
    }
    remarks
}

/// A solver, with its result for each spelling.
pub type SpellingColumn<'a> = (&'a str, Vec<Option<&'a SpellingResult>>);

/// The spellings' names, and a column for each solver.
pub fn spelling_grid(report: &FuzzReport) -> (Vec<&str>, Vec<SpellingColumn<'_>>) {
    let rows: Vec<&[SpellingResult]> =
        report.spellings.chunk_by(|a, b| a.spelling == b.spelling).collect();
    let column =
        |solver: &str| rows.iter().map(|row| row.iter().find(|it| it.solver == solver)).collect();
    let columns = report.solvers.iter().map(|info| (&*info.solver, column(&info.solver))).collect();
    (rows.iter().map(|row| &*row[0].spelling).collect(), columns)
}
