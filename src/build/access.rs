//! One contained program's share of the files and variables, gathered as it is built.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::{find_on_path, is_executable};
use super::containment::{Containment, SYSTEM_PROGRAMS};
use super::executable;
use crate::exec::{FileAccess, SandboxPolicy};
use crate::files::{self, real};
use crate::model::{Result, lock};

type Variables = Vec<(OsString, OsString)>;

pub struct ProgramAccess<'a> {
    pub containment: &'a Containment,
    readable: BTreeSet<PathBuf>,
    /// Folders of programs, which go before the system's on `PATH`.
    program_folders: Vec<PathBuf>,
    env: Variables,
}

impl<'a> ProgramAccess<'a> {
    pub fn new(containment: &'a Containment) -> Self {
        let mut readable = BTreeSet::new();
        readable.extend(containment.system.iter().cloned());
        Self { containment, readable, program_folders: Vec::new(), env: Vec::new() }
    }

    /// Allows something that the judge made for this program.
    pub fn allow(&mut self, path: &Path) {
        self.readable.insert(path.to_owned());
    }

    /// Allows the solver's own file or folder, with `inside` it; or says why that would not be safe.
    pub fn allow_own(&mut self, path: &Path, inside: &[PathBuf]) -> Option<String> {
        let own = real(path)?;
        if let Some(private) = self.containment.private_inside(&own) {
            let private = files::shown(private);
            return Some(format!("can't be contained, since its folder holds {private}"));
        }
        let leads_out = |file: &&PathBuf| real(file).is_some_and(|to| !to.starts_with(&own));
        if let Some(link) = inside.iter().find(leads_out) {
            let link = files::shown(link);
            return Some(format!("can't be contained, since {link} is a link out of its folder"));
        }
        self.readable.insert(own);
        None
    }

    /// Allows what a script's `#!` line asks for. Whoever wrote the script chose that, so it opens
    /// only the toolchain of a program that is on the user's `PATH`.
    pub fn allow_interpreter_of(&mut self, script: &Path) {
        let Some(wanted) = executable::interpreter(script) else { return };
        let name = files::name_of(wanted.as_ref());
        let is_in_system = |folder: &&str| is_executable(&Path::new(folder).join(&name));
        let is_found_inside = name == wanted && SYSTEM_PROGRAMS.iter().any(is_in_system);
        if let Some(program) = find_on_path(&name)
            && !is_found_inside
            && (name == wanted || real(&wanted) == real(&program))
        {
            self.allow_toolchain(&program);
        }
    }

    /// Allows a program that the user installed, and all that came with it.
    pub fn allow_installed(&mut self, program: &Path) {
        self.allow_toolchain(program);
        self.allow_interpreter_of(program);
        if real(program).is_some_and(|actual| actual.ends_with("ccache")) {
            self.env.push(("CCACHE_DISABLE".into(), "1".into()));
        }
    }

    fn allow_toolchain(&mut self, program: &Path) {
        let found = self.containment.toolchain_of(program);
        let folder = files::parent(program).to_owned();
        if !found.is_empty() && !self.program_folders.contains(&folder) {
            self.program_folders.push(folder);
        }
        // conda's start-up scripts find the rest of their environment by this.
        if let Some(top) = found.iter().find(|top| top.join("conda-meta").is_dir())
            && self.env.iter().all(|(name, _)| name != "CONDA_PREFIX")
        {
            self.env.push(("CONDA_PREFIX".into(), top.into()));
        }
        self.readable.extend(found);
    }

    /// Allows a file or folder that the user's settings name.
    pub fn allow_named(&mut self, path: &Path) {
        self.readable.extend(self.containment.named(path));
    }

    /// Allows what flags name, as in `-Iinclude`, `-cp lib`, `lib.a` or `--extern a=a.rlib`.
    pub fn allow_named_by(&mut self, flags: &[OsString]) {
        for piece in flags.iter().flat_map(|flag| flag.as_bytes().split(|c| b"=,:@".contains(c))) {
            let leads = ["-isystem", "-iquote", "-idirafter", "-I", "-L", "-B"];
            let joined = leads.iter().find_map(|lead| piece.strip_prefix(lead.as_bytes()));
            self.allow_named(OsStr::from_bytes(joined.unwrap_or(piece)).as_ref());
        }
    }

    /// Passes on one of the user's variables that lists folders, and allows those.
    pub fn allow_search_path(&mut self, name: &str) {
        if let Some(list) = std::env::var_os(name) {
            std::env::split_paths(&list).for_each(|folder| self.allow_named(&folder));
            self.env.push((name.into(), list));
        }
    }

    /// Allows the files that the user's command for a solver names.
    pub fn allow_arguments(&mut self, args: &[OsString]) {
        for path in args.iter().map(Path::new).filter(|path| path.is_absolute()) {
            self.readable.extend(self.containment.argument(path));
        }
    }

    /// The program that `proxy` passes its work to, which `find` is asked for once.
    pub fn behind(
        containment: &Containment,
        proxy: &OsString,
        find: impl FnOnce() -> Result<OsString>,
    ) -> Result<OsString> {
        let mut known = lock(&containment.proxies);
        if !known.contains_key(proxy) {
            known.insert(proxy.clone(), find()?);
        }
        Ok(known[proxy].clone())
    }

    /// For the key of a build, which stands in only for one that could read the same things.
    pub fn identity(&self) -> String {
        format!("contained {:?} {:?}", self.readable, self.environment(&[]))
    }

    /// The variables to add to the sandbox's own. The language's come last, and win.
    pub fn environment(&self, of_language: &[(OsString, OsString)]) -> Variables {
        let folders = self.program_folders.iter().map(PathBuf::as_path);
        let path = std::env::join_paths(folders.chain(SYSTEM_PROGRAMS.map(Path::new)));
        let all = path.ok().map(|path| ("PATH".into(), path)).into_iter().chain(self.env.clone());
        let kept = all.filter(|(name, _)| of_language.iter().all(|(other, _)| other != name));
        kept.chain(of_language.iter().cloned()).collect()
    }

    pub fn policy(&self, writable: &[PathBuf]) -> SandboxPolicy {
        SandboxPolicy::Confined(Arc::new(FileAccess {
            readable: self.readable.iter().map(OsString::from).collect(),
            writable: writable.iter().map(OsString::from).collect(),
        }))
    }
}
