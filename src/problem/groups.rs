//! `[[groups]]` in `flipjudge.toml`.

use toml::Value;

use super::draft::Draft;
use super::group_rule::GroupRule;
use super::toml_value::{strings, unknown_key};
use crate::model::pattern;
use crate::model::score::Aggregate;

const KEYS: [&str; 5] = ["name", "cases", "points", "scoring", "requires"];
const MAX_GROUPS: usize = 1000;
const MAX_POINTS: f64 = 1e9;

pub fn apply(draft: &mut Draft, groups: &Value) -> Result<(), String> {
    let groups = groups.as_array().ok_or("write [[groups]] above each group's keys")?;
    if groups.len() > MAX_GROUPS {
        return Err(format!("there may be at most {MAX_GROUPS} groups"));
    }
    let numbered = (1..).zip(groups);
    draft.groups = numbered
        .map(|(number, group)| rule(group).map_err(|cause| format!("group {number}: {cause}")))
        .collect::<Result<_, _>>()?;
    Ok(())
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
