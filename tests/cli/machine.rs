//! The machine, the judge and the solver are each blamed only for their own doing.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::fork_server::doubling;
use crate::workspace::{DOUBLE, Ran, Workspace, column, eventually};

const SPIN: &str = "while (clock() < CLOCKS_PER_SEC / 40) {}";

#[test]
fn a_solver_that_gets_no_cpu_is_not_idle() {
    let workspace = doubling(1);
    workspace.c("spin.c", "alarm(40); for (;;) {}").shell("gcc spin.c -o spin").exits(0);
    // At the lowest priority beside a spinner on the same core, 25 ms of work takes about 2 s.
    let humble = r#"nice(19); write(open("/proc/self/autogroup", O_WRONLY), "19", 2);"#;
    workspace.c("a.c", &format!("{humble} {SPIN} {DOUBLE}"));
    let core = rustix::thread::sched_getcpu().to_string();
    let mut spinner =
        Command::new("taskset").args(["-c", &core]).arg(workspace.path("spin")).spawn().unwrap();
    let ran = workspace.shell(&format!("taskset -c {core} flipjudge run a.c --time-limit 0.1"));
    spinner.kill().unwrap();
    spinner.wait().unwrap();
    ran.exits(0);
}

#[test]
fn the_time_of_children_that_nobody_waits_for_counts() {
    let brood = format!(
        "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 20; i++) {{ if (!fork()) {{ {SPIN} _exit(0); }} wait(0); }} {DOUBLE}"
    );
    assert_eq!(
        doubling(1).c("a.c", &brood).verdicts("run a.c --time-limit 0.2 --no-explain", 1),
        "TLE"
    );
}

#[test]
fn a_limit_of_the_shell_is_named_and_is_no_verdict() {
    let workspace = doubling(1);
    let dive = "int dive(int d) { volatile char f[999]; f[0] = 0; return d ? dive(d - 1) + f[0] : 0; } dive(50000);";
    for (limit, body, words) in [
        ("-s 16384", dive, "`ulimit -s` limits the stack to 16 MiB"),
        ("-v 200000", "volatile char *p = malloc(240 << 20); p[0] = 1;", "`ulimit -v`"),
        ("-f 2000", r#"ftruncate(creat("big", 0600), 9 << 20);"#, "`ulimit -f`"),
    ] {
        workspace.c("a.c", &format!("{body} {DOUBLE}")).run("run a.c").exits(0);
        workspace
            .shell(&format!("ulimit {limit}; flipjudge run a.c -j 1"))
            .exits(2)
            .says("1 ERROR")
            .says(words);
        workspace.shell(&format!("ulimit -S {limit}; flipjudge run a.c -j 1")).exits(0);
    }
    workspace
        .c("new.c", DOUBLE)
        .shell("ulimit -f 4; flipjudge run new.c")
        .exits(2)
        .says("`ulimit -f`");
    workspace
        .script("broken-cc", "exec no-such-cc1")
        .shell("CC=./broken-cc flipjudge run new.c")
        .exits(2)
        .says("could not run");
    workspace
        .shell("truncate -s 900M tests/1.in; ulimit -v 400000; flipjudge run cat")
        .exits(2)
        .says("tests/1.in: the judge has no memory");
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_temporary_folder_is_named_and_is_no_verdict() {
    let workspace = doubling(1);
    if workspace.shell("unshare -Urm true").code != 0 {
        return eprintln!("not tried: this machine allows no user namespaces");
    }
    let when_full = |line: &str| {
        let fill = "mount -t tmpfs -o size=8k none $TMPDIR && head -c 8k /dev/zero > $TMPDIR/used";
        workspace.shell(&format!("unshare -Urm sh -c '{fill} && flipjudge {line}'"))
    };
    workspace.c("a.c", &format!(r#"if (argc > 1) freopen("out", "w", stdout); {DOUBLE}"#));
    when_full("run a.c").exits(0);
    for line in [r#"run "a.c x" --output-file out"#, "run a.c --input-file in"] {
        when_full(line).exits(2).says("1 ERROR").says("set TMPDIR");
    }
}

#[test]
fn threads_start_under_a_huge_memory_limit() {
    let thread = "unsigned long t; if (pthread_create(&t, 0, labs, 0)) return 1;";
    doubling(1)
        .c("a.c", &format!("int pthread_create(); {thread} {DOUBLE}"))
        .run("run a.c --memory-limit 4000G")
        .exits(0);
}

#[test]
fn a_solver_that_floods_its_interactor_is_tle() {
    let workspace = doubling(1);
    // Time that the interactor waits for a CPU is not the solver's, so its sleeps must outlast that.
    workspace.c("ask.c", r#"char line[9]; alarm(40); while (fgets(line, 9, stdin)) usleep(99999), puts("no"), fflush(stdout);"#);
    workspace.c("flood.c", r#"alarm(30); for (;;) puts("?");"#);
    let ran = workspace
        .run("run flood.c --interactor ask.c --time-limit 0.2 --output-limit 8 --no-explain");
    ran.exits(1).says("TLE: flooded the interactor");
}

#[test]
#[ignore = "needs Java"]
fn java_has_its_memory_its_own_jdk_and_one_locale() {
    let workspace = Workspace::new();
    let body = r#"int[] a = new int[48_000_000]; java.util.Arrays.fill(a, 1); System.out.printf("%.1f é%n", a[9] / 2.0);"#;
    workspace.case("1", "", "0.5 é").script("bin/java", "exit 9");
    workspace.write(
        "a.java",
        format!("class Größe {{ public static void main(String[] x) {{ {body} }} }}"),
    );
    let german = "JAVA_TOOL_OPTIONS='-Duser.language=de -Duser.country=DE' PATH=$PWD/bin:$PATH";
    workspace
        .shell(&format!("{german} env -u LANG -u LC_ALL flipjudge run a.java --time-limit 10"))
        .exits(0);
    workspace
        .write("b.java", "class Solution { void solve() {} }")
        .run("run b.java")
        .exits(1)
        .says("in class Solution");
}

#[test]
fn a_case_that_cannot_be_read_is_one_error() {
    let workspace = doubling(3);
    workspace.script(
        "a",
        &format!("rm -f {:?}; read n; echo $((2 * n))", workspace.path("tests/2.ans")),
    );
    assert_eq!(workspace.verdicts("run a -j 1", 2), "AC ERROR AC");
}

#[test]
fn sigterm_reports_the_results_so_far() {
    let (workspace, mark) = (doubling(2), "../mark");
    workspace.script(
        "a",
        &format!("read n; [ $n = 2 ] && touch {:?} && sleep 20; echo 2", workspace.path(mark)),
    );
    let judge = workspace.command("run a -j 1 --time-limit 30 --format json").spawn().unwrap();
    eventually("the second case starts", || workspace.path(mark).exists());
    (0..2).for_each(|_| kill_process(Pid::from_child(&judge), Signal::TERM).unwrap());
    let ran = Ran::of(judge.wait_with_output().unwrap()).exits(130);
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(column(&report["results"], "verdict"), "AC");
}

#[test]
fn a_finding_that_cannot_be_saved_is_shown_with_its_seed() {
    let workspace = Workspace::new();
    workspace.script("gen", &format!("touch {:?}; echo $1", workspace.path("kept")));
    let report = workspace.json("fuzz false --generator gen --save kept --seed 1", 1);
    assert_eq!(report["findings"][0]["generator_seed"], 424_540_322);
    assert!(report["notes"].to_string().contains("could not be saved"));
}
