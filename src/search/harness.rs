//! Tries one candidate through the judge, and says whose doing it is if that goes wrong.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::alone::Alone;
use super::candidate::{Candidate, Origin};
use super::coverage::Tracer;
use super::pace::Size;
use super::plausible::Implausible;
use super::setup::Setup;
use super::trial::{Setback, Trial, is_failure};
use crate::build::Profile;
use crate::judge::{Judge, Outcome, Plan, Starts, Worker};
use crate::model::{Error, HelperFailure, Result, Test, Verdict, lock};
use crate::problem::Entry;

/// How long a reference is waited for, beyond what it needs to start. Brute forces are meant for
/// tiny inputs, and a search can't spend its time on the others.
const BRIEF_WAIT: Duration = Duration::from_millis(100);
const SHORT_WAIT: Duration = Duration::from_millis(300);
const LONG_WAIT: Duration = Duration::from_millis(1500);

/// How long the reference is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// It is not asked.
    None,
    /// If this is not enough, the input is left out for now.
    Brief,
    Short,
    Long,
    /// As long as a solver has.
    TimeLimit,
    /// As long as any helper has.
    Full,
}

/// What is done with a candidate.
#[derive(Clone, Copy)]
pub struct Checks {
    pub patience: Patience,
    /// If there is no answer, a solver that passes is run from its checked build too.
    pub sanitize: bool,
    /// The solvers get only a short time, and the input is left out if one needs more.
    pub hurries_solvers: bool,
    /// The one solver to run, unless outputs have to be compared with each other.
    pub only: Option<usize>,
}

pub struct Harness<'a> {
    pub setup: Setup<'a>,
    checked: OnceLock<Option<Judge>>,
    tracer: OnceLock<Option<Tracer>>,
    /// Set if a solver with no reference can be compared with itself.
    pub(super) alone: OnceLock<Alone>,
    implausible: OnceLock<Implausible>,
    /// The time that went on builds, which is no part of a search's duration.
    building: Mutex<Duration>,
    quickest_answer: Mutex<Option<Duration>>,
}

impl Checks {
    pub fn of_all(patience: Patience) -> Self {
        Self { patience, sanitize: false, hurries_solvers: false, only: None }
    }
}

/// A helper's failure as a value. Any other error stays one.
pub fn setback_of<T>(result: Result<T>) -> Result<std::result::Result<T, Setback>> {
    match result {
        Err(Error::Helper(kind, cause)) => Ok(Err(Setback { kind, cause })),
        other => other.map(Ok),
    }
}

impl<'a> Harness<'a> {
    pub fn new(setup: Setup<'a>) -> Self {
        let (checked, tracer, alone, implausible, building, quickest_answer) = Default::default();
        Self { setup, checked, tracer, alone, implausible, building, quickest_answer }
    }

    pub(super) fn time_building(&self) -> Duration {
        *lock(&self.building)
    }

    /// The same programs in another profile. `None` if they can't be built so.
    pub(super) fn rebuilt(
        &self,
        entries: &[Entry],
        profile: Profile,
        starts: Starts,
    ) -> Option<Judge> {
        self.built(Plan { entries, roles: &[], profile, starts, ..self.setup.plan })
    }

    /// Builds in the middle of a search, outside its duration.
    pub(super) fn built(&self, plan: Plan) -> Option<Judge> {
        let (started, setup) = (Instant::now(), self.setup);
        let built = setup.assembler.assemble(plan);
        *lock(&self.building) += started.elapsed();
        setup.progress.begin("searching", None);
        built.ok()
    }

    /// A judge of the solvers' checked builds. They are made when they are first needed.
    pub(super) fn checked(&self) -> Option<&Judge> {
        let build = || {
            let programs = || self.setup.judge.programs();
            let has_one = |entry: &&Entry| {
                programs().any(|it| it.name == entry.spec.name && it.has_checked_build())
            };
            let entries: Vec<Entry> =
                self.setup.plan.entries.iter().filter(has_one).cloned().collect();
            (!entries.is_empty())
                .then(|| self.rebuilt(&entries, Profile::Checked, Starts::Plain))?
        };
        self.setup.judge.checked.as_deref().or_else(|| self.checked.get_or_init(build).as_ref())
    }

    /// The coverage builds, if any program can have one. They are made when they are first needed.
    pub(super) fn tracer(&self) -> Option<&Tracer> {
        let build = || {
            let Setup { problem, judge, plan, .. } = self.setup;
            judge.programs().find(|it| it.source.is_some() && !judge.is_interactive())?;
            let mut entries = plan.entries.to_vec();
            entries.retain(|entry| judge.position_of(&entry.spec.name).is_some());
            let reference = problem.helpers.reference.clone().filter(|_| judge.reference.is_some());
            entries.extend(reference.filter(|_| !plan.sandbox).map(Entry::new));
            let traced = self.rebuilt(&entries, Profile::Coverage, plan.starts)?;
            (0..traced.solvers.len()).find_map(|program| traced.code_map(program))?;
            Some(Tracer { judge: traced, solvers: judge.solvers.len() })
        };
        self.tracer.get_or_init(build).as_ref()
    }

    /// Whether a candidate's answer is only what the solver prints for each of its tests alone.
    pub fn is_own_answer(&self, candidate: &Candidate) -> bool {
        let is_stored = matches!(&candidate.origin, Origin::Stored(case) if case.answer.is_some());
        self.alone.get().is_some() && candidate.test.answer.is_some() && !is_stored
    }

    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        candidate: &mut Candidate,
        checks: Checks,
    ) -> Result<Trial> {
        let judge = self.setup.judge;
        let (is_given, is_guessed) = (candidate.is_given(), candidate.validity.is_guessed());
        let blame = |setback: Setback| match setback.kind {
            HelperFailure::Rejected if !is_given => Trial::Refused(setback),
            _ if is_guessed => Trial::Refused(setback),
            _ => Trial::Fault(setback),
        };
        if let Err(setback) = setback_of(judge.validate(worker, &mut candidate.test))? {
            return Ok(blame(setback));
        }
        let unanswered = match self.answer(worker, &mut candidate.test, checks.patience)? {
            // Only the reference's answer says that an input in doubt is worth judging.
            Some(setback) if is_guessed => return Ok(Trial::Refused(setback)),
            Some(setback)
                if setback.kind == HelperFailure::Crashed && !candidate.validity.is_valid() =>
            {
                return Ok(Trial::Refused(setback));
            }
            Some(setback)
                if setback.kind == HelperFailure::OverLimit
                    && checks.patience == Patience::Brief =>
            {
                return Ok(Trial::Refused(setback));
            }
            Some(setback) if !is_excused(candidate, &setback) => return Ok(Trial::Fault(setback)),
            setback => setback,
        };
        if let Some(setback) = self.odd_answer(candidate) {
            return Ok(Trial::Refused(setback));
        }
        let cap = if checks.hurries_solvers { SHORT_WAIT } else { Duration::MAX };
        let judged =
            worker.hurriedly(cap, |worker| self.judge(worker, &mut candidate.test, checks));
        let outcomes = match setback_of(judged)? {
            Ok(outcomes) => outcomes,
            Err(setback) => return Ok(blame(setback)),
        };
        if checks.hurries_solvers && outcomes.iter().any(|it| it.verdict == Verdict::Tle) {
            let cause = "a solver was too slow to wait for so early in the search".into();
            return Ok(Trial::Refused(Setback { kind: HelperFailure::OverLimit, cause }));
        }
        Ok(match outcomes.iter().find(|outcome| outcome.verdict == Verdict::Error) {
            Some(broken) => blame(Setback { kind: HelperFailure::Crashed, cause: broken.reason() }),
            None if outcomes.iter().any(is_failure) => Trial::Failed(outcomes),
            None if candidate.test.answer.is_none() && judge.reference.is_some() => {
                Trial::Unanswered(unanswered, outcomes)
            }
            None => Trial::Passed(outcomes),
        })
    }

    /// Whether the answer to an input in doubt shows that it breaks a promise of the problem.
    fn odd_answer(&self, candidate: &Candidate) -> Option<Setback> {
        (!candidate.validity.is_valid() && self.setup.judge.reference.is_some()).then_some(())?;
        let learn = || Implausible::learn(self.setup.problem.samples());
        let oddity = self.implausible.get_or_init(learn).oddity(&candidate.test)?;
        Some(Setback { kind: HelperFailure::Rejected, cause: oddity.to_string() })
    }

    /// Gets the reference's answer, if the test has none.
    pub(super) fn answer(
        &self,
        worker: &mut Worker,
        test: &mut Test,
        patience: Patience,
    ) -> Result<Option<Setback>> {
        let (judge, quickest) = (self.setup.judge, *lock(&self.quickest_answer));
        let time = match (patience, quickest) {
            _ if test.answer.is_some() => return Ok(None),
            (Patience::None, _) => return Ok(None),
            (Patience::Full, _) => None,
            (Patience::TimeLimit, _) => Some(judge.limits.time),
            (_, None) => Some(LONG_WAIT.max(judge.limits.time)),
            (Patience::Brief, Some(quickest)) => Some(BRIEF_WAIT + 3 * quickest),
            (Patience::Short, Some(quickest)) => Some(SHORT_WAIT + 3 * quickest),
            (Patience::Long, Some(quickest)) => Some(LONG_WAIT + 3 * quickest),
        };
        let started = Instant::now();
        let setback = setback_of(judge.answer_within(worker, test, time))?.err();
        if setback.is_none() {
            let (elapsed, mut quickest) = (started.elapsed(), lock(&self.quickest_answer));
            *quickest = Some(quickest.map_or(elapsed, |quickest| quickest.min(elapsed)));
        }
        Ok(setback)
    }

    fn judge(&self, worker: &mut Worker, test: &mut Test, checks: Checks) -> Result<Vec<Outcome>> {
        let judge = self.setup.judge;
        let outcomes = match checks.only {
            Some(solver) => vec![judge.judge_one(worker, solver, test, 1)?],
            None => judge.judge_all(worker, test)?,
        };
        if let (Some(alone), None, [passed]) = (self.alone.get(), &test.answer, &outcomes[..])
            && !is_failure(passed)
            && let Some(wrong) = alone.check(judge, worker, test, passed)?
        {
            return Ok(vec![wrong]);
        }
        let wants_more = checks.sanitize && test.answer.is_none() && judge.checked.is_none();
        if !wants_more || outcomes.iter().any(is_failure) {
            return Ok(outcomes);
        }
        let Some(checked) = self.checked() else { return Ok(outcomes) };
        let each = (checks.only.unwrap_or(0)..).zip(outcomes).map(|(solver, passed)| {
            let outcome = judge.sanitized(checked, worker, solver, test, passed.clone())?;
            // Nobody asked for sanitizers, so it is no fault if they don't work here.
            Ok(if outcome.verdict == Verdict::Re { outcome } else { passed })
        });
        each.collect()
    }
}

/// Whether a reference may be left without an answer to a valid input. A brute force may run out of
/// time, of stack or of its fixed arrays on a large one, but its own generator's outputs are meant for it.
pub fn is_excused(candidate: &Candidate, setback: &Setback) -> bool {
    let is_tiny = || Size::of(&candidate.test.input).is_tiny();
    match candidate.origin {
        Origin::Generator(_) | Origin::Listed => false,
        _ if setback.kind == HelperFailure::OverLimit => true,
        Origin::Drawn(scale) => !scale.is_tiny() && !is_tiny(),
        _ => !is_tiny(),
    }
}
