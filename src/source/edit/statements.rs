//! Edits of whole statements: removed, added, moved in or out of a block, or chained with `else`.

use super::conditions::corner_cases;
use super::editor::Editor;
use super::kind::Kind;
use crate::source::constants::is_string;
use crate::source::tree::{Grammar, Node};

/// What stands before it on its line, if that is only white space.
fn indentation(node: Node<'_>) -> Option<&str> {
    let start = node.bytes().start;
    let before = &node.tree().text[node.tree().lines_around(&(start..start)).start..start];
    before.trim().is_empty().then_some(before)
}

fn previous(node: Node) -> Option<Node> {
    node.parent()?.parts().take_while(|it| *it != node).last()
}

fn next(node: Node) -> Option<Node> {
    node.parent()?.parts().skip_while(|it| *it != node).nth(1)
}

/// The block that a compound statement ends with.
fn last_block(statement: Node) -> Option<Node> {
    let mut chain = std::iter::successors(Some(statement), |it| it.parts().last());
    chain.find(|it| it.is_block()).filter(|_| statement.is_statement() && !statement.is_block())
}

fn is_open_if(node: Node) -> bool {
    let last = std::iter::successors(Some(node), |it| {
        it.children().filter(|child| child.role() == "alternative").last().map(|arm| {
            if arm.kind() == "else_clause" { arm.parts().last().unwrap_or(arm) } else { arm }
        })
    })
    .last();
    node.kind() == "if_statement"
        && !node.is_macro_loop()
        && last.is_some_and(|it| it.is(&["if_statement", "elif_clause"]))
}

pub fn removal(editor: &mut Editor, node: Node) {
    if !node.is_simple_statement()
        || node.parts().next().is_some_and(is_string)
        || node.kind() == "pass_statement"
    {
        return;
    }
    let is_alone = !node.has_parent(&["module", "block", "compound_statement"])
        || editor.is_python()
            && (node.parent().is_some_and(|it| it.parts().count() == 1)
                || indentation(node).is_none());
    let nothing = match (is_alone, editor.is_python()) {
        (false, _) => "",
        (true, true) => "pass",
        (true, false) => "{}",
    };
    editor.replace(Kind::Removal, if node.prints() { 3.0 } else { 1.0 }, node, nothing);
}

/// `elif` for `if`, and the reverse.
pub fn branching(editor: &mut Editor, node: Node) {
    let is_python = editor.is_python();
    if node.kind() == "elif" {
        editor.replace(Kind::Branching, 1.0, node, "if");
    } else if node.kind() == "else" && !is_python {
        let rest = editor.tree.text[node.bytes().end..].trim_start_matches(' ');
        editor.splice(
            Kind::Branching,
            1.0,
            node.bytes().start..editor.tree.text.len() - rest.len(),
            "",
        );
    } else if node.kind() == "if_statement" && !node.is_macro_loop() {
        let start = node.bytes().start;
        if previous(node).is_some_and(is_open_if) && node.parent().is_some_and(Node::is_block) {
            editor.splice(
                Kind::Branching,
                1.0,
                start..start + 2,
                if is_python { "elif" } else { "else if" },
            );
        }
        if node.children().all(|it| it.role() != "alternative")
            && !node.prints()
            && node.role() != "alternative"
            && !node.has_parent(&["else_clause"])
        {
            editor.splice(Kind::Branching, 0.3, start..start + 2, "while");
        }
    }
}

/// Moves a block's last statement out of it, or the statement after a block into it.
pub fn movement(editor: &mut Editor, node: Node) {
    let (Some(block), Some(own)) = (node.parent().filter(|it| it.is_block()), indentation(node))
    else {
        return;
    };
    if !node.is_simple_statement() || node.text().contains('\n') {
        return;
    }
    let (text, line_start) = (&editor.tree.text, node.bytes().start - own.len());
    let owner = block.ancestors().find(|it| it.is_statement() || it.is_function());
    let is_last = next(node).is_none() && previous(node).is_some();
    if let Some(outer) =
        owner.filter(|it| is_last && last_block(*it) == Some(block)).and_then(indentation)
    {
        match editor.is_python() {
            true => editor.splice(Kind::Move, 1.0, line_start..node.bytes().start, outer),
            false => editor.splice(
                Kind::Move,
                1.0,
                line_start..block.bytes().end,
                format!("{outer}}}\n{outer}{}", node.text()),
            ),
        }
    }
    if let Some(target) = previous(node).and_then(last_block)
        && let Some(inner) = target.parts().last().and_then(indentation)
    {
        let closing =
            text[..target.bytes().end].trim_end_matches('}').trim_end_matches([' ', '\t']).len();
        match editor.is_python() {
            true => editor.splice(Kind::Move, 1.0, line_start..node.bytes().start, inner),
            false => editor.splice(
                Kind::Move,
                1.0,
                closing..node.bytes().end,
                format!("{inner}{}\n{own}}}", node.text()),
            ),
        }
    }
}

/// Exchanges a statement with the one on the next line.
pub fn exchange(editor: &mut Editor, node: Node) {
    if node.is_simple_statement()
        && node.parent().is_some_and(Node::is_block)
        && let Some(after) =
            next(node).filter(|it| it.is_simple_statement() && it.line() == node.line() + 1)
    {
        let between = &editor.tree.text[node.bytes().end..after.bytes().start];
        if between.trim().is_empty() {
            editor.splice(
                Kind::Move,
                0.3,
                node.bytes().start..after.bytes().end,
                format!("{}{between}{}", after.text(), node.text()),
            );
        }
    }
}

/// The statements that set a variable to a constant or to nothing, before this loop begins.
fn resets(editor: &Editor, outer: Node) -> Vec<String> {
    let earlier = outer
        .parent()
        .into_iter()
        .flat_map(|block| block.parts().take_while(move |it| *it != outer));
    let sets = earlier
        .filter(|it| !it.is_function() && last_block(*it).is_none())
        .flat_map(|it| it.parts());
    let reset = |set: Node| {
        let (name, value) = (set.parts().next()?, set.parts().nth(1)?);
        let is_plain = editor.value(value).is_some()
            || value.is_truth_value()
            || matches!(value.text(), "[]" | "set()" | "{}" | "\"\"" | "''");
        let is_set = set.is(&[
            "assignment",
            "init_declarator",
            "variable_declarator",
            "assignment_expression",
        ]);
        let is_used = outer.subtree().any(|it| it.is_name() && it.text() == name.text());
        (is_set && is_plain && is_used && !editor.protected.has_name(name.text()))
            .then(|| set.text().to_owned())
    };
    sets.filter_map(reset).take(6).collect()
}

/// Adds, at the top of a loop's body, a reset of a variable or a skip of a corner case.
pub fn missing_at_top(editor: &mut Editor, node: Node) {
    let block = node.parent().filter(|it| it.is_block() && it.parts().next() == Some(node));
    let Some((outer, own)) =
        block.and_then(Node::parent).filter(|it| it.is_loop()).zip(indentation(node))
    else {
        return;
    };
    let end = if editor.is_python() { "" } else { ";" };
    let mut added: Vec<(String, f64)> =
        resets(editor, outer).into_iter().map(|it| (it + end, 1.0)).collect();
    for (left, right, weight) in corner_cases(editor, node) {
        let test = editor.join(&left, "==", &right);
        added.push((
            match editor.tree.grammar {
                Grammar::Python => format!("if {test}: continue"),
                Grammar::Rust => format!("if {test} {{ continue; }}"),
                _ => format!("if ({test}) continue;"),
            },
            weight,
        ));
    }
    let start = node.bytes().start;
    for (text, weight) in added {
        editor.splice(Kind::MissingStatement, weight, start..start, format!("{text}\n{own}"));
    }
}

/// Adds a `break` at the end of a branch, and an end of the program after an answer.
pub fn missing_at_end(editor: &mut Editor, node: Node) {
    let is_in_branch =
        node.parent().filter(|it| it.is_block()).and_then(Node::parent).is_some_and(|it| {
            it.is(&["if_statement", "elif_clause", "else_clause", "if_expression"])
                && !it.is_macro_loop()
        });
    let is_last = is_in_branch
        && node.kind() == "expression_statement"
        && node.is_simple_statement()
        && next(node).is_none();
    let Some(own) = indentation(node).filter(|_| is_last) else { return };
    let (end, exit) = match editor.tree.grammar {
        Grammar::Python => ("", "exit()"),
        Grammar::C | Grammar::Cpp => (";", "return 0"),
        _ => (";", "return"),
    };
    let is_in_loop = node.ancestors().take_while(|it| !it.is_function()).any(Node::is_loop);
    for (jump, is_fit) in [("break", is_in_loop), ("continue", is_in_loop), (exit, node.prints())] {
        if is_fit {
            editor.replace(
                Kind::MissingStatement,
                0.7,
                node,
                format!("{}\n{own}{jump}{end}", node.text()),
            );
        }
    }
}

/// Adds an `else` that prints a word of the right answer, where Python's `if` or loop has none.
pub fn missing_else(editor: &mut Editor, node: Node) {
    let is_open = is_open_if(node) || node.is_loop() && node.field("alternative").is_none();
    let Some(own) = indentation(node).filter(|_| editor.is_python() && is_open && node.prints())
    else {
        return;
    };
    let end = editor.tree.lines_around(&node.bytes()).end;
    for word in editor
        .answer_words
        .iter()
        .filter(|word| word.chars().all(|c| c.is_alphanumeric() || c == '-'))
        .take(2)
    {
        let value = if word.parse::<i64>().is_ok() { word.clone() } else { format!("\"{word}\"") };
        editor.splice(
            Kind::MissingStatement,
            2.0,
            end..end,
            format!("\n{own}else:\n{own}    print({value})"),
        );
    }
}
