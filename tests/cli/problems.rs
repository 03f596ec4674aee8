//! Which problem a command is about, its cases and its settings.

use crate::workspace::{DOUBLE, SAMPLE, Workspace, column, utf16};

#[test]
fn cases_are_found_under_every_judges_naming() {
    let namings = [
        ("test/N.in", "test/N.out", "test/2 test/10"),
        ("data/secret/a/N.in", "data/secret/a/N.ans", "data/secret/a/2 data/secret/a/10"),
        ("I.N", "O.N", "I.2 I.10"),
        ("tests/N", "tests/N.a", "tests/2 tests/10"),
        ("input/inputN.txt", "output/outputN.txt", "input/input2 input/input10"),
        ("in/x_N.in", "out/x_N.out", "in/x_2 in/x_10"),
        ("N.IN", "N.OUT", "2 10"),
    ];
    for (input, answer, names) in namings {
        let workspace = Workspace::new();
        for number in ["10", "2"] {
            workspace
                .write(&format!("p/{}", input.replacen('N', number, 1)), number)
                .write(&format!("p/{}", answer.replacen('N', number, 1)), number);
        }
        let report = workspace.json("run cat --problem p", 0);
        assert_eq!(column(&report["results"], "case"), names);
        assert_eq!(report["notes"].to_string(), "[]");
    }
}

#[test]
fn what_is_skipped_is_said_and_litter_is_not() {
    let workspace = Workspace::new();
    workspace
        .case("t/1", "1", "1")
        .write("t/1.out", "wrong")
        .write("t/2.ans", "")
        .write("t/3.inp", "");
    workspace.write("t/1.in~", "").write("t/#1.in#", "").write("t/.1.in", "").write("t/a.cpp", "");
    std::os::unix::fs::symlink(".", workspace.path("t/loop")).unwrap();
    std::os::unix::fs::symlink("1.in", workspace.path("t/4.in")).unwrap();
    std::os::unix::fs::symlink("1.ans", workspace.path("t/4.ans")).unwrap();
    workspace
        .run("run cat --cases t")
        .exits(0)
        .says("2 AC")
        .says("of a case: t/1.out, t/3.inp\n")
        .says("named like an answer: t/2.ans;");
}

#[test]
fn names_do_not_collide() {
    let workspace = Workspace::new();
    workspace.case("a/1", "1", "1").case("b/1", "1", "1").case("b/2", "1", "1");
    assert_eq!(
        column(&workspace.json("run cat --cases a --cases b --cases a/1.in", 0)["results"], "case"),
        "a/1 b/1 2"
    );
    assert_eq!(
        column(
            &workspace.json("run cat --problem . --only b --only 'a/[0-9]'", 0)["results"],
            "case"
        ),
        "a/1 b/1 b/2"
    );
}

#[test]
fn the_first_rule_that_applies_picks_the_problem() {
    let workspace = Workspace::new();
    let problem = |line: &str| {
        workspace.run(&format!("run {line}")).stdout.split(':').next().unwrap().to_owned()
    };
    workspace
        .write("board.txt", SAMPLE)
        .run("run cat --generate 0")
        .exits(1)
        .says("flip-game: ")
        .says("give --problem");
    assert_eq!(
        [
            problem("cat --cases board.txt"),
            problem("cat --generator echo"),
            problem("--cases board.txt")
        ],
        ["work", "work", "flip-game"]
    );
    workspace.case("test/1", "1", "1").case("other/1", "1", "1");
    assert_eq!(
        [problem("cat"), problem("cat reference --only sample"), problem("cat --problem other")],
        ["work", "flip-game", "other"]
    );
    workspace.write("flipjudge.toml", "solvers = ['cat']");
    assert_eq!([problem(""), problem("--problem flip-game --only sample")], ["work", "flip-game"]);
}

#[test]
fn settings_hold_limits_and_the_command_line_wins() {
    let workspace = Workspace::doubling();
    let settings = "time_limit = 1.5\nmemory_limit = '32M'\nchecker = 'lines'\nignore_case = true\nsolvers = ['a.c']\n";
    for saved in [
        settings.into(),
        utf16(settings),
        settings.replace(' ', "\u{a0}").into(),
        [b"# caf\xe9\r\n", settings.as_bytes()].concat(),
    ] {
        workspace
            .c("a.c", DOUBLE)
            .write("flipjudge.toml", saved)
            .run("run")
            .exits(0)
            .says("1.5 s and 32 MiB, checked by lines, any letter case");
    }
    workspace
        .run("run --memory-limit 1G --checker exact")
        .exits(0)
        .says("1.5 s and 1 GiB, checked by exact");
}

#[test]
fn bad_settings_get_their_place_and_cause() {
    for (settings, said) in [
        (
            "\ntime_limt = 1",
            "flipjudge.toml: line 2, column 1: unknown key `time_limt`; did you mean `time_limit`?",
        ),
        ("[languages.c]\nflag = ''", "line 2, column 1: unknown key `flag`; did you mean `flags`?"),
        ("[languages.zig]\ntool = 'go'", "needs `extensions` and `run`"),
        ("memory_limit = 'lots'", "line 1, column 16: `lots` is not a size"),
        ("checker = 'chek.c'", "line 1, column 11: chek.c: no such file"),
        ("[expect]\ncat = 'WRONG'", "line 2, column 7: `WRONG` is not AC"),
        ("time_limit = 1s", "line 1, column 14"),
        (&format!("cases = {}", "[".repeat(100_000)), "line 1"),
        (&"#".repeat(2 << 20), "larger than the limit of 1 MiB"),
    ] {
        Workspace::doubling().write("flipjudge.toml", settings).refuses("run cat", said);
    }
}

#[test]
fn an_invalid_case_is_named() {
    let workspace = Workspace::doubling();
    workspace.refuses(
        "run cat --validator 'grep -q 1'",
        "tests/2.in: the validator grep -q 1 rejects the input",
    );
}

#[test]
fn the_worked_example_runs() {
    let workspace = Workspace::copy_of("poj2965");
    workspace.run("run --generate 30").exits(0).says("Every solver did as expected on 34 cases");
    workspace.run("run solutions/subsets.c --checker tokens").exits(1);
    workspace.run("fuzz --runs 50").exits(0).says("No failing input found");
    workspace.run("fuzz solutions/wrong.c --runs 50").exits(1).says("a handle is still closed");
}

#[test]
fn a_compiled_a_out_is_not_the_answer_to_a_in() {
    let workspace = Workspace::new();
    workspace.c("a.c", DOUBLE).write("a.in", "1").shell("gcc -w a.c").exits(0);
    assert_eq!(workspace.verdicts("run a.c", 2), "UNCHECKED");
}

#[test]
fn a_generated_case_is_validated_once() {
    let workspace = Workspace::new();
    workspace.c("a.c", DOUBLE).script("make", "echo $(($1 % 1000))");
    workspace.script("valid", &format!("cat >>'{}'", workspace.path("calls").display()));
    let line = "run a.c --generator ./make --reference a.c --validator valid --generate 3";
    assert_eq!(workspace.verdicts(line, 0), "AC AC AC");
    assert_eq!(workspace.read("calls").lines().count(), 3);
}
