//! Gives each file of one folder its role.
//!
//! Files whose names have the same key belong together. Among those, each answer goes to the input
//! that it fits best, so none serves two. An input that gets several keeps the most trusted.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::file_role::FileRole;
use super::naming::{self, Name, Side, Word};
use crate::files;
use crate::model::Order;

#[derive(Default)]
pub struct Sorted {
    /// Each input, with its answer. They are in no order.
    pub cases: Vec<(PathBuf, Option<PathBuf>)>,
    pub others: Vec<(PathBuf, FileRole)>,
}

struct File<'a> {
    path: &'a Path,
    name: Name<'a>,
    /// It is an input even if it has no answer.
    is_sure: bool,
    /// Its name or its folder's calls it an input, and not by chance.
    says_input: bool,
    /// What calls it an answer: its folder's word, or else its own.
    answer_word: Option<Word>,
    is_in_answer_folder: bool,
    is_input: bool,
}

impl<'a> File<'a> {
    fn new(path: &'a Path, is_sure: bool, is_in_input_folder: bool) -> Self {
        let name = Name::of(path);
        let (input_word, answer_word) = (name.input_word(), name.answer_word());
        let says_input = is_sure || is_in_input_folder || input_word.is_some_and(|it| it.is_firm);
        let is_input = match (name.side_by_extension(), answer_word) {
            _ if is_sure => true,
            (Some(side), _) => side == Side::Input && !naming::is_output_pane(path),
            (None, Some(word)) => says_input && !word.is_firm,
            (None, None) => says_input || input_word.is_some(),
        };
        Self { path, name, is_sure, says_input, answer_word, is_in_answer_folder: false, is_input }
    }

    fn says_answer(&self) -> bool {
        self.answer_word.is_some_and(|word| word.is_firm)
    }

    /// Whether `answer` is named exactly after it.
    fn fits(&self, answer: &Self) -> bool {
        self.name.mirrors(&answer.name)
            || (self.says_input && self.name.is_stem_of(&answer.name))
            || (answer.is_in_answer_folder && self.path.file_name() == answer.path.file_name())
    }

    /// Its role if it is in no case.
    fn role_alone(&self) -> FileRole {
        match self.answer_word {
            _ if naming::is_kept(self.path) => FileRole::Kept,
            Some(word) if word.is_firm && !self.is_input => {
                FileRole::NoInput { is_trusted: word.side == Side::Answer }
            }
            _ if self.says_input => FileRole::NoAnswer,
            _ => FileRole::Unknown,
        }
    }
}

/// Mends a group whose names, each read by itself, are all on one side.
fn settle_sides(group: &mut [File]) {
    for index in 0..group.len() {
        let file = &group[index];
        let others = || group.iter().filter(|other| other.path != file.path);
        let has_answer = others().any(|other| !other.is_input && file.fits(other));
        group[index].is_input = if file.is_input {
            // `out1.in` answers `in1.in`, but `outside.in` does not answer `inside.in`.
            let answers = |input: &File| match (input.fits(file), file.says_answer()) {
                (true, true) => true,
                (false, false) => false,
                _ => files::extension(file.path) != "in" && !input.says_answer(),
            };
            has_answer || !others().any(|other| other.is_input && answers(other))
        } else if file.is_in_answer_folder || others().any(|other| other.is_input) {
            false
        } else if file.says_answer() {
            // `exp_in.txt`, beside `exp_out.txt`.
            has_answer && file.says_input && file.name.side_by_extension().is_none()
        } else {
            // `case1.txt`, beside `case1.ans`.
            has_answer || (naming::has_digit(file.path) && others().any(File::says_answer))
        };
    }
}

/// The place in the group of the input that `answer` belongs to.
fn input_for(group: &[File], answer: &File) -> Option<usize> {
    let word = answer.answer_word.filter(|_| !answer.is_input)?;
    let is_input = |file: &File| file.is_input && (file.is_sure || !naming::is_kept(file.path));
    let inputs = || group.iter().enumerate().filter(|(_, file)| is_input(file));
    // `output.txt` is for `input.txt`, and `out.txt` for `in.txt`.
    let is_counterpart = |input: &File| {
        word.side == Side::Output
            && input.name.input_word().is_some_and(|own| own.len() + 1 == word.len())
    };
    let fitting = inputs().filter(|(_, input)| input.fits(answer));
    let best = fitting.min_by_key(|(_, it)| (!is_counterpart(it), !it.is_sure, it.path));
    let only = || {
        let is_clear = |input: &File| input.says_input || naming::has_digit(input.path);
        let may_guess = word.is_firm && files::extension(answer.path) != "in";
        inputs().next().filter(|(_, input)| may_guess && inputs().count() == 1 && is_clear(input))
    };
    best.or_else(only).map(|(place, _)| place)
}

impl Sorted {
    fn add_group(&mut self, group: &mut [File]) {
        group.order_by_key(|file| (file.says_answer(), file.path));
        settle_sides(group);
        let owners: Vec<Option<usize>> = group.iter().map(|file| input_for(group, file)).collect();
        for (place, file) in group.iter().enumerate().filter(|(place, _)| owners[*place].is_none())
        {
            let own = group.iter().zip(&owners).filter(|(_, owner)| **owner == Some(place));
            let mut answers: Vec<&File> = own.map(|(answer, _)| answer).collect();
            answers.order_by_key(|answer| {
                let (word, is_pane) = (answer.answer_word, files::extension(answer.path) == "in");
                let is_trusted = word.is_some_and(Word::outranks_output);
                let place = (!file.fits(answer), answer.is_in_answer_folder, is_pane);
                (!is_trusted, place, word.map(|word| word.rank))
            });
            if answers.is_empty() && !(file.is_sure && file.is_input) {
                self.others.push((file.path.into(), file.role_alone()));
                continue;
            }
            self.cases.push((file.path.into(), answers.first().map(|best| best.path.into())));
            for spare in answers.iter().skip(1) {
                let is_trusted = spare.answer_word.is_some_and(|word| word.side == Side::Answer);
                self.others.push((spare.path.into(), FileRole::SecondAnswer { is_trusted }));
            }
        }
    }

    /// Makes inputs of the unused files that `is_input` picks.
    pub fn add_unanswered(&mut self, is_input: impl Fn(&Path, &FileRole) -> bool) {
        let picked = self.others.extract_if(.., |(path, role)| is_input(path, role));
        self.cases.extend(picked.map(|(path, _)| (path, None)));
    }

    /// Beside `in1.txt` and its answer, `in2.txt` is an input too. So is `E_input0.txt`, unless the
    /// cases here are named in a judge's style.
    fn continue_series(&mut self) {
        let series = |path: &Path| files::name_of(path).replace(|c: char| c.is_ascii_digit(), "");
        let numbered = self.cases.iter().filter(|(input, _)| naming::has_digit(input));
        let known: HashSet<String> = numbered.map(|(input, _)| series(input)).collect();
        let is_only_style = !self.cases.iter().any(|(input, _)| naming::is_plainly_input(input));
        self.add_unanswered(|path, role| {
            matches!(role, FileRole::NoAnswer | FileRole::Unknown)
                && ((naming::has_digit(path) && known.contains(&series(path)))
                    || (is_only_style && naming::is_labelled_input(path)))
        });
    }

    /// A bare `expected.txt` answers a folder's only input, whatever that is called.
    fn answer_the_only_input(&mut self) {
        let is_bare = |(path, role): &(PathBuf, FileRole)| {
            *role == FileRole::NoInput { is_trusted: true } && Name::of(path).key().is_empty()
        };
        if let ([(_, answer @ None)], Some(place)) =
            (&mut self.cases[..], self.others.iter().position(is_bare))
        {
            *answer = Some(self.others.remove(place).0);
        }
    }
}

/// Sorts `paths`, which are one folder's files. `answers` are those of its folder of answers.
/// `is_sure` picks the files that are inputs with or without an answer.
pub fn sort(paths: &[PathBuf], answers: &[PathBuf], is_sure: &dyn Fn(&Path) -> bool) -> Sorted {
    let (mut sorted, mut groups) = (Sorted::default(), HashMap::<Vec<u8>, Vec<File>>::new());
    let folder_word = answers.first().and_then(|path| Name::of(files::parent(path)).answer_word());
    for (index, path) in paths.iter().chain(answers).enumerate() {
        let is_apart = index >= paths.len();
        let is_sure = !is_apart && is_sure(path);
        if !is_sure && (!naming::is_data(path) || naming::is_program(path)) {
            let role = if naming::is_data(path) { FileRole::Program } else { FileRole::Unknown };
            sorted.others.push((path.clone(), role));
            continue;
        }
        let mut file = File::new(path, is_sure, !answers.is_empty());
        if is_apart {
            (file.answer_word, file.is_in_answer_folder) = (folder_word, true);
            (file.is_input, file.says_input) = (false, false);
        }
        let stem = if naming::is_data(path) { path.clone() } else { path.with_extension("") };
        groups.entry(Name::of(&stem).key()).or_default().push(file);
    }
    groups.into_values().for_each(|mut group| sorted.add_group(&mut group));
    sorted.others.order_by(|a, b| a.0.cmp(&b.0));
    sorted.continue_series();
    sorted.answer_the_only_input();
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs among files that need not exist, as `input>answer`.
    fn paired(names: &str) -> String {
        let paths: Vec<PathBuf> = names.split(' ').map(PathBuf::from).collect();
        let pairs = sort(&paths, &[], &naming::is_plainly_input).cases;
        let shown = |(input, answer): (PathBuf, Option<PathBuf>)| {
            format!("{}>{}", input.display(), answer.unwrap_or_default().display())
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
            "sample.in expected.txt",
            "exp_in1.txt exp_out1.txt",
            "main_in.txt main_out.txt",
            "layout1.txt layout1.ans",
            "inscout1 outscout1",
            "001.dat 001.ans",
            "1.txt 1.txt.out",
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
            ("input1.txt output1.txt expected_output_1.txt", "input1.txt>expected_output_1.txt"),
            ("input.txt output.txt in.txt", "input.txt>output.txt"),
            ("in.txt out.txt input.txt output.txt", "in.txt>out.txt input.txt>output.txt"),
            ("1.in 2.in expected.txt", "1.in> 2.in>"),
            ("in1.txt out1.txt in20.txt", "in1.txt>out1.txt in20.txt>"),
            ("3f.in 3f.ans 3f-original.txt 3f-original.ans", "3f.in>3f.ans"),
        ] {
            assert_eq!(paired(names), pairs, "{names}");
        }
    }
}
