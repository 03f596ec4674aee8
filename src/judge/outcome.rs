//! A verdict with its reasons, and how the facts of an execution lead to one.

use crate::build::Program;
use crate::check::{CheckResult, Reply};
use crate::exec::system::describe_signal;
use crate::model::report::{Evidence, Output, Peers, Subtest};
use crate::model::{Execution, Exit, Limit, Limits, Test, Usage, Verdict, text, units};

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Why, or for AC what the checker said. It is not yet escaped or cut short.
    pub detail: String,
    pub diff: String,
    pub dialogue: String,
    pub peers: Option<Peers>,
    pub subtest: Option<Subtest>,
    /// What the checker gave, where that is not simply all or nothing.
    pub credit: Option<f64>,
    /// Absent if the solver never ran.
    pub execution: Option<Execution>,
}

impl Outcome {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self { verdict, detail: detail.into(), ..Self::default() }
    }

    /// The same, with the execution that it is about.
    pub(super) fn of(self, execution: Execution) -> Self {
        Self { execution: Some(execution), ..self }
    }

    /// Adds to an exit code what in the program's source may account for it.
    pub(super) fn with_cause_in(mut self, program: Option<&Program>) -> Self {
        let code = self.execution.as_ref().and_then(Execution::code);
        let has_exited = self.verdict == Verdict::Re && code.is_some();
        if has_exited && program.is_some_and(Program::has_void_main) {
            self.detail += "; `void main` leaves the exit code to chance, so write `int main`";
        }
        self
    }

    /// RE, with any limit of the shell's that might be the cause.
    pub(super) fn crash(how: String, execution: &Execution) -> Self {
        match execution.maybe_blocked_by {
            Some(limit) => Self::new(Verdict::Re, format!("{how}; note that {limit}")),
            None => Self::new(Verdict::Re, how),
        }
    }

    /// The failure that an execution shows whatever its output is. Limits come first: a program
    /// that was stopped at one ends by a signal, and that is no crash.
    pub(super) fn of_facts(execution: &Execution, limits: Limits, test: &Test) -> Option<Self> {
        let printed = execution.output(test).len() as u64 + execution.stderr_bytes;
        let (verdict, detail) = match (execution.limit, execution.exit) {
            _ if let Some(limit) = execution.blocked_by => {
                (Verdict::Error, format!("it could not run to its end, because {limit}"))
            }
            _ if test.options.stderr_is_output
                && execution.limit != Some(Limit::Starved)
                && execution.stderr_bytes > 0
                && printed > limits.output =>
            {
                let limit = units::size(limits.output);
                (Verdict::Ole, format!("printed more than {limit}, with standard error"))
            }
            (Some(limit), _) => Self::past_limit(limit, execution.usage, limits),
            (None, Exit::Signal(signal)) => {
                let how = format!("killed by {}", describe_signal(signal));
                return Some(Self::crash(how, execution));
            }
            (None, Exit::GaveUp) => {
                (Verdict::Re, String::from_utf8_lossy(&execution.stderr).trim().to_owned())
            }
            (None, Exit::Code(_)) => return None,
        };
        Some(Self::new(verdict, detail))
    }

    /// The verdict for being stopped at a limit, and its reason.
    fn past_limit(limit: Limit, usage: Usage, limits: Limits) -> (Verdict, String) {
        let (memory, time) = (units::size(limits.memory), units::span(limits.time));
        let [waited, worked] = [usage.wall, usage.cpu].map(units::nanos).map(units::time);
        match limit {
            Limit::Starved => {
                (Verdict::Error, "the machine is too busy: the solver got almost no CPU".into())
            }
            Limit::Cpu => (Verdict::Tle, format!("used more than {time} of CPU time")),
            Limit::Wall => {
                let idle = format!("idle: stopped by the wall clock after {waited}");
                (Verdict::Tle, format!("{idle}, having used {worked} of CPU time"))
            }
            Limit::Memory if usage.memory <= Some(limits.memory) => {
                (Verdict::Mle, format!("ran out of memory under the limit of {memory}"))
            }
            Limit::Memory => (Verdict::Mle, format!("used more than {memory} of memory")),
            Limit::Output => {
                (Verdict::Ole, format!("printed more than {}", units::size(limits.output)))
            }
        }
    }

    /// Nothing for a built-in solver that gave up, whose words are the `detail`.
    fn stderr(&self) -> &[u8] {
        self.execution.as_ref().filter(|it| it.exit != Exit::GaveUp).map_or(&[], |it| &it.stderr)
    }

    /// Whether the solver failed, or its output differs from the others'.
    pub fn is_failure(&self) -> bool {
        self.verdict.is_failure() || self.peers == Some(Peers::Differ)
    }

    /// Whether the answer may be the cause of this outcome, or will be shown with it.
    pub(super) fn doubts_the_answer(&self) -> bool {
        !matches!(self.verdict, Verdict::Ac | Verdict::Ce)
    }

    pub fn usage(&self) -> Usage {
        self.execution.as_ref().map(|execution| execution.usage).unwrap_or_default()
    }

    pub fn stdout<'a>(&'a self, test: &'a Test) -> &'a [u8] {
        self.execution.as_ref().map_or(&[], |execution| execution.output(test))
    }

    /// The reason for a verdict other than AC, on one line.
    pub fn reason(&self) -> String {
        if self.verdict == Verdict::Ac { String::new() } else { text::brief(&self.detail, 300) }
    }

    /// The same as `evidence`, with nothing cut short.
    pub fn whole_evidence<'a>(
        case: &str,
        test: &Test,
        outcomes: impl Iterator<Item = (&'a str, &'a Self)> + Clone,
    ) -> Evidence {
        let mut evidence = Self::evidence(case, test, outcomes.clone());
        evidence.input = text::escape(test.stdin());
        evidence.answer = test.answer.as_ref().map(text::escape);
        let compiled = outcomes.filter(|(_, outcome)| outcome.verdict != Verdict::Ce);
        for (output, (_, outcome)) in evidence.outputs.iter_mut().zip(compiled) {
            output.stdout = text::escape(outcome.stdout(test));
            output.stderr = text::escape(outcome.stderr());
        }
        evidence
    }

    /// What to show of a case, given the name and outcome of each solver that was tried.
    pub fn evidence<'a>(
        case: &str,
        test: &Test,
        outcomes: impl IntoIterator<Item = (&'a str, &'a Self)>,
    ) -> Evidence {
        let compiled = outcomes.into_iter().filter(|(_, outcome)| outcome.verdict != Verdict::Ce);
        let outputs = compiled.map(|(solver, outcome)| Output {
            solver: solver.to_owned(),
            verdict: outcome.verdict,
            detail: outcome.reason(),
            stdout: text::excerpt(outcome.stdout(test)),
            stderr: text::both_ends(outcome.stderr()),
            diff: outcome.diff.clone(),
            dialogue: outcome.dialogue.clone(),
            subtest: outcome.subtest.clone(),
            limit: outcome.execution.as_ref().and_then(|execution| execution.limit),
        });
        Evidence {
            case: case.to_owned(),
            input: text::excerpt(test.stdin()),
            answer: test.answer.as_deref().map(text::excerpt),
            outputs: outputs.collect(),
        }
    }
}

impl From<CheckResult> for Outcome {
    fn from(result: CheckResult) -> Self {
        match result {
            CheckResult::Right(said) => Self::new(Verdict::Ac, said),
            CheckResult::Wrong { why, diff } => Self { diff, ..Self::new(Verdict::Wa, why) },
            CheckResult::Fault(cause) | CheckResult::BadAnswer(cause) => {
                Self::new(Verdict::Error, cause)
            }
        }
    }
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Self { credit: reply.credit, ..reply.result.into() }
    }
}
