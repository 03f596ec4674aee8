//! The words that a statement has for the letters of a grid: "`#` is a wall", "`S` (the start)".
//! And its names for vertices: "city 1 is the capital".

use std::collections::HashMap;

use super::tokens::{Shape, Token};

/// These say nothing of what a letter stands for.
const PLAIN: &str = "a|an|the|is|are|if|it|of|in|and|or|that|this|one|character|characters|cell|cells|square|squares|tile|tiles|string|strings|grid|row|rows|column|columns|\
letter|letters|digit|digits|symbol|symbols|chars|number|numbers|integer|integers|line|lines|word|words";

#[derive(Default)]
pub struct Glossary {
    /// For each word, the letter that it is said beside, unless there are several.
    letters: HashMap<String, Option<u8>>,
    /// For each name, the number of its vertex.
    vertices: HashMap<String, String>,
}

pub fn letter_of(token: &Token) -> Option<u8> {
    Some(token.text.as_bytes())
        .filter(|text| token.shape == Shape::Quoted && text.len() == 1)
        .map(|text| text[0])
}

impl Glossary {
    /// Gives the words of each clause to the one letter in it. A clause goes on over a comma that
    /// ends an `if`.
    pub fn learn(&mut self, tokens: &[Token]) {
        self.learn_vertices(tokens);
        let (mut start, is_alone) = (0, tokens.iter().filter_map(letter_of).count() == 1);
        for end in 0..=tokens.len() {
            let clause = &tokens[start..end];
            let is_supposing = || {
                clause.first().is_some_and(|first| first.is("if"))
                    && !clause.iter().any(|token| token.is(","))
            };
            // The comma of `(i, j)` ends nothing.
            let is_pair = || {
                clause.last().is_some_and(|last| {
                    last.text.len() == 1 && last.shape != Shape::Quoted && last.key != ")"
                })
            };
            let ends = |next: &Token| {
                !is_alone
                    && (next.is(";|and|or|otherwise")
                        || next.is(",") && !is_supposing() && !is_pair())
            };
            if tokens.get(end).is_none_or(ends) {
                self.add(clause);
                start = (end + 1).min(tokens.len());
            }
        }
    }

    fn learn_vertices(&mut self, tokens: &[Token]) {
        let words = Vec::from_iter(tokens.iter().filter(|token| !token.is("the|numbered|called")));
        for clause in words.split(|token| token.is(",|and|.|;")) {
            if let [thing, number, verb, name] = clause
                && thing.key.len() > 2
                && verb.is("is")
                && (number.shape == Shape::Number || number.key.len() == 1)
            {
                self.vertices.entry(name.key.clone()).or_insert(number.text.clone());
            }
        }
    }

    pub fn vertex(&self, name: &str) -> Option<&str> {
        self.vertices.get(name).map(String::as_str)
    }

    fn add(&mut self, clause: &[Token]) {
        let letters: Vec<u8> = clause.iter().filter_map(letter_of).collect();
        let is_denied = clause.iter().any(|token| token.is("no|not|without|doesn't|cannot"));
        let ([letter], false) = (&letters[..], is_denied) else { return };
        for word in clause
            .iter()
            .filter(|token| token.shape == Shape::Word && token.key.len() > 2 && !token.is(PLAIN))
        {
            let known =
                self.letters.entry(word.key.trim_end_matches('s').into()).or_insert(Some(*letter));
            *known = known.filter(|known| known == letter);
        }
    }

    pub fn letter(&self, word: &str) -> Option<u8> {
        self.letters.get(word.trim_end_matches('s')).copied().flatten()
    }
}
