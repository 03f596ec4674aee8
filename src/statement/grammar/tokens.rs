//! Splits a rule or a sentence into words, numbers and marks.

use super::spelling::{Piece, class_length, group_length, quoted_length, run};
use crate::input::Mistake;
use crate::statement::tree::{Place, Sign, Word};

const SIGNS: [(&str, Sign); 6] = [
    ("<=", Sign::AT_MOST),
    (">=", Sign::AT_LEAST),
    ("!=", Sign::UNEQUAL),
    ("<", Sign::LESS),
    (">", Sign::MORE),
    ("=", Sign::EQUAL),
];

/// What some archives leave in the place of a formula that was a picture.
pub const PICTURE: &str = "<image>";
/// The most bytes of a quotation with spaces in it, such as `"1 l r"`.
const MAX_QUOTED: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Word,
    Number,
    Quoted,
    /// Such as `[a-z]`.
    Class,
    Sign(Sign),
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub shape: Shape,
    /// Without quotes, subscripts, or the marks between thousands.
    pub text: String,
    /// What patterns are compared with: the text in lowercase, unless it is quoted or subscripted.
    pub key: String,
    pub index: String,
    /// No space comes before it.
    pub touches: bool,
    /// It is taken for the name of a value, and not for English.
    pub is_name: bool,
    pub place: Place,
}

impl Token {
    pub fn word(&self) -> Word {
        Word {
            name: self.text.clone(),
            index: self.index.clone(),
            is_bare: false,
            place: self.place,
        }
    }

    pub fn is_sign(&self) -> bool {
        matches!(self.shape, Shape::Sign(_))
    }

    /// Whether it is one of these words, which have `|` between them.
    pub fn is(&self, words: &str) -> bool {
        !self.key.is_empty() && words.split('|').any(|word| word == self.key)
    }

    pub fn is_english(&self) -> bool {
        self.shape == Shape::Word && !self.is_name
    }
}

/// The tokens as text again.
pub fn spelled(tokens: &[Token]) -> String {
    let one = |(at, token): (usize, &Token)| {
        let space = if token.touches || at == 0 { "" } else { " " };
        match token.index.as_str() {
            "" => format!("{space}{}", token.text),
            index => format!("{space}{}_{{{index}}}", token.text),
        }
    };
    tokens.iter().enumerate().map(one).collect()
}

pub fn tokens(line: Piece) -> Result<Vec<Token>, Mistake> {
    let (mut tokens, mut rest, mut braces) = (Vec::<Token>::new(), line, 0);
    loop {
        let spaces = run(rest.text, char::is_whitespace);
        rest = rest.from(spaces);
        let Some(first) = rest.text.chars().next() else { return Ok(tokens) };
        let touches = spaces == 0 && !tokens.is_empty();
        let follows_value = touches
            && tokens.last().is_some_and(|last| {
                matches!(last.shape, Shape::Word | Shape::Number | Shape::Quoted)
            });
        let mut index = String::new();
        let (shape, length, text) = if first.is_alphabetic() {
            let name = name_length(rest.text);
            let length = subscripts(rest, name, &mut index)?;
            (Shape::Word, length, rest.text[..name].into())
        } else if first.is_ascii_digit() {
            number(rest.text, braces == 0)
        } else {
            enclosed(rest.text).filter(|_| !follows_value).unwrap_or_else(|| mark(rest.text, first))
        };
        braces += i32::from(first == '{') - i32::from(first == '}');
        let is_plain = index.is_empty() && !matches!(shape, Shape::Quoted | Shape::Class);
        let key = if is_plain { text.to_lowercase() } else { String::new() };
        tokens.push(Token {
            shape,
            text,
            key,
            index,
            touches,
            is_name: false,
            place: rest.place(),
        });
        rest = rest.from(length);
    }
}

/// A name may end in primes, as `A'` does. A word may have an apostrophe, as `doesn't` does.
fn name_length(text: &str) -> usize {
    let letters = run(text, char::is_alphanumeric);
    let primes = letters + run(&text[letters..], |mark| mark == '\'');
    match run(&text[primes..], char::is_alphanumeric) {
        1 if letters == 1 && text[primes..].starts_with('s') => letters,
        more => primes + more,
    }
}

/// Reads the subscripts after a name, and gives the length of the whole.
fn subscripts(word: Piece, name: usize, index: &mut String) -> Result<usize, Mistake> {
    let (text, mut end, mut found) = (word.text, name, Vec::new());
    while text[end..].starts_with(['_', '[']) {
        end += usize::from(text[end..].starts_with('_'));
        let group = group_length(&text[end..]);
        let letters = run(&text[end..], char::is_alphanumeric);
        // In `a_ib_i` the second letter begins another name.
        let is_joined = letters == 2
            && text[end + letters..].starts_with('_')
            && text.as_bytes()[end].is_ascii();
        let length = group.unwrap_or(if is_joined { 1 } else { letters });
        if length == 0 {
            let cause = format!("the subscript of `{}` is empty or not closed", &text[..name]);
            return Err(word.from(end).mistake(cause));
        }
        let mut subscript = &text[end..end + length];
        while group_length(subscript) == Some(subscript.len()) {
            subscript = subscript[1..subscript.len() - 1].trim();
        }
        found.push(subscript.replace(' ', ""));
        end += length;
        if is_joined {
            break;
        }
    }
    // `f(i)` is an element of the row `f`, though `n(i+1)` is a product.
    if let Some(call) = ["(i)", "(j)", "(i,j)", "(i, j)"]
        .into_iter()
        .find(|call| end == 1 && text[end..].starts_with(call))
    {
        found.push(call.replace(['(', ')', ' '], ""));
        end += call.len();
    }
    *index = found.join(",");
    Ok(end)
}

/// Reads `12`, `0.5`, `2e5`, and where `has_thousands`, `100,000` and `100 000`.
fn number(text: &str, has_thousands: bool) -> (Shape, usize, String) {
    let digits = |from: usize| run(&text[from..], |letter| letter.is_ascii_digit());
    let mut end = digits(0);
    let marks: &[char] = if end <= 3 { &[',', '\'', '_', ' '] } else { &[',', '\'', '_'] };
    while has_thousands && text[end..].starts_with(marks) && digits(end + 1) == 3 {
        end += 4;
    }
    // In `2.10^9` the point is a sign of multiplication.
    if text[end..].starts_with('.') && digits(end + 1) > 0 && !text[end..].starts_with(".10^") {
        end += 1 + digits(end + 1);
    }
    if text[end..].starts_with(['e', 'E']) {
        let start = end + 1 + usize::from(text[end + 1..].starts_with('-'));
        end = if digits(start) > 0 { start + digits(start) } else { end };
    }
    (Shape::Number, end, text[..end].replace(marks, ""))
}

/// A quotation, or a class of letters.
fn enclosed(text: &str) -> Option<(Shape, usize, String)> {
    let inside = |shape, length: usize| (shape, length, text[1..length - 1].to_owned());
    if let Some(length) = class_length(text) {
        // `[1, N]` and `[1,N]` are ranges of numbers.
        let is_range = text[..length].split_once(',').is_some_and(|(low, high)| {
            high.starts_with(' ')
                || (low.ends_with(|last: char| last.is_ascii_digit()) && high.len() > 1)
        });
        return (!is_range).then(|| inside(Shape::Class, length));
    }
    let spaced = || {
        let quote = text.chars().next().filter(|quote| "\"`'".contains(*quote))?;
        let end = text[1..].find(quote).filter(|&end| 0 < end && end <= MAX_QUOTED)?;
        let is_closed = !text[end + 2..].starts_with(char::is_alphanumeric);
        (is_closed && (end == 1 || !text[1..].starts_with(' '))).then_some(end + 2)
    };
    quoted_length(text).or_else(spaced).map(|length| inside(Shape::Quoted, length))
}

fn mark(text: &str, first: char) -> (Shape, usize, String) {
    let (shape, length) = match SIGNS.iter().find(|(written, _)| text.starts_with(written)) {
        _ if text.starts_with(PICTURE) => (Shape::Mark, PICTURE.len()),
        Some((written, sign)) => (Shape::Sign(*sign), written.len()),
        None if text.starts_with(".10^") => return (Shape::Mark, 1, "*".into()),
        None if text.starts_with("'s") => (Shape::Mark, 2),
        None => (Shape::Mark, first.len_utf8()),
    };
    (shape, length, text[..length].into())
}
