//! Contestants keep their debug output under `#ifndef ONLINE_JUDGE` or `#ifdef LOCAL`, where the
//! ordinary build leaves it out. This describes the build that has it in.

use super::program::Program;
use super::spec::ProgramSpec;
use crate::files;
use crate::source::scan;

/// Each macro that such code is kept under, with the flag that switches that code on.
const GUARDS: [(&str, &str); 3] =
    [("ONLINE_JUDGE", "-UONLINE_JUDGE"), ("LOCAL", "-DLOCAL"), ("DEBUG", "-DDEBUG")];
const PRINTING: [&str; 7] = ["cerr", "clog", "cout", "printf", "puts", "include \"", "include\""];
/// The same guards often send the standard streams to files. This `freopen` takes the place of the
/// C library's, and leaves them as they are.
const KEEPING_STREAMS: &str = r#"
#include <stdio.h>
FILE *freopen(const char *flipjudge_a, const char *flipjudge_b, FILE *flipjudge_c) { return flipjudge_c; }
"#;

/// The flags of the guards that have something that prints under them, or under their `#else`.
fn flags_for(source: &str) -> Vec<&'static str> {
    // For each open conditional, its guard's flag.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut flags = Vec::new();
    for line in source.lines() {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if directive.starts_with("if") {
            let guard =
                GUARDS.iter().find(|(name, _)| scan::words(directive).any(|word| word == *name));
            open.push(guard.map(|(_, flag)| *flag));
        } else if directive.starts_with("endif") {
            open.pop();
        } else if PRINTING.iter().any(|word| line.contains(word)) {
            flags.extend(open.iter().rev().flatten().next().filter(|flag| !flags.contains(*flag)));
        }
    }
    flags
}

impl ProgramSpec {
    /// The same C or C++ source with its debug output switched on, if it has any. `built` is its
    /// ordinary build. Unless the problem `uses_files`, the standard streams stay in place.
    pub fn with_debug_output(&self, built: &Program, uses_files: bool) -> Option<Self> {
        let source = built.source.as_ref().filter(|it| matches!(&*it.language, "c" | "cpp"))?;
        let text = files::source_text(&source.main);
        let flags = Some(flags_for(&text)).filter(|flags| !flags.is_empty())?;
        let mut spec = self.clone();
        spec.flags.extend(flags.into_iter().map(str::to_owned));
        if !uses_files && text.contains("freopen") {
            spec.edited = Some((source.main.clone(), (text + KEEPING_STREAMS).into_bytes()));
        }
        Some(spec)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_guard_over_something_that_prints_is_switched() {
        for (source, flags) in [
            ("#ifndef ONLINE_JUDGE\nfreopen(a, b, c);\n#endif\ncout << 1;", &[][..]),
            (
                "# if !defined(ONLINE_JUDGE)\n#if A\n#endif\ncerr << x;\ncerr << y;\n#endif",
                &["-UONLINE_JUDGE"],
            ),
            (
                "#ifdef ONLINE_JUDGE\n#define dbg(x)\n#else\n#include \"dbg.h\"\n#endif",
                &["-UONLINE_JUDGE"],
            ),
            ("#ifdef LOCAL\nprintf(x);\n#endif\n#ifdef NDEBUG\nputs(x);\n#endif", &["-DLOCAL"]),
        ] {
            assert_eq!(flags_for(source), flags, "{source}");
        }
    }
}
