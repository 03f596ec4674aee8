//! Gathers the sources and headers of one hand-in, from its files, folders and archives.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::hand_in::{HandIn, Part};
use crate::build::Languages;
use crate::files;
use crate::model::{At, Error, text, units};
use crate::problem::Unpacked;

const MAX_FILES: usize = 1000;
/// For a student's archives, unpacked; and for the sources.
const MAX_BYTES: u64 = 64 * units::MIB;
const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tpp"];
/// Folders that tools make, whose sources are not the student's.
const TOOLS_FOLDERS: [&str; 9] = [
    "venv",
    "node_modules",
    "target",
    "CMakeFiles",
    "site-packages",
    "nbproject",
    "gradle",
    "obj",
    "javadoc",
];
/// Sources that describe a project, and are no part of its program.
const PROJECT_FILES: [&str; 5] =
    ["module-info.java", "package-info.java", "setup.py", "build.rs", "AssemblyInfo.cs"];
/// Archives that a right program may be in, but that can't be opened here.
const CLOSED_ARCHIVES: [&str; 7] = ["rar", "7z", "bz2", "xz", "zst", "tbz2", "txz"];

/// Why there is nothing to run.
#[derive(Debug)]
pub enum Unstaged {
    /// The hand-in holds no program, and scores 0.
    NoProgram(String),
    /// This machine could not read or copy it, so its score is not known.
    Fault(Error),
}

pub type Staged<T> = Result<T, Unstaged>;

impl From<String> for Unstaged {
    fn from(reason: String) -> Self {
        Self::NoProgram(reason)
    }
}

impl From<Error> for Unstaged {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// A source or header.
pub struct Code {
    /// Its path in the hand-in.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

/// At least one is a source. `spare` is a folder for unpacking archives in.
pub fn gather(hand_in: &HandIn, spare: &Path, languages: &Languages) -> Staged<Vec<Code>> {
    let mut found = Found { files: Vec::new(), seen: 0, spare, archives: 0 };
    hand_in.parts.iter().try_for_each(|part| found.add_part(part))?;
    found.read(languages)
}

struct FoundFile {
    /// Its path in the hand-in.
    name: PathBuf,
    numbered_name: Option<String>,
    path: PathBuf,
}

struct Found<'a> {
    files: Vec<FoundFile>,
    seen: usize,
    spare: &'a Path,
    archives: u64,
}

impl Found<'_> {
    const MAX_ARCHIVES: u64 = 4;

    fn add_part(&mut self, Part { path, own_name, numbered_name }: &Part) -> Staged<()> {
        if path.is_symlink() {
            Err(format!("{} is a link, which is not followed", files::name_of(path)).into())
        } else if path.is_dir() {
            self.add_folder(path, Path::new(""), true)
        } else {
            let numbered_name = numbered_name.clone();
            let file = FoundFile { name: own_name.into(), numbered_name, path: path.clone() };
            self.add_file(file, true)
        }
    }

    /// A link inside a hand-in is never followed: it could lead to a classmate's work.
    fn add_folder(&mut self, folder: &Path, name: &Path, may_unpack: bool) -> Staged<()> {
        let is_own = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_tools = TOOLS_FOLDERS.contains(&&*name)
                || name.starts_with("cmake-build-")
                || entry.path().join("pyvenv.cfg").exists();
            !files::is_litter(&name) && !is_tools
        };
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_own) {
            let entry = entry.map_err(io::Error::from).at(folder)?;
            self.seen += 1;
            if self.seen > MAX_FILES {
                let most = units::count(MAX_FILES);
                return Err(format!("it has more than the limit of {most} files").into());
            } else if entry.file_type().is_file() {
                let name = name.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
                let file = FoundFile { name, numbered_name: None, path: entry.into_path() };
                self.add_file(file, may_unpack)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, file: FoundFile, may_unpack: bool) -> Staged<()> {
        let FoundFile { name, path, .. } = &file;
        let is_archive = Unpacked::stem_of(&files::name_of(name)).is_some();
        if !path.is_file() {
            return Ok(());
        } else if !is_archive || !may_unpack || self.archives == Self::MAX_ARCHIVES {
            self.files.push(file);
            return Ok(());
        }
        self.archives += 1;
        let folder = self.spare.join(self.archives.to_string());
        let archive = fs::create_dir_all(&folder).and_then(|()| File::open(path)).at(name)?;
        Unpacked::unpack_within(BufReader::new(archive), &folder, MAX_BYTES)
            .map_err(|cause| format!("{}: {cause}", name.display()))?;
        self.add_folder(&folder, &name.with_file_name(""), false)
    }

    fn read(mut self, languages: &Languages) -> Staged<Vec<Code>> {
        let is_source = |name: &Path| {
            languages.of(name).is_some() && !PROJECT_FILES.contains(&&*files::name_of(name))
        };
        if !self.files.iter().any(|file| is_source(&file.name)) {
            return Err(self.lack_of_a_program());
        }
        self.files
            .retain(|it| is_source(&it.name) || HEADERS.contains(&&*files::extension(&it.name)));
        let (mut all, mut left) = (Vec::new(), MAX_BYTES);
        for FoundFile { name, path, .. } in &self.files {
            let too_large =
                || format!("its sources are larger than the limit of {}", units::size(MAX_BYTES));
            left = left.checked_sub(fs::metadata(path).at(name)?.len()).ok_or_else(too_large)?;
            all.push(Code { name: name.clone(), bytes: fs::read(path).at(name)? });
        }
        // A number is the student's own if a source uses it, or if two files differ only by it.
        for (index, file) in self.files.iter().enumerate() {
            let Some(numbered) = &file.numbered_name else { continue };
            let stem = numbered.rsplit_once('.').map_or(&**numbered, |(stem, _)| stem);
            let endings =
                ['"', '\''].map(|quote| [format!("{numbered}{quote}"), format!("/{stem}{quote}")]);
            let uses = |other: &Code| {
                endings.as_flattened().iter().any(|it| text::contains(&other.bytes, it))
            };
            let namesakes = self.files.iter().filter(|other| other.name == file.name).count();
            if namesakes > 1 || all.iter().any(uses) {
                all[index].name = numbered.into();
            }
        }
        Ok(all)
    }

    fn lack_of_a_program(&self) -> Unstaged {
        let is_closed = |file: &&FoundFile| {
            CLOSED_ARCHIVES.contains(&&*files::extension(&file.name))
                || Unpacked::stem_of(&files::name_of(&file.name)).is_some()
        };
        if let Some(FoundFile { name, .. }) = self.files.iter().find(is_closed) {
            let cause = "an archive that is not opened here; unpack it, and grade again";
            return Error::file(name, cause).into();
        }
        let names = self.files.iter().map(|file| files::name_of(&file.name));
        Unstaged::NoProgram(match self.files.len() {
            0 => "no file was handed in".into(),
            _ => format!("no source in a known language: {}", text::some_of(names)),
        })
    }
}
