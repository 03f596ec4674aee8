//! The code that counts a program's blocks from inside it, and how the judge talks to that code:
//! `tracer.c` for C and C++, and `instrument.py` with `tracer.py` for Python.
//!
//! Both ways go through the standard streams, so they cost no file and work alike from a fork
//! server and in the sandbox. All numbers are 64 bits wide.
//!
//! - The orders are the end of standard input, which the tracer cuts off before the program starts:
//!   an edited source, the caps on work and on microseconds, an edit's number, the source's length.
//! - The record is the end of standard error: each compared pair after its place, each block's
//!   place with its count, the lengths of those two lists, the ending, and `END_OF_RECORD`.

use crate::model::{Cap, Edit, Execution, Exit, Limit};

/// `tracer.c`, as `build.rs` compiled it. It is empty where that could not be done.
pub const NATIVE_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tracer.o"));
pub const PYTHON_INSTRUMENTER: &str = include_str!("instrument.py");
pub const PYTHON_TRACER: &str = include_str!("tracer.py");

const END_OF_RECORD: i64 = 0x6563_6172_746a_66ff;
const OVER_WORK: i64 = 1;

/// A place stands for a block or a comparison. Only the program's `CodeMap` knows which.
#[derive(Default)]
pub struct Record {
    /// Each place with its count.
    pub blocks: Vec<[i64; 2]>,
    /// Each place with the two numbers.
    pub comparisons: Vec<[i64; 3]>,
    pub is_over_work: bool,
}

/// The standard input of a traced run.
pub fn with_orders(input: &[u8], cap: Cap, edit: Edit) -> Vec<u8> {
    let (number, source) = match edit {
        Edit::Number(number) => (number, &[][..]),
        // An empty source would mean none.
        Edit::Source([]) => (0, &b"\n"[..]),
        Edit::Source(source) => (0, source),
    };
    // A count has 32 bits, and a timer of 0 would never go off.
    let work = cap.work.min(u64::from(u32::MAX) - 1);
    let microseconds = cap.time.as_micros().clamp(1, 1 << 40) as u64;
    let words = [work, microseconds, number.into(), source.len() as u64].map(u64::to_ne_bytes);
    [input, source, words.as_flattened()].concat()
}

/// Takes the record out of a traced run, and marks one that the tracer cut short as over its time.
pub fn take_record(execution: &mut Execution) -> Option<Record> {
    let found = find_record(&execution.stderr);
    let is_over_work = found.as_ref().is_some_and(|(_, record)| record.is_over_work);
    if is_over_work || execution.exit == Exit::Signal(libc::SIGPROF) {
        execution.limit.get_or_insert(Limit::Cpu);
    }
    let (start, record) = found?;
    execution.stderr_bytes -= (execution.stderr.len() - start) as u64;
    execution.stderr.truncate(start);
    Some(record)
}

/// The record, and where it starts.
fn find_record(stderr: &[u8]) -> Option<(usize, Record)> {
    let mut rest = &stderr[..memchr::memmem::rfind(stderr, &END_OF_RECORD.to_ne_bytes())?];
    let [pairs, blocks, ending] = take_last(&mut rest, 1)?.pop()?;
    let blocks = take_last(&mut rest, blocks)?;
    let comparisons = take_last(&mut rest, pairs)?;
    Some((rest.len(), Record { blocks, comparisons, is_over_work: ending == OVER_WORK }))
}

/// Cuts `count` rows of `N` numbers off the end of `bytes`.
fn take_last<const N: usize>(bytes: &mut &[u8], count: i64) -> Option<Vec<[i64; N]>> {
    let length = usize::try_from(count).ok()?.checked_mul(8 * N)?;
    let (rest, taken) = bytes.split_at(bytes.len().checked_sub(length)?);
    *bytes = rest;
    let rows = taken.as_chunks::<8>().0.as_chunks::<N>().0;
    Some(rows.iter().map(|row| row.map(i64::from_ne_bytes)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_a_log(words: &[i64]) -> Vec<u8> {
        b"log".iter().copied().chain(words.iter().flat_map(|word| word.to_ne_bytes())).collect()
    }

    #[test]
    fn a_record_is_read_from_the_end_and_a_damaged_one_is_none() {
        let whole = after_a_log(&[7, -1, 5, 3, 20, 1, 1, OVER_WORK, END_OF_RECORD]);
        let (start, record) = find_record(&whole).unwrap();
        assert_eq!((start, record.is_over_work), (3, true));
        assert_eq!((record.comparisons, record.blocks), (vec![[7, -1, 5]], vec![[3, 20]]));
        for count in [1, -1, i64::MAX] {
            assert!(find_record(&after_a_log(&[0, count, 0, END_OF_RECORD])).is_none());
        }
    }
}
