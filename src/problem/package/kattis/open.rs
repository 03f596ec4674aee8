//! Reads a package's parts in turn.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::{FILE, Package, is_note};
use super::test_list::{self, TestList};
use super::{data, generated, included, metadata, scoring, submissions};
use crate::files;
use crate::model::score::Marking;
use crate::model::{CaseOptions, CheckerStyle, Error, PackageNote, Result, text};
use crate::problem::definition::{InputValidator, Origin, Problem};
use crate::problem::draft::Draft;

pub fn open(draft: &mut Draft, root: &Path) -> Result<()> {
    (draft.problem.origin, draft.style) = (Origin::Package, CheckerStyle::Kattis);
    let mut package = metadata::read(&mut draft.problem, root)?;
    if !package.entries("static_validator")?.is_empty() {
        let cause = "static validators are not supported, and verdicts without them could be wrong";
        return Err(Error::file(root.join("static_validator"), cause));
    }
    let solver_files = included::read(&mut package, &draft.problem.languages)?;
    output_validators(draft, &mut package)?;
    package.usual_options = usual_options(&package, solver_files);
    let problem = &mut draft.problem;
    let mut list = test_list(problem, &package)?;
    package.listed_settings = std::mem::take(&mut list.settings);
    let made = data::read(problem, &package, &list)?;
    if package.kind.scored {
        scoring::read(problem, &package)?;
    }
    draft.comparison = problem.case_options.comparison.unwrap_or_default();
    for folder in ["input_validators", "input_format_validators"] {
        for program in package.programs_in(folder)? {
            let files = own_files(&package, &root.join(&program.name))?;
            let validator = InputValidator { files, ..InputValidator::new(program, &[42]) };
            problem.helpers.validators.push(validator);
        }
    }
    submissions::read(problem, &package)?;
    generated::plan(problem, &package, &list, &made)?;
    if let Some(rule) = &mut problem.package.time_rule {
        rule.cases = problem.cases.clone();
    }
    let (submissions, rest): (Vec<_>, Vec<_>) =
        package.ignored.into_inner().into_iter().partition(|it| it.starts_with("submissions/"));
    let listed = |names: Vec<_>| (!names.is_empty()).then(|| text::some_of(names));
    problem.notes.extend(listed(rest).map(|it| PackageNote::IgnoredNames(it).into()));
    problem.notes.extend(listed(submissions).map(|it| PackageNote::IgnoredSubmissions(it).into()));
    problem.package.additions = Arc::new(package.additions);
    Ok(())
}

fn usual_options(package: &Package, solver_files: Vec<(String, Vec<u8>)>) -> CaseOptions {
    CaseOptions {
        solver_files: Arc::new(solver_files),
        stderr_is_output: !package.legacy,
        marking: Marking::Ignored,
        max_passes: package.kind.max_passes,
        checker_sees_sources: !package.legacy && package.has_validator(),
        expects_score: package.kind.validator_scores,
        ..CaseOptions::default()
    }
}

/// A package that has its secret cases can be judged even if its list of them can't be read.
fn test_list(problem: &mut Problem, package: &Package) -> Result<TestList> {
    if !package.root.join(test_list::FILE).is_file() {
        return Ok(TestList::default());
    }
    TestList::read(package).or_else(|error| {
        if package.entries("data/secret")?.is_empty() {
            return Err(error);
        }
        problem.notes.push(PackageNote::Unread(error.to_string()).into());
        Ok(TestList::default())
    })
}

/// An input validator's working folder holds the files of its own folder.
fn own_files(package: &Package, program: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let read = |path: &PathBuf| {
        Ok((files::below(program, path), package.additions.fill(files::read_source(path)?)))
    };
    package.files_of(program)?.iter().map(read).collect()
}

fn output_validators(draft: &mut Draft, package: &mut Package) -> Result<()> {
    let mut found = package.programs_in("output_validators")?;
    let single = package.root.join("output_validator");
    // The folder is the program, but early drafts had the program's folder inside it.
    let mut entries = package.entries("output_validator")?;
    entries.retain(|path| !is_note(path));
    match &entries[..] {
        [] => {}
        [only] if only.is_dir() => found = vec![package.program(only.clone())],
        _ => found = vec![package.program(single)],
    }
    if !package.legacy {
        package.kind.custom_validator |= !found.is_empty();
    }
    let refused = |cause: &str| Err(Error::file(package.root.join(FILE), cause));
    match (package.has_validator(), found.len()) {
        (false, 0) => package.domjudge.refuse_outside_validator()?,
        (false, _) => draft.problem.notes.push(PackageNote::OutputValidatorsUnused.into()),
        (true, 0) => return refused("asks for an output validator, and the package has none"),
        (true, 1) if package.kind.interactive => draft.interactor = found.pop(),
        (true, _) if package.kind.interactive => {
            return refused("an interactive problem must have one output validator");
        }
        (true, _) => draft.checkers = Some(found),
    }
    Ok(())
}
