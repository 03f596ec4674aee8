//! The tests that FastOlympicCoding, a plugin of Sublime Text, keeps beside a source.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::stored::{Sample, Stored, read_json};
use crate::files;
use crate::model::Result;

#[derive(Deserialize)]
struct Test {
    test: String,
    #[serde(default)]
    correct_answers: Vec<String>,
}

pub fn read(source: &Path) -> Result<Vec<Stored>> {
    let read = |file: PathBuf| {
        let tests: Vec<Test> = read_json(&file, "tests as FastOlympicCoding saves them")?;
        let samples = tests.into_iter().map(|it| Sample::new(it.test, it.correct_answers));
        Ok(Stored { file, samples: samples.collect(), ..Stored::default() })
    };
    let beside = |end| source.with_file_name(files::name_of(source) + end);
    [":tests", "__tests"].map(beside).into_iter().filter(|file| file.is_file()).map(read).collect()
}
