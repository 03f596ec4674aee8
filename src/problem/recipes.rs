//! The tests that a package leaves to be made, and the place in the cache where they are kept.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::build::{ProgramSpec, local_dependencies};
use crate::exec::ScratchDir;
use crate::files;
use crate::model::{Case, Data, Hasher, Result};

/// How one case's missing files are made.
#[derive(Debug)]
pub struct Recipe {
    /// Its place in `Recipes::cases`.
    pub case: usize,
    pub input: Option<Generation>,
    /// The reference is to give the answer.
    pub needs_answer: bool,
}

#[derive(Debug)]
pub struct Generation {
    pub generator: ProgramSpec,
    pub args: Vec<String>,
    /// The input is the first of these files that it writes. Empty: its standard output.
    pub written_to: Vec<String>,
    /// What the problem's validators are told about the input.
    pub validator_args: Vec<String>,
}

pub struct Recipes {
    pub all: Vec<Recipe>,
    /// The package's own, whatever cases are then judged.
    pub cases: Vec<Case>,
    /// It need not exist yet.
    pub folder: PathBuf,
    /// Holds `folder` where the user has no cache.
    _scratch: Option<ScratchDir>,
}

impl Recipes {
    /// Points the cases at the files that are to be made. `sources` are all that those depend on,
    /// beside the recipes, the given inputs and what the sources include or import; `settings` is
    /// whatever else does.
    pub fn plan(
        all: Vec<Recipe>,
        cases: &mut [Case],
        sources: &[PathBuf],
        settings: &str,
    ) -> Result<Option<Self>> {
        if all.is_empty() {
            return Ok(None);
        }
        let mut key = Hasher::default();
        key.add("tests").add(settings);
        let mut used = BTreeSet::from_iter(sources.iter().cloned());
        used.extend(sources.iter().flat_map(|source| local_dependencies(source)));
        for path in &used {
            key.add(files::name_of(path)).add(files::read(path, files::MAX_SOURCE_BYTES)?);
        }
        for Recipe { case, input, needs_answer } in &all {
            key.add(format!("{} {needs_answer}", cases[*case].name));
            match input {
                Some(Generation { generator, args, written_to, validator_args }) => {
                    key.add(format!("{:?}", (&generator.name, args, written_to, validator_args)))
                }
                None => key.add(files::read(cases[*case].origin(), files::MAX_DATA_BYTES)?),
            };
        }
        // A name like a build's, so that it is pruned as they are.
        let cache = files::cache_folder().filter(|folder| files::check_folder(folder).is_ok());
        let scratch = if cache.is_none() { Some(ScratchDir::new()?) } else { None };
        let above = cache.or(scratch.as_ref().map(ScratchDir::path)).unwrap_or_default();
        let folder = above.join(key.hex());
        for recipe in &all {
            let case = &mut cases[recipe.case];
            let stem = format!("{}-{}", recipe.case + 1, files::name_of(Path::new(&case.name)));
            if recipe.input.is_some() {
                case.input = Data::File(folder.join(format!("{stem}.in")));
            }
            if recipe.needs_answer {
                case.answer = Some(Data::File(folder.join(format!("{stem}.ans"))));
            }
        }
        Ok(Some(Self { all, cases: cases.to_vec(), folder, _scratch: scratch }))
    }
}
