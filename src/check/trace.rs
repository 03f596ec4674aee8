//! Finds, in what a failing program or its compiler wrote, the user's own line and what went wrong.

use std::path::{Path, PathBuf};

const MAX_WARNINGS: usize = 3;

/// GCC's names for the warnings that point at bugs, and not at matters of style.
const BUG_WARNINGS: [&str; 17] = [
    "main",
    "return-type",
    "uninitialized",
    "maybe-uninitialized",
    "format=",
    "format-overflow",
    "overflow",
    "div-by-zero",
    "shift-count",
    "array-bounds",
    "sequence-point",
    "return-local-addr",
    "aggressive-loop-optimizations",
    "bool-compare",
    "empty-body",
    "implicit-function-declaration",
    "sizeof-pointer-memaccess",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    /// The user's file and line, where the words give one.
    pub place: Option<(PathBuf, usize)>,
    pub message: String,
}

/// Gives the user's file that a trace means by this name, if it means one.
pub type OwnFile<'a> = &'a dyn Fn(&Path) -> Option<PathBuf>;

/// A user's flags or variables can make a compiler or a runtime write colours even to a pipe.
fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The first `FILE:LINE` in the text whose file is the user's. A name may hold spaces and brackets,
/// so each possible start is tried.
fn place_in(text: &str, own: OwnFile) -> Option<(PathBuf, usize)> {
    text.match_indices(':').find_map(|(colon, _)| {
        let digits = text[colon + 1..].split(|c: char| !c.is_ascii_digit()).next()?;
        let line = digits.parse().ok()?;
        let before = &text[..colon];
        let starts =
            before.rmatch_indices([' ', '(', '\t']).take(16).map(|(at, _)| at + 1).chain([0]);
        starts.filter_map(|start| own(before[start..].as_ref())).last().map(|file| (file, line))
    })
}

fn first_place<'a>(
    mut lines: impl Iterator<Item = &'a str>,
    own: OwnFile,
) -> Option<(PathBuf, usize)> {
    lines.find_map(|line| place_in(line, own))
}

/// What a sanitizer or a failed assertion reported, if either did.
pub fn sanitizer_report(stderr: &str, own: OwnFile) -> Option<Located> {
    let stderr = without_colour(stderr);
    let lines: Vec<&str> = stderr.lines().collect();
    let is_report = |line: &&str| {
        let is_at_a_column =
            |(place, _): (&str, &str)| place.ends_with(|c: char| c.is_ascii_digit());
        line.split_once(": runtime error: ").is_some_and(is_at_a_column)
            || line.contains("==ERROR: AddressSanitizer: ")
    };
    let start = lines.iter().position(is_report)?;
    let (before, report) = lines.split_at(start);
    let message = match report[0].split_once(": runtime error: ") {
        Some((_, what)) => undefined_behaviour(what),
        None => memory_error(before, report),
    };
    // Only the first stack is of the failure. Later ones say where the memory came from.
    let stack = report.iter().skip_while(|line| !line.trim_start().starts_with("#0 "));
    let stack = stack.take_while(|line| !line.is_empty()).copied();
    Some(Located { place: first_place([report[0]].into_iter().chain(stack), own), message })
}

fn undefined_behaviour(what: &str) -> String {
    let sum = what.strip_prefix("signed integer overflow: ");
    match sum.and_then(|rest| rest.split_once(" cannot be represented in type ")) {
        Some((sum, kind)) => format!("signed overflow: {sum} does not fit {kind}"),
        None => what.to_owned(),
    }
}

/// `before` is what the program wrote first, which has the reason for an abort.
fn memory_error(before: &[&str], report: &[&str]) -> String {
    let kind = report[0].rsplit("AddressSanitizer: ").next().unwrap_or_default();
    let kind = kind.split(" on ").next().unwrap_or(kind).split(" (").next().unwrap_or(kind);
    let has = |words: &str| report.iter().take(4).any(|line| line.contains(words));
    let access = if has("WRITE") { "write" } else { "read" };
    match kind.trim_end_matches(':') {
        "ABRT" => abort_reason(before),
        "SEGV" if has("zero page") => format!("{access} through a null pointer"),
        "SEGV" | "unknown-crash" => format!("{access} of memory that the program does not have"),
        "FPE" => "division by zero".into(),
        "stack-overflow" => "stack overflow: recursion too deep, or a huge local array".into(),
        "heap-buffer-overflow" => format!("{access} outside an allocated array"),
        "stack-buffer-overflow" | "stack-buffer-underflow" | "dynamic-stack-buffer-overflow" => {
            format!("{access} outside a local array")
        }
        "global-buffer-overflow" => format!("{access} outside a global array"),
        "heap-use-after-free" => {
            format!("{access} of memory that was freed, or that a container moved")
        }
        "stack-use-after-scope" | "stack-use-after-return" => {
            format!("{access} of a local whose life has ended")
        }
        other => other.replace('-', " "),
    }
}

fn abort_reason(before: &[&str]) -> String {
    let mut last_words = before.iter().rev().take(6);
    // These are the words of `build/checks`.
    if let Some(what) = last_words.clone().find_map(|it| it.strip_prefix("library check failed: "))
    {
        return what.to_owned();
    }
    if let Some((_, claim)) = last_words.clone().find_map(|line| line.split_once(": Assertion ")) {
        let claim = claim.trim_end_matches(" failed.");
        return match claim {
            _ if ["this->size()", "< _Nm", "__pos <"].iter().any(|words| claim.contains(words)) => {
                "index out of range".into()
            }
            _ if claim.contains("empty()") => "use of an empty container".into(),
            _ => format!("the assertion {claim} failed"),
        };
    }
    let what = last_words.clone().find_map(|line| line.trim().strip_prefix("what():"));
    match last_words.find_map(|line| line.split_once("after throwing an instance of ")) {
        Some((_, kind)) => {
            let what = what.map(|what| format!(": {}", what.trim())).unwrap_or_default();
            format!("uncaught {}{what}", kind.trim_matches('\''))
        }
        None => "abort was called".into(),
    }
}

/// The innermost of the user's lines in a trace of Python, a JVM, Rust, Go, Node or .NET.
pub fn stack_trace(stderr: &str, own: OwnFile) -> Option<Located> {
    let stderr = without_colour(stderr);
    let lines: Vec<&str> = stderr.lines().collect();
    let from = |start: usize, message: &str| {
        let place = first_place(lines[start..].iter().copied(), own);
        Some(Located { place, message: message.trim().to_owned() })
    };
    let find = |wanted: &dyn Fn(&str) -> bool| lines.iter().rposition(|line| wanted(line));
    if let Some(start) = find(&|line| line.ends_with("Traceback (most recent call last):")) {
        let frame = |line: &&str| {
            let (file, rest) = line.strip_prefix("  File \"")?.split_once("\", line ")?;
            Some((own(file.as_ref())?, rest.split(',').next()?.parse().ok()?))
        };
        let message = lines[start + 1..].iter().find(|line| !line.starts_with(' '))?;
        return Some(Located {
            place: lines[start..].iter().rev().find_map(frame),
            message: message.to_string(),
        });
    }
    if let Some(start) = find(&|line| line.contains("Exception in thread \"")) {
        return from(start, lines[start].rsplit_once("\" ").map_or(lines[start], |(_, what)| what));
    }
    if let Some(start) = find(&|line| line.contains(" panicked at ")) {
        return from(start, lines.get(start + 1)?);
    }
    let is_error = |line: &str| {
        let name = line.split([':', ' ']).next().unwrap_or_default();
        line.starts_with("panic: ") || name.ends_with("Error") || name.ends_with("Exception")
    };
    let start = lines.iter().position(|line| is_error(line))?;
    from(start, lines[start])
}

/// The first few warnings about the user's own lines that point at bugs.
pub fn bug_warnings(messages: &str, own: OwnFile) -> Vec<Located> {
    let mut found: Vec<Located> = Vec::new();
    for line in without_colour(messages).lines() {
        let Some((place, rest)) = line.split_once(": warning: ") else { continue };
        let Some((message, flag)) = rest.rsplit_once(" [-W") else { continue };
        let place = place_in(place, own);
        if place.is_some()
            && BUG_WARNINGS.iter().any(|name| flag.starts_with(name))
            && found.iter().all(|other| other.place != place)
            && found.len() < MAX_WARNINGS
        {
            found.push(Located { place, message: message.to_owned() });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(path: &Path) -> Option<PathBuf> {
        (path.starts_with("/my code") || path == Path::new("Main.java")).then(|| path.to_owned())
    }

    fn told(found: Option<Located>) -> String {
        let Located { place, message } = found.unwrap();
        let (file, line) = place.unwrap();
        format!("{}:{line}: {message}", file.display())
    }

    #[test]
    fn a_library_assertion_is_traced_to_the_users_line() {
        let stderr = "/usr/include/c++/12/bits/stl_vector.h:1123: operator[]: Assertion '__n < this->size()' failed.\n\
            AddressSanitizer:DEADLYSIGNAL\n==7==ERROR: AddressSanitizer: ABRT on unknown address 0x7\n    \
            #0 0x7f in raise ../sysdeps/raise.c:26\n    #1 0x55 in f(int, long) /my code/a.cpp:12\n    \
            #2 0x55 in main /my code/a.cpp:30\n";
        assert_eq!(told(sanitizer_report(stderr, &own)), "/my code/a.cpp:12: index out of range");
        assert_eq!(sanitizer_report("debug: a.cpp:5: error", &own), None);
    }

    #[test]
    fn each_language_gives_the_innermost_own_line() {
        let python = "Traceback (most recent call last):\n  File \"/my code/a.py\", line 9, in <module>\n    f()\n  \
            File \"/my code/a.py\", line 4, in f\n  File \"/usr/lib/heapq.py\", line 1, in g\nIndexError: pop\n";
        assert_eq!(told(stack_trace(python, &own)), "/my code/a.py:4: IndexError: pop");
        let coloured = python
            .replace("line 4", "line \x1b[35m4\x1b[0m")
            .replace("IndexError", "\x1b[1;35mIndexError\x1b[0m");
        assert_eq!(stack_trace(&coloured, &own), stack_trace(python, &own));
        let java = "Exception in thread \"main\" java.util.NoSuchElementException\n\
            \tat java.base/java.util.Scanner.next(Scanner.java:1594)\n\tat Main.main(Main.java:6)\n";
        assert_eq!(told(stack_trace(java, &own)), "Main.java:6: java.util.NoSuchElementException");
        let rust =
            "\nthread 'main' (7) panicked at /my code/a.rs:3:5:\nattempt to add with overflow\n";
        assert_eq!(told(stack_trace(rust, &own)), "/my code/a.rs:3: attempt to add with overflow");
    }
}
