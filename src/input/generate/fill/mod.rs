//! Fills in one document, value by value. It may fail, and is then tried again.

mod repeats;
mod texts;

use std::collections::HashSet;

use super::numbers::{self, Style};
use super::plan::{Plan, scaled};
use super::random::Random;
use super::scale::Scale;
use super::steer;
use crate::input::bounds::{Tally, narrow};
use crate::input::clause::Clause;
use crate::input::document::Document;
use crate::input::env::Env;
use crate::input::expr::{Id, Values};
use crate::input::guess::Limit;
use crate::input::property::number_has;
use crate::input::spec::{InputSpec, Kind, Node, Relation, Test};
use crate::input::validate::Validator;

/// No input has more values or letters than this, whatever the spec demands.
const MAX_VALUES: i128 = 20_000_000;
/// How often one value, or one round of a repeat, is drawn again.
const RETRIES: usize = 40;

/// What an input is to have in common with something else.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// A document, and for each variable whether its values are to be kept.
    pub template: Option<(&'a Document, &'a [bool])>,
    /// Variables that are to be as high, or as low, as they can.
    pub pushed: &'a [Limit],
}

struct Filler<'a> {
    validator: &'a Validator,
    spec: &'a InputSpec,
    /// For each variable, whether it is a size.
    sizes: &'a [bool],
    hints: Hints<'a>,
    scale: Scale,
    random: &'a mut Random,
    env: Env,
    document: Document,
    plans: Vec<Plan>,
    /// The open repeats, each with its current round and its count.
    rounds: Vec<(Id, usize, usize)>,
    /// How many values the current round may have.
    room: i128,
    totals: Vec<i128>,
    /// For each tally, the rounds that have counted, and whether the current one must or must not.
    counts: Vec<i128>,
    aims: Vec<Option<bool>>,
    /// For each rule, the values that are taken, if it wants them distinct.
    taken: Vec<HashSet<Vec<u8>>>,
    /// A round is being drawn again, so its values should be as free as they can.
    is_retry: bool,
    work_left: i128,
    /// A recent value, which another may be made to match.
    echo: i128,
    /// The string before, which the next may be a piece of.
    last_text: Option<Id>,
}

pub fn fill(
    validator: &Validator,
    sizes: &[bool],
    scale: Scale,
    hints: Hints,
    random: &mut Random,
) -> Option<Document> {
    let spec = &validator.spec;
    let mut filler = Filler {
        validator,
        spec,
        sizes,
        hints,
        scale,
        random,
        env: Env::new(spec),
        document: Document::new(spec),
        plans: vec![Plan::default(); spec.variables.len()],
        rounds: Vec::new(),
        room: scale.room(),
        totals: vec![0; validator.bounds.sums.len()],
        counts: vec![0; validator.bounds.tallies.len()],
        aims: vec![None; validator.bounds.tallies.len()],
        taken: vec![HashSet::new(); spec.rules.len()],
        is_retry: false,
        work_left: 5000,
        echo: 0,
        last_text: None,
    };
    filler.nodes(&spec.layout)?;
    Some(filler.document)
}

impl<'a> Filler<'a> {
    /// The tallies of `id` that the current round is to count for.
    fn aimed(&self, id: Id) -> impl Iterator<Item = &'a Tally> {
        let tallies = self.validator.bounds.tallies.iter().zip(&self.aims);
        tallies
            .filter(move |(tally, aim)| tally.owner == id && **aim == Some(true))
            .map(|(tally, _)| tally)
    }

    /// Values that rise from round to round must leave room for the rounds that are to come.
    fn paced(&self, id: Id, (low, high): (i128, i128)) -> (i128, i128) {
        let (Some(&(_, round, count)), climbers @ 1..) =
            (self.rounds.last(), self.validator.bounds.of[id].climbers)
        else {
            return (low, high);
        };
        let steps = ((count - round) * climbers) as i128;
        (low, if steps <= 2 { high } else { high.min(low + 1 + (high - low) * 2 / steps) })
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Value(id) => self.value(*id, nodes)?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(id, kinds) => {
                    if self.plans[*id].palette.is_empty() || self.is_retry {
                        let all: Vec<u8> = (0..=u8::MAX).take(kinds.len()).collect();
                        let favourite =
                            vec![self.random.pick(&all); self.random.pick(&[0, 0, 1, 4])];
                        self.plans[*id].palette = [all, favourite].concat();
                    }
                    let aimed = self.aimed(*id).find_map(|tally| tally.kind);
                    let kind = self
                        .kept(*id)
                        .or(aimed)
                        .unwrap_or_else(|| self.random.pick(&self.plans[*id].palette).into());
                    self.document.numbers[*id].push(kind);
                    self.nodes(&kinds[kind as usize])?;
                }
                _ => {}
            }
        }
        Some(())
    }

    /// The template's next value for a variable that is kept.
    fn kept(&self, id: Id) -> Option<i128> {
        let (template, _) =
            self.hints.template.filter(|(_, is_kept)| is_kept[id] && !self.is_retry)?;
        let at = self.document.len(id);
        (at < template.len(id)).then(|| template.value(id, at))
    }

    /// A count or a length, if every round of the open repeats could have as much.
    fn affordable(&self, count: i128) -> Option<usize> {
        let rounds: i128 = self.rounds.iter().map(|&(.., count)| count as i128).product();
        (0..=MAX_VALUES / rounds.max(1)).contains(&count).then_some(count as usize)
    }

    /// `siblings` are the nodes of the line or part that the value is in.
    fn value(&mut self, id: Id, siblings: &[Node]) -> Option<()> {
        let (validator, is_text) = (self.validator, self.spec.kind(id) == Kind::Text);
        let range = validator.bounds.interval(id, &mut self.env);
        let range = self.within_sums(id, if is_text { (range.0.max(0), range.1) } else { range });
        if range.0 > range.1 {
            return None;
        }
        let limits = &validator.bounds.of[id];
        let aimed: Vec<&Clause> = self.aimed(id).flat_map(|tally| &tally.clauses).collect();
        let clauses = limits.clauses.iter().map(|(_, clause)| clause).chain(aimed.iter().copied());
        let range = clauses.fold(self.paced(id, range), |range, clause| {
            steer::within(clause, id, range, &mut self.env, self.random)
        });
        let plan = &self.plans[id];
        let planned = self.rounds.last().and_then(|&(_, round, _)| plan.values.get(round).copied());
        let wish = self.kept(id).or(planned.filter(|_| plan.is_binding || !self.is_retry));
        let words = validator
            .tests(id)
            .find_map(|test| if let Test::Words(_, words) = test { Some(words) } else { None });
        for attempt in 0..RETRIES {
            let word = words.map(|words| words[self.random.below(words.len())].as_bytes());
            let value = match (
                word,
                wish.filter(|wish| attempt == 0 && (range.0..=range.1).contains(wish)),
            ) {
                (Some(word), _) => word.len() as i128,
                (_, Some(wish)) => wish,
                _ if self.sizes[id] => self.size(id, range, siblings, attempt),
                _ => self.number(id, range, attempt),
            };
            let value = if is_text || validator.tests(id).next().is_none() {
                value
            } else {
                self.adjust(id, value, range)
            };
            let snapped = |check| steer::with_remainder(check, id, value, range, &self.env);
            let wished = aimed.iter().filter_map(|clause| {
                if let Clause::Check(check) = clause { Some(check) } else { None }
            });
            let value = limits.checks.iter().chain(wished).find_map(snapped).unwrap_or(value);
            self.env.set(id, value);
            if !validator.allows_number(id, value, &self.env) {
                continue;
            }
            if is_text {
                let text = word.map(<[u8]>::to_vec).or_else(|| self.text(id, value));
                let Some(text) = text.filter(|text| self.differs(id, text)) else { continue };
                self.document.texts[id].push(text);
            } else {
                self.document.numbers[id].push(value);
                self.echo = if self.random.percent(30) { value } else { self.echo };
            }
            for (sum, total) in validator
                .bounds
                .sums
                .iter()
                .zip(&mut self.totals)
                .filter(|(sum, _)| sum.owner == id)
            {
                *total = total.saturating_add(sum.check.left.eval(&self.env).unwrap_or(0));
            }
            return Some(());
        }
        None
    }

    /// Moves a number to one that is in its set, or that is even, odd or prime as it must be.
    fn adjust(&mut self, id: Id, value: i128, (low, high): (i128, i128)) -> i128 {
        self.validator.tests(id).fold(value, |value, test| match test {
            Test::Among(_, values)
                if !values.contains(&value) || self.plans[id].values.is_empty() =>
            {
                self.random.pick(values)
            }
            Test::Is(_, property) => {
                let mut near = (0..2000).flat_map(|distance| [value - distance, value + distance]);
                near.find(|&near| (low..=high).contains(&near) && number_has(near, *property))
                    .unwrap_or(value)
            }
            _ => value,
        })
    }

    /// Leaves the rounds that are still to come their share of each sum.
    fn within_sums(&mut self, id: Id, mut range: (i128, i128)) -> (i128, i128) {
        for (sum, total) in self.validator.bounds.sums.iter().zip(&self.totals) {
            let check = &sum.check;
            let open = self.rounds.iter().skip_while(|round| round.0 != sum.over);
            if self.rounds.iter().all(|round| round.0 != sum.over) || !check.left.mentions(id) {
                continue;
            }
            let Some(bound) = check.right.eval(&self.env) else { continue };
            let rounds_left: i128 =
                open.map(|&(_, round, count)| (count - round) as i128).product();
            let left =
                (bound - i128::from(check.relation == Relation::Less)).saturating_sub(*total);
            let share = left.div_euclid(rounds_left);
            // A round may take twice its share, or the terms would all be alike.
            let share = if rounds_left > 2 && share > 2 && self.random.percent(30) {
                share.saturating_mul(2)
            } else {
                share
            };
            let term = |value| {
                check.left.eval(&|other| {
                    if other == id {
                        Some(value)
                    } else if other < id {
                        self.env.get(other)
                    } else {
                        Some(1)
                    }
                })
            };
            if term(range.0).is_some_and(|least| least > left) && range.0 >= 0 {
                return (1, 0);
            }
            range = match narrow(range, |value| term(value) <= Some(share)) {
                (low, _) if term(low) > Some(share) && term(range.1) > Some(share) => (low, low),
                within => within,
            };
            if check.relation == Relation::Equal && rounds_left == 1 && id == sum.owner {
                range = narrow(range, |value| term(value) >= Some(left));
            }
        }
        range
    }

    fn pushed(&self, id: Id) -> Option<bool> {
        self.hints.pushed.iter().find(|limit| limit.id == id).map(|limit| limit.is_upper)
    }

    fn number(&mut self, id: Id, range: (i128, i128), attempt: usize) -> i128 {
        if let Some(is_upper) = self.pushed(id).filter(|_| attempt == 0 && !self.is_retry) {
            return if is_upper { range.1 } else { range.0 };
        }
        let near = scaled(self.validator, id, range, self.scale);
        if attempt > 1 || self.is_retry {
            let taken = self.document.len(id) as i128;
            let wide =
                numbers::near_zero(range, near.1 - near.0 + 2 * taken + (1 << attempt.min(30)));
            return Style::Uniform.draw(self.random, wide);
        }
        if (near.0..=near.1).contains(&self.echo)
            && self.plans[id].style.is_none()
            && self.random.percent(15)
        {
            return Style::Around { centre: self.echo, width: self.random.pick(&[0, 0, 1]) }
                .draw(self.random, near);
        }
        let style = match self.plans[id].style {
            Some(style)
                if attempt == 0
                    && self.random.percent(if self.scale.is_largest() { 100 } else { 85 }) =>
            {
                style
            }
            None if self.scale.is_largest() && self.random.percent(25) => Style::High(0),
            _ => Style::any(self.random, near),
        };
        if self.scale.is_largest() && self.spec.scope(id).is_some() {
            self.plans[id].style.get_or_insert(style);
        }
        let value = style.draw(self.random, near);
        // Decimals are often whole, or have one place.
        let unit = 10_i128.pow(self.spec.places(id).saturating_sub(self.random.pick(&[0, 1, 18])));
        Some(value / unit * unit).filter(|round| (near.0..=near.1).contains(round)).unwrap_or(value)
    }

    fn size(
        &mut self,
        id: Id,
        (low, high): (i128, i128),
        siblings: &[Node],
        attempt: usize,
    ) -> i128 {
        let limits = &self.validator.bounds.of[id];
        let is_pushed = self.pushed(id) == Some(true);
        let mut reach = if is_pushed { Scale::LARGEST.size } else { self.scale.size };
        let counts_tests = siblings.iter().any(|node| {
            matches!(node, Node::Repeat(repeat) if !self.spec.is_indexed(repeat.id)
                && self.spec.inside(repeat.id).any(|inner| self.sizes[inner])
                && repeat.count().is_some_and(|count| count.mentions(id)))
        });
        if counts_tests && !is_pushed {
            reach = reach.min(self.random.pick(&[
                1,
                2,
                3,
                if self.scale.is_largest() { 1 } else { 4 },
                reach,
            ]));
        } else if limits.upper.iter().any(|bound| bound.constant().is_none())
            && self.random.percent(30)
        {
            // Enough edges for a dense graph.
            reach = reach.saturating_mul(reach).min(Scale::LARGEST.size);
        }
        let top = high.min(low.max(1).saturating_add(reach - 1 + attempt as i128 / 2));
        let room = if is_pushed { Scale::LARGEST.room() } else { self.room };
        let top = match narrow((low, top), |size| self.weight(siblings, id, size) <= room) {
            (low, _) if self.weight(siblings, id, low) > room => low,
            (_, top) => top,
        };
        match (self.pushed(id).filter(|_| attempt == 0), self.random.below(20)) {
            (Some(is_upper), _) => {
                if is_upper {
                    top
                } else {
                    low
                }
            }
            (_, 0..17) if self.scale.is_filled() && attempt == 0 => top,
            (_, 0..7) if attempt == 0 => top,
            (_, 7) => low,
            (_, 8) => Style::Special.draw(self.random, (low, top)),
            _ => self.random.between(low, top),
        }
    }

    /// About how many values `nodes` have if `id` is `size`, and later sizes are small.
    fn weight(&self, nodes: &[Node], id: Id, size: i128) -> i128 {
        let bounds = &self.validator.bounds;
        let value = |other: Id| match other.cmp(&id) {
            std::cmp::Ordering::Equal => Some(size),
            std::cmp::Ordering::Less => self.env.get(other),
            _ if self.spec.kind(other) == Kind::Repeat => Some(size),
            _ => Some(bounds.least(other).unwrap_or(1).max(1)),
        };
        let count = |of: Id| {
            bounds.of[of].count.as_ref().and_then(|count| count.eval(&value)).unwrap_or(1).max(1)
        };
        let weight = |node: &Node| match node {
            Node::Value(text) if *text == id && self.spec.kind(id) == Kind::Text => size,
            Node::Value(other) => count(*other),
            Node::Repeat(repeat) => {
                count(repeat.id).saturating_mul(self.weight(&repeat.body, id, size))
            }
            Node::Choice(_, kinds) => {
                kinds.iter().map(|kind| self.weight(kind, id, size)).max().unwrap_or(0)
            }
            _ => 0,
        };
        nodes.iter().map(weight).fold(0, i128::saturating_add)
    }
}
