//! Finds "answers" that a solver wrote itself. Judged against one, a wrong solver would be right.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::Problem;
use super::{cph, naming};
use crate::build::{Languages, ProgramSpec, files_below, local_dependencies};
use crate::files;
use crate::model::text::{self, some_of};
use crate::model::{Data, ProblemNote};

/// How many files of one solver are searched.
const MAX_FILES: usize = 200;
/// A larger file in a command is its data, unless it is plainly a source or an executable.
const MAX_UNKNOWN_BYTES: u64 = 1 << 20;
const MAX_LITERAL_BYTES: usize = 300;
/// What a line that opens a file for writing has, in one language or another.
const SIGNS_OF_WRITING: [&str; 8] =
    ["\"w", "'w", "stdout", "ofstream", "Writer", "OutputStream", "create(", "writeFile"];

/// A piece of a program's text between quotes.
struct Literal {
    path: PathBuf,
    is_written: bool,
}

/// The files that one solver names, by their last component.
#[derive(Default)]
struct Named {
    literals: HashMap<String, Vec<Literal>>,
    /// Where it may have been run by hand.
    folders: HashSet<PathBuf>,
}

fn may_be_program(path: &Path, languages: &Languages) -> bool {
    path.is_file()
        && (languages.of(path).is_some()
            || [files::ELF, b"#!"].iter().any(|start| files::starts_with(path, start))
            || path.metadata().is_ok_and(|about| about.len() <= MAX_UNKNOWN_BYTES))
}

/// The files that a solver may be made of, those that it names first.
fn files_of(solver: &ProgramSpec, languages: &Languages) -> Vec<PathBuf> {
    // In `sh -c 'python3 a.py'`, the script is no argument of its own.
    let mut paths: Vec<PathBuf> = solver.name.split([' ', '"', '\'']).map(PathBuf::from).collect();
    match solver.own_file() {
        Some(folder) if folder.is_dir() => {
            let is_code = |path: &PathBuf| !naming::is_data(path) || naming::is_program(path);
            paths.extend(files_below(folder).into_iter().flatten().filter(is_code));
        }
        _ => paths.extend(solver.files()),
    }
    let mut seen = HashSet::new();
    let mut is_new = |path: &PathBuf| {
        seen.len() < MAX_FILES && path.canonicalize().is_ok_and(|real| seen.insert(real))
    };
    paths.retain(|path| may_be_program(path, languages) && is_new(path));
    let used: Vec<PathBuf> = paths.iter().flat_map(|path| local_dependencies(path)).collect();
    paths.extend(used.into_iter().filter(is_new));
    paths
}

impl Named {
    fn by(solver: &ProgramSpec, languages: &Languages) -> Self {
        let mut named = Self::default();
        named.folders.extend(Path::new(".").canonicalize());
        for path in files_of(solver, languages) {
            named.folders.extend(files::parent(&path).canonicalize());
            named.add_literals(&path);
        }
        named
    }

    fn add_literals(&mut self, path: &Path) {
        let bytes = files::read(path, files::MAX_SOURCE_BYTES).unwrap_or_default();
        for line in String::from_utf8_lossy(&text::clean(&bytes)).lines() {
            let is_written = SIGNS_OF_WRITING.iter().any(|sign| line.contains(sign));
            // A compiled program's strings end with NUL.
            for piece in line.split(['"', '\'', '`', '\0']).skip(1) {
                if piece.is_empty() || piece.len() > MAX_LITERAL_BYTES {
                    continue;
                }
                // Of `{name}.out` or `%s.out`, only the end is known.
                let piece = piece.rsplit('}').next().unwrap_or(piece).trim_start_matches("%s");
                let literal = PathBuf::from(piece.replace('\\', "/"));
                let same_name = self.literals.entry(files::name_of(&literal).to_lowercase());
                same_name.or_default().push(Literal { path: literal, is_written });
            }
        }
    }

    /// Whether the solver, run by hand, would write this file.
    fn writes(&self, file: &Path) -> bool {
        let find = |name: &str| self.literals.get(&name.to_lowercase());
        // `setIO("paint")` and `TASK ".out"` put a name together.
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let in_parts = || {
            let has_stem = find(&stem).is_some() && !stem.bytes().all(|byte| byte.is_ascii_digit());
            if has_stem { find(&format!(".{}", files::extension(file))) } else { None }
        };
        let Some(literals) = find(&files::name_of(file)).or_else(in_parts) else { return false };
        let Ok(folder) = files::parent(file).canonicalize() else { return false };
        let leads_there = |literal: &Literal| {
            let from = |start: &PathBuf| start.join(files::parent(&literal.path)).canonicalize();
            self.folders.contains(&folder)
                || self.folders.iter().any(|start| from(start).is_ok_and(|end| end == folder))
        };
        // A solver that names `expected.txt` may only be testing itself.
        let is_output = naming::is_called_output(file);
        literals.iter().any(|literal| (is_output || literal.is_written) && leads_there(literal))
    }
}

/// No source names the file that an editor sends output to. One with a number is a stored answer.
fn is_editors_pane(answer: &Path) -> bool {
    files::extension(answer) == "in"
        && naming::is_called_output(answer)
        && !naming::has_digit(answer)
}

/// Takes from the problem's cases each answer that is a solver's output, and says so.
pub fn discard_answers(problem: &mut Problem, solvers: &[ProgramSpec]) {
    if problem.is_package() || problem.built_in().is_some() {
        return;
    }
    let own = problem.solvers.iter().map(|entry| &entry.spec);
    let judged: Vec<&ProgramSpec> =
        if solvers.is_empty() { own.collect() } else { solvers.iter().collect() };
    let named: Vec<Named> =
        judged.into_iter().map(|solver| Named::by(solver, &problem.languages)).collect();
    let mut discarded = Vec::new();
    // Where cph holds a source's cases, the folder's one scratch input is any source's.
    let has_cph_cases = problem.cases.iter().any(|case| cph::is_its_case(case));
    let mut scratch = Vec::new();
    problem.cases.retain_mut(|case| {
        if let Some(Data::File(answer)) = &case.answer
            && (is_editors_pane(answer) || named.iter().any(|solver| solver.writes(answer)))
        {
            discarded.push(files::shown(answer));
            if has_cph_cases && !naming::has_digit(case.origin()) {
                scratch.push(files::shown(case.origin()));
                scratch.extend(discarded.pop());
                return false;
            }
            Arc::make_mut(case).answer = None;
        }
        true
    });
    if !scratch.is_empty() {
        problem.notes.push(ProblemNote::SkippedFiles(some_of(scratch.into_iter())).into());
    }
    if !discarded.is_empty() {
        problem.notes.push(ProblemNote::OwnOutput(some_of(discarded.into_iter())).into());
    }
}
