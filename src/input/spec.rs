//! What a valid input is: a layout of variables, and rules about them.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::expr::{Expr, Id, Values};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputSpec {
    pub variables: Vec<Variable>,
    pub layout: Vec<Node>,
    pub rules: Vec<Rule>,
    /// The layout was inferred, not declared.
    pub inferred: bool,
    pub remarks: Remarks,
    pub spacing: Spacing,
}

/// What a statement said beyond its rules. It is printed with the spec, as comments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remarks {
    /// The words that each rule came from.
    pub sources: Vec<(Test, String)>,
    /// How each doubtful number was read.
    pub doubts: Vec<String>,
    /// The sentences about the input that no rule stands for.
    pub unread: Vec<String>,
}

/// How many blank lines each kind of gap between two lines has, where that is not none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spacing(pub BTreeMap<Gap, usize>);

/// The variable before a gap, the one after it, and how many repeats end there. `None` is an end of
/// the input.
pub type Gap = (Option<Id>, Option<Id>, usize);
impl Remarks {
    pub fn add_doubts(&mut self, doubts: Vec<String>) {
        for doubt in doubts {
            if !self.doubts.contains(&doubt) {
                self.doubts.push(doubt);
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Unique among values. A repeat or a choice has the name of its part, or none.
    pub name: String,
    pub kind: Kind,
    /// The innermost repeat or choice around it.
    pub scope: Option<Id>,
    /// Which of the kinds it is in, if `scope` is a choice.
    pub branch: usize,
    /// One past the last variable inside it.
    pub end: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Not settled yet: it is read as a word.
    Unknown,
    /// Held as a whole number of units, such as hundredths for two places.
    Number {
        places: u32,
    },
    Text,
    Repeat,
    Choice,
}

pub const INTEGER: Kind = Kind::Number { places: 0 };

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Value(Id),
    /// A word that stands for itself.
    Literal(String),
    /// A mark with no spaces around it, as in `m/d`.
    Glue(u8),
    Newline,
    Repeat(Repeat),
    Choice(Id, Vec<Vec<Node>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub id: Id,
    pub first: Expr,
    pub until: Until,
    pub body: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Until {
    /// The last index.
    Index(Expr),
    LineEnd,
    InputEnd,
    /// A closing line of these words.
    Line(Vec<String>),
}

impl Repeat {
    pub fn count(&self) -> Option<Expr> {
        let Until::Index(last) = &self.until else { return None };
        Some(last.clone().minus(self.first.clone()).plus(1))
    }

    /// Whether it lies within one line.
    pub fn is_row(&self) -> bool {
        self.body.iter().all(|node| match node {
            Node::Newline | Node::Choice(..) => false,
            Node::Repeat(inner) => inner.is_row(),
            _ => true,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub test: Test,
    pub origin: Origin,
}

/// Why a rule is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Declared,
    /// Every sample keeps it, which is unlikely to be chance.
    Shown,
    /// Every sample keeps it, but that may well be chance.
    Chance,
    /// The least or greatest size in the samples.
    Size,
    /// The least or greatest value in the samples, or their letters.
    Magnitude,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Relation {
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Compare(Expr, Relation, Expr),
    /// The left side is added up over the input, or over the repeat that the right side is in.
    Sum(Expr, Relation, Expr),
    /// What the sum of each row is.
    Total(Id, Total),
    /// The letters are sorted.
    Alphabet(Id, Vec<u8>),
    Words(Id, Vec<String>),
    Among(Id, Vec<i128>),
    /// A string, or all the rows of a grid, have a letter this many times.
    Has(Id, u8, usize),
    /// The same for at least so many of these letters. With `true`, each row has that many.
    HasAtLeast(Id, Vec<u8>, usize, bool),
    Is(Vec<Id>, Property),
    /// Two strings differ. The earlier comes first.
    Differ(Id, Id),
    /// All the tests of at least one list hold. Here and in `If`, each is of single numbers.
    Any(Vec<Vec<Test>>),
    If(Vec<Test>, Box<Test>),
    /// No round of the first values is the same as any round of the second, which come no earlier.
    Apart(Vec<Id>, Vec<Id>),
    /// The letters that a string may have in some of its places.
    LettersAt(Spot, Vec<u8>),
    Count(Counted, Amount, Expr),
    /// A row has each value within its bounds so many times.
    Covers(Id, Amount, usize),
    Path(Route),
}

/// Some of the places in a string, or in a grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub id: Id,
    /// `None` for each row, and for each place in a string.
    pub row: Option<Expr>,
    pub place: Option<Expr>,
    /// The number of a string's first place.
    pub first: i128,
    /// All the other places are meant.
    pub is_excepted: bool,
}

impl Spot {
    /// Tells which offsets in the latest string are meant.
    pub fn offsets(&self, spec: &InputSpec, env: &impl Values) -> impl Fn(usize) -> bool {
        let round = spec.row_of(self.id).and_then(|row| env.get(row));
        let is_in_row = self.row.as_ref().is_none_or(|row| row.eval(env) == round);
        let offset = self.place.as_ref().map(|place| Some(place.eval(env)? - self.first));
        move |at| (is_in_row && offset.is_none_or(|it| it == Some(at as i128))) != self.is_excepted
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Counted {
    /// The elements of a row, or of a matrix, that pass all these tests of single numbers.
    Rounds(Vec<Test>),
    /// The times that a choice takes this kind.
    Kind(Id, usize),
    /// A letter in a string, or in all the rows of a grid.
    Letter(Id, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    AtLeast,
    AtMost,
    Exactly,
}

impl Amount {
    /// The least and greatest counts that are this amount of `bound`.
    pub fn range(self, bound: i128) -> RangeInclusive<i128> {
        match self {
            Self::AtLeast => bound..=i128::MAX,
            Self::AtMost => 0..=bound,
            Self::Exactly => bound..=bound,
        }
    }
}

/// A list of edges, and two vertices that it has a path between.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub ends: [Id; 2],
    pub from: Expr,
    pub to: Expr,
    pub is_directed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Total {
    AtLeast(Expr),
    /// The divisor, and what is left.
    Remainder(i128, i128),
}

impl Test {
    pub fn at_most(left: Expr, right: Expr) -> Self {
        Self::Compare(left, Relation::AtMost, right)
    }

    pub fn ids(&self) -> Vec<Id> {
        match self {
            Self::Compare(left, _, right) | Self::Sum(left, _, right) => {
                [left.ids(), right.ids()].concat()
            }
            Self::Alphabet(id, _) | Self::Words(id, _) | Self::Among(id, _) | Self::Has(id, ..) => {
                vec![*id]
            }
            Self::HasAtLeast(id, ..) | Self::Total(id, _) => vec![*id],
            Self::Is(ids, _) => ids.clone(),
            Self::Differ(earlier, later) => vec![*later, *earlier],
            Self::Any(_) | Self::If(..) | Self::Count(Counted::Rounds(_), ..) => {
                self.simple().into_iter().flat_map(Self::ids).collect()
            }
            Self::Apart(earlier, later) => [&later[..], earlier].concat(),
            Self::LettersAt(Spot { id, .. }, _)
            | Self::Covers(id, ..)
            | Self::Count(Counted::Kind(id, _) | Counted::Letter(id, _), ..) => vec![*id],
            Self::Path(route) => route.ends.to_vec(),
        }
    }

    /// The tests in it that have no `if` or `or`.
    pub fn simple(&self) -> Vec<&Self> {
        match self {
            Self::Any(alternatives) => {
                alternatives.iter().flatten().flat_map(Self::simple).collect()
            }
            Self::If(conditions, test) => {
                conditions.iter().chain([&**test]).flat_map(Self::simple).collect()
            }
            Self::Count(Counted::Rounds(tests), ..) => {
                tests.iter().flat_map(Self::simple).collect()
            }
            _ => vec![self],
        }
    }

    /// Both sides of each comparison in it.
    pub fn sides(&self) -> Vec<&Expr> {
        let mut sides = Vec::new();
        for test in self.simple() {
            if let Self::Compare(left, _, right) | Self::Sum(left, _, right) = test {
                sides.extend([left, right]);
            }
        }
        sides
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    // Of each value.
    Even,
    Odd,
    Prime,
    Balanced,
    /// Digits with no leading zero: a number too long to hold.
    Numeral,
    /// The same, or a lone zero.
    NumeralOrZero,
    /// No letter comes twice.
    Unrepeated,
    // Of a row.
    Distinct,
    Sorted,
    NonIncreasing,
    Permutation,
    // Of a square matrix.
    Symmetric,
    ZeroDiagonal,
    // Of a list of edges.
    Tree,
    Forest,
    Simple,
    Connected,
    /// No directed cycle.
    Acyclic,
    // Of a list of points.
    /// The corners of a strictly convex polygon, counterclockwise.
    Convex,
    ConvexClockwise,
}

impl Property {
    pub fn is_of_one_value(self) -> bool {
        matches!(
            self,
            Self::Even
                | Self::Odd
                | Self::Prime
                | Self::Balanced
                | Self::Numeral
                | Self::NumeralOrZero
                | Self::Unrepeated
        )
    }

    pub fn is_of_points(self) -> bool {
        matches!(self, Self::Convex | Self::ConvexClockwise)
    }

    pub fn is_of_matrix(self) -> bool {
        matches!(self, Self::Symmetric | Self::ZeroDiagonal)
    }

    pub fn is_of_graph(self) -> bool {
        matches!(self, Self::Tree | Self::Forest | Self::Simple | Self::Connected | Self::Acyclic)
    }
}

impl InputSpec {
    /// Adds a variable. One that holds others must be closed after they are added.
    pub fn add(&mut self, name: &str, kind: Kind, scope: Option<Id>, branch: usize) -> Id {
        let id = self.variables.len();
        self.variables.push(Variable { name: name.into(), kind, scope, branch, end: id + 1 });
        id
    }

    pub fn close(&mut self, id: Id) {
        self.variables[id].end = self.variables.len();
    }

    pub fn add_rule(&mut self, test: Test, origin: Origin) {
        if !self.rules.iter().any(|rule| rule.test == test) {
            self.rules.push(Rule { test, origin });
        }
    }

    pub fn ids(&self) -> Range<Id> {
        0..self.variables.len()
    }

    pub fn kind(&self, id: Id) -> Kind {
        self.variables[id].kind
    }

    pub fn scope(&self, id: Id) -> Option<Id> {
        self.variables[id].scope
    }

    pub fn is_number(&self, id: Id) -> bool {
        matches!(self.kind(id), Kind::Number { .. })
    }

    pub fn is_value(&self, id: Id) -> bool {
        !matches!(self.kind(id), Kind::Repeat | Kind::Choice)
    }

    pub fn places(&self, id: Id) -> u32 {
        if let Kind::Number { places } = self.kind(id) { places } else { 0 }
    }

    /// The variables inside a repeat or a choice.
    pub fn inside(&self, id: Id) -> Range<Id> {
        id + 1..self.variables[id].end
    }

    /// The repeats and choices around a variable, innermost first.
    pub fn around(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self.scope(id), |&scope| self.scope(scope))
    }

    /// Whether this is a repeat that is written with subscripts, not as a named part.
    pub fn is_indexed(&self, id: Id) -> bool {
        self.kind(id) == Kind::Repeat && self.variables[id].name.is_empty()
    }

    /// The repeats that give a variable its subscripts, outermost first.
    pub fn subscripts(&self, id: Id) -> Vec<Id> {
        let mut repeats: Vec<Id> = self.around(id).take_while(|&at| self.is_indexed(at)).collect();
        repeats.reverse();
        repeats
    }

    /// The repeat whose elements make a variable's row.
    pub fn row_of(&self, id: Id) -> Option<Id> {
        self.scope(id).filter(|&scope| self.is_indexed(scope))
    }

    /// Whether a variable is an element of a row or a value of a query.
    pub fn is_in_row(&self, id: Id) -> bool {
        self.scope(id)
            .is_some_and(|scope| self.is_indexed(scope) || self.kind(scope) == Kind::Choice)
    }

    /// What a variable's bounds are on: a number itself, or a string's length.
    pub fn measure(&self, id: Id) -> Expr {
        if self.is_number(id) { Expr::Var(id) } else { Expr::length(id) }
    }

    /// The repeat around a row, if the row is all that it holds.
    pub fn matrix_of(&self, id: Id) -> Option<Id> {
        let row = self.row_of(id)?;
        self.row_of(row).filter(|&outer| self.inside(outer) == (row..id + 1) && id == row + 1)
    }

    /// Whether `earlier` has one definite value whenever `id` is read.
    pub fn sees(&self, id: Id, earlier: Id) -> bool {
        if self.kind(earlier) == Kind::Repeat {
            return self.inside(earlier).contains(&id);
        }
        let place = |at: Id| (self.scope(at), self.variables[at].branch);
        earlier <= id
            && [id].into_iter().chain(self.around(id)).any(|at| place(at) == place(earlier))
    }

    /// The variable on whose reading these expressions can first be worked out.
    pub fn owner(&self, sides: [&Expr; 2]) -> Option<Id> {
        let mut owner = None;
        for side in sides {
            side.visit(&mut |part| match part {
                // `r_{i-1}` was read in the round before.
                Expr::Item(id, index) if self.scope(*id).is_some_and(|row| index.mentions(row)) => {
                }
                Expr::Var(id) | Expr::Item(id, _) if self.is_value(*id) => {
                    owner = owner.max(Some(*id));
                }
                _ => {}
            });
        }
        owner
    }

    /// The variable on whose reading a rule with `if` or `or` can first be checked.
    pub fn last_needed(&self, test: &Test) -> Option<Id> {
        let needed = |test: &Test| match test {
            Test::Compare(left, _, right) => self.owner([left, right]),
            _ => test.ids().into_iter().max(),
        };
        test.simple().into_iter().filter_map(needed).max()
    }

    /// The repeat over which a rule about many values is checked.
    pub fn group(&self, test: &Test) -> Option<Id> {
        match test {
            Test::Has(id, ..) | Test::HasAtLeast(id, _, _, false) | Test::Total(id, _) => {
                self.row_of(*id)
            }
            Test::Count(Counted::Letter(id, _), ..) | Test::Covers(id, ..) => self.row_of(*id),
            Test::Count(Counted::Kind(choice, _), ..) => self.scope(*choice),
            Test::Count(..) => {
                self.last_needed(test).and_then(|id| self.matrix_of(id).or(self.scope(id)))
            }
            Test::Apart(..) | Test::Path(_) => self.row_of(test.ids()[0]),
            Test::Is(ids, Property::Symmetric) if self.kind(ids[0]) == Kind::Text => {
                self.row_of(ids[0])
            }
            Test::Is(ids, Property::Distinct) => self.matrix_of(ids[0]).or(self.row_of(ids[0])),
            Test::Is(ids, property) if property.is_of_matrix() => self.matrix_of(ids[0]),
            Test::Is(ids, property) if !property.is_of_one_value() => self.row_of(ids[0]),
            _ => None,
        }
    }

    /// Every repeat, in order.
    pub fn repeats(&self) -> Vec<&Repeat> {
        fn collect<'a>(nodes: &'a [Node], all: &mut Vec<&'a Repeat>) {
            for node in nodes {
                match node {
                    Node::Repeat(repeat) => {
                        all.push(repeat);
                        collect(&repeat.body, all);
                    }
                    Node::Choice(_, kinds) => kinds.iter().for_each(|kind| collect(kind, all)),
                    _ => {}
                }
            }
        }
        let mut all = Vec::new();
        collect(&self.layout, &mut all);
        all
    }

    /// Every choice, with its kinds.
    pub fn choices(&self) -> Vec<(Id, &[Vec<Node>])> {
        let bodies = self.repeats().into_iter().map(|repeat| &repeat.body);
        let nodes = [&self.layout].into_iter().chain(bodies).flatten();
        nodes
            .filter_map(|node| {
                if let Node::Choice(id, kinds) = node { Some((*id, &kinds[..])) } else { None }
            })
            .collect()
    }

    /// The word that a kind of a choice begins with.
    pub fn keyword(&self, choice: Id, kind: usize) -> Option<&str> {
        let (_, kinds) = self.choices().into_iter().find(|(id, _)| *id == choice)?;
        if let Node::Literal(word) = kinds.get(kind)?.first()? { Some(word) } else { None }
    }

    pub fn has(&self, id: Id, property: Property) -> bool {
        self.rules.iter().any(
            |rule| matches!(&rule.test, Test::Is(ids, other) if *other == property && *ids == [id]),
        )
    }

    /// The sentences about the input that were not read, so that an input may break them.
    pub fn unread(&self) -> &[String] {
        &self.remarks.unread
    }

    /// Whether the layout or any rule was taken from samples.
    pub fn is_guessed(&self) -> bool {
        self.inferred || self.rules.iter().any(|rule| rule.origin != Origin::Declared)
    }
}
