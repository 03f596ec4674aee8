//! Whether the tests catch small edits of an accepted solution (mutation testing).
//!
//! Most edits fail a small test. Most of the rest change nothing, so they meet new inputs before
//! the large tests, which are slow. Those that a new input tells from the original go to `closing`.

use std::time::Duration;

use super::clock::GRACE;
use super::closing::{Closer, Told};
use super::doubts::Doubter;
use super::searches::{ROLES, Searches};
use super::trials::Trials;
use crate::diagnose::{Mutants, Subject, grammar_of};
use crate::judge::{Flow, Worker};
use crate::model::report::{Strength, VerifyReport};
use crate::model::{Cap, Order, Result, Test, Verdict, units};
use crate::search::{self, Budget, Candidate, Harness, Space};
use crate::source::{self, Edit, Kind};

/// The slips of a token or two. Other kinds mostly add code that does no harm.
const KINDS: [Kind; 11] = [
    Kind::Boundary,
    Kind::Comparison,
    Kind::Operator,
    Kind::OffByOne,
    Kind::LoopRange,
    Kind::Constant,
    Kind::Name,
    Kind::Counterpart,
    Kind::Surplus,
    Kind::Negation,
    Kind::Removal,
];
const MAX_EDITS: usize = 200;
const MAX_RUNS: u64 = 2000;
/// Fewer edits or new inputs than this show little.
const FEW: usize = 64;
/// Edits meet the new inputs in batches of this many, so that all get equally far.
const BATCH: usize = 16;
/// An input that is longer waits until the shorter ones have been tried.
const SHORT_BYTES: usize = 4 << 10;
/// Added to the time after which an edit is cut short, since a quick run's time is mostly noise.
const SLACK: Duration = Duration::from_millis(40);

pub(super) fn check(searches: &Searches, report: &mut VerifyReport) -> Result<()> {
    let mut cause = "no accepted solution is in C, C++, Python, Java or Rust";
    for entries in searches.accepted.chunks(1) {
        let judge = searches.judge(entries, &ROLES)?;
        if judge.is_interactive() {
            cause = "edits can't be run in a dialogue";
            break;
        } else if judge.reference.is_none() {
            cause = "nothing answers new inputs; give --reference";
            break;
        }
        let setup = searches.setup(&judge, entries);
        let program = judge.programs().find(|it| grammar_of(&judge, it).is_some());
        let Some(subject) = program.and_then(|it| Subject::new(setup, it)) else { continue };
        cause = "no edit of an accepted solution could be built and run";
        let edits = edits_of(&subject);
        let Some(mutants) = Mutants::together(&subject, &edits, &|| true)? else { continue };
        let trials = Trials { searches, judge: &judge, subject: &subject, mutants: &mutants };
        if trials.run(&Harness::new(setup), report)? {
            return Ok(());
        }
    }
    report.not_reached.push(format!("the strength of the tests: {cause}"));
    Ok(())
}

/// The likeliest edits of one line each.
fn edits_of(subject: &Subject) -> Vec<Edit> {
    let is_small = |edit: &Edit| {
        let (before, after) = edit.before_and_after(&subject.tree);
        KINDS.contains(&edit.kind) && !before.trim_end().contains('\n') && !after.contains('\n')
    };
    let all = source::edits(&subject.tree, &[], &|_| true);
    all.into_iter().filter(is_small).take(MAX_EDITS).collect()
}

impl Trials<'_> {
    /// False if no edit could be run.
    fn run(&self, harness: &Harness, report: &mut VerifyReport) -> Result<bool> {
        let mut strength =
            Strength { solver: self.judge.solvers[0].name.clone(), ..Strength::default() };
        let Some(survivors) = self.pass_small_tests(&mut strength, report)? else {
            return Ok(false);
        };
        let inputs = if survivors.is_empty() { Vec::new() } else { self.new_inputs(harness)? };
        let told = self.tell_apart(survivors, &inputs, &mut strength)?;
        if strength.never_failed > 0 && strength.inputs == 0 {
            let cause = "the strength of the tests: no new valid input was found and answered";
            report.not_reached.push(cause.into());
        } else if strength.never_failed > 0 && strength.inputs < inputs.len() {
            let left = units::counted(inputs.len() - strength.inputs, "new input");
            report.not_reached.push(format!("{left} that edits did not meet, for time"));
        }
        let accepted = self.searches.judge(&self.searches.accepted, &ROLES)?;
        let (format, takes_junk) = (self.searches.format.as_ref(), report.validity.takes_junk);
        let doubter = Doubter { format, takes_junk, accepted: &accepted };
        let closed = Closer::new(self, doubter).close(&told, &mut strength, report);
        report.strength = Some(strength);
        closed.map(|()| true)
    }

    /// Where to cut an edit short on a test. `None` unless the unedited solution passes it.
    pub fn cap(&self, worker: &mut Worker, test: &Test) -> Result<Option<Cap>> {
        let (verdict, cap) = self.mutants.baseline(worker, test, self.judge.limits.time)?;
        Ok((verdict == Verdict::Ac).then_some(Cap { time: cap.time + SLACK, ..cap }))
    }

    /// What `work` makes of each index, for as many of the first as there is time for. The first
    /// `least` get some grace.
    fn in_time<T: Send>(
        &self,
        (count, least): (usize, usize),
        work: impl Fn(&mut Worker, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.judge.workers.map(count, |worker, index| {
            Ok((work(worker, index)?, Flow::stop_if(self.searches.clock.is_late(index < least))))
        })
    }

    /// The first of the tests that an edit does not pass, and its verdict there.
    fn first_miss(
        &self,
        worker: &mut Worker,
        edit: usize,
        tests: &[(&Test, Option<Cap>)],
    ) -> Result<Option<(usize, Verdict)>> {
        for (index, &(test, cap)) in tests.iter().enumerate() {
            let Some(cap) = cap else { continue };
            let verdict = self.mutants.verdict(worker, edit, test, cap)?;
            if verdict.is_failure() {
                return Ok(Some((index, verdict)));
            }
        }
        Ok(None)
    }

    fn with_caps<'t>(
        &self,
        tests: impl Iterator<Item = &'t Test>,
    ) -> Result<Vec<(&'t Test, Option<Cap>)>> {
        let worker = &mut self.judge.workers.one();
        tests.map(|test| Ok((test, self.cap(worker, test)?))).collect()
    }

    /// The edits that pass them. `None` if no edit could be run.
    fn pass_small_tests(
        &self,
        strength: &mut Strength,
        report: &mut VerifyReport,
    ) -> Result<Option<Vec<usize>>> {
        let (problem, all) = (&self.searches.session.problem, self.mutants.edits.len());
        // Unlike tests come first, since one of them stops most edits.
        let (mut cases, examples) = (self.searches.small_cases.clone(), self.searches.examples());
        cases.order_by_key(|case| examples.iter().all(|example| example.name != case.name));
        let loaded = cases.iter().map(|case| Ok(problem.load(case)?.test));
        let loaded = loaded.collect::<Result<Vec<Test>>>()?;
        let tests = self.with_caps(loaded.iter())?;
        if !tests.is_empty() && tests.iter().all(|(_, cap)| cap.is_none()) {
            return Ok(None);
        }
        self.searches.clock.start("trying edits on the tests", 15);
        let misses =
            self.in_time((all, FEW), |worker, edit| self.first_miss(worker, edit, &tests))?;
        let survivors = Vec::from_iter((0..misses.len()).filter(|&edit| misses[edit].is_none()));
        strength.caught = misses.iter().flatten().filter(|(_, it)| *it != Verdict::Ce).count();
        strength.edits = strength.caught + survivors.len();
        if misses.len() < all {
            let left = units::counted(all - misses.len(), "edit");
            report.not_reached.push(format!("{left} of {}, for time", strength.solver));
        }
        Ok((strength.edits > 0).then_some(survivors))
    }

    /// Valid inputs with their answers: those known to be valid first, and the short ones first.
    fn new_inputs(&self, harness: &Harness) -> Result<Vec<Candidate>> {
        let searches = self.searches;
        let examples = searches.examples();
        let space = searches.format.clone().map(|it| Space::new(&harness.setup, it, &[]));
        let duration = searches.clock.start("making inputs", 15);
        let budget = Budget { runs: Some(MAX_RUNS), duration: Some(duration + GRACE) };
        let mut inputs =
            search::collect(harness, space.as_ref(), &examples, budget, (FEW, duration))?;
        inputs.order_by_key(|it| (!it.validity.is_valid(), it.test.input.len().max(SHORT_BYTES)));
        Ok(inputs)
    }

    /// The edits that fail on some input, the likeliest first.
    fn tell_apart<'c>(
        &self,
        mut survivors: Vec<usize>,
        inputs: &'c [Candidate],
        strength: &mut Strength,
    ) -> Result<Vec<Told<'c>>> {
        let (clock, mut told) = (&self.searches.clock, Vec::new());
        clock.start("trying edits on new inputs", 25);
        let is_short = |it: &Candidate| it.test.input.len() <= SHORT_BYTES;
        let batches = inputs.chunk_by(|a, b| is_short(a) && is_short(b));
        for batch in batches.flat_map(|run| run.chunks(BATCH)) {
            let is_early = strength.inputs < FEW;
            if survivors.is_empty() || clock.is_late(is_early) {
                break;
            }
            let tests = self.with_caps(batch.iter().map(|it| &it.test))?;
            let miss =
                |worker: &mut Worker, at: usize| self.first_miss(worker, survivors[at], &tests);
            let misses =
                self.in_time((survivors.len(), if is_early { usize::MAX } else { 0 }), miss)?;
            strength.inputs += if misses.len() == survivors.len() { batch.len() } else { 0 };
            let mut misses = misses.into_iter();
            survivors.retain(|&edit| {
                let miss = misses.next().flatten();
                told.extend(miss.map(|(at, _)| Told { edit, candidate: &batch[at] }));
                miss.is_none()
            });
        }
        strength.never_failed = survivors.len();
        told.order_by_key(|it| (!it.candidate.validity.is_valid(), it.edit));
        Ok(told)
    }
}
