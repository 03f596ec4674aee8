//! The inputs that edits are tried on: a few that the solver fails, and similar ones that it passes.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use super::budget::Budget;
use super::coverage::{Coverage, Lines};
use super::mutants::Mutants;
use crate::judge::Worker;
use crate::model::{Cap, Hasher, Order, Result, Test, Verdict, lock, text};

pub const MAX_FAILING: usize = 12;
pub const MAX_PASSING: usize = 30;
/// How many examples a slow program gets.
const FEW: usize = 8;
/// How many similar inputs are asked for.
pub const SIMILAR: usize = 80;
/// An input that takes longer is of no use, since hundreds of edits would have to run on it.
pub const MAX_TIME: Duration = Duration::from_millis(400);

/// Where inputs with answers come from. Each method gives the same test for the same index, or `None`.
pub trait Inputs: Sync {
    /// A small input that the solver fails.
    fn failing(&self, worker: &mut Worker) -> Result<Option<Test>>;
    /// Small inputs, and ones like the failing one.
    fn similar(&self, worker: &mut Worker, index: usize) -> Result<Option<Test>>;
    /// Inputs of any kind, to catch out an edit. Some should be like the `failing` ones.
    fn fresh(&self, worker: &mut Worker, failing: &[&Test], index: usize) -> Result<Option<Test>>;
    /// Whether fresh inputs are searched for, and are not just stored cases.
    fn is_search(&self) -> bool;
}

pub struct Example {
    pub test: Test,
    pub fails: bool,
    /// Where an edit is cut short.
    pub cap: Cap,
    pub lines: Option<Lines>,
}

impl Example {
    /// `None` unless the unedited program is plainly right or wrong on it, and quick.
    pub fn of(worker: &mut Worker, mutants: &Mutants, test: Test) -> Result<Option<Self>> {
        let (verdict, cap) = mutants.baseline(worker, &test, MAX_TIME)?;
        let is_plain = matches!(verdict, Verdict::Ac | Verdict::Wa | Verdict::Re);
        Ok(is_plain.then(|| Self { test, fails: verdict != Verdict::Ac, cap, lines: None }))
    }

    pub fn is_slow(&self) -> bool {
        self.cap.time > Duration::from_millis(120)
    }
}

/// The `first` example, and then failing and passing ones in turn, so that a wrong edit soon shows.
pub fn gather(
    budget: &Budget,
    first: Example,
    inputs: &dyn Inputs,
    mutants: &Mutants,
    coverage: &Coverage,
) -> Result<Vec<Example>> {
    let seen = Mutex::new(HashSet::from([Hasher::of(first.test.stdin())]));
    let example = |worker: &mut Worker, index| {
        let is_new = |test: &Test| lock(&seen).insert(Hasher::of(test.stdin()));
        let Some(test) = inputs.similar(worker, index)?.filter(is_new) else { return Ok(None) };
        let Some(example) = Example::of(worker, mutants, test)? else { return Ok(None) };
        let lines = coverage.lines_run(worker, &example.test, MAX_TIME)?;
        Ok(Some(Example { lines, ..example }))
    };
    let found = budget.map(("gathering inputs", SIMILAR), example, |_| false)?;
    let mut found: Vec<Example> = found.into_iter().map(|(_, example)| example).collect();
    // Which worker met a repeated input first must not matter, and short ones should not crowd out the rest.
    found.order_by_key(|it| (it.test.stdin().len() > 2000, Hasher::of(it.test.stdin())));
    let (failing, passing): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.fails);
    let (mut failing, mut passing) =
        (failing.into_iter().take(MAX_FAILING - 1), passing.into_iter().take(MAX_PASSING));
    let turns = (0..MAX_PASSING).flat_map(|_| [passing.next(), failing.next()]).flatten();
    let most = if first.is_slow() { FEW } else { usize::MAX };
    Ok([first].into_iter().chain(turns).take(most).collect())
}

/// The first few words of a test's answer, each once.
pub fn answer_words(test: &Test) -> Vec<String> {
    let start = text::head(test.answer.as_deref().unwrap_or_default(), 200);
    let mut words: Vec<String> = Vec::new();
    for word in String::from_utf8_lossy(start).split_whitespace() {
        if word.len() <= 30 && !words.iter().any(|known| known == word) {
            words.push(word.to_owned());
        }
    }
    words
}
