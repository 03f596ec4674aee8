//! Shrinks a failure by running programs, and checks that it is a steady one.

use std::time::{Duration, Instant};

use super::fuzzer::{Fuzzer, Inputs, Source, is_failure};
use super::search::Found;
use crate::input::{self, Attempts, Guide};
use crate::judge::{Judge, Outcome, Plan, Starts, Worker};
use crate::model::{Error, HelperFailure, Limits, Result, Test, Verdict, text};
use crate::problem::{MAX_EXAMPLE_BYTES, MAX_EXAMPLES};

const MAX_ATTEMPTS: u64 = 5000;
const MAX_DURATION: Duration = Duration::from_secs(20);
/// Each attempt at a TLE takes seconds, so that is shrunk only for as long as the search might take.
const TLE_DURATION: Duration = Duration::from_secs(10);
/// A shrunk TLE must go this far past the time limit, or it would fail only now and then.
const TLE_MARGIN: f64 = 1.5;

pub struct Reduced {
    pub solver: usize,
    /// The index of the run that found it.
    pub index: u64,
    pub verdict: Verdict,
    pub test: Test,
    /// Each solver's outcome on `test`, if it was run on that.
    pub outcomes: Vec<Option<Outcome>>,
    pub attempts: u64,
    pub cut_short: bool,
    pub validated: bool,
    pub guessed: bool,
    pub flaky: bool,
}

impl Fuzzer<'_> {
    /// Validates an input and gets its answer. A drawn input that is sure to be valid can do without
    /// one, and the reference is then asked only if `wants_answer`.
    fn prepare(
        &self,
        worker: &mut Worker,
        input: &[u8],
        reduced: &Reduced,
        wants_answer: bool,
    ) -> Result<Test> {
        let mut test = self.validate(worker, input)?;
        match self.inputs.source(reduced.index) {
            Source::Spec(drawing, _) if drawing.is_sure && !wants_answer => {}
            Source::Spec(drawing, _) => {
                if !drawing.answer(self.judge, worker, &mut test, None)? && !drawing.is_sure {
                    return Err(Error::Helper(HelperFailure::OverLimit, String::new()));
                }
            }
            _ => self.judge.prepare(worker, &mut test)?,
        }
        Ok(test)
    }

    /// The test and the solver's outcome on it, if the input is valid and the solver gets the
    /// same verdict from `judge`.
    pub fn fails_alike(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        input: &[u8],
        reduced: &Reduced,
    ) -> Result<Option<(Test, Outcome)>> {
        let Reduced { solver, verdict, .. } = *reduced;
        let wants_answer = !matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Re);
        let judged = self.prepare(worker, input, reduced, wants_answer).and_then(|mut test| {
            let outcome = match test.answer {
                None if wants_answer => judge.judge_all(worker, &mut test)?.swap_remove(solver),
                _ => judge.judge_one(worker, solver, &mut test, 1)?,
            };
            Ok((is_failure(&outcome) && outcome.verdict == verdict).then_some((test, outcome)))
        });
        if let Err(Error::Helper(..)) = judged { Ok(None) } else { judged }
    }

    fn fails_each_time(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        reduced: &Reduced,
    ) -> Result<bool> {
        for _ in 0..if reduced.verdict == Verdict::Tle { 1 } else { 5 } {
            let again = worker
                .plainly(|worker| self.fails_alike(judge, worker, &reduced.test.input, reduced));
            if Error::unless_interrupted(again.map(|failed| failed.is_none()), false)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The generator's first outputs, if the shrinker has no spec to go by.
    fn examples(&self, worker: &mut Worker) -> Vec<Vec<u8>> {
        let Inputs::Generated(generator, None) = self.inputs else { return Vec::new() };
        let (started, mut examples, mut bytes) = (Instant::now(), Vec::new(), 0);
        for index in 0..MAX_EXAMPLES as u64 {
            let Ok(input) = generator.generate(worker, self.seed, index) else { continue };
            bytes += input.len();
            examples.push(text::clean(&input).into_owned());
            if bytes > MAX_EXAMPLE_BYTES || started.elapsed() > MAX_DURATION / 2 {
                break;
            }
        }
        examples
    }

    /// After Ctrl-C this gives the smallest input so far, so that a finding is never lost.
    /// `duration` is that of the search, if it was given.
    pub fn reduce(
        &self,
        worker: &mut Worker,
        (solver, index): (usize, u64),
        found: &Found,
        duration: Option<Duration>,
    ) -> Result<Reduced> {
        let guessed =
            matches!(self.inputs.source(index), Source::Spec(drawing, _) if !drawing.is_sure);
        let mut reduced = Reduced {
            solver,
            index,
            verdict: found.outcomes[solver].verdict,
            test: found.test.clone(),
            outcomes: found.outcomes.iter().cloned().map(Some).collect(),
            attempts: 0,
            cut_short: false,
            validated: !guessed,
            guessed,
            flaky: false,
        };
        let shrunk = match reduced.verdict {
            Verdict::Tle => self.shrink_tle(worker, &mut reduced, duration.unwrap_or(TLE_DURATION)),
            _ if self.fails_each_time(self.judge, worker, &reduced)? => {
                self.shrink(self.judge, worker, &mut reduced, MAX_DURATION)
            }
            _ => {
                reduced.flaky = true;
                Ok(())
            }
        };
        let confirmed = shrunk.and_then(|()| {
            worker.plainly(|worker| self.confirm(worker, &found.test, &mut reduced))
        });
        Error::unless_interrupted(confirmed, ())?;
        Ok(reduced)
    }

    /// Shrinks under a longer time limit. An input that is too slow only for the real one is left.
    fn shrink_tle(
        &self,
        worker: &mut Worker,
        reduced: &mut Reduced,
        duration: Duration,
    ) -> Result<()> {
        let limits =
            Limits { time: self.judge.limits.time.mul_f64(TLE_MARGIN), ..self.judge.limits };
        let lenient = self.session.assemble(Plan { limits, starts: Starts::Plain, ..self.plan })?;
        let started = Instant::now();
        if self.fails_each_time(&lenient, worker, reduced)? {
            return self.shrink(
                &lenient,
                worker,
                reduced,
                duration.min(MAX_DURATION).saturating_sub(started.elapsed()),
            );
        }
        reduced.flaky = !self.fails_each_time(self.judge, worker, reduced)?;
        Ok(())
    }

    fn shrink(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        reduced: &mut Reduced,
        duration: Duration,
    ) -> Result<()> {
        self.progress.begin("shrinking", None);
        let (built_in, spec) =
            (self.problem.built_in(), self.inputs.described().map(|described| &described.spec));
        let examples = if built_in.is_some() { Vec::new() } else { self.examples(worker) };
        let examples: Vec<&[u8]> = examples.iter().map(Vec::as_slice).collect();
        let guide = Guide { spec, examples: &examples, validated: self.judge.validates_fully };

        let started = Instant::now();
        let in_time = || started.elapsed() < duration;
        let (mut best, mut error) = (None, None);
        let mut fails = |input: &[u8]| {
            self.progress.step();
            let tried = self.fails_alike(judge, worker, input, reduced);
            let failed = tried.map_err(|failed| error = Some(failed)).ok()?;
            Some(failed.map(|failed| best = Some(failed)).is_some())
        };
        let budget = built_in.map_or(MAX_ATTEMPTS, |built_in| built_in.input_count() as u64);
        let (mut attempts, input) =
            (Attempts::new(budget, &mut fails).until(&in_time), &reduced.test.input);
        // Both shrinkers end at the last candidate that failed, which is `best`.
        match built_in {
            Some(built_in) => built_in.shrink(input, &mut |input| attempts.fails(input)),
            None => drop(input::shrink(input, guide, &mut attempts)),
        }
        (reduced.attempts, reduced.cut_short) = (attempts.made, attempts.cut_short);
        if let Some((test, outcome)) = best {
            let is_declared = spec.is_some_and(|spec| !spec.is_guessed());
            (reduced.test, reduced.validated) =
                (test, built_in.is_some() || guide.validated || is_declared);
            reduced.outcomes.fill(None);
            reduced.outcomes[reduced.solver] = Some(outcome);
        }
        error.map_or(Ok(()), Err)
    }

    /// Judges the result afresh, for what to show and to see that it still fails.
    fn confirm(&self, worker: &mut Worker, original: &Test, reduced: &mut Reduced) -> Result<()> {
        if reduced.test.input == original.input {
            return Ok(());
        }
        let mut test = match self.prepare(worker, &reduced.test.input, reduced, true) {
            Err(Error::Helper(..)) => {
                reduced.flaky = true;
                return Ok(());
            }
            prepared => prepared?,
        };
        let outcomes = self.judge.judge_all(worker, &mut test)?;
        let again = &outcomes[reduced.solver];
        reduced.flaky = !is_failure(again) || again.verdict != reduced.verdict;
        if !reduced.flaky {
            (reduced.test, reduced.outcomes) = (test, outcomes.into_iter().map(Some).collect());
            reduced.flaky = reduced.verdict != Verdict::Tle
                && !self.fails_each_time(self.judge, worker, reduced)?;
        }
        Ok(())
    }
}
