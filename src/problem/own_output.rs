//! Finds "answers" that a solver wrote itself. Judged against one, a wrong solver would be right.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::{Origin, Problem};
use super::file_role::FileRole;
use super::naming::{self, Name, Side};
use super::{discover, editors};
use crate::build::{Languages, ProgramSpec, files_below, local_dependencies};
use crate::files;
use crate::model::{Data, text};

/// How many sources are searched, of the solvers and of their neighbours.
const MAX_FILES: usize = 200;
/// A larger file in a command is its data, unless it is plainly a source or an executable.
const MAX_UNKNOWN_BYTES: u64 = 1 << 20;
const MAX_NAME_BYTES: usize = 300;
/// What a line that opens a file for writing has, in one language or another.
const SIGNS_OF_WRITING: [&str; 8] =
    ["\"w", "'w", "stdout", "ofstream", "Writer", "OutputStream", "create(", "writeFile"];

/// The files that some programs name. Their text is searched, not their syntax: a `freopen` that is
/// now a comment has still left its file behind, and an executable has no syntax.
#[derive(Default)]
struct Mentions {
    /// In lower case, each with the folder that it was given and whether it is opened for writing.
    names: std::collections::HashMap<String, Vec<(PathBuf, bool)>>,
    /// Where the programs may have been run by hand.
    homes: HashSet<PathBuf>,
}

/// The files that a solver may be made of.
fn files_of(solver: &ProgramSpec, languages: &Languages) -> Vec<PathBuf> {
    // In `sh -c 'python3 a.py'`, the script is no argument of its own.
    let mut paths: Vec<PathBuf> = solver.name.split([' ', '"', '\'']).map(PathBuf::from).collect();
    match solver.own_file().filter(|own| own.is_dir()) {
        Some(folder) => {
            let is_code = |path: &PathBuf| !naming::is_data(path) || naming::is_program(path);
            paths.extend(files_below(folder).into_iter().flatten().filter(is_code));
        }
        None => paths.extend(solver.files()),
    }
    paths.retain(|path| {
        let is_small = path.metadata().is_ok_and(|about| about.len() <= MAX_UNKNOWN_BYTES);
        let starts_as_program =
            || [files::ELF, b"#!"].iter().any(|it| files::starts_with(path, it));
        path.is_file() && (is_small || languages.of(path).is_some() || starts_as_program())
    });
    paths.dedup();
    paths.truncate(MAX_FILES);
    paths.extend(Vec::from_iter(paths.iter().flat_map(|path| local_dependencies(path))));
    paths
}

impl Mentions {
    fn of(programs: impl Iterator<Item = PathBuf>) -> Self {
        let mut found = Self::default();
        found.homes.extend(Path::new(".").canonicalize());
        for path in programs {
            found.homes.extend(files::parent(&path).canonicalize());
            let text = files::source_text(&path);
            text.lines().for_each(|it| found.add(it));
        }
        found
    }

    fn add(&mut self, line: &str) {
        let is_written = SIGNS_OF_WRITING.iter().any(|sign| line.contains(sign));
        // A compiled program's strings end with NUL. A macro may quote its argument: `FILES(paint)`.
        let quoted = line.split(['"', '\'', '`', '\0']).skip(1);
        let arguments = line.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let arguments =
            arguments.filter(|it| it.len() > 1 && it.chars().all(char::is_alphanumeric));
        for piece in quoted.chain(arguments).filter(|it| (1..MAX_NAME_BYTES).contains(&it.len())) {
            // Of `{name}.out` or `%s.out`, only the end is known.
            let piece = piece.rsplit('}').next().unwrap_or(piece).trim_start_matches("%s");
            let path = PathBuf::from(piece.replace('\\', "/"));
            let same_name = self.names.entry(files::name_of(&path).to_lowercase()).or_default();
            same_name.push((files::parent(&path).to_owned(), is_written));
        }
    }

    fn is_at_home(&self, file: &Path) -> bool {
        files::parent(file).canonicalize().is_ok_and(|folder| self.homes.contains(&folder))
    }

    /// Whether one of the programs, run by hand, would write this file.
    fn writes(&self, file: &Path) -> bool {
        let find = |name: &str| self.names.get(&name.to_lowercase());
        // `setIO("paint")` and `TASK ".out"` put a name together.
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let in_parts = || {
            find(&stem).filter(|_| !text::is_number(&stem))?;
            find(&format!(".{}", files::extension(file)))
        };
        let leads_there = |folder: &Path| {
            let real = files::parent(file).canonicalize().ok();
            self.is_at_home(file)
                || self.homes.iter().any(|home| home.join(folder).canonicalize().ok() == real)
        };
        // A solver that names `expected.txt` may only be testing itself.
        let mut mentions = find(&files::name_of(file)).or_else(in_parts).into_iter().flatten();
        mentions.any(|(folder, is_written)| (*is_written || is_output(file)) && leads_there(folder))
    }
}

/// Whether the name calls the file an output, and does not say that it is a right one.
fn is_output(file: &Path) -> bool {
    Name::of(file).answer_word().is_some_and(|word| word.side == Side::Output)
}

/// Takes from the cases each answer that is a solver's output, and marks those that may be.
pub fn check_answers(problem: &mut Problem, named: &[ProgramSpec]) {
    if !matches!(problem.origin, Origin::Folder) {
        return;
    }
    let Problem { languages, solvers: own, cases, roles, file_io, .. } = problem;
    let own = own.iter().map(|entry| &entry.spec).filter(|_| named.is_empty());
    let solvers = Mentions::of(named.iter().chain(own).flat_map(|it| files_of(it, languages)));
    let neighbours = std::cell::LazyCell::new(|| {
        let beside = solvers.homes.iter().flat_map(|home| discover::files_in(home));
        Mentions::of(beside.filter(|path| languages.of(path).is_some()).take(MAX_FILES))
    });
    // Where an editor holds a source's cases, the folder's one scratch input is any source's.
    let has_stored = cases.iter().any(|case| editors::is_its_case(case));
    let output_file = file_io.output.as_deref();
    cases.retain_mut(|case| {
        let Some(Data::File(answer)) = case.answer.clone() else { return true };
        let is_at_home = || solvers.is_at_home(&answer);
        // No source names the file that an editor sends output to.
        let is_pane = files::extension(&answer) == "in" && !naming::has_digit(&answer);
        if (is_pane && is_output(&answer))
            || (output_file.is_some_and(|name| answer.ends_with(name)) && is_at_home())
            || solvers.writes(&answer)
        {
            if has_stored && !naming::has_digit(case.origin()) {
                roles.extend([case.origin().into(), answer].map(|it| (it, FileRole::Scratch)));
                return false;
            }
            roles.push((answer, FileRole::OwnOutput));
            Arc::make_mut(case).answer = None;
        } else if is_output(&answer)
            && is_at_home()
            && (is_bare(&answer) || neighbours.writes(&answer))
        {
            roles.push((answer, FileRole::DoubtfulAnswer));
        }
        true
    });
}

/// Whether it is named as people name the file in `./a.out > out.txt`.
fn is_bare(file: &Path) -> bool {
    ["out", "output"]
        .iter()
        .any(|word| file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(word)))
}
