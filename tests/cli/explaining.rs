//! Why a solver fails: checked builds, stack traces and `--sanitize`.

use crate::workspace::{DOUBLE, Workspace, column};

const C_HEADERS: &str =
    "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const CPP_HEADERS: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";

/// Each line of a program goes on a line of its own, and the one with `/*!*/` is to be named. The
/// input is 2, in `n`.
const FAULTY_C: [(&str, &str); 11] = [
    ("int a[2] = {0};|a[n] = 1; /*!*/|SAY(a[0]);", "index 2 out of bounds"),
    ("int *a = calloc(n, 4);|a[n] = 1; /*!*/|SAY(a[n]);", "write outside an allocated array"),
    ("int *a = calloc(n, 4);|free(a);|SAY(a[1]); /*!*/", "was freed"),
    ("int *volatile a = 0;|SAY(*a); /*!*/", "null pointer"),
    ("int big = 2000000000;|SAY(big * n); /*!*/", "signed overflow: 2000000000 * 2"),
    ("int zero = n - 2;|SAY(7 / zero); /*!*/", "division by zero"),
    ("int by = 20 * n;|SAY(1 << by); /*!*/", "shift exponent 40"),
    (
        "char word[2];|strcpy(word, n ? \"too long\" : \"\"); /*!*/|SAY(word[0]);",
        "outside a local array",
    ),
    ("SAY(1);|assert(n == 3); /*!*/", "n == 3"),
    (
        "long sum;|for (int i = 0; i < n; i++) sum += i;|printf(\"%ld\", sum + 9); /*!*/",
        "uninitialized",
    ),
    ("long long m = 5LL << 32;|printf(\"%d\", m); /*!*/", "expects argument of type"),
];
const FAULTY_CPP: [(&str, &str); 7] = [
    ("vector<int> v(n);|SAY(v[n + 1]); /*!*/", "index 3 out of range: the size is 2"),
    ("queue<int> q;|SAY(q.front() & 1); /*!*/", "empty container"),
    ("vector<int> v(n);|SAY(v.at(n)); /*!*/", "uncaught std::out_of_range"),
    ("vector<int> v(n);|sort(v.begin(), v.end(), less_equal<>()); /*!*/|SAY(v[0]);", "not strict"),
    (
        "vector<int> v(1);|int &first = v[0];|v.resize(999 * n);|SAY(first & 1); /*!*/",
        "container moved",
    ),
    (
        "auto f = [&](int x) -> int { if (x < 0) return 1; }; /*!*/|SAY(f(n) & 1);",
        "without returning a value",
    ),
    (
        "function<int(int)> f = [&](int x) { return f(x + 1) + 1; }; /*!*/|SAY(f(n));",
        "stack overflow",
    ),
];

fn program(headers: &str, body: &str) -> String {
    let start = "#define SAY(x) printf(\"%ld\\n\", (long)(x))\nint main() { int n; if (scanf(\"%d\", &n) != 1) return 1;";
    format!("{headers}{start}\n{}\n}}\n", body.replace('|', "\n"))
}

fn names_each_line(headers: &str, extension: &str, faulty: &[(&str, &str)]) {
    let workspace = Workspace::new();
    workspace.case("1", "2\n", "4\n");
    // Only the first three failing solvers are explained.
    for (batch, three) in faulty.chunks(3).enumerate() {
        let name = |index: usize| format!("p{batch}{index}.{extension}");
        three.iter().enumerate().for_each(|(index, (body, _))| {
            _ = workspace.write(&name(index), program(headers, body))
        });
        let names: Vec<String> = (0..three.len()).map(name).collect();
        let text =
            workspace.run(&format!("run {} --memory-limit 32", names.join(" "))).exits(1).text();
        for (name, (_, words)) in names.iter().zip(three) {
            let line =
                workspace.read(name).lines().position(|line| line.contains("/*!*/")).unwrap() + 1;
            let is_it = |said: &str| {
                said.starts_with(&format!("  {name}:{line}: ")) && said.contains(words)
            };
            let unwrapped = text.replace("\n    ", " ");
            assert!(unwrapped.lines().any(is_it), "no {name}:{line}: {words} in\n{text}");
        }
    }
}

#[test]
#[ignore = "needs GCC's sanitizers"]
fn faults_in_c_are_traced_to_their_lines() {
    names_each_line(C_HEADERS, "c", &FAULTY_C);
}

#[test]
#[ignore = "needs g++ and its sanitizers"]
fn faults_in_cpp_are_traced_to_their_lines() {
    let headers =
        "#include <cstdio>\n#include <functional>\n#include <queue>\nusing namespace std;\n";
    names_each_line(headers, "cpp", &FAULTY_CPP);
}

/// Right programs in the ways that contestants write them. Each prints twice its input.
const SOUND_C: [&str; 10] = [
    "static int a[1 << 24];|a[(1 << 24) - 1] = n;|SAY(n + a[(1 << 24) - 1]);",
    "int *leaked = malloc(99);|*leaked = n;|SAY(2 * *leaked);",
    "unsigned long long hash = n;|for (int i = 0; i < 99; i++) hash = hash * 131 + i;|SAY(hash ? 2 * n : 0);",
    "int mask = 1 << (29 + n);|SAY(mask ? 2 * n : 0);",
    "int a[n - 2];|qsort(NULL, sizeof a, 4, NULL);|SAY(2 * n);",
    "int dive(int d) { volatile char f[99]; f[0] = 0; return d ? dive(d - 1) + f[0] : 0; }|SAY(2 * n + dive(1000000));",
    "static int dp[99][99];|memset(dp, 0x3f, sizeof dp);|SAY(dp[n][n] + dp[0][0] > 0 ? 2 * n : 0);",
    "volatile double zero = 0;|SAY(1 / zero > 0 ? 2 * n : 0);",
    "char *big = calloc(200, 1 << 20);|memset(big, n, 200 << 20);|SAY(2 * big[99]);",
    "fprintf(stderr, \"a.c:1: debug: n = %d\\n\", n);|SAY(2 * n);|exit(0);",
];
const SOUND_CPP: [(&str, &str); 5] = [
    (
        "#define int long long\n#define endl '\\n'\n",
        "ios::sync_with_stdio(0); cin.tie(0); int n; cin >> n; cout << n * 2 << endl;",
    ),
    (
        "#pragma GCC optimize(\"O3,unroll-loops\")\n",
        "int n; cin >> n; vector<int> v(n, 2); cout << accumulate(v.begin(), v.end(), 0);",
    ),
    (
        "#define all(x) begin(x), end(x)\n#define rep(i, n) for (int i = 0; i < (n); i++)\n",
        "int n; cin >> n; map<int, set<int>> m; rep(i, 2 * n) m[i].insert(i); string s; sort(all(s)); cout << m.size() + s[0];",
    ),
    (
        "mt19937_64 rng(chrono::steady_clock::now().time_since_epoch().count());\nstruct Node { Node *next; };\n",
        "int n; cin >> n; new Node{new Node{}}; bitset<99> b; b[rng() % 99] = 1; cout << (long)((__int128)n * 2 * b.count());",
    ),
    (
        "#include <ext/pb_ds/assoc_container.hpp>\n",
        "int n; cin >> n; __gnu_pbds::gp_hash_table<int, int> h; h[n] += n; auto f = [&](auto &&f, int k) -> int { return k ? f(f, k - 1) + h[n] : 0; }; cout << f(f, 2);",
    ),
];

#[test]
#[ignore = "needs g++ and its sanitizers"]
fn sanitize_fails_luck_and_spares_sound_programs() {
    let workspace = Workspace::new();
    workspace.case("1", "2\n", "4\n");
    let mut names = Vec::new();
    for body in SOUND_C {
        names.push(format!("p{}.c", names.len()));
        workspace.write(&names[names.len() - 1], program(C_HEADERS, body));
    }
    for (template, body) in SOUND_CPP {
        names.push(format!("p{}.cpp", names.len()));
        workspace.write(
            &names[names.len() - 1],
            format!("{CPP_HEADERS}{template}signed main() {{ {body} }}"),
        );
    }
    // With no cache folder, no header is precompiled after the test is over.
    let line =
        format!("env -u HOME -u XDG_CACHE_HOME flipjudge run {} --sanitize", names.join(" "));
    workspace.shell(&line).exits(0).says("All 15 solvers are right").omits("note:");

    workspace.write(
        "lucky.c",
        program(C_HEADERS, "int *a = calloc(n, 4);|SAY(2 * n + 0 * ((volatile int *)a)[n]);"),
    );
    workspace.run("run lucky.c").exits(0);
    workspace
        .run("run lucky.c --sanitize")
        .exits(1)
        .says("RE: lucky.c:8: read outside an allocated array");
}

#[test]
#[ignore = "needs gdb and GCC's sanitizers"]
fn a_crash_is_in_every_format_with_a_gdb_command_that_works() {
    let workspace = Workspace::new();
    workspace
        .case("my tests/it's", "2\r\n", "4\n")
        .write("a <b>.c", program(C_HEADERS, FAULTY_C[3].0));
    let report = workspace.json("run 'a <b>.c' --cases 'my tests' --out r.html", 1);
    let why = &report["explanations"][0];
    assert_eq!(
        (&why["cause"]["line"], &why["cause"]["source"]),
        (&8.into(), &"SAY(*a); /*!*/".into())
    );
    assert!(workspace.read("r.html").contains("a &lt;b&gt;.c:8"));
    workspace.shell(why["debug_command"].as_str().unwrap()).says("SIGABRT").says("a <b>.c:8");

    let found =
        workspace.run("fuzz 'a <b>.c' --generator 'echo 2' --runs 1").exits(1).says("a <b>.c:8");
    assert!(found.stdout.ends_with("Found a failing input.\n"));
    assert_eq!(found.stdout.matches("fails on this input\n").count(), 2);
    workspace.run("run 'a <b>.c' --cases 'my tests' --no-explain").exits(1).omits("why ");
}

#[test]
fn without_the_sanitizers_only_the_explanation_is_missing() {
    let workspace = Workspace::doubling();
    workspace.script(
        "old-cc",
        r#"case "$*" in *-fsanitize*) echo no libasan; exit 1;; esac; exec gcc "$@""#,
    );
    workspace.c("a.c", "abort();").c("b.c", DOUBLE);
    workspace
        .shell("CC=./old-cc flipjudge run a.c")
        .exits(1)
        .says("2 RE")
        .says("gdb")
        .omits("libasan");
    workspace
        .shell("CC=./old-cc flipjudge run b.c --sanitize")
        .exits(2)
        .says("are the sanitizers installed?");
}

#[test]
#[ignore = "needs Python and Java"]
fn python_java_and_rust_get_the_users_own_line() {
    let workspace = Workspace::doubling();
    workspace.write("a.py", "import heapq\n\ndef f():\n    heapq.heappop([])\nf()\n");
    workspace.write(
        "b.java",
        "public class Sol {\npublic static void main(String[] a) {\nInteger.parseInt(\"x\");\n} }",
    );
    workspace.write(
        "c.rs",
        "fn main() {\nlet n = std::env::args().count() as i32;\nprintln!(\"{}\", i32::MAX + n);\n}",
    );
    let report = workspace.json("run a.py b.java c.rs --only 1 --time-limit 10", 1);
    assert_eq!(column(&report["results"], "verdict"), "RE RE WA");
    let causes =
        report["explanations"].as_array().unwrap().iter().map(|why| why["cause"].clone()).collect();
    assert_eq!([column(&causes, "file"), column(&causes, "line")], ["a.py b.java c.rs", "4 3 3"]);
}

#[test]
#[ignore = "needs Python"]
fn python_is_told_the_index_and_the_size() {
    let workspace = Workspace::doubling();
    workspace.write(
        "a.py",
        "def f(grid, n):\n    return grid[n - 1][n + 4]\nf([[0] * 3] * 2, int(input()))",
    );
    let ran = workspace.shell("FORCE_COLOR=1 flipjudge run a.py").exits(1);
    ran.says(
        "a.py:2: IndexError: list index out of range: the index is 5, and len(grid[n - 1]) is 3",
    );
}

#[test]
fn debug_output_that_a_judge_would_leave_out_is_shown() {
    let local = r#"freopen("in.txt", "r", stdin); fprintf(stderr, "first is %c\n", getchar());"#;
    let workspace = Workspace::doubling();
    workspace.c("a.c", &format!("#ifndef ONLINE_JUDGE\n{local}\n#endif\nputs(\"4\");"));
    workspace.run("run a.c").exits(1).says("1 AC, 1 WA").says("first is 1");
}
