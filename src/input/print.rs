//! Writes a spec in the notation of a spec file.

use std::cell::Cell;
use std::fmt;

use super::expr::{Expr, Id, Op, format_fixed};
use super::spec::{
    Amount, Counted, InputSpec, Kind, Node, Origin, Property, Relation, Repeat, Spot, Test, Total,
    Until,
};
use crate::model::text::brief;

/// Begins a comment that holds a sentence which was not read.
pub const UNREAD: &str = "# Unread: ";
/// The most bytes of a sentence that a comment shows.
const MAX_COMMENT: usize = 400;

/// The letters of a variable's first, second and later subscripts.
pub const INDEX_LETTERS: [&str; 4] = ["i", "j", "k", "l"];

/// How each property is written after `is`.
const PROPERTY_NAMES: [(Property, &str); 20] = [
    (Property::Even, "even"),
    (Property::Odd, "odd"),
    (Property::Prime, "prime"),
    (Property::Balanced, "balanced"),
    (Property::Numeral, "a numeral"),
    (Property::NumeralOrZero, "a numeral or zero"),
    (Property::Distinct, "distinct"),
    (Property::Sorted, "sorted"),
    (Property::NonIncreasing, "non-increasing"),
    (Property::Permutation, "a permutation"),
    (Property::Symmetric, "symmetric"),
    (Property::ZeroDiagonal, "zero on the diagonal"),
    (Property::Tree, "a tree"),
    (Property::Forest, "a forest"),
    (Property::Simple, "simple"),
    (Property::Connected, "connected"),
    (Property::Acyclic, "acyclic"),
    (Property::Unrepeated, "without repeated letters"),
    (Property::Convex, "a convex polygon in counterclockwise order"),
    (Property::ConvexClockwise, "a convex polygon in clockwise order"),
];

struct Printer<'a> {
    spec: &'a InputSpec,
    /// What is written for the index of each repeat that is being spelled out.
    indexes: Vec<(Id, String)>,
    /// Named parts that are still to be defined.
    parts: Vec<(&'a str, &'a [Node])>,
    /// The mark that was written last, if no word has followed it yet.
    glue: Option<u8>,
    /// A division must be said to round down, since in a rule it would be read as exact.
    shows_rounding: Cell<bool>,
}

fn subscripted(name: &str, subscripts: &[String]) -> String {
    match subscripts.join(",") {
        none if none.is_empty() => name.into(),
        one if one.chars().count() == 1 => format!("{name}_{one}"),
        more => format!("{name}_{{{more}}}"),
    }
}

/// `x1,y` and `AB,y` would each be one name with two subscripts, so they are written `x_1,y`.
fn before_comma(mut name: String) -> String {
    let runs_on = name.ends_with(|last: char| last.is_ascii_digit() || last.is_uppercase());
    if runs_on
        && !name.contains('_')
        && let Some((last @ 1.., _)) = name.char_indices().last()
    {
        name.insert(last, '_');
    }
    name
}

/// Round numbers are written as statements write them.
fn number(value: i128) -> String {
    let digits = value.unsigned_abs().to_string();
    let (head, sign) = (digits.trim_end_matches('0'), if value < 0 { "-" } else { "" });
    match (head, digits.len() - head.len()) {
        ("1", zeros @ 4..) => format!("{sign}10^{zeros}"),
        (_, zeros @ 5..) if head.len() == 1 => format!("{sign}{head}*10^{zeros}"),
        _ => value.to_string(),
    }
}

impl<'a> Printer<'a> {
    fn new(spec: &'a InputSpec) -> Self {
        Self {
            spec,
            indexes: Vec::new(),
            parts: Vec::new(),
            glue: None,
            shows_rounding: Cell::new(false),
        }
    }

    fn index(&self, repeat: Id) -> String {
        match self.indexes.iter().find(|(id, _)| *id == repeat) {
            Some((_, index)) => index.clone(),
            None => INDEX_LETTERS[self.spec.subscripts(repeat).len() % INDEX_LETTERS.len()].into(),
        }
    }

    fn variable(&self, id: Id, last_subscript: Option<String>) -> String {
        let repeats = self.spec.subscripts(id);
        let mut subscripts: Vec<String> = repeats.into_iter().map(|at| self.index(at)).collect();
        if let Some(subscript) = last_subscript {
            subscripts.pop();
            subscripts.push(subscript);
        }
        subscripted(&self.spec.variables[id].name, &subscripts)
    }

    /// In brackets if it binds less tightly than `context`: 1 for a sum, 2 a product, 3 a power.
    fn expr(&self, expr: &Expr, context: u8) -> String {
        let (text, binding) = match expr {
            Expr::Number(value) => {
                let text = number(*value);
                let binding = if *value < 0 {
                    1
                } else if text.contains('*') {
                    2
                } else if text.contains('^') {
                    3
                } else {
                    4
                };
                (text, binding)
            }
            Expr::Decimal(digits, places) => {
                (format_fixed(*digits, *places), if *digits < 0 { 1 } else { 4 })
            }
            Expr::Var(id) if self.spec.kind(*id) == Kind::Repeat => {
                let index = self.index(*id);
                let binding = if index.chars().all(char::is_alphanumeric) { 4 } else { 1 };
                (index, binding)
            }
            Expr::Var(id) => (self.variable(*id, None), 4),
            Expr::Item(id, index) => (self.variable(*id, Some(self.expr(index, 0))), 4),
            Expr::Abs(inner) => (format!("|{}|", self.expr(inner, 0)), 4),
            Expr::Binary(Op::Sub, zero, right) if **zero == Expr::Number(0) => {
                (format!("-{}", self.expr(right, 3)), 1)
            }
            Expr::Binary(op, left, right) => {
                let infix = |sign, binding, [before, after]: [u8; 2]| {
                    (
                        format!("{}{sign}{}", self.expr(left, before), self.expr(right, after)),
                        binding,
                    )
                };
                let call =
                    |name| (format!("{name}({}, {})", self.expr(left, 0), self.expr(right, 0)), 4);
                match op {
                    Op::Add => infix('+', 1, [1, 2]),
                    Op::Sub => infix('-', 1, [1, 2]),
                    Op::Mul => infix('*', 2, [2, 3]),
                    Op::Div if self.shows_rounding.get() => {
                        (format!("floor({})", infix('/', 2, [2, 3]).0), 4)
                    }
                    Op::Div => infix('/', 2, [2, 3]),
                    Op::Mod => infix('%', 2, [2, 3]),
                    Op::Pow => infix('^', 3, [4, 4]),
                    Op::Min => call("min"),
                    Op::Max => call("max"),
                    Op::Gcd => call("gcd"),
                }
            }
        };
        if binding < context { format!("({text})") } else { text }
    }

    fn nodes(&mut self, nodes: &'a [Node], out: &mut String) {
        for (place, node) in nodes.iter().enumerate() {
            let is_word = matches!(node, Node::Value(_) | Node::Literal(_));
            let glue = self.glue.take_if(|_| is_word);
            if is_word && glue.is_none() && !out.is_empty() && !out.ends_with(['\n', ' ']) {
                out.push(' ');
            }
            match node {
                Node::Value(id) if nodes.get(place + 1) == Some(&Node::Glue(b',')) => {
                    *out += &before_comma(self.variable(*id, None))
                }
                Node::Value(id) => *out += &self.variable(*id, None),
                // In `a_i-1` and `a,1` the number would be read as part of a subscript.
                Node::Literal(word)
                    if word.bytes().all(|byte| byte.is_ascii_digit())
                        && !matches!(glue, Some(b',' | b'-')) =>
                {
                    *out += word
                }
                Node::Literal(word) => *out += &quoted(word),
                Node::Glue(mark) => {
                    out.push(*mark as char);
                    self.glue = Some(*mark);
                }
                Node::Newline => out.push('\n'),
                Node::Repeat(repeat) => self.repeat(repeat, out),
                Node::Choice(id, kinds) => {
                    let name = &self.spec.variables[*id].name;
                    *out += &format!("{}\n", self.variable(*id, None));
                    self.parts.extend(kinds.iter().map(|kind| (name.as_str(), &kind[..])));
                }
            }
        }
    }

    fn round(&mut self, repeat: &'a Repeat, index: &Expr, out: &mut String) {
        self.indexes.push((repeat.id, self.expr(index, 0)));
        self.nodes(&repeat.body, out);
        self.indexes.pop();
    }

    fn repeat(&mut self, repeat: &'a Repeat, out: &mut String) {
        let name = self.spec.variables[repeat.id].name.as_str();
        if name.is_empty() {
            self.round(repeat, &repeat.first, out);
            let parts = self.parts.len();
            *out += if repeat.is_row() { " ..." } else { ":\n" };
            if let Until::Index(last) = &repeat.until {
                self.round(repeat, last, out);
            }
            return self.parts.truncate(parts);
        }
        *out += &match &repeat.until {
            Until::Index(last) => {
                let [first, last] =
                    [&repeat.first, last].map(|end| subscripted(name, &[self.expr(end, 0)]));
                format!("{first}\n:\n{last}\n")
            }
            Until::Line(words) => {
                let word = |word: &String| {
                    let is_number = word.parse::<i64>().is_ok() && !word.starts_with('+');
                    if is_number { word.clone() } else { quoted(word) }
                };
                format!("{name} ...\n{}\n", Vec::from_iter(words.iter().map(word)).join(" "))
            }
            _ => format!("{name} ...\n"),
        };
        match &repeat.body[..] {
            [Node::Choice(_, kinds)] => {
                self.parts.extend(kinds.iter().map(|kind| (name, &kind[..])))
            }
            body => self.parts.push((name, body)),
        }
    }

    fn names(&self, ids: &[Id]) -> String {
        Vec::from_iter(ids.iter().map(|&id| self.spec.variables[id].name.as_str())).join(" ")
    }

    fn sides(&self, left: &Expr, relation: Relation, right: &Expr) -> [String; 2] {
        let is_exact = left.ids().iter().chain(&right.ids()).any(|&id| self.spec.places(id) > 0);
        let is_harmless =
            relation == Relation::AtMost && !left.has(Op::Div) && right.rounds_harmlessly();
        self.shows_rounding.set(!is_exact && !is_harmless);
        let sides = [left, right].map(|side| self.expr(side, 0));
        self.shows_rounding.set(false);
        sides
    }

    fn all(&self, tests: &[Test]) -> String {
        Vec::from_iter(tests.iter().map(|test| self.test(test))).join(" and ")
    }

    fn test(&self, test: &Test) -> String {
        match test {
            Test::Compare(left, relation, right) => {
                let [left, right] = self.sides(left, *relation, right);
                format!("{left} {} {right}", sign(*relation))
            }
            Test::Sum(left, relation, right) => {
                format!(
                    "sum of {}",
                    self.test(&Test::Compare(left.clone(), *relation, right.clone()))
                )
            }
            Test::Alphabet(id, letters) => {
                format!("{} in [{}]", self.names(&[*id]), class(letters))
            }
            Test::Words(id, words) => {
                let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
                format!("{} in {{{}}}", self.names(&[*id]), words.join(", "))
            }
            Test::Among(id, values) => {
                let values: Vec<String> = values.iter().map(i128::to_string).collect();
                format!("{} in {{{}}}", self.names(&[*id]), values.join(", "))
            }
            Test::Has(id, letter, times) => {
                let times = if *times == 1 { "one".into() } else { times.to_string() };
                format!(
                    "{} has {times} {}",
                    self.names(&[*id]),
                    quoted(&(*letter as char).to_string())
                )
            }
            Test::HasAtLeast(id, letters, times, is_each) => {
                let name = if *is_each { self.variable(*id, None) } else { self.names(&[*id]) };
                format!("{name} has at least {times} [{}]", class(letters))
            }
            Test::Total(id, wanted) => match wanted {
                Total::AtLeast(least) => {
                    format!("{} <= sum of {}", self.expr(least, 0), self.variable(*id, None))
                }
                Total::Remainder(_, 1) => format!("sum of {} is odd", self.variable(*id, None)),
                Total::Remainder(divisor, _) => {
                    format!("sum of {} is a multiple of {divisor}", self.variable(*id, None))
                }
            },
            Test::Differ(earlier, later) => {
                format!("{} != {}", self.variable(*earlier, None), self.variable(*later, None))
            }
            Test::Any(alternatives) => {
                Vec::from_iter(alternatives.iter().map(|all| self.all(all))).join(" or ")
            }
            Test::If(conditions, test) => {
                format!("if {}, then {}", self.all(conditions), self.test(test))
            }
            Test::Is(ids, property) => {
                format!("{} is {}", self.names(ids), property_name(*property))
            }
            Test::Apart(earlier, later) => {
                format!("{} != {}", self.tuple(earlier, "i"), self.tuple(later, "j"))
            }
            Test::LettersAt(spot, letters) => self.letters_at(spot, letters),
            Test::Count(counted, amount, bound) => {
                let amount = format!("{} {}", amount_name(*amount), self.expr(bound, 0));
                match counted {
                    Counted::Rounds(tests) => {
                        format!("the number of i with {} is {amount}", self.all(tests))
                    }
                    Counted::Kind(choice, kind) => {
                        let word = self
                            .spec
                            .keyword(*choice, *kind)
                            .map_or((kind + 1).to_string(), quoted);
                        format!("the number of queries of type {word} is {amount}")
                    }
                    Counted::Letter(id, letter) => format!(
                        "{} has {amount} {}",
                        self.names(&[*id]),
                        quoted(&(*letter as char).to_string())
                    ),
                }
            }
            Test::Covers(id, amount, times) => {
                let times = if *times == 1 { "once".into() } else { format!("{times} times") };
                format!("{} has each value {} {times}", self.names(&[*id]), amount_name(*amount))
            }
            Test::Path(route) => format!(
                "{} has a {}path from {} to {}",
                self.names(&route.ends),
                if route.is_directed { "directed " } else { "" },
                self.expr(&route.from, 0),
                self.expr(&route.to, 0)
            ),
        }
    }

    fn tuple(&self, ids: &[Id], letter: &str) -> String {
        let members: Vec<String> =
            ids.iter().map(|&id| self.variable(id, Some(letter.into()))).collect();
        if let [only] = &members[..] { only.clone() } else { format!("({})", members.join(", ")) }
    }

    fn letters_at(&self, spot: &Spot, letters: &[u8]) -> String {
        let row = self
            .spec
            .row_of(spot.id)
            .map(|row| self.expr(spot.row.as_ref().unwrap_or(&Expr::Var(row)), 0));
        let any = INDEX_LETTERS[usize::from(row.is_some())];
        let place = spot.place.as_ref().map_or(any.into(), |place| self.expr(place, 0));
        let (place, condition) = if spot.is_excepted {
            (any.into(), format!(" for {any} != {place}"))
        } else {
            (place, String::new())
        };
        let name = subscripted(
            &self.spec.variables[spot.id].name,
            &Vec::from_iter(row.into_iter().chain([place])),
        );
        let others: Vec<u8> = (b'!'..=b'~').filter(|letter| !letters.contains(letter)).collect();
        let listed = if (1..10).contains(&others.len()) {
            format!("^{}", class(&others))
        } else {
            class(letters)
        };
        format!("{name} in [{listed}]{condition}")
    }

    /// One line a rule, but comparisons that link up make one chain, and properties one list.
    fn rules(&self, mut tests: Vec<&Test>) -> Vec<String> {
        let mut lines = Vec::new();
        while !tests.is_empty() {
            let mut last = tests.remove(0);
            let mut line = self.test(last);
            while let Some((at, more)) = tests
                .iter()
                .enumerate()
                .find_map(|(at, next)| Some((at, self.continuation(last, next)?)))
            {
                line += &more;
                last = tests.remove(at);
            }
            lines.push(line);
        }
        lines
    }

    /// The same, with the words that each run of rules came from above it.
    fn sourced_rules(&self, tests: Vec<&Test>) -> Vec<String> {
        let sources = &self.spec.remarks.sources;
        let source =
            |test: &Test| sources.iter().find(|(own, _)| own == test).map(|(_, words)| words);
        let mut lines = Vec::new();
        for run in tests.chunk_by(|a, b| source(a) == source(b)) {
            lines
                .extend(source(run[0]).map(|words| format!("# \"{}\"", brief(words, MAX_COMMENT))));
            lines.extend(self.rules(run.to_vec()));
        }
        lines
    }

    fn continuation(&self, last: &Test, next: &Test) -> Option<String> {
        use Relation::{AtMost, Less};
        match (last, next) {
            (
                Test::Compare(_, Less | AtMost, end),
                Test::Compare(start, relation @ (Less | AtMost), right),
            ) if end == start && (start.ids().len() == 1 && start.size() <= 2)
                    // `1 <= K <= N` reads well, but `1 <= N <= A_i` hides a bound of `A`.
                    && right.ids().iter().all(|&id| self.spec.scope(id) <= self.spec.scope(start.ids()[0])) =>
            {
                Some(format!(" {} {}", sign(*relation), self.sides(start, *relation, right)[1]))
            }
            (Test::Is(ids, _), Test::Is(same, property)) if ids == same => {
                Some(format!(", {}", property_name(*property)))
            }
            _ => None,
        }
    }
}

fn quoted(word: &str) -> String {
    // A word's first letter never closes its quotes.
    let is_free = |quote: &char| word.rfind(*quote).is_none_or(|at| at == 0);
    let quotes = ['"', '\'', '`'].into_iter();
    match quotes.clone().find(|&quote| !word.contains(quote)).or(quotes.clone().find(is_free)) {
        Some(quote) => format!("{quote}{word}{quote}"),
        None => word.into(),
    }
}

fn property_name(property: Property) -> &'static str {
    PROPERTY_NAMES.iter().find(|(known, _)| *known == property).map_or("", |(_, name)| name)
}

fn amount_name(amount: Amount) -> &'static str {
    match amount {
        Amount::AtLeast => "at least",
        Amount::AtMost => "at most",
        Amount::Exactly => "exactly",
    }
}

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Equal => "=",
        Relation::Unequal => "!=",
    }
}

/// Sorted letters as the inside of a character class.
fn class(letters: &[u8]) -> String {
    let one = |&letter: &u8| match letter {
        b'-' | b']' | b'\\' | b'^' => format!("\\{}", letter as char),
        _ if letter.is_ascii_graphic() => (letter as char).to_string(),
        _ => format!("\\x{letter:02x}"),
    };
    let is_next =
        |a: &u8, b: &u8| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b;
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", one(first), one(last)),
        _ => run.iter().map(one).collect(),
    };
    letters.chunk_by(is_next).map(run).collect()
}

pub fn rule(spec: &InputSpec, test: &Test) -> String {
    Printer::new(spec).test(test)
}

impl fmt::Display for InputSpec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (mut printer, mut text) = (Printer::new(self), String::new());
        if self.inferred {
            text += "# The layout is guessed.\n";
        }
        printer.nodes(&self.layout, &mut text);
        while !printer.parts.is_empty() {
            let (name, body) = printer.parts.remove(0);
            text += &format!("\n{name}:\n");
            printer.nodes(body, &mut text);
        }
        let sections: [(&str, &[Origin]); 3] = [
            ("", &[Origin::Declared]),
            ("# Guessed rules.\n", &[Origin::Shown, Origin::Size, Origin::Magnitude]),
            ("# Guessed rules that may be chance.\n", &[Origin::Chance]),
        ];
        for (heading, origins) in sections {
            let rules = self.rules.iter().filter(|rule| origins.contains(&rule.origin));
            let lines = printer.sourced_rules(rules.map(|rule| &rule.test).collect());
            if !lines.is_empty() {
                text += &format!("\n{heading}{}\n", lines.join("\n"));
            }
        }
        for id in self.ids().filter(|&id| self.places(id) > 0) {
            text += &format!("{} has {} decimal places\n", printer.names(&[id]), self.places(id));
        }
        for (opener, remarks) in
            [("# In doubt: ", &self.remarks.doubts), (UNREAD, &self.remarks.unread)]
        {
            text += if remarks.is_empty() { "" } else { "\n" };
            text.extend(
                remarks.iter().map(|remark| format!("{opener}{}\n", brief(remark, MAX_COMMENT))),
            );
        }
        out.write_str(&text)
    }
}
