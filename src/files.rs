//! Reading and writing users' files: within limits, whole or not at all, and with errors that name
//! the file.

use std::cmp::Ordering;
use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::exec;
use crate::model::units::{self, MIB};
use crate::model::{At, Data, Error, Order, Result, describe_io, suggestion, text};

/// The most that a case, or a saved report, may hold.
pub const MAX_DATA_BYTES: u64 = 1024 * MIB;
/// The most that a source file may hold.
pub const MAX_SOURCE_BYTES: u64 = 64 * MIB;

/// How a Linux executable starts.
pub const ELF: &[u8] = b"\x7fELF";

/// Says that `path` does not exist, with the nearest name that does.
pub fn missing(path: &Path) -> Error {
    let beside = list(parent(path)).unwrap_or_default();
    let hint = suggestion(&name_of(path), beside.iter().map(|one| name_of(one)));
    Error::file(path, format!("no such file or folder{hint}"))
}

pub fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(missing(path)),
        opened => opened.at(path)?,
    };
    let size = file.metadata().at(path)?.len();
    read_from(file, size, path, most)
}

pub fn read_data(path: &Path) -> Result<Vec<u8>> {
    read(path, MAX_DATA_BYTES)
}

pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    read(path, MAX_SOURCE_BYTES)
}

pub fn bytes_of(data: &Data) -> Result<Vec<u8>> {
    match data {
        Data::File(path) => read_data(path),
        Data::Bytes(bytes) => Ok(bytes.clone()),
    }
}

/// Reads to the end of a stream of about `size` bytes.
pub fn read_from(stream: impl Read, size: u64, name: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= most {
        exec::reserve_large(&mut bytes, size as usize + 1).map_err(|error| {
            let (size, hint) = (units::size(size), exec::ulimit::hint(&error));
            Error::file(name, format!("the judge has no memory to hold its {size}{hint}"))
        })?;
        stream.take(most + 1).read_to_end(&mut bytes).at(name)?;
    }
    if size.max(bytes.len() as u64) > most {
        return Err(Error::file(name, format!("larger than the limit of {}", units::size(most))));
    }
    Ok(bytes)
}

/// A file's text, however it was saved.
pub fn read_text(path: &Path, most: u64) -> Result<String> {
    read(path, most).map(|bytes| text::decode(&bytes))
}

/// A source's text, for searching. One that can't be read has none.
pub fn source_text(path: &Path) -> String {
    read_text(path, MAX_SOURCE_BYTES).unwrap_or_default()
}

/// A settings file's text, however it was saved. A byte that is not UTF-8 is refused unless it is
/// in a comment, where it can change nothing.
pub fn settings_text(bytes: &[u8]) -> std::result::Result<String, String> {
    // Text pasted from a web page has no-break spaces, which look like any other.
    let text = text::decode(bytes).replace('\u{a0}', " ");
    for (number, line) in (1..).zip(text.lines()) {
        let code = line.split('#').next().unwrap_or(line);
        if let Some(index) = code.chars().position(|c| c == char::REPLACEMENT_CHARACTER) {
            let column = index + 1;
            return Err(format!("line {number}, column {column}: not UTF-8; save it as UTF-8"));
        }
    }
    Ok(text)
}

pub fn starts_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == magic
}

/// A folder's entries, in natural order.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).at(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<std::io::Result<Vec<_>>>().at(folder)?;
    paths.order_by(|a, b| natural(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

/// The same, for a folder that need not exist.
pub fn list_if_any(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.is_dir() { list(folder) } else { Ok(Vec::new()) }
}

/// flipjudge's folder in the one that an XDG `variable` names, or else in `~/in_home`. It may not
/// exist.
pub fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(set(variable).or_else(|| Some(set("HOME")?.join(in_home)))?.join("flipjudge"))
}

pub fn cache_folder() -> Option<PathBuf> {
    user_folder("XDG_CACHE_HOME", ".cache")
}

/// Whether a file that says what to run may be believed. One that somebody else left in `/tmp` may not.
pub fn is_trusted(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    let is_ours = |about: &fs::Metadata| about.uid() == user || about.uid() == 0;
    fs::symlink_metadata(path).is_ok_and(|link| is_ours(&link))
        && fs::metadata(path).is_ok_and(|file| is_ours(&file) && file.mode() & 0o002 == 0)
}

/// Whether `path` is relative and has no `..`.
pub fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// In bytes. A file that can't be read has none.
pub fn size_of(data: &Data) -> u64 {
    match data {
        Data::File(path) => path.metadata().map_or(0, |file| file.len()),
        Data::Bytes(bytes) => bytes.len() as u64,
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path with every link followed, if it exists.
pub fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

/// The path from the root, or as it is where that can't be told.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The path as people write it, without a leading `./`.
pub fn shown(path: &Path) -> String {
    let short = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    short.unwrap_or(path).display().to_string()
}

/// The path from `folder`, if it is below that.
pub fn below(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).display().to_string()
}

/// An absolute path from the current folder, if it is below that.
pub fn near(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    shown(path.strip_prefix(here).unwrap_or(path))
}

/// Editors' and archivers' leftovers, which are never cases or sources.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || matches!(name, "__MACOSX" | "__pycache__" | "Thumbs.db" | "desktop.ini")
}

/// Orders names so that 2 comes before 10.
pub fn natural(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0], 0, &[][..]);
            }
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

fn temporary_beside(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".flipjudge-").permissions(Permissions::from_mode(0o666));
    // The temporary file's name would only confuse, so the error is reduced to its kind.
    let made = builder.tempfile_in(parent(path)).map_err(|error| error.kind().into());
    let mut file = made.at(path)?;
    file.write_all(bytes)
        .map_err(|error| Error::file(path, describe_io(&error) + &exec::ulimit::hint(&error)))?;
    Ok(file)
}

/// Fails if `path` could not be written, and changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::file(path, "is a folder"));
    }
    if !parent(path).is_dir() {
        return Err(Error::file(path, format!("there is no folder {}", parent(path).display())));
    }
    temporary_beside(path, b"").map(drop)
}

/// Fails if `folder` could not be made or written in, and changes nothing.
pub fn check_folder(folder: &Path) -> Result<()> {
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    if !nearest.is_dir() {
        return Err(Error::file(nearest, "is a file, and a folder is needed"));
    }
    rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK).map_err(Into::into).at(nearest)
}

/// Writes the whole file or leaves the old one, whose permissions stay. A link is followed, and a
/// device or pipe is written to, not replaced.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(&target, bytes).at(path);
    }
    let new = temporary_beside(&target, bytes)?;
    if let Some(old) = old {
        // Some file systems have no permissions to set.
        let _ =
            new.as_file().set_permissions(Permissions::from_mode(old.permissions().mode() & 0o777));
    }
    new.persist(&target).map(drop).map_err(|failed| failed.error).at(path)
}

/// Writes a whole new file, and the folders above it. `false` if there is a file already.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    fs::create_dir_all(parent(path)).at(parent(path))?;
    match temporary_beside(path, bytes)?.persist_noclobber(path) {
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|_| true).map_err(|failed| failed.error).at(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["b", "a10", "10", "a2", "02", "2", "a", "99999999999999999999999"];
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, ["02", "2", "10", "99999999999999999999999", "a", "a2", "a10", "b"]);
    }

    #[test]
    fn creating_never_overwrites_and_leaves_no_temporary_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        assert!(create(&path, b"first").unwrap());
        assert!(!create(&path, b"second").unwrap());
        assert_eq!(read(&path, 5).unwrap(), b"first");
        assert_eq!(list(folder.path()).unwrap(), [path]);
    }

    #[test]
    fn replacing_keeps_permissions_and_what_is_no_plain_file() {
        let folder = tempfile::tempdir().unwrap();
        let [answer, socket] = ["1.ans", "socket"].map(|name| folder.path().join(name));
        create(&answer, b"old").unwrap();
        fs::set_permissions(&answer, Permissions::from_mode(0o600)).unwrap();
        replace(&answer, b"new").unwrap();
        assert_eq!(answer.metadata().unwrap().permissions().mode() & 0o777, 0o600);

        std::os::unix::net::UnixListener::bind(&socket).unwrap();
        assert!(replace(&socket, b"new").is_err() && !socket.is_file());
    }

    #[test]
    fn an_endless_file_is_refused() {
        let error = read(Path::new("/dev/zero"), 1024).unwrap_err();
        assert_eq!(error.to_string(), "/dev/zero: larger than the limit of 1 KiB");
    }
}
