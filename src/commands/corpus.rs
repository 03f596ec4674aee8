//! The cases that a command works on: the problem's, generated ones, and those that `fuzz` saved.

use std::path::Path;
use std::sync::Arc;

use super::generated_cases;
use super::session::Session;
use crate::exec::ScratchDir;
use crate::files;
use crate::judge::Role;
use crate::model::{Case, Data, Error, InputOrder, JudgingNote, Note, Result, text, units};
use crate::problem::InputFormat;
use crate::problem::{self, CaseSource};

/// How many cases are generated unless `--generate` says.
const GENERATED: usize = 100;

#[derive(Default)]
pub struct Corpus {
    pub cases: Vec<Arc<Case>>,
    pub notes: Vec<Note>,
    /// Holds generated inputs.
    scratch: Option<ScratchDir>,
}

impl Corpus {
    /// The problem's cases, `generate` generated ones or else as many as suit it, and the saved ones.
    pub fn usual(session: &Session, generate: Option<usize>) -> Result<Self> {
        let problem = &session.problem;
        let mut corpus = Self::of(problem.cases.clone());
        corpus.generate(session, generate)?;
        // `--cases` replaces what `fuzz` has saved, as it does the problem's own.
        if problem.case_source == CaseSource::Own {
            let (saved, note) = problem.saved_cases()?;
            corpus.cases.extend(saved);
            corpus.notes.extend(note.map(Into::into));
        }
        corpus.settled(session)
    }

    /// Every input of a built-in problem.
    pub fn exhaustive(session: &Session) -> Result<Self> {
        let Some(built_in) = session.problem.built_in() else {
            let about = crate::built_in::DEFAULT.about();
            let (title, name) = (about.title, about.name);
            return Err(Error::Usage(format!("--exhaustive is for {title}; add --problem {name}")));
        };
        Ok(Self::of(built_in.inputs(InputOrder::Natural).map(Case::from).map(Arc::new).collect()))
    }

    pub fn of(cases: Vec<Arc<Case>>) -> Self {
        Self { cases, ..Self::default() }
    }

    /// Adds `count` generated cases or, given none, as many as suit the problem.
    pub fn generate(&mut self, session: &Session, count: Option<usize>) -> Result<()> {
        let problem = &session.problem;
        let by_default = problem.case_source == CaseSource::Own
            && (problem.built_in().is_some()
                || ((problem.helpers.generator.is_some() || session.spec_file().is_some())
                    && self.cases.is_empty()));
        let count = count.unwrap_or(if by_default { GENERATED } else { 0 });
        match problem.built_in() {
            // A spec that was asked for is checked against the cases, even if nothing is made from it.
            None if count == 0
                && let Some(file) = &problem.input_spec =>
            {
                InputFormat::required(problem, Some(file)).map(drop)
            }
            _ if count == 0 => Ok(()),
            Some(built_in) if problem.helpers.generator.is_none() => {
                if count > built_in.input_count() {
                    let all = units::counted(built_in.input_count(), built_in.about().input_noun);
                    return Err(Error::Usage(format!(
                        "there are only {all}, and none is generated twice"
                    )));
                }
                let inputs = built_in.inputs(InputOrder::Balanced(session.seed())).take(count);
                self.cases.extend(inputs.map(Case::from).map(Arc::new));
                Ok(())
            }
            _ => self.add_generated(session, count),
        }
    }

    fn add_generated(&mut self, session: &Session, count: usize) -> Result<()> {
        let folder = &self.scratch.insert(ScratchDir::new()?).path();
        let (cases, notes) = generated_cases::make(session, count, folder)?;
        self.cases.extend(cases.into_iter().map(Arc::new));
        self.notes.extend(notes);
        Ok(())
    }

    /// Gives each case a name of its own, and finds what is wrong with the list before any is judged.
    pub fn settled(mut self, session: &Session) -> Result<Self> {
        let problem = &session.problem;
        problem::make_names_unique(&mut self.cases, &problem.unpacked);
        if self.cases.is_empty() {
            let name = &problem.name;
            return Err(Error::Usage(format!(
                "the problem `{name}` has no cases; a case is NAME.in, with NAME.ans or NAME.out"
            )));
        }
        if problem.built_in().is_some() {
            let mut stored = self.cases.iter().filter(|case| matches!(case.input, Data::File(_)));
            stored.try_for_each(|case| problem.load(case).map(drop))?;
        }
        match session.options.reports.iter().find(|report| self.has_file(report)) {
            Some(report) => {
                Err(Error::file(report, "is one of the cases, and the report would overwrite it"))
            }
            None => Ok(self),
        }
    }

    fn has_file(&self, path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        let is_it = |data: &Data| match data {
            Data::File(own) if own.file_name() == real.file_name() => {
                own.canonicalize().is_ok_and(|own| own == real)
            }
            _ => false,
        };
        self.cases.iter().any(|case| is_it(&case.input) || case.answer.as_ref().is_some_and(is_it))
    }

    /// The helpers that these cases call for.
    pub fn roles(&self) -> &'static [Role] {
        if self.cases.iter().any(|case| case.answer.is_none()) { &[Role::Reference] } else { &[] }
    }

    /// What to say of the cases as they now stand.
    pub fn all_notes(&self, session: &Session) -> Vec<Note> {
        let mut notes = self.notes.clone();
        let count = self.cases.iter().filter(|case| case.name.starts_with(Case::SAVED)).count();
        if count > 0 && session.problem.case_source == CaseSource::Own {
            let folders = session.problem.folders_with_findings();
            let folder = text::some_of(folders.iter().map(|folder| files::shown(folder)));
            notes.push(JudgingNote::SavedCases { count, folder }.into());
        }
        if session.problem.helpers.validation == problem::Validation::GeneratedOnly
            && !session.problem.helpers.validators.is_empty()
            && self.cases.iter().any(|case| !case.validated)
        {
            notes.push(JudgingNote::CasesNotValidated.into());
        }
        notes
    }
}
