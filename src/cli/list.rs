//! `flipjudge list`

use super::output;
use crate::build::{Language, Unbuilt};
use crate::model::Result;
use crate::model::report::Status;
use crate::problem::Problem;
use crate::report::summary::history;
use crate::report::text::{Table, Tone};
use crate::{built_in, exec};

/// Show built-in solvers, languages, and whether --sandbox works
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flipjudge list\n  CXX=clang++ flipjudge list")]
pub struct Args {}

pub fn run() -> Result<Status> {
    let mut page = output::page();
    let (problem, solvers, mut table) = (built_in::PROBLEM, built_in::solvers(), Table::default());
    let each = || solvers.iter();
    table.text(&format!("{} solver", problem.title), each().map(|solver| solver.name()));
    table.text("method", each().map(|solver| solver.method()));
    let times = each().map(|solver| solver.historical_ms().map(|time| format!("{time} ms")));
    table.figures(&history::heading(problem.name), times).write(page.gap());

    let languages = Problem::local_languages()?;
    let each = || languages.all().iter();
    let extensions = |language: &Language| {
        language.extensions().map(|it| format!(".{it}")).collect::<Vec<_>>().join(" ")
    };
    let found = |language: &Language| {
        let tool = Unbuilt::unless_fault(language.find_tool())?;
        Ok(match (tool.as_ref().map(|tool| tool.path()), &language.install) {
            (Ok(Some(path)), _) => (Tone::Good, path.display().to_string()),
            (Ok(None), _) => (Tone::Good, "none needed".into()),
            (Err(_), Some(package)) => (Tone::Warn, format!("not found; install {package}")),
            (Err(_), None) => (Tone::Warn, "not found".into()),
        })
    };
    let mut table = Table::default();
    table.text("language", each().map(|language| &language.name));
    table.text("files", each().map(extensions));
    table.toned("tool", each().map(found).collect::<Result<Vec<_>>>()?).write(page.gap());
    let (tone, sandbox) = match exec::sandbox_support().map(|it| it.landlock_abi) {
        Ok(abi) => (Tone::Good, format!("works here, with Landlock ABI {abi} and seccomp")),
        Err(missing) => (Tone::Warn, format!("can't work here: it needs {missing}")),
    };
    page.gap().line(tone, format!("--sandbox {sandbox}."));
    output::print_page(page)
}
