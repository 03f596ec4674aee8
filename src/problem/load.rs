//! Brings one case into memory, in the form that solvers get.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::definition::Problem;
use crate::files;
use crate::model::{Case, Data, Error, Hasher, Oracle, Result, Test, text};

pub struct Loaded {
    pub test: Test,
    /// The case was not saved in the clean form.
    pub cleaned: bool,
}

impl Loaded {
    /// Added up over the cases, these make the hash of a corpus.
    pub fn hash(&self, name: &str) -> u128 {
        let Test { input, answer, options, .. } = &self.test;
        let mut hasher = Hasher::default();
        hasher.add(name).add(input).add(answer.as_deref().unwrap_or_default());
        hasher.add(options.solver_args.join("\0")).add(options.checker_args.join("\0")).value()
    }
}

impl Problem {
    pub fn load(&self, case: &Case) -> Result<Loaded> {
        let mut input = files::bytes_of(&case.input)?;
        let mut answer = case.answer.as_ref().map(files::bytes_of).transpose()?;
        let mut cleaned = false;
        if let Some(oracle) = self.helpers.oracle {
            let (standard, right) = solve(oracle, case, &input, answer.as_deref())?;
            answer = Some(right);
            if !self.verbatim {
                cleaned = std::mem::replace(&mut input, standard) != input;
            }
        } else if !self.verbatim {
            for bytes in answer.iter_mut().chain([&mut input]) {
                if let Cow::Owned(clean) = text::clean(bytes) {
                    (*bytes, cleaned) = (clean, true);
                }
            }
        }
        let (options, validated) = (Arc::clone(&case.options), case.validated);
        Ok(Loaded { test: Test { input, answer, options, validated, ..Test::default() }, cleaned })
    }

    /// Each case's input and answer, where those are files.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        let data = self.cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer));
        data.filter_map(Data::file)
    }

    /// The hash of these cases.
    pub fn hash_of(&self, cases: &[Arc<Case>]) -> Result<String> {
        let add =
            |sum: u128, case: &Arc<Case>| Ok(sum.wrapping_add(self.load(case)?.hash(&case.name)));
        cases.iter().try_fold(0, add).map(|sum| format!("{sum:032x}"))
    }

    /// A generated input, as a test.
    pub fn test_of(&self, name: &str, input: Vec<u8>) -> Result<Test> {
        Ok(self.load(&self.new_case(name, Data::Bytes(input), None))?.test)
    }

    /// A case that the problem does not list.
    pub fn new_case(&self, name: &str, input: Data, answer: Option<Data>) -> Case {
        Case { options: Arc::clone(&self.case_options), ..Case::new(name, input, answer) }
    }
}

/// The input in its standard form, and its answer. A stored answer that disagrees with that is a
/// bad case, not every solver's failure.
fn solve(
    oracle: Oracle,
    case: &Case,
    input: &[u8],
    stored: Option<&[u8]>,
) -> Result<(Vec<u8>, Vec<u8>)> {
    let (standard, right) = oracle(input).map_err(|cause| Error::file(case.origin(), cause))?;
    match stored.map(text::clean) {
        Some(said) if !said.trim_ascii().eq_ignore_ascii_case(right.trim_ascii()) => {
            let right = text::brief(right.trim_ascii(), 40);
            let said = text::brief(said.trim_ascii(), 40);
            let path = case.answer.as_ref().and_then(Data::file).unwrap_or(case.origin());
            let cause = format!("a bad case: it says `{said}`, but the answer is {right}");
            Err(Error::file(path, cause))
        }
        _ => Ok((standard.input, right)),
    }
}
