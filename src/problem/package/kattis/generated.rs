//! Which of the tests in `generators.yaml` the package lacks, and the recipes that make them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::Package;
use super::test_list::{self, Input, Listed, TestList};
use crate::build::{Additions, ProgramSpec};
use crate::files;
use crate::model::{Case, Data, Error, PackageNote, Result, text};
use crate::problem::definition::{GeneratorCommand, Problem};
use crate::problem::recipes::{Answerer, Generation, Recipe, Recipes};

/// A name without the numbers that BAPCtools puts first, which its versions count differently.
fn unnumbered(name: &str) -> Vec<&str> {
    let parts = name.split('/').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.map(|part| part.trim_start_matches('-')).collect()
}

/// The listed tests of `group` that are not among `present`. Where the group has tests that the list
/// does not know, the list is not what made it. Then nothing is added, and there is a note.
pub fn missing<'a>(
    list: &'a TestList,
    group: &str,
    present: &[Case],
) -> std::result::Result<Vec<&'a Listed>, PackageNote> {
    let mut names: HashSet<&str> = present.iter().map(|case| &*case.name).collect();
    let mut seen = HashSet::new();
    let mut absent: Vec<&Listed> = (list.tests.iter())
        .filter(|test| Path::new(&test.name).starts_with(group) && seen.insert(&test.name))
        .filter(|test| !names.remove(&*test.name))
        .collect();
    let mut renamed = HashMap::<Vec<&str>, usize>::new();
    names.into_iter().for_each(|name| *renamed.entry(unnumbered(name)).or_default() += 1);
    absent.retain(|test| {
        let left = renamed.get_mut(&unnumbered(&test.name)).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none() && !matches!(test.input, Input::Absent)
    });
    if renamed.values().all(|&left| left == 0) || absent.is_empty() {
        return Ok(absent);
    }
    Err(PackageNote::ListedAndAbsent(text::some_of(absent.iter().map(|test| test.name.clone()))))
}

impl Listed {
    /// A file that is yet to be made has a stand-in, until `plan` gives it a place.
    pub fn case(&self) -> Case {
        let input = match &self.input {
            Input::Given(data) => data.clone(),
            _ => Data::File(PathBuf::new()),
        };
        Case::new(&self.name, input, self.answer.clone())
    }
}

struct Planner<'a> {
    package: &'a Package<'a>,
    list: &'a TestList,
    /// Every file that a test depends on.
    sources: Vec<PathBuf>,
    programs: HashMap<PathBuf, ProgramSpec>,
}

impl Planner<'_> {
    fn error(&self, cause: String) -> Error {
        Error::file(self.package.root.join(test_list::FILE), cause)
    }

    fn place(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let inner = Path::new(folder).join(name.trim_start_matches('/'));
        let path = self.package.root.join(&inner);
        match files::stays_inside(&inner) && path.exists() {
            true => Ok(path),
            false => Err(self.error(format!("needs {}, which the package lacks", inner.display()))),
        }
    }

    fn depend_on(&mut self, spec: &ProgramSpec) -> Result<()> {
        let Some(path) = spec.own_file() else { return Ok(()) };
        if !self.programs.contains_key(path) {
            self.programs.insert(path.into(), spec.clone());
            self.sources.extend(self.package.files_of(path)?);
            self.sources.extend(path.is_file().then(|| path.into()));
            let added = spec.additions.iter().flat_map(|it| it.files.values().flatten());
            self.sources.extend(added.map(|file| file.path.clone()));
        }
        Ok(())
    }

    fn generator(&self, name: &str) -> Result<ProgramSpec> {
        let Some([main, others @ ..]) = self.list.generators.get(name).map(Vec::as_slice) else {
            return Ok(self.package.program(self.place("generators", name)?));
        };
        let mut spec = self.package.program(self.place("generators", main)?);
        let additions = Arc::make_mut(spec.additions.get_or_insert_default());
        for path in others.iter().map(|other| self.place("generators", other)) {
            let path = path?;
            additions.add(Additions::ANY_LANGUAGE, files::name_of(&path), &path, false);
        }
        spec.name = format!("generators/{name}");
        Ok(spec)
    }

    fn generation(&mut self, words: &[String], seeds: &[u32]) -> Result<Generation> {
        let generator = self.generator(&words[0])?;
        self.depend_on(&generator)?;
        let with = |seed: &u32| {
            words[1..].iter().map(|word| word.replace("{seed}", &seed.to_string())).collect()
        };
        Ok(Generation {
            generator,
            tries: seeds.iter().map(with).collect(),
            written_to: vec!["testcase.in".into()],
            may_print: true,
        })
    }

    /// The solution that the list names, unless this machine can't run it; else an accepted one.
    fn answerer(&mut self, problem: &Problem, named: Option<&String>) -> Result<Answerer> {
        if self.package.needs_no_answers() {
            return Ok(Answerer::Empty);
        }
        let named = named.map(|name| self.place("", name)).transpose()?.map(|path| {
            let mut own = problem.solvers.iter().map(|entry| &entry.spec);
            let own = own.find(|spec| spec.own_file() == Some(&path));
            own.cloned().unwrap_or_else(|| self.package.submission(path))
        });
        let can_run = |spec: &ProgramSpec| spec.installed_language(&problem.languages).is_some();
        let Some(spec) =
            named.clone().filter(can_run).or(problem.helpers.reference.clone()).or(named)
        else {
            return Ok(Answerer::Generator);
        };
        self.depend_on(&spec)?;
        Ok(Answerer::Solution(spec.into()))
    }
}

/// Gives the problem its recipes, and the commands that take a seed. `made` names the cases that are
/// not in `data/`.
pub fn plan(
    problem: &mut Problem,
    package: &Package,
    list: &TestList,
    made: &HashSet<String>,
) -> Result<()> {
    let (sources, programs) = Default::default();
    let mut planner = Planner { package, list, sources, programs };
    let listed: HashMap<&str, &Listed> = list.tests.iter().map(|it| (&*it.name, it)).collect();
    let mut cases = Vec::from_iter(problem.cases.iter().map(|case| Case::clone(case)));
    let (mut recipes, mut answerers) = (Vec::new(), HashMap::new());
    for (place, case) in cases.iter().enumerate() {
        let (test, mut input) = (listed.get(&*case.name), None);
        if let Some(Input::Generated { words, seeds }) = test.map(|test| &test.input) {
            if made.contains(&case.name) {
                input = Some(planner.generation(words, seeds)?);
            }
            let has_seed = words.concat().contains("{seed}");
            if let Some(program) = planner.generator(&words[0]).ok().filter(|_| has_seed) {
                let (args, options) = (words[1..].to_vec(), case.options.clone());
                let command = GeneratorCommand { program, args, options };
                problem.package.generator_commands.push(command);
            }
        }
        let solution = test.and_then(|test| test.solution.as_ref());
        let lacks_answer =
            case.answer.is_none() && (input.is_some() || !package.needs_no_answers());
        if lacks_answer && !answerers.contains_key(&solution) {
            answerers.insert(solution, planner.answerer(problem, solution)?);
        }
        let answer = answerers.get(&solution).filter(|_| lacks_answer).cloned();
        if input.is_some() || lacks_answer {
            recipes.push(Recipe { case: place, input, answer });
        }
    }
    let settings = format!("{:?}", package.additions.constants);
    problem.package.recipes = Recipes::plan(recipes, &mut cases, &planner.sources, &settings)?;
    problem.cases = cases.into_iter().map(Arc::new).collect();
    Ok(())
}
