//! A problem's groups, and how each is scored.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::custom::{Question, Ruling};
use crate::model::order::grouped;
use crate::model::pattern;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    /// Its score is the solver's.
    pub root: Group,
    /// A lower score is better.
    pub minimises: bool,
    /// What the custom grader has replied so far.
    #[serde(skip)]
    pub rulings: BTreeMap<Question, Ruling>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub aggregate: Aggregate,
    /// Absent: it has no ceiling.
    pub max_score: Option<f64>,
    /// A score outside these shows a fault in the problem.
    pub bounds: Bounds,
    /// It scores nothing unless every case of these groups is AC.
    pub requires: Vec<String>,
    pub grader: Option<Grader>,
    /// The flags for the package's own grader, where that is to combine the members' results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub custom_grader: Option<Vec<String>>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Member {
    Case(Worth),
    Group(Group),
}

/// What a case is worth to one group. It may be in several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Worth {
    pub case: String,
    /// For AC, where the checker gives no credit of its own.
    pub points: f64,
    pub if_failed: f64,
    /// The checker's credit is the score, not a share of `points`.
    pub is_unbounded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// `max_score`, times each member's share of it.
    Product,
    /// `max_score` if every case is AC.
    AllOrNothing,
}

/// Kattis's legacy rules, under which a group has a verdict too, and scores only if accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grader {
    pub accepts: Accepts,
    /// The members after the first that is rejected do not count.
    pub stops_at_failure: bool,
    /// Only the last member counts.
    pub ignores_sample: bool,
}

/// How many of a group's members must be accepted for it to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Accepts {
    #[default]
    IfAll,
    IfAny,
    Always,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub least: Option<f64>,
    pub most: Option<f64>,
}

/// The score that a solver is meant to get.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScoreDemand {
    Within(Bounds),
    /// It is accepted, but not with the best score.
    Partial,
}

impl Bounds {
    /// Scores are sums of fractions, so they are compared only this closely.
    const SLACK: f64 = 1e-6;

    pub fn exactly(score: f64) -> Self {
        Self { least: Some(score), most: Some(score) }
    }

    pub fn contains(self, score: f64) -> bool {
        self.least.is_none_or(|least| score >= least - Self::SLACK)
            && self.most.is_none_or(|most| score <= most + Self::SLACK)
    }
}

impl Member {
    pub fn case(name: &str, points: f64) -> Self {
        Self::Case(Worth { case: name.to_owned(), points, ..Worth::default() })
    }
}

impl Group {
    /// A group of these cases that is worth `points` in all.
    pub fn of_cases(name: &str, aggregate: Aggregate, points: f64, cases: &[&str]) -> Self {
        let each = if aggregate == Aggregate::Sum { points / cases.len() as f64 } else { points };
        let members = cases.iter().map(|case| Member::case(case, each)).collect();
        Self { name: name.into(), aggregate, max_score: Some(points), members, ..Self::default() }
    }

    /// A group that adds up its members.
    pub fn sum_of(name: &str, members: Vec<Member>) -> Self {
        let most = |member: &Member| match member {
            Member::Case(worth) => (!worth.is_unbounded).then_some(worth.points),
            Member::Group(group) => group.max_score,
        };
        let max_score = members.iter().map(most).sum::<Option<f64>>().map(rounded);
        Self { name: name.into(), max_score, members, ..Self::default() }
    }

    fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }

    /// Makes each case's credit its score, as for a checker whose points have no ceiling.
    pub fn lift_ceilings(&mut self) {
        self.max_score = None;
        for member in &mut self.members {
            match member {
                Member::Case(worth) => worth.is_unbounded = true,
                Member::Group(group) => group.lift_ceilings(),
            }
        }
    }

    /// The cases that are its own members.
    pub fn cases(&self) -> impl Iterator<Item = &Worth> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(worth) => Some(worth),
            Member::Group(_) => None,
        })
    }

    /// Whether one case with no credit decides its score.
    fn falls_with_any_case(&self) -> bool {
        match self.grader {
            Some(grader) if self.custom_grader.is_some() => grader.stops_at_failure,
            Some(grader) => grader.accepts == Accepts::IfAll && !grader.ignores_sample,
            None => !matches!(self.aggregate, Aggregate::Sum | Aggregate::Max | Aggregate::Average),
        }
    }
}

/// Takes off the error that adding fractions leaves.
pub(super) fn rounded(score: f64) -> f64 {
    // Adding zero turns -0 into 0.
    if score.abs() < 1e6 { (score * 1e9).round() / 1e9 + 0.0 } else { score }
}

impl Scoring {
    pub const TOTAL: &str = "total";

    pub fn sum_of(members: Vec<Member>) -> Self {
        Self { root: Group::sum_of(Self::TOTAL, members), ..Self::default() }
    }

    /// A point for each case. If the cases are in several folders, those are the groups.
    pub fn equal<'a>(cases: impl IntoIterator<Item = &'a str>) -> Self {
        let mut folders =
            grouped(cases.into_iter().map(|it| (pattern::group_of(it), Member::case(it, 1.0))));
        if let [(_, members)] = &mut folders[..] {
            return Self::sum_of(std::mem::take(members));
        }
        let group = |(name, members)| Member::Group(Group::sum_of(name, members));
        Self::sum_of(folders.into_iter().map(group).collect())
    }

    /// Every group, each before its subgroups. The root is first.
    pub fn groups(&self) -> Vec<&Group> {
        let (mut open, mut all) = (vec![&self.root], Vec::new());
        while let Some(group) = open.pop() {
            all.push(group);
            let first_new = open.len();
            open.extend(group.subgroups());
            open[first_new..].reverse();
        }
        all
    }

    /// The groups that reports show: the root's, with one that only holds groups opened up.
    pub fn columns(&self) -> Vec<&Group> {
        let mut columns = Vec::new();
        for group in self.root.subgroups() {
            match group.cases().next() {
                Some(_) => columns.push(group),
                None => columns.extend(group.subgroups()),
            }
        }
        columns
    }

    /// The score that none can beat, if that is known.
    pub fn best(&self) -> Option<f64> {
        if self.minimises { self.root.bounds.least } else { self.root.max_score }
    }

    /// For each case that may be passed over once another of its group has failed, a number for
    /// that group.
    pub fn skippable_cases(&self) -> HashMap<&str, usize> {
        let mut scopes = HashMap::new();
        for (number, group) in self.groups().into_iter().enumerate() {
            for worth in group.cases() {
                let scope = group.falls_with_any_case().then_some(number);
                scopes.entry(&*worth.case).and_modify(|shared| *shared = None).or_insert(scope);
            }
        }
        scopes.into_iter().filter_map(|(case, scope)| Some((case, scope?))).collect()
    }

    /// Finds a name that is repeated, or a requirement that names no other group.
    pub fn check(&self) -> Result<(), String> {
        let groups = &self.groups()[1..];
        let mut names = std::collections::HashSet::new();
        if let Some(group) = groups.iter().find(|group| !names.insert(&group.name)) {
            return Err(format!("two groups are named `{}`", group.name));
        }
        for group in groups {
            let is_wrong = |name: &&String| **name == group.name || !names.contains(name);
            if let Some(name) = group.requires.iter().find(is_wrong) {
                let own = &group.name;
                return Err(format!(
                    "the group `{own}` requires `{name}`, which is no other group"
                ));
            }
        }
        Ok(())
    }
}
