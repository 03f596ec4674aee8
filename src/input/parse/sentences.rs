//! Reads a rule that is a sentence, such as `u v is a tree` or `S consists of lowercase letters`.

use super::binding::Comparison;
use super::expression::{self, Operand};
use super::names::Names;
use super::spelling::{ELLIPSIS, Piece, class_length, quoted_length};
use super::words::{run, subscripts};
use crate::input::error::Mistake;
use crate::input::expr::{Expr, Id, MAX_PLACES};
use crate::input::print::PROPERTY_NAMES;
use crate::input::spec::{INTEGER, InputSpec, Kind, Property, Relation, Test};

const VERBS: [&str; 9] =
    ["is", "are", "has", "have", "consists", "consist", "contains", "form", "forms"];

/// Words that add nothing to a sentence's meaning.
const FILLERS: &str = "a all also an and are both by case cases character characters composed \
    consisting consists contains different directed each edges either element elements english every \
    exactly given graph guaranteed in inclusive input is it its latin letter letters made number \
    numbers of only or order pair pairs pairwise sequence test that the undirected value values with";

/// Other wordings of properties. Longer ones come first.
const SYNONYMS: &[(&str, &[Property])] = &[
    ("strictly increasing", &[Property::Sorted, Property::Distinct]),
    ("strictly decreasing", &[Property::NonIncreasing, Property::Distinct]),
    ("increasing", &[Property::Sorted, Property::Distinct]),
    ("decreasing", &[Property::NonIncreasing, Property::Distinct]),
    ("non-decreasing", &[Property::Sorted]),
    ("ascending", &[Property::Sorted]),
    ("different", &[Property::Distinct]),
    ("unique", &[Property::Distinct]),
    ("dag", &[Property::Acyclic]),
    ("no self-loops or multiple edges", &[Property::Simple]),
    ("no self-loops or multi-edges", &[Property::Simple]),
];

const LETTER_SETS: [(&str, &str); 6] = [
    ("lowercase", "a-z"),
    ("lower case", "a-z"),
    ("uppercase", "A-Z"),
    ("upper case", "A-Z"),
    ("digits", "0-9"),
    ("digit", "0-9"),
];

fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler.eq_ignore_ascii_case(word))
}

/// The subject and the rest, from its verb on, if the line is a sentence.
pub fn split(line: Piece) -> Option<(Piece, Piece)> {
    let starting = |verbs: &[&str]| {
        let is_verb =
            |at: &usize| verbs.contains(&line.text[at + 1..].split(' ').next().unwrap_or(""));
        line.text
            .match_indices(' ')
            .map(|(at, _)| at)
            .rfind(|at| is_verb(at) && !verbs_before(line, *at))
    };
    let at = starting(&VERBS).or_else(|| starting(&["in"]))?;
    // Neither `checksum is even` nor `sum is even` adds anything up.
    let is_sum = line.text.to_ascii_lowercase().match_indices("sum ").any(|(start, _)| {
        !line.text[..start].ends_with(char::is_alphabetic) && start + "sum".len() != at
    });
    let subject = line.slice(0, at);
    (!subject.text.contains(['<', '>', '=']) && !is_sum).then(|| (subject, line.from(at + 1)))
}

/// Whether a verb comes before `end`, other than that of `It is guaranteed that`.
fn verbs_before(line: Piece, end: usize) -> bool {
    let start = line.text[..end].find("guaranteed that").unwrap_or(0);
    line.slice(start, end).words().skip(1).any(|word| VERBS.contains(&word.text))
}

pub struct Sentence<'s> {
    spec: &'s mut InputSpec,
    names: &'s Names,
    subjects: Vec<Id>,
    /// It speaks of a string's letters, as `S_i is A or B` does.
    of_letters: bool,
    of_length: bool,
    letters: Vec<u8>,
    options: Vec<String>,
    tests: Vec<Test>,
}

pub fn tests(
    subject: Piece,
    predicate: Piece,
    spec: &mut InputSpec,
    names: &Names,
) -> Result<Vec<Test>, Mistake> {
    let (subjects, letters, options, tests) = Default::default();
    // A value may itself be called `length`.
    let speaks_of = |noun: &str| {
        let mut words = subject.text.split(|letter: char| !letter.is_alphanumeric());
        words.any(|word| word.starts_with(noun) && names.find(word, "").is_none())
            || subject.text.contains(&format!("{noun} of "))
    };
    let of_letters = predicate.text.contains("consist") || speaks_of("character");
    let of_length = speaks_of("length") || subject.text.contains('|');
    let mut sentence =
        Sentence { spec, names, subjects, of_letters, of_length, letters, options, tests };
    sentence.subject(subject)?;
    let is_list = [" or ", " of ", "either "].iter().any(|word| predicate.text.contains(word));
    let counts_letters =
        ["has", "have", "contains"].iter().any(|verb| predicate.text.starts_with(verb));
    let mut rest = predicate.from(run(predicate.text, char::is_alphabetic));
    let mut says_something = false;
    loop {
        rest = rest.from(run(rest.text, |letter| " ,".contains(letter)));
        if rest.text.is_empty() {
            break;
        }
        let word = rest.text.split(' ').next().unwrap_or("");
        let bare = word.trim_matches(['(', ')', ',', '.']);
        let is_option = is_list
            && bare.len() == 1
            && !rest.text[1..].trim_start().starts_with(|c: char| c.is_alphabetic() && c != 'o');
        let length = match sentence.phrase(rest, counts_letters)? {
            Some(length) => length,
            None if is_filler(bare) && !is_option => {
                rest = rest.from(word.len());
                continue;
            }
            None => sentence.option(rest, is_list)?,
        };
        says_something = true;
        rest = rest.from(length);
        rest = rest.from(usize::from(rest.text == "."));
    }
    if !says_something {
        return Err(predicate.mistake("this says nothing that can be checked"));
    }
    sentence.finish(predicate)
}

impl Sentence<'_> {
    fn subject(&mut self, subject: Piece) -> Result<(), Mistake> {
        let mut rest = subject;
        loop {
            rest =
                rest.from(run(rest.text, |letter| " ,()|".contains(letter) || letter == ELLIPSIS));
            let word = &rest.text[..run(rest.text, char::is_alphanumeric)];
            if rest.text.is_empty() {
                return Ok(());
            }
            let mut operands = Vec::new();
            let parsed = expression::parse_start(rest.text, self.names, &mut operands, false);
            let is_name =
                self.names.find(word, "").is_some() || rest.text[word.len()..].starts_with('_');
            let length = match (parsed, &operands[..]) {
                _ if !is_name
                    && (is_filler(word)
                        || ["string", "strings", "length", "grid", "array", "tree"]
                            .contains(&word)) =>
                {
                    word.len()
                }
                (Ok((Expr::Var(_), length)), [Operand::Term(term)]) => {
                    for &id in &term.candidates {
                        let depth =
                            if term.index.is_empty() { 0 } else { subscripts(&term.index).len() };
                        self.of_letters |= depth > self.spec.subscripts(id).len();
                        if !self.subjects.contains(&id) {
                            self.subjects.push(id);
                        }
                    }
                    length
                }
                (Err((at, cause)), _) => return Err(rest.from(at).mistake(cause)),
                _ => return Err(rest.mistake("expected the name of a value")),
            };
            rest = rest.from(length);
        }
    }

    fn set_kind(&mut self, kind: Kind) {
        for &id in &self.subjects {
            let known = &mut self.spec.variables[id].kind;
            if *known == Kind::Unknown {
                *known = kind;
            }
        }
    }

    /// Reads a phrase that `rest` begins with, and gives its length.
    fn phrase(&mut self, rest: Piece, counts_letters: bool) -> Result<Option<usize>, Mistake> {
        let lower = rest.text.to_ascii_lowercase();
        let begins = |phrase: &str| {
            let after = lower.strip_prefix(phrase)?;
            (!after.starts_with(|letter: char| letter.is_alphanumeric() || letter == '-'))
                .then_some(phrase.len())
        };
        let named = PROPERTY_NAMES.iter().map(|(property, name)| {
            (name.trim_start_matches("a "), std::slice::from_ref(property))
        });
        for (phrase, properties) in SYNONYMS.iter().copied().chain(named) {
            if let Some(length) = begins(phrase) {
                for &property in properties {
                    self.property(property).map_err(|cause| rest.mistake(cause))?;
                }
                // `a permutation of 1, 2, ..., N` says no more than the bounds do.
                let is_listed = phrase == "permutation" && lower[length..].starts_with(" of ");
                return Ok(Some(if is_listed { lower.len() } else { length }));
            }
        }
        if let Some((length, class)) =
            LETTER_SETS.iter().find_map(|(phrase, class)| Some((begins(phrase)?, class)))
        {
            self.letters.extend(letters_of(class));
            return Ok(Some(length));
        }
        let kinds =
            [("integer", INTEGER), ("string", Kind::Text), ("real", Kind::Number { places: 6 })];
        for (phrase, kind) in kinds {
            if let Some(length) = begins(phrase).or_else(|| begins(&format!("{phrase}s"))) {
                self.set_kind(kind);
                return Ok(Some(length));
            }
        }
        if let Some(length) = begins("one of") {
            return Ok(Some(length));
        }
        if let Some(length) = begins("length") {
            self.of_length = true;
            let after = rest.from(length).trim();
            let is_range = ["between", "from", "at most", "is "]
                .iter()
                .any(|word| after.text.starts_with(word));
            let more =
                if is_range { 0 } else { self.bound(rest.from(length), Relation::Equal, true)? };
            return Ok(Some(length + more));
        }
        if let Some(length) = begins("at most") {
            return Ok(Some(length + self.bound(rest.from(length), Relation::AtMost, true)?));
        }
        for (opener, middle, closer) in
            [("between", " and", ""), ("from", " to", ""), ("[", ",", "]")]
        {
            if (opener == "[" && rest.text.starts_with('[') && rest.text.contains(", "))
                || (opener != "[" && begins(opener).is_some())
            {
                let mut end =
                    opener.len() + self.bound(rest.from(opener.len()), Relation::AtMost, false)?;
                for (word, is_last) in [(middle, false), (closer, true)] {
                    if !rest.text[end..].starts_with(word) {
                        return Err(rest.from(end).mistake(format!("expected `{}`", word.trim())));
                    }
                    end += word.len();
                    end += if is_last {
                        0
                    } else {
                        self.bound(rest.from(end), Relation::AtMost, true)?
                    };
                }
                return Ok(Some(end));
            }
        }
        if rest.text.starts_with('[') {
            let length = class_length(rest.text)
                .filter(|&length| length > 2 && rest.text[..length].is_ascii());
            let length = length.ok_or_else(|| rest.mistake("expected ASCII letters and a `]`"))?;
            self.letters.extend(letters_of(&rest.text[1..length - 1]));
            return Ok(Some(length));
        }
        if rest.text.starts_with('{') {
            return self.set(rest).map(Some);
        }
        if counts_letters { self.counted(rest) } else { Ok(None) }
    }

    /// Reads `{1, 2}` or `{"Yes", "No"}`.
    fn set(&mut self, rest: Piece) -> Result<usize, Mistake> {
        let mut end = 1;
        loop {
            end += run(&rest.text[end..], |letter| " ,".contains(letter));
            let next = &rest.text[end..];
            match (quoted_length(next), run(next, |letter| !" ,}".contains(letter))) {
                (Some(length), _) => {
                    self.options.push(format!("\"{}", &next[1..length - 1]));
                    end += length;
                }
                (_, 0) if next.is_empty() || self.options.is_empty() => {
                    return Err(rest.from(end).mistake("expected values and a `}`"));
                }
                (_, 0) => return Ok(end + 1),
                _ if next.starts_with(ELLIPSIS) => {
                    return Err(rest.from(end).mistake("write a range as `1 <= x <= N`"));
                }
                (_, length) => {
                    self.options.push(next[..length].into());
                    end += length;
                }
            }
        }
    }

    /// Reads `one S` or `2 decimal places`.
    fn counted(&mut self, rest: Piece) -> Result<Option<usize>, Mistake> {
        let Some((count, after)) = rest.text.split_once(' ') else { return Ok(None) };
        let spelled = ["no", "one", "two", "three"].iter().position(|word| *word == count);
        let Some(times) = spelled.or(count.parse().ok()) else { return Ok(None) };
        let start = count.len() + 1;
        if after.starts_with("decimal place") {
            if times > MAX_PLACES as usize {
                return Err(rest.mistake(format!("a number may have {MAX_PLACES} decimal places")));
            }
            let kind = Kind::Number { places: times as u32 };
            self.subjects.iter().for_each(|&id| self.spec.variables[id].kind = kind);
            return Ok(Some(rest.text.len()));
        }
        let (letter, length) = match (quoted_length(after), after.as_bytes()) {
            (Some(3), [_, letter, ..]) => (*letter, 3),
            (_, [letter] | [letter, b' ' | b',' | b'.', ..]) => (*letter, 1),
            _ => return Err(rest.from(start).mistake("expected one letter")),
        };
        self.set_kind(Kind::Text);
        self.tests.extend(self.subjects.iter().map(|&id| Test::Has(id, letter, times)));
        Ok(Some(start + length))
    }

    /// Reads an expression that bounds the subjects, and gives its length.
    fn bound(&mut self, rest: Piece, relation: Relation, is_upper: bool) -> Result<usize, Mistake> {
        let mut operands = Vec::new();
        let (bound, length) = expression::parse_start(rest.text, self.names, &mut operands, false)
            .map_err(|(at, cause)| rest.from(at).mistake(cause))?;
        if self.of_length {
            self.set_kind(Kind::Text);
        }
        for &id in &self.subjects {
            let at = operands.len();
            operands.push(Operand::Term(super::names::Term {
                candidates: vec![id],
                index: String::new(),
            }));
            let subject = if self.of_length { Expr::length(at) } else { Expr::Var(at) };
            let sides = if is_upper { [&subject, &bound] } else { [&bound, &subject] };
            let comparison = Comparison { sides, relation, operands: &operands, whole_rows: false };
            self.tests.extend(
                comparison.tests(self.spec, self.names).map_err(|cause| rest.mistake(cause))?,
            );
        }
        Ok(length)
    }

    /// Reads one of the values in `c is # or .`. A quoted one is marked by keeping its first quote.
    fn option(&mut self, rest: Piece, is_list: bool) -> Result<usize, Mistake> {
        if let Some(length) = quoted_length(rest.text) {
            self.options.push(format!("\"{}", &rest.text[1..length - 1]));
            return Ok(length);
        }
        let word = rest.text.split(' ').next().unwrap_or("");
        let bare = word.strip_suffix([',', '.']).filter(|bare| !bare.is_empty()).unwrap_or(word);
        let is_prose = bare.len() > 1 && bare.starts_with(|letter: char| letter.is_lowercase());
        if is_prose || !(is_list || bare.parse::<i64>().is_ok()) {
            return Err(rest.mistake(format!(
                "`{bare}` is not a property that is known; put it in quotes if it is a value"
            )));
        }
        self.options.push(bare.into());
        Ok(word.len())
    }

    fn property(&mut self, property: Property) -> Result<(), String> {
        let spec = &*self.spec;
        if self.subjects.is_empty() && property.is_of_graph() {
            // "The graph" is the first list of pairs.
            let is_edge = |&id: &Id| {
                spec.row_of(id).is_some_and(|row| {
                    row + 1 == id
                        && spec.inside(row).len() > 1
                        && spec.is_value(id)
                        && spec.is_value(id + 1)
                })
            };
            self.subjects.extend(spec.ids().find(is_edge).into_iter().flat_map(|id| [id, id + 1]));
        }
        let subjects = self.subjects.clone();
        let rows: Vec<Option<Id>> = subjects.iter().map(|&id| spec.row_of(id)).collect();
        let is_one_row = rows
            .first()
            .is_some_and(|&row| row.is_some() && rows.iter().all(|&other| other == row));
        let each = subjects.iter().map(|&id| Test::Is(vec![id], property));
        match property {
            _ if subjects.is_empty() => return Err("say which values this is about".into()),
            _ if property.is_of_one_value() => self.tests.extend(each),
            _ if property.is_of_graph() && !(is_one_row && subjects.len() == 2) => {
                return Err(
                    "a graph is two names from the same lines, as in `u v is a tree`".into()
                );
            }
            _ if property.is_of_graph() || (property == Property::Distinct && is_one_row) => {
                self.tests.push(Test::Is(subjects, property));
            }
            _ if property.is_of_matrix()
                && subjects.iter().any(|&id| spec.matrix_of(id).is_none()) =>
            {
                return Err("only a matrix can be that".into());
            }
            _ if rows.iter().all(Option::is_some) => self.tests.extend(each),
            Property::Distinct
                if subjects.len() > 1
                    && subjects.iter().all(|&id| spec.scope(id) == spec.scope(subjects[0])) =>
            {
                for (at, &id) in subjects.iter().enumerate() {
                    let unequal = |&other: &Id| {
                        Test::Compare(Expr::Var(other), Relation::Unequal, Expr::Var(id))
                    };
                    self.tests.extend(subjects[..at].iter().map(unequal));
                }
            }
            _ => return Err("only a row can be that".into()),
        }
        match property {
            Property::Balanced | Property::Numeral => self.set_kind(Kind::Text),
            Property::Distinct | Property::Sorted | Property::NonIncreasing => {}
            _ => self.set_kind(INTEGER),
        }
        Ok(())
    }

    fn finish(mut self, place: Piece) -> Result<Vec<Test>, Mistake> {
        if self.options.is_empty() && self.letters.is_empty() {
            return Ok(self.tests);
        }
        if self.subjects.is_empty() {
            return Err(place.mistake("say which values this is about"));
        }
        let numbers: Option<Vec<i128>> =
            self.options.iter().map(|word| word.parse::<i64>().ok().map(i128::from)).collect();
        let words: Vec<String> = self
            .options
            .iter()
            .map(|word| {
                word.strip_prefix('"').filter(|rest| !rest.is_empty()).unwrap_or(word).into()
            })
            .collect();
        let are_letters = words.iter().all(|word| word.len() == 1);
        if !self.letters.is_empty() && !are_letters {
            return Err(place.mistake("this mixes letters with longer words"));
        }
        let names_letters = self.of_letters || !self.letters.is_empty();
        self.letters.extend(words.iter().flat_map(|word| word.bytes()));
        self.letters.sort_unstable();
        self.letters.dedup();
        for id in self.subjects {
            let kind = &mut self.spec.variables[id].kind;
            let (test, settled) = match &numbers {
                _ if are_letters && (names_letters || *kind == Kind::Text) => {
                    (Test::Alphabet(id, self.letters.clone()), Kind::Text)
                }
                Some(numbers) => (Test::Among(id, numbers.clone()), INTEGER),
                None => (Test::Words(id, words.clone()), Kind::Text),
            };
            if *kind == Kind::Unknown {
                *kind = settled;
            }
            self.tests.push(test);
        }
        Ok(self.tests)
    }
}

/// The letters of a class such as `a-z#`, with `\-` and `\x20` as escapes. Spaces are left out.
fn letters_of(class: &str) -> Vec<u8> {
    let (mut letters, mut rest) = (Vec::new(), class.as_bytes());
    loop {
        let hex = rest
            .get(2..4)
            .and_then(|digits| u8::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok());
        rest = match (rest, hex) {
            (&[b'\\', b'x', _, _, ref after @ ..], Some(letter))
            | (&[b'\\', letter, ref after @ ..], _) => {
                letters.push(letter);
                after
            }
            ([first, b'-', last, after @ ..], _) if first <= last => {
                letters.extend(*first..=*last);
                after
            }
            ([letter, after @ ..], _) => {
                letters.push(*letter);
                after
            }
            ([], _) => break,
        };
    }
    letters.retain(|letter| !crate::model::text::is_space(*letter));
    letters
}
