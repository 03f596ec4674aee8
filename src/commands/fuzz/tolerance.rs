//! With only samples to go by, their long decimals are taken to be right within a tolerance.

use crate::judge::Judge;
use crate::model::text::tokens;
use crate::model::{Checker, Checking, Comparison, FuzzNote, Tolerance};
use crate::problem::Problem;

/// A problem that wants an exact number of places seldom wants this many.
const MANY_PLACES: usize = 6;
const TOLERANCE: f64 = 1e-6;

fn is_long_decimal(word: &[u8]) -> bool {
    let mut parts = word.strip_prefix(b"-").unwrap_or(word).splitn(2, |&byte| byte == b'.');
    let is_digits = |part: &[u8], least| part.len() >= least && part.iter().all(u8::is_ascii_digit);
    parts
        .next()
        .zip(parts.next())
        .is_some_and(|(whole, places)| is_digits(whole, 1) && is_digits(places, MANY_PLACES))
}

/// Changes the judge's comparison if nobody chose one, and gives the note that says so.
pub fn guess(problem: &Problem, judge: &mut Judge) -> Option<FuzzNote> {
    let usual = judge.checking.comparison().filter(|it| *it == Comparison::default())?;
    (!problem.given.checker && !problem.is_package() && !judge.is_interactive()).then_some(())?;
    let mut answers = problem.samples().iter().filter_map(|test| test.answer.as_ref());
    answers.find(|answer| tokens(answer).any(is_long_decimal))?;
    let tolerance = Some(Tolerance { absolute: TOLERANCE, relative: TOLERANCE });
    judge.checking = Checking::Output(Checker::Compare(Comparison { tolerance, ..usual }));
    Some(FuzzNote::ToleranceGuessed)
}
