//! The two promises: what was released keeps working, and what it stored keeps opening.
//!
//! Each `fixtures/release-N` holds what that release wrote or read, and is never regenerated.

use flipjudge::{Answer, Board, Move, ParseError, ReadError, Solver};
use serde_json::Value;

use crate::workspace::{Ran, Workspace, column};

fn in_the_problem(workspace: &Workspace, line: &str) -> Ran {
    workspace.shell(&format!("cd doubling && flipjudge {line}"))
}

fn json(ran: Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Every field of `old` is in `new`, with a value of the same type.
fn assert_has_fields(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, value) in old {
                let now = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
                assert_has_fields(value, now, &format!("{place}.{name}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            old.iter().zip(new).for_each(|(old, new)| assert_has_fields(old, new, place));
        }
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{place}"),
    }
}

#[test]
fn every_released_flag_is_there() {
    let workspace = Workspace::new();
    let lists = ["release-1", "release-2", "release-3"]
        .map(|name| Workspace::copy_of(name).read("flags.txt"));
    for line in lists.concat().lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = workspace.run(&format!("{command} --help")).exits(0).stdout;
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let words: Vec<&str> = options.flat_map(|line| line.split([' ', ','])).collect();
        for flag in flags.split(' ') {
            assert!(words.contains(&flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_same_commands_give_the_same_fields_cases_and_exit_codes() {
    let workspace = Workspace::copy_of("release-1");
    for (file, line, code) in [
        ("run.json", "run --generate 3", 0),
        ("shard-1.json", "run --generate 3 --shard 1/2", 0),
        ("bench.json", "bench right.c --generate 3 --duration 0.1", 0),
        ("fuzz.json", "fuzz wrong.c --seed 1", 1),
    ] {
        let old: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        let new = json(in_the_problem(&workspace, &format!("{line} --format json")).exits(code));
        assert_has_fields(&old, &new, file);
        for field in ["version", "kind", "problem", "seed", "limits", "checker"] {
            assert_eq!(old[field], new[field], "{file}: {field}");
        }
        // A search's corpus is the inputs that it happened to try, and nothing is compared with it.
        assert!(old["corpus"] == new["corpus"] || old["kind"] == "fuzz", "{file}");
        for field in ["case", "verdict"].into_iter().filter(|_| old["kind"] == "run") {
            assert_eq!(column(&old["results"], field), column(&new["results"], field));
        }
    }
    in_the_problem(&workspace, "run cat").exits(1);
    in_the_problem(&workspace, "run missing.c").exits(2);
}

#[test]
fn saved_cases_baselines_and_shards_open() {
    let workspace = Workspace::copy_of("release-1");
    in_the_problem(&workspace, "run right.c").exits(0).says("picked up 1 saved case");
    let again = "run --generate 3 --baseline ../run.json --format json";
    assert_eq!(
        json(in_the_problem(&workspace, again).exits(0))["changes"],
        Value::Array(Vec::new())
    );
    let timed = "bench right.c --generate 3 --duration 0.1 --baseline ../bench.json";
    in_the_problem(&workspace, &format!("{timed} --max-regression 100000%")).exits(0);
    assert_eq!(
        workspace.verdicts("report shard-2.json shard-1.json", 0),
        workspace.verdicts("report run.json", 0)
    );
}

/// Runs in the second release's problem, with its user's settings.
fn in_sums(workspace: &Workspace, line: &str) -> Ran {
    let settings = "export XDG_CONFIG_HOME=$PWD/settings";
    workspace.shell(&format!("{settings} && cd sums && flipjudge {line} --format json"))
}

#[test]
fn groups_files_specs_and_defaults_give_the_same_scores_and_fields() {
    let workspace = Workspace::copy_of("release-2");
    for (file, line) in [
        ("run.json", "run -v --no-explain"),
        ("run.json", "report ../shard-2.json ../shard-1.json"),
        ("grade.json", "grade ../hand-ins --no-sandbox --out ../now.csv"),
    ] {
        let mut old: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        let new = json(in_sums(&workspace, line).exits(1));
        for field in ["problem", "corpus", "limits", "checker", "scores"] {
            assert_eq!(old[field], new[field], "{line}: {field}");
        }
        assert_eq!(column(&old["results"], "verdict"), column(&new["results"], "verdict"));
        if !line.starts_with("report") {
            old.as_object_mut().unwrap().remove("explanations");
            assert_has_fields(&old, &new, file);
        }
    }
    assert_eq!(workspace.read("now.csv"), workspace.read("grade.csv"));
    in_sums(&workspace, "run --baseline ../run.json").exits(0);
}

#[test]
fn explanations_findings_specs_and_added_problems_open_whole() {
    let workspace = Workspace::copy_of("release-2");
    for file in ["run.json", "fuzz.json", "grade.json"] {
        let old: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        let new = workspace.json(&format!("report {file}"), 1);
        old.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&new[name], value));
    }
    let specs = workspace.list("specs");
    assert_eq!(specs.len(), 18);
    for name in specs.iter().filter_map(|file| file.strip_suffix(".spec")) {
        let line = format!("spec --spec specs/{name}.spec --cases specs/{name}.in");
        workspace.run(&line).exits(0).omits("uessed");
    }
    workspace.run("run cat --problem A-Echo").exits(0).says("1 case, limits 500 ms and 64 MiB");
}

#[test]
fn the_public_items_keep_their_signatures() {
    fn is_a_key<T: Copy + Ord + std::hash::Hash + std::fmt::Debug + std::fmt::Display + Send>() {}
    fn is_an_error<T: std::error::Error + Clone + Eq + Send + Sync>() {}
    is_a_key::<Board>();
    is_a_key::<Answer>();
    is_an_error::<ParseError>();
    is_an_error::<ReadError>();
    let _: fn() -> std::process::ExitCode = flipjudge::main;

    const SAMPLE: Board = Board::from_bits(0x9d98);
    const BITS: u16 = SAMPLE.bits();
    let text = SAMPLE.to_string();
    assert_eq!(Board::parse(text.as_bytes()).map(Board::bits), Ok(BITS));
    assert_eq!(Board::parse_many(text.repeat(2).as_bytes()), Ok(vec![SAMPLE; 2]));
    let error: ParseError = Board::parse(b"bx").unwrap_err();
    assert_eq!((error.line(), error.column()), (1_usize, 2_usize));

    let moves: Vec<Move> = SAMPLE.solution().unwrap();
    assert_eq!(Move::new(moves[0].row(), moves[0].column()), Some(moves[0]));
    match moves.into_iter().fold(SAMPLE, Board::play).answer() {
        Answer::Moves(left) => assert_eq!(left, 0_u8),
        Answer::Impossible => panic!("the solution leaves one colour"),
    }

    let all: &'static [Solver] = Solver::all();
    let names: Vec<&'static str> = all.iter().map(Solver::name).collect();
    assert_eq!(names[..5], ["pow-list", "bit-list", "bit-ring", "pow-ring", "reference"]);
    let solved: Result<Answer, ReadError> =
        Solver::named("bit-ring").unwrap().solve(text.as_bytes());
    assert_eq!(solved, Ok(Answer::Moves(4)));
}

#[test]
fn a_search_by_a_spec_gives_the_same_fields() {
    let workspace = Workspace::copy_of("release-2");
    let mut old: Value = serde_json::from_str(&workspace.read("fuzz.json")).unwrap();
    // Only a machine with the sanitizers gives these.
    old.as_object_mut().unwrap().remove("explanations");
    let new = json(in_sums(&workspace, "fuzz narrow.c --seed 1 --no-explain").exits(1));
    assert_has_fields(&old, &new, "fuzz.json");
    assert_eq!(column(&old["findings"], "verdict"), column(&new["findings"], "verdict"));
}

#[test]
#[ignore = "needs valgrind"]
fn instruction_counts_keep_their_fields_and_cases() {
    let workspace = Workspace::copy_of("reports");
    let mut old: Value = serde_json::from_str(&workspace.read("v1-instructions.json")).unwrap();
    // It is null for an executable as large as an unoptimised one.
    old["timings"][0]["counts"].as_object_mut().unwrap().remove("compiler");
    let new = workspace.json("bench bit-ring --generate 0 --instructions", 0);
    assert_has_fields(&old, &new, "v1-instructions.json");
    assert_eq!(old["corpus"], new["corpus"]);
}

#[test]
fn the_released_values_of_flags_are_taken() {
    let workspace = Workspace::new();
    workspace.write("1.in", "1\n").write("1.ans", "1\n").write("board", "bwwb\nbbwb\nbwwb\nbwww\n");
    for (start, values) in [
        ("run cat --format", "text json junit html csv"),
        ("run cat --checker", "tokens lines exact float:1e-6 any-order any-order-tokens contains"),
        ("run cat --checker-style", "testlib kattis cms cph"),
        ("run cat --time-limit", "2 1.5s 900ms"),
        ("run cat --memory-limit", "256 64M 1G"),
        ("run cat --out", "r.txt r.json r.xml r.html r.csv"),
        ("solve board --variant", "pow-list bit-list bit-ring pow-ring reference"),
        ("completions", "bash elvish fish powershell zsh"),
    ] {
        values.split(' ').for_each(|value| _ = workspace.run(&format!("{start} {value}")).exits(0));
    }
}

/// The notation that the second release's manual lists: a spec, an input that keeps it, and one that
/// breaks it. A `;` ends a line.
const NOTATION: [[&str; 3]; 27] = [
    ["m/d;1 <= m <= 12;1 <= d <= 31", "12/31", "13/1"],
    ["N;p_2 ... p_N;2 <= N <= 9;1 <= p_i < i", "3;1 2", "3;1 3"],
    ["N;a_0 ... a_{2N-1};1 <= N <= 9;|a_i| <= 10^9", "1;-5 5", "1;-5 1000000001"],
    ["a_1 ...;1 <= a_i <= 2e5", "1 2 200000", "1 200001"],
    ["N M;1 <= N <= 9;0 <= M <= min(20, N(N-1)/2)", "3 3", "3 4"],
    [
        r"N;l_1 r_1;\vdots;l_N r_N;1 <= N <= 9;1 <= l_i < r_i <= 9;r_i < l_{i+1}",
        "2;1 2;3 4",
        "2;1 3;3 4",
    ],
    ["N;A_1 ... A_N;1 <= N <= 9;1 <= A_1 < A_2 < ... < A_N <= 9", "2;1 2", "2;2 2"],
    ["N;p_1 ... p_N;1 <= N <= 9;0 <= p_i <= 9;p_1 = 0", "2;0 1", "2;1 0"],
    ["p;0.01 <= p <= 999.99", "0.50", "0.00"],
    ["N;1 <= N <= 10^100", "123456789012345678901234567890123456789012345", "0"],
    ["S T;1 <= |S| <= 9;1 <= |T| <= 9;S, T in [ACGT]", "AC GT", "AC GU"],
    ["S;2 <= |S| <= 9;S in [()];S is balanced", "(())", "())("],
    [
        "H W;c_{1,1}...c_{1,W};:;c_{H,1}...c_{H,W};1 <= H, W <= 9;c in [S.];c has one S",
        "2 2;S.;..",
        "2 10;S.........;..........",
    ],
    ["t;t in {1, 2, 5}", "5", "3"],
    [r#"op;op in {"add", "del"}"#, "add", "sub"],
    ["N;1 <= N <= 99;N is even", "4", "5"],
    ["N;2 <= N <= 99;N is prime", "7", "9"],
    ["N;A_1 ... A_N;1 <= N <= 9;1 <= A_i <= 9;A is distinct", "2;2 1", "2;2 2"],
    ["N;A_1 ... A_N;1 <= N <= 9;1 <= A_i <= 9;A is non-increasing", "2;2 2", "2;1 2"],
    ["N;A_1 ... A_N;1 <= N <= 9;A is a permutation", "2;2 1", "2;2 2"],
    [
        "N;d_{1,1} ... d_{1,N};:;d_{N,1} ... d_{N,N};1 <= N <= 9;0 <= d_{i,j} <= 9;d is symmetric",
        "2;0 1;1 0",
        "2;0 1;2 0",
    ],
    [
        "N;u_1 v_1;:;u_{N-1} v_{N-1};2 <= N <= 9;1 <= u_i, v_i <= N;The given graph is a tree",
        "3;1 2;2 3",
        "3;1 2;2 1",
    ],
    [
        "N M;u_1 v_1;:;u_M v_M;2 <= N <= 9;1 <= M <= 9;1 <= u_i, v_i <= N;u v is acyclic",
        "2 1;1 2",
        "2 2;1 2;2 1",
    ],
    ["T;case_1;:;case_T;case:;N;1 <= T <= 9;1 <= N <= 9;sum of N <= 10", "2;5;5", "2;5;6"],
    [r"Ｎ;- $1 \leq N ≦ 2×10^5$", "200000", "200001"],
    ["N;# a comment;−5 ≤ N ≤ 5", "-5", "-6"],
    [
        "N;S;1 <= N <= 9;S is a string of length N consisting of lowercase English letters",
        "2;ab",
        "2;aB",
    ],
];

#[test]
fn each_released_notation_of_a_spec_means_what_it_did() {
    let workspace = Workspace::new();
    for row in NOTATION {
        for (name, text) in ["a.spec", "kept.in", "broken.in"].into_iter().zip(row) {
            workspace.write(name, text.replace(';', "\n") + "\n");
        }
        workspace.run("spec --spec a.spec --cases kept.in").exits(0).omits("uessed");
        workspace.refuses("spec --spec a.spec --cases broken.in", "the spec is a.spec");
    }
}

#[test]
fn a_verification_and_a_finding_with_suspects_open_whole() {
    let workspace = Workspace::copy_of("release-3");
    for file in ["verify.json", "fuzz.json"] {
        let stored: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        assert_eq!(workspace.json(&format!("report {file} --out r.html --out r.xml"), 1), stored);
    }
}
