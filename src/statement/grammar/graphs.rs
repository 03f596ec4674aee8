//! The many ways to say that a graph is connected, or has no loops or repeated edges.

use super::cursor::Cursor;
use super::math::subscript;
use crate::input::spec::Property;
use crate::statement::tree::{Claim, Math, Noun, Subject, Trait};

const REACHABLE: [&str; 10] = [
    "it_is_possible|it's_possible|one_can|you_can|we_can|it_is_always_possible ~reach|get|travel|go|move|drive|walk|pass ~any|every|each|all ~any|every|each|other|another|others",
    "it_is_possible|it's_possible|one_can|you_can|we_can ~between any|every|each|all",
    "there is|exists|are ~path|way|route|paths ~between|from|connecting any|every|each|all ~two|pair|pairs|any|every|each|other",
    "any|every|each|all ~reachable|reached|accessible ~from|each_other",
    "from any|every|each ~can|possible|is|exists ~any|every|each|all",
    "between|for any|every|each two|pair ~there is|exists ~path|way|route",
    "any|every|each two|pair ~connected ~path|directly_or|via|through",
    "there ?always is|exists ?always a path|way|route from ~to any|every|each|all",
    "it_is_possible|it's_possible|one_can|you_can|we_can|it_is_always_possible ?to reach any|every|each|all ~from",
    "all ?the cities|vertices|nodes|towns are connected",
];

const NO_REPEATS: [&str; 7] = [
    "there|it is|are|can't|cannot|can_not no|be ~more_than_one|two_or_more ~between|connecting",
    "there ?is|will_be|can_be|are|exists at_most_one|no_more_than_one|not_more_than_one ~between|connecting",
    "between|for any|every|each ?two|pair ~at_most_one|no_more_than_one|not_more_than_one",
    "any|every|each two|pair ~connected|linked|joined ~at_most_one|no_more_than_one|not_more_than_one|at_most_once",
    "no two ~connect|connects|join|link ?the same",
    "no two|pair ~connected|linked|joined ~more_than_one|twice|multiple",
    "each|every|any|no ?ordered|unordered edge|road|pair ~at_most_once|more_than_once|twice",
];

const NO_LOOPS: [&str; 3] = [
    "each|every ~connects|joins|between ?two different|distinct",
    "no ~connects|connect|connected|leads|goes|joins ~itself",
    "there is|are no ~connect|connects|connecting|from|between ~itself",
];

const DISTINCT: [&str; 3] = [
    "no two ?of *the|them|given ~coincide|are_equal|are_the_same|are_identical|occupy_the_same|are_at_the_same|have_the_same_coordinates|have_the_same_position|have_the_same_location",
    "no ~appears_more_than_once|appears_twice|occurs_more_than_once|is_listed_twice",
    "all ~at_distinct_points|at_different_points|at_distinct_positions|at_distinct_locations",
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
            // No rule says all of this of a directed graph, but that is connected at least.
            (&REACHABLE[..], vec![Trait::Property(Property::Connected), Trait::Reachable]),
            (&NO_REPEATS[..], vec![Trait::NoRepeatedEdges]),
            (&NO_LOOPS[..], vec![Trait::NoLoops]),
        ];
        let mut subject = Subject { noun: Noun::Graph, place, ..Subject::default() };
        let idiom = idioms
            .into_iter()
            .find(|(patterns, _)| patterns.iter().any(|pattern| self.eat(pattern)));
        let traits = idiom
            .map(|(_, traits)| traits)
            .or_else(|| self.attempt(Self::route_promise))
            .or_else(|| {
                self.attempt(|cursor| {
                    if DISTINCT.iter().any(|pattern| cursor.eat(pattern)) {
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
                !token.is(".|,|;|and|but|if|when|after|except|without|such") && !token.is_sign()
            })
            .is_some()
        {}
        Some(vec![Claim::Is(subject, traits.into_iter().map(|found| (found, place)).collect())])
    }

    /// `1`, `vertex N`, `the city s`, or what the statement calls one, such as `the capital`.
    fn vertex(&mut self) -> Option<Math> {
        self.eat("the");
        let word =
            self.take(|token| token.is_english() && !token.is("any|every|each|all|some|one"));
        self.math().or_else(|| subscript(self.vocabulary.glossary.vertex(&word?.key)?).ok())
    }

    /// The trait in `a path from 1 to N`.
    pub fn route(&mut self) -> Option<Vec<Trait>> {
        self.need("path|route|way")?;
        let middle = self.choose(&[("from", "to"), ("between", "and")])?;
        let from = self.vertex().filter(|_| self.eat(middle))?;
        Some(vec![Trait::Route(from, self.vertex()?)])
    }

    /// `vertex N can be reached from vertex 1`, `it is possible to get from room 1 to room n`.
    fn route_promise(&mut self) -> Option<Vec<Trait>> {
        if self.eat("there ?always is|exists ?always a|at_least_one") {
            return self.route();
        }
        if self.eat("a") {
            return self.route().filter(|_| self.eat("?always exists"));
        }
        let is_possible = self.eat("it_is_possible_to|it's_possible_to|it_is_always_possible_to|you_can|one_can|we_can ?always");
        if is_possible && self.eat("get|travel|go|move|walk|drive ?the_token from") {
            let from = self.vertex().filter(|_| self.eat("to"))?;
            return Some(vec![Trait::Route(from, self.vertex()?)]);
        }
        (!is_possible || self.eat("reach")).then_some(())?;
        let to = self.vertex().filter(|_| {
            self.eat(if is_possible { "from" } else { "can_be_reached|is_reachable from" })
        })?;
        Some(vec![Trait::Route(self.vertex()?, to)])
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
