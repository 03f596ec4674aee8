//! Tells whose cases are whose, where several problems share a folder.
//!
//! A source owns the cases that are named for it: `B.cpp` owns `B1.in`, `in_b.txt` and
//! `tests/B/1.in`. A case that is wrongly left out could let a wrong solver pass, so in doubt it
//! stays.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::definition::Problem;
use super::discover::subfolders;
use crate::files;
use crate::model::{Case, Order, distinct};

/// Names that say what a file is for, and not which problem.
const PURPOSES: &str = "main sol solution solutions solve code program src template build test tests \
    sample samples example case data in input inputs gen generator generate rand random brute naive \
    slow stress check checker validator tmp temp";
/// What may come before the problem's name in a case's.
const LEADS: [&str; 8] = ["", "input", "in", "sample", "tests", "test", "example", "case"];

impl Problem {
    /// The problem's name as a source or a folder gives it, unless that is a name like `main`.
    pub fn label_of(path: &Path) -> Option<String> {
        let name =
            if path.is_dir() { path.file_name() } else { path.file_stem() }?.to_string_lossy();
        let word = name.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        (!PURPOSES.split(' ').any(|purpose| purpose == word)).then(|| name.into_owned())
    }
}

/// Whether a name is like those that judges give to problems: `B`, `E2`, `1753A` or `P3372`.
fn is_problem_id(label: &str) -> bool {
    let bytes = label.as_bytes();
    matches!(bytes, [b'a'..=b'z'] | [b'a'..=b'z', b'0'..=b'9'])
        || bytes.windows(3).any(|three| three.iter().all(u8::is_ascii_digit))
}

/// Each start of `name` that ends with a word or number, shortest first, and what follows it.
fn starts(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let splits = name.char_indices().map(|(at, c)| (c, name.split_at(at + c.len_utf8())));
    let ends_a_run = |last: char, rest: &str| {
        rest.chars().next().is_none_or(|next| {
            !next.is_alphanumeric() || next.is_ascii_digit() != last.is_ascii_digit()
        })
    };
    splits.filter(move |(last, (_, rest))| ends_a_run(*last, rest)).map(|(_, halves)| halves)
}

struct Owner {
    label: String,
    path: PathBuf,
    /// It is a solver in this run, or one that such a solver is a version of.
    is_ours: bool,
}

pub struct CaseOwners {
    /// By label, in lower case.
    owners: HashMap<String, Owner>,
    /// The labels of the solvers, in order and in lower case.
    ours: Vec<String>,
    extensions: Vec<String>,
}

impl CaseOwners {
    /// `helpers` are the generator and the like, which own no case.
    pub fn new(sources: &[&Path], helpers: &[&Path], problem: &Problem) -> Self {
        let here = Path::new(".");
        let homes = distinct(sources.iter().map(|path| files::parent(path)));
        let mut neighbours: Vec<PathBuf> =
            homes.iter().chain([&here]).flat_map(|folder| problem.sources_in(folder)).collect();
        if homes.iter().any(|home| *home != here) {
            let folders = subfolders(here).into_iter();
            neighbours.extend(folders.filter(|folder| !problem.sources_in(folder).is_empty()));
        }
        neighbours
            .retain(|path| helpers.iter().all(|helper| files::shown(helper) != files::shown(path)));
        neighbours.order_by(Ord::cmp);

        let extensions = sources.iter().map(|path| files::extension(path)).collect();
        let mut all = Self { owners: HashMap::new(), ours: Vec::new(), extensions };
        for path in &neighbours {
            all.add(path, false);
        }
        for path in sources.iter().chain(&homes) {
            let added = all.add(path, true);
            all.ours.extend(added);
        }
        all
    }

    fn add(&mut self, path: &Path, is_ours: bool) -> Option<String> {
        let label = Problem::label_of(path)?;
        let key = label.to_lowercase();
        self.owners.insert(key.clone(), Owner { label, path: path.to_owned(), is_ours });
        Some(key)
    }

    /// The label that a case is named for. One of ours is preferred.
    fn owner_of(&self, case: &Case) -> Option<&str> {
        let name = case.name.to_lowercase();
        let mut best: Option<(&String, &Owner)> = None;
        let parts = name
            .split('/')
            .flat_map(|part| LEADS.iter().filter_map(|lead| part.strip_prefix(lead)));
        for part in parts {
            let mut longest: Option<(&String, &Owner)> = None;
            for (start, rest) in starts(part.trim_start_matches(['_', '-', '.', ' '])) {
                // `E2_1` is a case of `E2`, but `E2` may be the second of `E`, and `2` of anything.
                let is_numbered = rest.contains(|c: char| c.is_ascii_digit());
                let is_doubtful = longest.is_some_and(|(_, shorter)| shorter.is_ours)
                    || (start.len() < 3 && start.bytes().all(|byte| byte.is_ascii_digit()));
                if is_numbered || !is_doubtful {
                    longest = self.owners.get_key_value(start).or(longest);
                }
            }
            if best.is_none_or(|(_, owner)| !owner.is_ours) {
                best = longest.or(best);
            }
        }
        best.map(|(key, _)| &**key)
    }

    /// Leaves out the cases that are plainly another problem's, and says whether there are any.
    /// `has_own` says that the solvers are known to have cases elsewhere.
    pub fn drop_others_cases(&mut self, problem: &mut Problem, has_own: bool) -> bool {
        let named = problem.cases.iter().filter_map(|case| self.owner_of(case));
        let with_cases: HashSet<String> = named.map(str::to_owned).collect();
        self.adopt_originals(&with_cases);
        let has_own = has_own || with_cases.iter().any(|key| self.owners[key].is_ours);
        let is_foreign = |key: &String| {
            let other = &self.owners[key];
            // `big.py` beside `sum.cpp` is more likely what made `big1.in` than its solver.
            let is_alike =
                other.path.is_dir() || self.extensions.contains(&files::extension(&other.path));
            !other.is_ours
                && if is_problem_id(key) { has_own || self.has_id() } else { has_own && is_alike }
        };
        let foreign: HashMap<&str, String> = (with_cases.iter().filter(|key| is_foreign(key)))
            .map(|key| (key.as_str(), files::shown(&self.owners[key].path)))
            .collect();
        problem.leave_to_others(|case| foreign.get(self.owner_of(case)?).cloned());
        !foreign.is_empty()
    }

    /// `A_slow.cpp`, `slow_A.cpp` or `A2.cpp`, with no cases of its own, solves the problem of `A.cpp`.
    fn adopt_originals(&mut self, with_cases: &HashSet<String>) {
        for key in self.ours.clone().iter().filter(|key| !with_cases.contains(*key)) {
            let mut parts = starts(key).map(|(start, _)| start).chain(key.rsplit(['_', '-', '.']));
            let original = parts.find(|part| with_cases.contains(*part));
            if let Some(owner) = original.and_then(|part| self.owners.get_mut(part)) {
                owner.is_ours = true;
                self.ours.insert(0, owner.label.to_lowercase());
            }
        }
    }

    fn has_id(&self) -> bool {
        self.ours.iter().any(|key| is_problem_id(key))
    }

    /// Whether the sources' names alone show several problems, as `A.cpp` and `B.cpp` do.
    pub fn has_other_ids(&self) -> bool {
        let is_version = |key: &str| {
            let begins = |long: &str, short: &str| starts(long).any(|(start, _)| start == short);
            self.ours.iter().any(|own| begins(key, own) || begins(own, key))
        };
        self.has_id() && self.owners.keys().any(|key| is_problem_id(key) && !is_version(key))
    }

    /// What the solvers' problem may be called, the likeliest first.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.ours.iter().map(|key| &*self.owners[key].label)
    }
}
