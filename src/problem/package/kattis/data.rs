//! `data/`: the cases, and the tests of the validators.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generated;
use super::package::Package;
use super::settings::Reader;
use super::test_list::{Input, TestList};
use crate::files;
use crate::model::{Case, Data, Error, Order, PackageNote, Result, text};
use crate::problem::definition::{Problem, ValidatorTest};
use crate::problem::discover::{self, Listing};

/// BAPCtools' earlier name for `invalid_input`. There, a case with an answer has a valid input.
const BAD: &str = "bad";

/// Adds the cases, with those that only `list` has. Gives the names of the latter.
pub fn read(problem: &mut Problem, package: &Package, list: &TestList) -> Result<HashSet<String>> {
    let mut reader = Reader::new(package, std::mem::take(&mut problem.notes))?;
    let (mut made, mut unused) = (HashSet::new(), Vec::new());
    for group in ["sample", "secret"] {
        let mut cases = on_disk(package, group, &mut unused)?;
        cases.iter().try_for_each(|case| check(package, list, case))?;
        match generated::missing(list, group, &cases) {
            Ok(tests) => {
                made.extend(tests.iter().map(|test| test.name.clone()));
                cases.extend(tests.iter().map(|test| test.case()));
            }
            Err(note) => reader.notes.push(note.into()),
        }
        // The format's order, in which 10 comes before 2, decides which failure is the first.
        cases.order_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
        for case in cases {
            problem.cases.push(Arc::new(Case { options: reader.of_case(&case.name)?, ..case }));
        }
    }
    let mut groups = Vec::from_iter(problem.cases.iter().map(|case| &*case.options.group));
    groups.retain(|group| group.starts_with("secret"));
    groups.dedup();
    problem.package.lacks_secret_cases = groups.is_empty();
    reader.notes.extend(groups.is_empty().then(|| PackageNote::NoSecretCases.into()));
    problem.case_options = reader.of_new_cases(&groups)?;
    problem.notes.append(&mut reader.notes);
    // These are never judged, so a fault in them must not stop a run.
    match validator_tests(package, list, &mut reader) {
        Ok(tests) => problem.package.validator_tests = tests,
        Err(error) => problem.notes.push(PackageNote::Unread(error.to_string()).into()),
    }
    // Setters keep their scripts here too, and nobody takes those for cases.
    let may_hold_cases = |path: &PathBuf| match &*files::name_of(path) {
        "sample" | "secret" | BAD => false,
        name if path.is_dir() => !discover::UNJUDGED.contains(&name),
        _ => ["in", "ans"].contains(&&*files::extension(path)),
    };
    unused.order_by(Ord::cmp);
    unused.extend(package.entries("data")?.into_iter().filter(may_hold_cases));
    let names = unused.iter().map(|it| files::shown(it.strip_prefix(package.root).unwrap_or(it)));
    let note = (!unused.is_empty()).then(|| PackageNote::OutsideGroups(text::some_of(names)));
    problem.notes.extend(note.map(Into::into));
    Ok(made)
}

/// The cases in a folder of `data/`. Files that have no place there are added to `unused`.
fn on_disk(package: &Package, group: &str, unused: &mut Vec<PathBuf>) -> Result<Vec<Case>> {
    let folder = package.root.join("data").join(group);
    let listing = if folder.is_dir() { Listing::of(&folder, true)? } else { Listing::default() };
    let files = listing.files().filter(|path| package.admits(path));
    let (inputs, rest): (Vec<_>, Vec<_>) = files.partition(|path| files::extension(path) == "in");
    // A sample's `.out` is for the statement only.
    let answer_to = |input: &Path| {
        let answers = ["ans", "ANS"].map(|end| input.with_extension(end));
        answers.into_iter().find(|path| path.symlink_metadata().is_ok())
    };
    let pairs = Vec::from_iter(inputs.into_iter().map(|input| (input.clone(), answer_to(input))));
    let answers: HashSet<&PathBuf> = pairs.iter().flat_map(|(_, answer)| answer).collect();
    unused
        .extend(rest.into_iter().filter(|it| !answers.contains(it) && !is_auxiliary(it)).cloned());
    let mut cases = listing.named(pairs);
    cases.iter_mut().for_each(|case| case.name.insert_str(0, &format!("{group}/")));
    Ok(cases)
}

fn check(package: &Package, list: &TestList, case: &Case) -> Result<()> {
    let extra = case.origin().with_extension("files");
    if extra.exists() {
        let cause = "a case's extra files are not supported, and it can't be judged without them";
        Err(Error::file(extra, cause))
    } else if case.answer.is_none() && !package.needs_no_answers() && list.tests.is_empty() {
        Err(Error::file(case.origin(), "has no .ans file beside it"))
    } else {
        Ok(())
    }
}

/// Whether the format lets this file lie among the cases without being an input or an answer.
fn is_auxiliary(path: &Path) -> bool {
    const ENDINGS: &str =
        "yaml out hint desc interaction statement download md png jpg jpeg svg pdf";
    ENDINGS.split(' ').any(|ending| ending == files::extension(path))
}

fn validator_tests(
    package: &Package,
    list: &TestList,
    reader: &mut Reader,
) -> Result<Vec<ValidatorTest>> {
    let mut tests = Vec::new();
    for group in discover::UNJUDGED.into_iter().chain([BAD]) {
        let present = on_disk(package, group, &mut Vec::new())?;
        let listed = generated::missing(list, group, &present).unwrap_or_default().into_iter();
        let listed = listed.filter(|test| matches!(test.input, Input::Given(_)));
        let listed = Vec::from_iter(listed.map(|test| (test.case(), test.output.clone())));
        let with_output = |case: Case| {
            let output = Some(case.origin().with_extension("out")).filter(|path| path.is_file());
            (case, output.map(Data::File))
        };
        for (case, output) in present.into_iter().map(with_output).chain(listed) {
            let case = Case { options: reader.of_case(&case.name)?, ..case };
            let output = output.filter(|_| group.ends_with("output"));
            if output.is_some()
                || group.contains("input")
                || (group == BAD && case.answer.is_none())
            {
                tests.push(ValidatorTest { case, output, is_valid: group.starts_with("valid") });
            }
        }
    }
    Ok(tests)
}
