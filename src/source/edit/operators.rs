//! Edits of operators, of brackets, and of the order of operands.

use super::editor::{Editor, operand};
use super::kind::Kind;
use crate::source::syntax::{Binary, precedence, precedence_of};
use crate::source::tree::Node;

/// What an operator may have been meant as, the likeliest first.
fn alternatives(operator: &str, is_python: bool) -> &'static [&'static str] {
    match operator {
        "<" => &[">", ">=", "!=", "=="],
        "<=" => &[">=", "==", ">", "!="],
        ">" => &["<", "<=", "!=", "=="],
        ">=" => &["<=", "==", "<", "!="],
        "==" => &[">=", "<=", "!=", ">", "<"],
        "!=" => &["==", ">", "<"],
        "in" => &["not in"],
        "not in" => &["in"],
        "and" => &["or"],
        "or" => &["and"],
        "&&" => &["||"],
        "||" => &["&&"],
        "+" => &["-", "*"],
        "-" => &["+"],
        "*" if is_python => &["+", "**", "//"],
        "*" => &["+", "/"],
        "/" if is_python => &["//", "*"],
        "/" => &["%", "*"],
        "//" => &["/", "%", "*"],
        "%" if is_python => &["//"],
        "%" => &["/"],
        "**" => &["*"],
        "^" if is_python => &["**", "|", "&"],
        "^" => &["|", "&"],
        "&" => &["|", "^"],
        "|" => &["&", "^"],
        "<<" => &[">>"],
        ">>" => &["<<"],
        "=" => &["+="],
        "+=" => &["=", "-=", "*="],
        "-=" => &["+=", "="],
        "*=" => &["+=", "="],
        "/=" if is_python => &["//="],
        "/=" | "//=" => &["%="],
        "|=" => &["^=", "&=", "="],
        "^=" | "&=" => &["|=", "="],
        "++" => &["--"],
        "--" => &["++"],
        _ => &[],
    }
}

pub fn operator(editor: &mut Editor, node: Node) {
    let Some(parent) = node.parent().filter(|_| node.kind() == node.text()) else { return };
    let is_of_numbers = match parent.assignment() {
        Some(assignment) => {
            !assignment.left.kind().contains("pattern") && editor.is_numeric(assignment.right)
                || node.text() != "="
        }
        None => {
            parent.binary().is_some() && editor.variables.dimensions(parent) == 0
                || parent.kind() == "update_expression"
        }
    };
    if parent.is_stream() || !(is_of_numbers || parent.is_comparison()) {
        return;
    }
    let boundary = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];
    if let Some((_, other)) = boundary.into_iter().find(|(own, _)| *own == node.text()) {
        editor.replace(Kind::Boundary, 1.0, node, other);
    }
    let kind = if parent.is_comparison() { Kind::Comparison } else { Kind::Operator };
    // Only numbers are sure to have an order.
    let is_ordered = editor.is_python()
        || parent
            .parts()
            .all(|it| editor.variables.dimensions(it) == 0 || it.kind().starts_with("char"));
    let weight = match node.text() {
        "/" | "/=" if editor.is_python() => 5.0,
        "=" | "++" => 0.3,
        _ => 1.0,
    };
    for (rank, other) in alternatives(node.text(), editor.is_python()).iter().enumerate() {
        if is_ordered || matches!(*other, "==" | "!=") {
            editor.replace(kind, weight / (1.0 + rank as f64 / 2.0), node, *other);
        }
    }
    match node.text() {
        "==" if parent.has_parent(&["expression_statement"]) => {
            editor.replace(Kind::Operator, 20.0, node, "=")
        }
        "=" if parent.is_condition() => editor.replace(Kind::Operator, 20.0, node, "=="),
        _ => {}
    }
}

/// Changes the comparisons on both sides of an `and` or an `or` alike, as in `x == 0 or y == 0`.
pub fn twin_comparisons(editor: &mut Editor, node: Node) {
    let sides = node.logical().and_then(|it| it.left.binary().zip(it.right.binary()));
    let Some((first, second)) = sides.map(|(left, right)| (left.operator, right.operator)) else {
        return;
    };
    let other = match (first.text(), second.text()) {
        ("<", "<") | ("==", "==") => "<=",
        ("<=", "<=") => "<",
        (">", ">") => ">=",
        (">=", ">=") => ">",
        _ => return,
    };
    let between = &editor.tree.text[first.bytes().end..second.bytes().start];
    editor.splice(
        Kind::Comparison,
        1.0,
        first.bytes().start..second.bytes().end,
        [other, between, other].concat(),
    );
}

/// Drops or swaps operands, and moves brackets.
pub fn operands(editor: &mut Editor, node: Node) {
    let Some(binary @ Binary { left, operator, right }) = node.binary() else { return };
    let (operator, is_constant) = (operator.text(), editor.value(node).is_some());
    if is_constant || node.is_stream() {
        return;
    }
    if node.logical().is_some() || matches!(operator, "+" | "-" | "*" | "%" | "/" | "//") {
        let weight = if node.logical().is_some() { 2.0 } else { 1.0 };
        editor.keep_only(Kind::Surplus, weight, node, left);
        if node.logical().is_some() || matches!(operator, "+" | "*") {
            editor.keep_only(Kind::Surplus, weight, node, right);
        }
    }
    let is_ordered = matches!(operator, "-" | "/" | "//" | "%" | "**")
        || operator == "+" && editor.variables.dimensions(node) > 0;
    if is_ordered && editor.value(right).is_none() {
        editor.swap(1.0, left, right);
    }
    regroup(editor, node, binary);
    if operator == "//" || operator == "/" && !editor.is_python() {
        let divisor = operand(right, precedence::UNARY);
        let raised =
            editor.join(&editor.join(&operand(left, precedence::SUM), "+", &divisor), "-", "1");
        let text = editor.join(&format!("({raised})"), operator, &divisor);
        editor.rewrite(Kind::MissingCall, 1.0, node, (text, precedence::PRODUCT));
    }
}

/// `a + b * c` becomes `(a + b) * c`, and `a * b + c` becomes `a * (b + c)`.
fn regroup(editor: &mut Editor, node: Node, Binary { left, operator, right }: Binary) {
    let text = &editor.tree.text;
    let mut bracket = |from: Node, to: Node| {
        let bytes = from.bytes().start..to.bytes().end;
        editor.splice(Kind::Brackets, 1.0, bytes.clone(), format!("({})", &text[bytes]));
    };
    let is_bitwise = |it: Node| it.binary_of(&["&", "|", "^"]).is_some();
    let are_alike = |inner: Node| {
        is_bitwise(node)
            || !node.is_comparison() && inner.logical().is_some() == node.logical().is_some()
    };
    if let Some(inner) = right.binary().filter(|_| are_alike(right)) {
        bracket(left, inner.left);
    }
    let is_associative = |inner: Binary| {
        let binds = |it: Node| precedence_of(it.text(), node.tree().grammar);
        binds(inner.operator) == binds(operator)
            && (inner.operator.text() == "+"
                || inner.operator.text() == operator.text() && !"-//%".contains(operator.text()))
    };
    if let Some(inner) = left.binary().filter(|inner| are_alike(left) && !is_associative(*inner)) {
        bracket(inner.right, right);
    }
}

/// Swaps neighbouring arguments, elements and subscripts, and the two arms of a choice.
pub fn order(editor: &mut Editor, node: Node) {
    let parts: Vec<Node> = node.parts().take(5).collect();
    let is_symmetric = parts
        .first()
        .and_then(|first| first.passed_to())
        .is_some_and(|name| matches!(name, "min" | "max" | "gcd" | "swap"));
    // A compiler takes two arguments in either order only if they are of one type.
    let are_alike = |editor: &Editor, pair: &[Node]| match editor.is_python() {
        true => editor.variables.dimensions(pair[0]) == editor.variables.dimensions(pair[1]),
        false => pair.iter().all(|it| editor.is_numeric(*it)),
    };
    if node.is(&[
        "argument_list",
        "arguments",
        "tuple",
        "expression_list",
        "pattern_list",
        "list",
        "initializer_list",
    ]) && !is_symmetric
    {
        for pair in parts.windows(2).filter(|_| parts.len() < 5) {
            if are_alike(editor, pair) && pair[1].kind() != "keyword_argument" {
                editor.swap(1.0, pair[0], pair[1]);
            }
        }
    }
    if let Some((base, second)) = node.subscript()
        && let Some((_, first)) = base.subscript()
    {
        editor.swap(1.0, first, second);
    }
}
