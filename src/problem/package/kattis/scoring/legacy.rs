//! `legacy`: each folder is a group, graded as its `testdata.yaml` or the nearest above it says.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::model::score::{
    Accepts, Aggregate, Bounds, Grader, Group, Mark, Marking, Member, Scoring, Worth,
};
use crate::model::{Error, Parsed, Result, Verdict};
use crate::problem::definition::Problem;
use crate::problem::package::kattis::package::Package;

const FILE: &str = "testdata.yaml";

/// Numbers are read as text, since packages quote them as often as not.
#[derive(Clone, Default, PartialEq, Deserialize)]
struct Keys {
    on_reject: Option<String>,
    grading: Option<String>,
    grader_flags: Option<String>,
    accept_score: Option<String>,
    reject_score: Option<String>,
    range: Option<String>,
}

fn keys_in(package: &Package, folder: &Path) -> Result<Keys> {
    Ok(package.read_settings(&folder.join(FILE))?.unwrap_or_default())
}

pub fn is_used(package: &Package) -> Result<bool> {
    let has_keys =
        |folder| Result::Ok(keys_in(package, &package.root.join(folder))? != Keys::default());
    Ok(has_keys("data")? || has_keys("data/secret")?)
}

pub fn read(problem: &mut Problem, package: &Package) -> Result<()> {
    let names: Vec<&str> = problem.cases.iter().map(|case| &*case.name).collect();
    let root = group(package, "", &Keys::default(), &names)?;
    let mut scoring = Scoring { root, minimises: package.minimises, ..Scoring::default() };
    if scoring.groups().iter().any(|group| group.custom_grader.is_some()) {
        let Ok([grader]) = <[_; 1]>::try_from(package.programs_in("graders")?) else {
            let cause = "must hold one program, since a group has `grading: custom`";
            return Err(Error::file(package.root.join("graders"), cause));
        };
        problem.package.grader = Some(grader);
    } else if !package.kind.validator_scores {
        let accepted = |_: &str| Some(Mark { verdict: Some(Verdict::Ac), credit: None });
        let results = scoring.add_up(&accepted).unwrap_or_default();
        let ceilings: Vec<f64> = results.iter().map(|result| result.score).collect();
        set_ceilings(&mut scoring.root, &mut ceilings.into_iter());
    }
    problem.scoring = Some(scoring);
    for case in &mut problem.cases {
        Arc::make_mut(&mut Arc::make_mut(case).options).marking =
            Marking::Unbounded { required: false };
    }
    Ok(())
}

/// With no scores from the validator, the most that a group gives is what AC everywhere does. A
/// range may be looser, since it is inherited.
fn set_ceilings(group: &mut Group, ceilings: &mut impl Iterator<Item = f64>) {
    for member in &mut group.members {
        if let Member::Group(inner) = member {
            set_ceilings(inner, ceilings);
        }
    }
    group.max_score = ceilings.next();
}

/// The group of the cases whose names start with `prefix`.
fn group(package: &Package, prefix: &str, above: &Keys, cases: &[&str]) -> Result<Group> {
    let folder = package.root.join("data").join(prefix);
    let (own, above) = (keys_in(package, &folder)?, above.clone());
    let keys = Keys {
        on_reject: own.on_reject.or(above.on_reject),
        grading: own.grading.or(above.grading),
        grader_flags: own.grader_flags.or(above.grader_flags),
        accept_score: own.accept_score.or(above.accept_score),
        reject_score: own.reject_score.or(above.reject_score),
        range: own.range.or(above.range),
    };
    let (mut group, worth) =
        keys.parse(prefix.is_empty()).map_err(|cause| Error::file(folder.join(FILE), cause))?;
    group.name = prefix.strip_suffix('/').unwrap_or(Scoring::TOTAL).to_owned();
    // The format's order is lexicographical, and it decides where `on_reject: break` stops.
    let mut entries: BTreeMap<(&str, bool), Vec<&str>> = BTreeMap::new();
    for case in cases {
        let rest = &case[prefix.len()..];
        let entry = rest.split_once('/').map_or((rest, false), |(inner, _)| (inner, true));
        entries.entry(entry).or_default().push(case);
    }
    for ((name, is_folder), cases) in entries {
        group.members.push(match is_folder {
            true => {
                Member::Group(self::group(package, &format!("{prefix}{name}/"), &keys, &cases)?)
            }
            false => Member::Case(Worth { case: cases[0].into(), ..worth.clone() }),
        });
    }
    Ok(group)
}

impl Keys {
    /// A group with no members yet, and what each of its cases is worth.
    fn parse(&self, is_root: bool) -> Parsed<(Group, Worth)> {
        let number = |key: &str, text: &Option<String>, default: f64| {
            let parsed = text.as_ref().map_or(Some(default), |text| text.trim().parse().ok());
            parsed.filter(|score| score.is_finite()).ok_or(format!("`{key}` must be a number"))
        };
        let worth = Worth {
            case: String::new(),
            points: number("accept_score", &self.accept_score, 1.0)?,
            if_failed: number("reject_score", &self.reject_score, 0.0)?,
            is_unbounded: true,
        };
        let stops_at_failure = match self.on_reject.as_deref().unwrap_or("break") {
            "break" => true,
            "continue" => false,
            other => return Err(format!("`on_reject` is break or continue, not `{other}`")),
        };
        let mut grader = Grader { stops_at_failure, ..Grader::default() };
        let (mut aggregate, mut accepts_any) = (Aggregate::Sum, false);
        let flags = self.grader_flags.as_deref().unwrap_or_default().split_whitespace();
        let is_custom = self.grading.as_deref() == Some("custom");
        let custom_grader = is_custom.then(|| flags.clone().map(Into::into).collect());
        for flag in flags.filter(|_| !is_custom) {
            match flag {
                "sum" => aggregate = Aggregate::Sum,
                "avg" => aggregate = Aggregate::Average,
                "min" => aggregate = Aggregate::Min,
                "max" => aggregate = Aggregate::Max,
                "worst_error" | "first_error" | "no_errors" => grader.accepts = Accepts::IfAll,
                "always_accept" => grader.accepts = Accepts::Always,
                "accept_if_any_accepted" => accepts_any = true,
                "ignore_sample" => grader.ignores_sample = is_root,
                _ => return Err(format!("the default grader has no flag `{flag}`")),
            }
        }
        if accepts_any && grader.accepts == Accepts::IfAll {
            grader.accepts = Accepts::IfAny;
        }
        let (bounds, grader) = (self.bounds()?, Some(grader));
        let group = Group { aggregate, bounds, grader, custom_grader, ..Group::default() };
        Ok((Group { max_score: bounds.most, ..group }, worth))
    }

    fn bounds(&self) -> Parsed<Bounds> {
        let ends = self.range.as_deref().unwrap_or("-inf inf").split_whitespace();
        let finite = |end: f64| end.is_finite().then_some(end);
        match ends.map(|end| end.parse::<f64>().ok()).collect::<Vec<_>>()[..] {
            [Some(least), Some(most)] if least <= most => {
                Ok(Bounds { least: finite(least), most: finite(most) })
            }
            _ => Err("`range` must be two numbers, the lesser first".into()),
        }
    }
}
