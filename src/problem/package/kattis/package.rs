//! A package's folders, and what its `problem.yaml` means for reading them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::domjudge;
use crate::build::{Additions, ProgramSpec, files_below};
use crate::files;
use crate::model::{CaseOptions, Result};
use crate::problem::package::yaml;

pub const FILE: &str = "problem.yaml";

/// What `type` and `validation` say.
#[derive(Default)]
pub struct Kind {
    pub custom_validator: bool,
    pub interactive: bool,
    pub scored: bool,
    /// The legacy `validation` says that the validator gives scores.
    pub validator_scores: bool,
    pub max_passes: Option<u32>,
}

/// What the parts of the loader need to know about the package.
pub struct Package<'a> {
    pub root: &'a Path,
    pub domjudge: domjudge::Ini,
    pub legacy: bool,
    pub kind: Kind,
    /// A lower score is better.
    pub minimises: bool,
    /// `validator_flags`, which go before each group's own.
    pub validator_flags: Vec<String>,
    /// Its constants, and the files of `include/`.
    pub additions: Additions,
    /// What every case has, whatever its group.
    pub usual_options: CaseOptions,
    /// The YAML files that `generators.yaml` would write, by their paths below `data/`.
    pub listed_settings: HashMap<PathBuf, String>,
    /// What was passed over for its name, and may have been meant as part of the package.
    pub ignored: RefCell<BTreeSet<String>>,
}

/// The format treats a file or folder with any other name as if it were not there.
pub fn is_allowed_name(name: &str) -> bool {
    // The format's own table of languages has the ending `.c++`.
    let name = name.strip_suffix(".c++").unwrap_or(name);
    !name.starts_with(['-', '.'])
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

pub fn is_note(path: &Path) -> bool {
    matches!(&*files::extension(path), "md" | "txt") && !path.is_dir()
}

pub fn is_header(path: &Path) -> bool {
    matches!(&*files::extension(path), "h" | "hpp") && !path.is_dir()
}

/// The table's name for one of the format's language codes.
pub fn language_name(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        other => other,
    }
    .to_owned()
}

impl Package<'_> {
    pub fn has_validator(&self) -> bool {
        self.kind.custom_validator || self.needs_no_answers()
    }

    pub fn needs_no_answers(&self) -> bool {
        self.kind.interactive || self.kind.max_passes.is_some()
    }

    /// The text with the package's constants filled in.
    pub fn fill(&self, text: String) -> String {
        String::from_utf8_lossy(&self.additions.fill(text.into())).into_owned()
    }

    fn listed(&self, path: &Path) -> Option<&String> {
        self.listed_settings.get(path.strip_prefix(self.root.join("data")).ok()?)
    }

    pub fn has_settings(&self, path: &Path) -> bool {
        path.is_file() || self.listed(path).is_some()
    }

    /// A group's or a case's YAML file, if it is there or `generators.yaml` has it.
    pub fn read_settings<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<Option<T>> {
        let text =
            if path.is_file() { Some(yaml::text_of(path)?) } else { self.listed(path).cloned() };
        text.map(|text| yaml::parse(path, &self.fill(text))).transpose()
    }

    /// What is in one of the package's folders, which need not exist.
    pub fn entries(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let mut paths = files::list_if_any(&self.root.join(folder))?;
        paths.retain(|path| !files::is_litter(&files::name_of(path)) && self.admits(path));
        Ok(paths)
    }

    /// Whether every name on the way to `path` is allowed. The first that is not is recorded.
    pub fn admits(&self, path: &Path) -> bool {
        let inner = path.strip_prefix(self.root).unwrap_or(path);
        let odd = inner.iter().position(|name| !is_allowed_name(&name.to_string_lossy()));
        if let Some(depth) = odd {
            let ignored: PathBuf = inner.iter().take(depth + 1).collect();
            self.ignored.borrow_mut().insert(ignored.display().to_string());
        }
        odd.is_none()
    }

    /// Every file of the program that is the folder `path`.
    pub fn files_of(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = files_below(path)?;
        paths.retain(|path| path.exists() && self.admits(path));
        Ok(paths)
    }

    pub fn program(&self, path: PathBuf) -> ProgramSpec {
        let constants = self.additions.constants.clone();
        self.built_with(path, Additions { constants, ..Additions::default() })
    }

    pub fn submission(&self, path: PathBuf) -> ProgramSpec {
        let mut spec = self.built_with(path, self.additions.clone());
        spec.stands_alone = true;
        spec
    }

    fn built_with(&self, path: PathBuf, additions: Additions) -> ProgramSpec {
        let mut spec = ProgramSpec::path(&files::below(self.root, &path), path);
        spec.is_own_name = is_allowed_name;
        spec.additions = Some(Arc::new(Additions { is_packages_own: true, ..additions }));
        spec
    }

    /// Each file or folder is a program, but for notes and the headers that the others share.
    pub fn programs_in(&self, folder: impl AsRef<Path>) -> Result<Vec<ProgramSpec>> {
        let paths = self.entries(folder)?.into_iter().filter(|it| !is_note(it) && !is_header(it));
        Ok(paths.map(|path| self.program(path)).collect())
    }
}
