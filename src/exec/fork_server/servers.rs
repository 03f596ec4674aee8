//! A launcher's side of its fork servers.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::process::{Pid, Signal};

use super::linkage::PYTHON_LIBRARY;
use super::served_copy;
use crate::exec::capture::{Inflow, memory_file};
use crate::exec::cores::Mask;
use crate::exec::job::{SandboxPolicy, ServerKind};
use crate::exec::sandbox::{Sandbox, ServerWatch};
use crate::exec::sys::{self, Spawn};
use crate::exec::wire::{Channel, Request};

const PYTHON_SOURCE: &str = include_str!("server.py");
/// How a server's start names its `code`.
const PATH_OF_CODE: &str = "/proc/self/fd/4";

/// A server that takes longer than this to clone itself has been stopped or is broken.
const TIMEOUT: Duration = Duration::from_secs(5);
/// Clones share their server's address layout and hash seed, so a server is replaced after this many.
const MAX_CLONES: u32 = 256;
/// One in the sandbox may be replaced sooner, but not so soon that it would not pay.
const MIN_CLONES: u32 = 32;
const MAX_SERVERS: usize = 32;

/// What is fixed when a server starts.
#[derive(Clone, PartialEq)]
struct Identity {
    kind: ServerKind,
    /// The executable, and for Python everything up to the script.
    command: Vec<OsString>,
    argument_count: usize,
    env: Vec<(OsString, OsString)>,
    stack: u64,
    sandbox: SandboxPolicy,
}

struct Server {
    identity: Identity,
    /// The executable with the server in it, or the library that Python preloads.
    code: OwnedFd,
    pid: Pid,
    channel: Channel,
    clones: u32,
    /// Only for one in the sandbox.
    watch: Option<ServerWatch>,
}

#[derive(Default)]
pub struct ForkServers {
    /// The cores that clones may use.
    cores: Mask,
    live: Vec<Server>,
    /// Those that died. Whatever killed one would do so again.
    dead: Vec<Identity>,
}

impl ForkServers {
    pub fn new(cores: Mask) -> Self {
        Self { cores, ..Self::default() }
    }

    /// Starts the program as a clone of its server, and that server first if need be.
    pub fn spawn(
        &mut self,
        kind: ServerKind,
        request: &Request,
        streams: [BorrowedFd; 3],
        mut sandbox: Option<&mut Sandbox>,
    ) -> io::Result<Pid> {
        let fixed = match kind {
            ServerKind::Native => 0,
            ServerKind::Python { script } | ServerKind::PythonTracer { script } => script,
        };
        let identity = Identity {
            kind,
            command: request.argv[..=fixed].to_vec(),
            argument_count: request.argv.len(),
            env: request.env.clone(),
            stack: request.stack,
            sandbox: request.sandbox.clone(),
        };
        let mut server = match self.live.iter().position(|server| server.identity == identity) {
            Some(index) => self.live.swap_remove(index),
            None if self.dead.contains(&identity) || self.live.len() == MAX_SERVERS => {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            None => {
                let code = match kind {
                    ServerKind::Native => served_copy::of(request.argv[0].as_ref())?,
                    _ => memory_file(PYTHON_LIBRARY)?,
                };
                Server::start(identity, code, request, sandbox.as_deref_mut())?
            }
        };
        let is_worn = server.watch.as_ref().is_some_and(ServerWatch::is_worn);
        if server.clones >= if is_worn { MIN_CLONES } else { MAX_CLONES } {
            let code = server.code.try_clone()?;
            server = Server::start(server.stop(), code, request, sandbox.as_deref_mut())?;
        }
        // A server that fails is dropped here, and then swept up like any other stray process.
        let pid = server.clone_for(&self.cores, request, streams, sandbox.as_deref())?;
        self.live.push(server);
        Ok(pid)
    }

    pub fn includes(&self, pid: Pid) -> bool {
        self.live.iter().any(|server| server.pid == pid)
    }

    /// Those that are in the sandbox.
    pub fn contained(&self) -> Vec<Pid> {
        self.live.iter().filter(|server| server.watch.is_some()).map(|server| server.pid).collect()
    }

    /// Ends each contained server that is past its limits, and says whether there was one.
    pub fn end_greedy(&mut self) -> bool {
        let is_greedy =
            |server: &mut Server| server.watch.as_mut().is_some_and(ServerWatch::is_over);
        let before = self.dead.len();
        self.dead.extend(self.live.extract_if(.., is_greedy).map(Server::stop));
        self.dead.len() > before
    }

    /// Forgets the server with this pid, if it is one.
    pub fn forget(&mut self, pid: Pid) -> bool {
        let gone = self.live.extract_if(.., |server| server.pid == pid).next();
        gone.map(|server| self.dead.push(server.identity)).is_some()
    }
}

impl Server {
    fn start(
        identity: Identity,
        code: OwnedFd,
        request: &Request,
        sandbox: Option<&mut Sandbox>,
    ) -> io::Result<Self> {
        let (mut argv, mut env) = (request.argv.clone(), identity.env.clone());
        let mut executable = argv[0].clone();
        match identity.kind {
            // Slashes make the path as long as a plain start's, since it lies on the stack.
            ServerKind::Native => {
                executable = format!("{PATH_OF_CODE:/>0$}", executable.len()).into();
            }
            ServerKind::Python { script } => {
                let path = argv[script].clone();
                argv.truncate(script);
                argv.extend(["-c".into(), PYTHON_SOURCE.into(), path, script.to_string().into()]);
            }
            ServerKind::PythonTracer { .. } => env.push(("FLIPJUDGE_SERVE".into(), "1".into())),
        }
        if identity.kind != ServerKind::Native {
            env.push(("LD_PRELOAD".into(), PATH_OF_CODE.into()));
        }
        let (channel, far) = Channel::pair()?;
        set_socket_timeout(&channel.socket, Timeout::Recv, Some(TIMEOUT))?;
        // Python chooses its buffering by what its streams are, so these are of a case's kinds.
        let (stdin, (_unread, stdout)) = (memory_file(b"")?, Inflow::new()?);
        // A server that does not read its requests must not hold the launcher up.
        set_socket_timeout(&channel.socket, Timeout::Send, Some(TIMEOUT))?;
        let spawn = Spawn {
            executable: &executable,
            argv: &argv,
            env: &env,
            folder: "/".as_ref(),
            files: &[stdin.as_fd(), stdout.as_fd(), stdout.as_fd(), code.as_fd(), far.as_fd()],
            stack: identity.stack,
            cores: None,
            restrictions: None,
        };
        let (pid, watch) = match sandbox {
            Some(sandbox) => {
                let pid = sandbox.spawn_server(&spawn, request)?;
                (pid, Some(ServerWatch::new(pid, request)))
            }
            None => (sys::spawn(&spawn)?, None),
        };
        Ok(Self { identity, code, pid, channel, clones: 0, watch })
    }

    fn stop(self) -> Identity {
        if rustix::process::kill_process(self.pid, Signal::KILL).is_ok() {
            sys::reap(Some(self.pid));
        }
        self.identity
    }

    fn clone_for(
        &mut self,
        cores: &Mask,
        request: &Request,
        streams: [BorrowedFd; 3],
        sandbox: Option<&Sandbox>,
    ) -> io::Result<Pid> {
        let mut packet: Vec<u8> = cores.iter().flat_map(|word| word.to_ne_bytes()).collect();
        for word in [&request.folder].into_iter().chain(&request.argv) {
            packet.extend_from_slice(word.as_bytes());
            packet.push(0);
        }
        self.clones += 1;
        self.channel.send_bytes(&packet, &streams)?;
        if let Some(sandbox) = sandbox {
            sandbox.await_clone(self.pid, self.channel.socket.as_fd(), request, TIMEOUT)?;
        }
        let reply = self.channel.receive_bytes()?.0.try_into().map_or(0, i32::from_ne_bytes);
        Pid::from_raw(reply.max(0)).ok_or_else(|| io::Error::from_raw_os_error(-reply))
    }
}
