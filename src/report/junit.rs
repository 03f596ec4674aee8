//! JUnit XML. GitLab shows the text of a failure and Jenkins its `message`, so each has both.
//! GitLab drops a repeated name, so a test is named for its solver and its case.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::tone::Tone;
use super::{summary, text};
use crate::model::report::{
    BenchReport, FuzzReport, GradeReport, Peers, Report, RunReport, SolverScore, Status,
    VerifyReport,
};
use crate::model::text::escape;
use crate::model::{Verdict, units};

/// GitLab refuses a file over 30 MB. Past this many results, those that passed are folded into one
/// test for each solver, and only so many failures are listed.
const MAX_TESTS: usize = 20_000;
/// Once the failures' texts come to this many bytes, the rest have only their message.
const MAX_TEXT: usize = 8 << 20;

/// At most what the text takes once its markup is escaped.
fn size_in_xml(text: &str) -> usize {
    text.bytes().map(|byte| if b"<>&'\"".contains(&byte) { "&quot;".len() } else { 1 }).sum()
}

fn test(solver: &str, name: &str, nanoseconds: u64, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(escape(format!("{solver}: {name}")), status);
    test.set_classname(escape(solver)).set_time(Duration::from_nanos(nanoseconds.min(1 << 50)));
    test
}

fn problem(kind: NonSuccessKind, label: &str, message: &str, text: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    let message =
        escape(if message.is_empty() { label.to_owned() } else { format!("{label}: {message}") });
    status
        .set_type(label)
        .set_description(format!("{message}\n{}", escape(text)).trim_end())
        .set_message(message);
    status
}

fn failure(verdict: Verdict, message: &str, text: &str) -> TestCaseStatus {
    let kind =
        if verdict == Verdict::Error { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    problem(kind, &verdict.to_string(), message, text)
}

fn skipped(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(escape(reason));
    status
}

fn suite(name: &str, tests: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(escape(name));
    suite.add_test_cases(tests);
    suite.set_time(suite.test_cases.iter().filter_map(|test| test.time).sum());
    suite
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
        && suites.iter().all(|it| it.errors == 0)
    {
        let status = problem(NonSuccessKind::Error, "ERROR", &summary::conclusion(report), "");
        suites.push(suite("flipjudge", [test("flipjudge", "the run is complete", 0, status)]));
    }
    let mut document = quick_junit::Report::new(escape(&report.head().problem));
    document.set_time(suites.iter().filter_map(|suite| suite.time).sum()).add_test_suites(suites);
    let mut bytes = Vec::new();
    document.serialize(&mut bytes).expect("writing to memory does not fail");
    bytes
}

fn of_run(report: &RunReport) -> Vec<TestSuite> {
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
                problem(NonSuccessKind::Failure, "worse", "it earns less than in the baseline", "")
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
                TestCaseStatus::success()
            };
            match tests.len() < MAX_TESTS / report.solvers.len() {
                true => tests.push(test(&info.solver, &result.case, result.wall_ns, status)),
                false if matches!(status, TestCaseStatus::NonSuccess { .. }) => unlisted += 1,
                false => {}
            }
        }
        let mut add =
            |name: String, time, status| tests.push(test(&info.solver, &name, time, status));
        if passed.0 > 0 {
            add(
                format!("{} that passed", units::counted(passed.0, "case")),
                passed.1,
                TestCaseStatus::success(),
            );
        }
        if unlisted > 0 {
            let name = format!("{} that did not pass", units::counted(unlisted, "more case"));
            add(name, 0, problem(NonSuccessKind::Failure, "unlisted", "see the JSON report", ""));
        }
        let unmet = report.newly_unmet(index).join(", and ");
        if !unmet.is_empty() {
            add(
                "gets what is expected".into(),
                0,
                problem(NonSuccessKind::Failure, "expected", &unmet, ""),
            );
        }
        let score = if report.scored { report.scores.get(index) } else { None };
        suites.push(with_score(suite(&info.solver, tests), score));
    }
    suites.extend(
        report
            .skipped
            .iter()
            .map(|it| suite(&it.solver, [test(&it.solver, "every case", 0, skipped(&it.reason))])),
    );
    suites
}

/// Adds the total and each group's score as properties.
fn with_score(mut suite: TestSuite, score: Option<&SolverScore>) -> TestSuite {
    let Some(score) = score else { return suite };
    let totals = [("score".to_owned(), score.score), ("max_score".to_owned(), score.max_score)];
    let groups = score.groups.iter().map(|group| (format!("score: {}", group.group), group.score));
    for (name, points) in totals.into_iter().chain(groups) {
        if let Some(points) = points {
            suite.add_property(quick_junit::Property::new(escape(name), points.to_string()));
        }
    }
    suite
}

fn of_grade(report: &GradeReport) -> Vec<TestSuite> {
    let each = report.rows().map(|(student, score)| {
        let shown = student.first_failure.as_ref().map(|case| text::evidence(case, &student.name));
        let shown = shown.or(student.compile_error.clone()).unwrap_or_default();
        let label = format!(
            "{}, {}",
            summary::grade::verdict(student, score),
            summary::scores::total(score)
        );
        let status = match score.score {
            None => problem(NonSuccessKind::Error, &label, &student.detail, &shown),
            Some(_) if student.passed(score) => TestCaseStatus::success(),
            Some(_) => problem(NonSuccessKind::Failure, &label, &student.detail, &shown),
        };
        with_score(
            suite(&student.name, [test(&student.name, "every case", 0, status)]),
            Some(score),
        )
    });
    each.collect()
}

fn of_fuzz(report: &FuzzReport) -> Vec<TestCase> {
    let mut tests = Vec::new();
    for info in &report.solvers {
        let status = match (&info.compile_error, report.finding_of(info)) {
            (Some(words), _) => failure(Verdict::Ce, "", words),
            (None, Some(finding)) => {
                let shown = text::evidence(&finding.evidence, &info.solver)
                    + &summary::story(finding).join("\n");
                failure(finding.verdict, &format!("fails on {}", finding.input_file), &shown)
            }
            (None, None) if report.spellings.is_empty() => TestCaseStatus::success(),
            (None, None) => continue,
        };
        tests.push(test(&info.solver, "fuzz", report.elapsed_ns, status));
    }
    for result in &report.spellings {
        let status = result.example.as_ref().map_or_else(TestCaseStatus::success, |example| {
            let counts = summary::verdict_counts(&result.verdicts);
            problem(
                NonSuccessKind::Failure,
                "misread",
                &counts,
                &text::evidence(example, &result.solver),
            )
        });
        tests.push(test(&result.solver, &result.spelling, 0, status));
    }
    tests
}

fn of_verify(report: &VerifyReport) -> Vec<TestSuite> {
    use summary::verify::{NOT_REACHED, PARTS, checks};
    let of_part = |part: &str| {
        let tests = checks(report, part).into_iter().take(MAX_TESTS).map(|it| {
            let status = match it.tone {
                Tone::Bad => problem(NonSuccessKind::Failure, part, &it.sentence, &it.shown),
                _ if it.tone == Tone::Warn || part == NOT_REACHED => skipped(&it.sentence),
                _ => TestCaseStatus::success(),
            };
            test(part, &it.sentence, 0, status)
        });
        suite(part, tests)
    };
    let warnings = report.head.warnings.iter().map(|it| test("Warnings", it, 0, skipped(it)));
    let suites = PARTS.map(of_part).into_iter().chain([suite("Warnings", warnings)]);
    suites.filter(|it| it.tests > 0).chain(report.solutions.iter().flat_map(of_run)).collect()
}

fn of_bench(report: &BenchReport) -> Vec<TestCase> {
    let timed = report.timings.iter().map(|timing| {
        let shift =
            report.shifts.iter().flatten().find(|it| it.solver == timing.solver && it.regression);
        let status = shift
            .map(|it| problem(NonSuccessKind::Failure, "regression", &summary::of_shift(it), ""));
        test(
            &timing.solver,
            "bench",
            timing.median_ns,
            status.unwrap_or_else(TestCaseStatus::success),
        )
    });
    let unranked = report.unranked.iter().map(|it| {
        let shown = report
            .failures
            .iter()
            .find(|case| case.outputs.iter().any(|output| output.solver == it.solver));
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
