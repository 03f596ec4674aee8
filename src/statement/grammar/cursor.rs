//! A place in a sentence's tokens, and the patterns that phrases are written in.
//!
//! A pattern is elements with spaces between them. Nothing is given back once it is matched.
//!
//! | Element | Matches |
//! |---|---|
//! | `each\|every` | One of these words. `at_most` is two words. |
//! | `lower-case` | `lower-case`, `lower case` or `lowercase` |
//! | `?the`, `*the\|given` | At most one of them; any number |
//! | `~path` | A few words of the same clause, and then this one |

use super::tokens::{PICTURE, Shape, Token};
use super::vocabulary::Vocabulary;
use crate::input::Mistake;
use crate::statement::tree::{Condition, Place};

/// How many words `~` may pass over.
const MAX_GAP: usize = 12;

pub struct Cursor<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    pub vocabulary: &'a Vocabulary,
    /// Remarks such as `(1 <= i <= N)`, each with the number of tokens before it.
    pub remarks: &'a [(usize, Vec<Condition>)],
    /// How deep the expression or claim that is being read is nested, and its operands so far.
    pub depth: usize,
    pub operands: usize,
    /// The furthest token at which reading failed, and why.
    failure: Option<(usize, String)>,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token], vocabulary: &'a Vocabulary) -> Self {
        Self { tokens, at: 0, vocabulary, remarks: &[], depth: 0, operands: 0, failure: None }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    pub fn ahead(&self, by: usize) -> Option<&'a Token> {
        self.tokens.get(self.at + by)
    }

    pub fn before(&self) -> Option<&'a Token> {
        self.tokens[..self.at].last()
    }

    pub fn place(&self) -> Place {
        self.place_at(self.at)
    }

    fn place_at(&self, at: usize) -> Place {
        let after = |last: &Token| Place {
            column: last.place.column + last.text.chars().count(),
            ..last.place
        };
        self.tokens
            .get(at)
            .map(|token| token.place)
            .or(self.tokens.last().map(after))
            .unwrap_or_default()
    }

    /// Takes the next token, if it passes the test.
    pub fn take(&mut self, test: impl Fn(&Token) -> bool) -> Option<&'a Token> {
        let token = self.peek().filter(|token| test(token))?;
        self.at += 1;
        Some(token)
    }

    pub fn mark(&mut self, mark: &str) -> bool {
        self.take(|token| token.shape == Shape::Mark && token.key == mark).is_some()
    }

    /// Goes back to where it was if `read` fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        self.at = if found.is_some() { self.at } else { start };
        found
    }

    pub fn eat(&mut self, pattern: &str) -> bool {
        let end = self.end_of(pattern);
        self.at = end.unwrap_or(self.at);
        end.is_some()
    }

    pub fn need(&mut self, pattern: &str) -> Option<()> {
        self.eat(pattern).then_some(())
    }

    pub fn sees(&self, pattern: &str) -> bool {
        self.end_of(pattern).is_some()
    }

    /// Takes the first of these patterns that matches, and gives what goes with it.
    pub fn choose<T: Clone>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(pattern, _)| self.eat(pattern)).map(|(_, value)| value.clone())
    }

    fn end_of(&self, pattern: &str) -> Option<usize> {
        let mut at = self.at;
        for element in pattern.split(' ') {
            at = match element.split_at_checked(1).unwrap_or_default() {
                ("?", choices) => self.any(choices, at).unwrap_or(at),
                ("*", choices) => {
                    std::iter::successors(Some(at), |&at| self.any(choices, at)).last()?
                }
                ("~", choices) => {
                    let is_open = |&from: &usize| {
                        from == at
                            || self.tokens.get(from - 1).is_some_and(|token| !token.is(";|."))
                    };
                    (at..=at + MAX_GAP)
                        .take_while(is_open)
                        .find_map(|from| self.any(choices, from))?
                }
                _ => self.any(element, at)?,
            };
        }
        Some(at)
    }

    fn any(&self, choices: &str, at: usize) -> Option<usize> {
        let first = *self.tokens.get(at)?.key.as_bytes().first()?;
        let mut likely =
            choices.split('|').filter(|choice| choice.as_bytes().first() == Some(&first));
        likely.find_map(|choice| choice.split('_').try_fold(at, |at, word| self.word(word, at)))
    }

    fn word(&self, word: &str, at: usize) -> Option<usize> {
        let key = &self.tokens.get(at)?.key;
        let Some((head, tail)) = word.split_once('-').filter(|(head, _)| !head.is_empty()) else {
            return (key == word).then_some(at + 1);
        };
        match key.strip_prefix(head)? {
            "" => self.word(tail, at + 1 + usize::from(self.tokens.get(at + 1)?.key == "-")),
            rest => (rest == tail).then_some(at + 1),
        }
    }

    /// Notes why reading can't go on here, if no other attempt got further.
    pub fn fail<T>(&mut self, cause: impl FnOnce() -> String) -> Option<T> {
        if self.failure.as_ref().is_none_or(|(at, _)| *at < self.at) {
            self.failure = Some((self.at, cause()));
        }
        None
    }

    /// Why the tokens were not read to their end.
    pub fn mistake(&mut self) -> Mistake {
        let rest = super::tokens::spelled(&self.tokens[self.at..]);
        self.fail::<()>(|| format!("`{rest}` can't be read here"));
        let (at, cause) = self.failure.take().unwrap_or_default();
        self.place_at(at).mistake(cause)
    }

    /// Whether nothing is left but a full stop or a comma.
    pub fn is_done(&self) -> bool {
        self.tokens[self.at..].iter().all(|token| token.is(".|,|;|}"))
    }

    /// Whether a clause can end here.
    pub fn is_at_boundary(&self) -> bool {
        let is_cut_off = self.peek().is_some_and(Token::is_sign)
            && self.ahead(1).is_some_and(|next| next.key == PICTURE);
        is_cut_off
            || self.peek().is_none_or(|token| {
                token.is(".|,|;|:|-|)|}|and|but|or|where|so|for|if|when|whenever|implies")
            })
    }
}
