//! Goes beyond what the samples show, one step at a time.

use super::document::Document;
use super::expr::{Expr, Id};
use super::print;
use super::read::read;
use super::spec::{InputSpec, Origin, Relation, Rule, Test};
use super::validate::Validator;

/// Each step allows all that the ones before it do. Declared rules are never touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Everything that all the samples show.
    Shown,
    /// Sizes from 2 to twice the largest.
    Size,
    /// Sizes of 1, and no pattern that may be chance, such as distinct values.
    Pattern,
    /// Values from 1 up to the next power of ten, and whole alphabets.
    Magnitude,
    /// Values and sizes up to 100.
    Wide,
    /// Values up to 10^9.
    Far,
}

pub const STEPS: [Step; 6] =
    [Step::Shown, Step::Size, Step::Pattern, Step::Magnitude, Step::Wide, Step::Far];

/// A rule that is a constant bound on one variable.
#[derive(Clone, Copy)]
pub struct Limit {
    pub id: Id,
    pub is_upper: bool,
    pub value: i128,
}

impl Rule {
    pub(super) fn limit(&self) -> Option<Limit> {
        let Test::Compare(left, Relation::AtMost, right) = &self.test else { return None };
        let (subject, value, is_upper) = match (left, right) {
            (Expr::Number(value) | Expr::Decimal(value, _), subject) => (subject, *value, false),
            (subject, Expr::Number(value) | Expr::Decimal(value, _)) => (subject, *value, true),
            _ => return None,
        };
        let id = *subject.ids().first()?;
        Some(Limit { id, is_upper, value })
    }
}

impl InputSpec {
    pub(super) fn limit_test(&self, limit: Limit) -> Test {
        let Limit { id, is_upper, value } = limit;
        let subject = self.measure(id);
        let bound = Expr::fixed(value, self.places(id));
        if is_upper { Test::at_most(subject, bound) } else { Test::at_most(bound, subject) }
    }

    /// A rule as it is at a step, or `None` if it is given up.
    fn widen(&self, rule: &Rule, step: Step) -> Option<Rule> {
        let test = match (rule.origin, rule.limit(), &rule.test) {
            (Origin::Chance, ..) if step >= Step::Pattern => return None,
            (Origin::Size, Some(limit), _) if step >= Step::Size => {
                let value = match (limit.is_upper, step) {
                    (true, Step::Wide | Step::Far) => limit.value.saturating_mul(2).max(100),
                    (true, _) => limit.value.saturating_mul(2).max(10),
                    (false, Step::Size) => limit.value.min(2),
                    (false, _) => {
                        limit.value.min(if self.counts_vertices(limit.id) { 2 } else { 1 })
                    }
                };
                self.limit_test(Limit { value, ..limit })
            }
            (Origin::Magnitude, Some(limit), _) if step >= Step::Magnitude => {
                let unit = 10_i128.pow(self.places(limit.id));
                let least = match step {
                    Step::Far if unit == 1 => 1_000_000_000,
                    Step::Wide if unit == 1 => 100,
                    _ => unit,
                };
                let round = (0..36)
                    .map(|zeros| 10_i128.pow(zeros))
                    .find(|&round| round >= limit.value.abs().max(least).max(2));
                let value = match (limit.is_upper, limit.value) {
                    (true, 0..) => round.unwrap_or(limit.value),
                    (true, _) => limit.value.max(-unit),
                    (false, 0..) => limit.value.min(unit),
                    (false, _) => round.map_or(limit.value, |round| -round),
                };
                self.limit_test(Limit { value, ..limit })
            }
            (Origin::Magnitude, _, Test::Alphabet(id, letters)) if step >= Step::Magnitude => {
                Test::Alphabet(*id, whole_alphabets(letters))
            }
            _ => rule.test.clone(),
        };
        Some(Rule { test, origin: rule.origin })
    }

    fn counts_vertices(&self, id: Id) -> bool {
        let ends = self.rules.iter().filter_map(|rule| match &rule.test {
            Test::Is(ids, property) if property.is_of_graph() => Some(Expr::Var(ids[0])),
            _ => None,
        });
        let is_below = |end: Expr| {
            self.rules.iter().any(|rule| matches!(&rule.test, Test::Compare(left, _, right) if *left == end && right.mentions(id)))
        };
        { ends }.any(is_below)
    }

    pub(super) fn with_rules(&self, change: impl FnMut(&Rule) -> Option<Rule>) -> Self {
        Self { rules: self.rules.iter().filter_map(change).collect(), ..self.clone() }
    }

    pub fn without_guesses(&self) -> Self {
        self.with_rules(|rule| (rule.origin == Origin::Declared).then(|| rule.clone()))
    }

    pub(super) fn at_step(&self, step: Step) -> Self {
        self.with_rules(|rule| self.widen(rule, step))
    }

    /// Without the guesses that `document` goes beyond, but with all the others.
    pub(super) fn fitted_to(&self, document: &Document) -> Self {
        let mut broken = Validator::new(self.clone()).broken_rules(document).into_iter();
        self.with_rules(|rule| {
            if broken.next() != Some(true) || rule.origin == Origin::Declared {
                return Some(rule.clone());
            }
            match (rule.limit(), &rule.test) {
                (Some(limit), _) => {
                    let values = (0..document.len(limit.id)).map(|at| document.value(limit.id, at));
                    let value = if limit.is_upper { values.max() } else { values.min() }?;
                    Some(Rule { test: self.limit_test(Limit { value, ..limit }), ..*rule })
                }
                (_, Test::Alphabet(id, letters)) => {
                    let mut letters = [letters.clone(), document.texts[*id].concat()].concat();
                    letters.sort_unstable();
                    letters.dedup();
                    Some(Rule { test: Test::Alphabet(*id, letters), ..*rule })
                }
                _ => None,
            }
        })
    }

    /// The guessed rules that every sample keeps and `input` does not, in the spec's notation.
    pub fn guesses_broken_by(&self, input: &[u8]) -> Vec<String> {
        self.broken_guesses(input, &|_| true)
    }

    /// A guessed bound on a value, not on a size, that `input` is past.
    pub fn range_left_by(&self, input: &[u8]) -> Option<String> {
        let is_range = |rule: &Rule| rule.origin == Origin::Magnitude && rule.limit().is_some();
        self.broken_guesses(input, &is_range).into_iter().next()
    }

    fn broken_guesses(&self, input: &[u8], is_wanted: &dyn Fn(&Rule) -> bool) -> Vec<String> {
        let Ok(reading) = read(self, input) else { return Vec::new() };
        let validator = Validator::new(self.clone());
        let broken = validator.broken_guesses(&reading.document).filter(|rule| is_wanted(rule));
        broken.map(|rule| print::rule(self, &rule.test)).collect()
    }

    /// The guesses that no input goes beyond, but for the plain ones about ranges, lengths and letters.
    pub fn firm_guesses(&self) -> Vec<String> {
        let is_plain = |rule: &Rule| {
            rule.limit().is_some()
                || matches!(rule.test, Test::Alphabet(..) | Test::Compare(_, Relation::Equal, _))
        };
        let firm = self.rules.iter().filter(|rule| rule.origin == Origin::Shown && !is_plain(rule));
        firm.map(|rule| print::rule(self, &rule.test)).collect()
    }

    /// The values whose type or range the spec leaves to be guessed.
    pub fn guessed_names(&self) -> Vec<&str> {
        let is_guessed = |&id: &Id| {
            let subject =
                |test: &Test| test.ids().into_iter().filter(|&id| self.is_value(id)).max();
            self.rules
                .iter()
                .any(|rule| rule.origin != Origin::Declared && subject(&rule.test) == Some(id))
        };
        self.ids().filter(is_guessed).map(|id| self.variables[id].name.as_str()).collect()
    }
}

impl Validator {
    pub(super) fn broken_guesses(
        &self,
        document: &Document,
    ) -> impl Iterator<Item = &Rule> + use<'_> {
        let rules = self.spec.rules.iter().zip(self.broken_rules(document));
        rules.filter(|(rule, broken)| *broken && rule.origin != Origin::Declared).map(|it| it.0)
    }
}

/// Adds every lowercase letter if there are three already, and likewise for capitals and digits.
pub fn whole_alphabets(letters: &[u8]) -> Vec<u8> {
    let classes = [b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z'];
    let is_shown = |class: &&std::ops::RangeInclusive<u8>| {
        letters.iter().filter(|letter| class.contains(letter)).count() > 2
    };
    (0..=u8::MAX)
        .filter(|letter| {
            letters.contains(letter)
                || classes.iter().filter(is_shown).any(|class| class.contains(letter))
        })
        .collect()
}
