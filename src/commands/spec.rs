//! `spec`: what the problem's inputs are taken to look like, with a few examples.

use super::session::Session;
use crate::input::{Generator, Scale};
use crate::judge::{Judge, Role};
use crate::model::{Error, FuzzNote, Note, Result};
use crate::problem::{InputFormat, MAX_EXAMPLE_BYTES, MAX_EXAMPLES};

/// The runs of a search whose inputs are shown.
const EXAMPLE_RUNS: [u64; 3] = [6, 16, 23];

pub struct Shown {
    /// In the notation of a spec file.
    pub spec: String,
    /// What the statement says beside the input: limits, samples and how outputs are checked.
    pub notes: Vec<String>,
    pub note: Option<FuzzNote>,
    pub examples: Vec<Vec<u8>>,
}

pub fn spec(session: &Session) -> Result<Shown> {
    let problem = &session.problem;
    if let Some(note) = problem.unused_spec() {
        return Err(Error::Usage(note.to_string()));
    } else if problem.helpers.domain.is_some() {
        let cause = "there is no spec or sample here; give --spec, --cases or --generator";
        return Err(Error::Usage(cause.into()));
    }
    let judge = session.assemble(session.plan(&[], &[Role::Generator, Role::Validator], 0))?;
    let outputs = outputs(&judge, session.seed())?;
    let outputs = Vec::from_iter(outputs.iter().map(Vec::as_slice));
    let format = InputFormat::of(problem, &outputs)?;
    let format = format.map_or_else(|| InputFormat::required(problem), Ok)?;
    let spec = crate::search::probed(&format, problem, &judge);
    let generator = Generator::new(&spec);
    let example = |run| generator.generate(session.seed(), run, Scale::searching(run));
    let examples: Vec<Vec<u8>> = EXAMPLE_RUNS.into_iter().filter_map(example).collect();
    let notes = problem.notes.iter().filter(|note| matches!(note, Note::Statement(_)));
    let notes = notes.map(Note::to_string).collect();
    Ok(Shown { spec: spec.to_string(), notes, note: format.note(), examples })
}

fn outputs(judge: &Judge, seed: u64) -> Result<Vec<Vec<u8>>> {
    let Some(generator) = &judge.generator else { return Ok(Vec::new()) };
    let (worker, mut outputs, mut bytes) = (&mut judge.workers.one(), Vec::new(), 0);
    while outputs.len() < MAX_EXAMPLES && bytes < MAX_EXAMPLE_BYTES {
        let output = generator.generate(worker, seed, outputs.len() as u64)?;
        bytes += output.len();
        outputs.push(output);
    }
    Ok(outputs)
}
