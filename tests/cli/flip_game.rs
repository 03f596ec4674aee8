//! The built-in problem, through `run`, `solve`, `gen` and `list`.

use std::collections::HashSet;

use insta::assert_snapshot;

use crate::sandbox::{Ran, SAMPLE, Sandbox, column, steady, utf16};

#[test]
fn the_default_run_judges_the_three_solvers() {
    assert_snapshot!(steady(&Sandbox::new().run("run").exits(0).omits("\x1b").text()));
}

#[test]
fn cases_depend_on_the_seed_and_not_on_the_jobs() {
    let cases = |options| {
        column(
            &Sandbox::new().json(&format!("run reference --generate 300 {options}"), 0)["results"],
            "case",
        )
    };
    assert_eq!(cases("-j 1"), cases("-j 7"));
    assert_ne!(cases("--seed 1"), cases("--seed 2"));
    assert_eq!(cases("").split(' ').collect::<HashSet<_>>().len(), 321);
}

#[test]
fn an_exhaustive_run_has_every_board() {
    Sandbox::new().run("run reference --exhaustive").exits(0).says("65,536 AC");
}

#[test]
fn two_accepted_solvers_fail_on_a_file_saved_on_windows() {
    let sandbox = Sandbox::new();
    sandbox.write("my board.txt", SAMPLE.replace('\n', "\r\n"));
    sandbox.run("run --cases 'my board.txt'").exits(0).says("cleaned 1 case");
    let ran = sandbox.run("run --cases 'my board.txt' --verbatim").exits(1);
    assert_snapshot!(steady(&ran.text()));
    let repeat = ran.stdout.lines().find_map(|line| line.strip_prefix("  repeat: ")).unwrap();
    assert_eq!(steady(&sandbox.shell(repeat).exits(1).text()), steady(&ran.text()));
    assert_eq!(
        sandbox.verdicts("run --cases 'my board.txt' --verbatim --isolate --ignore-exit-code", 1),
        "AC WA RE"
    );
}

#[test]
fn many_failures_fit_one_screen() {
    let sandbox = Sandbox::new();
    sandbox.c("one.c", r#"puts("1");"#);
    let ran = sandbox.run("run one.c bit-ring").exits(1).says("more failing cases");
    assert!(ran.stdout.lines().count() <= 24, "{}", ran.stdout);
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80), "{}", ran.stdout);
    assert_eq!(sandbox.verdicts("run one.c --fail-fast -j 1", 1), "WA");
}

#[test]
fn a_stored_answer_is_checked_and_a_wrong_one_is_a_bad_case() {
    let sandbox = Sandbox::new();
    sandbox.case("boards/a", utf16(SAMPLE), utf16("4\n")).write("boards/b.in", SAMPLE);
    assert_eq!(sandbox.verdicts("run bit-ring --cases boards", 0), "AC AC");
    sandbox.write("boards/b.out", "5\n");
    sandbox.refuses(
        "run --cases boards",
        "boards/b.out: a bad case: it says `5`, but the answer is 4",
    );
}

#[test]
fn solve_answers_boards() {
    let sandbox = Sandbox::new();
    sandbox
        .write("two", format!("{SAMPLE}\nbwbwwwwwbbwbbwwb\n"))
        .write("crlf", SAMPLE.replace('\n', "\r\n"));
    assert_eq!(
        sandbox.shell("flipjudge solve --variant pow-list < two").exits(0).text(),
        "4\nImpossible\n"
    );
    assert_snapshot!(sandbox.run("solve two --moves").exits(0).text());
    assert_eq!(
        sandbox.run("solve crlf --variant bit-list --verbatim").exits(0).text(),
        "Impossible\n"
    );
    sandbox.run("solve crlf --variant bit-ring --verbatim").exits(1).says("RE: the 2009 code");
}

#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_is() {
    let sandbox = Sandbox::new();
    sandbox.write("many", SAMPLE.repeat(100_000));
    assert_eq!(sandbox.shell("flipjudge solve many | head -1").exits(0).text(), "4\n");
    assert_eq!(
        sandbox.shell("flipjudge run reference --generate 3000 --format json | head -1").text(),
        "{\n"
    );
    sandbox
        .shell("flipjudge solve many > /dev/full")
        .exits(2)
        .says("standard output: No space left");
}

#[test]
#[ignore = "needs script, from util-linux"]
fn a_terminal_gets_colour_and_a_progress_bar() {
    let on_terminal =
        |line| Sandbox::new().shell(&format!("TERM=xterm script -qec '{line}' /dev/null")).exits(0);
    on_terminal("flipjudge run reference --exhaustive").says("\x1b[32m65,536 AC").says(" left");
    on_terminal("NO_COLOR=1 flipjudge run reference").omits("\x1b[32m");
}

#[test]
fn gen_writes_a_corpus_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    let mut said = sandbox.run("gen boards --generate 3").exits(0).text();
    let names = sandbox.list("boards");
    assert_eq!(names.len(), 6);
    sandbox.write(&format!("boards/{}", names[0]), "mine").write("boards/new.in", SAMPLE);
    said += &sandbox.run("gen boards --generate 4").exits(0).text();
    assert_eq!(
        [sandbox.read(&format!("boards/{}", names[0])), sandbox.read("boards/new.ans")],
        ["mine", "4\n"]
    );
    said += &sandbox.run("gen boards --update").exits(0).text();
    said += &sandbox.run("gen all").exits(0).text();
    sandbox.run("run --cases boards").exits(0);
    assert_snapshot!(said);
}

#[test]
fn list_describes_solvers_and_languages() {
    assert_snapshot!(
        Sandbox::new().command("list").env("PATH", "").output().map(Ran::of).unwrap().text()
    );
}

#[test]
fn mistakes_get_a_message_and_exit_2() {
    let sandbox = Sandbox::new();
    sandbox
        .write("short.txt", "bwwb\nbw\n")
        .write("empty.txt", "")
        .write("mine.cpp", "")
        .write("none/notes.md", "");
    let said = [
        "run bit-rign",
        "run mien.cpp",
        "run --cases short.txt",
        "run --cases shrot.txt",
        "run --cases none",
        "run --generate 70000",
        "run --only smaple",
        "run --out r.pdf",
        "run --out no/r.json",
        "run --problem flipgame",
        "run --checker token",
        "run --checker float:x",
        "run --time-limit 0",
        "run --shard 0/2",
        "run --jbos 2",
        "solve empty.txt",
        "solve --variant bit",
        "gen short.txt",
        "fuzz mine.cpp --reference mine.cpp",
        "bench --max-regression 5%",
        "report short.txt",
        "man rnu",
    ];
    assert_snapshot!(
        said.map(|line| format!("$ {line}\n{}\n", sandbox.run(line).exits(2).stderr)).concat()
    );
}
