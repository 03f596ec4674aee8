//! Turns folded lines into a spec's variables and nodes.

use super::expression::{Operand, Operands};
use super::names::{Names, plain};
use crate::input::Mistake;
use crate::input::expr::{Expr, Id};
use crate::input::spec::{INTEGER, InputSpec, Kind, Node, Origin, Relation, Repeat, Test, Until};
use crate::statement::grammar::{is_heading, is_prose, subscript};
use crate::statement::tree::{Block, Entry, Item, Layout, Part, Place, Row, Word};

const MAX_VARIABLES: usize = 500;
const MAX_NESTING: usize = 12;

pub struct Builder<'p> {
    pub spec: InputSpec,
    pub names: Names,
    /// How many rows of one name have been built.
    pub rows: usize,
    /// The one of those to read with spaces if it is written without, and the reverse.
    respaced: Option<usize>,
    parts: &'p [Part],
    used: Vec<bool>,
    /// The repeats and choices that are open, each with the kind that is being built.
    scopes: Vec<(Id, usize)>,
    nesting: usize,
}

impl<'p> Builder<'p> {
    pub fn build(
        Layout { main, parts, is_guessed }: &'p Layout,
        respaced: Option<usize>,
    ) -> Result<Self, Mistake> {
        let (spec, names, scopes) = Default::default();
        let used = vec![false; parts.len()];
        let mut builder = Self { spec, names, rows: 0, respaced, parts, used, scopes, nesting: 0 };
        builder.spec.layout = builder.entries(main)?;
        builder.spec.inferred = *is_guessed;
        if !builder.spec.ids().any(|id| builder.spec.is_value(id)) {
            let cause = "there is no layout, such as `N` or `A_1 ... A_N`";
            return Err(Place { line: 1, column: 1 }.mistake(cause));
        }
        match parts.iter().zip(&builder.used).find(|(_, used)| !**used) {
            Some((part, _)) => {
                Err(part.place.mistake(format!("the layout never uses `{}`", part.name)))
            }
            None => Ok(builder),
        }
    }

    fn add(&mut self, name: &str, kind: Kind, place: Place) -> Result<Id, Mistake> {
        if self.spec.variables.len() >= MAX_VARIABLES {
            return Err(
                place.mistake(format!("a layout may have {MAX_VARIABLES} names and ranges"))
            );
        }
        let (scope, branch) =
            self.scopes.last().map_or((None, 0), |&(id, branch)| (Some(id), branch));
        Ok(self.spec.add(name, kind, scope, branch))
    }

    fn value(&mut self, word: &Word, kind: Kind) -> Result<Id, Mistake> {
        let full = format!("{}{}", word.name, plain(&word.index));
        // The name that is printed has its letters before its digits, so that it is read as one word.
        let letters = full.chars().filter(|letter| letter.is_alphabetic());
        let digits = full.chars().filter(char::is_ascii_digit);
        let mut unique: String =
            letters.chain(digits).chain(full.chars().filter(|&mark| mark == '\'')).collect();
        let is_part = |name: &str| {
            let letters = name.trim_end_matches(|last: char| last.is_ascii_digit());
            self.parts.iter().any(|part| part.name.eq_ignore_ascii_case(letters))
        };
        while is_prose(&unique)
            || is_heading(&unique)
            || is_part(&unique)
            || self.spec.variables.iter().any(|variable| variable.name == unique)
        {
            unique.push('\'');
        }
        let id = self.add(&unique, kind, word.place)?;
        self.names.add(word, id, self.spec.row_of(id).is_some());
        Ok(id)
    }

    /// The part that a line consists of, and whether it is written `name ...`.
    fn part_in(&self, entry: &Entry) -> Option<(usize, bool)> {
        let Entry::Line(items) = entry else { return None };
        let (word, is_open) = match &items[..] {
            [Item::Word(word)] => (word, false),
            [Item::Row(Row { words, to: None, .. })] => (&words[0], true),
            _ => return None,
        };
        let at = self.parts.iter().position(|part| part.name.eq_ignore_ascii_case(&word.name))?;
        Some((at, is_open))
    }

    fn entries(&mut self, mut entries: &[Entry]) -> Result<Vec<Node>, Mistake> {
        let mut nodes = Vec::new();
        while let [entry, rest @ ..] = entries {
            entries = rest;
            match (entry, self.part_in(entry)) {
                (_, Some((part, false))) => {
                    nodes.extend(self.part(part)?);
                    if matches!(
                        nodes.last(),
                        Some(Node::Repeat(Repeat { until: Until::InputEnd, .. }))
                    ) && !rest.is_empty()
                    {
                        let Part { name, place, .. } = &self.parts[part];
                        return Err(place.mistake(format!(
                            "`{name}` goes on to the end of the input, so it must come last"
                        )));
                    }
                }
                (Entry::Line(items), Some((part, true))) => {
                    let (name, place) = (&self.parts[part].name, self.parts[part].place);
                    let until = match (rest.first().map(closing_line), &items[0]) {
                        (Some(Some(words)), _) => Until::Line(words),
                        (Some(None), Item::Row(row)) => {
                            let cause = format!(
                                "`{name} ...` must come last, or before a closing line such as `0 0`"
                            );
                            return Err(row.words[0].place.mistake(cause));
                        }
                        _ => Until::InputEnd,
                    };
                    entries = rest.get(1..).unwrap_or_default();
                    nodes.push(self.repeat(name, Expr::Number(1), until, place, |builder| {
                        builder.part(part)
                    })?);
                }
                (Entry::Line(items), _) => {
                    if let Some(Item::Row(row)) = items.iter().rev().skip(1).find(|item| {
                        matches!(item, Item::Row(Row { to: None, is_joined: false, .. }))
                    }) {
                        return Err(row.words[0]
                            .place
                            .mistake("a row with no count must end its line"));
                    }
                    for item in items {
                        nodes.push(self.item(item)?);
                    }
                    nodes.push(Node::Newline);
                }
                (Entry::Block(block), _) => nodes.push(self.block(block)?),
                (Entry::Dots(_), _) => {}
            }
        }
        Ok(nodes)
    }

    fn part(&mut self, at: usize) -> Result<Vec<Node>, Mistake> {
        let part = &self.parts[at];
        (self.used[at], self.nesting) = (true, self.nesting + 1);
        if self.nesting > MAX_NESTING {
            let cause =
                format!("`{}` holds itself, or parts nest over {MAX_NESTING} deep", part.name);
            return Err(part.place.mistake(cause));
        }
        // A part of nothing but other parts adds no variable, so it must be counted here.
        let before = self.spec.variables.len();
        let nodes = if let [only] = &part.kinds[..] {
            self.entries(only)?
        } else {
            let id = self.add(&part.name, Kind::Choice, part.place)?;
            let mut kinds = Vec::new();
            for (branch, kind) in part.kinds.iter().enumerate() {
                self.scopes.push((id, branch));
                kinds.push(self.entries(kind)?);
                self.scopes.pop();
            }
            self.spec.close(id);
            vec![Node::Choice(id, kinds)]
        };
        if self.spec.variables.len() == before {
            return Err(part.place.mistake(format!("`{}` has no values in it", part.name)));
        }
        self.nesting -= 1;
        Ok(nodes)
    }

    fn block(&mut self, block: &Block) -> Result<Node, Mistake> {
        let (first, until) =
            self.range(&block.from, block.to.as_deref(), Until::InputEnd, block.place)?;
        let name = match &block.body[..] {
            [only] => self.part_in(only).map_or("", |(part, _)| &self.parts[part].name),
            _ => "",
        };
        self.repeat(name, first, until, block.place, |builder| builder.entries(&block.body))
    }

    fn repeat(
        &mut self,
        name: &str,
        first: Expr,
        until: Until,
        place: Place,
        body: impl FnOnce(&mut Self) -> Result<Vec<Node>, Mistake>,
    ) -> Result<Node, Mistake> {
        if self.scopes.len() >= MAX_NESTING {
            return Err(place.mistake(format!("ranges may nest {MAX_NESTING} deep")));
        }
        let is_repeat = |&(id, _): &(Id, usize)| self.spec.kind(id) == Kind::Repeat;
        if until == Until::InputEnd && self.scopes.iter().any(is_repeat) {
            return Err(place.mistake("this goes on to the end of the input, so it can't repeat"));
        }
        let id = self.add(name, Kind::Repeat, place)?;
        self.scopes.push((id, 0));
        let body = body(self)?;
        self.scopes.pop();
        self.spec.close(id);
        Ok(Node::Repeat(Repeat { id, first, until, body }))
    }

    fn item(&mut self, item: &Item) -> Result<Node, Mistake> {
        let row = match item {
            Item::Word(word) => return self.value(word, Kind::Unknown).map(Node::Value),
            Item::Literal(word) => return Ok(Node::Literal(word.clone())),
            Item::Glue(mark) => return Ok(Node::Glue(*mark)),
            Item::Row(row) => row,
        };
        let (word, mut is_joined) = (&row.words[0], row.is_joined);
        if row.words.len() == 1 {
            is_joined ^= self.respaced == Some(self.rows);
            self.rows += 1;
        }
        let range = self.range(&row.from, row.to.as_deref(), Until::LineEnd, word.place);
        if is_joined {
            let id = self.value(word, Kind::Text)?;
            // In `c_1c_2...c_N` with no `N` before it, `N` is just the length.
            match (range, &row.to) {
                (Ok((first, Until::Index(last))), _) => {
                    let length = last.minus(first).plus(1);
                    self.spec.add_rule(
                        Test::Compare(Expr::length(id), Relation::Equal, length),
                        Origin::Declared,
                    );
                }
                (Err(mistake), _) if id > 0 => return Err(mistake),
                _ => {}
            }
            return Ok(Node::Value(id));
        }
        let (first, until) = range?;
        self.repeat("", first, until, word.place, |builder| {
            row.words
                .iter()
                .map(|word| builder.value(word, Kind::Unknown).map(Node::Value))
                .collect()
        })
    }

    fn range(
        &mut self,
        from: &str,
        to: Option<&str>,
        open: Until,
        place: Place,
    ) -> Result<(Expr, Until), Mistake> {
        let first = self.index(from, place)?;
        Ok((first, to.map(|to| self.index(to, place)).transpose()?.map_or(open, Until::Index)))
    }

    /// An end of a range, which may use the values before it.
    fn index(&mut self, text: &str, place: Place) -> Result<Expr, Mistake> {
        let mistake = |cause| place.mistake(format!("in the subscript `{text}`: {cause}"));
        let mut operands = Operands::new(&self.names);
        let expr = operands
            .expr(&subscript(text).map_err(mistake)?)
            .map_err(|found| mistake(found.cause))?;
        let operands = operands.all;
        if expr.any(|part| matches!(part, Expr::Decimal(..))) {
            return Err(mistake("it must be a whole number".into()));
        }
        let is_open = |id: &Id| {
            let variable = &self.spec.variables[*id];
            variable.scope.is_none_or(|scope| self.scopes.contains(&(scope, variable.branch)))
        };
        let resolve = |operand: &Operand| match operand {
            Operand::Term(term) => term.candidates.iter().copied().rfind(is_open),
            Operand::Index(_) => {
                self.scopes.last().map(|scope| scope.0).filter(|&id| self.spec.is_indexed(id))
            }
        };
        let ids: Option<Vec<Id>> = operands.iter().map(resolve).collect();
        let ids = ids.ok_or_else(|| mistake("it has no single value here".into()))?;
        let expr = expr.renumbered(&ids);
        for &id in &ids {
            let is_length = expr.any(|part| *part == Expr::length(id));
            match self.spec.kind(id) {
                Kind::Unknown => {
                    self.spec.variables[id].kind = if is_length { Kind::Text } else { INTEGER }
                }
                Kind::Text if !is_length => {
                    return Err(mistake("a string can't be a count".into()));
                }
                _ => {}
            }
        }
        Ok(match expr {
            // Adding nothing merges the constants, so that equal counts look alike.
            Expr::Binary(..) => expr.plus(0),
            _ => expr,
        })
    }
}

fn closing_line(entry: &Entry) -> Option<Vec<String>> {
    let Entry::Line(items) = entry else { return None };
    items
        .iter()
        .map(|item| if let Item::Literal(word) = item { Some(word.clone()) } else { None })
        .collect()
}
