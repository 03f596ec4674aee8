//! From the run that ended a search to the report's findings.

use std::path::PathBuf;

use super::request::Request;
use super::save;
use crate::files;
use crate::judge::{Outcome, Worker};
use crate::model::report::{Finding, FuzzReport, Peers};
use crate::model::{FuzzNote, Result, text};
use crate::problem::InputFormat;
use crate::search::{self, Assumption, Harness, Origin, Run, Shrinker, Shrunk, is_failure};

pub struct Findings<'a> {
    pub harness: &'a Harness<'a>,
    pub format: Option<&'a InputFormat>,
    pub request: &'a Request<'a>,
    /// Where findings are kept.
    pub folder: PathBuf,
    pub run: &'a Run,
}

impl Findings<'_> {
    /// Shrinks and saves each solver's failure. Gives them in the order of the report's findings.
    pub fn report(&self, report: &mut FuzzReport) -> Result<Vec<Shrunk>> {
        let (judge, outcomes) = (self.harness.setup.judge, self.run.trial.outcomes());
        let worker = &mut judge.workers.one();
        report
            .head
            .add_notes(self.ignores_its_seed(worker).then_some(FuzzNote::GeneratorIgnoresSeed));
        // A disagreement is one finding, however many solvers take part in it.
        let differs = outcomes.iter().position(|outcome| outcome.peers == Some(Peers::Differ));
        let is_blamed = |&solver: &usize| {
            let outcome = &outcomes[solver];
            is_failure(outcome) && (outcome.verdict.is_failure() || Some(solver) == differs)
        };
        let (mut all, mut examples) = (Vec::new(), None);
        for solver in (0..outcomes.len()).filter(is_blamed) {
            (self.request.on_failure)(FuzzNote::Found {
                solver: judge.solvers[solver].name.clone(),
                verdict: outcomes[solver].verdict,
                run: self.run.index + 1,
                input: text::brief(self.run.candidate.test.input.trim_ascii_end(), 60),
            });
            let (harness, format, duration) = (self.harness, self.format, self.request.duration);
            let examples =
                examples.get_or_insert_with(|| search::examples(harness, worker, format));
            let shrinker = Shrinker { harness, format, examples, duration };
            let shrunk = shrinker.shrink(worker, self.run, solver)?;
            let name = save::name_for(&shrinker, worker, &self.folder, self.run, &shrunk);
            let (finding, note) = self.finding(&name, &shrunk);
            report.findings.push(finding);
            report.head.add_notes(note);
            let is_in_doubt =
                shrunk.candidate.validity.is_guessed() && harness.setup.problem.statement.is_none();
            report.head.add_notes(is_in_doubt.then_some(FuzzNote::StatementWouldSettle));
            all.push(shrunk);
        }
        Ok(all)
    }

    fn ignores_its_seed(&self, worker: &mut Worker) -> bool {
        let (setup, found) = (self.harness.setup, &self.run.candidate);
        let (Origin::Generator(nth), Some(generator)) = (&found.origin, &setup.judge.generator)
        else {
            return false;
        };
        let again = worker.plainly(|worker| generator.generate(worker, setup.seed, *nth));
        let again = again.and_then(|input| setup.problem.test_of("", input));
        again.is_ok_and(|test| test.input != found.test.input)
    }

    /// The finding is given whether or not it could be saved.
    fn finding(&self, name: &str, shrunk: &Shrunk) -> (Finding, Option<FuzzNote>) {
        let (setup, original) = (self.harness.setup, &self.run.candidate);
        let (test, validity) = (&shrunk.candidate.test, &shrunk.candidate.validity);
        let case = self.folder.join(format!("{name}.in"));
        let mut note = case.exists().then(|| FuzzNote::SavedBefore(files::shown(&case)));
        let is_asked = self.request.save.is_some();
        let saver = save::Saver { harness: self.harness, folder: &self.folder, name, is_asked };
        let [input_file, original_file, regression_file] =
            saver.write(original, shrunk).unwrap_or_else(|error| {
                note = Some(FuzzNote::NotSaved(error.to_string()));
                Default::default()
            });
        let (mut arguments, mut stored_case) = (None, None);
        match (&original.origin, &setup.judge.generator) {
            (Origin::Generator(nth), Some(it)) => arguments = Some(it.arguments(setup.seed, *nth)),
            (Origin::Stored(case), _) => stored_case = Some(case.name.clone()),
            _ => {}
        }
        let guess = self.format.filter(|_| validity.is_guessed());
        let unread = validity.assumptions().iter().filter_map(|assumption| match assumption {
            Assumption::Unread(sentence) => Some(sentence.clone()),
            _ => None,
        });
        let outcomes = setup.judge.solvers.iter().zip(&shrunk.outcomes);
        let tried = outcomes.filter_map(|(solver, it)| Some((&*solver.name, it.as_ref()?)));
        let finding = Finding {
            solver: setup.judge.solvers[shrunk.failure.solver].name.clone(),
            verdict: shrunk.failure.verdict,
            input_file,
            original_file,
            regression_file,
            run: self.run.index + 1,
            stored_case,
            generator_seed: arguments.map(|(seed, _)| seed),
            generator_size: arguments.and_then(|(_, size)| size),
            original_bytes: original.test.input.len() as u64,
            shrunk_bytes: test.input.len() as u64,
            attempts: shrunk.attempts,
            cut_short: shrunk.cut_short,
            validated: validity.is_valid(),
            guessed: validity.is_guessed(),
            beyond_samples: guess.map_or(Vec::new(), |it| it.spec.guesses_broken_by(&test.input)),
            unread_sentences: unread.collect(),
            flaky: shrunk.flaky,
            state_left_over: shrunk.needs_company,
            evidence: Outcome::evidence(name, test, tried),
        };
        (finding, note)
    }
}
