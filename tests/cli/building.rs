//! From what is typed to a program: languages, commands, the cache and compile errors.

use crate::workspace::{DOUBLE, Ran, Workspace, column, utf16};

#[test]
fn sources_executables_and_commands_run_side_by_side() {
    let workspace = Workspace::doubling();
    workspace
        .c("a.c", DOUBLE)
        .script("run-me", "read n; echo $((2 * n))")
        .write("plain.sh", "read n; echo $(($1 * n))");
    workspace.write("my solver.rs", "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); println!(\"{}\", 2 * s.trim().parse::<i32>().unwrap()); }");
    let report = workspace.json("run ./a.c run-me 'sh plain.sh 2' 'my solver.rs' a.c", 0);
    assert_eq!(
        column(&report["solvers"], "solver"),
        "a.c run-me sh plain.sh 2 my solver.rs a.c (2)"
    );
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn cpp_python_and_java_run_as_they_were_saved() {
    let java = "package poj.old; // é\npublic class P1 { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    let workspace = Workspace::doubling();
    workspace.write(
        "A.CPP",
        "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    );
    workspace
        .write("a.py", "import twice\nprint(twice.of(int(input())))")
        .write("twice.py", "def of(n): return 2 * n");
    workspace
        .write("wide.py", utf16("print(2 * int(input()))\n"))
        .write("any name.java", format!("\u{feff}{java}"));
    workspace.run("run A.CPP a.py wide.py 'python3 a.py' 'any name.java' --time-limit 10").exits(0);
    assert!(!workspace.path("__pycache__").exists());

    workspace
        .write("bad.py", "def (")
        .write("bad.java", "class A { int }")
        .write("old.cpp", "int main() { char a[9]; memset(a, 0, 9); }");
    workspace
        .run("run bad.py bad.java old.cpp")
        .exits(1)
        .says("SyntaxError")
        .says("bad.java:1: error")
        .says("CXXFLAGS='-include cstring'");
    workspace.refuses(
        "run 'python3 twise.py'",
        "twise.py: no such file or folder; did you mean `twice.py`?",
    );
}

#[test]
fn old_c_runs_as_it_is() {
    let workspace = Workspace::doubling();
    workspace.write("implicit.c", "#include <stdio.h>\n#include <math.h>\nmain() { int n; scanf(\"%d\", &n); printf(\"%d\", abs((int)pow(2, n))); }");
    workspace.write(
        "void.c",
        format!(
            "#include <stdio.h>\nvoid main() {{\n#ifdef ONLINE_JUDGE\n{DOUBLE}\n#endif\nreturn; }}"
        ),
    );
    workspace.write("wide.c", utf16(&workspace.read("void.c")));
    workspace.run("run implicit.c void.c wide.c --ignore-exit-code").exits(0);
    workspace.write(
        "void.c",
        "#include <stdio.h>\nvoid main() { printf(\"2\\n%s\", getchar() ? \"\" : \"!\"); }",
    );
    workspace
        .run("run void.c --only 1 --no-explain")
        .exits(1)
        .says("`void main` leaves the exit code");
}

#[test]
#[ignore = "needs Python"]
fn python_that_is_not_utf_8_must_say_what_it_is() {
    let (workspace, rest) =
        (Workspace::doubling(), b"\n# \xc7\xf3\xba\xcd\nprint(2 * int(input()))\n");
    workspace.write("a.py", rest).run("run a.py").exits(1).says("CE").says("a.py:2: error");
    workspace.write("a.py", [b"# coding: gbk", &rest[..]].concat()).run("run a.py").exits(0);
}

#[test]
fn a_source_in_a_cargo_project_has_its_crates_and_its_edition() {
    let workspace = Workspace::doubling();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    workspace.write("Cargo.toml", package("round") + "[dependencies]\nk-rs = { path = 'k' }");
    workspace.write("k/Cargo.toml", package("k-rs") + "[lib]\nname = 'factor'");
    let main = r#"fn main() { if let Ok(text) = std::io::read_to_string(std::io::stdin())
        && let Ok(n) = text.trim().parse::<u8>() { println!("{}", factor::K * n) } }"#;
    workspace.write("src/bin/a.rs", main);
    for (k, code) in [(2, 0), (3, 1)] {
        workspace.write("k/src/lib.rs", format!("pub const K: u8 = {k};"));
        let line = "env -u CARGO_TARGET_DIR flipjudge run src/bin/a.rs --cases tests --no-explain";
        workspace.shell(line).exits(code).omits("CE");
    }
}

#[test]
fn a_compile_error_has_the_compilers_words_and_stops_nobody_else() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE).c("lacks.c", &format!("if (INT_MAX) {{ {DOUBLE} }}"));
    assert_eq!(workspace.verdicts("run lacks.c a.c", 1), "CE AC CE AC");
    workspace.write("b.c", "#include <judge/all.h>").run("run b.c").says("CFLAGS='-I FOLDER'");
    workspace.run("run lacks.c").says("INT_MAX").says("set CFLAGS='-include limits.h'");
    workspace.shell("CFLAGS='-include limits.h' flipjudge run lacks.c").exits(0);
}

#[test]
fn a_compiler_has_limits() {
    let workspace = Workspace::doubling();
    workspace
        .script("chatty-cc", r#"[ "$1" = --version ] || head -c 99999999 /dev/zero"#)
        .c("a.c", DOUBLE);
    workspace
        .shell("CC=./chatty-cc flipjudge run a.c")
        .exits(1)
        .says("the compiler was stopped at its limit");
}

#[test]
fn what_cannot_be_run_is_no_verdict() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE).write("notes.xyz", "").script("lost", "");
    Ran::of(workspace.command("run a.c").env("PATH", "").output().unwrap())
        .exits(2)
        .says("a.c needs `gcc`, which is not on PATH; install gcc");
    workspace
        .shell("CC=no-such-cc flipjudge run a.c")
        .exits(2)
        .says("`no-such-cc`, which CC names");
    workspace.refuses("run notes.xyz", "notes.xyz is in no known language");
    workspace.shell(r"printf '#!/bin/sh\r\n' > lost").exits(0);
    workspace.refuses("run lost", "its #! line names no program");
}

#[test]
fn a_build_is_kept_until_its_source_header_flags_or_compiler_change() {
    let workspace = Workspace::doubling();
    let compiler = r#"case "$*" in *-MD*) echo >> builds;; esac; exec gcc "$@""#;
    workspace.script("counting-cc", compiler).write("my lib/factor.h", "#define FACTOR 2");
    workspace.c(
        "a.c",
        "#include \"my lib/factor.h\"\nint n; scanf(\"%d\", &n); printf(\"%d\", FACTOR * n);",
    );
    let builds_after = |flags: &str, code| {
        workspace
            .shell(&format!("CC=./counting-cc CFLAGS={flags} flipjudge run a.c --no-explain"))
            .exits(code);
        workspace.read("builds").len()
    };
    assert_eq!([builds_after("", 0), builds_after("", 0), builds_after("-O1", 0)], [1, 1, 2]);
    workspace.write("my lib/factor.h", "#define FACTOR 3");
    assert_eq!(builds_after("", 1), 3);
    workspace.write("my lib/factor.h", "#define FACTOR 2");
    assert_eq!(builds_after("", 0), 3);
    workspace.script("counting-cc", &format!("# a newer version\n{compiler}"));
    assert_eq!(builds_after("", 0), 4);
    workspace.c("a.c", "");
    assert_eq!(builds_after("", 1), 5);
}

#[test]
fn a_header_on_a_system_path_is_watched_too() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", "#include <mine.h>");
    for (body, code) in [(DOUBLE, 0), ("", 1)] {
        workspace
            .write("lib/mine.h", body)
            .shell("C_INCLUDE_PATH=lib flipjudge run a.c")
            .exits(code);
    }
}

#[test]
fn a_toolchain_manager_with_no_toolchain_is_no_compile_error() {
    let workspace = Workspace::doubling();
    workspace
        .script("bin/rustc", "echo no default toolchain >&2; exit 1")
        .write("a.rs", "fn main() {}");
    workspace.shell("PATH=$PWD/bin:$PATH flipjudge run a.rs").exits(2).says("no default toolchain");
}

#[test]
fn runs_that_start_at_once_share_the_cache() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE);
    for judge in [(); 4].map(|()| workspace.command("run a.c").spawn().unwrap()) {
        Ran::of(judge.wait_with_output().unwrap()).exits(0);
    }
    let keys = workspace.list("../cache/flipjudge");
    assert_eq!(
        (keys.len(), workspace.list(&format!("../cache/flipjudge/{}", keys[0])).len()),
        (1, 1)
    );
    workspace.shell("env -u HOME -u XDG_CACHE_HOME flipjudge run a.c").exits(0);
}

#[test]
fn the_settings_change_and_extend_the_languages() {
    let workspace = Workspace::doubling();
    let settings = "[languages.c]\nflags = '-DFACTOR=2'\n[languages.shell]\nextensions = ['.sh']\ntool = 'sh'\nbuild = '{tool} -n {main}'\nrun = '{tool} {main}'";
    workspace
        .write("flipjudge.toml", settings)
        .write("a.sh", "read n; echo $((2 * n))")
        .write("bad.sh", "if");
    workspace.c("a.c", &DOUBLE.replace('2', "FACTOR"));
    assert_eq!(workspace.verdicts("run a.c a.sh bad.sh --only tests/1", 1), "AC AC CE");
    workspace.run("list").exits(0).says("shell");
}

#[test]
fn a_source_with_no_cases_gets_its_compile_error_and_no_talk_of_flip_game() {
    let ran = Workspace::new().c("a.c", "return missing;").run("run a.c");
    ran.exits(1).says("a.c:9:8: error").omits("flip-game");
}
