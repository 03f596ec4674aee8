//! Guesses the bounds of numbers and lengths that a spec leaves open.

use super::survey::{Pair, Survey};
use crate::input::bounds::Bounds;
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{INTEGER, InputSpec, Kind, Node, Origin, Property, Relation, Rule, Test};

/// What a value with no rule and no sample is taken to lie in.
const DEFAULT_RANGE: (i128, i128) = (1, 10);
/// From this many values on, one that names an item comes close to the number of items.
const MANY: usize = 16;

pub struct Ranges<'a> {
    pub spec: &'a InputSpec,
    pub bounds: &'a Bounds,
    pub surveys: &'a [Survey],
    /// For each variable, whether the spec says nothing of it.
    pub is_free: &'a [bool],
}

/// A variable that names one of `size` things.
#[derive(Clone, Copy)]
struct Naming {
    size: Id,
    is_sure: bool,
}

impl Ranges<'_> {
    pub fn rules(&self) -> Vec<Rule> {
        let spec = self.spec;
        let namings: Vec<Option<Naming>> = spec.ids().map(|id| self.naming(id)).collect();
        let mut rules = Vec::new();
        for id in spec.ids().filter(|&id| spec.is_value(id)) {
            let mut add = |test, origin| rules.push(Rule { test, origin });
            let subject = spec.measure(id);
            let (survey, [mut has_low, mut has_high]) = (&self.surveys[id], self.declared(id));
            if let Some(length) = self.length(id).filter(|_| !has_low && !has_high) {
                add(Test::Compare(subject, Relation::Equal, length), Origin::Shown);
                continue;
            }
            if let Some([low, high]) = self.implied(id).or_else(|| self.parent(id)) {
                let origin = if self.is_free[id] { Origin::Shown } else { Origin::Declared };
                for (is_there, test) in [
                    (has_low, Test::at_most(low, subject.clone())),
                    (has_high, Test::at_most(subject, high)),
                ] {
                    if !is_there {
                        add(test, origin);
                    }
                }
                continue;
            }
            if let Some(Naming { size, is_sure }) = namings[id] {
                // Names start at 0 if any of them is 0, and then end one short unless one is `size`.
                let alike = || {
                    spec.ids().filter(|&other| {
                        namings[other]
                            .is_some_and(|naming| naming.size == size && naming.is_sure == is_sure)
                    })
                };
                let mates = || {
                    alike().filter(|&other| {
                        spec.scope(other) == spec.scope(id)
                            && spec.variables[other].branch == spec.variables[id].branch
                    })
                };
                let is_from_zero = mates().any(|other| self.surveys[other].least == 0);
                let reaches_size = mates().any(|other| {
                    self.surveys[other].against(size).is_some_and(|pair| pair.ever_equal)
                });
                if is_sure && self.spec.is_in_row(id) {
                    add(
                        Test::at_most(Expr::Number(i128::from(!is_from_zero)), subject.clone()),
                        Origin::Shown,
                    );
                    has_low = true;
                }
                let is_short = is_from_zero && !reaches_size && self.spec.is_in_row(id);
                let relation = if is_short { Relation::Less } else { Relation::AtMost };
                add(
                    Test::Compare(subject.clone(), relation, Expr::Var(size)),
                    if is_sure { Origin::Shown } else { Origin::Chance },
                );
                has_high = is_sure;
            }
            let is_named = spec.ids().any(|other| {
                namings[other].is_some_and(|naming| naming.size == id && naming.is_sure)
            });
            let is_size = self.bounds.of[id].is_count
                || spec.kind(id) == Kind::Text
                || self.is_length(id)
                || (is_named && survey.greatest <= 1000);
            // A flag or a type, such as 0 or 1, has shown all its values.
            let is_code = survey.count >= 6
                && survey.least >= -1
                && survey.greatest <= 2
                && spec.places(id) == 0;
            let is_constant = survey.least == survey.greatest
                && survey.count >= if spec.kind(id) == Kind::Text { 2 } else { 8 }
                && !self.bounds.of[id].is_count
                && (spec.kind(id) == Kind::Text || !self.is_length(id))
                && !is_named;
            let origin = match () {
                () if is_constant => Origin::Shown,
                () if is_size => Origin::Size,
                () if is_code => Origin::Shown,
                () => Origin::Magnitude,
            };
            let (least, greatest) = self.range(id);
            let constant = |value| Expr::fixed(value, spec.places(id));
            if !has_low {
                add(Test::at_most(constant(least), subject.clone()), origin);
            }
            if !has_high {
                add(Test::at_most(subject, constant(greatest)), origin);
            }
            rules.extend(self.multiple(id));
            rules.extend(self.orders(id, &namings));
            rules.extend(self.ceilings(id, &namings));
        }
        rules
    }

    /// Authors like round numbers, so it takes many to show that all must be multiples of something.
    fn multiple(&self, id: Id) -> Option<Rule> {
        let Survey { count, least, greatest, divisor, .. } = self.surveys[id];
        let is_shown = count >= MANY && divisor > 1 && greatest - least >= 3 * divisor;
        let left = Expr::binary(Op::Mod, Expr::Var(id), Expr::Number(divisor));
        (is_shown && self.is_free[id] && self.spec.kind(id) == INTEGER).then_some(Rule {
            test: Test::Compare(left, Relation::Equal, Expr::Number(0)),
            origin: Origin::Shown,
        })
    }

    fn range(&self, id: Id) -> (i128, i128) {
        let survey = &self.surveys[id];
        if survey.count > 0 {
            return (survey.least, survey.greatest);
        }
        let unit = 10_i128.pow(self.spec.places(id));
        let (low, high) = (DEFAULT_RANGE.0 * unit, DEFAULT_RANGE.1 * unit);
        let least = self.bounds.greatest(id).map_or(low, |greatest| low.min(greatest));
        (least, high.max(self.bounds.least(id).unwrap_or(0).saturating_mul(2)))
    }

    /// Whether the spec bounds a variable below, and above.
    fn declared(&self, id: Id) -> [bool; 2] {
        let (mut low, mut high) = (false, false);
        for rule in &self.spec.rules {
            match &rule.test {
                Test::Compare(_, Relation::Unequal, _) => {}
                Test::Compare(left, relation, right) => {
                    let is_both = *relation == Relation::Equal
                        || (self.spec.is_number(id) && matches!(left, Expr::Abs(_)));
                    low |= right.mentions(id) || (is_both && left.mentions(id));
                    high |= left.mentions(id) || (is_both && right.mentions(id));
                }
                Test::Words(other, _) | Test::Among(other, _) if *other == id => return [true; 2],
                _ => {}
            }
        }
        let limits = &self.bounds.of[id];
        let is_summed = self.bounds.sums.iter().any(|sum| sum.check.left.mentions(id));
        let is_capped =
            !limits.upper.is_empty() || limits.unsolved.iter().any(|(left, _)| left.mentions(id));
        [low && !limits.lower.is_empty(), is_summed || (high && is_capped)]
    }

    /// The bounds that come with being a permutation or a tree.
    fn implied(&self, id: Id) -> Option<[Expr; 2]> {
        let count = self.bounds.of[self.spec.row_of(id)?].count.clone()?;
        let (ids, extra) = self.spec.rules.iter().find_map(|rule| match &rule.test {
            Test::Is(ids, Property::Permutation) if ids.contains(&id) => Some((ids, 0)),
            Test::Is(ids, Property::Tree) if ids.contains(&id) => Some((ids, 1)),
            _ => None,
        })?;
        let shown = i128::from(ids.iter().all(|&id| self.surveys[id].least > 0));
        let first = self.bounds.least(ids[0]).unwrap_or(shown);
        Some([Expr::Number(first), count.plus(first + extra - 1)])
    }

    /// The bounds of a list of parents, each before its child. The root may have one less than the
    /// first vertex in its place.
    fn parent(&self, id: Id) -> Option<[Expr; 2]> {
        let (row, survey) = (self.spec.row_of(id)?, &self.surveys[id]);
        let (_, 1, offset @ -1..=0) = self.bounds.of[row].count.as_ref()?.linear()? else {
            return None;
        };
        let ahead = survey.against(row)?.differences.1;
        let is_first = id == row + 1 && self.is_free[id] && self.spec.kind(id) == INTEGER;
        // The first entry has only one value to take, so it is the one that is furthest ahead.
        let is_parents = is_first
            && ahead == survey.least - 1
            && survey.greatest > survey.least
            && survey.count >= 4;
        let high = Expr::Var(row).plus(ahead);
        let has_partner =
            self.naming(id + 1).is_some() && self.spec.inside(row).contains(&(id + 1));
        match (offset, survey.least) {
            _ if !is_parents
                || (has_partner && self.surveys[id + 1].against(id)?.differences.0 > 0) =>
            {
                None
            }
            (-1, first @ 0..=1) => Some([Expr::Number(first), high]),
            (0, root @ -1..=0)
                if survey.count >= MANY
                    || self.spec.inside(row).len() == 1 && survey.count >= 8 =>
            {
                Some([Expr::binary(Op::Min, Expr::Number(root + 1), high.clone()), high])
            }
            _ => None,
        }
    }

    /// What a string's length always equals.
    fn length(&self, id: Id) -> Option<Expr> {
        let survey = &self.surveys[id];
        if self.spec.kind(id) != Kind::Text || survey.count == 0 {
            return None;
        }
        let varies = survey.least < survey.greatest;
        let form = |pair: &Pair| {
            let is_text = self.spec.kind(pair.other) == Kind::Text;
            let other = if is_text { Expr::length(pair.other) } else { Expr::Var(pair.other) };
            match pair.differences {
                _ if survey.greatest == 1 && survey.count > 1 && self.spec.is_in_row(id) => None,
                (0, 0) if self.spec.kind(pair.other) != Kind::Repeat || varies => Some((0, other)),
                (low @ (-1 | 1), high) if low == high && varies => Some((2, other.plus(low))),
                _ if pair.always_double && !is_text => {
                    Some((1, Expr::binary(Op::Mul, Expr::Number(2), other)))
                }
                _ => None,
            }
            .map(|(rank, length)| ((rank, is_text, self.bounds.of[pair.other].is_count), length))
        };
        survey.pairs.iter().filter_map(form).min_by_key(|(rank, _)| *rank).map(|(_, length)| length)
    }

    fn is_length(&self, id: Id) -> bool {
        self.spec.ids().any(|text| self.length(text).is_some_and(|length| length.mentions(id)))
    }

    fn naming(&self, id: Id) -> Option<Naming> {
        let (spec, survey) = (self.spec, self.surveys.get(id)?);
        if spec.kind(id) != INTEGER || !self.is_free[id] || survey.count == 0 || survey.least < 0 {
            return None;
        }
        let is_size = |other: Id| self.bounds.of[other].is_count || self.is_length(other);
        let own_count = |other: Id| {
            let repeat = spec.around(id).find(|&scope| spec.kind(scope) == Kind::Repeat);
            repeat.is_some_and(|repeat| self.bounds.of[repeat].count == Some(Expr::Var(other)))
        };
        let is_in_row = self.spec.is_in_row(id);
        let can_be_size = |pair: &&Pair| {
            let other = pair.other;
            let is_limit = match is_in_row {
                true => {
                    !self.spec.is_in_row(other)
                        && (survey.count < MANY || pair.closest >= 0.75)
                        && pair.closest >= 0.3
                }
                false => is_size(other) && !is_size(id),
            };
            let counts_tests = spec.around(id).any(|part| {
                !spec.is_indexed(part)
                    && spec.inside(part).any(|inner| spec.kind(inner) == Kind::Repeat)
                    && self.bounds.of[part].count == Some(Expr::Var(other))
            });
            spec.kind(other) == INTEGER && pair.differences.1 <= 0 && is_limit && !counts_tests
        };
        let has_mates = spec.scope(id).is_some_and(|scope| spec.inside(scope).len() > 1);
        // Edges are counted by `M` and name `N` things. Otherwise the closest fit is the likeliest.
        let fit = |pair: &&Pair| {
            let is_other = has_mates && !own_count(pair.other);
            let is_first = spec.ids().find(|&first| spec.scope(first) == spec.scope(pair.other))
                == Some(pair.other);
            let bonus = 0.3 * f64::from(is_other)
                + 0.15 * f64::from(is_first)
                + 0.2 * f64::from(is_size(pair.other) && !own_count(pair.other));
            (1000.0 * (pair.share + bonus)) as i64
        };
        let pair = survey.pairs.iter().rev().filter(can_be_size).max_by_key(fit)?;
        // A third value on a line is often a weight, and a row's small values are often just small.
        let earlier = (id.saturating_sub(2)..id).filter(|&other| {
            spec.scope(other) == spec.scope(id)
                && spec.variables[other].branch == spec.variables[id].branch
                && self.surveys[other]
                    .against(pair.other)
                    .is_some_and(|pair| pair.differences.1 <= 0)
        });
        let fits_too = |mate: Id| {
            mate != id
                && self.surveys[mate].against(pair.other).is_some_and(|it| it.differences.1 <= 0)
        };
        let is_alone = !spec.scope(id).is_some_and(|scope| spec.inside(scope).any(fits_too));
        let is_doubtful = is_in_row
            && (own_count(pair.other) && is_alone || earlier.count() == 2 && !pair.ever_equal);
        let is_sure = !is_doubtful || survey.count >= MANY || spec.has(id, Property::Permutation);
        Some(Naming { size: pair.other, is_sure })
    }

    /// What a number never passes: the length of a string, as a position does; or a single number on
    /// an earlier line that it sometimes reaches, as a day does the length of a month.
    fn ceilings(&self, id: Id, namings: &[Option<Naming>]) -> Vec<Rule> {
        let (spec, survey) = (self.spec, &self.surveys[id]);
        let is_plain = |id: Id| {
            let is_small = spec.kind(id) == INTEGER && self.surveys[id].least >= 0;
            is_small && self.is_free[id] && namings[id].is_none() && !self.bounds.of[id].is_count
        };
        let has_own_length = |id: Id| {
            spec.kind(id) == Kind::Text && !spec.is_in_row(id) && self.length(id).is_none()
        };
        let rule = |pair: &Pair| {
            let (other, (least, most)) = (pair.other, pair.differences);
            let (low, high) = match () {
                () if survey.count < 2 || least == most => return None,
                () if is_plain(id) && has_own_length(other) && most <= 0 && pair.closest >= 0.3 => {
                    (id, other)
                }
                () if has_own_length(id)
                    && is_plain(other)
                    && least >= 0
                    && !spec.is_in_row(other)
                    && !self.is_length(other) =>
                {
                    (other, id)
                }
                () if is_plain(id)
                    && is_plain(other)
                    && id - other > 2
                    && most == 0
                    && spec.scope(other) == spec.scope(id)
                    && !spec.is_in_row(id) =>
                {
                    (id, other)
                }
                () => return None,
            };
            Some(Rule {
                test: Test::at_most(spec.measure(low), spec.measure(high)),
                origin: Origin::Shown,
            })
        };
        survey.pairs.iter().filter_map(rule).collect()
    }

    /// Two numbers side by side that are always in the same order, and never equal. Most problems
    /// demand it of `L R` in an input of one line or in a list of pairs, and of a first line `N K`.
    fn strict_order(&self, id: Id, pair: &Pair) -> Option<Rule> {
        let spec = self.spec;
        let mut lines = spec.layout.split_inclusive(|node| *node == Node::Newline);
        let (first, is_only_line) = (lines.next()?, lines.next().is_none());
        let (other, this) = (Expr::Var(pair.other), Expr::Var(id));
        let is_in_first =
            first.windows(2).any(|two| *two == [Node::Value(pair.other), Node::Value(id)]);
        let is_listed = spec.row_of(id).is_some_and(|row| spec.inside(row).len() == 2)
            && self.surveys[id].count >= 3;
        let test = match pair.differences {
            (1.., _) if is_listed || (is_in_first && is_only_line) => Test::at_most(other, this),
            (_, ..0) if is_in_first && first.len() == 3 => Test::at_most(this, other),
            _ => return None,
        };
        Some(Rule { test, origin: Origin::Shown })
    }

    /// How a number compares with those before it on its line, such as `l <= r`.
    fn orders(&self, id: Id, namings: &[Option<Naming>]) -> Vec<Rule> {
        let (spec, survey) = (self.spec, &self.surveys[id]);
        let mut rules = Vec::new();
        let is_mate = |pair: &&Pair| {
            spec.is_number(pair.other)
                && self.is_free[pair.other]
                && spec.scope(pair.other) == spec.scope(id)
                && id - pair.other <= 2
        };
        for pair in survey
            .pairs
            .iter()
            .filter(is_mate)
            .filter(|_| spec.is_number(id) && self.is_free[id] && survey.count > 1)
        {
            let (this, other, theirs) =
                (Expr::Var(id), Expr::Var(pair.other), &self.surveys[pair.other]);
            let same_size = namings[id]
                .zip(namings[pair.other])
                .is_some_and(|(a, b)| a.size == b.size && a.is_sure && b.is_sure);
            let overlaps = survey.least <= theirs.greatest && theirs.least <= survey.greatest;
            let is_size = |id: Id| self.bounds.of[id].is_count;
            if namings[id].is_some_and(|naming| naming.size == pair.other) {
                continue;
            } else if let Some(rule) = self.strict_order(id, pair).filter(|_| !same_size) {
                rules.push(rule);
                continue;
            } else if !overlaps && !same_size {
                continue;
            }
            let is_ends = same_size && pair.other + 1 == id && self.spec.is_in_row(id);
            let sure_from =
                |count| if survey.count >= count { Origin::Shown } else { Origin::Chance };
            let origin = sure_from(if is_ends { 2 } else { 6 });
            match pair.differences {
                // Two sizes may be in order only because a generator keeps one small.
                _ if (is_size(id) || is_size(pair.other))
                    && survey.count >= 6
                    && !pair.ever_equal => {}
                (0, 0) => {}
                // So few samples that rise are hardly ever meant to.
                (0.., _) if origin == Origin::Chance && !self.spec.is_in_row(id) => {}
                (0.., _) => {
                    rules.push(Rule { test: Test::at_most(other.clone(), this.clone()), origin })
                }
                (_, ..=0) => rules.push(Rule {
                    test: Test::at_most(this.clone(), other.clone()),
                    origin: sure_from(6),
                }),
                _ => {}
            }
            if is_ends && !pair.ever_equal {
                rules.push(Rule {
                    test: Test::Compare(other, Relation::Unequal, this),
                    origin: sure_from(4),
                });
            }
        }
        rules
    }
}
