//! Finds a problem's statement, and takes from it what nothing else has said.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::{CaseSource, Given, Problem, Statement};
use super::input_format::spec_nearby;
use super::select::Choice;
use crate::files;
use crate::model::{
    Case, Checker, Checking, Data, Error, FileIo, Result, StatementNote, text, units,
};
use crate::statement::page::{Header, MAX_PAGE_BYTES, Page};

const EXTENSIONS: [&str; 5] = ["txt", "md", "tex", "html", "htm"];

/// Where Kattis, Polygon and CMS packages keep their statement in English.
const IN_PACKAGES: [&str; 12] = [
    "statement/problem.en.tex",
    "statement/problem.en.md",
    "statement/problem.tex",
    "statement/problem.md",
    "problem_statement/problem.en.tex",
    "problem_statement/problem.tex",
    "problem_statement/problem.en.md",
    "statements/english/problem.tex",
    "statements/.html/english/problem.html",
    "statement/english.tex",
    "statement/english.md",
    "statement/statement.md",
];

/// `statement.txt` and the like in a folder, in any letter case; or a source's own, such as
/// `a.statement.txt` for `a.cpp`.
pub fn statement_in(folder: &Path, source: Option<&Path>) -> Option<PathBuf> {
    let present = files::list(folder).unwrap_or_default();
    let named = |extension: &&str| {
        let name = statement_name(source, extension);
        present
            .iter()
            .find(|path| files::name_of(path).eq_ignore_ascii_case(&name) && path.is_file())
    };
    EXTENSIONS.iter().find_map(named).cloned()
}

pub fn statement_name(source: Option<&Path>, extension: &str) -> String {
    let stem = source.and_then(Path::file_stem).map(|stem| format!("{}.", stem.display()));
    format!("{}statement.{extension}", stem.unwrap_or_default())
}

fn read(file: &Path) -> Result<Page> {
    Page::read(&files::read(file, MAX_PAGE_BYTES)?).map_err(|cause| Error::file(file, cause))
}

/// The statement that `--spec` or the settings name. `None` if the file is a spec.
fn named(file: &Path) -> Result<Option<Statement>> {
    // Read twice, a pipe would be empty; and a file that is missing is reported when it is needed.
    if !file.is_file() {
        return Ok(None);
    }
    let page = read(file)?;
    let is_page = page.is_statement()
        && match files::extension(file).as_str() {
            "spec" if page.samples.is_empty() => false,
            _ if page.is_more_than_a_spec() => true,
            _ => crate::statement::read_spec(&files::read(file, MAX_PAGE_BYTES)?, &[]).is_err(),
        };
    Ok(is_page.then(|| Statement { file: file.to_owned(), page, is_named: true }))
}

/// A statement that nothing names. It is never an error: all works as it would without it.
fn found(file: PathBuf) -> std::result::Result<Statement, StatementNote> {
    let unused = |cause: String| StatementNote::Unused { file: files::shown(&file), cause };
    match read(&file) {
        Ok(page) if page.is_statement() || !page.samples.is_empty() => {
            Ok(Statement { file, page, is_named: false })
        }
        Ok(_) => Err(unused("no description of the input, in English, was found in it".into())),
        Err(Error::File { cause, .. }) => Err(unused(cause)),
        Err(other) => Err(unused(other.to_string())),
    }
}

impl Statement {
    /// Whether inputs can be made from it, with nothing else to go by.
    pub fn gives_inputs(&self) -> bool {
        !self.page.samples.is_empty()
            || crate::statement::read_statement(self.page.sections.wording(), &[]).is_some()
    }
}

impl Choice {
    /// Opens the problem with its statement and spec. Those beside the solvers count only if
    /// they are trusted, since they set the limits and the inputs that the solvers are judged by.
    pub fn open_with_statement(mut self, trusts_solvers: bool) -> Result<Problem> {
        let sources = Vec::from_iter(self.solvers.iter().filter_map(|solver| solver.own_file()));
        let is_here = |source: &&Path| files::real(files::parent(source)) == files::real(".");
        let trusted =
            Vec::from_iter(sources.iter().copied().filter(|it| trusts_solvers || is_here(it)));
        let spec = spec_nearby(&trusted, Some(self.problem.as_deref().unwrap_or(Path::new(""))));
        self.is_own_problem |= spec.is_some() || self.settings.input_spec.is_some();
        let beside = |own: bool| {
            let of = |source: &&Path| statement_in(files::parent(source), own.then_some(source));
            sources.iter().filter(|_| trusts_solvers).find_map(of)
        };
        let is_free = self.problem.is_none() && (trusts_solvers || !sources.iter().any(is_here));
        let here = || is_free.then(|| statement_in(Path::new("."), None)).flatten();
        let own = beside(true).map(found);
        let shared = if own.is_none() { beside(false).or_else(here).map(found) } else { None };
        let is_enough =
            |it: &std::result::Result<Statement, _>| it.as_ref().is_ok_and(Statement::gives_inputs);
        self.is_own_problem |= own.iter().chain(&shared).any(is_enough);

        let mut problem = self.open_trusting(trusts_solvers)?;
        if problem.helpers.domain.is_some() {
            return Ok(problem);
        }
        problem.spec_nearby = spec.or_else(|| spec_nearby(&[], problem.folder.as_deref()));
        let statement = match problem.input_spec.as_deref().map(named).transpose()?.flatten() {
            Some(named) => Some(Ok(named)),
            None if problem.is_package() => {
                problem.own_statement().map(found).filter(|it| it.is_ok())
            }
            None => own.or_else(|| problem.own_statement().map(found)).or(shared),
        };
        match statement {
            Some(Ok(statement)) => problem.follow(statement),
            Some(Err(note)) => problem.notes.push(note.into()),
            None => {}
        }
        Ok(problem)
    }
}

impl Problem {
    /// The spec or statement that says what a valid input is.
    pub fn spec_file(&self) -> Option<&Path> {
        let serves = |it: &&Statement| !self.cases.is_empty() || it.gives_inputs();
        let statement = || self.statement.as_ref().filter(serves).map(|it| &*it.file);
        self.input_spec.as_deref().or(self.spec_nearby.as_deref()).or_else(statement)
    }

    fn own_statement(&self) -> Option<PathBuf> {
        let folder = self.folder.as_deref()?;
        let mut in_package = IN_PACKAGES.iter().map(|path| folder.join(path));
        statement_in(folder, None).or_else(|| in_package.find(|path| path.is_file()))
    }

    fn follow(&mut self, statement: Statement) {
        // A package says for itself how it is judged.
        if !self.is_package() {
            let (page, file) = (&statement.page, files::shown(&statement.file));
            let mut facts = Vec::from_iter(self.take_samples(page));
            facts.extend(self.take_header(&page.header));
            facts.extend(self.take_comparison(page));
            if !facts.is_empty() {
                let note = StatementNote::Taken { file: file.clone(), facts: facts.join("; ") };
                self.notes.push(note.into());
            }
            if self.cases.len() <= page.samples.len() && page.unparted > 0 {
                let note = StatementNote::UnpartedSamples { file, count: page.unparted };
                self.notes.push(note.into());
            }
        }
        let (file, said) = (files::shown(&statement.file), &statement.page.answers.needs_checker);
        let words = said.as_ref().map(|(_, words)| text::brief(words, 120));
        self.statement = Some(statement);
        if let Some(words) = words.filter(|_| self.needs_checker().is_some()) {
            self.notes.push(StatementNote::NeedsChecker { file, words }.into());
        }
    }

    fn take_samples(&mut self, page: &Page) -> Option<String> {
        if !self.cases.is_empty() || self.case_source == CaseSource::CommandLine {
            return None;
        }
        for (number, sample) in (1..).zip(&page.samples) {
            let data = |text: &String| Data::Bytes(text.clone().into());
            let (input, answer) = (data(&sample.input), sample.answer.as_ref().map(data));
            self.cases.push(Arc::new(Case::new(format!("sample-{number}"), input, answer)));
        }
        (!self.cases.is_empty()).then(|| units::counted(self.cases.len(), "sample"))
    }

    fn take_header(&mut self, stated: &Header) -> Vec<String> {
        let uses_streams =
            self.file_io == FileIo::default() && self.checking.interactor().is_none();
        let taken = Header {
            time_limit: stated.time_limit.filter(|_| !self.given.time_limit),
            memory_limit: stated.memory_limit.filter(|_| !self.given.memory_limit),
            file_io: if uses_streams { stated.file_io.clone() } else { FileIo::default() },
        };
        self.limits.time = taken.time_limit.unwrap_or(self.limits.time);
        self.limits.memory = taken.memory_limit.unwrap_or(self.limits.memory);
        if uses_streams {
            self.file_io = taken.file_io.clone();
        }
        taken.facts()
    }

    fn take_comparison(&mut self, page: &Page) -> Option<String> {
        let Given { checker: false, ignore_case: has_case, .. } = self.given else { return None };
        let Checking::Output(Checker::Compare(comparison)) = &mut self.checking else {
            return None;
        };
        let mut stated = page.answers.comparison(*comparison);
        if has_case {
            stated.ignore_case = comparison.ignore_case;
        }
        (std::mem::replace(comparison, stated) != stated)
            .then(|| format!("the comparison {stated}"))
    }
}
