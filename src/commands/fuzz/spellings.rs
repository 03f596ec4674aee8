//! Gives solvers the same cases as different editors and systems would have saved them.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use super::summary::empty_report;
use crate::commands::corpus::Corpus;
use crate::commands::session::Session;
use crate::judge::{Flow, Judge, Outcome, Worker};
use crate::model::report::{Evidence, FuzzReport, SpellingResult};
use crate::model::{Case, Error, Result, Verdict, lock, units};

/// How many cases are generated for a problem that has none of its own, and how many at most.
const GENERATED: u64 = 20;
const MAX_GENERATED: u64 = 1 << 16;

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

/// `generate` says how many cases to generate beside the problem's own.
pub fn try_spellings(
    session: &Session,
    generate: Option<u64>,
    command: String,
) -> Result<FuzzReport> {
    let (problem, solvers) = (&session.problem, session.right_solvers());
    let needs_cases = problem.cases.is_empty() && problem.helpers.generator.is_some();
    let usual = if needs_cases { GENERATED } else { 0 };
    let mut corpus = Corpus::of(problem.cases.clone());
    corpus.generate(session, Some(generate.unwrap_or(usual).min(MAX_GENERATED) as usize))?;
    let corpus = corpus.settled(session)?;
    // Many of these runs fail, and a fork server's failure is always run again.
    let (judge, cases) =
        (&session.judge(session.plain_plan(&solvers, corpus.roles()))?, &corpus.cases);
    if judge.is_interactive() {
        return Err(Error::Usage(
            "--spellings needs a problem whose solvers read the input themselves".into(),
        ));
    }
    let mut report = empty_report(session, judge, command);
    report.head.corpus = problem.hash_of(cases)?;
    report.oracle =
        Some("each case's answer, or else the solver's output for the clean form".into());
    let solvers: Vec<usize> =
        (0..judge.solvers.len()).filter(|&it| report.solvers[it].compile_error.is_none()).collect();
    let cell = |spelling, solver| Cell { spelling, solver, seen: Mutex::default() };
    let cells: Vec<Cell> = SPELLINGS
        .iter()
        .flat_map(|&spelling| solvers.iter().map(move |&solver| cell(spelling, solver)))
        .collect();
    session.progress.begin("judging", Some((cells.len() * cases.len()) as u64));
    let started = Instant::now();
    let ended = judge.workers.parallel_for(cases.len(), |worker, position| {
        try_case(session, judge, worker, (position, &cases[position]), &cells).map(|()| Flow::Go)
    });
    report.head.add_notes(corpus.all_notes(session).into_iter().chain(judge.log.notes()));
    report.head.interrupted = Error::was_interrupted(ended)?;
    report.spellings = cells.iter().filter_map(|cell| cell.result(judge)).collect();
    report.runs = report.spellings.iter().flat_map(|result| result.verdicts.values()).sum();
    report.distinct = cases.len() as u64;
    report.elapsed_ns = units::nanos(started.elapsed());
    Ok(report)
}

fn try_case(
    session: &Session,
    judge: &Judge,
    worker: &mut Worker,
    (position, case): (usize, &Case),
    cells: &[Cell],
) -> Result<()> {
    let test = judge.prepared(worker, &session.problem, case)?;
    for solver in 0..judge.solvers.len() {
        let mut test = test.clone();
        let row = cells.iter().filter(|cell| cell.solver == solver);
        for cell in row.inspect(|_| session.progress.step()).filter(|cell| cell.wants(position)) {
            if test.answer.is_none() {
                let on_clean = judge.judge_one(worker, solver, &mut test, 1)?;
                test.answer = Some(on_clean.stdout(&test).to_vec());
            }
            test.respelled = Some(respell(&test.input, cell.spelling.1));
            let outcome = judge.judge_one(worker, solver, &mut test, 1)?;
            if outcome.verdict == Verdict::Error {
                return Err(Error::Judge(format!("on {}, {}", case.name, outcome.reason())));
            }
            let name = judge.solvers[solver].name.as_str();
            cell.record(position, &outcome, || {
                Outcome::evidence(&case.name, &test, [(name, &outcome)])
            });
        }
    }
    Ok(())
}

/// One solver on one spelling. Cases are known by position, so the result is the same for any
/// number of workers.
struct Cell {
    spelling: Spelling,
    solver: usize,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    verdicts: Vec<(usize, Verdict)>,
    first_failure: Option<(usize, Evidence)>,
    /// A reader that waits for a line end which never comes does so on every case, so the first
    /// TLE is the last case tried.
    last: Option<usize>,
}

impl Seen {
    fn counts(&self, position: usize) -> bool {
        self.last.is_none_or(|last| position <= last)
    }
}

impl Cell {
    fn wants(&self, position: usize) -> bool {
        lock(&self.seen).counts(position)
    }

    fn record(&self, position: usize, outcome: &Outcome, evidence: impl FnOnce() -> Evidence) {
        let mut seen = lock(&self.seen);
        seen.verdicts.push((position, outcome.verdict));
        if outcome.verdict == Verdict::Tle && seen.counts(position) {
            seen.last = Some(position);
        }
        if outcome.is_failure() && seen.first_failure.as_ref().is_none_or(|it| position < it.0) {
            seen.first_failure = Some((position, evidence()));
        }
    }

    /// `None` if it was interrupted before any case.
    fn result(&self, judge: &Judge) -> Option<SpellingResult> {
        let mut seen = lock(&self.seen);
        let mut verdicts = BTreeMap::new();
        for &(_, verdict) in seen.verdicts.iter().filter(|it| seen.counts(it.0)) {
            *verdicts.entry(verdict).or_default() += 1;
        }
        (!verdicts.is_empty()).then(|| SpellingResult {
            spelling: self.spelling.0.into(),
            solver: judge.solvers[self.solver].name.clone(),
            verdicts,
            example: seen.first_failure.take().map(|(_, evidence)| evidence),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_are_those_that_the_originals_were_given() {
        let table = include_str!("../../../fixtures/flip-game/readers.tsv");
        for (name, parts) in SPELLINGS {
            let hex: String = respell(b"bwwb\nbbwb\nbwwb\nbwww\n", parts)
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect();
            assert!(table.contains(&format!("\n{name}\t{hex}\t")), "{name}");
        }
    }
}
