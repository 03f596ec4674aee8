//! `data/`: the cases, and the settings that each inherits from its groups.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::package::{FILE, Package};
use super::scoring;
use crate::files;
use crate::model::score::Marking;
use crate::model::{
    CaseOptions, Comparison, Data, Error, Layout, Note, PackageNote, Result, Tolerance, suggestion,
    text,
};
use crate::problem::definition::Problem;
use crate::problem::discover::{self, Listing};
use crate::problem::package::yaml::{self, Others, Words};

/// What `testdata.yaml`, `test_group.yaml` or `CASE.yaml` says.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Words>,
    #[serde(flatten)]
    others: Others,
}

const KEYS: [&str; 5] = [
    "args",
    "output_validator_args",
    "output_validator_flags",
    "input_validator_args",
    "input_validator_flags",
];
const HARMLESS_KEYS: [&str; 7] = [
    "static_validation_score",
    "static_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
];

/// A group's or a case's settings, and the options that they come to.
type Level = (Settings, Arc<CaseOptions>);

struct Reader<'a> {
    package: &'a Package<'a>,
    notes: &'a mut Vec<Note>,
    groups: HashMap<PathBuf, Level>,
}

/// Adds the cases, and gives the settings of `secret`, which a generated case is judged by.
pub fn read(problem: &mut Problem, package: &Package) -> Result<Settings> {
    let data = package.root.join("data");
    let top = Settings::default();
    let options =
        top.options(package).map_err(|cause| Error::file(package.root.join(FILE), cause))?;
    let groups = HashMap::from([(package.root.to_owned(), (top, options))]);
    let mut reader = Reader { package, notes: &mut problem.notes, groups };
    let mut unused = Vec::new();
    for group in ["sample", "secret"].into_iter().filter(|group| data.join(group).is_dir()) {
        let listing = Listing::of(&data.join(group), true)?;
        let (inputs, rest): (Vec<&PathBuf>, Vec<&PathBuf>) =
            listing.files().partition(|path| files::extension(path) == "in");
        // A sample's `.out` is for the statement only.
        let answer_to = |input: &Path| {
            let answers = ["ans", "ANS"].map(|end| input.with_extension(end));
            answers.into_iter().find(|path| path.symlink_metadata().is_ok())
        };
        let pairs = Vec::from_iter(inputs.iter().map(|&input| (input.clone(), answer_to(input))));
        let answers: HashSet<&PathBuf> = pairs.iter().flat_map(|(_, answer)| answer).collect();
        let is_unused = |path: &&PathBuf| !answers.contains(path) && !is_auxiliary(path);
        unused.extend(rest.into_iter().filter(is_unused).filter(|it| package.admits(it)).cloned());
        let mut cases = listing.named(pairs);
        // The format's order, in which 10 comes before 2, decides which failure is the first.
        cases.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
        for mut case in cases {
            let Data::File(input) = &case.input else { continue };
            if !package.admits(input) {
                continue;
            }
            let extra = input.with_extension("files");
            if extra.exists() {
                return Err(Error::file(
                    extra,
                    "a case's extra files are not supported, and it can't be judged without them",
                ));
            }
            if case.answer.is_none() && !package.interactive {
                return Err(Error::file(input, "has no .ans file beside it"));
            }
            let level = reader.group(files::parent(input))?;
            case.options = reader.refine(level, &input.with_extension("yaml"))?.1;
            case.name = format!("{group}/{}", case.name);
            problem.cases.push(Arc::new(case));
        }
    }
    if !problem.cases.iter().any(|case| case.name.starts_with("secret/")) {
        let generators = package.root.join("generators/generators.yaml");
        if generators.exists() && problem.cases.is_empty() {
            return Err(Error::file(generators, "is not supported; generate the cases first"));
        }
        reader.notes.extend(generators.exists().then(|| PackageNote::GeneratorsNotRun.into()));
        reader.notes.push(PackageNote::NoSecretCases.into());
    }
    let is_known = |name: &str| {
        ["sample", "secret", "testdata.yaml", "test_group.yaml"].contains(&name)
            || discover::UNJUDGED.contains(&name)
    };
    unused.extend(
        package.entries("data")?.into_iter().filter(|path| !is_known(&files::name_of(path))),
    );
    let (settings, options) = reader.group(&data.join("secret"))?;
    if !unused.is_empty() {
        unused.sort_unstable();
        let names =
            unused.iter().map(|path| files::shown(path.strip_prefix(package.root).unwrap_or(path)));
        problem.notes.push(PackageNote::OutsideGroups(text::some_of(names)).into());
    }
    problem.case_options = options;
    Ok(settings)
}

/// Whether the format lets this file lie among the cases without being an input or an answer.
fn is_auxiliary(path: &Path) -> bool {
    const ENDINGS: &str =
        "yaml out hint desc interaction statement download md png jpg jpeg svg pdf";
    ENDINGS.split(' ').any(|ending| ending == files::extension(path))
}

impl Reader<'_> {
    fn group(&mut self, folder: &Path) -> Result<Level> {
        if let Some(level) = self.groups.get(folder) {
            return Ok(level.clone());
        }
        let mut level = self.group(files::parent(folder))?;
        for name in ["testdata.yaml", "test_group.yaml"] {
            level = self.refine(level, &folder.join(name))?;
        }
        self.groups.insert(folder.to_owned(), level.clone());
        Ok(level)
    }

    /// Lays the file at `path`, if there is one, over what is inherited, key by key.
    fn refine(&mut self, inherited: Level, path: &Path) -> Result<Level> {
        if !path.is_file() {
            return Ok(inherited);
        }
        self.package.refuse_templates(path)?;
        let own: Settings = yaml::read(path)?;
        let significant = [&KEYS[..], &scoring::KEYS].concat();
        yaml::check_keys(path, &own.others, &significant, &HARMLESS_KEYS, self.notes)?;
        let settings = Settings {
            args: own.args.or(inherited.0.args),
            output_validator_args: own.output_validator_args.or(inherited.0.output_validator_args),
            input_validator_args: own.input_validator_args.or(inherited.0.input_validator_args),
            others: Others::new(),
        };
        let options = settings.options(self.package).map_err(|cause| Error::file(path, cause))?;
        Ok((settings, options))
    }
}

impl Settings {
    fn options(&self, package: &Package) -> std::result::Result<Arc<CaseOptions>, String> {
        let plain = |words: &Option<Words>| match words.as_ref().map(Words::plain) {
            Some(None) => {
                Err("arguments for one output validator by name are not supported".to_owned())
            }
            plain => Ok(plain.flatten().unwrap_or_default().to_vec()),
        };
        let checker_args =
            [package.validator_flags.clone(), plain(&self.output_validator_args)?].concat();
        let custom = package.custom_validator || package.interactive;
        let comparison = if custom { None } else { Some(default_validator(&checker_args)?) };
        Ok(Arc::new(CaseOptions {
            solver_args: plain(&self.args)?,
            checker_args,
            comparison,
            stderr_is_output: !package.legacy,
            marking: Marking::Ignored,
            ..CaseOptions::default()
        }))
    }

    /// `name` is the validator's file or folder.
    pub fn arguments_for_input_validator(&self, name: &str) -> Vec<String> {
        let names = [name, name.rsplit_once('.').map_or(name, |(stem, _)| stem)];
        let own = match &self.input_validator_args {
            Some(Words::ByName(map)) => match map.get("name").and_then(Words::plain) {
                Some([named]) => map.get("flags").filter(|_| names.contains(&named.as_str())),
                _ => names.iter().find_map(|name| map.get(*name)),
            },
            all => all.as_ref(),
        };
        [own, self.args.as_ref()]
            .into_iter()
            .flatten()
            .filter_map(Words::plain)
            .flatten()
            .cloned()
            .collect()
    }
}

/// The comparison that the format's default validator makes with these flags.
fn default_validator(flags: &[String]) -> std::result::Result<Comparison, String> {
    const FLAGS: [&str; 5] = [
        "case_sensitive",
        "space_change_sensitive",
        "float_absolute_tolerance",
        "float_relative_tolerance",
        "float_tolerance",
    ];
    let mut how = Comparison { ignore_case: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => how.ignore_case = false,
            "space_change_sensitive" => how.layout = Layout::Exact,
            name if FLAGS.contains(&name) => {
                let bound = Tolerance::parse_bound(
                    flags.next().ok_or_else(|| format!("`{name}` needs a number"))?,
                )?;
                let tolerance =
                    how.tolerance.get_or_insert(Tolerance { absolute: 0.0, relative: 0.0 });
                if name != "float_relative_tolerance" {
                    tolerance.absolute = bound;
                }
                if name != "float_absolute_tolerance" {
                    tolerance.relative = bound;
                }
            }
            _ => {
                return Err(format!(
                    "the default validator has no flag `{flag}`{}",
                    suggestion(flag, FLAGS)
                ));
            }
        }
    }
    Ok(how)
}
