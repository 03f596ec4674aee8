//! An input as values: one column for each variable of its spec.

use std::convert::Infallible;
use std::io::Write;
use std::ops::Range;

use super::env::Env;
use super::expr::{Id, format_fixed};
use super::spec::{Gap, InputSpec, Kind, Node, Repeat, Until};

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// In reading order: a number's values, a repeat's counts, or the kinds that a choice took.
    pub numbers: Vec<Vec<i128>>,
    pub texts: Vec<Vec<Vec<u8>>>,
}

impl Document {
    pub fn new(spec: &InputSpec) -> Self {
        let columns = spec.variables.len();
        Self { numbers: vec![Vec::new(); columns], texts: vec![Vec::new(); columns] }
    }

    pub fn len(&self, id: Id) -> usize {
        self.numbers[id].len() + self.texts[id].len()
    }

    /// A number, or a string's length.
    pub fn value(&self, id: Id, at: usize) -> i128 {
        self.texts[id].get(at).map_or_else(|| self.numbers[id][at], |text| text.len() as i128)
    }

    /// Notes the lengths of some columns in `marks`, to `rewind` to.
    pub fn mark(&self, ids: Range<Id>, marks: &mut Vec<usize>) {
        marks.clear();
        marks.extend(ids.map(|id| self.len(id)));
    }

    pub fn rewind(&mut self, ids: Range<Id>, marks: &[usize]) {
        for (id, &length) in ids.zip(marks) {
            self.numbers[id].truncate(length);
            self.texts[id].truncate(length);
        }
    }

    /// Goes through the document in reading order, until `visit` gives an error.
    pub fn walk<E>(
        &self,
        spec: &InputSpec,
        mut visit: impl FnMut(Event, &Env) -> Result<(), E>,
    ) -> Result<(), E> {
        let cursors = vec![0; spec.variables.len()];
        Walk { spec, document: self, env: Env::new(spec), cursors }.nodes(&spec.layout, &mut visit)
    }

    pub fn for_each(&self, spec: &InputSpec, mut visit: impl FnMut(Event, &Env)) {
        let Ok(()) = self.walk::<Infallible>(spec, |event, env| {
            visit(event, env);
            Ok(())
        });
    }

    pub fn write(&self, spec: &InputSpec) -> Vec<u8> {
        let (mut out, mut needs_space) = (Vec::new(), false);
        let (mut gaps, mut is_closed) = (Gaps::default(), false);
        self.for_each(spec, |event, _| {
            if !spec.spacing.0.is_empty()
                && let Some((gap, _)) = gaps.step(event)
            {
                add_blank_lines(spec, gap, &mut out);
            }
            let is_word = matches!(event, Event::Value(..) | Event::Mark(Node::Literal(_)));
            if is_word && std::mem::replace(&mut needs_space, true) {
                out.push(b' ');
            }
            match event {
                Event::Value(id, at) => match spec.kind(id) {
                    Kind::Number { places } => write_number(&mut out, self.numbers[id][at], places),
                    _ => out.extend(&self.texts[id][at]),
                },
                Event::Mark(Node::Literal(word)) => out.extend(word.bytes()),
                Event::Mark(mark) => {
                    out.push(if let Node::Glue(byte) = mark { *byte } else { b'\n' });
                    needs_space = false;
                }
                Event::End(Repeat { until: Until::Line(words), id, .. }, _) => {
                    is_closed = spec.inside(*id).end == spec.variables.len();
                    if is_closed && spec.scope(*id).is_none() {
                        add_blank_lines(spec, gaps.last(), &mut out);
                    }
                    out.extend(words.join(" ").bytes().chain([b'\n']));
                }
                Event::Begin(..) | Event::End(..) => {}
            }
        });
        if !is_closed {
            add_blank_lines(spec, gaps.last(), &mut out);
        }
        out
    }
}

/// They go before the last line of `text`, which has just been begun.
fn add_blank_lines(spec: &InputSpec, gap: Gap, text: &mut Vec<u8>) {
    if let Some(&blank) = spec.spacing.0.get(&gap) {
        let start = memchr::memrchr(b'\n', text).map_or(0, |at| at + 1);
        text.splice(start..start, std::iter::repeat_n(b'\n', blank));
    }
}

fn write_number(out: &mut Vec<u8>, value: i128, places: u32) {
    // Writing to a `Vec` can't fail. An `i64` is several times faster to write than an `i128`.
    let _ = match i64::try_from(value) {
        Ok(small) if places == 0 => write!(out, "{small}"),
        _ => out.write_all(format_fixed(value, places).as_bytes()),
    };
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A variable, and the place of this value in its column.
    Value(Id, usize),
    /// A literal, a glue or a line end.
    Mark(&'a Node),
    /// A repeat, and the place of its count in its column.
    Begin(&'a Repeat, usize),
    End(&'a Repeat, Spans<'a>),
}

/// The part of each column that one whole repeat covers.
#[derive(Clone, Copy)]
pub struct Spans<'a> {
    first: Id,
    starts: &'a [usize],
    ends: &'a [usize],
}

impl Spans<'_> {
    pub fn of(&self, id: Id) -> Range<usize> {
        self.starts[id - self.first]..self.ends[id]
    }
}

/// Follows a walk through a document, to tell which gap comes before each value.
#[derive(Default)]
pub struct Gaps {
    last: Option<Id>,
    ended: usize,
    pub line_ends: usize,
}

impl Gaps {
    /// For a value that is its line's first: the gap before it, and the layout's line ends there.
    pub fn step(&mut self, event: Event) -> Option<(Gap, usize)> {
        match event {
            Event::Value(id, _) => {
                let Self { last, ended, line_ends } = std::mem::take(self);
                self.last = Some(id);
                return (line_ends > 0 || last.is_none())
                    .then_some(((last, Some(id), ended), line_ends));
            }
            Event::Mark(Node::Newline) => self.line_ends += 1,
            Event::End(..) => self.ended += 1,
            _ => {}
        }
        None
    }

    /// The gap after the last value, which comes before any closing line.
    pub fn last(&self) -> Gap {
        (self.last, None, 0)
    }
}

struct Walk<'a> {
    spec: &'a InputSpec,
    document: &'a Document,
    env: Env,
    cursors: Vec<usize>,
}

impl Walk<'_> {
    fn next(&mut self, id: Id) -> usize {
        self.cursors[id] += 1;
        self.cursors[id] - 1
    }

    fn nodes<E>(
        &mut self,
        nodes: &[Node],
        visit: &mut impl FnMut(Event, &Env) -> Result<(), E>,
    ) -> Result<(), E> {
        for node in nodes {
            match node {
                Node::Value(id) => {
                    let at = self.next(*id);
                    self.env.set(*id, self.document.value(*id, at));
                    visit(Event::Value(*id, at), &self.env)?;
                }
                Node::Choice(id, kinds) => {
                    let at = self.next(*id);
                    self.nodes(&kinds[self.document.numbers[*id][at] as usize], visit)?;
                }
                Node::Repeat(repeat) => {
                    let (at, inside) = (self.next(repeat.id), self.spec.inside(repeat.id));
                    let first = self.env.begin(self.spec, repeat);
                    visit(Event::Begin(repeat, at), &self.env)?;
                    let starts = self.cursors[inside.clone()].to_vec();
                    for round in 0..self.document.numbers[repeat.id][at] {
                        self.env.set(repeat.id, first + round);
                        self.nodes(&repeat.body, visit)?;
                    }
                    let spans = Spans { first: inside.start, starts: &starts, ends: &self.cursors };
                    visit(Event::End(repeat, spans), &self.env)?;
                }
                mark => visit(Event::Mark(mark), &self.env)?,
            }
        }
        Ok(())
    }
}
