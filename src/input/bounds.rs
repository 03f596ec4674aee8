//! A spec's comparisons, arranged so that each value can be chosen from those before it.
//!
//! Every comparison belongs to the last variable in it, and is solved for that variable where it can
//! be. Then, from the last variable to the first, each lower bound is compared with each upper bound
//! (Fourier-Motzkin elimination). So `1 <= l < r <= N` also gives `l <= N - 1`, and choosing `l`
//! never leaves `r` without a value.

use std::ops::RangeInclusive;

use super::check::{Check, to_units};
use super::clause::Clause;
use super::env::Env;
use super::expr::{Expr, Id, MAX_VALUE, Op};
use super::spec::{Amount, Counted, InputSpec, Kind, Property, Relation, Test};

/// These keep elimination from growing exponentially. A bound that is left out only costs retries.
const MAX_BOUNDS: usize = 8;
const MAX_BOUND_SIZE: usize = 48;

#[derive(Default)]
pub struct Limits {
    /// The rules that can be checked once this variable is read.
    pub checks: Vec<Check>,
    /// The same for rules with `if` or `or`, each with its number.
    pub clauses: Vec<(usize, Clause)>,
    pub lower: Vec<Expr>,
    pub upper: Vec<Expr>,
    /// `left <= right`, where that could not be solved for this variable.
    pub unsolved: Vec<(Expr, Expr)>,
    /// The number of a repeat's rounds or of a string's letters, if the spec fixes it.
    pub count: Option<Expr>,
    /// Some count depends on this variable.
    pub is_count: bool,
    /// If it bounds a value of the next round from below, how many values of a round do.
    pub climbers: usize,
}

pub struct Bounds {
    pub of: Vec<Limits>,
    pub sums: Vec<Sum>,
    pub tallies: Vec<Tally>,
}

/// A rule that counts the rounds of a repeat in which something holds.
pub struct Tally {
    pub rule: usize,
    /// The value on whose reading the clauses are tried, or the choice whose kind is counted.
    pub owner: Id,
    /// The repeat at whose end the count must be right.
    pub over: Id,
    pub clauses: Vec<Clause>,
    pub kind: Option<i128>,
    amount: Amount,
    bound: Expr,
}

impl Tally {
    fn new(spec: &InputSpec, rule: usize, test: &Test) -> Option<Self> {
        let Test::Count(counted, amount, bound) = test else { return None };
        let (owner, clauses, kind) = match counted {
            Counted::Rounds(tests) => {
                let clauses = tests.iter().map(|test| Clause::new(spec, rule, test)).collect();
                (spec.last_needed(test)?, clauses, None)
            }
            Counted::Kind(choice, kind) => (*choice, Vec::new(), Some(*kind as i128)),
            Counted::Letter(..) => return None,
        };
        let over = spec.group(test)?;
        Some(Self { rule, owner, over, clauses, kind, amount: *amount, bound: bound.clone() })
    }

    pub fn allowed(&self, env: &Env) -> RangeInclusive<i128> {
        self.bound.eval(env).map_or(0..=i128::MAX, |bound| self.amount.range(bound))
    }
}

pub struct Sum {
    pub check: Check,
    /// The variable on whose reading a term is added.
    pub owner: Id,
    /// The repeat for whose rounds the sum is taken. Its total starts again each time it begins.
    pub over: Id,
}

impl Bounds {
    pub fn new(spec: &InputSpec) -> Self {
        let mut bounds = Self {
            of: spec.ids().map(|_| Limits::default()).collect(),
            sums: vec![],
            tallies: vec![],
        };
        for repeat in spec.repeats() {
            let count = repeat.count().map(|count| to_units(spec, &count, 0));
            if let Some(count) = &count {
                bounds.require(spec, Expr::Number(0), count.clone());
            }
            bounds.of[repeat.id].count = count;
        }
        for (rule, test) in spec.rules.iter().map(|rule| &rule.test).enumerate() {
            if let Test::Compare(left, relation, right) | Test::Sum(left, relation, right) = test {
                let check = Check::new(spec, rule, left, *relation, right);
                match test {
                    Test::Sum(..) => bounds.add_sum(spec, check),
                    _ => bounds.add_comparison(spec, check),
                }
            } else if let (Test::Any(_) | Test::If(..), Some(owner)) =
                (test, spec.last_needed(test))
            {
                bounds.of[owner].clauses.push((rule, Clause::new(spec, rule, test)));
            } else if let Test::Alphabet(id, letters) = test
                && spec.has(*id, Property::Unrepeated)
            {
                bounds.require(spec, Expr::Var(*id), Expr::Number(letters.len() as i128));
            }
            bounds.tallies.extend(Tally::new(spec, rule, test));
        }
        for id in spec.ids().rev() {
            bounds.eliminate(spec, id);
        }
        let counts: Vec<Expr> =
            bounds.of.iter().filter_map(|limits| limits.count.clone()).collect();
        for id in counts.iter().flat_map(Expr::ids).filter(|&id| spec.is_value(id)) {
            bounds.of[id].is_count = true;
        }
        bounds.find_climbers(spec);
        bounds
    }

    /// Finds the values of rules such as `r_{i-1} < l_i`, which can only rise from round to round.
    fn find_climbers(&mut self, spec: &InputSpec) {
        for id in spec.ids().filter(|&id| spec.is_number(id)) {
            let Some(row) = spec.row_of(id) else { continue };
            let mut climbers = Vec::new();
            for bound in &self.of[id].lower {
                bound.visit(&mut |part| match part {
                    Expr::Item(other, index)
                        if spec.scope(*other) == Some(row) && index.mentions(row) =>
                    {
                        climbers.extend([id, *other])
                    }
                    _ => {}
                });
            }
            climbers.sort_unstable();
            climbers.dedup();
            climbers.iter().for_each(|&climber| self.of[climber].climbers = climbers.len());
        }
    }

    fn add_sum(&mut self, spec: &InputSpec, check: Check) {
        let Some(owner) = spec.owner([&check.left; 2]) else { return };
        let after_bound = |&id: &Id| check.right.ids().iter().all(|&other| other < id);
        let repeats = spec.around(owner).filter(|&id| spec.kind(id) == Kind::Repeat);
        match repeats.filter(after_bound).last() {
            Some(over) => self.sums.push(Sum { check, owner, over }),
            None => self.add_comparison(spec, check),
        }
    }

    fn add_comparison(&mut self, spec: &InputSpec, check: Check) {
        let Check { left, relation, right, .. } = &check;
        let Some(owner) = spec.owner([left, right]) else { return };
        match relation {
            _ if check.has_remainder() => {}
            Relation::Less => self.require(spec, left.clone().plus(1), right.clone()),
            Relation::AtMost => self.require(spec, left.clone(), right.clone()),
            Relation::Equal => {
                for (one, other) in [(left, right), (right, left)] {
                    self.require(spec, one.clone(), other.clone());
                    if spec.kind(owner) == Kind::Text && *one == Expr::Var(owner) {
                        self.of[owner].count = Some(other.clone());
                    }
                }
            }
            Relation::Unequal => {}
        }
        self.of[owner].checks.push(check);
    }

    /// Records `left <= right`.
    fn require(&mut self, spec: &InputSpec, left: Expr, right: Expr) {
        if let Expr::Abs(inner) = left {
            self.require(spec, Expr::Number(0).minus(right.clone()), *inner.clone());
            return self.require(spec, *inner, right);
        }
        let Some(id) = spec.owner([&left, &right]) else { return };
        let solved = match (has_var(&left, id), has_var(&right, id)) {
            (true, false) => solve(id, &left, right.clone(), true),
            (false, true) => solve(id, &right, left.clone(), false),
            _ => None,
        };
        let limits = &mut self.of[id];
        match solved {
            Some((bound, true)) => tighten(&mut limits.upper, bound, i128::min),
            Some((bound, false)) => tighten(&mut limits.lower, bound, i128::max),
            None if limits.unsolved.len() < MAX_BOUNDS => limits.unsolved.push((left, right)),
            None => {}
        }
    }

    /// Passes what `id` needs on to the variables before it.
    fn eliminate(&mut self, spec: &InputSpec, id: Id) {
        let limits = &self.of[id];
        let mut needs = Vec::new();
        for low in &limits.lower {
            needs.extend(limits.upper.iter().map(|high| (low.clone(), high.clone())));
            // `H * W <= 10^6` must leave room for the least `W`.
            let growing = limits.unsolved.iter().filter(|(_, right)| !right.mentions(id));
            needs.extend(growing.map(|(left, right)| (left.substitute(id, low), right.clone())));
        }
        // A repeat may have no rounds, and then its variables need nothing.
        let own_row = spec.scope(id).map(Expr::Var);
        for (left, right) in needs {
            let mut as_own = |part: &Expr| match part {
                Expr::Item(other, index) if Some(&**index) == own_row.as_ref() => {
                    Some(Expr::Var(*other))
                }
                _ => None,
            };
            let (left, right) = (left.replace(&mut as_own), right.replace(&mut as_own));
            let is_needed = spec.owner([&left, &right]).is_some_and(|owner| {
                owner < id
                    && (spec.scope(owner) == spec.scope(id)
                        || !spec.sees(id, owner)
                        || self.always_runs(spec, id))
            });
            if is_needed && left.size() + right.size() <= MAX_BOUND_SIZE {
                self.require(spec, left, right);
            }
        }
        if spec.kind(id) == Kind::Repeat {
            self.make_room(spec, id);
        }
    }

    /// Whether the rules give the repeat around `id` a round at least.
    fn always_runs(&self, spec: &InputSpec, id: Id) -> bool {
        let count = spec.scope(id).and_then(|scope| self.of[scope].count.as_ref());
        count.and_then(|count| count.eval(&|id| self.least(id))).is_some_and(|least| least > 0)
    }

    /// Bounds a repeat's count by what its rows must be: distinct, or the edges of a simple graph.
    fn make_room(&mut self, spec: &InputSpec, repeat: Id) {
        let Some(count) = self.of[repeat].count.clone() else { return };
        for rule in &spec.rules {
            if let Test::Covers(id, amount, times) = rule.test
                && spec.scope(id) == Some(repeat)
                && let Some(width) = self.width(&[id], repeat)
            {
                let needed = if times == 1 {
                    width
                } else {
                    Expr::binary(Op::Mul, Expr::Number(times as i128), width)
                };
                if amount == Amount::Exactly {
                    self.require(spec, count.clone(), needed.clone());
                }
                self.require(spec, needed, count.clone());
            }
            let Test::Is(ids, property) = &rule.test else { continue };
            if spec.scope(ids[0]) != Some(repeat) || !ids.iter().all(|&id| spec.is_number(id)) {
                continue;
            }
            let width = |ids: &[Id]| self.width(ids, repeat);
            let product = |a, b| Expr::binary(Op::Mul, a, b);
            let need = match property {
                Property::Distinct => {
                    let widths: Option<Vec<Expr>> = ids.iter().map(|&id| width(&[id])).collect();
                    widths
                        .and_then(|all| all.into_iter().reduce(product))
                        .map(|room| (count.clone(), room))
                }
                Property::Simple => width(ids).map(|n| {
                    let pairs = product(n.clone(), n.plus(-1));
                    (count.clone(), Expr::binary(Op::Div, pairs, Expr::Number(2)))
                }),
                Property::Forest => width(ids).map(|n| (count.clone(), n.plus(-1))),
                Property::Connected | Property::Tree => {
                    width(ids).map(|n| (n.plus(-1), count.clone()))
                }
                _ => None,
            };
            let Some((left, right)) = need.filter(|(left, right)| left != right) else { continue };
            if *property == Property::Tree {
                self.require(spec, right.clone(), left.clone());
            }
            self.require(spec, left, right);
        }
    }

    /// How many values `ids` have to choose from in `repeat`.
    fn width(&self, ids: &[Id], repeat: Id) -> Option<Expr> {
        let low = ids.iter().find_map(|&id| outer(&self.of[id].lower, repeat).next())?;
        let high = ids.iter().rev().find_map(|&id| outer(&self.of[id].upper, repeat).last())?;
        Some(high.clone().minus(low.clone()).plus(1))
    }

    /// The constant lower bound, if there is one.
    pub fn least(&self, id: Id) -> Option<i128> {
        self.of[id].lower.iter().find_map(Expr::constant)
    }

    /// The constant upper bound, if there is one.
    pub fn greatest(&self, id: Id) -> Option<i128> {
        self.of[id].upper.iter().find_map(Expr::constant)
    }

    /// The values that `id` may take next. The low end is the greater if there are none.
    pub fn interval(&self, id: Id, env: &mut Env) -> (i128, i128) {
        let limits = &self.of[id];
        let low = limits.lower.iter().filter_map(|bound| bound.eval(env)).max();
        let high = limits.upper.iter().filter_map(|bound| bound.eval(env)).min();
        // `MAX_VALUE` itself has too many digits to be read.
        let (low, high) = (low.unwrap_or(-MAX_VALUE), high.unwrap_or(MAX_VALUE));
        let mut range = (low.max(1 - MAX_VALUE), high.min(MAX_VALUE - 1));
        for (left, right) in &limits.unsolved {
            range = narrow(range, |value| {
                env.set(id, value);
                left.eval(env).zip(right.eval(env)).is_none_or(|(left, right)| left <= right)
            });
        }
        range
    }

    /// The least and greatest value that any of `ids` may take in some round of `repeat`.
    pub fn span(&self, ids: &[Id], repeat: Id, env: &Env) -> Option<(i128, i128)> {
        let values = |bounds| outer(bounds, repeat).filter_map(|bound| bound.eval(env));
        let low = ids.iter().filter_map(|&id| values(&self.of[id].lower).max()).min()?;
        let high = ids.iter().filter_map(|&id| values(&self.of[id].upper).min()).max()?;
        Some((low, high))
    }

    /// If `id` names one of `N` things, as a vertex does: `N`, and the name of the first thing.
    pub fn names_one_of(&self, spec: &InputSpec, id: Id) -> Option<(Id, i128)> {
        if spec.kind(id) != (Kind::Number { places: 0 })
            || self.least(id).is_some_and(|low| low < -1)
        {
            return None;
        }
        self.of[id].upper.iter().find_map(|bound| {
            let (limit, 1, offset @ -2..=1) = bound.linear()? else { return None };
            if spec.kind(limit) == Kind::Repeat {
                // A parent comes before its child: `p_i < i`.
                let (size, ..) = self.of[limit].count.as_ref()?.linear()?;
                let is_from_zero =
                    self.of[id].lower.iter().any(|low| low.eval(&|_| Some(9)) == Some(0));
                return Some((size, i128::from(!is_from_zero)));
            }
            Some((limit, self.least(id).unwrap_or(offset + 1).clamp(0, 1)))
        })
    }

    /// Whether `id` and the variable after it can be the ends of an edge.
    pub fn begins_edge(&self, spec: &InputSpec, id: Id) -> bool {
        let size = |id| self.names_one_of(spec, id).map(|(size, _)| size);
        spec.row_of(id).is_some_and(|row| spec.inside(row).contains(&(id + 1)))
            && spec.scope(id + 1) == spec.scope(id)
            && size(id).is_some()
            && size(id) == size(id + 1)
    }
}

/// The bounds that are known before `repeat` begins.
fn outer(bounds: &[Expr], repeat: Id) -> impl Iterator<Item = &Expr> {
    let is_inner =
        move |part: &Expr| matches!(part, Expr::Var(id) | Expr::Item(id, _) if *id >= repeat);
    bounds.iter().filter(move |bound| !bound.any(is_inner))
}

/// Adds a bound. Constants are merged into one, which comes first.
fn tighten(bounds: &mut Vec<Expr>, bound: Expr, tighter: fn(i128, i128) -> i128) {
    match (bound.constant(), bounds.first().and_then(Expr::constant)) {
        (Some(new), Some(old)) => bounds[0] = Expr::Number(tighter(new, old)),
        (Some(new), None) => bounds.insert(0, Expr::Number(new)),
        _ if bounds.len() < MAX_BOUNDS && !bounds.contains(&bound) => bounds.push(bound),
        _ => {}
    }
}

fn has_var(expr: &Expr, id: Id) -> bool {
    expr.any(|part| *part == Expr::Var(id))
}

/// Solves `side <= bound` (or `>=`, if not `is_upper`) for `id`: a bound, and whether it is upper.
fn solve(id: Id, side: &Expr, bound: Expr, is_upper: bool) -> Option<(Expr, bool)> {
    let Expr::Binary(op, left, right) = side else {
        return (*side == Expr::Var(id)).then_some((bound, is_upper));
    };
    let (inner, other, is_left) = match (has_var(left, id), has_var(right, id)) {
        (true, false) => (left, (**right).clone(), true),
        (false, true) => (right, (**left).clone(), false),
        _ => return None,
    };
    match (op, other.constant()) {
        (Op::Add, _) => solve(id, inner, bound.minus(other), is_upper),
        (Op::Sub, Some(value)) if is_left => solve(id, inner, bound.plus(value), is_upper),
        (Op::Sub, _) if is_left => solve(id, inner, Expr::binary(Op::Add, bound, other), is_upper),
        (Op::Sub, _) => solve(id, inner, other.minus(bound), !is_upper),
        (Op::Mul, Some(factor @ 1..)) => {
            let rounded = bound.plus(if is_upper { 0 } else { factor - 1 });
            solve(id, inner, Expr::binary(Op::Div, rounded, other), is_upper)
        }
        _ => None,
    }
}

/// The part of a range where `holds` is true, found by bisection if it is true at just one end.
pub fn narrow((low, high): (i128, i128), mut holds: impl FnMut(i128) -> bool) -> (i128, i128) {
    if low >= high {
        return (low, high);
    }
    let holds_at_low = holds(low);
    if holds_at_low == holds(high) {
        return (low, high);
    }
    let (mut good, mut bad) = if holds_at_low { (low, high) } else { (high, low) };
    while (good - bad).abs() > 1 {
        let middle = good + (bad - good) / 2;
        *(if holds(middle) { &mut good } else { &mut bad }) = middle;
    }
    if holds_at_low { (low, good) } else { (good, high) }
}
