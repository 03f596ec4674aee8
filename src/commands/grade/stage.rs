//! Copies one student's sources into a folder of their own, so that no classmate's file is near.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::hand_in::HandIn;
use crate::build::{Languages, ProgramSpec};
use crate::files;
use crate::model::{At, Error, text, units};
use crate::problem::{Unpacked, is_zip};

const MAX_FILES: usize = 1000;
/// For a student's zips, unpacked; and for the sources.
const MAX_BYTES: u64 = 64 * units::MIB;
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
/// Folders that tools make, whose sources are not the student's.
const TOOLS_FOLDERS: [&str; 5] = ["venv", "node_modules", "target", "CMakeFiles", "site-packages"];

/// Why there is nothing to run.
#[derive(Debug)]
pub enum Unstaged {
    /// The hand-in holds no program, and scores 0.
    NoProgram(String),
    /// This machine could not read or copy it, so its score is not known.
    Fault(Error),
}

type Staged<T> = Result<T, Unstaged>;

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

/// The program in `folder`, which is made for it. `spare` is for unpacking the student's zips.
pub fn stage(
    hand_in: &HandIn,
    folder: &Path,
    spare: &Path,
    languages: &Languages,
) -> Staged<ProgramSpec> {
    let mut found = Found { files: Vec::new(), seen: 0, spare, zips: 0 };
    for part in &hand_in.parts {
        if part.path.is_symlink() {
            return Err(
                format!("{} is a link, which is not followed", files::name_of(&part.path)).into()
            );
        }
        let name = if part.path.is_dir() { "" } else { &part.own_name };
        found.add(&part.path, name.into(), true)?;
    }
    let mut all = found.files;
    let is_source = |name: &Path| languages.of(name).is_some();
    if !all.iter().any(|(name, _)| is_source(name)) {
        let names = all.iter().map(|(name, _)| files::name_of(name));
        return Err(Unstaged::NoProgram(match all.len() {
            0 => "no file was handed in".into(),
            _ => format!("no source in a known language: {}", text::some_of(names)),
        }));
    }
    all.retain(|(name, _)| is_source(name) || HEADERS.contains(&&*files::extension(name)));
    // Folders that hold everything are dropped, so that imports start where the sources do.
    let holds_all = |top: &&Path| all.iter().all(|(name, _)| name.starts_with(top));
    let top = all[0].0.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("")).to_owned();
    let (mut sources, mut left) = (Vec::new(), MAX_BYTES);
    for (name, path) in &all {
        let name = name.strip_prefix(&top).unwrap_or(name);
        let size = fs::metadata(path).at(name)?.len();
        left = (left.checked_sub(size)).ok_or(format!(
            "its sources are larger than the limit of {}",
            units::size(MAX_BYTES)
        ))?;
        let (bytes, copy) = (fs::read(path).at(name)?, folder.join(name));
        if !files::create(&copy, &bytes)? && fs::read(&copy).at(name)? != bytes {
            return Err(format!("{}: two different files have this name", name.display()).into());
        }
        if is_source(name) {
            sources.push((name.to_owned(), bytes));
        }
    }
    let mut spec = ProgramSpec::path(&hand_in.name, folder.to_owned());
    (spec.name, spec.stands_alone) = (hand_in.name.clone(), true);
    // A Java entry point is a class, and the build finds it.
    if languages.of(&sources[0].0).is_some_and(|language| language.name != "java") {
        spec.entry = only_unmentioned(&sources);
    }
    Ok(spec)
}

/// The one source that no other names, and so none imports.
fn only_unmentioned(sources: &[(PathBuf, Vec<u8>)]) -> Option<String> {
    let mut mentions: std::collections::HashMap<&[u8], Vec<usize>> = (sources.iter())
        .map(|(name, _)| (name.file_stem().unwrap_or_default().as_encoded_bytes(), Vec::new()))
        .collect();
    for (index, (_, bytes)) in sources.iter().enumerate() {
        for word in bytes.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
            mentions.get_mut(word).into_iter().for_each(|users| users.push(index));
        }
    }
    let mut unmentioned = sources.iter().enumerate().filter(|(index, (name, _))| {
        let stem = name.file_stem().unwrap_or_default().as_encoded_bytes();
        stem != b"__init__" && mentions[stem].iter().all(|user| user == index)
    });
    let has_main = [&b"main"[..], b"__main__"].iter().any(|name| mentions.contains_key(name));
    match (unmentioned.next(), unmentioned.next()) {
        (Some((_, (name, _))), None) if !has_main => Some(name.display().to_string()),
        _ => None,
    }
}

struct Found<'a> {
    /// Each file's name in the program, and where it is.
    files: Vec<(PathBuf, PathBuf)>,
    seen: usize,
    spare: &'a Path,
    zips: u64,
}

impl Found<'_> {
    const MAX_ZIPS: u64 = 4;

    /// A link inside a hand-in is never followed: it could lead to a classmate's work.
    fn add(&mut self, path: &Path, name: PathBuf, may_unpack: bool) -> Staged<()> {
        self.seen += 1;
        if self.seen > MAX_FILES {
            return Err(
                format!("it has more than the limit of {} files", units::count(MAX_FILES)).into()
            );
        } else if path.is_dir() {
            for inner in files::list(path)?.iter().filter(|inner| !inner.is_symlink()) {
                let own = files::name_of(inner);
                if !files::is_litter(&own) && !TOOLS_FOLDERS.contains(&&*own) {
                    self.add(inner, name.join(own), may_unpack)?;
                }
            }
        } else if is_zip(path) && may_unpack && self.zips < Self::MAX_ZIPS {
            self.zips += 1;
            let folder = self.spare.join(self.zips.to_string());
            let zip = fs::create_dir_all(&folder).and_then(|()| File::open(path)).at(&name)?;
            Unpacked::unpack_within(BufReader::new(zip), &folder, MAX_BYTES)
                .map_err(|cause| format!("{}: {cause}", name.display()))?;
            self.add(&folder, name.with_file_name(""), false)?;
        } else if path.is_file() {
            self.files.push((name, path.to_owned()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::grade::hand_in::Part;

    #[test]
    fn a_hand_in_that_cannot_be_copied_is_not_the_students_fault() {
        let folder = tempfile::tempdir().unwrap();
        let staged = |name: &str| {
            let path = folder.path().join(name);
            fs::write(&path, "").unwrap();
            let below_a_file = path.join("copy");
            let hand_in =
                HandIn { name: "ann".into(), parts: vec![Part { path, own_name: name.into() }] };
            stage(&hand_in, &below_a_file, &below_a_file, &Languages::default())
        };
        assert!(matches!(staged("ann.pdf"), Err(Unstaged::NoProgram(_))));
        assert!(matches!(staged("ann.c"), Err(Unstaged::Fault(_))));
        assert!(matches!(staged("ann.zip"), Err(Unstaged::Fault(_))));
    }
}
