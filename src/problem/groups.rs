//! `[[groups]]` in `flipjudge.toml`.

use std::collections::HashSet;

use toml::Value;

use super::definition::Problem;
use super::toml_value::{strings, unknown_key};
use crate::model::score::{Aggregate, Group, Member, Scoring};
use crate::model::{PackageNote, pattern, suggestion, text};

const KEYS: [&str; 5] = ["name", "cases", "points", "scoring", "requires"];
const MAX_GROUPS: usize = 1000;
const MAX_POINTS: f64 = 1e9;

/// A group as settings give it, before its cases are known.
pub struct GroupRule {
    name: String,
    /// Names, folders or globs.
    cases: Vec<String>,
    points: f64,
    aggregate: Aggregate,
    requires: Vec<String>,
}

pub fn parse(groups: &Value) -> Result<Vec<GroupRule>, String> {
    let groups = groups.as_array().ok_or("write [[groups]] above each group's keys")?;
    if groups.len() > MAX_GROUPS {
        return Err(format!("there may be at most {MAX_GROUPS} groups"));
    }
    let numbered = |(number, it)| rule(it).map_err(|cause| format!("group {number}: {cause}"));
    (1..).zip(groups).map(numbered).collect()
}

fn rule(group: &Value) -> Result<GroupRule, String> {
    let table = group.as_table().ok_or("expected keys such as `name` and `points`")?;
    if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(unknown_key(key, &KEYS));
    }
    let texts = |key: &str| {
        let given = table.get(key).map_or(Some(Vec::new()), strings);
        given.ok_or(format!("`{key}` must be a string or a list of strings"))
    };
    let name = table.get("name").and_then(Value::as_str).ok_or("it needs a `name`, in quotes")?;
    let points = table.get("points").and_then(|points| points.to_string().parse().ok());
    let points = (points.filter(|points| (0.0..=MAX_POINTS).contains(points)))
        .ok_or("`points` must be a number from 0 to 1,000,000,000")?;
    let aggregate = match texts("scoring")?.join(" ").to_lowercase().as_str() {
        "" | "min" => Aggregate::Min,
        "sum" => Aggregate::Sum,
        "all" => Aggregate::AllOrNothing,
        other => return Err(format!("`scoring` is min, sum or all, not `{other}`")),
    };
    let mut cases = texts("cases")?;
    cases.iter().try_for_each(|glob| pattern::compile(glob).map(drop))?;
    if cases.is_empty() {
        cases.push(name.to_owned());
    }
    Ok(GroupRule { name: name.to_owned(), cases, points, aggregate, requires: texts("requires")? })
}

/// Gives the problem these groups of its cases.
pub fn resolve(rules: &[GroupRule], problem: &mut Problem) -> Result<(), String> {
    let names = || problem.cases.iter().map(|case| &*case.name);
    // Where every case is in `tests/`, a group's `small` can only mean `tests/small`.
    let folders: HashSet<_> = names().map(|case| case.split('/').next()).collect();
    let share_a_folder = folders.len() == 1;
    let (mut members, mut grouped) = (Vec::new(), HashSet::new());
    for GroupRule { name, cases, points, aggregate, requires } in rules {
        let mut chosen = HashSet::new();
        for glob in cases {
            let matches = pattern::matcher(glob.trim_end_matches('/'));
            let is_named = |case: &str| case == glob || pattern::with_parents(case).any(&matches);
            let mut picked: Vec<&str> = names().filter(|case| is_named(case)).collect();
            if picked.is_empty() && share_a_folder {
                let below = |case: &&str| case.split_once('/').is_some_and(|it| is_named(it.1));
                picked = names().filter(below).collect();
            }
            if picked.is_empty() {
                let hint = suggestion(glob, names());
                return Err(format!("in the group `{name}`, `{glob}` matches no case{hint}"));
            }
            chosen.extend(picked);
        }
        let cases: Vec<&str> = names().filter(|case| chosen.contains(case)).collect();
        let group = Group::of_cases(name, *aggregate, *points, &cases);
        members.push(Member::Group(Group { requires: requires.clone(), ..group }));
        grouped.extend(cases);
    }
    let left: Vec<String> =
        names().filter(|case| !grouped.contains(case)).map(Into::into).collect();
    if !left.is_empty() {
        problem.notes.push(PackageNote::CasesInNoGroup(text::some_of(left)).into());
    }
    problem.scoring.insert(Scoring::sum_of(members)).check()
}
