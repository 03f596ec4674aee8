//! Asks a package's custom grader what its groups score.

use crate::build::Program;
use crate::commands::missing_tests::Step;
use crate::commands::session::Session;
use crate::exec::Job;
use crate::judge::Plan;
use crate::model::report::{CaseResult, SolverScore};
use crate::model::score::{Mark, Question, Ruling, Scoring};
use crate::model::{Result, text};
use crate::problem::Entry;

/// The score of a solver of which nothing is demanded. If the grader fails, the score says so.
pub fn score<'a>(
    session: &Session,
    scoring: &Scoring,
    solver: &str,
    results: impl Iterator<Item = &'a CaseResult> + Clone,
) -> SolverScore {
    let mut scoring = scoring.clone();
    if session.problem.scoring.is_none() && results.clone().any(CaseResult::has_open_score) {
        scoring.root.lift_ceilings();
    }
    let fault = consult(session, &mut scoring, results.clone()).err().map(|it| it.to_string());
    let score = SolverScore::of(solver, &scoring, results, &[]);
    SolverScore { fault: fault.or(score.fault), ..score }
}

/// Gives `scoring` the grader's rulings on one solver's results, so that it can add them up.
pub fn consult<'a>(
    session: &Session,
    scoring: &mut Scoring,
    results: impl Iterator<Item = &'a CaseResult>,
) -> Result<()> {
    let marks = CaseResult::marks(results);
    let mark = |case: &str| -> Option<Mark> { marks.get(case).copied() };
    let (Some(spec), Some(first)) = (&session.problem.package.grader, scoring.next_question(&mark))
    else {
        return Ok(());
    };
    let entries = [Entry::new(spec.clone())];
    let limits = session.problem.limits_of_helpers(session.problem.limits);
    let judge =
        session.assemble(Plan { limits, sandbox: false, ..session.plain_plan(&entries, &[]) })?;
    let (mut worker, mut next) = (judge.workers.one(), Some(first));
    while let Some(question) = next {
        let Question { flags, results } = &question;
        let step = Step { purpose: "add up the scores".into(), role: "grader", name: &spec.name };
        let job = |program: &Program| Job { stdin: results.as_bytes(), ..program.job(flags) };
        let printed = step.run(&judge, &mut worker, job)?.stdout;
        let ruling = Ruling::parse(&String::from_utf8_lossy(&printed)).ok_or_else(|| {
            let printed = text::brief(&printed, 40);
            step.error(&format!("printed `{printed}`, not a verdict and a score"))
        })?;
        scoring.rulings.insert(question, ruling);
        next = scoring.next_question(&mark);
    }
    Ok(())
}
