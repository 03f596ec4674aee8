//! `flipjudge.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::definition::{Entry, Problem};
use super::draft::{CheckerChoice, Draft, Settings};
use super::naming::SETTINGS_FILE;
use super::toml_value::{strings, unknown_key};
use super::{groups, language_paths};
use crate::build::{Language, ProgramSpec};
use crate::files;
use crate::model::{
    CheckerStyle, Comparison, Error, Expectation, FileIo, Order, Parsed, Result, Verdict, text,
    units,
};

const MAX_BYTES: u64 = units::MIB;

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    time_limit: Option<Spanned<Value>>,
    memory_limit: Option<Spanned<Value>>,
    output_limit: Option<Spanned<Value>>,
    cases: Option<Spanned<Value>>,
    checker: Option<Text>,
    checker_style: Option<CheckerStyle>,
    ignore_case: Option<bool>,
    interactor: Option<Text>,
    generator: Option<Text>,
    reference: Option<Text>,
    validator: Option<Text>,
    spec: Option<String>,
    input_file: Option<Text>,
    output_file: Option<Text>,
    solvers: Option<Vec<Text>>,
    groups: Option<Spanned<Value>>,
    #[serde(default)]
    expect: BTreeMap<Text, Spanned<Value>>,
    #[serde(default)]
    languages: BTreeMap<Text, Language>,
}

/// What makes sense for every problem, and so may be in a user's own file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Defaults {
    time_limit: Option<Spanned<Value>>,
    memory_limit: Option<Spanned<Value>>,
    output_limit: Option<Spanned<Value>>,
    checker: Option<Text>,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    languages: BTreeMap<Text, Language>,
}

/// The part of another problem's settings that is inherited.
#[derive(Deserialize)]
struct Inherited {
    #[serde(default)]
    languages: BTreeMap<Text, Language>,
}

/// The file's text, for saying where in it something is wrong.
struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = files::settings_text(bytes).map_err(|cause| Error::file(path, cause))?;
        Ok(Self { path: path.to_owned(), text })
    }

    fn read(path: &Path) -> Result<Self> {
        Self::new(path, &read(path)?)
    }

    fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        let (line, column) = text::position(self.text.as_bytes(), span.start);
        Error::file(&self.path, format!("line {line}, column {column}: {cause}"))
    }

    /// What `read` makes of a value. An error says where the value is.
    fn within<V, T, E: Display>(
        &self,
        value: &Spanned<V>,
        read: impl FnOnce(&V) -> std::result::Result<T, E>,
    ) -> Result<T> {
        read(value.get_ref()).map_err(|cause| self.error(value.span(), cause))
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or(0..0), reworded(error.message())))
    }

    /// A limit may be a bare number or text with a unit.
    fn limit<T>(
        &self,
        value: Option<Spanned<Value>>,
        parse: fn(&str) -> Parsed<T>,
    ) -> Result<Option<T>> {
        let read = |it: &Value| it.as_str().map_or_else(|| parse(&it.to_string()), parse);
        value.map(|value| self.within(&value, read)).transpose()
    }

    fn one_or_more(&self, value: &Spanned<Value>) -> Result<Vec<String>> {
        let cause = "expected a string or a list of strings";
        self.within(value, |it| strings(it).filter(|all| !all.is_empty()).ok_or(cause))
    }

    fn spec(&self, text: &Text) -> Result<ProgramSpec> {
        self.within(text, |text| ProgramSpec::parse(text, files::parent(&self.path)))
    }

    fn expectation(&self, value: &Spanned<Value>) -> Result<Vec<Expectation>> {
        use Verdict::{Ac, Ce, Mle, Ole, Re, Tle, Wa};
        let verdict = |name: &String| {
            let mut all = [Ac, Wa, Tle, Mle, Ole, Re, Ce].into_iter();
            let known = all.find(|verdict| verdict.to_string().eq_ignore_ascii_case(name));
            let cause = format!("`{name}` is not AC, WA, TLE, MLE, OLE, RE or CE");
            known.ok_or_else(|| self.error(value.span(), cause))
        };
        let verdicts = self.one_or_more(value)?.iter().map(verdict).collect::<Result<Vec<_>>>()?;
        Ok(if verdicts == [Ac] { Vec::new() } else { vec![Expectation::of(&verdicts)] })
    }

    fn set_solvers(
        &self,
        problem: &mut Problem,
        solvers: Option<Vec<Text>>,
        expect: BTreeMap<Text, Spanned<Value>>,
    ) -> Result<()> {
        if let Some(solvers) = solvers {
            let entries = solvers.iter().map(|text| self.spec(text).map(Entry::new));
            problem.solvers = entries.collect::<Result<_>>()?;
        }
        let mut expect = Vec::from_iter(&expect);
        expect.order_by_key(|(name, _)| name.span().start);
        for (name, value) in expect {
            let entry =
                Entry { expected: self.expectation(value)?, ..Entry::new(self.spec(name)?) };
            match problem.solvers.iter_mut().find(|known| known.spec.is_same(&entry.spec)) {
                Some(known) => known.expected = entry.expected,
                None => problem.solvers.push(entry),
            }
        }
        Ok(())
    }

    fn change_languages(
        &self,
        problem: &mut Problem,
        changes: BTreeMap<Text, Language>,
    ) -> Result<()> {
        // A user's own file is in no project, so `-I.` there means the current folder.
        let folder = files::parent(&self.path);
        let is_elsewhere = self.path.ends_with(SETTINGS_FILE) && folder != Path::new(".");
        changes.into_iter().try_for_each(|(name, mut row)| {
            if is_elsewhere {
                language_paths::make_absolute(&mut row, folder);
            }
            self.within(&name, |name| problem.languages.change(name, row))
        })
    }
}

/// serde lists every known name in backquotes after the unknown one. The nearest helps more.
fn reworded(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next().filter(|_| message.starts_with("unknown field")) {
        Some(key) => unknown_key(key, &Vec::from_iter(names)),
        None => message.trim_end().replace('\n', "; "),
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    files::read(path, MAX_BYTES)
}

/// Takes only the languages from the file at `path`, which belongs to another problem.
pub fn apply_languages(problem: &mut Problem, path: &Path) -> Result<()> {
    let source = Source::read(path)?;
    source.change_languages(problem, source.parse::<Inherited>()?.languages)
}

/// A user's own file, less its languages.
pub struct UserDefaults(Source, Defaults);

impl UserDefaults {
    /// Gives the problem the file's languages, and keeps the rest, which not every problem takes.
    pub fn read(problem: &mut Problem, path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let mut defaults: Defaults = source.parse()?;
        source.change_languages(problem, std::mem::take(&mut defaults.languages))?;
        Ok(Self(source, defaults))
    }

    /// Applies the limits and comparison. A problem's own are laid over them afterwards.
    pub fn apply(self, draft: &mut Draft) -> Result<()> {
        let Self(source, defaults) = self;
        if let Some(text) = defaults.checker {
            let cause = "a default checker must be a comparison such as tokens, and no program";
            let parse = |text: &String| Comparison::parse(text).unwrap_or(Err(cause.into()));
            draft.comparison = source.within(&text, parse)?;
        }
        let given = draft.problem.given;
        draft.apply(Settings {
            time_limit: source.limit(defaults.time_limit, units::parse_time)?,
            memory_limit: source.limit(defaults.memory_limit, units::parse_size)?,
            output_limit: source.limit(defaults.output_limit, units::parse_size)?,
            ignore_case: defaults.ignore_case,
            ..Settings::default()
        });
        // A statement's limits win over a user's defaults too.
        draft.problem.given = given;
        Ok(())
    }
}

/// Whether the file sets languages and nothing else.
pub fn has_only_languages(path: &Path) -> bool {
    let table = Source::read(path).and_then(|source| source.parse::<toml::Table>());
    table.is_ok_and(|table| table.keys().all(|key| key == "languages"))
}

/// Applies the settings in `bytes`, the file at `path`. Gives the case paths that it lists, if any.
pub fn apply(draft: &mut Draft, path: &Path, bytes: &[u8]) -> Result<Option<Vec<String>>> {
    let source = Source::new(path, bytes)?;
    let config: Config = source.parse()?;
    source.change_languages(&mut draft.problem, config.languages)?;
    let program = |text: &Option<Text>| text.as_ref().map(|text| source.spec(text)).transpose();
    let file_name = |text: Option<Text>| {
        text.map(|text| source.within(&text, |it| FileIo::parse_name(it))).transpose()
    };
    let parse_checker = |text: &String| CheckerChoice::parse(text, files::parent(path));
    let checker = config.checker.map(|text| source.within(&text, parse_checker));
    if config.ignore_case == Some(false) && !draft.problem.is_package() {
        (draft.comparison.ignore_case, draft.problem.given.ignore_case) = (false, true);
    }
    draft.apply(Settings {
        time_limit: source.limit(config.time_limit, units::parse_time)?,
        memory_limit: source.limit(config.memory_limit, units::parse_size)?,
        output_limit: source.limit(config.output_limit, units::parse_size)?,
        checker: checker.transpose()?,
        checker_style: config.checker_style,
        ignore_case: config.ignore_case == Some(true),
        interactor: program(&config.interactor)?,
        generator: program(&config.generator)?,
        reference: program(&config.reference)?,
        validator: program(&config.validator)?,
        input_spec: config.spec.map(|name| files::parent(path).join(name)),
        file_io: FileIo {
            input: file_name(config.input_file)?,
            output: file_name(config.output_file)?,
        },
    });
    if let Some(table) = &config.groups {
        draft.groups = source.within(table, groups::parse)?;
    }
    source.set_solvers(&mut draft.problem, config.solvers, config.expect)?;
    config.cases.map(|cases| source.one_or_more(&cases)).transpose()
}
