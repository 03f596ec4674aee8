//! Turns what is said of whole rows, graphs and polygons into tests.

use super::lowering::Lowering;
use super::subjects::{About, NO_SUBJECT};
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{Amount, Counted, INTEGER, Kind, Property, Relation, Route, Test};
use crate::statement::tree::{Choice, Math, Noun, Sign, Trait, Word};

impl Lowering<'_> {
    pub fn graph(&mut self, about: &About, found: &Trait) -> Result<Vec<Test>, String> {
        let is_tree = matches!(found, Trait::Property(Property::Tree));
        let lists = match about.named.ids()[..] {
            _ if about.subject.listed.is_empty()
                || about.named.all.is_empty() && self.setting.is_statement =>
            {
                self.edge_lists(is_tree)
            }
            [u, v]
                if self.spec.row_of(u).is_some() && self.spec.row_of(u) == self.spec.row_of(v) =>
            {
                vec![[u, v]]
            }
            _ => {
                return Err(
                    "a graph is two names from the same lines, as in `u v is a tree`".into()
                );
            }
        };
        if let Trait::Route(from, to) = found {
            // "There is a path between a and b" explains the line that has them.
            let is_element = |word: &Word| {
                self.operands.term(word).is_some_and(|term| self.spec.is_in_row(term.candidates[0]))
            };
            if self.setting.is_statement
                && [from, to].iter().all(|end| matches!(end, Math::Name(word) if is_element(word)))
            {
                return Ok(Vec::new());
            }
            return Ok(vec![self.route(
                *lists.first().ok_or(NO_SUBJECT)?,
                [from, to],
                &about.traits,
            )?]);
        }
        if lists.is_empty() && !(self.setting.is_statement && self.has_parents()) {
            return Err(NO_SUBJECT.into());
        }
        let with_bounds = |ends| {
            Ok([self.graph_tests(ends, found, &about.traits)?, self.vertex_bounds(ends, found)]
                .concat())
        };
        Ok(lists.into_iter().map(with_bounds).collect::<Result<Vec<_>, String>>()?.concat())
    }

    pub fn property(&mut self, about: &About, property: Property) -> Result<Vec<Test>, String> {
        let (spec, ids) = (&*self.spec, about.named.ids());
        let is_of_text =
            ids.iter().all(|&id| spec.kind(id) == Kind::Text && spec.row_of(id).is_none());
        let property = if property == Property::Distinct && about.named.of_letters && is_of_text {
            Property::Unrepeated
        } else {
            property
        };
        let is_one_row = spec.row_of(ids[0]).is_some()
            && ids.iter().all(|&id| spec.row_of(id) == spec.row_of(ids[0]));
        let is_together =
            ids.len() > 1 && ids.iter().all(|&id| spec.scope(id) == spec.scope(ids[0]));
        // "A and B are distinct" may be said of each row, or of both at once.
        let may_be_pooled = property == Property::Distinct
            && !is_together
            && !about.subject.listed.is_empty()
            && !self.operands.is_rival;
        let is_pooled = ids.len() > 1
            && (about.subject.is_pooled || may_be_pooled)
            && self.setting.is_statement;
        let each = ids.iter().map(|&id| Test::Is(vec![id], property)).collect();
        let tests = match property {
            _ if property.is_of_one_value() => each,
            _ if property.is_of_points() && is_one_row && ids.len() == 2 => {
                vec![Test::Is(ids, property)]
            }
            _ if property.is_of_points() => {
                return Err("a polygon is two names from the same lines".into());
            }
            Property::Distinct | Property::Permutation if is_pooled => {
                self.pooled(&ids, property)?
            }
            Property::Symmetric
                if ids
                    .iter()
                    .all(|&id| spec.kind(id) == Kind::Text && spec.row_of(id).is_some()) =>
            {
                each
            }
            Property::Distinct if is_one_row && (about.subject.is_tuple || ids.len() == 1) => {
                vec![Test::Is(ids, property)]
            }
            Property::Distinct
                if is_together
                    && (!about.subject.listed.is_empty() || about.subject.noun != Noun::Things) =>
            {
                let unequal = |at: usize| {
                    ids[..at]
                        .iter()
                        .map(|&other| {
                            Test::Compare(Expr::Var(other), Relation::Unequal, Expr::Var(ids[at]))
                        })
                        .collect::<Vec<_>>()
                };
                (0..ids.len()).flat_map(unequal).collect()
            }
            _ if property.is_of_matrix() && ids.iter().any(|&id| spec.matrix_of(id).is_none()) => {
                return Err("only a matrix can be that".into());
            }
            _ if ids.len() > 1 && about.subject.listed.is_empty() => return Err(NO_SUBJECT.into()),
            _ if ids.iter().all(|&id| spec.row_of(id).is_some()) => each,
            _ => return Err("only a row can be that".into()),
        };
        match property {
            Property::Distinct | Property::Sorted | Property::NonIncreasing => {}
            Property::Balanced
            | Property::Numeral
            | Property::NumeralOrZero
            | Property::Unrepeated => _ = self.set_kind(&about.named.all, Kind::Text),
            _ => _ = self.set_kind(&about.named.all, INTEGER),
        }
        Ok(tests)
    }

    fn route(
        &mut self,
        ends: [Id; 2],
        vertices: [&Math; 2],
        traits: &[&Trait],
    ) -> Result<Test, String> {
        let row = self.spec.scope(ends[0]).unwrap_or_default();
        let [from, to] = vertices.map(|vertex| self.known_before(vertex, row));
        let said = traits
            .iter()
            .find_map(|found| if let Trait::Directed(said) = found { Some(*said) } else { None });
        // If nothing says which it is, a path along the edges is a path either way.
        let is_directed = said
            .or(self.setting.is_directed)
            .unwrap_or(self.setting.is_statement && !self.operands.is_rival);
        Ok(Test::Path(Route { ends, from: from?, to: to?, is_directed }))
    }

    /// No two values of `ids` are the same, whichever rows they are in.
    fn pooled(&self, ids: &[Id], property: Property) -> Result<Vec<Test>, String> {
        let (spec, mut ids, mut tests) = (&*self.spec, ids.to_vec(), Vec::new());
        ids.sort_unstable();
        for (at, &id) in ids.iter().enumerate() {
            tests.extend(spec.row_of(id).map(|_| Test::Is(vec![id], Property::Distinct)));
            for &earlier in &ids[..at] {
                tests.push(match (spec.row_of(earlier), spec.row_of(id)) {
                    (Some(_), Some(_)) => Test::Apart(vec![earlier], vec![id]),
                    _ if spec.sees(id, earlier) => {
                        Test::Compare(Expr::Var(earlier), Relation::Unequal, Expr::Var(id))
                    }
                    _ => return Err("a value can't be compared with a row before it".into()),
                });
            }
        }
        if property == Property::Permutation {
            let repeats = spec.repeats();
            let count =
                |&id: &Id| repeats.iter().find(|it| Some(it.id) == spec.row_of(id))?.count();
            let counts: Option<Vec<Expr>> = ids.iter().map(count).collect();
            let total =
                counts.and_then(|all| all.into_iter().reduce(|a, b| Expr::binary(Op::Add, a, b)));
            let total = total.ok_or("only rows can be that")?;
            for id in ids {
                tests.extend([
                    Test::at_most(Expr::Number(1), Expr::Var(id)),
                    Test::at_most(Expr::Var(id), total.clone()),
                ]);
            }
        }
        Ok(tests)
    }

    pub fn covers(&self, about: &About, sign: Sign, times: usize) -> Result<Vec<Test>, String> {
        let amount = if sign == Sign::EQUAL { Amount::Exactly } else { Amount::AtLeast };
        match about.named.ids()[..] {
            [id] if self.spec.row_of(id).is_some() && self.spec.matrix_of(id).is_none() => {
                Ok(vec![Test::Covers(id, amount, times)])
            }
            _ => Err("only one row can have each value".into()),
        }
    }

    /// Some value differs from the first, or from `other`.
    pub fn varied(&self, ids: &[Id], other: Option<&Choice>) -> Result<Vec<Test>, String> {
        let (spec, &first) = (&*self.spec, ids.first().ok_or(NO_SUBJECT)?);
        let unlike = |id: Id, value: &Expr| {
            vec![Test::Compare(Expr::Var(id), Relation::Unequal, value.clone())]
        };
        let number = other.map(|other| other.text.parse().map(Expr::Number));
        let row = spec.repeats().into_iter().find(|it| Some(it.id) == spec.row_of(first));
        Ok(vec![match (spec.kind(first), other.map(|other| other.text.as_bytes()), row) {
            (Kind::Text, Some(letter @ [_]), _) if ids.len() == 1 => {
                let others = (b'!'..=b'~').filter(|it| *it != letter[0]).collect();
                Test::HasAtLeast(first, others, 1, false)
            }
            (.., Some(row))
                if ids.len() == 1 && (other.is_some() || spec.matrix_of(first).is_none()) =>
            {
                let value = number.unwrap_or(Ok(Expr::Item(first, Box::new(row.first.clone()))));
                let tests = unlike(first, &value.map_err(|_| "expected a number")?);
                Test::Count(Counted::Rounds(tests), Amount::AtLeast, Expr::Number(1))
            }
            _ if ids.len() > 1
                && ids.iter().all(|&id| {
                    spec.scope(id) == spec.scope(first) && spec.row_of(id).is_none()
                }) =>
            {
                let value =
                    number.unwrap_or(Ok(Expr::Var(first))).map_err(|_| "expected a number")?;
                Test::Any(
                    ids[usize::from(other.is_none())..]
                        .iter()
                        .map(|&id| unlike(id, &value))
                        .collect(),
                )
            }
            _ => return Err(NO_SUBJECT.into()),
        }])
    }
}
