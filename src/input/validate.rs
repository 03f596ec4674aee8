//! Checks an input against a spec's rules.

use super::bounds::Bounds;
use super::check::greatest_numeral;
use super::document::{Document, Event};
use super::env::Env;
use super::error::Mistake;
use super::expr::{Id, format_fixed};
use super::print;
use super::property::{self, first_repeat, number_passes};
use super::read::read;
use super::rounds::Rounds;
use super::spec::{Counted, InputSpec, Node, Test, Until};
use crate::model::text::brief;

/// A rule that a value breaks.
pub struct Breach {
    /// `None` if a repeat has the wrong number of rounds.
    pub rule: Option<usize>,
    pub id: Id,
    pub at: usize,
}

/// A spec, with its rules arranged for checking.
pub struct Validator {
    pub spec: InputSpec,
    pub bounds: Bounds,
    /// For each variable, the rules that are no comparisons: about each of its values, or for a
    /// repeat about all its rounds.
    rules: Vec<Vec<usize>>,
}

impl Validator {
    pub fn new(spec: InputSpec) -> Self {
        let mut rules = vec![Vec::new(); spec.variables.len()];
        for (number, rule) in spec.rules.iter().enumerate() {
            if !matches!(
                rule.test,
                Test::Compare(..)
                    | Test::Sum(..)
                    | Test::Any(_)
                    | Test::If(..)
                    | Test::Count(Counted::Rounds(_) | Counted::Kind(..), ..)
            ) {
                rules[spec.group(&rule.test).unwrap_or(rule.test.ids()[0])].push(number);
            }
        }
        Self { bounds: Bounds::new(&spec), spec, rules }
    }

    pub fn tests(&self, id: Id) -> impl Iterator<Item = &Test> + Clone {
        self.rules[id].iter().map(|&rule| &self.spec.rules[rule].test)
    }

    /// The letters that a string may have, if a rule gives them.
    pub fn alphabet(&self, id: Id) -> Option<&[u8]> {
        self.tests(id).find_map(|test| match test {
            Test::Alphabet(_, letters) => Some(&letters[..]),
            _ => None,
        })
    }

    /// Whether the latest value of `id` keeps its comparisons and the rules about it alone.
    pub fn allows_number(&self, id: Id, value: i128, env: &Env) -> bool {
        self.bounds.of[id].checks.iter().all(|check| check.holds(env))
            && self.bounds.of[id].clauses.iter().all(|(_, clause)| clause.holds(env))
            && self.tests(id).all(|test| number_passes(value, test))
    }

    /// The text of a document, if it is valid.
    pub fn admit(&self, document: &Document) -> Option<Vec<u8>> {
        self.check(document, Err).ok()?;
        let text = document.write(&self.spec);
        // A round that looks like the closing line would end its repeat early.
        let is_closed =
            self.spec.repeats().iter().any(|repeat| matches!(repeat.until, Until::Line(_)));
        let reads_back = if is_closed {
            read(&self.spec, &text).is_ok_and(|again| again.document == *document)
        } else {
            let has_empty_string = document.texts.iter().flatten().any(Vec::is_empty);
            !(has_empty_string || is_ambiguous(&self.spec.layout)) || self.read(&text).is_ok()
        };
        reads_back.then_some(text)
    }

    /// For each rule, whether the document breaks it.
    pub fn broken_rules(&self, document: &Document) -> Vec<bool> {
        let mut broken = vec![false; self.spec.rules.len()];
        let _ = self.check(document, |breach| {
            if let Some(rule) = breach.rule {
                broken[rule] = true;
            }
            Ok(())
        });
        broken
    }

    /// Calls `report` for each breach, until that gives an error.
    fn check(
        &self,
        document: &Document,
        mut report: impl FnMut(Breach) -> Result<(), Breach>,
    ) -> Result<(), Breach> {
        let sums = &self.bounds.sums;
        let mut totals = vec![0_i128; sums.len()];
        // The place of each variable's latest value.
        let mut latest = vec![0; self.spec.variables.len()];
        let tallies = &self.bounds.tallies;
        let mut counts = vec![0_i128; tallies.len()];
        // The part of each column that its latest whole repeat covers.
        let mut rows = vec![0..0; self.spec.variables.len()];
        document.walk(&self.spec, |event, env| {
            match event {
                Event::Value(id, at) => {
                    latest[id] = at;
                    for rule in self.broken_by(id, document, &latest, env) {
                        report(Breach { rule: Some(rule), id, at })?;
                    }
                    for (sum, total) in
                        sums.iter().zip(&mut totals).filter(|(sum, _)| sum.owner == id)
                    {
                        *total = total.saturating_add(sum.check.left.eval(env).unwrap_or(0));
                    }
                    for (tally, count) in
                        tallies.iter().zip(&mut counts).filter(|(tally, _)| tally.owner == id)
                    {
                        *count += i128::from(tally.clauses.iter().all(|clause| clause.holds(env)));
                    }
                }
                Event::Begin(repeat, at) => {
                    let count = self.bounds.of[repeat.id].count.as_ref();
                    if count
                        .is_some_and(|count| count.eval(env) != Some(document.value(repeat.id, at)))
                    {
                        report(Breach { rule: None, id: repeat.id, at })?;
                    }
                }
                Event::End(repeat, spans) => {
                    self.spec.inside(repeat.id).for_each(|id| rows[id] = spans.of(id));
                    let whole = Rounds {
                        spec: &self.spec,
                        bounds: &self.bounds,
                        repeat: repeat.id,
                        document,
                        rows: &rows,
                        env,
                    };
                    for (tally, count) in
                        tallies.iter().zip(&mut counts).filter(|(tally, _)| tally.over == repeat.id)
                    {
                        let of_kind = |kind| {
                            whole.numbers(tally.owner).iter().filter(|it| **it == kind).count()
                                as i128
                        };
                        if !tally
                            .allowed(env)
                            .contains(&tally.kind.map_or(std::mem::take(count), of_kind))
                        {
                            report(Breach {
                                rule: Some(tally.rule),
                                id: tally.owner,
                                at: spans.of(tally.owner).start,
                            })?;
                        }
                    }
                    for (&rule, test) in self.rules[repeat.id].iter().zip(self.tests(repeat.id)) {
                        if let Some(offset) = whole.first_breach(test) {
                            let id = test.ids()[0];
                            report(Breach {
                                rule: Some(rule),
                                id,
                                at: spans.of(id).start + offset,
                            })?;
                        }
                    }
                    for (sum, total) in
                        sums.iter().zip(&mut totals).filter(|(sum, _)| sum.over == repeat.id)
                    {
                        let (total, check) = (std::mem::take(total), &sum.check);
                        if check
                            .right
                            .eval(env)
                            .is_some_and(|bound| !check.relation.holds(total, bound))
                        {
                            let at = spans.of(sum.owner).end.saturating_sub(1);
                            report(Breach { rule: Some(check.rule), id: sum.owner, at })?;
                        }
                    }
                }
                Event::Mark(_) => {}
            }
            Ok(())
        })
    }

    /// The rules that the latest value of `id` breaks.
    fn broken_by(
        &self,
        id: Id,
        document: &Document,
        latest: &[usize],
        env: &Env,
    ) -> impl Iterator<Item = usize> {
        let limits = &self.bounds.of[id];
        let text = move |id: Id| document.texts[id].get(latest[id]);
        let passes = move |test: &Test| match (test, text(id)) {
            (Test::Differ(earlier, _), own) => text(*earlier) != own,
            (Test::LettersAt(spot, letters), Some(text)) => {
                let is_meant = spot.offsets(&self.spec, env);
                text.iter()
                    .enumerate()
                    .all(|(at, letter)| !is_meant(at) || letters.contains(letter))
            }
            (Test::Count(Counted::Letter(_, letter), amount, bound), Some(text)) => {
                let found = text.iter().filter(|other| *other == letter).count() as i128;
                bound.eval(env).is_none_or(|bound| amount.range(bound).contains(&found))
            }
            (_, Some(text)) => text_passes(text, test),
            (_, None) => number_passes(document.numbers[id][latest[id]], test),
        };
        let checks = (limits.checks.iter().filter(|check| !check.holds(env)))
            .map(|check| check.rule)
            .filter(move |&rule| !text(id).is_some_and(|text| self.numeral_passes(text, rule)));
        let clauses =
            limits.clauses.iter().filter(|(_, clause)| !clause.holds(env)).map(|(rule, _)| *rule);
        let others = self.rules[id]
            .iter()
            .copied()
            .filter(move |&rule| !passes(&self.spec.rules[rule].test));
        checks.chain(clauses).chain(others)
    }

    /// Whether a rule bounds a numeral, and this one keeps it. Its check only counts the digits.
    fn numeral_passes(&self, text: &[u8], rule: usize) -> bool {
        let Test::Compare(left, relation, right) = &self.spec.rules[rule].test else {
            return false;
        };
        greatest_numeral(&self.spec, left, *relation, right)
            .is_some_and(|greatest| (text.len(), text) <= (greatest.len(), &greatest[..]))
    }

    /// Reads an input, or says where it first breaks the layout or a rule.
    pub fn read(&self, input: &[u8]) -> Result<Document, Mistake> {
        let reading = read(&self.spec, input)?;
        let Err(Breach { rule, id, at }) = self.check(&reading.document, Err) else {
            return Ok(reading.document);
        };
        let (spec, document) = (&self.spec, &reading.document);
        let value = match (document.texts[id].get(at), document.numbers[id].get(at)) {
            (Some(text), _) => format!("`{}`", brief(text, 30)),
            (_, Some(&number)) => format_fixed(number, spec.places(id)),
            _ => "missing".into(),
        };
        let name = &spec.variables[id].name;
        let cause = match rule.map(|rule| &spec.rules[rule].test) {
            None => "the count of what comes here is wrong".into(),
            Some(test) if matches!(test, Test::Sum(..)) || spec.group(test).is_some() => {
                format!("this breaks `{}`", print::rule(spec, test))
            }
            Some(test) => format!("{name} is {value}, which breaks `{}`", print::rule(spec, test)),
        };
        let offset = reading.offsets[id].get(at).copied().unwrap_or(input.len());
        Err(Mistake::at(input, offset, cause))
    }
}

/// Whether a text may be read otherwise than it was written: a value may hold the mark after it, an
/// open range may take what follows it, or a line may fit an earlier kind.
fn is_ambiguous(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::Glue(_) => true,
        Node::Repeat(repeat) => repeat.until == Until::InputEnd || is_ambiguous(&repeat.body),
        Node::Choice(_, kinds) => {
            let keywords = kinds.iter().map(|kind| match kind.first() {
                Some(Node::Literal(word)) => Some(word),
                _ => None,
            });
            keywords.collect::<Option<Vec<_>>>().is_none_or(|words| first_repeat(words).is_some())
                || kinds.iter().any(|kind| is_ambiguous(kind))
        }
        _ => false,
    })
}

fn text_passes(text: &[u8], test: &Test) -> bool {
    match test {
        Test::Alphabet(_, letters) => {
            text.iter().all(|letter| letters.binary_search(letter).is_ok())
        }
        Test::Words(_, words) => words.iter().any(|word| word.as_bytes() == text),
        Test::Has(_, letter, times) => {
            text.iter().filter(|other| *other == letter).count() == *times
        }
        Test::HasAtLeast(_, letters, times, _) => {
            text.iter().filter(|letter| letters.contains(letter)).count() >= *times
        }
        Test::Is(_, property) => property::text_has(text, *property),
        _ => true,
    }
}

impl InputSpec {
    /// Whether a test bounds a string of digits by a constant that can be worked out.
    pub fn bounds_numeral(&self, test: &Test) -> bool {
        matches!(test, Test::Compare(left, relation, right) if greatest_numeral(self, left, *relation, right).is_some())
    }

    /// Says where an input first breaks the layout or a rule, and which.
    pub fn validate(&self, input: &[u8]) -> Result<(), Mistake> {
        Validator::new(self.clone()).read(input).map(drop)
    }
}
