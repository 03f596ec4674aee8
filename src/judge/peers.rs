//! What can be said of outputs that have no answer.

use super::outcome::Outcome;
use super::setup::Judge;
use super::workers::Worker;
use super::{checker, verdict};
use crate::check::{CheckResult, Sides};
use crate::model::report::Peers;
use crate::model::{Order, Result, Test, Verdict};

/// Says what it can of the unchecked outcomes. A failure that it finds stands only once every
/// output that led to it has come from a plain start.
pub fn judge_unanswered(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    solvers: &[usize],
    outcomes: &mut [Outcome],
) -> Result<()> {
    if judge.needs_checker.is_some() {
        return Ok(());
    }
    let unchecked: Vec<usize> =
        (0..outcomes.len()).filter(|&it| outcomes[it].verdict == Verdict::Unchecked).collect();
    compare_peers(judge, worker, test, solvers, &unchecked, outcomes)?;
    check_without_answer(judge, worker, test, outcomes)?;
    let is_served = |outcome: &Outcome| outcome.execution.as_ref().is_some_and(|it| it.served);
    if !unchecked.iter().any(|&solver| outcomes[solver].is_failure())
        || !unchecked.iter().any(|&solver| is_served(&outcomes[solver]))
    {
        return Ok(());
    }
    for solver in unchecked {
        let outcome = &mut outcomes[solver];
        *outcome = verdict::confirmed(judge, worker, solvers[solver], test, outcome)?
            .unwrap_or_else(|| Outcome {
                execution: outcome.execution.take(),
                ..Outcome::new(Verdict::Unchecked, "")
            });
    }
    judge_unanswered(judge, worker, test, solvers, outcomes)
}

/// Marks whether the unchecked outputs agree. A majority proves nothing, so none becomes AC or
/// WA; it only decides which solvers are pointed at.
fn compare_peers(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    solvers: &[usize],
    unchecked: &[usize],
    outcomes: &mut [Outcome],
) -> Result<()> {
    if unchecked.len() < 2 {
        return Ok(());
    }
    let mut groups: Vec<Vec<usize>> = Vec::new();
    'solvers: for &solver in unchecked {
        for group in &mut groups {
            match agree(judge, worker, test, &outcomes[group[0]], &outcomes[solver])? {
                CheckResult::Right(_) => group.push(solver),
                CheckResult::Wrong { .. } => continue,
                CheckResult::Fault(cause) | CheckResult::BadAnswer(cause) => {
                    (outcomes[solver].verdict, outcomes[solver].detail) = (Verdict::Error, cause)
                }
            }
            continue 'solvers;
        }
        groups.push(vec![solver]);
    }
    groups.order_by_key(|group| std::cmp::Reverse(group.len()));
    for (rank, group) in groups.iter().enumerate() {
        let against = groups
            .get(usize::from(rank == 0))
            .filter(|_| rank > 0 || 2 * group.len() <= unchecked.len());
        for &solver in group {
            outcomes[solver].peers =
                Some(if against.is_some() { Peers::Differ } else { Peers::Agree });
            if let Some(&[other, ..]) = against.map(Vec::as_slice)
                && let CheckResult::Wrong { why, diff } =
                    agree(judge, worker, test, &outcomes[other], &outcomes[solver])?
            {
                let detail = format!("differs from {}: {why}", judge.solvers[solvers[other]].name);
                (outcomes[solver].detail, outcomes[solver].diff) = (detail, diff);
            }
        }
    }
    Ok(())
}

fn cross_check(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    answer: &Outcome,
    output: &Outcome,
) -> Result<CheckResult> {
    let texts = [answer.stdout(test), output.stdout(test)];
    Ok(match checker::check(judge, worker, test, Sides::TwoOutputs, texts)?.result {
        // The answer was only some solver's output.
        CheckResult::BadAnswer(why) => CheckResult::wrong(why),
        other => other,
    })
}

/// A checker program trusts the answer that it is given, so it is asked both ways round.
fn agree(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    first: &Outcome,
    second: &Outcome,
) -> Result<CheckResult> {
    let result = cross_check(judge, worker, test, first, second)?;
    if !judge.has_checker_program() || matches!(result, CheckResult::Wrong { .. }) {
        return Ok(result);
    }
    Ok(match cross_check(judge, worker, test, second, first)? {
        CheckResult::Right(_) => result,
        other => other,
    })
}

/// Has the checker program look at each unchecked output with that same output for an answer.
/// It then can't tell whether the output is the best, but can whether it is a solution at all.
fn check_without_answer(
    judge: &Judge,
    worker: &mut Worker,
    test: &Test,
    outcomes: &mut [Outcome],
) -> Result<()> {
    let unchecked = outcomes.iter_mut().filter(|it| it.verdict == Verdict::Unchecked);
    for outcome in unchecked.filter(|_| judge.has_checker_program()) {
        let ruled = Outcome::from(cross_check(judge, worker, test, outcome, outcome)?);
        if ruled.verdict != Verdict::Ac {
            *outcome = Outcome { execution: outcome.execution.take(), ..ruled };
        }
    }
    Ok(())
}
