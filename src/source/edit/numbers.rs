//! Edits of numbers: off by one, other constants, infinities, moduli and the ranges of loops.

use super::editor::{Editor, operand};
use super::kind::Kind;
use crate::source::constants::{Number, constants, is_string};
use crate::source::syntax::precedence;
use crate::source::tree::{Grammar, Node};

const USUAL_MODULI: [i128; 2] = [998_244_353, 1_000_000_007];

/// Whether it is the whole of what is assigned, or what a variable starts as.
pub fn is_assigned(node: Node) -> bool {
    node.parent().and_then(Node::assignment).is_some_and(|it| it.right == node)
        || node.role() == "value"
            && node.has_parent(&[
                "init_declarator",
                "variable_declarator",
                "let_declaration",
                "const_item",
            ])
}

pub fn is_result(node: Node) -> bool {
    node.is_printed() || node.has_parent(&["return_statement", "return_expression"])
}

/// How likely a value in this place is to be off by one. Zero where it is only part of a value.
fn place_weight(node: Node) -> f64 {
    let Some(parent) = node.parent() else { return 0.0 };
    let is_bound = node.passed_to() == Some("range")
        || parent.kind() == "range_expression"
        || is_assigned(node)
            && node.ancestors().take(2).any(|it| matches!(it.role(), "initializer" | "init"))
        || node.place_in_macro_loop().is_some_and(|place| place > 0);
    match parent.kind() {
        _ if is_bound => 4.0,
        "slice" => 2.0,
        // Java prints a number by joining it to a string.
        _ if parent.binary_of(&["+"]).is_some() && parent.parts().any(is_string) => 1.2,
        _ if is_result(node) || is_assigned(node) => 1.2,
        _ if node.is_index() => 0.7,
        _ if parent.is_comparison() => {
            let is_of_loop = parent.ancestors().take(2).any(Node::is_loop);
            if parent.parts().next() == Some(node) {
                0.2
            } else if is_of_loop {
                2.0
            } else {
                1.0
            }
        }
        "argument_list"
        | "arguments"
        | "tuple"
        | "list"
        | "expression_list"
        | "conditional_expression" => 0.6,
        _ if parent.binary_of(&["*", "/", "//", "%", "**", "<<"]).is_some() => 0.3,
        _ => 0.0,
    }
}

pub fn off_by_one(editor: &mut Editor, node: Node) {
    let weight = place_weight(node);
    if weight == 0.0
        || !editor.is_numeric(node)
        || editor.integer(node).is_some_and(|_| node.binary().is_none())
    {
        return;
    }
    if let Some(sum) = node.binary_of(&["+", "-"])
        && let Some(step) = editor.integer(sum.right).filter(|step| (1..10).contains(step))
    {
        match step {
            1 => editor.keep_only(Kind::OffByOne, 1.5 * weight, node, sum.left),
            _ => editor.replace(Kind::OffByOne, weight, sum.right, (step - 1).to_string()),
        }
        return editor.replace(Kind::OffByOne, 0.6 * weight, sum.right, (step + 1).to_string());
    }
    let inner = if node.kind() == "parenthesized_expression" {
        node.parts().next().unwrap_or(node)
    } else {
        node
    };
    for (sign, share) in [("+", 1.0), ("-", 0.6)] {
        let text = editor.join(&operand(inner, precedence::SUM), sign, "1");
        let is_joined = node.parent().is_some_and(|it| it.binary_of(&["+"]).is_some());
        editor.rewrite(
            Kind::OffByOne,
            weight * share,
            node,
            (text, if is_joined { 0 } else { precedence::SUM }),
        );
    }
}

/// A large number as the language writes it.
fn spelled(grammar: Grammar, exponent: u32) -> (String, u8) {
    let text = match (grammar, exponent) {
        (Grammar::Python, _) => return (format!("10**{exponent}"), 15),
        (Grammar::Java, 10..) => format!("(long) 1e{exponent}"),
        (Grammar::C | Grammar::Cpp, 10..) => format!("(long long)1e{exponent}"),
        _ => 10_i128.pow(exponent).to_string(),
    };
    (text, precedence::UNARY)
}

pub fn constant(editor: &mut Editor, node: Node) {
    let is_part = node.parent().is_some_and(|parent| editor.value(parent).is_some());
    let number = |value: i128| {
        (value.to_string(), if value < 0 { precedence::UNARY } else { precedence::ATOM })
    };
    let value = match editor.value(node) {
        Some(Number::Integer(value)) => value,
        Some(Number::Decimal(value)) if !is_part && value.abs() < 0.01 => {
            return ["1e-12", "1e-6", "0.0"]
                .into_iter()
                .for_each(|it| editor.replace(Kind::Magnitude, 1.0, node, it));
        }
        _ => return,
    };
    if node.binary().is_none()
        && node.kind() != "parenthesized_expression"
        && value.unsigned_abs() < 1 << 62
        && !node.has_parent(&["unary_operator", "unary_expression"])
    {
        let weight = place_weight(node).max(0.4);
        editor.rewrite(Kind::OffByOne, weight, node, number(value + 1));
        editor.rewrite(Kind::OffByOne, weight, node, number(value - 1));
        for other in [0, 1, -1, -value, value + 2, value - 2]
            .into_iter()
            .filter(|other| other.abs_diff(value) > 1 && !is_part)
        {
            editor.rewrite(Kind::Constant, weight.min(1.0), node, number(other));
        }
    }
    if !is_part {
        magnitude(editor, node, value);
    }
    // Python finds a character unequal to any number.
    let is_compared = node.parent().is_some_and(|it| {
        it.binary_of(&["==", "!="]).is_some_and(|test| test.left.subscript().is_some())
    });
    if editor.is_python() && is_compared && (0..10).contains(&value) {
        editor.replace(Kind::Text, 0.3, node, format!("\"{value}\""));
    }
    let answers = editor.answer_words.iter().filter(|word| word.parse::<i64>().is_ok());
    for word in answers.filter(|_| is_result(node)).take(3) {
        editor.replace(Kind::Constant, 1.0, node, word);
    }
}

fn magnitude(editor: &mut Editor, node: Node, value: i128) {
    let (grammar, size) = (editor.tree.grammar, value.unsigned_abs());
    let is_start = is_assigned(node)
        || node.has_parent(&["list", "expression_list"])
        || node.has_parent(&["argument_list"]) && !editor.is_python();
    let mut offer = |weight: f64, exponent: u32, is_negative: bool| {
        let (text, binds) = spelled(grammar, exponent);
        let signed =
            if is_negative { (format!("-{text}"), precedence::UNARY) } else { (text, binds) };
        editor.rewrite(Kind::Magnitude, weight, node, signed);
    };
    let (usual, largest, huge) =
        if grammar == Grammar::Python { (18, 30, 1000) } else { (9, 18, 18) };
    if size <= 1 && is_start {
        offer(0.3, usual, true);
        offer(0.1, usual, false);
    } else if size >= 1000 || size >= 100 && is_start {
        let larger = [usual, largest, huge]
            .into_iter()
            .filter(|&it| 10_f64.powi(it as i32) > size as f64)
            .take(2);
        larger.for_each(|exponent| {
            offer(if exponent == 18 { 3.0 } else { 1.0 }, exponent, value < 0)
        });
    }
    for factor in [2, 10].into_iter().filter(|_| (5..1 << 31).contains(&size)) {
        editor.replace(Kind::Magnitude, 0.7, node, (value * factor).to_string());
    }
    for modulus in
        USUAL_MODULI.into_iter().filter(|&it| size > 9_000_000 && size % 10 != 0 && it != value)
    {
        editor.replace(Kind::Magnitude, 3.0, node, modulus.to_string());
    }
}

/// The grammar leaves the body of a `#define` as text.
pub fn macro_constant(editor: &mut Editor, node: Node) {
    if node.kind() != "preproc_arg" || !node.has_parent(&["preproc_def"]) {
        return;
    }
    let body = node.text().split("//").next().unwrap_or_default().trim_end();
    let found = constants("cpp", format!("auto x = {body};").as_bytes());
    let [value] = found.integers[..] else { return };
    let others = match value {
        100_000_000.. if value % 10 != 0 => USUAL_MODULI.map(|it| it.to_string()).to_vec(),
        1_000_000.. => vec!["2000000000".into(), "1000000000000000000".into()],
        _ => [value.saturating_add(1), value.saturating_mul(10)].map(|it| it.to_string()).to_vec(),
    };
    let start = node.bytes().start;
    others
        .into_iter()
        .for_each(|text| editor.splice(Kind::Magnitude, 2.0, start..start + body.len(), text));
}

pub fn loop_range(editor: &mut Editor, node: Node) {
    let Some(call) = node.call().filter(|call| call.name.text() == "range" && editor.is_python())
    else {
        return;
    };
    let raised = |it: Node| editor.join(&operand(it, precedence::SUM), "+", "1");
    let ranges = match call.arguments.parts().collect::<Vec<_>>()[..] {
        [end] => vec![format!("(1, {})", end.text()), format!("(1, {})", raised(end))],
        [start, end] if editor.integer(start) == Some(0) => vec![format!("(1, {})", raised(end))],
        [_, end] => {
            end.binary_of(&["+"]).map(|sum| format!("({})", sum.left.text())).into_iter().collect()
        }
        _ => Vec::new(),
    };
    ranges.into_iter().for_each(|text| editor.replace(Kind::LoopRange, 1.0, call.arguments, text));
    editor.replace(Kind::LoopRange, 0.5, node, format!("reversed({})", node.text()));
}
