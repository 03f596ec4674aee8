//! Settles what a rule shows about the kinds of its variables, and checks that it suits them.

use crate::input::expr::{Expr, Id, MAX_VALUE, Op};
use crate::input::spec::{Counted, INTEGER, InputSpec, Kind, Property, Relation, Test};

/// A decimal in a comparison makes its variables decimals with as many places. A graph, or a matrix
/// with a property, holds integers.
pub fn settle(spec: &mut InputSpec, tests: &[Test], counts: &[Id]) {
    let mut places = 0;
    for test in tests {
        if let Test::Is(ids, property) = test
            && (property.is_of_matrix() || property.is_of_graph() || property.is_of_points())
        {
            for &id in ids {
                if spec.kind(id) == Kind::Unknown {
                    spec.variables[id].kind = INTEGER;
                }
            }
        }
        if let Test::Total(..) | Test::Among(..) | Test::Covers(..) | Test::Path(_) = test {
            for id in test.ids() {
                if spec.kind(id) == Kind::Unknown {
                    spec.variables[id].kind = INTEGER;
                }
            }
        }
        if let Test::Compare(left, _, right) = test {
            for side in [left, right] {
                side.visit(&mut |part| {
                    if let Expr::Decimal(_, more) = part {
                        places = places.max(*more);
                    }
                });
            }
        }
    }
    for id in tests.iter().flat_map(Test::ids).filter(|id| places > 0 && !counts.contains(id)) {
        if matches!(spec.kind(id), Kind::Unknown | Kind::Number { .. }) {
            spec.variables[id].kind = Kind::Number { places: places.max(spec.places(id)) };
        }
    }
}

/// The values whose bound is too large to hold. They become strings of digits.
pub fn numerals(spec: &mut InputSpec, tests: &[&Test], counts: &[Id]) -> Vec<Id> {
    let mut numerals = Vec::new();
    // Below `10^100 - 1`, a value that other rules need stays a number, as large as can be held.
    let is_needed = |id: Id| {
        let is_bound = |test: &Test| {
            matches!(test, Test::Compare(Expr::Number(0 | 1), _, Expr::Var(_)))
                || matches!(test, Test::Compare(Expr::Var(_), _, bound) if is_huge(bound))
        };
        tests.iter().any(|test| test.ids().contains(&id) && !is_bound(test))
    };
    for test in tests {
        if let Test::Compare(Expr::Var(id), Relation::Less | Relation::AtMost, bound) = test
            && (bound.constant() == Some(MAX_VALUE) || is_huge(bound) && !is_needed(*id))
            && !counts.contains(id)
            && spec.is_value(*id)
        {
            spec.variables[*id].kind = Kind::Text;
            numerals.push(*id);
        }
    }
    numerals
}

fn is_huge(bound: &Expr) -> bool {
    bound.constant() > Some(MAX_VALUE / 2) && bound.any(|part| part.constant() == Some(MAX_VALUE))
}

/// What a comparison means if it is of strings: of numerals, of rows of digits, or `S != T`.
pub fn for_strings(
    spec: &InputSpec,
    test: Test,
    numerals: &[Id],
    is_numeral: impl Fn(Id) -> bool,
) -> Vec<Test> {
    let is_text = |id: &Id| spec.kind(*id) == Kind::Text;
    let digits = |id: Id, holds: &dyn Fn(i128) -> bool| {
        vec![Test::Alphabet(
            id,
            (b'0'..=b'9').filter(|digit| holds((digit - b'0').into())).collect(),
        )]
    };
    let Test::Compare(left, relation, right) = &test else { return vec![test] };
    match (left, right) {
        (Expr::Var(id), bound) if numerals.contains(id) && is_huge(bound) => {
            let shorter = Test::at_most(Expr::length(*id), digits_below(bound));
            vec![
                Test::Is(vec![*id], Property::Numeral),
                Test::Alphabet(*id, (b'0'..=b'9').collect()),
                Test::at_most(Expr::Number(1), Expr::length(*id)),
                if spec.bounds_numeral(&test) { test.clone() } else { shorter },
            ]
        }
        (Expr::Number(-1..=1), Expr::Var(id))
            if numerals.contains(id) || is_text(id) && is_numeral(*id) =>
        {
            Vec::new()
        }
        (Expr::Var(a), Expr::Var(b))
            if *relation == Relation::Unequal && is_text(a) && is_text(b) =>
        {
            vec![Test::Differ(*a.min(b), *a.max(b))]
        }
        (Expr::Var(id), Expr::Number(bound @ 0..=10)) if is_text(id) => {
            digits(*id, &|digit| relation.holds(digit, *bound))
        }
        (Expr::Number(bound @ 0..=9), Expr::Var(id)) if is_text(id) && !numerals.contains(id) => {
            digits(*id, &|digit| relation.holds(*bound, digit))
        }
        _ => vec![test],
    }
}

/// How many digits a number may have, below a bound that is too large even to work out.
fn digits_below(bound: &Expr) -> Expr {
    let mut digits = Expr::Number(36);
    bound.visit(&mut |part| {
        if let Expr::Binary(Op::Pow, base, power) = part
            && **base == Expr::Number(10)
        {
            digits = (**power).clone();
        }
    });
    digits
}

/// Why a rule makes no sense for the kinds that its variables ended with.
pub fn clash(spec: &InputSpec, test: &Test) -> Option<String> {
    let name = |id: Id| &spec.variables[id].name;
    let wanted = match test {
        _ if spec.bounds_numeral(test) => return None,
        Test::Any(_) | Test::If(..) | Test::Count(Counted::Rounds(_), ..) => {
            return test.simple().into_iter().find_map(|inner| clash(spec, inner));
        }
        Test::Compare(left, _, right) | Test::Sum(left, _, right) => {
            let string = [left, right]
                .into_iter()
                .flat_map(Expr::bare_ids)
                .find(|&id| spec.kind(id) == Kind::Text)?;
            return Some(format!("{0} is a string; write its length as |{0}|", name(string)));
        }
        Test::Is(ids, Property::Distinct | Property::Simple)
            if ids
                .iter()
                .any(|&id| spec.row_of(id).is_none() || spec.row_of(id) != spec.row_of(ids[0])) =>
        {
            return Some("these values are not on the same lines".into());
        }
        Test::Apart(earlier, later) => {
            let is_round = |ids: &[Id]| {
                ids.iter()
                    .all(|&id| spec.row_of(id).is_some() && spec.row_of(id) == spec.row_of(ids[0]))
            };
            let around = |ids: &[Id]| {
                spec.row_of(ids[0]).map(|row| (spec.scope(row), spec.variables[row].branch))
            };
            let is_sound = is_round(earlier) && is_round(later) && around(earlier) == around(later);
            return (!is_sound).then(|| "these rows are not in the same part of the input".into());
        }
        Test::Is(_, Property::Distinct | Property::Sorted | Property::NonIncreasing)
        | Test::Count(Counted::Kind(..), ..) => {
            return None;
        }
        Test::Alphabet(id, letters) if letters.is_empty() => {
            return Some(format!("{} has no letters to choose from", name(*id)));
        }
        Test::Alphabet(..)
        | Test::Words(..)
        | Test::Has(..)
        | Test::HasAtLeast(..)
        | Test::Differ(..)
        | Test::LettersAt(..)
        | Test::Count(Counted::Letter(..), ..)
        | Test::Is(
            _,
            Property::Balanced | Property::Numeral | Property::NumeralOrZero | Property::Unrepeated,
        ) => Kind::Text,
        Test::Is(ids, Property::Symmetric) if spec.matrix_of(ids[0]).is_none() => Kind::Text,
        Test::Among(..) | Test::Total(..) | Test::Is(..) | Test::Covers(..) | Test::Path(_) => {
            INTEGER
        }
    };
    let id = test.ids().into_iter().find(|&id| spec.kind(id) != wanted)?;
    Some(format!(
        "this needs {} to be {}",
        name(id),
        if wanted == Kind::Text { "a string" } else { "an integer" }
    ))
}
