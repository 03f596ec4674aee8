//! Edits that give a number more room.

use super::editor::Editor;
use super::kind::Kind;
use crate::source::syntax::precedence;
use crate::source::tree::{Grammar, Node};

fn long_type(grammar: Grammar) -> &'static str {
    match grammar {
        Grammar::Java => "long",
        Grammar::Rust => "i64",
        _ => "long long",
    }
}

pub fn wider_type(editor: &mut Editor, node: Node) {
    let is_type = node.is(&["primitive_type", "integral_type", "floating_point_type"]);
    if !is_type || node.has_parent(&["sized_type_specifier", "array_creation_expression"]) {
        return;
    }
    let is_main = |it: Node| {
        it.is_function()
            && it.field("declarator").is_some_and(|name| name.text().starts_with("main"))
    };
    let declaration = node.ancestors().nth(1);
    match (node.text(), declaration) {
        ("int", Some(array)) if node.has_parent(&["array_type"]) => {
            editor.replace(Kind::WiderType, 1.0, array, array.text().replace("int[", "long["));
        }
        ("int" | "i32" | "u32", _) if !node.parent().is_some_and(is_main) => {
            let weight = if declaration.is_some_and(Node::is_loop) { 0.2 } else { 1.0 };
            editor.replace(Kind::WiderType, weight, node, long_type(editor.tree.grammar));
        }
        ("float", _) => editor.replace(Kind::WiderType, 2.0, node, "double"),
        _ => {}
    }
}

/// `1LL * a * b`, `1LL << n`, `1.0 * a / b`, and a whole number from `pow`.
pub fn wider_value(editor: &mut Editor, node: Node) {
    let one = match editor.tree.grammar {
        Grammar::Python | Grammar::Rust => return,
        Grammar::C | Grammar::Cpp => "1LL",
        Grammar::Java => "1L",
    };
    if node.call().is_some_and(|call| matches!(call.name.text(), "pow" | "ceil" | "floor")) {
        let cast = format!("({}){}", long_type(editor.tree.grammar), node.text());
        editor.rewrite(Kind::WiderType, 1.0, node, (cast, precedence::UNARY));
    } else if node.text() == "0" && node.passed_to() == Some("accumulate") {
        editor.replace(Kind::WiderType, 3.0, node, "0LL");
    } else if let Some(shift) = node.binary_of(&["<<"]).filter(|it| it.left.text() == "1") {
        editor.replace(Kind::WiderType, 2.0, shift.left, one);
    } else if let Some(product) = node.binary_of(&["*", "/"])
        && product.left.binary_of(&["*"]).is_none()
        && editor.value(node).is_none()
    {
        let (factor, weight) =
            if product.operator.text() == "*" { (one, 2.0) } else { ("1.0", 0.5) };
        let text = editor.join(factor, "*", product.left.text());
        editor.replace(Kind::WiderType, weight, product.left, text);
    }
}
