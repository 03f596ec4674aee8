//! Chooses the failures to explain, and puts together what is found about each.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::budget::{Budget, Effort};
use super::cause::{Failure, causes, may_have_cause};
use super::drawn::Drawn;
use super::examples::Inputs;
use super::stored::Stored;
use super::subject::{Subject, grammar_of};
use super::suspects::suspects;
use crate::build::Program;
use crate::model::report::{
    Evidence, Explanation, Finding, FuzzReport, Output, Report, RunReport, SolverInfo,
};
use crate::model::{Case, Verdict, text};
use crate::search::{Sampler, Setup, Shrunk};
use crate::source::Grammar;

const MAX_EXPLAINED: usize = 3;
/// The longest wait for all the suspects.
const MAX_WAIT: Duration = Duration::from_secs(15);
/// `run` follows every save, so it tries far less than `fuzz`.
const AFTER_RUN: Effort = Effort { edits: 400, time: Duration::from_secs(3) };
const AFTER_FUZZ: Effort = Effort { edits: 800, time: MAX_WAIT };
/// Fewer cases say too little to be worth seconds of building.
const MIN_CASES_FOR_SLOW_BUILDS: usize = 4;

/// A failure, with the inputs to try edits on if that is to be done.
type Task<'a> = (Failure<'a>, Option<Box<dyn Inputs + 'a>>);

/// Explains the first unexpected failure of each solver.
pub fn of_run(setup: Setup, report: &RunReport, cases: &[Arc<Case>]) -> Vec<Explanation> {
    let (evidence, worse) = (report.evidence_by_case(), report.worse_results());
    let first = |(index, solver): (usize, &SolverInfo)| -> Option<Task> {
        let result = report.results_of(index).find(|result| {
            let is_news =
                worse.as_ref().is_none_or(|it| it.contains(&(&*result.solver, &*result.case)));
            result.verdict.is_failure() && solver.fails(result) && is_news
        })?;
        let (program, output) = run_of(setup, evidence.get(&*result.case)?, &solver.solver)?;
        let builds_quickly = |grammar| matches!(grammar, Grammar::Python | Grammar::C);
        let is_edited = output.verdict == Verdict::Wa
            && grammar_of(setup.judge, program).is_some_and(|grammar| {
                builds_quickly(grammar)
                    || report.results_of(index).count() >= MIN_CASES_FOR_SLOW_BUILDS
            });
        (is_edited || may_have_cause(program, &output)).then_some(())?;
        let case = cases.iter().find(|case| *case.name == *result.case)?;
        let file = case.input.file().map(PathBuf::from);
        let test = setup.problem.load(case).ok()?.test;
        let inputs = is_edited.then(|| Box::new(Stored::of_run(setup, report, index, cases)) as _);
        Some((Failure { program, case: case.name.clone(), test, file, output }, inputs))
    };
    let tasks = report.solvers.iter().enumerate().filter_map(first);
    explain(setup, tasks, AFTER_RUN, || Report::Run(report.clone()))
}

/// Explains the failures that a search found, each on its shrunk input.
pub fn of_fuzz(
    setup: Setup,
    sampler: &Sampler,
    report: &FuzzReport,
    shrunk: &[Shrunk],
) -> Vec<Explanation> {
    let of_finding = |(finding, shrunk): (&Finding, &Shrunk)| -> Option<Task> {
        let (program, output) = run_of(setup, &finding.evidence, &finding.solver)?;
        let test = shrunk.candidate.test.clone();
        let is_edited = matches!(output.verdict, Verdict::Wa | Verdict::Re)
            && test.answer.is_some()
            && !shrunk.flaky
            && grammar_of(setup.judge, program).is_some();
        (is_edited || may_have_cause(program, &output)).then_some(())?;
        let inputs = is_edited.then(|| -> Box<dyn Inputs> {
            match setup.judge.can_answer {
                true => Box::new(Drawn { setup, sampler, failing: test.clone() }),
                false => Box::new(Stored::of_problem(setup, test.clone())),
            }
        });
        let (case, file) = ("this input".into(), Some(PathBuf::from(&finding.input_file)));
        Some((Failure { program, case, test, file, output }, inputs))
    };
    let tasks = report.findings.iter().zip(shrunk).filter_map(of_finding);
    explain(setup, tasks, AFTER_FUZZ, || Report::Fuzz(report.clone()))
}

/// A solver's program, and what it printed.
fn run_of<'a>(setup: Setup<'a>, evidence: &Evidence, name: &str) -> Option<(&'a Program, Output)> {
    let program = setup.judge.solvers.iter().find(|solver| solver.name == name)?.program()?;
    Some((program, evidence.outputs.iter().find(|output| output.solver == name)?.clone()))
}

/// Each of `tasks` loads its case, so no more are taken than are explained. The report `so_far`
/// is shown first, if there is anything to wait for.
fn explain<'a>(
    setup: Setup,
    tasks: impl Iterator<Item = Task<'a>>,
    effort: Effort,
    so_far: impl FnOnce() -> Report,
) -> Vec<Explanation> {
    let tasks = Vec::from_iter(tasks.take(MAX_EXPLAINED));
    if tasks.is_empty() {
        return Vec::new();
    }
    setup.progress.preview(&so_far());
    let failures = tasks.iter().map(|(failure, _)| failure);
    let checked = Vec::from_iter(failures.filter(|it| may_have_cause(it.program, &it.output)));
    // Both begin by waiting for a compiler, so they go side by side.
    let (causes, mut explanations) = std::thread::scope(|scope| {
        let find = || causes(setup, &checked);
        let beside = (setup.judge.workers.jobs > 1)
            .then(|| std::thread::Builder::new().spawn_scoped(scope, find).ok())
            .flatten();
        let early = beside.is_none().then(find);
        let explanations = with_suspects(setup, &tasks, effort);
        (early.or_else(|| beside?.join().ok()).unwrap_or_default(), explanations)
    });
    for found in causes {
        if let Some(it) = explanations.iter_mut().find(|it| it.solver == found.solver) {
            let (suspects, listing) = (std::mem::take(&mut it.suspects), it.listing.take());
            *it = Explanation { suspects, listing, ..found };
        }
    }
    explanations.retain(Explanation::says_something);
    explanations
}

/// An explanation of each task that holds only its suspects. The tasks share the time equally.
fn with_suspects(setup: Setup, tasks: &[Task], effort: Effort) -> Vec<Explanation> {
    let (workers, progress) = (&setup.judge.workers, setup.progress);
    let whole = Budget { workers, progress, deadline: Instant::now() + MAX_WAIT };
    let explain = |(index, (failure, inputs)): (usize, &Task)| {
        let (solver, case) = (failure.output.solver.clone(), failure.case.clone());
        let mut explanation = Explanation { solver, case, ..Explanation::default() };
        let waiting = tasks[index..].iter().filter(|(_, inputs)| inputs.is_some()).count();
        if let Some(inputs) = inputs
            && let Some(subject) = Subject::new(setup, failure.program)
            && let Ok(found) =
                suspects(&subject, &**inputs, whole.share(1.0 / waiting as f64), effort)
        {
            explanation.listing = (!found.is_empty()).then(|| text::escape(&subject.tree.text));
            explanation.suspects = found;
        }
        explanation
    };
    tasks.iter().enumerate().map(explain).collect()
}
