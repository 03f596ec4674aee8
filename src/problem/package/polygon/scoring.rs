//! A testset's points and groups.

use std::collections::HashMap;
use std::sync::Arc;

use super::descriptor::Element;
use crate::model::score::{Aggregate, Group, Marking, Member, Scoring, Worth};
use crate::model::{Case, Result};

/// A test's place among the cases, and its points.
type Test = (usize, f64);

/// A group's name, its element if it is declared, and its tests.
type Listed<'a> = (&'a str, Option<Element<'a>>, Vec<Test>);

/// The groups, and the sum of all their points. That is `None` where points are not in use.
fn list_groups(testset: Element<'_>) -> Result<(Vec<Listed<'_>>, Option<f64>)> {
    let (mut groups, mut places, mut has_points, mut total) =
        (Vec::new(), HashMap::new(), false, 0.0);
    for group in testset.all("groups/group") {
        let name = group.get("name").ok_or_else(|| group.error("has no `name`"))?;
        total += group.points()?.unwrap_or(0.0);
        places.insert(name, groups.len());
        groups.push((name, Some(group), Vec::new()));
    }
    for (index, test) in testset.all("tests/test").into_iter().enumerate() {
        let (name, points) = (test.get("group").unwrap_or("tests"), test.points()?);
        let place = *places.entry(name).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name, None, Vec::new()));
        }
        groups[place].2.push((index, points.unwrap_or(0.0)));
        has_points |= points.is_some();
        total += points.unwrap_or(0.0);
    }
    Ok((groups, (has_points || total > 0.0).then_some(total)))
}

/// Gives the groups, if there are points, and sets what the checker's points mean for each case.
pub fn read(judging: Element, testset: Element, cases: &mut [Case]) -> Result<Option<Scoring>> {
    let (groups, points) = list_groups(testset)?;
    let total = points.unwrap_or(0.0);
    let is_percent = judging.get("treat-points-from-checker-as-percent") == Some("true");
    let mark = |case: &mut Case, out_of: f64| {
        Arc::make_mut(&mut case.options).marking = match out_of {
            _ if is_percent => Marking::OutOf(100.0),
            0.0 if total > 0.0 => Marking::Worthless,
            0.0 => Marking::Unbounded { required: false },
            _ => Marking::OutOf(out_of),
        };
    };
    if points.is_none() || (total == 0.0 && is_percent) {
        cases.iter_mut().for_each(|case| mark(case, 1.0));
        return Ok(None);
    }
    let mut members = Vec::new();
    for (name, declared, tests) in groups {
        let summed: f64 = tests.iter().map(|(_, points)| points).sum();
        let policy = declared.and_then(|group| Some((group, group.get("points-policy")?)));
        let mut group = match policy {
            Some((group, "complete-group")) if total > 0.0 => {
                let points = group.points()?.unwrap_or(summed);
                for &(index, own) in &tests {
                    mark(&mut cases[index], if own > 0.0 { own } else { points });
                }
                let names: Vec<&str> =
                    tests.iter().map(|&(index, _)| &*cases[index].name).collect();
                Group::of_cases(name, Aggregate::Min, points, &names)
            }
            None | Some((_, "each-test" | "complete-group")) => {
                // Where points are on and no test has any, the checker's are the score.
                let member = |&(index, points): &Test| {
                    mark(&mut cases[index], points);
                    let (case, is_unbounded) = (cases[index].name.clone(), total == 0.0);
                    Member::Case(Worth { case, points, if_failed: 0.0, is_unbounded })
                };
                Group::sum_of(name, tests.iter().map(member).collect())
            }
            Some((group, other)) => {
                return Err(group.error(format!("has the unknown points-policy `{other}`")));
            }
        };
        let required = declared.into_iter().flat_map(|group| group.all("dependencies/dependency"));
        group.requires = required.map(|one| one.get("group").unwrap_or_default().into()).collect();
        members.push(Member::Group(group));
    }
    let scoring = Scoring::sum_of(members);
    scoring.check().map_err(|cause| testset.error(format!("is wrong: {cause}")))?;
    Ok(Some(scoring))
}
