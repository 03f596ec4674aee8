//! Who handed in what, in a folder as a learning platform exports it, or of plain files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::export_names::{Attempt, Label};
use crate::build::Languages;
use crate::files;
use crate::model::{Order, Result, text};
use crate::problem::Unpacked;

const MAX_RECEIPT_BYTES: u64 = 1 << 20;

pub struct HandIn {
    /// Unique in the class.
    pub name: String,
    pub parts: Vec<Part>,
    /// Why these may not be the files that the student meant.
    pub doubts: Vec<String>,
}

/// A file, folder or archive.
pub struct Part {
    pub path: PathBuf,
    /// What the student called it, before the export renamed it.
    pub own_name: String,
    /// What else the student may have called it: `lab-3.h`, where `own_name` is `lab.h`.
    pub numbered_name: Option<String>,
}

/// One student's files, by the attempt that they are of.
type Attempts<'a> = BTreeMap<Option<Attempt<'a>>, Vec<(&'a Path, Label<'a>)>>;

/// The folder below `root` that holds the class: an archive may have a top folder or two.
pub fn class_folder(mut root: PathBuf) -> Result<PathBuf> {
    loop {
        match &files::list(&root)?[..] {
            [only]
                if !only.is_symlink()
                    && only.is_dir()
                    && Label::of(&files::name_of(only)).is_none() =>
            {
                root = only.clone();
            }
            _ => return Ok(root),
        }
    }
}

/// The hand-ins in `folder`, but for the paths in `others`, in the order of their names.
pub fn find(folder: &Path, others: &[PathBuf], languages: &Languages) -> Result<Vec<HandIn>> {
    let is_other = |path: &PathBuf| path.canonicalize().is_ok_and(|real| others.contains(&real));
    let mut named =
        Vec::from_iter(files::list(folder)?.into_iter().map(|it| (files::name_of(&it), it)));
    named.retain(|(name, path)| !files::is_litter(name) && !is_other(path));
    // Brightspace adds a page of the students' comments.
    if named.iter().any(|(name, _)| Label::of(name).is_some()) {
        named.retain(|(name, _)| !name.eq_ignore_ascii_case("index.html"));
    }
    let (mut students, mut with_source) =
        (BTreeMap::<(&str, &str), Attempts>::new(), HashSet::new());
    for (name, path) in &named {
        let label = Label::of(name).unwrap_or_else(|| {
            let stem = Unpacked::stem_of(name).or(name.rsplit_once('.').map(|(stem, _)| stem));
            let student = stem.filter(|_| !path.is_dir()).unwrap_or(name);
            // `ann.c` and `ann.pdf` are one student's, but `ann.c` and `ann.py` are two programs.
            let is_second = languages.of(path).is_some() && !with_source.insert(student);
            let id = if is_second { name } else { "" };
            Label { student, id, own_name: name.clone(), ..Label::default() }
        });
        let attempts = students.entry((label.student, label.id)).or_default();
        attempts.entry(label.attempt).or_default().push((path, label));
    }
    let each = students
        .into_iter()
        .map(|((name, id), attempts)| (id, last_attempt(name, attempts, languages)));
    let mut class = Vec::from_iter(each);
    let mut namesakes = HashMap::<String, usize>::new();
    class.iter().for_each(|(_, one)| *namesakes.entry(one.name.clone()).or_default() += 1);
    for (id, hand_in) in &mut class {
        if namesakes[&hand_in.name] > 1 && !id.is_empty() {
            hand_in.name += &format!(" ({id})");
        }
    }
    class.order_by(|(_, a), (_, b)| files::natural(&a.name.to_lowercase(), &b.name.to_lowercase()));
    Ok(class.into_iter().map(|(_, hand_in)| hand_in).collect())
}

/// The last attempt that holds a program: a report is often handed in afterwards, by itself.
fn last_attempt(student: &str, attempts: Attempts, languages: &Languages) -> HandIn {
    let is_program =
        |name: &str| languages.of(name.as_ref()).is_some() || Unpacked::stem_of(name).is_some();
    let may_be_one = |path: &PathBuf| path.is_dir() || is_program(&files::name_of(path));
    let has_program = |(path, label): &(&Path, Label)| match path.is_dir() {
        true => files::list(path).unwrap_or_default().iter().any(may_be_one),
        false => is_program(&label.own_name),
    };
    let all = Vec::from_iter(attempts);
    let last = all.len() - 1;
    let chosen = all.iter().rposition(|(_, files)| files.iter().any(has_program)).unwrap_or(last);
    let (attempt, files) = &all[chosen];
    let mut hand_in = HandIn { name: student.into(), parts: Vec::new(), doubts: Vec::new() };
    let written = text::brief(attempt.map_or("", |it| it.written), 60);
    let doubt = match all.iter().any(|(it, _)| it.is_some_and(|it| it.moment.is_none())) {
        true if last > 0 => Some("the dates of its attempts could not be read;"),
        _ => (chosen < last).then_some("its last attempt has no program, so"),
    };
    hand_in.doubts.extend(doubt.map(|doubt| format!("{doubt} that of {written} is graded")));
    let receipt = files.iter().find(|(path, label)| label.is_receipt && !path.is_symlink());
    let receipt = receipt.map(|(path, _)| Receipt::read(path)).unwrap_or_default();
    for (path, label) in files.iter().filter(|(_, label)| !label.is_receipt) {
        let exported = files::name_of(path);
        let own_name = receipt.own_names.get(&exported).unwrap_or(&label.own_name);
        let is_usable =
            !own_name.is_empty() && !own_name.starts_with('.') && !own_name.contains(['/', '\0']);
        let own_name = if is_usable { own_name.clone() } else { exported };
        let numbered_name = label.numbered_name.map(Into::into);
        hand_in.parts.push(Part { path: path.into(), own_name, numbered_name });
    }
    hand_in.name = receipt.student.unwrap_or(hand_in.name);
    hand_in
}

/// What Blackboard writes beside each attempt.
#[derive(Default)]
struct Receipt {
    /// The full name, with the user name in brackets.
    student: Option<String>,
    /// By the exported names, in which some characters are replaced.
    own_names: HashMap<String, String>,
}

impl Receipt {
    fn read(path: &Path) -> Self {
        let text = files::read_text(path, MAX_RECEIPT_BYTES).unwrap_or_default();
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let renamed = |two: &[&str]| {
            let own = two[0].strip_prefix("Original filename: ")?;
            Some((two[1].strip_prefix("Filename: ")?.to_owned(), own.to_owned()))
        };
        let student =
            lines.first().and_then(|it| Some(text::brief(it.strip_prefix("Name: ")?, 100)));
        Self { student, own_names: lines.windows(2).filter_map(renamed).collect() }
    }
}
