//! A comparison in whole units, so that decimals and integers can be compared exactly.

use super::env::Env;
use super::expr::{Expr, Op};
use super::spec::{InputSpec, Kind, Relation};

/// The greatest exponents of a numeral's bound that are worked out: of ten, and of a smaller base.
const MAX_ZEROS: i128 = 1 << 20;
const MAX_POWER: i128 = 10_000;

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
        // A numeral is sure to keep its bound if it is short enough. Only such ones are generated.
        if let Some(greatest) = greatest_numeral(spec, left, relation, right) {
            let has_all = greatest.iter().all(|&digit| digit == b'9');
            let right = Expr::Number(greatest.len() as i128 - i128::from(!has_all));
            return Self { rule, left: left.clone(), relation: Relation::AtMost, right };
        }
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

/// The greatest value that a comparison allows, if it bounds a string of digits.
pub fn greatest_numeral(
    spec: &InputSpec,
    left: &Expr,
    relation: Relation,
    right: &Expr,
) -> Option<Vec<u8>> {
    match (left, relation) {
        (Expr::Var(id), _) if spec.kind(*id) != Kind::Text => None,
        (Expr::Var(_), Relation::AtMost) => digits(right),
        (Expr::Var(_), Relation::Less) => {
            let mut below = digits(right)?;
            let last = below.iter().rposition(|&digit| digit != b'0')?;
            below[last] -= 1;
            below[last + 1..].fill(b'9');
            Some(below.split_off(usize::from(below[0] == b'0')))
        }
        _ => None,
    }
}

/// The digits of a constant that may be too large to hold, such as `5*10^40` or `2^200 - 1`.
fn digits(constant: &Expr) -> Option<Vec<u8>> {
    let Expr::Binary(op, left, right) = constant else { return None };
    match (op, &**left, &**right) {
        (Op::Pow, Expr::Number(10), &Expr::Number(power @ 0..=MAX_ZEROS)) => {
            Some([&b"1"[..], &b"0".repeat(power as usize)].concat())
        }
        (Op::Pow, &Expr::Number(base @ 2..10), &Expr::Number(power @ 0..=MAX_POWER)) => {
            let rest = base.pow(power as u32 % 32).to_string().into_bytes();
            (0..power / 32).try_fold(rest, |product, _| multiply_add(product, base.pow(32), 0))
        }
        (Op::Mul, &Expr::Number(factor), huge) | (Op::Mul, huge, &Expr::Number(factor)) => {
            multiply_add(digits(huge)?, factor, 0)
        }
        (Op::Mul, &Expr::Decimal(factor, places), huge) => {
            let mut product = multiply_add(digits(huge)?, factor, 0)?;
            product.truncate(product.len().checked_sub(places as usize)?);
            Some(product)
        }
        (Op::Add, huge, &Expr::Number(term)) => multiply_add(digits(huge)?, 1, term),
        (Op::Sub, huge, &Expr::Number(term)) => multiply_add(digits(huge)?, 1, -term),
        _ => None,
    }
}

/// `None` if the result is negative.
fn multiply_add(mut digits: Vec<u8>, factor: i128, mut carry: i128) -> Option<Vec<u8>> {
    for digit in digits.iter_mut().rev() {
        carry = carry.checked_add(factor.checked_mul((*digit - b'0').into())?)?;
        (*digit, carry) = (b'0' + carry.rem_euclid(10) as u8, carry.div_euclid(10));
    }
    let all = u128::try_from(carry).ok()?.to_string().into_bytes().into_iter().chain(digits);
    Some(all.skip_while(|&digit| digit == b'0').collect())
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
