//! Finds the line of a crash or of undefined behaviour, by running the case again from a checked build.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::debug_output;
use crate::build::{Profile, Program};
use crate::check::trace::{self, Located};
use crate::files;
use crate::judge::{Flow, Judge, Outcome, Plan, Starts, Worker};
use crate::model::report::{Cause, Explanation, Output};
use crate::model::{Hasher, Limit, Result, Test, Verdict, text};
use crate::search::Setup;

/// A solver's unexpected failure.
pub struct Failure<'a> {
    pub program: &'a Program,
    pub case: String,
    pub test: Test,
    /// Where the input is on disk, if it is.
    pub file: Option<PathBuf>,
    pub output: Output,
}

/// Whether running a program again could say why it gave this output.
pub fn may_have_cause(program: &Program, output: &Output) -> bool {
    // The checked build of an idle solver would only wait as well, and for longer.
    let was_idle = output.verdict == Verdict::Tle && output.limit == Some(Limit::Wall);
    !was_idle
        && program.source.is_some()
        && (program.has_checked_build() || output.verdict == Verdict::Re)
}

/// What the checked builds say of these failures.
pub fn causes(setup: Setup, failures: &[&Failure]) -> Vec<Explanation> {
    let mut entries = setup.plan.entries.to_vec();
    entries.retain(|entry| failures.iter().any(|failure| failure.output.solver == entry.spec.name));
    let usual = Plan { entries: &entries, roles: &[], limits: setup.judge.limits, ..setup.plan };
    let mut plan = Plan { profile: Profile::Checked, starts: Starts::Plain, ..usual };
    if failures.iter().any(|failure| failure.output.verdict == Verdict::Tle) {
        // It will not finish this time either, so it gets no longer than it had.
        plan.limits.time = (plan.limits.time / 5).max(Duration::from_millis(100));
    }
    let checked = (!failures.is_empty()).then(|| setup.assembler.assemble(plan));
    let Some(Ok(checked)) = checked else { return Vec::new() };
    let found = checked.workers.map(failures.len(), |worker, index| {
        Ok((explain_one(setup, &checked, worker, failures[index]).ok(), Flow::Go))
    });
    found.into_iter().flatten().flatten().collect()
}

fn explain_one(
    setup: Setup,
    checked: &Judge,
    worker: &mut Worker,
    failure: &Failure,
) -> Result<Explanation> {
    let ordinary = failure.program;
    let (name, own) = (&failure.output.solver, |path: &Path| ordinary.own_file(path));
    let solver = checked.position_of(name);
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
    Ok(Explanation {
        solver: name.clone(),
        case: failure.case.clone(),
        cause: cause.map(with_source),
        warnings: warnings.into_iter().map(with_source).collect(),
        debug_output: debug_output::of(setup, ordinary, &failure.test, &failure.output),
        debug_command: (can_debug && failure.output.verdict == Verdict::Re)
            .then(|| debug_command(setup, program.unwrap_or(ordinary), failure))
            .flatten(),
        ..Explanation::default()
    })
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
    let was_wrong = matches!(failed.verdict, Verdict::Wa | Verdict::Unchecked);
    let hint = "a checked build prints something else, so it may read a variable that it never set";
    (was_wrong && finished && differs && failed.dialogue.is_empty())
        .then(|| Located { place: None, message: hint.into() })
}

fn with_source(found: Located) -> Cause {
    let source_line = |(file, line): &(PathBuf, usize)| {
        let text = files::read_text(file, files::MAX_SOURCE_BYTES).ok()?;
        Some(text::brief(text.lines().nth(line.checked_sub(1)?)?.trim_ascii(), 160))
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
    let is_lasting =
        |file: &&PathBuf| file.is_relative() && files::read_data(file).is_ok_and(|it| it == input);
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
