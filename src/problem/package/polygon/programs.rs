//! A package's programs, and what the tags of its solutions demand.

use std::path::{Path, PathBuf, absolute};

use super::descriptor::Element;
use crate::build::{Additions, Languages, ProgramSpec, local_dependencies};
use crate::files;
use crate::model::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{At, Expectation, PackageNote, Result, distinct, text};
use crate::problem::definition::{Entry, Problem};

/// The files that any program may include, such as `testlib.h`.
pub struct Resources(pub Vec<PathBuf>);

impl Resources {
    pub fn read(problem: Element) -> Result<Self> {
        let mut paths = Vec::new();
        for file in problem.all("files/resources/file") {
            let path = file.file(file.get("path").unwrap_or_default())?;
            let is_for_statements = matches!(&*files::extension(&path), "sty" | "tex" | "ftl");
            if path.is_file() && !is_for_statements {
                paths.push(path);
            }
        }
        Ok(Self(paths))
    }

    /// The resources that are built with each solution in their language: a grader, and its headers.
    pub fn graders(problem: Element, languages: &Languages) -> Result<Additions> {
        let mut additions = Additions { module: Some("solution".into()), ..Additions::default() };
        let is_for_solutions = |file: &Element| {
            file.all("assets/asset").iter().any(|asset| asset.get("name") == Some("solution"))
        };
        for file in problem.all("files/resources/file").into_iter().filter(is_for_solutions) {
            let path = file.file(file.get("path").unwrap_or_default())?;
            if !path.is_file() {
                return Err(file.error("is built with each solution, and the package lacks it"));
            }
            // A header is for the types in a list such as `cpp.*;c.*`.
            let own = languages.of(&path).map(|language| &*language.name);
            let types = file.get("for-types").unwrap_or("cpp;c").split(';');
            let listed = types.map(|kind| kind.trim().split(|c: char| !c.is_alphabetic()).next());
            let names = own.map_or_else(|| distinct(listed.flatten()), |own| vec![own]);
            let is_main = file.get("main") == Some("true")
                || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("grader"));
            for language in names {
                additions.add(language, files::name_of(&path), &path, is_main && own.is_some());
            }
        }
        Ok(additions)
    }

    /// Whether a checker or an interactor looks for `--testset` and `--group`. Others must not get
    /// them: testlib's interactors, and its older checkers, take them for a report file and fail.
    pub fn reads_group(spec: &ProgramSpec, is_checker: bool) -> bool {
        let Some(source) = spec.own_file() else { return false };
        let asks = |path: &Path| {
            let text = files::source_text(path);
            let calls = ["checker.group(", "checker.testset(", "getGroup(", "getTestset("];
            let is_testlib = text.contains("validator.setGroup");
            let calls = calls.into_iter().filter(|_| is_checker);
            !is_testlib && calls.chain(["--group", "--testset"]).any(|sign| text.contains(sign))
        };
        asks(source) || local_dependencies(source).iter().any(|header| asks(header))
    }

    /// The program whose `<source>` is in `holder`. Its binary is for Windows, and is never used.
    pub fn program(&self, holder: Element) -> Result<ProgramSpec> {
        let source = holder.needed("source")?;
        let name = source.get("path").ok_or_else(|| source.error("has no `path`"))?;
        let path = source.file(name)?;
        if !path.is_file() {
            return Err(source.error(format!("names `{name}`, which the package lacks")));
        }
        let kind = source.get("type").unwrap_or_default();
        let mut spec = ProgramSpec::path(name, path.clone());
        spec.additions = Some(Default::default());
        if kind.starts_with("python.2") || kind.starts_with("python.pypy2") {
            spec.language = Some("python2".into());
        }
        spec.flags.extend(standard(kind).map(|year| format!("-std=gnu++{year}")));
        // Only a program that needs the flag gets it, so that the rest share precompiled headers.
        let bytes = files::read_source(&path)?;
        for resource in &self.0 {
            let (name, folder) = (files::name_of(resource), files::parent(resource));
            let included = if folder == files::parent(&path) { format!("<{name}>") } else { name };
            if text::contains(&bytes, included) {
                spec.flags.push(format!("-I{}", absolute(folder).at(folder)?.display()));
            }
        }
        Ok(spec)
    }
}

/// The C++ standard of a type such as `cpp.g++17` or `cpp.ms2017`, unless it is the usual C++20.
fn standard(kind: &str) -> Option<&'static str> {
    let has = |year: &str| kind.contains(&format!("++{year}"));
    match kind {
        _ if !kind.starts_with("cpp.") || has("20") => None,
        _ if has("23") => Some("2b"),
        _ if has("17") || kind.ends_with("2017") => Some("17"),
        _ => Some("14"),
    }
}

/// Adds the solutions, the main one first and as the reference. With `is_open_ended`, the checker's
/// points have no ceiling, so a worse solution is told by its score and not by a verdict.
pub fn read_solutions(
    problem: &mut Problem,
    descriptor: Element,
    resources: &Resources,
    is_open_ended: bool,
) -> Result<()> {
    for solution in descriptor.all("assets/solutions/solution") {
        let tag = solution.get("tag").unwrap_or_default();
        let mut spec = resources.program(solution)?;
        (spec.stands_alone, spec.additions) = (true, Some(problem.package.additions.clone()));
        let permitting = |permitted| Expectation { permitted, ..Expectation::default() };
        let expected = match tag {
            "main" | "accepted" => permitting(vec![Ac]),
            "wrong-answer" | "presentation-error" => Expectation::of(&[Wa, Ole]),
            "time-limit-exceeded" => Expectation::of(&[Tle]),
            "time-limit-exceeded-or-accepted" => permitting(vec![Ac, Tle]),
            "time-limit-exceeded-or-memory-limit-exceeded" => Expectation::of(&[Tle, Mle]),
            "memory-limit-exceeded" => Expectation::of(&[Mle]),
            "runtime-error" => Expectation::of(&[Re]),
            "rejected" if is_open_ended => Expectation::anything(),
            "rejected" => Expectation::of(&[Wa, Tle, Mle, Ole, Re]),
            // `failed` marks a solution on which the checker itself is meant to fail.
            "do-not-run" | "failed" => {
                let note = PackageNote::SolutionLeftOut { solution: spec.name, tag: tag.into() };
                problem.notes.push(note.into());
                continue;
            }
            _ => return Err(solution.error(format!("has the unknown tag `{tag}`"))),
        };
        if solution.first("extra-tags/extra-tag").is_some() {
            problem.notes.push(PackageNote::ExtraTagsIgnored(spec.name.clone()).into());
        }
        let place = if tag == "main" { 0 } else { problem.solvers.len() };
        if tag == "main" {
            problem.helpers.reference = Some(spec.clone());
        }
        problem.solvers.insert(place, Entry { expected: vec![expected], ..Entry::new(spec) });
    }
    Ok(())
}
