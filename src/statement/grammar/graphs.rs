//! The many ways to say that a graph is connected, or has no loops or repeated edges.

use super::cursor::Cursor;
use crate::input::spec::Property;
use crate::statement::tree::{Claim, Noun, Subject, Trait};

const REACHABLE: [&str; 8] = [
    "it_is_possible|it's_possible|one_can|you_can|we_can|it_is_always_possible ~reach|get|travel|go|move|drive|walk|pass ~any|every|each|all ~any|every|each|other|another|others",
    "it_is_possible|it's_possible|one_can|you_can|we_can ~between any|every|each|all",
    "there is|exists|are ~path|way|route|paths ~between|from|connecting any|every|each|all ~two|pair|pairs|any|every|each|other",
    "any|every|each|all ~reachable|reached|accessible ~from|each_other",
    "from any|every|each ~can|possible|is|exists ~any|every|each|all",
    "between|for any|every|each two|pair ~there is|exists ~path|way|route",
    "any|every|each two|pair ~connected ~path|directly_or|via|through",
    "all ?the cities|vertices|nodes|towns are connected",
];

const NO_REPEATS: [&str; 6] = [
    "there ?is|will_be|can_be|are|exists at_most_one|no_more_than_one|not_more_than_one ~between|connecting",
    "between|for any|every|each ?two|pair ~at_most_one|no_more_than_one|not_more_than_one",
    "any|every|each two|pair ~connected|linked|joined ~at_most_one|no_more_than_one|not_more_than_one|at_most_once",
    "no two ~connect|connects|join|link ?the same",
    "no two|pair ~connected|linked|joined ~more_than_one|twice|multiple",
    "each|every|any|no ?ordered|unordered edge|road|pair ~at_most_once|more_than_once|twice",
];

const NO_LOOPS: [&str; 2] = [
    "no ~connects|connect|connected|leads|goes|joins ~itself",
    "there is|are no ~connect|connects|connecting|from|between ~itself",
];

const FAULTS: [(&str, u8); 3] = [
    ("self-loops|self-loop|loops|loop|self-edges", 0),
    (
        "multi-edges|multi-edge|multiple|parallel|duplicate|duplicated|double|repeated ?edges|roads|edge|arcs",
        1,
    ),
    ("?directed cycles|cycle", 2),
];

impl Cursor<'_> {
    /// A whole clause about the graph, such as "one can reach any city from any other".
    pub fn graph_promise(&mut self) -> Option<Vec<Claim>> {
        let place = self.place();
        let idioms = [
            (&REACHABLE[..], Trait::Reachable),
            (&NO_REPEATS[..], Trait::NoRepeatedEdges),
            (&NO_LOOPS[..], Trait::NoLoops),
        ];
        let mut subject = Subject { noun: Noun::Graph, place, ..Subject::default() };
        let idiom = idioms
            .into_iter()
            .find(|(patterns, _)| patterns.iter().any(|pattern| self.eat(pattern)));
        let traits = idiom.map(|(_, found)| vec![found]).or_else(|| {
            self.attempt(|cursor| {
                if cursor.eat(
                    "no two ?of *the|them|given ~coincide|are_equal|are_the_same|are_identical",
                ) {
                    (subject.noun, subject.is_tuple) = (Noun::Things, true);
                    return Some(vec![Trait::Property(Property::Distinct)]);
                }
                cursor.need("there is|are|will_be")?;
                cursor.graph_trait()
            })
        })?;
        // The rest of the clause names the vertices and edges in the story's words.
        while self
            .take(|token| {
                !token.is(".|,|;|and|but|if|when|after|except|without") && !token.is_sign()
            })
            .is_some()
        {}
        Some(vec![Claim::Is(subject, traits.into_iter().map(|found| (found, place)).collect())])
    }

    pub fn graph_trait(&mut self) -> Option<Vec<Trait>> {
        if let Some(is_directed) = self.choose(&[
            ("undirected|bi-directional|non-directed|two-way", false),
            ("directed|one-way|oriented", true),
        ]) {
            return Some(vec![Trait::Directed(is_directed)]);
        }
        self.attempt(|cursor| {
            cursor.need("?contains|contain|containing no|neither|without|not_contain|not_have|doesn't_contain|doesn't_have|don't_contain")?;
            let mut traits = Vec::new();
            while let Some(fault) = cursor.attempt(|cursor| cursor.need("*,|and|or|nor|no|any|a|either").and_then(|()| cursor.choose(&FAULTS))) {
                traits.push(match fault {
                    0 => Trait::NoLoops,
                    1 => Trait::NoRepeatedEdges,
                    _ => Trait::Property(Property::Acyclic),
                });
            }
            (!traits.is_empty()).then_some(traits)
        })
    }
}
