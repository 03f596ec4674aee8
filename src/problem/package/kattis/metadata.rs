//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::domjudge;
use super::package::{FILE, Kind, Package};
use crate::build::Additions;
use crate::model::{Error, Limits, PackageNote, Parsed, Result, units};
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

#[derive(Clone, Copy, Default, Deserialize)]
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
    let legacy = is_legacy(metadata.problem_format_version.as_deref()).map_err(bad)?;
    let words = |key: &str, value: &Option<Words>| {
        Words::list(value).ok_or_else(|| bad(format!("`{key}` must be a string or a list")))
    };
    let objective = metadata.scoring.or(metadata.grading).and_then(|given| given.objective);
    let limits = metadata.limits.unwrap_or_default();
    let domjudge = domjudge::Ini::read(root)?;
    let validator_flags = words("validator_flags", &metadata.validator_flags)?;
    let constants = constants(metadata.constants).map_err(bad)?;
    let mut kind = Kind::default();
    for (key, value) in [("type", &metadata.kind), ("validation", &metadata.validation)] {
        for word in words(key, value)? {
            add_word(&mut kind, key, &word, limits.validation_passes).map_err(bad)?;
        }
    }
    let package = Package {
        root,
        domjudge,
        legacy,
        kind,
        minimises: objective.as_deref() == Some("min"),
        validator_flags,
        additions: Additions { constants, ..Additions::default() },
        usual_options: Default::default(),
        listed_settings: Default::default(),
        ignored: Default::default(),
    };
    if words("languages", &metadata.languages)?.iter().any(|name| name != "all") {
        problem.notes.push(PackageNote::LanguagesNotEnforced.into());
    }
    set_limits(problem, &package, &path, limits)?;
    Ok(package)
}

fn is_legacy(version: Option<&str>) -> Parsed<bool> {
    match version.unwrap_or("legacy") {
        "legacy" | "legacy-icpc" => Ok(true),
        "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => Ok(false),
        other => {
            Err(format!("problem_format_version `{other}` is not known; legacy and 2025-09 are"))
        }
    }
}

/// Takes in one word of `type` or `validation`, which is the `key`.
fn add_word(kind: &mut Kind, key: &str, word: &str, passes: Option<u32>) -> Parsed<()> {
    match word.to_lowercase().as_str() {
        "pass-fail" | "default" => {}
        "custom" => kind.custom_validator = true,
        "interactive" => kind.interactive = true,
        "scoring" => kind.scored = true,
        "score" => (kind.scored, kind.validator_scores) = (true, true),
        "multi-pass" => kind.max_passes = Some(passes.unwrap_or(2)),
        "submit-answer" => return Err(format!("{word} problems are not supported")),
        _ => return Err(format!("`{word}` is not a known value of `{key}`")),
    }
    Ok(())
}

/// What `{{name}}`, `{{name.value}}` and `{{name.variant}}` stand for.
fn constants(given: Option<BTreeMap<String, Constant>>) -> Parsed<BTreeMap<String, String>> {
    let mut all = BTreeMap::new();
    for (name, constant) in given.into_iter().flatten() {
        let variants = match constant {
            Constant::Object(variants) => Vec::from_iter(variants),
            value => vec![("value".into(), value)],
        };
        for (key, value) in variants {
            let text = match value {
                Constant::String(text) => text,
                Constant::Number(number) => number.to_string(),
                _ => return Err(format!("the constant `{name}` must be a number or text")),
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
    let (rule, limit) = read_limits(problem, package.legacy, &keys)
        .map_err(|cause| Error::file(path, format!("limits.{cause}")))?;
    match limit.map_or_else(|| package.domjudge.time_limit(), |limit| Ok(Some(limit)))? {
        Some(limit) => problem.limits.time = limit,
        None => problem.package.time_rule = Some(rule),
    }
    Ok(())
}

/// Sets all but the time limit. Gives the rule for deriving that, and the limit if it is stated.
fn read_limits(
    problem: &mut Problem,
    legacy: bool,
    keys: &LimitKeys,
) -> Parsed<(TimeRule, Option<Duration>)> {
    let time = |key, it| units::time_from_seconds(it).map_err(|cause| format!("{key}: {cause}"));
    let size = |key, it| units::size_from_mebibytes(it).map_err(|cause| format!("{key}: {cause}"));
    let factor = |key, noun, it: f64| match it {
        1.0..=1000.0 => Ok(it),
        _ => Err(format!("{key}: a {noun} must be from 1 to 1000")),
    };
    // The defaults are the specification's "typical system defaults".
    problem.limits.memory = size("memory", keys.memory.unwrap_or(2048.0))?;
    problem.limits.output = size("output", keys.output.unwrap_or(8.0))?;
    problem.package.helper_limits = Some(Limits {
        time: time("validation_time", keys.validation_time.unwrap_or(60.0))?,
        memory: size("validation_memory", keys.validation_memory.unwrap_or(2048.0))?,
        output: size("validation_output", keys.validation_output.unwrap_or(8.0))?,
    });
    let (key, margin, multiplier) =
        if legacy { ("time_safety_margin", 2.0, 5.0) } else { ("time_limit_to_tle", 1.5, 2.0) };
    let Multipliers { ac_to_time_limit, time_limit_to_tle } =
        keys.time_multipliers.unwrap_or_default();
    let margin = time_limit_to_tle.or(keys.time_safety_margin).unwrap_or(margin);
    problem.package.too_slow_margin = Some(factor(key, "margin", margin)?);
    let multiplier = ac_to_time_limit.or(keys.time_multiplier).unwrap_or(multiplier);
    let multiplier = factor("time_multiplier", "multiplier", multiplier)?;
    let resolution = time("time_resolution", keys.time_resolution.unwrap_or(1.0))?;
    let limit = keys.time_limit.map(|given| time("time_limit", given)).transpose()?;
    Ok((TimeRule { cases: Vec::new(), multiplier, resolution }, limit))
}
