//! Finds the variables that a sentence is about, by their names or by a noun such as "the strings".

use super::claims::Lowering;
use crate::input::Mistake;
use crate::input::expr::{Expr, Id};
use crate::input::spec::{Kind, Property, Relation, Test};
use crate::statement::grammar::subscripts;
use crate::statement::tree::{Math, Measure, Noun, Subject, Trait};

/// The variables of a subject, each with its subscript as it is written.
#[derive(Default)]
pub struct Named {
    pub all: Vec<(Id, String)>,
    /// Those of its members that are more than a name, such as `N * M`.
    pub sums: Vec<Expr>,
    pub of_letters: bool,
}

impl Named {
    pub fn ids(&self) -> Vec<Id> {
        self.all.iter().map(|(id, _)| *id).collect()
    }
}

impl Lowering<'_> {
    pub fn named(&mut self, subject: &Subject, traits: &[&Trait]) -> Result<Named, Mistake> {
        let mut named = Named { of_letters: subject.of_letters, ..Named::default() };
        for math in &subject.listed {
            let term = if let Math::Name(word) = math {
                self.operands
                    .term(word)
                    .filter(|_| self.setting.names.string_of(&word.name).is_none())
            } else {
                None
            };
            let Some(term) = term else {
                named.sums.push(self.operands.expr(math)?);
                continue;
            };
            for id in term.candidates {
                let depth = if term.index.is_empty() { 0 } else { subscripts(&term.index).len() };
                named.of_letters |= depth > self.spec.subscripts(id).len();
                if named.all.iter().all(|(known, _)| *known != id) {
                    named.all.push((id, term.index.clone()));
                }
            }
        }
        if subject.listed.is_empty() && self.setting.is_statement && subject.noun != Noun::Graph {
            named.all =
                self.meant(subject, traits).into_iter().map(|id| (id, String::new())).collect();
        }
        Ok(named)
    }

    /// The values that a noun stands for: of those that it can, the ones described last.
    fn meant(&self, subject: &Subject, traits: &[&Trait]) -> Vec<Id> {
        let (spec, names) = (&*self.spec, self.setting.names);
        let is_of_text = |found: &&Trait| {
            matches!(
                found,
                Trait::Letters(_)
                    | Trait::Has(..)
                    | Trait::Bound(Measure::Length, ..)
                    | Trait::Kind(Kind::Text)
                    | Trait::SameLength
                    | Trait::NoLeadingZero
            )
        };
        let wants_text = subject.noun == Noun::Strings
            || subject.measure == Measure::Length
            || traits.iter().any(is_of_text);
        let wants_row = subject.is_sum
            || traits.iter().any(|found| {
                matches!(found, Trait::Property(property) if !property.is_of_one_value())
                    || matches!(found, Trait::Rivals(..))
            });
        let is_coordinate =
            |id: Id| spec.variables[id].name.to_lowercase().contains(['x', 'y', 'z']);
        let mut ids: Vec<Id> =
            spec.ids().filter(|&id| spec.is_value(id) && names.line(id).is_some()).collect();
        ids.retain(|&id| match (spec.kind(id) == Kind::Text, subject.noun) {
            _ if wants_text => spec.kind(id) == Kind::Text,
            (is_text, Noun::Things) => {
                wants_row || !is_text || traits.iter().any(|found| matches!(found, Trait::OneOf(_)))
            }
            (is_text, _) => !is_text,
        });
        let is_before = |&id: &Id| names.line(id) <= Some(subject.place.line);
        let preferences: [&dyn Fn(&Id) -> bool; 3] = [
            &|id| subject.is_everywhere || is_before(id),
            &|&id| !wants_row || spec.scope(id).is_some(),
            &|&id| subject.noun != Noun::Coordinates || is_coordinate(id),
        ];
        for is_preferred in preferences {
            if ids.iter().any(is_preferred) {
                ids.retain(is_preferred);
            }
        }
        let last = ids.iter().filter_map(|&id| names.line(id)).max();
        let is_everywhere = (subject.is_everywhere || subject.noun == Noun::Coordinates)
            && (!wants_row || wants_text);
        ids.retain(|&id| is_everywhere || names.line(id) == last);
        let innermost = ids.last().map(|&id| spec.scope(id));
        ids.retain(|&id| !wants_row || is_everywhere || Some(spec.scope(id)) == innermost);
        ids
    }

    /// The ends of the edges that "the graph" has. A tree may be each of several lists.
    pub fn edge_lists(&self, is_tree: bool) -> Vec<[Id; 2]> {
        let spec = &*self.spec;
        let is_pair = |&id: &Id| {
            spec.row_of(id).is_some_and(|row| {
                spec.inside(row).contains(&(id + 1))
                    && spec.is_value(id)
                    && spec.is_value(id + 1)
                    && spec.scope(id + 1) == Some(row)
            })
        };
        let pairs = || spec.ids().filter(is_pair);
        let first = pairs().find(|&id| spec.row_of(id) == Some(id - 1));
        if !self.setting.is_statement {
            return Vec::from_iter(first.map(|id| [id, id + 1]));
        }
        let is_short = |&id: &Id| {
            let repeats = spec.repeats();
            let count = repeats
                .iter()
                .find(|repeat| Some(repeat.id) == spec.scope(id))
                .and_then(|repeat| repeat.count());
            count.and_then(|count| count.linear()).is_some_and(|(_, _, offset)| offset == -1)
        };
        let is_open = |id: Id| {
            !self.is_bounded(id) && !self.is_bounded(id + 1) && (!self.is_hint || is_short(&id))
        };
        let mut lists: Vec<Id> = pairs()
            .filter(|&id| {
                self.vertices(id).is_some_and(|count| Some(count) == self.vertices(id + 1))
                    || is_open(id)
            })
            .collect();
        lists.dedup_by_key(|id| spec.scope(*id));
        if is_tree && (self.is_hint || lists.iter().any(is_short)) {
            lists.retain(is_short);
        } else {
            lists.truncate(1);
        }
        lists.into_iter().map(|id| [id, id + 1]).collect()
    }

    fn above(&self, id: Id) -> impl Iterator<Item = &Expr> {
        self.spec.rules.iter().filter_map(move |rule| match &rule.test {
            Test::Compare(Expr::Var(own), Relation::Less | Relation::AtMost, bound)
                if *own == id =>
            {
                Some(bound)
            }
            _ => None,
        })
    }

    fn is_bounded(&self, id: Id) -> bool {
        self.above(id).next().is_some()
    }

    /// The value that counts the things of which `id` names one.
    fn vertices(&self, id: Id) -> Option<Id> {
        let outer = |id: Id| {
            self.above(id)
                .flat_map(Expr::ids)
                .find(|&other| self.spec.scope(other) < self.spec.scope(id))
        };
        outer(id).or_else(|| self.above(id).flat_map(Expr::ids).find_map(outer))
    }

    /// Whether some row gives each vertex a parent before it, which makes a tree in any case.
    pub fn has_parents(&self) -> bool {
        self.spec.ids().any(|id| {
            self.above(id).any(|bound| self.spec.row_of(id).is_some_and(|row| bound.mentions(row)))
        })
    }

    /// What a property of a graph comes to, given what else the sentence says.
    pub fn graph_tests(
        &self,
        [u, v]: [Id; 2],
        found: &Trait,
        traits: &[&Trait],
    ) -> Result<Vec<Test>, String> {
        let is_said = |is_directed| {
            traits
                .iter()
                .any(|other| matches!(other, Trait::Directed(said) if *said == is_directed))
        };
        let is_statement = self.setting.is_statement;
        let is_directed =
            is_statement && (self.setting.is_directed || is_said(true) || self.operands.is_rival);
        let is = |property| Test::Is(vec![u, v], property);
        let no_loops = Test::Compare(Expr::Var(u), Relation::Unequal, Expr::Var(v));
        let is_simple =
            traits.iter().any(|other| matches!(other, Trait::NoRepeatedEdges)) && !is_directed;
        Ok(match found {
            Trait::Property(Property::Simple) if is_directed => {
                vec![no_loops, is(Property::Distinct)]
            }
            Trait::Property(Property::Acyclic)
                if is_said(false) || (is_statement && !is_directed) =>
            {
                vec![is(Property::Forest)]
            }
            Trait::Property(property) => vec![is(*property)],
            Trait::NoLoops if is_simple => Vec::new(),
            Trait::NoLoops => vec![no_loops],
            Trait::NoRepeatedEdges => {
                vec![is(if is_directed { Property::Distinct } else { Property::Simple })]
            }
            _ if self.setting.is_directed => {
                return Err("a directed graph can't be made strongly connected".into());
            }
            _ => vec![is(Property::Connected)],
        })
    }
}
