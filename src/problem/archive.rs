//! Unpacks a zip or a tarball into a folder that is gone when the judge is.
//!
//! Both are read twice. `Tally` first checks every entry's name and size, so that a refusal is quick
//! and writes nothing. `Target` then writes the entries.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::ZipArchive;

use crate::exec::{ScratchDir, interrupt};
use crate::files;
use crate::model::units::{self, MIB};
use crate::model::{At, Error, Result, text};

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 4096 * MIB;
const MAX_DEPTH: usize = 32;
const MAX_NAME_BYTES: usize = 4096;
/// For all that describes one entry of a tarball, which is held in memory.
const MAX_HEADER_BYTES: u64 = MIB;

/// With the cause.
type Refusable<T = ()> = std::result::Result<T, String>;

/// Whether this is a zip or a tarball.
pub fn is_archive(path: &Path) -> bool {
    path.is_file() && Unpacked::stem_of(&files::name_of(path)).is_some()
}

pub struct Unpacked {
    /// The archive's contents, below its top folder if it has one.
    pub root: PathBuf,
    archive: PathBuf,
    scratch: ScratchDir,
}

impl Unpacked {
    /// The name without its extensions, if it is an archive's.
    pub fn stem_of(name: &str) -> Option<&str> {
        let lower = name.to_ascii_lowercase();
        let ends = [".zip", ".kpp", ".tar", ".tar.gz", ".tgz"];
        ends.iter().find_map(|end| lower.strip_suffix(end)).map(|stem| &name[..stem.len()])
    }

    pub fn open(archive: &Path) -> Result<Self> {
        let scratch = ScratchDir::new()?;
        let mut root = scratch.path();
        let unpacked = Self::unpack(BufReader::new(File::open(archive).at(archive)?), &root);
        interrupt::check()?;
        unpacked.map_err(|cause| Error::file(archive, cause))?;
        while let [only] = &files::list(&root)?[..] {
            if !only.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                break;
            }
            root = only.clone();
        }
        Ok(Self { root, archive: archive.to_owned(), scratch })
    }

    pub fn folder(&self) -> PathBuf {
        self.scratch.path()
    }

    /// Names files in `message` by their archive, not by where they were unpacked.
    pub fn as_typed(all: &[Self], message: &str) -> String {
        all.iter().fold(message.to_owned(), |message, one| {
            message.replace(&*one.folder().to_string_lossy(), &one.archive.to_string_lossy())
        })
    }

    pub fn unpack(archive: impl Read + Seek, root: &Path) -> Refusable {
        Self::unpack_within(archive, root, MAX_BYTES)
    }

    /// The first bytes tell the format, since people name one for the other.
    pub fn unpack_within(mut archive: impl Read + Seek, root: &Path, max_bytes: u64) -> Refusable {
        let mut start = Vec::new();
        let peeked =
            archive.by_ref().take(262).read_to_end(&mut start).and_then(|_| archive.rewind());
        peeked.map_err(|error| error.to_string())?;
        let tally = Tally { entries: 0, bytes: 0, max_bytes };
        let mut target = Target { root, links: Vec::new() };
        match start[..] {
            [0x1f, 0x8b, ..] => unpack_tar(archive, true, tally, &mut target)?,
            _ if start.get(257..) == Some(b"ustar") => {
                unpack_tar(archive, false, tally, &mut target)?
            }
            _ => unpack_zip(archive, tally, &mut target)?,
        }
        target.make_links()
    }
}

struct Tally {
    entries: usize,
    bytes: u64,
    max_bytes: u64,
}

impl Tally {
    fn count(&mut self, name: &str, size: u64) -> Refusable {
        inside(Path::new(""), name).map_err(|cause| about(name, cause))?;
        (self.entries, self.bytes) = (self.entries + 1, self.bytes.saturating_add(size));
        if self.entries > MAX_ENTRIES {
            Err(format!("has more than the limit of {} entries", units::count(MAX_ENTRIES)))
        } else if self.bytes > self.max_bytes {
            Err(format!("unpacks to more than the limit of {}", units::size(self.max_bytes)))
        } else {
            Ok(())
        }
    }
}

enum Content<'a> {
    Folder,
    File {
        bytes: &'a mut dyn Read,
        size: u64,
        mode: u32,
    },
    /// Its target, from the link's own folder.
    Link(String),
    /// Its target, from the archive's top.
    HardLink(String),
}

struct Target<'a> {
    root: &'a Path,
    /// Each link's name, place and target.
    links: Vec<(String, PathBuf, PathBuf)>,
}

impl Target<'_> {
    fn write(&mut self, name: &str, content: Content) -> Refusable {
        let path = inside(Path::new(""), name).map_err(|cause| about(name, cause))?;
        let is_litter = |part: &std::ffi::OsStr| {
            part != ".timelimit" && files::is_litter(&part.to_string_lossy())
        };
        if path.iter().any(is_litter) {
            return Ok(());
        }
        let place = self.root.join(&path);
        let folder =
            if matches!(content, Content::Folder) { &place } else { files::parent(&place) };
        fs::create_dir_all(folder).map_err(|error| about(name, error))?;
        let target = match content {
            Content::Folder => return Ok(()),
            Content::File { bytes, size, mode } => {
                return write_file(&place, bytes, size, mode).map_err(|error| about(name, error));
            }
            Content::Link(target) => inside(path.parent().unwrap_or(&path), &target),
            Content::HardLink(target) => inside(Path::new(""), &target),
        };
        let target = target.map_err(|cause| about(name, format!("is a link that {cause}")))?;
        self.links.push((name.into(), place, self.root.join(target)));
        Ok(())
    }

    /// Links come last, so that nothing is written through one. Their targets have no `..` left.
    fn make_links(self) -> Refusable {
        self.links.into_iter().try_for_each(|(name, place, target)| {
            symlink(target, place).map_err(|error| about(&name, error))
        })
    }
}

fn write_file(place: &Path, bytes: &mut dyn Read, size: u64, mode: u32) -> io::Result<()> {
    let mut file =
        File::options().write(true).create_new(true).mode(0o600 | mode & 0o100).open(place)?;
    match io::copy(&mut bytes.take(size.saturating_add(1)), &mut file)? == size {
        true => Ok(()),
        false => Err(io::Error::other("is not of the size that the archive states")),
    }
}

fn unpack_zip(archive: impl Read + Seek, mut tally: Tally, target: &mut Target) -> Refusable {
    let mut archive =
        ZipArchive::new(archive).map_err(|error| format!("not a whole zip file ({error})"))?;
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let entry =
            archive.by_index_raw(index).map_err(|error| format!("entry {}: {error}", index + 1))?;
        let name = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()));
        tally.count(&name, entry.size())?;
        if entry.encrypted() {
            return Err(about(&name, "is encrypted; unpack the archive yourself"));
        }
        names.push(name.into_owned());
    }
    for (index, name) in names.iter().enumerate().take_while(|_| !interrupt::is_requested()) {
        if name.ends_with(['/', '\\']) {
            target.write(name, Content::Folder)?;
            continue;
        }
        let mut entry = archive.by_index(index).map_err(|error| about(name, error))?;
        let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or(0));
        let content = match entry.is_symlink() {
            true => Content::Link(
                io::read_to_string(entry.take(4096)).map_err(|error| about(name, error))?,
            ),
            false => Content::File { bytes: &mut entry, size, mode },
        };
        target.write(name, content)?;
    }
    Ok(())
}

fn unpack_tar(
    mut archive: impl Read + Seek,
    is_gzip: bool,
    mut tally: Tally,
    target: &mut Target,
) -> Refusable {
    each_tar_entry(&mut archive, is_gzip, |name, entry| tally.count(name, entry.size()))?;
    archive.rewind().map_err(|error| error.to_string())?;
    each_tar_entry(&mut archive, is_gzip, |name, entry| {
        let (size, mode) = (entry.size(), entry.header().mode().unwrap_or(0));
        let link =
            String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        let content = match entry.header().entry_type() {
            EntryType::Symlink => Content::Link(link),
            EntryType::Link => Content::HardLink(link),
            kind if kind.is_dir() || name.ends_with('/') => Content::Folder,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                Content::File { bytes: entry, size, mode }
            }
            // Devices, pipes, and the comment that `git archive` adds.
            _ => return Ok(()),
        };
        target.write(name, content)
    })
}

/// A stream that gives only as many bytes as have been allowed.
struct Rationed<'a> {
    stream: Box<dyn Read + 'a>,
    allowed: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let too_much = || {
            io::Error::other(format!(
                "a header is over the limit of {}",
                units::size(MAX_HEADER_BYTES)
            ))
        };
        self.allowed.set(self.allowed.get().checked_sub(count as u64).ok_or_else(too_much)?);
        Ok(count)
    }
}

fn each_tar_entry(
    archive: &mut impl Read,
    is_gzip: bool,
    mut visit: impl FnMut(&str, &mut tar::Entry<Rationed>) -> Refusable,
) -> Refusable {
    let broken =
        |error: io::Error| format!("not a whole tarball ({})", text::brief(error.to_string(), 100));
    let allowed = Cell::new(MAX_HEADER_BYTES);
    let stream: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(archive)) } else { Box::new(archive) };
    let mut tarball = tar::Archive::new(Rationed { stream, allowed: &allowed });
    for entry in tarball.entries().map_err(broken)?.take_while(|_| !interrupt::is_requested()) {
        let mut entry = entry.map_err(broken)?;
        allowed.set(entry.size().saturating_add(MAX_HEADER_BYTES));
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        visit(&name, &mut entry)?;
    }
    // The checksum of a gzip stream is at its very end.
    match interrupt::is_requested() {
        true => Ok(()),
        false => io::copy(&mut tarball.into_inner(), &mut io::sink()).map(drop).map_err(broken),
    }
}

fn about(name: &str, cause: impl std::fmt::Display) -> String {
    format!("the entry `{}`: {cause}", text::brief(name, 200))
}

/// Where `name` leads from the folder `from`. Windows tools write backslashes.
fn inside(from: &Path, name: &str) -> Refusable<PathBuf> {
    let leaves = || "leaves the archive's folder".to_owned();
    if name.len() > MAX_NAME_BYTES {
        return Err(format!("has a name longer than the limit of {MAX_NAME_BYTES} bytes"));
    } else if name.starts_with(['/', '\\'])
        || matches!(name.as_bytes(), [_, b':', b'/' | b'\\', ..])
    {
        return Err(leaves());
    }
    let mut path = from.to_owned();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => path.pop().then_some(()).ok_or_else(leaves)?,
            _ => path.push(part),
        }
    }
    let folders = path.iter().count().saturating_sub(usize::from(!name.ends_with(['/', '\\'])));
    if folders > MAX_DEPTH {
        return Err(format!("nests deeper than the limit of {MAX_DEPTH} folders"));
    }
    Ok(path)
}
