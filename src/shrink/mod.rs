//! Finds a smaller input that still fails. It runs nothing itself: it asks a predicate.
//!
//! The failing input and samples from its generator are read together for their `shape`: which
//! numbers count which rows. That makes each a `document` of tables, from which items can be taken
//! with every count kept true. What all the samples have in common are their `habits`, such as
//! ranges, order and being a tree, and candidates keep to those unless a validator can be asked.

mod brackets;
mod document;
mod habits;
mod infer;
mod lower;
mod passes;
mod remove;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::document::Codec;
use self::habits::Habits;
use self::passes::Shrinker;
use crate::model::Hasher;

/// Asks the predicate, never twice about one input, until the budget is spent.
pub struct Attempts<'a> {
    /// Whether an input still fails; `None` to give up.
    fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    asked: HashSet<u128>,
    budget: u64,
    pub made: u64,
    pub cut_short: bool,
}

impl<'a> Attempts<'a> {
    pub fn new(budget: u64, fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>) -> Self {
        Self { fails, asked: HashSet::new(), budget, made: 0, cut_short: false }
    }

    /// An input that was asked about before is no use, whatever the reply was: shrinking only goes
    /// down, so it can't be smaller than the best so far.
    pub fn fails(&mut self, input: &[u8]) -> bool {
        if self.cut_short || !self.asked.insert(Hasher::of(input)) {
            return false;
        }
        let reply = if self.made < self.budget { (self.fails)(input) } else { None };
        self.made += u64::from(reply.is_some());
        self.cut_short = reply.is_none();
        reply == Some(true)
    }
}

/// A smaller input that fails, or else `input`. With `validated`, the predicate refuses invalid
/// inputs itself, so candidates may go beyond what the samples show. Shrinking also ends once
/// `in_time` is false.
pub fn shrink(
    input: &[u8],
    samples: &[Vec<u8>],
    validated: bool,
    attempts: &mut Attempts,
    in_time: &dyn Fn() -> bool,
) -> Vec<u8> {
    let texts = [input].into_iter().chain(samples.iter().map(Vec::as_slice));
    let examples: Vec<shape::Lines> = texts.map(shape::split).collect();
    let Some(shape) = infer::infer(&examples) else { return input.to_vec() };
    let read: Vec<_> = examples.iter().filter_map(|lines| shape.read(lines)).collect();
    let codec = Codec::new(shape, &read);
    let mut documents: Vec<_> = read.iter().map(|tests| codec.encode(tests)).collect();
    let habits = Habits::learn(&codec, &documents);
    attempts.asked.insert(Hasher::of(input));
    let best = documents.swap_remove(0);
    let mut shrinker = Shrinker {
        codec: &codec,
        habits: &habits,
        attempts,
        in_time,
        best,
        text: input.to_vec(),
        strict: true,
    };
    shrinker.run();
    if validated {
        shrinker.strict = false;
        shrinker.run();
    }
    shrinker.text
}
