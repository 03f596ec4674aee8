//! Targets for the readers of users' problems. Nothing that they load is run.

use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use super::scratch::Scratch;
use crate::files;
use crate::model::{Error, Result};
use crate::problem::{Draft, Problem, Unpacked, apply_settings};

fn is_usable(problem: &Problem) -> bool {
    let limits = problem.limits;
    limits.wall() > Duration::ZERO
        && limits.memory > 0
        && limits.output > 0
        && problem.limits_of_helpers(limits).time > limits.time
}

/// Settings give usable limits or an error with a place, and the same when saved on Windows.
pub fn settings(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let read = |bytes: &[u8]| -> Result<_> {
        let mut draft = Draft::default();
        let cases = apply_settings(&mut draft, &folder.path().join("flipjudge.toml"), bytes)?;
        assert!(is_usable(&draft.problem));
        Ok((draft.problem.limits, draft.comparison, draft.problem.solvers.len(), cases))
    };
    let outcome = read(bytes).map_err(|error| error.to_string());
    assert!(outcome.as_ref().err().is_none_or(|error| error.contains("flipjudge.toml: line ")));
    if let Some(text) =
        std::str::from_utf8(bytes).ok().filter(|it| !it.contains(['\r', '\0', '\u{feff}']))
    {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(read(windows.as_bytes()).map_err(|error| error.to_string()), outcome);
    }
}

/// The bytes, split at form feeds, are a package's YAML files. It opens whole, or the error names
/// one of its files.
pub fn package(bytes: &[u8]) {
    thread_local! {
        static FOLDER: Scratch = Scratch::with_files(&[
            "data/secret/g/1.in",
            "data/secret/g/1.ans",
            "submissions/accepted/a.c",
            "submissions/rejected/b.c",
        ]);
    }
    FOLDER.with(|folder| check_package(folder, bytes));
}

fn check_package(folder: &Scratch, bytes: &[u8]) {
    let given = [
        "problem.yaml",
        "submissions/submissions.yaml",
        "data/secret/test_group.yaml",
        "data/secret/g/1.yaml",
        "output_validator/run",
    ];
    let mut texts = bytes.split(|&byte| byte == 0x0c);
    given.into_iter().for_each(|name| folder.set(name, texts.next()));
    match folder.open() {
        Ok(problem) => {
            assert!(is_usable(&problem) && problem.cases.len() == 1 && problem.solvers.len() == 2);
            assert!(problem.solvers.iter().all(|solver| !solver.expected.is_empty()));
            let programs = problem.checking.programs().count();
            assert_eq!(problem.cases[0].options.comparison.is_some(), programs == 0);
        }
        Err(error) => {
            assert!(matches!(error, Error::File { path, .. } if path.starts_with(folder.path())))
        }
    }
}

/// Whether or not an archive is refused, nothing that it made is or leads outside its folder.
pub fn archive(bytes: &[u8]) {
    fn check(root: &Path, folder: &Path) {
        for path in files::list(folder).expect("an unpacked folder") {
            match std::fs::read_link(&path) {
                Ok(target) => {
                    assert!(target.starts_with(root) && target.iter().all(|part| part != ".."))
                }
                Err(_) if path.is_dir() => check(root, &path),
                Err(_) => {}
            }
        }
    }
    let outer = tempfile::tempdir().expect("a temporary folder");
    let root = outer.path().join("root");
    std::fs::create_dir(&root).expect("a folder to unpack in");
    let _ = Unpacked::unpack(Cursor::new(bytes), &root);
    check(&root, &root);
    assert_eq!(files::list(outer.path()).expect("the outer folder"), [root]);
}
