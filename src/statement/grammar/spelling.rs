//! Brings the many pasted spellings of a line to one, keeping track of columns.

use crate::input::Mistake;
use crate::statement::tree::Place;

/// Stands for `...` and its kin.
pub const ELLIPSIS: char = '…';

/// Tried in order, so a spelling comes before any that it begins with.
const SPELLINGS: &[(&[&str], &str)] = &[
    (&["\\leqslant", "\\leqq", "\\leq", "≤", "≦", "⩽", "=<"], "<="),
    (&["\\geqslant", "\\geqq", "\\geq", "≥", "≧", "⩾"], ">="),
    (&["\\neq", "\\not=", "\\not =", "≠"], "!="),
    (&["\\lfloor", "⌊"], "floor("),
    (&["\\lceil", "⌈"], "ceil("),
    (&["\\rfloor", "⌋", "\\rceil", "⌉"], ")"),
    (&["\\left", "\\right", "\\displaystyle", "\\limits", "\\rm", "\\it", "\\bf", "\\tt"], ""),
    (&["\\dfrac", "\\frac"], "frac"),
    (&["\\bmod", "\\mod", "\\%"], " mod "),
    (&["“", "”", "«", "»", "``"], "\""),
    (&["‘", "’"], "'"),
    (&["\\implies", "\\Rightarrow", "\\Longrightarrow", "⇒", "⟹"], " implies "),
    (&["\\le"], "<="),
    (&["\\ge"], ">="),
    (&["\\ne"], "!="),
    (&["\\lt"], "<"),
    (&["\\gt"], ">"),
    (&["=="], "="),
    (
        &[
            "\\ldots", "\\cdots", "\\dotsc", "\\dotsb", "\\dots", ". . .", "...", "..", "‥", "⋯",
            "．．", "・・", "··",
        ],
        "…",
    ),
    (&["\\vdots", "⋮", "︙"], ":"),
    (&["\\times", "\\cdot", "×", "⋅", "·", "∗"], "*"),
    (&["**"], "^"),
    (&["−", "–", "—", "---", "--"], "-"),
    (&["\\lvert", "\\rvert", "\\vert", "\\mid", "\\|", "∣"], "|"),
    (&["\\in", "∈"], " in "),
    (&["\\sum", "∑", "Σ"], "sum "),
    (&["\\min"], "min"),
    (&["\\max"], "max"),
    (&["\\gcd"], "gcd"),
    (&["\\lbrack"], "["),
    (&["\\rbrack"], "]"),
    (&["\\alpha"], "α"),
    (&["\\beta"], "β"),
    (&["\\gamma"], "γ"),
    (&["\\theta"], "θ"),
    (&["\\ell"], "l"),
    (&["\\_"], "_"),
    (&["\\lbrace", "\\{"], "{"),
    (&["\\rbrace", "\\}"], "}"),
    (
        &[
            "\\qquad", "\\quad", "\\\\", "\\ ", "\\;", "\\:", "~", "\u{3000}", "\u{a0}",
            "\u{2009}", "\u{202f}",
        ],
        " ",
    ),
    (&["$", "\\(", "\\)", "\\,", "\\!", "{,}", "\u{200b}"], ""),
];

/// Commands whose argument is kept as it is.
const FONTS: &str =
    "mathrm text textrm mathit textit texttt mathtt mathbf textbf operatorname rm it";

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

pub struct Line {
    pub number: usize,
    pub text: String,
    /// For each byte of `text`, its column as it was written.
    columns: Vec<usize>,
}

/// A piece of a line, which knows its place.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    line: &'a Line,
    offset: usize,
    pub text: &'a str,
}

impl<'a> Piece<'a> {
    pub fn slice(self, start: usize, end: usize) -> Self {
        Self { line: self.line, offset: self.offset + start, text: &self.text[start..end] }
    }

    pub fn from(self, start: usize) -> Self {
        self.slice(start, self.text.len())
    }

    pub fn trim(self) -> Self {
        let start = self.text.len() - self.text.trim_start().len();
        self.slice(start, start + self.text.trim().len())
    }

    pub fn place(self) -> Place {
        let columns = &self.line.columns;
        let column = columns.get(self.offset).copied().or(columns.last().map(|last| last + 1));
        Place { line: self.line.number, column: column.unwrap_or(1) }
    }

    pub fn mistake(self, cause: impl Into<String>) -> Mistake {
        self.place().mistake(cause)
    }

    /// The runs of characters between spaces.
    pub fn words(self) -> impl Iterator<Item = Self> {
        let mut start = 0;
        let words = self.text.split(' ').map(move |word| {
            start += word.len() + 1;
            self.slice(start - word.len() - 1, start - 1)
        });
        words.filter(|word| !word.text.is_empty())
    }
}

/// The length of the run of such letters that `text` begins with.
pub fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

/// The length of the bracketed group that `text` begins with.
pub fn group_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
        depth == 0
    };
    text.starts_with(['(', '{', '['])
        .then(|| text.as_bytes().iter().position(closes))?
        .map(|at| at + 1)
}

/// The length of the character class that `text` begins with.
pub fn class_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let closes = |letter| {
        let closes = letter == ']' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    };
    text.starts_with('[').then(|| text.find(closes))?.map(|at| at + 1)
}

/// The length of the quoted word that `text` begins with.
pub fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|quote| "\"'`".contains(*quote))?;
    let first = text[1..].chars().next()?.len_utf8();
    let end = 1 + first + text[1 + first..].find(quote)?;
    (!text[..end].contains(' ')).then_some(end + 1)
}

/// The length and the plain spelling of a LaTeX command that only sets a font or leaves a gap.
fn command(text: &str) -> Option<(usize, String)> {
    // A font is set as in `\mathrm{case}`, or as in `{\rm case}`.
    let switched = text.strip_prefix("{\\");
    let named = switched.or(text.strip_prefix('\\'))?;
    let (name, after) = named.split_at(run(named, |letter| letter.is_ascii_alphabetic()));
    let after = if switched.is_some() { after } else { after.strip_prefix('{')? };
    let is_font = FONTS.split(' ').any(|font| font == name);
    let end = (is_font || name == "hspace").then(|| after.find('}'))??;
    let kept = match switched {
        _ if !is_font => " ".into(),
        Some(_) => after[..end].trim().into(),
        None => after[..end].replace("\\#", "#"),
    };
    Some((text.len() - after.len() + end + 1, kept))
}

/// The length of a command that colours or stresses a formula, and the place of any closing brace.
fn stress(text: &str) -> Option<(usize, Option<usize>)> {
    let starts = |names: &[&str]| names.iter().find_map(|name| text.strip_prefix(name));
    let after = match starts(&["\\color", "\\textcolor"]) {
        Some(colour) => &colour[group_length(colour)?..],
        None => starts(&["\\displaystyle", "\\boldsymbol", "\\bm", "\\underline"])
            .filter(|it| it.starts_with('{'))?,
    };
    let start = text.len() - after.len();
    Some(match group_length(after).filter(|&length| after[..length].ends_with('}')) {
        Some(length) => (start + 1, Some(start + length - 1)),
        None => (start, None),
    })
}

impl Line {
    pub fn new(number: usize, written: &str) -> Self {
        let mut line = Self { number, text: String::new(), columns: Vec::new() };
        let mut rest = written.trim_start();
        let is_bulleted = |after: &&str| after.starts_with(' ') || !rest.starts_with(['-', '*']);
        if let Some(after) = rest.strip_prefix(['-', '*', '•', '・', '●']).filter(is_bulleted)
            && after.contains(char::is_alphanumeric)
        {
            rest = after;
        }
        let mut column = 1 + written[..written.len() - rest.len()].chars().count();
        // How much is left of the line at each brace that closes a `stress`.
        let mut closers = Vec::new();
        while let Some(letter) = rest.chars().next() {
            let (length, plain) = match stress(rest) {
                Some((length, closer)) => {
                    closers.extend(closer.map(|at| rest.len() - at));
                    (length, String::new())
                }
                None if closers.pop_if(|left| *left == rest.len()).is_some() => (1, String::new()),
                None => line.respell(rest, letter),
            };
            let is_doubled = line.text.ends_with(ELLIPSIS) && matches!(&*plain, "…" | "." | "・");
            if !(is_doubled || plain == " " && line.text.ends_with(' ')) {
                line.text += &plain;
                line.columns.resize(line.text.len(), column);
            }
            column += rest[..length].chars().count();
            rest = &rest[length..];
        }
        line
    }

    /// How much of `rest` makes the next unit, and its plain spelling.
    fn respell(&self, rest: &str, letter: char) -> (usize, String) {
        if letter.is_ascii_alphanumeric() {
            return (1, letter.into());
        }
        let follows_name =
            self.text.ends_with(|last: char| last.is_alphanumeric() || "'}`\"".contains(last));
        let verbatim = match letter {
            '[' if self.text.trim_end().ends_with(" in") && !rest.contains(", ") => {
                class_length(rest)
            }
            _ if !follows_name && !rest.starts_with("``") => {
                quoted_length(rest).filter(|&length| length <= 3 || !rest[..length].contains('$'))
            }
            _ => None,
        };
        if let Some(length) = verbatim {
            return (length, rest[..length].into());
        }
        if let Some(command) = command(rest).or_else(|| self.spaced_subscript(rest)) {
            return command;
        }
        for (spellings, plain) in SPELLINGS {
            if let Some(spelling) = spellings.iter().find(|spelling| rest.starts_with(**spelling)) {
                return (spelling.len(), (*plain).into());
            }
        }
        for (digits, mark) in [(SUPERSCRIPTS, '^'), (SUBSCRIPTS, '_')] {
            let digit = |letter| digits.chars().position(|digit| digit == letter);
            let run: String =
                rest.chars().map_while(digit).map(|digit| digit.to_string()).collect();
            if !run.is_empty() {
                let length = rest.chars().take(run.len()).map(char::len_utf8).sum();
                return (length, format!("{mark}{run}"));
            }
        }
        let plain = match letter {
            // Full-width forms of ASCII.
            '！'..='～' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
            _ => letter,
        };
        (letter.len_utf8(), plain.into())
    }

    /// LaTeX allows `A _ i` for `A_i`. The word before must be a name, since `_` may be a letter.
    fn spaced_subscript(&self, rest: &str) -> Option<(usize, String)> {
        let after = rest.trim_start_matches([' ', '$']).strip_prefix('_')?.trim_start();
        let before = self.text.trim_end();
        let letters = before.chars().rev().take_while(|letter| letter.is_alphabetic()).count();
        let is_name = letters == 1
            || ["query", "Query", "case", "test", "op"]
                .iter()
                .any(|name| name.len() == letters && before.ends_with(name));
        (is_name
            && rest.starts_with(' ')
            && after.starts_with(|c: char| c.is_alphanumeric() || c == '{'))
        .then(|| (rest.len() - after.len(), "_".into()))
    }

    pub fn piece(&self) -> Piece<'_> {
        Piece { line: self, offset: 0, text: &self.text }.trim()
    }
}
