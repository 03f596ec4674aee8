//! Runs a solver against an interactor, passing on and recording what each says.
//!
//! Who failed first is decided by cause, not by the clock. When the solver fails, the interactor
//! is not told until it has read all that was said and is waiting for more. If it rejects before
//! that, the solver had already gone wrong.

use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::capture::{Inflow, Outflow};
use super::job::{Dialogue, FirstToEnd, Job};
use super::launcher::{Launcher, POLL_INTERVAL, broken};
use super::transcript::Transcript;
use super::wire::{Measured, Partner};
use super::{interrupt, procfs, sys};
use crate::model::{Execution, Exit, Result};

/// How many polls in a row must find the interactor waiting, and how far apart they are.
const IDLE_POLLS: u32 = 3;
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How far one side may write ahead of what the other has read. Past that it waits, as on a pipe.
const MAX_BACKLOG: usize = 2 << 20;
/// A failed solver has flooded its interactor if that is still this far behind after `GRACE`.
const FLOOD: usize = 16 << 10;
const GRACE: Duration = Duration::from_secs(1);

struct Party<'a> {
    launcher: &'a mut Launcher,
    job: &'a Job<'a>,
    mark: char,
    stdin: Outflow,
    stdout: Inflow,
    stderr: Inflow,
    ended: Option<Measured>,
}

impl<'a> Party<'a> {
    fn start(
        (launcher, job): (&'a mut Launcher, &'a Job<'a>),
        partner: Partner,
        mark: char,
    ) -> Result<Self> {
        let stdin = Outflow::new().map_err(broken)?;
        let (stdout, out_far) = Inflow::new().map_err(broken)?;
        let (stderr, err_far) = Inflow::new().map_err(broken)?;
        let streams = [stdin.far().as_fd(), out_far.as_fd(), err_far.as_fd()];
        launcher.begin(job, Some(partner), streams)?;
        Ok(Self { launcher, job, mark, stdin, stdout, stderr, ended: None })
    }

    fn is_over_its_output_limit(&self) -> bool {
        self.stdout.total > self.job.limits.output
    }

    fn into_execution(self, measured: Measured) -> Result<Execution> {
        self.launcher.collect(self.job, measured, self.stdout, self.stderr)
    }

    /// What is worth waiting on, given what `other` has said that this one has yet to be sent.
    fn watched(&self, other: &Self) -> [Option<(&OwnedFd, PollFlags)>; 4] {
        let readable = |fd, wanted: bool| wanted.then_some((fd, PollFlags::IN));
        let may_talk = !self.stdout.closed && !self.is_over_its_output_limit();
        let unsent = self.stdin.pipe.as_ref().filter(|_| !other.stdout.bytes.is_empty());
        [
            readable(&self.stdout.pipe, may_talk && self.stdout.bytes.len() < MAX_BACKLOG),
            readable(&self.stderr.pipe, !self.stderr.closed),
            readable(&self.launcher.channel.socket, self.ended.is_none()),
            unsent.map(|pipe| (pipe, PollFlags::OUT)),
        ]
    }

    fn listen(
        &mut self,
        [out, err, replied, _]: [bool; 4],
        transcript: &mut Transcript,
    ) -> Result<()> {
        if out {
            let count = self.stdout.pull().map_err(broken)?;
            transcript.record(self.mark, &self.stdout.bytes[self.stdout.bytes.len() - count..]);
            if self.is_over_its_output_limit() {
                self.launcher.stop()?;
            }
        }
        if err {
            self.stderr.pull_capped(self.job).map_err(broken)?;
        }
        if replied {
            self.ended = Some(self.launcher.reply(self.job)?);
            self.stdin.pipe = None;
        }
        Ok(())
    }

    /// It will say no more, and all that it said has been passed on.
    fn is_done_talking(&self) -> bool {
        (self.stdout.closed || self.is_over_its_output_limit()) && self.stdout.bytes.is_empty()
    }
}

/// Waits for something to happen, and says which of `watched` are ready.
fn wait(
    watched: [[Option<(&OwnedFd, PollFlags)>; 4]; 2],
    timeout: Duration,
) -> Result<[[bool; 4]; 2]> {
    let wanted = watched.as_flattened().iter().flatten();
    let mut fds: Vec<PollFd> = wanted.map(|(fd, flags)| PollFd::new(fd, *flags)).collect();
    sys::wait_for(&mut fds, timeout).map_err(broken)?;
    interrupt::check()?;
    let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(watched.map(|party| party.map(|fd| fd.is_some() && ready.next() == Some(true))))
}

/// See `Executor::converse`. After an `Err` neither launcher is of any more use.
pub fn converse(
    solver: (&mut Launcher, &Job),
    interactor: (&mut Launcher, &Job),
    accepted: i32,
) -> Result<Dialogue> {
    // Neither pays for the other's thinking, up to what is usual for a helper.
    let max_excused = solver.1.limits.for_helpers().time;
    let relay = rustix::thread::gettid().as_raw_pid();
    let partner =
        |launcher: &Launcher| Partner { pid: launcher.pid().as_raw_pid(), relay, max_excused };
    let partners = (partner(solver.0), partner(interactor.0));
    let mut interactor = Party::start(interactor, partners.0, '<')?;
    let mut solver = Party::start(solver, partners.1, '>')?;
    let mut transcript = Transcript::new(solver.job.keeps_everything);
    let (mut first_to_end, mut wind_down) = (FirstToEnd::Interactor, None);
    loop {
        let both_ended = solver.ended.zip(interactor.ended);
        let timeout = match solver.ended {
            _ if both_ended.is_some() => Duration::ZERO,
            Some(_) if first_to_end == FirstToEnd::Interactor => IDLE_POLL_INTERVAL,
            _ => POLL_INTERVAL,
        };
        let ready = wait([solver.watched(&interactor), interactor.watched(&solver)], timeout)?;
        if let Some((solved, judged)) = both_ended
            && !ready.as_flattened().contains(&true)
        {
            return Ok(Dialogue {
                solver: solver.into_execution(solved)?,
                interactor: interactor.into_execution(judged)?,
                first_to_end,
                transcript: transcript.text(),
            });
        }
        solver.listen(ready[0], &mut transcript)?;
        interactor.listen(ready[1], &mut transcript)?;
        solver.stdin.push(&mut interactor.stdout.bytes).map_err(broken)?;
        interactor.stdin.push(&mut solver.stdout.bytes).map_err(broken)?;

        if ready[1][2] && interactor.ended.is_some_and(|end| end.exit != Exit::Code(accepted)) {
            solver.launcher.stop()?;
        }
        if interactor.is_done_talking() {
            solver.stdin.pipe = None;
        }
        if let (Some(solved), None, FirstToEnd::Interactor) =
            (solver.ended, interactor.ended, first_to_end)
        {
            let wind_down = wind_down.get_or_insert_with(|| WindDown {
                solved,
                since: Instant::now(),
                idle_polls: 0,
            });
            first_to_end = wind_down.poll(&solver, &mut interactor, ready[1].contains(&true))?;
        }
    }
}

/// The time in which the solver has ended and the interactor has not been told.
struct WindDown {
    solved: Measured,
    since: Instant,
    idle_polls: u32,
}

impl WindDown {
    /// Tells or stops the interactor once that is due. Until then it may still be the first to end.
    fn poll(
        &mut self,
        solver: &Party,
        interactor: &mut Party,
        was_active: bool,
    ) -> Result<FirstToEnd> {
        let is_clean = self.solved.exit == Exit::Code(0) && self.solved.limit.is_none();
        let unread = interactor.stdin.unread(&solver.stdout.bytes);
        let was_stopped = self.solved.limit.is_some() || solver.is_over_its_output_limit();
        if was_stopped && unread > FLOOD && self.since.elapsed() > GRACE {
            return interactor.launcher.stop().map(|()| FirstToEnd::FloodingSolver);
        } else if solver.is_done_talking() {
            let may_be_idle = !is_clean && unread == 0 && !was_active;
            let is_idle = may_be_idle && procfs::is_blocked(interactor.launcher.pid());
            self.idle_polls = if is_idle { self.idle_polls + 1 } else { 0 };
            if is_clean || self.idle_polls >= IDLE_POLLS {
                interactor.stdin.pipe = None;
                return Ok(FirstToEnd::Solver);
            }
        }
        Ok(FirstToEnd::Interactor)
    }
}
