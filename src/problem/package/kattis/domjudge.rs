//! The files that DOMjudge adds to a package.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::files;
use crate::model::{Error, Result, units};

fn text_of(path: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    // Only numbers and keys are read, so a name in another encoding does no harm.
    Ok(Some(files::read_text(path, units::MIB)?.replace('\u{a0}', " ")))
}

/// `domjudge-problem.ini`, which is empty where there is none.
pub struct Ini {
    path: PathBuf,
    text: String,
}

impl Ini {
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join("domjudge-problem.ini");
        Ok(Self { text: text_of(&path)?.unwrap_or_default(), path })
    }

    fn get(&self, key: &str) -> Option<&str> {
        let mut pairs =
            self.text.lines().filter_map(|line| line.split(';').next()?.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim().trim_matches(['"', '\''])).filter(|value| !value.is_empty())
    }

    /// A `.timelimit` file beside this one wins.
    pub fn time_limit(&self) -> Result<Option<Duration>> {
        let parse = |path: &Path, text: &str| {
            units::parse_time(text).map_err(|cause| Error::file(path, cause))
        };
        let own_file = self.path.with_file_name(".timelimit");
        match text_of(&own_file)? {
            Some(text) => parse(&own_file, &text).map(Some),
            None => self.get("timelimit").map(|text| parse(&self.path, text)).transpose(),
        }
    }

    /// For a package with no output validator: one that is kept on a server can't be run.
    pub fn refuse_outside_validator(&self) -> Result<()> {
        match ["special_compare", "special_run"].into_iter().find(|key| self.get(key).is_some()) {
            Some(key) => {
                let cause = format!("`{key}` names a program that is not in the package");
                Err(Error::file(&self.path, cause))
            }
            None => Ok(()),
        }
    }
}
