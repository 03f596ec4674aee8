//! A program's source files: which they are, their language, and where it starts.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::java;
use super::language::{Language, Languages};
use super::program::{Built, Unbuilt};
use super::spec::ProgramSpec;
use crate::files;
use crate::model::{Caveat, Error, Order, Result, describe_io, text};
use crate::source::scan;

const MAX_FILES: usize = 1000;
/// The name given to a Java source with no class of its own. It must be one that the source lacks.
const COMPACT_CLASS: &str = "CompactSource";

pub struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The name of the clean copy that is built in its place, if the tool can't take it as or where
    /// it is.
    pub copy: Option<PathBuf>,
}

pub struct Sources {
    /// The main file is first.
    pub files: Vec<Source>,
    /// The program's other files, where it runs from a copy.
    pub(super) others: Vec<Source>,
    /// For Java, the class to run.
    pub class: String,
    /// A moment before the first was read.
    pub read_at: SystemTime,
    pub caveat: Option<Caveat>,
}

/// Every file below `folder`. A file has none below it.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let walk =
        walk.sort_by(|a, b| files::natural(&files::name_of(a.path()), &files::name_of(b.path())));
    let entries = walk.into_iter().filter_entry(|it| !files::is_litter(&files::name_of(it.path())));
    let mut found = Vec::new();
    for (seen, entry) in entries.enumerate() {
        match entry {
            _ if seen == MAX_FILES => {
                let cause = format!("a program may have at most {MAX_FILES} files");
                return Err(Error::file(folder, cause));
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => found.push(entry.into_path()),
            // A link to nowhere matters only if it is read.
            Err(ref error) if let Some(link) = error.path().filter(|path| !path.exists()) => {
                found.push(link.to_owned());
            }
            Err(error) => {
                let place = error.path().unwrap_or(folder);
                let cause = error.io_error().map_or("a link leads in a circle".into(), describe_io);
                return Err(Error::file(place, cause));
            }
        }
    }
    // So that a `main` at the top is found before one in a subfolder.
    found.order_by_key(|path| path.components().count());
    Ok(found)
}

/// The language of a program made of `paths`, or what comes of having none.
fn language_of<'a>(
    spec: &ProgramSpec,
    paths: &[PathBuf],
    languages: &'a Languages,
) -> Built<&'a Language> {
    let unknown = |reason: &str| Unbuilt::Unavailable(reason.into());
    if let Some(name) = &spec.language {
        return languages.named(name).ok_or_else(|| {
            unknown(&format!("is in `{name}`, which is not in the table of languages"))
        });
    }
    let mut found: Vec<&Language> = paths.iter().filter_map(|path| languages.of(path)).collect();
    found.order_by_key(|language| &language.name);
    found.dedup_by_key(|language| &language.name);
    match found[..] {
        [one] => Ok(one),
        [] if spec.own_file().is_some_and(Path::is_dir) => {
            Err(unknown("is a folder with no source in a known language; for cases, use --cases"))
        }
        [] if paths.iter().all(|path| ["in", "txt"].contains(&&*files::extension(path))) => {
            Err(unknown("is no program; for cases, use --cases"))
        }
        [] => Err(unknown(
            "is in no known language, and is not executable; [languages] in flipjudge.toml can add one",
        )),
        [a, b, ..] => Err(Unbuilt::Refused(format!("it mixes {} and {}", a.name, b.name))),
    }
}

impl ProgramSpec {
    /// The one file at `path`, or the program's files below it.
    fn files_at(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = if path.is_dir() { files_below(path)? } else { vec![path.to_owned()] };
        paths.retain(|file| {
            let mut names = file.strip_prefix(path).unwrap_or(file).iter();
            names.all(|name| (self.is_own_name)(&name.to_string_lossy()))
        });
        Ok(paths)
    }

    fn edited_text(&self, source: &Path) -> Option<Vec<u8>> {
        let (file, text) = self.edited.as_ref()?;
        (std::path::absolute(source).ok()? == *file).then(|| text.clone())
    }

    /// The language of this source, if it has one whose tool is installed.
    pub fn installed_language<'a>(&self, languages: &'a Languages) -> Option<&'a Language> {
        let path = self.own_file()?;
        let language = language_of(self, &self.files_at(path).ok()?, languages).ok()?;
        language.find_tool().is_ok().then_some(language)
    }
}

impl Sources {
    /// The program at `path`, with its language.
    pub fn read<'a>(
        spec: &ProgramSpec,
        path: &Path,
        languages: &'a Languages,
    ) -> Built<(&'a Language, Self)> {
        let mut paths = spec.files_at(path)?;
        let language = language_of(spec, &paths, languages)?;
        let several = paths.len() > 1;
        let is_other = |path: &mut PathBuf| {
            several && languages.of(path).is_none_or(|its| its.name != language.name)
        };
        let others: Vec<PathBuf> = paths.extract_if(.., is_other).collect();
        let rank = |path: &PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_ascii_lowercase();
            let named = spec.entry.as_ref().is_some_and(|entry| path.ends_with(entry));
            [named, stem == "__main__", stem == "main", true].iter().position(|&is| is)
        };
        paths.order_by_key(rank);
        let Some(main) = paths.first() else {
            return Err(Unbuilt::Refused(format!("it has no {} source", language.name)));
        };
        if paths.len() > 1 && language.starts_at_one_file() && rank(main) == Some(3) {
            let words = "it has several sources, and none is named main or is its entrypoint";
            return Err(Unbuilt::Refused(words.into()));
        }

        let home = spec.own_file().map(|own| if own.is_dir() { own } else { files::parent(own) });
        let home = home.filter(|_| spec.stands_alone && language.is_script());
        let apart = |path: &Path| Some(Path::new("own").join(path.strip_prefix(home?).ok()?));
        let (files, class, caveat) = Default::default();
        let mut sources =
            Self { files, others: Vec::new(), class, read_at: SystemTime::now(), caveat };
        for path in others.into_iter().filter(|path| home.is_some() && path.exists()) {
            let bytes = files::read_source(&path)?;
            sources.others.push(Source { copy: apart(&path), path, bytes });
        }
        sources.add_files(spec, paths, language, &apart)?;
        Ok((language, sources))
    }

    /// Reads the sources, and finds where the program starts. `apart` gives the name of a source's
    /// copy, if the program runs from one.
    fn add_files(
        &mut self,
        spec: &ProgramSpec,
        paths: Vec<PathBuf>,
        language: &Language,
        apart: &dyn Fn(&Path) -> Option<PathBuf>,
    ) -> Result<()> {
        // The classes with `main`, each with its file, and those that should have had it.
        let (mut starts, mut classes) = (Vec::new(), Vec::new());
        for (index, path) in paths.into_iter().enumerate() {
            let edited = spec.edited_text(&path);
            let mut name = edited.is_some().then(|| files::name_of(&path));
            let mut bytes = edited.map_or_else(|| files::read_source(&path), Ok)?;
            if language.name == "java" {
                let text = text::decode(&bytes);
                let outline = java::outline(&text);
                let usual = if outline.is_compact { COMPACT_CLASS } else { "Main" };
                let public = outline.public_type.as_deref().filter(|_| !outline.is_compact);
                name = Some(format!("{}.java", public.unwrap_or(usual)));
                let compact = outline.is_compact.then(|| COMPACT_CLASS.to_owned());
                starts.extend(
                    compact.into_iter().chain(outline.main_classes).map(|class| (class, index)),
                );
                classes.extend(outline.own_class);
                bytes = text.into_bytes();
            } else if bytes.contains(&0) || bytes.ends_with(b"\x1a") {
                name = Some(files::name_of(&path));
                bytes = text::clean(&bytes).into_owned();
            }
            let copy = name.map(|name| Path::new("sources").join(index.to_string()).join(name));
            self.files.push(Source { copy: apart(&path).or(copy), path, bytes });
        }
        let first = starts.first().map(|(class, _)| class).or(classes.first());
        self.class = spec.entry.as_ref().or(first).map_or("Main", String::as_str).to_owned();
        if !spec.stands_alone && spec.entry.is_none() {
            let main = starts.first().map_or(0, |start| start.1);
            let may_start = |index| {
                language.starts_at_one_file() || starts.iter().any(|start| start.1 == index)
            };
            self.caveat = self.unused(&spec.name, main, may_start);
        }
        Ok(())
    }

    /// A folder is one program. But a source that could start by itself, and that no other names,
    /// is more likely a program of its own.
    fn unused(
        &self,
        folder: &str,
        main: usize,
        may_start: impl Fn(usize) -> bool,
    ) -> Option<Caveat> {
        let texts =
            LazyCell::new(|| Vec::from_iter(self.files.iter().map(|it| text::decode(&it.bytes))));
        let is_named = |index: usize| {
            let stem = self.files[index].path.file_stem().unwrap_or_default().to_string_lossy();
            let names_it = |(other, text): (usize, &String)| {
                other != index && scan::words(text).any(|word| word == stem)
            };
            matches!(&*stem, "__init__" | "mod") || texts.iter().enumerate().any(names_it)
        };
        let unused: Vec<String> = (0..self.files.len())
            .filter(|&index| index != main && may_start(index) && !is_named(index))
            .map(|index| files::shown(&self.files[index].path))
            .collect();
        (!unused.is_empty()).then(|| Caveat::UnusedSources {
            folder: folder.to_owned(),
            main: files::name_of(&self.files[main].path),
            unused: text::some_of(unused),
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().chain(&self.others)
    }

    /// Writes the clean copies into the build folder `out`.
    pub fn write_copies(&self, out: &Path) -> Result<()> {
        for source in self.all() {
            if let Some(copy) = &source.copy {
                files::create(&out.join(copy), &source.bytes)?;
            }
        }
        Ok(())
    }

    /// Puts the user's own file names back into a compiler's words.
    pub fn restore_names(&self, words: String, out: &Path) -> String {
        self.files.iter().fold(words, |words, source| {
            words.replace(&*source.located(out).to_string_lossy(), &files::shown(&source.path))
        })
    }
}

impl Source {
    /// The absolute path that tools are given.
    pub fn located(&self, out: &Path) -> OsString {
        self.copy.as_ref().map_or_else(|| files::absolute(&self.path), |it| out.join(it)).into()
    }
}
