//! What a file's name says about it. Nothing here looks at any other file.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use Place::{Alone, Anywhere, Apart, Extension};
use Side::{Answer, Input, Output};

use crate::files;
use crate::model::text::is_number;

pub const SETTINGS_FILE: &str = "flipjudge.toml";

/// Where findings are saved, below the current folder.
pub const SAVED_FOLDER: &str = "flipjudge-cases";

/// The ends of the names of inputs that `fuzz` keeps, and that are no cases.
pub const KEPT_SUFFIXES: [&str; 4] = ["-original", "-shrunk", "-fault", "-slowest"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Input,
    /// The word says that the output is a right one.
    Answer,
    /// It may be an answer, or what some solver printed.
    Output,
}

/// Where in a name a word counts. The shorter or rarer the word, the stricter.
#[derive(Clone, Copy)]
enum Place {
    Anywhere,
    /// With no letter next to it, but for a change of case as in `sampleExp1`.
    Apart,
    Extension,
    /// As the name's only letter, `.txt` aside: `I.1`.
    Alone,
}

/// Every naming scheme is one of these words for input against one of the others, in a file's name
/// or its folder's. Of two answers, the one whose word comes first is used.
const WORDS: [(&str, Side, Place); 22] = [
    ("inputs", Input, Apart),
    ("input", Input, Anywhere),
    ("inp", Input, Apart),
    ("in", Input, Anywhere),
    ("i", Input, Alone),
    ("ans", Answer, Anywhere),
    ("answer", Answer, Anywhere),
    ("answers", Answer, Apart),
    ("expected", Answer, Anywhere),
    ("expected_output", Answer, Anywhere),
    ("expected-output", Answer, Anywhere),
    ("expectedoutput", Answer, Anywhere),
    ("expect", Answer, Apart),
    ("exp", Answer, Apart),
    ("ok", Answer, Extension),
    ("output", Output, Anywhere),
    ("outputs", Output, Apart),
    ("outp", Output, Apart),
    ("out", Output, Anywhere),
    ("o", Output, Alone),
    ("sol", Answer, Extension),
    ("a", Answer, Extension),
];

const TEXT_EXTENSIONS: [&str; 5] = ["", "txt", "text", "dat", "data"];

/// One of the words, found in a name.
#[derive(Clone, Copy)]
pub struct Word {
    pub side: Side,
    /// Its row in the table.
    pub rank: usize,
    start: usize,
    end: usize,
    /// It is not there by chance, as `in` is in `main`.
    pub is_firm: bool,
}

impl Word {
    pub fn len(self) -> usize {
        self.end - self.start
    }

    /// Whether it is trusted more than any word for a mere output.
    pub fn outranks_output(self) -> bool {
        WORDS[..=self.rank].iter().all(|&(_, side, _)| side != Output)
    }
}

/// A file's or a folder's name, with the words in it.
pub struct Name<'a> {
    bytes: &'a [u8],
    words: Vec<Word>,
}

fn is_word_boundary(name: &[u8], at: usize) -> bool {
    let (Some(before), Some(after)) = (name[..at].last(), name.get(at)) else { return true };
    !(before.is_ascii_alphabetic() && after.is_ascii_alphabetic())
        || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
}

/// The name without a last extension that is one of `extensions`.
fn without<'a>(name: &'a [u8], extensions: impl IntoIterator<Item = &'a str>) -> Option<&'a [u8]> {
    let dot = memchr::memrchr(b'.', name)?;
    let mut extensions = extensions.into_iter();
    extensions
        .any(|one| one.as_bytes().eq_ignore_ascii_case(&name[dot + 1..]))
        .then(|| &name[..dot])
}

impl<'a> Name<'a> {
    pub fn of(path: &'a Path) -> Self {
        let bytes = path.file_name().unwrap_or_default().as_bytes();
        let name = without(bytes, ["txt"]).unwrap_or(bytes).to_ascii_lowercase();
        let letters = || (0..name.len()).filter(|&at| name[at].is_ascii_alphabetic());
        let found = |start: usize, (rank, &(word, side, place)): (usize, &(&str, Side, Place))| {
            let end = name[start..].starts_with(word.as_bytes()).then_some(start + word.len())?;
            let is_apart = is_word_boundary(bytes, start) && is_word_boundary(bytes, end);
            let counts = match place {
                Anywhere => true,
                Apart => is_apart,
                Extension => end == name.len() && name[..start].ends_with(b"."),
                Alone => letters().count() == 1,
            };
            counts.then_some(Word { side, rank, start, end, is_firm: is_apart || word.len() > 4 })
        };
        let at = |start| WORDS.iter().enumerate().filter_map(move |row| found(start, row));
        Self { bytes, words: letters().flat_map(at).collect() }
    }

    fn best(&self, is_input: bool) -> Option<Word> {
        let words = self.words.iter().filter(|word| (word.side == Input) == is_input);
        words.min_by_key(|word| (!word.is_firm, word.rank)).copied()
    }

    pub fn input_word(&self) -> Option<Word> {
        self.best(true)
    }

    pub fn answer_word(&self) -> Option<Word> {
        self.best(false)
    }

    /// The side that the extension gives it, as in `1.in`.
    pub fn side_by_extension(&self) -> Option<Side> {
        let is_it =
            |word: &&Word| word.end == self.bytes.len() && self.bytes[..word.start].ends_with(b".");
        self.words.iter().find(is_it).map(|word| word.side)
    }

    /// What an input and its answer share: the name without those words, punctuation and letter
    /// case. `Input_1.txt` and `1.out` both have `1`.
    pub fn key(&self) -> Vec<u8> {
        let mut key = self.bytes.to_ascii_lowercase();
        self.words.iter().for_each(|word| key[word.start..word.end].fill(b' '));
        let mut end = key.len();
        while let Some(stem) = without(key[..end].trim_ascii_end(), TEXT_EXTENSIONS) {
            end = stem.len();
        }
        let key = &mut key[..end];
        let letters: Vec<&mut u8> = key.iter_mut().filter(|it| it.is_ascii_alphabetic()).collect();
        if let Ok([letter @ (b'i' | b'o')]) = <[&mut u8; 1]>::try_from(letters) {
            *letter = b' ';
        }
        let pieces = key
            .split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
            .flat_map(|piece| piece.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
        pieces.collect::<Vec<_>>().join(&b' ')
    }

    /// What stands before and after each word of one side.
    fn around(&self, is_input: bool) -> impl Iterator<Item = [&'a [u8]; 2]> {
        let words = self.words.iter().filter(move |word| (word.side == Input) == is_input);
        words.map(|word| [&self.bytes[..word.start], &self.bytes[word.end..]])
    }

    /// Whether `answer` is this very name, with a word for output in place of its word for input.
    pub fn mirrors(&self, answer: &Name) -> bool {
        self.around(true).any(|own| answer.around(false).any(|other| own == other))
    }

    /// Whether `answer` is this name or its stem, with a word for output as its extension.
    pub fn is_stem_of(&self, answer: &Name) -> bool {
        let stem = memchr::memrchr(b'.', self.bytes).map_or(self.bytes, |dot| &self.bytes[..dot]);
        answer.around(false).any(|[before, after]| {
            after.is_empty() && [Some(stem), Some(self.bytes)].contains(&before.strip_suffix(b"."))
        })
    }
}

/// The folder of answers beside a folder of inputs, as `out` is for `in`.
pub fn answer_folder(folder: &Path) -> Option<PathBuf> {
    let name = Name::of(folder);
    // A folder of one letter is a problem's.
    let own = name.input_word().filter(|word| word.is_firm && word.len() > 1)?;
    let words = WORDS.iter().filter(|(word, side, _)| *side != Input && word.len() > 1);
    let mut spellings = words.flat_map(|&(word, ..)| {
        [word.to_owned(), word.to_uppercase(), word[..1].to_uppercase() + &word[1..]]
    });
    spellings.find_map(|word| {
        let other = [&name.bytes[..own.start], word.as_bytes(), &name.bytes[own.end..]].concat();
        Some(folder.with_file_name(std::ffi::OsStr::from_bytes(&other))).filter(|it| it.is_dir())
    })
}

/// Whether a case's file could have this name. `input.py` and `output.png` could not.
pub fn is_data(path: &Path) -> bool {
    let extension = files::extension(path);
    let word = extension.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    TEXT_EXTENSIONS.contains(&word) || WORDS.iter().any(|&(known, ..)| known == word)
}

pub fn is_kept(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_bytes();
    KEPT_SUFFIXES.iter().any(|end| stem.ends_with(end.as_bytes()))
}

pub fn has_digit(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_bytes().iter().any(u8::is_ascii_digit)
}

fn is_in_input_folder(path: &Path) -> bool {
    ["in", "input", "inputs"].iter().any(|name| files::parent(path).ends_with(name))
}

/// Editors are often set up to run `< inputf.in > outputf.in`, so that both panes look alike.
pub fn is_output_pane(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    files::extension(path) == "in"
        && matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "output" | "outputf")
}

/// Whether a name has a problem's name, a word for input and a number, as `E_input0.txt` has.
pub fn is_labelled_input(path: &Path) -> bool {
    has_digit(path) && files::extension(path) == "txt" && {
        let name = Name::of(path);
        name.input_word().is_some_and(|word| word.is_firm && word.start > 0)
            && !name.answer_word().is_some_and(|word| word.is_firm)
    }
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
