//! Reads `task.yaml`, and the folders that go with it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::programs::{self, files_named, program};
use super::scoring;
use super::test_list::{Source, TestList};
use crate::files;
use crate::model::score::{Aggregate, Scoring};
use crate::model::{
    Case, CaseOptions, CheckerStyle, Data, Error, FileIo, Layout, PackageNote, Parsed, Result,
    units,
};
use crate::problem::definition::{GeneratorCommand, Origin, Problem};
use crate::problem::draft::Draft;
use crate::problem::package::yaml::{self, Others};
use crate::problem::recipes::{Answerer, Generation, Recipe, Recipes};

pub const FILE: &str = "task.yaml";
const MAX_TESTS: usize = 100_000;
const GENERATORS: [&str; 2] = ["gen/generator", "gen/generatore"];
const HARMLESS_KEYS: [&str; 4] = ["title", "score_mode", "score_precision", "token_mode"];
const KEYS: [&str; 7] = [
    "time_limit",
    "memory_limit",
    "infile",
    "outfile",
    "score_type",
    "score_type_parameters",
    "output_only",
];

#[derive(Default, Deserialize)]
struct Task {
    #[serde(alias = "nome_breve")]
    name: Option<String>,
    #[serde(alias = "timeout")]
    time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<f64>,
    #[serde(default = "usual_input")]
    infile: Option<String>,
    #[serde(default = "usual_output")]
    outfile: Option<String>,
    n_input: Option<usize>,
    total_value: Option<f64>,
    score_type: Option<String>,
    score_type_parameters: Option<serde_json::Value>,
    output_only: Option<serde_json::Value>,
    #[serde(flatten)]
    others: Others,
}

fn usual_input() -> Option<String> {
    Some("input.txt".into())
}

fn usual_output() -> Option<String> {
    Some("output.txt".into())
}

pub fn open(draft: &mut Draft, root: &Path) -> Result<()> {
    let path = root.join(FILE);
    let has_folders = ["input", "gen", "sol"].iter().any(|name| root.join(name).is_dir());
    if !has_folders {
        draft.problem.notes.push(PackageNote::UnknownFormat { file: FILE, format: "CMS" }.into());
        return Ok(());
    }
    let task: Task = yaml::read(&path)?;
    // Most keys are about the contest, so only a typo for one that matters is remarked on.
    yaml::check_keys(&path, &task.others, &KEYS, &HARMLESS_KEYS, &mut Vec::new())?;
    (draft.problem.origin, draft.style) = (Origin::Package, CheckerStyle::Cms);
    refuse_other_task_types(root, &task)?;
    set_limits(&mut draft.problem, &task).map_err(|cause| Error::file(&path, cause))?;
    draft.comparison.layout = Layout::TokensByLine;
    let checker = program(&draft.problem, root, &["check/checker", "cor/correttore"])?;
    draft.checkers = checker.map(|checker| vec![checker]);
    let problem = &mut draft.problem;
    programs::define_eval(problem)?;
    programs::read_graders(problem, root, task.name.as_deref().unwrap_or_default())?;
    programs::read_solutions(problem, root)?;
    programs::read_validator(problem, root)?;

    let list_file = root.join("gen/GEN");
    let list = if list_file.is_file() { TestList::read(&list_file)? } else { TestList::default() };
    let mut cases = read_cases(problem, root, &task, &list)?;
    let names: Vec<&str> = cases.iter().map(|case| &*case.name).collect();
    problem.scoring = Some(read_scoring(root, &task, &list, &names)?);
    give_groups(problem, &mut cases);
    let generator = program(problem, root, &GENERATORS)?;
    for (test, case) in list.tests.iter().zip(&cases) {
        if let (Source::Generated(args), Some(program)) = (test, generator.clone()) {
            let (args, options) = (located(root, args), case.options.clone());
            problem.package.generator_commands.push(GeneratorCommand { program, args, options });
        }
    }
    problem.cases = cases.into_iter().map(Arc::new).collect();
    Ok(())
}

/// A case's group is the first subtask that has it. The validator is told that subtask's number.
fn give_groups(problem: &mut Problem, cases: &mut [Case]) {
    let (mut of_case, mut sets) = (HashMap::new(), Vec::new());
    let subtasks = problem.scoring.iter().flat_map(Scoring::columns);
    for (number, subtask) in (1..).zip(subtasks) {
        let validator_args = CaseOptions::for_all_validators(vec![format!("{number}")]);
        sets.splice(..0, validator_args.clone());
        let group = subtask.name.clone();
        let options = Arc::new(CaseOptions { group, validator_args, ..CaseOptions::default() });
        subtask.cases().for_each(|it| _ = of_case.entry(&it.case).or_insert(options.clone()));
    }
    for case in cases {
        case.options = of_case.get(&case.name).cloned().unwrap_or_default();
    }
    problem.case_options = Arc::new(CaseOptions { validator_args: sets, ..CaseOptions::default() });
}

fn refuse_other_task_types(root: &Path, task: &Task) -> Result<()> {
    let refuse = |path: &Path, what| Err(Error::file(path, format!("{what} are not supported")));
    let is_off = |flag: &serde_json::Value| {
        ["false", "no", "null"].contains(&flag.to_string().to_lowercase().trim_matches('"'))
    };
    if !task.output_only.as_ref().is_none_or(is_off)
        || task.others.contains_key("output_only_testcases")
    {
        return refuse(&root.join(FILE), "output-only tasks");
    }
    let managers =
        ["check/manager", "cor/manager", "check/controller", "check/interactor", "sol/stub"];
    match files_named(root, &managers)?.first() {
        Some(path) => refuse(path, "communication tasks"),
        None => Ok(()),
    }
}

fn set_limits(problem: &mut Problem, task: &Task) -> Parsed<()> {
    match task.time_limit.map(units::time_from_seconds) {
        Some(time) => problem.limits.time = time.map_err(|cause| format!("time_limit: {cause}"))?,
        None => problem.notes.push(PackageNote::NoLimit("time_limit").into()),
    }
    match task.memory_limit.map(units::size_from_mebibytes) {
        Some(size) => {
            problem.limits.memory = size.map_err(|cause| format!("memory_limit: {cause}"))?
        }
        None => problem.notes.push(PackageNote::NoLimit("memory_limit").into()),
    }
    let file = |name: &Option<String>| {
        name.as_deref().filter(|name| !name.is_empty()).map(FileIo::parse_name).transpose()
    };
    problem.file_io = FileIo { input: file(&task.infile)?, output: file(&task.outfile)? };
    Ok(())
}

fn read_cases(
    problem: &mut Problem,
    root: &Path,
    task: &Task,
    list: &TestList,
) -> Result<Vec<Case>> {
    let place = |kind: &str, number: usize| root.join(format!("{kind}/{kind}{number}.txt"));
    let (count, generator) = (test_count(root, task, list)?, program(problem, root, &GENERATORS)?);
    let (mut cases, mut recipes) = (Vec::new(), Vec::new());
    for number in 0..count {
        let (mut input, answer, mut generation) =
            (place("input", number), place("output", number), None);
        match (list.tests.get(number), &generator) {
            _ if input.is_file() => {}
            (Some(Source::Copied(file)), _) if files::stays_inside(file.as_ref()) => {
                input = root.join(file)
            }
            (Some(Source::Generated(args)), Some(generator)) => {
                generation = Some(Generation::printed(generator.clone(), located(root, args)));
            }
            _ => {
                return Err(Error::file(input, "is missing, and gen/ has nothing to make it with"));
            }
        }
        let needs_answer = !answer.is_file();
        if needs_answer && problem.helpers.reference.is_none() {
            return Err(Error::file(answer, "is missing, and there is no sol/solution to make it"));
        } else if needs_answer || generation.is_some() {
            let answer = needs_answer.then_some(Answerer::Reference);
            recipes.push(Recipe { case: number, input: generation, answer });
        }
        let name = format!("input/input{number}");
        cases.push(Case::new(name, Data::File(input), Some(Data::File(answer))));
    }
    // A generator may import whatever lies beside it.
    let mut sources = generator.map_or(Ok(Vec::new()), |_| files::list(&root.join("gen")))?;
    let args = recipes.iter().flat_map(|it| &it.input).flat_map(|made| made.tries.concat());
    sources.extend(args.map(PathBuf::from).filter(|path| path.is_absolute()));
    sources.retain(|path| path.is_file());
    sources.extend(problem.helpers.reference.iter().filter_map(|it| it.own_file()).map(Into::into));
    sources.extend(problem.package.additions.files.values().flatten().map(|it| it.path.clone()));
    let settings = format!("{:?}", problem.file_io);
    problem.package.recipes = Recipes::plan(recipes, &mut cases, &sources, &settings)?;
    Ok(cases)
}

fn test_count(root: &Path, task: &Task, list: &TestList) -> Result<usize> {
    let refuse = |file, cause: &str| Err(Error::file(root.join(file), cause));
    let count = match (task.n_input, list.tests.len()) {
        (None, 0) => count_inputs(root),
        (Some(stated), listed @ 1..) if stated != listed && task.score_type.is_none() => {
            return refuse(FILE, &format!("n_input is {stated}, and gen/GEN lists {listed} tests"));
        }
        (stated, listed) => stated.unwrap_or(listed),
    };
    if list.tests.is_empty() && task.score_type.is_none() && root.join("gen/cases.gen").exists() {
        let cause = "is not supported; run task-maker first, which writes gen/GEN and the tests";
        return refuse("gen/cases.gen", cause);
    }
    let most = units::count(MAX_TESTS);
    let cause = format!("a task needs from 1 to {most} tests, from input/input0.txt on");
    if (1..=MAX_TESTS).contains(&count) { Ok(count) } else { refuse(FILE, &cause) }
}

/// A generator expects to run in the task's folder, so an argument may name a file there.
fn located(root: &Path, args: &[String]) -> Vec<String> {
    let file = |arg: &String| {
        let is_path = files::stays_inside(arg.as_ref()) && arg.parse::<f64>().is_err();
        let path = std::path::absolute(root.join(arg)).ok().filter(|it| is_path && it.is_file());
        path?.into_os_string().into_string().ok()
    };
    args.iter().map(|arg| file(arg).unwrap_or(arg.clone())).collect()
}

/// One more than the highest number in `input/`, so that a gap is a missing test and not the end.
fn count_inputs(root: &Path) -> usize {
    let number = |path: &PathBuf| {
        files::name_of(path).strip_prefix("input")?.strip_suffix(".txt")?.parse::<usize>().ok()
    };
    let paths = files::list(&root.join("input")).unwrap_or_default();
    paths.iter().filter_map(number).max().map_or(0, |highest| highest.saturating_add(1))
}

fn read_scoring(root: &Path, task: &Task, list: &TestList, cases: &[&str]) -> Result<Scoring> {
    let total = task.total_value.unwrap_or(100.0);
    // task-maker takes a bare `sum` to mean that each test earns its part of its subtask.
    let is_sum = task.score_type.as_ref().is_some_and(|kind| kind.eq_ignore_ascii_case("sum"));
    let aggregate = if is_sum { Aggregate::Sum } else { Aggregate::Min };
    match (&task.score_type, &task.score_type_parameters) {
        (Some(kind), Some(parameters)) => scoring::of_score_type(kind, parameters, cases)
            .map_err(|cause| Error::file(root.join(FILE), cause)),
        _ if !list.subtasks.is_empty() => scoring::of_subtasks(&list.subtasks, aggregate, cases)
            .map_err(|cause| Error::file(root.join("gen/GEN"), cause)),
        _ if (0.0..1e9).contains(&total) => Ok(scoring::by_case(cases, total / cases.len() as f64)),
        _ => Err(Error::file(root.join(FILE), "`total_value` is no number of points")),
    }
}
