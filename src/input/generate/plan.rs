//! Decides, as a repeat begins, what its columns will look like.

use std::collections::HashSet;

use super::graphs::{self, Demands};
use super::numbers::{self, Style};
use super::polygons;
use super::random::Random;
use super::scale::Scale;
use crate::input::document::Document;
use crate::input::env::Env;
use crate::input::expr::{Expr, Id, MAX_VALUE};
use crate::input::spec::{Property, Relation, Test};
use crate::input::validate::Validator;

#[derive(Clone, Default)]
pub struct Plan {
    pub style: Option<Style>,
    /// The value for each round, which is taken if its bounds allow it.
    pub values: Vec<i128>,
    /// A rule about the whole column depends on those values.
    pub is_binding: bool,
    /// For a string, its letters. For a choice, its kinds. Both repeat for weight.
    pub palette: Vec<u8>,
}

pub struct Planner<'a> {
    pub validator: &'a Validator,
    pub random: &'a mut Random,
    pub env: &'a Env,
    pub document: &'a Document,
    pub scale: Scale,
    pub repeat: Id,
    pub count: usize,
}

/// Narrows a range to the scale. A value that names an item may name any of them.
pub fn scaled(validator: &Validator, id: Id, range: (i128, i128), scale: Scale) -> (i128, i128) {
    let is_relative = validator.bounds.of[id].upper.iter().any(|bound| bound.constant().is_none());
    let magnitude = if is_relative { scale.magnitude.max(scale.size) } else { scale.magnitude };
    let unit = 10_i128.pow(validator.spec.places(id));
    numbers::near_zero(range, magnitude.saturating_mul(unit).min(MAX_VALUE))
}

impl Planner<'_> {
    fn has(&self, ids: &[Id], property: Property) -> bool {
        self.validator
            .tests(self.repeat)
            .any(|test| matches!(test, Test::Is(own, other) if own == ids && *other == property))
    }

    pub fn plan(&mut self, plans: &mut [Plan]) {
        let (spec, repeat) = (&self.validator.spec, self.repeat);
        let mut ids =
            spec.inside(repeat).filter(|&id| spec.scope(id) == Some(repeat) && spec.is_number(id));
        while let Some(id) = ids.next() {
            if let Some(columns) = self.graph(id) {
                plans[id..=id + 1].clone_from_slice(&columns);
                ids.next();
            } else {
                plans[id] = self.column(id, plans);
            }
        }
        // The ends of an edge need not be next to each other.
        for test in self.validator.tests(self.repeat) {
            if let Test::Is(ids, property) = test
                && property.is_of_graph()
                && ids[1] != ids[0] + 1
                && let Some([from, to]) = self.edges([ids[0], ids[1]])
            {
                (plans[ids[0]], plans[ids[1]]) = (from, to);
            }
            if let Test::Is(ids, property) = test
                && property.is_of_points()
                && let Some([x, y]) = self.polygon(ids, *property)
            {
                (plans[ids[0]], plans[ids[1]]) = (x, y);
            }
        }
        for test in self.validator.tests(self.repeat) {
            if let Test::Apart(earlier, later) = test
                && spec.scope(earlier[0]) == Some(repeat)
            {
                match (&earlier[..], &later[..]) {
                    (&[a], &[b])
                        if [a, b].iter().all(|&id| self.has(&[id], Property::Distinct)) =>
                    {
                        self.pair_up([a, b], plans)
                    }
                    _ => test.ids().into_iter().for_each(|id| plans[id].is_binding = false),
                }
            }
        }
    }

    /// Draws two columns with no value in common again, if the first must be the lesser in each round.
    fn pair_up(&mut self, [a, b]: [Id; 2], plans: &mut [Plan]) {
        let span = self.validator.bounds.span(&[a, b], self.repeat, self.env);
        let Some(span) =
            span.filter(|_| self.is_related(a, &[Relation::Less, Relation::AtMost], b))
        else {
            return;
        };
        let wide = numbers::near_zero(span, self.scale.magnitude.max(2 * self.count as i128 + 2));
        let pool = numbers::distinct(self.random, 2 * self.count, wide);
        let ordered = pool.chunks_exact(2).map(|two| (two[0].min(two[1]), two[0].max(two[1])));
        let mut pairs: Vec<(i128, i128)> = ordered.collect();
        let [first_rises, second_rises] = [a, b].map(|id| self.has(&[id], Property::Sorted));
        if first_rises || second_rises {
            pairs.sort_unstable_by_key(|pair| if first_rises { pair.0 } else { pair.1 });
        }
        (plans[a].values, plans[b].values) = pairs.into_iter().unzip();
        if second_rises {
            plans[b].values.sort_unstable();
        }
    }

    fn is_related(&self, from: Id, relations: &[Relation], to: Id) -> bool {
        let mut checks = self.validator.bounds.of[from.max(to)].checks.iter();
        checks.any(|check| {
            (&check.left, &check.right) == (&Expr::Var(from), &Expr::Var(to))
                && relations.contains(&check.relation)
        })
    }

    fn polygon(&mut self, ids: &[Id], property: Property) -> Option<[Plan; 2]> {
        let span = |id: Id| self.validator.bounds.span(&[id], self.repeat, self.env);
        let spans = [span(ids[0])?, span(ids[1])?];
        let mut corners = polygons::convex(self.random, self.count, spans, self.scale.magnitude)?;
        if property == Property::ConvexClockwise {
            corners.reverse();
        }
        Some([0, 1].map(|axis| Plan {
            values: corners.iter().map(|corner| corner[axis]).collect(),
            is_binding: true,
            ..Plan::default()
        }))
    }

    /// The values of the rows that `id` must have none in common with.
    fn avoided(&self, id: Id, plans: &[Plan]) -> HashSet<i128> {
        let mut avoided = HashSet::new();
        for test in self.validator.tests(self.repeat) {
            let Test::Apart(earlier, later) = test else { continue };
            let (other, numbers) = (earlier[0], &self.document.numbers);
            match self.validator.spec.scope(other).filter(|_| *later == [id]) {
                Some(row) if row == self.repeat => avoided.extend(&plans[other].values),
                Some(row) => {
                    let length = numbers[row].last().map_or(0, |&length| length as usize);
                    avoided.extend(numbers[other].iter().rev().take(length));
                }
                None => {}
            }
        }
        avoided
    }

    /// Rows of one matrix, or of many tests, often keep the style of the row before.
    fn column(&mut self, id: Id, plans: &[Plan]) -> Plan {
        let (validator, count) = (self.validator, self.count);
        let span =
            validator.bounds.span(&[id], self.repeat, self.env).filter(|(low, high)| low <= high);
        let range = scaled(validator, id, span.unwrap_or((0, 0)), self.scale);
        let style = plans[id]
            .style
            .filter(|_| self.random.percent(70))
            .unwrap_or_else(|| Style::any(self.random, range));
        let [is_distinct, is_permutation, is_sorted, is_falling] =
            [Property::Distinct, Property::Permutation, Property::Sorted, Property::NonIncreasing]
                .map(|property| self.has(&[id], property));
        let covers = validator.tests(self.repeat).find_map(|test| match test {
            Test::Covers(own, _, times) if *own == id => Some(*times),
            _ => None,
        });
        let is_binding =
            is_distinct || is_permutation || is_sorted || is_falling || covers.is_some();
        // Separate tests do more if they have nothing in common.
        let is_tests = validator.spec.count_of_tests().is_some_and(|it| it + 1 == self.repeat);
        if is_tests && !is_binding && !self.scale.is_filled() {
            return Plan::default();
        }
        let limits = &validator.bounds.of[id];
        let moves = limits
            .lower
            .iter()
            .chain(&limits.upper)
            .any(|bound| bound.ids().last() >= Some(&self.repeat));
        let Some(span) = span.filter(|_| is_binding || !(moves || limits.is_count)) else {
            return Plan { style: Some(style), ..Plan::default() };
        };
        let mut values = if is_permutation {
            let mut values: Vec<i128> = (span.0..).take(count).collect();
            self.random.shuffle(&mut values);
            values
        } else if is_distinct {
            let avoided = self.avoided(id, plans);
            let drawn = count + avoided.len();
            let wide = numbers::near_zero(span, (range.1 - range.0).max(drawn as i128 + 2));
            let values = numbers::distinct(self.random, drawn, wide).into_iter();
            values.filter(|value| !avoided.contains(value)).take(count).collect()
        } else if let Some(times) = covers {
            let needed = (span.0..=span.1).flat_map(|value| std::iter::repeat_n(value, times));
            let others = std::iter::repeat_with(|| style.draw(self.random, range));
            let mut values: Vec<i128> = needed.chain(others).take(count).collect();
            self.random.shuffle(&mut values);
            values
        } else {
            (0..count).map(|_| style.draw(self.random, range)).collect()
        };
        match (is_sorted, is_falling) {
            (true, _) => values.sort_unstable(),
            (_, true) => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => numbers::arrange(self.random, &mut values, !is_binding),
        }
        Plan { style: Some(style), values, is_binding, ..Plan::default() }
    }

    /// Two columns that could be edges are sometimes made so even if no rule asks for it.
    fn graph(&mut self, id: Id) -> Option<[Plan; 2]> {
        let (validator, ends) = (self.validator, [id, id + 1]);
        let rules = || {
            validator
                .tests(self.repeat)
                .filter(|test| test.ids().iter().any(|id| ends.contains(id)))
        };
        let is_declared = rules().any(|test| {
            matches!(test, Test::Is(ids, property) if property.is_of_graph() && *ids == ends)
                || matches!(test, Test::Path(route) if route.ends == ends)
        });
        let is_free = rules().all(|test| test.ids() == ends)
            && validator.bounds.begins_edge(&validator.spec, id);
        (is_declared || is_free && self.random.percent(if rules().count() > 0 { 90 } else { 40 }))
            .then(|| self.edges(ends))?
    }

    fn edges(&mut self, ends: [Id; 2]) -> Option<[Plan; 2]> {
        let bounds = &self.validator.bounds;
        let (first, last) = bounds.span(&ends, self.repeat, self.env)?;
        let [u, v] = ends;
        let [is_tree, is_simple] =
            [Property::Tree, Property::Simple].map(|property| self.has(&ends, property));
        let (ordered, apart) =
            ([Relation::Less, Relation::AtMost], [Relation::Less, Relation::Unequal]);
        let descending = self.is_related(v, &ordered, u);
        let demands = Demands {
            connected: is_tree || self.has(&ends, Property::Connected),
            forest: is_tree || self.has(&ends, Property::Forest),
            acyclic: self.has(&ends, Property::Acyclic),
            no_loops: is_simple || self.is_related(u, &apart, v) || self.is_related(v, &apart, u),
            no_repeats: is_simple || self.has(&ends, Property::Distinct),
            ascending: descending || self.is_related(u, &ordered, v),
        };
        let vertices = usize::try_from(last - first + 1).ok().filter(|&vertices| vertices > 0)?;
        let mut edges = graphs::edges(self.random, vertices, self.count, demands);
        let route = self.validator.tests(self.repeat).find_map(|test| match test {
            Test::Path(route) if route.ends == ends => Some(route),
            _ => None,
        });
        if let Some(route) = route {
            let vertex = |end: &Expr| usize::try_from(end.eval(self.env)? - first).ok();
            graphs::join(
                self.random,
                &mut edges,
                [vertex(&route.from)?, vertex(&route.to)?],
                route.is_directed,
                demands,
            );
        }
        let is_binding =
            route.is_some() || is_simple || demands.connected || demands.forest || demands.acyclic;
        Some([descending, !descending].map(|is_second| {
            let values =
                edges.iter().map(|&(a, b)| first + if is_second { b } else { a } as i128).collect();
            Plan { style: Some(Style::Uniform), values, is_binding, ..Plan::default() }
        }))
    }
}
