//! A group as settings give it, before its cases are known.

use std::collections::HashSet;

use super::definition::Problem;
use crate::model::score::{Aggregate, Group, Member, Scoring};
use crate::model::{PackageNote, pattern, suggestion, text};

pub struct GroupRule {
    pub name: String,
    /// Names, folders or globs.
    pub cases: Vec<String>,
    pub points: f64,
    pub aggregate: Aggregate,
    pub requires: Vec<String>,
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
        problem.notes.push(PackageNote::CasesInNoGroup(text::some_of(left.into_iter())).into());
    }
    problem.scoring.insert(Scoring::sum_of(members)).check()
}
