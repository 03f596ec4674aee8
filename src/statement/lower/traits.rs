//! Turns what a sentence says of its subject into tests.

use super::lowering::Lowering;
use super::subjects::{About, NO_SUBJECT, Named};
use crate::input::Mistake;
use crate::input::expr::{Expr, MAX_PLACES, Op};
use crate::input::spec::{INTEGER, Kind, Property, Relation, Test};
use crate::statement::tree::{Math, Measure, Place, Subject, Trait};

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
            // In "G is connected", `G` is the story's name for the graph.
            Err(_)
                if self.setting.is_statement
                    && all.iter().any(|found| found.is_of_graph())
                    && all.iter().all(|found| {
                        found.is_of_graph() || matches!(found, Trait::Directed(_))
                    })
                    && subject.listed.len() == 1 =>
            {
                About { subject, named: Named::default(), traits: all }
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
        if let Some(tests) = self
            .at_spots(about, found)
            .map_err(|cause| place.mistake(cause))?
            .filter(|it| !it.is_empty())
        {
            return Ok(tests);
        }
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
            _ if found.is_of_graph() => self.graph(about, found),
            _ if named.all.is_empty() && named.sums.is_empty() => Err(NO_SUBJECT.into()),
            Trait::Bound(measure, sign, bound) => return self.bound(about, *measure, *sign, bound),
            Trait::Remainder(measure, divisor, remainder) => {
                return self.remainder(about, *measure, divisor, *remainder);
            }
            Trait::Coprime => return self.coprime(about),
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
            Trait::Cell(cell, letters) => self.in_grid(about, Some(cell), letters),
            Trait::Border(letters) => self.in_grid(about, None, letters),
            Trait::Covers(sign, times) => self.covers(about, *sign, *times),
            Trait::Varied(other) => self.varied(&named.ids(), other.as_ref()),
            Trait::SameLength => return self.same_lengths(about),
            Trait::OneOf(choices) => Ok(self.one_of(named, choices)),
            Trait::Places(places) if *places > MAX_PLACES => {
                Err(format!("a number may have {MAX_PLACES} decimal places"))
            }
            Trait::Places(places) => {
                // With no names, it is of the values that are known to be decimals, if any are.
                let decimals = self
                    .spec
                    .ids()
                    .filter(|&id| self.spec.places(id) > 0 && about.subject.listed.is_empty());
                let ids = Some(Vec::from_iter(decimals))
                    .filter(|ids| !ids.is_empty() || self.is_hint)
                    .unwrap_or(named.ids());
                ids.into_iter()
                    .for_each(|id| self.spec.variables[id].kind = Kind::Number { places: *places });
                Ok(Vec::new())
            }
            _ => self.of_text(about, found),
        };
        let mut guarded = Vec::new();
        for test in tests.map_err(|cause| place.mistake(cause))? {
            match named.fixed_subscripts(&test, self.spec) {
                fixed if !fixed.is_empty() => guarded.extend(self.of_elements(&test, &fixed)?),
                _ if matches!(test, Test::Is(_, Property::Distinct) | Test::Apart(..)) => {
                    guarded.push(test)
                }
                _ => guarded
                    .push(self.guarded(test, named.all.first().map_or("", |(_, index)| index))?),
            }
        }
        Ok(guarded)
    }

    /// A test of a row's values, for its elements at some subscripts only: `A_1 and A_N are 0`.
    fn of_elements(&mut self, test: &Test, subscripts: &[&str]) -> Result<Vec<Test>, Mistake> {
        let mut tests = Vec::new();
        for index in subscripts {
            let element = self.operands.variable(test.ids()[0], index);
            let (left, values) = match test {
                Test::Among(_, values) => (element, values.clone()),
                Test::Is(_, parity @ (Property::Even | Property::Odd)) => (
                    Expr::binary(Op::Mod, element, Expr::Number(2)),
                    vec![(*parity == Property::Odd).into()],
                ),
                _ => {
                    return Err(self
                        .operands
                        .place
                        .mistake("this can only be said of every element of a row"));
                }
            };
            let equal = |&value: &i128| {
                self.bind(&[left.clone(), Expr::Number(value)], Relation::Equal, false)
            };
            let mut alternatives: Vec<Vec<Test>> =
                values.iter().map(equal).collect::<Result<_, _>>()?;
            tests.extend(if alternatives.len() == 1 {
                alternatives.remove(0)
            } else {
                self.any(alternatives)?
            });
        }
        Ok(tests)
    }
}
