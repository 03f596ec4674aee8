//! Just enough HTTP to take one JSON document from a browser extension, at a bounded cost in
//! memory and time.

use std::io::ErrorKind::{Interrupted, WouldBlock};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use httparse::Status;

use crate::exec::interrupt;
use crate::model::describe_io;
use crate::model::units::{self, MIB};

const MAX_HEAD_BYTES: u64 = 32 << 10;
const MAX_HEADERS: usize = 100;
const MAX_BODY_BYTES: u64 = 16 * MIB;
/// For a whole request, however slowly its bytes come.
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// How long the rest of a refused request is read, so that its sender gets to see the reply.
const LINGER_TIME: Duration = Duration::from_secs(1);
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

pub const OK: &str = "200 OK";
pub const BAD_REQUEST: &str = "400 Bad Request";
pub const FAILED: &str = "500 Internal Server Error";
const FORBIDDEN: &str = "403 Forbidden";

pub struct Refusal {
    pub status: &'static str,
    pub cause: String,
}

fn refuse<T>(status: &'static str, cause: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, cause: cause.into() })
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self { status: BAD_REQUEST, cause: describe_io(&error) }
    }
}

/// A stream that gives up at a deadline, or on Ctrl-C.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(Some(POLL_INTERVAL))?;
        while Instant::now() < self.deadline && !interrupt::is_requested() {
            match self.stream.read(buffer) {
                Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => {}
                read => return read,
            }
        }
        Err(io::Error::other("it did not arrive in time"))
    }
}

/// The request's method and headers, in lower case.
struct Head {
    method: String,
    headers: Vec<(String, String)>,
}

impl Head {
    /// Takes whole lines up to the blank one, so that the body stays in the reader.
    fn read(reader: &mut impl BufRead) -> Result<Self, Refusal> {
        let (mut limited, mut bytes) = (reader.take(MAX_HEAD_BYTES), Vec::new());
        while !bytes.ends_with(b"\n\r\n") && !bytes.ends_with(b"\n\n") {
            if limited.read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase();
        match request.parse(&bytes) {
            Ok(Status::Complete(_)) => {
                let headers =
                    request.headers.iter().map(|it| (it.name.to_lowercase(), lower(it.value)));
                let method = request.method.unwrap_or_default().to_lowercase();
                Ok(Self { method, headers: headers.collect() })
            }
            Ok(Status::Partial) if limited.limit() > 0 => {
                refuse(BAD_REQUEST, "it ends within its headers")
            }
            Ok(Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                refuse("431 Request Header Fields Too Large", "its headers are too long")
            }
            Err(error) => refuse(BAD_REQUEST, format!("it is not HTTP: {error}")),
        }
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.trim())
    }

    /// A browser gives a page's request the page's `Origin`. Where the page's own name has been
    /// made to resolve to this machine, that name is the `Host`.
    fn is_from_a_page(&self) -> bool {
        let is_extension = |origin: &str| {
            origin.split_once("://").is_some_and(|(scheme, _)| EXTENSION_SCHEMES.contains(&scheme))
        };
        let is_local = |host: &str| {
            let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
            LOCAL_HOSTS.contains(&with_port.map_or(host, |(name, _)| name))
        };
        !(self.values("origin").all(is_extension) && self.values("host").all(is_local))
    }

    /// The length of the body, if the request is one to take.
    fn admit(&self) -> Result<u64, Refusal> {
        let is_json =
            |kind: &str| kind.split(';').next().map(str::trim) == Some("application/json");
        if self.is_from_a_page() {
            return refuse(FORBIDDEN, "it comes from a web page, and not from the extension");
        } else if self.method != "post" {
            return refuse("405 Method Not Allowed", "only POST is taken");
        } else if !self.values("content-type").next().is_some_and(is_json) {
            return refuse("415 Unsupported Media Type", "its type is not application/json");
        }
        match self.values("content-length").next().map(str::parse::<u64>) {
            Some(Ok(length)) if length <= MAX_BODY_BYTES => Ok(length),
            Some(Ok(_)) => refuse(
                "413 Content Too Large",
                format!("it is larger than the limit of {}", units::size(MAX_BODY_BYTES)),
            ),
            _ => refuse("411 Length Required", "it has no valid Content-Length"),
        }
    }
}

/// The body of the connection's request. `None` if nothing is sent, as on a browser's spare one.
pub fn receive(mut stream: &TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    stream.set_write_timeout(Some(LINGER_TIME))?;
    let mut reader = BufReader::new(Timed { stream, deadline: Instant::now() + REQUEST_TIME });
    if reader.fill_buf().map_or(true, <[u8]>::is_empty) {
        return Ok(None);
    }
    let head = Head::read(&mut reader)?;
    let length = head.admit()?;
    if head.values("expect").any(|value| value == "100-continue") {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    if (reader.take(length).read_to_end(&mut body)? as u64) < length {
        return refuse(BAD_REQUEST, "it is shorter than its Content-Length");
    }
    Ok(Some(body))
}

/// Replies and ends the connection. A sender that has gone is no error.
pub fn reply(mut stream: &TcpStream, status: &str, words: &str) {
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
        X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{words}\n",
        words.len() + 1
    );
    let _ = stream.write_all(response.as_bytes()).and_then(|()| stream.shutdown(Shutdown::Write));
    // To close with bytes unread would reset the connection, and the reply could be lost.
    let _ =
        io::copy(&mut Timed { stream, deadline: Instant::now() + LINGER_TIME }, &mut io::sink());
}
