//! The cases that a command works on: the problem's, generated ones, and those that `fuzz` saved.

use std::path::Path;
use std::sync::Arc;

use super::session::Session;
use crate::exec::ScratchDir;
use crate::files;
use crate::judge::Role;
use crate::model::{
    BuiltInProblem, Case, Data, Error, FuzzNote, InputOrder, JudgingNote, Note, Result, text, units,
};
use crate::problem::{self, CaseSource};
use crate::problem::{Helpers, InputFormat, Problem};
use crate::search::{self, Harness};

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

    /// Every input of a problem that can list them.
    pub fn exhaustive(problem: &Problem) -> Result<Self> {
        let Some(domain) = problem.helpers.domain else {
            let BuiltInProblem { title, name, .. } = crate::built_in::PROBLEM;
            return Err(Error::Usage(format!("--exhaustive is for {title}; add --problem {name}")));
        };
        Ok(Self::of(domain.inputs(InputOrder::Natural).map(Case::from).map(Arc::new).collect()))
    }

    pub fn of(cases: Vec<Arc<Case>>) -> Self {
        Self { cases, ..Self::default() }
    }

    /// Adds `count` generated cases or, given none, as many as suit the problem.
    pub fn generate(&mut self, session: &Session, count: Option<usize>) -> Result<()> {
        let problem = &session.problem;
        let Helpers { generator, domain, .. } = &problem.helpers;
        let can_generate = || generator.is_some() || problem.spec_file().is_some();
        let by_default = problem.case_source == CaseSource::Own
            && (domain.is_some() || (self.cases.is_empty() && can_generate()));
        match (count.unwrap_or(if by_default { GENERATED } else { 0 }), domain, generator) {
            // A spec that was asked for is checked against the cases, even if nothing is made from it.
            (0, ..) if problem.input_spec.is_some() => InputFormat::required(problem).map(drop),
            (0, ..) => Ok(()),
            (count, Some(domain), None) if count > domain.input_count() => {
                let all = units::counted(domain.input_count(), domain.input_noun());
                Err(Error::Usage(format!("there are only {all}, and none is generated twice")))
            }
            (count, Some(domain), None) => {
                let inputs = domain.inputs(InputOrder::Balanced(session.seed())).take(count);
                self.cases.extend(inputs.map(Case::from).map(Arc::new));
                Ok(())
            }
            (count, ..) => self.add_generated(session, count),
        }
    }

    /// Makes cases with the problem's generator, or else from its spec or samples.
    fn add_generated(&mut self, session: &Session, count: usize) -> Result<()> {
        let (problem, seed, count) = (&session.problem, session.seed(), count as u64);
        let folder = self.scratch.insert(ScratchDir::new()?).path();
        let has_generator = problem.helpers.generator.is_some();
        let needs_format = !has_generator || problem.spec_file().is_some();
        let format = needs_format.then(|| InputFormat::required(problem)).transpose()?;
        let roles =
            [if has_generator { Role::Generator } else { Role::Reference }, Role::Validator];
        let plan = session.plan(&[], &roles, count);
        let judge = session.assemble(plan)?;
        let name = |place: u64| format!("{}{seed}-{}", Case::GENERATED, place + 1);
        let keep = |place: u64, input: Result<&[u8]>| {
            let input = input.map_err(|error| error.on_case(&name(place)))?;
            files::replace(&folder.join(name(place)), input)
        };
        let harness = Harness::new(session.setup(&judge, plan));
        let made = search::make_cases(&harness, format.as_ref(), count, &keep)?;

        let notes = &mut self.notes;
        notes.extend(judge.log.notes());
        if has_generator {
            notes.extend(JudgingNote::of_repeats(made.distinct, count).map(Into::into));
        } else if !judge.validates_fully {
            notes.extend(format.iter().flat_map(InputFormat::doubts).map(Into::into));
            notes.extend(format.and_then(|format| format.note()).map(Into::into));
        }
        notes.extend(made.notes.into_iter().map(Into::into));
        notes.extend((made.smaller > 0).then(|| FuzzNote::MadeSmaller(made.smaller).into()));
        let case = |name: String| problem.new_case(&name, Data::File(folder.join(&name)), None);
        self.cases
            .extend((0..count).map(|it| Arc::new(Case { validated: true, ..case(name(it)) })));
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
        if problem.helpers.oracle.is_some() {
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
        let data = self.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let mut namesakes =
            data.filter_map(Data::file).filter(|it| it.file_name() == real.file_name());
        namesakes.any(|own| own.canonicalize().is_ok_and(|own| own == real))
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
