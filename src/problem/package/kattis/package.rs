//! A package's folders, and what its `problem.yaml` means for reading them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::domjudge;
use crate::build::{ProgramSpec, files_below};
use crate::files;
use crate::model::Result;

pub const FILE: &str = "problem.yaml";

/// What the parts of the loader need to know about the package.
pub struct Package<'a> {
    pub root: &'a Path,
    pub domjudge: domjudge::Ini,
    pub legacy: bool,
    pub custom_validator: bool,
    pub interactive: bool,
    pub scored: bool,
    /// The legacy `validation` says that the validator gives scores.
    pub validator_scores: bool,
    /// A lower score is better.
    pub minimises: bool,
    /// `validator_flags`, which go before each group's own.
    pub validator_flags: Vec<String>,
    /// The names that `{{name}}` may have.
    pub constants: Vec<String>,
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

impl Package<'_> {
    /// What is in one of the package's folders, which need not exist.
    pub fn entries(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = self.root.join(folder);
        let mut paths = if folder.is_dir() { files::list(&folder)? } else { Vec::new() };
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
        let mut paths = if path.is_dir() { files_below(path)? } else { Vec::new() };
        paths.retain(|path| self.admits(path));
        Ok(paths)
    }

    pub fn program(&self, path: PathBuf) -> ProgramSpec {
        let name = path.strip_prefix(self.root).unwrap_or(&path).display().to_string();
        let mut spec = ProgramSpec::path(&name, path);
        spec.is_own_name = is_allowed_name;
        spec
    }

    /// Each file or folder is a program, but for notes and the headers that the others share.
    pub fn programs_in(&self, folder: impl AsRef<Path>) -> Result<Vec<ProgramSpec>> {
        let is_program = |path: &PathBuf| !is_note(path) && !is_header(path);
        Ok(self
            .entries(folder)?
            .into_iter()
            .filter(is_program)
            .map(|path| self.program(path))
            .collect())
    }
}
