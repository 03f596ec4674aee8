//! Alphabets and lists of values: `lowercase English letters`, `[a-z]`, `"#" or "."`, `{1, 2, 5}`.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::tokens::{Shape, Token};
use crate::model::text::is_space;
use crate::statement::tree::{Choice, Measure, Sign, Trait};

const CLASSES: [(&str, &str); 10] = [
    ("lower-case|small|lower|little", "a-z"),
    ("upper-case|capital|upper|big|large", "A-Z"),
    ("zeros|zeroes|0_s|0_'s", "0"),
    ("ones|1_s|1_'s", "1"),
    ("?decimal|arabic digits|digit|numerals", "0-9"),
    ("parentheses|round_brackets", "()"),
    ("underscores|underscore", "_"),
    ("question marks", "?"),
    ("commas", ","),
    ("dots|periods", "."),
];

const NOUNS: &str = "letters|letter|alphabets|alphabet|alphabetic|alphabetical";
const FILLERS: &str = "english|latin|characters|character|symbols|symbol|of_the_english|of_the_latin|of_english|of_latin|only|case|following|:|two_kinds_of_characters_,|three_kinds_of|four_kinds_of";
const CONSISTING: &str = "?only consisting|consists|consist|composed|made|comprised|built ?up ?only|entirely|solely of|from";

impl Cursor<'_> {
    pub fn letters(&mut self) -> Option<Vec<Trait>> {
        if let Some(class) = self.attempt(|cursor| {
            cursor
                .need("?in|consists_of|consisting_of")
                .and_then(|()| cursor.take(|token| token.shape == Shape::Class))
        }) {
            return Some(vec![class_trait(&class.text)]).filter(|_| class.text.is_ascii());
        }
        if let Some(set) =
            self.attempt(|cursor| cursor.need("?in|from ?the_set").and_then(|()| cursor.set()))
        {
            return Some(set);
        }
        let listed = self.attempt(|cursor| {
            cursor.need("one_of|either|equal_to_either|either_of *the|following|characters|letters|strings|words|symbols|integers|numbers|:")?;
            match cursor.attempt(|cursor| cursor.need("?digits").and_then(|()| cursor.letter_run())) {
Some(letters) => Some(vec![Trait::Letters(letters), Trait::OneLetter]),
None => Some(vec![Trait::OneOf(cursor.choices(true)?)]),
} });
        listed.or_else(|| {
            self.attempt(|cursor| {
                let is_listed = cursor.eat(CONSISTING)
                    || cursor.eat("?only containing|contains|contain|with only")
                    || cursor.eat("only contains|contain")
                    || cursor.eat("of ?only");
                let is_loose = !is_listed && cursor.eat("containing|contains|contain");
                cursor.eat("*only|the|both");
                let (letters, is_single) = cursor.alphabet(is_listed).filter(|_| {
                    !is_loose
                        || cursor.before().is_some_and(Token::is_english)
                        || cursor.sees("only")
                })?;
                Some(
                    [Trait::Letters(letters)]
                        .into_iter()
                        .chain((is_single && !is_listed).then_some(Trait::OneLetter))
                        .collect(),
                )
            })
        })
    }

    /// Letters, and whether they are spoken of as one: "a lowercase letter". Where they are sure to
    /// be `listed`, they need no quotes.
    pub fn alphabet(&mut self, mut is_listed: bool) -> Option<(Vec<u8>, bool)> {
        let (mut letters, mut class_start, mut end) = (Vec::new(), None, self.at);
        let (mut has_noun, mut has_case, mut is_single) = (false, false, false);
        loop {
            let (start, key) = (self.at, self.peek().map_or("", |token| token.key.as_str()));
            if let Some(range) = self.letter_range() {
                // In `digits from 1 to 9`, the range narrows the class.
                letters.truncate(class_start.take().unwrap_or(letters.len()));
                letters.extend(range);
                has_case = true;
            } else if let Some(letter) = self.letter(is_listed, start == end && !letters.is_empty())
            {
                letters.truncate(class_start.take().unwrap_or(letters.len()));
                letters.push(letter);
                has_case = true;
            } else if let Some(class) = self.class() {
                class_start = Some(letters.len());
                has_case |= class.contains(char::is_alphabetic);
                letters.extend(letters_of(class));
            } else if self.eat(NOUNS) {
                has_noun = true;
            } else if !self.eat(FILLERS) {
                class_start = None;
                if (letters.is_empty() && !has_noun)
                    || start > end + 2
                    || !self.eat(",|and|or|/|the")
                {
                    break;
                }
                continue;
            }
            is_single |= matches!(key, "letter" | "character" | "digit" | "symbol");
            is_listed |= matches!(key, "letters" | "characters" | "symbols" | "digits");
            end = if start == end || !self.tokens[start].is(FILLERS) { self.at } else { end };
        }
        self.at = end;
        if has_noun && !has_case {
            letters.extend(letters_of("A-Za-z"));
        }
        let left_out = self.attempt(|cursor| {
            cursor.need("that_is_not|other_than|except").filter(|()| !letters.is_empty())?;
            cursor
                .peek()
                .filter(|token| token.shape == Shape::Quoted)
                .and_then(|_| cursor.alphabet(false))
        });
        letters
            .retain(|letter| left_out.as_ref().is_none_or(|(others, _)| !others.contains(letter)));
        (!letters.is_empty()).then_some((letters, is_single))
    }

    /// Letters among which there is a range, as in `".", "1", "2", ..., "9"`.
    fn letter_run(&mut self) -> Option<Vec<u8>> {
        let start = self.at;
        let (letters, _) = self.alphabet(false)?;
        self.tokens[start..self.at]
            .iter()
            .any(|token| token.is("…|-|through|to"))
            .then_some(letters)
    }

    fn class(&mut self) -> Option<&'static str> {
        self.attempt(|cursor| {
            let is_vague = cursor.sees("small|lower|little|upper|big|large|capital") && !cursor.sees("lower-case|upper-case");
            cursor.choose(&CLASSES).filter(|_| !is_vague || cursor.sees("*and|or|small|capital|big|large|lower|upper|-|case|english|latin letters|letter|characters|lowercase|uppercase"))
        })
    }

    /// `"a"-"z"`, `from A to J`, `"0", "1", ..., "9"`.
    fn letter_range(&mut self) -> Option<RangeInclusive<u8>> {
        let end = |cursor: &mut Self| {
            let is_letter = |token: &Token| {
                token.text.len() == 1
                    && token.index.is_empty()
                    && token.text.as_bytes()[0].is_ascii_alphanumeric()
            };
            cursor.take(is_letter).map(|token| token.text.as_bytes()[0])
        };
        self.attempt(|cursor| {
            let follows_class = cursor
                .before()
                .is_some_and(|last| last.is("letters|letter|digits|digit|characters|symbols"));
            let middle = if cursor.eat("between") {
                "and|-|…"
            } else {
                cursor
                    .need("?from|in_the_range")
                    .map(|()| "-|to|through|…|,_…_,_or|,_…_,_and|,_…_,|,_…")?
            };
            if let Some(&[first, b'-', last]) =
                cursor.peek().filter(|it| it.shape == Shape::Quoted).map(|it| it.text.as_bytes())
            {
                cursor.at += 1;
                return Some(first..=last).filter(|_| {
                    first.is_ascii_alphanumeric() && first < last && last - first < 26
                });
            }
            (follows_class
                || cursor.peek()?.shape == Shape::Quoted
                || cursor.sees("a -|…|to|through z"))
            .then_some(())?;
            let first = end(cursor)?;
            cursor.attempt(|cursor| {
                cursor.need(",").and_then(|()| end(cursor)).filter(|_| cursor.sees(", …"))
            });
            cursor.need(middle)?;
            let last = end(cursor).filter(|last| {
                first < *last
                    && last - first < 26
                    && first.is_ascii_digit() == last.is_ascii_digit()
            })?;
            Some(first..=last)
        })
    }

    /// One letter, which needs no quotes where it `may_be_bare`. One that `touches_list` has no
    /// comma before it.
    fn letter(&mut self, may_be_bare: bool, touches_list: bool) -> Option<u8> {
        let token = self.peek().filter(|token| token.text.len() == 1 && token.index.is_empty())?;
        let ends_item = self
            .ahead(1)
            .is_none_or(|next| next.is(",|and|or|.|only|;|characters|symbols|letters"));
        let follows_link = self.before().is_some_and(|last| last.is("and|or|of|,"));
        let is_letter = match token.shape {
            Shape::Quoted => !is_space(token.text.as_bytes()[0]),
            Shape::Mark if token.is(".|,|;|:|-") => {
                may_be_bare
                    && follows_link
                    && ends_item
                    && token.key != ","
                    && !(token.key == "." && self.before()?.key == ",")
            }
            _ => may_be_bare && ends_item && !(touches_list && token.is_name),
        };
        self.at += usize::from(is_letter);
        if is_letter && self.peek().is_some_and(|next| next.touches) {
            self.eat("s|'s");
        }
        is_letter.then(|| token.text.as_bytes()[0])
    }

    /// `{1, 2}`, `{"Yes", "No"}` or `{1, ..., N}`.
    fn set(&mut self) -> Option<Vec<Trait>> {
        self.sees("{").then_some(())?;
        if let Some((low, high)) = self.span() {
            return Some(vec![
                Trait::Bound(Measure::Value, Sign::AT_LEAST, low),
                Trait::Bound(Measure::Value, Sign::AT_MOST, high),
            ]);
        }
        self.mark("{");
        let mut choices = Vec::<Choice>::new();
        while !self.mark("}") {
            let follows_value = self.before().is_some_and(|last| !last.is("{|,"));
            let Some(token) = self.take(|token| token.key != "…") else {
                return self.fail(|| "expected values and a `}`".into());
            };
            let text = super::tokens::spelled(std::slice::from_ref(token));
            match choices.last_mut() {
                _ if token.key == "," => {}
                Some(last) if token.touches && follows_value => last.text += &text,
                _ => choices.push(Choice { text, is_quoted: token.shape == Shape::Quoted }),
            }
        }
        (!choices.is_empty()).then(|| vec![Trait::OneOf(choices)])
    }

    /// Values with commas and `or` between them. Words need quotes unless they `may_be_bare`.
    pub fn choices(&mut self, may_be_bare: bool) -> Option<Vec<Choice>> {
        self.attempt(|cursor| {
            cursor.eat("either");
            let is_list = cursor.before().is_some_and(|last| {
                last.is("of|characters|letters|strings|words|symbols|integers|numbers|:|following")
            });
            let mut choices = vec![cursor.choice(may_be_bare)?];
            let mut has_or = false;
            while let Some(choice) = cursor.attempt(|cursor| {
                has_or |= cursor.sees("?, or");
                cursor.need(if is_list { ",|or|and ?or|and" } else { ",|or ?or" })?;
                cursor.choice(may_be_bare).filter(|_| cursor.is_at_boundary())
            }) {
                choices.push(choice);
            }
            let is_sure = |choice: &Choice| choice.is_quoted || choice.text.parse::<i64>().is_ok();
            // "A 3-digit number" and `"a", "b", ...` are no lists of values.
            (!cursor.sees(", …")
                && !cursor.peek().is_some_and(|next| next.key == "-" && next.touches))
            .then_some(())?;
            (choices.len() > 1 && (has_or || is_list) || choices.iter().all(is_sure))
                .then_some(choices)
        })
    }

    fn choice(&mut self, may_be_bare: bool) -> Option<Choice> {
        self.attempt(|cursor| {
            cursor.attempt(|cursor| {
                cursor.need("?a|the ?character|letter|word|string|integer|number").and_then(|()| {
                    cursor.peek().filter(|next| matches!(next.shape, Shape::Quoted | Shape::Number))
                })
            });
            let is_negative =
                cursor.sees("-") && cursor.ahead(1).is_some_and(|next| next.shape == Shape::Number);
            cursor.at += usize::from(is_negative);
            let token = cursor.take(|token| match token.shape {
                Shape::Quoted => !token.text.contains(' '),
                Shape::Number => true,
                Shape::Word => {
                    may_be_bare
                        && token.index.is_empty()
                        && (token.text.len() == 1 || token.text.starts_with(char::is_uppercase))
                }
                _ => may_be_bare && token.text.len() == 1 && !token.is(",|{|["),
            })?;
            let text = format!("{}{}", if is_negative { "-" } else { "" }, token.text);
            Some(Choice { text, is_quoted: token.shape == Shape::Quoted })
        })
    }
}

/// `[^a]` is any letter but `a`, unless the samples show that the `^` is a letter itself.
fn class_trait(class: &str) -> Trait {
    let listed = Trait::Letters(letters_of(class));
    let Some(left_out) = class.strip_prefix('^').filter(|rest| !rest.is_empty()).map(letters_of)
    else {
        return listed;
    };
    let others = (b'!'..=b'~').filter(|letter| !left_out.contains(letter));
    Trait::Rivals(vec![Trait::Letters(others.collect())], vec![listed])
}

/// The letters of a class such as `a-z#`, with `\-` and `\x20` as escapes. Spaces are left out.
pub fn letters_of(class: &str) -> Vec<u8> {
    let (mut letters, mut rest) = (Vec::new(), class.as_bytes());
    loop {
        let hex = rest
            .get(2..4)
            .and_then(|digits| u8::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok());
        rest = match (rest, hex) {
            (&[b'\\', b'x', _, _, ref after @ ..], Some(letter))
            | (&[b'\\', letter, ref after @ ..], _) => {
                letters.push(letter);
                after
            }
            ([first, b'-', last, after @ ..], _) if first <= last => {
                letters.extend(*first..=*last);
                after
            }
            ([letter, after @ ..], _) => {
                letters.push(*letter);
                after
            }
            ([], _) => break,
        };
    }
    letters.retain(|letter| !is_space(*letter));
    letters
}
