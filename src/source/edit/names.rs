//! Edits that put one name or literal in another's place.

use super::editor::Editor;
use super::kind::Kind;
use super::numbers::{is_assigned, is_result};
use super::variables::{Variable, binder};
use crate::source::constants::{is_string, unquoted};
use crate::source::tree::Node;

/// Each word of a group may have been meant as any other.
const COUNTERPARTS: [&[&str]; 25] = [
    &["min", "max"],
    &["fmin", "fmax"],
    &["chmin", "chmax"],
    &["min_element", "max_element"],
    &["MIN_VALUE", "MAX_VALUE"],
    &["INT_MIN", "INT_MAX"],
    &["any", "all"],
    &["floor", "ceil", "round"],
    &["bisect_left", "bisect_right"],
    &["lower_bound", "upper_bound"],
    &["pop", "popleft"],
    &["append", "appendleft"],
    &["push_back", "push_front"],
    &["pop_back", "pop_front"],
    &["front", "back"],
    &["first", "second"],
    &["upper", "lower", "capitalize"],
    &["isupper", "islower"],
    &["find", "rfind"],
    &["indexOf", "lastIndexOf"],
    &["sort", "reverse"],
    &["combinations", "permutations", "combinations_with_replacement"],
    &["break", "continue"],
    &["True", "False"],
    &["true", "false"],
];

pub fn counterpart(editor: &mut Editor, node: Node) {
    let word = node.text();
    if node.children().next().is_some()
        || node.kind().contains("string")
        || editor.variables.has(word)
    {
        return;
    }
    // In C++, `all` is everyone's macro for a range.
    if word == "all" && !editor.is_python() {
        return;
    }
    let group = COUNTERPARTS.iter().find(|group| group.contains(&word));
    for other in group.into_iter().copied().flatten().filter(|other| **other != word) {
        let weight = if matches!(word, "append" | "push_back") { 0.2 } else { 1.0 };
        editor.replace(Kind::Counterpart, weight, node, *other);
    }
    match word {
        "list" if editor.is_python() && node.role() == "function" => {
            editor.replace(Kind::MissingCall, 1.0, node, "sorted")
        }
        "break" if editor.is_python() => editor.replace(Kind::Counterpart, 0.5, node, "exit()"),
        _ => {}
    }
}

/// Names are mixed up that look alike, are declared together, or both count loops.
fn likeness(name: &str, own: Option<&Variable>, other: &Variable, at: Node) -> f64 {
    let is_beside = own.is_some_and(|own| own.node.line() == other.node.line());
    let are_counters = own.is_some_and(|own| own.is_counter) && other.is_counter;
    let spelling =
        if name.len() > 1 { strsim::normalized_levenshtein(name, other.name) } else { 0.0 };
    let nearness = 1.0 / (1.0 + at.line().abs_diff(other.node.line()) as f64 / 5.0);
    0.3 + nearness
        + 3.0 * spelling
        + 2.0 * f64::from(is_beside || are_counters || name.eq_ignore_ascii_case(other.name))
}

pub fn name(editor: &mut Editor, node: Node) {
    let is_target = editor.is_python() && binder(node).is_some() && node.is_target();
    if !editor.is_variable(node) && !is_target {
        return;
    }
    let (name, dimensions) = (node.text(), editor.variables.dimensions(node));
    let visible = editor.variables.visible(node, dimensions);
    let own = visible.iter().copied().find(|it| it.name == name);
    let fits = |it: &Variable| {
        own.is_none_or(|own| it.fits_for(own, dimensions)) && !(it.is_constant && node.is_target())
    };
    let others = visible
        .iter()
        .filter(|it| it.name != name && fits(it) && !editor.protected.has_name(it.name));
    let others: Vec<(&str, f64)> =
        others.map(|it| (it.name, likeness(name, own, it, node))).collect();
    let is_counter = own.is_some_and(|own| own.is_counter);
    let total = 2.0 + others.iter().map(|(_, weight)| weight).sum::<f64>();
    for (other, weight) in others {
        editor.replace(Kind::Name, weight / total * if is_target { 0.3 } else { 1.0 }, node, other);
    }
    if node.is_target() || dimensions > 0 {
        return;
    }
    ["0", "1"].into_iter().for_each(|number| editor.replace(Kind::Operand, 0.3, node, number));
    for list in editor.variables.lists(node).into_iter().take(3) {
        if is_counter {
            editor.replace(Kind::Operand, 0.5, node, format!("{list}[{name}]"));
        } else if editor.is_python() {
            editor.replace(Kind::Operand, 0.3, node, format!("len({list})"));
        }
    }
}

/// `p.x` for `p.y`: another member that the source takes of the same thing.
pub fn member(editor: &mut Editor, node: Node) {
    let is_member = |it: Node| {
        matches!(it.role(), "attribute" | "field")
            && it.parent().is_some_and(|whole| whole.role() != "function")
    };
    let Some(owner) = node.parent().and_then(|it| it.parts().next()).filter(|_| is_member(node))
    else {
        return;
    };
    let function = node.ancestors().find(|it| it.is_function()).unwrap_or(editor.tree.root());
    let mut others: Vec<&str> = Vec::new();
    for other in
        function.subtree().filter(|it| it.line().abs_diff(node.line()) < 10 && is_member(*it))
    {
        let has_owner = other.parent().is_some_and(|it| it.text().starts_with(owner.text()));
        if has_owner
            && other.text() != node.text()
            && others.len() < 3
            && !others.contains(&other.text())
        {
            others.push(other.text());
        }
    }
    others.into_iter().for_each(|other| editor.replace(Kind::Name, 0.3, node, other));
}

/// A variable in place of a number, 0 in place of a result, and a subscript in place of the element.
pub fn operand(editor: &mut Editor, node: Node) {
    if (is_assigned(node) || is_result(node)) && editor.is_numeric(node) {
        editor.replace(Kind::Operand, 0.5, node, "0");
    }
    if let Some((_, index)) = node.subscript().filter(|(_, index)| {
        editor.is_variable(*index) && !node.is_target() && editor.variables.dimensions(node) == 0
    }) {
        editor.keep_only(Kind::Operand, 0.3, node, index);
    }
    if editor.integer(node).is_none() || node.parent().is_some_and(|it| editor.value(it).is_some())
    {
        return;
    }
    let names: Vec<&str> =
        editor.variables.visible(node, 0).iter().take(6).map(|it| it.name).collect();
    for name in &names {
        editor.replace(Kind::Operand, 2.0 / names.len() as f64, node, *name);
    }
}

/// Another of the source's strings, a word of the right answer, or the same in another case.
pub fn text(editor: &mut Editor, node: Node) {
    let old = unquoted(node.text());
    let is_data = is_string(node) && !node.has_parent(&["preproc_include", "expression_statement"]);
    if !is_data || old.len() > 60 || old.contains(['%', '{']) || old == "__main__" {
        return;
    }
    let word = old.trim_end_matches("\\n");
    let likeness =
        |other: &str| strsim::normalized_levenshtein(&word.to_lowercase(), &other.to_lowercase());
    let answers = editor.answer_words.iter().filter(|it| {
        it.chars().all(char::is_alphanumeric) && (likeness(it) > 0.4 || node.is_printed())
    });
    let mut others: Vec<(String, f64)> =
        answers.take(4).map(|it| (it.clone(), 0.2 + 5.0 * likeness(it).powi(2))).collect();
    let own = editor
        .strings
        .iter()
        .filter(|it| it.kind() == node.kind())
        .map(|it| unquoted(it.text()).trim_end_matches("\\n"));
    others.extend(
        own.filter(|it| {
            !it.contains(['"', '\'', '%', '{']) && (it.len() == 1) == (word.len() == 1)
        })
        .map(|it| (it.to_owned(), 0.3)),
    );
    if !word.contains('\\') {
        others.extend([(word.to_lowercase(), 0.5), (word.to_uppercase(), 0.5)]);
    }
    if word.trim().is_empty() {
        others.push((if word.is_empty() { " " } else { "" }.to_owned(), 1.0));
    }
    let start =
        node.bytes().start + (old.as_ptr() as usize).saturating_sub(node.text().as_ptr() as usize);
    for (other, weight) in others {
        editor.splice(Kind::Text, weight, start..start + word.len(), other);
    }
    if editor.is_python() && word.parse::<u32>().is_ok() {
        editor.replace(Kind::Text, 0.5, node, word);
    }
}
