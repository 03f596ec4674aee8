//! Precompiled headers. One takes several times as long to make as a plain compile does, so nobody
//! waits for it: a command that missed one leaves the work to a process in the background.

use std::ffi::OsString;
use std::fs::{self, File};
use std::process::ExitCode;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::compile::BuildDir;
use super::headers;
use super::inputs::Inputs;
use super::program::Unbuilt;
use crate::exec::{self, LocalExecutor};
use crate::files;
use crate::model::units::MIB;
use crate::model::{At, Result};

/// The first argument of the background process. The second is its orders, as JSON.
const AS_PRECOMPILER: &str = "(precompiler)";
/// The header's name in its entry. GCC looks beside it for the same name with `.gch`.
pub const HEADER: &str = "preamble.h";
/// A header is not worth the last of a disk.
const MIN_FREE_BYTES: u64 = 1024 * MIB;
const MAX_ORDERS: usize = 3;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub key: String,
    /// With its flags.
    pub compiler: Vec<OsString>,
    pub text: String,
}

/// Without the headers, compiles are only slower, so nothing here is an error.
pub fn start_in_background(orders: &[Order]) {
    if let Ok(json) = serde_json::to_string(&orders[..orders.len().min(MAX_ORDERS)])
        && !orders.is_empty()
    {
        let _ = exec::start_detached(&[AS_PRECOMPILER.as_ref(), json.as_ref()]);
    }
}

/// If this process was started by `start_in_background`, does that work.
pub fn precompile_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == AS_PRECOMPILER)?;
    let orders: Vec<Order> = serde_json::from_slice(arguments.next()?.as_encoded_bytes()).ok()?;
    let cache = Cache::at(files::cache_folder()?);
    let made = orders.iter().try_for_each(|order| precompile(&cache.of_headers(), order));
    Some(if made.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn precompile(cache: &Cache, order: &Order) -> Result<()> {
    let _ = fs::create_dir(&cache.folder);
    let space = rustix::fs::statvfs(&cache.folder).map_err(Into::into).at(&cache.folder)?;
    let lock = File::open(&cache.folder).at(&cache.folder)?;
    // One at a time. A header that is passed over now is ordered again by the next edit.
    if lock.try_lock().is_err() || space.f_bavail * space.f_frsize < MIN_FREE_BYTES {
        return Ok(());
    }
    let mut executor = LocalExecutor::default();
    let mut build_dir = BuildDir::new(&mut executor, &cache.folder);
    let made = cache.find_or_make(&order.key, &mut build_dir, SystemTime::now(), |out, dir| {
        let header = out.join(HEADER);
        files::create(&header, order.text.as_bytes())?;
        let mut argv = order.compiler.clone();
        argv.extend(["-MD", "-x", "c++-header"].map(OsString::from));
        argv.extend([header.clone().into(), "-o".into(), header.with_extension("h.gch").into()]);
        let mut inputs = Inputs::default();
        dir.step(&argv)?;
        headers::watch(&mut inputs, &order.compiler, "c++", &[], out, dir)?;
        inputs.add_named_by(&order.compiler[1..]);
        Ok(inputs)
    });
    Unbuilt::unless_fault(made).map(drop)
}
