//! The syntax tree: what a spec or a statement says, before any name is looked up.

use crate::input::Mistake;
use crate::input::expr::Op;
use crate::input::spec::{Kind, Property, Relation};

/// In a statement, `line` counts sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn mistake(self, cause: impl Into<String>) -> Mistake {
        Mistake { line: self.line, column: self.column, cause: cause.into() }
    }
}

#[derive(Debug, Default)]
pub struct Tree {
    /// Rival readings of the layout, the likeliest first.
    pub layouts: Vec<Layout>,
    pub claims: Vec<Stated>,
    /// Names that a statement gives late, each with the one that was made up for its value.
    pub synonyms: Vec<(Word, String)>,
    /// For a statement, each sentence as it was written.
    pub sentences: Vec<String>,
    /// The lines that say more about the input than was read.
    pub unread: Vec<usize>,
    /// The lines that have a bound in them. Each is unread unless it gives a rule.
    pub bounded: Vec<usize>,
    /// The first line that speaks of test cases. It is unread unless the layout has them.
    pub tests: Option<usize>,
    /// Whether edges lead one way, if that is said.
    pub is_directed: Option<bool>,
}

// The layout.

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub main: Vec<Entry>,
    pub parts: Vec<Part>,
    /// Some of its lines are not described, so only the samples speak for it.
    pub is_guessed: bool,
}

impl Layout {
    /// Every name in the order of reading, and whether it is repeated. Parts are not followed.
    pub fn words(&self) -> Vec<(&Word, bool)> {
        let mut words = Vec::new();
        Entry::words(&self.main, false, &mut words);
        for kind in self.parts.iter().flat_map(|part| &part.kinds) {
            Entry::words(kind, true, &mut words);
        }
        words
    }
}

impl Entry {
    fn words<'a>(entries: &'a [Self], is_repeated: bool, words: &mut Vec<(&'a Word, bool)>) {
        for entry in entries {
            match entry {
                Self::Line(items) => {
                    for item in items {
                        let is_row = matches!(item, Item::Row(Row { is_joined: false, .. }));
                        words.extend(item.words().iter().map(|word| (word, is_repeated || is_row)));
                    }
                }
                Self::Block(block) => Self::words(&block.body, true, words),
                Self::Dots(_) => {}
            }
        }
    }
}

impl Item {
    pub fn words(&self) -> &[Word] {
        match self {
            Self::Word(word) => std::slice::from_ref(word),
            Self::Row(row) => &row.words,
            _ => &[],
        }
    }
}

/// A named part's definitions: more than one if it has kinds.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub place: Place,
    pub kinds: Vec<Vec<Entry>>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Line(Vec<Item>),
    /// A line of dots that is not yet folded into a block.
    Dots(Place),
    Block(Block),
}

/// Lines that repeat. The ends of a range are kept as text, as they are found by comparing the
/// spellings of its first and last element.
#[derive(Clone, Debug)]
pub struct Block {
    pub body: Vec<Entry>,
    pub from: String,
    /// `None` for the rest of the input.
    pub to: Option<String>,
    pub place: Place,
}

/// In a row's ends, stands for the index of the block around it.
pub const OUTER_INDEX: char = '@';

#[derive(Clone, Debug)]
pub enum Item {
    Word(Word),
    Literal(String),
    Glue(u8),
    Row(Row),
}

#[derive(Clone, Debug)]
pub struct Row {
    /// What each round holds.
    pub words: Vec<Word>,
    pub from: String,
    /// `None` for the rest of the line.
    pub to: Option<String>,
    /// It is written without spaces, so it is one string.
    pub is_joined: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub name: String,
    /// Subscripts, between commas. `A_{1,N}`, `A[1][N]`, `A(1,N)` and `A1,N` all give `1,N`.
    pub index: String,
    /// Nothing marks where the name ends, so `TN` may be `T` at `N`.
    pub is_bare: bool,
    pub place: Place,
}

impl Word {
    pub fn new(name: &str, place: Place) -> Self {
        Self { name: name.into(), place, ..Self::default() }
    }
}

// The rules.

#[derive(Clone, Debug)]
pub enum Math {
    Number(i128),
    /// Digits, and how many of them follow the point.
    Decimal(i128, u32),
    Doubtful(Box<Doubt>),
    Name(Word),
    Abs(Box<Math>),
    /// Rounds the divisions inside it down. Without it they are exact.
    Floor(Box<Math>),
    Binary(Op, Box<Math>, Box<Math>),
    /// Added up over a row, or over all tests.
    Sum(Box<Math>),
    /// `(x, y)`, or with `true` the unordered `{x, y}`.
    Tuple(Vec<Math>, bool),
}

/// A number that may be a power whose superscript was lost, as `105` may be 10^5.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub written: i128,
    pub base: i128,
    pub exponent: i128,
    pub is_likely_power: bool,
}

impl Math {
    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    /// Calls `visit` on this and all that is inside it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Abs(inner) | Self::Floor(inner) | Self::Sum(inner) => inner.visit(visit),
            Self::Binary(_, left, right) => [left, right].iter().for_each(|side| side.visit(visit)),
            Self::Tuple(members, _) => members.iter().for_each(|member| member.visit(visit)),
            _ => {}
        }
    }

    pub fn names(&self) -> Vec<&Word> {
        let mut names = Vec::new();
        self.visit(&mut |part| {
            if let Self::Name(word) = part {
                names.push(word);
            }
        });
        names
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sign {
    pub relation: Relation,
    /// The greater side comes first, as with `>=`.
    pub is_reversed: bool,
}

impl Sign {
    pub const LESS: Self = Self { relation: Relation::Less, is_reversed: false };
    pub const AT_MOST: Self = Self { relation: Relation::AtMost, is_reversed: false };
    pub const MORE: Self = Self { relation: Relation::Less, is_reversed: true };
    pub const AT_LEAST: Self = Self { relation: Relation::AtMost, is_reversed: true };
    pub const EQUAL: Self = Self { relation: Relation::Equal, is_reversed: false };
    pub const UNEQUAL: Self = Self { relation: Relation::Unequal, is_reversed: false };
}

/// `1 <= l, r <= N`: lists, with a sign between each and the next.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub lists: Vec<Vec<Math>>,
    pub signs: Vec<Sign>,
    /// It has an ellipsis, as in `A_1 < ... < A_N`, so it is about whole rows.
    pub is_elided: bool,
    pub place: Place,
}

impl Chain {
    pub fn of(left: Math, sign: Sign, right: Math, place: Place) -> Self {
        Self { lists: vec![vec![left], vec![right]], signs: vec![sign], is_elided: false, place }
    }

    pub fn names(&self) -> Vec<&Word> {
        self.lists.iter().flatten().flat_map(Math::names).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Stated {
    pub claim: Claim,
    pub place: Place,
    pub force: Force,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Force {
    /// If it can't be kept, its sentence is unread.
    Promise,
    /// It may be about something other than the input, as in the story. It is used only where it
    /// fits and nothing else is said.
    Hint,
}

#[derive(Clone, Debug)]
pub enum Claim {
    Chain(Chain),
    Is(Subject, Vec<(Trait, Place)>),
    /// All the claims of at least one list hold.
    Either(Vec<Vec<Claim>>),
    When(Vec<Condition>, Vec<Claim>),
    /// How many there are of something.
    Count(Counting, Sign, Math),
}

#[derive(Clone, Debug)]
pub enum Counting {
    /// The elements, or the letters, of which these claims hold.
    Where(Vec<Claim>),
    /// The queries that begin with this word.
    Kind(String),
}

impl Claim {
    pub fn of_graph(traits: Vec<Trait>, place: Place) -> Self {
        let subject = Subject { noun: Noun::Graph, place, ..Subject::default() };
        Self::Is(subject, traits.into_iter().map(|found| (found, place)).collect())
    }
}

#[derive(Clone, Debug)]
pub enum Condition {
    Chain(Chain),
    /// In the queries that begin with this word.
    Kind(String),
}

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// If there are none, the noun says what is meant.
    pub listed: Vec<Math>,
    pub noun: Noun,
    pub measure: Measure,
    /// It speaks of a string's letters, one by one.
    pub of_letters: bool,
    pub is_sum: bool,
    /// It is about the whole input, not just what was described last.
    pub is_everywhere: bool,
    /// The names are taken together, as in `(x, y)`, and not as in `x and y`.
    pub is_tuple: bool,
    /// It is in the story's words, as "the weights" is, so it may not be a value of the input.
    pub is_vague: bool,
    /// Several rows are taken as one, as in `A_1, ..., A_N, B_1, ..., B_M`.
    pub is_pooled: bool,
    /// The members of each `(x, y)`, if several are listed.
    pub tuples: Vec<Vec<Math>>,
    /// It is one letter of a string.
    pub letter: Option<Position>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub enum Position {
    /// So many letters come before it.
    After(usize),
    /// So many come after it.
    Before(usize),
}

impl Subject {
    pub fn of(words: &[Word], place: Place) -> Self {
        let listed = words.iter().cloned().map(Math::Name).collect();
        Self { listed, is_tuple: true, place, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Noun {
    /// "They", or things that the input describes, such as "the points".
    #[default]
    Things,
    Numbers,
    Coordinates,
    Strings,
    Graph,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Measure {
    #[default]
    Value,
    Length,
    Magnitude,
}

/// What is said of a subject.
#[derive(Clone, Debug)]
pub enum Trait {
    Kind(Kind),
    Places(u32),
    Property(Property),
    Bound(Measure, Sign, Math),
    /// The measure leaves this remainder when divided by this.
    Remainder(Measure, Math, i128),
    Letters(Vec<u8>),
    /// It is one letter, not a longer string.
    OneLetter,
    OneOf(Vec<Choice>),
    /// It has so many of these letters.
    Has(Vec<u8>, Sign, Math),
    /// One of these letters is at that position.
    At(Position, Vec<u8>),
    /// One of these letters is in that row and column of a grid, or all round its edge.
    Cell([Math; 2], Vec<u8>),
    Border(Vec<u8>),
    /// It has each value within its bounds so many times.
    Covers(Sign, usize),
    /// Its values are not all the same, or not all this one.
    Varied(Option<Choice>),
    Coprime,
    /// A path leads from the one vertex to the other.
    Route(Math, Math),
    SameLength,
    NoLeadingZero,
    Directed(bool),
    NoLoops,
    NoRepeatedEdges,
    /// Every vertex can be reached from every other.
    Reachable,
    /// At least one list holds.
    Any(Vec<Vec<Trait>>),
    /// Two readings, the likelier first.
    Rivals(Vec<Trait>, Vec<Trait>),
    /// As in "an integer such that ...".
    Also(Vec<Claim>),
}

impl Trait {
    pub fn is_bound(&self) -> bool {
        matches!(self, Self::Bound(..) | Self::OneOf(_) | Self::Remainder(..))
    }

    pub fn is_of_graph(&self) -> bool {
        matches!(self, Self::NoLoops | Self::NoRepeatedEdges | Self::Reachable | Self::Route(..))
            || matches!(self, Self::Property(property) if property.is_of_graph())
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub text: String,
    pub is_quoted: bool,
}
