//! The launcher process: runs one program at a time, within limits, and leaves nothing behind.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal};

use super::cores::{self, Mask};
use super::fork_server::ForkServers;
use super::job::SandboxPolicy;
use super::monitor::Monitor;
use super::sandbox::{Gate, Sandbox};
use super::scratch::Scratch;
use super::sys::Spawn;
use super::wire::{Channel, Greeting, LAUNCHER_NAME, Measured, Order, Reply, Request};
use super::{procfs, sys};
use crate::model::{Exit, Limit};

/// How often contained fork servers are looked at while no program runs.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// If this process was started as a launcher, serves the judge until it goes.
pub fn serve_if_launcher() -> Option<ExitCode> {
    let mut arguments = std::env::args_os();
    arguments.next().filter(|name| name == LAUNCHER_NAME)?;
    let parent = arguments.next()?;
    let channel = Channel::new(io::stdin().as_fd().try_clone_to_owned().ok()?);
    match Supervisor::new(parent.as_ref()) {
        // Serving ends only with an error, usually the end of the channel.
        Ok(mut supervisor) => drop(supervisor.serve(channel)),
        Err(error) => drop(channel.send(&Greeting::Err(error.to_string()), &[])),
    }
    Some(ExitCode::SUCCESS)
}

struct Supervisor {
    child_ended: OwnedFd,
    children: File,
    servers: ForkServers,
    /// Made for the first contained program.
    sandbox: Option<Sandbox>,
    cores: Mask,
    scratch: Scratch,
}

/// A program that has been started.
struct Running {
    pid: Pid,
    since: Instant,
    served: bool,
}

impl Supervisor {
    fn new(parent: &Path) -> io::Result<Self> {
        let scratch = Scratch::new(parent)?;
        let child_ended = sys::become_launcher(scratch.run.as_os_str())?;
        let children = File::open("/proc/thread-self/children").map_err(|_| {
            io::Error::other("this kernel does not list children in /proc (CONFIG_PROC_CHILDREN)")
        })?;
        let cores = cores::of_judge();
        Ok(Self {
            child_ended,
            children,
            servers: ForkServers::new(cores),
            sandbox: None,
            cores,
            scratch,
        })
    }

    fn serve(&mut self, mut judge: Channel) -> io::Result<()> {
        judge.send(&Greeting::Ok(self.scratch.root.clone().into()), &[])?;
        sys::shed_code();
        loop {
            self.await_order(&judge)?;
            if let (Order::Run(request), streams) = judge.receive()? {
                let reply: Reply = match self.start(&request, streams) {
                    Ok(running) => Ok(self.watch(&running, &request, &mut judge)?),
                    Err(error) => Err(error.raw_os_error().unwrap_or(libc::EINVAL)),
                };
                judge.send(&reply, &[])?;
            }
        }
    }

    fn await_order(&mut self, judge: &Channel) -> io::Result<()> {
        let mut fds = [PollFd::new(&judge.socket, PollFlags::IN)];
        while fds[0].revents().is_empty() && !self.servers.contained().is_empty() {
            sys::wait_for(&mut fds, IDLE_POLL_INTERVAL)?;
            self.servers.end_greedy();
        }
        Ok(())
    }

    fn start(&mut self, request: &Request, streams: Vec<OwnedFd>) -> io::Result<Running> {
        let [stdin, stdout, stderr] = &streams[..] else {
            return Err(io::Error::from_raw_os_error(libc::EMFILE));
        };
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()];
        let is_contained = request.sandbox != SandboxPolicy::Unconfined;
        if is_contained && self.sandbox.is_none() {
            self.sandbox = Some(Sandbox::new()?);
        }
        if let Some(kind) = request.server {
            let sandbox = if is_contained { self.sandbox.as_mut() } else { None };
            match self.servers.spawn(kind, request, streams, sandbox) {
                Ok(pid) => return Ok(Running { pid, since: Instant::now(), served: true }),
                Err(_) => self.end_all(|_| {})?,
            }
        }
        let since = Instant::now();
        let spawn = Spawn {
            executable: request.argv.first().ok_or(io::ErrorKind::InvalidInput)?,
            argv: &request.argv,
            env: &request.env,
            folder: &request.folder,
            files: &streams,
            stack: request.stack,
            cores: Some(self.cores),
            restrictions: None,
        };
        let pid = match &mut self.sandbox {
            Some(sandbox) if is_contained => sandbox.spawn(&spawn, request)?,
            _ => sys::spawn(&spawn)?,
        };
        Ok(Running { pid, since, served: false })
    }

    /// Waits until the program ends, breaks a limit or is stopped; then ends all that it started.
    fn watch(
        &mut self,
        running: &Running,
        request: &Request,
        judge: &mut Channel,
    ) -> io::Result<Measured> {
        let mut monitor = Monitor::new(request, running.since);
        let (mut exit, mut limit) = (None, None);
        let mut gate = (request.sandbox != SandboxPolicy::Unconfined).then(|| Gate::new(request));
        let mut lost_server = false;
        while exit.is_none() && limit.is_none() {
            let contained = gate.as_mut().zip(self.sandbox.as_ref());
            let calls = contained.as_ref().map(|(_, sandbox)| sandbox.held_calls());
            let sources = [self.child_ended.as_fd(), judge.socket.as_fd()].into_iter().chain(calls);
            let mut fds: Vec<_> =
                sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            sys::wait_for(&mut fds, monitor.until_next_poll())?;
            let [ended, ordered, called] =
                [0, 1, 2].map(|index| fds.get(index).is_some_and(|fd| !fd.revents().is_empty()));
            if called && let Some((gate, sandbox)) = contained {
                gate.answer_next(sandbox, &self.servers.contained());
                limit = gate.is_over_memory.then_some(Limit::Memory);
            }
            if ended {
                let _ = rustix::io::read(&self.child_ended, &mut [0; 128]);
                while let Some(child) = sys::reap(None) {
                    if !self.servers.forget(child.pid) {
                        monitor.add(&child);
                        exit = exit.or((child.pid == running.pid).then_some(child.exit));
                    } else {
                        lost_server = true;
                    }
                }
            } else if ordered {
                judge.receive::<Order>()?;
                break;
            }
            if exit.is_none() && limit.is_none() && monitor.until_next_poll().is_zero() {
                lost_server |= self.servers.end_greedy();
                let programs = self.programs()?;
                // With too much on disk it is killed, and the gate's refusal says why.
                let Some(held) = gate.as_mut().map_or(Some(0), |gate| gate.measure(&programs))
                else {
                    break;
                };
                limit = monitor.poll(programs, held);
            }
        }
        let wall = monitor.elapsed();
        self.end_all(|child| monitor.add(child))?;
        let (mut limit, mut usage) = monitor.finish(wall, limit);
        // Its server may have done the work for it, so the run says nothing and is repeated.
        if (self.servers.end_greedy() || lost_server) && running.served && gate.is_some() {
            limit = Some(Limit::Starved);
        }
        // A clone may have run to its end before the launcher was woken to start the clock.
        if running.served {
            usage.wall = usage.wall.max(usage.cpu);
        }
        let exit = exit.unwrap_or(Exit::Signal(libc::SIGKILL));
        Ok(Measured {
            exit,
            limit,
            usage,
            served: running.served,
            refusal: gate.and_then(|gate| gate.refusal),
        })
    }

    /// This launcher's children, but for fork servers.
    fn programs(&mut self) -> io::Result<Vec<Pid>> {
        let mut list = String::new();
        self.children.rewind()?;
        (&self.children).take(u64::MAX).read_to_string(&mut list)?;
        let contained = self.sandbox.as_ref().map(Sandbox::children).transpose()?;
        let all = procfs::parse_pids(&list).chain(contained.unwrap_or_default());
        Ok(all.filter(|&pid| !self.servers.includes(pid)).collect())
    }

    /// Ending a child makes its children ours, so this repeats until there are none. Only children
    /// not yet reaped are signalled, whose pids can't have been given to anything else.
    fn end_all(&mut self, mut ended: impl FnMut(&sys::Reaped)) -> io::Result<()> {
        loop {
            let mut programs = self.programs()?;
            // One that took another user's identity can't be ended, and must not be waited for.
            programs.retain(|&pid| {
                let _ = rustix::process::kill_process_group(pid, Signal::KILL);
                rustix::process::kill_process(pid, Signal::KILL).is_ok()
            });
            if programs.is_empty() {
                return Ok(());
            }
            programs.into_iter().filter_map(|pid| sys::reap(Some(pid))).for_each(|one| ended(&one));
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.servers = ForkServers::default();
        let _ = self.end_all(|_| {});
    }
}
