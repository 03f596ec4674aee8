//! Tries edits on the examples, and has those that mend them all face fresh inputs.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::budget::Budget;
use super::examples::{Example, Inputs, MAX_TIME};
use super::mutants::Mutants;
use crate::judge::Worker;
use crate::model::report::Share;
use crate::model::{Cap, Hasher, Result, Test, Verdict};

/// An edit is given up after so many wrong answers.
const MAX_MISSES: usize = 3;
/// How many fresh inputs are asked for.
const FRESH: usize = 300;
/// How many edits may be caught out by fresh inputs before no more are given the chance.
const MAX_CHALLENGES: usize = 10;
/// How many lines get an edit.
pub const MAX_SUSPECTS: usize = 3;

/// How one edit has fared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub edit: usize,
    /// Of the failing examples that it was tried on, those that it gets right.
    pub failing: Share,
    /// The same, of the passing ones.
    pub passing: Share,
    /// Once it has survived the fresh inputs, how many there were.
    pub fresh: Option<usize>,
    /// It was wrong on a fresh input, or in an ordinary build.
    pub is_refuted: bool,
}

impl Record {
    pub fn misses(&self) -> usize {
        self.failing.missed() + self.passing.missed() + usize::from(self.is_refuted)
    }

    fn add(&mut self, example: &Example, verdict: Verdict) {
        let share = if example.fails { &mut self.failing } else { &mut self.passing };
        share.add(verdict == Verdict::Ac);
    }
}

pub struct Mender<'a> {
    pub budget: Budget<'a>,
    pub examples: Vec<Example>,
    pub records: Vec<Record>,
    inputs: &'a dyn Inputs,
    /// The unedited program is among these.
    usual: &'a Mutants<'a>,
    /// Each fresh input is drawn and answered once, however many edits face it.
    fresh: Vec<OnceLock<Option<Test>>>,
    challenges: usize,
}

impl<'a> Mender<'a> {
    pub fn new(
        budget: Budget<'a>,
        examples: Vec<Example>,
        inputs: &'a dyn Inputs,
        usual: &'a Mutants,
    ) -> Self {
        let fresh = vec![OnceLock::new(); FRESH];
        Self { budget, examples, records: Vec::new(), inputs, usual, fresh, challenges: 0 }
    }

    pub fn has_mend(&self) -> bool {
        self.records.iter().any(|record| record.fresh.is_some())
    }

    /// Tries these edits, the likeliest first, and challenges the best that are right on every example.
    pub fn attempt(&mut self, mutants: &Mutants, edits: &[usize]) -> Result<()> {
        let record =
            |worker: &mut Worker, index: usize| self.record_of(worker, mutants, edits[index]);
        // Some time is kept for the fresh inputs.
        let tried =
            self.budget.share(0.75).map(("trying edits", edits.len()), record, |_| false)?;
        let mut records: Vec<Record> = tried.into_iter().map(|(_, record)| record).collect();
        let line = |record: &Record| mutants.edits[record.edit].line;
        let mut mended: Vec<usize> = Vec::new();
        for index in 0..records.len() {
            let is_worth_it =
                records[index].misses() == 0 && !mended.contains(&line(&records[index]));
            let is_over = mended.len() == MAX_SUSPECTS || self.challenges >= MAX_CHALLENGES;
            if !is_worth_it || is_over || self.budget.is_spent() {
                continue;
            }
            match self.challenge(mutants, records[index].edit)? {
                Ok(count) => {
                    records[index].fresh = Some(count);
                    mended.push(line(&records[index]));
                }
                Err(counterexample) => {
                    self.challenges += 1;
                    records[index].is_refuted = true;
                    self.learn(mutants, *counterexample, &mut records[index + 1..])?;
                }
            }
        }
        self.records.extend(records);
        Ok(())
    }

    /// Most edits leave the first failing example wrong, and get no further.
    fn record_of(
        &self,
        worker: &mut Worker,
        mutants: &Mutants,
        edit: usize,
    ) -> Result<Option<Record>> {
        let mut record = Record { edit, ..Record::default() };
        for example in &self.examples {
            let verdict = mutants.verdict(worker, edit, &example.test, example.cap)?;
            if verdict == Verdict::Ce || self.budget.is_spent() {
                return Ok(None);
            }
            record.add(example, verdict);
            if record.failing.count == 0 || record.misses() == MAX_MISSES {
                break;
            }
        }
        Ok(Some(record))
    }

    /// How many fresh inputs the edit is right on; or the first that it is wrong on.
    fn challenge(
        &self,
        mutants: &Mutants,
        edit: usize,
    ) -> Result<std::result::Result<usize, Box<Example>>> {
        let failing: Vec<&Test> =
            self.examples.iter().filter(|it| it.fails).map(|it| &it.test).collect();
        let face = |worker: &mut Worker, index: usize| {
            if self.fresh[index].get().is_none() {
                let _ = self.fresh[index].set(self.inputs.fresh(worker, &failing, index)?);
            }
            let Some(Some(test)) = self.fresh[index].get() else { return Ok(None) };
            let cap = Cap { work: u64::MAX >> 1, time: MAX_TIME };
            let verdict = mutants.verdict(worker, edit, test, cap)?;
            if verdict == Verdict::Ac {
                return Ok(Some(Ok(Hasher::of(test.stdin()))));
            }
            // An input on which the solver itself is slow says nothing of the edit.
            let example = Example::of(worker, self.usual, test.clone())?;
            Ok(example
                .filter(|it| verdict != Verdict::Tle || it.cap.time < MAX_TIME)
                .map(|it| Err(Box::new(it))))
        };
        let faced = self.budget.map(("testing an edit", FRESH), face, |result| result.is_err())?;
        let right: std::result::Result<HashSet<u128>, Box<Example>> =
            faced.into_iter().map(|(_, result)| result).collect();
        Ok(right.map(|mut right| {
            self.examples.iter().for_each(|it| _ = right.remove(&Hasher::of(it.test.stdin())));
            right.len()
        }))
    }

    /// Tries an input that caught one edit out on its rivals, and keeps it for the edits to come.
    fn learn(&mut self, mutants: &Mutants, example: Example, rivals: &mut [Record]) -> Result<()> {
        let mut rivals: Vec<&mut Record> =
            rivals.iter_mut().filter(|it| it.misses() == 0).collect();
        let verdict = |worker: &mut Worker, index: usize| {
            mutants.verdict(worker, rivals[index].edit, &example.test, example.cap).map(Some)
        };
        for (index, verdict) in
            self.budget.map(("trying edits", rivals.len()), verdict, |_| false)?
        {
            rivals[index].add(&example, verdict);
        }
        self.examples.insert(1, example);
        Ok(())
    }
}
