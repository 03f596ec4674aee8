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
        let bytes = additions.fill_own(files::read_source(&path)?);
        Ok((path.strip_prefix(folder).unwrap_or(&path).to_owned(), bytes))
    };
    sources::files_below(folder)?.into_iter().filter(|path| path.exists()).map(read).collect()
}

pub fn build(folder: &Path, additions: &Additions, cache: &Cache, dir: &mut BuildDir) -> Built {
    let mut key = Hasher::default();
    let contents = contents_of(folder, additions)?;
    for (name, bytes) in &contents {
        key.add(name.as_os_str().as_bytes()).add(bytes);
    }
    let digest = key.value();
    dir.access.iter().for_each(|access| _ = key.add(access.identity()));
    let entry = cache.find_or_make(&key.hex(), dir, SystemTime::now(), |out, dir| {
        let (copy, run) = (out.join(COPY), out.join(COPY).join("run"));
        for (name, bytes) in &contents {
            let is_script = name == Path::new("build") || name == Path::new("run");
            let bytes = if is_script { text::clean(bytes) } else { bytes.into() };
            files::create(&copy.join(name), &bytes)?;
        }
        if copy.join("build").is_file() {
            make_executable(&copy)?;
            dir.step_in(&command(copy.join("build")), &copy)?;
        }
        if !run.is_file() {
            return Err(Error::file(folder, "its `build` script made no `run`").into());
        }
        // `build` may have written its own path into `run`, and the folder is about to move. A link
        // to a file elsewhere is left alone.
        let here = out.canonicalize().at(out)?;
        if let Ok(script) = fs::read_to_string(&run)
            && run.canonicalize().at(&run)?.starts_with(&here)
        {
            let there = cache.place_of(&key.hex(), &Inputs::default())?;
            let moved = script.replace(&*here.to_string_lossy(), &there.to_string_lossy());
            fs::write(&run, moved).at(&run)?;
        }
        make_executable(&copy)?;
        Ok(Inputs::default())
    })?;
    let command = command(entry.folder.join(COPY).join("run"));
    Ok(Program { command, digest, ..Program::default() })
}

/// A zip made on Windows keeps no execute bits.
fn make_executable(folder: &Path) -> Result<()> {
    files::list(folder)?
        .iter()
        .filter(|path| !path.is_symlink())
        .try_for_each(|path| fs::set_permissions(path, Permissions::from_mode(0o755)).at(path))
}
