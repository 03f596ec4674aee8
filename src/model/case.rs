//! A test case: where its bytes are, and the bytes once loaded.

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
    pub solver_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// Standard error counts toward the output limit.
    pub stderr_is_output: bool,
    pub marking: Marking,
    /// A comparison accepts these too.
    pub other_answers: Vec<Vec<u8>>,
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
        match &self.input {
            Data::File(path) => path,
            Data::Bytes(_) => self.name.as_ref(),
        }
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
