//! The search for a failing input: the stored cases first, and then every strategy that applies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::alone::Alone;
use super::coverage::{Coverage, Tracing};
use super::engine::{Budget, Search};
use super::goal::{Aim, FirstFailure, Stop};
use super::harness::Harness;
use super::reference;
use super::setup::Setup;
use super::space::Space;
use super::strategy::{self, Generated, Listed, Stored, Strategy};
use super::tally::Tally;
use crate::exec::interrupt;
use crate::model::{Case, Error, Result, SourceLine};
use crate::problem::{InputFormat, MAX_EXAMPLES};

/// Reads the problem's format again, now that there are these outputs of its generator to learn from.
pub type Relearn<'a> = &'a dyn Fn(&[&[u8]]) -> Result<Option<InputFormat>>;

#[derive(Default)]
pub struct Hunted<'a> {
    pub tally: Tally,
    pub stop: Option<Stop>,
    pub elapsed: Duration,
    /// Every valid input was tried.
    pub is_complete: bool,
    /// What inputs were drawn from, if any were.
    pub space: Option<Space<'a>>,
    coverage: Coverage,
}

impl Hunted<'_> {
    fn of(search: Search, stop: Option<Stop>) -> Self {
        let (elapsed, Search { tally, history, .. }) = (search.elapsed(), search);
        let has_passed = stop.is_none() && tally.doubtful.is_none();
        let is_complete = history.is_complete() && has_passed && tally.runs == history.runs;
        Self { tally, stop, elapsed, is_complete, space: None, coverage: history.coverage }
    }

    /// How many runs were too long to trace to their end.
    pub fn traces_cut_short(&self) -> u64 {
        self.coverage.cut_short
    }

    /// For each solver, the lines that no input was seen to run.
    pub fn lines_not_run(&mut self, harness: &Harness) -> Result<Vec<Vec<SourceLine>>> {
        let Some(tracer) = harness.tracer() else { return Ok(Vec::new()) };
        let worker = &mut tracer.judge.workers.one();
        for test in &self.tally.untraced {
            if self.coverage.has_no_lines_to_name() {
                break;
            }
            self.coverage.add(tracer, &tracer.trace(worker, test, Tracing::Solvers)?, 0);
        }
        let solvers = if self.coverage.has_no_lines_to_name() { 0 } else { tracer.solvers };
        Ok((0..solvers).map(|solver| self.coverage.lines_not_run(tracer, solver)).collect())
    }
}

/// Each list comes smallest first.
pub struct StoredCases {
    pub cases: Vec<Arc<Case>>,
    /// Earlier findings. They are no part of the search, which a seed must repeat whatever has been
    /// saved since, and are tried before it or else after.
    pub saved: Vec<Arc<Case>>,
    pub saved_first: bool,
}

/// After Ctrl-C this gives what it has.
pub fn hunt<'a>(
    harness: &'a Harness<'a>,
    stored: &StoredCases,
    format: Option<&'a InputFormat>,
    relearn: Relearn,
    (aim, budget): (Aim, Budget),
) -> Result<Hunted<'a>> {
    for cases in [&stored.cases, &stored.saved] {
        let doubt = reference::doubt(harness, cases, half_time(budget));
        if let Some(doubt) = Error::unless_interrupted(doubt, None)? {
            let stop = Some(Stop::Fault { cause: doubt.to_string(), input: None });
            return Ok(Hunted { stop, ..Hunted::default() });
        }
    }
    if let (Aim::Failure, Some(format)) = (aim, format) {
        let alone = Alone::new(harness.setup.problem, harness.setup.judge, &format.spec);
        if let Some(alone) = Error::unless_interrupted(alone, None)? {
            harness.alone.get_or_init(|| alone);
        }
    }
    if stored.saved_first {
        let earlier = try_only(harness, &stored.saved)?;
        if earlier.stop.is_some() {
            return Ok(earlier);
        }
    }
    let mut hunted = search(harness, &stored.cases, format, relearn, (aim, budget))?;
    if hunted.stop.is_none() && !stored.saved_first {
        hunted.stop = try_only(harness, &stored.saved)?.stop;
    }
    Ok(hunted)
}

fn half_time(budget: Budget) -> Option<Instant> {
    budget.duration.map(|duration| Instant::now() + duration / 2)
}

fn try_only<'a>(harness: &'a Harness<'a>, cases: &[Arc<Case>]) -> Result<Hunted<'a>> {
    if cases.is_empty() {
        return Ok(Hunted::default());
    }
    let Setup { problem, judge, .. } = harness.setup;
    judge.until_trusted(|is_stale| {
        let mut search = Search::new(harness, None, Budget::default(), is_stale);
        search.tally.stored_cases = cases.len() as u64;
        let stored = Stored { problem, space: None, cases, deadline: None, next: 0 };
        let stop = search.until_failure(vec![Box::new(stored)], None)?;
        Ok(Hunted::of(search, stop))
    })
}

fn search<'a>(
    harness: &'a Harness<'a>,
    cases: &[Arc<Case>],
    format: Option<&'a InputFormat>,
    relearn: Relearn,
    (aim, mut budget): (Aim, Budget),
) -> Result<Hunted<'a>> {
    let Setup { problem, judge, progress, seed, .. } = harness.setup;
    // Stored cases count as runs, but leave half of them to new inputs.
    budget.runs = budget.runs.map(|runs| runs.max(cases.len() as u64 + runs / 2));
    let (deadline, draws) = (half_time(budget), judge.generator.is_none());
    let mut space = format.filter(|_| draws).map(|it| Space::new(&harness.setup, it.clone(), &[]));
    // With a spec or a validator to say what is valid, a generator is helped by other strategies,
    // once its first outputs have passed and shown what they are like.
    let is_helped =
        !draws && problem.helpers.domain.is_none() && (format.is_some() || judge.validates_fully);
    let unhelped = if is_helped { MAX_EXAMPLES as u64 } else { u64::MAX };

    let hunted = judge.until_trusted(|is_stale| -> Result<Hunted> {
        progress.begin("searching", budget.runs.filter(|_| budget.duration.is_none()));
        let mut search = Search::new(harness, format, budget, is_stale);
        (search.tally.stored_cases, search.history.aim) = (cases.len() as u64, Some(aim));
        let drawn_from = space.as_ref().filter(|_| draws);
        let mut first: Vec<Box<dyn Strategy>> =
            vec![Box::new(Stored { problem, space: drawn_from, cases, deadline, next: 0 })];
        match (drawn_from, problem.helpers.domain) {
            (Some(space), _) => first.extend(strategy::of_space(harness, space, aim)),
            (None, Some(all)) if draws => first.push(Box::new(Listed::new(problem, all, seed))),
            (None, _) => first.push(Box::new(Generated(0..unhelped))),
        }
        let mut stop = search.until_failure(first, drawn_from)?;
        if is_helped
            && stop.is_none()
            && !search.is_spent(search.history.runs)
            && !interrupt::is_requested()
        {
            let outputs = search.tally.outputs.clone();
            let outputs: Vec<&[u8]> = outputs.iter().map(Vec::as_slice).collect();
            let learnt = relearn(&outputs)?;
            space = search.uncounted(|| learnt.map(|it| Space::new(&harness.setup, it, &outputs)));
            let mut later: Vec<Box<dyn Strategy>> = vec![Box::new(Generated(unhelped..u64::MAX))];
            later.extend(space.iter().flat_map(|space| strategy::of_space(harness, space, aim)));
            stop = search.until_failure(later, space.as_ref())?;
        }
        Ok(Hunted::of(search, stop))
    })?;
    // An input in doubt that the reference refused may have been valid.
    let is_sure =
        hunted.tally.refused == 0 || space.as_ref().is_none_or(|it| it.validity.is_valid());
    Ok(Hunted { space, is_complete: hunted.is_complete && is_sure, ..hunted })
}

impl<'a> Search<'a> {
    fn until_failure<'s>(
        &mut self,
        strategies: Vec<Box<dyn Strategy + 's>>,
        space: Option<&'s Space<'s>>,
    ) -> Result<Option<Stop>>
    where
        'a: 's,
    {
        let earlier = self.tally.doubtful.take();
        let mut goal = FirstFailure::new(space);
        Error::unless_interrupted(self.run(space, strategies, &mut goal), ())?;
        self.tally.doubtful = earlier.or(goal.doubtful);
        Ok(goal.stop)
    }
}
