//! Compares today's instruction counts with saved ones.

use std::cmp::Reverse;

use crate::model::report::{CaseShift, Counts, Head, Shift, Timing};
use crate::model::{BenchNote, Order};
use crate::stats;

const MAX_CHANGED_CASES: usize = 5;

/// The environment and the lengths of paths move a count by a few instructions, and by more where an
/// interpreter starts. A case that changes by no more than this has not changed.
fn slack(counts: &Counts) -> u64 {
    200 + counts.start / 20_000
}

/// None unless both have counts.
pub fn shift(before: &Timing, now: &Timing, max_regression: f64, head: &mut Head) -> Option<Shift> {
    let ratio = stats::count_ratio(now.count_with_variation()?, before.count_with_variation()?);
    let (old, new, solver) = (before.counts.as_ref()?, now.counts.as_ref()?, now.solver.clone());
    if let (Some(then), Some(today)) = (old.compiler.clone(), new.compiler.clone())
        && then != today
    {
        head.add_notes([BenchNote::AnotherCompiler { solver: solver.clone(), then, today }]);
    }
    let changed_cases = changed_cases(old, new);
    let is_past = |ratio: f64| ratio > 1.0 + max_regression;
    let regression = is_past(ratio.low) && !changed_cases.is_empty();
    if is_past(ratio.value) && !regression {
        head.add_notes([BenchNote::MaybeMoreInstructions(solver.clone())]);
    }
    Some(Shift {
        solver,
        ratio: ratio.value,
        ratio_low: ratio.low,
        ratio_high: ratio.high,
        drift: 1.0,
        regression,
        instructions: Some([before.instructions?, now.instructions?]),
        changed_cases,
    })
}

/// Those that gained or lost the most instructions.
fn changed_cases(old: &Counts, new: &Counts) -> Vec<CaseShift> {
    let pair = |(case, &after): (&String, &u64)| {
        let before = *old.cases.get(case)?;
        let ratio = stats::count_ratio((after, new.variation), (before, old.variation));
        let is_clear = ratio.low > 1.0 || ratio.high < 1.0;
        (is_clear && after.abs_diff(before) > slack(new)).then(|| CaseShift {
            case: case.clone(),
            before,
            after,
        })
    };
    let mut changed: Vec<CaseShift> = new.cases.iter().filter_map(pair).collect();
    changed.order_by_key(|case| Reverse(case.after.abs_diff(case.before)));
    changed.truncate(MAX_CHANGED_CASES);
    changed
}
