//! A package's folder that lasts from one run to the next, since making one costs more than a run.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::files;
use crate::model::Result;
use crate::problem::{Choice, Problem};

pub struct Scratch(TempDir);

impl Scratch {
    /// A folder with these files, each of which holds `1`.
    pub fn with_files(names: &[&str]) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        for name in names {
            files::create(&folder.path().join(name), b"1").expect("a package's file");
        }
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, or with `None` removes it, and its folder if that is left empty.
    pub fn set(&self, name: &str, bytes: Option<&[u8]>) {
        let path = self.path().join(name);
        let folder = files::parent(&path);
        if let Some(bytes) = bytes {
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes)).expect(name);
        } else if fs::remove_file(&path).is_ok() {
            let _ = fs::remove_dir(folder);
        }
    }

    pub fn open(&self) -> Result<Problem> {
        Choice { problem: Some(PathBuf::from(self.path())), ..Choice::default() }.open()
    }
}
