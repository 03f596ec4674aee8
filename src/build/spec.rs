//! What a SOLVER argument names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::additions::Additions;
use super::command::{find_on_path, split};
use crate::model::{BuiltInSolver, Caveat, Error, Result, suggestion};
use crate::{built_in, files};

#[derive(Clone, Debug)]
pub enum Target {
    BuiltIn(&'static dyn BuiltInSolver),
    /// A source file, an executable, or a folder of sources.
    Path(PathBuf),
    /// A program found on `PATH`.
    Installed(PathBuf),
}

#[derive(Clone, Debug)]
pub struct ProgramSpec {
    /// As typed, less a leading `./`.
    pub name: String,
    pub(super) target: Target,
    pub(super) args: Vec<OsString>,
    /// The language's name, where the extension is not to decide.
    pub language: Option<String>,
    /// The main file or class, where there are several.
    pub entry: Option<String>,
    /// An interpreter is not to find the files that lie beside it.
    pub stands_alone: bool,
    /// More flags for a C or C++ compiler.
    pub flags: Vec<String>,
    /// Whether a file or folder of this name, in the program's folder, is part of the program.
    pub is_own_name: fn(&str) -> bool,
    /// Absent: as a solver, it gets those of its problem.
    pub additions: Option<Arc<Additions>>,
    /// A doubt that this is what the user meant.
    pub caveat: Option<Caveat>,
    /// The absolute path of one of its sources, and the text to build in that file's place.
    pub edited: Option<(PathBuf, Vec<u8>)>,
}

impl ProgramSpec {
    fn new(name: &str, target: Target) -> Self {
        let name =
            name.strip_prefix("./").filter(|rest| !rest.is_empty()).unwrap_or(name).to_owned();
        Self {
            name,
            target,
            args: Vec::new(),
            language: None,
            entry: None,
            stands_alone: false,
            flags: Vec::new(),
            is_own_name: |_| true,
            additions: None,
            caveat: None,
            edited: None,
        }
    }

    pub fn built_in(solver: &'static dyn BuiltInSolver) -> Self {
        Self::new(solver.name(), Target::BuiltIn(solver))
    }

    pub fn path(name: &str, path: PathBuf) -> Self {
        Self::new(name, Target::Path(path))
    }

    /// A built-in's name, else a path, else a command. Paths are relative to `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        if let Some(solver) = built_in::solver(text) {
            let is_also_a_file = base.join(text).is_file();
            let caveat = is_also_a_file.then(|| Caveat::FileNamedLikeBuiltIn(text.to_owned()));
            return Ok(Self { caveat, ..Self::built_in(solver) });
        }
        let near = |word: &str| PathBuf::from(files::shown(&base.join(word)));
        if !text.is_empty() && base.join(text).exists() {
            return Ok(Self::path(text, base.join(text)));
        }
        let words = split(text).map_err(Error::Usage)?;
        let first = words.first().filter(|word| !word.is_empty());
        let first = first.ok_or_else(|| Error::Usage("a program's name is empty".into()))?;
        let target = if base.join(first).is_file() {
            Target::Path(base.join(first))
        } else if first.contains(['/', '.']) && find_on_path(first).is_none() {
            return Err(files::missing(&near(first)));
        } else {
            Target::Installed(find_on_path(first).ok_or_else(|| unknown(first, base))?)
        };
        let mut spec = Self::new(text, target);
        // The program runs in a scratch folder, so paths must not be relative.
        for pair in words.windows(2) {
            let path = base.join(&pair[1]);
            let meant_as_folder =
                pair[1].contains('/') || matches!(&*pair[0], "-cp" | "-classpath");
            // A number is meant as one, whatever files there are.
            let is_number = pair[1].parse::<f64>().is_ok_and(f64::is_finite);
            let is_path = (path.is_file() && !is_number) || (meant_as_folder && path.is_dir());
            spec.args.push(if is_path { files::absolute(&path).into() } else { (&pair[1]).into() });
        }
        Ok(spec)
    }

    pub fn as_built_in(&self) -> Option<&'static dyn BuiltInSolver> {
        match self.target {
            Target::BuiltIn(solver) => Some(solver),
            _ => None,
        }
    }

    /// The user's file or folder, where it is one.
    pub fn own_file(&self) -> Option<&Path> {
        match &self.target {
            Target::Path(path) => Some(path),
            _ => None,
        }
    }

    /// The user's files and folders that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        let args = self.args.iter().map(Path::new).filter(|arg| arg.is_absolute());
        let mut paths: Vec<PathBuf> =
            self.own_file().into_iter().chain(args).map(Into::into).collect();
        paths.extend(self.own_file().and_then(|own| files::list(own).ok()).unwrap_or_default());
        paths
    }

    /// Whether both run the same thing, however they were typed.
    pub fn is_same(&self, other: &Self) -> bool {
        let place = |spec: &Self| match &spec.target {
            Target::BuiltIn(solver) => Some(PathBuf::from(solver.name())),
            Target::Path(path) | Target::Installed(path) => path.canonicalize().ok(),
        };
        let args = |spec: &Self| -> Vec<PathBuf> {
            let real = |arg| Path::new(arg).canonicalize().unwrap_or_else(|_| PathBuf::from(arg));
            spec.args.iter().map(real).collect()
        };
        place(self) == place(other) && args(self) == args(other)
    }
}

fn unknown(word: &str, base: &Path) -> Error {
    let names = built_in::solvers().into_iter().map(|solver| solver.name().to_owned());
    let near = files::list(base).unwrap_or_default().into_iter().filter(|path| path.is_file());
    let hint = suggestion(word, names.chain(near.map(|path| files::name_of(&path))));
    let hint = if hint.is_empty() { "; `flipjudge list` shows the built-in ones" } else { &hint };
    Error::Usage(format!("`{word}` is no built-in solver, file or installed program{hint}"))
}
