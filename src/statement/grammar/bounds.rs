//! Bounds in words: `between 1 and 9`, `of length at most N`, `exactly one "S"`, `not exceeding 10^9`.

use super::conditions::ORDINALS;
use super::cursor::Cursor;
use super::tokens::{Shape, Token};
use crate::input::spec::Kind;
use crate::statement::tree::{Math, Measure, Sign, Trait};

const SIGNS: [(&str, Sign); 12] = [
    ("at_most|up_to|at_maximum|maximum_of", Sign::AT_MOST),
    ("at_least|minimum_of", Sign::AT_LEAST),
    (
        "not|never|doesn't|don't|won't|cannot|can't|can_not ?be exceed|exceeds|exceeding",
        Sign::AT_MOST,
    ),
    ("no|not|never|won't ?be more|greater|larger|longer|bigger|higher than", Sign::AT_MOST),
    ("no|not|never|won't ?be less|fewer|smaller|shorter|lower than", Sign::AT_LEAST),
    ("less|smaller ?than or equal ?to|than", Sign::AT_MOST),
    ("greater|more|larger ?than or equal ?to|than", Sign::AT_LEAST),
    ("?strictly less|smaller|fewer|shorter than", Sign::LESS),
    ("?strictly greater|more|larger|longer than", Sign::MORE),
    ("not_equal_to|different_from|differs_from|not_equal", Sign::UNEQUAL),
    ("equal_to|equals_to|equals", Sign::EQUAL),
    ("exactly", Sign::EQUAL),
];

const LETTER_UNITS: &str = "character|characters|letter|letters|symbol|symbols|chars";
pub const PLACES: &str = "decimal_places|decimal_place|digits_after|digit_after|decimal_digit_after|decimal_digits_after|fractional_digits *the|a|decimal|point";

type Limits = Vec<(Sign, Math)>;

impl Cursor<'_> {
    pub fn bounds(&mut self, measure: &mut Measure) -> Option<Vec<Trait>> {
        if self
            .attempt(|cursor| {
                cursor
                    .need("?of ?the same|equal length|lengths")
                    .filter(|()| cursor.is_at_boundary())
            })
            .is_some()
        {
            return Some(vec![Trait::SameLength]);
        }
        if self.eat("?of|with ?a|the ?same length|lengths|size") {
            *measure = Measure::Length;
            let exact = self.attempt(|cursor| {
                cursor.eat("*of|is|exactly");
                cursor.take(|token| token.key == "-" && token.touches);
                cursor.amount().filter(|_| !cursor.sees("to|or_more|or_less"))
            });
            self.eat(if self.sees("of between") { "of" } else { LETTER_UNITS });
            let exact = exact.map(|length| Trait::Bound(Measure::Length, Sign::EQUAL, length));
            return Some(exact.into_iter().collect());
        }
        if self
            .attempt(|cursor| {
                cursor
                    .need("?are|is equal|the_same")
                    .filter(|()| *measure == Measure::Length && cursor.is_at_boundary())
            })
            .is_some()
        {
            return Some(vec![Trait::SameLength]);
        }
        if self.eat("given to the")
            && let Some(places) = self.choose(&ORDINALS)
        {
            return self.need("decimal place").map(|()| vec![Trait::Places(places as u32)]);
        }
        if self.eat("?of|with ?an|the absolute value|values") {
            *measure = Measure::Magnitude;
            return Some(Vec::new());
        }
        self.attempt(|cursor| {
            let counts = cursor.eat("?only consisting_of|consists_of|consist_of|containing|contains|contain|composed_of|made_of|of|given_to")
                || cursor.before().is_some_and(|verb| verb.is("has|have|having|with"));
            // As in `contains one "K", and exactly two "R"s`.
            let is_listed = cursor.sees("exactly|at_least") && cursor.before().is_some_and(|last| last.is("and|,"));
            let (limits, is_bare) = match cursor.limits() {
                Some(limits) => (limits, false),
                None if counts && cursor.eat("no") => (vec![(Sign::EQUAL, Math::Number(0))], true),
                None => (vec![(Sign::EQUAL, cursor.amount()?)], true),
            };
            let unit = cursor.attempt(|cursor| cursor.unit(&limits, counts || is_listed));
            unit.or_else(|| {
                let is_absolute = cursor.eat("in|by ?their|its|the absolute value|values") || cursor.eat("in magnitude");
                // `a string of at most 9`, with no unit, bounds nothing that is known.
                (!is_bare && (!counts || *measure == Measure::Length)).then(|| on(if is_absolute { Measure::Magnitude } else { *measure }, &limits))
            })
        })
    }

    pub fn limits(&mut self) -> Option<Limits> {
        let range = self.attempt(|cursor| {
            let middle = cursor.choose(&[
                ("?in_the_range|in_range|within_the_range between", "and|…"),
                ("in|within ?the range|interval|segment ?of|from ?[", ",|to|…"),
                ("in [", ","),
                ("?from", "to|through|up_to"),
            ])?;
            let low = cursor.amount()?;
            cursor.need(middle)?;
            let high = cursor.amount()?;
            cursor.mark("]");
            Some(vec![(Sign::AT_LEAST, low), (Sign::AT_MOST, high)])
        });
        let worded = |cursor: &mut Self| {
            let follows_verb = cursor.before().is_some_and(|last| last.is("is|are|be"));
            let sign = cursor.choose(&SIGNS).or_else(|| follows_verb.then(|| cursor.sign())?)?;
            let measured = cursor.eat("that_of|the_length_of");
            let bound = cursor.amount()?;
            let mut limits =
                vec![(sign, if measured { Math::Abs(Box::new(bound)) } else { bound })];
            limits.extend(cursor.attempt(|cursor| {
                cursor.need("and|but")?;
                Some((cursor.choose(&SIGNS[..9])?, cursor.amount()?))
            }));
            Some(limits)
        };
        let trailing = |cursor: &mut Self| {
            let bound = cursor.amount()?;
            Some(vec![(
                cursor.choose(&[
                    ("or more|greater", Sign::AT_LEAST),
                    ("or less|fewer", Sign::AT_MOST),
                ])?,
                bound,
            )])
        };
        range.or_else(|| self.attempt(worded)).or_else(|| self.attempt(trailing))
    }

    /// What the limits count: decimal places, the letters of a string, or the copies of one letter.
    fn unit(&mut self, limits: &Limits, counts: bool) -> Option<Vec<Trait>> {
        let last = if let Some((sign, Math::Number(times))) = limits.last() {
            usize::try_from(*times).ok().map(|times| (*sign, times))
        } else {
            None
        };
        if self.eat(PLACES) {
            return Some(vec![Trait::Places(u32::try_from(last?.1).ok()?)]);
        }
        if let Some(traits) =
            self.attempt(|cursor| cursor.copies(limits.last().filter(|_| counts)?.clone()))
        {
            return Some(traits);
        }
        let mut traits = on(Measure::Length, limits);
        let is_none = last == Some((Sign::EQUAL, 0));
        if self.eat("- digit") || self.sees("digit|digits") && !counts {
            self.eat("digit|digits");
            traits.push(Trait::Letters((b'0'..=b'9').collect()));
        } else if self.eat("- character|letter") {
            traits.push(Trait::Kind(Kind::Text));
        } else if self.eat("character|letter other than") && last == Some((Sign::AT_LEAST, 1)) {
            let (others, _) = self.alphabet(false)?;
            return Some(vec![Trait::Has(
                (b'!'..=b'~').filter(|letter| !others.contains(letter)).collect(),
                Sign::AT_LEAST,
                Math::Number(1),
            )]);
        } else if self
            .attempt(|cursor| {
                cursor.need(LETTER_UNITS).filter(|()| !is_none && cursor.is_at_boundary())
            })
            .is_some()
        {
        } else if let Some((letters, _)) =
            self.attempt(|cursor| cursor.alphabet(false).filter(|_| !is_none))
        {
            // "At least one digit" is not a length, though "at most 9 digits" is.
            if last == Some((Sign::AT_LEAST, 1)) && limits.len() == 1 {
                return Some(vec![Trait::Has(letters, Sign::AT_LEAST, Math::Number(1))]);
            }
            traits.push(Trait::Letters(letters));
        } else {
            self.need(LETTER_UNITS).filter(|()| !is_none && !self.sees("other"))?;
        }
        Some(traits)
    }

    /// The letters in `exactly one "S" and "G"`, and in `one start and at most two traps`.
    pub fn copies(&mut self, mut limit: (Sign, Math)) -> Option<Vec<Trait>> {
        self.eat("occurrence|occurrences|copy|copies of");
        // `N letters "a" and "b"` is a length and an alphabet, but `N letters "a", N letters "b"` counts.
        let is_counted =
            self.sees("characters|letters") && self.ahead(3).is_some_and(|next| next.is_name);
        self.eat(if is_counted {
            "characters|letters"
        } else {
            "?the character|letter|symbol|digit"
        });
        if let Some(class) = self.take(|token| token.shape == Shape::Class && token.text.is_ascii())
        {
            return Some(vec![Trait::Has(
                super::letters::letters_of(&class.text),
                limit.0,
                limit.1,
            )]);
        }
        let mut traits = vec![Trait::Has(
            vec![self.counted_letter(self.vocabulary.is_spec())?],
            limit.0,
            limit.1.clone(),
        )];
        while let Some((own, letter)) = self.attempt(|cursor| {
            cursor.need(",|and ?and")?;
            let own = cursor.attempt(|cursor| {
                Some((cursor.choose(&SIGNS).unwrap_or(limit.0), cursor.amount()?))
            });
            cursor.eat(if own.is_some() { "characters|letters" } else { "?the" });
            Some((own, cursor.counted_letter(false)?))
        }) {
            limit = own.unwrap_or(limit);
            traits.push(Trait::Has(vec![letter], limit.0, limit.1.clone()));
        }
        Some(traits)
    }

    fn counted_letter(&mut self, may_be_bare: bool) -> Option<u8> {
        let is_letter = |token: &Token| {
            token.text.len() == 1
                && token.index.is_empty()
                && (may_be_bare || token.shape == Shape::Quoted)
        };
        let Some(letter) = self.take(is_letter) else { return self.glossed_letter() };
        if self.eat("'") || self.peek().is_some_and(|next| next.touches) {
            self.eat("s|'s");
        }
        Some(letter.text.as_bytes()[0])
    }
}

fn on(measure: Measure, limits: &Limits) -> Vec<Trait> {
    limits.iter().map(|(sign, bound)| Trait::Bound(measure, *sign, bound.clone())).collect()
}
