//! Rules that are easy to misread. Each must be kept by the validator and by the generator.

use crate::input::Generator;
use crate::input::tests::{inputs, spec};
use crate::statement::{SpecError, read_spec};

const ROW: &str = "N\nA_1 ... A_N\n1 <= N <= 6\n";
const EDGES: &str = "N M\nu_1 v_1\n:\nu_M v_M\n2 <= N <= 6\n1 <= M <= 5\n1 <= u_i, v_i <= N\n";
const STRINGS: &str = "S\nT\n1 <= |S|, |T| <= 3\nS, T in [abc]\n";

/// A layout, a rule, an input that keeps it, and one that does not.
const RULES: [(&str, &str, &str, &str); 22] = [
    (EDGES, "The graph is undirected and acyclic", "3 2\n2 1\n1 3", "3 3\n1 2\n2 3\n1 3"),
    (EDGES, "The graph has no self-loops", "2 2\n1 2\n1 2", "2 1\n1 1"),
    (ROW, "A is a permutation of 0..N-1", "2\n1 0", "2\n1 2"),
    (ROW, "1 <= A_i <= 99\nA_i <= 5 for i >= 3", "3\n9 9 5", "3\n1 1 6"),
    (ROW, "0 <= A_i <= 3\nA_i >= 1 (2<=i<=N-1)", "3\n0 1 0", "3\n1 0 1"),
    (ROW, "0 <= A_i <= 9\nA_i < A_{i+1} (2 <= i < N)", "3\n5 1 2", "3\n0 2 1"),
    (ROW, "A_i = -1 or 1 <= A_i <= N", "2\n-1 2", "2\n0 2"),
    (ROW, "1 <= A_i <= 9\nA is sorted in decreasing order", "2\n5 3", "2\n3 5"),
    (ROW, "1 <= A_i <= 10^9\nA_i is a multiple of 100", "1\n300", "1\n350"),
    (ROW, "1 <= A_i <= 9\nA_1 + ... + A_N is odd", "2\n1 2", "2\n1 3"),
    (ROW, "0 <= A_i <= 9\nN <= sum of A", "2\n0 2", "2\n0 1"),
    (ROW, "1 <= A_1 < ... < A_N = 99", "2\n5 99", "2\n5 98"),
    ("N\n2 <= N <= 12\n", "N is even or prime", "4", "9"),
    ("N K\n2 <= N <= 9\n", "N/2 <= K <= N", "7 4", "7 3"),
    ("N K\n2 <= N <= 9\n", "floor(N/2) <= K <= N", "7 3", "7 2"),
    ("N K\n3 <= N <= 9\n", "1 <= K < N/2", "7 3", "6 3"),
    ("t x\n1 <= t <= 2\n1 <= x <= 10^9\n", "If t = 1, then x <= 5", "2 6", "1 6"),
    ("a b c d\n1 <= a, b, c, d <= 2\n", "(a, b) != (c, d)", "1 1 1 2", "1 2 1 2"),
    ("S\n1 <= |S| <= 5\n", "S in [^a]", "b^", "ba"),
    (STRINGS, "S and T are distinct", "ab\nba", "ab\nab"),
    (STRINGS, "S and T have the same length", "ab\nba", "ab\na"),
    (STRINGS, "S contains at least one `c`", "ac\na", "ab\nc"),
];

#[test]
fn each_rule_is_kept_and_read_back() {
    for (layout, rule, valid, invalid) in RULES {
        let original = spec(&format!("{layout}{rule}"));
        let again = spec(&original.to_string());
        assert!(!original.is_guessed(), "{original}");
        for spec in [&original, &again] {
            assert_eq!(spec.validate(valid.as_bytes()), Ok(()), "{spec}");
            assert!(spec.validate(invalid.as_bytes()).is_err(), "{spec}");
        }
        for input in inputs(&original, 1, 12) {
            assert_eq!(again.validate(input.as_bytes()), Ok(()), "{original}{input}");
        }
    }
}

#[test]
fn a_range_that_leaves_no_element_out_is_no_condition() {
    let worded =
        spec(&format!("{ROW}1 <= A_i <= 9 (1 <= i <= N)\nA_i <= A_{{i+1}} for i = 1, ..., N-1"));
    assert_eq!(worded, spec(&format!("{ROW}1 <= A_i <= 9\nA is sorted")));
}

#[test]
fn no_word_of_a_rule_is_skipped() {
    for rule in [
        "A_i <= 5 mostly",
        "A is distinct (but for one)",
        "A is sorted by size",
        "N is odd unless small",
    ] {
        let error = read_spec(format!("{ROW}{rule}").as_bytes(), &[]);
        assert!(matches!(error, Err(SpecError::Spec(mistake)) if mistake.line == 4), "{rule}");
    }
}

#[test]
fn a_pasted_power_is_reported_and_a_plain_number_is_not() {
    assert_eq!(spec("n\n1≤n≤2⋅105").remarks.doubts, ["`105` is read as 10^5"]);
    assert_eq!(spec("n\n1≤n≤105").to_string(), "n\n\n1 <= n <= 105\n");
}

#[test]
fn a_comment_may_be_in_any_encoding() {
    assert_eq!(read_spec(b"# caf\xe9\nN\nN = 1", &[]), Ok(spec("N\nN = 1")));
}

#[test]
fn a_size_that_no_input_comes_near_is_reported() {
    let rows = "N\nl_1 r_1\n:\nl_N r_N\n1 <= N <= 5000\n1 <= l_i <= r_i <= 10^5\n";
    assert_eq!(Generator::new(&spec(rows)).unreached(1), [""; 0]);
    let unreached =
        Generator::new(&spec(&format!("{rows}l_i < l_{{i+1}}\nr_i < r_{{i+1}}"))).unreached(1);
    assert!(
        matches!(&unreached[..], [only] if only.starts_with("N may be 5000, but")),
        "{unreached:?}"
    );
}
