//! Settings that come from outside a problem: the user's own, and the languages of parent folders.

use std::path::{Path, PathBuf};

use super::config::{self, UserDefaults};
use super::definition::Problem;
use super::naming::SETTINGS_FILE;
use crate::files;
use crate::model::{ProblemNote, Result};

/// The user's own settings, if there are any.
fn user_file() -> Option<PathBuf> {
    Some(files::user_folder("XDG_CONFIG_HOME", ".config")?.join("config.toml"))
        .filter(|path| path.exists())
}

/// Takes the user's languages, then those of each folder from the root down to the current one,
/// and then those of the other folders above `problem_folder`. Gives the rest of the user's
/// settings.
pub fn languages(
    problem: &mut Problem,
    problem_folder: Option<&Path>,
) -> Result<Option<UserDefaults>> {
    let defaults = user_file().map(|path| UserDefaults::read(problem, &path)).transpose()?;
    let current = Path::new(".").canonicalize().unwrap_or_default();
    take_from(problem, current.ancestors().skip(1))?;
    if Path::new(SETTINGS_FILE).exists() {
        config::apply_languages(problem, Path::new(SETTINGS_FILE))?;
    }
    let other = problem_folder.and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    take_from(problem, other.ancestors().skip(1).filter(|folder| !current.starts_with(folder)))?;
    Ok(defaults)
}

/// `folders` has the innermost first, and that one wins.
fn take_from<'a>(problem: &mut Problem, folders: impl Iterator<Item = &'a Path>) -> Result<()> {
    let paths: Vec<PathBuf> = folders.map(|folder| folder.join(SETTINGS_FILE)).collect();
    for path in paths.iter().rev().filter(|path| path.is_file()) {
        if files::is_trusted(path) {
            config::apply_languages(problem, path)?;
        } else {
            problem.notes.push(ProblemNote::UntrustedSettings(path.display().to_string()).into());
        }
    }
    Ok(())
}
