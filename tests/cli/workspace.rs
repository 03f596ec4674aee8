//! A folder of files to run flipjudge in, and what came of running it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_flipjudge");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const SAMPLE: &str = "bwwb\nbbwb\nbwwb\nbwww\n";
/// The body of a right solver for `Workspace::doubling`.
pub const DOUBLE: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#;

pub struct Workspace(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Waits for something that another process does.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &target)
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

impl Workspace {
    pub fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        for folder in ["", "../tmp"] {
            fs::create_dir(workspace.path(folder)).unwrap();
        }
        workspace
    }

    /// A problem in `tests/` whose answer is twice the input.
    pub fn doubling() -> Self {
        let workspace = Self::new();
        workspace.case("tests/1", "1\n", "2\n").case("tests/2", "2\n", "4\n");
        workspace
    }

    /// A workspace that starts as a copy of a folder of `fixtures/`.
    pub fn copy_of(fixture: &str) -> Self {
        let workspace = Self::new();
        workspace.copy(&format!("fixtures/{fixture}"), "");
        workspace
    }

    pub fn copy(&self, from: &str, to: &str) {
        copy_tree(&Path::new(ROOT).join(from), &self.path(to));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<String> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.ans"), answer)
    }

    /// A C program with this body for `main`.
    pub fn c(&self, name: &str, body: &str) -> &Self {
        let headers = ["fcntl", "signal", "stdio", "stdlib", "string", "time", "unistd"]
            .map(|it| format!("#include <{it}.h>\n"));
        self.write(
            name,
            format!(
                "{}int main(int argc, char **argv) {{\n{body}\nreturn 0; }}\n",
                headers.concat()
            ),
        )
    }

    /// Another process writes it: a file that this one had open for writing might be inherited by
    /// another test's child just then, and could not be executed.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write("../script", format!("#!/bin/sh\n{body}\n"));
        self.shell(&format!("mkdir -p \"$(dirname '{name}')\" && cp ../script '{name}'")).exits(0);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    fn prepare(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
            .env("XDG_CACHE_HOME", self.0.path().join("cache"))
            .env("XDG_CONFIG_HOME", self.0.path().join("config"))
            .env("TMPDIR", self.0.path().join("tmp"));
        for name in ["CC", "CXX", "CFLAGS", "CXXFLAGS", "CLICOLOR", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.prepare(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// Runs flipjudge, and checks that it cleaned up.
    pub fn run(&self, line: &str) -> Ran {
        let ran = Ran::of(self.command(line).output().unwrap());
        assert_eq!(self.list("../tmp"), [""; 0]);
        ran
    }

    /// Runs a shell command, in which `flipjudge` is the binary under test.
    pub fn shell(&self, line: &str) -> Ran {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        Ran::of(self.prepare("sh").args(["-c", line]).env("PATH", path).output().unwrap())
    }

    pub fn json(&self, line: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).exits(code).stdout)
            .unwrap()
    }

    /// Each result's verdict, joined by spaces.
    pub fn verdicts(&self, line: &str, code: i32) -> String {
        column(&self.json(line, code)["results"], "verdict")
    }

    /// The command exits with 2, and says this.
    pub fn refuses(&self, line: &str, words: &str) {
        self.run(line).exits(2).says(words);
    }
}

/// One field of each item, joined by spaces.
pub fn column(items: &Value, field: &str) -> String {
    let text =
        |item: &Value| item[field].as_str().map_or_else(|| item[field].to_string(), str::to_owned);
    items.as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(" ")
}

/// The text with what differs from run to run taken out: measurements, and the padding round them.
/// Limits, and sizes that are not measured, stay.
pub fn steady(text: &str) -> String {
    let is_figure =
        |word: &str| word.trim_start_matches(['±', '(']).starts_with(|c: char| c.is_ascii_digit());
    let line = |line: &str| {
        let mut words: Vec<String> = Vec::new();
        let is_heading = line.contains(", limits ");
        // Whether a solver's work shows beside its start is a measurement too.
        let line = line.replace("  too small", " 1x").replace("  over ", " ");
        for word in line.split(' ').filter(|word| !word.is_empty()) {
            let unit =
                ["ns", "µs", "ms", "s", "KiB", "MiB"].contains(&word.trim_end_matches([',', '.']));
            let lead = words.len().checked_sub(2).map_or("", |place| &words[place]);
            let unit = unit && !is_heading && !["limit", "than", "from"].contains(&lead);
            match words.last_mut() {
                Some(last) if unit && is_figure(last) => *last = "#".into(),
                _ if is_figure(word) && word.ends_with(['x', '%']) => words.push("#".into()),
                _ => words.push(word.into()),
            }
        }
        words.join(" ") + "\n"
    };
    text.lines().filter(|line| !line.starts_with("too small: ")).map(line).collect()
}

impl Ran {
    pub fn of(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{:.3000}", self.text());
        self
    }

    /// A sentence may be wrapped anywhere.
    fn has(&self, words: &str) -> bool {
        let text = self.text();
        let unwrapped = Vec::from_iter(text.lines().map(str::trim_start)).join(" ");
        text.contains(words) || unwrapped.contains(words)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.has(words), "no `{words}` in:\n{:.3000}", self.text());
        self
    }

    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        assert!(!self.has(words), "`{words}` in:\n{:.3000}", self.text());
        self
    }
}
