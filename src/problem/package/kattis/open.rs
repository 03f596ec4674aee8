//! Reads a package's parts in turn.

use std::path::{Path, PathBuf};

use super::package::{FILE, Package, is_note};
use super::{data, metadata, scoring, submissions, unsupported};
use crate::files;
use crate::model::{CheckerStyle, Error, PackageNote, Result, text};
use crate::problem::definition::{InputValidator, Origin};
use crate::problem::draft::Draft;

pub fn open(draft: &mut Draft, root: &Path) -> Result<()> {
    (draft.problem.origin, draft.style) = (Origin::Package, CheckerStyle::Kattis);
    let mut package = metadata::read(&mut draft.problem, root)?;
    unsupported::check(&package)?;
    output_validators(draft, &mut package)?;
    let problem = &mut draft.problem;
    let settings = data::read(problem, &package)?;
    if package.scored {
        scoring::read(problem, &package)?;
    }
    draft.comparison = problem.case_options.comparison.unwrap_or_default();
    if let Some(rule) = &mut problem.time_rule {
        rule.cases = problem.cases.clone();
    }
    for folder in ["input_validators", "input_format_validators"] {
        for spec in package.programs_in(folder)? {
            let name = files::name_of(spec.name.as_ref());
            let args = settings.arguments_for_input_validator(&name);
            let files = own_files(&package, &root.join(&spec.name))?;
            let validator = InputValidator { program: spec, args, files, valid_codes: &[42] };
            problem.validators.push(validator);
        }
    }
    submissions::read(problem, &package)?;
    let ignored = package.ignored.into_inner();
    if !ignored.is_empty() {
        problem.notes.push(PackageNote::IgnoredNames(text::some_of(ignored.into_iter())).into());
    }
    Ok(())
}

/// An input validator's working folder holds the files of its own folder.
fn own_files(package: &Package, program: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let read = |path: &PathBuf| {
        let name = path.strip_prefix(program).unwrap_or(path).display().to_string();
        Ok((name, files::read(path, files::MAX_SOURCE_BYTES)?))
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
        package.custom_validator |= !found.is_empty();
    }
    let refused = |cause: &str| Err(Error::file(package.root.join(FILE), cause));
    match (package.custom_validator || package.interactive, found.len()) {
        (false, 0) => package.domjudge.refuse_outside_validator()?,
        (false, _) => draft.problem.notes.push(PackageNote::OutputValidatorsUnused.into()),
        (true, 0) => return refused("asks for an output validator, and the package has none"),
        (true, 1) if package.interactive => draft.interactor = found.pop(),
        (true, _) if package.interactive => {
            return refused("an interactive problem must have one output validator");
        }
        (true, _) => draft.checkers = Some(found),
    }
    Ok(())
}
