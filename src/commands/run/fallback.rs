//! With no cases anywhere, a solver is tried on the built-in problem. This tells when that is
//! plainly not what it was written for.

use crate::commands::results::{Extent, judge_cases};
use crate::commands::session::Session;
use crate::files;
use crate::judge::Judge;
use crate::model::{Result, Verdict, text};

/// How many of the problem's own cases are tried.
const TRIED: usize = 9;

/// True if no solver names an answer that is a word, or ever prints an answer other than 0, which
/// is what many programs make of an input that they can't read.
pub fn is_plainly_another_problem(session: &Session, judge: &Judge) -> Result<bool> {
    let problem = &session.problem;
    let answer_of =
        |case| Some(problem.load(case).ok()?.test.answer?.trim_ascii().to_ascii_lowercase());
    let mut answers: Vec<Vec<u8>> =
        problem.cases.iter().filter_map(|case| answer_of(case)).collect();
    answers.retain(|answer| answer != b"0");

    let sources = session.named.iter().flat_map(|entry| entry.spec.files());
    let names_an_answer = sources.filter_map(|path| files::read_source(&path).ok()).any(|text| {
        let text = text.to_ascii_lowercase();
        let mut words = answers.iter().filter(|answer| answer[0].is_ascii_alphabetic());
        words.any(|word| text::contains(&text, word))
    });
    if names_an_answer || judge.programs().count() < judge.solvers.len() {
        return Ok(false);
    }
    let cases = &problem.cases[..TRIED.min(problem.cases.len())];
    let tried = judge_cases(problem, cases, judge, Extent::default(), session.progress)?;
    let mut outputs = tried.failures.iter().flat_map(|evidence| &evidence.outputs);
    let count = |verdict| tried.results.iter().filter(|result| result.verdict == verdict).count();
    Ok(!tried.interrupted
        && count(Verdict::Error) == 0
        && 3 * count(Verdict::Ac) < tried.results.len()
        && !outputs
            .any(|output| answers.contains(&output.stdout.trim().to_lowercase().into_bytes())))
}
