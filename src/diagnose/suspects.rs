//! Finds the lines behind a wrong answer: gathers examples, tries edits on them, and ranks the lines.

use std::time::Instant;

use super::budget::{Budget, Effort};
use super::coverage::Coverage;
use super::examples::{self, Example, Inputs, MAX_TIME};
use super::mend::{MAX_SUSPECTS, Mender, Record};
use super::mutants::{self, Mutants};
use super::rank::{Ranked, Spectrum, rank};
use super::subject::Subject;
use crate::files;
use crate::judge::Worker;
use crate::model::report::{Basis, Suspect};
use crate::model::{Order, Result, Verdict, text};
use crate::source::{self, Edit, Grammar};

/// Edits are tried in rounds, up to these counts, and a round that finds a mend is the last.
const ROUNDS: [usize; 3] = [150, 500, usize::MAX];
/// The same for a program that is slow to start or to run, as any in Java is.
const SLOW_ROUNDS: [usize; 3] = [12, 40, usize::MAX];
/// An edit that is right on this many stored cases is as sure as one that survives a search.
const ENOUGH_CASES: usize = 100;
/// A search that ran out of time may have tried too few inputs.
const ENOUGH_FRESH: usize = 20;

/// How many edits may share a build, and how many more may each have their own.
fn capacity(grammar: Grammar) -> (usize, usize) {
    match grammar {
        Grammar::Python => (usize::MAX, 0),
        Grammar::C => (usize::MAX, 8),
        Grammar::Cpp | Grammar::Rust => (500, 2),
        Grammar::Java => (200, 2),
    }
}

/// At most three suspects for the solver's failure, the likeliest first.
pub fn suspects(
    subject: &Subject,
    inputs: &dyn Inputs,
    budget: Budget,
    effort: Effort,
) -> Result<Vec<Suspect>> {
    let worker = &mut budget.workers.one();
    let Some(failing) = inputs.failing(worker)? else { return Ok(Vec::new()) };
    let coverage = Coverage::new(subject)?;
    let lines = coverage.lines_run(worker, &failing, MAX_TIME)?;
    let reach = lines.as_ref().map(|lines| coverage.within_reach(lines));
    let words = examples::answer_words(&failing);
    let mut edits = source::edits(&subject.tree, &words, &|line| {
        reach.as_ref().is_none_or(|it| it.contains(&line))
    });
    edits.truncate(effort.edits.min(capacity(subject.tree.grammar).0));
    let may_go_on = || !edits.is_empty() && !budget.is_spent();
    let Some(mutants) = Mutants::together(subject, &edits, &may_go_on)? else {
        return Ok(Vec::new());
    };
    // Undefined behaviour or chance may hide the failure from this build.
    let Some(first) = Example::of(worker, &mutants, failing)?.filter(|it| it.fails) else {
        return Ok(Vec::new());
    };
    let budget = budget.within(effort.time);
    let first = Example { lines, ..first };
    let examples = examples::gather(&budget.share(0.3), first, inputs, &mutants, &coverage)?;
    let mut mender = Mender::new(budget, examples, inputs, &mutants);
    try_in_rounds(subject, &mutants, &mut mender)?;
    if subject.tree.grammar != Grammar::Python {
        confirm_mends(subject, &edits, &mut mender, inputs.is_search())?;
    }
    let ranked = rank(&subject.tree, &edits, &mender.records, &mender.examples);
    let suspect = |ranked: Ranked| describe(subject, &edits, ranked, inputs.is_search());
    Ok(ranked.into_iter().take(MAX_SUSPECTS).map(suspect).collect())
}

fn try_in_rounds(subject: &Subject, mutants: &Mutants, mender: &mut Mender) -> Result<()> {
    let edits = mutants.edits;
    let promise =
        |edit: &Edit| edit.prior * Spectrum::of(edit.line, &mender.examples).suspicion().powi(2);
    let promises: Vec<f64> = edits.iter().map(promise).collect();
    let mut order = Vec::from_iter(0..edits.len());
    order.order_by(|&a, &b| promises[b].total_cmp(&promises[a]));
    let mut start = 0;
    let rounds = if mender.examples[0].is_slow() { SLOW_ROUNDS } else { ROUNDS };
    for end in rounds.map(|end| end.min(order.len())) {
        if start < end && !mender.has_mend() {
            mender.attempt(mutants, &order[start..end])?;
        }
        start = end;
    }
    order.retain(|edit| mutants.left_over.contains(edit));
    order.truncate(capacity(subject.tree.grammar).1);
    if !order.is_empty() && !mender.has_mend() && !mender.budget.is_spent() {
        mender.attempt(&Mutants::apart(subject, edits, &order)?, &order)?;
    }
    Ok(())
}

/// Whether an edit has been right on enough inputs to be called a mend.
fn is_sure(record: &Record, was_searched: bool) -> bool {
    record.fresh.is_some_and(|fresh| {
        was_searched && fresh >= ENOUGH_FRESH
            || record.failing.of + record.passing.of + fresh >= ENOUGH_CASES
    })
}

/// Tries each mend from an ordinary build of its own, which may differ from an unoptimised one.
fn confirm_mends(
    subject: &Subject,
    edits: &[Edit],
    mender: &mut Mender,
    was_searched: bool,
) -> Result<()> {
    let Mender { records, examples, budget, .. } = mender;
    let mut mends: Vec<&mut Record> =
        records.iter_mut().filter(|it| is_sure(it, was_searched)).collect();
    if mends.is_empty() {
        return Ok(());
    }
    let judge = mutants::confirm(subject, mends.iter().map(|it| &edits[it.edit]))?;
    let is_wrong = |worker: &mut Worker, index: usize| {
        let mut test = examples[index / mends.len()].test.clone();
        let verdict = judge.judge_one(worker, index % mends.len(), &mut test, 1)?.verdict;
        Ok(Some(verdict != Verdict::Ac))
    };
    // The first examples are tried even past the deadline: without that, nothing would be confirmed.
    let budget = Budget { deadline: budget.deadline.max(Instant::now() + MAX_TIME), ..*budget };
    let results =
        budget.map(("testing an edit", mends.len() * examples.len()), is_wrong, |_| false)?;
    let count = mends.len();
    for (index, _) in results.into_iter().filter(|(_, is_wrong)| *is_wrong) {
        (mends[index % count].fresh, mends[index % count].is_refuted) = (None, true);
    }
    Ok(())
}

fn describe(subject: &Subject, edits: &[Edit], ranked: Ranked, was_searched: bool) -> Suspect {
    let Ranked { line, spectrum, best, .. } = ranked;
    let mend = best.filter(|record| record.fresh.is_some());
    let change = mend.map(|record| edits[record.edit].before_and_after(&subject.tree));
    let whole_line = subject.tree.text.lines().nth(line - 1).unwrap_or_default();
    let (failing, passing) =
        best.map_or((spectrum.failing, spectrum.passing), |it| (it.failing, it.passing));
    let fresh = mend.and_then(|record| record.fresh).unwrap_or(0);
    Suspect {
        file: text::escape(files::near(&subject.file)),
        line,
        source: text::escape(change.as_ref().map_or(whole_line, |(before, _)| before)),
        edit: change.map(|(_, after)| text::escape(after)),
        basis: match (mend, best) {
            (Some(record), _) if is_sure(&record, was_searched) => Basis::Mend,
            (Some(_), _) => Basis::FewInputs,
            (None, Some(_)) => Basis::PartialEdit,
            (None, None) => Basis::Coverage,
        },
        failing,
        passing,
        fresh_inputs: fresh,
    }
}
