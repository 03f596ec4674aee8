//! Every test against every validator, and the validators against the package's tests of them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::commands::session::Session;
use crate::files;
use crate::judge::{Judge, Worker};
use crate::model::report::{Flaw, VerifyReport};
use crate::model::{
    Case, Error, Hasher, HelperFailure, Order, Result, Test, Verdict, VerifyNote, text, units,
};
use crate::problem::{Problem, ValidatorTest};

/// No problem has such an input.
const JUNK: &[u8] = b"?junk \x01~\n\n#\n";

pub fn check(session: &Session, judge: &Judge, report: &mut VerifyReport) -> Result<()> {
    let (problem, cases) = (&session.problem, &session.problem.cases);
    let results = judge.map(session.progress, ("validating", cases.len()), |worker, index| {
        let test = problem.load(&cases[index])?.test;
        let mut hasher = Hasher::default();
        hasher.add(&test.input).add(test.options.solver_args.join("\0"));
        Ok((hasher.value(), refusal(problem, judge, worker, &cases[index])?))
    })?;
    let (validity, mut by_input) = (&mut report.validity, HashMap::<u128, Vec<&Case>>::new());
    validity.validators =
        judge.validators.iter().map(|it| it.runner.program.name.clone()).collect();
    validity.checked = if judge.validators.is_empty() { 0 } else { cases.len() };
    for (case, (hash, refusal)) in cases.iter().zip(results) {
        validity.invalid.extend(refusal.map(|detail| Flaw { case: case.name.clone(), detail }));
        by_input.entry(hash).or_default().push(case);
    }
    validity.duplicates = by_input.into_values().filter_map(duplicates).collect();
    validity.duplicates.order_by(Ord::cmp);
    let named = |names: &Vec<String>| VerifyNote::Duplicates(text::some_of(names.iter().cloned()));
    report.head.add_notes(validity.duplicates.iter().map(named));
    for wanted in problem.helpers.validators.iter().map(|it| &it.program.name) {
        if !validity.validators.contains(wanted) {
            report
                .not_reached
                .push(format!("the tests are unchecked by {wanted}: it can't run here"));
        }
    }
    if judge.validates_fully {
        let mut junk = problem.test_of("", JUNK.to_vec())?;
        report.validity.takes_junk = match judge.validate(&mut judge.workers.one(), &mut junk) {
            Err(Error::Helper(..)) => false,
            other => other.map(|()| true)?,
        };
        report.head.add_notes(report.validity.takes_junk.then_some(VerifyNote::ValidatorTakesJunk));
    }
    check_validators(session, judge, report)
}

/// Groups share a test on purpose, so a link does not count, nor does a copy in another group.
fn duplicates(mut alike: Vec<&Case>) -> Option<Vec<String>> {
    let mut files = HashSet::new();
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    alike.retain(|case| files.insert(real(case.origin())));
    let in_group =
        |case: &Case| alike.iter().filter(|it| it.options.group == case.options.group).count();
    let names =
        Vec::from_iter(alike.iter().filter(|it| in_group(it) > 1).map(|it| it.name.clone()));
    (!names.is_empty()).then_some(names)
}

/// Why the validators do not take a case. They see a package's very bytes, as its judge's would.
fn refusal(
    problem: &Problem,
    judge: &Judge,
    worker: &mut Worker,
    case: &Case,
) -> Result<Option<String>> {
    let clean = problem.load(&Case { answer: None, validated: false, ..case.clone() })?.test;
    let mut ask = |mut test: Test| match judge.validate(worker, &mut test) {
        Err(Error::Helper(HelperFailure::Rejected | HelperFailure::Crashed, why)) => Ok(Some(why)),
        other => other.map(|()| None).map_err(|error| error.on_case(&case.name)),
    };
    let saved = problem.is_package().then(|| files::bytes_of(&case.input)).transpose()?;
    let Some(input) = saved.filter(|saved| *saved != clean.input) else { return ask(clean) };
    let Some(cause) = ask(Test { input, ..clean.clone() })? else { return Ok(None) };
    Ok(Some(match ask(clean)? {
        None => format!("{cause}; only the file's line ends or encoding are at fault"),
        Some(_) => cause,
    }))
}

fn check_validators(session: &Session, judge: &Judge, report: &mut VerifyReport) -> Result<()> {
    let problem = &session.problem;
    // Only a validator that can't run here might refuse an input.
    let can_be_tried = |test: &&ValidatorTest| match test.output {
        None => judge.validates_fully,
        Some(_) => {
            test.case.answer.is_some() && !judge.is_interactive() && !session.solvers().is_empty()
        }
    };
    let tests = Vec::from_iter(problem.package.validator_tests.iter().filter(can_be_tried));
    let mistakes =
        judge.map(session.progress, ("testing validators", tests.len()), |worker, index| {
            mistake_on(problem, judge, worker, tests[index])
        })?;
    let flaw = |(test, cause): (&&ValidatorTest, Option<String>)| {
        Some(Flaw { case: test.case.name.clone(), detail: cause? })
    };
    report.validity.validator_tests = tests.len();
    report.validity.misjudged = tests.iter().zip(mistakes).filter_map(flaw).collect();
    let untried = problem.package.validator_tests.len() - tests.len();
    if untried > 0 {
        let untried = units::counted(untried, "test");
        report.not_reached.push(format!("{untried} of validators that can't be run on them here"));
    }
    Ok(())
}

fn mistake_on(
    problem: &Problem,
    judge: &Judge,
    worker: &mut Worker,
    test: &ValidatorTest,
) -> Result<Option<String>> {
    let refusal = match &test.output {
        None => refusal(problem, judge, worker, &test.case)?,
        Some(output) => {
            let outcome = judge.judge_output(
                worker,
                &problem.load(&test.case)?.test,
                &files::bytes_of(output)?,
            )?;
            if outcome.verdict == Verdict::Error {
                return Ok(Some(outcome.reason()));
            }
            outcome.verdict.is_failure().then(|| outcome.reason())
        }
    };
    Ok(match (refusal, test.is_valid) {
        (None, false) => Some("it is meant to be rejected, and is accepted".into()),
        (Some(why), true) => Some(format!("it is meant to be accepted, and is rejected: {why}")),
        _ => None,
    })
}
