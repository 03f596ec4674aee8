//! Finds the variables that a sentence is about, by their names or by a noun such as "the strings".

use super::lowering::Lowering;
use crate::input::Mistake;
use crate::input::expr::{Expr, Id};
use crate::input::spec::{InputSpec, Kind, Property, Relation, Test};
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

pub const NO_SUBJECT: &str = "say which values this is about";

/// A subject, with all that its sentence says of it.
pub struct About<'a> {
    pub subject: &'a Subject,
    pub named: Named,
    pub traits: Vec<&'a Trait>,
}

impl Named {
    pub fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<Id> = Vec::new();
        for (id, _) in &self.all {
            if !ids.contains(id) {
                ids.push(*id);
            }
        }
        ids
    }

    /// The subscripts, such as `1` and `N`, to which the subject keeps a test of a row's values.
    pub fn fixed_subscripts(&self, test: &Test, spec: &InputSpec) -> Vec<&str> {
        let id = match test {
            Test::Among(id, _) | Test::Words(id, _) => *id,
            Test::Is(ids, Property::Even | Property::Odd | Property::Prime) => ids[0],
            _ => return Vec::new(),
        };
        let own = self.all.iter().filter(|(other, _)| *other == id && spec.row_of(id).is_some());
        let own: Vec<&str> = own.map(|(_, index)| index.as_str()).collect();
        if own.iter().all(|index| is_fixed(index)) { own } else { Vec::new() }
    }
}

/// Whether subscripts name one element, as `1` and `N` do and `i` does not.
fn is_fixed(index: &str) -> bool {
    !index.is_empty() && !index.contains(|letter: char| letter.is_lowercase() && letter != 'n')
}

impl Lowering<'_> {
    pub fn set_kind(&mut self, subjects: &[(Id, String)], kind: Kind) -> Vec<Test> {
        for (id, _) in subjects {
            let known = &mut self.spec.variables[*id].kind;
            *known = if *known == Kind::Unknown { kind } else { *known };
        }
        Vec::new()
    }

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
                if !named.all.contains(&(id, term.index.clone())) {
                    named.all.push((id, term.index.clone()));
                }
            }
        }
        if subject.listed.is_empty() && self.setting.is_statement && subject.noun != Noun::Graph {
            named.all =
                self.meant(subject, traits).into_iter().map(|id| (id, String::new())).collect();
        }
        if subject.is_vague && traits.iter().any(|found| found.is_bound()) {
            named.all.retain(|&(id, _)| !self.is_bounded(id) && self.spec.is_in_row(id));
            let [(id, _)] = named.all[..] else { return Err(subject.place.mistake(NO_SUBJECT)) };
            self.operands.doubts.push(format!(
                "bounds with no name are read as those of {}",
                self.spec.variables[id].name
            ));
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
                    | Trait::At(..)
                    | Trait::Property(Property::Unrepeated)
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
                    || matches!(found, Trait::Rivals(..) | Trait::Covers(..) | Trait::Varied(_))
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
            &|&id| {
                subject.noun != Noun::Coordinates
                    || is_coordinate(id)
                    || spec.row_of(id).is_some() && !self.is_bounded(id) && !wants_row
            },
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

    pub fn is_bounded(&self, id: Id) -> bool {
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

    /// The bounds that a statement leaves out for a graph's vertices, if a value counts those.
    pub fn vertex_bounds(&self, ends: [Id; 2], found: &Trait) -> Vec<Test> {
        let (spec, row) = (&*self.spec, self.spec.scope(ends[0]).unwrap_or_default());
        let is_open = self.setting.is_statement
            && !self.is_hint
            && !ends.iter().any(|&end| self.is_bounded(end));
        let is_count =
            |&id: &Id| spec.sees(row, id) && spec.variables[id].name.eq_ignore_ascii_case("n");
        let is_needed = matches!(found, Trait::Reachable | Trait::Property(Property::Connected));
        let Some(count) = spec.ids().find(is_count).filter(|_| is_open && is_needed) else {
            return Vec::new();
        };
        let first = i128::from(!self.operands.is_rival);
        let bounds = |end| {
            [
                Test::at_most(Expr::Number(first), Expr::Var(end)),
                Test::at_most(Expr::Var(end), Expr::Var(count).plus(first - 1)),
            ]
        };
        ends.into_iter().flat_map(bounds).collect()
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
        let is_directed = is_statement
            && (self.setting.is_directed == Some(true) || is_said(true) || self.operands.is_rival);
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
            _ if self.setting.is_directed == Some(true) => {
                return Err("a directed graph can't be made strongly connected".into());
            }
            _ => vec![is(Property::Connected)],
        })
    }
}
