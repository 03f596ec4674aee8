//! What a `verify` comes to, as checks that every format lists.

use super::fuzz::story;
use crate::model::report::{Flaw, RunReport, Status, ValueRange, VerifyReport, Weakness};
use crate::model::units::{self, count, counted};
use crate::report::tone::Tone;

pub const VALIDITY: &str = "Validity";
pub const SOLUTIONS: &str = "Solutions";
pub const LIMITS: &str = "Limits reached";
const STRENGTH: &str = "Strength";
const ACCEPTED: &str = "Accepted solutions on new inputs";
pub const NOT_REACHED: &str = "Not reached";
pub const PARTS: [&str; 6] = [VALIDITY, SOLUTIONS, LIMITS, STRENGTH, ACCEPTED, NOT_REACHED];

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
    let flaw = |it: &Flaw| check(Tone::Bad, format!("{}: {}", it.case, it.cause));
    checks.extend(it.invalid.iter().map(flaw));
    if it.validator_tests > 0 {
        let how = "of the validators judged as meant";
        checks.push(passed(&it.misjudged, it.validator_tests, "test", how));
    }
    checks.extend(it.misjudged.iter().map(flaw));
    checks
}

fn share_of_limit(cpu_ns: u64, limit: std::time::Duration) -> String {
    let percent = match 100 * u128::from(cpu_ns) / limit.as_nanos().max(1) {
        0 => "under 1".into(),
        percent => percent.to_string(),
    };
    format!("{}, {percent}% of the limit", units::time(cpu_ns))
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
        if it.never_failed > 0 {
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

fn weakness(it: &Weakness) -> Check {
    let Weakness { file, line, verdict, input_file, .. } = it;
    let mut lines = vec![format!("- {}", it.source.trim()), format!("+ {}", it.edit.trim())];
    lines.push("input:".into());
    lines.extend(it.input.lines().take(8).map(|line| format!("  {line}")));
    lines.extend(it.input.lines().nth(8).map(|_| "  …".into()));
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
    let failed = report.findings.iter().map(|it| Check {
        shown: crate::model::text::excerpt(it.evidence.input.as_bytes()),
        ..check(Tone::Warn, format!("{} gets {}; {}", it.solver, it.verdict, story(it).join("; ")))
    });
    let slowest = report.slowest.iter().map(|it| {
        let time = share_of_limit(it.cpu_ns, report.head.limits.time);
        check(Tone::Plain, format!("slowest: {} takes {time}, on {}", it.solver, it.input_file))
    });
    compared.into_iter().chain(failed).chain(slowest).collect()
}

/// The table of limits, column by column. A column may be all empty.
pub fn range_columns(ranges: &[ValueRange]) -> [(&'static str, Vec<String>); 5] {
    let column = |cell: fn(&ValueRange) -> String| ranges.iter().map(cell).collect();
    let allowed = |it: &ValueRange| match (&it.least_allowed, &it.most_allowed) {
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("from {least}"),
        (None, Some(most)) => format!("up to {most}"),
        (None, None) => String::new(),
    };
    [
        ("group", column(|it| it.group.clone())),
        ("value", column(|it| it.value.clone())),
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
    let amiss = report.solutions.as_ref().filter(|run| run.status() != Status::Passed);
    said.extend(amiss.filter(|run| !run.head.interrupted).map(super::run::conclusion));
    said.extend(report.fault.iter().map(|cause| format!("Stopped early: {cause}")));
    if said.is_empty() {
        said.push(match report.not_reached.is_empty() && !report.head.interrupted {
            true => "No fault found in the tests.".into(),
            false => "No fault found in what was reached.".into(),
        });
    }
    said.join(" ")
}
