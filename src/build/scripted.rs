//! A folder with its own `build` or `run` script, as Kattis packages have. It is built in a copy.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::additions::Additions;
use super::cache::Cache;
use super::compile::BuildDir;
use super::inputs::Inputs;
use super::program::{Built, Program};
use super::sources;
use crate::files;
use crate::model::{At, Error, Hasher, Result, text};

/// The copy's place in the build's folder.
const COPY: &str = "copy";

fn command(script: PathBuf) -> Vec<OsString> {
    let direct = files::starts_with(&script, b"#!") || files::starts_with(&script, files::ELF);
    if direct { vec![script.into()] } else { vec!["/bin/sh".into(), script.into()] }
}

/// The name and bytes of each file in the folder.
fn contents_of(folder: &Path, additions: &Additions) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let read = |path: PathBuf| {
        let bytes = additions.fill_own(files::read(&path, files::MAX_SOURCE_BYTES)?);
        Ok((path.strip_prefix(folder).unwrap_or(&path).to_owned(), bytes))
    };
    sources::files_below(folder)?.into_iter().filter(|path| path.exists()).map(read).collect()
}

pub fn build(
    folder: &Path,
    additions: &Additions,
    cache: &Cache,
    build_dir: &mut BuildDir,
) -> Result<Built> {
    let mut key = Hasher::default();
    let contents = contents_of(folder, additions)?;
    for (name, bytes) in &contents {
        key.add(name.as_os_str().as_bytes()).add(bytes);
    }
    let digest = key.value();
    build_dir.access.iter().for_each(|access| _ = key.add(access.identity()));

    let made = cache.find_or_make(&key.hex(), build_dir, SystemTime::now(), |out, build_dir| {
        let (copy, run) = (out.join(COPY), out.join(COPY).join("run"));
        for (name, bytes) in &contents {
            let is_script = name == Path::new("build") || name == Path::new("run");
            files::create(
                &copy.join(name),
                &if is_script { text::clean(bytes) } else { bytes.into() },
            )?;
        }
        if copy.join("build").is_file() {
            make_executable(&copy)?;
            if let Err(words) = build_dir.step_in(&command(copy.join("build")), &copy)? {
                return Ok(Err(words));
            }
        }
        if !run.is_file() {
            return Err(Error::file(folder, "its `build` script made no `run`"));
        }
        // `build` may have written its own path into `run`, and the folder is about to move. A link
        // to a file elsewhere is left alone.
        if let Ok(script) = fs::read_to_string(&run)
            && run.canonicalize().at(&run)?.starts_with(out.canonicalize().at(out)?)
        {
            let (here, there) =
                (out.canonicalize().at(out)?, cache.place_of(&key.hex(), &Inputs::default())?);
            fs::write(&run, script.replace(&*here.to_string_lossy(), &there.to_string_lossy()))
                .at(&run)?;
        }
        make_executable(&copy).map(|()| Ok(Inputs::default()))
    })?;
    Ok(made.map_or_else(Built::Refused, |entry| {
        let command = command(entry.folder.join(COPY).join("run"));
        Built::Ready(Box::new(Program { command, digest, ..Program::default() }))
    }))
}

/// A zip made on Windows keeps no execute bits.
fn make_executable(folder: &Path) -> Result<()> {
    files::list(folder)?
        .iter()
        .filter(|path| !path.is_symlink())
        .try_for_each(|path| fs::set_permissions(path, Permissions::from_mode(0o755)).at(path))
}
