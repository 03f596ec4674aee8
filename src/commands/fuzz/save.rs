//! Keeps a finding. It is named for its shrunk input, so the same one is saved once.

use std::path::{Path, PathBuf};

use super::fuzzer::{Fuzzer, Source};
use super::reduce::Reduced;
use crate::files;
use crate::judge::{Outcome, Worker};
use crate::model::report::Finding;
use crate::model::{FuzzNote, Hasher, Result, Test};
use crate::problem::KEPT_SUFFIXES;

const ORIGINAL: &str = KEPT_SUFFIXES[0];
const SHRUNK: &str = KEPT_SUFFIXES[1];
const FAULT: &str = KEPT_SUFFIXES[2];

fn short_hash(input: &[u8]) -> String {
    format!("{:012x}", Hasher::of(input) >> 80)
}

/// Writes the answer and then the input, each unless it is there already.
fn keep(path: PathBuf, test: &Test) -> Result<PathBuf> {
    let is_ours = !path.exists() || files::read(&path, files::MAX_DATA_BYTES)? == test.input;
    if is_ours {
        test.answer
            .as_ref()
            .map(|answer| files::create(&path.with_extension("ans"), answer))
            .transpose()?;
        files::create(&path, &test.input)?;
    }
    Ok(path)
}

/// Keeps an input on which a program other than a solver failed.
pub fn faulty_input(folder: &Path, input: &[u8]) -> Result<PathBuf> {
    keep(
        folder.join(format!("{}{FAULT}.txt", short_hash(input))),
        &Test { input: input.to_vec(), ..Test::default() },
    )
}

impl Fuzzer<'_> {
    /// The finding is given whether or not it could be saved.
    pub fn save(
        &self,
        worker: &mut Worker,
        original: &Test,
        reduced: &Reduced,
    ) -> (Finding, Option<FuzzNote>) {
        let (shrunk, name) = (&reduced.test, self.name_for(worker, original, reduced));
        let case = self.folder.join(format!("{name}.in"));
        let mut note = case.exists().then(|| FuzzNote::SavedBefore(files::shown(&case)));
        let [input_file, original_file, regression_file] =
            self.write(&name, original, reduced).unwrap_or_else(|error| {
                note = Some(FuzzNote::NotSaved(error.to_string()));
                Default::default()
            });
        let arguments = match self.inputs.source(reduced.index) {
            Source::Generator(generator, nth) => Some(generator.arguments(self.seed, nth)),
            _ => None,
        };
        let beyond_samples = match self.inputs.described() {
            Some(described) if reduced.guessed => described.spec.guesses_broken_by(&shrunk.input),
            _ => Vec::new(),
        };
        let outcomes = self.judge.solvers.iter().zip(&reduced.outcomes);
        let tried =
            outcomes.filter_map(|(solver, outcome)| Some((&*solver.name, outcome.as_ref()?)));
        let finding = Finding {
            solver: self.judge.solvers[reduced.solver].name.clone(),
            verdict: reduced.verdict,
            input_file,
            original_file,
            regression_file,
            run: reduced.index + 1,
            generator_seed: arguments.map(|(seed, _)| seed),
            generator_size: arguments.and_then(|(_, size)| size),
            original_bytes: original.input.len() as u64,
            shrunk_bytes: shrunk.input.len() as u64,
            attempts: reduced.attempts,
            cut_short: reduced.cut_short,
            validated: reduced.validated,
            guessed: reduced.guessed,
            beyond_samples,
            flaky: reduced.flaky,
            evidence: Outcome::evidence(&name, shrunk, tried),
        };
        (finding, note)
    }

    fn name_for(&self, worker: &mut Worker, original: &Test, reduced: &Reduced) -> String {
        let shrunk = &reduced.test.input;
        let own = self.problem.built_in().and_then(|built_in| built_in.read(shrunk).ok());
        let name = own.map_or_else(|| short_hash(shrunk), |(standard, _)| standard.name);
        // An earlier original may have shrunk to the same input, and no longer fail.
        match files::read(&self.folder.join(format!("{name}.in")), files::MAX_DATA_BYTES) {
            Ok(saved)
                if saved != *shrunk
                    && !matches!(
                        self.fails_alike(self.judge, worker, &saved, reduced),
                        Ok(Some(_))
                    ) =>
            {
                short_hash(&original.input)
            }
            _ => name,
        }
    }

    /// Gives the files of the shrunk input, the original and the regression case.
    fn write(&self, name: &str, original: &Test, reduced: &Reduced) -> Result<[String; 3]> {
        let shrunk = &reduced.test;
        let keep_aside = |test: &Test, suffix| {
            keep(self.folder.join(format!("{name}{suffix}.txt")), test)
                .map(|path| files::shown(&path))
        };
        if reduced.guessed && !self.keeps_guesses {
            let suffix = if original.input == shrunk.input { SHRUNK } else { ORIGINAL };
            return Ok([keep_aside(shrunk, SHRUNK)?, keep_aside(original, suffix)?, String::new()]);
        }
        // A shrunk tree or permutation may no longer be one, and then no solver owes it an answer.
        let chosen = if (reduced.validated || reduced.guessed) && !reduced.flaky {
            shrunk
        } else {
            original
        };
        let case = keep(self.folder.join(format!("{name}.in")), chosen)?;
        let saved = files::read(&case, files::MAX_DATA_BYTES)?;
        let place = |test: &Test, suffix| {
            if test.input == saved || (suffix == ORIGINAL && saved != shrunk.input) {
                return Ok(files::shown(&case));
            }
            keep_aside(test, suffix)
        };
        Ok([place(shrunk, SHRUNK)?, place(original, ORIGINAL)?, files::shown(&case)])
    }
}
