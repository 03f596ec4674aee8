//! Steers a value towards the rules that give it no plain bounds: `if`, `or`, and remainders.

use super::random::Random;
use crate::input::bounds::narrow;
use crate::input::check::Check;
use crate::input::clause::Clause;
use crate::input::env::Env;
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{Relation, Test};

type Range = (i128, i128);

/// The part of a range where a clause is likely to hold. Of alternatives, one is picked.
pub fn within(clause: &Clause, id: Id, range: Range, env: &mut Env, random: &mut Random) -> Range {
    let is_false = |clause: &Clause, env: &Env| !clause.mentions(id) && !clause.holds(env);
    match clause {
        _ if !clause.mentions(id) => range,
        Clause::Check(check) => compared(check, id, range, env),
        Clause::Of(_, Test::Among(_, values)) => Some(random.pick(values))
            .filter(|value| (range.0..=range.1).contains(value))
            .map_or(range, |value| (value, value)),
        Clause::Of(..) => range,
        Clause::If(conditions, _)
            if conditions.iter().any(|one| one.mentions(id) || !one.holds(env)) =>
        {
            range
        }
        Clause::If(_, clause) => within(clause, id, range, env, random),
        Clause::Any(alternatives) => {
            let open: Vec<_> = alternatives
                .iter()
                .filter(|all| !all.iter().any(|one| is_false(one, env)))
                .collect();
            let Some(picked) = open.get(random.below(open.len().max(1))) else { return range };
            picked.iter().fold(range, |range, clause| within(clause, id, range, env, random))
        }
    }
}

fn compared(check: &Check, id: Id, range: Range, env: &mut Env) -> Range {
    let mut where_it_is = |range, holds: fn(i128, i128) -> bool| {
        narrow(range, |value| {
            env.set(id, value);
            check
                .left
                .eval(env)
                .zip(check.right.eval(env))
                .is_none_or(|(left, right)| holds(left, right))
        })
    };
    match check.relation {
        _ if check.has_remainder() => range,
        Relation::Less => where_it_is(range, |left, right| left < right),
        Relation::AtMost => where_it_is(range, |left, right| left <= right),
        Relation::Equal => {
            let below = where_it_is(range, |left, right| left <= right);
            where_it_is(below, |left, right| left >= right)
        }
        Relation::Unequal => range,
    }
}

/// A value nearby that has the remainder which a check such as `x % 100 = 0` asks for.
pub fn with_remainder(
    check: &Check,
    id: Id,
    value: i128,
    (low, _): Range,
    env: &Env,
) -> Option<i128> {
    let Expr::Binary(Op::Mod, subject, divisor) = &check.left else { return None };
    (**subject == Expr::Var(id) && check.relation == Relation::Equal && !divisor.mentions(id))
        .then_some(())?;
    let divisor = divisor.eval(env)?;
    let below = value - (value - check.right.eval(env)?).checked_rem_euclid(divisor)?;
    Some(if below < low { below + divisor.abs() } else { below })
}
