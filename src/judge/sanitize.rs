//! With `--sanitize`, a solver that passes must pass from its checked build too.

use super::log::Log;
use super::outcome::Outcome;
use crate::build::Program;
use crate::check::trace::{self, Located};
use crate::files;
use crate::model::{JudgingNote, Verdict};

impl Outcome {
    /// What a sanitizer reported, or else the stack trace of a crash, with its line in `program`.
    pub fn crash_in(&self, program: &Program) -> Option<Located> {
        let stderr = String::from_utf8_lossy(&self.execution.as_ref()?.stderr);
        let own = |path: &std::path::Path| program.own_file(path);
        let crashed =
            || (self.verdict == Verdict::Re).then(|| trace::stack_trace(&stderr, &own))?;
        trace::sanitizer_report(&stderr, &own).or_else(crashed)
    }
}

/// The outcome of a solver whose ordinary build has `passed`, and whose checked build, `program`, got
/// `outcome`. The ordinary build's usage stands whatever the checked build finds.
pub fn combine(passed: Outcome, mut outcome: Outcome, program: &Program, log: &Log) -> Outcome {
    let stderr = outcome.execution.as_ref().map(|it| String::from_utf8_lossy(&it.stderr));
    let (stderr, report) = (stderr.unwrap_or_default(), outcome.crash_in(program));
    (outcome.verdict, outcome.detail) = match (report, outcome.verdict) {
        (Some(report), _) if !stderr.contains("AddressSanitizer: stack-overflow") => {
            let place = report.place.map(|(file, line)| format!("{}:{line}: ", files::near(&file)));
            (Verdict::Re, format!("{}{}", place.unwrap_or_default(), report.message))
        }
        (None, Verdict::Ac | Verdict::Unchecked) => return passed,
        (None, Verdict::Wa) => {
            let hint = "does it read a variable that it never set?";
            (Verdict::Wa, format!("only the checked build is wrong ({hint}): {}", outcome.detail))
        }
        (None, Verdict::Re) if stderr.contains("Sanitizer") || stderr.contains("ASan") => {
            (Verdict::Error, "the sanitizers do not work here".into())
        }
        (None, verdict @ (Verdict::Re | Verdict::Error)) => {
            (verdict, format!("in the checked build: {}", outcome.detail))
        }
        // The checked build's own time and memory are not held against the solver.
        _ => {
            log.note(JudgingNote::NotSanitized(program.name.clone()));
            return passed;
        }
    };
    let usage = passed.usage();
    outcome.execution.iter_mut().for_each(|execution| execution.usage = usage);
    if outcome.verdict == Verdict::Re {
        outcome.execution = passed.execution;
    }
    outcome
}
