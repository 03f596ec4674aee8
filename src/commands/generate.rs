//! `gen`: writes inputs to a folder, and the answers that its inputs lack.

use std::path::PathBuf;
use std::sync::Arc;

use super::changed_answer::ChangedAnswer;
use super::corpus::Corpus;
use super::session::Session;
use crate::exec::interrupt;
use crate::files;
use crate::judge::{Judge, Role, Worker};
use crate::model::{Case, Data, Error, JudgingNote, Note, Result};
use crate::problem::{Origin, Problem, place_for_answer};

pub struct Request {
    pub folder: PathBuf,
    pub generate: Option<usize>,
    /// Rewrite answers that differ from today's.
    pub update: bool,
}

#[derive(Default)]
pub struct Written {
    pub problem: String,
    pub notes: Vec<Note>,
    pub inputs: usize,
    /// How many cases the folder now has.
    pub cases: usize,
    pub new_answers: usize,
    /// In the order of the cases.
    pub updated: Vec<ChangedAnswer>,
    /// Cases that still have none.
    pub absent: usize,
}

/// What became of a case's answer.
enum Answer {
    Absent,
    Kept,
    New,
    Updated(ChangedAnswer),
}

pub fn generate(session: &Session, request: &Request) -> Result<Written> {
    let problem = &session.problem;
    if request.update && problem.is_package() {
        let cause =
            "a package's answers are not rewritten: its validator may need more than an output";
        return Err(Error::Usage(cause.into()));
    }
    let mut written = Written { problem: problem.name.clone(), ..Written::default() };
    written.notes.extend(problem.unused_spec().cloned());
    let in_folder = || match request.folder.is_dir() {
        true => problem.cases_in(&request.folder, true, ""),
        false => Ok((Vec::new(), None)),
    };
    let (mut cases, mut skipped) = in_folder()?;
    if request.generate.is_some() || cases.is_empty() {
        write_inputs(session, request, &mut written)?;
        (cases, skipped) = in_folder()?;
    }
    if cases.is_empty() {
        return Err(Error::file(&request.folder, "has no inputs; give --generator to make some"));
    }
    written.cases = cases.len();
    written.notes.extend(skipped.map(Into::into));
    cases.retain(|case| request.update || case.answer.is_none());
    write_answers(session, request, &cases, &mut written)?;
    Ok(written)
}

fn write_inputs(session: &Session, request: &Request, written: &mut Written) -> Result<()> {
    let problem = &session.problem;
    let with_own = problem.helpers.domain.is_some() && request.generate.is_none();
    let mut corpus = Corpus::of(if with_own { problem.cases.clone() } else { Vec::new() });
    corpus.generate(session, request.generate)?;
    session.progress.begin("writing", Some(corpus.cases.len() as u64));
    for case in &corpus.cases {
        interrupt::check()?;
        let path = request.folder.join(format!("{}.in", case.name));
        let is_new = !path.exists() && files::create(&path, &problem.load(case)?.test.input)?;
        written.inputs += usize::from(is_new);
        session.progress.step();
    }
    written.notes.append(&mut corpus.notes);
    Ok(())
}

fn write_answers(
    session: &Session,
    request: &Request,
    cases: &[Arc<Case>],
    written: &mut Written,
) -> Result<()> {
    // An answer that is stored comes from a plain start.
    let judge = session.assemble(session.plain_plan(&[], &[Role::Reference]))?;
    if request.update && !judge.can_answer {
        let cause = "--update needs --reference, to say what the answers are now";
        return Err(Error::Usage(cause.into()));
    }
    let answers = judge.map(session.progress, ("answering", cases.len()), |worker, index| {
        write_answer(&session.problem, &judge, worker, &cases[index])
    })?;
    let empty = answers.iter().filter(|(_, is_empty)| *is_empty).count();
    written.notes.extend((empty > 0).then(|| JudgingNote::EmptyAnswers(empty).into()));
    for (answer, _) in answers {
        match answer {
            Answer::Absent => written.absent += 1,
            Answer::Kept => {}
            Answer::New => written.new_answers += 1,
            Answer::Updated(changed) => written.updated.push(changed),
        }
    }
    Ok(())
}

/// Also says whether the answer is empty.
fn write_answer(
    problem: &Problem,
    judge: &Judge,
    worker: &mut Worker,
    case: &Case,
) -> Result<(Answer, bool)> {
    let mut test = match (problem.load(&Case { answer: None, ..case.clone() }), problem.origin) {
        (Err(error), Origin::Fallback(title)) => {
            return Err(Error::Usage(format!("{error}\nif this is not {title}, give --reference")));
        }
        (loaded, _) => loaded?.test,
    };
    judge.prepare(worker, &mut test).map_err(|error| error.on_file(case.origin()))?;
    let Some(answer) = test.answer else { return Ok((Answer::Absent, false)) };
    let mut fate = Answer::Kept;
    if let Some(Data::File(old)) = &case.answer {
        let before = files::read_data(old)?;
        if before != answer {
            files::replace(old, &answer)?;
            fate = Answer::Updated(ChangedAnswer::new(&case.name, &before, &answer));
        }
    } else if files::create(&place_for_answer(case.origin()), &answer)? {
        fate = Answer::New;
    }
    Ok((fate, answer.trim_ascii().is_empty()))
}
