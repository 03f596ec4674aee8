//! Decides whether a condition on indices, such as `1 <= i <= N`, leaves any element out.

use crate::input::expr::{Expr, Id};
use crate::input::spec::{InputSpec, Kind, Relation, Until};

/// Whether a condition holds for every round in which the `compared` elements exist.
///
/// Indices are straight lines in the sizes, so it is enough to try the first and last round of each
/// repeat, with the sizes in both orders.
pub fn always_holds(
    spec: &InputSpec,
    [left, right]: &[Expr; 2],
    relation: Relation,
    compared: &[Expr; 2],
) -> bool {
    let ids = [left.ids(), right.ids()].concat();
    let Some(&inner) = ids.iter().filter(|&&id| spec.kind(id) == Kind::Repeat).max() else {
        return false;
    };
    if !matches!(relation, Relation::Less | Relation::AtMost) {
        return false;
    }
    let mut repeats = spec.repeats();
    repeats.retain(|repeat| {
        repeat.id == inner
            || spec.around(inner).any(|outer| outer == repeat.id) && spec.is_indexed(repeat.id)
    });
    let holds = |step: i128, corner: usize| {
        let value_in = |rounds: &[(Id, i128)], id: Id| {
            let round = rounds.iter().find(|round| round.0 == id);
            round.map_or(40 + (id as i128 * step).rem_euclid(23), |round| round.1)
        };
        let mut rounds: Vec<(Id, i128)> = Vec::new();
        for (depth, repeat) in repeats.iter().enumerate() {
            let value = |id: Id| Some(value_in(&rounds, id));
            let first = repeat.first.eval(&value)? + rounds_behind(compared, repeat.id);
            let last =
                if let Until::Index(last) = &repeat.until { last.eval(&value)? } else { first };
            if first > last {
                return Some(true);
            }
            rounds.push((repeat.id, if corner >> depth & 1 == 0 { first } else { last }));
        }
        let value = |id: Id| Some(value_in(&rounds, id));
        Some(relation.holds(left.eval(&value)?, right.eval(&value)?))
    };
    repeats.len() <= 4
        && [1, -1]
            .into_iter()
            .all(|step| (0..1 << repeats.len()).all(|corner| holds(step, corner) == Some(true)))
}

/// How many rounds back the comparison looks, as `A_{i-1}` looks one.
fn rounds_behind(compared: &[Expr; 2], repeat: Id) -> i128 {
    let mut behind = 0;
    for side in compared {
        side.visit(&mut |part| {
            if let Expr::Item(_, index) = part
                && let Some((id, 1, offset)) = index.linear()
                && id == repeat
            {
                behind = behind.max(-offset);
            }
        });
    }
    behind
}
