//! Turns what is said of a subject's values, lengths and sums into tests.

use super::lowering::Lowering;
use super::subjects::About;
use crate::input::Mistake;
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{INTEGER, Kind, Property, Relation, Test, Total};
use crate::statement::tree::{Math, Measure, Sign, Trait};

impl Lowering<'_> {
    /// Each member of the subject as an expression.
    fn measured(&mut self, about: &About, measure: Measure) -> Vec<Expr> {
        if measure == Measure::Length {
            self.set_kind(&about.named.all, Kind::Text);
        }
        let own: Vec<Expr> =
            about.named.all.iter().map(|(id, index)| self.operands.variable(*id, index)).collect();
        let measured =
            |expr| if measure == Measure::Value { expr } else { Expr::Abs(Box::new(expr)) };
        own.into_iter().chain(about.named.sums.iter().cloned()).map(measured).collect()
    }

    pub fn bound(
        &mut self,
        about: &About,
        measure: Measure,
        sign: Sign,
        bound: &Math,
    ) -> Result<Vec<Test>, Mistake> {
        // "A permutation of length n" and "a sequence of length n" speak of the row.
        let is_row = |&(id, _): &(Id, String)| {
            self.spec.row_of(id).is_some() && self.spec.kind(id) != Kind::Text
        };
        let is_text = about.traits.iter().any(|found| matches!(found, Trait::Letters(_)))
            || about.subject.measure == Measure::Length;
        if measure == Measure::Length
            && !is_text
            && self.setting.is_statement
            && about.named.all.iter().any(is_row)
        {
            return Ok(Vec::new());
        }
        let (mut tests, bound) = (Vec::new(), self.operands.expr(bound)?);
        if measure == Measure::Length && self.setting.is_statement && is_text {
            self.make_numerals(about, &mut tests);
        }
        // A positive integer is at least 1, though a positive decimal need not be.
        let is_whole = about.traits.iter().any(|found| matches!(found, Trait::Kind(INTEGER)));
        let (sign, bound) = if sign == Sign::MORE && is_whole && bound == Expr::Number(0) {
            (Sign::AT_LEAST, Expr::Number(1))
        } else {
            (sign, bound)
        };
        for subject in self.measured(about, measure) {
            let sides =
                if sign.is_reversed { [bound.clone(), subject] } else { [subject, bound.clone()] };
            tests.extend(match about.subject.is_sum {
                true if sign.is_reversed && bound.constant().is_some_and(|least| least <= 1) => {
                    Vec::new()
                }
                true if sign.is_reversed => self.sum_at_least(&sides, sign.relation)?,
                true if sign == Sign::UNEQUAL => {
                    return Err(self.operands.place.mistake("a sum can't be unequal to something"));
                }
                true => self.sum(&sides, sign.relation)?,
                false => self.bind(&sides, sign.relation, false)?,
            });
        }
        // `|S| = n` says nothing if `n` is only a name for that length.
        tests.retain(|test| !matches!(test, Test::Compare(left, _, right) if left == right));
        Ok(tests)
    }

    /// An integer whose digits are counted is a string, unless it counts something itself.
    fn make_numerals(&mut self, about: &About, tests: &mut Vec<Test>) {
        let counts: Vec<Id> = self
            .spec
            .repeats()
            .iter()
            .filter_map(|repeat| repeat.count())
            .flat_map(|count| count.ids())
            .collect();
        for id in about
            .named
            .ids()
            .into_iter()
            .filter(|id| !about.subject.listed.is_empty() && !counts.contains(id))
        {
            if self.spec.kind(id) == INTEGER
                || about.traits.iter().any(|found| matches!(found, Trait::Kind(INTEGER)))
            {
                self.spec.variables[id].kind = Kind::Text;
                tests.push(Test::Is(vec![id], Property::Numeral));
            }
        }
    }

    pub fn same_lengths(&mut self, about: &About) -> Result<Vec<Test>, Mistake> {
        let lengths = self.measured(about, Measure::Length);
        let [first, others @ ..] = &lengths[..] else { return Ok(Vec::new()) };
        if others.is_empty() {
            return Err(self.operands.place.mistake("name the strings that have one length"));
        }
        let equal =
            |other: &Expr| self.bind(&[other.clone(), first.clone()], Relation::Equal, false);
        Ok(others.iter().map(equal).collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn remainder(
        &mut self,
        about: &About,
        measure: Measure,
        divisor: &Math,
        remainder: i128,
    ) -> Result<Vec<Test>, Mistake> {
        let (mut tests, divisor) = (Vec::new(), self.operands.expr(divisor)?);
        if about.subject.is_sum {
            let total = |&id: &Id| {
                Some(Test::Total(
                    id,
                    Total::Remainder(divisor.constant().filter(|&by| by > 0)?, remainder),
                ))
                .filter(|_| self.spec.row_of(id).is_some())
            };
            let totals: Option<Vec<Test>> = about.named.ids().iter().map(total).collect();
            return totals
                .filter(|all| !all.is_empty())
                .ok_or_else(|| self.operands.place.mistake("this must be the sum of a row"));
        }
        for subject in self.measured(about, measure) {
            let sides = [Expr::binary(Op::Mod, subject, divisor.clone()), Expr::Number(remainder)];
            tests.extend(self.bind(&sides, Relation::Equal, false)?);
        }
        Ok(tests)
    }

    pub fn coprime(&mut self, about: &About) -> Result<Vec<Test>, Mistake> {
        let Ok([left, right]) = <[Expr; 2]>::try_from(self.measured(about, Measure::Value)) else {
            return Err(self.operands.place.mistake("name the two values that are coprime"));
        };
        self.bind(&[Expr::binary(Op::Gcd, left, right), Expr::Number(1)], Relation::Equal, false)
    }
}
