//! Finds the variables that a written name stands for.

use crate::input::expr::Id;
use crate::model::suggestion;
use crate::statement::tree::Word;

#[derive(Clone)]
struct Name {
    /// With any fixed subscript: `x1` for `x_1`.
    full: String,
    /// Without it.
    base: String,
    id: Id,
    is_row: bool,
    /// The line, or the sentence, that gives it its place.
    line: usize,
}

#[derive(Clone, Default)]
pub struct Names {
    all: Vec<Name>,
    /// The `n` of "a string of length n" where it is not in the input, and the string.
    lengths: Vec<(String, Id)>,
}

/// A name in a count or a rule.
#[derive(Clone)]
pub struct Term {
    /// Several, if kinds of query share the name, or if it is `x_i` and there are `x_1` and `x_2`.
    pub candidates: Vec<Id>,
    /// What is written below it, unless that is part of its name.
    pub index: String,
}

pub fn plain(index: &str) -> String {
    index.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

impl Names {
    pub fn add(&mut self, word: &Word, id: Id, is_row: bool) {
        let full = format!("{}{}", word.name, plain(&word.index));
        self.all.push(Name { full, base: word.name.clone(), id, is_row, line: word.place.line });
    }

    pub fn add_length(&mut self, name: &str, string: Id) {
        self.lengths.push((name.into(), string));
    }

    /// The string whose length has this name.
    pub fn string_of(&self, name: &str) -> Option<Id> {
        self.lengths.iter().find(|(known, _)| known == name).map(|(_, id)| *id)
    }

    pub fn line(&self, id: Id) -> Option<usize> {
        self.all.iter().find(|name| name.id == id).map(|name| name.line)
    }

    /// The fixed subscript of a variable.
    pub fn suffix(&self, id: Id) -> &str {
        self.all.iter().find(|name| name.id == id).map_or("", |name| &name.full[name.base.len()..])
    }

    /// Whether a letter in a subscript runs over a row, and is not a value.
    pub fn is_index(&self, letter: char) -> bool {
        "ijk".contains(letter)
            || letter.is_ascii_lowercase()
                && self.all.iter().all(|name| {
                    !name.full.eq_ignore_ascii_case(letter.encode_utf8(&mut [0; 4]))
                        || name.is_row
                        || name.full.starts_with(char::is_uppercase) && letter != 'n'
                })
    }

    fn matching(&self, index: &str, test: impl Fn(&Name) -> bool) -> Option<Term> {
        let candidates: Vec<Id> =
            self.all.iter().filter(|name| test(name)).map(|name| name.id).collect();
        (!candidates.is_empty()).then(|| Term { candidates, index: index.into() })
    }

    pub fn find(&self, name: &str, index: &str) -> Option<Term> {
        let full = format!("{name}{}", plain(index));
        let without_letters = format!("{name}{}", plain(&index.replace(['i', 'j'], "")));
        // `c_i` is an element of the row `c`, even where some other value is called `ci`.
        let is_element = index.starts_with(['i', 'j', 'k', 'l']);
        (self.matching(index, |known| is_element && known.is_row && known.full == name))
            .or_else(|| self.matching("", |known| known.full == full))
            .or_else(|| self.matching(index, |known| known.full == name))
            .or_else(|| self.matching("", |known| known.full == without_letters))
            .or_else(|| self.matching("", |known| known.base == name))
            .or_else(|| self.numbered(name).filter(|_| is_element))
            .or_else(|| self.with_lost_subscript(name).filter(|_| index.is_empty()))
    }

    /// `x_i` stands for each of `x1` and `x2`.
    fn numbered(&self, base: &str) -> Option<Term> {
        self.matching("", |known| {
            known.full.strip_prefix(base).is_some_and(|rest| rest.parse::<u8>().is_ok())
        })
    }

    /// Copying turns `A_i` into `Ai`, `a_{i,j}` into `aij`, `a_N` into `aN`, and `x_{i,1}` into `xi1`.
    fn with_lost_subscript(&self, name: &str) -> Option<Term> {
        name.char_indices().rev().take(3).filter(|(at, _)| *at > 0).find_map(|(at, _)| {
            let (base, rest) = name.split_at(at);
            let digits = rest.replace(['i', 'j'], "");
            if digits.is_empty() {
                let index = if rest == "ij" { "i,j" } else { rest };
                return self
                    .matching(index, |known| known.full == base)
                    .or_else(|| self.numbered(base));
            }
            let is_number = digits.parse::<u16>().is_ok();
            let is_count = self
                .all
                .iter()
                .any(|known| !known.is_row && known.full == rest.trim_start_matches('2'));
            self.matching("", |known| {
                is_number && digits != rest && known.full == format!("{base}{digits}")
            })
            .or_else(|| {
                self.matching(rest, |known| {
                    (is_number || is_count || rest == "k") && known.is_row && known.full == base
                })
            })
        })
    }

    /// Statements sometimes write `n` in one place and `N` in another.
    pub fn find_in_any_case(&self, name: &str, index: &str) -> Option<Term> {
        self.matching(index, |known| known.full.eq_ignore_ascii_case(name))
    }

    pub fn unknown(&self, name: &str) -> String {
        let hint = suggestion(name, self.all.iter().map(|known| &known.full));
        format!("`{name}` is not in the layout{hint}")
    }
}
