use super::*;
use crate::model::Verdict;

/// Cases are named for what they get: `ac`, `wa`, or a share such as `0.5`.
fn total(scoring: &Scoring) -> f64 {
    let mark = |case: &str| {
        let verdict = if case == "ac" { Verdict::Ac } else { Verdict::Wa };
        Some(Mark { verdict: Some(verdict), credit: case.parse().ok() })
    };
    scoring.add_up(&mark).unwrap().last().unwrap().score
}

fn of_groups(groups: impl IntoIterator<Item = Group>) -> Scoring {
    Scoring::sum_of(groups.into_iter().map(Member::Group).collect())
}

#[test]
fn each_way_of_aggregating() {
    use Aggregate::*;
    let ways = [Sum, Min, Max, Average, Product, AllOrNothing];
    let score = |way| total(&of_groups([Group::of_cases("g", way, 60.0, &["ac", "0.5", "0.2"])]));
    assert_eq!(ways.map(score), [34.0, 12.0, 60.0, 34.0, 6.0, 0.0]);
    assert_eq!(total(&of_groups([Group::of_cases("g", Sum, 100.0, &["ac"; 7])])), 100.0);
}

#[test]
fn a_failure_blocks_every_group_that_leads_to_it() {
    let group = |name, case, points, required: &[&str]| Group {
        requires: required.iter().map(ToString::to_string).collect(),
        ..Group::of_cases(name, Aggregate::Min, points, &[case])
    };
    let with = |first| {
        total(&of_groups([
            group("c", "ac", 4.0, &["b"]),
            group("a", first, 1.0, &[]),
            group("b", "ac", 2.0, &["a", "c"]),
            group("d", "ac", 8.0, &[]),
        ]))
    };
    assert_eq!(["ac", "wa", "0.5"].map(with), [15.0, 8.0, 8.5]);
}

#[test]
fn a_legacy_group_scores_only_if_its_grader_accepts_it() {
    let score = |(accepts, stops_at_failure)| {
        let grader = Some(Grader { accepts, stops_at_failure, ignores_sample: false });
        let group = Group::of_cases("g", Aggregate::Sum, 3.0, &["ac", "wa", "ac"]);
        total(&of_groups([Group { grader, ..group }]))
    };
    let graders = [(Accepts::IfAll, false), (Accepts::IfAny, false), (Accepts::Always, true)];
    assert_eq!(graders.map(score), [0.0, 2.0, 1.0]);
}

#[test]
fn only_a_case_that_no_other_group_needs_may_be_skipped() {
    let scoring = of_groups([
        Group::of_cases("a", Aggregate::Min, 1.0, &["own", "shared"]),
        Group::of_cases("b", Aggregate::Min, 1.0, &["shared"]),
        Group::of_cases("c", Aggregate::Sum, 1.0, &["summed"]),
    ]);
    assert_eq!(Vec::from_iter(scoring.skippable_cases().into_keys()), ["own"]);
}

#[test]
fn scores_are_shown_without_spare_digits() {
    assert_eq!([0.0, 100.0, 100.0 / 3.0, 0.001].map(show), ["0", "100", "33.33", "0.001"]);
    assert_eq!(show(99.999), "99.999");
}
