//! What is said of a subject: `is an odd integer between 1 and 9`, `are pairwise distinct`.

use super::chains::OVER_TESTS;
use super::cursor::Cursor;
use super::tokens::{Shape, Token};
use crate::input::spec::{INTEGER, Kind, Property};
use crate::statement::tree::{Math, Measure, Place, Position, Sign, Subject, Trait};

/// Words between traits that add nothing to them.
const LINKS: &str = ",|and|that|which|is|are|be|will|must|should|also|all|a|an|the|each|both|with|whose|its|their|\
    has|have|having|always|guaranteed_to|given_as|given|form|forms|make|makes|lies|lie|it|they|each_of_which|\
    each_of_them|represent|represents|describe|describes|does|do|only|can_vary|varies|ranges|ranging|but|in_total|\
    define|defines|specifies|specify|where_each_character|where_each_letter|where_each_digit";

/// Words that may close a trait, and add nothing to it.
const CLOSERS: &str = "inclusive|inclusively|,_inclusive|,_inclusively|each|only|long|respectively|in_total|\
    from_each_other|to_each_other|structure|in_length|valued|,_both_inclusive";

/// Nouns that say no more than the subject does.
const NOUNS: &str = "sequence|sequences|array|arrays|number|numbers|value|values|graph|pairs|elements|vertices|edges|\
    valid|weighted|unweighted|rooted|single|correct";

const UNREPEATED: &str = "without|no|not_contain|not_have|doesn't_contain *any repeated|repeating|duplicate|two_equal|two_or_more_same|the_same letters|characters|alphabets|letter_twice|character_twice";

const PROPERTIES: [(&str, Property); 12] = [
    ("prime|primes", Property::Prime),
    (
        "balanced|correct_bracket|regular_bracket|correct_parenthesis *bracket|brackets|parentheses|parenthesis",
        Property::Balanced,
    ),
    ("numeral or zero", Property::NumeralOrZero),
    ("numeral", Property::Numeral),
    ("?pairwise|mutually distinct|different|unique|differ|differs", Property::Distinct),
    ("symmetric|symmetrical", Property::Symmetric),
    ("zero on the diagonal", Property::ZeroDiagonal),
    ("tree|trees", Property::Tree),
    ("forest", Property::Forest),
    ("simple", Property::Simple),
    ("?weakly connected", Property::Connected),
    ("acyclic|dag", Property::Acyclic),
];

/// Each order, and whether it is strict; `None` if statements differ on that.
const ORDERS: [(&str, (Property, Option<bool>)); 7] = [
    ("strictly|strict increasing|ascending", (Property::Sorted, Some(true))),
    ("strictly|strict decreasing|descending", (Property::NonIncreasing, Some(true))),
    ("non-decreasing|non-descending|ascending", (Property::Sorted, Some(false))),
    ("non-increasing|non-ascending|descending", (Property::NonIncreasing, Some(false))),
    ("increasing", (Property::Sorted, None)),
    ("decreasing", (Property::NonIncreasing, None)),
    ("sorted", (Property::Sorted, Some(false))),
];

impl Cursor<'_> {
    /// A verb, and the traits after it.
    pub fn predicate(&mut self, subject: &Subject) -> Option<Vec<(Trait, Place)>> {
        let mut measure = subject.measure;
        let opening = self.attempt(|cursor| {
            cursor.eat("*will|must|should|always");
            cursor.need("is|are|be|equals|equal *all|each|always|equal_to|exactly")?;
            let place = cursor.place();
            let is_plain = measure == Measure::Value && !subject.is_sum;
            let choices = cursor.attempt(|cursor| {
                cursor.choices(true).filter(|_| is_plain && cursor.is_at_boundary())
            });
            let exact = |cursor: &mut Self| {
                Some(Trait::Bound(measure, Sign::EQUAL, cursor.amount()?))
                    .filter(|_| !is_plain && cursor.is_at_boundary() && !cursor.sees("-|or"))
            };
            Some((choices.map(Trait::OneOf).or_else(|| cursor.attempt(exact))?, place))
        });
        // "-1, or between 1 and k".
        let other = |cursor: &mut Self| {
            cursor
                .need("?, or")
                .map(|()| cursor.traits(&mut measure))
                .filter(|other| !other.is_empty())
        };
        if let Some((first, place)) = opening.clone()
            && let Some(other) = self.attempt(other)
        {
            return Some(vec![(
                Trait::Any(vec![vec![first], other.into_iter().map(|(found, _)| found).collect()]),
                place,
            )]);
        }
        let start = self.at;
        let traits = self.traits(&mut measure);
        while subject.is_sum && OVER_TESTS.iter().any(|pattern| self.eat(pattern)) {}
        if opening.is_none() && self.at == start {
            return None;
        }
        Some(opening.into_iter().chain(traits).collect())
    }

    /// As many traits as come next. A word such as `length` changes what later bounds `measure`.
    pub fn traits(&mut self, measure: &mut Measure) -> Vec<(Trait, Place)> {
        let (mut traits, mut end, mut last) = (Vec::<(Trait, Place)>::new(), self.at, 0);
        let mut is_other = false;
        loop {
            let place = self.place();
            if let Some(mut found) = self.attempt(|cursor| cursor.one_trait(measure)) {
                if std::mem::take(&mut is_other) {
                    let earlier = traits.drain(last..).map(|(earlier, _)| earlier).collect();
                    found = vec![Trait::Any(vec![earlier, found])];
                }
                last = if found.is_empty() { last } else { traits.len() };
                traits.extend(found.into_iter().map(|found| (found, place)));
                while self.eat(CLOSERS) {}
                end = self.at;
            } else if !traits.is_empty() && !is_other && self.eat("or") {
                is_other = true;
            } else if self.at > end + 6
                || self.begins_subject(end)
                || !(self.eat(LINKS) || self.eat("either"))
            {
                break;
            }
        }
        if let Some(word) = self.peek().filter(|token| token.shape == Shape::Word && self.at > end)
        {
            self.fail::<()>(|| {
                format!(
                    "`{}` is not a property that is known; put it in quotes if it is a value",
                    word.text
                )
            });
        }
        self.at = end;
        traits
    }

    /// Whether the words after a trait that ended at `end` are the subject of another clause.
    fn begins_subject(&self, end: usize) -> bool {
        let is_joined = self.at > end && self.tokens[end].is(",|and");
        is_joined && (self.sees("the|all|each *the|given graph|edges|numbers|values|elements|sequence|array|integers|strings|string") || self.sees("the length|lengths of"))
    }

    /// One phrase, which may be several traits or none.
    pub fn one_trait(&mut self, measure: &mut Measure) -> Option<Vec<Trait>> {
        (self
            .order()
            .or_else(|| self.need(UNREPEATED).map(|()| vec![Trait::Property(Property::Unrepeated)]))
            .or_else(|| self.permutation())
            .or_else(|| self.graph_trait()))
        .or_else(|| self.attempt(Self::route))
        .or_else(|| self.attempt(Self::polygon))
        .or_else(|| self.attempt(Self::each_value_occurs))
        .or_else(|| self.attempt(Self::end_letter))
        .or_else(|| self.attempt(Self::grid))
        .or_else(|| self.vertices())
        .or_else(|| self.bounds(measure))
        .or_else(|| self.letters())
        .or_else(|| self.arithmetic(*measure))
        .or_else(|| self.attempt(Self::each_letter))
        .or_else(|| self.choose(&PROPERTIES).map(|property| vec![Trait::Property(property)]))
        .or_else(|| self.kind(*measure))
        .or_else(|| {
            self.attempt(|cursor| {
                let is_bounded = cursor.sees("with")
                    && cursor.tokens[cursor.at..].iter().take(4).any(Token::is_sign);
                cursor
                    .need(if is_bounded {
                        "with"
                    } else {
                        "satisfying|satisfies|satisfy|such_that"
                    })
                    .and_then(|()| Some(vec![Trait::Also(cursor.claims()?)]))
            })
        })
        .or_else(|| self.need(NOUNS).map(|()| Vec::new()))
    }

    /// `a convex polygon in clockwise order`.
    fn polygon(&mut self) -> Option<Vec<Trait>> {
        self.need("?vertices_of_a|corners_of_a ?strictly convex")?;
        _ = self.eat("polygon") || self.eat("n - gon");
        let [counter, clockwise] =
            [Property::Convex, Property::ConvexClockwise].map(|it| vec![Trait::Property(it)]);
        let order = self.attempt(|cursor| {
            cursor.need("*,|and|given|listed|in|the|a")?;
            cursor
                .choose(&[
                    ("counter-clockwise|anti-clockwise ?order|direction", &counter),
                    ("clockwise ?order|direction", &clockwise),
                ])
                .cloned()
        });
        Some(order.unwrap_or(vec![Trait::Rivals(counter, clockwise)]))
    }

    /// In "a grid with H rows and W columns", the layout gives those numbers in any case.
    fn grid(&mut self) -> Option<Vec<Trait>> {
        self.need("grid with|of")?;
        self.math().and_then(|_| self.need("rows and"))?;
        self.math().and_then(|_| self.need("columns")).map(|()| Vec::new())
    }

    /// `begins with "a"`, `does not end with "."`.
    fn end_letter(&mut self) -> Option<Vec<Trait>> {
        let is_denied = self.eat("not|never|doesn't|don't");
        let position = self.choose(&[
            ("begins|begin|starts|start with ?a", Position::After(0)),
            ("ends|end with ?a", Position::Before(0)),
        ])?;
        if is_denied && matches!(position, Position::After(_)) && self.eat("0|zero") {
            return Some(vec![Trait::NoLeadingZero]);
        }
        let word = self.peek().filter(|token| token.shape == Shape::Quoted)?.text.as_bytes();
        if word.len() > 1 && !is_denied && word.iter().all(u8::is_ascii_graphic) {
            self.at += 1;
            let at = |offset| {
                if let Position::After(_) = position {
                    Position::After(offset)
                } else {
                    Position::Before(word.len() - 1 - offset)
                }
            };
            let letters = word
                .iter()
                .enumerate()
                .map(|(offset, letter)| Trait::At(at(offset), vec![*letter]));
            return Some(letters.collect());
        }
        let (letters, _) = self.alphabet(false)?;
        Some(vec![Trait::At(
            position,
            (b'!'..=b'~').filter(|it| letters.contains(it) != is_denied).collect(),
        )])
    }

    /// In "a tree with N vertices", the bounds give that number in any case.
    fn vertices(&mut self) -> Option<Vec<Trait>> {
        self.attempt(|cursor| {
            cursor.need("?of|with|on|having")?;
            cursor.math()?;
            cursor.need("?- vertices|nodes|vertex").map(|()| Vec::new())
        })
    }

    fn kind(&mut self, measure: Measure) -> Option<Vec<Trait>> {
        let is_value = measure == Measure::Value;
        let bound = |sign, value| vec![Trait::Bound(measure, sign, Math::Number(value))];
        let kind = |kind| if is_value { vec![Trait::Kind(kind)] } else { Vec::new() };
        Some(match () {
            () if self.eat("integer|integers|integral|whole") => kind(INTEGER),
            () if self.eat("string|strings|word|words") => {
                // The subject's name may come again: "S is a string S of length 3".
                self.attempt(|cursor| cursor.take(|token| token.is_name).filter(|_| cursor.sees("of|consisting")));
                vec![Trait::Kind(Kind::Text)]
            }
            () if self.eat("real|reals|floating-point|float|floats") => kind(Kind::Number { places: 6 }),
            () if self.eat("non-negative") => bound(Sign::AT_LEAST, 0),
            () if self.eat("non-positive") => bound(Sign::AT_MOST, 0),
            () if self.eat("non-zero") => bound(Sign::UNEQUAL, 0),
            () if self.eat("?strictly positive|natural") => bound(Sign::MORE, 0),
            () if self.eat("negative") => bound(Sign::LESS, 0),
            () if self.eat("non-empty|not_empty") => vec![Trait::Bound(Measure::Length, Sign::AT_LEAST, Math::Number(1))],
            () if self.eat("none_of_whose_digits is|are 0|zero") => vec![Trait::Letters(b"123456789".to_vec())],
() if self.eat("coprime|co-prime|relatively_prime") => vec![Trait::Coprime],
() if self.eat("binary|01|bit|zero-one ?- string|strings|sequence|sequences|word") => vec![Trait::Letters(b"01".to_vec())],
            () if self.eat("without|no|not_contain|not_have|doesn't_contain|doesn't_have|don't_contain *any|extra leading") && self.zeros() => vec![Trait::NoLeadingZero],
            () => return None,
        })
    }

    fn zeros(&mut self) -> bool {
        self.eat("zero|zeros|zeroes")
            || self.take(|token| token.text == "0").is_some() && self.eat("?s|'s")
    }

    /// `contains all of "A", "B" and "C"`.
    fn each_letter(&mut self) -> Option<Vec<Trait>> {
        self.need("contains|contain|containing all|each|both ?of")?;
        let (letters, _) = self.alphabet(false)?;
        Some(
            letters
                .into_iter()
                .map(|letter| Trait::Has(vec![letter], Sign::AT_LEAST, Math::Number(1)))
                .collect(),
        )
    }

    fn arithmetic(&mut self, measure: Measure) -> Option<Vec<Trait>> {
        if let Some((property, remainder)) =
            self.choose(&[("?of even", (Property::Even, 0)), ("?of odd", (Property::Odd, 1))])
        {
            let is_value = measure == Measure::Value && !self.eat("length");
            return Some(vec![if is_value {
                Trait::Property(property)
            } else {
                Trait::Remainder(Measure::Length, Math::Number(2), remainder)
            }]);
        }
        if self.eat("power|powers of two|2") {
            let powers = (0..63).map(|exponent| crate::statement::tree::Choice {
                text: (1_i64 << exponent).to_string(),
                is_quoted: false,
            });
            return Some(vec![Trait::OneOf(powers.collect())]);
        }
        self.attempt(|cursor| {
            cursor.need("multiple_of|multiples_of|divisible_by")?;
            Some(vec![Trait::Remainder(measure, cursor.amount()?, 0)])
        })
    }

    fn order(&mut self) -> Option<Vec<Trait>> {
        let worded = self.attempt(|cursor| {
            cursor.need("?sorted|ordered|listed|arranged|written in ?the|a|an ?order_of")?;
            cursor.choose(&ORDERS).filter(|_| cursor.eat("?order"))
        });
        let (order, is_strict) =
            worded.or_else(|| self.choose(&ORDERS).filter(|_| self.eat("?order")))?;
        let (loose, strict) = (
            vec![Trait::Property(order)],
            vec![Trait::Property(order), Trait::Property(Property::Distinct)],
        );
        Some(match is_strict {
            Some(true) => strict,
            Some(false) => loose,
            None => vec![Trait::Rivals(strict, loose)],
        })
    }

    fn permutation(&mut self) -> Option<Vec<Trait>> {
        self.need("permutation|permutations|rearrangement")?;
        let mut traits = vec![Trait::Property(Property::Permutation)];
        if let Some(letters) = self.attempt(|cursor| {
            cursor.need("of")?;
            let word = cursor.peek().filter(|token| token.shape == Shape::Quoted)?;
            cursor
                .take(|token| token.text.len() > 1)
                .map(|_| word.text.clone().into_bytes())
                .or_else(|| Some(cursor.alphabet(false)?.0))
        }) {
            let letters = &letters[..];
            let times = |letter: u8| {
                Trait::Has(
                    vec![letter],
                    Sign::EQUAL,
                    Math::Number(letters.iter().filter(|other| **other == letter).count() as i128),
                )
            };
            let whole = [
                Trait::Letters(letters.to_vec()),
                Trait::Bound(Measure::Length, Sign::EQUAL, Math::Number(letters.len() as i128)),
            ];
            return Some(
                whole.into_iter().chain(letters.iter().map(|&letter| times(letter))).collect(),
            );
        }
        let range = self.attempt(|cursor| {
            cursor.need("of *the|all|integers|numbers|from|sequence|set")?;
            cursor.span()
        });
        match range {
            // That it starts at 1 goes without saying.
            Some((Math::Number(1), _)) => {}
            Some((first, last)) => traits.extend([
                Trait::Bound(Measure::Value, Sign::AT_LEAST, first),
                Trait::Bound(Measure::Value, Sign::AT_MOST, last),
            ]),
            None => {
                _ = self.attempt(|cursor| {
                    cursor
                        .need("of ?length|size")
                        .and_then(|()| cursor.math())
                        .map(|_| cursor.eat("integers|numbers|elements"))
                })
            }
        }
        Some(traits)
    }
}
