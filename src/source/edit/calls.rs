//! Edits that put something around a value, or take it away: a modulus, `abs`, a bound, a wider type.

use super::editor::{Editor, operand};
use super::kind::Kind;
use super::numbers::{is_assigned, is_result};
use crate::source::syntax::{Binary, precedence};
use crate::source::tree::{Grammar, Node};

pub fn around_number(editor: &mut Editor, node: Node) {
    if !editor.is_numeric(node) || editor.value(node).is_some() {
        return;
    }
    let is_difference = node.binary_of(&["-"]).is_some();
    let weight = if node.is_printed() { 3.0 } else { 1.0 };
    let is_whole = is_result(node) || is_assigned(node);
    if is_whole || is_difference {
        editor.rewrite(
            Kind::MissingCall,
            weight * 0.7,
            node,
            editor.library_call("abs", node, None),
        );
        editor.rewrite(
            Kind::MissingCall,
            weight,
            node,
            editor.library_call("max", node, Some("0")),
        );
    }
    if is_whole || node.is_index() && node.binary().is_some() {
        let is_reduced = node.binary_of(&["%"]).is_some();
        for modulus in editor.moduli.clone().into_iter().filter(|_| !is_reduced) {
            let text = editor.join(&operand(node, precedence::PRODUCT), "%", modulus);
            editor.rewrite(Kind::Modulus, weight * weight, node, (text, precedence::PRODUCT));
        }
    }
    // Outside Python, the remainder of a negative number is negative.
    if let Some(rest) =
        node.binary_of(&["%"]).filter(|it| !editor.is_python() && it.left.text().contains('-'))
    {
        let raised = editor.join(node.text(), "+", rest.right.text());
        let text = editor.join(&format!("({raised})"), "%", rest.right.text());
        editor.rewrite(Kind::Modulus, 5.0, node, (text, precedence::PRODUCT));
    }
    if is_whole && node.binary().is_some() || node.is_printed() {
        let bounds: Vec<&str> =
            editor.variables.visible(node, 0).iter().take(4).map(|it| it.name).collect();
        for (bound, name) in bounds.into_iter().flat_map(|bound| [(bound, "min"), (bound, "max")]) {
            editor.rewrite(
                Kind::MissingCall,
                0.1,
                node,
                editor.library_call(name, node, Some(bound)),
            );
        }
    }
    if is_whole && (node.binary().is_some() || node.call().is_some()) {
        let half = editor.join(
            &operand(node, precedence::PRODUCT),
            if editor.is_python() { "//" } else { "/" },
            "2",
        );
        editor.rewrite(Kind::MissingCall, 0.2, node, (half, precedence::PRODUCT));
    }
    if let Some(rest) = node.binary_of(&["%"]).filter(|_| is_whole) {
        // Counted from 1, the remainder of a multiple is the divisor.
        let lowered = editor.join(&operand(rest.left, precedence::SUM), "-", "1");
        let text =
            editor.join(&editor.join(&format!("({lowered})"), "%", rest.right.text()), "+", "1");
        editor.rewrite(Kind::OffByOne, 0.3, node, (text, precedence::SUM));
    }
    if is_whole && editor.is_python() && (node.is_printed() || node.text().contains('/')) {
        editor.replace(Kind::MissingCall, 1.0, node, format!("int({})", node.text()));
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

pub fn wider_type(editor: &mut Editor, node: Node) {
    let (long, one) = match editor.tree.grammar {
        Grammar::Python => return,
        Grammar::C | Grammar::Cpp => ("long long", "1LL"),
        Grammar::Java => ("long", "1L"),
        Grammar::Rust => ("i64", ""),
    };
    let is_type = node.is(&["primitive_type", "integral_type", "floating_point_type"])
        && !node.has_parent(&["sized_type_specifier"]);
    let is_of_loop = node.ancestors().nth(1).is_some_and(Node::is_loop);
    let is_of_main = node.parent().is_some_and(|it| {
        it.is_function()
            && it.field("declarator").is_some_and(|name| name.text().starts_with("main"))
    });
    match node.text() {
        "int" | "i32" | "u32"
            if is_type
                && !is_of_main
                && !node.has_parent(&["array_type", "array_creation_expression"]) =>
        {
            editor.replace(Kind::WiderType, if is_of_loop { 0.2 } else { 1.0 }, node, long)
        }
        "int"
            if let Some(array) =
                node.ancestors().nth(1).filter(|_| node.has_parent(&["array_type"])) =>
        {
            editor.replace(Kind::WiderType, 1.0, array, array.text().replace("int[", "long["));
        }
        "float" if is_type => editor.replace(Kind::WiderType, 2.0, node, "double"),
        _ if one.is_empty() => {}
        _ if node
            .call()
            .is_some_and(|call| matches!(call.name.text(), "pow" | "ceil" | "floor")) =>
        {
            editor.rewrite(
                Kind::WiderType,
                1.0,
                node,
                (format!("({long}){}", node.text()), precedence::UNARY),
            );
        }
        "0" if node.passed_to() == Some("accumulate") => {
            editor.replace(Kind::WiderType, 3.0, node, "0LL")
        }
        "1" if node
            .parent()
            .and_then(|it| it.binary_of(&["<<"]))
            .is_some_and(|it| it.left == node) =>
        {
            editor.replace(Kind::WiderType, 2.0, node, one)
        }
        _ => {
            let is_first =
                |it: &Binary| it.left.binary_of(&["*"]).is_none() && editor.value(node).is_none();
            if let Some(product) = node.binary_of(&["*", "/"]).filter(is_first) {
                let factor = if product.operator.text() == "*" { one } else { "1.0" };
                editor.replace(
                    Kind::WiderType,
                    if factor == one { 2.0 } else { 0.5 },
                    product.left,
                    editor.join(factor, "*", product.left.text()),
                );
            }
        }
    }
}
