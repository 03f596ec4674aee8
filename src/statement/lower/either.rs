//! Simplifies rules with `or` in them.

use super::expression::combine;
use crate::input::expr::{Expr, Id, Op};
use crate::input::spec::{Property, Relation, Test};

/// One list of values, if each alternative gives the same variable some.
pub fn merged(alternatives: &[Vec<Test>]) -> Option<Test> {
    let listed = |alternative: &Vec<Test>| match &alternative[..] {
        [Test::Compare(Expr::Var(id), Relation::Equal, Expr::Number(value))] => {
            Some(Test::Among(*id, vec![*value]))
        }
        [only] => Some(only.clone()),
        _ => None,
    };
    let mut all = alternatives.iter().map(listed);
    let first = all.next()??;
    all.try_fold(first, |so_far, next| match (so_far, next?) {
        (Test::Among(id, a), Test::Among(same, b)) if id == same => {
            Some(Test::Among(id, [a, b].concat()))
        }
        (Test::Words(id, a), Test::Words(same, b)) if id == same => {
            Some(Test::Words(id, [a, b].concat()))
        }
        (Test::Alphabet(id, a), Test::Alphabet(same, b)) if id == same => Some(Test::Alphabet(
            id,
            (0..=u8::MAX).filter(|letter| a.contains(letter) || b.contains(letter)).collect(),
        )),
        // `x_i != x_j or y_i != y_j`.
        (Test::Is(a, Property::Distinct), Test::Is(b, Property::Distinct)) => {
            Some(Test::Is([a, b].concat(), Property::Distinct))
        }
        _ => None,
    })
}

/// The bounds that `id` has whichever alternative holds, so that none need be guessed.
pub fn hull(test: &Test, id: Id) -> Vec<Test> {
    let Test::Any(alternatives) = test else { return Vec::new() };
    let own = Expr::Var(id);
    let bound = |is_upper: bool| {
        let of_test = |test: &Test| match test {
            Test::Among(same, values) if *same == id => Some(Expr::Number(*if is_upper {
                values.iter().max()
            } else {
                values.iter().min()
            }?)),
            Test::Compare(left, relation, right) if *relation != Relation::Unequal => {
                let is_equal = *relation == Relation::Equal;
                let other = if *left == own && (is_upper || is_equal) {
                    right
                } else {
                    (*right == own && (!is_upper || is_equal)).then_some(left)?
                };
                (!other.mentions(id)).then(|| other.clone())
            }
            _ => None,
        };
        let all: Option<Vec<Expr>> =
            alternatives.iter().map(|tests| tests.iter().find_map(of_test)).collect();
        all?.into_iter().reduce(|a, b| {
            if a == b { a } else { combine(if is_upper { Op::Max } else { Op::Min }, a, b) }
        })
    };
    let low = bound(false).map(|low| Test::at_most(low, own.clone()));
    low.into_iter().chain(bound(true).map(|high| Test::at_most(own.clone(), high))).collect()
}
