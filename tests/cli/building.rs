//! From what is typed to a program: languages, commands, the cache and compile errors.

use crate::sandbox::{DOUBLE, Ran, Sandbox, column, utf16};

#[test]
fn sources_executables_and_commands_run_side_by_side() {
    let sandbox = Sandbox::doubling();
    sandbox
        .c("a.c", DOUBLE)
        .script("run-me", "read n; echo $((2 * n))")
        .write("plain.sh", "read n; echo $(($1 * n))");
    sandbox.write("my solver.rs", "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); println!(\"{}\", 2 * s.trim().parse::<i32>().unwrap()); }");
    let report = sandbox.json("run ./a.c run-me 'sh plain.sh 2' 'my solver.rs' a.c", 0);
    assert_eq!(
        column(&report["solvers"], "solver"),
        "a.c run-me sh plain.sh 2 my solver.rs a.c (2)"
    );
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn cpp_python_and_java_run_as_they_were_saved() {
    let java = "package poj.old; // é\npublic class P1 { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    let sandbox = Sandbox::doubling();
    sandbox.write(
        "A.CPP",
        "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    );
    sandbox
        .write("a.py", "import twice\nprint(twice.of(int(input())))")
        .write("twice.py", "def of(n): return 2 * n");
    sandbox
        .write("wide.py", utf16("print(2 * int(input()))\n"))
        .write("any name.java", format!("\u{feff}{java}"));
    sandbox.run("run A.CPP a.py wide.py 'python3 a.py' 'any name.java' --time-limit 10").exits(0);
    assert!(!sandbox.path("__pycache__").exists());

    sandbox
        .write("bad.py", "def (")
        .write("bad.java", "class A { int }")
        .write("old.cpp", "int main() { char a[9]; memset(a, 0, 9); }");
    sandbox
        .run("run bad.py bad.java old.cpp")
        .exits(1)
        .says("SyntaxError")
        .says("bad.java:1: error")
        .says("CXXFLAGS='-include cstring'");
    sandbox.refuses(
        "run 'python3 twise.py'",
        "twise.py: no such file or folder; did you mean `twice.py`?",
    );
}

#[test]
fn old_c_runs_as_it_is() {
    let sandbox = Sandbox::doubling();
    sandbox.write("implicit.c", "#include <stdio.h>\n#include <math.h>\nmain() { int n; scanf(\"%d\", &n); printf(\"%d\", abs((int)pow(2, n))); }");
    sandbox.write(
        "void.c",
        format!(
            "#include <stdio.h>\nvoid main() {{\n#ifdef ONLINE_JUDGE\n{DOUBLE}\n#endif\nreturn; }}"
        ),
    );
    sandbox.write("wide.c", utf16(&sandbox.read("void.c")));
    sandbox.run("run implicit.c void.c wide.c --ignore-exit-code").exits(0);
}

#[test]
fn a_compile_error_has_the_compilers_words_and_stops_nobody_else() {
    let sandbox = Sandbox::doubling();
    sandbox.c("a.c", DOUBLE).c("lacks.c", &format!("if (INT_MAX) {{ {DOUBLE} }}"));
    assert_eq!(sandbox.verdicts("run lacks.c a.c", 1), "CE AC CE AC");
    sandbox.run("run lacks.c").says("INT_MAX").says("set CFLAGS='-include limits.h'");
    sandbox.shell("CFLAGS='-include limits.h' flipjudge run lacks.c").exits(0);
}

#[test]
fn a_compiler_has_limits() {
    let sandbox = Sandbox::doubling();
    sandbox
        .script("chatty-cc", r#"[ "$1" = --version ] || head -c 99999999 /dev/zero"#)
        .c("a.c", DOUBLE);
    sandbox
        .shell("CC=./chatty-cc flipjudge run a.c")
        .exits(1)
        .says("the compiler was stopped at its limit");
}

#[test]
fn what_cannot_be_run_is_no_verdict() {
    let sandbox = Sandbox::doubling();
    sandbox.c("a.c", DOUBLE).write("notes.xyz", "").script("lost", "");
    Ran::of(sandbox.command("run a.c").env("PATH", "").output().unwrap())
        .exits(2)
        .says("a.c needs `gcc`, which is not on PATH; install gcc");
    sandbox.shell("CC=no-such-cc flipjudge run a.c").exits(2).says("`no-such-cc`, which CC names");
    sandbox.refuses("run notes.xyz", "notes.xyz is in no known language");
    sandbox.shell(r"printf '#!/bin/sh\r\n' > lost").exits(0);
    sandbox.refuses("run lost", "its #! line names no program");
}

#[test]
fn a_build_is_kept_until_its_source_header_flags_or_compiler_change() {
    let sandbox = Sandbox::doubling();
    let compiler = r#"case "$*" in *-MD*) echo >> builds;; esac; exec gcc "$@""#;
    sandbox.script("counting-cc", compiler).write("my lib/factor.h", "#define FACTOR 2");
    sandbox.c(
        "a.c",
        "#include \"my lib/factor.h\"\nint n; scanf(\"%d\", &n); printf(\"%d\", FACTOR * n);",
    );
    let builds_after = |flags: &str, code| {
        sandbox.shell(&format!("CC=./counting-cc CFLAGS={flags} flipjudge run a.c")).exits(code);
        sandbox.read("builds").len()
    };
    assert_eq!([builds_after("", 0), builds_after("", 0), builds_after("-O1", 0)], [1, 1, 2]);
    sandbox.write("my lib/factor.h", "#define FACTOR 3");
    assert_eq!(builds_after("", 1), 3);
    sandbox.write("my lib/factor.h", "#define FACTOR 2");
    assert_eq!(builds_after("", 0), 3);
    sandbox.script("counting-cc", &format!("# a newer version\n{compiler}"));
    assert_eq!(builds_after("", 0), 4);
    sandbox.c("a.c", "");
    assert_eq!(builds_after("", 1), 5);
}

#[test]
fn a_header_on_a_system_path_is_watched_too() {
    let sandbox = Sandbox::doubling();
    sandbox.c("a.c", "#include <mine.h>");
    for (body, code) in [(DOUBLE, 0), ("", 1)] {
        sandbox.write("lib/mine.h", body).shell("C_INCLUDE_PATH=lib flipjudge run a.c").exits(code);
    }
}

#[test]
fn a_toolchain_manager_with_no_toolchain_is_no_compile_error() {
    let sandbox = Sandbox::doubling();
    sandbox
        .script("bin/rustc", "echo no default toolchain >&2; exit 1")
        .write("a.rs", "fn main() {}");
    sandbox.shell("PATH=$PWD/bin:$PATH flipjudge run a.rs").exits(2).says("no default toolchain");
}

#[test]
fn runs_that_start_at_once_share_the_cache() {
    let sandbox = Sandbox::doubling();
    sandbox.c("a.c", DOUBLE);
    for judge in [(); 4].map(|()| sandbox.command("run a.c").spawn().unwrap()) {
        Ran::of(judge.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(sandbox.list("../cache/flipjudge").len(), 2);
    sandbox.shell("env -u HOME -u XDG_CACHE_HOME flipjudge run a.c").exits(0);
}

#[test]
fn the_settings_change_and_extend_the_languages() {
    let sandbox = Sandbox::doubling();
    let settings = "[languages.c]\nflags = '-DFACTOR=2'\n[languages.shell]\nextensions = ['.sh']\ntool = 'sh'\nbuild = '{tool} -n {main}'\nrun = '{tool} {main}'";
    sandbox
        .write("flipjudge.toml", settings)
        .write("a.sh", "read n; echo $((2 * n))")
        .write("bad.sh", "if");
    sandbox.c("a.c", &DOUBLE.replace('2', "FACTOR"));
    assert_eq!(sandbox.verdicts("run a.c a.sh bad.sh --only tests/1", 1), "AC AC CE");
    sandbox.run("list").exits(0).says("shell");
}
