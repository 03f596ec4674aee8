//! Shrinks a failure by running programs, and checks that it is a steady one.

use std::time::{Duration, Instant};

use super::candidate::{Assumption, Authority, Candidate, Origin, Validity};
use super::failure::Failure;
use super::harness::{Checks, Harness, Patience};
use super::setup::Setup;
use super::space::validity_of;
use super::trial::{Run, Trial};
use crate::input::{self, Attempts, Guide, InputSpec};
use crate::judge::{Outcome, Plan, Starts, Worker};
use crate::model::{Error, Limits, Result, Test, Verdict, text};
use crate::problem::{InputFormat, MAX_EXAMPLE_BYTES, MAX_EXAMPLES};

const MAX_ATTEMPTS: u64 = 5000;
const MAX_DURATION: Duration = Duration::from_secs(20);
/// Each attempt at a TLE takes seconds, so that is shrunk only for as long as the search might take.
const TLE_DURATION: Duration = Duration::from_secs(10);
/// A shrunk TLE must go this far past the time limit, or it would fail only now and then.
const TLE_MARGIN: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Shrinker<'a> {
    pub harness: &'a Harness<'a>,
    /// What the problem's inputs look like, if anything says.
    pub format: Option<&'a InputFormat>,
    /// Valid inputs to guess a spec from, for one that was not drawn from a spec.
    pub examples: &'a [Vec<u8>],
    /// That of the search, if it was given.
    pub duration: Option<Duration>,
}

pub struct Shrunk {
    pub failure: Failure,
    pub candidate: Candidate,
    /// Each solver's outcome on the candidate, if it was run on that.
    pub outcomes: Vec<Option<Outcome>>,
    pub attempts: u64,
    pub cut_short: bool,
    pub flaky: bool,
    /// The input has several tests, and the solver passes each of them alone.
    pub needs_company: bool,
}

/// Valid inputs for a shrinker to guess a spec from, if the problem has none: the generator's first
/// outputs, or else the samples.
pub fn examples(
    harness: &Harness,
    worker: &mut Worker,
    format: Option<&InputFormat>,
) -> Vec<Vec<u8>> {
    let (setup, started) = (harness.setup, Instant::now());
    let generator = match &setup.judge.generator {
        _ if format.is_some_and(|it| it.file.is_some())
            || setup.problem.helpers.domain.is_some() =>
        {
            return Vec::new();
        }
        Some(generator) => generator,
        None => return setup.problem.samples().iter().map(|it| it.input.clone()).collect(),
    };
    let (mut examples, mut bytes) = (Vec::new(), 0);
    for nth in 0..MAX_EXAMPLES as u64 {
        let Ok(input) = generator.generate(worker, setup.seed, nth) else { continue };
        bytes += input.len();
        examples.push(text::clean(&input).into_owned());
        if bytes > MAX_EXAMPLE_BYTES || started.elapsed() > MAX_DURATION / 2 {
            break;
        }
    }
    examples
}

impl Shrinker<'_> {
    /// After Ctrl-C this gives the smallest input so far, so that a finding is never lost.
    pub fn shrink(&self, worker: &mut Worker, run: &Run, solver: usize) -> Result<Shrunk> {
        let (test, outcomes) = (&run.candidate.test, run.trial.outcomes());
        let failure = Failure::of(self.harness, worker, solver, test, &outcomes[solver]);
        let mut shrunk = Shrunk {
            failure: Error::unless_interrupted(
                failure,
                Failure::unlocated(solver, &outcomes[solver]),
            )?,
            candidate: run.candidate.clone(),
            outcomes: outcomes.iter().cloned().map(Some).collect(),
            attempts: 0,
            cut_short: false,
            flaky: false,
            needs_company: false,
        };
        let done = self.shrink_if_steady(worker, &mut shrunk).and_then(|()| {
            if shrunk.candidate.test.input != test.input {
                worker.plainly(|worker| self.confirm(worker, &mut shrunk))?;
            }
            shrunk.needs_company = self.passes_each_test_alone(worker, &shrunk)?;
            Ok(())
        });
        Error::unless_interrupted(done, ()).map(|()| shrunk)
    }

    /// Whether the solver has the same bug on another valid input.
    pub fn fails_on(&self, worker: &mut Worker, shrunk: &Shrunk, input: &[u8]) -> Result<bool> {
        let Some(candidate) = self.variant(&shrunk.candidate, input) else { return Ok(false) };
        Ok(self.fails_alike(worker, candidate, &shrunk.failure)?.is_some())
    }

    /// The declared spec, or the guessed one that the input was drawn from. A guess that includes a
    /// given input says nothing of how much smaller that may be.
    pub(super) fn spec_for(&self, candidate: &Candidate) -> Option<&InputSpec> {
        let format = self.format.filter(|format| format.file.is_some() || !candidate.is_given());
        format.map(|format| &format.spec)
    }

    /// An input that was made from `from`. `None` if a built-in problem does not allow it.
    pub(super) fn variant(&self, from: &Candidate, input: &[u8]) -> Option<Candidate> {
        let setup = &self.harness.setup;
        let test = setup.problem.test_of("", input.to_vec()).ok()?;
        let kept = self.format.filter(|it| from.is_given() && it.spec.validate(input).is_ok());
        let declared = kept.map(|format| validity_of(setup, format));
        let validity = match declared.filter(|validity| !validity.is_guessed()) {
            _ if !from.is_given() || setup.problem.helpers.oracle.is_some() => {
                from.validity.clone()
            }
            _ if setup.judge.validates_fully => Validity::Valid(Authority::Validator),
            Some(declared) => declared,
            None => Validity::Assumed([Assumption::Resemblance].into()),
        };
        let test = Test { options: from.test.options.clone(), ..test };
        Some(Candidate { test, document: None, validity, origin: Origin::Shrunk })
    }

    /// The candidate and the solver's outcome on it, if the input is valid and shows the same bug.
    fn fails_alike(
        &self,
        worker: &mut Worker,
        mut candidate: Candidate,
        failure: &Failure,
    ) -> Result<Option<(Candidate, Outcome)>> {
        let needs_no_answer = matches!(failure.verdict, Verdict::Tle | Verdict::Mle | Verdict::Re);
        let is_drawn_valid = candidate.validity.is_valid() && !candidate.is_given();
        let patience = match candidate.origin {
            _ if failure.needs_sanitizers() || (needs_no_answer && is_drawn_valid) => {
                Patience::None
            }
            Origin::Stored(_) | Origin::Generator(_) | Origin::Listed => Patience::Full,
            _ => Patience::Long,
        };
        let has_answer =
            candidate.test.answer.is_some() || self.harness.setup.judge.reference.is_some();
        let is_among_peers =
            failure.verdict == Verdict::Unchecked || !(has_answer || needs_no_answer);
        let only = (!is_among_peers).then_some(failure.solver);
        let checks =
            Checks { sanitize: failure.needs_sanitizers(), only, ..Checks::of_all(patience) };
        let Trial::Failed(mut outcomes) = self.harness.attempt(worker, &mut candidate, checks)?
        else {
            return Ok(None);
        };
        let outcome = outcomes.swap_remove(if is_among_peers { failure.solver } else { 0 });
        let is_alike = failure.is_like(self.harness, worker, &candidate.test, &outcome)?;
        Ok(is_alike.then_some((candidate, outcome)))
    }

    /// The candidate as it was before the reference answered it, so that a reference that is not
    /// steady shows too.
    fn unanswered(&self, candidate: &Candidate) -> Candidate {
        let mut fresh = candidate.clone();
        let is_stored = matches!(&candidate.origin, Origin::Stored(case) if case.answer.is_some());
        if !is_stored && self.harness.setup.problem.helpers.oracle.is_none() {
            (fresh.test.answer, fresh.test.answer_is_served) = (None, false);
        }
        fresh
    }

    fn fails_each_time(&self, worker: &mut Worker, shrunk: &Shrunk) -> Result<bool> {
        for _ in 0..if shrunk.failure.verdict == Verdict::Tle { 1 } else { 5 } {
            let candidate = self.unanswered(&shrunk.candidate);
            if worker
                .plainly(|worker| self.fails_alike(worker, candidate, &shrunk.failure))?
                .is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn shrink_if_steady(&self, worker: &mut Worker, shrunk: &mut Shrunk) -> Result<()> {
        if shrunk.failure.verdict == Verdict::Tle {
            return self.shrink_tle(worker, shrunk);
        }
        shrunk.flaky = !self.fails_each_time(worker, shrunk)?;
        if shrunk.flaky { Ok(()) } else { self.reduce(worker, shrunk, MAX_DURATION) }
    }

    /// Shrinks under a longer time limit. An input that is too slow only for the real one is left.
    fn shrink_tle(&self, worker: &mut Worker, shrunk: &mut Shrunk) -> Result<()> {
        let setup = self.harness.setup;
        let limits =
            Limits { time: setup.judge.limits.time.mul_f64(TLE_MARGIN), ..setup.judge.limits };
        let judge =
            setup.assembler.assemble(Plan { limits, starts: Starts::Plain, ..setup.plan })?;
        let harness = Harness::new(Setup { judge: &judge, ..setup });
        let (lenient, started) = (Shrinker { harness: &harness, ..*self }, Instant::now());
        if lenient.fails_each_time(worker, shrunk)? {
            let duration = self.duration.unwrap_or(TLE_DURATION).min(MAX_DURATION);
            return lenient.reduce(worker, shrunk, duration.saturating_sub(started.elapsed()));
        }
        shrunk.flaky = !self.fails_each_time(worker, shrunk)?;
        Ok(())
    }

    fn reduce(&self, worker: &mut Worker, shrunk: &mut Shrunk, duration: Duration) -> Result<()> {
        let Setup { problem, judge, progress, .. } = self.harness.setup;
        let (original, failure) = (&shrunk.candidate, &shrunk.failure);
        // With no reference, a stored answer says nothing of any other input.
        if failure.verdict == Verdict::Wa
            && original.test.answer.is_some()
            && !self.can_answer()
            && !self.harness.is_own_answer(original)
        {
            return Ok(());
        }
        progress.begin("shrinking", None);
        let examples: Vec<&[u8]> = self.examples.iter().map(Vec::as_slice).collect();
        let guide = Guide {
            spec: self.spec_for(original),
            examples: &examples,
            validated: judge.validates_fully,
        };
        let started = Instant::now();
        let in_time = || started.elapsed() < duration;
        let (mut best, mut error) = (None, None);
        let mut fails = |input: &[u8]| {
            progress.step();
            let Some(candidate) = self.variant(original, input) else { return Some(false) };
            let tried = self.fails_alike(worker, candidate, failure);
            let failed = tried.map_err(|failed| error = Some(failed)).ok()?;
            Some(failed.map(|failed| best = Some(failed)).is_some())
        };
        let budget = problem.helpers.domain.map_or(MAX_ATTEMPTS, |it| it.input_count() as u64);
        let (mut attempts, input) =
            (Attempts::new(budget, &mut fails).until(&in_time), &original.test.input);
        // Both shrinkers end at the last candidate that failed, which is `best`.
        match problem.helpers.domain {
            Some(domain) => domain.shrink(input, &mut |input| attempts.fails(input)),
            None => drop(input::shrink(input, guide, &mut attempts)),
        }
        (shrunk.attempts, shrunk.cut_short) = (attempts.made, attempts.cut_short);
        if let Some((candidate, outcome)) = best {
            shrunk.candidate = candidate;
            shrunk.outcomes.fill(None);
            shrunk.outcomes[shrunk.failure.solver] = Some(outcome);
        }
        error.map_or(Ok(()), Err)
    }

    fn can_answer(&self) -> bool {
        self.harness.setup.judge.can_answer
    }

    /// Judges the result afresh with every solver, for what to show and to see that it still fails.
    fn confirm(&self, worker: &mut Worker, shrunk: &mut Shrunk) -> Result<()> {
        let (failure, mut candidate) = (&shrunk.failure, self.unanswered(&shrunk.candidate));
        let sanitize = failure.needs_sanitizers();
        let patience = if sanitize { Patience::None } else { Patience::Long };
        let checks = Checks { sanitize, ..Checks::of_all(patience) };
        let trial = self.harness.attempt(worker, &mut candidate, checks)?;
        shrunk.flaky = match trial.outcomes().get(failure.solver) {
            Some(again) => !failure.is_like(self.harness, worker, &candidate.test, again)?,
            None => true,
        };
        if !shrunk.flaky {
            let is_slow = failure.verdict == Verdict::Tle;
            shrunk.candidate = candidate;
            shrunk.outcomes = trial.outcomes().iter().cloned().map(Some).collect();
            shrunk.flaky = !is_slow && !self.fails_each_time(worker, shrunk)?;
        }
        Ok(())
    }
}
