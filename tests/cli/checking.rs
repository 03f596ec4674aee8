//! Checkers, references, and solvers with only each other to go by.

use crate::workspace::{DOUBLE, Workspace, column, steady};

#[test]
fn a_wrong_answer_shows_its_place_and_a_short_diff() {
    let lines = |wrong| {
        (1..=50).map(|n| format!("{}\n", if n == wrong { 0 } else { n })).collect::<String>()
    };
    let workspace = Workspace::new();
    workspace
        .case("long", lines(30), lines(0))
        .case("word", "yes\n", "Yes\n")
        .case("right", "1", "1");
    insta::assert_snapshot!(steady(&workspace.run("run cat").exits(1).text()));
}

#[test]
fn each_style_of_checker_gets_its_files_in_its_order() {
    let workspace = Workspace::doubling();
    workspace.c("four.c", r#"puts("4");"#);
    let same = |a: &str, b: &str| {
        format!(
            r#"[ $((2 * $(cat "$1"))) = "$(cat {a})" ] || exit 9; [ "$(cat {a})" = "$(cat {b})" ]"#
        )
    };
    workspace
        .script("testlib", &format!("{} || {{ echo too big >&2; exit 1; }}", same("$3", "$2")));
    workspace.script(
        "kattis",
        &format!("{} && exit 42; echo too big > $3judgemessage.txt; exit 43", same("$2", "-")),
    );
    workspace.script(
        "cms",
        &format!("{} && echo 1.0 && exit; echo 0.5; echo too big >&2", same("$2", "$3")),
    );
    for style in ["testlib", "kattis", "cms"] {
        let report =
            workspace.json(&format!("run four.c --checker {style} --checker-style {style}"), 1);
        assert_eq!(column(&report["results"], "verdict"), "WA AC", "{style}");
        let points = if style == "cms" { "earns 50% of the case: " } else { "" };
        assert_eq!(report["results"][0]["detail"], format!("{points}too big"));
    }
}

#[test]
fn a_broken_checker_is_error_and_exit_2() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE);
    for (style, body, reason) in [
        ("testlib", "kill -SEGV $$", "was killed by SIGSEGV"),
        ("testlib", "echo bad answer >&2; exit 3", "exited with code 3: bad answer"),
        ("testlib", "echo 'Traceback (most recent call last):' >&2; exit 1", "exited with code 1"),
        ("testlib", "if then", "yntax error"),
        ("testlib", "exit 42", "see --checker-style kattis"),
        ("testlib", "sleep 30", "hung"),
        ("kattis", "exit 0", "must exit with 42 or 43"),
        ("cms", "echo fine", "not a score"),
    ] {
        let line =
            format!("run a.c --only 1 --time-limit 1 --checker check --checker-style {style}");
        workspace.script("check", body).run(&line).exits(2).says("1 ERROR").says(reason);
    }
    workspace
        .write("check.c", "nonsense")
        .refuses("run a.c --checker check.c", "the checker check.c does not compile");
}

fn unanswered() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("tests/1.in", "1\n")
        .write("tests/2.in", "2\n")
        .c("a.c", DOUBLE)
        .c("square.c", &DOUBLE.replace('2', "n"));
    workspace
}

#[test]
fn a_reference_supplies_answers_and_its_crash_is_not_the_solvers() {
    let workspace = unanswered();
    assert_eq!(workspace.verdicts("run square.c --reference a.c", 1), "WA AC");
    workspace
        .run("run a.c --reference false")
        .exits(2)
        .says("2 ERROR")
        .says("the reference false exited with code 1");
}

#[test]
fn solvers_with_no_answers_are_diffed() {
    let workspace = unanswered();
    workspace.run("run a.c a.c").exits(0).says("the solvers agree");
    workspace
        .run("run a.c square.c")
        .exits(1)
        .says("The solvers disagree on 1 of 2 cases")
        .says("a.c: differs from square.c")
        .omits("differs from a.c");
    let report = workspace.json("run square.c a.c a.c --only 1", 1);
    assert_eq!(column(&report["results"], "peers"), "differ agree agree");
    assert_eq!(column(&report["results"], "verdict"), "UNCHECKED UNCHECKED UNCHECKED");
}

#[test]
fn gen_records_answers_and_updates_them_only_when_told() {
    let workspace = unanswered();
    workspace.run("gen tests --reference square.c").exits(0).says("wrote 0 inputs and 2 answers");
    workspace.run("gen tests --reference a.c").exits(0);
    assert_eq!(workspace.read("tests/1.ans"), "1\n");
    workspace
        .refuses("gen tests --reference false --update", "tests/1.in: the reference false exited");
    workspace
        .run("gen tests --reference a.c --update")
        .exits(0)
        .says("updated 1")
        .says("changed 1\n  - 1\n  + 2\n");
    workspace.run("run a.c").exits(0);

    workspace
        .run("gen more --generator 'echo {size} {seed}' --reference a.c --generate 5")
        .exits(0);
    assert_eq!(workspace.verdicts("run a.c --cases more", 0), "AC AC AC AC AC");
}

#[test]
fn habits_from_other_tools_get_a_hint() {
    let workspace = Workspace::doubling();
    workspace.refuses("run cat --checker 'diff -w'", "did you mean `exact`?");
    workspace.refuses("run cat --checker 1e-6", "did you mean `float:1e-6`?");
    workspace.refuses("run cat tests/1.in", "for cases, use --cases");
    workspace.run("run --generate 1").exits(0).says("not judging this folder");
    workspace.write("more/1.in", "4").refuses("gen more", "not Flip Game, give --reference");
}

#[test]
fn every_failing_solver_gets_its_reason() {
    let solvers: String = (3..=9).map(|n| format!("'echo {n}' ")).collect();
    Workspace::doubling()
        .run(&format!("run {solvers} --only 1"))
        .exits(1)
        .says("echo 9 WA: line 1");
}

#[test]
fn a_large_output_is_judged_whole_wherever_it_leaves_the_answer() {
    let workspace = Workspace::new();
    let lines: String = (100_000..600_000).map(|n| format!("{n}\n")).collect();
    workspace.case("tests/1", &lines, &lines).script("more", "cat; echo 7");
    workspace.script("same", "cmp -s \"$2\" \"$3\"");
    let solvers = "cat 'head -c -1' 'sed 1s/1/2/' 'sed 400000s/4/5/' 'head -n -1' more";
    let report = workspace.json(&format!("run {solvers}"), 1);
    assert_eq!(column(&report["results"], "verdict"), "AC AC WA WA WA WA");
    for (solver, place) in [(2, "line 1,"), (3, "line 400000,"), (5, "line 500001,")] {
        let detail = report["results"][solver]["detail"].as_str().unwrap();
        assert!(detail.starts_with(place), "{detail}");
    }
    let failure = &report["failures"][0];
    assert_eq!(failure["outputs"][0]["stdout"], failure["answer"]);
    assert_eq!(
        workspace.verdicts(&format!("run {solvers} --checker same"), 1),
        "AC WA WA WA WA WA"
    );
}
