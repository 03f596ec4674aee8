//! Pairs the inputs in a folder with their answers.
//!
//! The rule: an answer is named like its input, with a word for output in place of the word for
//! input, or as its extension. The word may be in the name of the folder. Files that are left over
//! are paired if they differ only in such words, punctuation and letter case.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::naming::{self, ANSWER_WORDS, INPUT_WORDS, bytes_of};
use crate::files;

/// Stands for the word in a name's pattern. No file's name has it.
const GAP: &[u8] = b"/";

pub struct Pair {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// Which files are inputs.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    /// Just these, whose answers can only lie beside them.
    Only(&'a dyn Fn(&Path) -> bool),
    /// These, and any others that turn out to have an answer.
    AtLeast(&'a dyn Fn(&Path) -> bool),
}

/// The files directly in a folder. One that can't be read has none.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_file = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_file() || entry.path().is_file())
    };
    let wanted = entries.filter(|entry| !files::is_litter(&entry.file_name().to_string_lossy()));
    wanted.filter(is_file).map(|entry| entry.path()).collect()
}

/// The files of `out` for the folder `in`, and the like.
fn files_in_answer_folder(folder: &Path) -> Vec<PathBuf> {
    let name = bytes_of(folder);
    let spellings =
        |word: &str| [word.to_owned(), word.to_uppercase(), word[..1].to_uppercase() + &word[1..]];
    let found = naming::mentions(name, INPUT_WORDS);
    // A folder of one letter is a problem's.
    let words = ANSWER_WORDS.iter().filter(|(word, _)| word.len() > 1);
    let mut others =
        found.iter().filter(|found| found.is_apart && found.word.len() > 1).flat_map(|found| {
            let words = words.clone().flat_map(|(word, _)| spellings(word));
            words.map(|word| {
                folder.with_file_name(OsStr::from_bytes(&found.replaced(name, word.as_bytes())))
            })
        });
    others.find(|other| other.is_dir()).map(|other| files_in(&other)).unwrap_or_default()
}

/// Files that may be answers, by their names with a gap for the word.
#[derive(Default)]
struct Answers<'a>(HashMap<Vec<u8>, Vec<(usize, &'a Path)>>);

impl<'a> Answers<'a> {
    fn among(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut answers = Self::default();
        for path in paths.filter(|path| naming::is_data(path)) {
            let name = bytes_of(path);
            let ends_as_input = files::extension(path) == "in";
            for found in naming::mentions(name, ANSWER_WORDS) {
                // `outside.in` is no answer to `inside.in`, and `output1.in` is only a last resort.
                if !ends_as_input || found.is_apart || found.word.len() > 4 {
                    let rank = found.rank + usize::from(ends_as_input) * ANSWER_WORDS.len();
                    answers.0.entry(found.replaced(name, GAP)).or_default().push((rank, path));
                }
            }
        }
        answers
    }

    fn best(&self, patterns: &[Vec<u8>]) -> Option<&'a Path> {
        let fitting = patterns.iter().filter_map(|pattern| self.0.get(pattern)).flatten();
        fitting.filter(|(_, path)| !naming::is_program(path)).min().map(|&(_, path)| path)
    }
}

/// What the answer to `input` may be called. Only a sure input takes one by its extension alone.
fn patterns(input: &Path, is_sure: bool) -> Vec<Vec<u8>> {
    let name = bytes_of(input);
    let found = naming::mentions(name, INPUT_WORDS);
    let mut patterns: Vec<_> = found.iter().map(|found| found.replaced(name, GAP)).collect();
    if is_sure {
        patterns.push([name, b".", GAP].concat());
        if !files::extension(input).contains(|c: char| c.is_ascii_digit()) {
            patterns.push([input.file_stem().unwrap_or_default().as_bytes(), b".", GAP].concat());
        }
    }
    patterns
}

fn may_be_input(path: &Path) -> bool {
    naming::is_data(path)
        && !naming::has_answer_extension(path)
        && !naming::is_kept(path)
        && !naming::is_output_pane(path)
}

/// The cases among `paths`, which are the files of `folder`. They are in no order.
pub fn pair(folder: &Path, paths: &[PathBuf], inputs: Inputs) -> Vec<Pair> {
    let (Inputs::Only(is_input) | Inputs::AtLeast(is_input)) = inputs;
    let may_guess = matches!(inputs, Inputs::AtLeast(_));
    let apart = if may_guess { files_in_answer_folder(folder) } else { Vec::new() };
    let namesakes: HashMap<&[u8], &Path> =
        apart.iter().map(|path| (bytes_of(path), &**path)).collect();
    let answers_here = Answers::among(paths.iter().filter(|path| may_guess || !is_input(path)));
    let answers_apart = Answers::among(apart.iter());

    let (mut pairs, mut others) = (Vec::new(), Vec::new());
    for path in paths {
        let is_known = is_input(path);
        if !(is_known || (may_guess && may_be_input(path))) {
            continue;
        }
        let is_sure = is_known || !apart.is_empty() || naming::has_word(path, INPUT_WORDS);
        let patterns = patterns(path, is_sure);
        let answer = answers_here
            .best(&patterns)
            .or_else(|| namesakes.get(bytes_of(path)).copied())
            .or_else(|| answers_apart.best(&patterns));
        if is_known || (answer.is_some() && !naming::is_program(path)) {
            pairs.push(Pair { input: path.clone(), answer: answer.map(Path::to_owned) });
        } else if !naming::has_word(path, ANSWER_WORDS) {
            others.push(path);
        }
    }
    if may_guess {
        if !others.is_empty() || pairs.iter().any(|pair| pair.answer.is_none()) {
            let worded = paths.iter().filter(|path| naming::has_word(path, ANSWER_WORDS));
            pair_leftovers(&mut pairs, &mut others, worded.chain(&apart));
            add_unanswered(&mut pairs, &others);
        }
        keep_roles_apart(&mut pairs);
    }
    pairs
}

/// Pairs files that have the same bare name, where only one input has it.
fn pair_leftovers<'a>(
    pairs: &mut Vec<Pair>,
    others: &mut Vec<&PathBuf>,
    answers: impl Iterator<Item = &'a PathBuf>,
) {
    let used: HashSet<&PathBuf> = pairs.iter().filter_map(|pair| pair.answer.as_ref()).collect();
    let mut free: Vec<&PathBuf> = answers
        .filter(|path| !used.contains(path) && naming::is_data(path))
        .filter(|path| files::extension(path) != "in" && !naming::is_program(path))
        .collect();
    if free.is_empty() {
        return;
    }
    // Of two with one bare name, the later stays.
    free.sort_by_cached_key(|&path| (!naming::is_called_output(path), path));
    let mut free: HashMap<_, _> =
        free.into_iter().map(|path| (naming::bare_name(path), path)).collect();
    others.retain(|path| naming::has_word(path, INPUT_WORDS) || naming::has_digit(path));
    let known = pairs.iter().map(|pair| &pair.input);
    let mut seen = HashSet::new();
    for input in known.chain(others.iter().copied()) {
        if !naming::has_word(input, ANSWER_WORDS) && !seen.insert(naming::bare_name(input)) {
            free.remove(&naming::bare_name(input));
        }
    }
    for pair in pairs.iter_mut().filter(|pair| pair.answer.is_none()) {
        pair.answer = free
            .get(&naming::bare_name(&pair.input))
            .filter(|answer| ***answer != pair.input)
            .map(|&answer| answer.clone());
    }
    others.retain(|&input| match free.get(&naming::bare_name(input)) {
        Some(&answer) if !naming::is_program(input) => {
            pairs.push(Pair { input: input.clone(), answer: Some(answer.clone()) });
            false
        }
        _ => true,
    });
}

/// Beside `in1.txt` and its answer, `in2.txt` is an input too. So is `E_input0.txt`, unless
/// the cases here are named in another style.
fn add_unanswered(pairs: &mut Vec<Pair>, others: &[&PathBuf]) {
    let series = |path: &Path| -> Vec<u8> {
        let runs = bytes_of(path).chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| if run[0].is_ascii_digit() { b'0' } else { run[0] }).collect()
    };
    let known: HashSet<_> = pairs.iter().map(|pair| series(&pair.input)).collect();
    let is_only_style = !pairs.iter().any(|pair| naming::is_plainly_input(&pair.input));
    let alike = others.iter().filter(|path| {
        (known.contains(&series(path)) && !naming::is_program(path))
            || (is_only_style && naming::is_labelled_input(path))
    });
    pairs.extend(alike.map(|&input| Pair { input: input.clone(), answer: None }));
}

/// A file with an answer of its own is no answer, and an answer is no input.
fn keep_roles_apart(pairs: &mut Vec<Pair>) {
    let inputs: HashMap<&PathBuf, bool> =
        pairs.iter().map(|pair| (&pair.input, pair.answer.is_some())).collect();
    let in_both_roles = pairs.iter().filter_map(|pair| inputs.get_key_value(pair.answer.as_ref()?));
    let is_answered: HashMap<PathBuf, bool> =
        in_both_roles.map(|(&path, &answered)| (path.clone(), answered)).collect();
    pairs.retain(|pair| is_answered.get(&pair.input) != Some(&false));
    for pair in pairs {
        pair.answer.take_if(|answer| is_answered.get(answer) == Some(&true));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs among files that need not exist, as `input>answer`.
    fn paired(names: &str) -> String {
        let paths: Vec<PathBuf> = names.split(' ').map(PathBuf::from).collect();
        let pairs = pair(Path::new(""), &paths, Inputs::AtLeast(&naming::is_plainly_input));
        let shown = |pair: Pair| {
            format!("{}>{}", pair.input.display(), pair.answer.unwrap_or_default().display())
        };
        let mut all: Vec<String> = pairs.into_iter().map(shown).collect();
        all.sort();
        all.join(" ")
    }

    #[test]
    fn a_word_anywhere_in_any_case_makes_a_pair() {
        for names in [
            "in_1.txt out_1.txt",
            "in1 ans1",
            "E_input0.txt E_output0.txt",
            "SAMPLEINPUT1.TXT SAMPLEOUTPUT1.TXT",
            "Sample_Input_1.txt sample-output-1.txt",
            "Ain.txt Aout.txt",
            "x.in.1a x.out.1a",
            "x.in2 x.out2",
            "1.in.txt 1.expected.txt",
            "SUM.INP SUM.OUT",
            "in1.in out1.out",
            "input1.txt expected_output1.txt",
            "input1.txt input1_ans.txt",
            "input1.in output1.in",
            "case1.txt case1.ans",
            "example.01 example.01.a",
            "i.3 o.3",
        ] {
            assert_eq!(paired(names), names.replace(' ', ">"));
        }
    }

    #[test]
    fn look_alikes_are_not_paired() {
        for (names, pairs) in [
            ("input.py output.py in.png out.png notes.txt", ""),
            ("inside.in outside.in", "inside.in> outside.in>"),
            ("inputf.in outputf.in outputf.out output.in", "inputf.in>outputf.in"),
            ("J_input0.txt in1.txt", "J_input0.txt>"),
            ("I1.in O1.in", "I1.in> O1.in>"),
            ("1_1.in 11.out", "1_1.in>"),
            ("1.in 1.txt 1.out 1.ans in.txt", "1.in>1.ans"),
            ("1.in in1.txt out1.txt", "1.in> in1.txt>out1.txt"),
            ("a.in A.in a.ans A.ans", "A.in>A.ans a.in>a.ans"),
            ("fan-in.in fan-out.in fan-out.ans", "fan-in.in> fan-out.in>fan-out.ans"),
            ("input.txt output.txt expected.txt", "input.txt>expected.txt"),
            ("in1.txt out1.txt in20.txt", "in1.txt>out1.txt in20.txt>"),
            ("3f.in 3f.ans 3f-original.txt 3f-original.ans", "3f.in>3f.ans"),
        ] {
            assert_eq!(paired(names), pairs, "{names}");
        }
    }
}
