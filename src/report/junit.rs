//! JUnit XML. GitLab shows the text of a failure and Jenkins its `message`, so each has both.
//! GitLab drops a repeated name, so a test is named for its solver and its case.

use std::time::Duration;

use super::tone::Tone;
use super::xml::Element;
use super::{summary, text};
use crate::model::report::{
    BenchReport, Evidence, FuzzReport, GradeReport, Peers, Report, RunReport, Skipped, SolverScore,
    Status, VerifyReport,
};
use crate::model::{Verdict, units};

/// GitLab refuses a file over 30 MB. Past this many results, those that passed are folded into one
/// test for each solver, and only so many failures are listed.
const MAX_TESTS: usize = 20_000;
/// Once the failures' texts come to this many bytes, the rest have only their message.
const MAX_TEXT: usize = 8 << 20;

/// At most what the text takes once its markup is escaped.
fn size_in_xml(text: &str) -> usize {
    text.bytes().map(|byte| if b"<>&\"".contains(&byte) { "&quot;".len() } else { 1 }).sum()
}

/// What a test holds unless it passed: a `failure`, an `error` or `skipped`.
type TestStatus = Option<Element>;

const PASSED: TestStatus = None;
const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

/// A test, a suite or the whole document, with what its tests add up to.
struct Tests {
    element: Element,
    /// Each test's kind of status, and its nanoseconds.
    each: Vec<(Option<&'static str>, u64)>,
}

impl Tests {
    fn of(tag: &'static str, name: &str, parts: Vec<Self>) -> Self {
        let (children, each): (_, Vec<_>) =
            parts.into_iter().map(|it| (it.element, it.each)).unzip();
        let each = each.concat();
        let count = |kind| each.iter().filter(|(its, _)| *its == Some(kind)).count();
        let time = seconds(each.iter().map(|&(_, time)| Duration::from_nanos(time)).sum());
        let mut element = Element::new(tag, &[("name", &name), ("tests", &each.len())]);
        for (key, kind) in [("skipped", SKIPPED), ("errors", ERROR), ("failures", FAILURE)] {
            element.attributes.push((key, count(kind).to_string()));
        }
        element.attributes.push(("time", time));
        Self { element: Element { children, ..element }, each }
    }

    fn has_error(&self) -> bool {
        self.each.iter().any(|(kind, _)| *kind == Some(ERROR))
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn test(solver: &str, name: &str, nanoseconds: u64, status: TestStatus) -> Tests {
    let (name, nanoseconds) = (format!("{solver}: {name}"), nanoseconds.min(1 << 50));
    let time = seconds(Duration::from_nanos(nanoseconds));
    let test =
        Element::new("testcase", &[("name", &name), ("classname", &solver), ("time", &time)]);
    let each = vec![(status.as_ref().map(|it| it.name), nanoseconds)];
    Tests { element: Element { children: Vec::from_iter(status), ..test }, each }
}

fn problem(kind: &'static str, label: &str, message: &str, text: &str) -> TestStatus {
    let message = if message.is_empty() { label.to_owned() } else { format!("{label}: {message}") };
    let text = format!("{message}\n{text}").trim_end_matches([' ', '\t', '\n']).to_owned();
    Some(Element { text, ..Element::new(kind, &[("message", &message), ("type", &label)]) })
}

fn failure(verdict: Verdict, message: &str, text: &str) -> TestStatus {
    let kind = if verdict == Verdict::Error { ERROR } else { FAILURE };
    problem(kind, &verdict.to_string(), message, text)
}

fn skipped(reason: &str) -> TestStatus {
    Some(Element::new(SKIPPED, &[("message", &reason)]))
}

fn suite(name: &str, tests: impl IntoIterator<Item = Tests>) -> Tests {
    Tests::of("testsuite", name, tests.into_iter().collect())
}

pub fn render(report: &Report) -> Vec<u8> {
    let mut suites = match report {
        Report::Run(run) => of_run(run),
        Report::Fuzz(fuzz) => vec![suite("fuzz", of_fuzz(fuzz))],
        Report::Grade(grade) => of_grade(grade),
        Report::Bench(bench) => vec![suite("bench", of_bench(bench))],
        Report::Verify(verify) => of_verify(verify),
    };
    // An interrupted run, or one that judged nothing, must not look green.
    if matches!(report.status(), Status::Fault | Status::Interrupted)
        && !suites.iter().any(Tests::has_error)
    {
        let status = problem(ERROR, "ERROR", &summary::conclusion(report), "");
        suites.push(suite("flipjudge", [test("flipjudge", "the run is complete", 0, status)]));
    }
    Tests::of("testsuites", &report.head().problem, suites).element.document().into_bytes()
}

fn of_run(report: &RunReport) -> Vec<Tests> {
    let evidence = report.evidence_by_case();
    let (fold, mut text_bytes) = (report.results.len() > MAX_TESTS, 0);
    let (mut suites, worse) = (Vec::new(), report.worse_results());
    for (index, info) in report.solvers.iter().enumerate() {
        let (mut tests, mut passed, mut unlisted) = (Vec::new(), (0_usize, 0_u64), 0_usize);
        for result in report.results_of(index) {
            let is_worse =
                worse.as_ref().map(|worse| worse.contains(&(&*result.solver, &*result.case)));
            let is_excused = result.verdict != Verdict::Error && is_worse == Some(false);
            let status = if result.not_run {
                skipped("the solver had stopped at an earlier failure")
            } else if info.is_amiss(result) && is_excused {
                skipped(&format!("{}, which is no worse than the baseline", result.verdict))
            } else if is_worse == Some(true) && !info.is_amiss(result) {
                problem(FAILURE, "worse", "it earns less than in the baseline", "")
            } else if info.is_amiss(result) && text_bytes > MAX_TEXT {
                failure(result.verdict, &result.detail, "")
            } else if info.is_amiss(result) {
                let shown = evidence.get(&*result.case).map(|it| text::evidence(it, &info.solver));
                let shown = shown.or(info.compile_error.clone()).unwrap_or_default();
                let shown = format!("{shown}\nrepeat: {}", report.repeat(&result.case));
                text_bytes += size_in_xml(&shown);
                failure(result.verdict, &result.detail, &shown)
            } else if result.verdict == Verdict::Unchecked && result.peers != Some(Peers::Agree) {
                skipped("there is no answer to check against")
            } else if fold {
                passed = (passed.0 + 1, passed.1.saturating_add(result.wall_ns));
                continue;
            } else {
                PASSED
            };
            match tests.len() < MAX_TESTS / report.solvers.len() {
                true => tests.push(test(&info.solver, &result.case, result.wall_ns, status)),
                false if status.is_some_and(|it| it.name != SKIPPED) => unlisted += 1,
                false => {}
            }
        }
        tests.extend(summing_up(report, index, passed, unlisted));
        let score = if report.scored { report.scores.get(index) } else { None };
        suites.push(with_score(suite(&info.solver, tests), score));
    }
    for Skipped { solver, reason } in &report.skipped {
        suites.push(suite(solver, [test(solver, "every case", 0, skipped(reason))]));
    }
    suites
}

/// The tests that stand for a solver's results together: those that `passed` and were folded, with
/// their nanoseconds; the failures that are `unlisted`; and what was expected of it.
fn summing_up(
    report: &RunReport,
    index: usize,
    passed: (usize, u64),
    unlisted: usize,
) -> Vec<Tests> {
    let (info, mut tests) = (&report.solvers[index], Vec::new());
    let mut add = |name: String, time, status| tests.push(test(&info.solver, &name, time, status));
    if passed.0 > 0 {
        add(format!("{} that passed", units::counted(passed.0, "case")), passed.1, PASSED);
    }
    if unlisted > 0 {
        let name = format!("{} that did not pass", units::counted(unlisted, "more case"));
        add(name, 0, problem(FAILURE, "unlisted", "see the JSON report", ""));
    }
    let unmet = report.newly_unmet(index).join(", and ");
    if !unmet.is_empty() {
        add("gets what is expected".into(), 0, problem(FAILURE, "expected", &unmet, ""));
    }
    tests
}

/// Adds the total and each group's score as properties.
fn with_score(mut suite: Tests, score: Option<&SolverScore>) -> Tests {
    let Some(score) = score else { return suite };
    let totals = [("score".to_owned(), score.score), ("max_score".to_owned(), score.max_score)];
    let groups = score.groups.iter().map(|group| (format!("score: {}", group.group), group.score));
    let property = |(name, points): (String, Option<f64>)| {
        Some(Element::new("property", &[("name", &name), ("value", &points?)]))
    };
    let children = Vec::from_iter(totals.into_iter().chain(groups).filter_map(property));
    if !children.is_empty() {
        suite.element.children.insert(0, Element { children, ..Element::new("properties", &[]) });
    }
    suite
}

fn of_grade(report: &GradeReport) -> Vec<Tests> {
    let each = report.rows().map(|(student, score)| {
        let shown = student.first_failure.as_ref().map(|case| text::evidence(case, &student.name));
        let shown = shown.or(student.compile_error.clone()).unwrap_or_default();
        let verdict = summary::grade::verdict(student, score);
        let label = format!("{verdict}, {}", summary::scores::total(score));
        let status = match score.score {
            None => problem(ERROR, &label, &student.detail, &shown),
            Some(_) if student.passed(score) => PASSED,
            Some(_) => problem(FAILURE, &label, &student.detail, &shown),
        };
        let name = &student.name;
        with_score(suite(name, [test(name, "every case", 0, status)]), Some(score))
    });
    each.collect()
}

fn of_fuzz(report: &FuzzReport) -> Vec<Tests> {
    let mut tests = Vec::new();
    for info in &report.solvers {
        let status = match (&info.compile_error, report.finding_of(info)) {
            (Some(words), _) => failure(Verdict::Ce, "", words),
            (None, Some(finding)) => {
                let shown = text::evidence(&finding.evidence, &info.solver)
                    + &summary::story(finding).join("\n");
                failure(finding.verdict, &format!("fails on {}", finding.input_file), &shown)
            }
            (None, None) if report.spellings.is_empty() => PASSED,
            (None, None) => continue,
        };
        tests.push(test(&info.solver, "fuzz", report.elapsed_ns, status));
    }
    for result in &report.spellings {
        let status = result.example.as_ref().and_then(|example| {
            let counts = summary::verdict_counts(&result.verdicts);
            problem(FAILURE, "misread", &counts, &text::evidence(example, &result.solver))
        });
        tests.push(test(&result.solver, &result.spelling, 0, status));
    }
    tests
}

fn of_verify(report: &VerifyReport) -> Vec<Tests> {
    use summary::verify::{NOT_REACHED, PARTS, checks};
    let of_part = |part: &str| {
        let tests = checks(report, part).into_iter().take(MAX_TESTS).map(|it| {
            let status = match it.tone {
                Tone::Bad => problem(FAILURE, part, &it.sentence, &it.shown),
                _ if it.tone == Tone::Warn || part == NOT_REACHED => skipped(&it.sentence),
                _ => PASSED,
            };
            test(part, &it.sentence, 0, status)
        });
        suite(part, tests)
    };
    let warnings = report.head.warnings.iter().map(|it| test("Warnings", it, 0, skipped(it)));
    let suites = PARTS.map(of_part).into_iter().chain([suite("Warnings", warnings)]);
    suites
        .filter(|it| !it.each.is_empty())
        .chain(report.solutions.iter().flat_map(of_run))
        .collect()
}

fn of_bench(report: &BenchReport) -> Vec<Tests> {
    let timed = report.timings.iter().map(|timing| {
        let shift =
            report.shifts.iter().flatten().find(|it| it.solver == timing.solver && it.regression);
        let status =
            shift.and_then(|it| problem(FAILURE, "regression", &summary::of_shift(it), ""));
        test(&timing.solver, "bench", timing.median_ns, status)
    });
    let unranked = report.unranked.iter().map(|it| {
        let is_in = |case: &&Evidence| case.outputs.iter().any(|own| own.solver == it.solver);
        let shown = report.failures.iter().find(is_in);
        let shown =
            shown.map_or_else(|| it.detail.clone(), |case| text::evidence(case, &it.solver));
        test(&it.solver, "bench", 0, failure(it.verdict, &format!("fails on {}", it.case), &shown))
    });
    timed.chain(unranked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::fixtures;

    #[test]
    fn a_long_command_does_not_swell_the_file() {
        let report =
            RunReport { command: "x".repeat(100_000), ..fixtures::run(&[Verdict::Wa; 400]) };
        let xml = String::from_utf8(render(&Report::Run(report))).unwrap();
        assert!(xml.len() < MAX_TEXT + (1 << 20), "{}", xml.len());
        assert_eq!(xml.matches("<failure").count(), 400);
    }
}
