//! Small edits of a source, each with how likely it is to be the one that a wrong program needs.
//!
//! Each rule looks at one node and proposes edits of it. `kind.rs` says how common each kind is.

mod calls;
mod conditions;
mod editor;
mod kind;
mod names;
mod numbers;
mod operators;
mod protected;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod variables;

use std::collections::HashMap;
use std::ops::Range;

use self::editor::{Editor, Proposal};
pub use self::kind::Kind;
use super::tree::{Node, Tree};
use crate::model::{Hasher, Order};

/// A source that is larger or nested deeper gets no edits, and nor does a longer line.
const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 200;
const MAX_LINE_BYTES: usize = 400;
/// Far more than can ever be tried. The rest of such a source gets none.
const MAX_PROPOSALS: usize = 30_000;
/// A line that reads the input is seldom the wrong one.
const READING_WEIGHT: f64 = 0.2;

const RULES: [fn(&mut Editor, Node); 29] = [
    operators::operator,
    operators::twin_comparisons,
    operators::operands,
    operators::order,
    numbers::off_by_one,
    numbers::constant,
    numbers::macro_constant,
    numbers::loop_range,
    names::counterpart,
    names::name,
    names::member,
    names::operand,
    names::text,
    calls::around_number,
    calls::best_so_far,
    calls::around_collection,
    calls::unwrap,
    calls::modulus,
    types::wider_type,
    types::wider_value,
    conditions::negation,
    conditions::missing_clause,
    statements::removal,
    statements::branching,
    statements::movement,
    statements::exchange,
    statements::missing_at_top,
    statements::missing_at_end,
    statements::missing_else,
];

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: Kind,
    /// The chance that a program with one fault needs just this edit, before any test is run.
    pub prior: f64,
    /// The line where it starts, counted from 1.
    pub line: usize,
    /// What it replaces in the tree's text, and with what.
    pub(super) bytes: Range<usize>,
    pub(super) text: String,
}

impl Edit {
    /// A part of the source that holds the edit, as changed.
    pub(super) fn within(&self, tree: &Tree, part: Range<usize>) -> String {
        let text = &tree.text;
        [&text[part.start..self.bytes.start], &self.text, &text[self.bytes.end..part.end]].concat()
    }

    /// The whole source, as changed.
    pub fn apply(&self, tree: &Tree) -> String {
        self.within(tree, 0..tree.text.len())
    }

    /// The whole line as it is, and as changed. Where a statement is moved or added, either may be
    /// several lines.
    pub fn before_and_after<'a>(&self, tree: &'a Tree) -> (&'a str, String) {
        let lines = tree.lines_around(&self.bytes);
        (&tree.text[lines.clone()], self.within(tree, lines).trim_end().to_owned())
    }
}

/// For each line, counted from 1, the offset where it starts.
fn line_starts(text: &str) -> Vec<usize> {
    [0, 0]
        .into_iter()
        .chain(text.match_indices('\n').map(|(at, _)| at + 1))
        .chain([text.len()])
        .collect()
}

/// A Rust macro's arguments are bare tokens, few edits of `cin >> a` would compile, and the rest
/// compute nothing.
fn is_left_alone(node: Node) -> bool {
    node.is(&["token_tree", "use_declaration", "using_declaration"])
        || node.call().is_some_and(|call| {
            matches!(call.name.text(), "tie" | "sync_with_stdio" | "setrecursionlimit")
        })
        || node.kind().contains("import")
        || node.kind().contains("comment")
        || node.binary_of(&[">>"]).is_some() && node.is_stream()
}

/// The edits of the lines that are wanted, the likeliest first, no two with the same result.
/// `answer_words` are words that the program should print, where some are known.
pub fn edits(tree: &Tree, answer_words: &[String], is_wanted: &dyn Fn(usize) -> bool) -> Vec<Edit> {
    if tree.text.len() > MAX_BYTES
        || tree.nodes().any(|node| node.ancestors().nth(MAX_DEPTH).is_some())
    {
        return Vec::new();
    }
    let starts = line_starts(&tree.text);
    let is_short =
        |line: usize| starts.get(line + 1).is_some_and(|end| end - starts[line] <= MAX_LINE_BYTES);
    let mut editor = Editor::new(tree, answer_words);
    let mut skipped_to = 0;
    for node in tree.nodes() {
        if editor.proposals.len() > MAX_PROPOSALS {
            break;
        }
        if is_left_alone(node) {
            skipped_to = skipped_to.max(node.bytes().end);
        }
        if node.bytes().start >= skipped_to && is_short(node.line()) && is_wanted(node.line()) {
            RULES.iter().for_each(|rule| rule(&mut editor, node));
        }
    }
    let Editor { mut proposals, protected, .. } = editor;
    proposals.retain(|it| !protected.touches(&it.bytes) && tree.text[it.bytes.clone()] != it.text);
    let reading: Vec<usize> =
        tree.nodes().filter(|node| node.is_reader()).map(Node::line).collect();
    let line_of = |proposal: &Proposal| {
        starts.partition_point(|&start| start <= proposal.bytes.start).min(starts.len() - 1) - 1
    };
    for proposal in &mut proposals {
        if reading.binary_search(&line_of(proposal)).is_ok() {
            proposal.weight *= READING_WEIGHT;
        }
    }
    merged(tree, with_priors(proposals, line_of))
}

/// Shares out each kind's chance among its edits. A kind with very few keeps some of it back.
fn with_priors(proposals: Vec<Proposal>, line_of: impl Fn(&Proposal) -> usize) -> Vec<Edit> {
    let mut totals: HashMap<Kind, f64> = HashMap::new();
    proposals.iter().for_each(|it| *totals.entry(it.kind).or_insert(2.0) += it.weight);
    let edit = |it: Proposal| Edit {
        prior: it.kind.share() / 100.0 * it.weight / totals[&it.kind],
        line: line_of(&it),
        kind: it.kind,
        bytes: it.bytes,
        text: it.text,
    };
    proposals.into_iter().map(edit).collect()
}

/// Sorts the edits, and keeps only the likeliest of those with one result.
fn merged(tree: &Tree, mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.order_by(|a, b| b.prior.total_cmp(&a.prior));
    let mut seen = std::collections::HashSet::new();
    edits.retain(|edit| {
        let (before, after) = edit.before_and_after(tree);
        before.len() <= 4 * MAX_LINE_BYTES && seen.insert((edit.line, Hasher::of(after.as_bytes())))
    });
    edits
}
