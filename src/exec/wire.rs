//! Messages between the judge, its launchers and their fork servers: one packet each, with the
//! program's three standard streams attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::job::{SandboxPolicy, ServerKind};
use super::refusal::Refusal;
use crate::model::{Exit, Limit, Limits, Usage};

/// `fork_server/serve.h` has a buffer of this size too.
const MAX_PACKET_BYTES: usize = 1 << 16;

/// The part of a `Job` that a launcher needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub folder: OsString,
    pub scratch: OsString,
    /// How much its `files_in` and `files_out` may come to.
    pub own_file_bytes: u64,
    pub limits: Limits,
    pub stack: u64,
    pub sandbox: SandboxPolicy,
    pub server: Option<ServerKind>,
    pub partner: Option<Partner>,
}

/// The other side of a dialogue. The wall clock stands still while that is at work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Partner {
    /// Its launcher.
    pub pid: i32,
    /// The judge's thread that passes on what each side says.
    pub relay: i32,
    pub max_excused: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Run(Request),
    /// Ends the running program, if there still is one.
    Stop,
}

/// A launcher's first message: its folder, or why it could not start.
pub type Greeting = Result<OsString, String>;

/// A launcher's reply to `Order::Run`. An error is the errno of a program that could not start.
pub type Reply = Result<Measured, i32>;

/// The part of an `Execution` that a launcher knows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measured {
    pub exit: Exit,
    pub limit: Option<Limit>,
    pub usage: Usage,
    pub served: bool,
    pub refusal: Option<Refusal>,
}

/// The name that a launcher is started under. Its one argument is where to make its folder.
pub const LAUNCHER_NAME: &str = "flipjudge (launcher)";

pub struct Channel {
    pub socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; MAX_PACKET_BYTES] }
    }

    /// A channel, and the far end for another process.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let kind = SocketType::SEQPACKET;
        let (near, far) =
            rustix::net::socketpair(AddressFamily::UNIX, kind, SocketFlags::CLOEXEC, None)?;
        Ok((Self::new(near), far))
    }

    pub fn send_bytes(&self, bytes: &[u8], streams: &[BorrowedFd]) -> io::Result<()> {
        if bytes.len() > MAX_PACKET_BYTES {
            return Err(io::Error::other("a command may have at most 64 KiB of arguments"));
        }
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !streams.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(streams));
        }
        let data = [IoSlice::new(bytes)];
        retry_on_intr(|| {
            rustix::net::sendmsg(&self.socket, &data, &mut control, SendFlags::NOSIGNAL)
        })?;
        Ok(())
    }

    pub fn receive_bytes(&mut self) -> io::Result<(&[u8], Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let mut data = [IoSliceMut::new(&mut self.buffer)];
            rustix::net::recvmsg(&self.socket, &mut data, &mut control, RecvFlags::CMSG_CLOEXEC)
        })?;
        if received.bytes == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut streams = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(attached) = message {
                streams.extend(attached);
            }
        }
        Ok((&self.buffer[..received.bytes], streams))
    }

    pub fn send(&self, message: &impl Serialize, streams: &[BorrowedFd]) -> io::Result<()> {
        self.send_bytes(&postcard::to_allocvec(message).map_err(invalid)?, streams)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let (bytes, streams) = self.receive_bytes()?;
        Ok((postcard::from_bytes(bytes).map_err(invalid)?, streams))
    }
}

fn invalid(error: postcard::Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error.to_string())
}
