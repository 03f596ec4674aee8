//! `generators/generators.yaml`, in which BAPCtools lists a package's tests and how each is made.
//!
//! Tests get the names and seeds that BAPCtools gives them, so both tools make the same files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;
use serde_json::Value;
use sha2::{Digest, Sha512};

use super::node::Node;
use super::package::Package;
use crate::files;
use crate::model::{Data, Error, Order, Parsed, Result};
use crate::problem::package::yaml;

pub const FILE: &str = "generators/generators.yaml";
/// The top groups are numbered, and may include each other, in this order.
const ORDER: [&str; 6] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];
const MAX_TESTS: usize = 100_000;
const MAX_COUNT: usize = 1000;
/// A map with one of these keys is a test, and any other is a group. `input` is an old `generate`.
const KEYS_OF_A_TEST: [&str; 9] = [
    "generate",
    "copy",
    "in",
    "ans",
    "input",
    "count",
    "in.statement",
    "in.download",
    "interaction",
];

#[derive(Clone)]
pub enum Input {
    Given(Data),
    /// A generator's name and arguments, in which `{seed}` stands for each of `seeds` in turn.
    Generated {
        words: Vec<String>,
        seeds: Vec<u32>,
    },
    /// The list only mentions it, or it is only for the statement.
    Absent,
}

#[derive(Clone)]
pub struct Listed {
    /// Its path below `data/`, without an extension.
    pub name: String,
    pub input: Input,
    pub answer: Option<Data>,
    /// For a test of the output validator.
    pub output: Option<Data>,
    /// The path in the package of the program that answers it.
    pub solution: Option<String>,
    settings: Option<String>,
}

#[derive(Default)]
pub struct TestList {
    pub tests: Vec<Listed>,
    /// The files of each generator that has several, its main one first.
    pub generators: HashMap<String, Vec<String>>,
    /// The text of each group's and test's YAML file, by its path below `data/`.
    pub settings: HashMap<PathBuf, String>,
}

/// What a group passes on to everything in it.
#[derive(Clone, Default)]
struct Inherited {
    solution: Option<String>,
    salt: String,
    tries: u32,
}

struct Reader<'a> {
    package: &'a Package<'a>,
    list: TestList,
    /// Tests are numbered across the whole file, all with this many digits.
    width: usize,
    numbered: usize,
    /// The places in the list of the tests that each key stands for.
    keys: HashMap<String, std::ops::Range<usize>>,
}

fn text(value: &Value) -> Option<String> {
    let is_scalar = value.is_number() || value.is_boolean();
    value.as_str().map(Into::into).or(is_scalar.then(|| value.to_string()))
}

fn is_test(value: &Value) -> bool {
    !value.is_object() || KEYS_OF_A_TEST.iter().any(|key| value.get(key).is_some())
}

/// A group's members, and whether they are numbered, as they are if it gives them as a list.
fn members(group: &Value) -> (Vec<(&String, &Value)>, bool) {
    let maps = group["data"].as_array().map_or(std::slice::from_ref(&group["data"]), Vec::as_slice);
    (maps.iter().filter_map(Value::as_object).flatten().collect(), group["data"].is_array())
}

/// The values of `{count}`: `3` is 1 to 3, and a list or `4..=6` gives them outright.
fn counts(test: &Value) -> Parsed<Vec<i64>> {
    let range = |first: i64, last: i64| Some((first..=last).take(MAX_COUNT + 1).collect());
    let values: Option<Vec<i64>> = match &test["count"] {
        Value::Null => Some(vec![1]),
        Value::Array(items) => items.iter().map(Value::as_i64).collect(),
        Value::String(ends) => (ends.split_once("..="))
            .and_then(|(first, last)| range(first.parse().ok()?, last.parse().ok()?)),
        other => other.as_i64().and_then(|count| range(1, count)),
    };
    values.filter(|values| (1..=MAX_COUNT).contains(&values.len())).ok_or_else(|| {
        format!("`count` must give 1 to {MAX_COUNT} values, as 3, [2, 5] and 4..=6 do")
    })
}

fn count_numbered(group: &Value) -> usize {
    let (members, are_numbered) = members(group);
    let count = |(_, member): (_, &Value)| match is_test(member) {
        true if are_numbered => counts(member).map_or(0, |values| values.len()),
        true => 0,
        false => count_numbered(member),
    };
    members.into_iter().map(count).sum()
}

fn numbered(number: usize, width: usize, key: &str) -> String {
    if key.is_empty() { format!("{number:0width$}") } else { format!("{number:0width$}-{key}") }
}

fn seed_of(salt: &str, count: i64, command: &str) -> u32 {
    let index = if count == 1 { String::new() } else { format!(":{}", count.saturating_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{index}{}", command.trim()));
    hash.iter().fold(0, |low: u32, &byte| low << 8 | u32::from(byte)) % (1 << 31)
}

impl Inherited {
    fn refined(&self, own: &Value) -> Self {
        Self {
            solution: own.get("solution").map_or(self.solution.clone(), text),
            salt: text(&own["random_salt"]).unwrap_or(self.salt.clone()),
            tries: own["retries"].as_u64().map_or(self.tries, |tries| tries.min(100) as u32),
        }
    }
}

impl TestList {
    pub fn read(package: &Package) -> Result<Self> {
        let path = package.root.join(FILE);
        let root = yaml::read::<Option<Node>>(&path)?.map_or(Value::Null, Node::into_value);
        let width = count_numbered(&root).to_string().len();
        let (list, keys) = Default::default();
        let mut reader = Reader { package, list, width, numbered: 0, keys };
        for (name, paths) in root["generators"].as_object().into_iter().flatten() {
            let paths = paths.as_array().into_iter().flatten().filter_map(text);
            reader.list.generators.insert(name.clone(), paths.collect());
        }
        let read = reader.group(Path::new(""), &root, &Inherited::default());
        read.map(|()| reader.list).map_err(|cause| Error::file(path, cause))
    }
}

impl Reader<'_> {
    fn group(&mut self, folder: &Path, group: &Value, above: &Inherited) -> Parsed<()> {
        let inherited = above.refined(group);
        for file in
            ["testdata.yaml", "test_group.yaml"].into_iter().filter(|it| group[it].is_object())
        {
            self.list.settings.insert(folder.join(file), group[file].to_string());
        }
        let (mut members, are_numbered) = members(group);
        if folder.as_os_str().is_empty() {
            let rank = |key: &String| ORDER.iter().position(|it| it == key).unwrap_or(ORDER.len());
            members.order_by_key(|(key, _)| rank(key));
        }
        let width = members.iter().filter(|(_, it)| !is_test(it)).count().to_string().len();
        let mut groups = 0;
        for (key, member) in members {
            let first = self.list.tests.len();
            let at = |cause| format!("{}: {cause}", folder.join(key).display());
            if key.contains('/') || !files::stays_inside(key.as_ref()) {
                return Err(at("a test's or a group's name can't be a path".into()));
            } else if is_test(member) {
                self.tests(folder, key, member, are_numbered, &inherited).map_err(at)?;
            } else {
                groups += 1;
                let name = if are_numbered { numbered(groups, width, key) } else { key.clone() };
                self.group(&folder.join(name), member, &inherited)?;
            }
            self.keys.insert(key.clone(), first..self.list.tests.len());
        }
        for key in group["include"].as_array().into_iter().flatten().filter_map(text) {
            let unknown =
                || format!("{} includes `{key}`, which is not above it", folder.display());
            for place in self.keys.get(&key).cloned().ok_or_else(unknown)? {
                let test = self.list.tests[place].clone();
                let name = folder.join(files::name_of(test.name.as_ref())).display().to_string();
                self.add(Listed { name, ..test })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, test: Listed) -> Parsed<()> {
        if self.list.tests.len() == MAX_TESTS {
            return Err(format!("there may be at most {MAX_TESTS} tests"));
        }
        let file = PathBuf::from(format!("{}.yaml", test.name));
        self.list.settings.extend(test.settings.clone().map(|text| (file, text)));
        self.list.tests.push(test);
        Ok(())
    }

    /// Adds the tests of one entry, which with `count` are several.
    fn tests(
        &mut self,
        folder: &Path,
        key: &str,
        entry: &Value,
        is_numbered: bool,
        above: &Inherited,
    ) -> Parsed<()> {
        let values = counts(entry)?;
        let (least, most) = (values.iter().min().unwrap_or(&1), values.iter().max().unwrap_or(&1));
        let is_range = least.abs_diff(*most) == values.len() as u64 - 1;
        let width = if is_range { least.to_string().len().max(most.to_string().len()) } else { 0 };
        for &count in &values {
            self.numbered += usize::from(is_numbered);
            let mut name =
                if is_numbered { numbered(self.numbered, self.width, key) } else { key.into() };
            if !entry["count"].is_null() {
                name += &format!("-{count:0width$}");
            }
            let name = folder.join(name).display().to_string();
            self.add(self.test(name, entry, count, above.refined(entry))?)?;
        }
        Ok(())
    }

    fn test(&self, name: String, entry: &Value, count: i64, own: Inherited) -> Parsed<Listed> {
        let command = [entry, &entry["generate"], &entry["input"]].into_iter().find_map(text);
        let copied = command.as_deref().and_then(|it| it.strip_suffix(".in")).map(Into::into);
        let copied = text(&entry["copy"]).or(copied.filter(|it: &String| !it.contains(' ')));
        if let Some(path) = copied.as_ref().filter(|path| !files::stays_inside(path.as_ref())) {
            return Err(format!("`{path}` is outside generators/"));
        }
        let file = |end: &str| {
            let path = self.package.root.join(format!("generators/{}.{end}", copied.as_ref()?));
            path.is_file().then_some(path)
        };
        let given = |end: &str| match text(&entry[end]) {
            Some(text) if text.is_empty() || text.ends_with('\n') => Some(Data::Bytes(text.into())),
            Some(text) => Some(Data::Bytes((text + "\n").into())),
            None => file(end).map(Data::File),
        };
        let input = match (given("in"), &copied, command) {
            (Some(data), ..) => Input::Given(data),
            (None, Some(path), _) if !name.starts_with("sample") => {
                Input::Given(Data::File(self.package.root.join(format!("generators/{path}.in"))))
            }
            (None, None, Some(command)) => self.generated(command, count, &own)?,
            _ => Input::Absent,
        };
        let settings = entry["yaml"].is_object().then(|| entry["yaml"].to_string());
        let settings = settings.or_else(|| files::read_text(&file("yaml")?, yaml::MAX_BYTES).ok());
        let (answer, output, solution) = (given("ans"), given("out"), own.solution);
        Ok(Listed { name, input, answer, output, solution, settings })
    }

    fn generated(&self, command: String, count: i64, own: &Inherited) -> Parsed<Input> {
        static SEED: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
            Regex::new(r"(?-u)\{seed:[0-9]+\}").expect("the pattern is valid")
        });
        let command = self.package.fill(command).replace("{count}", &count.to_string());
        let seed = seed_of(&own.salt, count, &command);
        let plain = SEED.replace_all(command.as_bytes(), b"{seed}");
        let words = shlex::split(&String::from_utf8_lossy(&plain).replace("{name}", "testcase"));
        let words = words.filter(|words| !words.is_empty());
        Ok(Input::Generated {
            words: words.ok_or_else(|| format!("the command `{command}` can't be read"))?,
            seeds: (0..own.tries.max(1)).map(|retry| (seed + retry) % (1 << 31)).collect(),
        })
    }
}
