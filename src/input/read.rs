//! Reads an input by a spec's layout. The rules are left to `validate`.

use super::document::Document;
use super::env::Env;
use super::error::Mistake;
use super::expr::{Id, MAX_VALUE, parse_fixed};
use super::spec::{InputSpec, Kind, Node, Repeat, Until};
use crate::model::text::{brief, is_space};

pub struct Reading {
    pub document: Document,
    /// Where each value, repeat and choice begins in the text.
    pub offsets: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Lines must end where the layout says. Blank lines are skipped.
    Lines,
    /// The same, but a blank line can be an empty string.
    EmptyStrings,
    /// A line end is like any other space, as it is to most solvers.
    Words,
}

/// A mistake is reported as it looks when lines count, which gives the nearest place.
pub fn read(spec: &InputSpec, input: &[u8]) -> Result<Reading, Mistake> {
    read_as(spec, input, Mode::Lines).or_else(|(offset, cause)| {
        read_as(spec, input, Mode::EmptyStrings)
            .or_else(|_| read_as(spec, input, Mode::Words))
            .map_err(|_| Mistake::at(input, offset, cause))
    })
}

/// Whether an input has the layout's very lines, and not just its values.
pub fn has_lines(spec: &InputSpec, input: &[u8]) -> bool {
    [Mode::Lines, Mode::EmptyStrings].into_iter().any(|mode| read_as(spec, input, mode).is_ok())
}

/// An offset and a cause.
type Failure = (usize, String);

fn read_as(spec: &InputSpec, input: &[u8], mode: Mode) -> Result<Reading, Failure> {
    let mut reader = Reader {
        spec,
        input,
        mode,
        at: 0,
        in_line: false,
        steps_left: 8 * input.len() + 10_000,
        env: Env::new(spec),
        document: Document::new(spec),
        offsets: vec![Vec::new(); spec.variables.len()],
    };
    reader.nodes(&spec.layout)?;
    reader.skip(true);
    if reader.at < input.len() {
        return reader.unexpected("the end of the input");
    }
    Ok(Reading { document: reader.document, offsets: reader.offsets })
}

struct Reader<'a> {
    spec: &'a InputSpec,
    input: &'a [u8],
    mode: Mode,
    at: usize,
    /// Something has been read on this line.
    in_line: bool,
    /// Bounds the work on a layout that repeats something empty, or nests choices.
    steps_left: usize,
    env: Env,
    document: Document,
    offsets: Vec<Vec<usize>>,
}

impl<'a> Reader<'a> {
    fn skip(&mut self, line_ends: bool) {
        let is_skipped = |byte: &u8| is_space(*byte) && (line_ends || *byte != b'\n');
        while self.input.get(self.at).is_some_and(is_skipped) {
            self.at += 1;
        }
    }

    /// Goes to the next word and gives it, up to any `glue`. It is empty at an end.
    fn peek(&mut self, glue: Option<u8>) -> &'a [u8] {
        self.skip(self.mode == Mode::Words || !self.in_line);
        let rest = &self.input[self.at..];
        let ends = |at: &usize| is_space(rest[*at]) || (*at > 0 && Some(rest[*at]) == glue);
        &rest[..(0..rest.len()).find(ends).unwrap_or(rest.len())]
    }

    fn take(&mut self, length: usize) {
        self.at += length;
        self.in_line = true;
    }

    fn at_line_end(&mut self) -> bool {
        self.skip(false);
        self.input.get(self.at).is_none_or(|&byte| byte == b'\n')
    }

    fn unexpected<T>(&mut self, expected: &str) -> Result<T, Failure> {
        let found = match self.peek(None) {
            [] if self.at == self.input.len() => "the end of the input".into(),
            [] => "the end of the line".into(),
            word => format!("`{}`", brief(word, 30)),
        };
        Err((self.at, format!("expected {expected}, but found {found}")))
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Failure> {
        if self.steps_left == 0 {
            return self.unexpected("more input for so large a count");
        }
        self.steps_left -= 1;
        for (place, node) in nodes.iter().enumerate() {
            let glue =
                if let Some(Node::Glue(mark)) = nodes.get(place + 1) { Some(*mark) } else { None };
            match node {
                Node::Value(id) => self.value(*id, glue)?,
                Node::Literal(word) if self.peek(glue) == word.as_bytes() => self.take(word.len()),
                Node::Literal(word) => return self.unexpected(&format!("`{word}`")),
                Node::Glue(mark) if self.peek(None).first() == Some(mark) => self.take(1),
                Node::Glue(mark) => return self.unexpected(&format!("`{}`", *mark as char)),
                Node::Newline => self.newline()?,
                Node::Repeat(repeat) => self.repeat(repeat)?,
                Node::Choice(id, kinds) => self.choice(*id, kinds)?,
            }
        }
        Ok(())
    }

    fn newline(&mut self) -> Result<(), Failure> {
        if self.at_line_end() {
            self.at = (self.at + 1).min(self.input.len());
        } else if self.in_line && self.mode != Mode::Words {
            return self.unexpected("the end of the line");
        }
        self.in_line = false;
        Ok(())
    }

    fn value(&mut self, id: Id, glue: Option<u8>) -> Result<(), Failure> {
        let variable = &self.spec.variables[id];
        // A row of words that ends early is too short. It does not end in empty ones.
        let is_in_row = |row: Id| self.in_line && self.spec.inside(row).len() == 1;
        let is_empty = self.mode == Mode::EmptyStrings
            && !self.spec.row_of(id).is_some_and(is_in_row)
            && variable.kind == Kind::Text
            && self.at_line_end()
            && self.at < self.input.len();
        let word = if is_empty { &[] } else { self.peek(glue) };
        if let Kind::Number { places } = variable.kind {
            let Some(value) = parse_number(word, places) else {
                let what = match places {
                    0 => "an integer".into(),
                    _ => format!("a number with up to {places} decimal places"),
                };
                return self.unexpected(&format!("{}, {what}", variable.name));
            };
            self.env.set(id, value);
            self.document.numbers[id].push(value);
        } else if word.is_empty() && !is_empty {
            return self.unexpected(&variable.name);
        } else {
            self.env.set(id, word.len() as i128);
            self.document.texts[id].push(word.to_vec());
        }
        self.offsets[id].push(self.at);
        self.take(word.len());
        Ok(())
    }

    /// Whether an open-ended repeat stops here. A closing line is consumed.
    fn stops(&mut self, until: &Until) -> bool {
        match until {
            Until::Index(_) => false,
            Until::LineEnd => self.at_line_end(),
            Until::InputEnd => self.input[self.at..].iter().all(|&byte| is_space(byte)),
            Until::Line(words) => {
                let before = (self.at, self.in_line);
                let closes = words.iter().all(|word| {
                    let is_same = self.peek(None) == word.as_bytes();
                    self.take(if is_same { word.len() } else { 0 });
                    is_same
                }) && self.at_line_end();
                (self.at, self.in_line) = if closes { (self.at, false) } else { before };
                closes
            }
        }
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), Failure> {
        let count = match repeat.count().map(|count| count.eval(&self.env)) {
            None => i128::MAX,
            Some(Some(count @ 0..)) => count,
            Some(_) => return Err((self.at, "the count of what comes here is negative".into())),
        };
        let (start, first) = (self.at, self.env.begin(self.spec, repeat));
        let mut rounds = 0;
        while rounds < count && !self.stops(&repeat.until) {
            self.env.set(repeat.id, first + rounds);
            self.nodes(&repeat.body)?;
            rounds += 1;
        }
        self.document.numbers[repeat.id].push(rounds);
        self.offsets[repeat.id].push(start);
        Ok(())
    }

    /// Takes the first kind that fits. If none does, the one that got furthest is blamed.
    fn choice(&mut self, id: Id, kinds: &[Vec<Node>]) -> Result<(), Failure> {
        let (before, inside, mut marks) = ((self.at, self.in_line), self.spec.inside(id), vec![]);
        self.document.mark(inside.clone(), &mut marks);
        let mut failures = Vec::new();
        for (branch, kind) in kinds.iter().enumerate() {
            let Err(failure) = self.nodes(kind) else {
                self.document.numbers[id].push(branch as i128);
                self.offsets[id].push(before.0);
                return Ok(());
            };
            failures.push(failure);
            (self.at, self.in_line) = before;
            self.document.rewind(inside.clone(), &marks);
            inside.clone().zip(&marks).for_each(|(id, &mark)| self.offsets[id].truncate(mark));
        }
        self.peek(None);
        match failures.into_iter().max_by_key(|failure| failure.0) {
            Some(furthest) if furthest.0 > self.at => Err(furthest),
            _ => self.unexpected(&format!("a kind of {}", self.spec.variables[id].name)),
        }
    }
}

/// A number's digits and places, however a sample writes it: `3.50`, `.5`, `1e-5`, or with more
/// places than are kept.
pub fn parse_written(word: &[u8]) -> Option<(i128, u32)> {
    parse_fixed(word).or_else(|| {
        let is_decimal =
            word.contains(&b'.') || word.windows(2).any(|it| it.eq_ignore_ascii_case(b"e-"));
        let value: f64 = str::from_utf8(word).ok().filter(|_| is_decimal)?.parse().ok()?;
        let plain = value.to_string();
        let end = plain.find('.').map_or(plain.len(), |point| plain.len().min(point + 10));
        parse_fixed(&plain.as_bytes()[..end])
    })
}

fn parse_number(word: &[u8], places: u32) -> Option<i128> {
    let (digits, written) = parse_written(word)?;
    let value = digits.checked_mul(10_i128.pow(places.checked_sub(written)?))?;
    (value.abs() <= MAX_VALUE).then_some(value)
}
