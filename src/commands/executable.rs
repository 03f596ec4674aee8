//! What timing a solver needs from its executable file.

use std::path::Path;

use elf::ElfBytes;
use elf::abi::{EM_AARCH64, EM_X86_64, PT_LOAD};
use elf::endian::AnyEndian;

use crate::files;
use crate::model::units::MIB;

const MAX_BYTES: u64 = 64 * MIB;
/// `exit_group(0)` on x86-64: `mov eax, 231; xor edi, edi; syscall`.
const EXIT_X86_64: &[u8] = &[0xb8, 0xe7, 0, 0, 0, 0x31, 0xff, 0x0f, 0x05];
/// The same on AArch64, where a jump's target may have to be marked: `bti c; mov x8, 94; mov x0, 0;
/// svc 0`.
const EXIT_AARCH64: &[u8] =
    &[0x5f, 0x24, 0x03, 0xd5, 0xc8, 0x0b, 0x80, 0xd2, 0, 0, 0x80, 0xd2, 0x01, 0, 0, 0xd4];

/// A copy that exits at its entry point: once its libraries are loaded and initialised, and before
/// its own constructors and `main`. None for a script, or for another kind of processor.
pub fn stopped_at_entry(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = files::read(path, MAX_BYTES).ok()?;
    let elf = ElfBytes::<AnyEndian>::minimal_parse(&bytes).ok()?;
    let exit = match elf.ehdr.e_machine {
        EM_X86_64 => EXIT_X86_64,
        EM_AARCH64 => EXIT_AARCH64,
        _ => return None,
    };
    let offset = elf.segments()?.iter().find_map(|segment| {
        let inside = elf.ehdr.e_entry.checked_sub(segment.p_vaddr)?;
        let holds_entry = segment.p_type == PT_LOAD && inside < segment.p_filesz;
        holds_entry.then(|| segment.p_offset.saturating_add(inside))
    })?;
    bytes.get_mut(usize::try_from(offset).ok()?..)?.get_mut(..exit.len())?.copy_from_slice(exit);
    Some(bytes)
}

/// The compiler that signed the file. GCC signs the C runtime in every program, so it comes last.
pub fn compiler(path: &Path) -> Option<String> {
    let bytes = files::read(path, MAX_BYTES).ok()?;
    let elf = ElfBytes::<AnyEndian>::minimal_parse(&bytes).ok()?;
    let (comment, _) = elf.section_data(&elf.section_header_by_name(".comment").ok()??).ok()?;
    let comment = String::from_utf8_lossy(comment);
    let signed_by = |name| comment.split('\0').find(|line| line.contains(name));
    ["rustc", "clang", "GCC"].into_iter().find_map(signed_by).map(str::to_owned)
}
