//! A source's variables: where each can be named, and a guess at what it holds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::source::constants::is_string;
use crate::source::tree::{Grammar, Node, Tree};

/// Functions that give a string or a collection.
const COLLECTORS: [&str; 27] = [
    "list",
    "set",
    "dict",
    "tuple",
    "sorted",
    "str",
    "input",
    "split",
    "strip",
    "rstrip",
    "join",
    "deque",
    "defaultdict",
    "Counter",
    "map",
    "range",
    "reversed",
    "zip",
    "enumerate",
    "copy",
    "new",
    "collect",
    "begin",
    "end",
    "substr",
    "substring",
    "to_string",
];
const NUMBER_TYPES: [&str; 12] = [
    "int", "long", "ll", "short", "unsigned", "double", "float", "size_t", "auto", "var", "usize",
    "char",
];
/// Stands for the dimensions of a function or a stream, which no other variable is like.
const NO_VALUE: usize = 9;

pub struct Variable<'a> {
    pub name: &'a str,
    /// Where it is declared, or first set.
    pub node: Node<'a>,
    scope: Range<usize>,
    /// Where its first value ends, which can't be made from it.
    set_at: usize,
    /// It can be named before the place where it is set, as a comprehension's can.
    is_hoisted: bool,
    pub is_counter: bool,
    pub is_constant: bool,
    /// Its declared type, and whether it is a pointer to that. Python has none.
    type_name: (&'a str, bool),
}

pub struct Variables<'a> {
    all: Vec<Variable<'a>>,
    /// How many subscripts each name takes. A number takes none, and a string one.
    dimensions: HashMap<&'a str, usize>,
    subscripted: HashSet<&'a str>,
}

/// The node that declares or sets this name, if it stands where a new variable is named.
pub fn binder(name: Node) -> Option<Node> {
    (name.kind() == "identifier").then_some(())?;
    if name.place_in_macro_loop() == Some(0) {
        return name.ancestors().find(|it| it.is_macro_loop());
    }
    let mut inner = name;
    for outer in name.ancestors() {
        let is_part = match outer.kind() {
            "function_declarator" => return None,
            "variable_declarator" => inner.role() == "name",
            "init_declarator" | "array_declarator" => inner.role() == "declarator",
            kind => kind.ends_with("_declarator") || kind.contains("pattern"),
        };
        let binds = match inner.role() {
            "declarator" | "pattern" => true,
            "left" => outer.is(&["assignment", "for_statement", "for_in_clause"]),
            "name" => {
                outer.is(&["formal_parameter", "enhanced_for_statement", "default_parameter"])
                    || outer.is(&["named_expression", "const_item", "static_item", "preproc_def"])
            }
            _ => outer.is(&[
                "parameters",
                "lambda_parameters",
                "typed_parameter",
                "closure_parameters",
            ]),
        };
        if !is_part {
            return binds.then_some(outer);
        }
        inner = outer;
    }
    None
}

impl<'a> Variable<'a> {
    fn new(node: Node<'a>, binder: Node<'a>) -> Self {
        let is_python = node.tree().grammar == Grammar::Python;
        let is_scope = |it: &Node| {
            it.is_function()
                || !is_python && (it.is_block() || it.is_loop() || it.kind().contains("class"))
        };
        let is_hoisted = binder.kind() == "for_in_clause";
        let scope = match binder.is_loop() {
            true => Some(binder),
            false if is_hoisted => binder.parent(),
            false => binder.ancestors().find(is_scope),
        };
        let head = if binder.is_macro_loop() { binder.field("condition") } else { None };
        let value = node.parent().and_then(|it| it.field("value").or(it.field("right")));
        Self {
            set_at: head.or(value).unwrap_or(node).bytes().end,
            name: node.text(),
            node,
            scope: scope.unwrap_or(node.tree().root()).bytes(),
            is_hoisted,
            is_counter: is_hoisted || scope.is_some_and(Node::is_loop),
            is_constant: binder.kind() == "preproc_def"
                || !is_python
                    && binder
                        .text()
                        .split(' ')
                        .take(3)
                        .any(|it| it.starts_with("const") || it == "final"),
            type_name: (
                binder.field("type").map_or("", Node::text),
                node.has_parent(&["pointer_declarator"]),
            ),
        }
    }

    /// Whether a compiler is likely to take this one in the other's place.
    pub fn fits_for(&self, other: &Self, dimensions: usize) -> bool {
        let converts =
            matches!(self.node.tree().grammar, Grammar::C | Grammar::Cpp) && dimensions == 0;
        converts || self.type_name == other.type_name
    }
}

/// How many subscripts a name takes, as far as this one use of it shows.
fn dimensions_by_use(name: Node) -> usize {
    let (mut inner, mut count) = (name, 0);
    while let Some(outer) = inner.parent()
        && (outer.subscript().is_some_and(|(base, _)| base == inner)
            || outer.kind() == "array_declarator" && inner.role() == "declarator")
    {
        (inner, count) = (outer, count + 1);
    }
    let has_members = inner.has_parent(&["attribute", "field_expression", "field_access"])
        || inner.role() == "object";
    let is_iterated =
        inner.role() == "right" && inner.has_parent(&["for_statement", "for_in_clause"]);
    // Rust's numbers have methods too.
    let is_arithmetic = || {
        inner
            .parent()
            .and_then(|it| it.field("field"))
            .is_some_and(|it| matches!(it.text(), "min" | "max" | "abs" | "pow"))
    };
    match inner.role() {
        "function" => NO_VALUE,
        _ if name.tree().grammar == Grammar::Rust => {
            count + usize::from(has_members && !is_arithmetic())
        }
        _ => {
            count
                + usize::from(
                    has_members
                        || is_iterated
                        || matches!(inner.passed_to(), Some("len" | "sum" | "sorted")),
                )
        }
    }
}

fn dimensions_by_type(name: &str) -> usize {
    let is_text = name.to_lowercase().contains("string");
    let is_number = name.split([' ', '_']).any(|word| NUMBER_TYPES.contains(&word))
        || name.contains(|c: char| c.is_ascii_digit());
    let nesting = name.matches(['<', '[']).count() + usize::from(is_text);
    if nesting == 0 && !is_number { 1 } else { nesting }
}

impl<'a> Variables<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let subscripted =
            tree.nodes().filter_map(|node| Some(node.subscript()?.0.text())).collect();
        let mut found = Self { all: Vec::new(), dimensions: HashMap::new(), subscripted };
        for name in tree.nodes().filter(|node| node.kind() == "identifier") {
            let mut dimensions = dimensions_by_use(name);
            if let Some(binder) = binder(name) {
                let set = name.parent().filter(|it| !it.is_loop() && it.kind() != "for_in_clause");
                let value = set.and_then(|it| it.field("right").or(it.field("value")));
                dimensions = dimensions
                    .max(binder.field("type").map_or(0, |it| dimensions_by_type(it.text())))
                    .max(value.map_or(0, |value| found.dimensions(value)));
                found.all.push(Variable::new(name, binder));
            }
            let known = found.dimensions.entry(name.text()).or_default();
            *known = dimensions.max(*known);
        }
        found
    }

    pub fn has(&self, name: &str) -> bool {
        self.all.iter().any(|variable| variable.name == name)
    }

    pub fn is_counter(&self, name: &str) -> bool {
        self.all.iter().any(|variable| variable.name == name && variable.is_counter)
    }

    /// Those that can be named at this node and take one subscript, as the source shows.
    pub fn lists(&self, at: Node) -> Vec<&'a str> {
        let names = self.visible(at, 1).into_iter().map(|it| it.name);
        names.filter(|name| self.subscripted.contains(name)).collect()
    }

    /// How many subscripts an expression takes, at a guess.
    pub fn dimensions(&self, node: Node) -> usize {
        match node.kind() {
            "identifier" => self.dimensions.get(node.text()).copied().unwrap_or(0),
            _ if let Some((base, index)) = node.subscript() => {
                self.dimensions(base).saturating_sub(usize::from(index.kind() != "slice"))
            }
            _ if let Some(call) = node.call() => {
                usize::from(COLLECTORS.contains(&call.name.text()))
            }
            _ if let Some(binary) = node.binary_of(&["+", "*"]) => {
                self.dimensions(binary.left).max(self.dimensions(binary.right))
            }
            "list"
            | "tuple"
            | "set"
            | "dictionary"
            | "expression_list"
            | "generator_expression"
            | "initializer_list"
            | "macro_invocation"
            | "array_expression" => 1,
            "lambda" | "lambda_expression" | "closure_expression" => NO_VALUE,
            kind => usize::from(
                is_string(node)
                    || kind.ends_with("_comprehension")
                    || kind.ends_with("creation_expression"),
            ),
        }
    }

    /// Those with so many dimensions that can be named at this node, the last declared first.
    pub fn visible(&self, at: Node, dimensions: usize) -> Vec<&Variable<'a>> {
        let start = at.bytes().start;
        // A Python function runs after the globals below it are set.
        let function = at
            .ancestors()
            .find(|it| it.is_function())
            .filter(|_| at.tree().grammar == Grammar::Python);
        let is_visible = |variable: &&Variable| {
            let declared = variable.set_at;

            variable.scope.contains(&start)
                && (declared <= start
                    || variable.is_hoisted
                    || function.is_some_and(|it| declared > it.bytes().end))
                && dimensions < NO_VALUE
                && self.dimensions.get(variable.name) == Some(&dimensions)
                && !["_", "self"].contains(&variable.name)
        };
        let mut found: Vec<&Variable> = Vec::new();
        for variable in self.all.iter().rev().filter(is_visible) {
            if found.len() < 16 && found.iter().all(|other| other.name != variable.name) {
                found.push(variable);
            }
        }
        found
    }
}
