//! Finding a solver's cases in a folder as its owner keeps it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::workspace::{DOUBLE, Workspace, column, utf16};

/// Each result of a run, as `case=VERDICT`.
fn judged(workspace: &Workspace, line: &str, code: i32) -> String {
    let results = &workspace.json(&format!("run {line}"), code)["results"];
    let [cases, verdicts] = ["case", "verdict"].map(|field| column(results, field));
    let pairs = cases.split(' ').zip(verdicts.split(' '));
    pairs.map(|(case, verdict)| format!("{case}={verdict}")).collect::<Vec<_>>().join(" ")
}

/// A workspace whose `.sh` files are sources that print their input.
fn with_sources(names: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    let language = "[languages.sh]\nextensions = ['sh']\nrun = 'cat'\n";
    workspace.write("../config/flipjudge/config.toml", language);
    for name in names {
        workspace.write(name, "");
    }
    workspace
}

#[test]
fn cases_are_found_under_any_naming_here_or_beside_the_source() {
    for (input, answer, name) in [
        ("in_1.txt", "out_1.txt", "in_1"),
        ("E_input0.txt", "E_output0.txt", "E_input0"),
        ("test/sample-1.in", "test/sample-1.out", "sample-1"),
        ("Samples/1/in", "Samples/1/out", "Samples/1/in"),
        ("tests/Input/1", "tests/Expected/1", "tests/Input/1"),
        ("E/1.in", "E/1.ans", "E/1"),
    ] {
        for home in ["", "round/"] {
            let workspace = with_sources(&[&format!("{home}E.sh")]);
            workspace.write(&format!("{home}{input}"), "1").write(&format!("{home}{answer}"), "2");
            assert_eq!(judged(&workspace, &format!("{home}E.sh"), 1), format!("{name}=WA"));
        }
    }
}

#[test]
fn a_source_in_a_problems_folder_is_judged_by_its_settings() {
    let workspace = with_sources(&["A/a.sh", "B/b.sh"]);
    workspace.case("A/tests/1", "1", "1").write("A/flipjudge.toml", "time_limit = 7");
    workspace.case("B/tests/1", "1", "2").write("B/flipjudge.toml", "time_limit = 8");
    workspace.run("run A/a.sh").exits(0).says("7 s");
    workspace.write("flipjudge.toml", "[languages.c]\nflags = ''");
    workspace.run("run B/b.sh").exits(1).says("8 s");
}

#[test]
fn problems_that_share_a_folder_get_their_own_cases() {
    let workspace = with_sources(&["A.sh", "A_slow.sh", "B.sh", "C.sh", "mine.sh", "gen.sh"]);
    workspace.case("A1", "1", "1").case("A2", "1", "1").case("b_1", "1", "2");
    workspace.run("run A.sh").exits(0).says("left out 1 case meant for B.sh");
    assert_eq!(judged(&workspace, "A_slow.sh", 0), "A1=AC A2=AC");
    assert_eq!(judged(&workspace, "B.sh", 1), "b_1=WA");
    assert_eq!(judged(&workspace, "mine.sh", 1), "A1=AC A2=AC b_1=WA");
    workspace.run("run C.sh").exits(2).says("no cases were found").says("flipjudge add C.sh");
    workspace.case("D1", "1", "1").case("gen-1", "1", "1").case("big", "1", "1");
    assert_eq!(judged(&workspace, "A.sh", 0), "A1=AC A2=AC D1=AC big=AC gen-1=AC");
}

#[test]
fn a_source_in_a_tree_of_problems_gets_only_its_own_cases() {
    let workspace = with_sources(&["contests/1/a.sh", "contests/2/a.sh", "samples/3/a.sh"]);
    for folder in ["contests/1", "contests/2", "samples/3", "samples/4"] {
        workspace
            .write(&format!("{folder}/in1.txt"), "1")
            .write(&format!("{folder}/ans1.txt"), "1");
    }
    assert_eq!(judged(&workspace, "samples/3/a.sh", 0), "in1=AC");
    fs::remove_dir_all(workspace.path("samples")).unwrap();
    workspace.write("in1.txt", "1").write("ans1.txt", "2");
    assert_eq!(judged(&workspace, "contests/1/a.sh", 1), "in1=WA 1/in1=AC");
    workspace.write("z.sh", "").run("run contests/1/a.sh").exits(0).says("meant for z.sh");
}

#[test]
fn a_pattern_may_give_the_cases() {
    let workspace = with_sources(&["a.sh"]);
    workspace.case("t/1", "1", "1").case("t/2", "2", "2").write("t/2.out", "stale");
    for arguments in ["a.sh --cases t/*.in", "--cases t/* a.sh", "--cases t a.sh"] {
        workspace.shell(&format!("flipjudge run {arguments}")).exits(0).says("2 AC");
    }
}

#[test]
fn a_doubtful_claim_leaves_nothing_out() {
    let workspace = with_sources(&["a.sh", "a2.sh", "1.sh", "big.py"]);
    workspace.case("1", "1", "1").case("a1", "1", "1").case("a2", "1", "1").case("big1", "1", "1");
    assert_eq!(judged(&workspace, "a.sh", 0), "1=AC a1=AC a2=AC big1=AC");
}

#[test]
fn each_problem_has_its_own_findings_and_those_of_the_whole_folder() {
    let workspace = with_sources(&["A.sh", "B.sh"]);
    workspace.case("A1", "1", "1").case("B1", "1", "1").case("flipjudge-cases/work/old", "1", "1");
    workspace.script("one", "grep -x 1 || echo x");
    workspace.run("fuzz A.sh --generator echo --reference ./one --runs 9").exits(1);
    assert_eq!(workspace.list("flipjudge-cases/work"), ["A", "old.ans", "old.in"]);
    assert_eq!(workspace.verdicts("run A.sh", 1), "AC WA AC");
    assert_eq!(judged(&workspace, "B.sh", 0), "B1=AC saved/old=AC");
}

#[test]
fn cph_gives_cases_and_limits() {
    let workspace = with_sources(&["d/A.sh", "d/B.sh"]);
    let tests = json!([{"input": "1\r\n", "output": "1"}, {"input": "", "output": ""}, {"input": "2", "output": "3"}]);
    let stored =
        json!({"tests": tests, "timeLimit": 1500, "memoryLimit": 128, "srcPath": "C:\\A.sh"});
    workspace.write("d/.cph/.A.sh_0f.prob", utf16(&stored.to_string()));
    workspace.write("d/.cph/.A.sh_1e.prob", stored.to_string()).write("d/.cph/.B.sh_2d.prob", "{");
    workspace.write("d/inputf.in", "1").write("d/outputf.in", "1");
    assert_eq!(judged(&workspace, "d/A.sh", 1), "cph/1=AC cph/2=WA");
    workspace.run("run d/A.sh --memory-limit 64").says("1.5 s and 64 MiB");
    workspace.refuses("run d/B.sh", ".B.sh_2d.prob: not a problem as cph saves them");
}

#[test]
fn a_solvers_own_output_is_no_answer() {
    for (input, output, source) in [
        ("input.txt", "output.txt", r#"freopen("output.txt", "w", stdout);"#),
        ("in.txt", "out.txt", r#"ofstream cout("D:\\cp\\out.txt");"#),
        (
            "paint.in",
            "paint.out",
            "freopen((s + \".out\").c_str(), \"w\", stdout);\nio(\"paint\");",
        ),
        ("paint.in", "paint.out", "#define IO(x) freopen(#x \".out\", \"w\", stdout)\nIO(paint);"),
        ("tests/1.in", "tests/1.ans", "open('tests/1.ans', 'w')"),
        ("input.txt", "output.txt", "#include \"local.h\""),
        ("inputf.in", "outputf.in", ""),
    ] {
        let workspace = with_sources(&[]);
        workspace.write("a.sh", source).write(input, "1").write(output, "1");
        workspace.write("local.h", "#define OUT \"output.txt\"");
        assert_eq!(workspace.verdicts("run a.sh", 2), "UNCHECKED", "{source}");
        workspace.run(&format!("run a.sh --cases {input}")).exits(2).says("a solver writes it");
    }
}

#[test]
fn a_solvers_own_output_is_known_however_its_source_is_reached() {
    let writes = "open('output.txt', 'w')\n";
    let large = writes.to_owned() + &"#\n".repeat(1 << 20);
    for (solver, file, source) in [
        ("'true a.py'", "a.py", &*large),
        (r#""true 'my a.py'""#, "my a.py", writes),
        (r#""sh -c 'true a.py'""#, "a.py", writes),
        ("'true main.py'", "second.py", writes),
        ("folder", "folder/src/a.sh", writes),
        ("--problem p", "p/a.py", writes),
    ] {
        let workspace = with_sources(&[]);
        workspace.write(file, source).write("main.py", "import sys, second");
        let home = if solver.starts_with("--") { "p/" } else { "" };
        if !home.is_empty() {
            workspace.write("p/flipjudge.toml", "solvers = ['true a.py']");
        }
        workspace.write(&format!("{home}input.txt"), "1").write(&format!("{home}output.txt"), "");
        workspace.run(&format!("run {solver}")).exits(2).says("a solver writes it");
    }
}

#[test]
fn an_answer_that_no_solver_writes_is_kept() {
    let workspace = with_sources(&[]);
    let source = "// diff - 1.out\nread(\"expected.txt\");\nfreopen(\"paint.out\", \"w\", stdout);";
    workspace.write("a.sh", source);
    for name in ["1.in", "1.out", "input.txt", "expected.txt", "tests/paint.in", "tests/paint.out"]
    {
        workspace.write(name, "1");
    }
    assert_eq!(judged(&workspace, "a.sh", 0), "1=AC input=AC paint=AC");
}

#[test]
fn folders_of_cases_may_nest_16_deep() {
    let workspace = Workspace::new();
    workspace.case(&format!("t/{}1", "d/".repeat(16)), "1", "1");
    assert_eq!(workspace.verdicts("run cat --cases t", 0), "AC");
    workspace.case(&format!("t/{}1", "d/".repeat(17)), "1", "1");
    workspace.refuses("run cat --cases t", "at most 16 deep");
}

#[test]
fn a_dash_is_one_input_from_standard_input() {
    let ran =
        Workspace::doubling().shell("echo 5 | flipjudge run cat --cases - --reference 'echo 5'");
    ran.exits(0).says("1 AC");
}

#[test]
fn a_bare_run_says_that_it_is_not_judging_the_folder() {
    let line = "run --only sample";
    Workspace::new().run(line).exits(0).omits("not judging");
    Workspace::doubling().c("a.c", DOUBLE).run(line).says("not judging").says("flipjudge run a.c");
    Workspace::new().case("A/test/1", "1", "1").run(line).says("name one in A");
}

#[test]
fn a_users_defaults_yield_to_a_problems_own() {
    let (workspace, own) = (Workspace::new(), "../config/flipjudge/config.toml");
    workspace
        .case("1", "a", "A")
        .write(own, "time_limit = 7\nmemory_limit = 99\nignore_case = true");
    workspace.run("run cat").exits(0).says("7 s and 99 MiB");
    workspace.run("run reference --only sample").exits(0).says("1 s and 64 MiB");
    workspace.write("flipjudge.toml", "time_limit = 3\nignore_case = false");
    workspace.run("run cat").exits(1).says("3 s and 99 MiB");
    workspace
        .write(own, "cases = 't'")
        .refuses("run cat", "config.toml: line 1, column 1: unknown key");
}

#[test]
fn languages_come_from_parent_folders_unless_others_can_write_them() {
    let workspace = with_sources(&["a.sh"]);
    let parent = "time_limit = 9\n[languages.sh]\nrun = 'echo 2'";
    workspace.case("1", "1", "2").write("../flipjudge.toml", parent);
    let set_mode = |mode| {
        fs::set_permissions(workspace.path("../flipjudge.toml"), fs::Permissions::from_mode(mode))
    };
    set_mode(0o644).unwrap();
    workspace.run("run a.sh").exits(0).omits("9 s");
    set_mode(0o666).unwrap();
    workspace.run("run a.sh").exits(1).says("anyone may write to it");
}

#[test]
fn what_looks_like_a_case_is_judged_or_named() {
    let workspace = with_sources(&["a.sh"]);
    for name in ["tests/1", "samples/1", "old_tests/1", "extra/1"] {
        workspace.case(name, "1", "1");
    }
    workspace.write("in.txt", "1").write("notes.txt", "");
    assert_eq!(judged(&workspace, "a.sh", 0), "1=AC samples/1=AC");
    let ran = workspace.run("run a.sh").says("cases in: extra, old_tests;").omits("notes.txt");
    ran.says("of a case: in.txt");
    let ran = workspace.run("run a.sh -v").says("tests/1.ans: the answer to 1");
    ran.says("notes.txt: no case").says("in.txt: unused, since");
}

#[test]
fn an_answer_in_doubt_is_said_to_be() {
    for (input, output, neighbour, is_doubted) in [
        ("input.txt", "output.txt", "", true),
        ("paint.in", "paint.out", "// freopen(\"paint.out\", \"w\", stdout);", true),
        ("paint.in", "paint.out", "", false),
    ] {
        let workspace = with_sources(&["a.sh"]);
        workspace.write(input, "1").write(output, "1").write("old.sh", neighbour);
        let ran = workspace.run("run a.sh").exits(0);
        assert_eq!(ran.text().contains("taken as an answer"), is_doubted, "{neighbour}");
    }
}

#[test]
fn other_tools_give_cases_and_ways_of_checking() {
    let workspace = with_sources(&["a.sh", "b.sh", "src/bin/c.sh"]);
    let tests = json!([{"test": "2", "correct_answers": ["1", "2"]}, {"test": "3", "correct_answers": ["1"]}]);
    workspace.write("a.sh:tests", tests.to_string());
    assert_eq!(judged(&workspace, "a.sh", 1), "sublime/1=AC sublime/2=WA");

    let tests = json!([{"input": "1", "output": "x"}, {"input": "2", "output": "2"}]);
    let stored = json!({"tests": tests, "customCheckerPath": "C:\\cp\\check"});
    workspace.write(".cph/.b.sh_0f.prob", stored.to_string());
    workspace.run("run b.sh").says("check, which is not here");
    workspace.script("check", "test $# = 2 && grep -qx 1 $2");
    assert_eq!(judged(&workspace, "b.sh", 1), "cph/1=AC cph/2=WA");
    assert_eq!(judged(&workspace, "b.sh --checker tokens", 1), "cph/1=WA cph/2=AC");

    let suite = "type: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    absolute_error: 1e-2\n\
        cases:\n  - in: 1.001\n    out: 1\nextend:\n  - type: Text\n    path: ./c\n";
    workspace.write("testcases/c.yml", suite);
    workspace.write("testcases/c/in/1.txt", "1").write("testcases/c/out/1.txt", "1");
    workspace.run("run src/bin/c.sh").exits(0).says("2.5 s").says("2 AC");
    workspace.shell("cd src/bin && flipjudge run c.sh").exits(0).says("2 AC");
}
