//! Threads that take numbered jobs in order. They only wait on children, so threads are enough.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, RwLock, RwLockReadGuard};
use std::time::Duration;

use crate::exec::{Executor, cores, interrupt};
use crate::model::report::Report;
use crate::model::{Error, Result, lock};

/// Where long work says how it is going.
pub trait Progress: Sync {
    /// A new stage, with its number of steps if that is known.
    fn begin(&self, stage: &str, steps: Option<u64>);
    fn step(&self);
    /// The verdicts are in, and only their explanations are still to come.
    fn preview(&self, _report: &Report) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Go,
    /// Start no later job. Every earlier one still runs.
    Stop,
}

impl Flow {
    pub fn stop_if(is_last: bool) -> Self {
        if is_last { Self::Stop } else { Self::Go }
    }
}

/// One thread's means of running programs.
pub struct Worker<'a> {
    pub(super) executor: Box<dyn Executor>,
    may_serve: bool,
    /// Solvers are stopped after this, if it is less than their limit.
    pub(super) time_cap: Duration,
    /// Every worker holds this for reading while it works.
    floor: Option<&'a RwLock<()>>,
    turn: Option<RwLockReadGuard<'a, ()>>,
}

impl Worker<'_> {
    /// Does `work` with no fork server, for a result that will be stored or reported.
    pub fn plainly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.may_serve, false);
        let done = work(self);
        self.may_serve = before;
        done
    }

    /// Does `work` with solvers stopped early. A TLE then says nothing of them.
    pub fn hurriedly<T>(&mut self, cap: Duration, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.time_cap, cap);
        let done = work(self);
        self.time_cap = before;
        done
    }

    pub(super) fn may_serve(&self) -> bool {
        self.may_serve
    }

    /// Does `work` while no other worker does anything.
    pub(super) fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.turn = None;
        let only = self.floor.map(RwLock::write);
        let done = work(self);
        drop(only);
        self.take_turn();
        done
    }

    /// Does `wait`, which runs nothing, without holding up a worker that needs the machine to itself.
    pub fn idle<T>(&mut self, wait: impl FnOnce() -> T) -> T {
        self.turn = None;
        let done = wait();
        self.take_turn();
        done
    }

    fn take_turn(&mut self) {
        self.turn = None;
        self.turn = self.floor.and_then(|floor| floor.read().ok());
    }
}

#[derive(Clone)]
pub struct Workers {
    /// How many there may be at once.
    pub jobs: usize,
    new_executor: Arc<dyn Fn() -> Box<dyn Executor> + Send + Sync>,
}

impl Workers {
    pub fn new(
        jobs: usize,
        new_executor: impl Fn() -> Box<dyn Executor> + Send + Sync + 'static,
    ) -> Self {
        Self { jobs, new_executor: Arc::new(new_executor) }
    }

    /// A worker for the calling thread.
    pub fn one<'a>(&self) -> Worker<'a> {
        Worker {
            executor: (self.new_executor)(),
            may_serve: true,
            time_cap: Duration::MAX,
            floor: None,
            turn: None,
        }
    }

    /// Runs jobs `0..count`. If some fail, gives the error of the earliest.
    pub fn parallel_for(
        &self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Result<Flow> + Sync,
    ) -> Result<()> {
        self.share_out(count, &work)
    }

    /// The same, and gives the jobs' results in order, as far as none is missing.
    pub fn map<T: Send>(
        &self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Result<(T, Flow)> + Sync,
    ) -> Result<Vec<T>> {
        let results = Vec::from_iter((0..count).map(|_| Mutex::new(None)));
        self.share_out(count, &|worker, job| {
            let (result, flow) = work(worker, job)?;
            *lock(&results[job]) = Some(result);
            Ok(flow)
        })?;
        Ok(results.iter().map_while(|result| lock(result).take()).collect())
    }

    /// It is not generic, so that threads and their errors are compiled once.
    fn share_out(
        &self,
        count: usize,
        work: &(dyn Fn(&mut Worker, usize) -> Result<Flow> + Sync),
    ) -> Result<()> {
        let (next, end, floor) = (AtomicUsize::new(0), AtomicUsize::new(count), RwLock::new(()));
        let errors = Mutex::new(Vec::new());
        let take_jobs = || {
            let mut worker = Worker { floor: Some(&floor), ..self.one() };
            loop {
                worker.take_turn();
                let job = next.fetch_add(1, Ordering::Relaxed);
                if job >= end.load(Ordering::Relaxed) {
                    return;
                }
                let flow = interrupt::check().and_then(|()| work(&mut worker, job));
                if flow.map_err(|error| lock(&errors).push((job, error))) != Ok(Flow::Go) {
                    end.fetch_min(job, Ordering::Relaxed);
                }
            }
        };
        let workers = self.jobs.min(count);
        let started = std::thread::scope(|scope| {
            let start = |&worker: &usize| {
                let settled = move || {
                    cores::settle(worker, workers);
                    take_jobs();
                };
                std::thread::Builder::new().spawn_scoped(scope, settled).is_ok()
            };
            // With fewer threads than asked for, the work is only slower.
            (0..workers).filter(|_| workers > 1).filter(start).count()
        });
        if started == 0 {
            take_jobs();
        }
        let earliest = lock(&errors).drain(..).min_by_key(|(job, _): &(usize, Error)| *job);
        earliest.map_or(Ok(()), |(_, error)| Err(error))
    }
}
