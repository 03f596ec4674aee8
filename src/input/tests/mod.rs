//! Tests of the whole module: from text to a spec, and from a spec to inputs.

mod generating;
mod inferring;

use super::{Generator, InputSpec, Scale};

/// Between them, these have every form of the notation.
pub const SPECS: &[&str] = &[
    "N K\nA_1 A_2 ... A_N\n\n1 <= K <= N <= 2*10^5\n-10^9 <= A_i <= 10^9",
    "K N\n1 <= K < N <= 10^18",
    "N\np_2 ... p_N\n2 <= N <= 2e5\n1 <= p_i < i",
    "N\na_0 ... a_{2N-1}\n1 <= N <= 50\n0 <= a_i < 2N\na is a permutation",
    "N\nA_0 ... A_{2^N-1}\n0 <= N <= 12\n|A_i| <= 10^9",
    "N M\nu_1 v_1\n:\nu_M v_M\n2 <= N <= 300\n0 <= M <= N(N-1)/2\n1 <= u_i, v_i <= N\nu v is simple, connected",
    "N M\nu_1 v_1 w_1\n\\vdots\nu_M v_M w_M\n1 <= N, M <= 10^5\n0 <= u_i, v_i < N\n1 <= w_i <= 9\nu v is acyclic, simple",
    "N\nu_1 v_1\n...\nu_{N-1} v_{N-1}\n1 <= N <= 10^5\n1 <= u_i < v_i <= N\nu v is a tree",
    "N M\nu_1 v_1\n:\nu_M v_M\n1 <= N, M <= 99\n1 <= u_i, v_i <= N\nu v is a forest",
    "H W\na_{1,1} ... a_{1,W}\n:\na_{H,1} ... a_{H,W}\n1 <= H, W\nH*W <= 10^4\n1 <= a_{i,j} <= H*W\na is distinct",
    "N\nd_{1,1} ... d_{1,N}\n:\nd_{N,1} ... d_{N,N}\n1 <= N <= 40\n0 <= d_{i,j} <= 9\nd_{i,j} = d_{j,i}\nd_{i,i} = 0",
    "N\na_{1,1}\na_{2,1} a_{2,2}\n:\na_{N,1} ... a_{N,N}\n1 <= N <= 30\n0 <= a_{i,j} <= 9",
    "H W\nc_{1,1}...c_{1,W}\n:\nc_{H,1}...c_{H,W}\n1 <= H, W <= 50\nc in [.#SG]\nc has one S\nc has one G",
    "T\ncase_1\n:\ncase_T\n\ncase:\nN\nA_1 ... A_N\n\n1 <= T <= 10^4\n1 <= N <= 2*10^5\n1 <= A_i <= N\nsum of N <= 2*10^5",
    "N Q\nquery_1\n:\nquery_Q\nquery:\n1 k x\nquery:\n2 l r\nquery:\n\"undo\"\n1 <= N, Q <= 999\n1 <= k <= N\n0 <= x <= 9\n1 <= l < r <= N",
    "case ...\n0 0\ncase:\nN M\nA_1 ... A_N\n0 <= N, M <= 9\n1 <= A_i <= 9",
    "case ...\ncase:\nS T\n1 <= |S| <= |T| <= 1000\nS, T in [ACGT]",
    "N\nx_1 y_1\n:\nx_N y_N\n1 <= N <= 60\n1 <= x_i, y_i <= 8\nx y is distinct",
    "N\np_1 ... p_N\n1 <= N <= 99\n0.01 <= p_i <= 999.99\np is increasing",
    "N\nA_1 ... A_N\nB_1 ... B_N\n1 <= N <= 99\n1 <= A_i < B_i <= 9",
    "N L\nA_1 ... A_N\n1 <= N <= 99\n1 <= L <= 10^9\n0 < A_1 < A_2 < ... < A_N < L",
    "N\nl_1 r_1\n:\nl_N r_N\n1 <= N <= 5\n1 <= l_i <= r_i <= 10^9\nr_i < l_{i+1}",
    "N\nK_1 A_{1,1} ... A_{1,K_1}\n:\nK_N A_{N,1} ... A_{N,K_N}\n1 <= N <= 99\n0 <= K_i <= 9\n1 <= A_{i,j} <= 9\nsum of K <= 200",
    "N\nS\n1 <= N <= 99\n|S| = 2N\nS in [()]\nS is balanced",
    "N P\nop\n1 <= N <= 10^100\n2 <= P <= 10^9\nP is prime\nop in {\"add\", \"take\"}",
    "m/d t\n1 <= m <= 12\n1 <= d <= 30\nd is even\nt in {1, 5, 9}\nm != d",
    "N S\nA_1 ... A_N\n1 <= N <= S <= 50\n1 <= A_i\nsum of A = S",
];

pub fn spec(text: &str) -> InputSpec {
    crate::statement::read_spec(text.as_bytes(), &[])
        .unwrap_or_else(|error| panic!("{text}\n{error:?}"))
}

/// The inputs of a search, up to where its largest ones begin.
pub fn inputs(spec: &InputSpec, seed: u64, count: u64) -> Vec<String> {
    let generator = Generator::new(spec);
    let input = |index| generator.generate(seed, index, Scale::searching(index % 90));
    (0..count)
        .map(|index| String::from_utf8(input(index).unwrap_or_else(|| panic!("{spec}"))).unwrap())
        .collect()
}

fn numbers(text: &str) -> Vec<Vec<i64>> {
    text.lines()
        .map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect())
        .collect()
}
