//! `grade`: scores a class's hand-ins, a row a student.

mod entry;
mod export_names;
mod gather;
mod grader;
mod hand_in;
mod source;
mod stage;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use self::grader::Grader;
use self::hand_in::HandIn;
use super::corpus::Corpus;
use super::session::{Options, Session};
use crate::exec::ScratchDir;
use crate::files;
use crate::judge::{Judge, Progress};
use crate::model::report::{GradeReport, Kind, SolverScore, Student};
use crate::model::score::Scoring;
use crate::model::{Case, Data, Error, Result, text};
use crate::problem::{Choice, Unpacked, is_archive};

/// How many students are built at once, for each job.
const BATCH: usize = 4;

/// Passes on the stages of setting up, and then keeps quiet, so that one bar can count students.
struct Setup<'a> {
    shown: &'a dyn Progress,
    is_over: AtomicBool,
}

impl Progress for Setup<'_> {
    fn begin(&self, stage: &str, steps: Option<u64>) {
        if !self.is_over.load(Ordering::Relaxed) {
            self.shown.begin(stage, steps);
        }
    }

    fn step(&self) {
        if !self.is_over.load(Ordering::Relaxed) {
            self.shown.step();
        }
    }
}

pub fn run(
    path: &Path,
    choice: Choice,
    options: Options,
    progress: &dyn Progress,
) -> Result<GradeReport> {
    if !path.exists() {
        return Err(files::missing(path));
    } else if !path.is_dir() && !is_archive(path) {
        let cause = "hand-ins must be a folder, a zip or a tarball; for one program, use `run`";
        return Err(Error::file(path, cause));
    }
    let (scratch, setup) = (ScratchDir::new()?, Setup { shown: progress, is_over: false.into() });
    let folder = scratch.path();
    let not_hand_ins = options.reports.iter().chain(&choice.problem).chain(&choice.cases);
    let not_hand_ins: Vec<PathBuf> =
        not_hand_ins.filter_map(|path| path.canonicalize().ok()).collect();
    let options = Options { temporary_folder: Some(folder.clone()), ..options };
    Session::with(choice, options, &setup, |session| {
        let unpacked = is_archive(path).then(|| Unpacked::open(path)).transpose()?;
        let class = match &unpacked {
            Some(unpacked) => hand_in::class_folder(unpacked.folder())?,
            None => path.to_owned(),
        };
        let hand_ins = hand_in::find(&class, &not_hand_ins, &session.problem.languages)?;
        if hand_ins.is_empty() {
            return Err(Error::file(path, "holds no hand-ins"));
        }
        grade(session, &hand_ins, &folder, &setup)
    })
}

fn grade(
    session: &Session,
    hand_ins: &[HandIn],
    folder: &Path,
    setup: &Setup,
) -> Result<GradeReport> {
    let (problem, corpus) = (&session.problem, Corpus::usual(session, None)?);
    let mut plan = session.plain_plan(&[], corpus.roles());
    let derived = session.derive_time_limit(&mut plan)?;
    let judge = session.assemble(plan)?;
    let cases = with_answers(session, &judge, &corpus.cases, folder)?;
    let scoring = (problem.scoring.clone())
        .unwrap_or_else(|| Scoring::equal(cases.iter().map(|case| &*case.name)));

    let mut head = session.head(Kind::Grade, &judge);
    head.corpus = problem.hash_of(&corpus.cases)?;
    head.add_notes(derived);
    head.add_notes(corpus.all_notes(session));
    let waiting = |hand_in: &HandIn| Student {
        name: hand_in.name.clone(),
        file: text::some_of(hand_in.parts.iter().map(|part| files::name_of(&part.path))),
        detail: "not graded: the run was interrupted".into(),
        review: hand_in.doubts.clone(),
        ..Student::default()
    };
    let mut report = GradeReport {
        head,
        cases: cases.len(),
        students: hand_ins.iter().map(waiting).collect(),
        scores: hand_ins.iter().map(|one| SolverScore::unknown(&one.name, &scoring)).collect(),
        results: Vec::new(),
    };

    setup.is_over.store(true, Ordering::Relaxed);
    let progress = setup.shown;
    progress.begin("grading", Some(hand_ins.len() as u64));
    let grader =
        Grader { session, cases: &cases, scoring: &scoring, limits: plan.limits, folder, progress };
    let students: Vec<(usize, &HandIn)> = hand_ins.iter().enumerate().collect();
    let graded = students
        .chunks(BATCH * session.options.jobs)
        .try_for_each(|batch| grader.grade(batch, &mut report));
    report.head.interrupted = Error::was_interrupted(graded)?;
    Ok(report)
}

/// Validates and answers the cases once, for the whole class.
fn with_answers(
    session: &Session,
    judge: &Judge,
    cases: &[Arc<Case>],
    folder: &Path,
) -> Result<Vec<Arc<Case>>> {
    let problem = &session.problem;
    let needs_answers =
        problem.checking.interactor().is_none() || problem.checking.comparison().is_some();
    judge.map(session.progress, ("reading cases", cases.len()), |worker, position| {
        let answer = judge.prepared(worker, problem, &cases[position])?.answer;
        let mut case = Case { validated: true, ..Case::clone(&cases[position]) };
        match answer {
            None if needs_answers => {
                let cause = "has no answer to grade by; give --reference";
                return Err(Error::file(case.origin(), cause));
            }
            Some(answer) if case.answer.is_none() => {
                let path = folder.join("answers").join(position.to_string());
                files::create(&path, &answer)?;
                case.answer = Some(Data::File(path));
            }
            _ => {}
        }
        Ok(Arc::new(case))
    })
}
