//! Cuts a section into sentences, and pictures of the format.

use crate::statement::grammar::format;
use crate::statement::grammar::spelling::Line;
use crate::statement::grammar::tokens::{Token, tokens};
use crate::statement::tree::{Entry, Item};

/// A longer sentence is left unread, which keeps the time linear.
const MAX_SENTENCE_BYTES: usize = 1500;
/// A picture with more lines is a sample, not a format.
const MAX_PICTURE_LINES: usize = 100;
/// A line at least this long may have been wrapped.
const WRAPPED: usize = 55;

pub enum Passage {
    Sentence(Written),
    /// Format lines, not yet folded.
    Picture(Vec<Entry>),
}

pub struct Written {
    /// Its place among the statement's sentences.
    pub line: usize,
    /// There are none if it is too long, or malformed.
    pub tokens: Vec<Token>,
    /// It begins an item of a list.
    pub is_item: bool,
}

#[derive(Default)]
pub struct Passages {
    pub sentences: Vec<String>,
}

impl Passages {
    pub fn cut(&mut self, text: &str, has_pictures: bool) -> Vec<Passage> {
        let (mut passages, mut paragraph) = (Vec::new(), String::new());
        let (mut is_fenced, mut in_picture) = (false, false);
        for line in text.lines().map(str::trim) {
            let is_fence = line.starts_with("```");
            let quoted = line.strip_prefix("> ").or((line == ">").then_some(""));
            let line = if is_fence { "" } else { quoted.unwrap_or(line) };
            let is_wrapped = !is_fenced && goes_on(&paragraph, line);
            if !is_wrapped {
                self.paragraph(&std::mem::take(&mut paragraph), &mut passages);
            }
            is_fenced ^= is_fence;
            in_picture &= !is_fence;
            let is_marked = is_fenced || quoted.is_some();
            match (
                self.pictured(line, is_marked, in_picture).filter(|_| has_pictures && !is_wrapped),
                passages.last_mut(),
            ) {
                (Some(entry), last) => {
                    match last {
                        Some(Passage::Picture(lines))
                            if in_picture && lines.len() < MAX_PICTURE_LINES =>
                        {
                            lines.push(entry)
                        }
                        _ => passages.push(Passage::Picture(vec![entry])),
                    }
                    self.sentences.push(line.into());
                    in_picture = true;
                }
                _ if line.is_empty() => {}
                // A line that is set apart shows a kind of query, as an item of a list may.
                _ if is_fenced && !has_pictures => {
                    let shown =
                        line.strip_prefix("- ").map_or(line.into(), |rest| format!("\"-\" {rest}"));
                    paragraph = format!("- {shown}");
                }
                _ => {
                    paragraph.extend([if is_wrapped { " " } else { "" }, line]);
                    in_picture = false;
                }
            }
        }
        self.paragraph(&paragraph, &mut passages);
        passages
    }

    /// The line as part of a picture. One that is not marked as such must look like nothing else.
    fn pictured(&self, text: &str, is_marked: bool, in_picture: bool) -> Option<Entry> {
        (!text.is_empty() && text.len() <= MAX_SENTENCE_BYTES && !is_item(text)).then_some(())?;
        let line = Line::new(self.sentences.len(), text);
        let entry =
            format::entry(Some(line.piece()).filter(|piece| !piece.text.is_empty())?).ok()?;
        let Entry::Line(items) = &entry else { return (is_marked || in_picture).then_some(entry) };
        let words = items.iter().flat_map(Item::words);
        let long =
            words.clone().filter(|word| word.index.is_empty() && word.name.len() > 2).count();
        let is_row = items.iter().any(|item| matches!(item, Item::Row(_)));
        let is_names = 2 * long <= words.clone().count() && words.count() > 0;
        (is_marked || is_row || is_names || (in_picture && items.len() <= 2)).then_some(entry)
    }

    fn paragraph(&mut self, text: &str, passages: &mut Vec<Passage>) {
        for (at, sentence) in sentences(text).into_iter().enumerate() {
            let line = self.sentences.len();
            let read = || tokens(Line::new(line, &with_round_remarks(sentence)).piece()).ok();
            let tokens =
                (sentence.len() <= MAX_SENTENCE_BYTES).then(read).flatten().unwrap_or_default();
            let is_item = at == 0 && is_item(text);
            self.sentences.push(
                sentence[if is_item { sentence.find(' ').unwrap_or(0) } else { 0 }..].trim().into(),
            );
            passages.push(Passage::Sentence(Written { line, tokens, is_item }));
        }
    }
}

/// Puts a remark such as `[length <= 400]` in parentheses, so that it is not taken for letters.
fn with_round_remarks(sentence: &str) -> String {
    let mut text = sentence.to_owned();
    for (start, _) in sentence.match_indices('[') {
        let Some(end) = sentence[start..].find(']').map(|length| start + length) else { break };
        let inside = &sentence[start + 1..end];
        let is_word = |word: &str| word.len() > 2 && word.bytes().all(|it| it.is_ascii_lowercase());
        let is_remark = inside.contains(' ') && inside.split(' ').any(is_word)
            || inside.contains(['<', '≤']) && inside.contains(char::is_numeric);
        if is_remark && !inside.contains('[') && (start == 0 || sentence[..start].ends_with(' ')) {
            text.replace_range(start..=end, &format!("({inside})"));
        }
    }
    text
}

fn is_item(line: &str) -> bool {
    ["- ", "* ", "• "].iter().any(|bullet| line.starts_with(bullet))
}

/// Whether a line continues a paragraph that was wrapped.
fn goes_on(paragraph: &str, line: &str) -> bool {
    let last_word = paragraph.bytes().rev().take_while(u8::is_ascii_lowercase).count();
    let is_cut = (last_word >= 2 || paragraph.ends_with(','))
        && line.starts_with(char::is_lowercase)
        && line.len() > 12;
    !line.is_empty()
        && !paragraph.is_empty()
        && !is_item(line)
        && !paragraph.ends_with(['.', ':', ';'])
        && (paragraph.len() >= WRAPPED || is_cut)
}

/// A sentence ends at a full stop with a space after it, unless that is in quotes or parentheses.
fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start, mut opened) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        match letter {
            '(' if !text[at + 1..].starts_with(['"', '\'', '`']) => opened = Some(at),
            ')' => opened = None,
            '.' if text[at + 1..].starts_with(' ')
                && opened.is_none_or(|opened| at - opened > 200) =>
            {
                let (before, after) = (&text[start..at], text[at + 1..].trim_start());
                let is_short = ["i.e", "e.g", "i. e", " i", "..", " .", "resp", "vs"]
                    .iter()
                    .any(|short| before.ends_with(short));
                let is_title =
                    ["Mr", "mr", "Mrs", "Dr"].iter().any(|title| before.ends_with(title));
                let begins = after.starts_with(|next: char| next.is_uppercase() || next == '$')
                    && !before.ends_with("..")
                    && !before.ends_with(".e");
                if begins && !is_title
                    || !(is_short || is_title || after.starts_with(['.', ',', ')']))
                {
                    sentences.push(text[start..=at].trim());
                    start = at + 1;
                }
            }
            _ => {}
        }
    }
    sentences.extend(Some(text[start..].trim()).filter(|rest| !rest.is_empty()));
    sentences
}
