//! Puts what a search did into its report, and decides whether that is enough for a pass.

use crate::commands::session::Session;
use crate::judge::Judge;
use crate::model::report::{FuzzReport, Kind};
use crate::model::{FuzzNote, JudgingNote, text, units};
use crate::search::{Harness, Hunted, Tally};

/// A report of no runs.
pub fn empty_report(session: &Session, judge: &Judge, command: String) -> FuzzReport {
    let solvers = judge.describe_solvers();
    let oracle = match &judge.reference {
        Some(reference) => Some(reference.program.name.clone()),
        None if judge.can_answer => Some("the reference".into()),
        None if judge.is_interactive() => Some("the interactor".into()),
        None if solvers.iter().filter(|it| it.compile_error.is_none()).count() > 1 => {
            Some("each other".into())
        }
        None => judge.has_checker_program().then(|| "the checker, with no answer".into()),
    };
    let head = session.head(Kind::Fuzz, judge);
    FuzzReport { head, command, solvers, oracle, ..FuzzReport::default() }
}

pub fn add_tally(harness: &Harness, hunted: &Hunted, report: &mut FuzzReport) {
    let (judge, tally) = (harness.setup.judge, &hunted.tally);
    report.elapsed_ns = units::nanos(hunted.elapsed);
    (report.runs, report.distinct, report.refused) = (tally.runs, tally.distinct, tally.refused);
    let is_checked = report.oracle.is_some() && report.head.needs_checker.is_none();
    report.compared = is_checked.then_some(tally.distinct - tally.unanswered);
    let listed = harness.setup.problem.helpers.domain.map(|it| it.input_count() as u64);
    report.possible = listed.or(hunted.is_complete.then_some(tally.distinct));
    report.head.corpus = format!("{:032x}", tally.corpus);

    let head = &mut report.head;
    head.add_notes(hunted.space.iter().flat_map(|space| space.format.doubts()));
    match &hunted.space {
        Some(space) if space.validity.is_guessed() => head.add_notes(space.format.note()),
        None if judge.generator.is_some() => {
            head.add_notes(JudgingNote::of_repeats(tally.distinct, tally.runs))
        }
        _ => {}
    }
    let refused =
        |cause: &String| FuzzNote::Refused { count: tally.refused, cause: text::brief(cause, 160) };
    head.add_notes(tally.last_refusal.as_ref().map(refused));
    head.add_notes((tally.unanswered > 0).then_some(FuzzNote::Unanswered(tally.unanswered)));
    let hang = tally.hang.as_ref().zip(report.oracle.clone());
    head.add_notes(hang.map(|(input, reference)| FuzzNote::ReferenceHangs {
        reference,
        input: text::brief(input.trim_ascii_end(), 60),
    }));
    let untried = tally.stored_cases - tally.stored_tried;
    let is_silent = judge.log.saw_only_silence();
    if hunted.stop.is_none() {
        head.add_notes(
            hunted.space.iter().flat_map(|space| space.sizes_not_reached(harness.setup.seed)),
        );
        if let Some(space) = hunted.space.as_ref().filter(|it| !it.validity.is_valid()) {
            head.add_notes(space.format.assumptions().iter().cloned().map(FuzzNote::Unread));
            let kept = Some(space.format.spec.firm_guesses()).filter(|it| !it.is_empty());
            head.add_notes(kept.map(FuzzNote::GuessesKept));
        }
        head.add_notes((untried > 0).then_some(FuzzNote::StoredNotTried(untried)));
        head.add_notes(tally.doubtful.clone());
        // Outputs that are all empty agree, and prove nothing.
        let is_void = is_silent && report.oracle.is_some() && !judge.has_checker_program();
        report.fault = too_little(tally)
            .map(|note| note.to_string())
            .or(is_void.then(|| JudgingNote::NoOutput.to_string()));
    }
    if is_silent && report.fault.is_none() {
        report.head.add_notes([JudgingNote::NoOutput]);
    }
}

/// Says so if most of the new inputs were refused or unanswered, and few were left.
fn too_little(tally: &Tally) -> Option<FuzzNote> {
    let lost = tally.refused + tally.unanswered;
    let checked = tally.distinct.saturating_sub(tally.unanswered + tally.stored_tried);
    let is_little = (checked < 20 && checked < lost) || (checked < 1000 && 3 * checked < lost);
    let cause = tally.last_setback.clone().filter(|_| is_little)?;
    Some(match checked {
        0 => FuzzNote::AllRefused(cause),
        _ => FuzzNote::MostRefused { checked, of: checked + lost, cause },
    })
}
