//! Polygon packages, CMS tasks, and formats that are only recognised.

use crate::scoring::scores;
use crate::workspace::{DOUBLE, Workspace, column, utf16};
use crate::zips::zip;

const DESCRIPTOR: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="double">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>4500</time-limit>
      <memory-limit>67108864</memory-limit>
      <test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" group="a" points="10.0"/>
        <test method="generated" cmd="gen 2" group="b" points="90.0"/>
        <test method="generated" cmd="gen 3 03" from-file="3" group="b" points="0.0"/>
      </tests>
      <groups>
        <group name="a" points-policy="each-test"/>
        <group name="b" points="90.0" points-policy="complete-group">
          <dependencies><dependency group="a"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/testlib.h"/></resources>
    <executables><executable><source path="files/gen.c"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.c"/></checker>
    <validators><validator><source path="files/valid.c"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/two.c"/></solution>
      <solution tag="main"><source path="solutions/main.c"/></solution>
      <solution tag="do-not-run"><source path="solutions/two.c"/></solution>
    </solutions>
  </assets>
</problem>
"#;

/// An output of 0 earns 5 points.
const CHECKER: &str = r#"#include <testlib.h>
int main(int argc, char **argv) {
    int output = -1, answer;
    fscanf(fopen(argv[2], "r"), "%d", &output), fscanf(fopen(argv[3], "r"), "%d", &answer);
    if (output == 0) return fputs("points 5", stderr), POINTS;
    return output != answer;
}"#;

fn polygon() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("p/problem.xml", DESCRIPTOR)
        .write("p/tests/01", "1\r\n")
        .write("p/files/testlib.h", "#include <stdio.h>\n#define POINTS 7\n")
        .write("p/files/check.c", CHECKER)
        .c("p/files/gen.c", r#"fprintf(argc > 2 ? fopen(argv[2], "w") : stdout, "%s\n", argv[1]);"#)
        .c("p/files/valid.c", r#"int n; scanf("%d", &n); return n > 3 || strcmp(argv[4], "b");"#)
        .c("p/solutions/main.c", DOUBLE)
        .c("p/solutions/two.c", r#"puts("2");"#);
    workspace
}

#[test]
fn a_polygon_package_makes_its_tests_in_the_cache_and_holds_solutions_to_their_tags() {
    let workspace = polygon();
    let report = workspace.json("run --problem p --out r.txt", 0);
    assert_eq!(column(&report["results"], "verdict"), "AC AC AC WA AC WA");
    assert_eq!(scores(&report), "100 10");
    assert!(workspace.read("r.txt").contains("limits 4.5 s and 64 MiB, checked by files/check.c"));
    assert_eq!(workspace.list("p/tests"), ["01"]);
    assert_eq!(scores(&workspace.json("run 'echo 0' --problem p", 1)), "5");

    workspace
        .shell("for f in ../cache/flipjudge/*/*.ans; do [ -f $f ] && echo 9 > $f; done")
        .exits(0);
    workspace.write("p/problem.xml", utf16(DESCRIPTOR)).run("run --problem p").exits(0);
    workspace.write("p/problem.xml", DESCRIPTOR.replace("wrong-answer", "time-limit-exceeded"));
    workspace.run("run --problem p").exits(1).says("expected to get TLE");
    workspace.write("p/problem.xml", DESCRIPTOR.replace("gen 2", "gen 4"));
    workspace.refuses("run --problem p", "cannot make tests/02: the validator files/valid.c");
}

#[test]
fn a_zipped_polygon_package_may_use_files_or_an_interactor() {
    let workspace = Workspace::new();
    let pack = |files: &str, assets: &str| {
        let descriptor = format!(
            "<problem><judging {files}><testset name='tests'><time-limit>5000</time-limit>
            <memory-limit>268435456</memory-limit><input-path-pattern>t/%d</input-path-pattern>
            <answer-path-pattern>t/%d.a</answer-path-pattern><tests><test/></tests></testset>
            </judging><assets>{assets}</assets></problem>"
        );
        let talker = "#!/bin/sh\necho 8; read -r n; [ \"$n\" = 8 ]";
        let source =
            format!(r#"int system(const char *); int main() {{ return !!system({talker:?}); }}"#);
        workspace.write(
            "p.zip",
            zip(&[("problem.xml", &descriptor), ("t/1", "7"), ("t/1.a", "7"), ("i.c", &source)]),
        )
    };
    let line = "run 'cp a.in a.out' 'head -n 1' --problem p.zip";
    assert_eq!(pack("input-file='a.in' output-file='a.out'", "").verdicts(line, 1), "AC WA");
    let interactor = "<interactor><source path='i.c'/></interactor>";
    assert_eq!(
        pack("", interactor).verdicts("run 'echo 7' 'head -n 1' --problem p.zip", 1),
        "WA AC"
    );
}

#[test]
fn what_a_polygon_package_has_wrong_or_unsupported_is_named() {
    let grader = "<file path='g.c'><assets><asset name='solution'/></assets></file></resources>";
    for (right, wrong, said) in [
        (
            "<judging ",
            "<judging run-count='2' ",
            "line 3: <judging> runs each solution more than once",
        ),
        ("</resources>", grader, "the package lacks it"),
        ("4500", "soon", "line 5: <time-limit> has `soon`"),
        ("tests/%02d<", "../%02d<", "outside the package"),
        ("tests/%02d<", "t/%02d<", "is manual, and the package lacks t/01"),
        ("gen 2", "make 2", "needs `make`"),
        ("group=\"a\"/>", "group=\"c\"/>", "requires `c`"),
        ("<problem ", "<!DOCTYPE a [<!ENTITY b 'c'>]><problem ", "a DOCTYPE is not allowed"),
        ("</problem>", "", "p/problem.xml: not well-formed XML"),
    ] {
        polygon()
            .write("p/problem.xml", DESCRIPTOR.replace(right, wrong))
            .refuses("run --problem p", said);
    }
}

fn cms(task: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("task.yaml", format!("name: t\ntime_limit: 3\nmemory_limit: 32\n{task}"));
    for (number, text) in ["1\n", "2  2\n", "3\n3\n"].into_iter().enumerate() {
        workspace.write(&format!("input/input{number}.txt"), text);
        workspace.write(&format!("output/output{number}.txt"), text);
    }
    workspace
}

const STREAMS: &str = "infile: ''\noutfile: ''\n";

#[test]
fn a_cms_task_has_its_limits_files_subtasks_and_white_diff() {
    let workspace = cms("");
    workspace.write("gen/GEN", "# ST: 30\r\n1\r\n\r\n#COPY: x\r\n#ST: 70\r\n3 # large\r\n");
    // This joins lines, which matters, and squeezes spaces, which does not.
    workspace.script("join", "xargs < input.txt > output.txt");
    let report = workspace.json("run 'cp input.txt output.txt' ./join cat --out r.txt", 1);
    assert_eq!(scores(&report), "100 30 0");
    assert!(workspace.read("r.txt").contains("limits 3 s and 32 MiB"));
}

#[test]
fn a_gap_in_a_cms_tasks_numbers_hides_no_test() {
    let workspace = cms(STREAMS);
    workspace.write("input/input4.txt", "1").write("output/output4.txt", "2");
    workspace.refuses("run cat", "input3.txt: is missing");
}

#[test]
fn a_cms_checker_gives_shares_under_each_score_type() {
    for (keys, score) in [
        ("total_value: 30", "15"),
        ("score_type: Sum\nscore_type_parameters: 4", "6"),
        ("score_type: GroupMin\nscore_type_parameters: [[20, 1], [80, 2]]", "50"),
        ("score_type: GroupMul\nscore_type_parameters: [[100, '000|002']]", "25"),
    ] {
        let workspace = cms(&format!("{STREAMS}{keys}"));
        assert_eq!(
            scores(&workspace.script("check/checker", "echo 0.5").json("run cat", 1)),
            score
        );
    }
}

#[test]
fn a_cms_task_without_tests_makes_them() {
    let workspace = Workspace::new();
    workspace
        .write("task.yaml", format!("time_limit: 3\nmemory_limit: 99\n{STREAMS}"))
        .write("gen/GEN", "#ST: 40\n#STNAME: one\n#COPY: gen/one.txt\n#ST: 60\n#STDEP: one\n2\n")
        .write("gen/one.txt", "1\n")
        .script("gen/generator", "echo $1")
        .c("sol/solution.c", DOUBLE)
        .script("sol/four.sh", "echo 4");
    assert_eq!(scores(&workspace.json("run", 0)), "100 0");
    assert_eq!(workspace.list(""), ["gen", "sol", "task.yaml"]);
}

#[test]
fn answers_are_made_again_when_a_header_of_the_solution_changes() {
    let workspace = Workspace::new();
    workspace
        .write("task.yaml", format!("time_limit: 3\nmemory_limit: 99\n{STREAMS}"))
        .write("input/input0.txt", "1\n")
        .c("sol/solution.c", "#include \"k.h\"\nprintf(\"%d\", K);");
    workspace.write("sol/k.h", "#define K 1").run("run cat").exits(0);
    workspace.write("sol/k.h", "#define K 2").run("run cat").exits(1);
}

#[test]
fn what_is_recognised_and_not_supported_is_named() {
    for (keys, file, said) in [
        ("output_only: True", "x", "output-only tasks are not supported"),
        ("", "check/manager.cpp", "communication tasks are not supported"),
        ("", "sol/stub.cpp", "communication tasks are not supported"),
        ("", "gen/cases.gen", "cases.gen: is not supported"),
        ("score_type: GroupThreshold\nscore_type_parameters: []", "x", "`GroupThreshold` is not"),
        ("n_input: 4", "x", "input3.txt: is missing"),
        ("out_file: a", "x", "did you mean `outfile`?"),
    ] {
        cms(keys).write(file, "").refuses("run cat", said);
    }
    let workspace = Workspace::new();
    workspace.write("info.toml", "timelimit = 5.0").write("in/a.in", "1").write("out/a.out", "1");
    workspace.run("run cat").exits(0).says("warning: info.toml is Library Checker's format");
    workspace.write("flipjudge.toml", "time_limit = 5").run("run cat").exits(0).omits("warning");
}

#[test]
fn another_tools_file_of_the_same_name_stops_nothing() {
    for (file, text) in [("problem.xml", "<problem/>"), ("task.yaml", "steps: []")] {
        let ran = Workspace::new().case("1", "1", "1").write(file, text).run("run cat");
        ran.exits(0).says(&format!("package, so nothing in its {file} is used"));
    }
}

#[test]
fn a_polygon_checker_that_asks_is_told_the_group_and_may_use_every_kind_of_points() {
    let workspace = polygon();
    let checker = r#"if (strcmp(argv[6], "--group")) return 3;
        fputs(*argv[7] == 'a' ? "points 0" : "partially correct (100) half", stderr); return 7;"#;
    workspace.c("p/files/check.c", checker).write("p/problem.xml", DESCRIPTOR.replace("10.0", "0"));
    let report = workspace.json("run cat --problem p", 1);
    assert_eq!((&*column(&report["results"], "verdict"), &*scores(&report)), ("AC WA WA", "45"));
}

#[test]
fn graders_are_linked_with_each_solution() {
    let (grader, half) = (
        r#"int f(int), n; scanf("%d", &n); printf("%d\n", f(n));"#,
        "int f(int n) { return 2 * n; }",
    );
    let resource = "<file path='g.c'><assets><asset name='solution'/></assets></file></resources>";
    let workspace = polygon();
    workspace.write("p/problem.xml", DESCRIPTOR.replace("</resources>", resource));
    workspace.c("p/g.c", grader).write("p/solutions/main.c", half).write("mine.c", half);
    workspace.run("run mine.c --problem p").exits(0);

    let workspace = cms(&format!("{STREAMS}n_input: 1\nscore_mode: max"));
    workspace
        .c("sol/grader.c", grader)
        .write("sol/t.h", "#ifdef EVAL\nint f(int n) { return n; }\n#endif\n");
    workspace.write("sol/solution.c", "#include \"t.h\"\n");
    workspace.shell("cd sol && flipjudge run").exits(0).says("Right on 1 case");
}

#[test]
fn subtasks_may_be_summed_or_given_by_pattern() {
    for (keys, score) in [
        ("score_type: sum", "70"),
        ("score_type: Sum\nscore_type_parameters: [[90, '000|001|002']]", "60"),
        ("score_type: GroupMin\nscore_type_parameters: [[40, '00[01]'], [60, '.*']]", "40"),
    ] {
        let workspace = cms(&format!("{STREAMS}{keys}"));
        workspace.write("gen/GEN", "#ST: 40\n1\n#ST: 60\n2\n3\n");
        assert_eq!(scores(&workspace.json("run 'head -n 1'", 1)), score, "{keys}");
    }
}

#[test]
fn another_judges_settings_are_not_ignored_in_silence() {
    for (file, text, is_settings) in [
        ("t/config.yaml", "time: 7s", true),
        ("task.toml", "time_limit = 7.0", true),
        ("t/problem.json", r#"{"timeLimit": 7}"#, true),
        ("t/notes.yaml", "runtime: long", false),
    ] {
        let ran =
            Workspace::new().case("t/1", "1", "1").write(file, text).run("run cat --problem .");
        assert_eq!(ran.exits(0).text().contains("another judge's settings"), is_settings, "{file}");
    }
}

#[test]
fn a_cms_generator_may_be_given_a_file_of_the_task() {
    let workspace = Workspace::new();
    workspace
        .write("task.yaml", STREAMS)
        .write("gen/GEN", "text/sample.txt\n")
        .write("text/sample.txt", "4\n");
    workspace.script("gen/generator", "cat \"$1\"").c("sol/solution.c", DOUBLE);
    workspace.run("run 'echo 8'").exits(0);
}
