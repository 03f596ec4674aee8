//! `fuzz`: finding, shrinking, keeping, and who is to blame.

use serde_json::Value;

use crate::workspace::{BINARY, DOUBLE, Workspace, column, steady};

const SUBARRAY: &str = "fuzz mine.c --generator gen.c --reference brute.c --runs 2000 --no-explain";

fn file(workspace: &Workspace, report: &Value, field: &str) -> String {
    workspace.read(report["findings"][0][field].as_str().unwrap())
}

#[test]
fn a_failure_is_shrunk_and_its_original_is_the_next_runs_case() {
    let workspace = Workspace::copy_of("max-subarray");
    let report = workspace.json(&format!("{SUBARRAY} --seed 1 --out again.txt"), 1);
    insta::assert_snapshot!(steady(&workspace.read("again.txt")));
    assert_eq!(file(&workspace, &report, "input_file"), "1\n-1\n");
    assert!(file(&workspace, &report, "regression_file").split(' ').count() >= 200);
    workspace.run("run mine.c").exits(1).says("picked up 1 saved case from flipjudge-cases/work");
    workspace.run("run brute.c").exits(0);

    let saved = workspace.list("flipjudge-cases/work");
    workspace.run(&format!("{SUBARRAY} --seed 2")).exits(1).says("saved before");
    assert_eq!(workspace.list("flipjudge-cases/work"), saved);

    // A fix that mends only the saved case must not hide the next finding.
    let length = file(&workspace, &report, "regression_file").lines().next().unwrap().to_owned();
    let patch = format!("if (n == {length}) best = -999; while (n--");
    workspace.write("mine.c", workspace.read("mine.c").replace("while (n--", &patch));
    workspace.run("run mine.c").exits(0);
    workspace.run(&format!("{SUBARRAY} --seed 2")).exits(1).omits("saved before");
    assert_eq!(workspace.verdicts("run mine.c", 1).matches("WA").count(), 1);
}

#[test]
fn with_a_validator_the_shrunk_input_is_the_case() {
    let workspace = Workspace::copy_of("max-subarray");
    workspace.c("valid.c", r#"int n, x; scanf("%d", &n); if (n < 2) return 1; while (n--) if (scanf("%d", &x) < 1) return 1;"#);
    let report = workspace.json(&format!("{SUBARRAY} --validator valid.c --save kept"), 1);
    assert_eq!(file(&workspace, &report, "regression_file"), "2\n-1 -1\n");
    assert!(file(&workspace, &report, "original_file").len() > 400);
    assert_eq!(workspace.verdicts("run mine.c brute.c --cases kept", 1), "WA AC");
}

#[test]
fn the_same_seed_finds_the_same_failure_on_any_number_of_jobs() {
    let found = |jobs| {
        let mut report =
            Workspace::copy_of("max-subarray").json(&format!("{SUBARRAY} --seed 7 -j {jobs}"), 1);
        ["runs", "distinct", "corpus", "findings"].map(|field| report[field].take())
    };
    assert_eq!(found(1), found(6));
}

#[test]
fn a_board_shrinks_to_the_fewest_black_pieces() {
    let workspace = Workspace::new();
    workspace.script("no-twos", &format!("'{}' solve | sed s/2/3/", BINARY));
    let report = workspace.json("fuzz no-twos bit-ring --runs 100", 1);
    assert_eq!(column(&report["findings"], "solver"), "no-twos");
    let twos = (0..=u16::MAX)
        .filter(|&bits| flipjudge::Board::from_bits(bits).answer() == flipjudge::Answer::Moves(2));
    let black = file(&workspace, &report, "regression_file").matches('b').count() as u32;
    assert_eq!(Some(black), twos.map(u16::count_ones).min());
    workspace
        .run("run bit-ring --generate 0")
        .exits(0)
        .says("22 cases")
        .says("picked up 1 saved case");
}

#[test]
fn after_every_board_the_search_stops() {
    Workspace::new()
        .run("fuzz reference --duration 1h")
        .exits(0)
        .says("65,536 of the 65,536 boards")
        .says("Right on every board");
}

#[test]
fn without_a_reference_solvers_meet_each_other_or_only_their_limits() {
    let workspace = Workspace::new();
    workspace
        .c("a.c", DOUBLE)
        .c("b.c", &DOUBLE.replace("2 * n", "n < 7 ? 2 * n : 0"))
        .c("crash.c", &format!("{DOUBLE} if (n > 8) abort();"));
    let search = "--generator 'echo {size} {seed}' --runs 60 --no-explain";
    let report = workspace.json(&format!("fuzz a.c b.c {search}"), 1);
    assert_eq!(
        (column(&report["findings"], "verdict"), &file(&workspace, &report, "input_file")[..2]),
        ("UNCHECKED".into(), "7 ")
    );
    assert_eq!(
        column(&workspace.json(&format!("fuzz crash.c {search}"), 1)["findings"], "verdict"),
        "RE"
    );
    workspace.run(&format!("fuzz b.c {search}")).exits(0).says("Outputs were not checked");
    workspace
        .script("positive", "! grep -qx 0 $2")
        .run(&format!("fuzz b.c {search} --checker positive"))
        .exits(1)
        .says("b.c WA");
}

#[test]
fn a_helper_that_fails_is_named_and_its_input_kept() {
    let workspace = Workspace::new();
    workspace.refuses("fuzz cat --generator false", "the generator false, with seed");
    workspace.refuses("fuzz cat --generator true", "printed nothing");
    for role in ["reference", "validator"] {
        workspace
            .run(&format!("fuzz cat --generator 'echo 5' --{role} false --save {role}"))
            .exits(2)
            .says(&format!("the {role} false"))
            .says("is kept in");
        assert!(workspace.read(&format!("{role}/{}", workspace.list(role)[0])).starts_with("5 "));
    }
}

#[test]
fn a_generator_that_repeats_itself_is_noticed() {
    Workspace::new()
        .script("same", "echo 1")
        .run("fuzz cat --generator same --reference cat --runs 20")
        .exits(0)
        .says("1 distinct input in 20 runs");
}

#[test]
fn a_generator_that_ignores_its_seed_is_noticed() {
    Workspace::new()
        .script("any", "echo $$")
        .run("fuzz true --generator any --reference cat --runs 5")
        .exits(1)
        .says("ignores its seed");
}

#[test]
fn a_flaky_failure_is_called_flaky() {
    let workspace = Workspace::new();
    workspace.script("once", &format!("mkdir '{}' || cat", workspace.path("mark").display()));
    workspace.run("fuzz once --generator echo --reference cat --runs 5").exits(1).says("flaky");
}

#[test]
fn a_solver_that_does_not_compile_is_no_pass() {
    Workspace::new().write("a.c", "oops").run("fuzz a.c").exits(1).says("a.c CE");
}

#[test]
fn spellings_show_where_the_historical_readers_part_ways() {
    let workspace = Workspace::new();
    insta::assert_snapshot!(workspace.run("fuzz --spellings").exits(1).text());

    let table = include_str!("../../fixtures/flip-game/readers.tsv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for (number, row) in rows.iter().take(20).enumerate() {
        let byte = |at| u8::from_str_radix(&row[1][at..at + 2], 16).unwrap();
        workspace.write(
            &format!("boards/{number}.in"),
            (0..40).step_by(2).map(byte).collect::<Vec<_>>(),
        );
    }
    let report = workspace.json("fuzz --spellings --cases boards", 1);
    for (index, cell) in report["spellings"].as_array().unwrap().iter().enumerate() {
        let right = rows
            .iter()
            .filter(|row| cell["spelling"] == row[0] && row[3 + index % 3] == row[2])
            .count();
        assert_eq!(cell["verdicts"]["AC"].as_u64().unwrap_or(0), right as u64, "{cell}");
    }
}

#[test]
fn spellings_work_on_any_problem() {
    let report = Workspace::doubling().c("a.c", DOUBLE).json("fuzz a.c --spellings", 1);
    let misread =
        report["spellings"].as_array().unwrap().iter().filter(|cell| !cell["example"].is_null());
    assert_eq!(misread.map(|cell| &cell["spelling"]).collect::<Vec<_>>(), ["bom"]);
}

#[test]
fn spellings_ask_the_reference_once_a_case_and_stop_at_the_first_tle() {
    let workspace = Workspace::new();
    for n in 1..=4 {
        workspace.write(&format!("tests/{n}.in"), format!("{n}\n"));
    }
    let calls = workspace.path("calls");
    workspace.script("right", &format!("read n; echo $n >>'{}'; echo $((2 * n))", calls.display()));
    let waits = "if (n > 1 && getchar() == EOF) while (clock() < 3 * CLOCKS_PER_SEC);";
    workspace.c("a.c", &format!("{DOUBLE} {waits}"));
    let report = workspace.json("fuzz a.c --spellings --reference right --time-limit 0.2 -j 4", 1);
    assert_eq!(workspace.read("calls").lines().count(), 4);
    let cell = &report["spellings"][2];
    assert_eq!(cell["spelling"], "no-final-newline");
    assert_eq!(cell["verdicts"], serde_json::json!({"AC": 1, "TLE": 1}));
    assert_eq!(cell["example"]["case"], "2");
}

#[test]
fn outputs_that_are_all_empty_are_no_pass() {
    let workspace = Workspace::new();
    workspace.c("a.c", &format!("freopen(\"output.txt\", \"w\", stdout); {DOUBLE}"));
    let helpers = "--generator echo --reference a.c";
    let ran = workspace.run(&format!("fuzz a.c {helpers} --runs 5")).exits(2);
    ran.says("no solver printed anything").says("a.c is its own reference");
    workspace.run(&format!("run a.c {helpers} --generate 2")).says("no solver printed anything");
    workspace.run(&format!("gen t {helpers} --generate 2")).says("printed nothing on 2 cases");
    workspace
        .c("a.c", DOUBLE)
        .run(&format!("fuzz a.c {helpers} --runs 5"))
        .exits(0)
        .omits("printed");
}

#[test]
fn a_wide_finding_is_shown_whole_and_its_run_does_not_doubt_the_problem() {
    let (workspace, line) =
        (Workspace::new(), "1000000000000000 2000000000000000 3000000000000000");
    workspace.script("make", &format!("echo {line}"));
    let ran = workspace.run("fuzz 'echo 1' --generator make --reference cat --checker lines");
    ran.exits(1).says(&format!("  input\n  {line}\n")).says("the same --checker");
    workspace.run("run 'echo 1'").exits(1).omits("--problem");
}
