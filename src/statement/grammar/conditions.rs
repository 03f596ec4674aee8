//! Says which elements a claim is about: `for i >= 3`, `(i = 1, ..., N)`, `in a query of type 2`.

use super::cursor::Cursor;
use super::tokens::Shape;
use crate::statement::tree::{Chain, Condition, Math, Sign};

pub const ORDINALS: [(&str, usize); 9] = [
    ("first|1_st|1_-_st", 1),
    ("second|2_nd|2_-_nd", 2),
    ("third|3_rd|3_-_rd", 3),
    ("fourth|4_th|4_-_th", 4),
    ("fifth|5_th|5_-_th", 5),
    ("sixth", 6),
    ("seventh", 7),
    ("eighth", 8),
    ("ninth", 9),
];

pub const QUERIES: &str = "query|queries|operation|operations|event|events|request|requests";

impl Cursor<'_> {
    /// Conditions with the word that opens them. There are none in `for every i`.
    pub fn conditions(&mut self) -> Option<Vec<Condition>> {
        self.attempt(|cursor| {
            let is_if = cursor.eat("if|when|whenever|where");
            if !is_if {
                cursor.need("for|in *each|every|all|any|the|a|an|valid|possible|given")?;
            }
            if let Some(kind) = cursor.kind_of_query() {
                return Some(vec![Condition::Kind(kind)]);
            }
            let has_noun = !is_if
                && (cursor.eat(QUERIES)
                    || cursor.eat("test-case|test-cases|case|cases|tests|test|input ?file")
                    || cursor.eat("edges|roads|lines|edge|road|line|points|rows"));
            cursor.eat("*pair|pairs|of|integer|integers|index|indices|two");
            cursor.ranges(is_if).or_else(|| {
                let has_letters = !is_if && cursor.index_letters();
                let narrowed = cursor.attempt(|cursor| {
                    cursor
                        .need("such_that|with|where|satisfying")
                        .and_then(|()| cursor.ranges(false))
                });
                narrowed.or((has_noun || has_letters).then(Vec::new))
            })
        })
    }

    /// Takes `i`, `i and j` or `(i, j)`.
    fn index_letters(&mut self) -> bool {
        let letters = "i|j|k";
        self.eat("( i , j )") || (self.eat(letters) && self.eat("?,_j|and_j"))
    }

    pub fn kind_of_query(&mut self) -> Option<String> {
        self.attempt(|cursor| {
            cursor.eat(QUERIES);
            cursor.eat("*of|in|with|the");
            let kind = match cursor.choose(&ORDINALS) {
                Some(number) => {
                    cursor.need("type|kind|format|form").map(|()| number.to_string())?
                }
                None => {
                    cursor.need("type|kind|format|form ?-")?;
                    let token = cursor
                        .take(|token| matches!(token.shape, Shape::Number | Shape::Quoted))?;
                    token.text.split(' ').next()?.into()
                }
            };
            _ = cursor.eat(QUERIES) || cursor.eat(&format!("of {QUERIES}"));
            Some(kind)
        })
    }

    /// Comparisons, and ranges such as `i = 1, 2, ..., N`. Only an `if` goes on to other values.
    pub fn ranges(&mut self, is_if: bool) -> Option<Vec<Condition>> {
        let mut chains = self.range()?;
        while let Some(more) = self.attempt(|cursor| {
            let is_joined = is_if && cursor.sees("and");
            cursor.need(",|and|; ?and")?;
            cursor.range().filter(|more| is_joined || more.iter().all(is_about_indexes))
        }) {
            chains.extend(more);
        }
        Some(chains.into_iter().map(Condition::Chain).collect())
    }

    fn range(&mut self) -> Option<Vec<Chain>> {
        let place = self.place();
        let listed = self.attempt(|cursor| {
            let letter = Math::Name(cursor.take(|token| token.is_name)?.word());
            cursor.need("=|in|from")?;
            let (first, last) = cursor
                .span()
                .or_else(|| cursor.interval())
                .or_else(|| cursor.attempt(Self::listed_numbers))?;
            let lists = vec![vec![first], vec![letter], vec![last]];
            Some(vec![Chain { lists, signs: vec![Sign::AT_MOST; 2], is_elided: false, place }])
        });
        listed.or_else(|| self.leading_chains())
    }

    /// In `if i != j, A_i != A_j`, only what comes before the comma is a condition.
    fn leading_chains(&mut self) -> Option<Vec<Chain>> {
        let (all, start) = (self.tokens, self.at);
        let mut depth = 0;
        let end = (start..all.len()).find(|&at| {
            depth += i32::from(all[at].is("(|{")) - i32::from(all[at].is(")|}"));
            let follows_sign = all[start..at].iter().any(|token| token.is_sign());
            let is_letter = |at: usize| all.get(at).is_some_and(|token| token.is("i|j|k"));
            depth == 0
                && all[at].key == ","
                && follows_sign
                && !(is_letter(at - 1) && is_letter(at + 1))
        });
        self.tokens = &all[..end.unwrap_or(all.len())];
        let chains = self.chains();
        self.tokens = all;
        chains
    }

    /// The ends of `1, 2, 3`.
    fn listed_numbers(&mut self) -> Option<(Math, Math)> {
        let first: i128 = self
            .take(|token| token.shape == Shape::Number)?
            .text
            .parse()
            .ok()
            .filter(|&first| first < 9)?;
        let mut last = first;
        while self.eat(&format!(", {}", last + 1)) {
            last += 1;
        }
        (last > first && self.peek().is_none()).then_some((Math::Number(first), Math::Number(last)))
    }

    fn interval(&mut self) -> Option<(Math, Math)> {
        let first = self.need("[").and_then(|()| self.math())?;
        let last = self.need(",|;").and_then(|()| self.math())?;
        self.need("]").map(|()| (first, last))
    }

    /// The ends of `1, 2, ..., N`, `{0, ..., N-1}`, `1..N` or `1 to N`.
    pub fn span(&mut self) -> Option<(Math, Math)> {
        self.attempt(|cursor| {
            let is_enclosed = cursor.eat("(|{|[");
            let first = cursor.math()?;
            while cursor.attempt(|cursor| cursor.need(",").and_then(|()| cursor.math())).is_some() {
            }
            cursor.need("?, …|to|through ?,")?;
            let mut last = cursor.math()?;
            while is_enclosed && cursor.mark(",") {
                last = cursor.math()?;
            }
            (!is_enclosed || cursor.eat(")|}|]")).then_some((first, last))
        })
    }
}

/// Whether a chain only says what range an index has.
pub fn is_about_indexes(chain: &Chain) -> bool {
    let names = chain.names();
    names.iter().any(|word| word.index.is_empty() && matches!(word.name.as_str(), "i" | "j"))
        && chain.lists.iter().take(2).flatten().flat_map(Math::names).all(|word| {
            word.index.is_empty() && (word.name.len() == 1 || !word.name.ends_with(['i', 'j']))
        })
}
