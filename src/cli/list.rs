//! `flipjudge list`

use super::output;
use crate::build::Language;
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
        Ok(match language.find_tool()? {
            Ok(tool) => (
                Tone::Good,
                tool.path().map_or("none needed".into(), |path| path.display().to_string()),
            ),
            Err(_) => (
                Tone::Warn,
                language
                    .install
                    .as_ref()
                    .map_or("not found".into(), |it| format!("not found; install {it}")),
            ),
        })
    };
    let mut table = Table::default();
    table
        .text("language", each().map(|language| &language.name))
        .text("files", each().map(extensions));
    table.toned("tool", each().map(found).collect::<Result<Vec<_>>>()?).write(page.gap());
    match exec::sandbox_support() {
        Ok(support) => page.gap().line(
            Tone::Good,
            format!(
                "--sandbox works here, with Landlock ABI {} and seccomp.",
                support.landlock_abi
            ),
        ),
        Err(missing) => {
            page.gap().line(Tone::Warn, format!("--sandbox can't work here: it needs {missing}."))
        }
    };
    output::print_page(page)
}
