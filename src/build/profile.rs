//! The ways in which one source can be built.

use std::ffi::OsString;
use std::time::Duration;

use crate::model::Limits;
use crate::model::units::MIB;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// As an online judge would.
    #[default]
    Ordinary,
    /// With the language's `checked_flags`, which stop a program at its first bad step.
    Checked,
    /// With a tracer that counts its blocks, for `Judge::trace`.
    Coverage,
    /// With a tracer that runs any one of many edits, for `Judge::judge_edit`.
    Edits,
}

/// Any crash is reported with its stack, and with true lines. A leak harms no solver.
const CHECKED_ENVIRONMENT: [(&str, &str); 4] = [
    (
        "ASAN_OPTIONS",
        "handle_abort=1:handle_sigill=1:detect_leaks=0:allocator_may_return_null=1:color=never",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
    ("RUST_BACKTRACE", "1"),
    ("MONO_ENV_OPTIONS", "--debug=mdb-optimizations"),
];

impl Profile {
    /// What it adds to a compiler's flags, beside the language's `checked_flags`. A build of many
    /// edits must be quick, and must list every error, since each rules an edit out.
    pub(super) fn flags(self, language: &str) -> &'static str {
        match (self, language) {
            // The same for both, so that one precompiled header serves them.
            (Self::Coverage | Self::Edits, "c" | "cpp") => "-O0 -g1 -fno-lto -w",
            (Self::Edits, "rust") => {
                "-C opt-level=0 -C debug-assertions=off -A warnings --error-format=short"
            }
            (Self::Edits, "java") => "-Xmaxerrs 10000",
            _ => "",
        }
    }

    pub(super) fn environment(self) -> Vec<(OsString, OsString)> {
        let variables = if self == Self::Checked { &CHECKED_ENVIRONMENT[..] } else { &[] };
        variables.iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    /// The limits of such a build of a solver that has these, and the size of its stack. A checked
    /// build is slow and large. Its stack is well below its memory, so that endless recursion is
    /// reported as that.
    pub(super) fn limits(self, usual: Limits) -> (Limits, u64) {
        match self {
            Self::Ordinary | Self::Edits => (usual, usual.memory),
            // Unoptimised functions have larger frames.
            Self::Coverage => (Limits { memory: 3 * usual.memory, ..usual }, 2 * usual.memory),
            Self::Checked => {
                let stack = (4 * usual.memory).min(1024 * MIB);
                let time = (usual.time * 5).max(Duration::from_secs(2));
                (Limits { time, memory: 4 * usual.memory + stack + 512 * MIB, ..usual }, stack)
            }
        }
    }
}
