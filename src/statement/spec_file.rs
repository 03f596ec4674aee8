//! Makes a spec from a hand-written file, of which every word counts.

use super::grammar;
use super::lower::{self, Builder, Setting};
use super::tree::Tree;
use crate::input::spec::{Counted, Test};
use crate::input::validate::Validator;
use crate::input::{InputSpec, Mistake};
use crate::model::text;

/// Only the first rows of a layout are tried with the other spacing.
pub const MAX_RESPACED: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpecError {
    /// The spec itself can't be read.
    Spec(Mistake),
    /// The sample at this place in the list breaks it.
    Sample(usize, Mistake),
}

/// Reads a spec, and takes whatever it leaves open from the samples, which must all keep it.
pub fn read_spec(file: &[u8], samples: &[&[u8]]) -> Result<InputSpec, SpecError> {
    let cleaned: Vec<_> = samples.iter().map(|sample| text::clean(sample)).collect();
    let samples: Vec<&[u8]> = cleaned.iter().map(|sample| &**sample).collect();
    let tree = grammar::spec_file(&text::clean(file)).map_err(SpecError::Spec)?;
    let (spec, rows) = lowered(&tree, None, false).map_err(SpecError::Spec)?;
    fitted(spec, &samples).or_else(|error| {
        // Statements are careless about the spaces in a row, and some words have two readings.
        let respaced = (0..rows.min(MAX_RESPACED)).map(|row| (Some(row), false));
        let rival = |(row, is_rival): (Option<usize>, bool)| {
            let (spec, _) = lowered(&tree, row, is_rival).ok()?;
            fitted(spec, &samples).ok().filter(|spec| row.is_none() || !counts_by_rows(spec))
        };
        respaced.chain([(None, true)]).find_map(rival).ok_or(error)
    })
}

/// Whether letters are counted in a matrix of words. There each row is counted by itself, so the
/// rule would not mean what it does in a grid with no spaces.
fn counts_by_rows(spec: &InputSpec) -> bool {
    spec.rules.iter().any(|rule| match rule.test {
        Test::Has(id, ..) | Test::Count(Counted::Letter(id, _), ..) => spec.matrix_of(id).is_some(),
        _ => false,
    })
}

/// The spec, and how many of its rows can be `respaced`.
fn lowered(
    tree: &Tree,
    respaced: Option<usize>,
    is_rival: bool,
) -> Result<(InputSpec, usize), Mistake> {
    let Builder { mut spec, names, rows, .. } = Builder::build(&tree.layouts[0], respaced)?;
    let setting = Setting { names: &names, is_statement: false, is_directed: None };
    for lowered in lower::claims(&mut spec, setting, &tree.claims, |_| is_rival) {
        lowered.mistakes.into_iter().next().map_or(Ok(()), Err)?;
        lowered.tests.into_iter().for_each(|test| lower::add_rule(&mut spec, test));
        spec.remarks.add_doubts(lowered.doubts);
    }
    spec.remarks.unread.clone_from(&tree.sentences);
    Ok((spec, rows))
}

fn fitted(spec: InputSpec, samples: &[&[u8]]) -> Result<InputSpec, SpecError> {
    let completed =
        spec.completed(samples).map_err(|(at, mistake)| SpecError::Sample(at, mistake))?;
    let validator = Validator::new(completed);
    for (at, sample) in samples.iter().enumerate() {
        validator.read(sample).map_err(|mistake| SpecError::Sample(at, mistake))?;
    }
    Ok(validator.spec)
}
