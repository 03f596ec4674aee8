//! `bench`: times solvers on a corpus, or counts their instructions, with every output checked.
//!
//! Counting comes after two short rounds of timing. Those hold the solvers to the problem's own
//! limits, so that a failure under Valgrind is known to be Valgrind's.

mod baseline;
mod calibrate;
mod counter;
mod counting;
mod instructions;
mod net;
mod rounds;
mod summary;
mod valgrind;

use std::time::Duration;

pub use baseline::Baseline;

use self::counter::Counter;
use self::rounds::Rounds;
use self::valgrind::Valgrind;
use super::corpus::Corpus;
use super::session::Session;
use crate::exec::system;
use crate::judge::Plan;
use crate::model::report::{BenchReport, Head, Kind};
use crate::model::{BenchNote, Error, Result};
use crate::stats;

/// Rounds that stray further than this from their median mean a noisy machine.
const NOISY: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// For about this long.
    Time(Duration),
    Instructions,
}

pub struct Request {
    pub measure: Measure,
    pub generate: Option<usize>,
    pub baseline: Option<Baseline>,
}

pub fn bench(session: &Session, request: &Request) -> Result<BenchReport> {
    let counts = request.measure == Measure::Instructions;
    request.baseline.iter().try_for_each(|baseline| baseline.check_kind(counts))?;
    let valgrind = counts.then(Valgrind::locate).transpose()?;
    let (problem, solvers) = (&session.problem, session.right_solvers());
    let corpus = Corpus::usual(session, request.generate)?;
    // A time must include the start of the program, as it does on any other judge.
    let plan = session.plain_plan(&solvers, corpus.roles());
    let judge = session.judge(plan)?;
    let valgrind = valgrind.map(|path| Valgrind::new(path, &mut judge.workers.one(), judge.limits));
    let valgrind = valgrind.transpose()?;
    let mut head = session.head(Kind::Bench, &judge);
    head.corpus = problem.hash_of(&corpus.cases)?;
    request.baseline.iter().try_for_each(|baseline| baseline.check(&head, &judge))?;
    let mut rounds = Rounds::new(problem, &corpus.cases, &judge, head.seed)?;
    head.interrupted = Error::was_interrupted(match request.measure {
        Measure::Time(duration) => rounds.run(duration, session.progress),
        Measure::Instructions => rounds.run_twice(session.progress),
    })?;

    head.add_notes(corpus.all_notes(session).into_iter().chain(judge.log.notes()));
    let mut report = report_of(head, &mut rounds, request.measure);
    report.counter = valgrind.as_ref().map(|valgrind| valgrind.version.clone());
    if let Some(valgrind) = &valgrind
        && !report.timings.is_empty()
    {
        let plan = Plan { limits: judge.limits, ..plan };
        let under = counter::judge_under(valgrind, plan, |plan| session.assemble(plan))?;
        let Rounds { cases, answers, probes, .. } = &rounds;
        let counter = Counter { problem, cases, answers, probes, valgrind, judge: under };
        let counted = instructions::add(&mut report, &judge, &counter, session.progress);
        report.head.interrupted |= Error::was_interrupted(counted)?;
    }
    if let Some(baseline) = &request.baseline {
        baseline.compare(&mut report);
    }
    Ok(report)
}

fn report_of(mut head: Head, rounds: &mut Rounds, measure: Measure) -> BenchReport {
    let timings = summary::timings(rounds);
    head.add_notes((rounds.unanswered > 0).then_some(BenchNote::Unanswered(rounds.unanswered)));
    if let Measure::Time(duration) = measure {
        let spreads = timings.iter().map(|timing| timing.spread);
        let noise = spreads.fold(stats::spread(&rounds.calibration), f64::max);
        head.add_notes((noise > NOISY).then_some(BenchNote::Noisy(noise)));
        head.add_notes(rounds.overran.then_some(BenchNote::Overran(duration)));
    }
    let whole = |samples: &[f64]| samples.iter().copied().map(summary::whole).collect();
    BenchReport {
        head,
        machine: system::machine(),
        counter: None,
        cases: rounds.cases.len(),
        rounds: rounds.calibration.len(),
        timings,
        unranked: std::mem::take(&mut rounds.unranked),
        failures: std::mem::take(&mut rounds.failures),
        calibration_ns: whole(&rounds.calibration),
        startup_ns: whole(&rounds.startup),
        shifts: None,
    }
}
