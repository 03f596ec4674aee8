//! A problem's whole page: pasted into `add`, named by `--spec`, or found nearby.

use crate::workspace::{DOUBLE, Ran, Workspace, column};

const PAGE: &str = "\
B. Twice
time limit per test
3 seconds
memory limit per test
128 megabytes

There is a number on the board.

Input
The only line contains one integer n (1 ≤ n ≤ 1000).

Output
Print twice the number.

Examples
InputCopy
1
OutputCopy
2
InputCopy
4
OutputCopy
8

Note
The numbers are small here.
";

const FLIP_GAME: &str = "\
Flip Game
Time Limit: 1000MS\t\tMemory Limit: 65536K
Total Submissions: 7\t\tAccepted: 3
Description

Sixteen discs lie on a square board of 4 by 4 cells. Each disc is black on one side and white on the
other. A move turns over one disc and those that share an edge with it. The aim is to have all the
discs show one colour.
Input

The input consists of 4 lines of 4 characters \"w\" or \"b\" each, which give the colours that face up.
Output

Write the least number of moves that reaches the aim, or the word \"Impossible\" if none does.
Sample Input

bbww
bwww
wwww
wwww
Sample Output

1
Source

A contest of long ago
";

fn with_output(words: &str) -> String {
    PAGE.replace("Print twice the number.", words)
}

fn paste(workspace: &Workspace, target: &str, text: &str) -> Ran {
    workspace.write("../pasted", text).shell(&format!("flipjudge add {target} < ../pasted"))
}

#[test]
fn a_pasted_page_gives_cases_limits_and_valid_inputs() {
    let workspace = Workspace::new();
    paste(&workspace, "", PAGE).exits(0).says("statement.txt, with the limits of 3 s and 128 MiB");
    assert_eq!(workspace.list("tests"), ["1.ans", "1.in", "2.ans", "2.in"]);
    assert_eq!(workspace.read("tests/2.ans"), "8\n");
    paste(&workspace, "", PAGE).exits(0).says("That is statement.txt already");

    workspace
        .c("right.c", DOUBLE)
        .c("a.c", r#"int n; scanf("%d", &n); printf("%d", n > 900 ? 0 : 2 * n);"#);
    let report = workspace.json("fuzz a.c --reference right.c --seed 1 --no-explain", 1);
    let finding = &report["findings"][0];
    assert_eq!(workspace.read(finding["input_file"].as_str().unwrap()), "901\n");
    assert_eq!(finding["validated"], true);
    assert_eq!(report["limits"]["time_ns"], 3_000_000_000_u64);
}

#[test]
fn a_paste_overwrites_nothing_and_needs_a_sample() {
    let workspace = Workspace::new();
    let (story, _) = PAGE.split_once("Examples").unwrap();
    paste(&workspace, "", story).exits(2).says("no sample was found");
    paste(&workspace, "", &PAGE.repeat(20_000)).exits(2).says("limit of 4 MiB");
    assert_eq!(workspace.list(""), [""; 0]);

    workspace.write("statement.md", "mine").write("B.c", "");
    paste(&workspace, "", PAGE).exits(2).says("statement.md: holds another statement");
    assert_eq!(workspace.list(""), ["B.c", "statement.md"]);
    workspace.write("A.c", "");
    paste(&workspace, "B.c", PAGE).exits(0).says("tests/B-1.in").says("B.statement.txt");
    workspace.run("spec B.c").exits(0).says("taken from B.statement.txt");
}

#[test]
fn the_statement_gives_only_what_nothing_else_does() {
    let workspace = Workspace::new();
    let page = with_output("Print twice the number, with an absolute error of at most 10^{-2}.");
    workspace.write("page.txt", page);
    let run = |options: &str, code| {
        workspace.json(&format!("run 'echo 2.001' --spec page.txt {options}"), code)
    };
    assert_eq!(column(&run("", 1)["results"], "verdict"), "AC WA");
    let report = run("--checker tokens --time-limit 1", 1);
    assert_eq!(column(&report["results"], "verdict"), "WA WA");
    assert_eq!(report["limits"]["time_ns"], 1_000_000_000);
    assert_eq!(report["limits"]["memory_bytes"], 128 << 20);
    workspace.case("tests/own", "1", "2").write("flipjudge.toml", "memory_limit = 64");
    let report = run("", 0);
    assert_eq!(column(&report["results"], "case"), "tests/own");
    assert_eq!(report["limits"]["memory_bytes"], 64 << 20);
}

#[test]
fn where_any_answer_will_do_another_one_is_not_wrong() {
    let workspace = Workspace::new();
    workspace.write("statement.txt", with_output("Print an even number. You may print any."));
    workspace.run("run 'echo 2'").exits(2).says("No verdict on 1 of 2 cases").says("--checker");
    assert_eq!(workspace.verdicts("run 'echo 2' 'echo 6'", 2), "AC UNCHECKED UNCHECKED UNCHECKED");
    assert_eq!(workspace.verdicts("run false", 1), "RE RE");
    assert_eq!(workspace.verdicts("run 'echo 2' --checker tokens", 1), "AC WA");
    workspace.write("statement.txt", with_output("This is an interactive problem."));
    workspace.run("run 'echo 2'").exits(2).says("No verdict on 2 of 2").says("--interactor");
}

#[test]
fn a_statement_that_is_only_found_breaks_nothing() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE);
    for text in ["Verdoppeln Sie die Zahl.".into(), "<p></p>".repeat(700_000)] {
        workspace.write("statement.html", text);
        workspace.run("run a.c").exits(0).says("statement.html is not used");
    }
    workspace.refuses("run a.c --spec statement.html", "limit of 4 MiB");
}

#[test]
fn a_sandboxed_solver_does_not_choose_its_own_limits() {
    let workspace = Workspace::doubling();
    workspace.c("theirs/a.c", DOUBLE).write("theirs/statement.txt", PAGE);
    workspace.run("run theirs/a.c").exits(0).says("3 s and 128 MiB");
    workspace.run("run theirs/a.c --sandbox").exits(0).says("2 s and 256 MiB");
}

#[test]
fn a_packages_statement_gives_its_inputs_and_not_its_limits() {
    let workspace = Workspace::new();
    let latex = "\\problemname{Twice}\nTime limit: 9 seconds\n\\section*{Input}\n\
        The only line contains one integer $n$ ($1 \\le n \\le 777$).\n\\section*{Output}\nPrint any.";
    workspace.write("problem.yaml", "name: Twice").case("data/secret/1", "1", "2");
    workspace.write("problem_statement/problem.en.tex", latex);
    workspace.run("spec").exits(0).says("<= 777").omits("9 s");
    assert_eq!(workspace.verdicts("run 'echo 3' --time-limit 2", 1), "WA");
}

#[test]
fn flip_games_statement_gives_boards() {
    let workspace = Workspace::new();
    workspace.write("poj.txt", FLIP_GAME);
    workspace.run("spec --spec poj.txt").exits(0).says("1 s and 64 MiB").omits("Unread");
    workspace.run("gen boards --spec poj.txt --generate 30").exits(0);
    let boards = workspace.list("boards").into_iter().filter(|name| name.ends_with(".in"));
    let read = |name| flipjudge::Board::parse(workspace.read(&format!("boards/{name}")).as_bytes());
    let answers = Vec::from_iter(boards.map(|name| read(name).unwrap().answer()));
    assert!(answers.len() >= 30 && answers.contains(&flipjudge::Answer::Impossible), "{answers:?}");
}
