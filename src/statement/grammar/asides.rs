//! Takes what is in parentheses out of a sentence, so that the rest reads on without it.

use super::conditions::is_about_indexes;
use super::cursor::Cursor;
use super::tokens::{PICTURE, Token};
use super::vocabulary::Vocabulary;
use crate::statement::tree::Condition;

/// Each thing that is taken out is given with the number of tokens that came before it.
#[derive(Default)]
pub struct Sentence {
    pub tokens: Vec<Token>,
    /// The asides that say which indices are meant, such as `(1 <= i <= N)`.
    pub remarks: Vec<(usize, Vec<Condition>)>,
    pub asides: Vec<(usize, Vec<Token>)>,
}

impl Sentence {
    pub fn new(tokens: &[Token], vocabulary: &Vocabulary) -> Self {
        let (mut sentence, mut at) = (Self::default(), 0);
        while let Some(token) = tokens.get(at) {
            let Some(inside) = aside(&tokens[at..]).filter(|_| {
                !sentence.tokens.last().is_some_and(|last| last.is("floor|ceil|min|max"))
            }) else {
                sentence.tokens.push(token.clone());
                at += 1;
                continue;
            };
            match remark(inside, tokens, vocabulary) {
                Some(conditions) => sentence.remarks.push((sentence.tokens.len(), conditions)),
                None => sentence.asides.push((sentence.tokens.len(), inside.to_vec())),
            }
            at += inside.len() + 1;
            at += usize::from(tokens.get(at).is_some_and(|closer| closer.key == ")"));
        }
        sentence
    }

    pub fn cursor<'a>(&'a self, vocabulary: &'a Vocabulary) -> Cursor<'a> {
        let mut cursor = Cursor::new(&self.tokens, vocabulary);
        cursor.remarks = &self.remarks;
        cursor
    }
}

/// What is in the parentheses that `tokens` begins with, unless it is part of an expression.
fn aside(tokens: &[Token]) -> Option<&[Token]> {
    (tokens[0].key == "(").then_some(())?;
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.key == "(") - i32::from(token.key == ")");
        depth == 0
    };
    // Where the closing parenthesis is forgotten, bounds end at the first English word.
    let unclosed = || {
        tokens
            .iter()
            .position(|token| token.is_english() || token.key == ".")
            .filter(|&end| tokens[..end].iter().any(Token::is_sign))
    };
    let end = tokens
        .iter()
        .position(closes)
        .or_else(|| Some(unclosed()? - usize::from(tokens[unclosed()? - 1].is("-|,"))))?;
    let inside = tokens.get(1..end)?;
    // `( and )` lists two letters.
    let is_prose =
        |token: &Token| token.is_english() && !token.is("min|max|floor|ceil|abs|frac|mod|and|or");
    let is_letters =
        inside.first().is_some_and(|first| first.shape == super::tokens::Shape::Quoted);
    (is_letters
        || inside.iter().any(|token| token.is_sign() || is_prose(token) || token.key == PICTURE))
    .then_some(inside)
}

fn remark(inside: &[Token], sentence: &[Token], vocabulary: &Vocabulary) -> Option<Vec<Condition>> {
    let mut cursor = Cursor::new(inside, vocabulary);
    let conditions = cursor
        .attempt(|cursor| cursor.conditions().filter(|_| cursor.is_done()))
        .or_else(|| cursor.ranges(false))?;
    let is_subscript =
        |name: &str| sentence.iter().any(|token| token.index.split(',').any(|one| one == name));
    let is_range = |condition: &Condition| match condition {
        Condition::Chain(chain) => {
            // In `(1 <= q <= Q)` after `l_q`, the middle is an index too. In `a_n (1 <= n <= 9)` it is not.
            let is_letter = matches!(&chain.lists[..], [_, middle, last] if !last[0].names().is_empty()
                && middle.iter().all(|member| matches!(member.names()[..], [word] if word.index.is_empty() && is_subscript(&word.name))));
            is_about_indexes(chain) || is_letter && sentence.iter().all(|token| token.key != "…")
        }
        Condition::Kind(_) => true,
    };
    (cursor.is_done() && conditions.iter().all(is_range)).then_some(conditions)
}
