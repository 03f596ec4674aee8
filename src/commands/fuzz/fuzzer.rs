//! What searching, shrinking and saving share.

use std::path::PathBuf;

use super::drawing::Drawing;
use crate::commands::session::Session;
use crate::judge::{Generator, Judge, Outcome, Plan, Progress, Worker};
use crate::model::report::{FuzzReport, Kind};
use crate::model::{Error, HelperFailure, Result, Test, Verdict};
use crate::problem::Problem;
use crate::problem::{InputFormat, MAX_EXAMPLES};

pub enum Inputs<'a> {
    /// All that there are, in the order to try them.
    Listed(Vec<Vec<u8>>),
    /// A generator's outputs, which must keep the spec if there is one.
    Generated(&'a Generator, Option<InputFormat>),
    Drawn(Drawing),
    /// Once a generator has shown what its outputs are like, every other input is drawn.
    Mixed(&'a Generator, Drawing),
}

/// Where the input of one run comes from, and its place among that source's inputs.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Listed(&'a [u8]),
    Generator(&'a Generator, u64),
    Spec(&'a Drawing, u64),
}

impl Inputs<'_> {
    pub fn source(&self, index: u64) -> Source<'_> {
        let shown = MAX_EXAMPLES as u64;
        match self {
            Self::Listed(inputs) => Source::Listed(&inputs[index as usize]),
            Self::Generated(generator, _) => Source::Generator(generator, index),
            Self::Drawn(drawing) => Source::Spec(drawing, index),
            Self::Mixed(generator, drawing) => match index.checked_sub(shown) {
                None => Source::Generator(generator, index),
                Some(later) if later.is_multiple_of(2) => Source::Spec(drawing, later / 2),
                Some(later) => Source::Generator(generator, shown + later / 2),
            },
        }
    }

    pub fn described(&self) -> Option<&InputFormat> {
        match self {
            Self::Listed(_) => None,
            Self::Generated(_, described) => described.as_ref(),
            Self::Drawn(drawing) | Self::Mixed(_, drawing) => Some(&drawing.described),
        }
    }
}

pub struct Fuzzer<'a> {
    pub problem: &'a Problem,
    pub judge: &'a Judge,
    /// The session and the plan that `judge` came from.
    pub session: &'a Session<'a>,
    pub plan: Plan<'a>,
    pub inputs: Inputs<'a>,
    pub seed: u64,
    /// Where findings are kept.
    pub folder: PathBuf,
    /// The user chose the folder, which is asking for a guessed input to be a case too.
    pub keeps_guesses: bool,
    pub progress: &'a dyn Progress,
}

/// A report of no runs.
pub fn empty_report(session: &Session, judge: &Judge, command: String) -> FuzzReport {
    let solvers = judge.describe_solvers();
    let oracle = match &judge.reference {
        _ if session.problem.built_in().is_some() => Some("the reference".into()),
        Some(reference) => Some(reference.program.name.clone()),
        None if judge.is_interactive() => Some("the interactor".into()),
        None if solvers.iter().filter(|it| it.compile_error.is_none()).count() > 1 => {
            Some("each other".into())
        }
        None => judge.has_checker_program().then(|| "the checker, with no answer".into()),
    };
    FuzzReport {
        head: session.head(Kind::Fuzz, judge),
        command,
        solvers,
        oracle,
        runs: 0,
        distinct: 0,
        possible: None,
        elapsed_ns: 0,
        findings: Vec::new(),
        spellings: Vec::new(),
        fault: None,
    }
}

/// A source that does not compile is reported once, not as a finding.
pub fn is_failure(outcome: &Outcome) -> bool {
    outcome.is_failure() && outcome.verdict != Verdict::Ce
}

impl Fuzzer<'_> {
    /// `None` if nothing could be drawn for this run.
    pub fn input(&self, worker: &mut Worker, index: u64) -> Result<Option<Vec<u8>>> {
        match self.inputs.source(index) {
            Source::Listed(input) => Ok(Some(input.to_vec())),
            Source::Generator(generator, nth) => {
                generator.generate(worker, self.seed, nth).map(Some)
            }
            Source::Spec(drawing, nth) => Ok(drawing.input(self.seed, nth)),
        }
    }

    /// An input as a test with no answer yet. If it is not valid, the error is `Error::Helper`.
    pub fn validate(&self, worker: &mut Worker, input: &[u8]) -> Result<Test> {
        let loaded = self.problem.test_of("the generator's output", input.to_vec());
        let mut test =
            loaded.map_err(|error| Error::Helper(HelperFailure::Rejected, error.to_string()))?;
        self.judge.validate(worker, &mut test).map(|()| test)
    }
}
