//! The inputs that a spec allows, and what is assumed of one that keeps it.

use std::sync::Arc;

use super::candidate::{Assumption, Authority, Candidate, Origin, Validity};
use super::probe::probed;
use super::setup::Setup;
use crate::check::headings::unnumbered;
use crate::exec::ServerKind;
use crate::input::{Constants, Document, Generator, InputSpec};
use crate::model::{FuzzNote, Limits, Result, Test, Verdict, text};
use crate::problem::{InputFormat, Problem};
use crate::{files, source};

const MAX_SPLIT: usize = 30;

pub struct Space<'a> {
    problem: &'a Problem,
    pub format: InputFormat,
    pub(super) generator: Generator,
    pub validity: Validity,
    /// Those of the solvers and of the reference.
    pub(super) constants: Constants,
    /// Every solver is in Python.
    pub(super) is_interpreted: bool,
}

/// What is known of an input that keeps the format's spec.
pub fn validity_of(setup: &Setup, format: &InputFormat) -> Validity {
    let guess = format.spec.is_guessed().then_some(Assumption::Samples);
    let unread = format.assumptions().iter().cloned().map(Assumption::Unread);
    match Arc::<[Assumption]>::from_iter(guess.into_iter().chain(unread)) {
        _ if setup.judge.validates_fully => Validity::Valid(Authority::Validator),
        assumptions if assumptions.is_empty() => Validity::Valid(Authority::Spec),
        assumptions => Validity::Assumed(assumptions),
    }
}

/// Whether the reference answers the parts of a sample one by one as it does together.
fn are_separate_tests(setup: &Setup, spec: &InputSpec) -> Option<bool> {
    setup.judge.reference.as_ref().filter(|_| !setup.plan.entries.is_empty())?;
    let split = |test: Test| Some((spec.split_tests(&test.input, MAX_SPLIT)?, test.answer?));
    let (parts, whole) = setup.problem.samples().iter().cloned().find_map(split)?;
    let (worker, mut joined) = (&mut setup.judge.workers.one(), Vec::new());
    // Any sum or count of the parts has fewer words than that, so this costs most problems nothing.
    (unnumbered(&whole).len() >= parts.len()).then_some(())?;
    for input in parts {
        let mut test = setup.problem.test_of("", input).ok()?;
        setup.judge.answer_within(worker, &mut test, Some(setup.judge.limits.time)).ok()?;
        joined.extend(test.answer?.into_iter().chain([b'\n']));
    }
    Some(unnumbered(&joined) == unnumbered(&whole))
}

/// Those of the sources, and the numbers that are samples' answers: where an answer is "the greatest
/// such number up to N", it is an edge case for N.
fn constants(Setup { problem, judge, .. }: &Setup) -> Constants {
    let mut all = Constants::default();
    let answers = problem.samples().iter().filter_map(|test| test.answer.clone());
    all.integers.extend(answers.filter_map(|it| text::decode(&it).trim().parse::<i128>().ok()));
    let programs = judge.programs().chain(judge.reference.iter().map(|it| &it.program));
    for info in programs.filter_map(|program| program.source.as_ref()) {
        let Ok(text) = files::read(&info.main, files::MAX_SOURCE_BYTES) else { continue };
        let found = source::constants(&info.language, &text);
        all.integers.extend(found.integers);
        all.decimals.extend(found.decimals);
        all.words.extend(found.strings.into_iter().map(String::into_bytes));
    }
    // A number too long to hold is a string of digits.
    all.words
        .extend(all.integers.iter().filter(|&&it| it > 9).map(|it| it.to_string().into_bytes()));
    all
}

impl<'a> Space<'a> {
    /// Some inputs will be variations on the `templates`.
    pub fn new(setup: &Setup<'a>, mut format: InputFormat, templates: &[&[u8]]) -> Self {
        format.spec.allow_one_test(|spec| are_separate_tests(setup, spec).unwrap_or(false));
        let spec = probed(&format, setup.problem, setup.judge);
        let generator = Generator::new(&spec).with_templates(templates);
        let validity = validity_of(setup, &format);
        let is_interpreted =
            setup.judge.programs().all(|it| matches!(it.server, Some(ServerKind::Python { .. })));
        Self {
            problem: setup.problem,
            format,
            generator,
            validity,
            constants: constants(setup),
            is_interpreted,
        }
    }

    /// The option that sets the limit which this verdict broke, if that limit is too unsure to blame
    /// a solver by. It is so for Python and a statement that gives none: most judges offer PyPy,
    /// which is tens of times as fast and takes a fraction of the memory for numbers.
    pub(super) fn flag_of_unknown_limit(&self, verdict: Verdict) -> Option<&'static str> {
        let Problem { statement, given, limits, .. } = self.problem;
        let stated = &statement.as_ref().filter(|_| self.is_interpreted)?.page.header;
        match verdict {
            Verdict::Tle if !given.time_limit && stated.time_limit.is_none() => {
                (limits.time == Limits::DEFAULT.time).then_some("--time-limit")
            }
            Verdict::Mle if !given.memory_limit && stated.memory_limit.is_none() => {
                (limits.memory == Limits::DEFAULT.memory).then_some("--memory-limit")
            }
            _ => None,
        }
    }

    /// How likely an input is to be invalid, if it is made from a guess.
    pub(super) fn risk_of(&self, document: Option<&Document>) -> Option<u32> {
        Some(self.generator.risk_of(document.filter(|_| self.validity.is_guessed())?))
    }

    /// A note for each declared size that no input comes near.
    pub fn sizes_not_reached(&self, seed: u64) -> Vec<FuzzNote> {
        self.generator.unreached(seed).into_iter().map(FuzzNote::SizeNotReached).collect()
    }

    pub(super) fn candidate(
        &self,
        (document, input): (Document, Vec<u8>),
        origin: Origin,
    ) -> Result<Candidate> {
        let (test, validity) = (self.problem.test_of("", input)?, self.validity.clone());
        Ok(Candidate { test, document: Some(Arc::new(document)), validity, origin })
    }
}
