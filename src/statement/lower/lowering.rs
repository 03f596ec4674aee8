//! What is known while one claim is turned into tests, and the steps that all its kinds share.

use super::binding::Comparison;
use super::expression::{Operand, Operands};
use super::names::Names;
use crate::input::Mistake;
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{Amount, InputSpec, Property, Relation, Test};
use crate::statement::tree::{Chain, Math, Place, Sign};

pub const MAX_RULES: usize = 2000;

/// What all of a text's claims are read against.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub names: &'a Names,
    /// It is a statement, whose nouns stand for values, and not a hand-written spec.
    pub is_statement: bool,
    pub is_directed: Option<bool>,
}

pub struct Lowering<'a> {
    pub spec: &'a mut InputSpec,
    pub setting: Setting<'a>,
    pub operands: Operands<'a>,
    pub mistakes: Vec<Mistake>,
    /// It is only a hint, so it must fit more closely.
    pub is_hint: bool,
    /// Those of the claims that are being read.
    pub conditions: Vec<Chain>,
}

impl<'a> Lowering<'a> {
    pub fn new(spec: &'a mut InputSpec, setting: Setting<'a>) -> Self {
        Self {
            spec,
            setting,
            operands: Operands::new(setting.names),
            mistakes: Vec::new(),
            is_hint: false,
            conditions: Vec::new(),
        }
    }

    /// The tests of a part of a claim, or none if it has a mistake.
    pub fn noted(&mut self, lowered: Result<Vec<Test>, Mistake>) -> Vec<Test> {
        lowered.unwrap_or_else(|mistake| {
            self.mistakes.push(mistake);
            Vec::new()
        })
    }

    /// The tests of a comparison of operands, under the conditions that are in force.
    pub fn bind(
        &mut self,
        sides: &[Expr; 2],
        relation: Relation,
        whole_rows: bool,
    ) -> Result<Vec<Test>, Mistake> {
        let mut conditions = Vec::new();
        for chain in self.conditions.clone() {
            for (left, relation, right) in pairs(&chain) {
                conditions.push((self.operands.sides(left, relation, right)?, relation));
            }
        }
        let comparison = Comparison {
            sides: [&sides[0], &sides[1]],
            relation,
            conditions: &conditions,
            operands: &self.operands.all,
            whole_rows,
        };
        comparison
            .tests(self.spec, self.setting.names)
            .map_err(|cause| self.operands.place.mistake(cause))
    }

    /// The tests that say that one of these lists holds.
    pub fn any(&mut self, alternatives: Vec<Vec<Test>>) -> Result<Vec<Test>, Mistake> {
        if let Some(merged) = super::either::merged(&alternatives) {
            return Ok(vec![merged]);
        }
        let test = Test::Any(alternatives);

        let is_plain = matches!(&test, Test::Any(all) if all.iter().all(|one| !one.is_empty() && one.iter().all(is_of_number)));
        let owner = self.spec.last_needed(&test).filter(|_| is_plain);
        let is_hidden = |owner: Id| {
            test.sides().iter().any(|side| {
                side.any(|part| matches!(part, Expr::Var(id) if !self.spec.sees(owner, *id)))
            })
        };
        match owner.filter(|&owner| !is_hidden(owner)) {
            Some(owner) => Ok([super::either::hull(&test, owner), vec![test]].concat()),
            None => Err(self
                .operands
                .place
                .mistake("`or` can only join rules about numbers that are read together")),
        }
    }

    /// Puts a test of one variable under the conditions that are in force.
    pub fn guarded(&mut self, test: Test, index: &str) -> Result<Test, Mistake> {
        if self.conditions.is_empty() {
            return Ok(test);
        }
        let subject = self.operands.variable(test.ids()[0], index);
        let probe = self.bind(
            &[Expr::binary(Op::Add, subject, Expr::Number(0)), Expr::Number(0)],
            Relation::Equal,
            false,
        )?;
        match (probe.into_iter().next(), &test) {
            (
                Some(Test::If(conditions, _)),
                Test::Among(..) | Test::Is(_, Property::Even | Property::Odd | Property::Prime),
            ) => Ok(Test::If(conditions, Box::new(test))),
            (Some(Test::If(..)), _) => Err(self
                .operands
                .place
                .mistake("only a rule about numbers can have such a condition")),
            _ => Ok(test),
        }
    }

    pub fn at(&mut self, place: Place) -> &mut Self {
        self.operands.place = place;
        self
    }

    /// An expression of the values that are known when `id` is read.
    pub fn known_before(&mut self, math: &Math, id: Id) -> Result<Expr, String> {
        let expr = self.operands.expr(math).map_err(|mistake| mistake.cause)?;
        let resolve = |operand: &Operand| match operand {
            Operand::Term(term) => {
                term.candidates.iter().copied().find(|&it| self.spec.sees(id, it))
            }
            Operand::Index(_) => None,
        };
        let ids: Vec<Option<Id>> = self.operands.all.iter().map(resolve).collect();
        match expr.ids().into_iter().all(|at| ids[at].is_some()) {
            true => {
                Ok(expr.renumbered(&Vec::from_iter(ids.into_iter().map(Option::unwrap_or_default))))
            }
            false => Err("this needs a value that is not known by then".into()),
        }
    }

    /// The bound on a count that is taken at `id`.
    pub fn amount(&mut self, sign: Sign, bound: &Math, id: Id) -> Result<(Amount, Expr), String> {
        let bound = self.known_before(bound, id)?;
        Ok(match sign {
            Sign::AT_LEAST => (Amount::AtLeast, bound),
            Sign::MORE => (Amount::AtLeast, bound.plus(1)),
            Sign::AT_MOST => (Amount::AtMost, bound),
            Sign::LESS => (Amount::AtMost, bound.plus(-1)),
            Sign::EQUAL => (Amount::Exactly, bound),
            _ => return Err("a count can't be unequal to something".into()),
        })
    }
}

/// Whether a test is of single numbers, so that it can stand in an `or` or be counted.
pub fn is_of_number(test: &Test) -> bool {
    matches!(
        test,
        Test::Compare(..)
            | Test::Among(..)
            | Test::Is(_, Property::Even | Property::Odd | Property::Prime)
    )
}

/// Each comparison in a chain, with the lesser side first.
pub fn pairs(chain: &Chain) -> impl Iterator<Item = (&Math, Relation, &Math)> {
    chain.lists.windows(2).zip(&chain.signs).flat_map(|(lists, sign)| {
        let [lesser, greater] =
            if sign.is_reversed { [&lists[1], &lists[0]] } else { [&lists[0], &lists[1]] };
        lesser
            .iter()
            .flat_map(move |left| greater.iter().map(move |right| (left, sign.relation, right)))
    })
}
