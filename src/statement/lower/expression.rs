//! Turns arithmetic into expressions over a list of operands, which are names not yet bound.

use super::names::{Names, Term};
use crate::input::Mistake;
use crate::input::expr::{Expr, Id, MAX_PLACES, MAX_VALUE, Op};
use crate::input::spec::Relation;
use crate::statement::tree::{Doubt, Math, OUTER_INDEX, Place, Word};

/// What `Expr::Var(n)` stands for in a lowered expression.
#[derive(Clone)]
pub enum Operand {
    Term(Term),
    /// A letter such as `i`, or `OUTER_INDEX`.
    Index(char),
}

pub struct Operands<'a> {
    names: &'a Names,
    pub all: Vec<Operand>,
    /// Doubtful numbers get their less likely reading.
    pub is_rival: bool,
    /// How each was read.
    pub doubts: Vec<String>,
    /// Variables that no name is to stand for, if it can stand for another.
    pub excluded: Vec<Id>,
    /// Where to report a mistake that has no name to point at.
    pub place: Place,
}

/// A quotient whose lower part is taken to be positive.
type Fraction = (Expr, Expr);

/// Works out an operation on constants, unless the result is too large to hold.
pub fn combine(op: Op, left: Expr, right: Expr) -> Expr {
    let to_places = |digits: i128, places: i128| {
        let places = u32::try_from(places).ok().filter(|&places| places <= MAX_PLACES)?;
        (digits.abs() < MAX_VALUE).then(|| Expr::fixed(digits, places))
    };
    let exact = match (op, &left, &right) {
        (Op::Pow, Expr::Number(10), Expr::Number(power @ ..0)) => to_places(1, -power),
        (Op::Sub, Expr::Number(0), Expr::Decimal(digits, places)) => {
            Some(Expr::Decimal(-digits, *places))
        }
        (Op::Mul, Expr::Number(factor), Expr::Decimal(digits, places))
        | (Op::Mul, Expr::Decimal(digits, places), Expr::Number(factor)) => {
            // `2.5 * 10^5` is an integer.
            let (product, unit) = (digits.saturating_mul(*factor), 10_i128.pow(*places));
            if factor % unit == 0 {
                to_places(product / unit, 0)
            } else {
                to_places(product, (*places).into())
            }
        }
        (_, Expr::Number(_), Expr::Number(_)) => Expr::binary(op, left.clone(), right.clone())
            .constant()
            .and_then(|value| to_places(value, 0)),
        _ => None,
    };
    exact.unwrap_or_else(|| Expr::binary(op, left, right))
}

fn times(left: Expr, right: Expr) -> Expr {
    match (left, right) {
        (Expr::Number(1), other) | (other, Expr::Number(1)) => other,
        (left, right @ Expr::Number(_)) => combine(Op::Mul, right, left),
        (left, right) => combine(Op::Mul, left, right),
    }
}

impl<'a> Operands<'a> {
    pub fn new(names: &'a Names) -> Self {
        let (all, is_rival, doubts, excluded, place) = Default::default();
        Self { names, all, is_rival, doubts, excluded, place }
    }

    pub fn push(&mut self, operand: Operand) -> Expr {
        self.all.push(operand);
        Expr::Var(self.all.len() - 1)
    }

    pub fn variable(&mut self, id: Id, index: &str) -> Expr {
        self.push(Operand::Term(Term { candidates: vec![id], index: index.into() }))
    }

    /// With each division rounded down.
    pub fn expr(&mut self, math: &Math) -> Result<Expr, Mistake> {
        Ok(match math {
            Math::Number(value) => Expr::Number(*value),
            Math::Decimal(digits, places) => Expr::Decimal(*digits, *places),
            Math::Doubtful(doubt) => self.settle(doubt),
            Math::Name(word) => self.name(word)?,
            Math::Abs(inner) => Expr::Abs(Box::new(self.expr(inner)?)),
            Math::Floor(inner) => self.expr(inner)?,
            Math::Binary(op, left, right) => match (self.expr(left)?, self.expr(right)?) {
                (_, Expr::Number(0)) if matches!(op, Op::Div | Op::Mod) => {
                    return Err(self.place.mistake("this divides by zero"));
                }
                (left, right) => combine(*op, left, right),
            },
            Math::Sum(_) => {
                return Err(self.place.mistake("a sum must be a whole side of its comparison"));
            }
            Math::Tuple(..) => {
                return Err(self.place.mistake("a list can only be unequal to another"));
            }
        })
    }

    /// The sides of a comparison. If rounding would change it, both are multiplied out.
    pub fn sides(
        &mut self,
        left: &Math,
        relation: Relation,
        right: &Math,
    ) -> Result<[Expr; 2], Mistake> {
        let rounded = [self.expr(left)?, self.expr(right)?];
        let is_harmless = relation == Relation::AtMost
            && !divides(left)
            && rounded[1].rounds_harmlessly()
            && rounded[1].has(Op::Div);
        if is_harmless || !(divides(left) || divides(right)) {
            return Ok(rounded);
        }
        let ((a, b), (c, d)) = (self.fraction(left)?, self.fraction(right)?);
        let whole = |top: &Expr, bottom: &Expr| {
            top.constant()
                .zip(bottom.constant())
                .is_some_and(|(top, bottom)| top.checked_rem(bottom) == Some(0))
        };
        let [(a, b), (c, d)] = [(a, b), (c, d)].map(|(top, bottom)| {
            if whole(&top, &bottom) {
                (combine(Op::Div, top, bottom), Expr::Number(1))
            } else {
                (top, bottom)
            }
        });
        let sides = [times(a, d), times(c, b)];
        if sides.iter().any(|side| side.size() > 256) {
            Err(self.place.mistake("this has too many divisions"))
        } else {
            Ok(sides)
        }
    }

    fn fraction(&mut self, math: &Math) -> Result<Fraction, Mistake> {
        let Math::Binary(op, left, right) = math else {
            return Ok((self.expr(math)?, Expr::Number(1)));
        };
        if !divides(math) || matches!(op, Op::Pow | Op::Mod) {
            return Ok((self.expr(math)?, Expr::Number(1)));
        }
        let ((a, b), (c, d)) = (self.fraction(left)?, self.fraction(right)?);
        if b.size() + d.size() > 64 {
            return Err(self.place.mistake("this has too many divisions"));
        }
        Ok(match op {
            Op::Mul => (times(a, c), times(b, d)),
            Op::Div => (times(a, d), times(b, c)),
            _ => (combine(*op, times(a, d.clone()), times(c, b.clone())), times(b, d)),
        })
    }

    fn settle(&mut self, doubt: &Doubt) -> Expr {
        let Doubt { written, base, exponent, is_likely_power } = *doubt;
        if is_likely_power != self.is_rival {
            self.doubts.push(format!("`{written}` is read as {base}^{exponent}"));
            return combine(Op::Pow, Expr::Number(base), Expr::Number(exponent));
        }
        if base == 10 || is_likely_power {
            self.doubts.push(format!("`{written}` is read as it stands, not as {base}^{exponent}"));
        }
        Expr::Number(written)
    }

    /// The variables of a name. A sentence that gives a name its place means that one.
    pub fn term(&self, word: &Word) -> Option<Term> {
        let (name, index) = (&word.name, &word.index);
        let mut term =
            self.names.find(name, index).or_else(|| self.names.find_in_any_case(name, index))?;
        // In `1 <= r_i <= r`, the last `r` is another value than the row.
        let is_subscripted = |id: &Id| {
            self.all.iter().any(|seen| matches!(seen, Operand::Term(it) if !it.index.is_empty() && it.candidates == [*id]))
        };
        let is_bare = term.index.is_empty();
        let preferences: [&dyn Fn(&Id) -> bool; 3] =
            [&|id| !self.excluded.contains(id), &|id| !(is_bare && is_subscripted(id)), &|&id| {
                self.names.line(id) == Some(word.place.line)
            }];
        for is_preferred in preferences {
            if term.candidates.iter().any(is_preferred) {
                term.candidates.retain(is_preferred);
            }
        }
        Some(term)
    }

    fn name(&mut self, word: &Word) -> Result<Expr, Mistake> {
        let (name, names) = (word.name.as_str(), self.names);
        let first = name.chars().next().unwrap_or(OUTER_INDEX);
        let is_letter = word.index.is_empty() && name.len() == 1;
        let is_used = self.all.iter().any(|seen| matches!(seen, Operand::Term(term) if term.index.split([',', '+', '-']).any(|one| one == name)));
        let is_value = names.find(name, "").is_some();
        // After `p_i`, an `i` is that subscript, even where some value is called `i` too.
        let is_index = if is_value {
            is_used && "ij".contains(first)
        } else {
            "ijk@".contains(first) || is_used
        };
        if is_letter && is_index && names.string_of(name).is_none() {
            return Ok(self.push(Operand::Index(first)));
        }
        if let Some(string) = names.string_of(name).filter(|_| word.index.is_empty()) {
            return Ok(Expr::Abs(Box::new(self.variable(string, ""))));
        }
        match self.term(word) {
            Some(term) => Ok(self.push(Operand::Term(term))),
            None => self.run_together(word).ok_or_else(|| word.place.mistake(names.unknown(name))),
        }
    }

    /// `NM` is a product, and `n2` is what copying leaves of n^2.
    fn run_together(&mut self, word: &Word) -> Option<Expr> {
        let first = word.name.chars().next()?;
        let (head, rest) = word.name.split_at(first.len_utf8());
        let term = self.names.find(head, "").filter(|_| !rest.is_empty() && rest.len() <= 3)?;
        let factor = self.push(Operand::Term(term));
        if let Ok(exponent @ 2..=3) = rest.parse::<i128>() {
            self.doubts.push(format!("`{}` is read as {head}^{exponent}", word.name));
            return Some(Expr::binary(Op::Pow, factor, Expr::Number(exponent)));
        }
        let is_value = |letter: char| self.names.find(&letter.to_string(), "").is_some();
        rest.chars().all(is_value).then_some(())?;
        Some(Expr::binary(
            Op::Mul,
            factor,
            self.name(&Word { name: rest.into(), ..word.clone() }).ok()?,
        ))
    }
}

/// Whether there is a division that nothing says to round.
fn divides(math: &Math) -> bool {
    match math {
        Math::Binary(op, left, right) => *op == Op::Div || divides(left) || divides(right),
        _ => false,
    }
}
