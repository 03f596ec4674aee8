//! Edits of the inputs that have proved worth building on: the stored cases, those that reached new
//! code, and those with a rare answer.

use std::collections::HashMap;
use std::sync::Arc;

use super::proposal::{Proposal, Strategy};
use crate::input::{Document, Edit, Scale};
use crate::model::{Hasher, Result, Verdict};
use crate::search::candidate::Origin;
use crate::search::coverage::Novelty;
use crate::search::pace::Size;
use crate::search::space::Space;
use crate::search::trial::Feedback;

const MAX_KEPT: usize = 256;
const MAX_COMPARISONS: usize = 64;
/// How many edits an input gets in a row, when it has just reached a new block.
const BURST: usize = 16;
/// An answer is common if this many in 10 of the random inputs have it.
const COMMON_TENTHS: u64 = 6;

struct Kept {
    document: Arc<Document>,
    size: Size,
    compared: Vec<(i64, i64)>,
}

/// A bounded set of inputs. When it is full, new ones take the place of old ones.
#[derive(Default)]
struct Pool {
    kept: Vec<Arc<Kept>>,
    added: usize,
}

impl Pool {
    fn add(&mut self, feedback: &Feedback) -> Option<Arc<Kept>> {
        let document = feedback.document.clone().filter(|_| feedback.size.is_small())?;
        let pairs = feedback.traces.iter().flatten().flat_map(|trace| &trace.comparisons);
        let mut compared: Vec<(i64, i64)> = pairs.copied().collect();
        // Loops compare small counters, which say least about the input.
        compared.sort_by_key(|&(a, b)| std::cmp::Reverse(a.unsigned_abs().max(b.unsigned_abs())));
        compared.truncate(MAX_COMPARISONS);
        let kept = Arc::new(Kept { document, size: feedback.size, compared });
        match self.kept.get_mut(self.added % MAX_KEPT) {
            Some(old) => *old = Arc::clone(&kept),
            None => self.kept.push(Arc::clone(&kept)),
        }
        self.added += 1;
        Some(kept)
    }

    /// The smaller of two, since an edit of a small input is likelier to touch what matters.
    fn pick(&self, nth: u64) -> Option<&Arc<Kept>> {
        let hash = Hasher::of(&nth.to_le_bytes());
        let at = |bits: u128| self.kept.get(bits as usize % self.kept.len().max(1));
        [hash, hash >> 64].into_iter().filter_map(at).min_by_key(|kept| kept.size)
    }
}

pub struct Edits<'a> {
    space: &'a Space<'a>,
    seed: u64,
    next: u64,
    pool: Pool,
    /// The latest inputs that reached a new block, each with how many edits it has had.
    newest: Vec<(Arc<Kept>, usize)>,
}

impl<'a> Edits<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64) -> Self {
        Self { space, seed, next: 0, pool: Pool::default(), newest: Vec::new() }
    }
}

impl Strategy for Edits<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        self.next += 1;
        let (nth, generator) = (self.next, &self.space.generator);
        let edited = |kept: &Kept, edit| {
            generator.edit(self.seed, nth, Scale::editing(nth), &kept.document, edit)
        };
        // After its burst, such an input has each of its letters changed to each other.
        if let Some((kept, done)) = self.newest.last_mut().filter(|_| !nth.is_multiple_of(4)) {
            *done += 1;
            let sweep = done.checked_sub(BURST + 1).map(Edit::Letter);
            let result = edited(kept, sweep.unwrap_or(Edit::Any(&kept.compared)));
            if result.is_none() && sweep.is_some() {
                self.newest.pop();
            }
            return Proposal::of(self.space, result, Origin::Guided);
        }
        let result = self.pool.pick(nth).and_then(|kept| edited(kept, Edit::Any(&kept.compared)));
        Proposal::of(self.space, result, Origin::Guided)
    }

    fn observe(&mut self, feedback: &Feedback) {
        let is_stored = matches!(feedback.origin, Origin::Stored(_));
        // The search is looking on for a failure that breaks fewer guesses.
        let is_worth_narrowing = matches!(feedback.failure, Some(Verdict::Wa | Verdict::Re));
        if (is_stored || is_worth_narrowing || feedback.novelty > Novelty::None)
            && let Some(kept) = self.pool.add(feedback)
            && (is_worth_narrowing || feedback.novelty == Novelty::Block)
        {
            self.newest.drain(..self.newest.len().saturating_sub(15));
            self.newest.push((kept, 0));
        }
    }

    fn share(&self) -> u64 {
        if self.newest.is_empty() { 50 } else { 100 }
    }
}

/// Where most inputs have one answer, such as "No", edits those that have another.
pub struct Rare<'a> {
    space: &'a Space<'a>,
    seed: u64,
    next: u64,
    /// How many random inputs there have been, and how many had each of the first answers.
    drawn: u64,
    counts: HashMap<u128, u64>,
    common: Option<u128>,
    /// Until an answer is known to be common, the stored cases wait here with theirs.
    stored: Vec<(u128, Arc<Document>)>,
    pool: Pool,
}

impl<'a> Rare<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64) -> Self {
        let (next, drawn, counts, common, stored, pool) = Default::default();
        Self { space, seed, next, drawn, counts, common, stored, pool }
    }
}

impl Strategy for Rare<'_> {
    fn propose(&mut self) -> Result<Proposal> {
        self.next += 1;
        let nth = self.next;
        let stored: Vec<_> =
            self.stored.iter().filter(|(answer, _)| Some(*answer) != self.common).collect();
        let stored =
            stored.get(nth as usize / 4 % stored.len().max(1)).map(|(_, document)| document);
        let found = self.pool.pick(nth).map(|kept| &kept.document);
        let base = if nth.is_multiple_of(4) { stored.or(found) } else { found.or(stored) };
        let kind = if nth.is_multiple_of(3) {
            Edit::Constants(&self.space.constants)
        } else {
            Edit::Any(&[])
        };
        let edit = |base: &Arc<Document>| {
            self.space.generator.edit(self.seed, nth, Scale::editing(nth), base, kind)
        };
        Proposal::of(
            self.space,
            base.filter(|_| self.common.is_some()).and_then(edit),
            Origin::Edited,
        )
    }

    fn observe(&mut self, feedback: &Feedback) {
        let Some(answer) = feedback.answer else { return };
        match (&feedback.origin, &feedback.document) {
            (Origin::Stored(_), Some(document))
                if feedback.size.is_small() && self.stored.len() < MAX_KEPT =>
            {
                self.stored.push((answer, Arc::clone(document)));
            }
            (Origin::Drawn(_), _) => {
                self.drawn += 1;
                if self.counts.len() < MAX_KEPT || self.counts.contains_key(&answer) {
                    *self.counts.entry(answer).or_default() += 1;
                }
                let is_common = |it: &u128| {
                    self.drawn >= 16
                        && self
                            .counts
                            .get(it)
                            .is_some_and(|count| 10 * count >= COMMON_TENTHS * self.drawn)
                };
                self.common = self.common.filter(is_common).or(Some(answer).filter(is_common));
            }
            _ => {}
        }
        if self.common.is_some_and(|common| common != answer) {
            self.pool.add(feedback);
        }
    }

    fn share(&self) -> u64 {
        if self.common.is_some() { 80 } else { 1 }
    }
}
