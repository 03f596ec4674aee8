//! A task's subtasks, from `gen/GEN` or from the score type that overrides it.

use regex::bytes::Regex;
use serde_json::Value;

use super::test_list::Subtask;
use crate::model::score::{Aggregate, Group, Member, Scoring};

pub fn by_case(cases: &[&str], points_each: f64) -> Scoring {
    Scoring::sum_of(cases.iter().map(|case| Member::case(case, points_each)).collect())
}

/// The subtasks have as many tests in all as there are cases.
pub fn of_subtasks(
    subtasks: &[Subtask],
    aggregate: Aggregate,
    mut cases: &[&str],
) -> Result<Scoring, String> {
    let group = |subtask: &Subtask| {
        let own = cases.split_off(..subtask.tests).unwrap_or_default();
        let group = Group::of_cases(&subtask.name, aggregate, subtask.points, own);
        Member::Group(Group { requires: subtask.requires.clone(), ..group })
    };
    let scoring = Scoring::sum_of(subtasks.iter().map(group).collect());
    scoring.check().map(|()| scoring)
}

pub fn of_score_type(kind: &str, parameters: &Value, cases: &[&str]) -> Result<Scoring, String> {
    let unread = || format!("`score_type_parameters` do not fit {kind} and {} tests", cases.len());
    let points = |value: &Value| value.as_f64().filter(|points| (0.0..1e9).contains(points));
    let aggregate = match kind {
        "Sum" | "sum" if parameters.is_array() => Aggregate::Sum,
        "Sum" | "sum" => return Ok(by_case(cases, points(parameters).ok_or_else(unread)?)),
        "GroupMin" | "min" => Aggregate::Min,
        "GroupMul" => Aggregate::Product,
        _ => return Err(format!("the score type `{kind}` is not supported")),
    };
    let (mut members, mut rest) = (Vec::new(), cases);
    for (number, subtask) in (1..).zip(parameters.as_array().ok_or_else(unread)?) {
        let field = |place: usize, key: &str| subtask.get(place).or(subtask.get(key));
        let own = match field(1, "testcases").ok_or_else(unread)? {
            Value::Number(count) => {
                count.as_u64().and_then(|count| rest.split_off(..count as usize)).map(Vec::from)
            }
            Value::String(pattern) => Some(matching(pattern, cases)?),
            Value::Array(codenames) => {
                let case = |codename: &Value| {
                    cases.get(codename.as_str()?.parse::<usize>().ok()?).copied()
                };
                codenames.iter().map(case).collect()
            }
            _ => None,
        };
        let (own, points) = own.zip(field(0, "max_score").and_then(points)).ok_or_else(unread)?;
        members.push(Member::Group(Group::of_cases(&format!("{number}"), aggregate, points, &own)));
    }
    Ok(Scoring::sum_of(members))
}

/// The cases whose codenames, `000` and on, start with a match of the regular expression.
fn matching<'a>(pattern: &str, cases: &[&'a str]) -> Result<Vec<&'a str>, String> {
    let regex = Regex::new(&format!("(?-u)^(?:{pattern})"))
        .map_err(|_| format!("`{pattern}` is no regular expression that can be read"))?;
    let is_match = |number: usize| regex.is_match(format!("{number:03}").as_bytes());
    let own = Vec::from_iter((0..cases.len()).filter(|&it| is_match(it)).map(|it| cases[it]));
    if own.is_empty() { Err(format!("`{pattern}` matches no test")) } else { Ok(own) }
}
