//! What changed since saved results.

use std::collections::HashMap;

use crate::model::report::{CaseResult, Change, RunReport};
use crate::model::{JudgingNote, Verdict};

/// Fills in `report.changes`. A result is worse if it counts against its solver now, and did not
/// before or is new. One failure in place of another is a change, but no worse. It is worse
/// too if it earns less; with `minimises`, more.
pub fn changes_since(baseline: &RunReport, report: &mut RunReport, minimises: bool) {
    let before: HashMap<(&str, &str), &CaseResult> =
        baseline.results.iter().map(|result| ((&*result.solver, &*result.case), result)).collect();
    let (mut changes, mut shared) = (Vec::new(), 0);
    for (solver, now) in report.rows().flat_map(|row| report.solvers.iter().zip(row)) {
        let then = before.get(&(&*now.solver, &*now.case));
        shared += usize::from(then.is_some());
        let worse = then.is_some_and(|then| has_lost_credit(then, now, minimises))
            || (solver.fails(now) && !then.is_some_and(|then| solver.fails(then)));
        if worse || then.map_or(now.verdict != Verdict::Ac, |then| then.verdict != now.verdict) {
            let (solver, case) = (now.solver.clone(), now.case.clone());
            let (before, after) = (then.map(|it| it.verdict), now.verdict);
            changes.push(Change { solver, case, before, after, worse });
        }
    }
    let whole = report.shard.is_none() && !report.is_partial();
    let (new, gone) = (report.results.len() - shared, before.len().saturating_sub(shared));
    if whole {
        report.head.add_notes((new > 0).then_some(JudgingNote::NotInBaseline(new)));
        report.head.add_notes((gone > 0).then_some(JudgingNote::OnlyInBaseline(gone)));
    }
    for solver in &mut report.solvers {
        let then = baseline.solvers.iter().position(|it| it.solver == solver.solver);
        solver.unmet_in_baseline = then.is_some_and(|index| {
            // A solver that failed a case is not also said to lack the full score, but it did.
            let was_short = baseline.scores.get(index).is_some_and(|score| !score.is_full());
            (was_short && baseline.scored && solver.expected.is_empty())
                || !baseline.tally(index).unmet.is_empty()
        });
    }
    report.changes = Some(changes);
}

fn has_lost_credit(then: &CaseResult, now: &CaseResult, minimises: bool) -> bool {
    let earned =
        |result: &CaseResult| result.credit.unwrap_or(f64::from(result.verdict == Verdict::Ac));
    match (then.credit, now.credit) {
        (None, None) => false,
        (Some(before), Some(after)) if minimises => after > before,
        // A failed case has no score, which is not the same as the best score of 0.
        _ if minimises => false,
        _ => earned(now) < earned(then),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Ac, Wa};
    use crate::model::report::{Status, fixtures};
    use crate::model::score::Scoring;

    fn status(
        then: (Verdict, Option<f64>),
        now: (Verdict, Option<f64>),
        minimises: bool,
    ) -> Status {
        let [baseline, mut report] = [then, now].map(|(verdict, credit)| {
            let mut report = fixtures::run(&[verdict]);
            report.results[0].credit = credit;
            report.scoring = Some(Scoring { minimises, ..Scoring::equal(["0"]) });
            report.add_up();
            report
        });
        changes_since(&baseline, &mut report, minimises);
        report.status()
    }

    #[test]
    fn mending_a_failure_is_no_regression() {
        assert_eq!(status((Wa, None), (Ac, Some(0.5)), false), Status::Passed);
        assert_eq!(status((Wa, None), (Ac, Some(0.5)), true), Status::Passed);
    }

    #[test]
    fn a_worse_score_is_a_regression() {
        assert_eq!(status((Ac, None), (Ac, Some(0.5)), false), Status::Failed);
        assert_eq!(status((Ac, Some(0.2)), (Ac, Some(0.5)), true), Status::Failed);
        assert_eq!(status((Ac, Some(0.2)), (Wa, None), true), Status::Failed);
    }
}
