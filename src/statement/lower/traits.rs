//! Turns what a sentence says of its subject into tests.

use super::claims::Lowering;
use super::subjects::Named;
use crate::input::Mistake;
use crate::input::expr::{Expr, Id, MAX_PLACES, Op};
use crate::input::spec::{INTEGER, Kind, Property, Relation, Test, Total};
use crate::statement::tree::{Choice, Math, Measure, Place, Sign, Subject, Trait};

const NO_SUBJECT: &str = "say which values this is about";

/// A subject, with all that its sentence says of it.
struct About<'a> {
    subject: &'a Subject,
    named: Named,
    traits: Vec<&'a Trait>,
}

impl Lowering<'_> {
    pub fn sentence(&mut self, subject: &Subject, traits: &[(Trait, Place)]) -> Vec<Test> {
        self.at(subject.place).operands.all.clear();
        let all: Vec<&Trait> = traits.iter().map(|(found, _)| found).collect();
        let about = match self.named(subject, &all) {
            Ok(named) => About { subject, named, traits: all },
            // That a value is an integer is no rule, so its name need not be known.
            Err(_)
                if self.setting.is_statement
                    && all.iter().all(|found| matches!(found, Trait::Kind(_))) =>
            {
                return Vec::new();
            }
            Err(mistake) => return self.noted(Err(mistake)),
        };
        let mut tests = Vec::new();
        for (found, place) in traits {
            let lowered = self.at(*place).one(&about, found);
            tests.extend(self.noted(lowered));
        }
        // Alphabets in one sentence add up, and they come after its other rules.
        let mut alphabets: Vec<Test> = Vec::new();
        for test in tests.extract_if(.., |test| {
            matches!(test, Test::Alphabet(..) | Test::Words(..) | Test::Among(..))
        }) {
            match alphabets.iter_mut().find_map(|known| {
                Some((super::either::merged(&[vec![known.clone()], vec![test.clone()]])?, known))
            }) {
                Some((merged, known)) => *known = merged,
                None => alphabets.push(test),
            }
        }
        [tests, alphabets].concat()
    }

    fn all(&mut self, about: &About, traits: &[Trait]) -> Result<Vec<Test>, Mistake> {
        Ok(traits
            .iter()
            .map(|found| self.one(about, found))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    /// Each value of the subject keeps one of the alternatives, not all values the same one.
    fn either(&mut self, about: &About, alternatives: &[Vec<Trait>]) -> Result<Vec<Test>, Mistake> {
        let mut tests = Vec::new();
        let each = about.named.all.iter().map(|one| Named {
            all: vec![one.clone()],
            sums: Vec::new(),
            ..about.named
        });
        let sums = about
            .named
            .sums
            .iter()
            .map(|sum| Named { sums: vec![sum.clone()], ..Named::default() });
        for named in each.chain(sums) {
            let one = About { named, traits: about.traits.clone(), ..*about };
            let alternatives = alternatives
                .iter()
                .map(|traits| self.all(&one, traits))
                .collect::<Result<_, _>>()?;
            tests.extend(self.any(alternatives)?);
        }
        if tests.is_empty() { Err(self.operands.place.mistake(NO_SUBJECT)) } else { Ok(tests) }
    }

    fn one(&mut self, about: &About, found: &Trait) -> Result<Vec<Test>, Mistake> {
        let (place, named) = (self.operands.place, &about.named);
        let is_of_graph =
            matches!(found, Trait::NoLoops | Trait::NoRepeatedEdges | Trait::Reachable)
                || matches!(found, Trait::Property(property) if property.is_of_graph());
        let tests = match found {
            Trait::Directed(_) => Ok(Vec::new()),
            // An integer of so many digits is made as a string.
            Trait::Kind(INTEGER)
                if about
                    .traits
                    .iter()
                    .any(|other| matches!(other, Trait::Bound(Measure::Length, ..)))
                    && about.traits.iter().any(|other| matches!(other, Trait::Letters(_))) =>
            {
                Ok(Vec::new())
            }
            Trait::Kind(kind) => Ok(self
                .set_kind(if about.subject.listed.is_empty() { &[] } else { &named.all }, *kind)),
            Trait::Also(claims) => return Ok(self.claims(claims)),
            Trait::Rivals(likely, rival) => {
                return self.all(about, if self.operands.is_rival { rival } else { likely });
            }
            Trait::Any(alternatives) => {
                return self.either(about, alternatives);
            }
            // A number that is generated has none.
            Trait::NoLeadingZero if named.all.is_empty() => Ok(Vec::new()),
            _ if is_of_graph => self.graph(about, found),
            _ if named.all.is_empty() && named.sums.is_empty() => Err(NO_SUBJECT.into()),
            Trait::Bound(measure, sign, bound) => return self.bound(about, *measure, *sign, bound),
            Trait::Remainder(measure, divisor, remainder) => {
                return self.remainder(about, *measure, divisor, *remainder);
            }
            Trait::Property(property @ (Property::Even | Property::Odd))
                if !named.sums.is_empty()
                    || about.subject.is_sum
                    || about.subject.measure != Measure::Value =>
            {
                return self.remainder(
                    about,
                    about.subject.measure,
                    &Math::Number(2),
                    (*property == Property::Odd).into(),
                );
            }
            _ if !named.sums.is_empty() || about.subject.is_sum => {
                Err("expected the name of a value".into())
            }
            Trait::Property(property) => self.property(about, *property),
            Trait::SameLength => return self.same_lengths(about),
            Trait::OneOf(choices) => Ok(self.one_of(named, choices)),
            Trait::Places(places) if *places > MAX_PLACES => {
                Err(format!("a number may have {MAX_PLACES} decimal places"))
            }
            Trait::Places(places) => {
                named
                    .ids()
                    .into_iter()
                    .for_each(|id| self.spec.variables[id].kind = Kind::Number { places: *places });
                Ok(Vec::new())
            }
            _ => self.of_text(about, found),
        };
        let index = named.all.first().map_or("", |(_, index)| index);
        let is_pairwise = |test: &Test| matches!(test, Test::Is(_, Property::Distinct));
        tests
            .map_err(|cause| place.mistake(cause))?
            .into_iter()
            .map(|test| if is_pairwise(&test) { Ok(test) } else { self.guarded(test, index) })
            .collect()
    }

    fn set_kind(&mut self, subjects: &[(Id, String)], kind: Kind) -> Vec<Test> {
        for (id, _) in subjects {
            let known = &mut self.spec.variables[*id].kind;
            *known = if *known == Kind::Unknown { kind } else { *known };
        }
        Vec::new()
    }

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

    fn bound(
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

    fn same_lengths(&mut self, about: &About) -> Result<Vec<Test>, Mistake> {
        let lengths = self.measured(about, Measure::Length);
        let [first, others @ ..] = &lengths[..] else { return Ok(Vec::new()) };
        if others.is_empty() {
            return Err(self.operands.place.mistake("name the strings that have one length"));
        }
        let equal =
            |other: &Expr| self.bind(&[other.clone(), first.clone()], Relation::Equal, false);
        Ok(others.iter().map(equal).collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn remainder(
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

    fn graph(&mut self, about: &About, found: &Trait) -> Result<Vec<Test>, String> {
        let is_tree = matches!(found, Trait::Property(Property::Tree));
        let lists = match about.named.ids()[..] {
            _ if about.subject.listed.is_empty() => self.edge_lists(is_tree),
            [u, v]
                if self.spec.row_of(u).is_some() && self.spec.row_of(u) == self.spec.row_of(v) =>
            {
                vec![[u, v]]
            }
            _ => {
                return Err(
                    "a graph is two names from the same lines, as in `u v is a tree`".into()
                );
            }
        };
        if lists.is_empty() && !(self.setting.is_statement && self.has_parents()) {
            return Err(NO_SUBJECT.into());
        }
        Ok(lists
            .into_iter()
            .map(|ends| self.graph_tests(ends, found, &about.traits))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    fn property(&mut self, about: &About, property: Property) -> Result<Vec<Test>, String> {
        let (spec, ids) = (&*self.spec, about.named.ids());
        let is_one_row = spec.row_of(ids[0]).is_some()
            && ids.iter().all(|&id| spec.row_of(id) == spec.row_of(ids[0]));
        let is_together =
            ids.len() > 1 && ids.iter().all(|&id| spec.scope(id) == spec.scope(ids[0]));
        let each = ids.iter().map(|&id| Test::Is(vec![id], property)).collect();
        let tests = match property {
            _ if property.is_of_one_value() => each,
            Property::Distinct if is_one_row && (about.subject.is_tuple || ids.len() == 1) => {
                vec![Test::Is(ids, property)]
            }
            Property::Distinct
                if is_together
                    && (!about.subject.listed.is_empty()
                        || about.subject.noun != crate::statement::tree::Noun::Things) =>
            {
                let unequal = |at: usize| {
                    ids[..at]
                        .iter()
                        .map(|&other| {
                            Test::Compare(Expr::Var(other), Relation::Unequal, Expr::Var(ids[at]))
                        })
                        .collect::<Vec<_>>()
                };
                (0..ids.len()).flat_map(unequal).collect()
            }
            _ if property.is_of_matrix() && ids.iter().any(|&id| spec.matrix_of(id).is_none()) => {
                return Err("only a matrix can be that".into());
            }
            _ if ids.len() > 1 && about.subject.listed.is_empty() => return Err(NO_SUBJECT.into()),
            _ if ids.iter().all(|&id| spec.row_of(id).is_some()) => each,
            _ => return Err("only a row can be that".into()),
        };
        match property {
            Property::Distinct | Property::Sorted | Property::NonIncreasing => {}
            Property::Balanced | Property::Numeral => {
                _ = self.set_kind(&about.named.all, Kind::Text)
            }
            _ => _ = self.set_kind(&about.named.all, INTEGER),
        }
        Ok(tests)
    }

    /// Whether the layout gives a string its length, as in `c_1c_2...c_N`.
    fn is_joined(&self, id: Id) -> bool {
        self.spec.rules.iter().any(|rule| matches!(&rule.test, Test::Compare(left, Relation::Equal, _) if *left == Expr::length(id)))
    }

    fn of_text(&mut self, about: &About, found: &Trait) -> Result<Vec<Test>, String> {
        let mut tests = Vec::new();
        for (id, index) in &about.named.all {
            let is_each =
                !index.is_empty() && !about.named.of_letters && self.spec.row_of(*id).is_some();
            let is_text = matches!(self.spec.kind(*id), Kind::Text | Kind::Unknown);
            tests.extend(match found {
                // Digits that a number is said to consist of say no more than its bounds do.
                Trait::Letters(letters)
                    if !is_text && letters.len() == 10 && self.setting.is_statement =>
                {
                    continue;
                }
                Trait::Letters(letters) => Some(Test::Alphabet(
                    *id,
                    (0..=u8::MAX).filter(|letter| letters.contains(letter)).collect(),
                )),
                Trait::OneLetter if about.named.of_letters || self.is_joined(*id) => None,
                Trait::OneLetter => {
                    Some(Test::Compare(Expr::length(*id), Relation::Equal, Expr::Number(1)))
                }
                Trait::NoLeadingZero if !is_text => continue,
                Trait::NoLeadingZero => Some(Test::Is(vec![*id], Property::Numeral)),
                Trait::Has(letters, Sign::AT_LEAST, times) if !letters.is_empty() => {
                    Some(Test::HasAtLeast(*id, letters.clone(), *times, is_each))
                }
                Trait::Has(letters, Sign::EQUAL, times)
                    if letters.len() == 1 && !(is_each && self.setting.is_statement) =>
                {
                    Some(Test::Has(*id, letters[0], *times))
                }
                _ => return Err("letters can be counted as `one X`, or as `at least one X`".into()),
            });
            self.set_kind(&[(*id, String::new())], Kind::Text);
        }
        Ok(tests)
    }

    fn one_of(&mut self, named: &Named, choices: &[Choice]) -> Vec<Test> {
        let number = |choice: &Choice| {
            choice.text.parse::<i64>().ok().filter(|_| !choice.is_quoted).map(i128::from)
        };
        let numbers: Option<Vec<i128>> = choices.iter().map(number).collect();
        let are_letters = choices.iter().all(|choice| choice.text.len() == 1);
        let letters = || {
            (0..=u8::MAX)
                .filter(|letter| choices.iter().any(|choice| choice.text.as_bytes() == [*letter]))
                .collect()
        };
        let mut tests = Vec::new();
        for (id, _) in &named.all {
            let is_text = self.spec.kind(*id) == Kind::Text;
            let is_long = is_text && (!self.setting.is_statement || self.is_joined(*id));
            let as_numbers = || {
                choices
                    .iter()
                    .map(|choice| choice.text.parse().ok())
                    .collect::<Option<_>>()
                    .filter(|_| self.spec.is_number(*id))
            };
            let (test, kind) = match numbers.clone().filter(|_| !is_text).or_else(as_numbers) {
                _ if are_letters && (is_long || named.of_letters && !self.spec.is_number(*id)) => {
                    (Test::Alphabet(*id, letters()), Kind::Text)
                }
                Some(numbers) => (Test::Among(*id, numbers), INTEGER),
                None => (
                    Test::Words(*id, choices.iter().map(|choice| choice.text.clone()).collect()),
                    Kind::Text,
                ),
            };
            self.set_kind(&[(*id, String::new())], kind);
            tests.push(test);
        }
        tests
    }
}
