//! `submissions/`: the package's solvers, and what each must get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::package::{Package, is_header, language_name};
use crate::build::{ProgramSpec, asks_for_python2};
use crate::files;
use crate::model::score::{Bounds, ScoreDemand};
use crate::model::{
    Error, Expectation, Order, PackageNote, Parsed, Result, Verdict, distinct, pattern, suggestion,
    text,
};
use crate::problem::definition::{Entry, Problem};
use crate::problem::package::yaml;

const KEYS: [&str; 7] =
    ["permitted", "required", "message", "use_for_time_limit", "score", "language", "entrypoint"];

/// The format's four verdicts.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Demand {
    Ac,
    Wa,
    Tle,
    Rte,
}
use Demand::{Ac, Rte, Tle, Wa};

#[derive(Clone, PartialEq, Deserialize)]
#[serde(untagged)]
enum UseForLimit {
    Flag(bool),
    Bound(String),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`score` must be a number or a list of two")]
enum Score {
    Exactly(f64),
    Between([f64; 2]),
}

impl Score {
    fn bounds(self) -> Bounds {
        match self {
            Self::Exactly(score) => Bounds::exactly(score),
            Self::Between([least, most]) => Bounds { least: Some(least), most: Some(most) },
        }
    }
}

/// What `submissions.yaml` says for one glob of submissions, or within that for one of cases.
#[derive(Clone, Default, Deserialize)]
#[serde(expecting = "keys such as `permitted` and `required`, or a glob of cases with such keys")]
struct Rule {
    permitted: Option<Vec<Demand>>,
    required: Option<Vec<Demand>>,
    message: Option<String>,
    use_for_time_limit: Option<UseForLimit>,
    language: Option<String>,
    entrypoint: Option<String>,
    score: Option<Score>,
    #[serde(rename = "authors", alias = "author")]
    _authors: Option<IgnoredAny>,
    #[serde(rename = "model_solution")]
    _model_solution: Option<IgnoredAny>,
    #[serde(flatten)]
    by_cases: BTreeMap<String, serde_json::Value>,
}

/// What a folder's name demands.
fn folder_rule(folder: &str, legacy: bool) -> Option<Rule> {
    let (permitted, required): (&[Demand], &[Demand]) = match folder {
        "accepted" => (&[Ac], &[]),
        "wrong_answer" => (&[Ac, Wa], &[Wa]),
        "time_limit_exceeded" if legacy => (&[Ac, Wa, Tle], &[Tle]),
        "time_limit_exceeded" => (&[Ac, Tle], &[Tle]),
        "run_time_error" if legacy => (&[Ac, Wa, Tle, Rte], &[Rte]),
        "run_time_error" => (&[Ac, Rte], &[Rte]),
        "rejected" => (&[Ac, Wa, Tle, Rte], &[Wa, Tle, Rte]),
        "brute_force" => (&[Ac, Tle, Rte], &[Tle, Rte]),
        _ => return None,
    };
    Some(Rule {
        permitted: Some(permitted.to_vec()),
        required: Some(required.to_vec()),
        use_for_time_limit: legacy
            .then_some(UseForLimit::Flag(matches!(folder, "accepted" | "time_limit_exceeded"))),
        ..Rule::default()
    })
}

/// The format has no MLE or OLE. Its judges count the first as a crash, and the second as either a
/// crash or a wrong answer.
fn verdicts(demands: &[Demand]) -> Vec<Verdict> {
    let each = demands.iter().flat_map(|demand| -> &[Verdict] {
        match demand {
            Ac => &[Verdict::Ac],
            Wa => &[Verdict::Wa, Verdict::Ole],
            Tle => &[Verdict::Tle],
            Rte => &[Verdict::Re, Verdict::Mle, Verdict::Ole],
        }
    });
    distinct(each.copied())
}

fn libraries(code: &str) -> &'static [&'static str] {
    match code {
        "cgmp" => &["-lgmp"],
        "cppgmp" => &["-lgmpxx", "-lgmp"],
        _ => &[],
    }
}

/// The format has no folder for these, but DOMjudge's packages and others do.
fn is_meant_not_to_compile(submission: &str) -> bool {
    const FOLDERS: [&str; 4] =
        ["compile_error/", "compiler_error/", "compilation_error/", "does_not_compile/"];
    FOLDERS.iter().any(|folder| submission.starts_with(folder))
}

impl Rule {
    fn apply(&self, cases: Option<&str>, entry: &mut Entry) {
        let bound = |name: &str| self.use_for_time_limit == Some(UseForLimit::Bound(name.into()));
        let mut permitted = self.permitted.clone().unwrap_or_else(|| vec![Ac, Wa, Tle, Rte]);
        permitted.retain(|&demand| demand != Tle || !bound("lower"));
        let required =
            if bound("upper") { &[Tle] } else { self.required.as_deref().unwrap_or_default() };
        let expected = Expectation {
            cases: cases.map(str::to_owned),
            permitted: verdicts(&permitted),
            required: verdicts(required),
            message: self.message.clone().filter(|message| !message.is_empty()),
            score: self.score.map(Score::bounds).map(ScoreDemand::Within),
        };
        let is_opted_out = self.use_for_time_limit == Some(UseForLimit::Flag(false));
        if required == [Tle] && !is_opted_out {
            entry.too_slow_on.push(expected.clone());
        }
        if !permitted.contains(&Tle) && !is_opted_out {
            entry.timed_on.push(expected.clone());
        }
        entry.expected.push(expected);
        if let Some(code) = &self.language {
            entry.spec.language = Some(language_name(code));
            entry.spec.flags = libraries(code).iter().map(ToString::to_string).collect();
        }
        entry.spec.entry = self.entrypoint.clone().or(entry.spec.entry.take());
    }

    /// The rules for globs of cases. Any key that is not known is taken for one.
    fn for_cases(&self, problem: &Problem) -> Parsed<Vec<(String, Self)>> {
        let parse = |(glob, value): (&String, &serde_json::Value)| {
            let unknown = |key: &str| {
                let hint = suggestion(key, KEYS);
                format!("`{key}` is no known key, case or group{hint}")
            };
            pattern::compile(glob)?;
            if !problem.cases.iter().any(|case| pattern::matches_path(glob, &case.name)) {
                return Err(unknown(glob));
            }
            let rule = Self::deserialize(value).map_err(|error| format!("`{glob}`: {error}"))?;
            if let (Some(_), Some(scoring)) = (rule.score, &problem.scoring) {
                let is_named = pattern::matcher(glob);
                if !scoring.groups()[1..].iter().any(|group| is_named(&group.name)) {
                    return Err(format!("`{glob}` is no group, so it has no `score`"));
                }
            }
            rule.by_cases.keys().next().map_or(Ok(()), |key| Err(unknown(key)))?;
            Ok((glob.clone(), rule))
        };
        self.by_cases.iter().map(parse).collect()
    }
}

pub fn read(problem: &mut Problem, package: &Package) -> Result<()> {
    let path = package.root.join("submissions/submissions.yaml");
    let folders = package.entries("submissions")?.into_iter().filter(|path| path.is_dir());
    let folders = Vec::from_iter(folders.map(|path| files::name_of(&path)));
    let rules = read_rules(&path, &folders, package.legacy)?;
    let mut entries = Vec::new();
    for folder in &folders {
        for program in package.programs_in(Path::new("submissions").join(folder))? {
            let place = package.root.join(&program.name);
            let mut spec = package.submission(place.clone());
            if package.legacy && asks_for_python2(&place) {
                spec.language = Some("python2".into());
            }
            spec.name = format!("{folder}/{}", files::name_of(&place));
            note_data_files(problem, &spec.name, package.files_of(&place)?);
            entries.push(Entry::new(spec));
        }
    }
    for (glob, rule) in &rules {
        let bad = |cause| Error::file(&path, format!("under `{glob}`: {cause}"));
        pattern::compile(glob).map_err(bad)?;
        let for_cases = rule.for_cases(problem).map_err(bad)?;
        let mut matched = folders.contains(glob);
        for entry in entries.iter_mut().filter(|it| pattern::matches_path(glob, &it.spec.name)) {
            matched = true;
            rule.apply(None, entry);
            for_cases.iter().for_each(|(cases, rule)| rule.apply(Some(cases), entry));
        }
        if !matched {
            problem.notes.push(PackageNote::GlobMatchesNothing(glob.clone()).into());
        }
        let has_score = rule.score.is_some() || for_cases.iter().any(|it| it.1.score.is_some());
        if has_score && problem.scoring.is_none() {
            problem.notes.push(PackageNote::ScoreNotChecked(glob.clone()).into());
        }
    }
    entries.iter_mut().for_each(|entry| add_unwritten_demands(problem, entry));
    entries.order_by_key(|entry| !entry.spec.name.starts_with("accepted/"));
    problem.helpers.reference = quickest_accepted(problem, &entries);
    problem.solvers = entries;
    Ok(())
}

/// By glob. A rule under a folder's bare name replaces that folder's defaults, key by key.
fn read_rules(path: &Path, folders: &[String], legacy: bool) -> Result<BTreeMap<String, Rule>> {
    let mut rules = BTreeMap::<String, Rule>::new();
    if path.is_file() {
        let given: BTreeMap<String, Option<Rule>> = yaml::read(path)?;
        rules.extend(given.into_iter().filter_map(|(glob, rule)| Some((glob, rule?))));
    }
    for (folder, usual) in folders.iter().filter_map(|it| Some((it, folder_rule(it, legacy)?))) {
        let rule = rules.entry(folder.clone()).or_default();
        rule.permitted = rule.permitted.take().or(usual.permitted);
        rule.required = rule.required.take().or(usual.required);
        rule.use_for_time_limit = rule.use_for_time_limit.take().or(usual.use_for_time_limit);
    }
    Ok(rules)
}

/// For the folders that no rule can describe, and for a submission that no rule matches.
fn add_unwritten_demands(problem: &mut Problem, entry: &mut Entry) {
    if is_meant_not_to_compile(&entry.spec.name) {
        (entry.expected, entry.timed_on) = (vec![Expectation::of(&[Verdict::Ce])], Vec::new());
    } else if entry.spec.name.starts_with("partially_accepted/") && problem.scoring.is_some() {
        let score = Some(ScoreDemand::Partial);
        entry.expected.push(Expectation { score, ..Expectation::anything() });
    } else if entry.expected.is_empty() {
        problem.notes.push(PackageNote::NothingDemanded(entry.spec.name.clone()).into());
        let permitted = [verdicts(&[Ac, Wa, Tle, Rte]), vec![Verdict::Ce]].concat();
        entry.expected.push(Expectation { permitted, ..Expectation::default() });
    }
}

fn note_data_files(problem: &mut Problem, name: &str, mut paths: Vec<PathBuf>) {
    let has_source = paths.iter().any(|path| problem.languages.of(path).is_some());
    paths.retain(|path| {
        problem.languages.of(path).is_none() && !is_header(path) && files::extension(path) != "md"
    });
    if has_source && !paths.is_empty() {
        let files = text::some_of(paths.iter().map(|path| files::name_of(path)));
        problem.notes.push(PackageNote::DataFilesLeftOut { submission: name.into(), files }.into());
    }
}

/// An accepted submission that this machine can run, by preference one that is compiled.
fn quickest_accepted(problem: &Problem, entries: &[Entry]) -> Option<ProgramSpec> {
    let accepted = entries.iter().filter(|entry| entry.spec.name.starts_with("accepted/"));
    let runnable = accepted.filter_map(|entry| {
        Some((&entry.spec, entry.spec.installed_language(&problem.languages)?))
    });
    runnable
        .min_by_key(|(_, language)| !matches!(&*language.name, "c" | "cpp" | "rust"))
        .map(|(spec, _)| spec.clone())
}
