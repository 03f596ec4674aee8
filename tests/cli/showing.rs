//! Showing what a solver printed, and judging again on each save.

use std::fs::{self, File};

use rustix::process::{Pid, Signal, kill_process};

use crate::workspace::{DOUBLE, Workspace, eventually};

#[test]
fn output_with_no_answer_is_shown_and_verbose_shows_everything() {
    let workspace = Workspace::new();
    workspace.write("1.in", "20202\n").c("a.c", DOUBLE).run("run a.c").exits(2).says("    40404\n");
    let chatter =
        r#"for (int i = 0; i < 30000; i++) fprintf(stderr, "step %d;\n", i), printf("%d\n", -i);"#;
    let lines: String = (0..30000).map(|n| format!("{}\n", -n)).collect();
    workspace.write("1.ans", lines).c("a.c", chatter);
    workspace.run("run a.c").exits(0).omits("step");
    workspace.run("run a.c -v").exits(0).says("step 15000;").says("    -15000\n").omits("…");

    workspace.script("ask", "for n in $(seq 60); do echo q$n; read -r reply; done");
    workspace.run("run cat --interactor ask -v").exits(0).says("< q20\n    > q20\n");
}

#[test]
fn the_failing_test_of_many_is_shown() {
    let workspace = Workspace::new();
    let tests: String =
        (1..=40).map(|n| format!("{}\n{}\n", n % 3 + 1, "7 ".repeat(n % 3 + 1))).collect();
    workspace.case("1", format!("40\n{tests}"), "1\n".repeat(40));
    workspace
        .script("a", "yes 1 | head -28; echo 0")
        .run("run a")
        .exits(1)
        .says("in test 29 of the input's 40:\n      3\n      7 7 7\n");
}

#[test]
fn files_stand_in_for_streams() {
    let workspace = Workspace::doubling();
    workspace.c(
        "a.c",
        &format!(r#"freopen("p.in", "r", stdin); freopen("p.out", "w", stdout); {DOUBLE}"#),
    );
    workspace.c("streams.c", DOUBLE).script("link", "ln -s /etc/passwd p.out");
    workspace.run("run a.c").exits(1).says("--input-file and --output-file");
    let files = "--input-file p.in --output-file p.out";
    assert_eq!(
        workspace.verdicts(&format!("run a.c streams.c link {files} --only 1"), 1),
        "AC WA WA"
    );
    assert_eq!(workspace.verdicts(&format!("run a.c {files} --output-limit 1b"), 1), "OLE OLE");
    workspace
        .run(&format!(
            "fuzz a.c --generator 'echo {{size}} {{seed}}' --reference streams.c --runs 99 {files}"
        ))
        .exits(0);
    workspace.refuses("run a.c --input-file ../p.in", "a file's name with no folder");
}

#[test]
fn other_tools_words_get_the_right_form() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE).write("a.zig", "");
    workspace.refuses("a.c", "flipjudge run a.c");
    workspace.refuses("test -c ./a.out -d test", "flipjudge run ./a.out --cases test");
    workspace.refuses(
        "stress a.c --gen=g.py --brute 'b c.py'",
        "flipjudge fuzz a.c --generator=g.py --reference 'b c.py'",
    );
    workspace.refuses("fuzz a.c --brute b.py", "flipjudge fuzz a.c --reference b.py");
    workspace.refuses("run a.zig", "[languages]");
}

#[test]
fn watch_judges_again_on_each_save_and_drops_a_stale_run() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", "#include \"body.h\"").write("body.h", "syntax error");
    let log = File::create(workspace.path("../log")).unwrap();
    let mut command =
        workspace.command("run a.c --watch --no-explain --time-limit 30 --out r.json");
    let mut judge = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let shows = |runs: usize, words: &str| {
        eventually(words, || workspace.read("../log").matches("Watching").count() >= runs);
        assert!(workspace.read("../log").split("Watching").nth(runs - 1).unwrap().contains(words));
    };
    // A file that is written in place is empty for a moment, which on a busy machine gets a run.
    let save_by_renaming = |name: &str, text: &str| {
        workspace.write("../draft", text);
        fs::rename(workspace.path("../draft"), workspace.path(name)).unwrap();
    };
    shows(1, "does not compile");
    save_by_renaming(
        "body.h",
        &format!("creat({:?}, 0600); sleep(25);", workspace.path("../started")),
    );
    eventually("the slow one starts", || workspace.path("../started").exists());
    save_by_renaming("body.h", DOUBLE);
    shows(2, "Right on 2 cases");
    save_by_renaming("tests/2.ans", "5");
    shows(3, "1 of 2 cases failed");
    save_by_renaming("tests/3.in", "5");
    shows(4, "3 cases");
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert_eq!(workspace.read("../log").matches("Watching").count(), 4);
}
