//! The names on a layout line, and the ranges that two spellings of a name mark out.

use crate::input::Mistake;
use crate::statement::grammar::spelling::{ELLIPSIS, Piece, group_length, quoted_length, run};
use crate::statement::tree::{Place, Word};

/// These are never names, so that a sentence is not taken for a line of values.
const PROSE: &str = "the of and or is are in has have consists consist contains form forms for if be that with each over exceed";

pub fn is_prose(name: &str) -> bool {
    name == "The" || PROSE.split(' ').any(|word| word == name)
}

#[derive(Clone)]
pub enum Token {
    Word(Word),
    Literal(String),
    Glue(u8),
    Ellipsis(Place),
}

/// Each token, and whether it touches the one before.
pub fn tokens(line: Piece) -> Result<Vec<(Token, bool)>, Mistake> {
    let (mut tokens, mut rest, mut touches) = (Vec::new(), line, false);
    while let Some(letter) = rest.text.chars().next() {
        let (token, length) = match letter {
            ' ' => {
                (rest, touches) = (rest.from(1), false);
                continue;
            }
            ELLIPSIS => (Token::Ellipsis(rest.place()), ELLIPSIS.len_utf8()),
            _ if letter.is_alphabetic() => {
                let (word, length) = word(rest)?;
                (Token::Word(word), length)
            }
            ',' if rest.text.starts_with(", ") => {
                (rest, touches) = (rest.from(1), false);
                continue;
            }
            '/' | ':' | ',' | '-' | '.'
                if touches
                    && (rest.text[1..].starts_with(char::is_alphanumeric)
                        || quoted_length(&rest.text[1..]).is_some())
                    && matches!(tokens.last(), Some((Token::Word(_) | Token::Literal(_), _))) =>
            {
                (Token::Glue(letter as u8), 1)
            }
            _ => {
                let sign = usize::from(letter == '-');
                match (quoted_length(rest.text), run(&rest.text[sign..], |c| c.is_ascii_digit())) {
                    (Some(length), _) => (Token::Literal(rest.text[1..length - 1].into()), length),
                    (_, 0) => {
                        let cause = format!(
                            "`{}` has no meaning in a layout; put it in quotes if it is in the input",
                            letter.escape_debug()
                        );
                        return Err(rest.mistake(cause));
                    }
                    (_, digits) => {
                        (Token::Literal(rest.text[..sign + digits].into()), sign + digits)
                    }
                }
            }
        };
        tokens.push((token, touches));
        (rest, touches) = (rest.from(length), true);
    }
    Ok(tokens)
}

fn digits(text: &str) -> usize {
    run(text, |letter| letter.is_ascii_digit())
}

/// The length of the letters that `text` begins with, if the word ends with them.
fn closing_letters(text: &str) -> usize {
    let letters = run(text, char::is_alphabetic);
    if text[letters..].starts_with(|next| next != ' ') { 0 } else { letters }
}

/// The length of a subscript that has no braces.
fn unbraced(text: &str) -> usize {
    let mut end = digits(text);
    let letters = run(&text[end..], char::is_alphabetic);
    // In `a_2N` the letter belongs to the subscript, but in `E_0E_1` it begins the next word.
    if end == 0 || !text[end + letters..].starts_with('_') {
        end += letters;
        end += digits(&text[end..]);
    }
    match text[end..].strip_prefix(['-', '+', ',']).map(digits) {
        Some(more @ 1..) if end > 0 => end + 1 + more,
        _ => end,
    }
}

fn word(place: Piece) -> Result<(Word, usize), Mistake> {
    let text = place.text;
    let mut end = run(text, char::is_alphabetic);
    let numbered = end + digits(&text[end..]);
    let primed = numbered + run(&text[numbered..], |letter| letter == '\'');
    if primed > numbered || text[primed..].starts_with('_') {
        end = primed;
    }
    let (name, mut subscripts) = (text[..end].to_owned(), Vec::new());
    while text[end..].starts_with(['_', '[', '(']) {
        end += usize::from(text[end..].starts_with('_'));
        let mut subscript = match group_length(&text[end..]) {
            Some(length) => &text[end..end + length],
            None => &text[end..end + unbraced(&text[end..])],
        };
        end += subscript.len();
        while group_length(subscript) == Some(subscript.len())
            && subscript.is_char_boundary(subscript.len() - 1)
        {
            subscript = subscript[1..subscript.len() - 1].trim();
        }
        if subscript.is_empty() {
            return Err(place
                .from(end)
                .mistake(format!("the subscript of `{name}` is empty or not closed")));
        }
        subscripts.push(subscript.replace(' ', ""));
    }
    let is_bare = subscripts.is_empty();
    if is_bare {
        let start = end;
        end += digits(&text[end..]);
        end += if end > start { closing_letters(&text[end..]) } else { 0 };
        // `A1,K1` and `cH,1` have two subscripts, but `x,y` is two values.
        while let Some(after) = text[end..].strip_prefix(',') {
            let letter = after.chars().next().filter(|letter| letter.is_alphabetic());
            let letter = letter
                .filter(|_| end > start || (name.len() > 1 && name.ends_with(char::is_uppercase)))
                .map_or(0, char::len_utf8);
            let letter = if letter > 0 { letter.max(closing_letters(after)) } else { 0 };
            match letter + digits(&after[letter..]) {
                0 => break,
                more => end += 1 + more,
            }
        }
        subscripts.push(text[start..end].into());
    }
    if subscripts == [""] && is_prose(&name) {
        return Err(place.mistake(
            "this looks like a sentence that is no rule; reword it, or put `#` before it",
        ));
    }
    Ok((Word { name, index: subscripts.join(","), is_bare, place: place.place() }, end))
}

/// Splits subscripts at the commas that are in no brackets.
pub fn subscripts(index: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |letter| {
        depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
        letter == ',' && depth == 0
    };
    index.split(separates).collect()
}

/// What lies between the first and the last spelling of a name.
pub struct Span {
    /// The name with the subscripts that stay the same.
    pub rest: Word,
    pub from: String,
    pub to: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// Along a line, where the last subscript usually changes.
    Across,
    /// From line to line, where the first usually does.
    Down,
}

impl Word {
    /// The subscripts of `other`, if it is another element of this one.
    pub fn index_of(&self, other: &Word) -> Option<String> {
        let more = other
            .name
            .strip_prefix(&self.name)
            .filter(|more| more.is_empty() || (other.is_bare && !more.contains('\'')));
        more.map(|more| format!("{more}{}", other.index)).filter(|index| !index.is_empty())
    }

    /// Whether `next`, which follows this last element of a range, may be a later element. After
    /// `a_N`, `ans` is a name of its own; after `aN`, it might not be.
    pub fn may_go_on_to(&self, next: &Word) -> bool {
        self.is_bare || !next.is_bare
    }

    pub fn with_index(&self, index: String) -> Self {
        Self { index, ..self.clone() }
    }

    /// Takes off the subscript that would change, for a range whose end is not given.
    pub fn open(&self, direction: Direction) -> Span {
        let mut parts = subscripts(&self.index);
        let from = parts.remove(if direction == Direction::Down { 0 } else { parts.len() - 1 });
        let from = if from.is_empty() && direction == Direction::Across { "1" } else { from };
        Span { from: from.into(), to: from.into(), rest: self.with_index(parts.join(",")) }
    }

    pub fn span(&self, last: &Word, direction: Direction) -> Option<Span> {
        let end = self.index_of(last).filter(|_| !self.index.is_empty())?;
        let span = |rest: String, from: &str, to: &str| {
            Some(Span { rest: self.with_index(rest), from: from.into(), to: to.into() })
        };
        let (mut firsts, lasts) = (subscripts(&self.index), subscripts(&end));
        if firsts.len() != lasts.len() {
            return None;
        }
        if firsts.len() > 1 {
            let mut changed = (0..firsts.len()).filter(|&at| firsts[at] != lasts[at]);
            let at = match direction {
                Direction::Down => changed.next()?,
                Direction::Across => changed.next_back().unwrap_or(firsts.len() - 1),
            };
            let from = firsts.remove(at);
            return span(firsts.join(","), from, lasts[at]);
        }
        // Two subscripts may have no comma between them, as in `a_{11}` and `a_{1W}`.
        let index = self.index.as_str();
        let is_one_digit = |at: usize| index.as_bytes()[at].is_ascii_digit();
        let tail = index.len() - 1;
        if tail > 0
            && is_one_digit(tail)
            && !index[..tail].ends_with(['+', '-', '*'])
            && let Some(to) = end.strip_prefix(&index[..tail]).filter(|to| !to.is_empty())
        {
            return span(index[..tail].into(), &index[tail..], to);
        }
        if tail > 0
            && is_one_digit(0)
            && let Some(to) = end.strip_suffix(&index[1..]).filter(|to| !to.is_empty())
        {
            return span(index[1..].into(), &index[..1], to);
        }
        span(String::new(), index, &end)
    }
}
