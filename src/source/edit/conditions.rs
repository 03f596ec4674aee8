//! Edits of a whole condition: negated, or with one more clause.

use super::editor::{Editor, operand};
use super::kind::Kind;
use crate::source::syntax::precedence;
use crate::source::tree::Node;

pub fn negation(editor: &mut Editor, node: Node) {
    let is_test = node.is_condition()
        || node.parent().and_then(Node::logical).is_some() && node.kind() != node.text();
    if let Some(inner) = node.parts().next().filter(|_| node.is_negation()) {
        editor.keep_only(Kind::Negation, 1.0, node, inner);
    } else if is_test && !node.is_comparison() && !node.is(&["true", "boolean_literal"]) {
        let negated = match editor.is_python() {
            true => (format!("not {}", operand(node, precedence::NOT)), precedence::NOT),
            false => (format!("!{}", operand(node, precedence::UNARY)), precedence::UNARY),
        };
        editor.rewrite(Kind::Negation, 1.0, node, negated);
    }
}

/// The corner cases that may have been forgotten here, each as two things that are then equal,
/// with a weight.
pub fn corner_cases(editor: &Editor, at: Node) -> Vec<(String, String, f64)> {
    let variables = editor.variables.visible(at, 0);
    let is_named = |name: &str| at.subtree().any(|it| it.is_name() && it.text() == name);
    let weight = |name: &str| if is_named(name) { 2.0 } else { 1.0 };
    let mut cases = Vec::new();
    for (place, first) in variables.iter().enumerate().take(6) {
        let name = first.name;
        cases.push((name.to_owned(), "0".to_owned(), weight(name)));
        cases.push((name.to_owned(), "1".to_owned(), weight(name) / 2.0));
        for second in variables.iter().take(6).skip(place + 1) {
            let are_alike =
                first.is_counter && second.is_counter || first.node.line() == second.node.line();
            if are_alike || is_named(name) && is_named(second.name) {
                cases.push((second.name.to_owned(), name.to_owned(), 1.5 * weight(name)));
            }
        }
    }
    let total: f64 = cases.iter().map(|case| case.2).sum();
    cases.iter_mut().for_each(|case| case.2 /= total);
    cases
}

pub fn missing_clause(editor: &mut Editor, node: Node) {
    if !node.is_condition()
        || node.is(&["true", "boolean_literal"])
        || node.text().contains("__name__")
    {
        return;
    }
    let (and, or) = if editor.is_python() { ("and", "or") } else { ("&&", "||") };
    let weight = if node.ancestors().take(2).any(Node::is_loop)
        && !node.has_parent(&["if_statement", "elif_clause"])
    {
        0.2
    } else {
        1.0
    };
    for (left, right, share) in corner_cases(editor, node) {
        for (joint, binds, sign) in [(and, precedence::AND, "!="), (or, precedence::OR, "==")] {
            let text =
                format!("{} {joint} {}", operand(node, binds), editor.join(&left, sign, &right));
            editor.rewrite(Kind::MissingClause, weight * share, node, (text, binds));
        }
    }
}
