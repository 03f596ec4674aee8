//! Reads from an executable whether the fork server can be loaded into it, and safely.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use elf::ElfStream;
use elf::abi::{DT_NEEDED, DT_PREINIT_ARRAY, DT_RPATH, DT_RUNPATH};
use elf::endian::AnyEndian;

use crate::model::units::MIB;

/// `native.c` and `python.c`, as `build.rs` compiled them. Both are empty where it could not.
pub const NATIVE_SERVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/native-server"));
pub const PYTHON_LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/python.so"));

/// glibc's dynamic loader for this processor.
const LOADER: &str =
    if cfg!(target_arch = "aarch64") { "ld-linux-aarch64" } else { "ld-linux-x86-64" };
/// Each worker keeps a copy of a served executable in memory.
const MAX_SERVED_BYTES: u64 = 64 * MIB;

/// Any other library might read input, draw a seed or start a thread before the server stops the
/// program, and then every clone would share the result.
const SYSTEM_LIBRARIES: [&str; 9] =
    ["libc", "libm", "libmvec", "libstdc++", "libgcc_s", "libpthread", "libdl", "librt", LOADER];

pub type Elf = ElfStream<AnyEndian, File>;

fn open(path: &Path) -> Option<Elf> {
    ElfStream::open_stream(File::open(path).ok()?).ok()
}

fn section(elf: &mut Elf, name: &str) -> Option<Vec<u8>> {
    let header = *elf.section_header_by_name(name).ok()??;
    let small = header.sh_size < 16 << 20;
    small.then(|| Some(elf.section_data(&header).ok()?.0.to_vec()))?
}

fn string_at(table: &[u8], offset: u64) -> Option<&str> {
    std::ffi::CStr::from_bytes_until_nul(table.get(offset as usize..)?).ok()?.to_str().ok()
}

/// Opens an executable that glibc's loader starts, with nothing of the user's preloaded.
fn open_if_usual(path: &Path) -> Option<Elf> {
    let is_privileged = path.metadata().ok()?.mode() & 0o6000 != 0;
    if NATIVE_SERVER.is_empty() || is_privileged || std::env::var_os("LD_PRELOAD").is_some() {
        return None;
    }
    let mut elf = open(path)?;
    string_at(&section(&mut elf, ".interp")?, 0)?.contains(LOADER).then_some(elf)
}

/// The libraries that an executable needs, if a copy of it would start just as it does.
fn libraries(path: &Path) -> Option<Vec<String>> {
    let mut elf = open_if_usual(path)?;
    let names = section(&mut elf, ".dynstr")?;
    let mut needed = Vec::new();
    for entry in elf.dynamic().ok()?? {
        match entry.d_tag {
            // This is the program's own code, and it would run before the server.
            DT_PREINIT_ARRAY => return None,
            // A copy is in no folder that `$ORIGIN` could stand for.
            DT_RPATH | DT_RUNPATH if string_at(&names, entry.d_val())?.contains('$') => {
                return None;
            }
            DT_NEEDED => needed.push(string_at(&names, entry.d_val())?.to_owned()),
            _ => {}
        }
    }
    Some(needed)
}

/// Up to GCC 12, a C++ program that includes `<iostream>` first sets up `std::cin` and its kin,
/// which is a third of a short run's work and the same every time. It then calls `__cxa_atexit`.
/// This gives the address of the slot that it makes that call through.
pub fn slot_called_after_iostreams(elf: &mut Elf) -> Option<u64> {
    // One constructor is the C library's. With more than one other, any might run first.
    let constructors = elf.section_header_by_name(".init_array").ok()??.sh_size / 8;
    let (symbols, names) = elf.dynamic_symbol_table().ok()??;
    let index_of = |name: &str| {
        symbols.iter().position(|it| names.get(it.st_name as usize).is_ok_and(|it| it == name))
    };
    index_of("_ZNSt8ios_base4InitC1Ev").filter(|_| constructors <= 2)?;
    let called = index_of("__cxa_atexit")?;
    let slots = *elf.section_header_by_name(".rela.plt").ok()??;
    let mut slots = elf.section_data_as_relas(&slots).ok()?;
    slots.find(|slot| slot.r_sym as usize == called).map(|slot| slot.r_offset)
}

pub fn can_serve_native(executable: &Path) -> bool {
    let is_system = |library: &String| {
        library.split_once(".so").is_some_and(|(name, _)| SYSTEM_LIBRARIES.contains(&name))
    };
    executable.metadata().is_ok_and(|about| about.len() <= MAX_SERVED_BYTES)
        && libraries(executable).is_some_and(|needed| needed.iter().all(is_system))
}

pub fn can_serve_python(interpreter: &Path) -> bool {
    open_if_usual(interpreter).is_some()
}

/// The dynamic loader that an executable names, if this machine does not have it.
pub fn missing_loader(executable: &Path) -> Option<String> {
    let loader = section(&mut open(executable)?, ".interp")?;
    string_at(&loader, 0).filter(|path| !Path::new(path).exists()).map(str::to_owned)
}
