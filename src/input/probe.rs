//! Asks a validator how far guessed rules can be relaxed.

use super::bounds::Bounds;
use super::generate::{Hints, Random, Scale, Source};
use super::guess::{Limit, whole_alphabets};
use super::spec::{InputSpec, Origin, Rule, Test};

/// The limits that statements use.
const ROUND: [i128; 23] = [
    10,
    15,
    20,
    30,
    50,
    100,
    200,
    300,
    500,
    1000,
    2000,
    3000,
    5000,
    10_000,
    50_000,
    100_000,
    200_000,
    500_000,
    1_000_000,
    100_000_000,
    1_000_000_000,
    1_000_000_000_000,
    1_000_000_000_000_000_000,
];
const MAX_SIZE: i128 = 1_000_000;
/// How many inputs are shown to the validator before a change is taken to be wrong.
const TRIES: usize = 2;

struct Prober<'a> {
    spec: InputSpec,
    /// `None` once there is no time to ask.
    is_valid: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    has_time: bool,
    random: Random,
}

impl InputSpec {
    /// Drops each guessed rule that `is_valid` lets an input break, and moves each guessed limit to
    /// the furthest round number that it takes. What is left is no longer marked as a guess, though
    /// the validator may have rules of its own.
    pub fn probed(&self, is_valid: &mut dyn FnMut(&[u8]) -> Option<bool>) -> Self {
        let mut prober =
            Prober { spec: self.clone(), is_valid, has_time: true, random: Random::new(0, 0) };
        for rule in (0..self.rules.len()).rev() {
            prober.relax(rule);
        }
        let limits = |spec: &InputSpec, is_size: bool| -> Vec<(usize, Limit)> {
            let guessed = spec.rules.iter().enumerate().filter(|(_, rule)| {
                rule.origin != Origin::Declared && (rule.origin == Origin::Size) == is_size
            });
            guessed.filter_map(|(at, rule)| Some((at, rule.limit()?))).collect()
        };
        for limit in limits(&prober.spec, false) {
            prober.stretch(&[limit]);
        }
        // The vertices of a connected graph can only grow with its edges.
        let mut sizes = limits(&prober.spec, true);
        sizes.retain(|(_, limit)| limit.is_upper);
        if sizes.len() > 1 {
            prober.stretch(&sizes);
        }
        for limit in limits(&prober.spec, true) {
            prober.stretch(&[limit]);
        }
        let settled =
            prober.spec.with_rules(|rule| Some(Rule { origin: Origin::Declared, ..rule.clone() }));
        Self { inferred: false, ..settled }
    }
}

impl Prober<'_> {
    /// Adopts `candidate` if the validator takes an input that only it allows, with `pushed` reached.
    fn adopt(&mut self, candidate: InputSpec, pushed: &[Limit]) -> bool {
        if !self.has_time {
            return false;
        }
        let (old, source) = (Source::new(self.spec.clone()), Source::new(candidate));
        let (mut tries, is_large) =
            (0, pushed.iter().any(|limit| source.sizes[limit.id] && limit.value > 1000));
        for _ in 0..if is_large { TRIES } else { 30 } {
            let Some((document, text)) =
                source.draw(&mut self.random, Scale::new(6, 10), Hints { template: None, pushed })
            else {
                break;
            };
            let reaches = |limit: &Limit| {
                (0..document.len(limit.id)).any(|at| document.value(limit.id, at) == limit.value)
            };
            if pushed.iter().all(reaches) && old.validator.admit(&document).is_none() {
                let reply = (self.is_valid)(&text);
                self.has_time = reply.is_some();
                if reply == Some(true) {
                    self.spec = source.validator.spec;
                    return true;
                }
                tries += 1;
            }
            if tries == TRIES {
                break;
            }
        }
        false
    }

    fn relax(&mut self, at: usize) {
        let (mut candidate, rule) = (self.spec.clone(), &self.spec.rules[at]);
        match &rule.test {
            _ if rule.origin == Origin::Declared || rule.limit().is_some() => return,
            Test::Alphabet(id, letters) => {
                candidate.rules[at].test = Test::Alphabet(*id, whole_alphabets(letters))
            }
            Test::Is(..) | Test::Has(..) | Test::Compare(..) => drop(candidate.rules.remove(at)),
            _ => return,
        }
        let bounds = Bounds::new(&candidate);
        let is_bounded = |id: &usize| {
            !candidate.is_value(*id)
                || !(bounds.of[*id].lower.is_empty() || bounds.of[*id].upper.is_empty())
        };
        if candidate != self.spec && rule.test.ids().iter().all(is_bounded) {
            self.adopt(candidate, &[]);
        }
    }

    /// Moves limits outwards together, by bisection over the round numbers.
    fn stretch(&mut self, limits: &[(usize, Limit)]) {
        let (at, first) = limits[0];
        let (unit, is_size) =
            (10_i128.pow(self.spec.places(first.id)), self.spec.rules[at].origin == Origin::Size);
        let outwards = ROUND.into_iter().filter(|&round| !is_size || round <= MAX_SIZE);
        let mut ladder: Vec<i128> = match (first.is_upper, is_size) {
            (true, _) => outwards.collect(),
            (false, true) => vec![3, 2, 1, 0],
            (false, false) => {
                [10, 3, 2, 1, 0].into_iter().chain(outwards.map(|round| -round)).collect()
            }
        };
        ladder.iter_mut().for_each(|value| *value *= unit);
        ladder.retain(|&value| {
            limits.iter().all(|(_, limit)| {
                if limit.is_upper { value > limit.value } else { value < limit.value }
            })
        });
        let mut rest = &ladder[..];
        while !rest.is_empty() {
            // Most lower limits are 1 or 0, so those are tried first.
            let usual = [1, 0, -10]
                .iter()
                .find_map(|usual| rest.iter().position(|&value| value == usual * unit));
            let middle = usual.unwrap_or(rest.len() / 2);
            let mut candidate = self.spec.clone();
            let pushed: Vec<Limit> =
                limits.iter().map(|&(_, limit)| Limit { value: rest[middle], ..limit }).collect();
            for (&(at, _), &limit) in limits.iter().zip(&pushed) {
                candidate.rules[at].test = self.spec.limit_test(limit);
            }
            rest =
                if self.adopt(candidate, &pushed) { &rest[middle + 1..] } else { &rest[..middle] };
        }
    }
}
