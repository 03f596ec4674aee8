//! What every command starts from: a problem, its solvers, and the means to build and run them.

use std::path::PathBuf;
use std::sync::Arc;

use super::watch::Watched;
use super::{missing_tests, time_limit};
use crate::build::{Builder, Profile, ProgramSpec};
use crate::exec::{LocalExecutor, interrupt, ulimit};
use crate::files;
use crate::judge::{Judge, Plan, Progress, Role, Starts, Workers};
use crate::model::report::{self, Head};
use crate::model::{Error, JudgingNote, Result};
use crate::problem::{Choice, Entry, Problem, Unpacked};
use crate::search::{Assembler, Setup};

const DEFAULT_SEED: u64 = 1753;

/// What the command line says about running, as opposed to the problem.
#[derive(Default)]
pub struct Options {
    pub jobs: usize,
    pub seed: Option<u64>,
    pub fork_server: bool,
    pub ignore_exit_code: bool,
    pub isolate: bool,
    pub sandbox: bool,
    /// Every case is judged with the checked build too.
    pub sanitize: bool,
    /// A failure is run again from the checked build, to say why.
    pub explain: bool,
    /// Is told of each file that the command depends on.
    pub watched: Option<Arc<Watched>>,
    /// The files that reports will be written to. None may be a case.
    pub reports: Vec<PathBuf>,
    /// Builds of the sources in this folder are kept beside it, and not in the user's cache.
    pub temporary_folder: Option<PathBuf>,
}

pub struct Session<'a> {
    pub problem: Problem,
    /// The solvers that the command line names, each with what the problem expects of it.
    pub named: Vec<Entry>,
    pub options: Options,
    pub progress: &'a dyn Progress,
    builder: Builder,
    workers: Workers,
}

impl<'a> Session<'a> {
    /// Opens the problem for `work`. Every scratch file is gone by the time that this returns.
    pub fn with<T>(
        choice: Choice,
        options: Options,
        progress: &'a dyn Progress,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let session = Self::open(choice, options, progress)?;
        work(&session).map_err(|error| session.problem.in_users_terms(error))
    }

    fn open(mut choice: Choice, options: Options, progress: &'a dyn Progress) -> Result<Self> {
        interrupt::catch()?;
        ulimit::lift_soft_limits();
        choice.sort_arguments();
        let (named, group) = (choice.solvers.clone(), choice.group.take());
        let mut problem = choice.open_with_statement(!options.sandbox)?;
        group.iter().try_for_each(|name| problem.keep_to_group(name))?;
        let unpacked = problem.unpacked.iter().map(Unpacked::folder);
        let temporary = unpacked.chain(options.temporary_folder.clone()).collect();
        options.watched.iter().for_each(|watched| watched.add(files_of(&problem)));
        let session = Self {
            named: entries(&problem, named),
            builder: Builder::new(problem.languages.clone(), temporary)?,
            workers: Workers::new(options.jobs, LocalExecutor::boxed),
            problem,
            options,
            progress,
        };
        let (usual, assemble) = (session.plan(&[], &[], 0), |plan: Plan| session.assemble(plan));
        let made = missing_tests::make(&session.problem, usual, &assemble, progress);
        made.map_err(|error| session.problem.in_users_terms(error))?;
        Ok(session)
    }

    pub fn seed(&self) -> u64 {
        self.options.seed.unwrap_or(DEFAULT_SEED)
    }

    /// The named solvers, or else the problem's own.
    pub fn solvers(&self) -> Vec<Entry> {
        if self.named.is_empty() { self.problem.solvers.clone() } else { self.named.clone() }
    }

    /// The named solvers, or else those of the problem's own that are meant to pass.
    pub fn right_solvers(&self) -> Vec<Entry> {
        let mut entries = self.solvers();
        entries.retain(|entry| !self.named.is_empty() || entry.is_meant_to_pass());
        entries
    }

    /// The usual plan for these programs, if each is to run about `runs` times.
    pub fn plan<'p>(&self, entries: &'p [Entry], roles: &'p [Role], runs: u64) -> Plan<'p> {
        Plan {
            entries,
            roles,
            limits: self.problem.limits,
            profile: Profile::Ordinary,
            starts: if self.options.fork_server {
                Starts::Quickest { runs }
            } else {
                Starts::Plain
            },
            ignore_exit_code: self.options.ignore_exit_code,
            isolate: self.options.isolate,
            sandbox: self.options.sandbox,
            may_skip: self.named.is_empty() && self.problem.is_package(),
        }
    }

    /// The same, with no fork server.
    pub fn plain_plan<'p>(&self, entries: &'p [Entry], roles: &'p [Role]) -> Plan<'p> {
        Plan { starts: Starts::Plain, ..self.plan(entries, roles, 0) }
    }

    /// Builds just what the plan says. For solvers, `judge` does more.
    pub fn assemble(&self, plan: Plan) -> Result<Judge> {
        let judge =
            Judge::assemble(&self.problem, &self.builder, &self.workers, plan, self.progress);
        self.options.watched.iter().for_each(|watched| watched.add(self.builder.files_read()));
        judge
    }

    /// What a search or a diagnosis needs, for a judge that came from this plan.
    pub fn setup<'s>(&'s self, judge: &'s Judge, plan: Plan<'s>) -> Setup<'s> {
        let (problem, progress, seed) = (&self.problem, self.progress, self.seed());
        let plan = Plan { limits: judge.limits, ..plan };
        Setup { problem, judge, plan, assembler: self, progress, seed }
    }

    /// A judge of the plan's solvers, under the time limit that the problem calls for.
    pub fn judge(&self, mut plan: Plan) -> Result<Judge> {
        if plan.entries.is_empty() {
            let cause =
                format!("name a solver: the problem `{}` lists none to run", self.problem.name);
            return Err(Error::Usage(cause));
        }
        let derived = self.derive_time_limit(&mut plan)?;
        let mut judge = self.assemble(plan)?;
        if self.options.sanitize {
            judge.checked = Some(Box::new(self.checked_judge(&judge, plan)?));
        }
        derived.into_iter().for_each(|note| judge.log.note(note));
        match judge.skipped.first() {
            Some(one) if judge.solvers.is_empty() => Err(Error::Usage(format!(
                "no submission can be run here; {}: {}",
                one.solver, one.reason
            ))),
            _ => Ok(judge),
        }
    }

    /// Gives the plan the time limit that the problem's submissions call for, where it states none.
    pub fn derive_time_limit(&self, plan: &mut Plan) -> Result<Option<JudgingNote>> {
        time_limit::derive(&self.problem, plan, &|plan| self.assemble(plan), self.progress)
    }

    /// A judge of the checked builds of those of `ordinary`'s solvers that have one.
    fn checked_judge(&self, ordinary: &Judge, plan: Plan) -> Result<Judge> {
        let mut entries = Vec::new();
        for program in ordinary.programs() {
            let entry = plan.entries.iter().find(|entry| entry.spec.name == program.name);
            if program.has_checked_build() {
                entries.extend(entry.cloned());
            } else {
                ordinary.log.note(JudgingNote::NoCheckedBuild(program.name.clone()));
            }
        }
        let (profile, starts) = (Profile::Checked, Starts::Plain);
        let checked =
            self.assemble(Plan { entries: &entries, roles: &[], profile, starts, ..plan })?;
        match checked.solvers.iter().find_map(|it| Some((&it.name, it.compile_error()?))) {
            Some((name, words)) => Err(Error::Judge(format!(
                "the checked build of {name} does not compile; are the sanitizers installed?\n{words}"
            ))),
            None => Ok(checked),
        }
    }

    /// The start of a report, with the problem's notes. Only a `run` has a list of its own for
    /// skipped solvers, so for the others they are notes too.
    pub fn head(&self, kind: report::Kind, judge: &Judge) -> Head {
        let problem = &self.problem;
        let programs: Vec<&str> = problem.checking.programs().map(|spec| &*spec.name).collect();
        let usual = problem.checking.comparison().unwrap_or_default();
        let mut comparisons = problem.cases.iter().filter_map(|case| case.options.comparison);
        let mut head = Head {
            version: report::VERSION,
            kind,
            problem: problem.name.clone(),
            seed: self.seed(),
            limits: judge.limits,
            checker: match programs[..] {
                [] if comparisons.any(|own| own != usual) => "the default validator".into(),
                [] => usual.to_string(),
                _ => programs.join(" and "),
            },
            needs_checker: problem.needs_checker(),
            ..Head::default()
        };
        head.add_notes(problem.notes.clone());
        if kind != report::Kind::Run {
            head.add_notes(judge.skipped.iter().cloned().map(|skipped| {
                JudgingNote::SkippedSolver { solver: skipped.solver, reason: skipped.reason }
            }));
        }
        head
    }
}

impl Assembler for Session<'_> {
    fn assemble(&self, plan: Plan) -> Result<Judge> {
        Session::assemble(self, plan)
    }
}

/// The cases' files, and the folders where more may appear.
fn files_of(problem: &Problem) -> Vec<PathBuf> {
    let mut paths = problem.folders_with_findings();
    paths.push(problem.saved_folder());
    paths.extend(problem.input_spec.clone());
    paths.extend(problem.statement.as_ref().map(|statement| statement.file.clone()));
    for path in problem.case_files() {
        if !problem.unpacked.iter().any(|zip| path.starts_with(zip.folder())) {
            paths.extend([path.to_owned(), files::parent(path).into()]);
        }
    }
    paths
}

fn entries(problem: &Problem, named: Vec<ProgramSpec>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for spec in named {
        let own = problem.solvers.iter().find(|own| own.spec.is_same(&spec));
        let mut entry = own.cloned().unwrap_or(Entry::new(spec.clone()));
        // A solver may be named twice, to be timed against itself.
        let copies = (2..).map(|copy| format!("{} ({copy})", spec.name));
        let mut names = [spec.name.clone()].into_iter().chain(copies);
        let is_free = |name: &String| entries.iter().all(|other| other.spec.name != *name);
        entry.spec.name = names.find(is_free).unwrap_or_default();
        entry.spec.caveat = spec.caveat;
        entries.push(entry);
    }
    entries
}
