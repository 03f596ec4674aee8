//! Brings the many pasted spellings of a line to one, keeping track of columns.

use crate::input::error::Mistake;

/// Stands for `...` and its kin.
pub const ELLIPSIS: char = '…';

/// Tried in order, so a spelling comes before any that it begins with.
const SPELLINGS: &[(&[&str], &str)] = &[
    (&["\\leqslant", "\\leqq", "\\leq", "≤", "≦", "⩽", "=<"], "<="),
    (&["\\geqslant", "\\geqq", "\\geq", "≥", "≧", "⩾"], ">="),
    (&["\\neq", "\\not=", "≠"], "!="),
    (
        &["\\left", "\\right", "\\lfloor", "\\rfloor", "⌊", "⌋", "\\displaystyle", "\\rm", "\\it"],
        "",
    ),
    (&["\\le"], "<="),
    (&["\\ge"], ">="),
    (&["\\ne"], "!="),
    (&["\\lt"], "<"),
    (&["\\gt"], ">"),
    (&["=="], "="),
    (&["\\ldots", "\\cdots", "\\dots", "...", "..", "‥", "⋯", "．．", "・・", "··"], "…"),
    (&["\\vdots", "⋮", "︙"], ":"),
    (&["\\times", "\\cdot", "×", "⋅", "·", "∗"], "*"),
    (&["**"], "^"),
    (&["−", "–", "—"], "-"),
    (&["\\lvert", "\\rvert", "\\vert", "\\|", "∣"], "|"),
    (&["\\in", "∈"], " in "),
    (&["\\sum", "∑", "Σ"], "sum "),
    (&["\\min"], "min"),
    (&["\\max"], "max"),
    (&["\\lbrace", "\\{"], "{"),
    (&["\\rbrace", "\\}"], "}"),
    (
        &["\\qquad", "\\quad", "\\\\", "\\ ", "\\;", "\\:", "~", "\u{3000}", "\u{a0}", "\u{2009}"],
        " ",
    ),
    (&["$", "\\(", "\\)", "\\,", "\\!", "\\_", "{,}", "\u{200b}"], ""),
    (
        &[
            "is at most",
            "does not exceed",
            "doesn't exceed",
            "will not exceed",
            "is not greater than",
        ],
        "<=",
    ),
    (&["is at least"], ">="),
];

/// Commands whose argument is kept as it is.
const FONTS: [&str; 7] =
    ["\\mathrm{", "\\text{", "\\textrm{", "\\mathit{", "\\texttt{", "\\mathtt{", "\\operatorname{"];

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

    pub fn mistake(self, cause: impl Into<String>) -> Mistake {
        let columns = &self.line.columns;
        let column = columns.get(self.offset).copied().or(columns.last().map(|last| last + 1));
        Mistake { line: self.line.number, column: column.unwrap_or(1), cause: cause.into() }
    }

    /// The offsets of the characters that are in no brackets.
    pub fn top_level(self) -> impl Iterator<Item = (usize, char)> + 'a {
        let mut depth = 0_i32;
        self.text.char_indices().filter(move |(_, letter)| {
            let was_outside = depth <= 0;
            depth += i32::from("({[".contains(*letter)) - i32::from(")}]".contains(*letter));
            was_outside && depth <= 0
        })
    }

    /// Splits at each `separator` that is in no brackets, and trims the parts.
    pub fn split(self, separator: &str) -> Vec<Self> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, _) in self.top_level() {
            if at >= start && self.text[at..].starts_with(separator) {
                parts.push(self.slice(start, at).trim());
                start = at + separator.len();
            }
        }
        parts.push(self.from(start).trim());
        parts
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
        while let Some(letter) = rest.chars().next() {
            let (length, plain) = line.respell(rest, letter);
            let is_doubled = line.text.ends_with(ELLIPSIS) && matches!(&*plain, "…" | "." | "・");
            if !is_doubled {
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
        let follows_name =
            self.text.ends_with(|last: char| last.is_alphanumeric() || "'}".contains(last));
        let verbatim = match letter {
            '[' if self.text.trim_end().ends_with(" in") && !rest.contains(", ") => {
                class_length(rest)
            }
            _ if !follows_name => quoted_length(rest),
            _ => None,
        };
        if let Some(length) = verbatim {
            return (length, rest[..length].into());
        }
        if let Some(font) = FONTS.iter().find(|font| rest.starts_with(**font))
            && let Some(end) = rest.find('}')
        {
            return (end + 1, rest[font.len()..end].replace("\\#", "#"));
        }
        if let Some(after) = rest.strip_prefix("\\frac")
            && group_length(after).is_some()
        {
            return ("\\frac".len(), "frac".into());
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

    pub fn piece(&self) -> Piece<'_> {
        Piece { line: self, offset: 0, text: &self.text }.trim()
    }
}
