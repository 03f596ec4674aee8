//! Keeps a finding. It is named for its shrunk input, so the same one is saved once.

use std::path::{Path, PathBuf};

use crate::files;
use crate::judge::Worker;
use crate::model::{Data, Hasher, Result, Test};
use crate::problem::{CaseSource, KEPT_SUFFIXES};
use crate::search::{Candidate, Harness, Origin, Run, Shrinker, Shrunk};

const ORIGINAL: &str = KEPT_SUFFIXES[0];
const SHRUNK: &str = KEPT_SUFFIXES[1];
const FAULT: &str = KEPT_SUFFIXES[2];
const SLOWEST: &str = KEPT_SUFFIXES[3];

fn short_hash(input: &[u8]) -> String {
    format!("{:012x}", Hasher::of(input) >> 80)
}

/// Writes the answer and then the input, each unless it is there already.
fn keep(path: PathBuf, test: &Test) -> Result<PathBuf> {
    let is_ours = !path.exists() || files::read_data(&path)? == test.input;
    if is_ours {
        if let Some(answer) = &test.answer {
            files::create(&path.with_extension("ans"), answer)?;
        }
        files::create(&path, &test.input)?;
    }
    Ok(path)
}

fn keep_input(folder: &Path, input: &[u8], suffix: &str) -> Result<PathBuf> {
    let test = Test { input: input.to_vec(), ..Test::default() };
    keep(folder.join(format!("{}{suffix}.txt", short_hash(input))), &test)
}

/// Keeps an input on which a program other than a solver failed.
pub fn faulty_input(folder: &Path, input: &[u8]) -> Result<PathBuf> {
    keep_input(folder, input, FAULT)
}

pub fn slowest_input(folder: &Path, input: &[u8]) -> Result<PathBuf> {
    keep_input(folder, input, SLOWEST)
}

pub fn name_for(
    shrinker: &Shrinker,
    worker: &mut Worker,
    folder: &Path,
    run: &Run,
    shrunk: &Shrunk,
) -> String {
    let input = &shrunk.candidate.test.input;
    let own = shrinker.harness.setup.problem.helpers.oracle.and_then(|read| read(input).ok());
    let name = own.map_or_else(|| short_hash(input), |(standard, _)| standard.name);
    // An earlier original may have shrunk to the same input, and no longer fail.
    match files::read_data(&folder.join(format!("{name}.in"))) {
        Ok(saved)
            if saved != *input && !shrinker.fails_on(worker, shrunk, &saved).unwrap_or(false) =>
        {
            short_hash(&run.candidate.test.input)
        }
        _ => name,
    }
}

pub struct Saver<'a> {
    pub harness: &'a Harness<'a>,
    pub folder: &'a Path,
    pub name: &'a str,
    /// The user chose the folder, which is asking for an input in doubt to be a case too.
    pub is_asked: bool,
}

impl Saver<'_> {
    fn keep_aside(&self, test: &Test, suffix: &str) -> Result<String> {
        keep(self.folder.join(format!("{}{suffix}.txt", self.name)), test)
            .map(|path| files::shown(&path))
    }

    /// The file of an input that the next `run` will judge anyway.
    fn own_case(&self, original: &Candidate) -> Option<String> {
        let Origin::Stored(case) = &original.origin else { return None };
        let Data::File(path) = &case.input else { return None };
        let is_own = self.harness.setup.problem.case_source == CaseSource::Own && !self.is_asked;
        (is_own && case.answer.is_some()).then(|| files::shown(path))
    }

    /// Gives the files of the shrunk input, the original and the regression case.
    pub fn write(&self, found: &Candidate, result: &Shrunk) -> Result<[String; 3]> {
        // What the solver printed for each test alone is not known to be right.
        let [original, shrunk] = &[found, &result.candidate].map(|it| Test {
            answer: it.test.answer.clone().filter(|_| !self.harness.is_own_answer(it)),
            ..it.test.clone()
        });
        let is_same = original.input == shrunk.input;
        if !found.validity.is_valid() && !self.is_asked {
            let suffix = if is_same { SHRUNK } else { ORIGINAL };
            let kept = [self.keep_aside(shrunk, SHRUNK)?, self.keep_aside(original, suffix)?];
            return Ok([kept[0].clone(), kept[1].clone(), String::new()]);
        }
        // A shrunk tree or permutation may no longer be one, and then no solver owes it an answer.
        let is_as_valid = result.candidate.validity.is_valid() || !found.validity.is_valid();
        let chosen = if is_as_valid && !result.flaky { shrunk } else { original };
        let own = self.own_case(found);
        if let Some(own) = own.clone().filter(|_| chosen.input == original.input) {
            let small = if is_same { own.clone() } else { self.keep_aside(shrunk, SHRUNK)? };
            return Ok([small, own.clone(), own]);
        }
        let case = keep(self.folder.join(format!("{}.in", self.name)), chosen)?;
        let saved = files::read_data(&case)?;
        let place = |test: &Test, suffix| {
            if test.input == saved || (suffix == ORIGINAL && saved != shrunk.input) {
                return Ok(files::shown(&case));
            }
            self.keep_aside(test, suffix)
        };
        let original = own.map_or_else(|| place(original, ORIGINAL), Ok)?;
        Ok([place(shrunk, SHRUNK)?, original, files::shown(&case)])
    }
}
