//! Promises of how many there are: `at least one query of type 2`, `each value appears twice`.

use super::chains::OVER_TESTS;
use super::conditions::QUERIES;
use super::cursor::Cursor;
use super::tokens::{Shape, Token};
use crate::input::spec::Property;
use crate::statement::tree::{Claim, Counting, Math, Measure, Noun, Sign, Subject, Trait};

/// What comes between the things that are counted and what is true of them.
const LINKS: &str = "with|such_that|satisfying|satisfies|satisfy|where|for_which";
const OCCURRING: &str = "?will|must appears|appear|occurs|occur|is_present|is_contained";
/// The most tokens that may name the things that are counted.
const MAX_NAMING: usize = 20;

impl Cursor<'_> {
    pub fn count_promise(&mut self) -> Option<Vec<Claim>> {
        // In "for every v, there are two i with P_i = v", each `v` has a count of its own.
        let is_quantifier = |three: &[Token]| {
            three[0].is("for") && three[1].is("every|each|all|any") && !three[2].is_english()
        };
        (!self.tokens.windows(3).any(is_quantifier)).then_some(())?;
        let readers = [
            Self::not_all,
            Self::number_of,
            Self::so_many,
            Self::letters_occur,
            Self::values_occur,
        ];
        readers.into_iter().find_map(|read| {
            self.attempt(|cursor| read(cursor).filter(|_| cursor.is_at_boundary()))
        })
    }

    /// `for at least one i`, after the claims that are counted.
    pub fn counted_for(&mut self, claims: &[Claim]) -> Option<Claim> {
        self.need("for")?;
        let (sign, bound) = self.quantity()?;
        self.need("*index|indices|value|values|of|integer|integers i|j")?;
        Some(Claim::Count(Counting::Where(claims.to_vec()), sign, bound))
    }

    fn quantity(&mut self) -> Option<(Sign, Math)> {
        if self.eat("some") {
            return Some((Sign::AT_LEAST, Math::Number(1)));
        }
        self.attempt(|cursor| <[_; 1]>::try_from(cursor.limits()?).ok().map(|[only]| only))
    }

    /// `exactly once`, `at least 3 times`.
    fn times(&mut self) -> Option<(Sign, Math)> {
        let sign = self.choose(&[
            ("at_least", Sign::AT_LEAST),
            ("at_most|no_more_than", Sign::AT_MOST),
            ("?exactly|only", Sign::EQUAL),
        ])?;
        let worded = self.choose(&[("once", 1), ("twice", 2)]).map(Math::Number);
        Some((sign, worded.or_else(|| self.amount().filter(|_| self.eat("times|time")))?))
    }

    /// `not all of A, B and C are the same`.
    fn not_all(&mut self) -> Option<Vec<Claim>> {
        self.need("not all").or_else(|| self.need("it_is_not_the_case_that all"))?;
        let subject = self.subject()?;
        self.need("are|is")?;
        let other = match self.eat("?equal_to") && self.eat("the_same|equal|identical") {
            true => None,
            false => Some(<[_; 1]>::try_from(self.choices(false)?).ok().map(|[only]| only)?),
        };
        Some(vec![Claim::Is(subject, vec![(Trait::Varied(other), self.place())])])
    }

    /// `the number of i with A_i = 0 is at most K`.
    fn number_of(&mut self) -> Option<Vec<Claim>> {
        self.need("the number of")?;
        let all = self.tokens;
        let verb =
            all.iter().rposition(|token| token.is("is|does|doesn't")).filter(|&at| at > self.at)?;
        self.tokens = &all[..verb];
        let counting = self.counting().filter(|_| self.peek().is_none());
        self.tokens = all;
        self.eat("is|does");
        let (sign, bound) = self.quantity()?;
        Some(vec![Claim::Count(counting?, sign, bound)])
    }

    /// `there is at least one query of type 2`, `at most K of the numbers are odd`.
    fn so_many(&mut self) -> Option<Vec<Claim>> {
        let is_existing = self.eat("there *always|will is|are|be|exists|exist ?always")
            || self.eat("each|the test-case|input contains|has");
        let one = (Sign::AT_LEAST, Math::Number(1));
        let (sign, bound) = self
            .quantity()
            .or_else(|| (is_existing && (self.eat("a|an") || self.sees("i|j"))).then_some(one))?;
        if let Some(traits) = self
            .attempt(|cursor| cursor.copies((sign, bound.clone())).filter(|_| !cursor.sees(LINKS)))
        {
            return Some(vec![self.within(Noun::Strings, traits)]);
        }
        let counting = match self.eat("of") {
            true => Counting::Where(self.sentence()?),
            false => self.counting()?,
        };
        Some(vec![Claim::Count(counting, sign, bound)])
    }

    /// `A has at least one multiple of K`.
    pub fn has_so_many(&mut self) -> Option<Vec<Claim>> {
        let subject = self.subject()?;
        self.need("has|have|contains|contain")?;
        let (sign, bound) = self.quantity()?;
        self.sees("multiple|multiples|odd|even|prime|positive|negative|non-zero").then_some(())?;
        let traits = self.traits(&mut Measure::Value);
        Some(vec![Claim::Count(Counting::Where(vec![Claim::Is(subject, traits)]), sign, bound)])
    }

    fn counting(&mut self) -> Option<Counting> {
        let start = self.at;
        if let Some(kind) = self.attempt(|cursor| {
            cursor.eat("query will be");
            cursor
                .kind_of_query()
                .filter(|_| cursor.tokens[start..cursor.at].iter().any(|token| token.is(QUERIES)))
        }) {
            self.eat("is|are|will_be given");
            while OVER_TESTS.iter().any(|pattern| self.eat(pattern)) {}
            return Some(Counting::Kind(kind));
        }
        while !self.eat(LINKS) {
            (self.at < start + MAX_NAMING).then_some(())?;
            self.take(|token| !token.is(".|;|:|is|are|in|between|from|and|or|no|not"))?;
        }
        Some(Counting::Where(self.claims()?))
    }

    /// `each of "S" and "G" appears exactly once in the grid`.
    fn letters_occur(&mut self) -> Option<Vec<Claim>> {
        self.eat("*each|of|the|character|characters|letter|letters");
        self.peek().filter(|token| token.shape == Shape::Quoted)?;
        let (letters, _) = self.alphabet(false)?;
        self.need(OCCURRING)?;
        let (sign, times) = self.times()?;
        let traits =
            letters.into_iter().map(|letter| Trait::Has(vec![letter], sign, times.clone()));
        Some(vec![self.within(Noun::Strings, traits.collect())])
    }

    /// `every integer from 1 to M appears at least once in A`.
    fn values_occur(&mut self) -> Option<Vec<Claim>> {
        let range = self.each_value()?;
        self.need(OCCURRING)?;
        let mut subject =
            self.attempt(|cursor| cursor.sees("in").then(|| cursor.container_of(Noun::Numbers)));
        let times = self.attempt(Self::times).unwrap_or((Sign::AT_LEAST, Math::Number(1)));
        let subject = subject.take().unwrap_or_else(|| self.container_of(Noun::Numbers));
        let place = subject.place;
        Some(vec![Claim::Is(
            subject,
            covering(range, times)?.into_iter().map(|found| (found, place)).collect(),
        )])
    }

    /// The trait in `contains each of 1, ..., N exactly once`.
    pub fn each_value_occurs(&mut self) -> Option<Vec<Trait>> {
        self.eat("contains|contain|containing");
        let range = self.each_value()?;
        covering(range, self.times()?)
    }

    /// `each value`, with the bounds in `each of the integers from 1 to N`.
    fn each_value(&mut self) -> Option<Vec<Trait>> {
        self.need("each|every|all")?;
        let has_noun = self.eat("*of|the integer|integers|number|numbers|value|values");
        self.eat("?of ?i_=");
        let span = self.attempt(|cursor| cursor.need("?from").and_then(|()| cursor.span()));
        let limits = span
            .map(|(low, high)| vec![(Sign::AT_LEAST, low), (Sign::AT_MOST, high)])
            .or_else(|| self.attempt(|cursor| cursor.limits().filter(|limits| limits.len() == 2)));
        self.eat("?, inclusive ?,");
        let limits = limits.or((has_noun && self.vocabulary.is_spec()).then(Vec::new))?;
        Some(
            limits
                .into_iter()
                .map(|(sign, bound)| Trait::Bound(Measure::Value, sign, bound))
                .collect(),
        )
    }

    fn within(&mut self, noun: Noun, traits: Vec<Trait>) -> Claim {
        let (subject, place) = (self.container_of(noun), self.place());
        Claim::Is(subject, traits.into_iter().map(|found| (found, place)).collect())
    }

    /// `in the grid`, `in A`, or nothing, for the values that were described last.
    fn container_of(&mut self, noun: Noun) -> Subject {
        let mut subject = Subject { noun, place: self.place(), ..Subject::default() };
        if self.eat("in|on|among *one_of|the|this|given|whole|input|grid|map|string|strings|sequence|array|list|it") {
            let name = self.take(|token| token.is_name);
            subject.listed.extend(name.map(|name| Math::Name(name.word().with_index(String::new()))));
        }
        subject
    }
}

/// That each value within some bounds comes so many times.
fn covering(mut bounds: Vec<Trait>, (sign, times): (Sign, Math)) -> Option<Vec<Trait>> {
    bounds.push(match (sign, times) {
        (Sign::EQUAL, Math::Number(1)) if !bounds.is_empty() => {
            Trait::Property(Property::Permutation)
        }
        (Sign::AT_MOST, Math::Number(1)) => Trait::Property(Property::Distinct),
        (Sign::EQUAL | Sign::AT_LEAST, Math::Number(times @ 1..1000)) => {
            Trait::Covers(sign, times as usize)
        }
        _ => return None,
    });
    Some(bounds)
}
