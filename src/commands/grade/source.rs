//! What a glance at a student's source shows, in any language.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::build::Language;
use crate::files;
use crate::model::text;
use crate::source::scan;

/// Names that show a source to be unit tests.
const TEST_FRAMEWORKS: [&str; 12] = [
    "junit",
    "testng",
    "unittest",
    "pytest",
    "gtest",
    "catch2",
    "TEST_CASE",
    "NUnit",
    "Xunit",
    "UnitTesting",
    "mocha",
    "cmocka",
];

/// Names that show a source to read standard input.
const READERS: [&str; 22] = [
    "input",
    "raw_input",
    "stdin",
    "Stdin",
    "fileinput",
    "scanf",
    "scanf_s",
    "cin",
    "getchar",
    "gets",
    "getline",
    "Scanner",
    "InputStreamReader",
    "BufferedReader",
    "readline",
    "readLine",
    "ReadLine",
    "readln",
    "readFileSync",
    "Scan",
    "Scanln",
    "Scanf",
];

/// Names that start a line which brings in another source.
const IMPORTS: [&str; 7] = ["import", "from", "require", "include", "mod", "use", "import_module"];

pub struct Source<'a> {
    /// Its path in the hand-in.
    pub name: PathBuf,
    pub language: &'a Language,
    /// Its lines, without comments.
    code: String,
}

impl<'a> Source<'a> {
    pub fn new(name: PathBuf, language: &'a Language, bytes: &[u8]) -> Self {
        let text = text::decode(bytes);
        let mark = if language.name.starts_with("py") { "#" } else { "//" };
        let lines = text.lines().map(|line| line.split(mark).next().unwrap_or(line));
        let code = Vec::from_iter(lines).join("\n");
        let mut pieces = code.split("/*");
        let first = pieces.next().unwrap_or_default();
        let after_comments = pieces.map(|it| it.split_once("*/").map_or(it, |(_, rest)| rest));
        Self { code: [first].into_iter().chain(after_comments).collect(), name, language }
    }

    pub fn stem(&self) -> &str {
        self.name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        scan::words(&self.code).any(|name| wanted.contains(&name))
    }

    /// An interpreter can start at any file, and so finds the others by their imports.
    pub fn is_script(&self) -> bool {
        self.language.is_script()
    }

    pub fn has_main(&self) -> bool {
        let defines = |(at, name): (usize, &str)| {
            let (before, after) = (&self.code[..at], &self.code[at + name.len()..]);
            let is_typed = ["int", "void", "fn", "func", "fun", "auto", "signed", "_t", "Task"]
                .iter()
                .any(|kind| {
                    before.ends_with(char::is_whitespace) && before.trim_end().ends_with(kind)
                });
            after.trim_start().starts_with('(')
                && (is_typed || before.is_empty() || before.ends_with('\n'))
        };
        self.code.match_indices("main").chain(self.code.match_indices("Main")).any(defines)
    }

    pub fn reads_input(&self) -> bool {
        self.has_any(&READERS) || self.code.contains("open(0")
    }

    pub fn uses_a_test_framework(&self) -> bool {
        self.has_any(&TEST_FRAMEWORKS)
    }

    pub fn is_named_like_a_test(&self) -> bool {
        let is_test = |part: &std::ffi::OsStr| {
            let part = part.to_string_lossy();
            let mut words = part.split(|c: char| !c.is_alphabetic());
            words.any(|word| matches!(&*word.to_lowercase(), "test" | "tests" | "conftest"))
        };
        self.name.iter().any(is_test)
            || self.stem().starts_with("Test")
            || self.stem().ends_with("Test")
    }

    /// The names by which it may refer to other sources.
    pub fn references(&self) -> HashSet<&str> {
        let imports =
            |line: &&str| !self.is_script() || scan::words(line).any(|it| IMPORTS.contains(&it));
        self.code.lines().filter(imports).flat_map(scan::words).collect()
    }

    /// The paths in its `#include` lines.
    pub fn included(&self) -> impl Iterator<Item = &str> {
        self.code.lines().filter(|it| it.trim_start().starts_with('#')).filter_map(scan::included)
    }

    /// The outermost folder round this Python source that any of `all` imports as a package.
    pub fn package(&self, all: &[Source]) -> Option<&Path> {
        let lines = all.iter().flat_map(|source| source.code.lines());
        let imported = lines.filter_map(|line| {
            let line = line.trim_start();
            let module = line.strip_prefix("from ").or(line.strip_prefix("import "))?;
            module.trim_start().split(['.', ' ']).next()
        });
        let imported: HashSet<&str> = imported.collect();
        let is_module = |name: &str| all.iter().any(|source| source.stem() == name);
        let folders = self.name.ancestors().skip(1).filter(|it| it.file_name().is_some());
        let is_imported = |folder: &&Path| {
            let name = files::name_of(folder);
            imported.contains(&*name) && !is_module(&name)
        };
        // The module of a relative import has no name before its dot.
        let own = folders.clone().next().filter(|_| imported.contains(""));
        folders.filter(is_imported).last().or(own).filter(|_| self.language.name.starts_with("py"))
    }

    /// A Java source's class, with its package, if it is named for the file.
    pub fn class(&self) -> Option<String> {
        let words = Vec::from_iter(scan::words(&self.code));
        words.windows(2).find(|two| *two == ["class", self.stem()])?;
        let package = self.code.lines().find_map(|line| line.trim().strip_prefix("package "));
        let package =
            package.and_then(|it| it.split(';').next()).map(|it| format!("{}.", it.trim()));
        Some(package.unwrap_or_default() + self.stem())
    }
}
