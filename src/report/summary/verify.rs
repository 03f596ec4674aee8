//! What a `verify` comes to, as checks that every format lists.

use super::figures::share_of_limit;
use crate::model::report::{Finding, Flaw, RunReport, Status, ValueRange, VerifyReport, Weakness};
use crate::model::units::{self, count, counted};
use crate::model::{Verdict, text};
use crate::report::tone::Tone;

pub const VALIDITY: &str = "Validity";
pub const SOLUTIONS: &str = "Solutions";
pub const LIMITS: &str = "Limits reached";
const STRENGTH: &str = "Strength";
const ACCEPTED: &str = "Accepted solutions on new inputs";
pub const NOT_REACHED: &str = "Not reached";
pub const PARTS: [&str; 6] = [VALIDITY, SOLUTIONS, LIMITS, STRENGTH, ACCEPTED, NOT_REACHED];
const MAX_INPUT_LINES: usize = 8;

/// One thing that was found. Those that are `Tone::Bad` fail the problem.
pub struct Check {
    pub tone: Tone,
    pub sentence: String,
    /// Lines to show as they are.
    pub shown: String,
}

fn check(tone: Tone, sentence: String) -> Check {
    Check { tone, sentence, shown: String::new() }
}

/// Those of one of the `PARTS`. The solutions' verdicts and the limits are tables.
pub fn checks(report: &VerifyReport, part: &str) -> Vec<Check> {
    match part {
        VALIDITY => validity(report),
        SOLUTIONS => report.solutions.iter().flat_map(margins).collect(),
        STRENGTH => strength(report),
        ACCEPTED => accepted(report),
        NOT_REACHED => report.not_reached.iter().map(|it| check(Tone::Plain, it.clone())).collect(),
        _ => Vec::new(),
    }
}

fn validity(report: &VerifyReport) -> Vec<Check> {
    let it = &report.validity;
    let passed = |flaws: &[Flaw], all: usize, noun: &str, how: &str| {
        let tone = if flaws.is_empty() { Tone::Good } else { Tone::Plain };
        let good = count(all.saturating_sub(flaws.len()));
        check(tone, format!("{good} of {} {how}", counted(all, noun)))
    };
    let mut checks = vec![match it.checked {
        0 => check(Tone::Warn, "no validator saw the tests".into()),
        all => passed(&it.invalid, all, "test", &format!("valid, by {}", it.validators.join(", "))),
    }];
    let flaw = |it: &Flaw| check(Tone::Bad, format!("{}: {}", it.case, it.detail));
    checks.extend(it.invalid.iter().map(flaw));
    if it.validator_tests > 0 {
        let how = "of the validators judged as meant";
        checks.push(passed(&it.misjudged, it.validator_tests, "test", how));
    }
    checks.extend(it.misjudged.iter().map(flaw));
    checks
}

fn margins(run: &RunReport) -> Vec<Check> {
    let standings = run.standings().into_iter().filter(|it| it.tally.slowest_ns > 0);
    let margin = standings.map(|it| {
        let time = share_of_limit(it.tally.slowest_ns, run.head.limits.time);
        check(Tone::Plain, format!("{}: {time}", it.solver))
    });
    margin.collect()
}

fn strength(report: &VerifyReport) -> Vec<Check> {
    let effort = report.strength.iter().map(|it| {
        let mut parts = vec![format!("the tests catch {}", count(it.caught))];
        if it.never_failed > 0 && it.inputs == 0 {
            let passed = count(it.never_failed);
            parts.push(format!("{passed} pass the small tests, and met no new input"));
        } else if it.never_failed > 0 {
            let inputs = counted(it.inputs, "new input");
            parts.push(format!("{} changed nothing on {inputs}", count(it.never_failed)));
        }
        if it.newly_caught > 0 {
            let inputs = counted(report.weaknesses.len(), "input");
            parts.push(format!("the {inputs} below would catch {}", count(it.newly_caught)));
        }
        let edits = counted(it.edits, "edit");
        check(Tone::Plain, format!("{edits} of {}: {}", it.solver, parts.join("; ")))
    });
    effort.chain(report.weaknesses.iter().map(weakness)).collect()
}

fn input_lines(input: &str) -> Vec<String> {
    let mut lines = vec!["input:".into()];
    lines.extend(input.lines().take(MAX_INPUT_LINES).map(|line| format!("  {line}")));
    lines.extend(input.lines().nth(MAX_INPUT_LINES).map(|_| "  …".into()));
    lines
}

fn weakness(it: &Weakness) -> Check {
    let Weakness { file, line, verdict, input_file, .. } = it;
    let mut lines = vec![format!("- {}", it.source.trim()), format!("+ {}", it.edit.trim())];
    lines.extend(input_lines(&it.input));
    lines.extend((!it.detail.is_empty()).then(|| format!("{verdict}: {}", it.detail)));
    lines.extend(it.assumed.iter().map(|assumed| format!("assumed: {assumed}")));
    Check {
        tone: if it.validated { Tone::Bad } else { Tone::Warn },
        sentence: format!("{file}:{line}: this edit passes every test, and fails on {input_file}"),
        shown: lines.join("\n"),
    }
}

fn accepted(report: &VerifyReport) -> Vec<Check> {
    let compared = (report.compared > 0)
        .then(|| check(Tone::Plain, format!("compared on {}", counted(report.compared, "input"))));
    compared.into_iter().chain(report.findings.iter().map(finding)).chain(slower(report)).collect()
}

fn finding(it: &Finding) -> Check {
    let Finding { solver, verdict, input_file, evidence, .. } = it;
    let mut lines = input_lines(&text::excerpt(evidence.input.as_bytes()));
    lines.extend(evidence.outputs.iter().filter_map(|output| match output.verdict {
        Verdict::Ac => None,
        Verdict::Unchecked => {
            let printed = text::brief(output.stdout.trim_end(), 60);
            Some(format!("{} prints `{printed}`", output.solver))
        }
        verdict => (output.solver == *solver).then(|| format!("{verdict}: {}", output.detail)),
    }));
    lines.extend(it.flaky.then(|| "it does not fail every time".into()));
    let beyond =
        it.beyond_samples.iter().map(|rule| format!("the statement does not demand `{rule}`"));
    let unread = it.unread_sentences.iter().map(|sentence| {
        format!("the input keeps a sentence that was not read: {}", text::brief(sentence, 200))
    });
    lines.extend(beyond.chain(unread).map(|assumed| format!("assumed: {assumed}")));
    let sentence = match verdict {
        Verdict::Unchecked => format!("they disagree on {input_file}"),
        _ => format!("{solver} gets {verdict} on {input_file}"),
    };
    Check { tone: Tone::Warn, sentence, shown: lines.join("\n") }
}

/// The inputs on which a solution is clearly slower than on any test.
fn slower(report: &VerifyReport) -> Vec<Check> {
    let standings = Vec::from_iter(report.solutions.iter().flat_map(RunReport::standings));
    let limit = report.head.limits.time;
    let slower = report.slowest.iter().filter_map(|it| {
        let on_tests = standings.iter().find(|own| own.solver == it.solver)?.tally.slowest_ns;
        // Less than a fifth of the time, or a fiftieth of the limit, may be noise.
        let is_slower =
            it.cpu_ns.saturating_sub(on_tests) > (on_tests / 5).max(units::nanos(limit) / 50);
        let (time, on_tests) = (share_of_limit(it.cpu_ns, limit), units::time(on_tests));
        let (solver, file) = (&it.solver, &it.input_file);
        is_slower
            .then(|| format!("{solver} takes {time}, on {file}; on the tests, {on_tests} at most"))
    });
    let mut all = Vec::from_iter(slower);
    if all.is_empty() && !report.slowest.is_empty() {
        all.push("no input was found that is slower than the tests".into());
    }
    all.into_iter().map(|sentence| check(Tone::Plain, sentence)).collect()
}

fn allowed(it: &ValueRange) -> String {
    match (&it.least_allowed, &it.most_allowed) {
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("from {least}"),
        (None, Some(most)) => format!("up to {most}"),
        (None, None) => String::new(),
    }
}

/// A row of the table of limits, for a format that has no room for a second table.
pub fn range_sentence(it: &ValueRange) -> String {
    let ValueRange { group, name, least, most, .. } = it;
    let group = if group.is_empty() { String::new() } else { format!("{group}: ") };
    let sentence = format!("{group}{name} goes from {least} to {most}");
    match allowed(it) {
        allowed if allowed.is_empty() => sentence,
        allowed => format!("{sentence}; allowed: {allowed}"),
    }
}

/// The table of limits, column by column. A column may be all empty.
pub fn range_columns(ranges: &[ValueRange]) -> [(&'static str, Vec<String>); 5] {
    let column = |cell: fn(&ValueRange) -> String| ranges.iter().map(cell).collect();
    [
        ("group", column(|it| it.group.clone())),
        ("value", column(|it| it.name.clone())),
        ("least", column(|it| it.least.clone())),
        ("most", column(|it| it.most.clone())),
        ("allowed", column(allowed)),
    ]
}

pub fn conclusion(report: &VerifyReport) -> String {
    let weak = report.weaknesses.iter().filter(|it| it.validated).count();
    let counts = [
        (report.validity.invalid.len(), "invalid test"),
        (report.validity.misjudged.len(), "validator mistake"),
        (weak, "missing test"),
    ];
    let found = counts.iter().filter(|it| it.0 > 0).map(|&(number, noun)| counted(number, noun));
    let found = Vec::from_iter(found).join(", ");
    let mut said = Vec::from_iter((!found.is_empty()).then(|| format!("Found {found}.")));
    // A run that was cut short may lack a verdict for that reason alone.
    let amiss = report.solutions.as_ref().filter(|run| match run.status() {
        Status::Failed => true,
        status => status != Status::Passed && !run.head.interrupted,
    });
    said.extend(amiss.map(super::run::conclusion));
    said.extend(report.fault.iter().map(|cause| format!("Stopped early: {cause}")));
    if said.is_empty() {
        let is_whole = report.not_reached.is_empty() && report.validity.checked > 0;
        said.push(match is_whole && !report.head.interrupted {
            _ if !report.weaknesses.is_empty() => "No certain fault found.".into(),
            true => "No fault found in the tests.".into(),
            false => "No fault found in what was reached.".into(),
        });
    }
    said.join(" ")
}
