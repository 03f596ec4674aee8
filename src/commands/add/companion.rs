//! A problem as the Competitive Companion extension sends it, and the folder that it becomes.

use std::fmt::Write;
use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::paste::Sample;
use crate::files;
use crate::model::{At, Error, FileIo, Parsed, Result, text, units};
use crate::problem::SETTINGS_FILE;

const MAX_SAMPLES: usize = 1000;
/// In MiB. No program starts in less, so such a limit was misread, as `2 GB` is for 2.
const MIN_MEMORY: f64 = 4.0;
const MAX_NAME_BYTES: usize = 60;
/// How many problems of one name a folder may hold.
const MAX_NAMESAKES: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    /// In milliseconds. A limit that the extension could not read from the page is null.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    tests: Vec<TaskSample>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
struct TaskSample {
    input: String,
    #[serde(default)]
    output: String,
}

/// The problems of one contest share an `id`.
#[derive(Clone, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

pub struct Imported {
    pub name: String,
    pub folder: PathBuf,
    /// The folder had this problem already, and is unchanged.
    pub was_there: bool,
    pub cases: usize,
    /// Each limit that was sent, in words.
    pub limits: Vec<String>,
    pub is_interactive: bool,
    pub batch: Option<Batch>,
}

/// The file that stands in for a stream, as a TOML string.
fn file_of(stream: Option<&Stream>) -> Parsed<Option<String>> {
    match stream {
        Some(Stream { kind, file_name: Some(name) }) if kind == "file" => {
            FileIo::parse_name(name).map(|name| Some(toml::Value::from(name).to_string()))
        }
        _ => Ok(None),
    }
}

impl Task {
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let task: Self = serde_json::from_slice(&text::clean(bytes)).map_err(|error| {
            format!("not a problem as Competitive Companion sends them: {error}")
        })?;
        if task.tests.len() > MAX_SAMPLES {
            return Err(format!("more than the limit of {} samples", units::count(MAX_SAMPLES)));
        }
        file_of(task.input.as_ref()).and(file_of(task.output.as_ref()))?;
        Ok(task)
    }

    /// The name's letters and digits, with hyphens between words. So it can be no path or option.
    fn folder_name(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let name = words.take(MAX_NAME_BYTES).collect::<Vec<_>>().join("-");
        match name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches('-') {
            "" => "problem".into(),
            short => short.into(),
        }
    }

    /// The comments at the top of the settings, by which the problem is known again.
    fn heading(&self) -> String {
        let lines = [&self.name, &self.group, &self.url].into_iter().filter(|it| !it.is_empty());
        lines.map(|line| format!("# {}\n", text::brief(line, 300))).collect::<String>() + "\n"
    }

    fn time(&self) -> Option<std::time::Duration> {
        units::time_from_seconds(self.time_limit? / 1e3).ok()
    }

    fn memory(&self) -> Option<u64> {
        units::size_from_mebibytes(self.memory_limit.filter(|&size| size >= MIN_MEMORY)?).ok()
    }

    fn settings(&self) -> String {
        // Where the input is a file to download, the output is one to upload, which no solver names.
        let is_uploaded = self.input.as_ref().is_some_and(|input| input.kind == "regex");
        let output = self.output.as_ref().filter(|_| !is_uploaded);
        let keys = [
            ("time_limit", self.time().map(|time| time.as_secs_f64().to_string())),
            ("memory_limit", self.memory().and(self.memory_limit).map(|size| size.to_string())),
            ("input_file", file_of(self.input.as_ref()).unwrap_or_default()),
            ("output_file", file_of(output).unwrap_or_default()),
            ("cases", (!self.tests.is_empty()).then(|| "\"tests\"".into())),
        ];
        let mut settings = self.heading();
        for (key, value) in keys.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            let _ = writeln!(settings, "{key} = {value}");
        }
        if self.interactive == Some(true) {
            settings += "\n# This problem is interactive: each sample is only one possible dialogue.\n\
                # interactor = \"interactor.cpp\"\n";
        }
        settings
    }

    /// Gives the problem a new folder in the current one, unless it has one already.
    pub fn save(&self) -> Result<Imported> {
        let name = self.folder_name();
        let numbered = (2..=MAX_NAMESAKES).map(|number| format!("{name}-{number}"));
        let heading = self.heading();
        for folder in [name.clone()].into_iter().chain(numbered).map(PathBuf::from) {
            let settings = folder.join(SETTINGS_FILE);
            let was_there = settings.is_file() && files::starts_with(&settings, heading.as_bytes());
            if was_there || self.create(&folder)? {
                let limits = [self.time().map(units::span), self.memory().map(units::size)];
                return Ok(Imported {
                    name: text::brief(&self.name, 60),
                    folder,
                    was_there,
                    cases: self.tests.len(),
                    limits: limits.into_iter().flatten().collect(),
                    is_interactive: self.interactive == Some(true),
                    batch: self.batch.clone(),
                });
            }
        }
        Err(Error::file(name, "there are too many folders of this name"))
    }

    /// Writes the whole folder or none of it. `false` if anything has that name, even a link.
    fn create(&self, folder: &Path) -> Result<bool> {
        match fs::create_dir(folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            made => made.at(folder)?,
        }
        let filled = self.fill(folder);
        if filled.is_err() {
            let _ = fs::remove_dir(folder);
        }
        filled.map(|()| true)
    }

    /// A rename replaces an empty folder, and fails on any other.
    fn fill(&self, empty: &Path) -> Result<()> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".flipjudge-").permissions(Permissions::from_mode(0o777));
        let draft = builder.tempdir_in(".").at(empty)?;
        files::create(&draft.path().join(SETTINGS_FILE), self.settings().as_bytes())?;
        for (number, sent) in (1..).zip(&self.tests) {
            let sample = Sample::new(sent.input.as_bytes(), sent.output.as_bytes());
            files::create(&draft.path().join(format!("tests/{number}.in")), &sample.input)?;
            if let Some(answer) = &sample.answer {
                files::create(&draft.path().join(format!("tests/{number}.ans")), answer)?;
            }
        }
        fs::rename(draft.path(), empty).at(empty)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_misread_limit_and_a_file_to_upload_are_left_out() {
        let sent = br#"{"name": "A", "memoryLimit": 2, "tests": [], "input": {"type": "regex"},
            "output": {"type": "file", "fileName": "a_output.txt"}}"#;
        assert_eq!(super::Task::parse(sent).unwrap().settings(), "# A\n\n");
    }
}
