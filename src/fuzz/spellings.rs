//! Gives solvers the same cases as different editors and systems would have saved them.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use crate::judge::{Flow, Judge, Outcome, Progress, Worker, lock, spread};
use crate::model::report::{FuzzReport, Head, SpellingResult};
use crate::model::{Error, Result, Test, Verdict, units};
use crate::problem::Problem;

/// A name, and what goes before the text, between its lines and after its last line.
type Spelling = (&'static str, [&'static str; 3]);

const SPELLINGS: [Spelling; 9] = [
    ("clean", ["", "\n", "\n"]),
    ("crlf", ["", "\r\n", "\r\n"]),
    ("no-final-newline", ["", "\n", ""]),
    ("trailing-spaces", ["", " \n", " \n"]),
    ("space-after-last-row", ["", "\n", " \n"]),
    ("leading-blank-line", ["\n", "\n", "\n"]),
    ("trailing-blank-line", ["", "\n", "\n\n"]),
    ("bom", ["\u{feff}", "\n", "\n"]),
    ("ctrl-z", ["", "\n", "\n\x1a"]),
];

fn respell(clean: &[u8], [before, between, after]: [&str; 3]) -> Vec<u8> {
    let lines: Vec<&[u8]> =
        clean.strip_suffix(b"\n").unwrap_or(clean).split(|&byte| byte == b'\n').collect();
    [before.as_bytes(), &lines.join(between.as_bytes()), after.as_bytes()].concat()
}

pub fn try_spellings(
    problem: &Problem,
    judge: &Judge,
    head: Head,
    command: String,
    progress: &dyn Progress,
) -> Result<FuzzReport> {
    if judge.is_interactive() {
        return Err(Error::Usage(
            "--spellings needs a problem whose solvers read the input themselves".into(),
        ));
    }
    let mut report = super::begin(problem, judge, head, command);
    report.head.corpus = problem.corpus()?;
    report.oracle =
        Some("each case's answer, or else the solver's output for the clean form".into());
    let solvers: Vec<usize> =
        (0..judge.solvers.len()).filter(|&it| report.solvers[it].compile_error.is_none()).collect();
    let cells = SPELLINGS.len() * solvers.len();
    progress.begin("judging", Some((cells * problem.cases.len()) as u64));
    let (started, results) = (Instant::now(), Mutex::new(BTreeMap::new()));
    let ended = spread(judge.options.jobs, cells, |worker, cell| {
        let (spelling, solver) = (SPELLINGS[cell / solvers.len()], solvers[cell % solvers.len()]);
        let result = try_one(problem, judge, worker, spelling, solver, progress)?;
        lock(&results).insert(cell, result);
        Ok(Flow::Go)
    });
    report.head.interrupted = Error::was_interrupted(ended)?;
    report.spellings = std::mem::take(&mut *lock(&results)).into_values().collect();
    report.runs = report.spellings.iter().flat_map(|result| result.verdicts.values()).sum();
    report.distinct = problem.cases.len() as u64;
    report.elapsed_ns = units::nanos(started.elapsed());
    Ok(report)
}

fn try_one(
    problem: &Problem,
    judge: &Judge,
    worker: &mut Worker,
    (spelling, parts): Spelling,
    solver: usize,
    progress: &dyn Progress,
) -> Result<SpellingResult> {
    let name = &judge.solvers[solver].name;
    let mut result = SpellingResult {
        spelling: spelling.into(),
        solver: name.clone(),
        verdicts: BTreeMap::new(),
        example: None,
    };
    for case in &problem.cases {
        let mut test = problem.load(case)?.test;
        judge.helpers.validate_case(worker, case, &test)?;
        let fault = |cause| Error::Judge(format!("on {}, {cause}", case.name));
        judge.helpers.answer(worker, &mut test)?.map_err(fault)?;
        if test.answer.is_none() {
            test.answer = Some(judge.judge(worker, solver, &test, 1)?.stdout().to_vec());
        }
        let test = Test { respelled: Some(respell(&test.input, parts)), ..test };
        let outcome = judge.judge(worker, solver, &test, 1)?;
        progress.step();
        *result.verdicts.entry(outcome.verdict).or_default() += 1;
        if outcome.is_failure() {
            result.example.get_or_insert_with(|| {
                Outcome::evidence(&case.name, &test, [(name.as_str(), &outcome)])
            });
        }
        match outcome.verdict {
            Verdict::Error => return Err(fault(outcome.reason())),
            // A reader that waits for a line end which never comes does so on every case.
            Verdict::Tle => break,
            _ => {}
        }
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_are_those_that_the_originals_were_given() {
        let table = include_str!("../../fixtures/flip-game/readers.tsv");
        for (name, parts) in SPELLINGS {
            let hex: String = respell(b"bwwb\nbbwb\nbwwb\nbwww\n", parts)
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect();
            assert!(table.contains(&format!("\n{name}\t{hex}\t")), "{name}");
        }
    }
}
