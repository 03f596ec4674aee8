//! The one policy for running something again. Solvers and helpers all go through it.
//!
//! A fork server is a shortcut to the result of a plain start. A served run is repeated plainly if
//! it fails, is near a limit, is among the program's first passes, or falls to a steady share of
//! the later ones. If the two differ, the plain one counts, the server is dropped, and the served
//! results that were believed are retracted, so that the pipeline judges those cases again.
//!
//! A run that the machine starved is repeated once, while no other worker runs anything.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::log::Log;
use super::workers::Worker;
use crate::build::Program;
use crate::exec::{Job, ServerKind, Start};
use crate::model::{Execution, JudgingNote, Limit, Limits, Result, Usage, lock, median};

/// A server is dropped once repeating its runs has cost this much more than it has saved.
const MAX_LOSS: Duration = Duration::from_millis(100);
const MAX_START_SAMPLES: usize = 31;
/// How many times in a row a random generator may print the same thing twice when served.
const MAX_ECHOES: u32 = 3;

/// The fewest runs over which a server on each worker pays for itself and for the first repeats.
pub fn min_runs_to_serve(kind: ServerKind, jobs: usize) -> u64 {
    4 * jobs as u64 + if kind == ServerKind::Native { 56 } else { 12 }
}

/// What a caller makes of an execution.
pub trait Assessment {
    fn passed(&self) -> bool;
}

impl Assessment for bool {
    fn passed(&self) -> bool {
        *self
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Server {
    Trusted(ServerKind),
    /// There is none, or it failed or did not pay. What it gave stands.
    #[default]
    Unused,
    Discredited,
}

#[derive(Default)]
struct Record {
    server: Server,
    passes: u64,
    confirmed_passes: u64,
    /// Served results that were believed with no plain start to compare.
    unconfirmed: u64,
    /// What a plain start used beyond a served one, for the first few pairs; and the median of that.
    start_samples: Vec<Usage>,
    start_cost: Usage,
    saved: Duration,
    lost: Duration,
    echoes: u32,
}

pub struct Runner {
    pub program: Program,
    /// Whatever it prints will do, so it may be random. That is true of a generator.
    any_output_will_do: bool,
    record: Mutex<Record>,
    log: Arc<Log>,
}

/// Does `run`. If the machine starved that, does it once more, with the machine to itself.
pub fn again_if_starved<T>(
    worker: &mut Worker,
    run: impl Fn(&mut Worker) -> Result<T>,
    was_starved: impl Fn(&T) -> bool,
) -> Result<T> {
    let first = run(worker)?;
    if was_starved(&first) { worker.alone(run) } else { Ok(first) }
}

impl Worker<'_> {
    /// Runs a job whose usage is all that is wanted, or a tool such as Valgrind. It starts plainly.
    pub fn measure(&mut self, job: &Job) -> Result<Execution> {
        let was_starved = |execution: &Execution| execution.limit == Some(Limit::Starved);
        again_if_starved(self, |worker| worker.executor.execute(job), was_starved)
    }
}

fn is_near_a_limit(usage: Usage, limits: Limits) -> bool {
    usage.cpu > limits.time / 2
        || usage.wall > limits.wall() / 2
        || usage.memory > Some(limits.memory / 4 * 3)
}

/// A program that was stopped has printed as much as it happened to get to.
fn are_alike(a: &Execution, b: &Execution) -> bool {
    let printed_alike =
        (&a.stdout, a.printed_the_answer, &a.files) == (&b.stdout, b.printed_the_answer, &b.files);
    a.limit == b.limit && (a.limit.is_some() || (a.exit == b.exit && printed_alike))
}

impl Runner {
    /// Without `server`, every start is plain.
    pub fn new(program: Program, server: Option<ServerKind>, log: Arc<Log>) -> Self {
        let server = server.map_or(Server::Unused, Server::Trusted);
        let record = Mutex::new(Record { server, ..Record::default() });
        Self { program, any_output_will_do: false, record, log }
    }

    pub fn into_generator(self) -> Self {
        Self { any_output_will_do: true, ..self }
    }

    /// Runs the job, and gives the execution that counts with what `assess` made of it.
    ///
    /// A served execution's usage has the measured cost of a plain start added, so that it compares
    /// with limits, and with other solvers, as a plain one would.
    pub fn run<T: Assessment>(
        &self,
        worker: &mut Worker,
        job: &mut Job,
        mut assess: impl FnMut(&mut Worker, &Execution) -> Result<T>,
    ) -> Result<(Execution, T)> {
        let mut first = self.run_once(worker, job)?;
        let assessment = assess(worker, &first)?;
        if !first.served
            || self.was_cut_short(job, &first)
            || (assessment.passed() && self.believe(&mut first, job.limits))
        {
            return Ok((first, assessment));
        }
        let second = self.confirm(worker, job, &first)?;
        let stands = assessment.passed() && are_alike(&first, &second);
        let assessment = if stands { assessment } else { assess(worker, &second)? };
        lock(&self.record).confirmed_passes += u64::from(assessment.passed());
        Ok((second, assessment))
    }

    /// Nothing is concluded from a run that was given less than its time and used it up.
    fn was_cut_short(&self, job: &Job, execution: &Execution) -> bool {
        job.limits.time < self.program.limits.time
            && matches!(execution.limit, Some(Limit::Cpu | Limit::Wall))
    }

    /// Runs the job just once, the quickest way, for a result that only guides.
    pub fn run_once(&self, worker: &mut Worker, job: &mut Job) -> Result<Execution> {
        let server = lock(&self.record).server;
        match server {
            Server::Trusted(kind) if worker.may_serve() => self.served(worker, job, kind),
            _ => self.plain(worker, job),
        }
    }

    /// Repeats a served execution from a plain start, which is the one that counts.
    pub fn confirm(
        &self,
        worker: &mut Worker,
        job: &mut Job,
        served: &Execution,
    ) -> Result<Execution> {
        let plain = self.plain(worker, job)?;
        if self.was_cut_short(job, &plain) {
            return Ok(plain);
        }
        let is_consistent =
            are_alike(served, &plain) || self.is_only_random(worker, job, served, &plain)?;
        let mut record = lock(&self.record);
        if !is_consistent {
            drop(record);
            self.discredit_server();
            return Ok(plain);
        }
        record.add_start_sample(served.usage, plain.usage);
        let was_idle = served.limit == Some(Limit::Wall);
        record.lost += if was_idle { served.usage.wall } else { served.usage.cpu };
        if record.lost > record.saved + MAX_LOSS {
            record.stop_serving();
        }
        Ok(plain)
    }

    /// For when a served result is found to differ from a plain start's.
    pub fn discredit_server(&self) {
        let mut record = lock(&self.record);
        if std::mem::replace(&mut record.server, Server::Discredited) == Server::Discredited {
            return;
        }
        if record.unconfirmed > 0 {
            self.log.retract_served_results();
        }
        if !self.any_output_will_do {
            self.log.note(JudgingNote::ServedDiffers(self.program.name.clone()));
        }
    }

    fn served(&self, worker: &mut Worker, job: &mut Job, kind: ServerKind) -> Result<Execution> {
        job.start = Start::Served(kind);
        let execution = self.execute(worker, job)?;
        if !execution.served {
            lock(&self.record).stop_serving();
        }
        Ok(execution)
    }

    fn plain(&self, worker: &mut Worker, job: &mut Job) -> Result<Execution> {
        job.start = Start::Plain;
        self.execute(worker, job)
    }

    fn execute(&self, worker: &mut Worker, job: &Job) -> Result<Execution> {
        Ok(self.program.interpret(worker.measure(job)?))
    }

    /// How many of the first served passes are repeated, and then one in how many. Being prime, that
    /// keeps step with no pattern of cases. No verdict rests on what a generator prints, and Python
    /// takes ten clones' time to start.
    fn repeats(&self, kind: ServerKind) -> (u64, u64) {
        match kind {
            ServerKind::Native => (8, 31),
            _ if self.any_output_will_do => (MAX_ECHOES.into(), 251),
            _ => (8, 61),
        }
    }

    /// Whether a served pass may stand with no plain start.
    fn believe(&self, served: &mut Execution, limits: Limits) -> bool {
        let mut record = lock(&self.record);
        let Server::Trusted(kind) = record.server else { return false };
        record.passes += 1;
        let usage = Usage {
            cpu: served.usage.cpu + record.start_cost.cpu,
            wall: served.usage.wall + record.start_cost.wall,
            memory: served.usage.memory.map(|peak| peak + record.start_cost.memory.unwrap_or(0)),
        };
        let (first_passes, period) = self.repeats(kind);
        if record.confirmed_passes < first_passes
            || record.passes.is_multiple_of(period)
            || is_near_a_limit(usage, limits)
        {
            return false;
        }
        record.unconfirmed += 1;
        let saving = record.start_cost.cpu;
        record.saved += saving;
        served.usage = usage;
        true
    }

    /// Whether two runs of a generator differ only because it draws its own seed. Python reseeds
    /// `random` in each clone, so there that is no fault of the server, unless the generator stops
    /// being random when served. A native one may seed from an address or from `clock()`, which vary
    /// far less among clones, and it loses little by plain starts.
    fn is_only_random(
        &self,
        worker: &mut Worker,
        job: &mut Job,
        served: &Execution,
        plain: &Execution,
    ) -> Result<bool> {
        let Some(kind @ ServerKind::Python { .. }) = self.program.server else { return Ok(false) };
        if !self.any_output_will_do || (served.code(), plain.code()) != (Some(0), Some(0)) {
            return Ok(false);
        }
        let is_echo = are_alike(served, &self.served(worker, job, kind)?);
        let mut record = lock(&self.record);
        record.echoes = if is_echo { record.echoes + 1 } else { 0 };
        Ok(record.echoes < MAX_ECHOES)
    }
}

impl Record {
    fn stop_serving(&mut self) {
        if let Server::Trusted(_) = self.server {
            self.server = Server::Unused;
        }
    }

    fn add_start_sample(&mut self, served: Usage, plain: Usage) {
        if self.start_samples.len() == MAX_START_SAMPLES {
            return;
        }
        self.start_samples.push(Usage {
            cpu: plain.cpu.saturating_sub(served.cpu),
            wall: plain.wall.saturating_sub(served.wall),
            memory: plain.memory.zip(served.memory).map(|(more, less)| more.saturating_sub(less)),
        });
        let samples = || self.start_samples.iter();
        self.start_cost = Usage {
            cpu: median(samples().map(|sample| sample.cpu)),
            wall: median(samples().map(|sample| sample.wall)),
            memory: median(samples().map(|sample| sample.memory)),
        };
    }
}
