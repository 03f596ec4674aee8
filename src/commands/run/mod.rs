//! `run`: judges solvers side by side.

mod baseline;
mod fallback;
pub mod graders;
mod margin;
mod own_work;

use std::path::PathBuf;
use std::sync::Arc;

use super::corpus::Corpus;
pub use super::results::Extent;
use super::results::judge_cases;
use super::session::Session;
use crate::diagnose;
use crate::judge::Judge;
use crate::model::report::{CaseResult, Kind, RunReport};
use crate::model::{
    Case, Error, JudgingNote, PackageNote, Result, Verdict, pattern, suggestion, units,
};
use crate::problem::{CaseSource, Entry, Origin, Problem};

#[derive(Default)]
pub struct Request {
    /// How many cases to generate beside the problem's, where that is not the usual number.
    pub generate: Option<usize>,
    /// Every possible input, in place of those.
    pub exhaustive: bool,
    /// Names, folders or globs. Empty: every case.
    pub only: Vec<String>,
    pub extent: Extent,
    pub verbose: bool,
    pub baseline: Option<(PathBuf, RunReport)>,
    /// The command that runs the same solvers on the same corpus.
    pub command: String,
}

pub fn run(session: &Session, solvers: &[Entry], request: &Request) -> Result<RunReport> {
    let (problem, Extent { shard, fail_fast, .. }) = (&session.problem, request.extent);
    let mut corpus = corpus_for(session, request)?;
    let (all, roles) = (corpus.cases.len(), corpus.roles());
    keep_only(&mut corpus.cases, &request.only)?;
    let runs = corpus.cases.len() / shard.map_or(1, |shard| shard.count);
    let plan = session.plan(solvers, roles, runs as u64);
    let mut judge = session.judge(plan)?;
    judge.verbose = request.verbose;
    let takes_all = request.only.is_empty() && shard.is_none();
    let is_bare = takes_all
        && !request.exhaustive
        && request.generate.is_none()
        && request.baseline.is_none();
    if is_bare && is_fallback(problem) && fallback::is_plainly_another_problem(session, &judge)? {
        let solvers = session.named.iter().filter_map(|entry| entry.spec.own_file());
        return Err(Error::Usage(Problem::no_cases_note(solvers).to_string()));
    }
    let mut report = judge_corpus(session, request, &corpus, &judge)?;
    report.filtered |= corpus.cases.len() < all;
    add_up(session, &mut report)?;
    if !report.is_partial() {
        match margin::check(session, &report) {
            Err(Error::Interrupted) => report.head.interrupted = true,
            notes => report.head.add_notes(notes?),
        }
    }
    let measured = own_work::measure(problem, &corpus.cases, &judge, &mut report);
    report.head.interrupted |= Error::was_interrupted(measured)?;
    if takes_all && !fail_fast {
        report.head.add_notes(doubt_of_the_problem(session, &report));
    }
    if let Some((_, baseline)) = &request.baseline {
        let minimises = problem.scoring.as_ref().is_some_and(|scoring| scoring.minimises);
        baseline::changes_since(baseline, &mut report, minimises);
    }
    if session.options.explain {
        let setup = session.setup(&judge, plan);
        report.head.explanations = diagnose::of_run(setup, &report, &corpus.cases);
    }
    Ok(report)
}

fn corpus_for(session: &Session, request: &Request) -> Result<Corpus> {
    let problem = &session.problem;
    let corpus = match request.exhaustive {
        true => Corpus::exhaustive(problem)?,
        false => Corpus::usual(session, request.generate)?,
    };
    // A problem's name is its folder's, which may differ between checkouts.
    if let Some((path, RunReport { head: then, .. })) = &request.baseline
        && then.problem != problem.name
        && then.corpus != problem.hash_of(&corpus.cases)?
    {
        return Err(Error::file(path, format!("is about another problem, `{}`", then.problem)));
    }
    Ok(corpus)
}

/// Whether the built-in problem and its cases serve only for want of any other.
fn is_fallback(problem: &Problem) -> bool {
    matches!(problem.origin, Origin::Fallback(_)) && problem.case_source == CaseSource::Own
}

/// A report of the verdicts, with nothing yet concluded from them.
fn judge_corpus(
    session: &Session,
    request: &Request,
    corpus: &Corpus,
    judge: &Judge,
) -> Result<RunReport> {
    let (problem, shard) = (&session.problem, request.extent.shard);
    let judged = judge_cases(problem, &corpus.cases, judge, request.extent, session.progress)?;
    let mut head = session.head(Kind::Run, judge);
    (head.corpus, head.interrupted) = (format!("{:032x}", judged.corpus), judged.interrupted);
    if request.verbose {
        head.add_notes(problem.file_roles());
    }
    head.is_only_a_build =
        is_fallback(problem) && judge.solvers.iter().all(|it| it.compile_error().is_some());
    head.add_notes(corpus.all_notes(session).into_iter().chain(judge.log.notes()));
    let is_silent =
        judge.log.saw_only_silence() && shard.is_none() && problem.file_io.output.is_none();
    head.add_notes(is_silent.then_some(JudgingNote::NoOutput));
    head.add_notes((judged.cleaned > 0).then_some(JudgingNote::Cleaned(judged.cleaned)));
    let has_own_cases = problem.case_source == CaseSource::Own;
    let takes_own = has_own_cases && request.only.is_empty();
    Ok(RunReport {
        setup: judge.fingerprint(&head.checker),
        head,
        command: request.command.clone(),
        cases: corpus.cases.len(),
        shard,
        filtered: !has_own_cases && problem.helpers.domain.is_none(),
        grouped: problem.is_package() && has_own_cases,
        lacks_secret_cases: problem.package.lacks_secret_cases && takes_own,
        solvers: judge.describe_solvers(),
        skipped: judge.skipped.clone(),
        results: judged.results,
        failures: judged.failures,
        shown: judged.shown,
        scoring: problem.scoring.clone(),
        ..RunReport::default()
    })
}

/// A custom grader that fails leaves the verdicts standing, and the scores at fault.
fn add_up(session: &Session, report: &mut RunReport) -> Result<()> {
    let (mut scoring, mut consulted) = (report.scoring.take(), Ok(()));
    match (&mut scoring, &session.problem.package.grader) {
        (Some(_), Some(_)) if report.shard.is_some() => {
            report.head.add_notes([PackageNote::GraderNeedsWholeRun]);
        }
        (Some(scoring), Some(_)) if !report.filtered => {
            let each = |solver| graders::consult(session, scoring, report.results_of(solver));
            consulted = (0..report.solvers.len()).try_for_each(each);
        }
        (None, _) if report.results.iter().any(CaseResult::has_open_score) => {
            report.head.add_notes([PackageNote::OpenScores]);
        }
        _ => {}
    }
    report.scoring = scoring;
    report.add_up();
    if let Err(Error::Judge(cause)) = consulted {
        let unknown = report.scores.iter_mut().filter(|score| score.score.is_none());
        unknown.for_each(|score| score.fault = Some(cause.clone()));
        return Ok(());
    }
    report.head.interrupted |= Error::was_interrupted(consulted)?;
    Ok(())
}

/// A note, if so much fails that the solvers may be for another problem, or need a checker.
fn doubt_of_the_problem(session: &Session, report: &RunReport) -> Option<JudgingNote> {
    let count =
        |wanted: fn(&CaseResult) -> bool| report.results.iter().filter(|it| wanted(it)).count();
    let failed = count(|result| result.verdict.is_failure() && result.verdict != Verdict::Ce);
    let (problem, all) = (&session.problem, report.results.len());
    if failed == 0 || session.named.iter().all(|entry| entry.spec.as_built_in().is_some()) {
        return None;
    }
    match (problem.origin, problem.case_source) {
        // Even a solver of another problem passes a few cases, by printing 0.
        (Origin::Fallback(_), _) if failed * 10 >= all * 9 => {
            let (problem, all) = (problem.name.clone(), failed == all);
            Some(JudgingNote::MaybeAnotherProblem { problem, all })
        }
        (Origin::Folder, CaseSource::CommandLine)
            if all > 2
                && count(|result| result.verdict == Verdict::Wa) == all
                && problem.checking.programs().next().is_none() =>
        {
            Some(JudgingNote::MaybeNeedsChecker)
        }
        _ => None,
    }
}

/// Keeps the cases that `--only` picks. A case's very name is never read as a glob.
fn keep_only(cases: &mut Vec<Arc<Case>>, only: &[String]) -> Result<()> {
    let mut chosen = vec![only.is_empty(); cases.len()];
    for text in only {
        let globs = if cases.iter().any(|case| case.name == *text) {
            Vec::new()
        } else {
            pattern::compile(text.trim_end_matches('/')).map_err(Error::Usage)?
        };
        let matches = |name: &str| globs.iter().any(|glob| glob.matches(name));
        let picks =
            |case: &Arc<Case>| case.name == *text || pattern::with_parents(&case.name).any(matches);
        if !cases.iter().any(picks) {
            let hint = suggestion(text, cases.iter().map(|case| &case.name));
            let all = units::counted(cases.len(), "case");
            return Err(Error::Usage(format!("--only `{text}` matches none of the {all}{hint}")));
        }
        chosen.iter_mut().zip(cases.iter()).for_each(|(chosen, case)| *chosen |= picks(case));
    }
    let mut chosen = chosen.into_iter();
    cases.retain(|_| chosen.next() == Some(true));
    Ok(())
}
