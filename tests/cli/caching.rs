//! A cached build, or a precompiled header, gives the program that a plain compile would.

use std::time::{Duration, Instant};

use crate::workspace::{DOUBLE, Workspace};

const TIMES_K: &str = r#"int n; scanf("%d", &n); printf("%d", K * n);"#;

#[test]
fn a_header_that_would_now_be_found_makes_a_new_build() {
    for (asks, nearer) in [
        ("#include \"k.h\"", "k.h"),
        ("#include <k.h>", "first/k.h"),
        ("#include <k.h>", "absent/k.h"),
        (
            "#if __has_include(<sub/new.h>)\n#define K 3\n#else\n#define K 2\n#endif",
            "last/sub/new.h",
        ),
        ("#include <stdbool.h>\n#ifndef K\n#define K 2\n#endif", "first/stdbool.h"),
    ] {
        let workspace = Workspace::doubling();
        workspace
            .write("last/k.h", "#define K 2")
            .write("first/.keep", "")
            .c("a.c", &format!("{asks}\n{TIMES_K}"));
        let line = "CFLAGS='-Iabsent -Ifirst -Ilast' flipjudge run a.c --no-explain";
        workspace.shell(line).exits(0);
        workspace.write(nearer, "#define K 3").shell(line).exits(1);
    }
}

#[test]
fn a_library_that_changes_or_would_now_be_found_makes_a_new_build() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", &format!("int k(void), K = k(); {TIMES_K}")).write("near/.keep", "");
    for (folder, value, code) in [(".", 2, 0), (".", 3, 1), ("near", 2, 0)] {
        workspace.write("k.c", format!("int k(void) {{ return {value}; }}"));
        workspace.shell(&format!("gcc -c k.c && ar rcs {folder}/libk.a k.o")).exits(0);
        workspace.shell("CFLAGS='-Lnear -L. -lk' flipjudge run a.c --no-explain").exits(code);
    }
}

#[test]
fn a_compiler_that_lists_nothing_builds_again_when_a_named_folder_changes() {
    let workspace = Workspace::doubling();
    let language = "extensions = ['x']\nbuild = 'gcc -x c {main} -o {out}/p'\nrun = '{out}/p'";
    workspace.write("flipjudge.toml", format!("[languages.x]\n{language}"));
    workspace.c("a.x", &format!("#include \"lib/k.x\"\n{TIMES_K}"));
    workspace.write("lib/k.x", "#define K 2").run("run a.x").exits(0);
    workspace.write("lib/k.x", "#define K 3").run("run a.x").exits(1);
}

#[test]
fn a_file_that_the_assembler_takes_in_is_read_again() {
    let declared = r#"extern const char k[]; int K = *k - '0';"#;
    for (order, contents) in [(r#".inc" "bin"#, "N"), (".include", ".byte 48 + N\n")] {
        let workspace = Workspace::doubling();
        let embeds = format!(r#"__asm__(".pushsection .data\nk: {order} \"k\"\n.popsection");"#);
        workspace.write("k.h", embeds).c("a.c", &format!("#include \"k.h\"\n{declared} {TIMES_K}"));
        for (k, code) in [("2", 0), ("3", 1)] {
            workspace.write("k", contents.replace('N', k)).run("run a.c --no-explain").exits(code);
        }
    }
}

#[test]
fn a_damaged_entry_is_built_again() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE).run("run a.c").exits(0);
    for damage in ["-exec truncate -s 99 {} +", "-name program -delete", "-exec chmod 600 {} +"] {
        workspace.shell(&format!("find ../cache -type f {damage}")).exits(0);
        workspace.run("run a.c").exits(0);
    }
}

#[test]
fn shards_agree_on_flags() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", TIMES_K);
    for shard in 1..=2 {
        workspace.shell(&format!(
            "CFLAGS=-DK={shard} flipjudge run a.c --shard {shard}/2 --out {shard}.json"
        ));
    }
    workspace.refuses("report 1.json 2.json", "solvers or options differs");
}

#[test]
#[ignore = "needs g++"]
fn a_precompiled_header_changes_nothing_but_the_time() {
    let workspace = Workspace::new();
    workspace
        .script("cxx", r#"case "$*" in *preamble.h*.rest*) echo >> ../uses;; esac; exec g++ "$@""#);
    let top = "// notes\n#pragma GCC optimize(\"Ofast\")\n#define NDEBUG\n#define min(a, b) 0\n#include <bits/stdc++.h>\n";
    let run = |top: &str, body: &str| {
        workspace
            .write("a.cpp", format!("{top}int main() {{\n{body}\n}}\n"))
            .shell("CXX=./cxx flipjudge run a.cpp --no-explain")
    };
    let gch =
        || workspace.shell("find ../cache/flipjudge/headers/*/*/ -maxdepth 1 -name '*.gch'").stdout;
    // Only with fast maths is a NaN equal to itself. The header takes `min` back.
    let body = r#"assert(0); volatile double zero = 0; double nan = zero / zero;
        std::cout << (nan == nan) << std::min(3, 4) << __LINE__ << std::strrchr(__FILE__, '/');"#;
    workspace.case("1", "", "138/a.cpp").write("../uses", "");
    run(top, body).exits(0);
    // It is made at a low priority, so on a busy machine it may take long.
    let started = Instant::now();
    while gch().is_empty() {
        assert!(started.elapsed() < Duration::from_secs(600), "no header was precompiled");
        std::thread::sleep(Duration::from_millis(200));
    }
    run(top, &format!("{body} ")).exits(0);
    run(&top.replace("notes", "other notes"), body).exits(0);
    assert_eq!(workspace.read("../uses").len(), 2);

    run(top, "\nnonsense;").exits(1).says("a.cpp:8:1: error");
    run("#include <iostream>\n", "std::map<int, int> m;").exits(1).says("does not compile");
    workspace.shell(&format!("truncate -s 5000 {}", gch().trim())).exits(0);
    run(top, &format!("{body}  ")).exits(0);
    workspace.shell("rm -r ../cache").exits(0);
}
