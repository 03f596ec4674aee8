//! What a `fuzz` comes to.

use super::figures::input_noun;
use crate::model::distinct;
use crate::model::report::{Finding, FuzzReport, SpellingResult};
use crate::model::units::{self, count, counted};

/// A search of fewer distinct inputs than this has shown next to nothing.
const FEW_INPUTS: u64 = 20;
const MAX_RANGES: usize = 20;

/// How far a search got.
pub fn effort(report: &FuzzReport) -> String {
    let inputs = match report.possible {
        Some(all) => {
            format!("{} of the {}", count(report.distinct), counted(all, input_noun(&report.head)))
        }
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

pub fn conclusion(report: &FuzzReport) -> String {
    let misread = report.spellings.iter().filter(|it| it.example.is_some());
    let misread = distinct(misread.map(|it| &*it.spelling));
    match &report.fault {
        Some(cause) => format!("Stopped with no verdict: {cause}"),
        None if !report.findings.is_empty() => "Found a failing input.".into(),
        None if !misread.is_empty() => {
            format!("Some solver fails on {}.", counted(misread.len(), "spelling"))
        }
        None if report.solvers.iter().any(|it| it.compile_error.is_some()) => {
            "A solver does not compile.".into()
        }
        None if report.runs == 0 => "Nothing was run.".into(),
        None if !report.spellings.is_empty() => "Every solver reads every spelling.".into(),
        None if let Some(why) = report.head.needs_checker => {
            format!("No crash or broken limit found, and no verdict: {why}.")
        }
        None if report.oracle.is_some()
            && report.possible == report.compared.or(Some(report.distinct)) =>
        {
            format!("Right on every {}.{}", input_noun(&report.head), compared(report))
        }
        None if report.slowest.iter().any(|it| it.confirmed) => {
            "No crash or broken limit found, even on the slowest input.".into()
        }
        None if report.distinct < FEW_INPUTS => {
            let unchecked =
                if report.oracle.is_none() { ", and outputs were not checked" } else { "" };
            let tried = counted(report.distinct, "distinct input");
            let is_all = report.compared == Some(report.distinct + report.refused);
            let compared = if is_all { String::new() } else { compared(report) };
            format!(
                "No failing input found, but the search tried only {tried}{unchecked}.{compared}"
            )
        }
        None if report.oracle.is_none() => {
            "No crash or broken limit found. Outputs were not checked; give --reference.".into()
        }
        None => format!("No failing input found.{}", compared(report)),
    }
}

/// How much was really compared, as a sentence to follow another.
fn compared(report: &FuzzReport) -> String {
    let (all, noun) = (report.distinct + report.refused, input_noun(&report.head));
    match report.compared {
        None => String::new(),
        Some(compared) if compared == all => format!(" Compared {}.", counted(all, noun)),
        Some(compared) => format!(" Compared {} of {}.", count(compared), counted(all, noun)),
    }
}

/// The slowest inputs and the lines that never ran, a sentence each.
pub fn observations(report: &FuzzReport) -> Vec<String> {
    let limit = units::nanos(report.head.limits.time).max(1);
    let slowest = report.slowest.iter().map(|it| {
        let margin = match 100 * u128::from(it.cpu_ns) / u128::from(limit) {
            100.. => "past the limit".into(),
            0 => "under 1% of the limit".into(),
            percent => format!("{percent}% of the limit"),
        };
        // The slowest of many quick runs is only noise.
        let is_notable = it.confirmed || 20 * it.cpu_ns >= limit;
        let file = if is_notable && !it.input_file.is_empty() {
            format!(", on {}", it.input_file)
        } else {
            String::new()
        };
        format!("slowest: {} takes {}, {margin}{file}", it.solver, units::time(it.cpu_ns))
    });
    let never_ran = report.never_ran.iter().map(|it| {
        let range = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let mut ranges: Vec<String> = it.lines.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        if ranges.len() > MAX_RANGES {
            ranges.splice(MAX_RANGES.., [format!("and {} more", ranges.len() - MAX_RANGES)]);
        }
        let noun = if it.lines.len() == 1 { "line" } else { "lines" };
        let unless = match it.cut_short {
            0 => String::new(),
            cut => format!("; {} too long to follow may have got there", counted(cut, "run")),
        };
        format!("never ran: {}, {noun} {}{unless}", it.file, ranges.join(", "))
    });
    slowest.chain(never_ran).collect()
}

/// What became of a finding's input, a sentence each.
pub fn story(finding: &Finding) -> Vec<String> {
    let (from, to) = (units::size(finding.original_bytes), units::size(finding.shrunk_bytes));
    let attempts = counted(finding.attempts, "attempt");
    let is_saved = !finding.input_file.is_empty();
    let shrunk = finding.input_file != finding.original_file || (!is_saved && from != to);
    let found = match &finding.stored_case {
        Some(case) => format!("found in the stored case {case}"),
        None => format!("found in run {}", count(finding.run)),
    };
    let mut story = Vec::from_iter(finding.state_left_over.then(|| {
        "each of these tests passes alone, so state is left over between tests: is something not reset?".into()
    }));
    story.push(match shrunk {
        true if from == to => format!("{found}, and made simpler in {attempts}"),
        true => format!("{found}, and shrunk from {from} to {to} in {attempts}"),
        false => format!("{found}, and kept as it was ({from})"),
    });
    if let Some(seed) = finding.generator_seed {
        let size = finding.generator_size.map(|size| format!(" and the size {size}"));
        story.push(format!("the generator had the seed {seed}{}", size.unwrap_or_default()));
    }
    let flags = [
        (finding.cut_short, "shrinking stopped early, so a smaller input may fail too"),
        (finding.flaky, "flaky: the same input does not fail every time"),
        (
            !finding.validated && !finding.guessed && finding.unread_sentences.is_empty(),
            "unvalidated: it may break a rule of the problem; give --validator to be sure",
        ),
    ];
    story.extend(flags.into_iter().filter(|(is, _)| *is).map(|(_, text)| text.to_owned()));
    if finding.guessed {
        story.push(match &finding.beyond_samples[..] {
            [] => {
                "guessed: it keeps to all that the samples show, but check it against the statement"
                    .into()
            }
            rules => format!(
                "guessed: it is valid only if the statement does not demand `{}`",
                rules.join("` or `")
            ),
        });
    }
    let unread = |sentence| format!("not read, so check that the input keeps it: {sentence}");
    story.extend(finding.unread_sentences.iter().map(unread));
    if !is_saved {
        return story;
    }
    let role = |file: &String| {
        if *file == finding.regression_file { " (the regression case)" } else { "" }
    };
    if shrunk {
        story.push(format!("shrunk:   {}{}", finding.input_file, role(&finding.input_file)));
    }
    story.push(format!("original: {}{}", finding.original_file, role(&finding.original_file)));
    if finding.regression_file.is_empty() {
        story.push("a guess is no regression case; if it is valid, repeat with --save DIR".into());
    }
    story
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
