//! Keeps a contained fork server from working or hoarding where no case's limits would see it.

use std::time::Duration;

use rustix::process::Pid;

use super::quota::{self, Quota};
use crate::exec::wire::Request;

/// A server is measured again when it has used this much more CPU time.
const MEASURED_EVERY: Duration = Duration::from_millis(5);

pub struct ServerWatch {
    pid: Pid,
    quota: Quota,
    /// A clone that uses over half the time limit is run again plainly. So with this as the other
    /// half, a server can't help a case to pass.
    max_cpu: Duration,
    measured_at: Duration,
}

fn cpu_time(pid: Pid) -> Option<Duration> {
    // This is the id that clock_getcpuclockid(3) gives.
    let clock = (!pid.as_raw_pid() << 3) | 2;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live local.
    let is_read = unsafe { libc::clock_gettime(clock, &raw mut time) } == 0;
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

impl ServerWatch {
    pub fn new(pid: Pid, request: &Request) -> Self {
        let (quota, max_cpu) = (Quota::of(request), request.limits.time / 2);
        Self { pid, quota, max_cpu, measured_at: Duration::ZERO }
    }

    /// Whether honest work has used so much of its time that it had better be replaced.
    pub fn is_worn(&self) -> bool {
        self.measured_at > self.max_cpu / 2
    }

    pub fn is_over(&mut self) -> bool {
        let Some(cpu) = cpu_time(self.pid).filter(|&cpu| cpu <= self.max_cpu) else { return true };
        if cpu < self.measured_at + MEASURED_EVERY {
            return false;
        }
        self.measured_at = cpu;
        quota::is_over(self.pid, &self.quota)
    }
}
