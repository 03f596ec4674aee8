//! Tells names from English. A copied statement has no italics to do that.

use std::collections::HashSet;

use super::glossary::Glossary;
use super::tokens::{Shape, Token};

/// These are English, unless the layout has a value of that name.
const ENGLISH: &str = "the|of|and|or|is|are|in|has|have|an|as|at|be|by|do|go|he|if|it|its|no|on|so|to|up|us|we|\
    for|all|any|not|but|than|that|then|where|when|with|each|every|from|over|across|such|holds|hold|only|\
    inclusive|consists|consist|contains|contain|form|forms|integer|integers|number|numbers|string|strings|\
    line|lines|equal|equals|either|both|also|always|will|must|does|between|through|satisfying|satisfies|\
    otherwise|means|which|whose|exactly|sum|min|max|gcd|mod|floor|ceil|abs|frac|length|value|values|th|st|nd|rd|\
    one|two|three|given|i.e|id|my|me|am|oh|ok|guaranteed|letters|characters|digits|case|cases|these|they|this|\
    lowercase|uppercase|lower|upper|small|capital|english|latin|digit|letter|character|implies|odd|even|prime|positive|distinct|divisible";

/// After one of these, `a` is a name and not an article.
const AFTER_NAME: &str = "and|or|is|are|of|in|has|have|will|must|consists|contains|denotes|\
    represents|means|equals|lines|integers|numbers|to|does|followed|which|that|where|with|for";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    /// Written by hand, so any word may be a name, and a number is what it seems.
    #[default]
    Spec,
    Statement {
        has_superscripts: bool,
        has_lost_subscripts: bool,
    },
}

#[derive(Default)]
pub struct Vocabulary {
    pub source: Source,
    /// The names in format lines, and the words that a statement compares or adds.
    pub names: HashSet<String>,
    /// The powers that a statement spells out in full, without their `^`.
    pub powers: HashSet<String>,
    pub glossary: Glossary,
}

impl Vocabulary {
    pub fn is_spec(&self) -> bool {
        self.source == Source::Spec
    }

    /// Notes what a statement's sentence shows of its names, and of how it was copied.
    pub fn learn(&mut self, tokens: &[Token]) {
        let Source::Statement { has_superscripts, has_lost_subscripts } = &mut self.source else {
            return;
        };
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (tokens[..at].last(), &tokens[at + 1..]);
            if token.key == "^" {
                *has_superscripts = true;
                let exponent = after.iter().take(2).find(|next| next.shape == Shape::Number);
                self.powers.extend(
                    before.zip(exponent).map(|(base, exponent)| base.text.clone() + &exponent.text),
                );
            }
            // In `1 <= cost, size <= 9` each word of the list is compared.
            let listed = after.chunks(2).take(8).take_while(|two| two[0].key == ",").count();
            let is_compared = after.get(2 * listed).is_some_and(Token::is_sign)
                && (listed == 0
                    || before.is_some_and(|before| before.is_sign() || before.is(",|(")));
            let is_operand = before.is_some_and(|before| before.is_sign() || before.key == "|");
            let is_enclosed = before.is_some_and(|before| before.key == "|")
                && after.first().is_some_and(|next| next.key == "|");
            let is_listed = token.is("as|at|be|by|do|go|he|is|it|on|up|us")
                && before.is_some_and(|before| before.key == ",")
                && listed > 0;
            if token.shape == Shape::Word
                && (is_compared || is_operand)
                && (!token.is(ENGLISH) || is_enclosed || is_listed)
            {
                *has_lost_subscripts |= token.text.len() == 2 && token.key.ends_with(['i', 'j']);
                self.names.insert(token.text.clone());
            }
        }
    }

    /// Sets `is_name` on each word that is one.
    pub fn mark(&self, tokens: &mut Vec<Token>) {
        if !self.is_spec() {
            join_lost_subscripts(tokens);
        }
        for at in 0..tokens.len() {
            let (token, next) = (&tokens[at], tokens.get(at + 1));
            let follows_dots =
                tokens[at.saturating_sub(2)..at].iter().any(|before| before.key == "…");
            tokens[at].is_name = token.shape == Shape::Word
                && (follows_dots && token.key == "an" || self.is_name(token, next));
        }
    }

    fn is_name(&self, token: &Token, next: Option<&Token>) -> bool {
        match token.key.as_str() {
            "" => token.text != "sum",
            "a" => next.is_none_or(|next| match next.shape {
                Shape::Word => {
                    next.is(AFTER_NAME) || (self.is_spec() && self.names.contains(&next.text))
                }
                Shape::Number | Shape::Quoted => false,
                _ => true,
            }),
            "an" => {
                next.is_none_or(|next| next.is_sign() || next.is("is|in|has"))
                    || self.is_spec() && self.names.contains("an")
            }
            _ if self.names.contains(&token.text) => true,
            _ if token.is(ENGLISH) => false,
            key => {
                let is_numbered = key.contains(|letter: char| letter.is_ascii_digit());
                let is_short = key.len() <= 2
                    && !key.starts_with(|first| ('а'..='я').contains(&first))
                    || (key.len() == 3 && key.ends_with("ij"));
                // `FJ` is somebody's initials, unless it is the product of `F` and `J`.
                let is_initials = key.len() == 2
                    && token.text.chars().all(|it| it.is_ascii_uppercase())
                    && !token.text.chars().any(|it| self.names.contains(&it.to_string()))
                    && next.is_none_or(|next| next.shape == Shape::Word || next.key == "'s");
                self.is_spec() || is_numbered || is_short && !is_initials
            }
        }
    }
}

/// `a_{i, j}` is copied as `ai, j`, which is one name and not two.
fn join_lost_subscripts(tokens: &mut Vec<Token>) {
    let mut at = 0;
    while let Some([name, comma, last]) = tokens.get(at..at + 3) {
        if name.key.len() == 2 && name.key.ends_with('i') && comma.key == "," && last.text == "j" {
            let name = &mut tokens[at];
            name.text.pop();
            (name.key, name.index) = (String::new(), "i,j".into());
            tokens.drain(at + 1..at + 3);
        }
        at += 1;
    }
}
