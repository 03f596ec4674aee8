use std::collections::HashSet;

use super::{Constants, Edit, Enumerated, WORST_CASES};
use crate::input::{Generator, InputSpec, Scale};

const ARRAY: &str = "N\nA_1 ... A_N\n";
const TREE: &str = "N\nu_1 v_1\n:\nu_{N-1} v_{N-1}\n1 <= u_i, v_i <= N\nu v is a tree\n";

fn spec(text: &str) -> InputSpec {
    crate::statement::read_spec(text.as_bytes(), &[]).unwrap()
}

/// Every input, if the enumeration says that those are all.
fn all(text: &str) -> Option<Vec<String>> {
    let generator = Generator::new(&spec(text));
    let (mut enumerator, mut inputs) = (generator.enumerate(), Vec::new());
    while inputs.len() < 2000 {
        match enumerator.next() {
            Enumerated::Input(_, input) => inputs.push(String::from_utf8(input).unwrap()),
            Enumerated::Busy => {}
            Enumerated::Complete => return Some(inputs),
            Enumerated::GaveUp => break,
        }
    }
    None
}

#[test]
fn every_input_is_enumerated_once_and_the_smallest_first() {
    assert_eq!(all("X\n-2 <= X <= 3").unwrap(), ["0\n", "1\n", "-1\n", "2\n", "-2\n", "3\n"]);
    for (text, count) in [
        ("A B\n1 <= A < B <= 30", 435),
        (&format!("{ARRAY}1 <= N <= 5\nA is a permutation"), 1 + 2 + 6 + 24 + 120),
        (&format!("{ARRAY}1 <= N <= 3\n0 <= A_i <= 2\nA is sorted"), 3 + 6 + 10),
        ("S\n1 <= |S| <= 4\nS in [abc]", 3 + 9 + 27 + 81),
        // Cayley's 3 trees on 3 vertices, with their edges in 2 orders and 4 directions.
        (&format!("{TREE}2 <= N <= 3"), 2 + 3 * 2 * 4),
    ] {
        let inputs = all(text).unwrap();
        assert_eq!(
            [inputs.len(), HashSet::<&String>::from_iter(&inputs).len()],
            [count; 2],
            "{text}"
        );
    }
    assert_eq!(all("a_1 ...\n0 <= a_i <= 1"), None);
    assert_eq!(all(&format!("{ARRAY}1 <= N <= 300\nA_i = 1")), None);
}

#[test]
fn every_edit_keeps_the_spec() {
    let constants = Constants {
        integers: vec![7, 1_000_003, -5],
        decimals: vec![0.5],
        words: vec![b"abba".into()],
    };
    for text in [
        &format!("{TREE}2 <= N <= 40"),
        &format!("{ARRAY}1 <= N <= 40\nA is a permutation"),
        "T\ncase_1\n:\ncase_T\ncase:\nN p\nS\n1 <= T <= 5\n1 <= N <= 30\n|S| = N\nS in [ab]\n0.00 <= p <= 9.99",
        "Q\nquery_1\n:\nquery_Q\nquery:\n1 x y\nquery:\n2 l r\n1 <= Q <= 30\n|x|, |y| <= 10^18\n1 <= l < r <= Q + 1",
    ] {
        let (spec, mut edited) = (spec(text), 0);
        let generator = Generator::new(&spec);
        for index in 0..400 {
            let scale = Scale::searching(index / 2);
            let (base, _) = generator.draw(1, index, scale).unwrap();
            let nth = index as usize / 5;
            let edits = [
                Edit::Constants(&constants),
                Edit::Ties,
                Edit::Any(&[(3, 9)]),
                Edit::Letter(nth % 4),
                Edit::Worst(nth),
            ];
            if let Some((_, input)) =
                generator.edit(1, index, scale, &base, edits[index as usize % 5])
            {
                assert_eq!(spec.validate(&input), Ok(()), "{text}");
                edited += 1;
            }
        }
        assert!(edited > 60, "{edited} of {text}");
    }
}

#[test]
fn the_worst_cases_have_a_sorted_row_a_path_and_a_large_prime() {
    let shapes = |text: &str| -> Vec<Vec<i128>> {
        let generator = Generator::new(&spec(text));
        let (base, _) = generator.draw(1, 0, Scale::LARGEST).unwrap();
        let shape = |nth| generator.edit(1, 0, Scale::LARGEST, &base, Edit::Worst(nth));
        let numbers = |(_, input)| {
            String::from_utf8(input)
                .unwrap()
                .split_whitespace()
                .map(|it| it.parse().unwrap())
                .collect()
        };
        (0..WORST_CASES).filter_map(shape).map(numbers).collect()
    };
    let rows = shapes(&format!("{ARRAY}N = 500\n1 <= A_i <= 10^9"));
    assert!(rows.iter().any(|row| row[1..].is_sorted_by(|a, b| a < b)));
    assert!(rows.iter().any(|row| row[1] == 999_999_937));
    let path =
        Vec::from_iter([300].into_iter().chain((1..300).flat_map(|vertex| [vertex, vertex + 1])));
    assert!(shapes(&format!("{TREE}N = 300")).contains(&path));
}

#[test]
fn a_graph_keeps_its_edges_while_its_weights_go_to_their_limit() {
    let text = "N\nu_1 v_1 w_1\n:\nu_{N-1} v_{N-1} w_{N-1}\n5 <= N <= 9\n1 <= u_i, v_i <= N\n1 <= w_i <= 10^9\nu v is a tree";
    let generator = Generator::new(&spec(text));
    let (base, _) = generator.draw(1, 0, Scale::medium(0)).unwrap();
    let (pushed, _) = generator.edit(1, 0, Scale::medium(0), &base, Edit::Extremes(0)).unwrap();
    assert_eq!(pushed.numbers[..4], base.numbers[..4]);
    assert!(pushed.numbers[4].iter().all(|&weight| weight == 1_000_000_000));
}

#[test]
fn a_short_string_loses_and_gains_a_letter_at_each_place() {
    let generator = Generator::new(&spec("S\n1 <= |S| <= 5\nS in [0-9]"));
    let base = generator.read(b"57\n").unwrap();
    let edit = |nth| generator.edit(1, 0, Scale::editing(0), &base, Edit::Letter(nth)).unwrap().1;
    assert_eq!(
        (0..9).flat_map(edit).collect::<Vec<_>>(),
        b"7\n5\n057\n507\n570\n957\n597\n579\n07\n"
    );
}
