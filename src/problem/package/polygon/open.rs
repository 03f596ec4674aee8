//! Reads a package's parts in turn.

use std::path::Path;
use std::sync::Arc;

use super::descriptor::{Element, FILE};
use super::programs::{self, Resources};
use super::testset::{self, Tests};
use super::{scoring, self_tests};
use crate::files;
use crate::model::{
    Case, CaseOptions, CheckerStyle, Error, FileIo, PackageNote, Result, distinct, text, units,
};
use crate::problem::definition::{InputValidator, Origin, Problem};
use crate::problem::draft::Draft;
use crate::problem::package::xml;
use crate::problem::recipes::{Recipe, Recipes};

pub fn open(draft: &mut Draft, root: &Path) -> Result<()> {
    let path = root.join(FILE);
    let source = xml::decode(&files::read(&path, xml::MAX_BYTES)?);
    let document = xml::parse(&source).map_err(|cause| Error::file(&path, cause))?;
    let descriptor = Element { node: document.root_element(), root };
    let Some(judging) = descriptor.first("judging") else {
        let note = PackageNote::UnknownFormat { file: FILE, format: "Polygon" };
        draft.problem.notes.push(note.into());
        return Ok(());
    };
    (draft.problem.origin, draft.style) = (Origin::Package, CheckerStyle::Testlib);
    let testset = main_testset(&mut draft.problem, judging)?;
    set_limits(&mut draft.problem, judging, testset)?;

    let resources = Resources::read(descriptor)?;
    let program = |path| descriptor.first(path).map(|holder| resources.program(holder)).transpose();
    if let Some(checker) = descriptor.first("assets/checker")
        && let Some(kind) = checker.get("type").filter(|kind| *kind != "testlib")
    {
        return Err(checker.error(format!("is of the type `{kind}`; only testlib is supported")));
    }
    draft.checkers = program("assets/checker")?.map(|checker| vec![checker]);
    draft.interactor = program("assets/interactor")?;
    let problem = &mut draft.problem;
    if draft.interactor.is_some() {
        // The names are then the interactor's own files, and solutions use the standard streams.
        problem.file_io = FileIo::default();
    }
    let validators = ["assets/validators/validator", "assets/validator"];
    for validator in validators.into_iter().flat_map(|path| descriptor.all(path)) {
        problem.helpers.validators.push(InputValidator::new(resources.program(validator)?, &[0]));
    }

    problem.package.additions = Arc::new(Resources::graders(descriptor, &problem.languages)?);
    problem.package.validator_tests = self_tests::read(descriptor);

    read_tests(draft, [descriptor, judging, testset], &resources)
}

/// Reads the cases, their points, and the solutions that are to answer them.
fn read_tests(
    draft: &mut Draft,
    [descriptor, judging, testset]: [Element; 3],
    resources: &Resources,
) -> Result<()> {
    let Tests { mut cases, recipes, commands } = testset::read(descriptor, testset, resources)?;
    give_arguments(draft, &mut cases);
    let problem = &mut draft.problem;
    problem.package.generator_commands = commands;
    problem.scoring = scoring::read(judging, testset, &mut cases)?;
    let is_open_ended = problem.scoring.as_ref().is_some_and(|scoring| scoring.best().is_none());
    programs::read_solutions(problem, descriptor, resources, is_open_ended)?;
    if problem.helpers.reference.is_none() && recipes.iter().any(|recipe| recipe.answer.is_some()) {
        return Err(descriptor.error("has no main solution, to make the answers that it lacks"));
    }
    plan_missing(draft, recipes, &mut cases, resources)?;
    draft.problem.cases = cases.into_iter().map(Arc::new).collect();
    Ok(())
}

/// Tells the checker and the interactor each case's group, if they ask. A case that the package
/// does not have is judged as its last is, and is valid if it would be in any group.
fn give_arguments(draft: &mut Draft, cases: &mut [Case]) {
    let checker = draft.checkers.iter().flatten().any(|it| Resources::reads_group(it, true));
    let interactor = draft.interactor.iter().any(|it| Resources::reads_group(it, false));
    let mut sets = Vec::new();
    for case in cases.iter_mut().rev() {
        let options = Arc::make_mut(&mut case.options);
        let args = options.validator_args[0].values().flatten().cloned();
        options.checker_args.extend(args.clone().filter(|_| checker));
        options.interactor_args.extend(args.filter(|_| interactor));
        if !sets.contains(&options.validator_args[0]) {
            sets.push(options.validator_args[0].clone());
        }
    }
    if let Some(last) = cases.last() {
        draft.problem.case_options =
            Arc::new(CaseOptions { validator_args: sets, ..(*last.options).clone() });
    }
}

fn plan_missing(
    draft: &mut Draft,
    recipes: Vec<Recipe>,
    cases: &mut [Case],
    resources: &Resources,
) -> Result<()> {
    let problem = &mut draft.problem;
    let generators = recipes.iter().flat_map(|recipe| &recipe.input).map(|made| &made.generator);
    let validators = problem.helpers.validators.iter().map(|validator| &validator.program);
    let programs =
        generators.chain(validators).chain(&problem.helpers.reference).chain(&draft.interactor);
    let own = programs.filter_map(|spec| spec.own_file().map(Path::to_owned));
    let sources = distinct(own.chain(resources.0.clone()));
    let main = problem.helpers.reference.as_ref().map(|main| &main.name);
    let settings = format!("{:?}", (&problem.file_io, main));
    let validates = recipes.iter().any(|recipe| recipe.input.is_some());
    problem.package.recipes = Recipes::plan(recipes, cases, &sources, &settings)?;
    problem.package.recipes.iter_mut().for_each(|recipes| recipes.validates = validates);
    Ok(())
}

fn main_testset<'a>(problem: &mut Problem, judging: Element<'a>) -> Result<Element<'a>> {
    let is_main = |set: &Element| set.get("name").is_none_or(|name| name == "tests");
    let (main, others): (Vec<_>, Vec<_>) = judging.all("testset").into_iter().partition(is_main);
    if !others.is_empty() {
        let names = others.iter().map(|set| set.get("name").unwrap_or_default().to_owned());
        problem.notes.push(PackageNote::OtherTestsets(text::some_of(names)).into());
    }
    main.first().copied().ok_or_else(|| judging.error("has no <testset> named `tests`"))
}

fn set_limits(problem: &mut Problem, judging: Element, testset: Element) -> Result<()> {
    if judging.get("run-count").is_some_and(|count| count != "1") {
        return Err(judging.error("runs each solution more than once, which is not supported"));
    }
    let (time, memory) = (testset.needed("time-limit")?, testset.needed("memory-limit")?);
    problem.limits.time = units::time_from_seconds(time.number(time.text())? / 1000.0)
        .map_err(|cause| time.error(format!("is wrong: {cause}")))?;
    problem.limits.memory =
        units::size_from_mebibytes(memory.number(memory.text())? / units::MIB as f64)
            .map_err(|cause| memory.error(format!("is wrong: {cause}")))?;
    let file = |attribute, stream| {
        let name = judging.get(attribute).filter(|name| *name != stream).map(FileIo::parse_name);
        name.transpose().map_err(|cause| judging.error(format!("is wrong: {cause}")))
    };
    problem.file_io =
        FileIo { input: file("input-file", "stdin")?, output: file("output-file", "stdout")? };
    Ok(())
}
