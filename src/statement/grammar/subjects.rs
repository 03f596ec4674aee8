//! What a sentence is about: `A_i and B_i`, `the length of each string`, `all the points`.

use super::chains::OVER_TESTS;
use super::conditions::ORDINALS;
use super::cursor::Cursor;
use crate::statement::tree::{Math, Measure, Noun, Position, Subject, Word};

pub const VERBS: &str = "is|are|has|have|consists|consist|contains|contain|form|forms|will|must|does|do|\
    doesn't|don't|won't|equals|equal|can|cannot|can't|lies|lie|satisfies|satisfy|differ|differs|never|\
    always|ranges|varies|should|represent|represents|describe|describes|make|makes|define|defines|specifies|specify|begins|starts|ends";

const DETERMINERS: &str = "each|every|all|both|any|the|of|given|these|those|this|them|they|it|its|their|\
    a|an|also|and|,|provided|described|listed|mentioned|above|following|initial|original|only|two|three|either|that_of|defined_by|formed_by|'s";

const NOUNS: [(&str, Noun); 5] = [
    ("graph|graphs|edges|roads|tree|network", Noun::Graph),
    (
        "string|strings|word|words|name|names|text|line|lines|grid|row|rows|password|passwords",
        Noun::Strings,
    ),
    ("coordinate|coordinates", Noun::Coordinates),
    (
        "number|numbers|integer|integers|value|values|element|elements|entries|numeric|numerical",
        Noun::Numbers,
    ),
    (
        "sequence|sequences|array|arrays|list|pair|pairs|point|points|tuples|triples|cells|matrix|permutation",
        Noun::Things,
    ),
];

/// The most words that a subject may have of which nothing is known.
const MAX_UNKNOWN: usize = 4;

impl Cursor<'_> {
    pub fn subject(&mut self) -> Option<Subject> {
        let mut subject = Subject { place: self.place(), is_tuple: true, ..Subject::default() };
        let (start, mut unknown, mut has_noun) = (self.at, 0, false);
        let (is_spec, mut has_dots) = (self.vocabulary.is_spec(), false);
        while !(self.at > start && self.is_at_verb(&subject)) {
            let token = self.peek()?;
            let is_declared = token.is_name
                && self.vocabulary.names.contains(&token.text)
                && !self.ahead(1).is_some_and(|next| next.is("of"));
            if token.text == "sum" && self.ahead(1).is_some_and(|next| next.is("_|^")) {
                list(&mut subject, self.member()?);
            } else if !is_declared && self.measure(&mut subject) {
                has_noun = true;
            } else if !is_declared && self.place_in_input(&mut subject) {
            } else if let Some(noun) = (!is_declared).then(|| self.choose(&NOUNS)).flatten() {
                // "The number of ..." counts something, and is a value only if it has a name.
                unknown += usize::from(token.key == "number" && self.sees("of")) * MAX_UNKNOWN;
                subject.noun = if has_noun && noun == Noun::Numbers { subject.noun } else { noun };
                has_noun = true;
            } else if (token.key != "a" || !token.is_name) && !is_declared && self.eat(DETERMINERS)
            {
                subject.is_tuple &= token.key != "and"
                    || subject
                        .listed
                        .iter()
                        .flat_map(Math::names)
                        .all(|word| word.index.is_empty());
            } else if self.eat("…") {
                self.eat("?, ?and");
                (subject.is_pooled, has_dots) = (has_dots, true);
                subject.tuples.clear();
                let mut last = Subject::default();
                list(&mut last, self.math()?);
                whole_rows(&mut subject.listed, &last.listed);
            } else if let Some(math) = self.math() {
                // A word between two names relates them, as in "the subtree of v in T".
                (unknown == 0 || subject.listed.is_empty()).then_some(())?;
                unknown = if unknown >= MAX_UNKNOWN && !self.is_at_verb(&subject) {
                    unknown
                } else {
                    unknown.min(1)
                };
                list(&mut subject, math);
            } else {
                self.take(|token| token.is_english() && !is_spec && !token.is("if|that|which|who|where|when|no|not|there|for|at|by|with|to|from|between|neither|some|one|first|last|answer|solution|result|output|cell|square"))?;
                // In "the N points", the name is a count.
                let is_counted = !subject.is_sum
                    && (has_noun || unknown > 0 || self.tokens[start].is("the|all"));
                subject.listed.retain(|math| {
                    !is_counted || math.names().iter().any(|word| !word.index.is_empty())
                });
                (subject.listed.is_empty() || has_noun).then_some(())?;
                unknown += 1;
            }
        }
        if unknown > 0 && !subject.is_sum && self.tokens[self.at - 1].is_english()
            || self.tokens[self.at - 1]
                .is("points|pairs|integers|numbers|strings|cells|edges|elements|values")
        {
            subject.listed.retain(|math| math.names().iter().any(|word| !word.index.is_empty()));
        }
        subject.is_everywhere |= subject.is_sum
            || subject.noun == Noun::Strings
                && (self.tokens[start].is("both|all")
                    || self.tokens[start..self.at].iter().any(|token| token.is("and")));
        let is_pronoun = self.tokens[start..self.at]
            .iter()
            .any(|token| token.is("it|they|them|these|each|both"));
        subject.is_vague = subject.listed.is_empty() && !has_noun && (unknown > 0 || !is_pronoun);
        (unknown <= MAX_UNKNOWN - usize::from(has_noun)).then_some(subject)
    }

    fn is_at_verb(&self, subject: &Subject) -> bool {
        let is_set = !subject.listed.is_empty()
            && self.sees("in")
            && self.ahead(1).is_some_and(|next| next.shape != super::tokens::Shape::Word);
        is_set
            || self.sees(VERBS)
            || self.sees("only|each|all|both consist|consists|contain|contains|have|has")
    }

    /// Takes `the sum of`, `the length of`, `each character of` and their like.
    fn measure(&mut self, subject: &mut Subject) -> bool {
        if self.eat("sum|sums|summation|total|summary|combined|overall *sum|of") {
            subject.is_sum = true;
        } else if self
            .eat("length|lengths|number_of_characters|number_of_letters|number_of_digits *of|in")
        {
            subject.measure = Measure::Length;
        } else if let Some(position) = self.attempt(Self::position) {
            (subject.letter, subject.of_letters, subject.noun) =
                (Some(position), true, Noun::Strings);
        } else if self.eat("absolute value|values") {
            subject.measure = Measure::Magnitude;
        } else if self
            .eat("?j-th character|characters|letter|letters|symbol|symbols|digit|digits *of|in")
        {
            (subject.of_letters, subject.noun) = (true, Noun::Strings);
        } else {
            return false;
        }
        true
    }

    /// `first character of`.
    fn position(&mut self) -> Option<Position> {
        let nth = self.choose(&ORDINALS).map(|number| Position::After(number - 1));
        let position = nth.or_else(|| {
            self.choose(&[("initial", Position::After(0)), ("last|final", Position::Before(0))])
        })?;
        self.need("character|characters|letter|letters ?of|in").map(|()| position)
    }

    /// Takes `in the input` and `over all test cases`.
    fn place_in_input(&mut self, subject: &mut Subject) -> bool {
        let is_there = OVER_TESTS.iter().any(|pattern| self.eat(pattern))
            || self.eat("input ?data")
            || self.eat("in *the|each|this|a|one line");
        subject.is_everywhere |= is_there && self.before().is_none_or(|last| last.key != "line");
        is_there
    }
}

/// After `A_1, A_2, ..., A_N`, the elements that were listed give way to their row.
fn whole_rows(listed: &mut Vec<Math>, last: &[Math]) {
    for last in last.iter().flat_map(Math::names) {
        let base = |word: &Word| {
            word.name.trim_end_matches(|digit: char| digit.is_ascii_digit()).to_owned()
        };
        let is_element = |math: &Math| matches!(math, Math::Name(word) if word.name == last.name || last.index.is_empty() && last.name.starts_with(&base(word)));
        let Some(Math::Name(first)) = listed.iter().find(|math| is_element(math)).cloned() else {
            continue;
        };
        listed.retain(|math| !is_element(math));
        let index = first.index.replace(|digit: char| digit.is_ascii_digit(), "i");
        listed.push(Math::Name(Word { name: base(&first), index, ..first }));
    }
}

fn list(subject: &mut Subject, math: Math) {
    match math {
        // `(P_1, P_2, ..., P_N)` is the row `P`.
        Math::Tuple(members, _) => match &members[..] {
            [Math::Name(first), .., Math::Name(last)]
                if first.name == last.name && first.index.parse::<u8>().is_ok() =>
            {
                subject.listed.push(Math::Name(first.with_index(String::new())));
            }
            // `(A_1, ..., A_N, B_1, ..., B_N)` is the rows `A` and `B`.
            [Math::Name(first), Math::Name(second), .., Math::Name(other), Math::Name(last)]
                if first.name == second.name
                    && other.name == last.name
                    && first.index == "1"
                    && members.len() > 4 =>
            {
                subject
                    .listed
                    .extend([first, last].map(|word| Math::Name(word.with_index(String::new()))));
                subject.is_pooled = true;
            }
            _ => {
                subject.tuples.push(members.clone());
                subject.listed.extend(members)
            }
        },
        Math::Abs(inner)
            if matches!(*inner, Math::Name(_)) && subject.listed.is_empty() && !subject.is_sum =>
        {
            subject.measure = Measure::Magnitude;
            subject.listed.push(*inner);
        }
        Math::Abs(inner) if subject.measure == Measure::Magnitude => subject.listed.push(*inner),
        Math::Sum(term) => {
            subject.is_sum = true;
            subject.listed.push(*term);
        }
        math => subject.listed.push(math),
    }
}
