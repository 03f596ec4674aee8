//! Turns chains of comparisons into tests.

use super::expression::Operand;
use super::lowering::{Lowering, MAX_RULES, pairs};
use crate::input::Mistake;
use crate::input::expr::{Expr, Id};
use crate::input::spec::{Kind, Property, Relation, Test, Total};
use crate::statement::grammar::subscripts;
use crate::statement::tree::{Chain, Math, Sign, Word};

impl Lowering<'_> {
    pub fn chain(&mut self, chain: &Chain) -> Vec<Test> {
        let mut tests = Vec::new();
        self.operands.all.clear();
        self.operands.place = chain.place;
        // The subscripts come first, since they say which letters are indices.
        for word in chain.names().into_iter().filter(|word| !word.index.is_empty()) {
            let term = self.operands.term(word);
            self.operands.all.extend(term.map(Operand::Term));
        }
        for (left, relation, right) in pairs(chain) {
            // In `A_1 < ... < A_N = 9` only the last is 9, and the others are bounded by it.
            let is_end = chain.is_elided
                && relation == Relation::Equal
                && chain.signs.iter().any(|sign| *sign != Sign::EQUAL);
            let lowered = match to_next_round(left, right).filter(|_| chain.is_elided) {
                Some([left, right]) => self.comparison(&left, relation, &right, false),
                None => self.comparison(left, relation, right, chain.is_elided && !is_end),
            };
            tests.extend(self.noted(lowered));
            if is_end {
                let [low, high] = if chain.signs.iter().any(|sign| sign.is_reversed) {
                    [right, left]
                } else {
                    [left, right]
                };
                tests
                    .extend(self.comparison(low, Relation::AtMost, high, true).unwrap_or_default());
            }
            if tests.len() > MAX_RULES || self.mistakes.len() > MAX_RULES {
                self.mistakes
                    .push(chain.place.mistake(format!("a spec may have {MAX_RULES} rules")));
                break;
            }
        }
        tests
    }

    fn comparison(
        &mut self,
        left: &Math,
        relation: Relation,
        right: &Math,
        whole_rows: bool,
    ) -> Result<Vec<Test>, Mistake> {
        let place = self.operands.place;
        if let (Math::Name(one), Math::Name(other)) = (left, right) {
            let [left, right] = [left, right].map(std::slice::from_ref);
            let apart = || {
                (relation == Relation::Unequal).then(|| self.between_rounds(left, right, false))?
            };
            if let Some(test) = self.between_letters(one, relation, other).or_else(apart) {
                return Ok(vec![test]);
            }
        }
        match (left, right) {
            (Math::Tuple(left, is_set), Math::Tuple(right, _))
                if relation == Relation::Unequal && left.len() == right.len() =>
            {
                if let Some(test) = self.between_rounds(left, right, *is_set) {
                    return Ok(vec![test]);
                }
                let differs =
                    |(left, right): (&Math, &Math)| self.comparison(left, relation, right, false);
                let alternatives = left.iter().zip(right).map(differs).collect::<Result<_, _>>()?;
                self.any(alternatives)
            }
            (Math::Sum(term), bound) if relation != Relation::Unequal => {
                let sides = [self.operands.expr(term)?, self.operands.expr(bound)?];
                self.sum(&sides, relation)
            }
            (bound, Math::Sum(_)) if relation == Relation::Equal => {
                self.comparison(right, relation, bound, whole_rows)
            }
            // In `1 <= sum of N <= 10^5`, the bounds of `N` say as much as the left side does.
            (Math::Number(0 | 1), Math::Sum(_)) if relation == Relation::AtMost => Ok(Vec::new()),
            (bound, Math::Sum(term)) if relation != Relation::Unequal => {
                let sides = [self.operands.expr(bound)?, self.operands.expr(term)?];
                self.sum_at_least(&sides, relation)
            }
            (Math::Sum(_), _) | (_, Math::Sum(_)) => {
                Err(place.mistake("a sum can't be unequal to something"))
            }
            _ => {
                let sides = self.operands.sides(left, relation, right)?;
                self.bind(&sides, relation, whole_rows)
            }
        }
    }

    pub fn sum(&mut self, sides: &[Expr; 2], relation: Relation) -> Result<Vec<Test>, Mistake> {
        let place = self.operands.place;
        let summed = |test| match test {
            Test::Compare(left, relation, right) => Ok(Test::Sum(left, relation, right)),
            _ => Err(place.mistake("a sum must be over a whole row")),
        };
        self.bind(sides, relation, false)?.into_iter().map(summed).collect()
    }

    pub fn sum_at_least(
        &mut self,
        sides: &[Expr; 2],
        relation: Relation,
    ) -> Result<Vec<Test>, Mistake> {
        let (tests, place) = (self.bind(sides, relation, true)?, self.operands.place);
        let total = |test| match test {
            Test::Compare(bound, _, Expr::Var(id))
                if self
                    .spec
                    .row_of(id)
                    .is_some_and(|row| bound.ids().iter().all(|&other| other < row)) =>
            {
                Ok(Test::Total(id, Total::AtLeast(bound.plus((relation == Relation::Less).into()))))
            }
            _ => Err(place.mistake(
                "only the sum of a row can be at least something, which must come before it",
            )),
        };
        tests.into_iter().map(total).collect()
    }

    /// The values of one round, and its letter, if these are such as `x_i, y_i`.
    fn round(&self, members: &[Math]) -> Option<(Vec<Id>, char)> {
        let one = |member: &Math| {
            let Math::Name(word) = member else { return None };
            let term = self.operands.term(word)?;
            let (id, last) = (term.candidates[0], subscripts(&term.index).pop()?.parse().ok()?);
            let is_element = self.spec.subscripts(id).len() == subscripts(&term.index).len();
            (is_element && self.setting.names.is_index(last)).then_some((id, last))
        };
        let (ids, letters): (Vec<Id>, Vec<char>) =
            members.iter().map(one).collect::<Option<Vec<_>>>()?.into_iter().unzip();
        letters.iter().all(|letter| *letter == letters[0]).then(|| (ids, letters[0]))
    }

    /// `(x_i, y_i) != (x_j, y_j)` says that pairs are distinct, and in braces that edges are.
    /// `A_i != B_j` says that two rows have no value in common.
    fn between_rounds(&self, left: &[Math], right: &[Math], is_set: bool) -> Option<Test> {
        let ((first, one), (second, other)) = (self.round(left)?, self.round(right)?);
        let is_swapped = first.len() == 2 && first.iter().eq(second.iter().rev());
        match () {
            () if one == other => None,
            () if is_swapped || is_set && first.len() == 2 && first == second => {
                Some(Test::Is(first, Property::Simple))
            }
            () if first == second => {
                (first.len() > 1).then_some(Test::Is(first, Property::Distinct))
            }
            () => Some(Test::Apart(first.clone().min(second.clone()), first.max(second))),
        }
    }

    /// What a comparison of one string's letters says: that none repeats, or that a grid is symmetric.
    fn between_letters(&self, left: &Word, relation: Relation, right: &Word) -> Option<Test> {
        let (left, right) = (self.operands.term(left)?, self.operands.term(right)?);
        let id = Some(left.candidates[0])
            .filter(|&id| self.spec.kind(id) == Kind::Text && right.candidates[0] == id)?;
        let is_pair = self.spec.rules.iter().any(|rule| {
            rule.test == Test::Compare(Expr::length(id), Relation::Equal, Expr::Number(2))
        });
        let [left, right] = [left.index, right.index].map(|index| index.replace(',', ""));
        let property =
            match (self.spec.subscripts(id).len(), left.as_str(), relation, right.as_str()) {
                (0, "i", Relation::Unequal, "j") | (1, "ij", Relation::Unequal, "ik") => {
                    Property::Unrepeated
                }
                (0, "1", Relation::Unequal, "2") if is_pair => Property::Unrepeated,
                (1, "ij", Relation::Equal, "ji") => Property::Symmetric,
                _ => return None,
            };
        Some(Test::Is(vec![id], property))
    }
}

/// In `A_1 < B_1 < A_2 < ... < B_N`, a step from one row to the other's next element: `B_1 < A_2`.
fn to_next_round(left: &Math, right: &Math) -> Option<[Math; 2]> {
    let (Math::Name(left), Math::Name(right)) = (left, right) else { return None };
    let is_next = left.index.parse::<u8>().ok().is_some_and(|at| right.index != at.to_string());
    let at = |word: &Word, index: &str| Math::Name(word.with_index(index.into()));
    (left.name != right.name && is_next && !right.index.is_empty())
        .then(|| [at(left, "i"), at(right, "i+1")])
}
