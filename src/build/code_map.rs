//! Reads from a coverage build of C or C++ where its blocks are, and which lines each is made from.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use elf::ElfBytes;
use elf::abi::{PT_LOAD, STT_FUNC};
use elf::endian::NativeEndian;
use gimli::{Dwarf, EndianSlice, FileEntry, LineProgramHeader, Unit};

use super::program::Program;
use crate::files;
use crate::model::{CodeMap, SourceLine};

/// The function that the compiler calls at the start of each block.
const CALLBACK: &str = "__sanitizer_cov_trace_pc";

type Elf<'a> = ElfBytes<'a, NativeEndian>;
type Slice<'a> = EndianSlice<'a, gimli::NativeEndian>;

/// The executable's calls of `CALLBACK`, and the starts of its functions. Both are in order.
struct Layout {
    /// The address of each call's last four bytes, which is where a relocation points.
    calls: Vec<u64>,
    functions: Vec<u64>,
}

impl Layout {
    /// The linker was told to keep the relocations.
    fn of(elf: &Elf) -> Option<Self> {
        let (symbols, names) = elf.symbol_table().ok()??;
        let callback = symbols
            .iter()
            .position(|symbol| names.get(symbol.st_name as usize).is_ok_and(|it| it == CALLBACK))?;
        let relocations = elf.section_header_by_name(".rela.text").ok()??;
        let relocations = elf.section_data_as_relas(&relocations).ok()?;
        let calls = relocations.filter(|it| it.r_sym as usize == callback).map(|it| it.r_offset);
        let functions = symbols.iter().filter(|it| it.st_symtype() == STT_FUNC);
        let mut layout =
            Self { calls: calls.collect(), functions: functions.map(|it| it.st_value).collect() };
        layout.calls.sort_unstable();
        layout.functions.sort_unstable();
        Some(layout)
    }

    /// The block of the instruction at `address`. What precedes a function's first call is in that
    /// call's block.
    fn block_at(&self, address: u64) -> Option<usize> {
        let functions_so_far = self.functions.partition_point(|&start| start <= address);
        let function = self.functions[functions_so_far.checked_sub(1)?];
        let next_function = self.functions.get(functions_so_far).copied().unwrap_or(u64::MAX);
        // On x86-64, a call starts one byte before its relocation.
        let next = self.calls.partition_point(|&call| call <= address + 1);
        let is_inside = |&block: &usize| {
            self.calls.get(block).is_some_and(|call| (function..next_function).contains(call))
        };
        next.checked_sub(1).filter(is_inside).or(Some(next).filter(is_inside))
    }
}

fn path_of(
    dwarf: &Dwarf<Slice>,
    unit: &Unit<Slice>,
    header: &LineProgramHeader<Slice>,
    file: &FileEntry<Slice>,
) -> PathBuf {
    let parts = file.directory(header).into_iter().chain([file.path_name()]);
    let parts = parts.filter_map(|part| dwarf.attr_string(unit, part).ok());
    unit.comp_dir.into_iter().chain(parts).map(|part| OsStr::from_bytes(part.slice())).collect()
}

/// The line of the code that starts at each address, or `None` where that is not the user's.
fn line_table(elf: &Elf, program: &Program) -> gimli::Result<BTreeMap<u64, Option<SourceLine>>> {
    let dwarf = Dwarf::load(|id| {
        let header = elf.section_header_by_name(id.name()).ok().flatten();
        let data = header.and_then(|header| elf.section_data(&header).ok()).unwrap_or_default().0;
        gimli::Result::Ok(Slice::new(data, gimli::NativeEndian::default()))
    })?;
    let (mut table, mut units) = (BTreeMap::new(), dwarf.units());
    while let Some(header) = units.next()? {
        let unit = dwarf.unit(header)?;
        let Some(mut rows) = unit.line_program.clone().map(|lines| lines.rows()) else { continue };
        let mut own_files: HashMap<u64, Option<PathBuf>> = HashMap::new();
        while let Some((header, row)) = rows.next_row()? {
            let file = own_files.entry(row.file_index()).or_insert_with(|| {
                program.own_file(&path_of(&dwarf, &unit, header, row.file(header)?))
            });
            let line = file.clone().zip(row.line());
            if row.end_sequence() {
                table.entry(row.address()).or_insert(None);
            } else {
                let line = line.map(|(file, line)| SourceLine { file, line: line.get() as usize });
                table.insert(row.address(), line);
            }
        }
    }
    Ok(table)
}

/// The numbers of a file's lines that hold only braces. A compiler puts there the code that ends a
/// scope, which a reader does not think of as code.
fn lines_of_braces(file: &Path) -> HashSet<usize> {
    let text = files::source_text(file);
    let is_braces = |line: &str| {
        let code = line.split("//").next().unwrap_or(line);
        code.chars().all(|c| c.is_whitespace() || "{};".contains(c))
    };
    (1..).zip(text.lines()).filter(|(_, line)| is_braces(line)).map(|(number, _)| number).collect()
}

/// `None` if the user's flags took away the symbols or the lines.
pub fn of_native(executable: &Path, program: &Program) -> Option<CodeMap> {
    let bytes = files::read_data(executable).ok()?;
    let elf = Elf::minimal_parse(&bytes).ok()?;
    let start = elf.segments()?.iter().find(|segment| segment.p_type == PT_LOAD)?.p_vaddr;
    let (layout, table) = (Layout::of(&elf)?, line_table(&elf, program).ok()?);
    // As `tracer.c` has it, from the address that the call returns to.
    let place = |call: &u64| ((call + 4).saturating_sub(start) / 4) as u32;
    let mut blocks: Vec<_> = layout.calls.iter().map(|it| (place(it), Vec::new())).collect();
    let at_calls =
        layout.calls.iter().filter_map(|&call| Some((call, table.range(..=call).next_back()?.1)));
    let mut braces: HashMap<&Path, HashSet<usize>> = HashMap::new();
    for (address, line) in table.iter().map(|(&address, line)| (address, line)).chain(at_calls) {
        let Some((block, line)) = layout.block_at(address).zip(line.as_ref()) else { continue };
        let braces = braces.entry(&line.file).or_insert_with(|| lines_of_braces(&line.file));
        if !braces.contains(&line.line) {
            blocks[block].1.push(line.clone());
        }
    }
    Some(CodeMap::new(blocks))
}
