use proptest::prelude::*;

use super::{SPECS, inputs, numbers, spec};
use crate::input::{Generator, InputSpec, Scale};
use crate::testing::seeded;

fn infer(samples: &[&str]) -> InputSpec {
    InputSpec::infer(&Vec::from_iter(samples.iter().map(|sample| sample.as_bytes()))).unwrap()
}

#[test]
fn two_small_samples_show_the_layout_and_the_rules() {
    let cases: &[([&str; 2], &[&str])] = &[
        (["3 2\n10 40 20\n", "5 5\n7 7 1 90 3\n"], &["N X\nA_1 ... A_N\n", "X <= N"]),
        (["3\n1 2\n3 2\n", "5\n2 1\n1 3\n4 3\n3 5\n"], &["u_{N-1} v_{N-1}", "u v is a tree"]),
        (
            ["3 3\n1 2 50\n3 2 7\n1 3 9\n", "4 3\n2 1 8\n1 3 8\n4 3 1\n"],
            &["u_M v_M a_M", "u v is simple, connected"],
        ),
        (["4\n1 1 2\n", "6\n1 2 2 1 4\n"], &["A_1 ... A_{N-1}", "1 <= A_i <= i"]),
        (["4\n2 4 1 3\n", "5\n3 1 5 2 4\n"], &["A is a permutation"]),
        (
            ["2 3\nS.#\n..G\n", "3 2\n#G\n..\n.S\n"],
            &["S_1\n:\nS_N", "|S_i| = M", "S has one \"G\""],
        ),
        (["2 3\n101\n110\n", "1 4\n1111\n"], &["S in [01]", "|S_i| = M"]),
        (
            ["2\n3\n1 2 3\n1\n9\n", "1\n2\n5 5\n"],
            &["T\ncase_1\n:\ncase_T\n\ncase:\nN\nA_1 ... A_N\n"],
        ),
        (["2\n5 6\n1\n7\n0\n", "3\n1 2 9\n0\n"], &["case ...\n0\n"]),
        (
            ["3 3\n5 6 7\n2 1\n1 2 9\n2 3\n", "4 2\n8 1 3 3\n1 1 4\n2 2\n"],
            &["query:\n1 a b\n\nquery:\n2 c\n"],
        ),
        (["2\n3 4 5 6\n1 9\n", "1\n2 7 8\n"], &["M_1 A_{1,1} ... A_{1,M_1}"]),
        (["2\n3\n010\n5\n11010\n", "3\n2\n10\n1\n1\n4\n0110\n"], &["case:\nN\nS\n", "|S| = N"]),
        (["8\n5 15 30 10 5 45 20 5\n", "9\n35 10 5 60 25 5 90 15 10\n"], &["A_i%5 = 0"]),
        (["3\n-WD\nL-D\nDW-\n", "4\n-LLD\nD-WW\nLW-D\nDDL-\n"], &["S_1\n:\nS_N"]),
        (["(())\n", "()()()\n"], &["S is balanced"]),
        (["2\n0.5 1.25\n", "1\n3.00\n"], &["A has 2 decimal places"]),
    ];
    for (samples, expected) in cases {
        let printed = infer(samples).to_string();
        assert!(expected.iter().all(|part| printed.contains(part)), "{samples:?}\n{printed}");
    }
    assert_eq!(InputSpec::infer(&[b" \n", b""]), None);
}

#[test]
fn guesses_go_beyond_the_samples_by_size_first_and_then_by_magnitude() {
    let spec = infer(&["3\n20 45 31\n", "4\n70 25 60 33\n"]);
    let generator = Generator::new(&spec);
    let input = |index| generator.generate(1, index, Scale::searching(index)).unwrap();
    let first_to_break = |rule: &str| {
        (0..400)
            .find(|&index| {
                spec.guesses_broken_by(&input(index)).iter().any(|broken| broken == rule)
            })
            .unwrap()
    };
    assert!((0..24).all(|index| spec.validate(&input(index)).is_ok()));
    assert!(
        ["N <= 4", "A is distinct", "A_i <= 70"].map(first_to_break).is_sorted_by(|a, b| a < b)
    );
    let largest = |range: std::ops::Range<u64>| {
        range
            .map(|index| {
                numbers(std::str::from_utf8(&input(index)).unwrap())[1].iter().copied().max()
            })
            .max()
            .flatten()
    };
    assert_eq!((largest(0..200), largest(200..600)), (Some(100), Some(1_000_000_000)));
}

#[test]
fn a_validator_shows_how_far_the_guesses_can_go() {
    let truth = spec("N\nA_1 ... A_N\n2 <= N <= 2000\n-1000 <= A_i <= 10^9\nA is sorted");
    let guessed = infer(&["4\n1 20 31 45\n", "5\n5 25 33 60 70\n"]);
    let mut asked = 0;
    let probed = guessed.probed(&mut |input| {
        asked += 1;
        Some(truth.validate(input).is_ok())
    });
    assert_eq!(probed.to_string(), truth.to_string());
    assert!(asked < 50, "{asked}");
}

#[test]
fn a_generators_outputs_give_a_spec_whose_inputs_are_valid() {
    for at in [0, 2, 5, 7, 12, 13, 23] {
        let truth = spec(SPECS[at]);
        let outputs = inputs(&truth, 1, 48);
        let inferred = infer(&Vec::from_iter(outputs.iter().map(String::as_str)));
        for input in inputs(&inferred, 2, 24) {
            assert_eq!(truth.validate(input.as_bytes()), Ok(()), "{truth}\n{inferred}\n{input}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_samples_keep_the_spec_that_is_inferred_and_printed(
        samples in prop::collection::vec("(([0-3]|[0-3]|[0-4]|-7|ab|#\\.|007|1\\.5|99999999999999999999999)[ \n]){1,14}", 1..4),
    ) {
        let samples: Vec<&[u8]> = samples.iter().map(|sample| sample.as_bytes()).collect();
        let spec = InputSpec::infer(&samples).unwrap();
        let again = crate::statement::read_spec(spec.to_string().as_bytes(), &samples);
        prop_assert!(again.is_ok(), "{spec}\n{again:?}");
    }
}

#[test]
fn positions_letters_and_loose_decimals_are_learnt_from_samples() {
    for (samples, rule) in [
        (["atcoder\n3\n", "ab\n2\n", "abcdefghij\n1\n"], "X <= |S|"),
        (["2\natcoder\n", "1\nab\n", "9\nabcdefghij\n"], "X <= |S|"),
        (["RNBQKBNR\n", "KRRBBNNQ\n", "BRKRBQNN\n"], "S has 2 \"R\""),
        (["1.5\n", ".25\n", "1e-3\n"], "0.001 <= X <= 1.500"),
    ] {
        let printed = InputSpec::infer(&samples.map(str::as_bytes)).unwrap().to_string();
        assert!(printed.contains(rule), "{printed}");
    }
}

#[test]
fn an_order_is_kept_only_where_problems_tend_to_demand_it() {
    for (samples, firm) in [
        (["1 4\n", "7 90\n"], &["X <= Y"][..]),
        (["1 4\n", "7 7\n"], &[]),
        (["3\n3 8\n3 18\n1 1000\n", "1\n1 2\n"], &["a_i <= b_i"]),
        (["2\n2 4\n", "3\n0 1 9\n"], &["A is sorted", "A is distinct"]),
        (["3\n2 4 4\n", "4\n0 1 1 9\n"], &[]),
    ] {
        assert_eq!(infer(&samples).firm_guesses(), firm, "{samples:?}");
    }
}
