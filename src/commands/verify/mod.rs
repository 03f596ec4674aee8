//! `verify`: whether a problem's tests are valid, reach its limits, and catch wrong solutions.
//!
//! Its five parts are `validity`, the solutions as `run` judges them, `limits`, `strength` and
//! `accepted`. Each adds to one report, which also says what a part could not do.

mod accepted;
mod clock;
mod closing;
mod doubts;
mod limits;
mod searches;
mod strength;
mod trials;
mod validity;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::clock::Clock;
use self::searches::{ROLES, Searches, spread};
use super::run;
use super::session::Session;
use crate::files;
use crate::judge::{Judge, Plan, Role};
use crate::model::report::{Kind, RunReport, VerifyReport};
use crate::model::{
    Case, Error, Hasher, JudgingNote, Order, Result, Verdict, VerifyNote, text, units,
};
use crate::problem::{Entry, InputFormat, Problem, sort_by_size};
use crate::search;

/// An accepted solution that takes more of the time limit may fail on another machine.
const SAFE_PERCENT: u64 = 50;
/// The tests that every edit meets: this many at most, each this small.
const MAX_SMALL_CASES: usize = 128;
const MAX_SMALL_BYTES: u64 = 16 << 10;

pub struct Request {
    /// For all the searches together.
    pub duration: Duration,
    pub save: Option<PathBuf>,
    /// The `run` command that judges the same solutions.
    pub command: String,
}

pub fn verify(session: &Session, request: &Request) -> Result<VerifyReport> {
    let problem = &session.problem;
    if problem.helpers.domain.is_some() || problem.cases.is_empty() {
        let cause =
            "there are no tests to verify; give --problem, with a package or a folder of cases";
        return Err(Error::Usage(cause.into()));
    }
    let mut solvers = session.solvers();
    if solvers.is_empty() {
        solvers.extend(problem.helpers.reference.clone().map(Entry::new));
    }
    let folder = folder_for_inputs(problem, request.save.as_deref())?;
    // A judge has a checker only if it has a solver.
    let plan = session.plan(&solvers[..solvers.len().min(1)], &[Role::Validator], u64::MAX);
    let judge = session.assemble(plan)?;
    let (head, cases) = (session.head(Kind::Verify, &judge), problem.cases.len());
    let mut report = VerifyReport { head, cases, ..VerifyReport::default() };
    report.head.add_notes(judge.log.notes());
    let mut all_parts = || {
        report.head.corpus = problem.hash_of(&problem.cases)?;
        validity::check(session, &judge, &mut report)?;
        limits::check(session, &judge, &mut report)?;
        judge_solutions(session, &solvers, request, &mut report)?;
        search(session, &judge, &solvers, (request.duration, folder.clone()), &mut report)
    };
    match all_parts() {
        Ok(()) => {}
        Err(Error::Interrupted) => report.head.interrupted = true,
        Err(error) => report.fault = Some(problem.in_users_terms(error).to_string()),
    }
    Ok(report)
}

/// Never a folder of the package.
fn folder_for_inputs(problem: &Problem, asked: Option<&Path>) -> Result<PathBuf> {
    let home = problem.folder.as_deref().unwrap_or(Path::new(".")).canonicalize().ok();
    let Some(asked) = asked else {
        let hash = Hasher::of(home.unwrap_or_default().as_os_str().as_encoded_bytes());
        let folder = files::cache_folder().map(|it| it.join(format!("verify-{:08x}", hash >> 96)));
        return folder.ok_or_else(|| Error::Usage("there is no cache folder; give --save".into()));
    };
    let whole = std::path::absolute(asked).map_err(|cause| Error::file(asked, cause))?;
    let existing = whole.ancestors().find_map(|path| path.canonicalize().ok());
    if problem.is_package() && existing.zip(home).is_some_and(|(it, home)| it.starts_with(home)) {
        return Err(Error::file(asked, "is inside the package, which `verify` never writes to"));
    }
    files::check_folder(asked).map(|()| asked.to_owned())
}

fn judge_solutions(
    session: &Session,
    solvers: &[Entry],
    request: &Request,
    report: &mut VerifyReport,
) -> Result<()> {
    let mut command = request.command.clone();
    if session.solvers().is_empty() {
        solvers.iter().for_each(|it| command += &format!(" {}", text::quote(&it.spec.name)));
    }
    let request = run::Request { command, ..Default::default() };
    let mut judged = run::run(session, solvers, &request)?;
    // That is true only of a `run` by itself.
    let unvalidated = JudgingNote::CasesNotValidated.to_string();
    judged.head.notes.retain(|note| *note != unvalidated);
    let head = &mut report.head;
    head.limits = judged.head.limits;
    head.add_notes_of(&judged.head);
    for standing in judged.standings().iter().filter(|it| it.tally.is_finished()) {
        let percent = 100 * standing.tally.slowest_ns / units::nanos(head.limits.time).max(1);
        let note = || VerifyNote::NarrowMargin { solver: standing.solver.into(), percent };
        head.add_notes((percent > SAFE_PERCENT).then(note));
    }
    let is_whole = !judged.head.interrupted;
    report.solutions = Some(judged);
    if is_whole { Ok(()) } else { Err(Error::Interrupted) }
}

/// Those that are meant to pass and do. The quick ones come first, in the package's order, so that
/// noise does not decide which is edited.
fn accepted_of(solvers: &[Entry], judged: &RunReport) -> Vec<Entry> {
    let mut standings = judged.standings();
    standings.retain(|it| it.tally.counts.keys().eq([&Verdict::Ac]));
    let entry =
        |name: &str| solvers.iter().find(|it| it.spec.name == name && it.is_meant_to_pass());
    let mut timed = Vec::from_iter(
        standings.iter().filter_map(|it| Some((it.tally.cpu_ns, entry(it.solver)?))),
    );
    let quick = timed.iter().map(|(cpu_ns, _)| 2 * cpu_ns).min().unwrap_or(0);
    timed.order_by_key(|(cpu_ns, _)| quick.max(*cpu_ns));
    timed.into_iter().map(|(_, entry)| entry.clone()).collect()
}

/// Valid ones, the smallest first.
fn small_cases(problem: &Problem, report: &VerifyReport) -> Vec<Arc<Case>> {
    let mut cases = problem.cases.clone();
    cases.retain(|case| {
        files::size_of(&case.input) <= MAX_SMALL_BYTES
            && report.validity.invalid.iter().all(|flaw| flaw.case != case.name)
    });
    sort_by_size(&mut cases);
    spread(&cases, MAX_SMALL_CASES)
}

/// The last two parts. `judge` has the validators.
fn search(
    session: &Session,
    judge: &Judge,
    solvers: &[Entry],
    (duration, folder): (Duration, PathBuf),
    report: &mut VerifyReport,
) -> Result<()> {
    let problem = &session.problem;
    let accepted = report.solutions.as_ref().map_or(Vec::new(), |it| accepted_of(solvers, it));
    if accepted.is_empty() {
        report.not_reached.push("the searches: no accepted solution passes every test".into());
        return Ok(());
    }
    let mut format = InputFormat::of(problem, &[])?;
    // Each search would otherwise ask the validators the same questions.
    format.iter_mut().for_each(|it| it.spec = search::probed(it, problem, judge));
    let searches = Searches {
        session,
        clock: Clock::new(session.progress, duration),
        accepted,
        plan: Plan { limits: report.head.limits, ..session.plan(&[], &ROLES, u64::MAX) },
        format,
        small_cases: small_cases(problem, report),
        folder,
    };
    strength::check(&searches, report)?;
    accepted::check(&searches, report)
}
