//! Makes a copy of an executable, in memory, with the fork server of `native.c` inside.
//!
//! The copy differs in three ways. The server's code is appended to it; one of its program headers,
//! which pointed at a note, now loads that code; and its entry point is the server's.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::Path;

use elf::ElfBytes;
use elf::abi::{PF_R, PF_W, PF_X, PT_GNU_RELRO, PT_LOAD, PT_NOTE};
use elf::endian::NativeEndian;
use elf::segment::ProgramHeader;
use rustix::fs::{MemfdFlags, SealFlags};

use super::linkage::{self, Elf, NATIVE_SERVER};
use crate::model::units::MIB;

/// Unmapped addresses between the program's last variable and the server, so that a program that
/// runs off the end of its variables crashes as it does after a plain start.
const GAP_BYTES: u64 = 16 * MIB;
/// Where the entry point is in the header of a 64-bit ELF file.
const ENTRY_OFFSET: u64 = 24;

/// The one segment of `native.c`, which was linked to start at address 0.
struct ServerCode {
    bytes: &'static [u8],
    size_in_memory: u64,
    entry: u64,
}

impl ServerCode {
    fn new() -> Option<Self> {
        let elf = ElfBytes::<NativeEndian>::minimal_parse(NATIVE_SERVER).ok()?;
        let segment = elf.segments()?.iter().find(|segment| segment.p_type == PT_LOAD)?;
        let bytes = elf.segment_data(&segment).ok().filter(|_| segment.p_vaddr == 0)?;
        Some(Self { bytes, size_in_memory: segment.p_memsz, entry: elf.ehdr.e_entry })
    }
}

/// Bytes to write over the copy, each with their offset, and the length that the copy is to have.
type Changes = (Vec<(u64, Vec<u8>)>, u64);

fn as_bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

/// The dynamic linker makes the whole pages of this segment read-only.
fn is_read_only(segments: &[ProgramHeader], address: u64, page: u64) -> bool {
    let mut protected = segments.iter().filter(|segment| segment.p_type == PT_GNU_RELRO);
    protected.any(|it| address < it.p_vaddr.saturating_add(it.p_memsz) / page * page)
}

fn changes(elf: &mut Elf, file_bytes: u64) -> Option<Changes> {
    let (server, page) = (ServerCode::new()?, rustix::param::page_size() as u64);
    let (segments, header) = (elf.segments().clone(), elf.ehdr);
    // Loaded segments must be listed in the order of their addresses.
    let last_loaded = segments.iter().rposition(|segment| segment.p_type == PT_LOAD)?;
    let note =
        segments.iter().rposition(|it| it.p_type == PT_NOTE).filter(|&it| it > last_loaded)?;
    let end = segments[last_loaded].p_vaddr.checked_add(segments[last_loaded].p_memsz)?;
    let gap = Some(end).filter(|&end| end < 1 << 47)?.next_multiple_of(page);

    // The new segment starts with the gap, which the server unmaps. With a hole in the program,
    // the dynamic linker would do other work, and leave other traces.
    let (offset, size) = (file_bytes.next_multiple_of(page), GAP_BYTES + server.size_in_memory);
    let mut loads_server = [PT_LOAD, PF_R | PF_W | PF_X].map(u32::to_ne_bytes).concat();
    loads_server.extend(as_bytes(&[offset, gap, gap, size, size, page]));

    let entry = gap + GAP_BYTES + server.entry;
    let from_entry = |address: u64| address.wrapping_sub(entry);
    let slot = linkage::slot_called_after_iostreams(elf);
    let read_only = slot.filter(|&slot| is_read_only(&segments, slot, page));
    let settings = as_bytes(&[
        from_entry(header.e_entry),
        from_entry(gap),
        GAP_BYTES,
        slot.map_or(0, from_entry),
        read_only.map_or(0, |slot| from_entry(slot / page * page)),
        page,
    ]);
    let writes = vec![
        (ENTRY_OFFSET, as_bytes(&[entry])),
        (header.e_phoff + note as u64 * u64::from(header.e_phentsize), loads_server),
        (offset + GAP_BYTES, server.bytes.to_vec()),
        (offset + GAP_BYTES + server.entry - settings.len() as u64, settings),
    ];
    Some((writes, offset + size))
}

pub fn of(executable: &Path) -> io::Result<OwnedFd> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut copy = File::from(rustix::fs::memfd_create("served", flags)?);
    let file_bytes = io::copy(&mut File::open(executable)?, &mut copy)?;
    let elf = Elf::open_stream(copy.try_clone()?).ok();
    let (writes, length) =
        elf.and_then(|mut elf| changes(&mut elf, file_bytes)).ok_or(io::ErrorKind::Unsupported)?;
    copy.set_len(length)?;
    writes.iter().try_for_each(|(offset, bytes)| copy.write_all_at(bytes, *offset))?;
    // A clone can open its own executable, and must not change it for later ones.
    rustix::fs::fcntl_add_seals(&copy, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(copy.into())
}
