//! The points that a checker gives, in each style, and the credit that they come to.

use super::number;
use crate::model::score::{Marking, show};
use crate::model::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Given {
    /// On the scale that the case's `Marking` has.
    Points(f64),
    /// From 0 to 1.
    Share(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Award {
    pub is_accepted: bool,
    pub credit: Option<f64>,
}

/// The number from 0 to 1 that a CMS checker prints first.
pub fn of_cms(stdout: &[u8]) -> Option<f64> {
    let first = stdout.trim_ascii().split(|&byte| text::is_space(byte)).next()?;
    number::parse(first).filter(|score| (0.0..=1.0).contains(score))
}

/// The number in a last line such as `Score = 1234`, which heuristic contests' scorers print.
pub fn of_scorer(printed: &[u8]) -> Option<Given> {
    let line = printed.trim_ascii().rsplit(|&byte| byte == b'\n').next()?;
    let digits = line.strip_prefix(b"Score = ").filter(|it| it.iter().all(u8::is_ascii_digit))?;
    number::parse(digits).map(Given::Points)
}

/// The points of testlib's `quitp`, or the share of `quitf(_pc(n))`, whose exit code is `n` and so
/// may look like any other reply. `full` is the `n` that earns all.
pub fn of_testlib(code: i32, said: &str, full: f64) -> Option<Result<Given, String>> {
    let parse = |word: Option<&str>| {
        let unread = || format!("gave points that are no number: {}", text::brief(said, 200));
        word.and_then(|word| number::parse(word.as_bytes())).ok_or_else(unread)
    };
    if let Some(rest) = said.strip_prefix("partially correct (") {
        return Some(parse(rest.split(')').next()).map(|part| Given::Share(part / full)));
    }
    let mut words = said.trim_start_matches("points").split_whitespace();
    (code == 7).then(|| parse(words.next()).map(Given::Points))
}

/// What a Kattis validator wrote to `score.txt` and to `score_multiplier.txt`.
pub fn of_kattis(score: Option<&[u8]>, multiplier: Option<&[u8]>) -> Result<Option<Given>, String> {
    let parse = |bytes: &[u8]| {
        let unread = || format!("wrote the score `{}`, which is no number", text::brief(bytes, 40));
        number::parse(bytes.trim_ascii()).ok_or_else(unread)
    };
    Ok(match (score, multiplier) {
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(score), None) => Some(Given::Points(parse(score)?)),
        (None, Some(multiplier)) => Some(Given::Share(parse(multiplier)?)),
        (None, None) => None,
    })
}

/// What comes of an output that the checker did not reject outright; or the checker's fault.
pub fn award(given: Option<Given>, marking: Marking) -> Result<Award, String> {
    let accepted = |credit| Ok(Award { is_accepted: true, credit });
    let (share, accepts_less) = match (given, marking) {
        (Some(Given::Points(points)), Marking::Unstated) if points > 1.0 => {
            return accepted(Some(points));
        }
        (Some(Given::Points(_)), Marking::Unstated) => return award(given, Marking::OutOf(1.0)),
        (Some(Given::Points(_)), Marking::Worthless) => return accepted(None),
        (None, Marking::Unbounded { required: true }) => {
            return Err("accepted a case with no maximum score, and wrote no score.txt".into());
        }
        (None, _) | (_, Marking::Ignored) => return accepted(None),
        (_, Marking::Forbidden) => return Err("gave a score in a pass-fail group".into()),
        (Some(Given::Points(points)), Marking::Unbounded { required }) => {
            let is_valid = points.is_finite() && (points >= 0.0 || !required);
            return if is_valid {
                accepted(Some(points))
            } else {
                Err(format!("gave {points} points"))
            };
        }
        (Some(Given::Share(_)), Marking::Unbounded { .. }) => {
            return Err("gave a share of a case that has no maximum score".into());
        }
        (Some(Given::Points(points)), Marking::OutOf(full) | Marking::AcceptedOutOf(full)) => {
            // A checker prints a third of 100 with only so many digits.
            let share = if (points - full).abs() <= 1e-6 * full { 1.0 } else { points / full };
            if !(0.0..=1.0).contains(&share) {
                let (points, full) = (show(points), show(full));
                return Err(format!("gave {points} points, and the case is marked out of {full}"));
            }
            (share, matches!(marking, Marking::AcceptedOutOf(_)))
        }
        (Some(Given::Share(share)), _) if !(0.0..=1.0).contains(&share) => {
            return Err(format!("gave {}% of the case's points", show(share * 100.0)));
        }
        (Some(Given::Share(share)), _) => (share, matches!(marking, Marking::AcceptedOutOf(_))),
    };
    match share {
        1.0 => accepted(None),
        _ if accepts_less => accepted(Some(share)),
        _ => Ok(Award { is_accepted: false, credit: (share > 0.0).then_some(share) }),
    }
}

#[cfg(test)]
mod tests {
    use super::Given::{Points, Share};
    use super::*;

    #[test]
    fn points_are_read_on_the_cases_own_scale() {
        let of =
            |given, marking| award(given, marking).map(|won| (won.is_accepted, won.credit)).ok();
        assert_eq!(of(Some(Points(5.0)), Marking::OutOf(20.0)), Some((false, Some(0.25))));
        assert_eq!(of(Some(Points(20.0)), Marking::OutOf(20.0)), Some((true, None)));
        assert_eq!(of(Some(Points(21.0)), Marking::OutOf(20.0)), None);
        assert_eq!(of(Some(Share(0.0)), Marking::AcceptedOutOf(20.0)), Some((true, Some(0.0))));
        assert_eq!(of(Some(Points(0.0)), Marking::AcceptedOutOf(0.0)), Some((true, None)));
        let unbounded = Marking::Unbounded { required: true };
        assert_eq!(of(Some(Points(1e9)), unbounded), Some((true, Some(1e9))));
        for given in [None, Some(Share(1.0)), Some(Points(-1.0)), Some(Points(f64::NAN))] {
            assert_eq!(of(given, unbounded), None);
        }
        assert_eq!(of(Some(Share(1.0)), Marking::Forbidden), None);
    }
}
