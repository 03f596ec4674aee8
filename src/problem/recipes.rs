//! The tests that a package leaves to be made, and the place in the cache where they are kept.

use std::path::{Path, PathBuf};

use crate::build::{ProgramSpec, local_dependencies};
use crate::exec::ScratchDir;
use crate::files;
use crate::model::{Case, Data, Hasher, Result, distinct};

/// How one case's missing files are made.
#[derive(Debug)]
pub struct Recipe {
    /// Its place in `Recipes::cases`.
    pub case: usize,
    pub input: Option<Generation>,
    /// Absent: it has its answer.
    pub answer: Option<Answerer>,
}

#[derive(Debug)]
pub struct Generation {
    pub generator: ProgramSpec,
    /// Its arguments. If it fails with one list, the next is tried.
    pub tries: Vec<Vec<String>>,
    /// The input is the first of these files that it writes.
    pub written_to: Vec<String>,
    /// If it writes none of those, the input is its standard output.
    pub may_print: bool,
}

/// Who gives an answer, unless the generator has written one to `Answerer::FILE`.
#[derive(Clone, Debug)]
pub enum Answerer {
    /// The problem's reference, by its rules for files and dialogues.
    Reference,
    Solution(Box<ProgramSpec>),
    /// Nobody else can.
    Generator,
    /// The answer is empty.
    Empty,
}

impl Answerer {
    pub const FILE: &str = "testcase.ans";
}

impl Generation {
    /// The input is what the generator prints.
    pub fn printed(generator: ProgramSpec, args: Vec<String>) -> Self {
        Self { generator, tries: vec![args], written_to: Vec::new(), may_print: true }
    }
}

pub struct Recipes {
    pub all: Vec<Recipe>,
    /// The package's own, whatever cases are then judged.
    pub cases: Vec<Case>,
    /// An input that is made must pass the validators.
    pub validates: bool,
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
        let used = sources.iter().flat_map(|source| local_dependencies(source));
        for path in &distinct(used.chain(sources.iter().cloned())) {
            key.add(files::name_of(path)).add(files::read_source(path)?);
        }
        for Recipe { case, input, answer } in &all {
            let Case { name, input: given, options, .. } = &cases[*case];
            let answerer = answer.as_ref().map(|answerer| match answerer {
                Answerer::Solution(spec) => spec.name.clone(),
                other => format!("{other:?}"),
            });
            key.add(format!(
                "{:?}",
                (name, answerer, &options.solver_args, &options.validator_args)
            ));
            match (input, given) {
                (Some(Generation { generator, tries, written_to, .. }), _) => {
                    key.add(format!("{:?}", (&generator.name, tries, written_to)))
                }
                (None, Data::File(path)) => key.add(files::read_data(path)?),
                (None, Data::Bytes(bytes)) => key.add(bytes),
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
            if recipe.answer.is_some() {
                case.answer = Some(Data::File(folder.join(format!("{stem}.ans"))));
            }
        }
        Ok(Some(Self { all, cases: cases.to_vec(), validates: false, folder, _scratch: scratch }))
    }
}
