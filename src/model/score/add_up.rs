//! From one solver's verdicts to the score of each group.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::custom::{Question, Ruling};
use super::rules::{Accepts, Aggregate, Group, Member, Scoring, Worth, rounded};
use crate::model::verdict::Verdict;

/// What a solver got on a case.
#[derive(Clone, Copy)]
pub struct Mark {
    /// Absent: it was not run, since another case had decided the score.
    pub verdict: Option<Verdict>,
    pub credit: Option<f64>,
}

pub struct GroupResult<'a> {
    pub group: &'a Group,
    pub score: f64,
    /// The first that is not AC, or else AC.
    pub verdict: Verdict,
    /// Without a legacy grader, this is whether it scored or passed every case.
    pub is_accepted: bool,
    /// It scores nothing because a group that it requires failed.
    pub is_blocked: bool,
}

/// A member's part in its group's result.
#[derive(Clone, Copy)]
struct Part {
    score: f64,
    verdict: Verdict,
    is_accepted: bool,
}

struct Adder<'a, 'm> {
    mark: &'m dyn Fn(&str) -> Option<Mark>,
    blocked: HashSet<&'a str>,
    results: Vec<GroupResult<'a>>,
    rulings: &'a BTreeMap<Question, Ruling>,
    /// The question to the custom grader at which adding up had to stop.
    unanswered: Option<Question>,
}

impl Scoring {
    /// Each group's result, with the root's last. `None` if some case has no mark, or a ruling of the
    /// custom grader is lacking.
    pub fn add_up(&self, mark: &dyn Fn(&str) -> Option<Mark>) -> Option<Vec<GroupResult<'_>>> {
        let mut adder = self.adder(mark);
        adder.group(&self.root, false)?;
        adder.blocked = blocked_groups(&adder.results);
        if !adder.blocked.is_empty() {
            adder.results.clear();
            adder.group(&self.root, false)?;
        }
        Some(adder.results)
    }

    /// What the custom grader must be asked before these marks can be added up any further.
    pub fn next_question(&self, mark: &dyn Fn(&str) -> Option<Mark>) -> Option<Question> {
        let mut adder = self.adder(mark);
        adder.group(&self.root, false);
        adder.unanswered
    }

    fn adder<'m>(&self, mark: &'m dyn Fn(&str) -> Option<Mark>) -> Adder<'_, 'm> {
        let (blocked, results) = Default::default();
        Adder { mark, blocked, results, rulings: &self.rulings, unanswered: None }
    }
}

/// The groups that require one that failed, directly or through others.
fn blocked_groups<'a>(results: &[GroupResult<'a>]) -> HashSet<&'a str> {
    let mut dependants: HashMap<&str, Vec<&str>> = HashMap::new();
    for GroupResult { group, .. } in results {
        for required in &group.requires {
            dependants.entry(required).or_default().push(&group.name);
        }
    }
    let below_root = &results[..results.len() - 1];
    let failed = below_root.iter().filter(|result| result.verdict != Verdict::Ac);
    let mut open: Vec<&str> = failed.map(|result| &*result.group.name).collect();
    let mut blocked = HashSet::new();
    while let Some(name) = open.pop() {
        let waiting = dependants.remove(name).unwrap_or_default();
        open.extend(waiting.into_iter().filter(|dependant| blocked.insert(*dependant)));
    }
    blocked
}

impl<'a> Adder<'a, '_> {
    fn case(&self, worth: &Worth) -> Option<Part> {
        let Mark { verdict, credit } = (self.mark)(&worth.case)?;
        let is_accepted = verdict == Some(Verdict::Ac);
        let score = match credit {
            Some(credit) if worth.is_unbounded => credit,
            Some(credit) => credit * worth.points,
            None if is_accepted => worth.points,
            None => worth.if_failed,
        };
        // A case that was not run leaves the group's verdict to the one that failed.
        Some(Part { score, verdict: verdict.unwrap_or(Verdict::Ac), is_accepted })
    }

    fn group(&mut self, group: &'a Group, is_in_blocked: bool) -> Option<Part> {
        let is_blocked = is_in_blocked || self.blocked.contains(&*group.name);
        let each = group.members.iter().map(|member| match member {
            Member::Case(worth) => self.case(worth),
            Member::Group(inner) => self.group(inner, is_blocked),
        });
        let parts = each.collect::<Option<Vec<_>>>()?;
        let Part { mut score, verdict, mut is_accepted } = combine(group, &parts);
        if let Some(flags) = group.custom_grader.clone().filter(|_| verdict != Verdict::Ce) {
            let line = |part: &Part| Question::line(part.is_accepted, part.verdict, part.score);
            let question =
                Question { flags, results: counted(group, &parts).iter().map(line).collect() };
            let ruling = self.rulings.get(&question);
            self.unanswered = ruling.is_none().then_some(question);
            Ruling { is_accepted, score } = *ruling?;
        }
        let score = if is_blocked { 0.0 } else { rounded(score) };
        let is_accepted = is_accepted && !is_blocked;
        self.results.push(GroupResult { group, score, verdict, is_accepted, is_blocked });
        Some(Part { score, verdict, is_accepted })
    }
}

/// The members' parts that a legacy grader is given.
fn counted<'p>(group: &Group, mut parts: &'p [Part]) -> &'p [Part] {
    let grader = group.grader.unwrap_or_default();
    if grader.ignores_sample {
        parts = &parts[parts.len().saturating_sub(1)..];
    }
    let failure = parts.iter().position(|part| grader.stops_at_failure && !part.is_accepted);
    failure.map_or(parts, |first| &parts[..=first])
}

fn combine(group: &Group, parts: &[Part]) -> Part {
    let mut verdicts = parts.iter().map(|part| part.verdict);
    let verdict = verdicts.find(|&verdict| verdict != Verdict::Ac).unwrap_or(Verdict::Ac);
    let Some(grader) = group.grader else {
        let score = aggregate(group, parts, verdict);
        return Part { score, verdict, is_accepted: score > 0.0 || verdict == Verdict::Ac };
    };
    let parts = counted(group, parts);
    let is_accepted = match grader.accepts {
        Accepts::IfAll => parts.iter().all(|part| part.is_accepted),
        Accepts::IfAny => parts.iter().any(|part| part.is_accepted),
        Accepts::Always => true,
    };
    let score = if is_accepted { aggregate(group, parts, verdict) } else { 0.0 };
    Part { score, verdict, is_accepted }
}

fn aggregate(group: &Group, parts: &[Part], verdict: Verdict) -> f64 {
    let (scores, full) = (parts.iter().map(|part| part.score), group.max_score.unwrap_or(0.0));
    match group.aggregate {
        Aggregate::Sum => scores.sum(),
        Aggregate::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Aggregate::Max => scores.reduce(f64::max).unwrap_or(0.0),
        Aggregate::Average => scores.sum::<f64>() / parts.len().max(1) as f64,
        Aggregate::Product if full > 0.0 => scores.fold(full, |left, score| left * score / full),
        Aggregate::AllOrNothing if verdict == Verdict::Ac => full,
        Aggregate::Product | Aggregate::AllOrNothing => 0.0,
    }
}
