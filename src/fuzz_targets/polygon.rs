//! The target for the XML reader, and the Polygon loader behind it. Nothing that it loads is run.

use super::scratch::Scratch;
use crate::model::{Data, Error};
use crate::problem::package::xml;

/// The bytes are `problem.xml`. They parse within the limits, with nothing expanded, or are refused.
/// The package then opens with no file from elsewhere, or the error names one of its files.
pub fn polygon(bytes: &[u8]) {
    let source = xml::decode(bytes);
    if let Ok(document) = xml::parse(&source) {
        let mut elements = document.descendants().filter(|node| node.is_element());
        assert!(elements.all(|node| node.ancestors().count() <= xml::MAX_DEPTH + 1));
        let texts = document.descendants().filter(|node| node.is_text());
        assert!(texts.filter_map(|node| node.text()).map(str::len).sum::<usize>() <= source.len());
    }
    thread_local! {
        static FOLDER: Scratch = Scratch::with_files(&[
            "tests/01",
            "tests/01.a",
            "files/check.c",
            "files/gen.c",
            "solutions/main.c",
        ]);
    }
    FOLDER.with(|folder| check_package(folder, bytes));
}

fn check_package(folder: &Scratch, descriptor: &[u8]) {
    folder.set("problem.xml", Some(descriptor));
    match folder.open() {
        Ok(problem) => {
            let made = problem.package.recipes.as_ref().map(|recipes| &recipes.folder);
            for case in &problem.cases {
                let Data::File(path) = &case.input else { panic!("a test is a file") };
                assert!(
                    path.starts_with(folder.path())
                        || made.is_some_and(|made| path.starts_with(made))
                );
                assert!(path.iter().all(|part| part != "..") && case.answer.is_some());
            }
        }
        Err(error) => {
            assert!(matches!(error, Error::File { path, .. } if path.starts_with(folder.path())))
        }
    }
}
