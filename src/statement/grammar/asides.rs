//! Takes what is in parentheses out of a sentence, so that the rest reads on without it.

use super::conditions::is_about_indexes;
use super::cursor::Cursor;
use super::tokens::{PICTURE, Token};
use super::vocabulary::Vocabulary;
use crate::statement::tree::{Chain, Condition, Sign};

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
        let is_of_lines =
            !vocabulary.is_spec() && tokens.iter().any(|token| token.is("line|lines"));
        while let Some(token) = tokens.get(at) {
            if let Some(end) = is_of_lines.then(|| bare_bounds(tokens, at, vocabulary)).flatten() {
                sentence.tokens.pop_if(|last| last.is("with"));
                sentence.tokens.extend(Some(token).filter(|first| first.is_name).cloned());
                sentence.asides.push((sentence.tokens.len(), tokens[at..end].to_vec()));
                at = end;
                continue;
            }
            let Some(inside) = aside(&tokens[at..]).filter(|_| {
                !sentence.tokens.last().is_some_and(|last| last.is("floor|ceil|min|max|gcd"))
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

/// Where bounds that begin at `at` end, if they stand in a value's place with no parentheses, as in
/// `an integer 1 <= N <= 9` and `a number k with 0 <= k <= 9`.
fn bare_bounds(tokens: &[Token], at: usize, vocabulary: &Vocabulary) -> Option<usize> {
    let before = tokens[..at].last()?;
    (before.is("integer|integers|number|numbers") || before.is("with|,") && !tokens[at].is_name)
        .then_some(())?;
    let mut cursor = Cursor::new(tokens, vocabulary);
    cursor.at = at;
    let chains = cursor.chains()?;
    let is_bounds =
        |chain: &Chain| chain.signs.contains(&Sign::AT_MOST) || chain.signs.contains(&Sign::LESS);
    let is_list = tokens[at].is_name && chains[0].lists[0].len() > 1;
    (is_bounds(&chains[0]) && !is_about_indexes(&chains[0]) && !is_list).then_some(cursor.at)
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
    let is_prose = |token: &Token| {
        token.is_english() && !token.is("min|max|gcd|floor|ceil|abs|frac|mod|and|or")
    };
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
            let is_letter = matches!(&chain.lists[..], [_, middle @ .., last] if !middle.is_empty() && !last[0].names().is_empty() && middle.iter().flatten().all(|member| matches!(member.names()[..], [word] if word.index.is_empty() && is_subscript(&word.name))));
            is_about_indexes(chain) || is_letter && sentence.iter().all(|token| token.key != "…")
        }
        Condition::Kind(_) => true,
    };
    (cursor.is_done() && conditions.iter().all(is_range)).then_some(conditions)
}
