//! What a case inherits from its groups' YAML files and its own.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::package::{FILE, Package};
use super::scoring;
use crate::files;
use crate::model::{
    CaseOptions, Comparison, Error, Layout, Note, Parsed, Result, Tolerance, suggestion,
};
use crate::problem::package::yaml::{self, Others, Words};

/// What `testdata.yaml`, `test_group.yaml` or `CASE.yaml` says.
#[derive(Clone, Default, Deserialize)]
struct Settings {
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

pub struct Reader<'a> {
    package: &'a Package<'a>,
    pub notes: Vec<Note>,
    groups: HashMap<PathBuf, Level>,
}

impl<'a> Reader<'a> {
    /// `notes` are those so far, to which it adds.
    pub fn new(package: &'a Package, notes: Vec<Note>) -> Result<Self> {
        let top = Settings::default();
        let bad = |cause| Error::file(package.root.join(FILE), cause);
        let options = top.options(package, &package.usual_options).map_err(bad)?;
        let groups = HashMap::from([(package.root.to_owned(), (top, options))]);
        Ok(Self { package, notes, groups })
    }

    /// The options of a case, by its name below `data/`.
    pub fn of_case(&mut self, name: &str) -> Result<Arc<CaseOptions>> {
        let file = self.package.root.join(format!("data/{name}.yaml"));
        let level = self.group(files::parent(&file))?;
        Ok(self.refine(level, &file)?.1)
    }

    /// The options of a case that the package does not have. They are those of `secret`, and its
    /// input is valid if it would be in any group there.
    pub fn of_new_cases(&mut self, groups: &[&str]) -> Result<Arc<CaseOptions>> {
        let data = self.package.root.join("data");
        let (settings, mut options) = self.group(&data.join("secret"))?;
        let mut sets = options.validator_args.clone();
        sets.retain(|_| settings.input_validator_args.is_some());
        // The last group mostly has the widest limits.
        for group in groups.iter().rev() {
            let own = self.group(&data.join(group))?.1.validator_args.clone();
            sets.extend(Vec::from_iter(own.into_iter().filter(|set| !sets.contains(set))));
        }
        Arc::make_mut(&mut options).validator_args = sets;
        Ok(options)
    }

    fn group(&mut self, folder: &Path) -> Result<Level> {
        if let Some(level) = self.groups.get(folder) {
            return Ok(level.clone());
        }
        let mut level = self.group(files::parent(folder))?;
        let name = folder.strip_prefix(self.package.root.join("data")).unwrap_or(folder);
        Arc::make_mut(&mut level.1).group = name.display().to_string();
        for name in ["testdata.yaml", "test_group.yaml"] {
            level = self.refine(level, &folder.join(name))?;
        }
        self.groups.insert(folder.to_owned(), level.clone());
        Ok(level)
    }

    /// Lays the file at `path`, if there is one, over what is inherited, key by key.
    fn refine(&mut self, inherited: Level, path: &Path) -> Result<Level> {
        let Some(own) = self.package.read_settings::<Settings>(path)? else { return Ok(inherited) };
        let significant = [&KEYS[..], &scoring::KEYS].concat();
        yaml::check_keys(path, &own.others, &significant, &HARMLESS_KEYS, &mut self.notes)?;
        let settings = Settings {
            args: own.args.or(inherited.0.args),
            output_validator_args: own.output_validator_args.or(inherited.0.output_validator_args),
            input_validator_args: own.input_validator_args.or(inherited.0.input_validator_args),
            others: Others::new(),
        };
        let options = settings.options(self.package, &inherited.1);
        Ok((settings, options.map_err(|cause| Error::file(path, cause))?))
    }
}

impl Settings {
    fn options(&self, package: &Package, inherited: &CaseOptions) -> Parsed<Arc<CaseOptions>> {
        let by_name = "arguments for one output validator by name are not supported";
        let plain = |words| Words::list(words).ok_or(by_name);
        let checker_args =
            [package.validator_flags.clone(), plain(&self.output_validator_args)?].concat();
        let custom = package.has_validator();
        let comparison = if custom { None } else { Some(default_validator(&checker_args)?) };
        let solver_args = plain(&self.args)?;
        let mut by_validator = self.validator_args();
        by_validator.values_mut().for_each(|own| own.extend_from_slice(&solver_args));
        let (validator_args, rest) = (vec![by_validator], inherited.clone());
        Ok(Arc::new(CaseOptions { solver_args, checker_args, comparison, validator_args, ..rest }))
    }

    fn validator_args(&self) -> BTreeMap<String, Vec<String>> {
        let words =
            |words: Option<&Words>| words.and_then(Words::plain).unwrap_or_default().to_vec();
        let for_all = words(self.input_validator_args.as_ref());
        let mut by_name = BTreeMap::from([(CaseOptions::ANY_VALIDATOR.to_owned(), for_all)]);
        if let Some(Words::ByName(map)) = &self.input_validator_args {
            match map.get("name").and_then(Words::plain) {
                Some([named]) => by_name.extend([(named.clone(), words(map.get("flags")))]),
                _ => by_name.extend(map.iter().map(|(name, own)| (name.clone(), words(Some(own))))),
            }
        }
        by_name
    }
}

/// The comparison that the format's default validator makes with these flags.
fn default_validator(flags: &[String]) -> Parsed<Comparison> {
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
                let number = flags.next().ok_or_else(|| format!("`{name}` needs a number"))?;
                let bound = Tolerance::parse_bound(number)?;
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
                let hint = suggestion(flag, FLAGS);
                return Err(format!("the default validator has no flag `{flag}`{hint}"));
            }
        }
    }
    Ok(how)
}
