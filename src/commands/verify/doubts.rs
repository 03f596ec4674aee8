//! Reasons to think that a new input is not one that the problem allows.
//!
//! That the validators take it is not enough. Many check less than the statement demands, and a
//! search is quick to find the gap.

use crate::judge::{Judge, Worker};
use crate::model::{Result, Test, Verdict, text};
use crate::problem::InputFormat;
use crate::search::{Assumption, Validity};

pub(super) struct Doubter<'a> {
    pub format: Option<&'a InputFormat>,
    /// The validators' word is worth nothing.
    pub takes_junk: bool,
    /// Its solvers are the accepted solutions.
    pub accepted: &'a Judge,
}

impl Doubter<'_> {
    /// What has to be assumed for this answered input to be valid, a clause each.
    pub fn assumed(
        &self,
        worker: &mut Worker,
        test: &Test,
        validity: &Validity,
    ) -> Result<Vec<String>> {
        let mut all = Vec::from_iter(validity.assumptions().iter().filter_map(of_guess));
        all.extend(self.format.iter().flat_map(|it| it.assumptions()).map(|it| keeps(it)));
        let is_stated = self.format.is_some_and(|it| it.file.is_some() && !it.spec.is_guessed());
        if self.takes_junk && !is_stated {
            all.push("the input is valid, though the validators take junk too".into());
        }
        all.extend(self.breach(&test.input));
        all.extend(self.dissent(worker, test)?);
        Ok(all)
    }

    /// Says so if the input breaks a rule that the statement was read to have.
    fn breach(&self, input: &[u8]) -> Option<String> {
        let format = self.format.filter(|it| it.file.is_some() && !it.spec.inferred)?;
        let mistake = format.spec.without_guesses().validate(input).err()?;
        Some(format!("the statement was misread, as the input breaks it at {mistake}"))
    }

    /// Says so if an accepted solution fails on the input. Solutions owe an invalid one nothing.
    pub fn dissent(&self, worker: &mut Worker, test: &Test) -> Result<Option<String>> {
        let outcomes = self.accepted.judge_all(worker, &mut test.clone())?;
        let mut all = self.accepted.solvers.iter().zip(outcomes);
        Ok(all.find(|(_, outcome)| outcome.verdict != Verdict::Ac).map(|(solver, outcome)| {
            let (name, verdict) = (&solver.name, outcome.verdict);
            format!("the input is valid, though {name} gets {verdict} on it")
        }))
    }
}

fn of_guess(assumption: &Assumption) -> Option<String> {
    let clause = match assumption {
        Assumption::Samples => "the input's rules are those that the tests seem to keep",
        Assumption::Resemblance => "the package's generator gives a valid input for any seed",
        // The format has these too, even where a validator has taken the input.
        Assumption::Unread(_) => return None,
    };
    Some(clause.into())
}

fn keeps(sentence: &str) -> String {
    format!("the input keeps a sentence that was not read: {}", text::brief(sentence, 200))
}
