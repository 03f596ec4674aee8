//! Arithmetic as statements write it: `2*10^5`, `2e5`, `N(N-1)/2`, `min(N, M)`, `|S|`.

use super::cursor::Cursor;
use super::powers;
use super::spelling::Line;
use super::tokens::{Shape, Token, tokens};
use super::vocabulary::Vocabulary;
use crate::input::expr::{Op, parse_fixed};
use crate::statement::tree::{Math, OUTER_INDEX, Word};

const MAX_DEPTH: usize = 24;
const MAX_OPERANDS: usize = 64;

const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";

/// Reads the whole of a subscript, or of the end of a range.
pub fn subscript(text: &str) -> Result<Math, String> {
    let (line, vocabulary) = (Line::new(0, text), Vocabulary::default());
    let mut tokens = tokens(line.piece()).map_err(|mistake| mistake.cause)?;
    for token in &mut tokens {
        token.is_name = token.shape == Shape::Word;
    }
    let mut cursor = Cursor::new(&tokens, &vocabulary);
    cursor.operand().filter(|_| cursor.peek().is_none()).ok_or_else(|| cursor.mistake().cause)
}

impl Cursor<'_> {
    /// An expression in a sentence, which a word after a space ends.
    pub fn math(&mut self) -> Option<Math> {
        self.operands = 0;
        self.attempt(|cursor| cursor.sum(false))
    }

    /// An expression beside a sign, where `2 N` is a product.
    pub fn operand(&mut self) -> Option<Math> {
        self.operands = 0;
        self.attempt(|cursor| cursor.sum(true))
    }

    /// An expression, or a number in words.
    pub fn amount(&mut self) -> Option<Math> {
        let key = &self.peek()?.key;
        let scaled = key
            .parse()
            .ok()
            .filter(|_| self.ahead(1).is_some_and(|next| next.is("thousand|million|billion")));
        let Some(value) = NUMBER_WORDS.split(' ').position(|word| word == key).or(scaled) else {
            return self.math();
        };
        self.at += 1;
        let scales = [
            ("hundred", 100),
            ("thousand", 1000),
            ("million", 1_000_000),
            ("billion", 1_000_000_000),
        ];
        Some(Math::Number(value as i128 * self.choose(&scales).unwrap_or(1)))
    }

    fn sum(&mut self, spaces_multiply: bool) -> Option<Math> {
        let is_negative = self.sees("-");
        let mut sum = if is_negative { Math::Number(0) } else { self.product(spaces_multiply)? };
        let first = self.at;
        loop {
            if self.eat("+ … ?+") {
                // `A_1 + A_2 + ... + A_N` is the sum of a row.
                self.sum(spaces_multiply)?;
                while let Math::Binary(Op::Add, first, _) = sum {
                    sum = *first;
                }
                let (first, is_length) = match sum {
                    Math::Abs(inner) => (*inner, true),
                    other => (other, false),
                };
                let Math::Name(first) = first else { return None };
                let name = if first.index.is_empty() {
                    first.name.trim_end_matches(['0', '1'])
                } else {
                    &first.name
                };
                let row = Math::Name(Word::new(name, first.place));
                return Some(Math::Sum(Box::new(if is_length {
                    Math::Abs(Box::new(row))
                } else {
                    row
                })));
            }
            let term = self.attempt(|cursor| {
                let op = cursor.choose(&[("+", Op::Add), ("-", Op::Sub)])?;
                Some((op, cursor.product(spaces_multiply)?))
            });
            let Some((op, term)) = term else {
                return (!is_negative || self.at > first).then_some(sum);
            };
            sum = Math::binary(op, sum, term);
        }
    }

    fn product(&mut self, spaces_multiply: bool) -> Option<Math> {
        let mut product = self.power()?;
        loop {
            let factor = self.attempt(|cursor| {
                let op = match () {
                    () if cursor.mark("*") => Op::Mul,
                    () if cursor.mark("/") => Op::Div,
                    () if cursor.eat("%|mod") => Op::Mod,
                    () => cursor.is_factor(cursor.peek()?, spaces_multiply).then_some(Op::Mul)?,
                };
                Some((op, cursor.power()?))
            });
            match factor {
                Some((op, factor)) => product = Math::binary(op, product, factor),
                None => return Some(product),
            }
        }
    }

    /// Whether a token with no sign before it multiplies what came before.
    fn is_factor(&self, next: &Token, spaces_multiply: bool) -> bool {
        let is_known = next.text.len() == 1
            || !next.index.is_empty()
            || self.vocabulary.names.contains(&next.text);
        let is_start = next.key == "(" || next.is_name && (is_known || next.touches);
        is_start && (next.touches || spaces_multiply) && !next.is("th|st|nd|rd")
    }

    fn power(&mut self) -> Option<Math> {
        self.operands += 1;
        if self.depth >= MAX_DEPTH || self.operands > MAX_OPERANDS {
            return self.fail(|| {
                format!("an expression may have {MAX_OPERANDS} operands, nested {MAX_DEPTH} deep")
            });
        }
        self.depth += 1;
        let power = self.atom().and_then(|base| {
            if !self.mark("^") {
                return Some(base);
            }
            let exponent = match self.mark("-") {
                true => Math::binary(Op::Sub, Math::Number(0), self.power()?),
                false => self.power()?,
            };
            Some(Math::binary(Op::Pow, base, exponent))
        });
        self.depth -= 1;
        power
    }

    /// The expressions up to a closing mark, with commas between them.
    fn arguments(&mut self, closer: &str) -> Option<Vec<Math>> {
        let mut members = vec![self.sum(true)?];
        while self.mark(",") {
            if !self.mark("…") {
                members.push(self.sum(true)?);
            }
        }
        if self.mark(closer) { Some(members) } else { self.fail(|| format!("expected `{closer}`")) }
    }

    fn argument(&mut self, closer: &str) -> Option<Box<Math>> {
        <[Math; 1]>::try_from(self.arguments(closer)?).ok().map(|[only]| Box::new(only))
    }

    fn atom(&mut self) -> Option<Math> {
        for (opener, closer) in [("(", ")"), ("{", "}")] {
            if self.mark(opener) {
                let mut members = self.arguments(closer)?;
                return if members.len() == 1 {
                    members.pop()
                } else {
                    Some(Math::Tuple(members, opener == "{"))
                };
            }
        }
        if self.mark("|") {
            return Some(Math::Abs(self.argument("|")?));
        }
        if self.sees("min|max|gcd|floor|ceil|abs|len|length|frac (|{")
            && (self.ahead(1)?.touches || !self.peek()?.is_name)
        {
            return self.call();
        }
        match self.peek() {
            Some(token) if token.shape == Shape::Number => self.number(token),
            Some(token) if token.is_name || token.text.starts_with(OUTER_INDEX) => {
                self.at += 1;
                Some(Math::Name(self.with_lost_offset(token.word())))
            }
            _ => self.fail(|| "expected a number or a name".into()),
        }
    }

    fn call(&mut self) -> Option<Math> {
        let (function, closer) =
            (self.peek()?.key.as_str(), if self.ahead(1)?.key == "(" { ")" } else { "}" });
        self.at += 2;
        // `min(A_1, ..., A_N)` is of a whole row, which no expression can say.
        if self.tokens[self.at..]
            .iter()
            .take_while(|token| token.key != closer)
            .any(|token| token.key == "…")
        {
            return self.fail(|| format!("`{function}` can't be of a whole row"));
        }
        let fold = |op, members: Vec<Math>| {
            members.into_iter().reduce(|left, right| Math::binary(op, left, right))
        };
        let negated = |math| Math::binary(Op::Sub, Math::Number(0), math);
        match function {
            "min" => fold(Op::Min, self.arguments(closer)?),
            "max" => fold(Op::Max, self.arguments(closer)?),
            "gcd" => fold(Op::Gcd, self.arguments(closer)?),
            "floor" => Some(Math::Floor(self.argument(closer)?)),
            "ceil" => Some(negated(Math::Floor(Box::new(match *self.argument(closer)? {
                Math::Binary(Op::Div, top, bottom) => Math::binary(Op::Div, negated(*top), *bottom),
                _ => return None,
            })))),
            "frac" => Some(Math::binary(Op::Div, *self.argument(closer)?, self.power()?)),
            _ => Some(Math::Abs(self.argument(closer)?)),
        }
    }

    /// In a copied `ai < ai + 1`, the `+ 1` was part of the subscript.
    fn with_lost_offset(&mut self, mut word: Word) -> Word {
        let is_twin = |sign: Option<&Token>, other: Option<&Token>| {
            sign.is_some_and(Token::is_sign) && other.is_some_and(|other| other.text == word.name)
        };
        let back = |by: usize| self.at.checked_sub(by).map(|at| &self.tokens[at]);
        let is_lost = !self.vocabulary.is_spec()
            && word.index.is_empty()
            && word.name.len() > 1
            && word.name.ends_with(['i', 'j']);
        if is_lost
            && self.sees("+|- 1")
            && (is_twin(back(2), back(3)) || is_twin(self.ahead(2), self.ahead(3)))
        {
            word.index = format!(
                "{}{}1",
                word.name.split_off(word.name.len() - 1),
                self.tokens[self.at].key
            );
            self.at += 2;
        }
        word
    }

    fn number(&mut self, token: &Token) -> Option<Math> {
        let (digits, exponent) = token.key.split_once('e').unwrap_or((&token.key, ""));
        let Some((value, places)) = parse_fixed(digits.as_bytes()) else {
            return self
                .fail(|| "this number has too many digits; write it as a power of 10".into());
        };
        let doubt = powers::doubt(self.tokens, self.at, self.vocabulary);
        self.at += 1;
        let number = if places == 0 { Math::Number(value) } else { Math::Decimal(value, places) };
        Some(match (doubt, exponent) {
            (Some(doubt), _) => Math::Doubtful(Box::new(doubt)),
            (_, "") => number,
            _ => {
                let exponent = Math::Number(exponent.parse::<i32>().ok()?.into());
                Math::binary(Op::Mul, number, Math::binary(Op::Pow, Math::Number(10), exponent))
            }
        })
    }
}
