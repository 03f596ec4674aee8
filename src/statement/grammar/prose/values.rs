//! The values on a line: `two integers n and m`, `n distinct numbers a_1, ..., a_n`, `a string s`.

use crate::input::spec::{INTEGER, Kind, Property};
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::format::subscripts;
use crate::statement::grammar::tokens::{Shape, Token, spelled};
use crate::statement::tree::{Math, Measure, Sign, Trait, Word};

const FILLERS: &str = "a|an|the|single|only|exactly|space-separated|whitespace-separated|space-delimited|separated|\
    another|more|other|next|following|sole|decimal|long|given|initial|non-zero_length|not_necessarily_distinct|possibly_equal";
const ADJECTIVES: &str = "positive|negative|non|nonnegative|nonempty|nonzero|natural|distinct|different|unique|pairwise|odd|even|\
    prime|sorted|increasing|decreasing|strictly|real|floating|balanced|correct|regular";
const LISTS: &str = "sequence|array|list|set|permutation|series|row";
const SEPARATED: &str = "?, separated|delimited|divided by|with *a|single|one|exactly|the space|spaces|whitespace|whitespaces|blanks|blank ?,";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sort {
    #[default]
    Numbers,
    Strings,
    /// The letters of one string.
    Letters,
}

const NOUNS: [(&str, (Sort, Option<Kind>)); 4] = [
    ("integers|integer|ints|int|whole_numbers|whole_number", (Sort::Numbers, Some(INTEGER))),
    ("numbers|number|values|reals|floats|elements", (Sort::Numbers, None)),
    ("strings|string|words|word", (Sort::Strings, Some(Kind::Text))),
    ("characters|character|symbols|symbol|chars", (Sort::Letters, Some(Kind::Text))),
];

/// Values that one phrase introduces.
#[derive(Default)]
pub struct Group {
    /// How many, as text, and as an expression.
    pub count: Option<(String, Math)>,
    pub sort: Sort,
    pub is_plural: bool,
    /// Each round of a row has this many values, as in `n pairs of integers`.
    pub width: Option<usize>,
    pub names: Vec<Word>,
    /// The first and last subscript, if the names are listed with an ellipsis.
    pub range: Option<(String, String)>,
    pub traits: Vec<Trait>,
    /// It is said to be one value a line.
    pub is_column: bool,
    /// The number of tokens before it.
    pub at: usize,
}

impl Cursor<'_> {
    pub fn group(&mut self) -> Option<Group> {
        self.attempt(|cursor| {
            let mut group = Group { at: cursor.at, ..Group::default() };
            let has_noun = cursor.noun_phrase(&mut group)?;
            _ = cursor.eat(SEPARATED) || cursor.eat("without|with_no ?any spaces");
            let start = cursor.at;
            let is_set_off = cursor.eat(",|:|-|of|namely|denoted_by|called");
            let (names, range) = cursor.names();
            let is_whole = range.is_some()
                || cursor.is_at_boundary()
                || cursor.sees(
                    "(|indicating|denoting|describing|representing|meaning|giving|specifying",
                );
            if names.is_empty() || (is_set_off && !is_whole) {
                cursor.at = start;
            } else {
                (group.names, group.range) = (names, range);
            }
            let is_counted = group.count.is_some() || group.width.is_some();
            (has_noun || group.range.is_some() || (is_counted && !group.names.is_empty()))
                .then_some(group)
        })
    }

    /// Reads up to the names, and gives whether there was a noun that says what the values are.
    fn noun_phrase(&mut self, group: &mut Group) -> Option<bool> {
        let (mut has_noun, mut unknown) = (false, 0);
        while let Some(token) = self.peek() {
            let start = self.at;
            if token.is("number|numbers")
                && self.sees("number|numbers of")
                && !has_noun
                && group.count.as_ref().is_none_or(|_| token.key == "number")
            {
                return None;
            } else if self.noun(group) {
                has_noun = true;
                group.is_plural =
                    self.tokens[start..self.at].iter().any(|word| word.key.ends_with('s'));
            } else if has_noun {
                self.eat("value|values|coordinates|variables");
                break;
            } else if let Some(width) =
                self.choose(&[("pair|pairs ?of", 2), ("triple|triples|triplet|triplets ?of", 3)])
            {
                group.width = Some(width);
            } else if self.container(group) || !token.is_name && self.eat(FILLERS) {
            } else if token.is(ADJECTIVES) {
                group.traits.extend(self.one_trait(&mut Measure::Value)?);
                self.eat(",|and");
            } else if let Some(length) = self.attempt(Self::length_before_noun) {
                group.traits.push(Trait::Bound(Measure::Length, Sign::EQUAL, length));
            } else if self.eat("binary|bit|zero-one") {
                group.traits.push(Trait::Letters(b"01".to_vec()));
            } else if let Some(count) = self.attempt(|cursor| {
                cursor.count_of_values().filter(|_| group.count.is_none() && unknown == 0)
            }) {
                group.count = Some(count);
            } else if token.is_english()
                && unknown < 2
                && (group.count.is_some() || group.width.is_some())
                && !token.is("of|and|in|is|are|line|lines|to|per|or|that|th")
            {
                (self.at, unknown, group.is_plural) = (self.at + 1, unknown + 1, true);
            } else {
                break;
            }
        }
        Some(has_noun || (group.count.is_some() && !group.names.is_empty()))
    }

    /// The length in `a length-N string` and `a 48-character string`.
    fn length_before_noun(&mut self) -> Option<Math> {
        if self.eat("length -") {
            return self.math();
        }
        self.amount().filter(|_| self.eat("- character|letter") && self.sees("string|word"))
    }

    fn noun(&mut self, group: &mut Group) -> bool {
        if let Some((sort, kind)) = self.choose(&NOUNS) {
            group.sort = sort;
            group.traits.extend(kind.map(Trait::Kind));
            if sort == Sort::Letters {
                let listed = self.attempt(|cursor| {
                    cursor.need("?:|-|, ?either").and_then(|()| cursor.alphabet(false))
                });
                // In `'.' means grass, and ...` only the first of the letters has come.
                let listed =
                    listed.filter(|(letters, _)| letters.len() > 1 || self.is_at_boundary());
                group.traits.extend(listed.map(|(letters, _)| Trait::Letters(letters)));
            }
            return true;
        }
        let is_worded = self.peek().is_some_and(Token::is_english)
            && group.traits.iter().all(|known| !matches!(known, Trait::Kind(_)));
        let Some((letters, _)) =
            self.attempt(|cursor| is_worded.then(|| cursor.alphabet(false))?)
        else {
            return false;
        };
        group.sort = Sort::Letters;
        group.traits.extend([Trait::Kind(Kind::Text), Trait::Letters(letters)]);
        true
    }

    /// Takes `array a of`, `a permutation of length n`.
    fn container(&mut self, group: &mut Group) -> bool {
        let Some(noun) = self.take(|token| token.is(LISTS)) else { return false };
        group.is_plural = true;
        if noun.key == "permutation" {
            group.traits.push(Trait::Property(Property::Permutation));
        }
        let name = self.attempt(|cursor| {
            cursor
                .take(|token| token.is_name)
                .filter(|_| cursor.sees("?, of|consisting|containing"))
        });
        group.names.extend(name.map(Token::word));
        if self.eat("?, of|consisting_of|containing") && self.eat("length|size") {
            group.count = self.counted();
        }
        true
    }

    fn counted(&mut self) -> Option<(String, Math)> {
        let start = self.at;
        let count = self.amount()?;
        Some((
            if let Math::Number(value) = count {
                value.to_string()
            } else {
                spelled(&self.tokens[start..self.at])
            },
            count,
        ))
    }

    /// A count, which is told from a name by the noun after it.
    fn count_of_values(&mut self) -> Option<(String, Math)> {
        let count = self.counted()?;
        let is_constant = count.1.names().is_empty();
        let next = self.peek()?;
        let is_noun = next.is_english() && !next.is("and|or|is|are|th|st|nd|rd|of|in|to|where|which|that|denotes|means|represents|followed|the|with|for|from");
        (is_noun || (is_constant && next.is_name)).then_some(count)
    }

    /// Names with commas between them. With an ellipsis they are a row's, and it has a range.
    pub fn names(&mut self) -> (Vec<Word>, Option<(String, String)>) {
        let start = self.at;
        let is_enclosed = self.eat("(");
        let mut names: Vec<Word> = Vec::new();
        while let Some(name) = self.attempt(|cursor| {
            cursor.need(if names.is_empty() { "?," } else { "?, ?and|respectively" })?;
            let name = cursor.take(|token| token.is_name)?;
            // In `a1, 1, a1, 2` the lone numbers are subscripts.
            while cursor.sees(",")
                && cursor.ahead(1).is_some_and(|next| next.shape == Shape::Number)
                && cursor.ahead(2).is_some_and(|next| next.key == ",")
            {
                cursor.at += 2;
            }
            let begins_clause = cursor.peek().is_some_and(Token::is_sign)
                || cursor.sees(
                    "is|denotes|means|-_th|th|integers|numbers|lines|space-separated|characters",
                );
            (!begins_clause || names.is_empty() && cursor.sees("is")).then(|| name.word())
        }) {
            names.push(name);
        }
        let range = self.attempt(|cursor| cursor.last_element(&mut names));
        if names.is_empty() || (is_enclosed && !self.eat(")")) {
            self.at = start;
            return (Vec::new(), None);
        }
        (names, range)
    }

    /// Reads `..., a_n`, and leaves in `names` one name for each value of a round.
    fn last_element(&mut self, names: &mut Vec<Word>) -> Option<(String, String)> {
        self.need("?, … *,|and|.")?;
        let (base, first) = element(names.first()?, None)?;
        let last =
            self.take(|token| token.shape == Shape::Word && token.text.starts_with(&base))?;
        let (_, mut to) = element(&last.word(), Some(&base))?;
        let offset = self.at;
        if last.index.is_empty()
            && self.sees("+|-")
            && self.ahead(1).is_some_and(|next| next.shape == Shape::Number)
        {
            self.at += 2;
            to += &spelled(&self.tokens[offset..self.at]);
        }
        let mut bases: Vec<Word> = Vec::new();
        for word in names.iter() {
            let (name, _) = element(word, None)?;
            if bases.iter().all(|known| known.name != name) {
                bases.push(Word::new(&name, word.place));
            }
        }
        for _ in 1..bases.len() {
            self.attempt(|cursor| {
                cursor.need("?,").and_then(|()| cursor.take(|token| token.shape == Shape::Word))
            });
        }
        *names = bases;
        Some((first, to))
    }
}

/// An element's row and its last subscript, even where `a_{i,1}` has become `ai1`.
fn element(word: &Word, base: Option<&str>) -> Option<(String, String)> {
    if !word.index.is_empty() {
        let last = subscripts(&word.index).pop()?;
        return Some((
            word.name.clone(),
            last.strip_prefix('i')
                .filter(|rest| rest.starts_with(char::is_alphanumeric))
                .unwrap_or(last)
                .into(),
        ));
    }
    let letters = word.name.trim_end_matches(|last: char| last.is_ascii_digit());
    let base = base
        .unwrap_or(letters.strip_suffix('i').filter(|base| !base.is_empty()).unwrap_or(letters));
    let rest = word.name.strip_prefix(base)?;
    let rest = rest.strip_prefix('i').filter(|rest| !rest.is_empty()).unwrap_or(rest);
    Some((base.into(), if rest.is_empty() { "1".into() } else { rest.into() }))
}
