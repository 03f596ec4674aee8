//! Says why a solver failed, by running that one case again from a checked build. Whatever goes
//! wrong here only leaves the explanation out: no verdict depends on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::build::{Profile, Program};
use crate::check::trace::{self, Located};
use crate::files;
use crate::judge::{Flow, Judge, Outcome, Plan, Starts, Worker};
use crate::model::report::{
    Cause, Evidence, Explanation, Finding, FuzzReport, Output, Report, RunReport, SolverInfo,
};
use crate::model::{Case, Data, Hasher, Limit, Result, Test, Verdict, lock, text};
use crate::search::{Harness, Setup, Shrunk};

const MAX_EXPLAINED: usize = 3;

/// A solver's unexpected failure.
struct Failure {
    case: String,
    test: Test,
    /// Where the input is on disk, if it is.
    file: Option<PathBuf>,
    output: Output,
}

/// Explains the first unexpected failure of each solver.
pub fn of_run(setup: Setup, report: &RunReport, cases: &[Arc<Case>]) -> Vec<Explanation> {
    let (evidence, worse) = (report.evidence_by_case(), report.worse_results());
    let first = |(index, solver): (usize, &SolverInfo)| {
        let result = report.results_of(index).find(|result| {
            let is_news =
                worse.as_ref().is_none_or(|it| it.contains(&(&*result.solver, &*result.case)));
            result.verdict.is_failure() && solver.fails(result) && is_news
        })?;
        let output = explainable(setup.judge, evidence.get(&*result.case)?, &solver.solver)?;
        let case = cases.iter().find(|case| *case.name == *result.case)?;
        let file = if let Data::File(path) = &case.input { Some(path.clone()) } else { None };
        let test = setup.problem.load(case).ok()?.test;
        Some(Failure { case: case.name.clone(), test, file, output })
    };
    let failures = report.solvers.iter().enumerate().filter_map(first);
    explain(setup, failures, || Report::Run(report.clone()))
}

/// Explains the failures that a search found, each on its shrunk input.
pub fn of_fuzz(harness: &Harness, report: &FuzzReport, shrunk: &[Shrunk]) -> Vec<Explanation> {
    let setup = harness.setup;
    let of_finding = |(finding, shrunk): (&Finding, &Shrunk)| {
        let output = explainable(setup.judge, &finding.evidence, &finding.solver)?;
        let (test, file) = (shrunk.candidate.test.clone(), PathBuf::from(&finding.input_file));
        Some(Failure { case: "this input".into(), test, file: Some(file), output })
    };
    let failures = report.findings.iter().zip(shrunk).filter_map(of_finding);
    explain(setup, failures, || Report::Fuzz(report.clone()))
}

fn program_of<'a>(judge: &'a Judge, name: &str) -> Option<&'a Program> {
    judge.solvers.iter().find(|solver| solver.name == name)?.program()
}

/// The solver's output, if running it again could say why it failed.
fn explainable(judge: &Judge, evidence: &Evidence, solver: &str) -> Option<Output> {
    let output = evidence.outputs.iter().find(|output| output.solver == solver)?;
    let source = program_of(judge, solver)?.source.as_ref()?;
    // The checked build of an idle solver would only wait as well, and for longer.
    let was_idle = output.verdict == Verdict::Tle && output.limit == Some(Limit::Wall);
    (!was_idle && (source.has_checked_build || output.verdict == Verdict::Re))
        .then(|| output.clone())
}

/// Each of `failures` loads its case, so no more are taken than are explained. The report `so_far`
/// is shown first, if there is anything to wait for.
fn explain(
    setup: Setup,
    failures: impl Iterator<Item = Failure>,
    so_far: impl FnOnce() -> Report,
) -> Vec<Explanation> {
    let (judge, failures) = (setup.judge, Vec::from_iter(failures.take(MAX_EXPLAINED)));
    if failures.is_empty() {
        return Vec::new();
    }
    setup.progress.preview(&so_far());
    let mut entries = setup.plan.entries.to_vec();
    entries.retain(|entry| failures.iter().any(|failure| failure.output.solver == entry.spec.name));
    let usual = Plan { entries: &entries, roles: &[], ..setup.plan };
    let mut plan =
        Plan { profile: Profile::Checked, starts: Starts::Plain, limits: judge.limits, ..usual };
    if failures.iter().any(|failure| failure.output.verdict == Verdict::Tle) {
        // It will not finish this time either, so it gets no longer than it had.
        plan.limits.time = (plan.limits.time / 5).max(Duration::from_millis(100));
    }
    let Ok(checked) = setup.assembler.assemble(plan) else { return Vec::new() };
    let found = Mutex::new(Vec::new());
    let _ = judge.workers.parallel_for(failures.len(), |worker, index| {
        let failure = &failures[index];
        if let Some(ordinary) = program_of(judge, &failure.output.solver) {
            let explanation = explain_one(setup, &checked, worker, ordinary, failure)?;
            lock(&found).extend(explanation.map(|explanation| (index, explanation)));
        }
        Ok(Flow::Go)
    });
    let mut found = std::mem::take(&mut *lock(&found));
    found.sort_by_key(|(index, _)| *index);
    found.into_iter().map(|(_, explanation)| explanation).collect()
}

fn explain_one(
    setup: Setup,
    checked: &Judge,
    worker: &mut Worker,
    ordinary: &Program,
    failure: &Failure,
) -> Result<Option<Explanation>> {
    let (name, own) = (&failure.output.solver, |path: &Path| ordinary.own_file(path));
    let solver = checked.solvers.iter().position(|solver| solver.name == *name);
    let program = solver.and_then(|solver| checked.solvers[solver].program());
    let (mut cause, mut test) = (None, failure.test.clone());
    if let Some(solver) = solver.filter(|_| program.is_some()) {
        let outcome = checked.judge_one(worker, solver, &mut test, 1)?;
        cause = cause_of(&outcome, &test, ordinary, &failure.output);
    }
    let said = [program, Some(ordinary)].into_iter().flatten().map(Program::compiler_messages);
    let mut warnings = trace::bug_warnings(&said.collect::<String>(), &own);
    warnings.retain(|warning| cause.as_ref().is_none_or(|cause| cause.place != warning.place));
    let is_native = ordinary.has_checked_build();
    let can_debug = is_native && !setup.plan.sandbox && !checked.is_interactive();
    let explanation = Explanation {
        solver: name.clone(),
        case: failure.case.clone(),
        cause: cause.map(with_source),
        warnings: warnings.into_iter().map(with_source).collect(),
        debug_command: (can_debug && failure.output.verdict == Verdict::Re)
            .then(|| debug_command(setup, program.unwrap_or(ordinary), failure))
            .flatten(),
    };
    let says_something = explanation.cause.is_some()
        || !explanation.warnings.is_empty()
        || explanation.debug_command.is_some();
    Ok(says_something.then_some(explanation))
}

fn cause_of(
    outcome: &Outcome,
    test: &Test,
    ordinary: &Program,
    failed: &Output,
) -> Option<Located> {
    let stderr = String::from_utf8_lossy(&outcome.execution.as_ref()?.stderr);
    let own = |path: &Path| ordinary.own_file(path);
    if outcome.verdict == Verdict::Re || stderr.contains("Sanitizer") {
        let found =
            trace::sanitizer_report(&stderr, &own).or_else(|| trace::stack_trace(&stderr, &own));
        // A checked build's frames are larger, so its stack may overflow where the other's did not.
        let is_own_doing = failed.verdict == Verdict::Wa && stderr.contains(": stack-overflow");
        return found.filter(|found| found.place.is_some() && !is_own_doing);
    }
    let finished = matches!(outcome.verdict, Verdict::Ac | Verdict::Wa | Verdict::Unchecked);
    let differs = text::excerpt(outcome.stdout(test)) != failed.stdout;
    (matches!(failed.verdict, Verdict::Wa | Verdict::Unchecked)
        && finished
        && differs
        && failed.dialogue.is_empty())
    .then(|| Located {
        place: None,
        message:
            "a checked build prints something else, so it may read a variable that it never set"
                .into(),
    })
}

fn with_source(found: Located) -> Cause {
    let source_line = |(file, line): &(PathBuf, usize)| {
        let bytes = files::read(file, files::MAX_SOURCE_BYTES).ok()?;
        let text = text::clean(&bytes);
        let line = text.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?;
        Some(text::brief(line.trim_ascii(), 160))
    };
    Cause {
        source: found.place.as_ref().and_then(source_line),
        file: found.place.as_ref().map(|(file, _)| text::escape(files::near(file))),
        line: found.place.map(|(_, line)| line),
        message: text::brief(found.message, 300),
    }
}

/// A command that stops the program in gdb where it fails. All that it names must outlast this run.
fn debug_command(setup: Setup, program: &Program, failure: &Failure) -> Option<String> {
    let (cache, input) = (files::cache_folder()?, failure.test.stdin());
    Path::new(program.command.first()?).starts_with(&cache).then_some(())?;
    let is_lasting = |file: &&PathBuf| {
        file.is_relative() && files::read(file, files::MAX_DATA_BYTES).is_ok_and(|it| it == input)
    };
    let file = match failure.file.as_ref().filter(is_lasting) {
        Some(file) => file.clone(),
        None => {
            let copy = cache.join(format!("{:032x}.in", Hasher::of(input)));
            files::create(&copy, input).ok().map(|_| copy)?
        }
    };
    let (file, file_io) = (text::quote(&files::shown(&file)), &setup.problem.file_io);
    let (setup, run) = match &file_io.input {
        Some(name) => (
            format!("d=$(mktemp -d); cp {file} $d/{}; cd $d; ", text::quote(name)),
            "run".to_owned(),
        ),
        None => (String::new(), format!("run < {file}")),
    };
    // Arguments go after `run`, which would otherwise take its redirection for all of them.
    let args = program.args.iter().map(|arg| arg.to_string_lossy().into_owned());
    let args = args.chain(failure.test.options.solver_args.iter().cloned());
    let run = args.fold(run, |run, arg| format!("{run} {}", text::quote(&arg)));
    Some(format!(
        "({setup}ulimit -s {}; ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1 gdb -q -ex {} -ex 'bt 20' {})",
        program.stack / 1024,
        text::quote(&run),
        text::quote(&program.command[0].to_string_lossy()),
    ))
}
