//! What a package adds to a program before it is built: included files, a grader, and constants.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::bytes::{Captures, Regex};

/// A file, and its name among the program's own.
#[derive(Clone, Debug)]
pub struct Added {
    pub name: PathBuf,
    pub path: PathBuf,
    /// The program starts here, in a language that starts at one file.
    pub is_main: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// By the language's name. Those under `ANY_LANGUAGE` are for a language with none of its own.
    pub files: BTreeMap<String, Vec<Added>>,
    /// What an added main file calls a program of one source, without the extension.
    pub module: Option<String>,
    /// What takes the place of `{{name}}`.
    pub constants: BTreeMap<String, String>,
    /// The program's own files get the constants too, and not only the added ones.
    pub is_packages_own: bool,
}

impl Additions {
    pub const ANY_LANGUAGE: &str = "default";

    pub fn add(&mut self, language: &str, name: impl AsRef<Path>, path: &Path, is_main: bool) {
        let added = Added { name: name.as_ref().into(), path: path.into(), is_main };
        self.files.entry(language.into()).or_default().push(added);
    }

    pub(super) fn files_for(&self, language: &str) -> &[Added] {
        let same = if language == "pypy" { "python" } else { language };
        self.files.get(same).or(self.files.get(Self::ANY_LANGUAGE)).map_or(&[], Vec::as_slice)
    }

    /// The text with each known constant filled in.
    pub fn fill(&self, text: Vec<u8>) -> Vec<u8> {
        if self.constants.is_empty() {
            return text;
        }
        let template = Regex::new(r"(?-u)\{\{([\w.]+)\}\}").expect("the pattern is valid");
        let value = |found: &Captures| {
            let known = self.constants.get(&*String::from_utf8_lossy(&found[1]));
            known.map_or(&found[0], String::as_bytes).to_vec()
        };
        template.replace_all(&text, value).into_owned()
    }

    /// The same, for a file of the program itself.
    pub(super) fn fill_own(&self, text: Vec<u8>) -> Vec<u8> {
        if self.is_packages_own { self.fill(text) } else { text }
    }
}
