//! Which files a contained program and its compiler may read.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::exec;
use crate::files::{self, real};
use crate::model::{Error, Result, distinct};

/// Where a system keeps its own programs, in the order of a contained program's `PATH`.
pub const SYSTEM_PROGRAMS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// What any program may read, as patterns. `/usr/src`, `/opt` and the rest of `/etc` are left out:
/// people keep their own work there.
const SYSTEM: &str = "/bin /lib* /usr/bin /usr/lib* /usr/include /usr/share /usr/*-linux-* \
    /usr/local/bin /usr/local/lib* /usr/local/include /nix/store \
    /etc/ld.so.cache /etc/ld-musl-* /etc/localtime /etc/java* /etc/mono /etc/python3* \
    /etc/ssl/openssl.cnf /etc/crypto-policies /dev/zero /dev/random /dev/urandom \
    /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";

/// The parts of a toolchain, for one whose folder holds other things too, as `~/.local` does.
const TOOLCHAIN_PARTS: &str = "bin lib lib32 lib64 libexec include conf host shared sdk pyvenv.cfg";

/// What one command keeps from all of its contained programs.
pub struct Containment {
    cases: Vec<PathBuf>,
    case_folders: HashSet<PathBuf>,
    /// Those folders, every program of the problem's, the cache, the home and temporary files.
    private: Vec<PathBuf>,
    /// The working folder, which is no part of the system or of a toolchain that it lies in.
    working_folder: Option<PathBuf>,
    home: Option<PathBuf>,
    pub(super) system: Vec<PathBuf>,
    /// The compiler behind each of rustup's proxies.
    pub(super) proxies: Mutex<HashMap<OsString, OsString>>,
}

impl Containment {
    /// `cases` are the problem's inputs and answers, and `programs` its solvers and helpers. It is
    /// an error if this machine can't contain a program.
    pub fn new<'a>(
        cases: impl IntoIterator<Item = &'a Path>,
        programs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self> {
        exec::sandbox_support().map_err(|missing| {
            Error::Usage(format!(
                "the sandbox can't work on this machine: it needs {missing}. To run programs that you trust without it, give `grade` --no-sandbox, or leave out --sandbox"
            ))
        })?;
        let cases: Vec<PathBuf> = cases.into_iter().map(Path::to_owned).collect();
        let parents: HashSet<&Path> = cases.iter().map(|case| files::parent(case)).collect();
        let case_folders: HashSet<PathBuf> = parents.into_iter().filter_map(real).collect();
        let home = std::env::home_dir().and_then(real);
        let is_installed =
            |path: &PathBuf| SYSTEM_PROGRAMS.map(Path::new).contains(&files::parent(path));
        let mut private = Vec::from_iter(case_folders.iter().cloned());
        private.extend(programs.into_iter().filter_map(real).filter(|path| !is_installed(path)));
        let own = [files::cache_folder(), Some(std::env::temp_dir()), home.clone()];
        private.extend(own.into_iter().flatten().filter_map(real));
        let mut containment = Self {
            cases,
            case_folders,
            private: distinct(private),
            working_folder: real("."),
            home,
            system: Vec::new(),
            proxies: Mutex::default(),
        };
        let patterns = SYSTEM.split_whitespace().filter_map(|pattern| glob::glob(pattern).ok());
        let roots = distinct(patterns.flatten().flatten().filter_map(real));
        containment.system = roots.iter().flat_map(|root| containment.installed(root)).collect();
        Ok(containment)
    }

    fn is_case(&self, path: &Path) -> bool {
        self.case_folders.contains(files::parent(path))
            && (self.cases.iter())
                .filter(|case| case.file_name() == path.file_name())
                .any(|case| real(case).as_deref() == Some(path))
    }

    /// Something private that is inside the solver's folder `own`, or is that very folder.
    pub(super) fn private_inside(&self, own: &Path) -> Option<&Path> {
        let is_only_itself = |path: &PathBuf| {
            path == own && !self.case_folders.contains(path) && self.home.as_ref() != Some(path)
        };
        let mut inside = self.private.iter().filter(|path| path.starts_with(own));
        inside.find(|path| !is_only_itself(path)).map(PathBuf::as_path)
    }

    /// Paths that cover all of `root` but what is private, or is `also`. A Landlock rule has no
    /// exceptions, so a folder on the way to one of those is given piece by piece.
    fn without_private(&self, root: &Path, also: Option<&PathBuf>) -> Vec<PathBuf> {
        let mut inside = self.private.iter().chain(also).filter(|path| path.starts_with(root));
        match inside.clone().next() {
            None => vec![root.to_owned()],
            Some(_) if inside.any(|path| path == root) => Vec::new(),
            Some(_) => (files::list(root).unwrap_or_default().iter())
                .filter(|part| !part.is_symlink())
                .flat_map(|part| self.without_private(part, also))
                .collect(),
        }
    }

    /// What may be read of a folder of the system's or of a toolchain.
    fn installed(&self, root: &Path) -> Vec<PathBuf> {
        let also = self.working_folder.as_ref().filter(|folder| *folder != root);
        self.without_private(root, also)
    }

    /// What may be read of a path that the user's flags or settings name.
    pub(super) fn named(&self, path: &Path) -> Vec<PathBuf> {
        match real(path) {
            Some(path) if !self.is_case(&path) => self.without_private(&path, None),
            _ => Vec::new(),
        }
    }

    /// The same for an argument of a solver's command, which may be that solver's own script.
    pub(super) fn argument(&self, path: &Path) -> Vec<PathBuf> {
        match real(path) {
            Some(path) if path.is_file() && !self.is_case(&path) => vec![path],
            _ => self.named(path),
        }
    }

    /// Whether a folder is likely to hold more than one toolchain's own files.
    fn is_shared(&self, folder: &Path, has_bin: bool) -> bool {
        let is_in_home = folder.parent().is_some() && folder.parent() == self.home.as_deref();
        self.private.iter().chain(&self.working_folder).any(|path| path.starts_with(folder))
            || ["/usr", "/usr/local"].map(Path::new).contains(&folder)
            || folder.components().count() <= 2
            || (is_in_home && (!has_bin || files::name_of(folder).starts_with('.')))
    }

    /// What an installed program needs beyond the system: the folder above its `bin`, or else the
    /// one that it is in. A Python virtual environment is such a folder too.
    pub(super) fn toolchain_of(&self, program: &Path) -> Vec<PathBuf> {
        let Some(actual) = real(program) else { return Vec::new() };
        let environment = program.ancestors().nth(2).filter(|top| top.join("pyvenv.cfg").is_file());
        let mut found: Vec<PathBuf> =
            environment.and_then(real).map(|top| self.toolchain_in(&top, true)).unwrap_or_default();
        if !self.system.iter().any(|root| actual.starts_with(root)) {
            let folder = files::parent(&actual);
            let has_bin = folder.ends_with("bin");
            let top = if has_bin { files::parent(folder) } else { folder };
            found.extend(self.toolchain_in(top, has_bin));
            found.push(actual);
        }
        found
    }

    fn toolchain_in(&self, top: &Path, has_bin: bool) -> Vec<PathBuf> {
        if !self.is_shared(top, has_bin) {
            return vec![top.to_owned()];
        }
        let parts = TOOLCHAIN_PARTS.split(' ').filter_map(|part| real(top.join(part)));
        parts.flat_map(|part| self.installed(&part)).collect()
    }
}
