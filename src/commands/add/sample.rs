//! Saves a sample where `run` will find it.

use std::path::{Path, PathBuf};

use super::paste::Sample;
use super::statement::StatementFile;
use crate::build::ProgramSpec;
use crate::files;
use crate::model::{Case, Error, Result};
use crate::problem::{Choice, Problem};
use crate::statement::page::Page;

const DEFAULT_FOLDER: &str = "tests";

/// The problem that a sample is for, and where its new cases go.
pub struct Destination {
    target: Option<PathBuf>,
    problem: Problem,
    /// The folder of the problem or of the source.
    home: PathBuf,
    folder: PathBuf,
    /// What a new case's name starts with, so that it stays one source's.
    prefix: String,
}

pub struct Saved {
    pub case: String,
    /// The input's file and the answer's. Empty if the problem had the case already.
    pub files: Vec<PathBuf>,
    /// `run` takes it. It does not where settings list other cases.
    pub is_judged: bool,
}

fn open(target: Option<&Path>) -> Result<Problem> {
    let mut choice = Choice { is_own_problem: true, ignores_groups: true, ..Choice::default() };
    match target {
        Some(folder) if folder.is_dir() => choice.problem = Some(folder.to_owned()),
        Some(source) if source.is_file() => {
            choice.solvers.push(ProgramSpec::path(&files::shown(source), source.to_owned()));
        }
        Some(other) => return Err(files::missing(other)),
        None => {}
    }
    choice.open_trusting(true)
}

impl Destination {
    /// `target` is a source or a problem's folder. With none, it is the current folder.
    pub fn find(target: Option<&Path>) -> Result<Self> {
        let problem = open(target)?;
        if !problem.unpacked.is_empty() {
            let cause = "the problem's cases are in a zip, which is not changed";
            return Err(Error::Usage(cause.into()));
        }
        let source = target.filter(|path| path.is_file());
        let home = source.map(files::parent).or(target).unwrap_or(Path::new("."));
        // A lone `input.txt` beside the source is scratch, and no sign of where cases are kept.
        let is_kept = |path: &&Path| {
            files::parent(path) != home
                || files::name_of(path).contains(|c: char| c.is_ascii_digit())
        };
        let folder = match problem.cases.iter().filter_map(|case| case.input.file()).find(is_kept) {
            Some(input) => files::parent(input).to_owned(),
            None => home.join(DEFAULT_FOLDER),
        };
        files::check_folder(&folder)?;
        let label = source.filter(|_| !problem.is_package()).and_then(Problem::label_of);
        let prefix = label.map_or_else(String::new, |label| format!("{label}-"));
        Ok(Self { target: target.map(Path::to_owned), problem, home: home.into(), folder, prefix })
    }

    pub fn statement_file(&self, page: &Page) -> Result<StatementFile> {
        let source = self.target.as_deref().filter(|_| !self.prefix.is_empty());
        StatementFile::find(&self.home, source, page)
    }

    pub fn save(&self, sample: &Sample) -> Result<Saved> {
        if sample.is_empty() {
            return Err(Error::Usage("nothing was pasted, so nothing is saved".into()));
        } else if sample.answer.is_none() && self.problem.is_package() {
            return Err(Error::Usage("a package's case needs an answer".into()));
        }
        if let Some(case) = self.problem.cases.iter().find(|case| self.is_same(case, sample)) {
            return Ok(Saved { case: case.name.clone(), files: Vec::new(), is_judged: true });
        }
        let stem = self.free_stem()?;
        let [input, answer] = ["in", "ans"].map(|end| self.folder.join(format!("{stem}.{end}")));
        // The answer is first, so that no run sees the input without it.
        let mut written = Vec::new();
        for (path, bytes) in [(answer, sample.answer.as_ref()), (input, Some(&sample.input))] {
            let Some(bytes) = bytes else { continue };
            if !files::create(&path, bytes)? {
                return Err(Error::file(path, "has just been made by another program; try again"));
            }
            written.insert(0, path);
        }
        let real = written[0].canonicalize().ok();
        let is_new = |case: &&std::sync::Arc<Case>| case.origin().canonicalize().ok() == real;
        let name =
            open(self.target.as_deref())?.cases.iter().find(is_new).map(|it| it.name.clone());
        Ok(Saved { is_judged: name.is_some(), case: name.unwrap_or(stem), files: written })
    }

    fn is_same(&self, case: &Case, sample: &Sample) -> bool {
        let Ok(loaded) = self.problem.load(case) else { return false };
        let stored = Sample::new(&loaded.test.input, &loaded.test.answer.unwrap_or_default());
        stored.input == sample.input
            && (sample.answer.as_ref().is_none_or(Vec::is_empty) || stored.answer == sample.answer)
    }

    /// A name that no file in the folder has, whatever its extension and letter case.
    fn free_stem(&self) -> Result<String> {
        let present = files::list_if_any(&self.folder)?;
        let stem_of = |path: &PathBuf| path.with_extension("");
        let taken: std::collections::HashSet<String> =
            present.iter().map(|path| files::name_of(&stem_of(path)).to_lowercase()).collect();
        let mut stems = (1..).map(|number: usize| format!("{}{number}", self.prefix));
        Ok(stems.find(|stem| !taken.contains(&stem.to_lowercase())).unwrap_or_default())
    }
}
