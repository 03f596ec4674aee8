//! A testset's cases, and the recipes for those whose files the package lacks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::descriptor::Element;
use super::programs::Resources;
use crate::build::ProgramSpec;
use crate::model::score::Marking;
use crate::model::{Case, CaseOptions, Data, Result};
use crate::problem::definition::GeneratorCommand;
use crate::problem::recipes::{Answerer, Generation, Recipe};

#[derive(Default)]
pub struct Tests {
    pub cases: Vec<Case>,
    pub recipes: Vec<Recipe>,
    pub commands: Vec<GeneratorCommand>,
}

/// The name and place that a pattern such as `tests/%02d` gives a test.
pub fn file_of(pattern: Element, number: usize) -> Result<(String, PathBuf)> {
    let name = pattern.text().split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        Some(format!("{before}{number:0width$}{after}"))
    });
    let name = name.ok_or_else(|| pattern.error("must be a pattern such as tests/%02d"))?;
    pattern.file(&name).map(|path| (name, path))
}

pub fn read(descriptor: Element, testset: Element, resources: &Resources) -> Result<Tests> {
    let (inputs, answers) =
        (testset.needed("input-path-pattern")?, testset.first("answer-path-pattern"));
    let listed = testset.all("tests/test");
    if let Some(count) = testset.first("test-count")
        && count.number(count.text())? != listed.len() as f64
    {
        let cause = format!("is {}, and {} tests are listed", count.text(), listed.len());
        return Err(count.error(cause));
    }
    let mut generators = Generators { descriptor, resources, found: HashMap::new() };
    let mut tests = Tests::default();
    for (index, test) in listed.into_iter().enumerate() {
        let (name, input) = file_of(inputs, index + 1)?;
        let answer = answers.map(|pattern| file_of(pattern, index + 1)).transpose()?;
        let answer = answer.map(|(_, path)| path).filter(|path| path.is_file());
        let generation = match test.get("cmd") {
            _ if input.is_file() => None,
            Some(command) => Some(generators.generation(test, command)?),
            None => return Err(test.error(format!("is manual, and the package lacks {name}"))),
        };
        let options = Arc::new(options_of(Some("tests"), test.get("group")));
        if let Some(Ok(Generation { generator: program, mut tries, may_print: true, .. })) =
            test.get("cmd").map(|command| generators.generation(test, command))
        {
            let (args, options) = (tries.remove(0), options.clone());
            tests.commands.push(GeneratorCommand { program, args, options });
        }
        if generation.is_some() || answer.is_none() {
            let answerer = answer.is_none().then_some(Answerer::Reference);
            tests.recipes.push(Recipe { case: index, input: generation, answer: answerer });
        }
        let case = Case::new(name, Data::File(input), answer.map(Data::File));
        tests.cases.push(Case { options, ..case });
    }
    Ok(tests)
}

pub fn options_of(testset: Option<&str>, group: Option<&str>) -> CaseOptions {
    let given = [("--testset", testset), ("--group", group)].into_iter();
    let args = given.filter_map(|(option, value)| Some([option.into(), value?.into()])).flatten();
    CaseOptions {
        group: group.unwrap_or_default().into(),
        validator_args: CaseOptions::for_all_validators(args.collect()),
        marking: Marking::OutOf(1.0),
        partial_is_of_200: true,
        ..CaseOptions::default()
    }
}

struct Generators<'a> {
    descriptor: Element<'a>,
    resources: &'a Resources,
    found: HashMap<String, ProgramSpec>,
}

impl Generators<'_> {
    fn generation(&mut self, test: Element, command: &str) -> Result<Generation> {
        let words =
            shlex::split(command).filter(|_| !command.contains(char::REPLACEMENT_CHARACTER));
        let Some([name, args @ ..]) = words.as_deref() else {
            return Err(test.error(format!("has a command that can't be read: {command}")));
        };
        let generator = match self.found.get(name) {
            Some(known) => known.clone(),
            None => self
                .find(name)?
                .ok_or_else(|| test.error(format!("needs `{name}`, which is no <executable>")))?,
        };
        self.found.insert(name.clone(), generator.clone());
        // A generator of several tests may pad their numbers with zeros.
        let written_to: Vec<String> = match test.get("from-file") {
            None => Vec::new(),
            Some(file) if file.contains('/') || file.starts_with('.') => {
                return Err(test.error("must have a bare name for `from-file`"));
            }
            Some(file) => ["", "0", "00"].map(|zeros| format!("{zeros}{file}")).into(),
        };
        let may_print = written_to.is_empty();
        Ok(Generation { written_to, may_print, ..Generation::printed(generator, args.to_vec()) })
    }

    /// A command names a generator by its file, less the extension.
    fn find(&self, name: &str) -> Result<Option<ProgramSpec>> {
        let is_named = |executable: &Element| {
            let path = executable.first("source").and_then(|source| source.get("path"));
            let path = Path::new(path.unwrap_or_default());
            [path.file_stem(), path.file_name()]
                .contains(&Some(name.trim_end_matches(".exe").as_ref()))
        };
        let executable =
            self.descriptor.all("files/executables/executable").into_iter().find(is_named);
        executable.map(|executable| self.resources.program(executable)).transpose()
    }
}
