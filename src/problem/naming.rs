//! What a file's name says about it: whether it has a word for input or for output, and where.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::text::is_number;

pub const SETTINGS_FILE: &str = "flipjudge.toml";

/// Where findings are saved, below the current folder.
pub const SAVED_FOLDER: &str = "flipjudge-cases";

/// The ends of the names of inputs that `fuzz` keeps, and that are no cases.
pub const KEPT_SUFFIXES: [&str; 3] = ["-original", "-shrunk", "-fault"];

/// Where in a name a word counts. The shorter or rarer the word, the stricter.
#[derive(Clone, Copy)]
pub enum Place {
    Anywhere,
    /// With no letter next to it, but for a change of case as in `sampleExp1`.
    Apart,
    Extension,
    /// As the name's only letter, `.txt` aside: `I.1`.
    Alone,
}

pub type Words = [(&'static str, Place)];

pub const INPUT_WORDS: &Words = &[
    ("inputs", Place::Apart),
    ("input", Place::Anywhere),
    ("inp", Place::Apart),
    ("in", Place::Anywhere),
    ("i", Place::Alone),
];

/// The most trusted first: beside `1.ans` or `expected.txt`, an `out` file is a solver's.
pub const ANSWER_WORDS: &Words = &[
    ("ans", Place::Anywhere),
    ("answer", Place::Anywhere),
    ("answers", Place::Apart),
    ("expected", Place::Anywhere),
    ("expected_output", Place::Anywhere),
    ("expected-output", Place::Anywhere),
    ("expectedoutput", Place::Anywhere),
    ("expect", Place::Apart),
    ("exp", Place::Apart),
    ("ok", Place::Extension),
    ("output", Place::Anywhere),
    ("outputs", Place::Apart),
    ("out", Place::Anywhere),
    ("o", Place::Alone),
    ("sol", Place::Extension),
    ("a", Place::Extension),
];

const TEXT_EXTENSIONS: [&str; 5] = ["", "txt", "text", "dat", "data"];

/// One of the words, found in a name.
pub struct Mention {
    pub word: &'static str,
    /// The word's place in its list.
    pub rank: usize,
    pub start: usize,
    /// It is no part of a longer word.
    pub is_apart: bool,
}

impl Mention {
    pub fn end(&self) -> usize {
        self.start + self.word.len()
    }

    /// The name with `other` in place of the word.
    pub fn replaced(&self, name: &[u8], other: &[u8]) -> Vec<u8> {
        [&name[..self.start], other, &name[self.end()..]].concat()
    }
}

pub fn bytes_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_bytes()
}

fn is_word_boundary(name: &[u8], at: usize) -> bool {
    let (Some(before), Some(after)) = (name[..at].last(), name.get(at)) else { return true };
    !(before.is_ascii_alphabetic() && after.is_ascii_alphabetic())
        || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
}

fn without_txt(name: &[u8]) -> &[u8] {
    match name.split_last_chunk::<4>() {
        Some((stem, end)) if end.eq_ignore_ascii_case(b".txt") => stem,
        _ => name,
    }
}

pub fn mentions(name: &[u8], words: &Words) -> Vec<Mention> {
    let (name, mut found) = (without_txt(name), Vec::new());
    for (start, first) in name.iter().enumerate().filter(|(_, byte)| byte.is_ascii_alphabetic()) {
        for (rank, &(word, place)) in words.iter().enumerate() {
            let end = start + word.len();
            if first.to_ascii_lowercase() != word.as_bytes()[0]
                || !name.get(start..end).is_some_and(|at| at.eq_ignore_ascii_case(word.as_bytes()))
            {
                continue;
            }
            let is_apart = is_word_boundary(name, start) && is_word_boundary(name, end);
            let counts = match place {
                Place::Anywhere => true,
                Place::Apart => is_apart,
                Place::Extension => end == name.len() && name[..start].ends_with(b"."),
                Place::Alone => name.iter().filter(|byte| byte.is_ascii_alphabetic()).count() == 1,
            };
            if counts {
                found.push(Mention { word, rank, start, is_apart });
            }
        }
    }
    found
}

/// Whether the name has one of the words, and not by chance as `main` has `in`.
pub fn has_word(path: &Path, words: &Words) -> bool {
    mentions(bytes_of(path), words).iter().any(|found| found.is_apart || found.word.len() > 4)
}

/// Whether the name calls the file an output, and nothing that says that it is a right one.
pub fn is_called_output(path: &Path) -> bool {
    let found = mentions(bytes_of(path), ANSWER_WORDS);
    found.iter().min_by_key(|mention| mention.rank).is_some_and(|best| best.word.starts_with('o'))
}

/// What is left of a name without its words for input and output, punctuation and letter case.
/// `Input_1.txt` and `1.out` have the same.
pub fn bare_name(path: &Path) -> Vec<u8> {
    let name = without_txt(bytes_of(path));
    let mut rest = name.to_ascii_lowercase();
    for found in [INPUT_WORDS, ANSWER_WORDS].into_iter().flat_map(|words| mentions(name, words)) {
        if found.is_apart {
            rest[found.start..found.end()].fill(b' ');
        }
    }
    let pieces = rest
        .split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .flat_map(|piece| piece.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    pieces.collect::<Vec<_>>().join(&b' ')
}

fn is_word(text: &str, words: &Words) -> bool {
    words.iter().any(|(word, _)| *word == text)
}

/// Whether a case's file could have this name. `input.py` and `output.png` could not.
pub fn is_data(path: &Path) -> bool {
    let extension = files::extension(path);
    let word = extension.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    TEXT_EXTENSIONS.contains(&word) || is_word(word, INPUT_WORDS) || is_word(word, ANSWER_WORDS)
}

pub fn is_kept(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_bytes();
    KEPT_SUFFIXES.iter().any(|end| stem.ends_with(end.as_bytes()))
}

pub fn has_digit(path: &Path) -> bool {
    bytes_of(path).iter().any(u8::is_ascii_digit)
}

fn is_in_input_folder(path: &Path) -> bool {
    matches!(bytes_of(files::parent(path)), b"in" | b"input" | b"inputs")
}

/// Editors are often set up to run `< inputf.in > outputf.in`, so that both panes look alike.
pub fn is_output_pane(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    files::extension(path) == "in"
        && matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "output" | "outputf")
}

/// Whether a name has a problem's name, a word for input and a number, as `E_input0.txt` has.
pub fn is_labelled_input(path: &Path) -> bool {
    has_digit(path)
        && files::extension(path) == "txt"
        && has_word(path, INPUT_WORDS)
        && !has_word(path, ANSWER_WORDS)
        && mentions(bytes_of(path), INPUT_WORDS).iter().all(|found| found.start > 0)
}

/// Whether a file is an input even with no answer to show it: `1.in`, `input1.txt`, USACO's `I.1`,
/// Polygon's `01`, or `in/1.txt`.
pub fn is_plainly_input(path: &Path) -> bool {
    let (name, extension) = (files::name_of(path).to_lowercase(), files::extension(path));
    (extension == "in" && !is_output_pane(path))
        || name.strip_prefix("i.").is_some_and(is_number)
        || (is_number(&name) && !is_program(path))
        || (extension == "txt" && (name.starts_with("input") || is_in_input_folder(path)))
}

/// `a.out` beside `a.in` is more often the compiler's output than an answer.
pub fn is_program(path: &Path) -> bool {
    const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
    const WINDOWS: &[u8] = b"MZ\x90\0";
    let extension = files::extension(path);
    let may_be = matches!(&*extension, "" | "o") || (extension == "out" && !has_digit(path));
    may_be
        && path.is_file()
        && [files::ELF, MACH_O, WINDOWS, b"#!/"].iter().any(|start| files::starts_with(path, start))
}

pub fn has_answer_extension(path: &Path) -> bool {
    is_word(&files::extension(path), ANSWER_WORDS)
}

pub fn is_answer(path: &Path) -> bool {
    matches!(&*files::extension(path), "ans" | "out") && !is_program(path)
}

/// The case's name: its path without the extension, unless the extension is what numbers it.
pub fn case_name(path: &Path) -> String {
    let keep = files::extension(path).contains(|c: char| c.is_ascii_digit());
    if keep { path.to_owned() } else { path.with_extension("") }.to_string_lossy().into_owned()
}

/// Where a new answer to `input` goes, in the style of the input's name.
pub fn place_for_answer(input: &Path) -> PathBuf {
    let name = files::name_of(input);
    let lower = name.to_ascii_lowercase();
    let beside = if lower.strip_prefix("i.").is_some_and(is_number) {
        input.with_file_name(format!("O{}", &name[1..]))
    } else if lower.starts_with("input") && lower.ends_with(".txt") {
        input.with_file_name(format!("output{}", &name[5..]))
    } else if is_number(&name) {
        input.with_extension("a")
    } else if files::extension(input).contains(|c: char| c.is_ascii_digit()) {
        input.with_added_extension("ans")
    } else {
        input.with_extension("ans")
    };
    if !is_in_input_folder(input) {
        return beside;
    }
    let folder = files::parent(input);
    let apart = folder.with_file_name(files::name_of(folder).replacen("in", "out", 1));
    apart.join(beside.file_name().unwrap_or_default())
}
