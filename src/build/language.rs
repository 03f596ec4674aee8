//! The table of languages.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::command::split;

/// A row of the table, or the changes that `flipjudge.toml` makes to one.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub extensions: Option<Vec<String>>,
    /// The compiler or interpreter.
    pub tool: Option<String>,
    pub flags: Option<String>,
    /// What a checked build adds to the flags. Absent: the language has no such build.
    pub checked_flags: Option<String>,
    /// Absent: C and C++ are built by `native`, and any other language needs no build.
    pub build: Option<String>,
    pub run: Option<String>,
    /// Variables to set for `build` and `run`.
    pub env: Option<BTreeMap<String, String>>,
    /// What to install when the tool is missing.
    pub install: Option<String>,
    /// What a program writes to standard error when it dies for want of memory.
    pub out_of_memory: Option<String>,
    /// More files and folders that its programs may read in the sandbox.
    pub reads: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Default for Languages {
    fn default() -> Self {
        static ROWS: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
            toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid")
        });
        Self(ROWS.clone().into_iter().map(|(name, row)| Language { name, ..row }).collect())
    }
}

impl Languages {
    /// Changes the keys that `changes` has, or adds a language.
    pub fn change(&mut self, name: &str, changes: Language) -> Result<(), String> {
        let old = self.0.extract_if(.., |row| row.name == name).next().unwrap_or_default();
        let row = Language {
            name: name.to_owned(),
            extensions: changes.extensions.or(old.extensions),
            tool: changes.tool.or(old.tool),
            flags: changes.flags.or(old.flags),
            checked_flags: changes.checked_flags.or(old.checked_flags),
            build: changes.build.or(old.build),
            run: changes.run.or(old.run),
            env: changes.env.or(old.env),
            install: changes.install.or(old.install),
            out_of_memory: changes.out_of_memory.or(old.out_of_memory),
            reads: changes.reads.or(old.reads),
        };
        if row.extensions().next().is_none() || row.run.is_none() {
            return Err(format!("the new language `{name}` needs `extensions` and `run`"));
        }
        for command in [&row.tool, &row.build, &row.run].into_iter().flatten() {
            split(command)?.first().ok_or_else(|| format!("`{name}` has an empty command"))?;
        }
        for flags in [&row.flags, &row.checked_flags].into_iter().flatten() {
            split(flags)?;
        }
        // In front, so that it takes over an extension that a built-in language has too.
        self.0.insert(0, row);
        Ok(())
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|row| row.name == name)
    }

    /// Letter case matters only where it tells two languages apart, as in `.c` and `.C`.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let with =
            |wanted: &str| self.0.iter().find(|row| row.extensions().any(|one| one == wanted));
        with(extension).or_else(|| with(&extension.to_lowercase()))
    }
}

impl Language {
    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().flatten().map(|extension| extension.trim_start_matches('.'))
    }

    pub(super) fn environment(&self) -> Vec<(OsString, OsString)> {
        self.env.iter().flatten().map(|(name, value)| (name.into(), value.into())).collect()
    }

    /// Whether an interpreter starts at the main file.
    pub fn is_script(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.contains("{main}"))
    }

    /// Whether its interpreter or compiler is given only the main file.
    pub(super) fn starts_at_one_file(&self) -> bool {
        self.is_script() || self.build.as_ref().is_some_and(|build| build.contains("{main}"))
    }

    /// Whether it is C or C++.
    pub fn is_native(&self) -> bool {
        self.variables().is_some()
    }

    /// The environment variables that name another compiler and add flags.
    pub(super) fn variables(&self) -> Option<[&'static str; 2]> {
        match self.name.as_str() {
            "c" => Some(["CC", "CFLAGS"]),
            "cpp" => Some(["CXX", "CXXFLAGS"]),
            _ => None,
        }
    }
}
