use proptest::prelude::*;

use crate::input::tests::{SPECS, inputs, spec};
use crate::input::{Generator, Scale};
use crate::statement::{SpecError, read_spec};
use crate::testing::seeded;

fn mistake(text: &str) -> String {
    match read_spec(text.as_bytes(), &[]) {
        Err(SpecError::Spec(mistake)) => mistake.to_string(),
        other => panic!("{text}\n{other:?}"),
    }
}

#[test]
fn what_is_printed_is_read_back() {
    for text in SPECS {
        let (original, printed) = (spec(text), spec(text).to_string());
        let again = spec(&printed);
        assert!(!original.is_guessed() && !again.is_guessed(), "{printed}");
        assert_eq!(again.to_string(), printed);
        for (from, to) in [(&original, &again), (&again, &original)] {
            for input in inputs(from, 1, 30) {
                assert_eq!(to.validate(input.as_bytes()), Ok(()), "{printed}\n{input}");
            }
        }
    }
}

#[test]
fn an_element_is_not_taken_for_a_name_with_the_same_letters() {
    let spec = spec("N ci\nc_1 ... c_N\nN = 1\nci = 5\nc_i = 7");
    assert_eq!(spec.validate(b"1 5\n7\n"), Ok(()));
}

#[test]
fn a_name_after_a_range_is_not_taken_for_its_last_element() {
    for (layout, input) in [("a_1 ... a_N ans", "2\n1 1 9\n"), ("a_1\n:\na_N\nans", "2\n1\n1\n9\n")]
    {
        let spec = spec(&format!("N\n{layout}\nN = 2\na_i = 1\nans = 9"));
        assert_eq!(spec.validate(input.as_bytes()), Ok(()));
    }
}

#[test]
fn what_follows_an_ellipsis_in_a_rule_is_kept() {
    let spec = spec("N\nA_1 ... A_N\nN = 2\n1 <= A_1 < A_2 < ... A_N <= 9");
    assert_eq!(spec.validate(b"2\n1 9\n"), Ok(()));
    assert!(spec.without_guesses().validate(b"2\n1 10\n").is_err());
}

#[test]
fn a_graph_with_no_bounds_has_the_vertices_that_its_edges_name() {
    let spec = spec("M\nu_1 v_1\n:\nu_M v_M\nu v is connected").without_guesses();
    assert_eq!(spec.validate(b"3\n1 2\n2 3\n3 1\n"), Ok(()));
    assert!(spec.validate(b"2\n1 2\n3 4\n").is_err());
}

#[test]
fn a_subscript_is_not_taken_for_a_value_of_the_same_name() {
    let spec = spec("N i\np_1 ... p_N\nN = 2\ni = 9\np_i = i");
    assert_eq!(spec.validate(b"2 9\n1 2\n"), Ok(()));
}

#[test]
fn words_that_look_like_notation_are_read_back() {
    let texts = [
        "S\nS in {\"(i<\", \"a\"}",
        "S\nS in {`a\"b'c`, \"d\"}",
        "case ...\n\"+1\"\ncase:\nN",
        "x_1,y_1 A_B,z p_{1}-2",
        "N/a_1 ... a_N",
        "N\nquery_1\nx_1\n:\nquery_N\nx_N\nquery:\n1 a\nquery:\n2 b",
    ];
    for text in texts {
        let printed = spec(text).to_string();
        assert_eq!(spec(&printed).layout, spec(text).layout, "{printed}");
    }
}

#[test]
fn pasted_spellings_mean_the_plain_one() {
    let plain = spec("N K\nA_1 ... A_N\n1 <= K <= N <= 200000\n-1000000000 <= A_i <= 10^9");
    let pasted = [
        "Input\n$N$ $K$\n$A_1$ $A_2$ $\\ldots$ $A_N$\nConstraints\n- $1 \\leq K \\leq N \\leq 2 \\times 10^5$\n- $-10^9 \\le A_i \\le 10^{9}$ $(1 \\le i \\le N)$\n- All values in input are integers.",
        "N\u{3000}K\nA1 A2 … AN\n・1≦K≦N≦2×10⁵\n• −10^9 ≤ A_i ≤ 1,000,000,000",
        "\u{feff}# a comment\r\nN\\ K\r\nA[1] A[2] .. A[N]\r\nK >= 1, N >= K\r\nN is at most 2e5\r\nA_i is an integer between -1e9 and 1e9 (inclusive).\r\n",
    ];
    for text in pasted {
        assert_eq!(spec(text).to_string(), plain.to_string(), "{text}");
    }
    let wide: Vec<u8> = "\u{feff}N K\nA_1 ... A_N\n1 ≤ K ≤ N ≤ 200000\n−10^9 ≤ A_i ≤ 10^9"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(read_spec(&wide, &[]), Ok(plain));
}

#[test]
fn sentences_are_read_as_statements_word_them() {
    let pairs = [
        ("length\nlength is an integer between 1 and 9", "length\n1 <= length <= 9"),
        (
            "sum checksum\nsum is at most 9\nchecksum is between 1 and 9",
            "sum checksum\nsum <= 9\n1 <= checksum <= 9",
        ),
        (
            "N\nS\nS is a string of length N consisting of lowercase English letters.",
            "N\nS\n|S| = N\nS in [a-z]",
        ),
        (
            "S\nS consists of `0` and `1`.\nThe length of S is between 1 and 9.",
            "S\nS in [01]\n1 <= |S| <= 9",
        ),
        ("N\nc_1c_2...c_N\nc_i is # or .", "N\nc\n|c| = N\nc in [#.]"),
        ("N\nc_1c_2...c_N\n1 <= c_i <= 3", "N\nc\n|c| = N\nc in [123]"),
        ("N\nA_1 ... A_N\nA_i != A_j (i != j)", "N\nA_1 ... A_N\nA is distinct"),
        (
            "N\nA_1 ... A_N\nA_1, A_2, ..., A_N are pairwise distinct.",
            "N\nA_1 ... A_N\nA is distinct",
        ),
        ("N\nA_1 ... A_N\nA_i >= A_{i+1}", "N\nA_1 ... A_N\nA is non-increasing"),
        (
            "N\nP_1 ... P_N\nP is a permutation of (1, 2, ..., N).",
            "N\nP_1 ... P_N\nP is a permutation",
        ),
        (
            "N\nx_1 y_1\n:\nx_N y_N\n(x_i, y_i) != (x_j, y_j) if i != j",
            "N\nx_1 y_1\n:\nx_N y_N\nx y is distinct",
        ),
        (
            "N\nu_1 v_1\n:\nu_{N-1} v_{N-1}\nThe given graph is a tree.",
            "N\nu_1 v_1\n:\nu_{N-1} v_{N-1}\nu v is a tree",
        ),
        (
            "M\na_1 b_1\n:\na_M b_M\n\\{a_i, b_i\\} \\neq \\{a_j, b_j\\} (i \\neq j)",
            "M\na_1 b_1\n:\na_M b_M\na b is simple",
        ),
        (
            "x_1 y_1 x_2 y_2\n0 <= x_i <= y_i <= 9",
            "x1 y1 x2 y2\n0 <= x1 <= y1 <= 9\n0 <= x2 <= y2 <= 9",
        ),
        (
            "T\ncase_1\n:\ncase_T\ncase:\nN\nThe sum of N over all test cases does not exceed 99.",
            "T\ncase_1\n:\ncase_T\ncase:\nN\nsum of N <= 99",
        ),
    ];
    for (worded, plain) in pairs {
        assert_eq!(spec(worded).to_string(), spec(plain).to_string(), "{worded}");
    }
}

#[test]
fn a_line_that_cannot_be_read_is_named_with_its_place() {
    let cases = [
        ("N\nA_1 ... A_M", "line 2, column 1: in the subscript `M`: `M` is not in the layout"),
        ("Num\n1 ≤ Nun ≤ 9", "line 2, column 5: `Nun` is not in the layout; did you mean `Num`?"),
        ("N\n1 <= N <= 10^", "line 2, column 14: expected a number or a name"),
        (
            "N\nN is lucky",
            "line 2, column 6: `lucky` is not a property that is known; put it in quotes if it is a value",
        ),
        ("N\nN is sorted", "line 2, column 6: only a row can be that"),
        ("S\nS in [a-z]\n1 <= S <= 99", "line 3, column 1: S is a string; write its length as |S|"),
        (
            "N\nA_1 ... B_N",
            "line 2, column 5: this `...` needs the first element before it and the last after it, as in `A_1 ... A_N`",
        ),
        ("N\nN <= N[", "line 2, column 7: the subscript of `N` is empty or not closed"),
        (
            "N\nPrint the answer",
            "line 2, column 7: this looks like a sentence that is no rule; reword it, or put `#` before it",
        ),
        (
            "list\nM\nlist:\na_1\n:",
            "line 3, column 1: `list` goes on to the end of the input, so it must come last",
        ),
        (
            "T\ncase_1\n:\ncase_T\ncase:\na_1\n:",
            "line 7, column 1: this goes on to the end of the input, so it can't repeat",
        ),
        ("N\ncase:\nM", "line 2, column 1: the layout never uses `case`"),
        (
            "case\ncase:\nN\ncase",
            "line 2, column 1: `case` holds itself, or parts nest over 12 deep",
        ),
        (
            "N\nA_1 ... A_N\nB_1 ... B_N\nA_i < B_j",
            "line 4, column 1: these values are in different ranges, so they can't be compared",
        ),
        ("1 <= N", "line 1, column 1: there is no layout, such as `N` or `A_1 ... A_N`"),
    ];
    for (text, expected) in cases {
        assert_eq!(mistake(text), expected);
    }
}

#[test]
fn a_spec_past_a_limit_is_refused() {
    let cases = [
        ("N ".repeat(40_000), "64 KiB"),
        ("N\n".repeat(1001), "1000 lines"),
        ("a b c d e f\n".repeat(100), "500 names"),
        (format!("N\nN <= {}1{}", "(".repeat(500), ")".repeat(500)), "nested 24 deep"),
        (format!("N\nN <= {}1", "1+".repeat(500)), "64 operands"),
    ];
    for (text, expected) in cases {
        assert!(mistake(&text).contains(expected), "{expected}: {}", mistake(&text));
    }
}

#[test]
fn an_input_that_breaks_a_spec_is_told_where_and_which_rule() {
    let cases = [
        (0, "3 4\n1 2 3\n", "line 1, column 3: K is 4, which breaks `K <= N`"),
        (
            0,
            "3 1\n1 2\n",
            "line 2, column 4: expected A, an integer, but found the end of the line",
        ),
        (0, "1 1\n5\n6\n", "line 3, column 1: expected the end of the input, but found `6`"),
        (2, "3\n1 3\n", "line 2, column 3: p is 3, which breaks `p_i < i`"),
        (3, "2\n0 3 1 3\n", "line 2, column 7: this breaks `a is a permutation`"),
        (5, "3 3\n1 2\n2 3\n2 1\n", "line 4, column 1: this breaks `u v is simple`"),
        (5, "4 3\n1 2\n2 3\n3 1\n", "line 2, column 1: this breaks `u v is connected`"),
        (7, "4\n1 2\n2 3\n1 3\n", "line 4, column 1: this breaks `u v is a tree`"),
        (10, "2\n0 1\n2 0\n", "line 3, column 1: this breaks `d is symmetric`"),
        (12, "1 3\nSGG\n", "line 2, column 1: this breaks `c has one \"G\"`"),
        (12, "1 3\nSG\n", "line 2, column 1: c is `SG`, which breaks `|c_i| = W`"),
        (14, "3 1\n4 1\n", "line 2, column 1: expected a kind of query, but found `4`"),
        (
            18,
            "1\n0.001\n",
            "line 2, column 1: expected p, a number with up to 2 decimal places, but found `0.001`",
        ),
        (21, "2\n1 5\n5 6\n", "line 3, column 1: l is 5, which breaks `r_{i-1} < l_i`"),
        (24, "1 91\nadd\n", "line 1, column 3: P is 91, which breaks `P is prime`"),
        (26, "2 5\n1 3\n", "line 2, column 3: this breaks `sum of A_i = S`"),
    ];
    for (at, input, expected) in cases {
        assert_eq!(spec(SPECS[at]).validate(input.as_bytes()).unwrap_err().to_string(), expected);
    }
    let cycle = spec(SPECS[6]).validate(b"3 3\n0 1 1\n1 2 1\n2 0 1\n");
    assert!(cycle.unwrap_err().cause.contains("acyclic"));
}

#[test]
fn what_has_no_rule_comes_from_the_samples() {
    let samples: [&[u8]; 2] = [b"2 3\r\n0.25\r\n#.#\r\n...\r\n", b"1 2\n1.5\n##\n"];
    let spec =
        read_spec(b"H W\np\nc_{1,1} ... c_{1,W}\n:\nc_{H,1} ... c_{H,W}\n1 <= H, W <= 9", &samples)
            .unwrap();
    assert_eq!(spec.guessed_names(), ["p", "c"]);
    assert!(
        spec.to_string()
            .ends_with("# Guessed rules.\nc in [#.]\n0.25 <= p <= 1.50\np has 2 decimal places\n"),
        "{spec}"
    );
    let error = read_spec(b"N\n1 <= N <= 9", &[b"5\n", b"10\n"]).unwrap_err();
    assert!(matches!(error, SpecError::Sample(1, mistake) if mistake.cause.contains("N <= 9")));
}

#[test]
fn the_other_spacing_does_not_excuse_a_sample_that_breaks_a_rule() {
    for dots in ["...", " ... "] {
        let grid = format!("H W\nc_{{1,1}}{dots}c_{{1,W}}\n:\nc_{{H,1}}{dots}c_{{H,W}}\nc in [.S]");
        let read =
            |rule: &str, sample: &[u8]| read_spec((grid.clone() + rule).as_bytes(), &[sample]);
        assert!(read("", b"2 2\nS.\n.S\n").unwrap().to_string().contains("|c_i| = W"));
        assert!(read("\nc has one S", b"2 2\nS.\n..\n").is_ok());
        assert!(read("\nc has one S", b"2 2\nS.\n.S\n").is_err());
        assert!(dots != "..." || read("\nc has one S", b"2 1\nS\nS\n").is_err());
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    /// A spec with a slip in it is refused, or else is as usable as any other.
    #[test]
    fn a_changed_spec_is_refused_or_works(
        text in prop::sample::select(SPECS),
        place: prop::sample::Index,
        removed in 0_usize..4,
        added in "[ NMi019_{}()|<=.,:*^\n-]{0,2}",
    ) {
        let at = place.index(text.len());
        let changed = format!("{}{added}{}", &text[..at], &text[text.len().min(at + removed)..]);
        if let Ok(spec) = read_spec(changed.as_bytes(), &[]) {
            let again = read_spec(spec.to_string().as_bytes(), &[]);
            prop_assert!(again.is_ok(), "{changed}\n{spec}\n{again:?}");
            if let Some(input) = Generator::new(&spec).generate(1, 10, Scale::searching(10)).filter(|_| !spec.is_guessed()) {
                prop_assert_eq!(again.unwrap().validate(&input), Ok(()), "{}\n{}", changed, spec);
            }
        }
    }
}
