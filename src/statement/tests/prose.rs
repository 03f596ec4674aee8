//! Statements, each beside the spec that a person would write for it.

use crate::input::InputSpec;
use crate::input::tests::spec;
use crate::statement::wording::Wording;
use crate::statement::{read_spec, read_statement};

fn read(input: &str, samples: &[&[u8]]) -> InputSpec {
    let (legend, rest) = input.split_once("INPUT\n").unwrap_or(("", input));
    let (input, constraints) = rest.split_once("LIMITS\n").unwrap_or((rest, ""));
    read_statement(Wording { legend, input, constraints }, samples).expect(input)
}

/// The lines of a printed spec that are no comments, in an order of their own.
fn lines(spec: &InputSpec) -> Vec<String> {
    let plain = InputSpec { remarks: Default::default(), ..spec.clone() };
    let one = |rule: &crate::input::spec::Rule| {
        InputSpec { rules: vec![rule.clone()], ..plain.clone() }.to_string()
    };
    let mut lines: Vec<String> = plain.rules.iter().map(one).collect();
    lines.sort();
    lines
}

const STATEMENTS: [(&str, &str); 42] = [
    (
        "The first line contains two integers n and k (1 ≤ k ≤ n ≤ 2·105) — the number of jars and of lids.\n\nThe second line contains n distinct integers a1, a2, ..., an ( - 109 ≤ ai ≤ 109), where ai is the label of the i-th jar.",
        "n k\na_1 ... a_n\n1 <= k <= n <= 2e5\n-10^9 <= a_i <= 10^9\na is distinct",
    ),
    (
        "The first line holds the number of test cases $t$ ($1 \\le t \\le 100$). The first line of each test case contains $n$ ($2 \\le n \\le 50$). Each of the next $n-1$ lines contains two integers $u_i$ and $v_i$ ($1 \\le u_i, v_i \\le n$). It is guaranteed that the edges form a tree, and that the sum of $n$ over all test cases does not exceed $500$.",
        "t\ncase_1\n:\ncase_t\ncase:\nn\nu_1 v_1\n:\nu_{n-1} v_{n-1}\n1 <= t <= 100\n2 <= n <= 50\n1 <= u_i, v_i <= n\nu v is a tree\nsum of n <= 500",
    ),
    (
        "The first line has two integers: the number of towns n and the number of roads m (2 ≤ n ≤ 9, 1 ≤ m ≤ 20). Then m lines follow. The i-th of them contains xi, yi (1 ≤ xi, yi ≤ n). No road connects a town to itself. There is at most one road between any two towns. One can get from any town to any other.",
        "n m\nx_1 y_1\n:\nx_m y_m\n2 <= n <= 9\n1 <= m <= 20\n1 <= x_i, y_i <= n\nx_i != y_i\nx y is simple, connected",
    ),
    (
        "The input consists of 4 lines with 4 characters \"w\" or \"b\" each that show the side which is up.",
        "s_1\n:\ns_4\n|s_i| = 4\ns in [bw]",
    ),
    (
        "The only line contains a string s of length n (1 ≤ n ≤ 30), consisting of lowercase Latin letters.",
        "s\n1 <= |s| <= 30\ns in [a-z]",
    ),
    (
        "The first line contains h and w (1 ≤ h, w ≤ 9). Each of the following h lines contains w characters: '.' means grass, and '#' means a wall.",
        "h w\ns_1\n:\ns_h\n|s_i| = w\n1 <= h, w <= 9\ns in [#.]",
    ),
    (
        "The input has several data sets. Each data set is a line with two integers a and b (1 ≤ a, b ≤ 9). The input is terminated by a line with two zeros.",
        "case ...\n0 0\ncase:\na b\n1 <= a, b <= 9",
    ),
    (
        "The first line contains an integer q (1 ≤ q ≤ 9). The next q lines describe the queries.\n- \"1 x\" (1 ≤ x ≤ 5): put x in the box.\n- \"2 l r\" (1 ≤ l ≤ r ≤ 7): count.",
        "q\nquery_1\n:\nquery_q\nquery:\n1 x\nquery:\n2 l r\n1 <= q <= 9\n1 <= x <= 5\n1 <= l <= r <= 7",
    ),
    (
        "The input consists of:\n- One line with an integer $n$ ($1 \\leq n \\leq 9$), the number of cats.\n- One line with $n$ integers $w$ ($0 \\leq w \\leq 5$), their weights.",
        "n\nw_1 ... w_n\n1 <= n <= 9\n0 <= w_i <= 5",
    ),
    (
        "* Line 1: Two space-separated integers: N and M\n\n* Lines 2..N+1: Line i+1 contains one integer: H_i\nLIMITS\n1 <= N, M <= 9\n1 <= H_i <= M",
        "N M\nH_1\n:\nH_N\n1 <= N, M <= 9\n1 <= H_i <= M",
    ),
    (
        "```\nN Q\n\\mathrm{query}_1\n\\vdots\n\\mathrm{query}_Q\n```\nEach query is in one of the following formats:\n```\n1 x\n```\n```\n2 x\n```\nLIMITS\n- 1 ≤ N, Q ≤ 9\n- For a query of type 1, 1 ≤ x ≤ N.\n- For a query of type 2, 0 ≤ x ≤ 99.",
        "N Q\nquery_1\n:\nquery_Q\nquery:\n1 x\nquery:\n2 x'\n1 <= N, Q <= 9\n1 <= x <= N\n0 <= x' <= 99",
    ),
    (
        "You are given a permutation P of length N (1 ≤ N ≤ 8). Choose x (1 ≤ x ≤ 3).\nINPUT\nN\nP_1 ... P_N",
        "N\nP_1 ... P_N\n1 <= N <= 8\nP is a permutation",
    ),
    (
        "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers. Each number is either -1 or between 1 and n.",
        "n\na_1 ... a_n\n1 <= n <= 9\na_i is -1 or between 1 and n",
    ),
    (
        "The streets are one-way.\nINPUT\nThe first line contains n, m (2 ≤ n, m ≤ 9). The next m lines contain integers u, v (1 ≤ u, v ≤ n). The graph has no multiple edges.",
        "n m\nu_1 v_1\n:\nu_m v_m\n2 <= n, m <= 9\n1 <= u_i, v_i <= n\nu v is distinct",
    ),
    (
        "The herd has N cows (1 ≤ N ≤ 9) and K pails (2 ≤ K ≤ 5).\nINPUT\nThe first line contains N and K.",
        "N K\n1 <= N <= 9\n2 <= K <= 5",
    ),
    (
        "The first line has an integer 1 ≤ n ≤ 9, the number of days. The next line has n integers 0 ≤ r_j ≤ 15, the rain. The last line has a number k with 2 ≤ k ≤ 4.",
        "n\nr_1 ... r_n\nk\n1 <= n <= 9\n0 <= r_i <= 15\n2 <= k <= 4",
    ),
    (
        "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers f(1), ..., f(n) (1 ≤ f(i) ≤ n) — the old permutation.",
        "n\nf_1 ... f_n\n1 <= n <= 9\n1 <= f_i <= n\nf is a permutation",
    ),
    (
        "N M\nA_1 ... A_N\nB_1 ... B_M\nLIMITS\n1 ≤ N, M ≤ 4\n1 ≤ A_i, B_j ≤ 9\nA_1, ..., A_N, B_1, ..., B_M are distinct.",
        "N M\nA_1 ... A_N\nB_1 ... B_M\n1 <= N, M <= 4\n1 <= A_i, B_i <= 9\nA is distinct\nB is distinct\nA_i != B_j",
    ),
    (
        "N\nl_1 r_1\n:\nl_N r_N\nLIMITS\n1 ≤ N ≤ 4\n0 < l_1 < r_1 < l_2 < ... < l_N < r_N < 99",
        "N\nl_1 r_1\n:\nl_N r_N\n1 <= N <= 4\n0 < l_i < r_i < 99\nr_i < l_{i+1}\nl is increasing",
    ),
    (
        "The input is in the following format, where test_i denotes the i-th test case:\n\nT\ntest_1\n:\ntest_T\n\nEach test case is in the following format:\n\nN\nLIMITS\n1 ≤ T, N ≤ 9",
        "T\ntest_1\n:\ntest_T\ntest:\nN\n1 <= T, N <= 9",
    ),
    (
        "The first line has n and m (2 ≤ n, m ≤ 9). Then there are m lines. Each line has two integers a and b (1 ≤ a, b ≤ n). All lanes are one-way lanes. You can assume that it is possible to get from inn 1 to inn n.",
        "n m\na_1 b_1\n:\na_m b_m\n2 <= n, m <= 9\n1 <= a_i, b_i <= n\na b has a directed path from 1 to n",
    ),
    (
        "The only line has a string of length n. Each character is one of a–z.\nLIMITS\n1 ≤ n ≤ 9",
        "s\n1 <= |s| <= 9\ns in [a-z]",
    ),
    (
        "The first line has n (1 ≤ n ≤ 9). The next n lines each contain an integer, the weight of a sack. All weights are positive and do not exceed 2 million.",
        "n\na_1\n:\na_n\n1 <= n <= 9\n0 < a_i <= 2e6",
    ),
    (
        "The first line contains t (1 ≤ t ≤ 9), the number of test cases. The next lines contain descriptions of the test cases. Each test case consists of a single line containing an integer n (2 ≤ n ≤ 5).",
        "t\ncase_1\n:\ncase_t\ncase:\nn\n1 <= t <= 9\n2 <= n <= 5",
    ),
    (
        "The first line has r and n (1 ≤ r, n ≤ 9). Each of the next n lines has an integer ri (1 ≤ ri ≤ r).",
        "r n\nr'_1\n:\nr'_n\n1 <= r, n <= 9\n1 <= r'_i <= r",
    ),
    (
        "The only line has a real number d (1 ≤ d ≤ 9), written to a precision of 2 digits after the point.",
        "d\n1 <= d <= 9\nd has 2 decimal places",
    ),
    (
        "* Line 1: Two integers, N and M (1 <= N, M <= 9).\n\n* Lines 2..1+N: Each line contains a length-M string of 'X's and '.'s.",
        "N M\ns_1\n:\ns_N\n1 <= N, M <= 9\n|s_i| = M\ns in [.X]",
    ),
    (
        "There are several test cases. Each is a line with two integers a and b (1 ≤ a, b ≤ 9). A case with a = 0 and b = 0 ends the input.",
        "case ...\n0 0\ncase:\na b\n1 <= a, b <= 9",
    ),
    (
        "The input consists of T cases. The first line holds T (1 ≤ T ≤ 9). Each case is a line with two integers, the width, 1 ≤ w ≤ 5, and the height, 2 ≤ h ≤ 7.",
        "T\ncase_1\n:\ncase_T\ncase:\nw h\n1 <= T <= 9\n1 <= w <= 5\n2 <= h <= 7",
    ),
    (
        "If S_{i,j} is `#`, square (i, j) is a hedge; if it is `.`, it is lawn; if it is `G`, it is the gate.\nINPUT\nH W\nS_{1,1}...S_{1,W}\n:\nS_{H,1}...S_{H,W}\nLIMITS\n2 ≤ H, W ≤ 9\nS_{i,j} is `#`, `.` or `G`.\nThere is exactly one gate and at least two lawn squares.\nSquare (1, W) is a hedge.",
        "H W\nS_1\n:\nS_H\n|S_i| = W\n2 <= H, W <= 9\nS in [#.G]\nS has one G\nS has at least 2 [.]\nS_{1,W} in [#]",
    ),
    (
        "The first line has h and w (3 ≤ h, w ≤ 9). Each of the next h lines has w characters: '.' (water) or '#' (land). All cells on the border are water.",
        "h w\ns_1\n:\ns_h\n|s_i| = w\n3 <= h, w <= 9\ns in [#.]\ns_{1,j} in [.]\ns_{h,j} in [.]\ns_{i,1} in [.]\ns_{i,|s_i|} in [.]",
    ),
    (
        "You are given an integer a and a string s consisting of digits.\n- 10 ≤ a ≤ 50\nINPUT\na\ns\nLIMITS\n1 ≤ |s| ≤ 5\ns consists of digits.",
        "a\ns\n10 <= a <= 50\n1 <= |s| <= 5\ns in [0-9]",
    ),
    (
        "The first line has n and k (1 ≤ n, k ≤ 9), the size and the number of items in increasing runs. The next line has n integers. The i-th one is h_i (0 ≤ h_i ≤ 5).",
        "n k\na_1 ... a_n\n1 <= n, k <= 9\n0 <= a_i <= 5",
    ),
    (
        "The only line has 6 characters without spaces from the set {P, Q, W}.",
        "s\n|s| = 6\ns in [PQW]",
    ),
    (
        "Count the letter `e`.\nINPUT\nThe only line has a word S of at most 50 letters. It consists of lowercase letters.",
        "S\n1 <= |S| <= 50\nS in [a-z]",
    ),
    (
        "The number of test cases t is in the first line, then t test cases follow. The first line of each test case has a and b (1 ≤ a, b ≤ 9).\nLIMITS\n1 ≤ t ≤ 5",
        "t\ncase_1\n:\ncase_t\ncase:\na b\n1 <= a, b <= 9\n1 <= t <= 5",
    ),
    (
        "The input consists of T test cases. The number of them (T) is given on the first line. Each test case is a line with two integers a and b (1 ≤ a, b ≤ 9).\nLIMITS\n1 ≤ T ≤ 5",
        "T\ncase_1\n:\ncase_T\ncase:\na b\n1 <= a, b <= 9\n1 <= T <= 5",
    ),
    (
        "The first line has the number t of data sets (1 ≤ t ≤ 5). Each data set is a line with two integers a and b (1 ≤ a, b ≤ 9).",
        "t\ncase_1\n:\ncase_t\ncase:\na b\n1 <= a, b <= 9\n1 <= t <= 5",
    ),
    (
        "The first line has n and m (2 ≤ n, m ≤ 9). Inn 1 is Ashby, and inn n is the harbour. Then there are m lines. Each line has three integers a, b and c: a lane leaves inn a for inn b, and its length is c. All lanes are one-way. You may assume that there is a route from Ashby to the harbour.\nLIMITS\n1 ≤ a, b ≤ n\n1 ≤ c ≤ 5",
        "n m\na_1 b_1 c_1\n:\na_m b_m c_m\n2 <= n, m <= 9\n1 <= a_i, b_i <= n\n1 <= c_i <= 5\na b has a directed path from 1 to n",
    ),
    (
        "The first line has n and m (2 ≤ n, m ≤ 9). Each of the next m lines has two integers a and b (1 ≤ a, b ≤ n), a two-way lane. It is guaranteed that there is a path from the harbour to all inns.",
        "n m\na_1 b_1\n:\na_m b_m\n2 <= n, m <= 9\n1 <= a_i, b_i <= n\na b is connected",
    ),
    (
        "The first two lines hold the words $S_1$ and $S_2$. Both consist of lowercase letters.\nLIMITS\n1 ≤ |S_1| ≤ |S_2| ≤ 9",
        "S1\nS2\n1 <= |S1| <= |S2| <= 9\nS1, S2 in [a-z]",
    ),
    (
        "The only line has a string s. It consists of lowercase letters and has a length between 1 and 20 characters.",
        "s\n1 <= |s| <= 20\ns in [a-z]",
    ),
];

#[test]
fn prose_means_what_its_spec_does() {
    for (statement, written) in STATEMENTS {
        let read = read(statement, &[]);
        assert_eq!(lines(&read), lines(&spec(written)), "{read}");
        assert_eq!(read.unread(), [""; 0], "{read}");
        assert_eq!(lines(&spec(&read.to_string())), lines(&read));
    }
}

#[test]
fn a_promise_is_kept_as_unread_and_an_explanation_is_not() {
    let promises = [
        "It is guaranteed that an answer exists.",
        "Some jar is full.",
        "No three jars touch.",
        "It is guaranteed that the list is valid.",
        "Lids may repeat, but no jar is on the floor.",
        "The solution is unique.",
    ];
    let explanations = "If a_i = 0, the jar is empty. a_i = 1 means a full jar. The jars are numbered from 1 to n.";
    let layout = "The first line contains n (1 ≤ n ≤ 9). The next line contains n integers a_i (0 ≤ a_i ≤ 1).";
    let read = read(&format!("{layout} {explanations} {}", promises.join(" ")), &[]);
    assert_eq!(read.unread(), promises);
    assert_eq!(read.validate(b"2\n0 1\n"), Ok(()));
    assert_eq!(read_spec(read.to_string().as_bytes(), &[]).unwrap().unread(), promises);
}

#[test]
fn each_rule_is_printed_under_its_words_and_each_doubt_is_told() {
    let sentence = "The only line contains n and m (1 ≤ n ≤ 109, 1 ≤ m ≤ 100).";
    let rules = "1 <= n <= 10^9\n1 <= m <= 100";
    assert_eq!(
        read(sentence, &[]).to_string(),
        format!("n m\n\n# \"{sentence}\"\n{rules}\n\n# In doubt: `109` is read as 10^9\n")
    );
    let kept = read("The only line contains n and m (1 ≤ n ≤ 109, 1 ≤ m ≤ 10^4).", &[]);
    assert_eq!(kept.remarks.doubts, ["`109` is read as it stands, not as 10^9"]);
}

#[test]
fn the_samples_decide_among_readings_and_none_is_rejected() {
    let sentence = "The only line contains an integer n (1 ≤ n ≤ 240).";
    assert!(read(sentence, &[b"7\n"]).validate(b"241\n").is_err());
    assert_eq!(read(sentence, &[b"5000\n"]).remarks.doubts, ["`240` is read as 2^40"]);
    let broken = read("The only line contains integers a, b (1 ≤ a < b ≤ 9).", &[b"3 3\n"]);
    assert_eq!((broken.validate(b"3 3\n"), broken.unread().len()), (Ok(()), 1));
}

#[test]
fn where_the_layout_is_unread_the_samples_give_it_and_the_bounds_still_hold() {
    let statement = "Read the herd, as is customary.\nLIMITS\n1 ≤ n ≤ 70\n1 ≤ w_i ≤ 900";
    let read = read(statement, &[b"3\n5 1 8\n", b"2\n4 4\n"]);
    assert!(read.inferred && read.validate(b"1\n900\n").is_ok(), "{read}");
    assert!(read.without_guesses().validate(b"1\n901\n").is_err());
}

#[test]
fn the_samples_say_what_is_on_lines_that_are_not_described() {
    let statement = "The first line has n (2 ≤ n ≤ 9). The next n-1 lines describe the tree.";
    let read = read(statement, &[b"4\n1 2\n2 3\n2 4\n"]);
    assert!(read.inferred && read.to_string().contains("u v is a tree"), "{read}");
    assert_eq!(read.without_guesses().validate(b"2\n2 1\n"), Ok(()));
}

#[test]
fn a_constraint_that_is_worded_as_a_meaning_is_unread() {
    let constraint = "S is a string that represents a valid date.";
    assert_eq!(read(&format!("S\nLIMITS\n{constraint}"), &[b"05/12\n"]).unread(), [constraint]);
}

#[test]
fn tests_that_are_spoken_of_are_in_the_layout_or_unread() {
    let sentence = "Each test case is a line with two integers a and b (1 ≤ a, b ≤ 9).";
    let counted = read(sentence, &[b"1\n3 4\n"]).without_guesses();
    assert_eq!((counted.validate(b"2\n1 9\n9 1\n"), counted.unread().len()), (Ok(()), 0));
    assert_eq!(read(sentence, &[b"3 4\n"]).unread(), [sentence]);
}

#[test]
fn a_bound_in_square_brackets_is_read() {
    let statement = "k [the number of words <= 30]\nword [length <= 70]\n[more words]\n\n\
        Text in [ ] is not part of the input.";
    let read = read(statement, &[b"2\nab\ncde\n"]);
    assert!(read.to_string().contains("\nk <= 30\n") && read.unread().is_empty(), "{read}");
    assert!(read.to_string().contains("_i| <= 70\n"), "{read}");
}

#[test]
fn a_bound_that_gives_no_rule_is_unread() {
    for sentence in [
        "A shelf follows [its width <= 40].",
        "The answer is less than 2^31, so it fits a 32-bit integer.",
        "The number describes up to 500 shelves.",
    ] {
        let statement = format!("The only line has n (1 ≤ n ≤ 9). {sentence}");
        assert_eq!(read(&statement, &[b"3\n"]).unread(), [sentence]);
    }
}

#[test]
fn a_directed_graph_that_one_vertex_reaches_all_of_is_connected_and_still_unread() {
    let promise = "You can assume that it is possible to travel from inn 1 to all other inns.";
    let layout = "The first line has n and m (2 ≤ n, m ≤ 9). Each of the next m lines has two integers a and b (1 ≤ a, b ≤ n), a one-way lane.";
    let read = read(&format!("{layout} {promise}"), &[]);
    assert!(read.validate(b"3 2\n1 2\n2 1\n").is_err());
    assert_eq!(read.unread(), [promise]);
}

#[test]
fn a_length_in_characters_is_that_of_the_string() {
    for statement in [
        "The input is one line containing the motto m. The motto has a length between 2 and 20 characters.",
        "The only line has a string m, the motto, which has a length between 2 and 20 characters.",
    ] {
        let read = read(statement, &[b"onward\n"]);
        assert!(read.to_string().contains("\n2 <= |m| <= 20\n"), "{read}");
    }
}

#[test]
fn names_are_not_matched_to_the_samples_from_the_second_on() {
    let statement = "Take n plus k (1 ≤ n ≤ 15, 10 ≤ k ≤ 99). Take also w (1 ≤ w ≤ 70).";
    let read = read(statement, &[b"12 30\n8 x\n"]);
    assert!(!read.to_string().starts_with("# The layout is guessed.\nk "), "{read}");
}
