//! Turns claims into tests. A part that can't be turned is noted, and the rest goes on.

use super::binding::Comparison;
use super::expression::{Operand, Operands};
use super::names::Names;
use crate::input::Mistake;
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{InputSpec, Kind, Node, Property, Relation, Test, Total};
use crate::statement::tree::{Chain, Claim, Condition, Math, Place, Sign};

pub const MAX_RULES: usize = 2000;

/// What all of a text's claims are read against.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub names: &'a Names,
    /// It is a statement, whose nouns stand for values, and not a hand-written spec.
    pub is_statement: bool,
    pub is_directed: bool,
}

pub struct Lowering<'a> {
    pub spec: &'a mut InputSpec,
    pub setting: Setting<'a>,
    pub operands: Operands<'a>,
    pub mistakes: Vec<Mistake>,
    /// It is only a hint, so it must fit more closely.
    pub is_hint: bool,
    /// Those of the claims that are being read.
    conditions: Vec<Chain>,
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

    pub fn claims(&mut self, claims: &[Claim]) -> Vec<Test> {
        claims.iter().flat_map(|claim| self.claim(claim)).collect()
    }

    pub fn claim(&mut self, claim: &Claim) -> Vec<Test> {
        match claim {
            Claim::Chain(chain) => self.chain(chain),
            Claim::Is(subject, traits) => self.sentence(subject, traits),
            Claim::Either(alternatives) => {
                let known = self.mistakes.len();
                let alternatives = alternatives.iter().map(|claims| self.claims(claims)).collect();
                let any = if self.mistakes.len() > known {
                    Ok(Vec::new())
                } else {
                    self.any(alternatives)
                };
                self.noted(any)
            }
            Claim::When(conditions, claims) => {
                let (known, excluded) = (self.conditions.len(), self.operands.excluded.len());
                for condition in conditions {
                    match condition {
                        Condition::Chain(chain) => match self.keyword(chain) {
                            Some(word) => self.keep_to_kind(&word),
                            None => self.conditions.push(chain.clone()),
                        },
                        Condition::Kind(word) => self.keep_to_kind(word),
                    }
                }
                let tests = self.claims(claims);
                self.conditions.truncate(known);
                self.operands.excluded.truncate(excluded);
                tests
            }
        }
    }

    /// The `1` of `if t = 1`, where `t` is no value but what the kinds of query begin with.
    fn keyword(&self, chain: &Chain) -> Option<String> {
        let has_kinds = self.spec.ids().any(|id| self.spec.kind(id) == Kind::Choice);
        match (&chain.lists.concat()[..], &chain.signs[..]) {
            ([Math::Name(word), Math::Number(value)], [Sign::EQUAL])
                if has_kinds && word.name != "i" && self.operands.term(word).is_none() =>
            {
                Some(value.to_string())
            }
            _ => None,
        }
    }

    /// Leaves out the values of the other kinds of query.
    fn keep_to_kind(&mut self, word: &str) {
        let mut choices = Vec::new();
        collect_choices(&self.spec.layout, &mut choices);
        let begins =
            |kind: &Vec<Node>| matches!(kind.first(), Some(Node::Literal(first)) if first == word);
        let by_place = |kinds: &[Vec<Node>]| {
            word.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < kinds.len())
        };
        match choices
            .into_iter()
            .find_map(|(id, kinds)| Some((id, kinds.iter().position(begins).or(by_place(kinds))?)))
        {
            Some((choice, branch)) => {
                let branch_of = |id: Id| {
                    [id].into_iter()
                        .chain(self.spec.around(id))
                        .find(|&at| self.spec.scope(at) == Some(choice))
                        .map(|at| self.spec.variables[at].branch)
                };
                self.operands
                    .excluded
                    .extend(self.spec.inside(choice).filter(|&id| branch_of(id) != Some(branch)));
            }
            None => self
                .mistakes
                .push(self.operands.place.mistake(format!("no kind of line begins with `{word}`"))),
        }
    }

    fn chain(&mut self, chain: &Chain) -> Vec<Test> {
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
            let lowered = self.comparison(left, relation, right, chain.is_elided && !is_end);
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
        match (left, right) {
            (Math::Tuple(left, is_set), Math::Tuple(right, _))
                if relation == Relation::Unequal && left.len() == right.len() =>
            {
                self.unequal_tuples(left, right, *is_set)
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

    /// `(x_i, y_i) != (x_j, y_j)` says that pairs are distinct, and in braces that edges are.
    fn unequal_tuples(
        &mut self,
        left: &[Math],
        right: &[Math],
        is_set: bool,
    ) -> Result<Vec<Test>, Mistake> {
        let ids = |tuple: &[Math], letter: &str| -> Option<Vec<Id>> {
            let id = |member: &Math| {
                if let Math::Name(word) = member {
                    self.operands
                        .term(word)
                        .filter(|term| term.index == letter)
                        .map(|term| term.candidates[0])
                } else {
                    None
                }
            };
            tuple.iter().map(id).collect()
        };
        if let Some((first, second)) = ids(left, "i").zip(ids(right, "j")) {
            let is_swapped = first.len() == 2 && first.iter().eq(second.iter().rev());
            if first == second || is_swapped {
                let is_graph = is_swapped || (is_set && first.len() == 2);
                return Ok(vec![Test::Is(
                    first,
                    if is_graph { Property::Simple } else { Property::Distinct },
                )]);
            }
        }
        let differs =
            |(left, right): (&Math, &Math)| self.comparison(left, Relation::Unequal, right, false);
        let alternatives = left.iter().zip(right).map(differs).collect::<Result<_, _>>()?;
        self.any(alternatives)
    }

    /// The tests that say that one of these lists holds.
    pub fn any(&mut self, alternatives: Vec<Vec<Test>>) -> Result<Vec<Test>, Mistake> {
        if let Some(merged) = super::either::merged(&alternatives) {
            return Ok(vec![merged]);
        }
        let test = Test::Any(alternatives);
        let is_of_number = |test: &&Test| {
            matches!(
                test,
                Test::Compare(..)
                    | Test::Among(..)
                    | Test::Is(_, Property::Even | Property::Odd | Property::Prime)
            )
        };
        let is_plain = matches!(&test, Test::Any(all) if all.iter().all(|one| !one.is_empty() && one.iter().all(|test| is_of_number(&test))));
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
}

/// Each comparison in a chain, with the lesser side first.
fn pairs(chain: &Chain) -> impl Iterator<Item = (&Math, Relation, &Math)> {
    chain.lists.windows(2).zip(&chain.signs).flat_map(|(lists, sign)| {
        let [lesser, greater] =
            if sign.is_reversed { [&lists[1], &lists[0]] } else { [&lists[0], &lists[1]] };
        lesser
            .iter()
            .flat_map(move |left| greater.iter().map(move |right| (left, sign.relation, right)))
    })
}

fn collect_choices<'a>(nodes: &'a [Node], all: &mut Vec<(Id, &'a [Vec<Node>])>) {
    for node in nodes {
        match node {
            Node::Choice(id, kinds) => all.push((*id, kinds)),
            Node::Repeat(repeat) => collect_choices(&repeat.body, all),
            _ => {}
        }
    }
}
