//! Rules that are easy to misread. Each must be kept by the validator and by the generator.

use crate::input::Generator;
use crate::input::tests::{inputs, spec};
use crate::statement::{SpecError, read_spec};

const ROW: &str = "N\nA_1 ... A_N\n1 <= N <= 6\n";
const EDGES: &str = "N M\nu_1 v_1\n:\nu_M v_M\n2 <= N <= 6\n1 <= M <= 5\n1 <= u_i, v_i <= N\n";
const STRINGS: &str = "S\nT\n1 <= |S|, |T| <= 3\nS, T in [abc]\n";

const TWO_ROWS: &str = "N\nA_1 ... A_N\nB_1 ... B_N\n1 <= N <= 4\n1 <= A_i, B_i <= 8\n";
const GRID: &str = "N\nS_{1,1}...S_{1,N}\n:\nS_{N,1}...S_{N,N}\n2 <= N <= 5\nS in [ab-]\n";
const POINTS: &str = "N\nx_1 y_1\n:\nx_N y_N\n3 <= N <= 40\n-999 <= x_i, y_i <= 999\n";
const QUERIES: &str = "Q\nquery_1\n:\nquery_Q\nquery:\n1 x\nquery:\n2\n1 <= Q <= 9\n1 <= x <= 5\n";
const SMALL: &str = "N\nA_1 ... A_N\n2 <= N <= 6\n0 <= A_i <= 2\n";

/// A layout, a rule, an input that keeps it, and one that does not.
const RULES: [(&str, &str, &str, &str); 54] = [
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
    (STRINGS, "S does not end with `c`", "cb\nc", "bc\na"),
    (STRINGS, "The first letter of S is `b`", "ba\na", "ab\nb"),
    (STRINGS, "S_i != S_j", "abc\naa", "aba\na"),
    (STRINGS, "T has at most 1 `a`", "aa\nab", "b\naba"),
    ("K\nS\n1 <= K <= 3\n|S| = 2K\nS in [ab]\n", "S has exactly K `a`", "2\nabba", "2\nabbb"),
    (GRID, "S_{i,i} is `-`\nS_{i,j} is `a` or `b` for i != j", "2\n-a\nb-", "2\n--\nb-"),
    (GRID, "S_{1,1} and S_{N,N} are `a`", "2\nab\nba", "2\nab\nab"),
    (GRID, "S_{i,1} is `b`", "2\nba\nb-", "2\nbb\nab"),
    (GRID, "S_{i,j} = S_{j,i}", "2\nab\nb-", "2\nab\nab"),
    (GRID, "There are exactly two pairs (i, j) with S_{i,j} = `a`", "2\nab\nba", "2\nab\nbb"),
    (TWO_ROWS, "A is distinct\nB is distinct\nA_i != B_j", "2\n1 2\n3 4", "2\n1 2\n3 1"),
    (
        "N\nl_1 r_1\n:\nl_N r_N\n3 <= N <= 30\n",
        "1 <= l_i < r_i <= 2N\nl is increasing\nr is increasing\nl_i != r_j",
        "3\n1 3\n2 4\n5 6",
        "3\n1 3\n3 4\n5 6",
    ),
    (POINTS, "(x_i, y_i) != (y_j, x_j)", "3\n1 2\n1 3\n2 3", "3\n1 2\n1 3\n2 1"),
    (
        POINTS,
        "x y is a convex polygon in counterclockwise order",
        "3\n0 0\n1 0\n0 1",
        "3\n0 0\n0 1\n1 0",
    ),
    (
        POINTS,
        "x y is a convex polygon in clockwise order",
        "3\n0 0\n0 1\n1 0",
        "5\n0 3\n2 -2\n-3 1\n3 1\n-2 -2",
    ),
    (EDGES, "u v has a directed path from 1 to N", "3 2\n2 3\n1 2", "3 2\n3 2\n1 2"),
    (EDGES, "u v is simple\nu v has a path from 1 to N", "3 2\n3 2\n1 2", "3 1\n1 2"),
    (QUERIES, "There is at least one query of type 2", "2\n1 4\n2", "1\n1 4"),
    (QUERIES, "The number of queries of the first type is at most 1", "2\n1 4\n2", "2\n1 4\n1 1"),
    (SMALL, "Not all of A_1, ..., A_N are equal", "3\n1 1 2", "3\n1 1 1"),
    (SMALL, "A_i = 0 for exactly 2 indices i", "3\n0 1 0", "3\n0 0 0"),
    (SMALL, "Each of 0, ..., 2 appears at least once in A", "4\n2 0 1 1", "4\n2 0 0 2"),
    (SMALL, "A has at least one odd number", "2\n0 1", "2\n0 2"),
    (
        "N\nL_1 ... L_N\ns t\n1 <= s <= N <= 3\n1 <= L_i <= 4\n",
        "1 <= t <= L_s",
        "2\n1 3\n2 3",
        "2\n1 3\n1 3",
    ),
    ("S\nS in [ab]\n", "S is a 3-character string", "aba", "ab"),
    ("S\n2 <= |S| <= 5\nS in [abc]\n", "S ends with `ab`", "cab", "abb"),
    (SMALL, "There exists i such that A_i = 2", "2\n0 2", "2\n0 1"),
    ("N\n", "0 <= N < 10^50", "0", "07"),
    (SMALL, "A_1 and A_N are 0", "3\n0 1 0", "3\n0 0 1"),
    (SMALL, "\\sum_{i=1}^{N} A_i is even", "2\n1 1", "2\n1 2"),
    ("a b c\n1 <= a, b, c <= 2\n", "Not all of a, b and c are the same", "1 1 2", "2 2 2"),
    ("a b\n1 <= a, b <= 99\n", "a and b are coprime", "4 9", "6 9"),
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
fn a_huge_bound_is_kept_to_the_last_digit() {
    let padded = |head: &str, digit: &str, times: usize| format!("{head}{}", digit.repeat(times));
    for (bound, greatest, next) in [
        ("<= 5*10^40", padded("5", "0", 40), padded("5", "0", 39) + "1"),
        ("<= 2.5e40", padded("25", "0", 39), padded("25", "0", 38) + "1"),
        ("<= 10^100", padded("1", "0", 100), padded("1", "0", 99) + "1"),
        ("< 10^100", padded("", "9", 100), padded("1", "0", 100)),
        ("<= 10^50 - 2", padded("", "9", 49) + "8", padded("", "9", 50)),
        ("< 2^127", i128::MAX.to_string(), (1_u128 << 127).to_string()),
    ] {
        let text = format!("N\n1 <= N {bound}");
        let original = read_spec(text.as_bytes(), &[greatest.as_bytes()]).expect(bound);
        for spec in [&original, &spec(&original.to_string())] {
            assert_eq!(spec.validate(greatest.as_bytes()), Ok(()), "{spec}");
            assert!(spec.validate(next.as_bytes()).is_err() && !spec.is_guessed(), "{spec}");
            for input in inputs(spec, 1, 90) {
                assert!((input.trim().len(), input.trim()) < (next.len(), &next), "{input}");
            }
        }
    }
}

#[test]
fn a_numeral_has_digits() {
    let spec = spec("N\nN is a numeral\n1 <= |N| <= 5");
    assert!(!spec.is_guessed() && spec.to_string().contains("N in [0-9]"), "{spec}");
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
        "A_i + A_j <= 5",
        "N <= min(A_1, ..., A_N)",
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
    assert_eq!(Generator::new(&spec(&format!("{rows}r_i < l_{{i+1}}"))).unreached(1), [""; 0]);
    let unreached =
        Generator::new(&spec(&format!("{rows}l_i > l_{{i+1}}\nr_i > r_{{i+1}}"))).unreached(1);
    assert!(
        matches!(&unreached[..], [only] if only.starts_with("N may be 5000, but")),
        "{unreached:?}"
    );
}
