//! A check that needs no reference: a test must get the same answer alone as after other tests.
//!
//! That holds for a right program only if the input really is separate tests with one right answer
//! each. So the spec must call them tests, outputs must be compared and not left to a checker, and
//! the stored cases must bear it out.

use crate::check::headings::renumbered;
use crate::input::InputSpec;
use crate::judge::{Judge, Outcome, Worker};
use crate::model::{Result, Test, Verdict};
use crate::problem::Problem;

/// Each test is a run of its own, so inputs with more are not checked.
const MAX_TESTS: usize = 12;

pub struct Alone(InputSpec);

impl Alone {
    /// `None` if the check does not apply, or could be false for a right program.
    pub fn new(problem: &Problem, judge: &Judge, spec: &InputSpec) -> Result<Option<Self>> {
        let is_compared = judge.checking.comparison().is_some() && judge.needs_checker.is_none();
        let has_oracle =
            judge.reference.is_some() || judge.solvers.len() != 1 || judge.is_interactive();
        if has_oracle || !is_compared || !spec.names_its_tests() {
            return Ok(None);
        }
        let (alone, worker) = (Self(spec.clone()), &mut judge.workers.one());
        for sample in problem.samples() {
            if let Some(joined) = alone.outputs(judge, worker, sample)?
                && judge.judge_output(worker, sample, &joined)?.verdict == Verdict::Wa
            {
                return Ok(None);
            }
        }
        Ok(Some(alone))
    }

    /// What the solver prints for each of the input's tests alone, one after another.
    fn outputs(&self, judge: &Judge, worker: &mut Worker, whole: &Test) -> Result<Option<Vec<u8>>> {
        let Some(inputs) = self.0.split_tests(&whole.input, MAX_TESTS) else { return Ok(None) };
        let mut joined = Vec::new();
        for (number, input) in (1..).zip(inputs) {
            let mut test = Test { input, options: whole.options.clone(), ..Test::default() };
            let outcome = judge.judge_one(worker, 0, &mut test, 1)?;
            if outcome.verdict != Verdict::Unchecked {
                return Ok(None);
            }
            joined.extend(renumbered(outcome.stdout(&test).trim_ascii_end(), number));
        }
        Ok(Some(joined))
    }

    /// The solver's wrong outcome, if `passed` is not what it prints for the tests alone. That then
    /// becomes the test's answer.
    pub fn check(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        test: &mut Test,
        passed: &Outcome,
    ) -> Result<Option<Outcome>> {
        let Some(joined) = self.outputs(judge, worker, test)? else { return Ok(None) };
        let mut answered = Test { answer: Some(joined), ..test.clone() };
        if judge.judge_output(worker, &answered, passed.stdout(test))?.verdict != Verdict::Wa {
            return Ok(None);
        }
        // A program that draws random numbers may differ from itself, and be right each time.
        let (joined, again) = worker.plainly(|worker| -> Result<_> {
            Ok((self.outputs(judge, worker, test)?, judge.judge_one(worker, 0, &mut answered, 1)?))
        })?;
        let is_steady = joined == answered.answer && again.stdout(&answered) == passed.stdout(test);
        if !is_steady || again.verdict != Verdict::Wa {
            return Ok(None);
        }
        *test = answered;
        Ok(Some(again))
    }
}
