//! Finds a language's compiler or interpreter, and tells one version of it from another.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::command::{find_on_path, is_executable, split};
use super::compile::BuildDir;
use super::language::Language;
use super::program::{Built, Unbuilt};
use super::python;
use crate::files;
use crate::model::{Error, lock, text};

/// Variables that change what a compiler reads.
pub const SEARCH_PATHS: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH"];

#[derive(Clone, Debug, Default)]
pub struct Tool {
    /// Its absolute path, then any words that belong to it, as in `CC="ccache gcc"`.
    pub words: Vec<OsString>,
    pub flags: Vec<OsString>,
    /// Something that changes when the tool does. `Tools::identify` fills it in.
    pub identity: String,
    /// If it is a script, it may only pass the job on. Kotlin's and Mono's scripts are the tools themselves.
    pub may_be_wrapper: bool,
}

impl Language {
    /// The tool with its flags; or what is missing and what to install.
    pub fn find_tool(&self) -> Built<Tool> {
        let variable = |index: usize| {
            let value = std::env::var(self.variables()?[index]).ok();
            value.filter(|value| !value.trim().is_empty())
        };
        let words = |text: Option<String>| split(&text.unwrap_or_default()).map_err(Error::Usage);
        let command = words(variable(0).or(self.tool.clone()))?;
        let flags = [words(self.flags.clone())?, words(variable(1))?].concat();
        let mut tool = Tool {
            words: command.iter().map(OsString::from).collect(),
            flags: flags.iter().map(OsString::from).collect(),
            identity: String::new(),
            may_be_wrapper: self.is_native() || self.name == "java",
        };
        if let Some(name) = command.first() {
            let Some(path) = find_on_path(name) else {
                return Err(match self.variables() {
                    Some([named_by, _]) if variable(0).is_some() => Unbuilt::Unavailable(format!(
                        "needs `{name}`, which {named_by} names, and it is not installed"
                    )),
                    _ => self.needs(name),
                });
            };
            tool.words[0] = path.into();
        }
        Ok(tool)
    }

    pub(super) fn needs(&self, program: &str) -> Unbuilt {
        let package = self.install.as_deref().unwrap_or(program);
        Unbuilt::Unavailable(format!("needs `{program}`, which is not on PATH; install {package}"))
    }
}

impl Tool {
    pub fn path(&self) -> Option<&Path> {
        self.words.first().map(Path::new)
    }

    /// Where it really is, behind any links.
    pub fn real_path(&self) -> Option<PathBuf> {
        self.path().map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    pub fn is_python(&self) -> bool {
        self.words.len() == 1 && self.path().is_some_and(python::is_interpreter)
    }

    pub fn is_clang(&self) -> bool {
        self.identity.contains("clang")
    }

    /// The folders that its flags give as `FLAG FOLDER` or `FLAGFOLDER`.
    pub fn folders_after(&self, flag: &'static str) -> impl Iterator<Item = &Path> {
        self.flags.iter().enumerate().filter_map(move |(index, word)| {
            match word.as_bytes().strip_prefix(flag.as_bytes())? {
                [] => self.flags.get(index + 1).map(Path::new),
                joined => Some(Path::new(OsStr::from_bytes(joined))),
            }
        })
    }

    /// Whether where it finds headers depends on the working folder.
    pub fn searches_relatively(&self) -> bool {
        let is_relative =
            |list: OsString| std::env::split_paths(&list).any(|folder| folder.is_relative());
        let flags = ["-I", "-isystem", "-idirafter", "-B"];
        flags.into_iter().flat_map(|flag| self.folders_after(flag)).any(Path::is_relative)
            || SEARCH_PATHS.into_iter().filter_map(std::env::var_os).any(is_relative)
    }
}

/// The tools that one command has met. Each is asked about itself at most once.
#[derive(Default)]
pub struct Tools(Mutex<HashMap<Vec<OsString>, Tool>>);

impl Tools {
    /// Fills in the tool's identity, and looks through a version manager's shim for Python.
    pub fn identify(&self, tool: &mut Tool, dir: &mut BuildDir) -> Built<()> {
        let mut known = lock(&self.0);
        if !known.contains_key(&tool.words) {
            known.insert(tool.words.clone(), identified(tool.clone(), dir)?);
        }
        let found = &known[&tool.words];
        (tool.words, tool.identity) = (found.words.clone(), found.identity.clone());
        Ok(())
    }
}

/// A file's date is enough to know it by, unless the file only passes the job on, as ccache, rustup
/// and pyenv do. Then the tool itself is asked.
fn identified(mut tool: Tool, dir: &mut BuildDir) -> Built<Tool> {
    let Some(real) = tool.real_path() else { return Ok(tool) };
    let name = files::name_of(&real);
    let is_script = files::starts_with(&real, b"#!");
    let is_rust = name.starts_with("rust");
    // A shim costs more than most cases do, so it is run only here.
    let is_shim = tool.is_python() && (is_script || !python::is_interpreter(&real));
    let mut said = String::new();
    let is_wrapper = is_script && (tool.may_be_wrapper || files::parent(&real).ends_with("shims"));
    if is_shim || is_wrapper || is_rust || tool.words.len() > 1 || name.ends_with("ccache") {
        let question: &[&str] =
            if is_shim { &["-c", "import sys; print(sys.executable)"] } else { &["--version"] };
        let argv = tool.words.iter().cloned().chain(question.iter().map(OsString::from));
        let reply = dir.ask_unconfined(&Vec::from_iter(argv))?;
        // Any other tool may just not know the question.
        if reply.code() != Some(0) && (is_shim || is_rust) {
            let (path, words) =
                (tool.words[0].display(), text::brief(reply.stderr.trim_ascii(), 300));
            return Err(Unbuilt::Unavailable(format!(
                "needs {path}, which does not work: {words}"
            )));
        }
        said = String::from_utf8_lossy(&reply.stdout).trim().to_owned();
    }
    if is_shim && is_executable(said.as_ref()) {
        tool.words[0] = said.clone().into();
    }
    let date = real.metadata().map(|found| (found.len(), found.mtime(), found.mtime_nsec())).ok();
    let search_paths = SEARCH_PATHS.map(std::env::var_os);
    tool.identity = format!("{real:?} {date:?} {:?} {said:?} {search_paths:?}", tool.words);
    Ok(tool)
}
