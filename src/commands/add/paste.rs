//! What was pasted: a whole page, samples under their headings, or an input and its answer.

use std::path::Path;

use crate::model::{Error, Result, text};
use crate::statement::page::{self, MAX_PAGE_BYTES, Page};

const SEPARATOR: &[u8] = b"---";
const MAX_SAMPLES: usize = 100;
const SOURCE: &str = "standard input";

/// How much of a paste that is too large for a page is read, to see whether it is one.
const GLANCE_BYTES: usize = 64 << 10;

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// The line after the answer, if only its wording told it from the answer.
    pub cut_before: Option<String>,
}

pub struct Paste {
    pub samples: Vec<Sample>,
    /// With its text, if a whole statement was pasted.
    pub page: Option<(Page, Vec<u8>)>,
}

/// The text in its clean form, with its last line ended.
fn tidy(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = text::clean(bytes).into_owned();
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

fn refusal(cause: impl ToString) -> Error {
    Error::file(Path::new(SOURCE), cause.to_string())
}

impl Sample {
    /// A blank answer is none.
    pub fn new(input: &[u8], answer: &[u8]) -> Self {
        let answer = Some(tidy(answer)).filter(|text| !is_blank(text));
        Self { input: tidy(input), answer, cut_before: None }
    }

    /// Reads an input and an answer that are parted by a line of `---`. With none, all is input.
    fn split(pasted: &[u8]) -> Result<Self> {
        let lines: Vec<&[u8]> = pasted.split_inclusive(|&byte| byte == b'\n').collect();
        let mut places = (0..lines.len()).filter(|&index| lines[index].trim_ascii() == SEPARATOR);
        match (places.next(), places.next()) {
            (None, _) => Ok(Self::new(pasted, b"")),
            (Some(at), None) => Ok(Self::new(&lines[..at].concat(), &lines[at + 1..].concat())),
            (Some(one), Some(other)) => Err(refusal(format!(
                "the answer could start after line {} or line {}; give one sample at a time, or \
                paste its two parts in a terminal",
                one + 1,
                other + 1
            ))),
        }
    }

    /// Under a statement's heading, a blank answer is the answer.
    fn of_page(sample: &page::Sample, is_statement: bool) -> Self {
        let answer = sample.answer.clone().filter(|answer| is_statement || !answer.is_empty());
        let cut_before = sample.cut_before.clone();
        Self { input: sample.input.clone().into(), answer: answer.map(Into::into), cut_before }
    }

    pub fn is_empty(&self) -> bool {
        is_blank(&self.input) && self.answer.is_none()
    }
}

impl From<Sample> for Paste {
    fn from(sample: Sample) -> Self {
        Self { samples: vec![sample], page: None }
    }
}

impl Paste {
    /// `None` if the text has no headings or sentences of a statement, and so is plain data.
    pub fn with_headings(pasted: &[u8]) -> Result<Option<Self>> {
        let pasted = tidy(pasted);
        let is_large = pasted.len() as u64 > MAX_PAGE_BYTES;
        let starts_as_data = || Page::read(&pasted[..GLANCE_BYTES]).is_ok_and(|it| it.is_data());
        if !pasted.iter().any(u8::is_ascii_alphabetic) || (is_large && starts_as_data()) {
            return Ok(None);
        }
        let page = Page::read(&pasted).map_err(refusal)?;
        let has_separator =
            pasted.split(|&byte| byte == b'\n').any(|it| it.trim_ascii() == SEPARATOR);
        let is_statement = page.is_statement();
        if page.is_data() || (has_separator && page.samples.is_empty() && !is_statement) {
            return Ok(None);
        } else if page.samples.is_empty() {
            return Err(refusal(match page.unparted {
                0 => {
                    "no sample was found, so nothing is saved; to keep this as the statement, \
                    save it as statement.txt, or as an input, end it with a line of ---"
                }
                _ => {
                    "nothing parts a sample's input from its answer, so nothing is saved; save \
                    the page as statement.html, or put a line of --- between the two"
                }
            }));
        }
        if page.samples.len() > MAX_SAMPLES {
            return Err(refusal(format!("it has more than the limit of {MAX_SAMPLES} samples")));
        }
        let texts = || page.samples.iter().flat_map(|it| it.answer.iter().chain([&it.input]));
        if texts().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            let cause = "a sample is not UTF-8; paste it with a line of --- and no headings";
            return Err(refusal(cause));
        }
        let samples = page.samples.iter().map(|it| Sample::of_page(it, is_statement)).collect();
        Ok(Some(Self { samples, page: is_statement.then_some((page, pasted)) }))
    }

    pub fn read(pasted: &[u8]) -> Result<Self> {
        Self::with_headings(pasted)?
            .map_or_else(|| Sample::split(&tidy(pasted)).map(Into::into), Ok)
    }
}
