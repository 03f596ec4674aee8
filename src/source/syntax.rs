//! What a node is, in terms that hold for every grammar.

use std::ops::RangeInclusive;

use super::tree::{Grammar, Node, Tree};

/// How tightly each kind of expression binds.
pub mod precedence {
    pub const CHOICE: u8 = 1;
    pub const OR: u8 = 2;
    pub const AND: u8 = 3;
    pub const NOT: u8 = 4;
    pub const COMPARISON: u8 = 5;
    pub const SUM: u8 = 12;
    pub const PRODUCT: u8 = 13;
    pub const UNARY: u8 = 14;
    pub const ATOM: u8 = 16;
}

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
const PRINTERS: [&str; 8] =
    ["print", "println", "printf", "fprintf", "puts", "putchar", "write", "writeln"];
const READERS: [&str; 14] = [
    "input",
    "stdin",
    "readline",
    "readLine",
    "read_line",
    "cin",
    "scanf",
    "fscanf",
    "getchar",
    "next",
    "nextInt",
    "nextLong",
    "nextLine",
    "Scanner",
];

pub fn precedence_of(operator: &str, grammar: Grammar) -> u8 {
    let is_like_c = !matches!(grammar, Grammar::Python | Grammar::Rust);
    match operator {
        "or" | "||" => precedence::OR,
        "and" | "&&" => precedence::AND,
        "|" => 6,
        "^" => 7,
        "&" => 8,
        "==" | "!=" if is_like_c => 9,
        "<" | "<=" | ">" | ">=" if is_like_c => 10,
        "<<" | ">>" | ">>>" => 11,
        "+" | "-" => precedence::SUM,
        "*" | "/" | "//" | "%" => precedence::PRODUCT,
        "**" => 15,
        _ => precedence::COMPARISON,
    }
}

/// Two operands with an operator between them. An assignment is one too.
#[derive(Clone, Copy)]
pub struct Binary<'a> {
    pub left: Node<'a>,
    pub operator: Node<'a>,
    pub right: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The last part of the function's name: `max` of `std::max`, or `pop` of `a.pop`.
    pub name: Node<'a>,
    pub arguments: Node<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    pub(super) fn has_parent(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    fn operands(self) -> Option<Binary<'a>> {
        let (left, right) = (self.parts().next()?, self.parts().last()?);
        let operator = self.children().nth(1).filter(|_| self.parts().count() == 2)?;
        Some(Binary { left, operator, right })
    }

    pub(super) fn binary(self) -> Option<Binary<'a>> {
        self.is(&[
            "binary_operator",
            "boolean_operator",
            "comparison_operator",
            "binary_expression",
        ])
        .then(|| self.operands())?
    }

    /// Its operands, if its operator is one of these.
    pub(super) fn binary_of(self, operators: &[&str]) -> Option<Binary<'a>> {
        self.binary().filter(|binary| operators.contains(&binary.operator.text()))
    }

    pub(super) fn assignment(self) -> Option<Binary<'a>> {
        let kinds = [
            "assignment",
            "augmented_assignment",
            "assignment_expression",
            "compound_assignment_expr",
        ];
        self.is(&kinds).then(|| self.operands())?
    }

    pub(super) fn call(self) -> Option<Call<'a>> {
        self.is(&["call", "call_expression", "method_invocation"]).then_some(())?;
        let function = self.field("function").or(self.field("name"))?;
        let last_part =
            |node: &Self| ["attribute", "field", "name"].iter().find_map(|it| node.field(it));
        let name = std::iter::successors(Some(function), last_part).last()?;
        Some(Call { name, arguments: self.field("arguments")? })
    }

    /// The name of the function that it is an argument of.
    pub(super) fn passed_to(self) -> Option<&'a str> {
        let list = self.parent().filter(|parent| parent.role() == "arguments")?;
        Some(list.parent()?.call()?.name.text())
    }

    /// Of `a[i]`, the `a` and the `i`.
    pub(super) fn subscript(self) -> Option<(Self, Self)> {
        self.is(&["subscript", "subscript_expression", "array_access", "index_expression"])
            .then_some(())?;
        let index = self.parts().nth(1)?;
        let index =
            if index.kind() == "subscript_argument_list" { index.parts().next()? } else { index };
        Some((self.parts().next()?, index))
    }

    pub(super) fn is_index(self) -> bool {
        let is_index_of = |outer: Self| outer.subscript().is_some_and(|(_, index)| index == self);
        self.ancestors().take(2).any(is_index_of)
    }

    pub(super) fn is_comparison(self) -> bool {
        self.kind() == "comparison_operator" || self.binary_of(&COMPARISONS).is_some()
    }

    pub(super) fn logical(self) -> Option<Binary<'a>> {
        self.binary_of(&["and", "or", "&&", "||"])
    }

    pub(super) fn is_negation(self) -> bool {
        self.kind() == "not_operator"
            || self.kind() == "unary_expression" && self.text().starts_with('!')
    }

    pub(super) fn is_truth_value(self) -> bool {
        self.is_comparison()
            || self.logical().is_some()
            || self.is_negation()
            || self.is(&["true", "false", "boolean_literal"])
    }

    /// A use of a macro that begins a loop, such as `rep(i, n)`. The tree has it as an `if`.
    pub(super) fn is_macro_loop(self) -> bool {
        let head = || self.text().split('(').next().unwrap_or_default().trim_end();
        self.kind() == "if_statement"
            && matches!(self.tree().grammar, Grammar::C | Grammar::Cpp)
            && !["if", "if constexpr"].contains(&head())
    }

    /// Its place among the arguments of a macro that begins a loop.
    pub(super) fn place_in_macro_loop(self) -> Option<usize> {
        let mut lists = self.ancestors().take_while(|it| it.kind() == "comma_expression");
        let (depth, outermost) = lists.by_ref().enumerate().last()?;
        let is_argument =
            outermost.parent()?.parent()?.is_macro_loop() && self.kind() != "comma_expression";
        is_argument.then(|| depth + usize::from(self.role() == "right"))
    }

    pub(super) fn is_loop(self) -> bool {
        self.is(&["for_statement", "while_statement", "do_statement", "for_range_loop"])
            || self.is(&[
                "enhanced_for_statement",
                "for_expression",
                "while_expression",
                "loop_expression",
            ])
            || self.is_macro_loop()
    }

    /// The whole test of an `if`, a loop or a choice, less any brackets that the syntax demands.
    pub(super) fn is_condition(self) -> bool {
        let Some(parent) = self.parent() else { return false };
        let has_brackets = |node: Self| {
            node.role() == "condition"
                && (node.kind() == "condition_clause" || node.kind() == "parenthesized_expression")
        };
        let is_whole = match parent.kind() {
            _ if has_brackets(parent) => {
                parent.parts().last() == Some(self)
                    && !parent
                        .parent()
                        .is_some_and(|it| it.is_macro_loop() || it.kind().starts_with("switch"))
            }
            "if_clause" => parent.parts().next() == Some(self),
            "conditional_expression" if self.tree().grammar == Grammar::Python => {
                parent.parts().nth(1) == Some(self)
            }
            _ => {
                self.role() == "condition"
                    && !has_brackets(self)
                    && !parent.kind().starts_with("preproc")
            }
        };
        is_whole && !self.is(&["let_condition", "let_chain", "declaration"])
    }

    pub(super) fn is_block(self) -> bool {
        self.is(&["module", "block", "compound_statement", "constructor_body"])
    }

    pub(super) fn is_function(self) -> bool {
        self.is(&[
            "function_definition",
            "function_item",
            "method_declaration",
            "constructor_declaration",
        ]) || self.is(&["lambda", "lambda_expression", "closure_expression"])
    }

    /// A statement that declares nothing, so that another could stand in its place.
    pub(super) fn is_statement(self) -> bool {
        (self.kind().ends_with("_statement") || self.kind() == "for_range_loop")
            && !self.is(&[
                "case_statement",
                "labeled_statement",
                "global_statement",
                "nonlocal_statement",
            ])
            && !self.kind().contains("import")
            && self.text() != ";"
    }

    /// A statement with no other inside it.
    pub(super) fn is_simple_statement(self) -> bool {
        self.is_statement()
            && !self.subtree().skip(1).any(|it| it.is_statement() || it.is_block())
            && !self.is_block()
    }

    /// Such as `cin >> a` or `cout << a << b`.
    pub(super) fn is_stream(self) -> bool {
        let chain = std::iter::successors(Some(self), |it| Some(it.binary_of(&["<<", ">>"])?.left));
        let first = chain.last().map(|it| it.text().trim_start_matches("std::"));
        matches!(first, Some("cin" | "cout" | "cerr"))
    }

    /// Whether it is given a value here, or has its address taken.
    pub(super) fn is_target(self) -> bool {
        self.parent().is_some_and(|parent| {
            parent.assignment().is_some_and(|it| it.left == self)
                || parent.is(&["update_expression", "pointer_expression", "reference_expression"])
                || matches!(self.passed_to(), Some("swap" | "chmin" | "chmax"))
        })
    }

    /// An argument of a printing function, or an operand of `cout <<`.
    pub(super) fn is_printed(self) -> bool {
        let is_streamed = |parent: Self| {
            self.role() == "right" && parent.binary_of(&["<<"]).is_some() && parent.is_stream()
        };
        self.passed_to().is_some_and(|name| PRINTERS.contains(&name))
            || self.parent().is_some_and(is_streamed)
    }

    pub(super) fn prints(self) -> bool {
        self.subtree()
            .any(|it| it.is_name() && (PRINTERS.contains(&it.text()) || it.text() == "cout"))
    }

    pub(super) fn is_reader(self) -> bool {
        self.is_name() && READERS.contains(&self.text())
    }

    pub(super) fn is_name(self) -> bool {
        self.kind().ends_with("identifier") && self.children().next().is_none()
    }

    pub(super) fn precedence(self) -> u8 {
        match self.kind() {
            _ if let Some(binary) = self.binary() => {
                precedence_of(binary.operator.text(), self.tree().grammar)
            }
            _ if self.assignment().is_some() => 0,
            "comma_expression" | "expression_list" | "named_expression" | "lambda"
            | "range_expression" => 0,
            "conditional_expression" | "ternary_expression" | "if_expression" => precedence::CHOICE,
            "not_operator" => precedence::NOT,
            "comparison_operator" => precedence::COMPARISON,
            "unary_operator"
            | "unary_expression"
            | "cast_expression"
            | "type_cast_expression"
            | "pointer_expression"
            | "reference_expression" => precedence::UNARY,
            _ => precedence::ATOM,
        }
    }

    /// How tightly an expression must bind to stand in its place with no brackets.
    pub(super) fn needed_precedence(self) -> u8 {
        let Some(parent) = self.parent() else { return 0 };
        let is_first = parent.parts().next() == Some(self);
        let is_postfix = parent.subscript().is_some()
            || parent.is(&["attribute", "field_expression", "field_access", "method_invocation"]);
        match parent.precedence() {
            precedence::ATOM => {
                if is_first && is_postfix {
                    precedence::ATOM
                } else {
                    0
                }
            }
            0 => 0,
            own if is_first && parent.binary_of(&["**"]).is_none() => own,
            own => own + 1,
        }
    }
}

/// The first and last line of each function.
pub fn function_lines(tree: &Tree) -> impl Iterator<Item = RangeInclusive<usize>> {
    let functions = tree.nodes().filter(|node| node.is_function());
    functions.map(|node| node.line()..=node.subtree().next_back().unwrap_or(node).line())
}
