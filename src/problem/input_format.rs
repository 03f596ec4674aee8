//! Finds out what a problem's inputs look like: from its spec or statement, or else from its samples.

use std::path::{Path, PathBuf};

use super::definition::{Problem, Statement};
use super::samples::MAX_EXAMPLES;
use crate::files;
use crate::input::InputSpec;
use crate::model::{Case, Error, FuzzNote, HelperFailure, Result, StatementNote};
use crate::statement::{self, MAX_SPEC_BYTES, SpecError};

#[derive(Clone)]
pub struct InputFormat {
    pub spec: InputSpec,
    /// `None` if the spec is inferred.
    pub file: Option<PathBuf>,
    /// How many valid inputs it was checked against, or inferred from.
    pub examples: usize,
    /// A generator must keep it. A statement that was merely found nearby binds no generator.
    is_binding: bool,
}

/// `A.spec` or `input.spec` beside one of the sources, such as `A.cpp`, or else `input.spec` in the folder.
pub(super) fn spec_nearby(sources: &[&Path], folder: Option<&Path>) -> Option<PathBuf> {
    let beside = sources
        .iter()
        .flat_map(|path| [path.with_extension("spec"), path.with_file_name("input.spec")]);
    // `flipjudge spec > input.spec` finds an empty file.
    let is_there =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    beside.chain(folder.map(|folder| folder.join("input.spec"))).find(is_there)
}

/// The problem's smallest cases, other than those that were generated.
fn given_inputs(problem: &Problem) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let cases =
        problem.smallest_cases(|it| !files::name_of(it.origin()).starts_with(Case::GENERATED));
    let load = |case: &Case| {
        let loaded = problem.load(&Case { answer: None, ..case.clone() })?;
        Ok((case.origin().to_owned(), loaded.test.input))
    };
    cases.into_iter().map(load).collect()
}

/// Reads a hand-written spec. The first of `inputs` are those of `samples`.
fn read_spec(file: &Path, inputs: &[&[u8]], samples: &[(PathBuf, Vec<u8>)]) -> Result<InputSpec> {
    // UTF-16 takes two bytes a letter.
    let text = files::read(file, 2 * MAX_SPEC_BYTES as u64 + 2)?;
    statement::read_spec(&text, inputs).map_err(|error| match error {
        SpecError::Spec(mistake) => Error::file(file, mistake),
        SpecError::Sample(at, mistake) => {
            let sample = samples.get(at).map_or(Path::new("the generator's output"), |it| &it.0);
            Error::file(sample, format!("{mistake}; the spec is {}", files::shown(file)))
        }
    })
}

impl InputFormat {
    /// Reads the problem's spec or statement, which the samples must keep. With neither, infers a
    /// spec from them and from a generator's `outputs`, if there is anything to go by.
    pub fn of(problem: &Problem, outputs: &[&[u8]]) -> Result<Option<Self>> {
        let (file, samples) = (problem.spec_file(), given_inputs(problem)?);
        let mut inputs: Vec<&[u8]> =
            samples.iter().map(|(_, input)| &input[..]).chain(outputs.iter().copied()).collect();
        let statement = problem.statement.as_ref().filter(|it| Some(&*it.file) == file);
        let spec = match (statement, file) {
            (Some(Statement { file, page, .. }), _) => {
                for sample in page.samples.iter().take(MAX_EXAMPLES).map(|it| it.input.as_bytes()) {
                    if !inputs.contains(&sample) {
                        inputs.push(sample);
                    }
                }
                let cause = "its input's layout could not be read, and there is no sample to show \
                    it; paste one with `flipjudge add`";
                let reading = statement::read_statement(page.sections.wording(), &inputs);
                Some(reading.ok_or_else(|| Error::file(file, cause))?)
            }
            (None, Some(file)) => Some(read_spec(file, &inputs, &samples)?),
            (None, None) => InputSpec::infer(&inputs),
        };
        let is_binding = statement.is_none_or(|statement| statement.is_named);
        let (file, examples) = (file.map(Path::to_owned), inputs.len());
        Ok(spec.map(|spec| Self { spec, file, examples, is_binding }))
    }

    /// The same, for a command that has no other source of inputs.
    pub fn required(problem: &Problem) -> Result<Self> {
        Self::of(problem, &[])?.ok_or_else(|| {
            Error::Usage(format!(
                "the problem `{}` has no generator, spec or samples; give --generator or --spec, or add a sample",
                problem.name
            ))
        })
    }

    /// The statement's sentences about the input that were not read, and so are not kept.
    pub fn assumptions(&self) -> &[String] {
        self.spec.unread()
    }

    /// How each doubtful number of the statement was read.
    pub fn doubts(&self) -> impl Iterator<Item = StatementNote> {
        let file = self.file.as_deref().map(files::shown).unwrap_or_default();
        let note =
            move |doubt: &String| StatementNote::Doubt { file: file.clone(), doubt: doubt.clone() };
        self.spec.remarks.doubts.iter().map(note)
    }

    /// Says what was guessed, if anything was.
    pub fn note(&self) -> Option<FuzzNote> {
        match &self.file {
            None => Some(FuzzNote::FormatGuessed(self.examples)),
            Some(file) => self.spec.is_guessed().then(|| FuzzNote::RulesGuessed {
                file: files::shown(file),
                names: self.spec.guessed_names().join(", "),
                examples: self.examples,
            }),
        }
    }

    /// The error for a spec that no input was found to keep.
    pub fn unsatisfiable(&self) -> Error {
        let cause = "no input was found that keeps every rule; see `flipjudge spec`";
        self.file.as_ref().map_or(Error::Usage(cause.into()), |file| Error::file(file, cause))
    }

    /// Refuses an output of a generator that breaks a declared rule.
    pub fn check_generated(&self, input: &[u8]) -> Result<()> {
        let Some(file) = self.file.as_ref().filter(|_| self.is_binding) else { return Ok(()) };
        self.spec.without_guesses().validate(input).map_err(|mistake| {
            let cause =
                format!("the generator's output breaks {} at {mistake}", files::shown(file));
            Error::Helper(HelperFailure::Rejected, cause)
        })
    }
}
