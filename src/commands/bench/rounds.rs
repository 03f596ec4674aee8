//! Takes the measurements: one thing at a time, with the solvers shuffled anew for each case, so
//! that drift and a warm cache favour none of them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::calibrate;
use crate::commands::startup::{self, StartProbes};
use crate::exec::{Job, interrupt};
use crate::judge::{Judge, Outcome, Progress, SolverKind, Worker};
use crate::model::report::{Evidence, Peers, Unranked};
use crate::model::{Case, Error, Order, Result, Test, Usage, Verdict};
use crate::problem::Problem;
use crate::stats;

const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 2000;
/// An in-process solver is called until it has taken about this many nanoseconds.
const BATCH: f64 = 50_000.0;
/// How many times in a round the fixed loads are timed, at most.
const CALIBRATIONS: usize = 5;

/// For cases that have no answer of their own: what the reference said, or the solvers agreed on.
pub type Answers = HashMap<usize, Vec<u8>>;

/// A solver that has failed no case so far.
pub struct Contender {
    pub solver: usize,
    /// For each case, the nanoseconds of each round.
    pub samples: Vec<Vec<f64>>,
    /// The same for its own work, and for the start that was subtracted to get that.
    pub net: Vec<Vec<f64>>,
    pub starts: Vec<Vec<f64>>,
    pub memory: Option<u64>,
    /// For each case, how many calls are timed together.
    batches: Vec<u32>,
}

pub struct Rounds<'a> {
    pub problem: &'a Problem,
    pub cases: &'a [Arc<Case>],
    pub judge: &'a Judge,
    worker: Worker<'a>,
    random: Xoshiro256PlusPlus,
    empty: Option<Job<'static>>,
    pub probes: StartProbes,
    pub answers: Answers,
    /// On how many cases the solvers were only compared with each other.
    pub unanswered: usize,
    /// Every case has been validated and answered.
    prepared: bool,
    pub contenders: Vec<Contender>,
    pub unranked: Vec<Unranked>,
    pub failures: Vec<Evidence>,
    /// One for each finished round.
    pub calibration: Vec<f64>,
    pub startup: Vec<f64>,
    pub overran: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(
        problem: &'a Problem,
        cases: &'a [Arc<Case>],
        judge: &'a Judge,
        seed: u64,
    ) -> Result<Self> {
        let contender = |solver| Contender {
            solver,
            samples: vec![Vec::new(); cases.len()],
            net: vec![Vec::new(); cases.len()],
            starts: vec![Vec::new(); cases.len()],
            memory: None,
            batches: vec![1; cases.len()],
        };
        let (mut worker, mut probes) = (judge.workers.one(), StartProbes::default());
        for (index, solver) in judge.solvers.iter().enumerate() {
            if let Some(program) = solver.own_program() {
                probes.add(&mut worker, index, program)?;
            }
        }
        Ok(Self {
            problem,
            cases,
            judge,
            probes,
            worker,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            empty: judge.programs().next().map(|_| startup::empty_process()).transpose()?,
            answers: HashMap::new(),
            unanswered: 0,
            prepared: false,
            contenders: (0..judge.solvers.len()).map(contender).collect(),
            unranked: Vec::new(),
            failures: Vec::new(),
            calibration: Vec::new(),
            startup: Vec::new(),
            overran: false,
        })
    }

    pub fn run(&mut self, budget: Duration, progress: &dyn Progress) -> Result<()> {
        let started = Instant::now();
        progress.begin("warming up", Some(self.cases.len() as u64));
        self.round(false, &mut || progress.step())?;

        // The bar counts hundredths of the time that the rounds are expected to take.
        let (warm_up, mut shown) = (started.elapsed(), 0);
        let expected = budget.saturating_sub(warm_up).max(warm_up * MIN_ROUNDS as u32);
        let mut tick = || {
            while shown < 100 && started.elapsed() > warm_up + expected * (shown + 1) / 100 {
                shown += 1;
                progress.step();
            }
        };
        progress.begin("timing", Some(100));
        while !self.contenders.is_empty() && self.calibration.len() < MAX_ROUNDS {
            let done = self.calibration.len();
            let after_one_more = started.elapsed() + started.elapsed() / (done as u32 + 1);
            if done >= MIN_ROUNDS && after_one_more > budget {
                self.overran = done == MIN_ROUNDS && started.elapsed() > budget;
                break;
            }
            self.round(true, &mut tick)?;
        }
        Ok(())
    }

    /// The fewest rounds that make a report, with no warm-up.
    pub fn run_twice(&mut self, progress: &dyn Progress) -> Result<()> {
        progress.begin("judging", Some(2 * self.cases.len() as u64));
        (0..2).try_for_each(|_| self.round(true, &mut || progress.step()))
    }

    fn round(&mut self, counts: bool, tick: &mut dyn FnMut()) -> Result<()> {
        let cases = self.cases.len();
        let (mut calibration, mut startup) = (Vec::new(), Vec::new());
        for case in 0..cases {
            interrupt::check()?;
            let mut test = self.test(case)?;
            if case.is_multiple_of(cases.div_ceil(CALIBRATIONS)) {
                calibration.push(calibrate::computation());
                if let Some(empty) = &self.empty {
                    startup.push(nanoseconds(self.worker.measure(empty)?.usage));
                }
            }
            self.contenders.shuffle(&mut self.random);
            for at in (0..self.contenders.len()).rev() {
                self.time(at, case, &mut test, counts)?;
            }
            tick();
        }
        self.prepared = true;
        if counts {
            self.calibration.push(stats::median(calibration));
            self.startup.extend(self.empty.as_ref().map(|_| stats::median(startup)));
        }
        Ok(())
    }

    /// The case is validated and answered only in the first round.
    fn test(&mut self, index: usize) -> Result<Test> {
        let case = &self.cases[index];
        let mut test = self.problem.load(case)?.test;
        if self.prepared {
            test.answer = test.answer.or_else(|| self.answers.get(&index).cloned());
            return Ok(test);
        }
        let is_stored = test.answer.is_some();
        let prepared = self.judge.prepare(&mut self.worker, &mut test);
        prepared.map_err(|error| error.on_file(case.origin()))?;
        if test.answer.is_none() && !self.judge.is_interactive() {
            test.answer = self.agreed_answer(index, &test)?;
        }
        if !is_stored && let Some(answer) = &test.answer {
            self.answers.insert(index, answer.clone());
        }
        Ok(test)
    }

    /// Compares the contenders with each other, and drops those that differ. The rest must go on
    /// printing what they agreed on.
    fn agreed_answer(&mut self, case: usize, test: &Test) -> Result<Option<Vec<u8>>> {
        if self.judge.solvers.len() < 2 {
            let name = &self.cases[case].name;
            return Err(Error::Usage(format!(
                "{name} has no answer, and bench checks every output; give --reference, or a second solver to compare with"
            )));
        }
        self.unanswered += usize::from(!self.contenders.is_empty());
        self.contenders.order_by_key(|contender| contender.solver);
        let solvers: Vec<usize> =
            self.contenders.iter().map(|contender| contender.solver).collect();
        let outcomes = self.judge.judge_among(&mut self.worker, &solvers, test)?;
        let outcomes: HashMap<usize, Outcome> = solvers.iter().copied().zip(outcomes).collect();
        let stands = |outcome: &Outcome| {
            outcome.verdict == Verdict::Unchecked && outcome.peers != Some(Peers::Differ)
        };
        let (agreeing, failing): (Vec<usize>, Vec<usize>) =
            solvers.iter().partition(|&&solver| stands(&outcomes[&solver]));
        if failing.iter().any(|&solver| outcomes[&solver].verdict != Verdict::Ce) {
            let named = |&solver: &usize| (&*self.judge.solvers[solver].name, &outcomes[&solver]);
            let evidence =
                Outcome::evidence(&self.cases[case].name, test, solvers.iter().map(named));
            self.failures.push(evidence);
        }
        failing.into_iter().for_each(|solver| self.unrank(solver, case, &outcomes[&solver]));
        Ok(agreeing.first().map(|&solver| outcomes[&solver].stdout(test).to_vec()))
    }

    fn unrank(&mut self, solver: usize, case: usize, outcome: &Outcome) {
        self.contenders.retain(|contender| contender.solver != solver);
        let solver = &self.judge.solvers[solver];
        self.unranked.push(Unranked {
            solver: solver.name.clone(),
            case: self.cases[case].name.clone(),
            verdict: outcome.verdict,
            detail: solver.compile_error().map_or_else(|| outcome.reason(), str::to_owned),
        });
    }

    fn time(&mut self, at: usize, case: usize, test: &mut Test, counts: bool) -> Result<()> {
        let contender = &mut self.contenders[at];
        let (index, batch) = (contender.solver, contender.batches[case]);
        let solver = &self.judge.solvers[index];
        let outcome = self.judge.judge_one(&mut self.worker, index, test, batch)?;
        if outcome.verdict != Verdict::Ac {
            if outcome.verdict != Verdict::Ce {
                let outcomes = [(&*solver.name, &outcome)];
                self.failures.push(Outcome::evidence(&self.cases[case].name, test, outcomes));
            }
            self.unrank(index, case, &outcome);
            return Ok(());
        }
        let per_call = |usage| (nanoseconds(usage) / f64::from(batch)).max(0.01);
        let (time, net, start) = match (&solver.kind, solver.built_in()) {
            (SolverKind::InProcess(_), _) => {
                (per_call(outcome.usage()), per_call(outcome.usage()), 0.0)
            }
            // Its work can be timed by itself, which is far finer than a subtraction.
            (_, Some(built_in)) => {
                let job = Job::call(built_in, batch, test.stdin(), self.judge.limits);
                let called = self.worker.measure(&job)?.usage;
                (nanoseconds(outcome.usage()), per_call(called), 0.0)
            }
            (_, None) => {
                let time = nanoseconds(outcome.usage());
                let start = nanoseconds(self.probes.measure(&mut self.worker, index)?);
                (time, time - start, start)
            }
        };
        contender.memory = contender.memory.max(outcome.usage().memory);
        if solver.built_in().is_some() {
            contender.batches[case] = (BATCH / net).clamp(1.0, 100_000.0) as u32;
        }
        if counts {
            contender.samples[case].push(time);
            contender.net[case].push(net);
            contender.starts[case].push(start);
        }
        Ok(())
    }
}

fn nanoseconds(usage: Usage) -> f64 {
    usage.wall.as_nanos() as f64
}
