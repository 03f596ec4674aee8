use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::*;

/// Rounds of two loads on a machine whose speed wanders, with noise and a stall now and then.
fn rounds(random: &mut Random, count: usize, speed: f64, costs: [f64; 2]) -> [Vec<f64>; 2] {
    let pace: Vec<f64> = (0..count).map(|_| speed * random.random_range(0.8..1.25)).collect();
    costs.map(|cost| {
        let noisy = |pace: &f64| {
            let stall = if random.random_bool(0.05) { 3.0 } else { 1.0 };
            cost * pace * stall * random.random_range(0.94..1.06)
        };
        pace.iter().map(noisy).collect()
    })
}

/// In how many of 400 made-up runs `holds` is true.
fn times_in_400(mut holds: impl FnMut(&mut Random) -> bool) -> usize {
    let mut random = Random::seed_from_u64(2009);
    (0..400).filter(|_| holds(&mut random)).count()
}

#[test]
fn the_interval_of_a_median_is_the_textbooks() {
    assert_eq!(
        [5, 6, 9, 20, 100].map(outside_interval),
        [None, Some(0), Some(1), Some(5), Some(39)]
    );
    assert!((4890..4910).contains(&outside_interval(10_000).unwrap()));
    assert_eq!(estimate((1..=20).map(f64::from)), Estimate { value: 10.5, low: 6.0, high: 15.0 });
    assert_eq!(spread(&[3.0, 4.0, 5.0, 400.0, 1.0]), 0.25);
}

#[test]
fn the_interval_holds_the_true_ratio_19_times_in_20() {
    for count in [3, 5, 6, 15, 60] {
        let held = times_in_400(|random| {
            let [slow, fast] = rounds(random, count, 1.0, [3.0, 2.0]);
            let ratio = paired_ratio(&slow, &fast);
            (ratio.low..=ratio.high).contains(&1.5)
        });
        assert!(held >= 370, "{held} with {count} rounds");
    }
}

#[test]
fn a_quarter_more_is_slower_and_a_copy_or_one_percent_is_not() {
    let called_slower = |cost, count| {
        times_in_400(|random| {
            let [this, that] = rounds(random, count, 1.0, [cost, 1.0]);
            paired_ratio(&this, &that).is_slower()
        })
    };
    assert!(called_slower(1.25, 20) >= 390);
    assert!(called_slower(1.0, 20) <= 4);
    assert_eq!(called_slower(1.01, 400), 0);
}

#[test]
fn drift_is_no_regression_and_hides_none() {
    let flagged = |speed, cost| {
        times_in_400(|random| {
            let ([then, load_then], [now, load_now]) =
                (rounds(random, 30, 1.0, [1.0; 2]), rounds(random, 30, speed, [cost, 1.0]));
            shift(
                &Calibrated { times: &then, load: &load_then, startup: &[] },
                &Calibrated { times: &now, load: &load_now, startup: &[] },
            )
            .0
            .is_slower()
        })
    };
    assert_eq!(flagged(1.25, 1.0), 0);
    assert!(flagged(0.8, 1.4) >= 390);
}

#[test]
fn a_slowdown_that_an_empty_process_shares_is_noise() {
    let (steady, slower) = (&[1.0; 9][..], &[4.0; 9][..]);
    let before = Calibrated { times: steady, load: steady, startup: steady };
    let with = |startup| shift(&before, &Calibrated { times: slower, load: steady, startup }).0;
    assert_eq!(with(slower), Estimate { value: 4.0, low: 0.5, high: 4.0 });
    assert!(with(steady).is_slower());
}
