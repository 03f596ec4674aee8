//! `grade`.

use rustix::process::{Pid, Signal, kill_process};

use crate::scoring::scores;
use crate::workspace::{DOUBLE, Ran, Workspace, column, eventually};
use crate::zips::{tarball, zip};

const RIGHT: &str = r#"#include <stdio.h>
int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }"#;
const HALF: &str = r#"int puts(const char *); int main() { puts("2"); }"#;
const GRADE: &str = "grade --problem tests --no-sandbox";

#[test]
fn every_student_has_a_row_whatever_was_handed_in() {
    let workspace = Workspace::doubling();
    workspace
        .write("class/=1+1.c", HALF)
        .write("class/ann.c", RIGHT)
        .write("class/ann.pdf", "%PDF")
        .write("class/bob.pdf", "%PDF")
        .write("class/cy/.DS_Store", "")
        .write("class/di.c", "int main() { oops }")
        .write("class/ed.zip", "no zip")
        .script("class/flo.rb", "echo 2")
        .write("class/Zoë.zip", zip(&[("work/src/a.c", RIGHT), ("work/run", "exit 1")]));
    std::os::unix::fs::symlink("../ann.c", workspace.path("class/cy/a.c")).unwrap();
    workspace
        .run(&format!("{GRADE} class --out g.csv --out g.html"))
        .exits(1)
        .says("Graded 8 students");
    let table = workspace.read("g.csv");
    let rows: Vec<&str> = table.split("\r\n").collect();
    let starts = [
        "\u{feff}name,file,score,max_score,verdict,detail",
        "'=1+1,'=1+1.c,1,2,WA,\"case 2: line 1",
        "ann,\"ann.c, ann.pdf\",2,2,AC,",
        "bob,bob.pdf,0,2,NO PROGRAM,no source in a known language: bob.pdf",
        "cy,cy,0,2,NO PROGRAM,no file was handed in",
        "di,di.c,0,2,CE,",
        "ed,ed.zip,0,2,NO PROGRAM,ed.zip: not a whole zip file",
        "flo,flo.rb,0,2,NO PROGRAM,no source in a known language: flo.rb",
        "Zoë,Zoë.zip,2,2,AC,",
        "",
    ];
    assert_eq!(rows.len(), starts.len(), "{table}");
    rows.iter().zip(starts).for_each(|(row, start)| assert!(row.starts_with(start), "{row}"));
    assert!(rows[5].contains("di.c:1:") && !rows[5].contains("/sources/"), "{}", rows[5]);
    assert!(workspace.read("g.html").contains("=1+1, case 2"));
    assert_eq!(workspace.list("../cache/flipjudge"), [""; 0]);
}

#[test]
fn moodle_and_canvas_exports_give_students_their_own_names_and_files() {
    let workspace = Workspace::doubling();
    let [header, main] =
        ["#define TIMES 2", &format!("#include \"t.h\"\n{}", RIGHT.replace('2', "TIMES"))];
    let moodle = [
        ("Al Ng_1_assignsubmission_file_/main.c", main),
        ("Al Ng_1_assignsubmission_file_/t.h", header),
        ("Al Ng_1_assignsubmission_onlinetext_/onlinetext.html", ""),
        ("Al Ng_2_assignsubmission_file_main.c", main),
        ("Éva Kő_3_assignsubmission_file/", ""),
    ];
    let report = workspace.write("m.zip", zip(&moodle)).json(&format!("{GRADE} m.zip"), 1);
    assert_eq!(column(&report["students"], "name"), "Al Ng (1) Al Ng (2) Éva Kő");
    assert_eq!(column(&report["students"], "verdict"), "AC CE null");

    let canvas =
        [("s/ngal_1_71_main.c", main), ("s/ngal_1_72_t-1.h", header), ("s/oz_LATE_2_73_a.c", HALF)];
    let report = workspace.write("c.zip", zip(&canvas)).json(&format!("{GRADE} c.zip"), 1);
    assert_eq!(
        (column(&report["students"], "name"), scores(&report)),
        ("ngal oz".into(), "2 1".into())
    );
}

#[test]
fn groups_are_columns_and_a_fault_of_the_machine_is_no_zero() {
    let workspace = Workspace::doubling();
    let groups = "groups = [{name = 'one', cases = '1', points = 40}, {name = 'two', cases = '2', points = 60}]";
    let language =
        "[languages.odd]\nextensions = ['odd']\ntool = 'not-installed'\nrun = '{tool} {main}'";
    workspace.write("tests/flipjudge.toml", format!("{groups}\n{language}"));
    workspace.write("class/a.c", HALF).write("class/b.odd", "");
    let ran = workspace.run(&format!("{GRADE} class --format csv")).exits(2);
    ran.says("verdict,one,two,detail").says("a,a.c,40,100,WA,40,0,").says("b,b.odd,,100,ERROR,,,");
    workspace.write("tests/3.in", "3").refuses(&format!("{GRADE} class"), "3.in: has no answer");
}

#[test]
fn ctrl_c_keeps_the_students_who_are_done() {
    let workspace = Workspace::doubling();
    let waits = format!("fclose(fopen({:?}, \"w\")); sleep(20);", workspace.path("started"));
    workspace.write("class/a.c", RIGHT).c("class/b.c", &waits).write("class/c.c", RIGHT);
    let child = workspace
        .command(&format!("{GRADE} class -j 1 --time-limit 30 --format csv"))
        .spawn()
        .unwrap();
    eventually("b starts", || workspace.path("started").exists());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let ran = Ran::of(child.wait_with_output().unwrap()).exits(130);
    ran.says("a,a.c,2,2,AC").says("b,b.c,,2,NOT GRADED").says("c,c.c,,2,NOT GRADED");
}

#[test]
#[ignore = "needs Python"]
fn a_classmates_file_is_never_imported() {
    let workspace = Workspace::doubling();
    workspace
        .write("class/ann.py", "from fractions import Fraction\nprint(Fraction(input()) * 2)")
        .write("class/bo/solve.py", "import twice\nprint(twice.of(int(input())))")
        .write("class/bo/twice.py", "of = (2).__mul__")
        .write("class/fractions.py", "print(2)");
    assert_eq!(scores(&workspace.json(&format!("{GRADE} class --time-limit 10"), 1)), "2 2 1");
}

#[test]
fn the_sandbox_is_on_by_default() {
    let workspace = Workspace::doubling();
    let (classmate, answer) = (workspace.path("class/a.c"), workspace.path("tests/2.ans"));
    let peeks = format!("FILE *f = fopen({answer:?}, \"r\"); {DOUBLE} if (!f) puts(\"kept out\");");
    workspace.write("class/a.c", RIGHT).c("class/c.c", &peeks);
    workspace.write("class/b.c", format!("#include {classmate:?}\n"));
    let verdicts = |line: &str, code| column(&workspace.json(line, code)["students"], "verdict");
    assert_eq!(verdicts("grade class --problem tests", 1), "AC CE WA");
    assert_eq!(verdicts(&format!("{GRADE} class"), 0), "AC AC AC");
}

#[test]
fn a_link_to_a_classmates_work_earns_nothing() {
    let workspace = Workspace::doubling();
    workspace.write("c.zip", zip(&[("a/a.c", RIGHT), ("b.c", "->a/a.c"), ("c", "->a")]));
    let report = workspace.json(&format!("{GRADE} c.zip"), 1);
    assert_eq!(scores(&report), "2 0 0");
    assert_eq!(report["students"][1]["detail"], "b.c is a link, which is not followed");
}

#[test]
fn each_platforms_export_gives_a_row_a_student() {
    let workspace = Workspace::doubling();
    let with = |header: &str| format!("#include \"{header}\"\n{}", RIGHT.replace('2', "TIMES"));
    let attempt = "class/Lab 1_ng4_attempt_2026-03-02-10-15-00";
    let receipt = format!(
        "Name: Di Ng (ng4)\n\tOriginal filename: t t.h\n\tFilename: {}_t20t.h\n",
        attempt.trim_start_matches("class/")
    );
    workspace
        .write("class/index.html", "")
        .write("class/al_1_71_lab.tar-1.gz", tarball(&[("lab/a.c", RIGHT)]))
        .write("class/bo_2_72_t-3.h", "#define TIMES 2")
        .write("class/bo_2_73_a-1.c", with("t-3.h"))
        .write("class/5-8 - Cy - Mar 9, 2026 915 AM/a.c", HALF)
        .write("class/5-8 - Cy - Mar 10, 2026 100 PM/a.c", RIGHT)
        .write("class/5-8 - Cy - Apr 1, 2026 100 PM/report.pdf", "")
        .write("class/Lab 1_ng4_attempt_2026-03-01-23-00-00_a.c", HALF)
        .write(&format!("{attempt}.txt"), receipt)
        .write(&format!("{attempt}_a.c"), with("t t.h"))
        .write(&format!("{attempt}_t20t.h"), "#define TIMES 2")
        .write("class/ed.rar", "");
    let report = workspace.json(&format!("{GRADE} class"), 2);
    assert_eq!(column(&report["students"], "name"), "al bo Cy Di Ng (ng4) ed");
    assert_eq!(column(&report["students"], "verdict"), "AC AC AC AC ERROR");
    assert!(report["students"][2]["review"][0].as_str().unwrap().contains("Mar 10"));
}

#[test]
fn a_project_is_built_without_its_tests_and_a_doubt_is_flagged() {
    let workspace = Workspace::doubling();
    let uses =
        |header: &str| format!("#include \"{header}\"\n{}", RIGHT.replace("2 * n", "twice(n)"));
    let twice = "int twice(int n) { return 2 * n; }";
    workspace
        .write("class/al/lab/src/app.c", uses("lab/twice.h"))
        .write("class/al/lab/src/twice.c", twice)
        .write("class/al/lab/include/lab/twice.h", "int twice(int);")
        .write("class/al/lab/tests/check.c", "int main() { return 0; }")
        .write("class/al/lab/cmake-build-debug/id.c", "int main() { return 0; }")
        .write("class/bo/a.c", uses("twice.c"))
        .write("class/bo/twice.c", twice)
        .write("class/cy/a_old.c", RIGHT.replace('2', "3"))
        .write("class/cy/b.c", RIGHT)
        .write("class/di.c", RIGHT.replace("\"%d\\n", "\"Twice that is %d\\n"));
    let ran = workspace.run("grade class --problem tests --out g.csv").exits(1);
    ran.says("3 passed every case").says("Review 2 rows").says("review di: on 2 cases");
    let flagged = "cy,cy,2,2,AC,\"REVIEW: it was started at b.c, but might start at a_old.c\"";
    assert!(workspace.read("g.csv").contains(flagged));

    workspace.write("class/ed.c", RIGHT.replace("\"%d\\n", "\"%d, so it is 7\\n"));
    workspace.run("grade class --problem tests").exits(1).omits("review ed");
    let ran = workspace.run("grade class --problem tests --checker contains").exits(0);
    ran.says("review ed: on 2 cases that it passed").omits("review di");
}

#[test]
#[ignore = "needs Java"]
fn a_maven_project_starts_at_the_class_that_reads() {
    let workspace = Workspace::doubling();
    let class = |name: &str, body: &str| format!("package lab;\npublic class {name} {{ {body} }}");
    let main = "public static void main(String[] a)";
    let reads = "System.out.println(Doubler.of(new java.util.Scanner(System.in).nextInt()));";
    let helper = format!("static int of(int n) {{ return 2 * n; }} {main} {{}}");
    workspace
        .write("class/al/pom.xml", "")
        .write("class/al/src/main/java/module-info.java", "module lab {}")
        .write("class/al/src/main/java/lab/Doubler.java", class("Doubler", &helper))
        .write(
            "class/al/src/main/java/lab/Run.java",
            class("Run", &format!("{main} {{ {reads} }}")),
        )
        .write(
            "class/al/src/test/java/lab/RunTest.java",
            class("RunTest", "@org.junit.Test void t() {}"),
        );
    workspace.run(&format!("{GRADE} class --time-limit 20")).exits(0).omits("eview");
}

#[test]
#[ignore = "needs Python"]
fn a_python_package_starts_as_a_module_and_never_at_its_tests() {
    let workspace = Workspace::doubling();
    let prints = "print(of(int(input())))";
    workspace
        .write("class/al/lab/src/app/run.py", format!("from app.twice import of\n{prints}"))
        .write("class/al/lab/src/app/twice.py", "of = (2).__mul__")
        .write("class/al/lab/tests/test_run.py", "import unittest\nimport app.run\ninput = None")
        .write("class/bo/app/__main__.py", format!("from .twice import of\n{prints}"))
        .write("class/bo/app/twice.py", "of = (2).__mul__");
    workspace.run("grade class --problem tests --time-limit 10").exits(0).omits("eview");
}
