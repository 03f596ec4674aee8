//! Turns claims into tests. A part that can't be turned is noted, and the rest goes on.

use super::lowering::{Lowering, is_of_number};
use crate::input::expr::Id;
use crate::input::spec::{Counted, Kind, Node, Property, Test};
use crate::statement::tree::{Chain, Claim, Condition, Counting, Math, Sign};

impl Lowering<'_> {
    pub fn claims(&mut self, claims: &[Claim]) -> Vec<Test> {
        claims.iter().flat_map(|claim| self.claim(claim)).collect()
    }

    pub fn claim(&mut self, claim: &Claim) -> Vec<Test> {
        match claim {
            Claim::Chain(chain) => self.chain(chain),
            Claim::Is(subject, traits) => self.sentence(subject, traits),
            Claim::Count(counting, sign, bound) => {
                let counted = self.count(counting, *sign, bound);
                self.noted(counted.map_err(|cause| self.operands.place.mistake(cause)))
            }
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
                        // `(i, j) != (k, l)` only says that the elements are different ones.
                        Condition::Chain(chain)
                            if matches!(chain.lists[0][..], [Math::Tuple(..)])
                                && chain
                                    .names()
                                    .iter()
                                    .all(|word| self.operands.term(word).is_none()) => {}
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

    fn count(
        &mut self,
        counting: &Counting,
        sign: Sign,
        bound: &Math,
    ) -> Result<Vec<Test>, String> {
        let (counted, owner) = match counting {
            Counting::Kind(word) => {
                let (choice, kind) = self.kind_of(word)?;
                (Counted::Kind(choice, kind), choice)
            }
            Counting::Where(claims) => {
                let known = self.mistakes.len();
                let tests = self.claims(claims);
                let is_some = sign == Sign::AT_LEAST && matches!(bound, Math::Number(1));
                let owners: Vec<Id> =
                    tests.iter().filter_map(|test| self.spec.last_needed(test)).collect();
                match &tests[..] {
                    _ if self.mistakes.len() > known => return Ok(Vec::new()),
                    [Test::Alphabet(id, letters)] => {
                        return Ok(vec![self.letter_count(*id, letters, (sign, bound), false)?]);
                    }
                    [Test::Is(ids, Property::Distinct)] if is_some => {
                        return self.varied(ids, None);
                    }
                    _ if !tests.iter().all(is_of_number) || owners.len() != tests.len() => {
                        return Err("only numbers and letters can be counted".into());
                    }
                    // A name may stand for several values, each of which would have to count by itself.
                    _ if matches!(&claims[..], [Claim::Chain(chain)] if chain.signs.len() < tests.len()) =>
                    {
                        return Err("these values can't be counted together".into());
                    }
                    // "At least one of A, B and C is odd".
                    _ if is_some
                        && owners.iter().any(|owner| *owner != owners[0])
                        && matches!(claims[..], [Claim::Is(..)]) =>
                    {
                        let is_mate = |a: &Test, b: &Test| {
                            self.spec.last_needed(a) == self.spec.last_needed(b)
                        };
                        let alternatives = tests.chunk_by(is_mate).map(<[Test]>::to_vec).collect();
                        return self.any(alternatives).map_err(|mistake| mistake.cause);
                    }
                    _ => (
                        Counted::Rounds(tests),
                        owners.into_iter().max().ok_or("there is nothing to count")?,
                    ),
                }
            }
        };
        let is_counted = |&over: &Id| {
            self.spec.kind(over) == Kind::Repeat && self.spec.variables[over].name != "case"
        };
        let over = self
            .spec
            .matrix_of(owner)
            .or(self.spec.scope(owner))
            .filter(is_counted)
            .ok_or("only what repeats can be counted")?;
        let (amount, bound) = self.amount(sign, bound, over)?;
        Ok(vec![Test::Count(counted, amount, bound)])
    }

    /// The choice that has a kind of line which begins with `word`, and that kind.
    fn kind_of(&self, word: &str) -> Result<(Id, usize), String> {
        let begins =
            |kind: &Vec<Node>| matches!(kind.first(), Some(Node::Literal(first)) if first == word);
        let by_place = |kinds: &[Vec<Node>]| {
            word.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < kinds.len())
        };
        let mut choices = self.spec.choices().into_iter();
        let found = choices
            .find_map(|(id, kinds)| Some((id, kinds.iter().position(begins).or(by_place(kinds))?)));
        found.ok_or_else(|| format!("no kind of line begins with `{word}`"))
    }

    /// Leaves out the values of the other kinds of query.
    fn keep_to_kind(&mut self, word: &str) {
        let (choice, branch) = match self.kind_of(word) {
            Ok(found) => found,
            Err(cause) => return self.mistakes.push(self.operands.place.mistake(cause)),
        };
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
}
