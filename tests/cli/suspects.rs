//! The likely line behind a wrong answer, and the edit that mends it.

use serde_json::{Value, json};

use crate::workspace::Workspace;

/// It should count the values that are above the one before.
const RISES_C: &str = r#"#include <stdio.h>
#define MOST 100
int a[MOST];
int main(void) {
    int n, rises = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    for (int i = 1; i < n; i++)
        if (a[i] >= a[i - 1])
            rises++;
    printf("%d\n", rises);
}
"#;

fn with_rises() -> Workspace {
    let workspace = Workspace::new();
    let cases =
        [("1 1", 0), ("1 2", 1), ("2 1", 0), ("3 3 4 4", 1), ("1 2 3", 2), ("5 1 9 9 2 3", 2)];
    for (name, (values, rises)) in cases.into_iter().enumerate() {
        let input = format!("{}\n{values}\n", values.split(' ').count());
        workspace.case(&name.to_string(), input, format!("{rises}\n"));
    }
    workspace
}

fn first_suspect(report: &Value) -> Value {
    let suspect = &report["explanations"][0]["suspects"][0];
    json!([suspect["line"], suspect["edit"], suspect["basis"]])
}

#[test]
fn an_edit_that_survives_a_fresh_search_is_a_mend() {
    let workspace = Workspace::new();
    workspace
        .write("input.spec", "N\nA_1 ... A_N\n1 <= N <= 100\n1 <= A_i <= 100\n")
        .write("a.c", RISES_C.replace('\n', "\r\n"))
        .write("b.c", RISES_C.replace(">=", ">"));
    let report = workspace.json("fuzz a.c --reference b.c --seed 1 --out r.html --out r.txt", 1);
    assert_eq!(first_suspect(&report), json!([9, "        if (a[i] > a[i - 1])", "mend"]));
    let shown =
        "  likely line\n    a.c:9:  if (a[i] >= a[i - 1])\n       try  if (a[i] > a[i - 1])\n";
    assert!(workspace.read("r.txt").contains(shown), "{}", workspace.read("r.txt"));
    let page = workspace.read("r.html");
    assert!(page.contains(r#"<span class="likeliest suspect" data-line="9">"#), "{page}");
    assert!(page.contains("#include &lt;stdio.h&gt;"));
    assert_eq!(workspace.read("a.c"), RISES_C.replace('\n', "\r\n"));
}

#[test]
fn a_few_stored_cases_give_only_a_possible_line() {
    let workspace = with_rises();
    workspace.write("a.c", RISES_C);
    let ran = workspace.run("run a.c");
    ran.exits(1).says("possible line").says("try  if (a[i] > a[i - 1])").omits("likely");
    workspace.run("run a.c --no-explain").exits(1).omits("a.c:9");
}

#[test]
fn a_macro_is_edited_in_a_build_of_its_own() {
    let workspace = Workspace::new();
    workspace.case("1", "5", "5").case("2", "1000000008", "1").case("3", "2000000020", "6");
    let source = "#include <stdio.h>\n#define MOD 1000000009\nint main(void) {\n    int n;\n    \
        scanf(\"%d\", &n);\n    printf(\"%d\", n % MOD);\n}\n";
    let report = workspace.write("a.c", source).json("run a.c", 1);
    assert_eq!(first_suspect(&report), json!([2, "#define MOD 1000000007", "few_inputs"]));
}

#[test]
fn with_no_evidence_no_line_is_named() {
    let workspace = Workspace::new();
    workspace.case("1", "5", "twelve o'clock").case("2", "6", "half past one");
    workspace.c("a.c", r#"int n; scanf("%d", &n); printf("%d", n + 1);"#);
    assert_eq!(workspace.json("run a.c", 1)["explanations"], Value::Null);
}

#[test]
#[ignore = "needs Python"]
fn python_is_mended_though_some_edits_loop_and_its_file_is_written_once_a_run() {
    let workspace = with_rises();
    let source = "n, *a = map(int, open(0).read().split())\nopen('log', 'x').close()\n\
        i = rises = 0\nwhile i < n - 1:\n\ti += 1\n\trises += a[i] >= a[i - 1]\nprint(rises)\n";
    let report = workspace.write("a.py", source).json("run a.py", 1);
    assert_eq!(first_suspect(&report), json!([6, "\trises += a[i] > a[i - 1]", "few_inputs"]));
}

#[test]
#[ignore = "needs C++"]
fn cpp_is_edited_within_a_loop_macro() {
    let source = "#include <cstdio>\n#define rep(i, n) for (int i = 0; i < (n); i++)\nint main() {\n\
        int n, a[9], rises = 0;\nscanf(\"%d\", &n);\nrep(i, n) scanf(\"%d\", &a[i]);\n\
        rep(i, n - 2) rises += a[i] < a[i + 1];\nprintf(\"%d\", rises);\n}\n";
    let report = with_rises().write("a.cpp", source).json("run a.cpp", 1);
    assert_eq!(first_suspect(&report)[1], "rep(i, n - 1) rises += a[i] < a[i + 1];");
}
