//! The `testcases/NAME.yml` that cargo-compete keeps for `src/bin/NAME.rs`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::stored::{INTERACTIVE, Sample, Stored};
use crate::files;
use crate::model::{Error, Result, Tolerance, units};
use crate::problem::package::yaml;

#[derive(Default, Deserialize)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(default, rename = "match")]
    matching: serde_json::Value,
    cases: Option<Vec<Test>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
struct Test {
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
}

#[derive(Deserialize)]
struct Extension {
    /// Absent where the cases are to be downloaded.
    path: Option<PathBuf>,
}

fn file_for(source: &Path) -> Option<PathBuf> {
    let folder = files::parent(source);
    folder.canonicalize().ok().filter(|real| real.ends_with("src/bin"))?;
    let root = folder.ancestors().nth(2).filter(|_| folder.ends_with("src/bin"));
    let file = root.map_or(folder.join("../.."), Into::into).join("testcases");
    Some(file.join(source.with_extension("yml").file_name()?)).filter(|file| file.is_file())
}

pub fn read(source: &Path) -> Result<Vec<Stored>> {
    let Some(file) = file_for(source) else { return Ok(Vec::new()) };
    let suite: Suite = yaml::read(&file)?;
    // Two and a half seconds are written `2s 500ms`.
    let time = |text: String| text.split_whitespace().map(units::parse_time).sum();
    let time_limit: Option<Duration> = (suite.timelimit.map(time).transpose())
        .map_err(|cause: String| Error::file(&file, format!("timelimit: {cause}")))?;
    let tolerance = suite.matching.get("Float").map(|float| {
        let bound = |key: &str| float[key].as_f64().unwrap_or(0.0);
        Tolerance { absolute: bound("absolute_error"), relative: bound("relative_error") }
    });
    let unheeded = match suite.matching.get("Checker") {
        _ if suite.kind == "Interactive" => Some(INTERACTIVE.into()),
        Some(_) => {
            Some("has a shell command for a checker, which is not run; give --checker".into())
        }
        None => None,
    };
    let samples = suite.cases.into_iter().flatten().map(|it| Sample::new(it.input, it.out));
    let folders = suite.extend.into_iter().flatten().filter_map(|extension| extension.path);
    Ok(vec![Stored {
        samples: samples.collect(),
        folders: folders
            .map(|path| files::parent(&file).join(path).components().collect())
            .collect(),
        time_limit,
        tolerance,
        unheeded,
        file,
        ..Stored::default()
    }])
}
