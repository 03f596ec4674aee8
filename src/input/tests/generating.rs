use std::collections::BTreeSet;

use super::{SPECS, inputs, numbers, spec};
use crate::input::{Generator, InputSpec, Scale};

fn largest(spec: &InputSpec, index: u64) -> String {
    String::from_utf8(Generator::new(spec).generate(3, index, Scale::LARGEST).unwrap()).unwrap()
}

#[test]
fn what_is_generated_is_valid_and_varied() {
    for text in SPECS {
        let spec = spec(&text.replace("10^5", "10^3").replace("2e5", "2e3"));
        let all = inputs(&spec, 7, 90);
        for input in all.iter().chain([&largest(&spec, 0)]) {
            assert_eq!(spec.validate(input.as_bytes()), Ok(()), "{text}\n{input}");
        }
        assert!(BTreeSet::from_iter(&all).len() > 45, "{text}");
    }
}

#[test]
fn the_seed_decides() {
    let spec = spec(SPECS[5]);
    assert_eq!(inputs(&spec, 1, 40), inputs(&spec, 1, 40));
    assert_ne!(inputs(&spec, 1, 40), inputs(&spec, 2, 40));
}

#[test]
fn arrays_start_tiny_and_go_on_to_the_hard_cases() {
    let spec = spec(SPECS[0]);
    let rows: Vec<Vec<i64>> =
        inputs(&spec, 1, 900).iter().map(|input| numbers(input).remove(1)).collect();
    assert!(rows[..5].iter().all(|row| row.len() == 1 && row[0].abs() <= 3));
    let some = |test: fn(&Vec<i64>) -> bool| rows.iter().filter(|row| row.len() > 5).any(test);
    assert!(some(|row| row.iter().all(|&value| value == 1_000_000_000)));
    assert!(some(|row| row.contains(&-1_000_000_000) && row.contains(&1_000_000_000)));
    assert!(some(|row| row.contains(&((1 << 29) - 1))));
    assert!(some(|row| row
        .iter()
        .any(|&value| value > 1_000_000 && value.isqrt().pow(2) == value && value % 2 == 1)));
    assert!(
        some(|row| row.is_sorted_by(|a, b| a < b)) && some(|row| row.is_sorted_by(|a, b| a > b))
    );
    assert!(some(|row| row[0] > 999 && BTreeSet::from_iter(row).len() == 3));
    assert!((0..3).any(|index| largest(&spec, index).starts_with("200000 ")));
}

#[test]
fn trees_and_graphs_take_every_shape() {
    let degrees = |rows: &[Vec<i64>]| {
        let ends = rows[1..].concat();
        (1..=rows[0][0])
            .map(|vertex| ends.iter().filter(|&&end| end == vertex).count())
            .collect::<Vec<_>>()
    };
    let all = |text: &str| {
        inputs(&spec(text), 1, 450)
            .into_iter()
            .map(|input| numbers(&input))
            .filter(|rows| (8..60).contains(&rows[0][0]))
    };
    let widest: Vec<_> = all(SPECS[7])
        .map(|rows| (degrees(&rows).into_iter().max().unwrap(), rows.len() - 1))
        .collect();
    assert!(
        widest.iter().any(|&(degree, _)| degree == 2)
            && widest.iter().any(|&(degree, edges)| degree == edges)
    );

    let graphs: Vec<_> = all(&SPECS[5].replace(", connected", "")).collect();
    assert!(graphs.iter().any(|rows| rows[0][1] == rows[0][0] * (rows[0][0] - 1) / 2));
    assert!(graphs.iter().any(|rows| rows[0][1] > 3 && degrees(rows).contains(&0)));
}

#[test]
fn strings_are_periodic_or_mirrored_at_times() {
    let words = inputs(&spec("S\n12 <= |S| <= 99\nS in [a-z]"), 1, 200);
    let varied = || {
        words
            .iter()
            .map(|word| word.trim().as_bytes())
            .filter(|word| BTreeSet::from_iter(*word).len() > 2)
    };
    assert!(varied().any(|word| word[3..] == word[..word.len() - 3]));
    assert!(varied().any(|word| word.iter().eq(word.iter().rev())));
}

#[test]
fn the_largest_inputs_use_up_a_sum_in_one_test_or_in_many() {
    let spec = spec(&SPECS[13].replace("2*10^5", "3000").replace("10^4", "100"));
    let shapes: BTreeSet<(i64, i64)> = (0..30)
        .map(|index| numbers(&largest(&spec, index)))
        .map(|rows| (rows[0][0], rows[1..].iter().step_by(2).map(|row| row[0]).sum()))
        .collect();
    assert!(shapes.contains(&(1, 3000)) && shapes.contains(&(100, 3000)), "{shapes:?}");
}

#[test]
fn a_spec_that_allows_nothing_gives_nothing() {
    for text in [
        "N\n5 <= N <= 4",
        "N\nA_1 ... A_N\nN = 10^12\n1 <= A_i <= 2",
        "A B\n1 <= A, B <= 9\nA*B = 83",
    ] {
        assert_eq!(Generator::new(&spec(text)).generate(1, 0, Scale::searching(0)), None, "{text}");
    }
}

#[test]
fn variations_keep_some_columns_of_their_template() {
    let template = "4\n11 22 33 44\n55 66 77 88\n";
    let spec = spec("N\nA_1 ... A_N\nB_1 ... B_N\n1 <= N <= 9\n1 <= A_i, B_i <= 99");
    let generator = Generator::new(&spec).with_templates(&[template.as_bytes()]);
    let all: Vec<_> = (0..60)
        .map(|index| {
            String::from_utf8(generator.generate(1, index, Scale::searching(index)).unwrap())
                .unwrap()
        })
        .collect();
    for row in ["11 22 33 44", "55 66 77 88"] {
        assert!(all.iter().any(|input| input.contains(row) && input != template));
    }
}

#[test]
fn a_sum_may_name_single_elements() {
    let steps = spec("N\nA_1 ... A_N\n1 <= N, A_i <= 4\nsum of |A_i - A_{i-1}| <= 3");
    assert!(steps.validate(b"3\n1 4 1\n").is_err());
    for input in inputs(&steps, 1, 20) {
        let row = &numbers(&input)[1];
        assert!(row.windows(2).map(|two| (two[0] - two[1]).abs()).sum::<i64>() <= 3, "{input}");
    }
}

#[test]
fn an_input_that_would_be_misread_is_never_generated() {
    let texts = [
        "S/T\nS, T in [a/]\n2 <= |S|, |T| <= 3",
        "S N\nS in [a]\n0 <= |S| <= 1\n1 <= N <= 9",
        "query\nquery:\nx\nquery:\ny\n1 <= x <= 5\n1 <= y <= 9",
    ];
    for spec in texts.map(spec) {
        for input in inputs(&spec, 1, 40) {
            assert_eq!(spec.validate(input.as_bytes()), Ok(()), "{spec}\n{input}");
        }
    }
}
