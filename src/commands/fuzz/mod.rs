//! `fuzz`: searches for a failing input, shrinks it and keeps it.

mod findings;
mod observations;
mod request;
mod save;
mod spellings;
mod summary;
mod tolerance;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

pub use request::Request;
pub use spellings::try_spellings;
pub(super) use summary::empty_report;

use self::findings::Findings;
use self::summary::add_tally;
use super::session::Session;
use crate::exec::interrupt;
use crate::input::Extremes;
use crate::judge::Role;
use crate::model::report::FuzzReport;
use crate::model::{FuzzNote, Result, Verdict};
use crate::problem::{CaseSource, InputFormat, Origin, sort_by_size};
use crate::search::{self, Aim, Budget, Harness, Sampler, Setup, Stop, StoredCases};
use crate::{diagnose, files};

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

pub fn fuzz(session: &Session, request: &Request) -> Result<FuzzReport> {
    let (problem, solvers) = (&session.problem, session.right_solvers());
    let has_inputs = problem.helpers.generator.is_some() || problem.helpers.domain.is_some();
    let needs_format = !has_inputs || problem.spec_file().is_some();
    let mut format = needs_format.then(|| InputFormat::required(problem)).transpose()?;
    let folder = request.save.clone().unwrap_or_else(|| problem.saved_folder());
    files::check_folder(&folder)?;
    let roles = [Role::Generator, Role::Validator, Role::Reference];
    // The climb needs no answers, and would only wait for a brute force.
    let roles = if request.slowest { &roles[..2] } else { &roles[..] };
    let plan = session.plan(&solvers, roles, request.runs.unwrap_or(u64::MAX));
    let mut judge = session.judge(plan)?;
    if let Some(format) = format.as_mut().filter(|_| request.has_group) {
        // A statement gives the whole problem's limits. The group's are in its tests and validators.
        let mut extremes = Extremes::default();
        for case in &problem.cases {
            let own = format.spec.extremes(&problem.load(case)?.test.input);
            own.iter().for_each(|own| extremes.add(own));
        }
        format.spec = format.spec.narrowed(&extremes, &mut judge.validity_test(problem));
    }
    let is_guessed = format.as_ref().is_some_and(|format| format.file.is_none());
    let tolerance = is_guessed.then(|| tolerance::guess(problem, &mut judge)).flatten();
    let mut report = empty_report(session, &judge, request.command.clone());
    if let (Some(note), Some(comparison)) = (tolerance, judge.checking.comparison()) {
        report.head.checker = comparison.to_string();
        report.head.add_notes([note]);
    }
    if session.options.seed.is_none() {
        report.head.seed = RandomState::new().hash_one(()) % 1_000_000_000;
        report.command += &format!(" --seed {}", report.head.seed);
    }
    if let (Some(reference), [only]) = (&problem.helpers.reference, &solvers[..])
        && only.spec.is_same(reference)
    {
        report.head.add_notes([FuzzNote::OwnReference(only.spec.name.clone())]);
    }
    let harness = Harness::new(Setup { seed: report.head.seed, ..session.setup(&judge, plan) });
    if report.solvers.iter().any(|solver| solver.compile_error.is_none()) {
        search(session, &harness, format, &stored_cases(session, request)?, request, &mut report)?;
    }
    Ok(report)
}

fn stored_cases(session: &Session, request: &Request) -> Result<StoredCases> {
    let problem = &session.problem;
    // An earlier finding may be outside the group that is asked for.
    let is_own = problem.case_source == CaseSource::Own && !request.has_group;
    let saved = if is_own { problem.saved_cases()?.0 } else { Vec::new() };
    let [cases, saved] = [problem.cases.clone(), saved].map(|mut cases| {
        sort_by_size(&mut cases);
        cases
    });
    Ok(StoredCases { cases, saved, saved_first: session.options.seed.is_none() })
}

/// Searches, and adds what comes of it to the report.
pub(super) fn search(
    session: &Session,
    harness: &Harness,
    format: Option<InputFormat>,
    stored: &StoredCases,
    request: &Request,
    report: &mut FuzzReport,
) -> Result<()> {
    let problem = &session.problem;
    let duration = request.duration.or(request.runs.is_none().then_some(DEFAULT_DURATION));
    let relearn = |outputs: &[&[u8]]| InputFormat::of(problem, outputs);
    let budget = Budget { runs: request.runs, duration };
    let aim = if request.slowest { Aim::MostWork } else { Aim::Failure };
    let mut hunted = search::hunt(harness, stored, format.as_ref(), &relearn, (aim, budget))?;
    add_tally(harness, &hunted, report);
    report.command += &format!(" --runs {}", report.runs.max(1));

    let folder = request.save.clone().unwrap_or_else(|| problem.saved_folder());
    observations::add(harness, &mut hunted, request.slowest.then_some(&*folder), report)?;
    let mut shrunk = Vec::new();
    match &hunted.stop {
        None => {}
        Some(Stop::Fault { cause, input: None }) => report.fault = Some(cause.clone()),
        Some(Stop::Fault { cause, input: Some(input) }) => {
            report.fault = Some(match save::faulty_input(&folder, input) {
                Ok(kept) => format!("{cause}; the input is kept in {}", files::shown(&kept)),
                Err(error) => format!("{cause}; {}", FuzzNote::NotSaved(error.to_string())),
            });
        }
        Some(Stop::Failure(run)) => {
            let format = hunted.space.as_ref().map(|space| &space.format).or(format.as_ref());
            shrunk = Findings { harness, format, request, folder, run }.report(report)?;
            report.head.add_notes(request.checker_is_given.then_some(FuzzNote::CheckerNotSaved));
            if let Origin::Fallback(title) = problem.origin
                && !session.named.is_empty()
                && report.runs <= 2
            {
                report.head.add_notes([FuzzNote::MaybeAnotherProblem(title)]);
            }
        }
    }
    report.head.add_notes(harness.setup.judge.log.notes());
    report.head.interrupted = interrupt::is_requested();
    if session.options.explain {
        let sampler = Sampler::new(harness, hunted.space.as_ref());
        report.head.explanations = diagnose::of_fuzz(harness.setup, &sampler, report, &shrunk);
        let has_source = harness.setup.judge.programs().any(|it| it.source.is_some());
        let is_wrong = report.findings.iter().any(|it| it.verdict == Verdict::Wa);
        let is_unexplained = has_source && is_wrong && report.head.explanations.is_empty();
        report.head.add_notes(is_unexplained.then_some(FuzzNote::NoLineFound));
    }
    Ok(())
}
