//! Edits that put something around a value, or take it away: a modulus, `abs`, a bound.

use super::editor::{Editor, operand};
use super::kind::Kind;
use super::numbers::{is_assigned, is_result};
use crate::source::syntax::{Binary, precedence};
use crate::source::tree::Node;

/// Whether it is all of a result or of an assigned value, and is not a constant.
fn is_whole_number(editor: &Editor, node: Node) -> bool {
    (is_result(node) || is_assigned(node))
        && editor.is_numeric(node)
        && editor.value(node).is_none()
}

/// `abs`, a bound, a half, or Python's `int`.
pub fn around_number(editor: &mut Editor, node: Node) {
    let is_whole = is_whole_number(editor, node);
    let is_difference =
        node.binary_of(&["-"]).is_some() && editor.is_numeric(node) && editor.value(node).is_none();
    let weight = if node.is_printed() { 3.0 } else { 1.0 };
    let mut calls = Vec::new();
    if is_whole || is_difference {
        calls.extend([("abs", None, 0.7 * weight), ("max", Some("0"), weight)]);
    }
    if is_whole && (node.binary().is_some() || node.is_printed()) {
        for bound in editor.variables.visible(node, 0).iter().take(4) {
            calls.extend(["min", "max"].map(|name| (name, Some(bound.name), 0.1)));
        }
    }
    for (name, second, weight) in calls {
        editor.rewrite(Kind::MissingCall, weight, node, editor.library_call(name, node, second));
    }
    if is_whole && (node.binary().is_some() || node.call().is_some()) {
        let sign = if editor.is_python() { "//" } else { "/" };
        let half = editor.join(&operand(node, precedence::PRODUCT), sign, "2");
        editor.rewrite(Kind::MissingCall, 0.2, node, (half, precedence::PRODUCT));
    }
    if is_whole && editor.is_python() && (node.is_printed() || node.text().contains('/')) {
        editor.replace(Kind::MissingCall, 1.0, node, format!("int({})", node.text()));
    }
}

/// A remainder that is missing, may be negative, or should count from 1.
pub fn modulus(editor: &mut Editor, node: Node) {
    let is_whole = is_whole_number(editor, node);
    let Some(Binary { left, right, .. }) = node.binary_of(&["%"]) else {
        if is_whole || node.is_index() && node.binary().is_some() {
            let mut moduli = editor.moduli.clone();
            moduli.retain(|name| !editor.variables.is_counter(name));
            let weight = if node.is_printed() { 9.0 } else { 1.0 };
            for modulus in moduli {
                let text = editor.join(&operand(node, precedence::PRODUCT), "%", modulus);
                editor.rewrite(Kind::Modulus, weight, node, (text, precedence::PRODUCT));
            }
        }
        return;
    };
    let remainder = |of: String| editor.join(&format!("({of})"), "%", right.text());
    let positive = remainder(editor.join(node.text(), "+", right.text()));
    let lowered = remainder(editor.join(&operand(left, precedence::SUM), "-", "1"));
    // Outside Python, the remainder of a negative number is negative.
    if !editor.is_python() && left.text().contains('-') {
        editor.rewrite(Kind::Modulus, 5.0, node, (positive, precedence::PRODUCT));
    }
    if is_whole {
        editor.rewrite(
            Kind::OffByOne,
            0.3,
            node,
            (editor.join(&lowered, "+", "1"), precedence::SUM),
        );
    }
}

/// `best = x` becomes `best = max(best, x)`.
pub fn best_so_far(editor: &mut Editor, node: Node) {
    let Some(set) = node.assignment().filter(|it| it.operator.text() == "=") else { return };
    if editor.is_numeric(set.right)
        && editor.variables.dimensions(set.left) == 0
        && editor.value(set.right).is_none()
        && !set.left.kind().contains("pattern")
        && node.ancestors().any(Node::is_loop)
    {
        for name in ["min", "max"] {
            editor.rewrite(
                Kind::MissingCall,
                0.7,
                set.right,
                editor.library_call(name, set.right, Some(set.left.text())),
            );
        }
    }
}

/// Python's collections: sorted, reversed, without repeats, or printed element by element.
pub fn around_collection(editor: &mut Editor, node: Node) {
    if !editor.is_python() {
        return;
    }
    if let Some(call) = node.call().filter(|call| matches!(call.name.text(), "sort" | "sorted")) {
        let start = call.arguments.text().strip_suffix(')').unwrap_or_default();
        let comma = if start == "(" { "" } else { ", " };
        if !start.contains("reverse") && !start.contains(" for ") && !start.is_empty() {
            editor.replace(
                Kind::MissingCall,
                1.0,
                call.arguments,
                format!("{start}{comma}reverse=True)"),
            );
        }
    }
    // The rows of `[[]] * n` are all one list.
    if let Some(rows) = node.binary_of(&["*"]).filter(|it| it.left.kind() == "list")
        && let Some(row) =
            rows.left.parts().next().filter(|it| editor.variables.dimensions(*it) > 0)
    {
        let text = format!("[{} for _ in range({})]", row.text(), rows.right.text());
        editor.replace(Kind::MissingCall, 5.0, node, text);
    }
    let is_iterated =
        node.role() == "right" && node.has_parent(&["for_statement", "for_in_clause"]);
    let is_used =
        is_iterated || is_assigned(node) || node.is_printed() || node.passed_to() == Some("len");
    let is_range = node.call().is_some_and(|call| call.name.text() == "range");
    if !is_used
        || is_range
        || editor.variables.dimensions(node) == 0
        || node.is(&["list", "string", "expression_list"])
    {
        return;
    }
    let (text, atom) = (node.text(), operand(node, precedence::ATOM));
    let mut others =
        vec![format!("sorted({text})"), format!("{atom}[::-1]"), format!("set({text})")];
    if node.is_printed() {
        editor.replace(Kind::MissingCall, 5.0, node, format!("*{atom}"));
        others =
            vec![format!("\"\".join({text})"), format!("len({text})"), format!("{atom}[::-1]")];
    }
    others.into_iter().for_each(|other| editor.replace(Kind::MissingCall, 0.5, node, other));
}

/// `abs(x)` becomes `x`, `max(a, b)` becomes `a`, and so do `-x` and `x[1:]`.
pub fn unwrap(editor: &mut Editor, node: Node) {
    if let Some(call) = node.call()
        && matches!(
            call.name.text(),
            "abs" | "min" | "max" | "sorted" | "set" | "reversed" | "round" | "floor" | "ceil"
        )
    {
        let arguments = call
            .arguments
            .parts()
            .take(3)
            .filter(|it| it.kind() != "keyword_argument" && it.kind() != "for_in_clause");
        arguments.for_each(|argument| editor.keep_only(Kind::Surplus, 1.0, node, argument));
    }
    let sliced =
        node.subscript().filter(|(_, index)| index.kind() == "slice").map(|(base, _)| base);
    let is_negative = node.is(&["unary_operator", "unary_expression"])
        && editor.value(node).is_none()
        && !node.is_negation();
    if let Some(inner) = sliced.or(node.parts().next().filter(|_| is_negative)) {
        editor.keep_only(Kind::Surplus, 1.0, node, inner);
    }
}
