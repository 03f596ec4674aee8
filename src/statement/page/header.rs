//! The limits and file names that a page states.

use std::time::Duration;

use super::blocks::Block;
use crate::model::{FileIo, units};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub file_io: FileIo,
}

/// What may stand between `time limit` and its number.
const FILLERS: [&str; 7] =
    ["per test case", "per test", "for this problem is", "in this problem is", ":", "*", "|"];

/// How far after its label a limit is looked for, in bytes.
const REACH: usize = 60;

/// The number and unit that follow `label`, at the first place where there are any.
fn quantities<'a>(text: &'a str, label: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(label).filter_map(move |(at, _)| {
        let mut rest = &text[at + label.len()..];
        rest = rest[..rest.floor_char_boundary(REACH)].trim_start();
        while let Some(after) = FILLERS.iter().find_map(|filler| rest.strip_prefix(filler)) {
            rest = after.trim_start();
        }
        let (first, rest) = quantity(rest)?;
        // SPOJ gives the range of its tests' limits, as in `0.1s-1s`.
        Some(rest.strip_prefix('-').and_then(quantity).map_or(first, |(last, _)| last))
    })
}

fn quantity(text: &str) -> Option<((&str, &str), &str)> {
    let text = text.trim_start_matches('$');
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let rest = rest.trim_start_matches(['$', ' ']);
    let (unit, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    (!number.is_empty()).then_some(((number, unit), rest))
}

fn time((number, unit): (&str, &str)) -> Option<Duration> {
    let unit = match unit {
        _ if unit.starts_with("ms") || unit.starts_with("milli") => "ms",
        _ if unit == "s" || unit.starts_with("sec") || unit.starts_with("smemory") => "s",
        _ => return None,
    };
    units::parse_time(&format!("{number}{unit}")).ok()
}

fn size((number, unit): (&str, &str)) -> Option<u64> {
    let letter = unit.get(..1).filter(|letter| "kmg".contains(letter))?;
    units::parse_size(&format!("{number}{letter}")).ok()
}

/// What stands for a stream: `Some(None)` if it is the standard one.
fn stream(text: &str) -> Option<Option<String>> {
    let text = text.trim().trim_matches('`');
    if text.len() < REACH && (text.starts_with("standard ") || matches!(text, "stdin" | "stdout")) {
        return (text.split(' ').count() <= 2 && !text.ends_with('.')).then_some(None);
    } else if text.len() < REACH && text.contains(" or standard ") {
        return Some(None);
    }
    let (_, extension) = text.rsplit_once('.').filter(|_| !text.contains(' '))?;
    let is_data = ["in", "out", "txt", "dat", "sol", "ans"].contains(&&*extension.to_lowercase());
    FileIo::parse_name(text).ok().filter(|_| is_data).map(Some)
}

fn text_of(block: &Block) -> &str {
    match block {
        Block::Line(text) | Block::Heading(text) => text,
        Block::Code(_) => "",
    }
}

/// Whether a line only gives a limit, or is a part of such a line.
pub fn is_limit(line: &str) -> bool {
    let line = line.trim().trim_start_matches("- ").to_lowercase();
    let is_label = ["time limit", "memory limit", "cpu time limit", "score :", "total submissions"]
        .iter()
        .any(|label| line.starts_with(label));
    let is_value = quantity(&line)
        .is_some_and(|(it, rest)| rest.is_empty() && (time(it).is_some() || size(it).is_some()));
    line.len() < 2 * REACH && (is_label || is_value)
}

impl Header {
    /// What it says, in words.
    pub fn facts(&self) -> Vec<String> {
        let limits = match (self.time_limit.map(units::span), self.memory_limit.map(units::size)) {
            (Some(time), Some(memory)) => Some(format!("the limits of {time} and {memory}")),
            (time, memory) => time.or(memory).map(|one| format!("the limit of {one}")),
        };
        let input = self.file_io.input.as_ref().map(|name| format!("input from {name}"));
        let output = self.file_io.output.as_ref().map(|name| format!("output to {name}"));
        [limits, input, output].into_iter().flatten().collect()
    }

    /// Reads the header, and takes out the lines that name streams, which look like headings.
    pub fn take(blocks: &mut [Block]) -> Self {
        let text = Vec::from_iter(blocks.iter().map(text_of)).join("\n").to_lowercase();
        let mut header = Self {
            time_limit: quantities(&text, "time limit").find_map(time),
            memory_limit: quantities(&text, "memory limit").find_map(size),
            file_io: FileIo::default(),
        };
        let has_limit = header.time_limit.is_some() || header.memory_limit.is_some();
        for (label, name) in
            [("input", &mut header.file_io.input), ("output", &mut header.file_io.output)]
        {
            let named = if has_limit { take_stream(blocks, label) } else { None };
            *name = named.or_else(|| blocks.iter().find_map(|it| in_heading(text_of(it), label)));
        }
        header
    }
}

/// USACO's `INPUT FORMAT (file paint.in):`.
fn in_heading(line: &str, label: &str) -> Option<String> {
    let (name, file) = line.split_once("(file ")?;
    let is_it = name.trim().eq_ignore_ascii_case(&format!("{label} format"));
    stream(file.split_once(')').filter(|_| is_it)?.0)?
}

/// Codeforces's `input` and then `standard input` or a file's name, on one line or two. Only the
/// first line to start with the label can be that; a later one may head a sample.
fn take_stream(blocks: &mut [Block], label: &str) -> Option<String> {
    let after_label = |block: &Block| {
        let line = text_of(block).trim();
        let rest =
            line.get(label.len()..).filter(|_| line[..label.len()].eq_ignore_ascii_case(label))?;
        let rest = rest.strip_prefix(" file").unwrap_or(rest);
        Some(rest.trim_start_matches([':', ' ', '\t']).to_owned())
    };
    let (at, rest) = blocks.iter().enumerate().find_map(|(at, it)| Some((at, after_label(it)?)))?;
    let next = (at + 1..blocks.len()).find(|&next| !text_of(&blocks[next]).trim().is_empty());
    let (last, name) = match rest.is_empty() {
        true => (next?, stream(text_of(&blocks[next?]))?),
        false => (at, stream(&rest)?),
    };
    blocks[at..=last].fill(Block::Line(String::new()));
    name
}
