//! The least and greatest values that inputs have, and inputs at and past a spec's limits.

use super::bounds::Bounds;
use super::expr::{Id, format_fixed};
use super::generate::{Hints, Random, Scale, Source};
use super::guess::Limit;
use super::read::read;
use super::spec::{InputSpec, Origin, Rule};

/// A validator is shown this many inputs before it is taken to refuse a value.
const TRIES: usize = 2;
const MAX_DRAWS: usize = 12;

/// Whether a validator takes an input. `None` once there is no time to ask.
type IsValid<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

/// For each variable that occurs, its least and greatest value; of a string, its length.
#[derive(Clone, Default)]
pub struct Extremes(Vec<Option<(i128, i128)>>);

/// One value's row in a table of limits. Each pair is the least and the greatest.
pub struct Range {
    pub name: String,
    pub seen: [String; 2],
    pub allowed: [Option<String>; 2],
}

/// Where a validator is at odds with a spec. Each item reads like `N = 101`.
#[derive(Default)]
pub struct Disagreements {
    pub taken: Vec<String>,
    pub refused: Vec<String>,
    pub cut_short: bool,
}

impl Extremes {
    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), None);
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = own.iter().copied().chain(other).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        }
    }

    fn of(&self, id: Id) -> Option<(i128, i128)> {
        *self.0.get(id)?
    }

    /// The value that comes nearest to the limit, or furthest past it.
    fn toward(&self, limit: Limit) -> Option<i128> {
        self.of(limit.id).map(|(least, most)| if limit.is_upper { most } else { least })
    }
}

impl Limit {
    fn moved_out(self, steps: i128) -> Self {
        Self { value: self.value + if self.is_upper { steps } else { -steps }, ..self }
    }
}

impl InputSpec {
    /// `None` if the input does not have the spec's layout.
    pub fn extremes(&self, input: &[u8]) -> Option<Extremes> {
        let document = read(self, input).ok()?.document;
        let of = |id: Id| {
            let values = (0..document.len(id)).map(|at| document.value(id, at));
            values.clone().min().zip(values.max()).filter(|_| self.is_value(id))
        };
        Some(Extremes(self.ids().map(of).collect()))
    }

    pub fn ranges(&self, extremes: &Extremes) -> Vec<Range> {
        let bounds = Bounds::new(&self.without_guesses());
        let range = |id: Id| {
            let shown = |value: i128| format_fixed(value, self.places(id));
            Some(Range {
                name: self.measure_name(id),
                seen: <[i128; 2]>::from(extremes.of(id)?).map(shown),
                allowed: [bounds.least(id), bounds.greatest(id)].map(|it| it.map(shown)),
            })
        };
        self.ids().filter_map(range).collect()
    }

    pub fn has_declared_limits(&self) -> bool {
        !self.declared_limits().is_empty()
    }

    /// The declared limits that no input reaches, each like `N = 100`.
    pub fn limits_not_reached(&self, extremes: &Extremes) -> Vec<String> {
        let is_short = |&limit: &Limit| {
            let beyond =
                |seen| if limit.is_upper { limit.value > seen } else { limit.value < seen };
            extremes.toward(limit).is_some_and(beyond)
        };
        self.declared_limits().into_iter().filter(is_short).map(|it| self.equation(it)).collect()
    }

    /// Shows a validator inputs just past each declared limit, and at those that no test reaches.
    pub fn disagreements(&self, extremes: &Extremes, is_valid: IsValid) -> Disagreements {
        let (mut found, mut cut_short) = (Disagreements::default(), false);
        let mut ask = |input: &[u8]| {
            let reply = is_valid(input);
            cut_short |= reply.is_none();
            reply
        };
        for limit in self.declared_limits() {
            let mut takes = |steps: i128| self.takes(limit.moved_out(steps), &mut ask);
            if takes(1) == Some(true) {
                found.taken.push(self.equation(limit.moved_out(1)));
            } else if extremes.toward(limit) != Some(limit.value) && takes(0) == Some(false) {
                // The refusal may be for another rule, unless a value that some test has is taken.
                let seen = extremes.toward(limit).map(|value| Limit { value, ..limit });
                let is_for_it = seen.and_then(|seen| self.takes(seen, &mut ask)) == Some(true);
                found.refused.extend(is_for_it.then(|| self.equation(limit)));
            }
        }
        Disagreements { cut_short, ..found }
    }

    /// The spec of one group: each declared limit is moved in to the group's `extremes`, and then out
    /// again as far as the group's validator lets it.
    pub fn narrowed(&self, extremes: &Extremes, is_valid: IsValid) -> Self {
        let limits = self.declared_limits();
        let seen = |limit: Limit| Some(Limit { value: extremes.toward(limit)?, ..limit });
        let inner = Vec::from_iter(limits.iter().map(|&limit| seen(limit).unwrap_or(limit)));
        let mut spec = inner.iter().fold(self.clone(), |spec, &limit| spec.with_limit(limit));
        for (outer, inner) in limits.into_iter().zip(inner) {
            let room = (outer.value - inner.value) * if outer.is_upper { 1 } else { -1 };
            let (mut taken, mut refused) = (0, room + 1);
            // Mostly the tests reach the group's limit, or the group has none of its own.
            let mut likeliest = [1, room].into_iter();
            while refused - taken > 1 {
                let steps = likeliest.next().unwrap_or((taken + refused) / 2);
                match spec.takes(inner.moved_out(steps), is_valid) {
                    Some(true) => taken = steps,
                    _ => refused = steps,
                }
            }
            spec = spec.with_limit(inner.moved_out(taken));
        }
        spec
    }

    fn measure_name(&self, id: Id) -> String {
        let name = &self.variables[id].name;
        if self.is_number(id) { name.clone() } else { format!("|{name}|") }
    }

    fn equation(&self, Limit { id, value, .. }: Limit) -> String {
        format!("{} = {}", self.measure_name(id), format_fixed(value, self.places(id)))
    }

    /// The limit that a rule puts on a value itself, and not on a sum or product with it.
    fn plain_limit(&self, rule: &Rule) -> Option<Limit> {
        rule.limit().filter(|&limit| self.is_value(limit.id) && self.limit_test(limit) == rule.test)
    }

    /// The declared constant bounds that no other rule makes tighter.
    fn declared_limits(&self) -> Vec<Limit> {
        let declared = self.without_guesses();
        let bounds = Bounds::new(&declared);
        let is_tight = |&Limit { id, is_upper, value }: &Limit| {
            Some(value) == if is_upper { bounds.greatest(id) } else { bounds.least(id) }
        };
        let mut limits = Vec::from_iter(
            declared.rules.iter().filter_map(|it| self.plain_limit(it)).filter(is_tight),
        );
        limits.sort_by_key(|limit| (limit.id, limit.is_upper));
        limits
    }

    fn with_limit(&self, limit: Limit) -> Self {
        let is_replaced = |rule: &Rule| {
            self.plain_limit(rule)
                .is_some_and(|it| (it.id, it.is_upper) == (limit.id, limit.is_upper))
        };
        let mut spec = self.with_rules(|rule| (!is_replaced(rule)).then(|| rule.clone()));
        spec.add_rule(self.limit_test(limit), Origin::Declared);
        spec
    }

    /// Whether a validator takes an input with the limit's value. `None` if none was made or shown.
    fn takes(&self, limit: Limit, is_valid: IsValid) -> Option<bool> {
        let (source, mut random) = (Source::new(self.with_limit(limit)), Random::new(0, 0));
        let (pushed, mut refusals) = ([limit], 0);
        let is_large = source.sizes[limit.id] && limit.value > 1000;
        for _ in 0..if is_large { TRIES } else { MAX_DRAWS } {
            let hints = Hints { template: None, pushed: &pushed };
            let (document, input) = source.draw(&mut random, Scale::new(6, 10), hints)?;
            if (0..document.len(limit.id)).any(|at| document.value(limit.id, at) == limit.value) {
                if is_valid(&input)? {
                    return Some(true);
                }
                refusals += 1;
            }
            if refusals == TRIES {
                return Some(false);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec_and_extremes(inputs: &[&str]) -> (InputSpec, Extremes) {
        let spec =
            crate::statement::read_spec(b"A B\n\n1 <= A <= 100\n0 <= B <= 50\n", &[]).unwrap();
        let mut all = Extremes::default();
        inputs.iter().for_each(|input| all.add(&spec.extremes(input.as_bytes()).unwrap()));
        (spec, all)
    }

    fn validator(most_a: i32, most_b: i32) -> impl FnMut(&[u8]) -> Option<bool> {
        move |input| {
            let (a, b) = str::from_utf8(input).unwrap().trim().split_once(' ').unwrap();
            let [a, b]: [i32; 2] = [a, b].map(|it| it.parse().unwrap());
            Some((1..=most_a).contains(&a) && (0..=most_b).contains(&b))
        }
    }

    #[test]
    fn names_the_limits_that_no_input_reaches() {
        let (spec, extremes) = spec_and_extremes(&["1 7\n", "99 50\n"]);
        assert_eq!(spec.limits_not_reached(&extremes), ["A = 100", "B = 0"]);
        let range = &spec.ranges(&extremes)[0];
        assert_eq!(range.seen, ["1", "99"]);
        assert_eq!(range.allowed, [Some("1".into()), Some("100".into())]);
    }

    #[test]
    fn finds_a_validator_that_is_lax_or_strict() {
        let (spec, extremes) = spec_and_extremes(&["1 7\n", "90 50\n"]);
        let found = spec.disagreements(&extremes, &mut validator(99, 500));
        assert_eq!((found.taken, found.refused), (vec!["B = 51".into()], vec!["A = 100".into()]));
        let found = spec.disagreements(&extremes, &mut validator(100, 50));
        assert!(found.taken.is_empty() && found.refused.is_empty());
    }

    #[test]
    fn a_group_has_the_limits_of_its_validator() {
        let (spec, extremes) = spec_and_extremes(&["2 3\n", "9 4\n"]);
        let narrowed = spec.narrowed(&extremes, &mut validator(9, 37));
        let allows = |input: &str| narrowed.validate(input.as_bytes()).is_ok();
        assert_eq!(["1 0\n", "9 37\n", "10 1\n", "1 38\n"].map(allows), [true, true, false, false]);
    }
}
