//! A task's programs: its solutions, the grader that they are linked with, and its helpers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{Additions, Language, ProgramSpec, asks_for_python2};
use crate::files;
use crate::model::{Error, Expectation, Order, Result, Verdict};
use crate::problem::definition::{Entry, InputValidator, Problem};

/// The files in the task whose names, less any extension, are among `stems`.
pub fn files_named(root: &Path, stems: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for wanted in stems.iter().map(|stem| root.join(stem)) {
        let beside = files::list_if_any(files::parent(&wanted))?.into_iter();
        found.extend(beside.filter(|it| it.is_file() && it.file_stem() == wanted.file_name()));
    }
    Ok(found)
}

fn spec_of(root: &Path, path: PathBuf) -> ProgramSpec {
    let mut spec = ProgramSpec::path(&files::below(root, &path), path);
    spec.additions = Some(Default::default());
    spec
}

/// By preference a source that can be built here, since a binary may be stale or for another machine.
pub fn program(problem: &Problem, root: &Path, stems: &[&str]) -> Result<Option<ProgramSpec>> {
    let specs = files_named(root, stems)?.into_iter().map(|path| spec_of(root, path));
    Ok(specs.min_by_key(|spec| {
        let language = spec.installed_language(&problem.languages);
        (language.is_none(), !language.is_some_and(|language| language.is_native()))
    }))
}

/// The official solution must pass. The format demands nothing of the others.
pub fn read_solutions(problem: &mut Problem, root: &Path) -> Result<()> {
    const OFFICIAL: [&str; 2] = ["sol/solution", "sol/soluzione"];
    problem.helpers.reference = program(problem, root, &OFFICIAL)?;
    let additions = Some(problem.package.additions.clone());
    problem.helpers.reference.iter_mut().for_each(|spec| spec.additions = additions.clone());
    let official = files_named(root, &OFFICIAL)?;
    for path in files::list_if_any(&root.join("sol"))? {
        let name = files::name_of(&path);
        let is_other_file = matches!(&*files::extension(&path), "" | "h" | "hpp" | "md" | "txt");
        if is_other_file
            || path.is_dir()
            || files::is_litter(&name)
            || name.starts_with("template")
            || name.starts_with("grader.")
        {
            continue;
        }
        let mut expected = Expectation::anything();
        if official.contains(&path) {
            expected.permitted = vec![Verdict::Ac];
        }
        let mut spec = spec_of(root, path);
        (spec.stands_alone, spec.additions) = (true, additions.clone());
        problem.solvers.push(Entry { expected: vec![expected], ..Entry::new(spec) });
    }
    problem.solvers.order_by_key(|entry| !entry.is_meant_to_pass());
    Ok(())
}

/// `sol/grader.cpp` and its like are built with each solution in their language, and so are the
/// headers beside them. `task` is the task's short name.
pub fn read_graders(problem: &mut Problem, root: &Path, task: &str) -> Result<()> {
    let mut additions = Additions::default();
    for grader in files_named(root, &["sol/grader"])? {
        let Some(language) = problem.languages.of(&grader) else { continue };
        additions.add(&language.name, files::name_of(&grader), &grader, true);
        let is_header = |path: &PathBuf| {
            language.is_native()
                && path.is_file()
                && matches!(&*files::extension(path), "h" | "hpp")
        };
        for header in files::list(files::parent(&grader))?.into_iter().filter(is_header) {
            additions.add(&language.name, files::name_of(&header), &header, false);
        }
        if language.name == "python" {
            // CMS names the solution's file for the task, and task-maker calls it `solution`.
            let text = files::read_text(&grader, files::MAX_SOURCE_BYTES)?;
            let imports =
                ["import", "from"].iter().any(|it| text.contains(&format!("{it} {task}")));
            let is_named = imports && !task.is_empty() && !task.contains(['/', '.']);
            additions.module = Some(if is_named { task } else { "solution" }.into());
        }
    }
    problem.package.additions = Arc::new(additions);
    Ok(())
}

/// CMS builds everything in C and C++ with `-DEVAL`.
pub fn define_eval(problem: &mut Problem) -> Result<()> {
    ["c", "cpp"].into_iter().try_for_each(|name| {
        let usual = problem.languages.named(name).and_then(|row| row.flags.clone());
        let flags = Some(usual.unwrap_or_default() + " -DEVAL");
        let changes = Language { flags, ..Language::default() };
        problem.languages.change(name, changes).map_err(Error::Usage)
    })
}

/// It is given the input's path, and then the number of its subtask.
pub fn read_validator(problem: &mut Problem, root: &Path) -> Result<()> {
    let found = program(problem, root, &["gen/validator", "gen/valida"])?;
    problem.helpers.validators.extend(found.map(|mut program| {
        if program.own_file().is_some_and(asks_for_python2) {
            program.language = Some("python2".into());
        }
        InputValidator { args: vec!["/dev/stdin".into()], ..InputValidator::new(program, &[0]) }
    }));
    Ok(())
}
