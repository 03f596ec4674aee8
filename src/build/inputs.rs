//! Everything that a build read, or looked for and did not find. While all of it stays as it was,
//! building again would give the same program.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf, absolute};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::files;
use crate::model::units::MIB;
use crate::model::{Hasher, text};

/// A larger file is known by its size and date, as the system's files are.
const MAX_HASHED_BYTES: u64 = 16 * MIB;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileState {
    Absent,
    Folder,
    Content(u128),
    Dated { size: u64, seconds: i64, nanoseconds: i64 },
}

impl FileState {
    pub fn of(path: &Path) -> Self {
        let Ok(found) = path.metadata() else { return Self::Absent };
        if found.is_dir() {
            Self::Folder
        } else if is_system(path) || found.len() > MAX_HASHED_BYTES || !found.is_file() {
            let (seconds, nanoseconds) = (found.mtime(), found.mtime_nsec());
            Self::Dated { size: found.len(), seconds, nanoseconds }
        } else {
            std::fs::read(path).map_or(Self::Absent, |bytes| Self::Content(Hasher::of(&bytes)))
        }
    }
}

/// The folder in the cache that has the headers of `checks`. They count as the system's.
pub const LIBRARY_CHECKS: &str = "library-checks";

/// A user's library may be on a search path too, so the compiler's idea of the system won't do.
pub fn is_system(path: &Path) -> bool {
    // Clang names headers as in `/usr/bin/../lib/gcc/../../include`.
    let goes_up = path.components().any(|part| part == Component::ParentDir);
    let real = goes_up.then(|| path.canonicalize().ok()).flatten();
    ["/usr/include", "/usr/lib", "/usr/lib64", "/lib", "/lib64"]
        .iter()
        .any(|folder| real.as_deref().unwrap_or(path).starts_with(folder))
        || path.iter().any(|name| name == LIBRARY_CHECKS)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    files: BTreeMap<OsString, FileState>,
    /// The hash of the names in each folder that the build may have listed.
    listings: BTreeMap<OsString, u128>,
    variables: BTreeMap<String, Option<OsString>>,
    /// When it began, if what it was made from is not known, so that no later run may use it.
    /// That is so if a file was saved during the build, or if a source embeds other files.
    unrepeatable_since: Option<SystemTime>,
}

fn listing(folder: &Path) -> u128 {
    let mut hasher = Hasher::default();
    for path in files::list(folder).unwrap_or_default() {
        hasher.add(path.as_os_str().as_bytes());
    }
    hasher.value()
}

/// Whether a source has an assembler's or Go's order to embed a file, or has the time of its build.
/// Quotes and blanks are passed over, since an order may be put together from several strings.
fn reads_unlisted(source: &[u8]) -> bool {
    let kept = source.iter().filter(|byte| !b"\" \t\r\n\\".contains(byte));
    let text: Vec<u8> = kept.map(u8::to_ascii_lowercase).collect();
    let has = |word: &str| text::contains(&text, word);
    // `.include` is a method's name too.
    (has(".include") && has("asm"))
        || [".incbin", "go:embed", "__date__", "__time__", "__timestamp__"].into_iter().any(has)
}

impl Inputs {
    /// Watches a file, whether it exists or not. Of a missing one, the first missing folder is enough.
    pub fn add(&mut self, path: &Path) {
        let Ok(path) = absolute(path) else { return };
        let outermost = path.ancestors().take_while(|part| !part.exists()).last().unwrap_or(&path);
        self.files.entry(outermost.into()).or_insert_with(|| FileState::of(outermost));
    }

    /// Watches which files a folder has, and those of them that `matters` picks.
    pub fn add_folder(&mut self, folder: &Path, matters: impl Fn(&Path) -> bool) {
        let Ok(folder) = absolute(folder) else { return };
        self.listings.insert(folder.clone().into(), listing(&folder));
        let paths = files::list(&folder).unwrap_or_default();
        paths.iter().filter(|path| matters(path)).for_each(|path| self.add(path));
    }

    /// Watches the files that a command's words name, as in `lib.a`, `@flags` or `--extern a=a.rlib`.
    pub fn add_named_by(&mut self, words: &[OsString]) {
        let pieces =
            words.iter().flat_map(|word| word.as_bytes().split(|byte| b"=,:@".contains(byte)));
        let paths = pieces.map(|piece| Path::new(OsStr::from_bytes(piece)));
        paths.filter(|path| path.is_file()).for_each(|path| self.add(path));
    }

    /// Watches what the `*.d` files in `out` name, and gives those files.
    pub fn add_dependency_lists(&mut self, out: &Path) -> Vec<PathBuf> {
        let mut read = Vec::new();
        for list in files::list(out).unwrap_or_default() {
            if files::extension(&list) != "d" {
                continue;
            }
            let makefile = std::fs::read(list).unwrap_or_default();
            read.extend(prerequisites(&makefile).iter().filter_map(|path| absolute(path).ok()));
            // rustc lists the variables that `env!` read.
            for line in String::from_utf8_lossy(&makefile).lines() {
                if let Some(name) =
                    line.strip_prefix("# env-dep:").and_then(|rest| rest.split('=').next())
                {
                    self.variables.insert(name.to_owned(), std::env::var_os(name));
                }
            }
        }
        read.iter().for_each(|path| self.add(path));
        read
    }

    pub fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
    }

    /// Leaves out the cache's own files, and notices those of the user's that were saved meanwhile.
    pub fn close(&mut self, caches: &[&Path], started: SystemTime) {
        self.files.retain(|path, _| !caches.iter().any(|own| Path::new(path).starts_with(own)));
        let during = started..=SystemTime::now();
        let modified = |path: &Path| path.metadata().and_then(|found| found.modified());
        if self.own_files().any(|(path, _)| modified(path).is_ok_and(|at| during.contains(&at))) {
            self.unrepeatable_since = Some(started);
        }
    }

    /// Keeps the build from being used again if one of `sources`, or of the user's files that were
    /// read, takes in something that its compiler does not list.
    pub fn notice_unlisted<'a>(&mut self, mut sources: impl Iterator<Item = &'a [u8]>) {
        let is_header =
            |path: &Path| !matches!(&*files::extension(path), "a" | "o" | "so" | "rlib");
        let mut read = self.own_files().filter(|(path, _)| is_header(path));
        let is_doubted = sources.any(reads_unlisted)
            || read.any(|(path, _)| reads_unlisted(&std::fs::read(path).unwrap_or_default()));
        drop(read);
        if is_doubted {
            self.unrepeatable_since = Some(SystemTime::now());
        }
    }

    /// The user's files that were read, each with its hash.
    pub fn own_files(&self) -> impl Iterator<Item = (&Path, u128)> {
        self.files.iter().filter_map(|(path, state)| match state {
            FileState::Content(hash) => Some((Path::new(path), *hash)),
            _ => None,
        })
    }

    pub fn are_unchanged(&self) -> bool {
        self.unrepeatable_since.is_none()
            && self.files.iter().all(|(path, then)| FileState::of(path.as_ref()) == *then)
            && self.listings.iter().all(|(folder, then)| listing(folder.as_ref()) == *then)
            && self.variables.iter().all(|(name, then)| std::env::var_os(name) == *then)
    }
}

/// The files after the colon in the first rule of a makefile, as GCC and rustc write it.
pub fn prerequisites(makefile: &[u8]) -> Vec<PathBuf> {
    let mut words = vec![Vec::new()];
    let mut rest = makefile;
    loop {
        let (byte, after) = match rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', after @ ..] | [b' ', after @ ..] => (None, after),
            [b'\\', byte @ (b' ' | b'#'), after @ ..]
            | [b'$', byte @ b'$', after @ ..]
            | [byte, after @ ..] => (Some(*byte), after),
        };
        match byte.zip(words.last_mut()) {
            Some((byte, word)) => word.push(byte),
            None => words.push(Vec::new()),
        }
        rest = after;
    }
    let named = words.iter().skip_while(|word| !word.ends_with(b":")).skip(1);
    named.filter(|word| !word.is_empty()).map(|word| OsStr::from_bytes(word).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_dependency_list_with_odd_names() {
        let found = prerequisites(b"/out/0.o: /my\\ code/a.c \\\n b$$\\#.h\n\nb.h:\n");
        assert_eq!(found, ["/my code/a.c", "b$#.h"].map(PathBuf::from));
    }
}
