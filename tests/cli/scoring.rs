//! Points: from `flipjudge.toml`, from checkers, and by the two versions of Kattis's rules.

use serde_json::Value;

use crate::workspace::{Workspace, column};

/// Each solver's score, joined by spaces.
pub fn scores(report: &Value) -> String {
    column(&report["scores"], "score").replace(".0", "")
}

/// Cases that `cat` gets right, where `upto N` is wrong on the numbers above N.
fn with_cases(names: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for name in names {
        let number = name.rsplit('/').next().unwrap();
        workspace.case(name, number, number);
    }
    workspace.script("upto", "read -r n; [ \"$n\" -gt \"$1\" ] || echo \"$n\"");
    workspace
}

const GROUPS: &str = r#"cases = "tests"
[[groups]]
name = "small"
points = 20
[[groups]]
name = "middle"
cases = ["large/3", "small/1"]
points = 30
requires = "small"
[[groups]]
name = "large"
points = 50
scoring = "sum"
"#;

fn grouped() -> Workspace {
    let workspace =
        with_cases(&["tests/small/1", "tests/small/2", "tests/large/3", "tests/large/4"]);
    workspace.write("flipjudge.toml", GROUPS);
    workspace
}

#[test]
fn by_default_each_case_counts_equally() {
    let report = with_cases(&["1", "2", "3"]).json("run cat './upto 1'", 1);
    assert_eq!(
        (scores(&report), column(&report["scores"], "max_score")),
        ("3 1".into(), "3.0 3.0".into())
    );
}

#[test]
fn groups_give_points_and_shards_merge_to_the_same() {
    let workspace = grouped();
    workspace.script("not2", "grep -v 2; true");
    let line = "run cat './upto 3' './upto 2' ./not2";
    let whole = workspace.json(&format!("{line} --out r.txt"), 1);
    assert_eq!(scores(&whole), "100 75 20 50");
    assert!(workspace.read("r.txt").contains("0 blocked"));
    for shard in 1..=3 {
        workspace.run(&format!("{line} --shard {shard}/3 --out {shard}.json")).omits(" of 100");
    }
    assert_eq!(workspace.json("report 1.json 2.json 3.json", 1)["scores"], whole["scores"]);
    assert_eq!(workspace.json(&format!("{line} --stop-early"), 1)["scores"], whole["scores"]);
    workspace.run("run cat --only small").exits(0).omits("Score");
}

#[test]
fn groups_may_be_written_before_their_cases_and_without_the_folder_of_all() {
    let workspace = Workspace::new();
    let groups = "[[groups]]\nname = 'small'\npoints = 30\n[[groups]]\nname = 'large'\npoints = 70";
    workspace.write("flipjudge.toml", groups).write("input.spec", "N\n1 <= N <= 9");
    workspace.run("spec").exits(0);
    workspace.run("gen tests/small --generate 2 --reference cat").exits(0);
    workspace.refuses("run cat", "`large` matches no case");
    workspace.run("gen tests/large --generate 2 --reference cat").exits(0);
    let ran = workspace.run("run cat true").exits(1);
    ran.says("small (30)  large (70)       score").says("100 of 100");
}

#[test]
fn a_mistake_in_a_group_is_named() {
    for (right, wrong, said) in [
        ("points = 20", "point = 20", "group 1: unknown key `point`; did you mean `points`?"),
        ("points = 20", "points = -1", "`points` must be a number"),
        ("large/3", "large/9", "in the group `middle`, `large/9` matches no case"),
        ("requires = \"small\"", "requires = \"tiny\"", "requires `tiny`, which is no other group"),
        ("\"middle\"", "\"large\"", "two groups are named `large`"),
    ] {
        grouped().write("flipjudge.toml", GROUPS.replace(right, wrong)).refuses("run cat", said);
    }
}

#[test]
fn a_checker_of_each_style_gives_partial_points() {
    let workspace = with_cases(&["1", "2"]);
    for (style, checker) in [
        ("testlib", "echo 'points 0.25 so so' >&2; exit 7"),
        ("testlib", "echo 'partially correct (25) so so' >&2; exit 25"),
        ("cms", "echo 0.25"),
        ("kattis", "echo 0.25 > \"$3/score.txt\"; exit 42"),
        ("kattis", "echo 0.25 > \"$3/score_multiplier.txt\"; exit 42"),
    ] {
        let line = format!("run cat --checker ./check --checker-style {style}");
        let ran = workspace.script("check", checker).run(&line);
        ran.exits(1).says("earns 25% of the case").says("Score: 0.5 of 2.");
    }
    // Outside a package, nothing says what 7 points are out of.
    workspace.script("check", "echo 7 > \"$3/score.txt\"; exit 42");
    workspace.run("run cat --checker ./check --checker-style kattis").exits(0);
    let line = "run cat --checker ./check --checker-style cms";
    workspace.script("check", "echo 0.5").run(&format!("{line} --out old.json")).exits(1);
    workspace.run(&format!("{line} --baseline old.json")).exits(0);
    workspace.script("check", "echo 0.4").run(&format!("{line} --baseline old.json")).exits(1);

    let talks = "run 'echo 1' --interactor ./check";
    workspace.script("check", "read -r n; echo 'points 1' >&2; exit 7").run(talks).exits(0);
    workspace
        .script("check", "read -r n; echo 'points 0.5' >&2; exit 7")
        .run(talks)
        .says("1 of 2.");
}

fn kattis(metadata: &str) -> Workspace {
    let workspace = with_cases(&[
        "data/sample/1",
        "data/secret/a/1",
        "data/secret/a/2",
        "data/secret/b/3",
        "data/secret/b/4",
    ]);
    workspace
        .write("problem.yaml", format!("type: scoring\nlimits: {{time_limit: 5}}\n{metadata}"));
    workspace
}

fn submit(workspace: &Workspace, name: &str, most: u32) {
    workspace.script(
        &format!("submissions/{name}"),
        &format!("read -r n; [ $n -gt {most} ] || echo $n"),
    );
}

#[test]
fn legacy_scores_follow_the_default_grader() {
    let workspace = kattis("");
    workspace
        .write(
            "data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        )
        .write("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted")
        .write("data/secret/a/testdata.yaml", "accept_score: 40\ngrader_flags: min")
        .write("data/secret/b/testdata.yaml", "accept_score: '30'");
    for (name, most) in
        [("accepted/all", 4), ("partially_accepted/a", 2), ("partially_accepted/b", 3)]
    {
        submit(&workspace, name, most);
    }
    assert_eq!(scores(&workspace.json("run", 0)), "100 40 70");
    for most in [0, 4] {
        submit(&workspace, "partially_accepted/b", most);
        workspace
            .run("run")
            .exits(1)
            .says("partially_accepted/b was expected to get a partial score");
    }
    workspace.write("data/secret/b/testdata.yaml", "accept_score: 31");
    workspace.run("run cat").exits(2).says("scores 102, and its range is 0 to 100");
}

#[test]
fn current_scores_follow_groups_and_meet_demands() {
    let workspace = kattis("problem_format_version: 2025-09");
    let check = r#"read -r n; [ "$n" = "$(cat "$2")" ] || exit 43
        [ "$n" = 4 ] && [ -e "$4" ] && cp "$4" "$3/score.txt"; exit 42"#;
    let settings = format!("output_validator_args: ['{}']", workspace.path("points").display());
    workspace
        .write("output_validator/run", check)
        .write("data/secret/test_group.yaml", settings)
        .write("data/secret/a/test_group.yaml", "max_score: 40\nrequire_pass: sample")
        .write(
            "data/secret/b/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: [secret/a]",
        );
    submit(&workspace, "accepted/all", 4);
    submit(&workspace, "wrong_answer/three", 3);
    workspace.script("submissions/wrong_answer/not2", "grep -v 2; true");
    let demand = |rule: &str| {
        workspace.write("submissions/submissions.yaml", format!("'*/three':\n  {rule}"))
    };
    assert_eq!(
        scores(&demand("score: 70\n  secret/b: {score: [1, 30]}").json("run", 0)),
        "100 0 70"
    );
    demand("score: [71, 80]").run("run").exits(1).says("to get a score of 71 to 80");
    demand("secret/*: {score: 40}").run("run").exits(1).says("a score of 40 in secret/b,");
    demand("secret/b/3: {score: 1}").refuses("run", "is no group");

    demand("{}").write("points", "7.5\n");
    workspace
        .run("run cat")
        .exits(1)
        .says("the full score")
        .says("Score: 77.5 of 100.")
        .omits("Right");
    workspace.write("points", "31").run("run cat").exits(2).says("marked out of 30");
}

#[test]
fn a_score_with_no_ceiling_is_never_called_right() {
    let workspace = kattis("validation: custom score\ngrading: {objective: min}");
    workspace.write("output_validators/v/run", "cat > \"$3/score.txt\"; exit 42");
    workspace.run("run cat").exits(0).says("No failure in 5 cases. Score: 11.");
}

#[test]
fn each_solver_may_stop_at_its_first_failure() {
    let workspace =
        with_cases(&["data/secret/1", "data/secret/2", "data/secret/3", "data/secret/4"]);
    workspace.write("problem.yaml", "limits: {time_limit: 5}");
    submit(&workspace, "accepted/all", 4);
    // It owes a crash, so its wrong answer does not stop it.
    let log = workspace.path("log");
    let late = format!("read -r n; echo $n >> '{}'; [ $n -lt 3 ] || exit 1", log.display());
    workspace.script("submissions/run_time_error/late", &late);
    for jobs in [1, 4] {
        let report = workspace.json(&format!("run --stop-early -j {jobs}"), 0);
        assert_eq!(column(&report["results"], "verdict"), "AC WA AC WA AC RE AC UNCHECKED");
        assert_eq!(report["results"][7]["not_run"], true);
        assert!(
            workspace.read("log").starts_with("1\n2\n3\n")
                && (jobs > 1 || workspace.read("log").len() == 6)
        );
    }
}

#[test]
fn a_submission_must_be_too_slow_by_the_margin() {
    let workspace = with_cases(&["data/secret/1"]);
    workspace.c("submissions/time_limit_exceeded/slow.c", r#"while (clock() < 3e5) {} puts("1");"#);
    let with = |margin: f64| {
        let limits = format!("limits: {{time_limit: 0.1, time_safety_margin: {margin}}}");
        workspace.write("problem.yaml", limits).run("run").exits(0)
    };
    with(1.5).omits("margin");
    with(20.0)
        .says("warning: time_limit_exceeded/slow.c is too slow by less than the package's margin");
}

#[test]
fn scores_with_no_ceiling_are_added_up() {
    let workspace = Workspace::new();
    workspace.case("1", "1200", "").case("2", "34", "").case("3", "1", "");
    workspace.script("score", "echo Score = $(grep -x '[0-9]*' $2 || echo 0)");
    workspace.run("run cat --checker ./score").exits(0).says("Score: 1235.");
}
