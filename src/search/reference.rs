//! Checks the reference against the stored answers, before anyone is blamed for differing from it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::candidate::{Candidate, Origin};
use super::harness::{Harness, Patience, is_excused};
use crate::files;
use crate::judge::{Flow, Worker};
use crate::model::{Case, FuzzNote, HelperFailure, Result, Verdict, lock};

/// The cases come smallest first, so after this many timeouts the rest are not asked about.
const MAX_TIMEOUTS: u32 = 1;
/// This many cases are asked about however long they take.
const ALWAYS_ASKED: usize = 20;

/// Why the reference can't be believed, if it can't. `cases` come smallest first.
pub fn doubt(
    harness: &Harness,
    cases: &[Arc<Case>],
    deadline: Option<Instant>,
) -> Result<Option<FuzzNote>> {
    let judge = harness.setup.judge;
    // A dialogue's answers are only the interactor's notes.
    if judge.reference.is_none() || judge.is_interactive() {
        return Ok(None);
    }
    let cases: Vec<&Arc<Case>> = cases.iter().filter(|case| case.answer.is_some()).collect();
    let (doubts, timeouts) = (Mutex::new(Vec::new()), AtomicU32::new(0));
    judge.workers.parallel_for(cases.len(), |worker, index| {
        let is_late = index >= ALWAYS_ASKED && deadline.is_some_and(|it| Instant::now() > it);
        if is_late || timeouts.load(Relaxed) >= MAX_TIMEOUTS {
            return Ok(Flow::Stop);
        }
        let doubt = worker.plainly(|worker| ask(harness, worker, cases[index], &timeouts))?;
        let Some(doubt) = doubt else { return Ok(Flow::Go) };
        lock(&doubts).push((index, doubt));
        Ok(Flow::Stop)
    })?;
    let first = lock(&doubts).drain(..).min_by_key(|(index, _)| *index);
    Ok(first.map(|(_, doubt)| doubt))
}

fn ask(
    harness: &Harness,
    worker: &mut Worker,
    case: &Arc<Case>,
    timeouts: &AtomicU32,
) -> Result<Option<FuzzNote>> {
    let (judge, stored) = (harness.setup.judge, harness.setup.problem.load(case)?.test);
    let mut asked = Candidate::given(stored.clone(), Origin::Stored(Arc::clone(case)));
    asked.test.answer = None;
    let file = files::shown(case.origin());
    if let Some(setback) = harness.answer(worker, &mut asked.test, Patience::Short)? {
        timeouts.fetch_add(u32::from(setback.kind == HelperFailure::OverLimit), Relaxed);
        let note = || FuzzNote::ReferenceCrashes { file, cause: setback.cause.clone() };
        return Ok((!is_excused(&asked, &setback)).then(note));
    }
    let outcome = judge.judge_output(worker, &stored, &asked.test.answer.unwrap_or_default())?;
    let reference = judge.reference.iter().map(|it| it.program.name.clone()).collect();
    Ok((outcome.verdict == Verdict::Wa).then(|| FuzzNote::ReferenceIsWrong {
        reference,
        file,
        why: outcome.reason(),
        is_saved: case.name.starts_with(Case::SAVED),
    }))
}
