//! A comparison in whole units, so that decimals and integers can be compared exactly.

use super::env::Env;
use super::expr::{Expr, Op};
use super::spec::{InputSpec, Relation};

/// A rule's comparison, with both sides in the same whole units.
pub struct Check {
    pub rule: usize,
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

impl Check {
    pub fn new(
        spec: &InputSpec,
        rule: usize,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> Self {
        let places = places_in(spec, left).max(places_in(spec, right));
        let [left, right] = [left, right].map(|side| to_units(spec, side, places));
        Self { rule, left, relation, right }
    }

    /// A remainder or a common divisor rises and falls, so it gives no bound.
    pub fn has_remainder(&self) -> bool {
        [Op::Mod, Op::Gcd].into_iter().any(|op| self.left.has(op) || self.right.has(op))
    }

    /// A comparison of something that does not exist, such as `A_0`, holds.
    pub fn holds(&self, env: &Env) -> bool {
        let sides = self.left.eval(env).zip(self.right.eval(env));
        sides.is_none_or(|(left, right)| self.relation.holds(left, right))
    }
}

fn places_in(spec: &InputSpec, expr: &Expr) -> u32 {
    let mut most = 0;
    expr.visit(&mut |part| match part {
        Expr::Decimal(_, places) => most = most.max(*places),
        Expr::Var(id) | Expr::Item(id, _) => most = most.max(spec.places(*id)),
        _ => {}
    });
    most
}

/// The expression in units of `places` decimal places, with a string standing for its length.
pub fn to_units(spec: &InputSpec, expr: &Expr, places: u32) -> Expr {
    let shift = |expr: Expr, by: u32| match by {
        0 => expr,
        _ => Expr::binary(Op::Mul, expr, Expr::Number(10_i128.pow(by))),
    };
    let convert = |inner| to_units(spec, inner, places);
    let converted = match expr {
        Expr::Abs(inner) => match **inner {
            Expr::Var(id) | Expr::Item(id, _) if !spec.is_number(id) => convert(inner),
            _ => Expr::Abs(Box::new(convert(inner))),
        },
        Expr::Binary(op, left, right) if places == 0 => {
            Expr::binary(*op, convert(left), convert(right))
        }
        Expr::Binary(..) if places_in(spec, expr) == 0 => shift(to_units(spec, expr, 0), places),
        Expr::Binary(Op::Mul, left, right) => {
            let product = Expr::binary(Op::Mul, convert(left), convert(right));
            Expr::binary(Op::Div, product, shift(Expr::Number(1), places))
        }
        Expr::Binary(Op::Div, left, right) => {
            Expr::binary(Op::Div, shift(convert(left), places), convert(right))
        }
        Expr::Binary(Op::Pow, base, power) => {
            let extra =
                Expr::binary(Op::Pow, shift(Expr::Number(1), places), power.clone().plus(-1));
            Expr::binary(Op::Div, Expr::binary(Op::Pow, convert(base), (**power).clone()), extra)
        }
        Expr::Binary(op, left, right) => Expr::binary(*op, convert(left), convert(right)),
        Expr::Decimal(digits, own) => shift(Expr::Number(*digits), places.saturating_sub(*own)),
        Expr::Var(id) | Expr::Item(id, _) => {
            shift(expr.clone(), places.saturating_sub(spec.places(*id)))
        }
        Expr::Number(_) => shift(expr.clone(), places),
    };
    converted.constant().map_or(converted, Expr::Number)
}
