//! Finished builds, kept between runs.
//!
//! A build is in `KEY/VARIANT/`. The key covers what is known beforehand: the source, the flags and
//! the compiler. The variant is named for what the build turned out to read, which its manifest
//! lists along with what it made. A build appears by renaming and does not change afterwards, so
//! any number of runs may share the cache without a lock.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::compile::BuildDir;
use super::inputs::{FileState, Inputs};
use super::program::Built;
use crate::files;
use crate::model::units::MIB;
use crate::model::{At, Error, Hasher, Order, Result, text};

const MANIFEST: &str = ".manifest";
/// The folder of precompiled headers, which are large and have a limit of their own.
const HEADERS: &str = "headers";
const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_BUILD_BYTES: u64 = 512 * MIB;
const MAX_HEADER_BYTES: u64 = 1024 * MIB;
/// A build that was used this lately may be running, so it stays even if the cache is full.
const KEPT_WHEN_FULL: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    max_bytes: u64,
    spared_for: Duration,
    /// Pruning lists every build, so a command that stores many does it only for the first.
    pruning: Arc<Once>,
}

pub struct Entry {
    pub folder: PathBuf,
    pub inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    inputs: Inputs,
    /// Each file that was made, with its state and whether it may be executed.
    outputs: Vec<(OsString, FileState, bool)>,
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(|error| Error::Judge(format!("in the cache: {error}")))
}

/// Every file below `folder`, with its size. Links are not followed.
fn files_in(folder: &Path) -> Vec<(PathBuf, u64)> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file());
    files.filter_map(|it| Some((it.path().to_owned(), it.metadata().ok()?.len()))).collect()
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.mode() & 0o100 != 0)
}

impl Manifest {
    /// The manifest of the build in `folder`, if neither it nor the build is damaged.
    fn of_intact(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join(MANIFEST)).ok()?;
        let (checksum, body) = bytes.split_first_chunk()?;
        let is_whole = u128::from_le_bytes(*checksum) == Hasher::of(body);
        let manifest: Self = is_whole.then(|| postcard::from_bytes(body).ok())??;
        let is_intact = manifest.outputs.iter().all(|(name, state, executable)| {
            let path = folder.join(name);
            FileState::of(&path) == *state && is_executable(&path) == *executable
        });
        is_intact.then_some(manifest)
    }

    fn write(out: &Path, inputs: Inputs) -> Result<Self> {
        let describe = |(path, _): (PathBuf, _)| {
            let name = path.strip_prefix(out).unwrap_or(&path).into();
            (name, FileState::of(&path), is_executable(&path))
        };
        let manifest = Self { inputs, outputs: files_in(out).into_iter().map(describe).collect() };
        let body = encode(&manifest)?;
        let checksum = Hasher::of(&body).to_le_bytes();
        files::replace(&out.join(MANIFEST), &[&checksum[..], &body].concat())?;
        Ok(manifest)
    }
}

impl Cache {
    pub fn at(folder: PathBuf) -> Self {
        let pruning = Arc::new(Once::new());
        Self { folder, max_bytes: MAX_BUILD_BYTES, spared_for: KEPT_WHEN_FULL, pruning }
    }

    /// The same, in another folder.
    pub fn in_folder(&self, folder: PathBuf) -> Self {
        Self { folder, ..self.clone() }
    }

    /// The cache in the user's cache folder, if that can be written.
    pub fn of_user() -> Option<Self> {
        let folder = files::cache_folder()?;
        fs::create_dir_all(&folder).ok()?;
        rustix::fs::access(&folder, rustix::fs::Access::WRITE_OK).ok()?;
        Some(Self::at(folder))
    }

    /// A compile whose header vanishes is done again without it, so none has to be spared.
    pub fn of_headers(&self) -> Self {
        let usual = Self::at(self.folder.join(HEADERS));
        Self { max_bytes: MAX_HEADER_BYTES, spared_for: Duration::ZERO, ..usual }
    }

    /// Where a build with these inputs goes.
    pub fn place_of(&self, key: &str, inputs: &Inputs) -> Result<PathBuf> {
        Ok(self.folder.join(key).join(format!("{:016x}", Hasher::of(&encode(inputs)?) as u64)))
    }

    pub fn find(&self, key: &str) -> Option<Entry> {
        let home = self.folder.join(key);
        let entry = fs::read_dir(&home).ok()?.flatten().find_map(|variant| {
            let inputs = Manifest::of_intact(&variant.path())?.inputs;
            inputs.are_unchanged().then(|| Entry { folder: variant.path(), inputs })
        })?;
        for used in [&home, &entry.folder] {
            let _ = File::open(used).and_then(|folder| folder.set_modified(SystemTime::now()));
        }
        Some(entry)
    }

    /// The build, made by `make` if there is none. `started` is before its sources were read.
    pub fn find_or_make(
        &self,
        key: &str,
        build_dir: &mut BuildDir,
        started: SystemTime,
        make: impl FnOnce(&Path, &mut BuildDir) -> Built<Inputs>,
    ) -> Built<Entry> {
        if let Some(found) = self.find(key) {
            build_dir.allow(&found.folder);
            return Ok(found);
        }
        let out = build_dir.out()?;
        let mut inputs =
            make(&out, build_dir).map_err(|unbuilt| match build_dir.keeps_all_errors {
                true => unbuilt,
                false => unbuilt
                    .reworded(|it| text::escape(text::head(it.trim_end().as_bytes(), 8 << 10))),
            })?;
        inputs.close(&[&out, &self.of_headers().folder], started);
        Ok(self.store(key, &out, inputs).inspect(|made| build_dir.allow(&made.folder))?)
    }

    fn store(&self, key: &str, out: &Path, inputs: Inputs) -> Result<Entry> {
        let inputs = Manifest::write(out, inputs)?.inputs;
        let folder = self.place_of(key, &inputs)?;
        let home = files::parent(&folder);
        if !home.is_dir() {
            let _ = fs::remove_file(home);
        }
        fs::create_dir_all(home).at(home)?;
        if folder.exists() && Manifest::of_intact(&folder).is_none() {
            remove(&folder);
        }
        match fs::rename(out, &folder) {
            // Another run made the same build meanwhile.
            Err(_) if Manifest::of_intact(&folder).is_some() => {}
            moved => moved.at(&folder)?,
        }
        self.pruning.call_once(|| self.prune());
        Ok(Entry { folder, inputs })
    }

    /// Removes what has long been unused, and then the least lately used until the rest fits.
    fn prune(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut by_age: Vec<(Duration, PathBuf)> = entries
            .filter(|entry| files::name_of(&entry.path()).starts_with(is_key_start))
            .filter_map(|entry| {
                let age = entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
                Some((age, entry.path()))
            })
            .collect();
        by_age.order_by(Ord::cmp);
        let mut total = 0;
        for (rank, (age, path)) in by_age.into_iter().enumerate() {
            total += files_in(&path).iter().map(|(_, size)| size).sum::<u64>();
            if age > KEPT_UNUSED || (total > self.max_bytes && age >= self.spared_for && rank > 0) {
                remove(&path);
            }
        }
    }
}

/// Keys are hexadecimal. So is the `f` of `flipjudge-…`, a build folder that a crash left behind.
fn is_key_start(c: char) -> bool {
    c.is_ascii_hexdigit()
}

fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store(cache: &Cache, key: &str) -> Entry {
        let out = cache.folder.join("out");
        files::create(&out.join("program"), &[7; 1000]).unwrap();
        cache.store(key, &out, Inputs::default()).unwrap()
    }

    #[test]
    fn a_damaged_build_is_not_found_and_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path().into());
        for (name, bytes) in [("program", &[8; 1000][..]), ("program", b""), (MANIFEST, b"x")] {
            let entry = store(&cache, "a");
            assert!(cache.find("a").is_some());
            fs::write(entry.folder.join(name), bytes).unwrap();
            assert!(cache.find("a").is_none());
        }
    }

    #[test]
    fn the_least_lately_used_go_when_it_is_full() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Cache { max_bytes: 2500, ..Cache::at(folder.path().into()).of_headers() };
        let cache = open();
        for (key, hours) in [("a", 2), ("b", 1)] {
            let home = File::open(files::parent(&store(&cache, key).folder)).unwrap();
            home.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
        }
        cache.find("a").unwrap();
        store(&open(), "c");
        assert_eq!(["a", "b", "c"].map(|key| cache.find(key).is_some()), [true, false, true]);
    }
}
