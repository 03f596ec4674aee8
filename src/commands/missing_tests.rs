//! Generates and answers the tests that a package lacks, into the cache.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::build::Program;
use crate::exec::Job;
use crate::files;
use crate::judge::{Judge, Plan, Progress, Role, SolverKind, Starts, Worker};
use crate::model::{At, Case, Error, Execution, Hasher, Result, Test};
use crate::problem::recipes::{Answerer, Generation, Recipe};
use crate::problem::{Entry, Problem};

/// Lies beside a file that was made, so that damage to it is found.
fn checksum_file(path: &Path) -> PathBuf {
    path.with_added_extension("sum")
}

fn is_whole(path: &Path) -> bool {
    let both = files::read_data(path).ok().zip(files::read_data(&checksum_file(path)).ok());
    both.is_some_and(|(bytes, sum)| Hasher::of(&bytes).to_le_bytes()[..] == sum)
}

fn keep(path: &Path, bytes: &[u8]) -> Result<()> {
    files::replace(path, bytes)?;
    files::replace(&checksum_file(path), &Hasher::of(bytes).to_le_bytes())
}

fn answer_file<'a>(recipe: &Recipe, case: &'a Case) -> Option<&'a Path> {
    case.answer.as_ref()?.file().filter(|_| recipe.answer.is_some())
}

pub fn make(
    problem: &Problem,
    usual: Plan,
    assemble: &dyn Fn(Plan) -> Result<Judge>,
    progress: &dyn Progress,
) -> Result<()> {
    let Some(recipes) = &problem.package.recipes else { return Ok(()) };
    std::fs::create_dir_all(&recipes.folder).at(&recipes.folder)?;
    // The cache drops what has not been used for a while.
    let _ = File::open(&recipes.folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    let is_made = |recipe: &Recipe| {
        let case = &recipes.cases[recipe.case];
        (recipe.input.is_none() || is_whole(case.origin()))
            && answer_file(recipe, case).is_none_or(is_whole)
    };
    let missing: Vec<&Recipe> = recipes.all.iter().filter(|recipe| !is_made(recipe)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let generators = missing.iter().flat_map(|recipe| &recipe.input).map(|made| &made.generator);
    let solutions = missing.iter().filter_map(|recipe| match &recipe.answer {
        Some(Answerer::Solution(spec)) => Some(&**spec),
        _ => None,
    });
    let mut names = HashSet::new();
    let programs = generators.chain(solutions).filter(|spec| names.insert(&spec.name));
    let programs = Vec::from_iter(programs.cloned().map(Entry::new));
    let mut roles = Vec::from_iter(recipes.validates.then_some(Role::Validator));
    let needs_reference = missing.iter().any(|it| matches!(it.answer, Some(Answerer::Reference)));
    roles.extend(needs_reference.then_some(Role::Reference));
    let judge = assemble(Plan {
        entries: &programs,
        roles: &roles,
        limits: problem.limits_of_helpers(usual.limits),
        starts: Starts::Plain,
        sandbox: false,
        may_skip: true,
        ..usual
    })?;
    let made = judge.map(progress, ("making tests", missing.len()), |worker, index| {
        let (recipe, case) = (missing[index], &recipes.cases[missing[index].case]);
        make_input(problem, &judge, worker, recipe, case)
            .and_then(|written| make_answer(problem, &judge, worker, recipe, case, written))
            .map_err(|error| error.on_case(&case.name))
    });
    made.map(drop)
}

/// Gives the answer, if the generator wrote one.
fn make_input(
    problem: &Problem,
    judge: &Judge,
    worker: &mut Worker,
    recipe: &Recipe,
    case: &Case,
) -> Result<Option<Vec<u8>>> {
    let Some(generation) = &recipe.input else { return Ok(None) };
    let (purpose, name) = (format!("make {}", case.name), &generation.generator.name);
    let step = Step { purpose, role: "generator", name };
    let (input, answer) = generate(judge, worker, &step, generation)?;
    let mut test = Test { input, options: case.options.clone(), ..Test::default() };
    if problem.package.recipes.as_ref().is_some_and(|recipes| recipes.validates) {
        judge.validate(worker, &mut test).map_err(|error| match error {
            Error::Helper(_, cause) => Error::Judge(format!("cannot {}: {cause}", step.purpose)),
            other => other,
        })?;
    }
    keep(case.origin(), &test.input).map(|()| answer)
}

fn make_answer(
    problem: &Problem,
    judge: &Judge,
    worker: &mut Worker,
    recipe: &Recipe,
    case: &Case,
    by_generator: Option<Vec<u8>>,
) -> Result<()> {
    let (Some(path), Some(answerer)) = (answer_file(recipe, case), &recipe.answer) else {
        return Ok(());
    };
    let mut test = problem.load(&Case { answer: None, ..case.clone() })?.test;
    let purpose = format!("make {}", case.name);
    let answer = match answerer {
        Answerer::Reference => {
            judge.answer_within(worker, &mut test, None)?;
            test.answer.unwrap_or_default()
        }
        _ if let Some(written) = by_generator => written,
        Answerer::Solution(spec) => {
            let job = |program: &Program| {
                let mut job = Job { stdin: &test.input, ..program.job(&test.options.solver_args) };
                job.add_files(&test.options.solver_files);
                job
            };
            Step { purpose, role: "solution", name: &spec.name }.run(judge, worker, job)?.stdout
        }
        Answerer::Empty => Vec::new(),
        Answerer::Generator => {
            let cause = format!("cannot {purpose}: there is no solution to answer it");
            return Err(Error::Judge(cause));
        }
    };
    keep(path, &answer)
}

/// The input, and the answer if the generator wrote one.
fn generate(
    judge: &Judge,
    worker: &mut Worker,
    step: &Step,
    generation: &Generation,
) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let Generation { tries, written_to, may_print, .. } = generation;
    let files_out = || written_to.iter().map(String::as_str).chain([Answerer::FILE]).collect();
    let mut result = Err(step.error("has no arguments to try"));
    for args in tries {
        let job = |program: &Program| Job { files_out: files_out(), ..program.job(args) };
        result = step.run(judge, worker, job);
        if !matches!(result, Err(Error::Judge(_))) {
            break;
        }
    }
    let Execution { mut files, stdout, .. } = result?;
    let answer = files.pop().flatten();
    match files.into_iter().flatten().next() {
        Some(input) => Ok((input, answer)),
        None if *may_print && (written_to.is_empty() || !stdout.is_empty()) => Ok((stdout, answer)),
        None => Err(step.error(&format!("wrote no file `{}`", written_to[0]))),
    }
}

/// A folder with a link named `generator`. A validator that is written with BAPCtools' header makes
/// inputs, and does not read one, when it is started by such a name.
fn link_to(program: &Program) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir().at(std::env::temp_dir())?;
    let link = folder.path().join("generator");
    std::os::unix::fs::symlink(&program.command[0], &link).at(&link).map(|()| folder)
}

/// One run of a package's program, which a judge has built as if it were a solver.
pub struct Step<'a> {
    /// What can't be done if it fails.
    pub purpose: String,
    pub role: &'a str,
    pub name: &'a str,
}

impl Step<'_> {
    pub fn error(&self, what: &str) -> Error {
        Error::Judge(format!("cannot {}: the {} {} {what}", self.purpose, self.role, self.name))
    }

    /// It must exit with 0.
    pub fn run<'j>(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        job: impl FnOnce(&Program) -> Job<'j>,
    ) -> Result<Execution> {
        let built = judge.solvers.iter().find(|solver| solver.name == self.name);
        let runner = match built.map(|solver| &solver.kind) {
            Some(SolverKind::Process(runner)) => runner,
            Some(SolverKind::Uncompiled(words)) => {
                return Err(self.error(&format!("does not compile:\n{words}")));
            }
            _ => {
                let skipped = judge.skipped.iter().find(|skipped| skipped.solver == self.name);
                let reason = skipped.map_or("", |skipped| &skipped.reason);
                return Err(self.error(&format!("can't be run: {reason}")));
            }
        };
        let mut job = job(&runner.program);
        let is_native = runner.program.source.as_ref().is_some_and(|it| it.language == "cpp");
        let link = (self.role == "generator" && is_native).then(|| link_to(&runner.program));
        let link = link.transpose()?;
        link.iter().for_each(|folder| job.argv[0] = folder.path().join(self.role).into());
        match runner.run(worker, &mut job, |_, done| Ok(done.code() == Some(0)))? {
            (done, true) => Ok(done),
            (done, false) => Err(self.error(&runner.program.describe_failure(&done))),
        }
    }
}
