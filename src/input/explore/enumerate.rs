//! Goes through every valid input, from the smallest up.
//!
//! An input is a sequence of choices, each numbered from its simplest option, and its weight is their
//! sum. An odometer runs through the sequences up to some weight, and then the weight is raised. If
//! the weight never held it back, there are no more inputs.

use crate::input::document::Document;
use crate::input::env::Env;
use crate::input::expr::Id;
use crate::input::spec::{Kind, Node, Property, Repeat, Test};
use crate::input::validate::Validator;

/// An input with more values and letters than this is not small.
const MAX_CHOICES: usize = 200;
/// How many sequences one call looks at; and how many in a row may be invalid before it gives up.
const STEPS_PER_CALL: u32 = 50;
const MAX_FRUITLESS: u32 = 100_000;

pub enum Enumerated {
    Input(Document, Vec<u8>),
    /// Nothing yet.
    Busy,
    /// Every valid input has been given.
    Complete,
    GaveUp,
}

#[derive(Clone, Copy)]
struct Choice {
    taken: u64,
    options: u64,
}

pub struct Enumerator<'a> {
    validator: &'a Validator,
    choices: Vec<Choice>,
    /// The weights that this round gives. Lighter inputs were given before.
    floor: u64,
    ceiling: u64,
    /// In this round, some option was too heavy to take.
    is_held_back: bool,
    /// Some input may have been left out for good.
    has_gaps: bool,
    is_finished: bool,
    fruitless: u32,
}

impl<'a> Enumerator<'a> {
    pub(in crate::input) fn new(validator: &'a Validator) -> Self {
        // Bounds that are found by bisection may be narrower than the rules.
        let has_gaps = validator.bounds.of.iter().any(|limits| !limits.unsolved.is_empty());
        let (choices, floor, ceiling, is_held_back, is_finished, fruitless) = Default::default();
        Self { validator, choices, floor, ceiling, is_held_back, has_gaps, is_finished, fruitless }
    }

    pub fn next(&mut self) -> Enumerated {
        for _ in 0..STEPS_PER_CALL {
            if self.is_finished && !self.has_gaps {
                return Enumerated::Complete;
            } else if self.is_finished || self.fruitless > MAX_FRUITLESS {
                return Enumerated::GaveUp;
            }
            let spec = &self.validator.spec;
            let (document, env) = (Document::new(spec), Env::new(spec));
            let mut builder = Builder {
                validator: self.validator,
                choices: &mut self.choices,
                made: 0,
                document,
                env,
                has_gaps: false,
            };
            let is_whole = builder.nodes(&spec.layout, 0).is_some();
            let Builder { document, made, has_gaps, .. } = builder;
            self.has_gaps |= has_gaps;
            self.choices.truncate(made);
            let is_new = self.weight() >= self.floor;
            self.advance();
            self.fruitless += u32::from(is_new);
            if let Some(text) =
                (is_whole && is_new).then(|| self.validator.admit(&document)).flatten()
            {
                self.fruitless = 0;
                return Enumerated::Input(document, text);
            }
        }
        Enumerated::Busy
    }

    fn weight(&self) -> u64 {
        self.choices.iter().map(|choice| choice.taken).sum()
    }

    fn advance(&mut self) {
        let mut weight = self.weight();
        while let Some(last) = self.choices.last_mut() {
            if last.taken + 1 < last.options {
                if weight < self.ceiling {
                    last.taken += 1;
                    return;
                }
                self.is_held_back = true;
            }
            weight -= last.taken;
            self.choices.pop();
        }
        self.is_finished = !std::mem::take(&mut self.is_held_back);
        (self.floor, self.ceiling) = (self.ceiling + 1, self.ceiling + 1 + self.ceiling / 4);
    }
}

/// Makes the document that some choices stand for, taking the simplest option past their end.
struct Builder<'a> {
    validator: &'a Validator,
    choices: &'a mut Vec<Choice>,
    made: usize,
    document: Document,
    env: Env,
    has_gaps: bool,
}

/// The value of a range at this place, when they are ordered by their distance from zero.
fn nth_simplest((low, high): (i128, i128), place: i128) -> i128 {
    let centre = 0.clamp(low, high);
    let both_ways = (centre - low).min(high - centre);
    match place {
        _ if place <= 2 * both_ways && place % 2 == 1 => centre + (place + 1) / 2,
        _ if place <= 2 * both_ways => centre - place / 2,
        _ if high - centre > both_ways => centre + place - both_ways,
        _ => centre - place + both_ways,
    }
}

impl Builder<'_> {
    fn choose(&mut self, options: i128) -> Option<i128> {
        self.has_gaps |= self.made == MAX_CHOICES;
        (options > 0 && self.made < MAX_CHOICES).then_some(())?;
        if self.made == self.choices.len() {
            self.choices
                .push(Choice { taken: 0, options: u64::try_from(options).unwrap_or(u64::MAX) });
        }
        self.made += 1;
        Some(self.choices[self.made - 1].taken.into())
    }

    fn pick<'o, T>(&mut self, options: &'o [T]) -> Option<&'o T> {
        options.get(self.choose(options.len() as i128)? as usize)
    }

    /// `round` is that of the repeat around the nodes, from 0.
    fn nodes(&mut self, nodes: &[Node], round: usize) -> Option<()> {
        for node in nodes {
            match node {
                Node::Value(id) if self.validator.spec.kind(*id) == Kind::Text => self.text(*id)?,
                Node::Value(id) => self.number(*id, round)?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(id, kinds) => {
                    let kind = self.choose(kinds.len() as i128)?;
                    self.document.numbers[*id].push(kind);
                    self.nodes(&kinds[kind as usize], 0)?;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Option<()> {
        let count = match &self.validator.bounds.of[repeat.id].count {
            Some(count) => count.eval(&self.env).filter(|&count| count >= 0)?,
            None => 1 + self.choose(i128::MAX)?,
        };
        self.has_gaps |= count > MAX_CHOICES as i128;
        (count <= MAX_CHOICES as i128).then_some(())?;
        self.document.numbers[repeat.id].push(count);
        let first = self.env.begin(&self.validator.spec, repeat);
        (0..count).try_for_each(|round| {
            self.env.set(repeat.id, first + round);
            self.nodes(&repeat.body, round as usize)
        })
    }

    fn number(&mut self, id: Id, round: usize) -> Option<()> {
        let (validator, spec) = (self.validator, &self.validator.spec);
        let (mut low, high) = validator.bounds.interval(id, &mut self.env);
        let among = validator.tests(id).find_map(|test| match test {
            Test::Among(_, values) => Some(values),
            _ => None,
        });
        let earlier = self.document.len(id) - if spec.row_of(id).is_some() { round } else { 0 };
        if let (true, Some(&last)) =
            (spec.has(id, Property::Sorted), self.document.numbers[id][earlier..].last())
        {
            low = low.max(last);
        }
        let value = match among {
            Some(values) => *self.pick(values)?,
            None => nth_simplest((low, high.max(low)), self.choose(high - low + 1)?),
        };
        let is_taken = || self.document.numbers[id][earlier..].contains(&value);
        if (spec.has(id, Property::Distinct) || spec.has(id, Property::Permutation)) && is_taken() {
            return None;
        }
        self.env.set(id, value);
        self.document.numbers[id].push(value);
        validator.allows_number(id, value, &self.env).then_some(())
    }

    fn text(&mut self, id: Id) -> Option<()> {
        let validator = self.validator;
        let words = validator.tests(id).find_map(|test| match test {
            Test::Words(_, words) => Some(words),
            _ => None,
        });
        let text = match (words, validator.alphabet(id)) {
            (Some(words), _) => self.pick(words)?.clone().into_bytes(),
            (None, Some(alphabet)) => {
                let (low, high) = validator.bounds.interval(id, &mut self.env);
                let length = low.max(0) + self.choose(high - low.max(0) + 1)?;
                (0..length).map(|_| self.pick(alphabet).copied()).collect::<Option<_>>()?
            }
            (None, None) => {
                self.has_gaps = true;
                return None;
            }
        };
        self.env.set(id, text.len() as i128);
        self.document.texts[id].push(text);
        Some(())
    }
}
