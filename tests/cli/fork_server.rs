//! The fork server is a shortcut to the verdict of a plain start, or it is not taken.

use serde_json::Value;

use crate::workspace::{DOUBLE, Workspace, column};

/// C that is true in a clone of a fork server.
const SERVED: &str = r#"({ char line[999]; int found = 0; FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, 999, maps)) found |= strstr(line, "memfd:") != 0;
    fclose(maps); found; })"#;

/// The inputs are 1 to `count`, and each answer is twice its input.
pub fn doubling(count: usize) -> Workspace {
    let workspace = Workspace::new();
    for n in 1..=count {
        workspace.case(&format!("tests/{n}"), format!("{n}\n"), format!("{}\n", 2 * n));
    }
    workspace
}

/// How each start of the solver went: `s` for served, `p` for plain.
fn starts(workspace: &Workspace, body: &str, line: &str, code: i32) -> String {
    let path = workspace.path("log");
    let log = format!(
        r#"FILE *log = fopen({path:?}, "a"); fputc({SERVED} ? 's' : 'p', log); fclose(log);"#
    );
    workspace.write("log", "").c("a.c", &format!("{log} {body}"));
    workspace.shell(&format!("{line} -j 1")).exits(code);
    workspace.read("log")
}

fn served_share(workspace: &Workspace, line: &str, code: i32) -> usize {
    starts(workspace, DOUBLE, line, code).matches('s').count()
}

#[test]
fn it_is_used_in_a_large_run_whatever_else_is_in_it() {
    let workspace = doubling(100);
    workspace.script("script", "read n; echo $((2 * n))");
    assert_eq!(starts(&workspace, DOUBLE, "flipjudge run a.c --only '?'", 0), "p".repeat(9));
    assert_eq!(served_share(&workspace, "flipjudge run a.c --no-fork-server", 0), 0);
    assert_eq!(served_share(&workspace, "flipjudge run a.c script", 0), 100);
    assert_eq!(served_share(&workspace, "gcc a.c -o dynamic && flipjudge run ./dynamic", 0), 100);
    assert_eq!(
        served_share(&workspace, "gcc -static a.c -o static && flipjudge run ./static", 0),
        0
    );
    assert_eq!(served_share(&workspace, "flipjudge gen tests --reference a.c --update", 0), 0);
}

#[test]
fn a_difference_is_noted_once_and_what_was_served_is_judged_again() {
    let workspace = doubling(100);
    let wrong_plainly =
        format!("int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n + (n > 20 && !{SERVED}));");
    let report = workspace.c("a.c", &wrong_plainly).json("run a.c", 1);
    assert_eq!(column(&report["results"], "verdict").matches("WA").count(), 80);
    assert_eq!(report["notes"].to_string().matches("from a plain start").count(), 1);
}

#[test]
fn a_server_that_died_gives_way_to_plain_starts() {
    let kill_sibling = r#"char path[99]; int first; sprintf(path, "/proc/%d/task/%d/children", getppid(), getppid());
        if (fscanf(fopen(path, "r"), "%d", &first) == 1 && first != getpid()) kill(first, SIGKILL);"#;
    let log = starts(&doubling(70), &format!("{kill_sibling} {DOUBLE}"), "flipjudge run a.c", 0);
    assert_eq!(log, format!("s{}", "p".repeat(70)));
}

#[test]
#[ignore = "needs GCC's sanitizers"]
fn with_a_sanitizer_starts_are_plain() {
    assert_eq!(served_share(&doubling(70), "CFLAGS=-fsanitize=undefined flipjudge run a.c", 0), 0);
}

#[test]
fn a_generator_seeded_by_an_address_keeps_varying() {
    let workspace = Workspace::new();
    workspace.c("a.c", DOUBLE);
    for seed in ["(long)malloc(1) >> 12", "(long)&argc >> 4"] {
        workspace.c("gen.c", &format!("srand({seed}); printf(\"%d\\n\", rand() / 4);"));
        let report = workspace.json("fuzz a.c --generator gen.c --reference a.c --runs 200", 0);
        assert!(report["distinct"].as_u64().unwrap() > 190, "{seed}");
    }
}

/// Each is the body of `main`, after `n` is read, with the verdict for input 1 and for input 77.
/// An empty verdict is left to chance and the compiler.
const PROGRAMS: [(&str, &str, &str); 25] = [
    (
        "int c[1000]; long s = 0; for (int i = 0; i < n; i++) c[i]++; for (int i = 0; i < 1000; i++) s += ((volatile int *)c)[i]; SAY(2 * s);",
        "WA",
        "WA",
    ),
    (
        "long c[500], s = 0; if (n == 77) for (int i = 0; i < 500; i++) s |= ((volatile long *)c)[i]; SAY(2 * n + !!s);",
        "AC",
        "WA",
    ),
    ("volatile char far[99999]; SAY(2 * n + far[0]);", "AC", "AC"),
    (
        "static int a[2]; a[0] = n; volatile int p = (int)(long)a; SAY(2 * *(int *)(long)p);",
        "RE",
        "RE",
    ),
    ("static int a[4]; volatile int i = -1; SAY(2 * n + a[i]);", "", ""),
    ("int *p = malloc(400); SAY(2 * n + ((volatile int *)p)[50]);", "", ""),
    ("long *volatile p = malloc(64); p[3] = n; free(p); SAY(2 * p[3]);", "", ""),
    ("char *volatile p = malloc(8); if (n == 77) free(p), free(p); SAY(2 * n);", "AC", "RE"),
    ("static int calls; SAY(2 * n + calls++);", "AC", "AC"),
    ("SAY(2 * n + (rand() != 1804289383));", "AC", "AC"),
    ("volatile int d = n - 77; SAY(2 * n + 7 / d * (d == 0));", "AC", ""),
    ("SAY(2 * n); return n == 77;", "AC", "RE"),
    ("SAY(2 * n); if (n == 77) _exit(0);", "AC", "WA"),
    ("if (n == 77) while (clock() < 5 * CLOCKS_PER_SEC) {} SAY(2 * n);", "AC", "TLE"),
    ("if (n == 77) sleep(9); SAY(2 * n);", "AC", "TLE"),
    (
        "volatile char *p = malloc(32000 << 10); if (n == 77) for (long i = 0; i < 32000 << 10; i += 4096) p[i] = 1; SAY(2 * n);",
        "AC",
        "MLE",
    ),
    ("for (int i = n == 77 ? 999999 : 1; i--;) SAY(2 * n);", "AC", "OLE"),
    ("if (!fork()) { SAY(2 * n); exit(0); } wait(0);", "AC", "AC"),
    (
        "pthread_t t; void *got; pthread_create(&t, 0, (void *(*)(void *))labs, (void *)(long)n); pthread_join(t, &got); SAY(2 * (long)got);",
        "AC",
        "AC",
    ),
    (
        "char *text = mmap(0, 9, PROT_READ, MAP_PRIVATE, 0, 0); rewind(stdin); scanf(\"%d\", &n); SAY(n + atoi(text));",
        "AC",
        "AC",
    ),
    ("if (open(\"mark\", O_CREAT | O_EXCL, 0600) != 3) return 1; SAY(2 * n);", "AC", "AC"),
    (
        "SAY(2 * n + (getenv(\"LD_PRELOAD\") != 0) + (argc != 1) + (getpgrp() != getpid()));",
        "AC",
        "AC",
    ),
    (
        "sigset_t blocked; clockid_t clock; struct timespec used; sigprocmask(0, 0, &blocked); pthread_getcpuclockid(pthread_self(), &clock); SAY(2 * n + sigismember(&blocked, SIGCHLD) + clock_gettime(clock, &used));",
        "AC",
        "AC",
    ),
    ("SAY(2 * n + (constructed != getpid()) + recvmsg[0]++);", "AC", "AC"),
    ("if (n == 77) raise(SIGTERM); SAY(2 * n);", "AC", "RE"),
];

fn source(body: &str) -> String {
    let headers = "fcntl pthread signal stdio stdlib sys/mman sys/wait time unistd".split(' ');
    let includes: String = headers.map(|name| format!("#include <{name}.h>\n")).collect();
    format!(
        r#"{includes}#define SAY(x) printf("%ld\n", (long)(x))
        int constructed, recvmsg[9];
        __attribute__((constructor)) static void construct(void) {{ constructed = getpid(); }}
        int main(int argc, char **argv) {{ int n; scanf("%d", &n); {body} return 0; }}"#
    )
}

/// The results from both ways of starting, which must agree.
pub fn agreed(workspace: &Workspace, line: &str) -> Value {
    let [quickest, plain] = ["", "--no-fork-server"].map(|way| {
        let ran = workspace.run(&format!("{line} {way} --no-explain --format json"));
        serde_json::from_str::<Value>(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.text()))
    });
    let rows = |report: &Value| report["results"].as_array().unwrap().clone();
    assert_eq!(rows(&quickest).len(), rows(&plain).len());
    for (one, other) in rows(&quickest).iter().zip(&rows(&plain)) {
        assert_eq!(one["verdict"], other["verdict"], "{one} {other}");
    }
    quickest
}

#[test]
fn faulty_and_unusual_programs_get_the_same_verdicts_both_ways() {
    let workspace = doubling(90);
    let names: Vec<String> = (0..PROGRAMS.len()).map(|index| format!("p{index}.c")).collect();
    for (name, (body, ..)) in names.iter().zip(PROGRAMS) {
        workspace.write(name, source(body));
    }
    let line =
        format!("run {} -j 2 --time-limit 0.4 --memory-limit 32 --output-limit 1", names.join(" "));
    let (one, all) = (agreed(&workspace, &format!("{line} --only 1")), agreed(&workspace, &line));
    for (index, (body, first, late)) in PROGRAMS.into_iter().enumerate() {
        let got = [&one["results"][index], &all["results"][76 * PROGRAMS.len() + index]];
        for (result, wanted) in got.into_iter().zip([first, late]) {
            assert!(wanted.is_empty() || result["verdict"] == wanted, "{body}\n{result}");
        }
        // A sound program must not owe its verdicts to the fall back on plain starts.
        let is_sound = index >= 8 && late == "AC";
        assert!(
            !is_sound || !all["notes"].to_string().contains(&format!("\"p{index}.c ")),
            "{body}"
        );
    }
}

/// Prints a hash of all that `main` finds on the stack, but for addresses and other large numbers,
/// after the stack's alignment, which moves those things about.
const READS_THE_STACK: &str = r#"volatile unsigned long unset[8192]; unsigned long hash = 0;
    for (int i = 0; i < 8192; i++) hash = hash * 31 + (unset[i] >> 32 ? 0 : unset[i] < 999 ? unset[i] : 1);
    FILE *log = fopen(LOG, "a"); fprintf(log, "%ld %lx %d\n", (long)unset % 64, hash, SERVED); fclose(log);"#;

fn a_clones_stack_is_a_plain_starts(name: &str, top: &str) {
    let workspace = doubling(100);
    let body = READS_THE_STACK.replace("LOG", &format!("{:?}", workspace.path("log")));
    workspace.c(name, &format!("{} {DOUBLE}", body.replace("SERVED", SERVED)));
    workspace.write(name, top.to_owned() + &workspace.read(name));
    workspace.run(&format!("run {name} -j 1")).exits(0).omits("note:");
    workspace.run(&format!("run {name} --no-fork-server")).exits(0);
    let log = workspace.read("log");
    let stacks = |way| log.lines().filter_map(move |line| line.strip_suffix(way));
    assert_eq!(stacks("1").count(), 100);
    assert!(stacks("1").all(|served| stacks("0").any(|plain| plain == served)), "{log}");
}

#[test]
fn an_unset_local_holds_what_it_does_after_a_plain_start() {
    a_clones_stack_is_a_plain_starts("a.c", "");
}

#[test]
#[ignore = "needs g++"]
fn so_it_does_where_the_server_has_set_up_iostreams() {
    a_clones_stack_is_a_plain_starts("a.cpp", "#include <iostream>\n");
}

#[test]
#[ignore = "needs g++"]
fn cpp_and_rust_run_their_constructors_and_threads_for_each_case() {
    let cpp = r#"#include <iostream>
        #include <thread>
        int wait[100];
        struct Input { int n; Input() { std::ios::sync_with_stdio(false); std::cin >> n; } } input;
        int main() { std::thread([] { try { throw 2; } catch (int two) { std::cout << two * input.n + wait[0]++; } }).join(); }"#;
    let rust = r#"fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let n: usize = std::thread::spawn(move || text.trim().parse().unwrap()).join().unwrap();
        println!("{}", n * std::env::args().count()); }"#;
    let workspace = doubling(100);
    workspace.write("a.cpp", cpp).write("a.rs", rust);
    let report = agreed(&workspace, "run a.cpp 'a.rs x'");
    assert!(!column(&report["results"], "verdict").contains(['W', 'R']));
    assert_eq!(report["notes"], serde_json::json!([]));
}

#[test]
fn a_solver_may_use_every_core_though_its_worker_keeps_to_one() {
    let workspace = Workspace::new();
    let cores = workspace.shell("nproc").stdout;
    (0..100).for_each(|case: u32| _ = workspace.case(&case.to_string(), "", &cores));
    workspace.c("a.c", r#"execlp("nproc", "nproc", NULL);"#);
    workspace.run("run a.c").exits(0).omits("note:");
}
