//! What every rule for making edits works with.

use std::collections::HashSet;
use std::ops::Range;

use super::kind::Kind;
use super::protected::Protected;
use super::variables::{Variables, binder};
use crate::source::constants::{Number, fold, is_string};
use crate::source::syntax::precedence;
use crate::source::tree::{Grammar, Node, Tree};

/// An edit, with a weight that counts only against others of its kind.
pub struct Proposal {
    pub kind: Kind,
    pub weight: f64,
    pub bytes: Range<usize>,
    pub text: String,
}

pub struct Editor<'a> {
    pub tree: &'a Tree,
    pub variables: Variables<'a>,
    pub protected: Protected<'a>,
    /// Words of the right answers, which a mistyped literal may have been meant as.
    pub answer_words: &'a [String],
    /// The source's string and character literals, each once.
    pub strings: Vec<Node<'a>>,
    /// What the source takes remainders by, where that looks like the problem's modulus.
    pub moduli: Vec<&'a str>,
    pub proposals: Vec<Proposal>,
    values: Vec<Option<Number>>,
    /// What the author puts around an operator: a space or nothing.
    gap: &'static str,
}

impl<'a> Editor<'a> {
    pub fn new(tree: &'a Tree, answer_words: &'a [String]) -> Self {
        let sums = tree.nodes().filter_map(|node| node.binary_of(&["+", "-", "<", "=="]));
        let spaced: i32 = sums
            .map(|it| if it.left.bytes().end < it.operator.bytes().start { 1 } else { -1 })
            .sum();
        let mut seen = HashSet::new();
        let is_new = |node: &Node<'a>| {
            is_string(*node) && node.text().len() < 30 && seen.insert(node.text())
        };
        let values = fold(tree);
        Self {
            tree,
            variables: Variables::of(tree),
            protected: Protected::of(tree),
            answer_words,
            strings: tree.nodes().filter(is_new).take(12).collect(),
            moduli: moduli(tree, &values),
            proposals: Vec::new(),
            values,
            gap: if spaced < 0 { "" } else { " " },
        }
    }

    pub fn is_python(&self) -> bool {
        self.tree.grammar == Grammar::Python
    }

    pub fn value(&self, node: Node) -> Option<Number> {
        self.values[node.index]
    }

    pub fn integer(&self, node: Node) -> Option<i128> {
        if let Some(Number::Integer(value)) = self.value(node) { Some(value) } else { None }
    }

    /// Whether it is an expression that could be a number.
    pub fn is_numeric(&self, node: Node) -> bool {
        let is_expression = self.value(node).is_some()
            || node.binary().is_some()
            || node.call().is_some()
            || node.subscript().is_some()
            || node.is(&[
                "attribute",
                "field_expression",
                "field_access",
                "unary_operator",
                "unary_expression",
            ])
            || node.is(&[
                "parenthesized_expression",
                "cast_expression",
                "conditional_expression",
                "ternary_expression",
            ])
            || self.is_variable(node);
        let meets_text = |parent: Node| parent.is_comparison() && parent.parts().any(is_string);
        let is_text = self.is_python() && node.parent().is_some_and(meets_text);
        is_expression
            && !node.is_truth_value()
            && !node.is_stream()
            && !node.is_target()
            && self.variables.dimensions(node) == 0
            && !is_text
    }

    /// Whether it is a use of a variable, and not its declaration or a member of the same name.
    pub fn is_variable(&self, node: Node) -> bool {
        node.kind() == "identifier"
            && !matches!(node.role(), "attribute" | "field" | "name" | "function")
            && binder(node).is_none()
            && self.variables.has(node.text())
    }

    /// `left + right`, spaced as the author would.
    pub fn join(&self, left: &str, operator: &str, right: &str) -> String {
        let gap = if operator.starts_with(char::is_alphabetic) { " " } else { self.gap };
        format!("{left}{gap}{operator}{gap}{right}")
    }

    /// A call of `abs`, `min` or `max`, as the language has it.
    pub fn library_call(&self, name: &str, first: Node, second: Option<&str>) -> (String, u8) {
        let arguments = [first.text()].into_iter().chain(second).collect::<Vec<_>>().join(", ");
        let text = match (self.tree.grammar, second) {
            (Grammar::Java, _) => format!("Math.{name}({arguments})"),
            (Grammar::Rust, _) => {
                format!(
                    "{}.{name}({})",
                    operand(first, precedence::ATOM),
                    second.unwrap_or_default()
                )
            }
            // C has neither, and C++'s refuse an `int` beside a `long`.
            (Grammar::C | Grammar::Cpp, Some(second)) => {
                let (first, sign) =
                    (operand(first, precedence::SUM), if name == "max" { ">" } else { "<" });
                return (
                    format!("{} ? {first} : {second}", self.join(&first, sign, second)),
                    precedence::CHOICE,
                );
            }
            (Grammar::C, None) => format!("ll{name}({arguments})"),
            _ => format!("{name}({arguments})"),
        };
        (text, precedence::ATOM)
    }

    pub fn splice(
        &mut self,
        kind: Kind,
        weight: f64,
        bytes: Range<usize>,
        text: impl Into<String>,
    ) {
        self.proposals.push(Proposal { kind, weight, bytes, text: text.into() });
    }

    pub fn replace(&mut self, kind: Kind, weight: f64, node: Node, text: impl Into<String>) {
        self.splice(kind, weight, node.bytes(), text);
    }

    /// Replaces an expression with one that binds so tightly, in brackets if it needs them there.
    pub fn rewrite(&mut self, kind: Kind, weight: f64, node: Node, (text, binds): (String, u8)) {
        // `a--1` is no subtraction.
        let doubles_sign =
            text.starts_with('-') && self.tree.text[..node.bytes().start].ends_with('-');
        let text = if doubles_sign || binds < node.needed_precedence() {
            format!("({text})")
        } else {
            text
        };
        self.replace(kind, weight, node, text);
    }

    /// Replaces an expression with a part of it.
    pub fn keep_only(&mut self, kind: Kind, weight: f64, node: Node, part: Node) {
        self.rewrite(kind, weight, node, (part.text().to_owned(), part.precedence()));
    }

    pub fn swap(&mut self, weight: f64, first: Node, second: Node) {
        let between = &self.tree.text[first.bytes().end..second.bytes().start];
        let text = format!(
            "{}{between}{}",
            operand(second, first.needed_precedence()),
            operand(first, second.needed_precedence())
        );
        self.splice(Kind::Swap, weight, first.bytes().start..second.bytes().end, text);
    }
}

/// Its text, in brackets unless it binds at least so tightly.
pub fn operand(node: Node, binds: u8) -> String {
    if node.precedence() < binds { format!("({})", node.text()) } else { node.text().to_owned() }
}

fn moduli<'a>(tree: &'a Tree, values: &[Option<Number>]) -> Vec<&'a str> {
    let is_large = |node: Node| matches!(values[node.index], Some(Number::Integer(value)) if value > 10_000 && value % 2 == 1);
    let is_divisor = |node: Node| {
        let parts = node.parent().and_then(|parent| parent.binary().or(parent.assignment()));
        parts.is_some_and(|it| it.right == node && it.operator.text().starts_with('%'))
    };
    let mut found = Vec::new();
    for node in tree.nodes() {
        let value = node
            .parent()
            .and_then(|parent| parent.parts().last().filter(|_| binder(node).is_some()));
        let is_modulus = match node.kind() {
            "identifier" => {
                node.text().eq_ignore_ascii_case("mod") && binder(node).is_some()
                    || value.is_some_and(is_large)
                    || is_divisor(node)
            }
            _ => is_divisor(node) && is_large(node),
        };
        if is_modulus && found.len() < 3 && !found.contains(&node.text()) {
            found.push(node.text());
        }
    }
    found
}
