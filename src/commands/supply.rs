//! Makes a number of cases: with the problem's generator, or else from its spec or samples.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use super::session::Session;
use crate::files;
use crate::input::{Generator, Scale};
use crate::judge::{Flow, Judge, Role, Worker};
use crate::model::{
    Case, Data, Error, FuzzNote, Hasher, HelperFailure, JudgingNote, Note, Result, lock,
};
use crate::problem::InputFormat;
use crate::problem::Problem;

/// How many inputs are drawn for one case, before a helper's refusal of them all is an error.
const MAX_DRAWS: u64 = 40;

#[derive(Default)]
struct Tally {
    seen: HashSet<u128>,
    made_smaller: u64,
}

/// The inputs are written to `folder`.
pub fn cases(session: &Session, count: usize, folder: &Path) -> Result<(Vec<Case>, Vec<Note>)> {
    let (problem, seed) = (&session.problem, session.seed());
    let (described, roles): (_, &[Role]) = match (&problem.generator, session.spec_file()) {
        (Some(_), None) => (None, &[Role::Generator, Role::Validator]),
        (Some(_), file) => {
            (Some(InputFormat::required(problem, file)?), &[Role::Generator, Role::Validator])
        }
        (None, file) => {
            (Some(InputFormat::required(problem, file)?), &[Role::Validator, Role::Reference])
        }
    };
    let judge = session.assemble(session.plan(&[], roles, count as u64))?;
    let drawer =
        (if judge.generator.is_none() { described.as_ref() } else { None }).map(|described| {
            let generator = Generator::new(&crate::search::probed(described, problem, &judge));
            Drawer { problem, judge: &judge, described, generator, seed, count: count as u64 }
        });
    let name = |index: usize| format!("{}{seed}-{}", Case::GENERATED, index + 1);
    let make = |worker: &mut Worker, index: usize| {
        let output = match (&judge.generator, &drawer) {
            (Some(generator), _) => generator.generate(worker, seed, index as u64)?,
            (None, Some(drawer)) => return drawer.draw(worker, index as u64),
            (None, None) => return Err(Error::Judge("the generator was not built".into())),
        };
        let mut test = problem.test_of(&name(index), output)?;
        described.iter().try_for_each(|described| described.check_generated(&test.input))?;
        judge.validate(worker, &mut test).map(|()| (test.input, false))
    };
    let begin = || session.progress.begin("generating", Some(count as u64));
    let swept = judge.sweep(count, begin, |worker, index, tally: &Mutex<Tally>| {
        let (input, is_smaller) =
            make(worker, index).map_err(|error| error.on_case(&name(index)))?;
        files::replace(&folder.join(name(index)), &input)?;
        let mut tally = lock(tally);
        tally.seen.insert(Hasher::of(&input));
        tally.made_smaller += u64::from(is_smaller);
        session.progress.step();
        Ok(Flow::Go)
    })?;
    let (Tally { seen, made_smaller }, mut notes) = (swept.finished()?, judge.log.notes());
    match &drawer {
        None => {
            notes.extend(JudgingNote::of_repeats(seen.len() as u64, count as u64).map(Into::into))
        }
        Some(_) if judge.validates_fully => {}
        Some(drawer) => notes.extend(drawer.described.note().map(Into::into)),
    }
    notes.extend((made_smaller > 0).then(|| FuzzNote::MadeSmaller(made_smaller).into()));
    let case = |name: String| Case {
        options: problem.case_options.clone(),
        validated: true,
        ..Case::new(&name, Data::File(folder.join(&name)), None)
    };
    Ok(((0..count).map(name).map(case).collect(), notes))
}

struct Drawer<'a> {
    problem: &'a Problem,
    judge: &'a Judge,
    described: &'a InputFormat,
    generator: Generator,
    seed: u64,
    count: u64,
}

impl Drawer<'_> {
    /// An input that the validator and the reference take, and whether it had to be made smaller.
    fn draw(&self, worker: &mut Worker, index: u64) -> Result<(Vec<u8>, bool)> {
        let planned = Scale::spread(index, self.count);
        let (mut scale, mut refusal) = (planned, self.described.unsatisfiable());
        for stream in (0..MAX_DRAWS).map(|draw| index + draw * self.count) {
            let Some(input) = self.generator.generate(self.seed, stream, scale) else { break };
            let mut test = self.problem.test_of("", input)?;
            let time = Some(self.judge.limits.time);
            match self
                .judge
                .validate(worker, &mut test)
                .and_then(|()| self.judge.answer_within(worker, &mut test, time))
            {
                Ok(()) => return Ok((test.input, scale != planned)),
                Err(error @ Error::Helper(HelperFailure::Rejected, _)) => refusal = error,
                Err(error @ Error::Helper(HelperFailure::OverLimit, _))
                    if scale.smaller() == scale =>
                {
                    return Err(error);
                }
                Err(error @ Error::Helper(..)) => (scale, refusal) = (scale.smaller(), error),
                Err(error) => return Err(error),
            }
        }
        Err(refusal)
    }
}
