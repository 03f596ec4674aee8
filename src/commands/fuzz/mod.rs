//! `fuzz`: searches for a failing input, shrinks it and keeps it.

mod drawing;
mod fuzzer;
mod reduce;
mod save;
mod search;
mod spellings;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use spellings::try_spellings;

use self::drawing::Drawing;
use self::fuzzer::{Fuzzer, Inputs, empty_report, is_failure};
use self::search::{Budget, Found, Searched, Stop, TOO_SLOW};
use super::explain;
use super::session::Session;
use crate::exec::interrupt;
use crate::files;
use crate::judge::Role;
use crate::model::report::{FuzzReport, Peers};
use crate::model::{Error, FuzzNote, InputOrder, JudgingNote, Result, text, units};
use crate::problem::{CaseSource, Origin};
use crate::problem::{InputFormat, MAX_EXAMPLE_BYTES, MAX_EXAMPLES};

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

pub struct Request<'a> {
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
    pub save: Option<PathBuf>,
    /// The command line chose the checker, so a later `run` would not know of it.
    pub checker_is_given: bool,
    /// The command that repeats the search, less its seed and its number of runs.
    pub command: String,
    /// Is told of each failure as soon as it is found.
    pub on_failure: &'a dyn Fn(FuzzNote),
}

pub fn fuzz(session: &Session, request: &Request) -> Result<FuzzReport> {
    let (problem, solvers) = (&session.problem, session.right_solvers());
    let has_own_inputs = problem.generator.is_some() || problem.built_in().is_some();
    if problem.case_source == CaseSource::CommandLine && has_own_inputs {
        let cause = "fuzz makes its own inputs; --cases goes with --spellings, or with `run`";
        return Err(Error::Usage(cause.into()));
    }
    let described = match session.spec_file() {
        None if has_own_inputs => None,
        file => Some(InputFormat::required(problem, file)?),
    };
    let folder = request.save.clone().unwrap_or_else(|| problem.saved_folder());
    files::check_folder(&folder)?;
    let roles = [Role::Generator, Role::Reference, Role::Validator];
    let plan = session.plan(&solvers, &roles, request.runs.unwrap_or(u64::MAX));
    let judge = session.judge(plan)?;
    let mut report = empty_report(session, &judge, request.command.clone());
    if session.options.seed.is_none() {
        report.head.seed = RandomState::new().hash_one(()) % 1_000_000_000;
        report.command += &format!(" --seed {}", report.head.seed);
    }
    if let (Some(reference), [only]) = (&problem.reference, &solvers[..])
        && only.spec.is_same(reference)
    {
        report.head.add_notes([FuzzNote::OwnReference(only.spec.name.clone())]);
    }

    if report.solvers.iter().any(|solver| solver.compile_error.is_none()) {
        let seed = report.head.seed;
        let inputs = match (&judge.generator, described) {
            (Some(generator), described) => Inputs::Generated(generator, described),
            (None, Some(described)) => Inputs::Drawn(Drawing::new(described, problem, &judge, &[])),
            (None, None) => {
                let order = InputOrder::Revealing(seed);
                let all =
                    problem.built_in().into_iter().flat_map(|built_in| built_in.inputs(order));
                Inputs::Listed(all.map(|named| named.input).collect())
            }
        };
        let (keeps_guesses, progress) = (request.save.is_some(), session.progress);
        let fuzzer = Fuzzer {
            problem,
            judge: &judge,
            session,
            plan,
            inputs,
            seed,
            folder,
            keeps_guesses,
            progress,
        };
        let duration = request.duration.or(request.runs.is_none().then_some(DEFAULT_DURATION));
        search(fuzzer, Budget { runs: request.runs, duration }, request, &mut report)?;
    }

    report.command += &format!(" --runs {}", report.runs.max(1));
    report.head.add_notes(judge.log.notes());
    report.head.interrupted = interrupt::is_requested();
    if !report.findings.is_empty() {
        report.head.add_notes(request.checker_is_given.then_some(FuzzNote::CheckerNotSaved));
        if let Origin::Fallback(guessed) = problem.origin
            && !session.named.is_empty()
            && report.runs <= 2
        {
            report.head.add_notes([FuzzNote::MaybeAnotherProblem(guessed.about().title)]);
        }
    }
    report.head.explanations = explain::of_fuzz(session, &judge, &report);
    Ok(report)
}

/// With a spec or a validator to say what is valid, a generator is helped by drawn inputs, once its
/// first outputs have passed and shown what they are like.
fn search_with_help(fuzzer: &mut Fuzzer, budget: Budget) -> Result<Searched> {
    let (shown, started, problem) = (MAX_EXAMPLES as u64, Instant::now(), fuzzer.problem);
    let generator = match &fuzzer.inputs {
        Inputs::Generated(generator, described)
            if problem.built_in().is_none()
                && (described.is_some() || fuzzer.judge.validates_fully) =>
        {
            *generator
        }
        _ => return fuzzer.search(0, budget),
    };
    let first = fuzzer
        .search(0, Budget { runs: Some(budget.runs.unwrap_or(shown).min(shown)), ..budget })?;
    if first.stop.is_some()
        || first.runs < shown
        || budget.runs == Some(shown)
        || interrupt::is_requested()
    {
        return Ok(first);
    }
    let duration = budget.duration.map(|duration| duration.saturating_sub(started.elapsed()));
    let mut bytes = 0;
    let fits = |output: &&[u8]| {
        bytes += output.len();
        bytes <= MAX_EXAMPLE_BYTES
    };
    let outputs: Vec<&[u8]> = first.outputs.values().map(Vec::as_slice).take_while(fits).collect();
    if let Some(described) = InputFormat::of(problem, fuzzer.session.spec_file(), &outputs)? {
        fuzzer.inputs =
            Inputs::Mixed(generator, Drawing::new(described, problem, fuzzer.judge, &outputs));
    }
    Ok(fuzzer.search(shown, Budget { duration, ..budget })?.after(first))
}

fn search(
    mut fuzzer: Fuzzer,
    budget: Budget,
    request: &Request,
    report: &mut FuzzReport,
) -> Result<()> {
    let (judge, started) = (fuzzer.judge, Instant::now());
    let searched = search_with_help(&mut fuzzer, budget)?;
    report.elapsed_ns = units::nanos(started.elapsed());
    (report.runs, report.distinct) = (searched.runs, searched.distinct());
    report.possible = fuzzer.problem.built_in().map(|built_in| built_in.input_count() as u64);
    report.head.corpus = format!("{:032x}", searched.corpus());
    let (refused, unanswered) = (searched.refused.len() as u64, searched.unanswered.len() as u64);
    match &fuzzer.inputs {
        Inputs::Drawn(drawing) | Inputs::Mixed(_, drawing) => {
            report.head.add_notes(if drawing.is_sure { None } else { drawing.described.note() });
            report.head.add_notes((refused > 0).then_some(FuzzNote::Refused(refused)));
            report.head.add_notes((unanswered > 0).then_some(FuzzNote::Unanswered(unanswered)));
        }
        _ => report.head.add_notes(JudgingNote::of_repeats(report.distinct, report.runs)),
    }
    let is_silent = judge.log.saw_only_silence();
    match searched.stop {
        None if report.runs > 0 && refused + unanswered == report.runs => {
            let cause = searched.last_refusal.unwrap_or(TOO_SLOW.into());
            report.fault = Some(FuzzNote::AllRefused(cause).to_string());
        }
        // Outputs that are all empty agree, and prove nothing.
        None if is_silent && report.oracle.is_some() && !judge.has_checker_program() => {
            report.fault = Some(JudgingNote::NoOutput.to_string());
        }
        None => {}
        Some((_, Stop::Fault { cause, input: None })) => report.fault = Some(cause),
        Some((_, Stop::Fault { cause, input: Some(input) })) => {
            report.fault = Some(match save::faulty_input(&fuzzer.folder, &input) {
                Ok(kept) => format!("{cause}; the input is kept in {}", files::shown(&kept)),
                Err(error) => format!("{cause}; {}", FuzzNote::NotSaved(error.to_string())),
            });
        }
        Some((index, Stop::Failure(found))) => {
            report_findings(&fuzzer, index, &found, request, report)?
        }
    }
    if is_silent && report.fault.is_none() {
        report.head.add_notes([JudgingNote::NoOutput]);
    }
    Ok(())
}

fn report_findings(
    fuzzer: &Fuzzer,
    index: u64,
    found: &Found,
    request: &Request,
    report: &mut FuzzReport,
) -> Result<()> {
    let (outcomes, worker) = (&found.outcomes, &mut fuzzer.judge.workers.one());
    let again = worker.plainly(|worker| fuzzer.input(worker, index));
    let again = again.and_then(|input| fuzzer.problem.test_of("", input.unwrap_or_default()));
    if again.is_ok_and(|test| test.input != found.test.input) {
        report.head.add_notes([FuzzNote::GeneratorIgnoresSeed]);
    }
    // A disagreement is one finding, however many solvers take part in it.
    let differs = outcomes.iter().position(|outcome| outcome.peers == Some(Peers::Differ));
    for (solver, outcome) in outcomes.iter().enumerate() {
        if is_failure(outcome) && (outcome.verdict.is_failure() || Some(solver) == differs) {
            (request.on_failure)(FuzzNote::Found {
                solver: fuzzer.judge.solvers[solver].name.clone(),
                verdict: outcome.verdict,
                run: index + 1,
                input: text::brief(found.test.input.trim_ascii_end(), 60),
            });
            let reduced = fuzzer.reduce(worker, (solver, index), found, request.duration)?;
            let (finding, note) = fuzzer.save(worker, &found.test, &reduced);
            report.findings.push(finding);
            report.head.add_notes(note);
        }
    }
    Ok(())
}
