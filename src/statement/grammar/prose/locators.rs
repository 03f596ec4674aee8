//! Says where values stand: `the second line of each test case`, `each of the next m lines`.

use std::collections::HashSet;

use crate::statement::grammar::conditions::ORDINALS;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::tokens::{Shape, Token, spelled};
use crate::statement::tree::Math;

pub const TESTS: &str = "test-cases|test-case|tests|test|cases|case|data-sets|data-set|sets_of_input_data|\
    set_of_input_data|sets_of_data|scenarios|scenario|instances";
/// What a test case is called here, whatever the statement calls it.
pub const CASE: &str = "case";

const LATER: &str = "the|next|following|subsequent|succeeding|last|remaining|further|other|final|more|input|additional";
const GIVING: &str = "contains|contain|consists|consist|has|have|holds|gives|is|are|will|follow|follows|begins|starts|\
    describes|describe|represents|includes|provides|comes|specifies|denotes|should|only|also|containing|describing";

#[derive(Clone, Debug, PartialEq)]
pub enum Locator {
    /// One line, which may be `of` each test, query or the like.
    Line {
        is_first: bool,
        of: Option<String>,
    },
    /// "A line", "the input": a new line only if no other is being described.
    Vague,
    Lines {
        count: String,
        is_each: bool,
    },
    /// "The i-th of them": the lines that were announced.
    EachLine,
    EachTest,
    Tests {
        count: String,
    },
}

impl Cursor<'_> {
    pub fn locator(&mut self, declared: &HashSet<String>) -> Option<Locator> {
        (self.attempt(|cursor| cursor.lines(declared)))
            .or_else(|| self.attempt(|cursor| cursor.followers(declared)))
            .or_else(|| self.attempt(Self::numbered_lines))
            .or_else(|| self.attempt(Self::each_line))
            .or_else(|| self.attempt(Self::line))
            .or_else(|| self.attempt(Self::whole))
    }

    /// A number of things, as text. Its names must be known.
    fn count(&mut self, declared: &HashSet<String>) -> Option<String> {
        let start = self.at;
        let count = self.amount()?;
        let is_known = |name: &str| {
            declared.iter().any(|known| {
                known.eq_ignore_ascii_case(name) || name.strip_suffix(['i', 'j']) == Some(known)
            })
        };
        let is_product =
            |name: &str| name.chars().all(|letter| declared.contains(&letter.to_string()));
        count
            .names()
            .iter()
            .all(|word| {
                is_known(&word.name)
                    || is_product(&word.name)
                    || is_known(&format!("{}{}", word.name, word.index))
            })
            .then_some(())?;
        Some(if let Math::Number(value) = count {
            value.to_string()
        } else {
            spelled(&self.tokens[start..self.at])
        })
    }

    /// `i-th`, `(i+1)-th`, `ith`.
    fn ith(&mut self) -> bool {
        let is_index = |math: &Math| {
            math.names().iter().any(|word| ["i", "j", "k"].contains(&word.name.as_str()))
        };
        self.eat("ith|jth|i-th|j-th|k-th")
            || self
                .attempt(|cursor| {
                    cursor.math().filter(is_index)?;
                    cursor.need("?-|' th|st")
                })
                .is_some()
    }

    fn lines(&mut self, declared: &HashSet<String>) -> Option<Locator> {
        let follows_verb = self.before().is_some_and(|last| {
            last.is(
                "then|follow|follows|by|of|are|contains|contain|in|on|come|go|next|:|has|that|,",
            )
        });
        let is_start = self.at == 0;
        self.eat("?the");
        let mut is_each = self.eat("each|every ?one") || self.ith();
        if is_each {
            self.eat("?line|row ?of|among|in|from");
        }
        let is_known = self.eat("?the these|those");
        let start = self.at;
        while self.eat(LATER) || self.eat("first") {}
        let is_later = self.tokens[start..self.at].iter().any(|token| !token.is("the|input"));
        let count = self.count(declared).filter(|count| count != "1")?;
        let is_placed = self.eat("next|following|subsequent") || is_later || is_each;
        self.eat("*more|input|additional|non-empty|separate");
        self.need("lines|line").or_else(|| {
            self.need("rows|strings").filter(|()| is_placed && (is_each || self.sees(GIVING)))
        })?;
        (is_placed || follows_verb || is_start || self.sees("follow|follows")).then_some(())?;
        self.eat("of ?the input|file ?file|data");
        is_each |= self.sees("~each");
        match self.of() {
            _ if is_known => Some(Locator::EachLine),
            _ => Some(Locator::Lines { count, is_each }),
        }
    }

    /// `t test cases follow`, `then follow m queries`.
    fn followers(&mut self, declared: &HashSet<String>) -> Option<Locator> {
        let is_announced = self.before().is_some_and(|last| last.is("follow|follows"));
        let is_later = self.eat("?the next|following");
        let count = self.count(declared).filter(|count| count.parse::<u64>().is_err())?;
        if self.eat(TESTS) || self.eat("blocks|groups|sets") {
            return Some(Locator::Tests { count });
        }
        let is_things = |token: &Token| {
            token.is_english() && token.key.ends_with('s') && !token.is("integers|numbers|characters|symbols|letters|digits|values|pairs|strings|words|is|means|denotes|contains|has")
        };
        self.take(is_things)?;
        (is_announced || is_later || self.eat("follow|follows|are_given|are_described"))
            .then_some(Locator::Lines { count, is_each: true })
    }

    /// `Lines 2..N+1:`
    fn numbered_lines(&mut self) -> Option<Locator> {
        self.need("lines")?;
        let mut end = |after: &str| {
            let start = self.at;
            self.math()?;
            let text = spelled(&self.tokens[start..self.at]);
            self.need(after).map(|()| text)
        };
        let (first, last) = (end("…|through|to")?, end(":|each|contain|describe")?);
        let count = match first.parse::<u8>() {
            Ok(2) if last.starts_with("1+") => last[2..].into(),
            Ok(first) => format!("{last}-{}", first.checked_sub(1)?),
            _ => format!("{last}-({first})+1"),
        };
        Some(Locator::Lines { count, is_each: true })
    }

    fn each_line(&mut self) -> Option<Locator> {
        self.eat("?the");
        let is_each = self.eat("each|every");
        // "The 1 + i line" is the i-th after the first.
        let is_shifted = |cursor: &mut Self| {
            cursor.math().filter(|math| {
                matches!(math, Math::Binary(..))
                    && math.names().iter().any(|word| word.name == "i")
                    && cursor.sees("line")
            })
        };
        if !is_each && !self.ith() && self.attempt(is_shifted).is_none() {
            return self
                .need("line i|j ?+_1")
                .or_else(|| {
                    self.need("these|those|following|next|subsequent lines")
                        .filter(|()| self.sees(GIVING))
                })
                .map(|()| Locator::EachLine);
        }
        let is_lines = self.eat(
            "*of|the|these|those|following|next|subsequent|remaining|such|input line|lines|row",
        );
        let is_of_them = self.eat("?one of|among *the|these|those lines|them|input|which")
            || self.eat("of_these|one");
        (is_lines
            || is_of_them && self.sees(GIVING)
            || is_each
                && self.sees(
                    "containing|contains|consisting|with|having|describing|of_the_form|in_the_form",
                ))
        .then_some(Locator::EachLine)
    }

    fn line(&mut self) -> Option<Locator> {
        // "One line with ..." begins an item of a list of lines.
        let is_listed = self.at == 0 && self.sees("one|a ?single line with|containing");
        // "The last number of the first line" and "after the first line" only point at a line.
        let points = |last: &Token| last.is("after|following") || last.is("of") && self.at > 2;
        (!(self.before().is_some_and(points) && self.sees("the first|second|third")))
            .then_some(())?;
        let has_article = self.eat("the|a|this|that");
        let ordinal = self.choose(&ORDINALS);
        let is_only = self.eat("?, ?and ?the only|single|sole ?,");
        let is_numbered =
            |cursor: &mut Self| cursor.math().and_then(|_| cursor.need("?- th|st|nd|rd"));
        let is_later = self.eat("?and next|following|last|final|another|subsequent")
            || self.attempt(is_numbered).is_some();
        let is_one = self.eat("one|separate|same");
        self.eat("?input|non-empty");
        self.need("line").or_else(|| {
            self.need("row|string").filter(|()| {
                (ordinal.is_some() || is_later || is_only)
                    && self.sees("contains|of_input|of_the_input|is_given")
            })
        })?;
        let number =
            self.attempt(|cursor| cursor.math().filter(|_| !has_article && cursor.sees(":")));
        let of = self.of();
        self.eat("of|in ?the ?standard input|file ?file|data");
        let of = of.or_else(|| self.of());
        let is_first = ordinal == Some(1)
            || (is_only && ordinal.is_none() && of.is_some())
            || matches!(number, Some(Math::Number(1)));
        match () {
            () if ordinal.is_some()
                || is_later
                || number.is_some()
                || of.is_some()
                || is_listed =>
            {
                Some(Locator::Line { is_first, of })
            }
            () => (has_article || is_only || is_one || self.sees(GIVING)).then_some(Locator::Vague),
        }
    }

    /// The thing in `of each query`, `of the description of a test case`.
    fn of(&mut self) -> Option<String> {
        self.attempt(|cursor| {
            cursor.need("of|in|for")?;
            cursor.eat("?the|a|each ?input description|data|block of|for");
            let is_each = cursor.eat("each|every|any");
            cursor.eat("*the|a|an|this|that|one|such");
            let is_each = cursor.ith() || is_each;
            let noun = match cursor.eat(TESTS) {
                true => CASE,
                false => {
                    &cursor
                        .take(|token| {
                            token.is_english()
                                && !token.is(
                                    "input|file|standard|output|which|them|these|following|next",
                                )
                                && (is_each || token.is("query|pair|description|block|set|group"))
                        })?
                        .key
                }
            };
            cursor.eat("?'s description|data");
            Some(noun.into())
        })
    }

    /// `each test case consists of`, `the input has`, `you are given`.
    fn whole(&mut self) -> Option<Locator> {
        if self.eat("you are|will_be|will given|receive|get") || self.eat("?the ?program|standard input ?data|file contains|consists|consist|has|is|will|gives|starts|begins|comprises|receives") {
            return Some(Locator::Vague);
        }
        let is_for = self.eat("for|in");
        self.eat("?the description of");
        self.need("each|every|a|the|one")?;
        self.ith();
        self.need(TESTS)?;
        self.eat("?'s description");
        (self.sees(GIVING) || is_for && self.at < 6).then_some(Locator::EachTest)
    }

    /// The line that closes the input, as in "terminated by a line with two zeros". It has no words
    /// if the input just ends.
    pub fn closing_line(&mut self) -> Option<Vec<String>> {
        self.attempt(|cursor| {
            if cursor.eat("until|till|by|with|at|to ?the|an end-of-file|end_of_file|eof|end_of_input|end_of_the_input|end_of_the_file") {
                return Some(Vec::new());
            }
            cursor.need("end_of_input|end_of_the_input|terminated|terminates|input_ends|last_test_case_is_followed|last_case_is_followed|last_dataset_is_followed")?;
            let times = [("two zeros|zeroes|0", 2), ("three zeros|zeroes|0", 3), ("four zeros|zeroes|0", 4), ("zero", 1)];
            let words = loop {
                if let Some(times) = cursor.choose(&times) {
                    break vec!["0".into(); times];
                }
                let (start, token) = (cursor.at, cursor.take(|_| true)?);
                match token.shape {
                    _ if token.is("eof|file") => break Vec::new(),
                    Shape::Quoted => break token.text.split_whitespace().map(String::from).collect(),
                    _ if token.is("0|-") => {
                        while cursor.take(|next| next.shape == Shape::Number || next.key == "-").is_some() {}
                        break spelled(&cursor.tokens[start..cursor.at]).split(' ').map(String::from).collect();
                    }
                    _ => {}
                }
            };
            cursor.at = cursor.tokens.len();
            Some(words)
        })
    }
}
