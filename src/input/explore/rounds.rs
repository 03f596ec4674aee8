//! Finds the rounds of a repeat among a document's columns, so that they can be moved as wholes.

use crate::input::document::Document;
use crate::input::expr::Id;
use crate::input::spec::{InputSpec, Node};

/// A place between two values: how many of each column's come before it.
pub type Cut = Vec<usize>;

/// For each time that a repeat is read: the cut before each of its rounds, and the one after the last.
pub fn cuts(spec: &InputSpec, document: &Document, repeat: Id) -> Vec<Vec<Cut>> {
    let (mut cursors, mut found) = (vec![0; spec.variables.len()], Vec::new());
    step_over(&spec.layout, document, repeat, &mut cursors, &mut found);
    found
}

fn step_over(
    nodes: &[Node],
    document: &Document,
    wanted: Id,
    at: &mut Cut,
    found: &mut Vec<Vec<Cut>>,
) {
    let next = |at: &mut Cut, id: Id| {
        at[id] += 1;
        document.numbers[id][at[id] - 1] as usize
    };
    for node in nodes {
        match node {
            Node::Value(id) => at[*id] += 1,
            Node::Choice(id, kinds) => {
                step_over(&kinds[next(at, *id)], document, wanted, at, found)
            }
            Node::Repeat(repeat) => {
                let (rounds, is_wanted, mut cuts) =
                    (next(at, repeat.id), repeat.id == wanted, Vec::new());
                for _ in 0..rounds {
                    cuts.extend(is_wanted.then(|| at.clone()));
                    step_over(&repeat.body, document, wanted, at, found);
                }
                cuts.extend(is_wanted.then(|| at.clone()));
                found.extend(is_wanted.then_some(cuts));
            }
            _ => {}
        }
    }
}

/// The document with one reading of a repeat made of these of its rounds, in this order. Whatever
/// counts the rounds is left to the caller.
pub fn with_rounds(
    spec: &InputSpec,
    old: &Document,
    repeat: Id,
    cuts: &[Cut],
    rounds: &[usize],
) -> Document {
    fn pick<T: Clone>(column: &[T], id: Id, cuts: &[Cut], rounds: &[usize]) -> Vec<T> {
        if column.is_empty() {
            return Vec::new();
        }
        let chosen = rounds.iter().flat_map(|&round| &column[cuts[round][id]..cuts[round + 1][id]]);
        let (before, after) = (&column[..cuts[0][id]], &column[cuts[cuts.len() - 1][id]..]);
        before.iter().chain(chosen).chain(after).cloned().collect()
    }
    let mut new = Document::new(spec);
    for id in spec.ids() {
        (new.numbers[id], new.texts[id]) = match spec.inside(repeat).contains(&id) {
            true => {
                (pick(&old.numbers[id], id, cuts, rounds), pick(&old.texts[id], id, cuts, rounds))
            }
            false => (old.numbers[id].clone(), old.texts[id].clone()),
        };
    }
    new.numbers[repeat][cuts[0][repeat] - 1] = rounds.len() as i128;
    new
}
