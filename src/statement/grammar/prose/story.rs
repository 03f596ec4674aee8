//! What the story says of the input. Its names and graphs may be of its own making, so only what it
//! guarantees is a promise. The rest gives hints.

use super::leftovers::{self, has};
use super::passages::{Passage, Written};
use super::scan::Scanner;
use super::values::Sort;
use crate::input::spec::Property;
use crate::statement::grammar::cursor::Cursor;
use crate::statement::grammar::tokens::Token;
use crate::statement::tree::{Chain, Claim, Force, Item, Measure, Place, Subject, Trait};

/// A sentence with one of these presents what is given, and defines nothing.
const PRESENTING: &str = "given|have|has|there_is|there_are|consider|got|found|received";

/// Whether the statement's graph is directed, if it says.
pub fn is_directed<'a>(passages: impl Iterator<Item = &'a Passage>) -> Option<bool> {
    let (mut one_way, mut two_way) = (false, false);
    for passage in passages {
        let Passage::Sentence(Written { tokens, .. }) = passage else { continue };
        for (at, token) in tokens.iter().enumerate() {
            let is_before = |word| at > 1 && tokens[at - 2].is(word);
            two_way |= token.is("undirected|bidirectional|bidirectionally")
                || token.is("way|directional|directed") && is_before("two|bi|non");
            one_way |= token.is("directed|oriented|unidirectional|arcs|dag")
                && !is_before("non|bi")
                || token.is("way|directional") && is_before("one");
        }
    }
    (one_way || two_way).then_some(!two_way)
}

impl Scanner<'_> {
    pub fn story(&mut self, passage: Passage) {
        let Passage::Sentence(Written { line, tokens, is_item }) = passage else { return };
        let (sentence, place) = (self.sentence(tokens), Place { line, column: 0 });
        let mut cursor = sentence.cursor(self.vocabulary);
        if cursor.tokens.iter().any(|token| token.is("guaranteed"))
            && leftovers::is_assured(cursor.tokens)
        {
            // What is guaranteed of the answer alone is a theorem, unless it is that there is one.
            let is_proved = has(&cursor, "under|from *the|these|given|this constraints|conditions")
                || has(&cursor, "fit|fits|proved|shown");
            if self.promises(&sentence, line) && !is_proved {
                self.tree.unread.push(line);
            }
            return;
        }
        for (_, aside) in
            sentence.asides.iter().filter(|(_, aside)| aside.iter().any(|token| token.is("<|<=")))
        {
            self.clauses(Cursor::new(aside, self.vocabulary), line, Force::Hint);
        }
        // Some archives lose the heading above a list of constraints.
        if is_item
            && let Some(chains) =
                cursor.attempt(|cursor| cursor.chains().filter(|_| cursor.is_done()))
        {
            let is_bounds = |chain: &Chain| chain.signs.len() > 1 && !chain.is_elided;
            return self.state(
                chains.into_iter().filter(is_bounds).map(Claim::Chain).collect(),
                place,
                Force::Hint,
            );
        }
        let is_presenting = has(&cursor, PRESENTING)
            && !has(&cursor, "if|called|call|determine|whether|find|number_of|how");
        while let Some(token) = cursor.peek() {
            let start = cursor.at;
            if let Some(items) =
                cursor.shown_line(is_item).filter(|items| matches!(items[0], Item::Literal(_)))
            {
                self.kinds.add(items);
            }
            let is_clause = start == 0 || cursor.tokens[start - 1].is(",|and|that|;");
            let claims = match () {
                () if token.is("tree") => {
                    Some(vec![Claim::of_graph(vec![Trait::Property(Property::Tree)], place)])
                }
                () if is_clause
                    && !cursor.tokens[..start]
                        .iter()
                        .any(|token| token.is("if|so|such|whether|want|wants")) =>
                {
                    cursor.graph_promise()
                }
                () => None,
            };
            let is_article = start > 0 && cursor.tokens[start - 1].is("a|an|given|two|are|of");
            let claims = claims.or_else(|| {
                (is_presenting && is_article).then(|| {
                    cursor
                        .attempt(|cursor| graph(cursor, place))
                        .or_else(|| self.given(&mut cursor, place))
                })?
            });
            self.state(claims.unwrap_or_default(), place, Force::Hint);
            cursor.at = start + 1;
        }
    }

    /// `a permutation P`, `a string S consisting of digits`.
    fn given(&self, cursor: &mut Cursor, place: Place) -> Option<Vec<Claim>> {
        let is_permutation = cursor.sees("permutation");
        let mut group = cursor
            .attempt(|cursor| cursor.group().filter(|group| !group.names.is_empty()))
            .or_else(|| {
                cursor.need("permutation")?;
                let names = Vec::from_iter(cursor.take(|token| token.is_name).map(Token::word));
                Some(super::values::Group {
                    names,
                    traits: vec![Trait::Property(Property::Permutation)],
                    ..Default::default()
                })
            })?;
        (!group.names.is_empty() && group.names.iter().all(|word| self.is_declared(word)))
            .then_some(())?;
        if !is_permutation && !cursor.sees("?, and a|an|two") {
            group
                .traits
                .extend(cursor.traits(&mut Measure::Value).into_iter().map(|(found, _)| found));
        }
        let is_pair = group.names.len() > 1 && group.range.is_none();
        // An order in the story is mostly one that is to be made.
        group.traits.retain(|found| match found {
            Trait::Kind(_) | Trait::Rivals(..) => false,
            Trait::Property(Property::Sorted | Property::NonIncreasing) => false,
            Trait::Property(_) => !is_pair,
            _ => true,
        });
        let subject =
            Subject { of_letters: group.sort == Sort::Letters, ..Subject::of(&group.names, place) };
        Some(vec![Claim::Is(
            subject,
            group.traits.into_iter().map(|found| (found, place)).collect(),
        )])
    }
}

/// `a simple connected undirected graph without loops`.
fn graph(cursor: &mut Cursor, place: Place) -> Option<Vec<Claim>> {
    cursor
        .sees("*simple|connected|undirected|directed|weighted|unweighted|acyclic|,|and graph")
        .then_some(())?;
    let mut traits =
        Vec::from_iter(cursor.traits(&mut Measure::Value).into_iter().map(|(found, _)| found));
    while cursor.peek().is_some() {
        match cursor.graph_trait() {
            Some(more) => traits.extend(more),
            None => cursor.at += 1,
        }
    }
    traits.retain(|found| !matches!(found, Trait::Bound(..) | Trait::Kind(_)));
    Some(vec![Claim::of_graph(traits, place)])
}
