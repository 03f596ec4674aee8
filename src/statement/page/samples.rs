//! A page's samples. In copied text nothing marks where an answer ends, so that is judged here.

use std::collections::HashSet;

use super::blocks::Block;
use super::headings::Title;
use super::outline::{Part, is_filler};
use super::words::is_prose;

/// Parting a table tries each of its lines, so it is done only for tables of a sample's usual size.
const MAX_TABLE_BYTES: usize = 2048;
const MAX_TABLES: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
    /// The line after the answer, if only its wording told it from the answer.
    pub cut_before: Option<String>,
}

#[derive(Default)]
pub struct Samples {
    pub whole: Vec<Sample>,
    /// Copied tables, in which nothing parts the input from the answer.
    pub unparted: Vec<String>,
}

/// What a site puts after an answer, beyond plain sentences.
#[derive(Clone, Copy)]
pub struct Habits {
    /// Formulas break lines, so a sentence may begin with a scrap.
    pub breaks_at_formulas: bool,
    /// Whatever follows an answer has a heading, as on Codeforces and POJ.
    pub heads_its_notes: bool,
    /// A list of problems' names follows the last answer, as on CSES.
    pub has_menu: bool,
}

fn codes(body: &[Block]) -> impl Iterator<Item = &str> {
    body.iter().filter_map(|block| match block {
        Block::Code(code) => Some(code.as_str()),
        _ => None,
    })
}

/// The lines of a part: those of its preformatted text, if it starts with any, which is then certain.
fn lines_of(body: &[Block]) -> (Vec<&str>, bool) {
    let is_content = |block: &&Block| !matches!(block, Block::Line(line) if is_filler(line));
    let mut blocks = body.iter().skip_while(|block| !is_content(block)).peekable();
    if let Some(Block::Code(code)) = blocks.peek() {
        return (code.lines().collect(), true);
    }
    let lines = blocks.map_while(|block| match block {
        Block::Line(line) => Some(line.as_str()),
        _ => None,
    });
    let mut lines = Vec::from_iter(lines);
    // Inline code, which may span lines.
    let is_quoted = lines.first().is_some_and(|line| line.starts_with('`') && line.len() > 1);
    match lines.iter().position(|line| line.ends_with('`')).filter(|_| is_quoted) {
        Some(last) => {
            lines.truncate(last + 1);
            lines[0] = &lines[0][1..];
            lines[last] = lines[last].trim_end_matches('`');
            (lines, true)
        }
        None => (lines, false),
    }
}

/// The lines as a file, without the blank ones round them.
fn joined(lines: &[&str]) -> String {
    let has_text = |line: &&str| !line.trim().is_empty();
    let start = lines.iter().position(has_text).unwrap_or(0);
    let end = lines.iter().rposition(has_text).map_or(0, |last| last + 1);
    lines[start..end].iter().flat_map(|line| [line, "\n"]).collect()
}

/// Whether a line starts to explain: it has a sentence, or the words before a formula's line break.
fn explains(line: &str, habits: Habits) -> bool {
    let has_word =
        line.split_whitespace().any(|it| it.len() > 1 && it.contains(char::is_lowercase));
    let is_cut = line.ends_with([' ', '-', '(']) && line.starts_with(char::is_uppercase);
    is_prose(line) || (habits.breaks_at_formulas && has_word && is_cut)
}

/// How many of the lines are the answer. An explanation ends it; and so do any words after a blank
/// line, unless they begin as an earlier line does. If answers are sentences, only the latter holds.
fn answer_length(lines: &[&str], is_worded: bool, habits: Habits) -> usize {
    let is_name = |line: &str| {
        line.starts_with(char::is_uppercase) && line.len() > 4 && line.contains(char::is_lowercase)
    };
    let has_words = |line: &str| line.trim().contains(' ') && line.contains(char::is_lowercase);
    // An answer may be empty, so that its explanation comes first.
    let is_whole_sentence = |line: &str| line.ends_with('.') || habits.breaks_at_formulas;
    let is_worded =
        is_worded || lines.first().is_some_and(|it| is_prose(it) && !is_whole_sentence(it));
    let mut first_words = HashSet::new();
    let ends = |&at: &usize| {
        let line = lines[at];
        let is_new = first_words.insert(line.split_whitespace().next());
        let is_apart = at > 0 && lines[at - 1].trim().is_empty();
        (habits.has_menu && at > 0 && is_name(line))
            || (is_apart && is_new && has_words(line))
            || (!is_worded && explains(line, habits))
    };
    let mut end = (0..lines.len()).find(ends).unwrap_or(lines.len());
    if habits.breaks_at_formulas {
        // An explanation may start with a formula, whose first scrap ends with a space or has a sign.
        let is_scrap = |line: &&str| {
            (line.ends_with(' ') && line.contains(char::is_alphabetic))
                || line.contains(['=', '×', '→', '≤', '−'])
        };
        let is_formula = !lines.first().is_some_and(is_scrap);
        let first_scrap = lines[..end].iter().position(is_scrap).filter(|_| is_formula);
        end = first_scrap.unwrap_or(end);
    }
    end
}

impl Samples {
    pub fn of(parts: &[Part], habits: Habits) -> Self {
        let answers = parts.iter().filter(|part| part.title == Title::SampleOutput);
        let mut firsts = answers.filter_map(|part| lines_of(&part.body).0.first().copied());
        let is_worded = firsts.all(is_prose);
        let mut samples = Self::default();
        for (at, part) in parts.iter().enumerate() {
            let is_between =
                |next: &&Part| matches!(next.title, Title::Notes | Title::OutputFormat);
            let next = parts[at + 1..]
                .iter()
                .take(3)
                .find(|next| !is_between(next))
                .filter(|next| next.title == Title::SampleOutput);
            match (part.title, next) {
                (Title::SampleTable, _) => samples.add_table(&part.body, habits),
                (Title::SampleInput, Some(both))
                    if part.is_blank() && codes(&both.body).count() > 1 =>
                {
                    samples.add_table(&both.body, habits)
                }
                (Title::SampleInput, Some(answer)) => {
                    samples.add(&lines_of(&part.body).0, lines_of(&answer.body), is_worded, habits)
                }
                (Title::SampleInput, None) if !part.is_blank() => {
                    let input = joined(&lines_of(&part.body).0);
                    samples.whole.push(Sample { input, answer: None, cut_before: None });
                }
                _ => {}
            }
        }
        samples
    }

    fn add(&mut self, input: &[&str], answer: (Vec<&str>, bool), is_worded: bool, habits: Habits) {
        let (lines, is_certain) = answer;
        let end = if is_certain || habits.heads_its_notes {
            lines.len()
        } else {
            answer_length(&lines, is_worded, habits)
        };
        let after = lines[end..].iter().find(|line| !line.trim().is_empty());
        let (input, answer) = (joined(input), joined(&lines[..end]));
        if !input.is_empty() || !answer.is_empty() {
            let cut_before = after.map(|line| line.trim().into());
            self.whole.push(Sample { input, answer: Some(answer), cut_before });
        }
    }

    /// Parts each copied table where exactly one run of its first lines is a whole input, or where
    /// it has only two lines.
    pub fn part_tables(&mut self, is_input: impl Fn(&str) -> bool) {
        for table in std::mem::take(&mut self.unparted) {
            let ends = Vec::from_iter(table.match_indices('\n').map(|(at, _)| at + 1));
            let is_small = table.len() <= MAX_TABLE_BYTES && self.whole.len() < MAX_TABLES;
            let mut fitting = ends
                .iter()
                .filter(|&&end| is_small && end < table.len() && is_input(&table[..end]));
            let only = match ends[..] {
                [first, _] if !table[..first].trim().contains(['\t']) && !table.contains("   ") => {
                    Some(first)
                }
                _ => fitting.next().filter(|_| fitting.next().is_none()).copied(),
            };
            match only {
                Some(end) => {
                    let (input, answer) = table.split_at(end);
                    let answer = Some(joined(&Vec::from_iter(answer.lines())));
                    self.whole.push(Sample { input: input.into(), answer, cut_before: None });
                }
                None => self.unparted.push(table),
            }
        }
    }

    /// Kattis's table. A copy of it parts the two cells by a line with only a tab, or not at all.
    fn add_table(&mut self, body: &[Block], habits: Habits) {
        if let [input, answer, ..] = codes(body).collect::<Vec<_>>()[..] {
            let input = Vec::from_iter(input.lines());
            return self.add(&input, (answer.lines().collect(), true), false, habits);
        }
        let (lines, _) = lines_of(body);
        match lines.iter().position(|line| line.contains('\t') && line.trim().is_empty()) {
            Some(at) => {
                let answer =
                    Vec::from_iter(lines[at..].iter().copied().skip_while(|it| is_filler(it)));
                let is_worded = answer.first().is_some_and(|line| is_prose(line));
                self.add(&lines[..at], (answer, false), is_worded, habits);
            }
            None => self.unparted.push(joined(&lines[..answer_length(&lines, false, habits)])),
        }
    }
}
