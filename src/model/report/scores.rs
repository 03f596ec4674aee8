//! A solver's score, group by group, and whether it is the score that it was meant to get.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::head::is_default;
use super::result::CaseResult;
use crate::model::score::{Bounds, Group, GroupResult, Mark, ScoreDemand, Scoring, show};
use crate::model::{Expectation, Verdict, pattern};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SolverScore {
    pub solver: String,
    /// Null: some case that counts has no verdict.
    pub score: Option<f64>,
    /// Null: there is no ceiling, or a lower score is better.
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<GroupScore>,
    /// The scores that it was meant to get, and did not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unmet: Vec<String>,
    /// Why the problem's own rules forbid the score.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub group: String,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    /// The first that is not AC, or else AC. Null: it was not judged.
    pub verdict: Option<Verdict>,
    /// It scores nothing because a group that it requires failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocked: bool,
}

impl CaseResult {
    /// By case. One that got no verdict has no mark.
    pub fn marks<'a>(results: impl Iterator<Item = &'a Self>) -> HashMap<&'a str, Mark> {
        let mark = |result: &Self| match result {
            Self { not_run: true, .. } => Some(Mark { verdict: None, credit: None }),
            Self { verdict: Verdict::Error | Verdict::Unchecked, .. } => None,
            _ => Some(Mark { verdict: Some(result.verdict), credit: result.credit }),
        };
        results.filter_map(|result| Some((&*result.case, mark(result)?))).collect()
    }

    /// Whether a checker gave it a score that is no share of the case.
    pub fn has_open_score(&self) -> bool {
        self.credit.is_some_and(|credit| credit > 1.0)
    }
}

impl SolverScore {
    pub fn unknown(solver: &str, scoring: &Scoring) -> Self {
        let ceiling = |group: &Group| if scoring.minimises { None } else { group.max_score };
        let column = |group: &Group| GroupScore {
            group: group.name.clone(),
            score: None,
            max_score: ceiling(group),
            verdict: None,
            blocked: false,
        };
        Self {
            solver: solver.to_owned(),
            max_score: ceiling(&scoring.root),
            groups: scoring.columns().into_iter().map(column).collect(),
            ..Self::default()
        }
    }

    /// The score of one who gave nothing to run.
    pub fn zero(solver: &str, scoring: &Scoring) -> Self {
        let mut zero = Self { score: Some(0.0), ..Self::unknown(solver, scoring) };
        zero.groups.iter_mut().for_each(|group| group.score = Some(0.0));
        zero
    }

    /// A point for each AC, where nothing gives any other.
    pub fn by_count<'a>(
        solver: &str,
        results: impl Iterator<Item = &'a CaseResult> + Clone,
    ) -> Self {
        let point = |result: &CaseResult| match result.verdict {
            Verdict::Error | Verdict::Unchecked => None,
            verdict => Some(f64::from(verdict == Verdict::Ac)),
        };
        let (score, max_score) = (results.clone().map(point).sum(), Some(results.count() as f64));
        Self { solver: solver.to_owned(), score, max_score, ..Self::default() }
    }

    pub fn of<'a>(
        solver: &str,
        scoring: &Scoring,
        results: impl Iterator<Item = &'a CaseResult>,
        expected: &[Expectation],
    ) -> Self {
        let marks = CaseResult::marks(results);
        let mark = |case: &str| marks.get(case).copied();
        let mut own = Self::unknown(solver, scoring);
        let groups = scoring.add_up(&mark).unwrap_or_default();
        let Some((total, inner)) = groups.split_last() else { return own };
        // What does not compile earns nothing, even where a failed case has points.
        let counted = |score: f64| Some(if total.verdict == Verdict::Ce { 0.0 } else { score });
        own.score = counted(total.score);
        let shown: HashSet<String> = own.groups.iter().map(|one| one.group.clone()).collect();
        let of_columns = inner.iter().filter(|result| shown.contains(&result.group.name));
        for (column, result) in own.groups.iter_mut().zip(of_columns) {
            (column.score, column.verdict) = (counted(result.score), Some(result.verdict));
            column.blocked = result.is_blocked;
        }
        own.fault = groups.iter().find_map(fault);
        own.unmet = unmet(scoring, total, inner, expected);
        own
    }

    /// Whether it is known to be the most that there is.
    pub fn is_full(&self) -> bool {
        self.score.zip(self.max_score).is_some_and(|(score, most)| reaches(score, most))
    }
}

impl GroupScore {
    pub fn is_full(&self) -> bool {
        let has_all = self.score.zip(self.max_score).is_none_or(|(own, most)| reaches(own, most));
        has_all && self.verdict == Some(Verdict::Ac) && !self.blocked
    }
}

fn reaches(score: f64, most: f64) -> bool {
    Bounds { least: Some(most), most: None }.contains(score)
}

fn describe(bounds: Bounds) -> String {
    match (bounds.least.map(show), bounds.most.map(show)) {
        (Some(least), Some(most)) if least == most => least,
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, most) => format!("at most {}", most.unwrap_or_default()),
    }
}

fn fault(result: &GroupResult) -> Option<String> {
    let Group { name, bounds, .. } = result.group;
    (result.is_accepted && !bounds.contains(result.score)).then(|| {
        format!("`{name}` scores {}, and its range is {}", show(result.score), describe(*bounds))
    })
}

fn unmet(
    scoring: &Scoring,
    total: &GroupResult,
    inner: &[GroupResult],
    expected: &[Expectation],
) -> Vec<String> {
    let is_best = scoring.best().map(|best| Bounds::exactly(best).contains(total.score));
    let mut unmet = Vec::new();
    // A checker may accept every output and still withhold points.
    if expected.is_empty() && total.verdict == Verdict::Ac && !scoring.minimises {
        unmet.extend((is_best == Some(false)).then(|| "the full score".to_owned()));
    }
    for Expectation { cases, score, .. } in expected {
        match (score, cases) {
            (Some(ScoreDemand::Partial), _) if !total.is_accepted || is_best == Some(true) => {
                unmet.push("a partial score".into());
            }
            (Some(ScoreDemand::Within(bounds)), None) if !bounds.contains(total.score) => {
                unmet.push(format!("a score of {}", describe(*bounds)));
            }
            (Some(ScoreDemand::Within(bounds)), Some(glob)) => {
                let is_named = pattern::matcher(glob);
                let named = inner.iter().filter(|result| is_named(&result.group.name));
                unmet.extend(named.filter(|result| !bounds.contains(result.score)).map(|result| {
                    format!("a score of {} in {}", describe(*bounds), result.group.name)
                }));
            }
            _ => {}
        }
    }
    unmet
}
