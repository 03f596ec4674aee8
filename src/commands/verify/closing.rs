//! From the edits that some new input catches, to a few small inputs that the tests lack.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::doubts::Doubter;
use super::trials::Trials;
use crate::diagnose::confirm;
use crate::files;
use crate::input::{self, Attempts, Guide};
use crate::judge::{Flow, Judge, Outcome, Worker};
use crate::model::report::{Strength, VerifyReport, Weakness};
use crate::model::{
    Cap, Case, Error, FuzzNote, Hasher, Result, Test, Verdict, VerifyNote, text, units,
};
use crate::problem::sort_by_size;
use crate::search::{Candidate, Origin, is_failure};

const MAX_WEAKNESSES: usize = 8;
/// So many edits are looked at however late it is, or a short search would never show anything.
const ALWAYS_TRIED: usize = 3;
const MAX_SHRINKING: Duration = Duration::from_millis(1500);
const MAX_ATTEMPTS: u64 = 1000;
/// An ordinary build must fail so many times out of as many.
const CONFIRMING_RUNS: usize = 2;

/// An edit that passes the small tests, and a new input on which it fails.
pub(super) struct Told<'a> {
    pub edit: usize,
    pub candidate: &'a Candidate,
}

pub(super) struct Closer<'a> {
    trials: &'a Trials<'a>,
    doubter: Doubter<'a>,
    /// The tests that edits have not met, the last to catch one first.
    large: Vec<Arc<Case>>,
    /// The weaknesses' inputs.
    chosen: Vec<Chosen>,
}

struct Chosen {
    test: Test,
    cap: Cap,
    is_valid: bool,
}

/// What an ordinary build of an edit shows.
enum Confirmed {
    Weakness,
    /// A test catches it after all.
    Caught,
    /// It does not fail on the new input, or the original does too.
    Nothing,
}

impl<'a> Closer<'a> {
    pub fn new(trials: &'a Trials<'a>, doubter: Doubter<'a>) -> Self {
        let searches = trials.searches;
        let mut large = searches.session.problem.cases.clone();
        large.retain(|case| searches.small_cases.iter().all(|small| small.name != case.name));
        sort_by_size(&mut large);
        Self { trials, doubter, large, chosen: Vec::new() }
    }

    pub fn close(
        mut self,
        told: &[Told],
        strength: &mut Strength,
        report: &mut VerifyReport,
    ) -> Result<()> {
        let (clock, mut left, mut unsteady) = (&self.trials.searches.clock, 0_usize, 0_usize);
        let worker = &mut self.trials.judge.workers.one();
        clock.start("confirming weaknesses", 15);
        for (place, told) in told.iter().enumerate() {
            if self.is_closed(worker, told)? {
                strength.newly_caught += 1;
            } else if self.chosen.len() == MAX_WEAKNESSES
                || (place >= ALWAYS_TRIED && clock.is_late(false))
            {
                left += 1;
            } else if self.is_caught(told.edit)? {
                strength.caught += 1;
            } else {
                match self.add_weakness(worker, told, report)? {
                    Confirmed::Weakness => strength.newly_caught += 1,
                    Confirmed::Caught => strength.caught += 1,
                    Confirmed::Nothing => unsteady += 1,
                }
            }
        }
        let doubtful = report.weaknesses.iter().filter(|it| !it.validated).count();
        report.head.add_notes((doubtful > 0).then_some(VerifyNote::DoubtfulWeaknesses(doubtful)));
        for (count, why) in [
            (left, "that some new input catches, which the large tests may catch too"),
            (unsteady, "whose verdicts an ordinary build did not repeat"),
        ] {
            report
                .not_reached
                .extend((count > 0).then(|| format!("{} {why}", units::counted(count, "edit"))));
        }
        Ok(())
    }

    /// Whether a weakness's input catches the edit. One in doubt does not stand in for a valid one.
    fn is_closed(&self, worker: &mut Worker, told: &Told) -> Result<bool> {
        let mut is_closed_in_doubt = false;
        for Chosen { test, cap, is_valid } in &self.chosen {
            if self.trials.mutants.verdict(worker, told.edit, test, *cap)?.is_failure() {
                if *is_valid {
                    return Ok(true);
                }
                is_closed_in_doubt = true;
            }
        }
        let Candidate { test, validity, .. } = told.candidate;
        Ok(is_closed_in_doubt && !self.doubter.assumed(worker, test, validity)?.is_empty())
    }

    /// The place of a case that is not passed.
    fn miss_among(
        &self,
        cases: &[Arc<Case>],
        passes: impl Fn(&mut Worker, &mut Test) -> Result<bool> + Sync,
    ) -> Result<Option<usize>> {
        let problem = &self.trials.searches.session.problem;
        let missed = self.trials.judge.workers.map(cases.len(), |worker, index| {
            let is_missed = !passes(worker, &mut problem.load(&cases[index])?.test)?;
            Ok((is_missed, Flow::stop_if(is_missed)))
        })?;
        Ok(missed.into_iter().position(|is_missed| is_missed))
    }

    fn is_caught(&mut self, edit: usize) -> Result<bool> {
        let Trials { mutants, judge, .. } = *self.trials;
        let cap = Cap { work: u64::MAX >> 1, time: judge.limits.time };
        let miss = self.miss_among(&self.large, |worker, it| {
            Ok(mutants.verdict(worker, edit, it, cap)? == Verdict::Ac)
        })?;
        Ok(miss.map(|place| self.large[..=place].rotate_right(1)).is_some())
    }

    /// The input with its answer, if the validators take it and the reference answers it.
    fn answered(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Test>> {
        let Trials { searches, judge, .. } = *self.trials;
        let mut test = searches.session.problem.test_of("", input.to_vec())?;
        let validated = judge.validate(worker, &mut test);
        match validated
            .and_then(|()| judge.answer_within(worker, &mut test, Some(judge.limits.time)))
        {
            Err(Error::Helper(..)) => Ok(None),
            done => done.map(|()| Some(test)),
        }
    }

    fn fails_on(&self, worker: &mut Worker, edit: usize, input: &[u8]) -> Result<bool> {
        let Some(test) = self.answered(worker, input)? else { return Ok(false) };
        let Some(cap) = self.trials.cap(worker, &test)? else { return Ok(false) };
        Ok(self.trials.mutants.verdict(worker, edit, &test, cap)?.is_failure())
    }

    /// A smaller input that is as surely valid.
    fn shrunk(&self, worker: &mut Worker, told: &Told) -> Vec<u8> {
        let (input, validated) = (&told.candidate.test.input, self.trials.judge.validates_fully);
        let spec = self.trials.searches.format.as_ref().map(|format| &format.spec);
        let kept = spec.filter(|spec| spec.validate(input).is_ok());
        let is_generated = matches!(told.candidate.origin, Origin::Generator(_));
        if is_generated && !validated {
            return input.clone();
        }
        let started = Instant::now();
        let in_time = || started.elapsed() < MAX_SHRINKING;
        // A validator may be laxer than the statement.
        let mut fails = |smaller: &[u8]| match kept.map(|spec| spec.validate(smaller)) {
            Some(Err(_)) => Some(false),
            _ => self.fails_on(worker, told.edit, smaller).ok(),
        };
        let attempts = &mut Attempts::new(MAX_ATTEMPTS, &mut fails).until(&in_time);
        input::shrink(input, Guide { spec, examples: &[], validated }, attempts)
    }

    /// The test and the edit's outcome on it, if plain starts of ordinary builds show it to be wrong.
    fn failure(
        &self,
        worker: &mut Worker,
        edited: &Judge,
        input: &[u8],
    ) -> Result<Option<(Test, Outcome)>> {
        let (Some(mut test), mut last) = (self.answered(worker, input)?, None) else {
            return Ok(None);
        };
        for _ in 0..CONFIRMING_RUNS {
            let outcome = edited.judge_one(worker, 0, &mut test, 1)?;
            if !is_failure(&outcome)
                || self.trials.judge.judge_one(worker, 0, &mut test, 1)?.verdict != Verdict::Ac
            {
                return Ok(None);
            }
            // Each timeout takes seconds.
            if last.insert(outcome).verdict == Verdict::Tle {
                break;
            }
        }
        Ok(last.map(|outcome| (test, outcome)))
    }

    /// The shrunk input, unless it is only on that one that an accepted solution fails.
    fn input_to_show(&self, worker: &mut Worker, told: &Told) -> Result<Vec<u8>> {
        let (found, shrunk) = (&told.candidate.test, self.shrunk(worker, told));
        let is_spoilt = match self.answered(worker, &shrunk)? {
            Some(test) if self.doubter.dissent(worker, &test)?.is_none() => false,
            _ => self.doubter.dissent(worker, found)?.is_none(),
        };
        Ok(if is_spoilt { found.input.clone() } else { shrunk })
    }

    /// Whether the edit does as well as the original on every test. Where a checker gives points,
    /// a test that gives it other points has told the two apart.
    fn passes_every_test(&self, edited: &Judge) -> Result<bool> {
        let Trials { searches, judge, .. } = *self.trials;
        let miss = self.miss_among(&searches.session.problem.cases, |worker, test| {
            let Outcome { verdict, credit, .. } = edited.judge_one(worker, 0, test, 1)?;
            Ok(verdict == Verdict::Ac
                && (credit.is_none() || credit == judge.judge_one(worker, 0, test, 1)?.credit))
        })?;
        Ok(miss.is_none())
    }

    /// Adds one if an ordinary build of the edit passes every test and fails on the input.
    fn add_weakness(
        &mut self,
        worker: &mut Worker,
        told: &Told,
        report: &mut VerifyReport,
    ) -> Result<Confirmed> {
        let Trials { searches, subject, mutants, .. } = *self.trials;
        let (edit, input) = (&mutants.edits[told.edit], self.input_to_show(worker, told)?);
        let edited = searches.clock.uncounted(|| confirm(subject, [edit].into_iter()))?;
        let Some((test, outcome)) = worker.plainly(|it| self.failure(it, &edited, &input))? else {
            return Ok(Confirmed::Nothing);
        };
        if !self.passes_every_test(&edited)? {
            return Ok(Confirmed::Caught);
        }
        let (source, changed) = edit.before_and_after(&subject.tree);
        let assumed = self.doubter.assumed(worker, &test, &told.candidate.validity)?;
        let (saved, is_valid) = (self.save(&test), assumed.is_empty());
        let unsaved = saved.as_ref().err().map(|error| FuzzNote::NotSaved(error.to_string()));
        report.head.add_notes(unsaved);
        report.weaknesses.push(Weakness {
            file: text::escape(files::near(&subject.file)),
            line: edit.line,
            source: text::escape(source.trim_end()),
            edit: text::escape(changed),
            verdict: outcome.verdict,
            detail: outcome.detail,
            input_file: saved.unwrap_or_default(),
            input: text::excerpt(&test.input),
            validated: is_valid,
            assumed,
        });
        let cap = self.trials.cap(worker, &test)?;
        self.chosen.extend(cap.map(|cap| Chosen { test, cap, is_valid }));
        Ok(Confirmed::Weakness)
    }

    fn save(&self, test: &Test) -> Result<String> {
        let answer = test.answer.as_deref().unwrap_or_default();
        let hash = Hasher::default().add(&test.input).add(answer).value();
        let path = self.trials.searches.folder.join(format!("weak-{:012x}.in", hash >> 80));
        files::create(&path.with_extension("ans"), answer)?;
        files::create(&path, &test.input).map(|_| files::shown(&path))
    }
}
