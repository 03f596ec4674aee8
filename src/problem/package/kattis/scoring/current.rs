//! `2025-09`: `secret` holds cases or groups, and each has a maximum and a way of adding up.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::model::score::{Aggregate, Bounds, Group, Marking, Member, Scoring, Worth};
use crate::model::{Error, Result};
use crate::problem::definition::Problem;
use crate::problem::package::kattis::package::Package;
use crate::problem::package::yaml::Words;

#[derive(Default, Deserialize)]
struct Keys {
    #[serde(alias = "score")]
    max_score: Option<String>,
    #[serde(alias = "aggregation")]
    score_aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    require_pass: Option<Words>,
    /// Drafts had the keys above under this one, by their aliases.
    scoring: Option<Box<Keys>>,
}

fn file_in(package: &Package, folder: &Path) -> Option<PathBuf> {
    let paths = ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name));
    paths.into_iter().find(|path| package.has_settings(path))
}

pub fn read(problem: &mut Problem, package: &Package) -> Result<()> {
    let data = package.root.join("data");
    let names = || problem.cases.iter().map(|case| &*case.name);
    let samples: Vec<&str> = names().filter(|name| name.starts_with("sample/")).collect();
    let mut secret = empty_group(package, "secret")?;
    let (mut markings, mut loose, mut groups) = (HashMap::new(), Vec::new(), Vec::new());
    for case in names().filter(|name| name.starts_with("secret/")) {
        let folder = case.match_indices('/').nth(1).map(|(end, _)| &case[..end]);
        match (folder, groups.last_mut()) {
            (Some(folder), Some((last, cases))) if *last == folder => Vec::push(cases, case),
            (Some(folder), _) if file_in(package, &data.join(folder)).is_some() => {
                groups.push((folder, vec![case]))
            }
            _ => loose.push(case),
        }
    }
    let refused = |cause: String| Err(Error::file(data.join("secret"), cause));
    if groups.is_empty() {
        fill(&mut secret, &loose, &mut markings);
    } else if let Some(case) = loose.first() {
        return refused(format!("has groups, so {case} must be in one, with a test_group.yaml"));
    }
    for (name, cases) in groups {
        let mut group = empty_group(package, name)?;
        if group.max_score.is_none() && secret.max_score.is_some() {
            return refused(format!("has a maximum score, so {name} needs a `max_score` too"));
        }
        fill(&mut group, &cases, &mut markings);
        secret.members.push(Member::Group(group));
    }
    let sample = Group::of_cases("sample", Aggregate::AllOrNothing, 0.0, &samples);
    let scoring = Scoring::sum_of(vec![Member::Group(sample), Member::Group(secret)]);
    scoring.check().or_else(refused)?;
    problem.scoring = Some(scoring);
    for case in &mut problem.cases {
        if let Some(&marking) = markings.get(&case.name) {
            Arc::make_mut(&mut Arc::make_mut(case).options).marking = marking;
        }
    }
    Ok(())
}

fn empty_group(package: &Package, name: &str) -> Result<Group> {
    let data = &package.root.join("data");
    let path = file_in(package, &data.join(name));
    let keys = path.as_deref().map(|path| package.read_settings::<Keys>(path)).transpose()?;
    let keys = keys.flatten().unwrap_or_default();
    let keys = if let Some(inner) = keys.scoring { *inner } else { keys };
    let bad = |cause: &str| Error::file(path.as_deref().unwrap_or(data), cause);
    let (usual_score, usual_way) =
        if name == "secret" { ("100", "sum") } else { ("unbounded", "pass-fail") };
    let max_score = match keys.max_score.as_deref().unwrap_or(usual_score) {
        "unbounded" => None,
        number => Some(
            (number.parse().ok().filter(|score| (0.0..f64::INFINITY).contains(score)))
                .ok_or_else(|| bad("`max_score` must be a number from 0 up, or unbounded"))?,
        ),
    };
    let aggregate = match keys.score_aggregation.as_deref().unwrap_or(usual_way) {
        "sum" => Aggregate::Sum,
        "min" => Aggregate::Min,
        "pass-fail" if max_score.is_some() => Aggregate::AllOrNothing,
        "pass-fail" => return Err(bad("a pass-fail group needs a `max_score`")),
        _ => return Err(bad("`score_aggregation` must be pass-fail, sum or min")),
    };
    let requires = Words::list(&keys.require_pass)
        .ok_or_else(|| bad("`require_pass` must be a group's name or a list"))?;
    let bounds = Bounds { least: None, most: max_score };
    Ok(Group { name: name.into(), aggregate, max_score, bounds, requires, ..Group::default() })
}

/// Puts the cases in the group, and records what a validator's score means for each.
fn fill(group: &mut Group, cases: &[&str], markings: &mut HashMap<String, Marking>) {
    let (points, marking) = match (group.aggregate, group.max_score) {
        (Aggregate::AllOrNothing, _) => (0.0, Marking::Forbidden),
        (_, None) => (0.0, Marking::Unbounded { required: true }),
        (aggregate, Some(most)) => {
            let each = if aggregate == Aggregate::Sum { most / cases.len() as f64 } else { most };
            (each, Marking::AcceptedOutOf(each))
        }
    };
    for case in cases.iter().map(ToString::to_string) {
        markings.insert(case.clone(), marking);
        let is_unbounded = group.max_score.is_none();
        group.members.push(Member::Case(Worth { case, points, if_failed: 0.0, is_unbounded }));
    }
}
