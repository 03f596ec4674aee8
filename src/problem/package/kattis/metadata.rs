//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::domjudge;
use super::package::{FILE, Package};
use crate::build::Additions;
use crate::model::units::{self, MIB};
use crate::model::{Error, Limits, PackageNote, Result};
use crate::problem::definition::{Problem, TimeRule};
use crate::problem::package::yaml::{self, Others, Words};

#[derive(Default, Deserialize)]
struct Metadata {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Words>,
    validation: Option<Words>,
    validator_flags: Option<Words>,
    limits: Option<LimitKeys>,
    languages: Option<Words>,
    constants: Option<BTreeMap<String, Constant>>,
    scoring: Option<Objective>,
    grading: Option<Objective>,
    #[serde(flatten)]
    others: Others,
}

/// A value, or a map of it and its variants.
type Constant = serde_json::Value;

#[derive(Deserialize)]
struct Objective {
    objective: Option<String>,
}

#[derive(Default, Deserialize)]
struct LimitKeys {
    time_safety_margin: Option<f64>,
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
    validation_passes: Option<u32>,
    #[serde(flatten)]
    others: Others,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

const KEYS: [&str; 6] =
    ["problem_format_version", "type", "validation", "validator_flags", "limits", "constants"];
const HARMLESS_KEYS: [&str; 12] = [
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "allow_file_writing",
];
const LIMIT_KEYS: [&str; 8] = [
    "time_safety_margin",
    "time_limit",
    "time_resolution",
    "time_multiplier",
    "time_multipliers",
    "memory",
    "output",
    "validation_time",
];
const UNENFORCED_LIMITS: [&str; 3] = ["code", "compilation_time", "compilation_memory"];

pub fn read<'a>(problem: &mut Problem, root: &'a Path) -> Result<Package<'a>> {
    let path = root.join(FILE);
    let bad = |cause: String| Error::file(&path, cause);
    let metadata: Metadata = yaml::read(&path)?;
    yaml::check_keys(&path, &metadata.others, &KEYS, &HARMLESS_KEYS, &mut problem.notes)?;
    let legacy = match metadata.problem_format_version.as_deref().unwrap_or("legacy") {
        "legacy" | "legacy-icpc" => true,
        "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => false,
        other => {
            return Err(bad(format!(
                "problem_format_version `{other}` is not known; legacy and 2025-09 are"
            )));
        }
    };
    let words = |key: &str, value: &Option<Words>| match value.as_ref().map(Words::plain) {
        Some(None) => Err(bad(format!("`{key}` must be a string or a list"))),
        plain => Ok(plain.flatten().unwrap_or_default().to_vec()),
    };
    let objective = metadata.scoring.or(metadata.grading).and_then(|given| given.objective);
    let limits = metadata.limits.unwrap_or_default();
    let mut package = Package {
        root,
        domjudge: domjudge::Ini::read(root)?,
        legacy,
        custom_validator: false,
        interactive: false,
        scored: false,
        validator_scores: false,
        minimises: objective.as_deref() == Some("min"),
        validator_flags: words("validator_flags", &metadata.validator_flags)?,
        max_passes: None,
        additions: Additions {
            constants: constants(&path, metadata.constants)?,
            ..Additions::default()
        },
        usual_options: Default::default(),
        listed_settings: Default::default(),
        ignored: Default::default(),
    };
    for (key, value) in [("type", &metadata.kind), ("validation", &metadata.validation)] {
        for word in words(key, value)? {
            match word.to_lowercase().as_str() {
                "pass-fail" | "default" => {}
                "custom" => package.custom_validator = true,
                "interactive" => package.interactive = true,
                "scoring" => package.scored = true,
                "score" => (package.scored, package.validator_scores) = (true, true),
                "multi-pass" => package.max_passes = Some(limits.validation_passes.unwrap_or(2)),
                "submit-answer" => {
                    return Err(bad(format!("{word} problems are not supported")));
                }
                _ => return Err(bad(format!("`{word}` is not a known value of `{key}`"))),
            }
        }
    }
    if words("languages", &metadata.languages)?.iter().any(|name| name != "all") {
        problem.notes.push(PackageNote::LanguagesNotEnforced.into());
    }
    set_limits(problem, &package, &path, limits)?;
    Ok(package)
}

/// What `{{name}}`, `{{name.value}}` and `{{name.variant}}` stand for.
fn constants(
    path: &Path,
    given: Option<BTreeMap<String, Constant>>,
) -> Result<BTreeMap<String, String>> {
    let mut all = BTreeMap::new();
    for (name, constant) in given.into_iter().flatten() {
        let variants = constant.as_object().cloned();
        for (key, value) in
            variants.unwrap_or_else(|| [("value".into(), constant)].into_iter().collect())
        {
            let text = match value {
                Constant::String(text) => text,
                Constant::Number(number) => number.to_string(),
                _ => {
                    return Err(Error::file(
                        path,
                        format!("the constant `{name}` must be a number or text"),
                    ));
                }
            };
            all.extend((key == "value").then(|| (name.clone(), text.clone())));
            all.insert(format!("{name}.{key}"), text);
        }
    }
    Ok(all)
}

fn set_limits(
    problem: &mut Problem,
    package: &Package,
    path: &Path,
    keys: LimitKeys,
) -> Result<()> {
    yaml::check_keys(path, &keys.others, &LIMIT_KEYS, &UNENFORCED_LIMITS, &mut problem.notes)?;
    let unenforced: Vec<&str> =
        UNENFORCED_LIMITS.into_iter().filter(|key| keys.others.contains_key(*key)).collect();
    if !unenforced.is_empty() {
        problem.notes.push(PackageNote::LimitsNotEnforced(unenforced.join(", ")).into());
    }
    let bad = |key: &str, cause: String| Error::file(path, format!("limits.{key}: {cause}"));
    let time =
        |key, seconds: f64| units::time_from_seconds(seconds).map_err(|cause| bad(key, cause));
    // The defaults are the specification's "typical system defaults".
    let size = |key, mebibytes: Option<f64>, default: u64| {
        mebibytes
            .map_or(Ok(default * MIB), units::size_from_mebibytes)
            .map_err(|cause| bad(key, cause))
    };
    problem.limits.memory = size("memory", keys.memory, 2048)?;
    problem.limits.output = size("output", keys.output, 8)?;
    problem.package.helper_limits = Some(Limits {
        time: time("validation_time", keys.validation_time.unwrap_or(60.0))?,
        memory: size("validation_memory", keys.validation_memory, 2048)?,
        output: size("validation_output", keys.validation_output, 8)?,
    });

    let margin = keys.time_multipliers.as_ref().and_then(|given| given.time_limit_to_tle);
    let margin =
        margin.or(keys.time_safety_margin).unwrap_or(if package.legacy { 2.0 } else { 1.5 });
    if !(1.0..=1000.0).contains(&margin) {
        let key = if package.legacy { "time_safety_margin" } else { "time_limit_to_tle" };
        return Err(bad(key, "a margin must be from 1 to 1000".into()));
    }
    problem.package.too_slow_margin = Some(margin);
    let multiplier =
        keys.time_multipliers.and_then(|given| given.ac_to_time_limit).or(keys.time_multiplier);
    let multiplier = multiplier.unwrap_or(if package.legacy { 5.0 } else { 2.0 });
    if !(1.0..=1000.0).contains(&multiplier) {
        return Err(bad("time_multiplier", "a multiplier must be from 1 to 1000".into()));
    }
    let resolution = time("time_resolution", keys.time_resolution.unwrap_or(1.0))?;
    match keys.time_limit.map_or_else(
        || package.domjudge.time_limit(),
        |given| time("time_limit", given).map(Some),
    )? {
        Some(limit) => problem.limits.time = limit,
        None => {
            problem.package.time_rule = Some(TimeRule { cases: Vec::new(), multiplier, resolution })
        }
    }
    Ok(())
}
