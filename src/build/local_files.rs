//! The user's other files that a source may use, as far as its text tells without a compiler.

use std::collections::{BTreeSet, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::python;
use super::sources::files_below;
use crate::files;
use crate::model::text;
use crate::source::scan;

const MAX_HEADERS: usize = 1000;

/// The headers and Python modules that `source` uses, directly or through one another.
pub fn local_dependencies(source: &Path) -> BTreeSet<PathBuf> {
    if files::starts_with(source, files::ELF) {
        return BTreeSet::new();
    }
    let extension = files::extension(source);
    let may_be_python = extension.is_empty() || extension.starts_with("py");
    let mut found = if may_be_python { python::local_imports(source) } else { BTreeSet::new() };
    let (mut open, mut seen) = (vec![source.to_owned()], HashSet::new());
    while let Some(file) = open.pop()
        && seen.len() < MAX_HEADERS
    {
        for name in files::source_text(&file).lines().filter_map(scan::included) {
            let header = files::parent(&file).join(name);
            if header.is_file() && header.canonicalize().is_ok_and(|real| seen.insert(real)) {
                found.insert(header.clone());
                open.push(header);
            }
        }
    }
    found
}

/// For a language whose imports are not understood: the sources of its kind that `main` names, or
/// that those do. They lie beside it, or in a folder beside it that is named, as a Go package is.
/// Any other file beside it counts if it is named in full, as an embedded one is; so does `go.mod`.
pub fn files_named_by(main: &Path) -> Vec<PathBuf> {
    let is_source = |path: &PathBuf| files::extension(path) == files::extension(main);
    let mut unnamed = files::list(files::parent(main)).unwrap_or_default();
    unnamed.retain(|path| path.extension().is_some() || path.is_dir());
    let module_file = format!("{}.mod", files::extension(main));
    let mut found: Vec<_> = unnamed.extract_if(.., |path| path.ends_with(&module_file)).collect();
    let mut open = vec![main.to_owned()];
    while let Some(file) = open.pop() {
        let bytes = files::read_source(&file).unwrap_or_default();
        let is_named = |path: &mut PathBuf| {
            let name = if is_source(path) { path.file_stem() } else { path.file_name() };
            let name = name.unwrap_or_default().as_bytes();
            name.len() > 1 && text::contains(&bytes, name)
        };
        for path in unnamed.extract_if(.., is_named) {
            if path.is_dir() {
                open.extend(files_below(&path).into_iter().flatten().filter(is_source));
            } else if is_source(&path) {
                open.push(path);
            } else {
                found.push(path);
            }
        }
        found.push(file);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that `search` finds from the first of these files.
    fn found<T>(search: fn(&Path) -> T, contents: &[(&str, &str)]) -> String
    where
        T: IntoIterator<Item = PathBuf>,
    {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in contents {
            files::create(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let paths = search(&folder.path().join(contents[0].0)).into_iter();
        let names: BTreeSet<String> = paths.map(|path| files::name_of(&path)).collect();
        Vec::from_iter(names).join(" ")
    }

    #[test]
    fn headers_and_modules_are_followed_but_not_round_a_loop() {
        let headers = [
            ("a.c", "# include \"lib/b.h\""),
            ("lib/b.h", "#include \"../lib/b.h\"\n#include \"c.h\""),
            ("lib/c.h", ""),
            ("d.h", ""),
        ];
        assert_eq!(found(local_dependencies, &headers), "b.h c.h");
        let modules = [("a.py", "if 1:\n  import os, b"), ("b.py", ""), ("c.py", "")];
        assert_eq!(found(local_dependencies, &modules), "b.py");
    }

    #[test]
    fn named_sources_are_followed_into_folders_and_onward() {
        let sources = [
            ("a.go", "import \"contest/graph\"\n//go:embed table.txt"),
            ("table.txt", ""),
            ("table.bak", ""),
            ("go.mod", ""),
            ("graph/flow.go", "import \"contest/heap\""),
            ("graph/notes.txt", ""),
            ("heap/pairing.go", ""),
            ("other/unused.go", ""),
        ];
        assert_eq!(found(files_named_by, &sources), "a.go flow.go go.mod pairing.go table.txt");
    }
}
