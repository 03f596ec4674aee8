//! The thread of a launcher that starts contained programs.
//!
//! A seccomp filter takes longer to install than a short case takes to run. But it belongs to a
//! thread and passes to that thread's children, so this one installs it once. The launcher's main
//! thread stays free of it, and answers the calls that it holds.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::mpsc::{self, Receiver, Sender};

use rustix::event::EventfdFlags;
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::filter::filter;
use super::listener::Listener;
use crate::exec::cores::Mask;
use crate::exec::procfs;
use crate::exec::restrictions::Restrictions;
use crate::exec::sys::{self, Spawn};

/// A `Spawn` that owns its parts, so that it can pass between threads.
pub struct Order {
    pub executable: OsString,
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub folder: OsString,
    pub files: Vec<OwnedFd>,
    pub stack: u64,
    pub cores: Option<Mask>,
    pub restrictions: Restrictions,
}

pub struct Starter {
    orders: Sender<Order>,
    results: Receiver<io::Result<Pid>>,
    /// Readable when there is a result.
    pub finished: OwnedFd,
    pub thread: Pid,
    children: File,
}

fn gone<E>(_: E) -> io::Error {
    io::ErrorKind::BrokenPipe.into()
}

/// Root keeps only the right to read past a file's mode, since the program's own files may belong
/// to another user. Landlock still decides which files those are.
fn drop_capabilities() -> io::Result<()> {
    let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

fn confine_this_thread(free_signals: bool) -> io::Result<(Listener, Pid, File)> {
    let children = File::open("/proc/thread-self/children")?;
    drop_capabilities()?;
    let listener = Listener::install(&filter(free_signals)?)?;
    Ok((listener, rustix::thread::gettid(), children))
}

fn start(order: Order) -> io::Result<Pid> {
    sys::spawn(&Spawn {
        executable: &order.executable,
        argv: &order.argv,
        env: &order.env,
        folder: &order.folder,
        files: &order.files.iter().map(AsFd::as_fd).collect::<Vec<_>>(),
        stack: order.stack,
        cores: order.cores,
        restrictions: Some(&order.restrictions),
    })
}

impl Starter {
    pub fn new(free_signals: bool) -> io::Result<(Self, Listener)> {
        let finished = rustix::event::eventfd(0, EventfdFlags::CLOEXEC)?;
        let bell = finished.try_clone()?;
        let (orders, inbox) = mpsc::channel();
        let (outbox, results) = mpsc::channel();
        let (ready, greeting) = mpsc::channel();
        std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
            let confined = confine_this_thread(free_signals);
            let is_confined = confined.is_ok();
            if ready.send(confined).is_ok() && is_confined {
                for order in inbox {
                    let _ = outbox.send(start(order));
                    let _ = rustix::io::write(&bell, &1u64.to_ne_bytes());
                }
            }
        })?;
        let (listener, thread, children) = greeting.recv().map_err(gone)??;
        listener.prefer_same_core();
        Ok((Self { orders, results, finished, thread, children }, listener))
    }

    pub fn order(&self, order: Order) -> io::Result<()> {
        self.orders.send(order).map_err(gone)
    }

    /// Waits for the result of the last order.
    pub fn result(&self) -> io::Result<Pid> {
        rustix::io::read(&self.finished, &mut [0; 8])?;
        self.results.recv().map_err(gone)?
    }

    /// This thread's children, oldest first.
    pub fn children(&self) -> io::Result<Vec<Pid>> {
        let mut list = String::new();
        (&self.children).rewind()?;
        (&self.children).take(u64::MAX).read_to_string(&mut list)?;
        Ok(procfs::parse_pids(&list).collect())
    }
}
