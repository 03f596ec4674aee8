//! What a `fuzz` comes to.

use super::figures::{input_noun, share_of_limit};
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
    let against = report.oracle.as_ref().map(|oracle| format!("against {oracle}"));
    let against = against.as_deref().unwrap_or("for crashes and limits only");
    let (runs, time) = (counted(report.runs, "run"), units::time(report.elapsed_ns));
    format!("{runs} in {time}, on {inputs}, {against}")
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
    let limit = report.head.limits.time;
    let slowest = report.slowest.iter().map(|it| {
        // The slowest of many quick runs is only noise.
        let is_notable = it.confirmed || 20 * it.cpu_ns >= units::nanos(limit).max(1);
        let file =
            (is_notable && !it.input_file.is_empty()).then(|| format!(", on {}", it.input_file));
        let time = share_of_limit(it.cpu_ns, limit);
        format!("slowest: {} takes {time}{}", it.solver, file.unwrap_or_default())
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
        let unless = match it.untraced_runs {
            0 => String::new(),
            cut => format!("; {} too long to follow may have got there", counted(cut, "run")),
        };
        format!("never ran: {}, {noun} {}{unless}", it.file, ranges.join(", "))
    });
    slowest.chain(never_ran).collect()
}

/// All that is said of a finding beside its evidence, a sentence each.
pub fn story(finding: &Finding) -> Vec<String> {
    let mut story = [behaviour(finding), assumptions(finding), vec![provenance(finding)]].concat();
    story.extend(saved_files(finding).into_iter().map(|file| format!("saved: {file}")));
    story
}

fn those_that_hold<const N: usize>(sentences: [(bool, &str); N]) -> Vec<String> {
    sentences.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.to_owned()).collect()
}

/// What running the input again, or in parts, showed about the bug.
pub fn behaviour(finding: &Finding) -> Vec<String> {
    those_that_hold([
        (
            finding.state_left_over,
            "each of these tests passes alone, so state is left over between tests: is something not reset?",
        ),
        (finding.flaky, "flaky: the same input does not fail every time"),
    ])
}

/// Each reason why the input may not be valid.
pub fn assumptions(finding: &Finding) -> Vec<String> {
    let broken = format!(
        "guessed: it is valid only if the statement does not demand `{}`",
        finding.beyond_samples.join("` or `")
    );
    let mut all = those_that_hold([
        (
            !finding.validated && !finding.guessed && finding.unread_sentences.is_empty(),
            "unvalidated: it may break a rule of the problem; give --validator to be sure",
        ),
        (
            finding.guessed && finding.beyond_samples.is_empty(),
            "guessed: it keeps to all that the samples show, but check it against the statement",
        ),
        (finding.guessed && !finding.beyond_samples.is_empty(), &broken),
    ]);
    let unread = |sentence| format!("not read, so check that the input keeps it: {sentence}");
    all.extend(finding.unread_sentences.iter().map(unread));
    all
}

/// Where the input came from, and how far it was shrunk.
pub fn provenance(finding: &Finding) -> String {
    let (from, to) = (units::size(finding.original_bytes), units::size(finding.shrunk_bytes));
    let found = match (&finding.stored_case, finding.generator_seed, finding.generator_size) {
        (Some(case), ..) => format!("in the stored case {case}"),
        (_, Some(seed), Some(size)) => format!("with the generator's seed {seed} and size {size}"),
        (_, Some(seed), None) => format!("with the generator's seed {seed}"),
        _ => format!("in run {}", count(finding.run)),
    };
    let shrunk = match () {
        () if from != to => format!("shrunk from {from} to {to}"),
        () if finding.input_file != finding.original_file => "made simpler".into(),
        () => format!("kept as it was ({from})"),
    };
    let rest = if finding.cut_short { "; a smaller input may fail too" } else { "" };
    format!("found {found}, and {shrunk}{rest}")
}

/// The file of the input that is shown, and the regression case if that is another.
pub fn saved_files(finding: &Finding) -> Vec<String> {
    let Finding { input_file, regression_file, .. } = finding;
    let case = format!("{regression_file} (the regression case)");
    match () {
        () if input_file.is_empty() => Vec::new(),
        () if regression_file.is_empty() => {
            vec![format!("{input_file} (no regression case; if it is valid, add --save DIR)")]
        }
        () if regression_file == input_file => vec![case],
        () if finding.stored_case.is_some() => vec![input_file.clone()],
        () => vec![input_file.clone(), case],
    }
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
