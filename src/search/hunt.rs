//! The search for a failing input: the stored cases first, and then every strategy that applies.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::engine::{Budget, Search};
use super::goal::{FirstFailure, Stop};
use super::harness::{Harness, Setup};
use super::reference;
use super::space::Space;
use super::strategy::{Drawn, Generated, Listed, Stored, Strategy};
use super::tally::Tally;
use crate::model::{Case, Error, Result};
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
    budget: Budget,
) -> Result<Hunted<'a>> {
    for cases in [&stored.cases, &stored.saved] {
        let doubt = reference::doubt(harness, cases, half_time(budget));
        if let Some(doubt) = Error::unless_interrupted(doubt, None)? {
            let stop = Some(Stop::Fault { cause: doubt.to_string(), input: None });
            return Ok(Hunted { stop, ..Hunted::default() });
        }
    }
    if stored.saved_first {
        let earlier = try_only(harness, &stored.saved)?;
        if earlier.stop.is_some() {
            return Ok(earlier);
        }
    }
    let mut hunted = search(harness, &stored.cases, format, relearn, budget)?;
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
        let (stored, mut goal) =
            (Stored { problem, cases, deadline: None, next: 0 }, FirstFailure::default());
        Error::unless_interrupted(search.run(vec![Box::new(stored)], &mut goal), ())?;
        Ok(Hunted {
            elapsed: search.elapsed(),
            tally: search.tally,
            stop: goal.stop,
            ..Hunted::default()
        })
    })
}

fn search<'a>(
    harness: &'a Harness<'a>,
    stored: &[Arc<Case>],
    format: Option<&'a InputFormat>,
    relearn: Relearn,
    mut budget: Budget,
) -> Result<Hunted<'a>> {
    let setup = harness.setup;
    // Stored cases count as runs, but leave half of them to new inputs.
    let runs = budget.runs.map(|runs| runs.max(stored.len() as u64 + runs / 2));
    let deadline = half_time(budget);
    budget.runs = runs;
    let draws = setup.judge.generator.is_none();
    let mut space = format.filter(|_| draws).map(|format| Space::new(&setup, format.clone(), &[]));
    let is_helped = !draws
        && setup.problem.built_in().is_none()
        && (format.is_some() || setup.judge.validates_fully);

    let hunted = setup.judge.until_trusted(|is_stale| -> Result<Hunted> {
        setup.progress.begin("searching", budget.runs.filter(|_| budget.duration.is_none()));
        let mut search = Search::new(harness, format, budget, is_stale);
        search.tally.stored_cases = stored.len() as u64;
        let mut goal = FirstFailure::default();
        let mut first: Vec<Box<dyn Strategy>> =
            vec![Box::new(Stored { problem: setup.problem, cases: stored, deadline, next: 0 })];
        // With a spec or a validator to say what is valid, a generator is helped by drawn inputs,
        // once its first outputs have passed and shown what they are like.
        let alone = if is_helped { MAX_EXAMPLES as u64 } else { u64::MAX };
        match (&space, setup.problem.built_in()) {
            _ if !draws => first.push(Box::new(Generated(0..alone))),
            (Some(space), _) => first.push(Box::new(Drawn::new(space, setup.seed))),
            (None, Some(all)) => first.push(Box::new(Listed::new(setup.problem, all, setup.seed))),
            (None, None) => {}
        }
        let mut ended = search.run(first, &mut goal);
        if ended.is_ok() && is_helped && !search.is_over && !search.is_spent(search.history.runs) {
            let outputs = search.tally.outputs.clone();
            let outputs: Vec<&[u8]> = outputs.iter().map(Vec::as_slice).collect();
            let learnt = relearn(&outputs)?;
            space = search.uncounted(|| learnt.map(|format| Space::new(&setup, format, &outputs)));
            let mut later: Vec<Box<dyn Strategy>> = vec![Box::new(Generated(alone..u64::MAX))];
            later.extend(space.iter().map(|space| Box::new(Drawn::new(space, setup.seed)) as _));
            ended = search.run(later, &mut goal);
        }
        Error::unless_interrupted(ended, ())?;
        let (elapsed, is_complete) =
            (search.elapsed(), search.history.is_complete && !search.is_over);
        let is_complete = is_complete && search.tally.runs == search.history.runs;
        Ok(Hunted { tally: search.tally, stop: goal.stop, elapsed, is_complete, space: None })
    })?;
    Ok(Hunted { space, ..hunted })
}
