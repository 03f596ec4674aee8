//! A test case: where its bytes are, and the bytes once loaded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::comparison::Comparison;
use super::score::Marking;

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Read when needed, so that memory does not grow with the corpus.
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl Data {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// The names of the files that solvers use in place of standard input and output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileIo {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl FileIo {
    /// A file's bare name: it is to lie in the solver's own folder.
    pub fn parse_name(name: &str) -> Result<String, String> {
        if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) || name.len() > 255 {
            return Err(format!("`{name}` must be a file's name with no folder, such as paint.in"));
        }
        Ok(name.to_owned())
    }
}

/// What a problem package may set for one case or group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseOptions {
    /// The name of the package's group that it is in, if any.
    pub group: String,
    /// Each set has the arguments by a validator's name. An input is valid if all the validators
    /// take it under one of the sets.
    pub validator_args: Vec<BTreeMap<String, Vec<String>>>,
    pub solver_args: Vec<String>,
    /// The names and contents of the files in a solver's working folder.
    pub solver_files: Arc<Vec<(String, Vec<u8>)>>,
    /// For a checker, and for a Kattis interactor.
    pub checker_args: Vec<String>,
    /// For a testlib interactor.
    pub interactor_args: Vec<String>,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// Standard error counts toward the output limit.
    pub stderr_is_output: bool,
    pub marking: Marking,
    /// A comparison accepts these too.
    pub other_answers: Vec<Vec<u8>>,
    /// What is said in a dialogue does not count toward the output limit.
    pub dialogue_is_free: bool,
    /// The validator may have the solver run up to this many times, each on a new input.
    pub max_passes: Option<u32>,
    /// The validator's working folder holds the solver's sources.
    pub checker_sees_sources: bool,
    /// The package says that its validator gives a score.
    pub expects_score: bool,
    /// testlib's `_pc(n)` is out of 200, as on Codeforces, and not out of 100.
    pub partial_is_of_200: bool,
}

impl CaseOptions {
    /// In a set of validators' arguments, the key for those that the set does not name.
    pub const ANY_VALIDATOR: &str = "";

    /// One set, with the same arguments for every validator.
    pub fn for_all_validators(args: Vec<String>) -> Vec<BTreeMap<String, Vec<String>>> {
        vec![BTreeMap::from([(Self::ANY_VALIDATOR.into(), args)])]
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Unique in a run, and the same in the next.
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    pub options: Arc<CaseOptions>,
    /// The validators took it when it was generated.
    pub validated: bool,
}

impl Case {
    /// How the names begin of cases that `fuzz` saved, and of generated ones.
    pub const SAVED: &str = "saved/";
    pub const GENERATED: &str = "gen-";

    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, options: Arc::default(), validated: false }
    }

    /// What an error about its input names: the file, or else the case.
    pub fn origin(&self) -> &Path {
        self.input.file().unwrap_or(self.name.as_ref())
    }
}

/// A valid input in its standard form.
pub struct NamedInput {
    pub name: String,
    pub input: Vec<u8>,
}

impl From<NamedInput> for Case {
    fn from(named: NamedInput) -> Self {
        Self::new(named.name, Data::Bytes(named.input), None)
    }
}

/// A case in memory, as solvers and checkers get it.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub input: Vec<u8>,
    /// What the solver reads in place of `input`, when its reader is what is being tested.
    pub respelled: Option<Vec<u8>>,
    pub answer: Option<Vec<u8>>,
    /// The answer is the reference's, from a fork server.
    pub answer_is_served: bool,
    /// The validators have taken the input.
    pub validated: bool,
    pub options: Arc<CaseOptions>,
    /// The names and contents of the solver's files, where the validator is to see them.
    pub solver_sources: Arc<Vec<(String, Vec<u8>)>>,
    /// The validator's feedback folder, where that must last from pass to pass.
    pub feedback_folder: Option<PathBuf>,
}

impl Test {
    /// What the solver reads.
    pub fn stdin(&self) -> &[u8] {
        self.respelled.as_ref().unwrap_or(&self.input)
    }
}

/// Tells corpora, sources and findings apart (XXH3, 128 bits). Saved baselines hold these hashes,
/// so the function is part of the report format.
#[derive(Clone, Default)]
pub struct Hasher(Xxh3);

impl Hasher {
    pub fn of(bytes: &[u8]) -> u128 {
        xxhash_rust::xxh3::xxh3_128(bytes)
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
        self
    }

    pub fn value(&self) -> u128 {
        self.0.digest128()
    }

    pub fn hex(&self) -> String {
        format!("{:032x}", self.value())
    }
}
