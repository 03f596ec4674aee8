//! Which parts of a program ran, and how often. This only guides a search: no verdict rests on it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::order::distinct;

/// Where a traced or edited run is cut short.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    /// In blocks, so it cuts at the same point on every run.
    pub work: u64,
    /// CPU time, for work that is done in libraries and not counted.
    pub time: Duration,
}

/// Which version of a program to run, from a build that can run many.
#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    /// In C and C++, the value of the source's `extern unsigned flipjudge_edit`. In any other
    /// compiled language, that of the environment variable `FLIPJUDGE_EDIT`.
    Number(u32),
    /// For Python: the text to run in place of the main file.
    Source(&'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Crashed,
    OverWork,
    /// It passed a limit of time, memory or output, and its counts may be lost.
    OverLimit,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// Each block that ran, with its count, in order. A block has the same number in every run.
    pub hits: Vec<(u32, u32)>,
    /// The sum of the counts.
    pub work: u64,
    /// Unequal integers that the user's own code compared: the first few at each place, once each.
    pub comparisons: Vec<(i64, i64)>,
    pub output: Vec<u8>,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    /// An absolute path.
    pub file: PathBuf,
    pub line: usize,
}

/// A program's blocks, numbered from 0, and the user's lines that each is made from.
#[derive(Debug, Default)]
pub struct CodeMap {
    /// The place that the tracer knows each block by, in rising order.
    places: Vec<u32>,
    /// For each block, indexes into `lines`.
    lines_of_blocks: Vec<Vec<usize>>,
    lines: Vec<SourceLine>,
}

impl CodeMap {
    /// Takes each block's place and lines, in the order of the places.
    pub fn new(blocks: Vec<(u32, Vec<SourceLine>)>) -> Self {
        let lines = distinct(blocks.iter().flat_map(|(_, lines)| lines.clone()));
        let indexes = |own: &[SourceLine]| {
            distinct(own.iter().filter_map(|line| lines.binary_search(line).ok()))
        };
        Self {
            places: blocks.iter().map(|(place, _)| *place).collect(),
            lines_of_blocks: blocks.iter().map(|(_, own)| indexes(own)).collect(),
            lines,
        }
    }

    pub fn block_count(&self) -> usize {
        self.places.len()
    }

    /// The block that a place in a tracer's record lies in.
    pub fn block_at(&self, place: i64) -> Option<u32> {
        let after = self.places.partition_point(|&start| i64::from(start) <= place);
        Some(after.checked_sub(1)? as u32)
    }

    /// Whether it is the user's code, and not a library's template.
    pub fn is_own(&self, block: u32) -> bool {
        self.lines_of(block).next().is_some()
    }

    pub fn lines_of(&self, block: u32) -> impl Iterator<Item = &SourceLine> {
        let indexes = self.lines_of_blocks.get(block as usize).into_iter().flatten();
        indexes.map(|&index| &self.lines[index])
    }

    /// Every line of the user's that has code, in order.
    pub fn lines(&self) -> &[SourceLine] {
        &self.lines
    }

    /// The lines of which some part is in one of these blocks.
    pub fn lines_run(&self, blocks: impl IntoIterator<Item = u32>) -> BTreeSet<&SourceLine> {
        let mut lines = BTreeSet::new();
        lines.extend(blocks.into_iter().flat_map(|block| self.lines_of(block)));
        lines
    }
}
