//! Checks an input against a spec's rules.

use std::collections::HashSet;

use super::bounds::Bounds;
use super::document::{Document, Event, Spans};
use super::env::Env;
use super::error::Mistake;
use super::expr::{Id, format_fixed};
use super::print;
use super::property::{self, first_out_of_order, first_repeat, number_passes};
use super::read::read;
use super::spec::{InputSpec, Node, Property, Test, Total, Until};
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
            if !matches!(rule.test, Test::Compare(..) | Test::Sum(..) | Test::Any(_) | Test::If(..))
            {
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
                    for (&rule, test) in self.rules[repeat.id].iter().zip(self.tests(repeat.id)) {
                        if let Some(offset) =
                            self.first_breach(test, repeat.id, document, spans, env)
                        {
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
            (_, Some(text)) => text_passes(text, test),
            (_, None) => number_passes(document.numbers[id][latest[id]], test),
        };
        let checks = limits.checks.iter().filter(|check| !check.holds(env)).map(|check| check.rule);
        let clauses =
            limits.clauses.iter().filter(|(_, clause)| !clause.holds(env)).map(|(rule, _)| *rule);
        let others = self.rules[id]
            .iter()
            .copied()
            .filter(move |&rule| !passes(&self.spec.rules[rule].test));
        checks.chain(clauses).chain(others)
    }

    /// The place in a repeat of the first value that breaks a rule about all of them.
    fn first_breach(
        &self,
        test: &Test,
        repeat: Id,
        document: &Document,
        spans: Spans,
        env: &Env,
    ) -> Option<usize> {
        let numbers = |id: Id| document.numbers[id].get(spans.of(id)).unwrap_or_default();
        let texts = |id: Id| document.texts[id].get(spans.of(id)).unwrap_or_default();
        let (ids, property) = match test {
            Test::Has(id, letter, times) => {
                let found = texts(*id).iter().flatten().filter(|other| *other == letter).count();
                return (found != *times).then_some(0);
            }
            Test::HasAtLeast(id, letters, times, _) => {
                let found = texts(*id).iter().flatten().filter(|letter| letters.contains(letter));
                return (found.count() < *times).then_some(0);
            }
            Test::Total(id, wanted) => {
                let total =
                    numbers(*id).iter().fold(0_i128, |total, value| total.saturating_add(*value));
                return match wanted {
                    Total::AtLeast(least) => total < least.eval(env)?,
                    Total::Remainder(divisor, left) => total.rem_euclid(*divisor) != *left,
                }
                .then_some(0);
            }
            Test::Is(ids, property) => (ids, *property),
            _ => return None,
        };
        let row = numbers(ids[0]);
        match property {
            Property::Distinct if ids.len() == 1 && !row.is_empty() => first_repeat(row),
            Property::Distinct => first_repeat((0..spans.of(ids[0]).len()).map(|at| {
                Vec::from_iter(ids.iter().map(|&id| (numbers(id).get(at), texts(id).get(at))))
            })),
            Property::Sorted | Property::NonIncreasing => {
                first_out_of_order(row, property).or(first_out_of_order(texts(ids[0]), property))
            }
            Property::Permutation => {
                let first = self.bounds.least(ids[0]).unwrap_or(1);
                let all = first..first + row.len() as i128;
                row.iter().position(|value| !all.contains(value)).or_else(|| first_repeat(row))
            }
            _ if property.is_of_matrix() => {
                property::first_bad_cell(row, spans.of(repeat + 1).len(), property)
            }
            _ => {
                let edges: Vec<_> =
                    row.iter().copied().zip(numbers(ids[1]).iter().copied()).collect();
                let span = self.bounds.span(ids, repeat, env);
                // With no bounds to count them by, the vertices are those that the edges name.
                let named = || HashSet::<&i128>::from_iter(row.iter().chain(numbers(ids[1]))).len();
                let vertices =
                    span.map_or_else(|| named().max(1) as i128, |(low, high)| high - low + 1);
                property::first_bad_edge(&edges, vertices, property)
            }
        }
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
    /// Says where an input first breaks the layout or a rule, and which.
    pub fn validate(&self, input: &[u8]) -> Result<(), Mistake> {
        Validator::new(self.clone()).read(input).map(drop)
    }
}
