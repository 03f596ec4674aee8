//! `--sandbox`. Each promise is tried against files, processes and listeners that the test made,
//! with the sandbox and then without it. Run by root, each test is repeated as an ordinary user.

#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::Value;

use crate::workspace::{BINARY, DOUBLE, Ran, Workspace, column};

const NOBODY: u32 = 65534;

/// A workspace, and the user who runs flipjudge in it.
struct Site {
    files: Workspace,
    user: Option<u32>,
    env: Vec<(&'static str, String)>,
}

fn as_each_user(test: impl Fn(&mut Site)) {
    let is_root = rustix::process::geteuid().is_root();
    for user in [None].into_iter().chain(is_root.then_some(Some(NOBODY))) {
        test(&mut Site::new(user));
    }
}

impl Site {
    fn new(user: Option<u32>) -> Self {
        let files = Workspace::copy_of("sandbox");
        files.write("../home/diary", "private");
        let env = vec![("HOME", files.path("../home").display().to_string())];
        let mut site = Self { files, user, env };
        if user.is_some() {
            // Root's own programs may lie where that user can't reach them.
            site.files.shell(&format!("cp '{BINARY}' ../flipjudge")).exits(0);
            site.env.push(("PATH", "/usr/local/bin:/usr/bin:/bin".into()));
        }
        site
    }

    fn path(&self, name: &str) -> String {
        self.files.path(name).display().to_string()
    }

    fn as_user(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    fn run(&self, line: &str) -> Ran {
        let usual = self.files.command(line);
        let mut command =
            self.as_user(&self.user.map_or(BINARY.into(), |_| self.path("../flipjudge")));
        if let Some(user) = self.user {
            self.files.shell(&format!("chown -R {user} ..")).exits(0);
        }
        for (name, value) in usual.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.args(usual.get_args()).current_dir(self.path("")).envs(self.env.clone());
        let ran = Ran::of(command.output().unwrap());
        assert_eq!(self.files.list("../tmp"), [""; 0]);
        ran
    }

    fn report(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} --format json"));
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.text()))
    }

    fn verdicts(&self, line: &str) -> String {
        column(&self.report(line)["results"], "verdict")
    }

    /// Makes each attempt a case with this answer, in place of any earlier ones.
    fn set_cases(&self, attempts: &[impl AsRef<str>], answer: &str) {
        let _ = fs::remove_dir_all(self.path("tests"));
        for (index, attempt) in attempts.iter().enumerate() {
            self.files.case(&format!("tests/{index}"), attempt.as_ref(), answer);
        }
    }

    #[track_caller]
    fn expect(&self, attempts: &[impl AsRef<str>], flags: &str, answer: &str, verdict: &str) {
        self.set_cases(attempts, answer);
        let report = self.report(&format!("run attempt.c --cases tests -j 1 {flags}"));
        let results = report["results"].as_array().unwrap();
        assert_eq!(results.len(), attempts.len());
        for (attempt, result) in attempts.iter().zip(results) {
            let context = (attempt.as_ref(), flags, self.user);
            assert_eq!(result["verdict"], verdict, "{context:?}: {result}");
        }
    }

    /// Each attempt is refused in the sandbox, and succeeds outside it.
    #[track_caller]
    fn contains(&self, attempts: &[impl AsRef<str>], flags: &str) {
        self.expect(attempts, &format!("{flags} --sandbox"), "refused", "AC");
        self.expect(attempts, flags, "done", "AC");
    }

    /// Makes the kernel seem to have less than it has.
    fn pretend(&mut self, flags: &str) {
        self.files
            .shell(&format!("cc -shared -fPIC {flags} landlock_abi.c -o old.so -ldl"))
            .exits(0);
        self.env.push(("LD_PRELOAD", self.path("old.so")));
    }
}

#[test]
fn a_solver_reads_no_case_solver_cache_or_home() {
    as_each_user(|site| {
        site.files.c("other.c", DOUBLE).write("../cache/flipjudge/kept", "");
        let files =
            ["tests/0.ans", "tests/1.in", "other.c", "../cache/flipjudge/kept", "../home/diary"];
        let folders = ["", "tests", "../cache/flipjudge", "../home", "../tmp"];
        let reads = files.map(|name| format!("read {}", site.path(name)));
        let lists = folders.map(|name| format!("list {}", site.path(name)));
        site.contains(&[reads, lists].concat(), "");
    });
}

#[test]
fn a_solver_changes_nothing_outside_its_scratch_folder() {
    as_each_user(|site| {
        let actions = "append truncate remove take link symlink chmod chown touch".split(' ');
        let mut attempts = vec![format!("create {}", site.path("new"))];
        attempts.push(format!("mkstemp {}", site.path("XXXXXX")));
        for action in actions.clone() {
            site.files.write(action, "kept");
            attempts.push(format!("{action} {}", site.path(action)));
        }
        // It may read its own source, and still may not change it.
        attempts.push(format!("fchmod {}", site.path("attempt.c")));
        let state = |name| {
            let about = fs::metadata(site.path(name)).unwrap();
            (about.len(), about.mode(), about.mtime(), about.nlink())
        };
        let states = || actions.clone().chain(["attempt.c"]).map(state).collect::<Vec<_>>();
        let before = states();
        site.expect(&attempts, "--sandbox", "refused", "AC");
        assert_eq!(states(), before);
        site.expect(&attempts, "", "done", "AC");
    });
}

#[test]
fn a_solver_reaches_no_listener() {
    as_each_user(|site| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let (stream, datagram) = (site.path("stream"), site.path("datagram"));
        let name = SocketAddr::from_abstract_name(&stream).unwrap();
        let _open = (
            UnixListener::bind(&stream).unwrap(),
            UnixListener::bind_addr(&name).unwrap(),
            UnixDatagram::bind(&datagram).unwrap(),
        );
        let attempts = [
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("unix {stream}"),
            format!("unix @{stream}"),
            format!("unix-datagram {datagram}"),
        ];
        site.contains(&attempts, "");
    });
}

fn keeps_other_processes_out_of_reach(site: &Site) {
    let mut bystander = site.as_user("sleep").arg("60").spawn().unwrap();
    let actions = ["signal", "environ", "cmdline", "limits", "cores", "renice", "pidfd"];
    let mut attempts = actions.map(|action| format!("{action} {}", bystander.id())).to_vec();
    attempts.extend(["signal parent", "environ parent"].map(String::from));
    site.contains(&attempts, "");
    site.expect(&["own-child"], "--sandbox", "done", "AC");
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
fn a_solver_touches_no_other_process() {
    as_each_user(|site| keeps_other_processes_out_of_reach(site));
}

#[test]
fn signals_stay_inside_where_landlock_does_not_guard_them() {
    as_each_user(|site| {
        site.pretend("-DABI=3");
        site.run("list").says("Landlock ABI 3 and");
        keeps_other_processes_out_of_reach(site);
    });
}

#[test]
fn it_fails_closed_and_names_what_is_missing() {
    let kernels = [
        ("-DABI=0", "Landlock ABI 3 or later, from Linux 6.2 (this kernel lacks it"),
        ("-DABI=2", "(this kernel has ABI 2)"),
        ("-DABI=3 -DNO_SECCOMP", "it needs seccomp with user notification"),
    ];
    for (flags, missing) in kernels {
        let mut site = Site::new(None);
        site.pretend(flags);
        site.set_cases(&[format!("create {}", site.path("ran"))], "done");
        site.run("run attempt.c --cases tests --sandbox")
            .exits(2)
            .says(missing)
            .says("--no-sandbox");
        assert!(!site.files.path("ran").exists());
        site.run("list").exits(0).says("--sandbox can't work here").says(missing);
    }
}

#[test]
fn a_solver_gets_no_variable_of_the_users_and_no_descriptor() {
    as_each_user(|site| {
        site.env.push(("TOKEN", "private".into()));
        site.contains(&["getenv TOKEN", "getenv XDG_CACHE_HOME"], "");
        site.expect(&["stray-descriptor"], "--sandbox", "refused", "AC");
    });
}

#[test]
fn processes_and_threads_are_bounded() {
    if std::thread::available_parallelism().unwrap().get() <= 32 {
        as_each_user(|site| site.contains(&["processes 300", "threads 300"], "--time-limit 20s"));
    }
    as_each_user(|site| site.expect(&["threads 200"], "--time-limit 20s --sandbox", "done", "AC"));
}

#[test]
fn memory_is_bounded_however_it_is_held() {
    as_each_user(|site| {
        let flags = "--memory-limit 32MiB --time-limit 20s";
        site.contains(&["memory-file"], flags);
        site.expect(&["grow-stdin"], &format!("{flags} --sandbox"), "refused", "AC");
        let hoards = ["shared-memory", "socket-buffers"];
        site.expect(&hoards, &format!("{flags} --sandbox"), "done", "MLE");
        site.expect(&hoards, flags, "done", "AC");
    });
}

#[test]
fn files_in_a_tmpfs_count_as_memory() {
    let (mut site, memory) = (Site::new(None), tempfile::tempdir_in("/dev/shm").unwrap());
    site.env.push(("TMPDIR", memory.path().display().to_string()));
    site.expect(
        &["named-files 3"],
        "--memory-limit 64MiB --time-limit 20s --sandbox",
        "done",
        "MLE",
    );
    site.expect(&["named-files 3"], "--memory-limit 64MiB --time-limit 20s", "done", "AC");
}

#[test]
fn disk_is_bounded_however_it_is_held() {
    as_each_user(|site| {
        let hoards = ["named-files 6", "open-files 6", "mapped-files 6"];
        site.set_cases(&hoards, "done");
        let report = site.report("run attempt.c --cases tests --time-limit 20s --sandbox");
        for result in report["results"].as_array().unwrap() {
            // Where temporary files are kept in memory, that limit comes first.
            let detail = result["detail"].as_str().unwrap_or_default();
            assert!(detail.contains("too many files") || result["verdict"] == "MLE", "{result}");
        }
        assert_eq!(site.verdicts("run attempt.c --cases tests --time-limit 20s"), "AC AC AC");
    });
}

#[test]
fn a_solvers_own_files_and_children_work_and_are_cleared_away() {
    as_each_user(|site| {
        let attempts =
            ["own-files", "mkstemp /tmp/XXXXXX", "nest 1500", "own-files", "read /proc/self/maps"];
        site.expect(&attempts, "--time-limit 20s --sandbox", "done", "AC");
    });
}

#[test]
fn a_crash_after_a_refusal_says_so() {
    let site = Site::new(None);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let crashes = [
        (format!("tcp {}", listener.local_addr().unwrap().port()), "refused it a socket"),
        (format!("read {}", site.path("tests/0.ans")), "keeps it from files"),
        (format!("chmod {}", site.path("tests/0.ans")), "refused to change a file's"),
        ("memory-file".into(), "refused it a memory file"),
    ];
    for (attempt, words) in crashes {
        site.set_cases(&[attempt], "done");
        let ran = site.run("run 'attempt.c crash' --cases tests --sandbox").exits(1);
        ran.says(&format!("note that the sandbox {words}"));
    }
    site.set_cases(&["getenv UNSET"], "done");
    site.run("run 'attempt.c crash' --cases tests --sandbox").exits(1).omits("the sandbox");
}

/// Whether a clone and a plain start were seen to differ over many rounds of these attempts.
fn clones_differ(site: &Site, attempts: &[&str], flags: &str) -> bool {
    site.set_cases(&attempts.iter().cycle().take(70).collect::<Vec<_>>(), "refused");
    let report = site.report(&format!("run attempt.c --cases tests -j 1 {flags}"));
    assert_eq!(column(&report["results"], "verdict"), ["AC"; 70].join(" "));
    report["notes"].to_string().contains("attempt.c")
}

#[test]
fn a_clone_is_contained_and_cannot_touch_its_server() {
    as_each_user(|site| {
        assert!(clones_differ(site, &["be-a-clone"], "--sandbox"));
        let answer = format!("read {}", site.path("tests/0.ans"));
        let of_server = ["signal server", "environ server", "memory server", "limits server"];
        let others = ["signal parent", "stray-descriptor", "read left", &answer];
        assert!(!clones_differ(site, &[of_server, others].concat(), "--sandbox"));
        assert!(clones_differ(site, &["signal server"], ""));
    });
}

#[test]
fn a_server_that_hoards_is_ended() {
    let mut site = Site::new(None);
    site.env.push(("CFLAGS", "-DGREEDY_SERVER".into()));
    assert!(clones_differ(
        &site,
        &["be-a-clone"],
        "--sandbox --memory-limit 512MiB --time-limit 20s"
    ));
    assert!(!clones_differ(
        &site,
        &["be-a-clone"],
        "--sandbox --memory-limit 32MiB --time-limit 20s"
    ));
}

#[test]
fn a_compiler_reads_only_the_solvers_own_files() {
    as_each_user(|site| {
        site.files.case("tests/1", "1\n", "2\n").c("other.c", DOUBLE).write("../home/two", "2");
        let printing = |file: &str| format!("printf(\"%d\",\n#include \"{file}\"\n);");
        site.files.c("answer.c", &printing("tests/1.ans")).c("home.c", &printing("../home/two"));
        site.files.write("copy.c", "#include \"other.c\"\n");
        let embedding =
            r#"asm(".pushsection .data\ntext: .incbin \"tests/1.ans\"\n.byte 0\n.popsection");"#;
        site.files.c("embed.c", &format!("{embedding} extern char text[]; puts(text);"));
        site.files.c("own/main.c", &printing("two.h")).write("own/two.h", "2");
        // Builds made outside the sandbox are in the cache by the second run.
        let line = "run answer.c home.c copy.c embed.c own --cases tests";
        assert_eq!(site.verdicts(line), "AC AC AC AC AC");
        assert_eq!(site.verdicts(&format!("{line} --sandbox")), "CE CE CE CE AC");
    });
}

#[test]
fn a_build_script_is_contained() {
    as_each_user(|site| {
        site.files.case("tests/1", "1\n", "2\n").script("own/run", "echo 2");
        site.files.script("own/build", &format!("echo x >'{}'; touch made", site.path("marked")));
        assert_eq!(site.verdicts("run own --cases tests --sandbox"), "AC");
        assert!(!site.files.path("marked").exists());
        assert_eq!(site.verdicts("run own --cases tests"), "AC");
        assert!(site.files.path("marked").exists());
    });
}

#[test]
fn a_folder_that_holds_or_links_to_answers_is_refused() {
    let site = Site::new(None);
    site.files
        .case("whole/tests/1", "1\n", "2\n")
        .c("whole/main.c", DOUBLE)
        .c("own/main.c", DOUBLE);
    std::os::unix::fs::symlink("../whole/tests/1.ans", site.path("own/two.h")).unwrap();
    site.run("run whole --cases whole/tests --sandbox").exits(2).says("its folder holds");
    site.run("run own --cases whole/tests --sandbox").exits(2).says("a link out of its folder");
}

#[test]
fn a_toolchain_in_the_home_does_not_open_the_home() {
    for top in ["../home", "../home/.local", "../home/tools/lang-1.0"] {
        let mut site = Site::new(None);
        site.files.script(&format!("{top}/bin/lang"), r#". "${0%/*}/../lib/words"; . "$1""#);
        site.files
            .write(&format!("{top}/lib/words"), "two=2")
            .write("../home/.local/share/two", "2");
        site.files.write("../home/two", "2").case("tests/1", "1\n", "2\n");
        let language =
            "[languages.lang]\nextensions = ['l']\ntool = 'lang'\nrun = '{tool} {main}'\n";
        site.files.write("flipjudge.toml", language).write("plain.l", "echo $two");
        for (name, file) in [("home.l", "../home/two"), ("local.l", "../home/.local/share/two")] {
            site.files.write(name, format!("cat '{}'", site.path(file)));
        }
        site.env.push(("PATH", format!("{}/bin:/usr/bin:/bin", site.path(top))));
        let line = "run plain.l home.l local.l --cases tests";
        assert_eq!(site.verdicts(line), "AC AC AC");
        assert_eq!(site.verdicts(&format!("{line} --sandbox")), "AC RE RE", "{top}");
    }
}

#[test]
fn interactors_checkers_and_file_io_give_the_same_verdicts() {
    as_each_user(|site| {
        site.files.copy("fixtures/guess", "guess");
        site.files.copy("fixtures/poj2965", "poj2965");
        site.files.case("tests/1", "1\n", "2\n");
        let streams = r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);"#;
        site.files.c("files.c", &format!("{streams} {DOUBLE}"));
        let files = "run files.c --cases tests --input-file a.in --output-file a.out";
        let talking = "run --problem guess guess/submissions/accepted/halves.c";
        for line in [talking, "run --problem poj2965 poj2965/solutions/parity.c", files] {
            site.run(&format!("{line} --sandbox")).exits(0);
        }
        let wrong = "run --problem poj2965 poj2965/solutions/wrong.c";
        assert_eq!(site.verdicts(&format!("{wrong} --sandbox")), site.verdicts(wrong));
    });
}

#[test]
#[ignore = "needs g++, python3 and javac"]
fn each_language_works_with_threads_and_temporary_files() {
    // With `bits/stdc++.h`, a background process would still be at work in the temporary folder.
    let cpp = r#"#include <filesystem>
        #include <fstream>
        #include <iostream>
        #include <thread>
        int main() { int n; std::cin >> n; auto path = std::filesystem::temp_directory_path() / "t";
            std::thread([&] { std::ofstream(path) << 2 * n; }).join();
            std::cout << std::ifstream(path).rdbuf(); }"#;
    let python = "import concurrent.futures, subprocess, tempfile\n\
        with tempfile.NamedTemporaryFile('w') as file, concurrent.futures.ThreadPoolExecutor() as pool:\n \
        pool.submit(print, 2 * int(input()), file=file, flush=True).result()\n \
        subprocess.run(['cat', file.name], check=True)\n";
    let java = r#"import java.nio.file.*;
        public class Main { public static void main(String[] a) throws Exception {
            int n = new java.util.Scanner(System.in).nextInt();
            Path path = Files.writeString(Files.createTempFile("a", "b"), "" + 2 * n);
            String text = Files.readString(path);
            new Thread(() -> System.out.println(text)).start(); } }"#;
    as_each_user(|site| {
        site.files.write("a.cpp", cpp).write("a.py", python).write("A.java", java);
        site.files.case("tests/1", "1\n", "2\n");
        let line = "run a.cpp a.py A.java --cases tests --time-limit 20s --sandbox";
        assert_eq!(site.verdicts(line), "AC AC AC");
    });
}

#[test]
#[ignore = "needs Node, Go, PyPy and GCC's sanitizers"]
fn other_runtimes_and_checked_builds_work() {
    let workspace = Workspace::new();
    workspace
        .case("tests/1", "1\n", "2\n")
        .c("a.c", DOUBLE)
        .write("a.pypy", "print(2 * int(input()))");
    workspace.write("a.js", "console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8'))");
    workspace.write("a.go", "package main; import \"fmt\"; func main() { fmt.Println(2) }");
    let line = "run a.c a.pypy a.js a.go --cases tests --time-limit 20s --sandbox --sanitize";
    assert_eq!(workspace.verdicts(line, 0), "AC AC AC AC");
    workspace.c("past.c", "volatile char *a = malloc(1); a[argc] = 0; puts(\"2\");");
    workspace.run("run past.c --cases tests --sandbox --sanitize").exits(1).says("past.c:");
}

#[test]
#[ignore = "needs valgrind"]
fn a_count_of_instructions_leaves_out_the_same_start() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", DOUBLE);
    let [outside, inside] = ["", "--sandbox"].map(|flag| {
        let report = workspace.json(&format!("bench a.c --cases tests --instructions {flag}"), 0);
        report["timings"][0]["instructions"].as_u64().unwrap()
    });
    assert!(outside.abs_diff(inside) < outside / 4, "{outside} and {inside}");
}

#[test]
fn rust_works_wherever_rustup_put_it() {
    let source = r#"fn main() { let path = std::env::temp_dir().join("t");
        std::thread::scope(|scope| drop(scope.spawn(|| std::fs::write(&path, "2"))));
        println!("{}", std::fs::read_to_string(&path).unwrap()); }"#;
    let workspace = Workspace::new();
    workspace.case("tests/1", "1\n", "2\n").write("a.rs", source);
    workspace.write("b.rs", r#"fn main() { print!("{}", include_str!("tests/1.ans")); }"#);
    assert_eq!(workspace.verdicts("run a.rs b.rs --cases tests --sandbox", 1), "AC CE");
}

#[test]
#[ignore = "needs python3"]
fn a_python_clone_is_contained() {
    as_each_user(|site| {
        let served = "import sys\nprint('done' if sys._getframe().f_back else 'refused')\n";
        let reading =
            "try:\n open(input()); print('done')\nexcept PermissionError:\n print('refused')\n";
        site.files.write("served.py", served).write("reading.py", reading);
        site.set_cases(&vec![site.path("tests/0.ans"); 30], "refused");
        let report = site.report("run served.py reading.py --cases tests -j 1 --sandbox");
        assert_eq!(column(&report["results"], "verdict"), ["AC"; 60].join(" "));
        let notes = report["notes"].to_string();
        assert!(notes.contains("served.py") && !notes.contains("reading.py"), "{notes}");
    });
}
