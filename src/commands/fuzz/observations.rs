//! What a search can say beside its verdict: the slowest input, and the lines that never ran.

use std::path::{Path, PathBuf};

use super::save;
use crate::files;
use crate::model::report::{FuzzReport, NeverRan, SlowestInput};
use crate::model::{Error, Hasher, Result, SourceLine, text, units};
use crate::search::{Harness, Hunted};

/// With a `folder`, the slowest inputs were searched for: they are timed again and kept there.
pub fn add(
    harness: &Harness,
    hunted: &mut Hunted,
    folder: Option<&Path>,
    report: &mut FuzzReport,
) -> Result<()> {
    let found_nothing = hunted.stop.is_none() && report.fault.is_none();
    if folder.is_some() || (found_nothing && harness.setup.problem.helpers.domain.is_none()) {
        report.slowest = slowest(harness, hunted, folder)?;
    }
    if found_nothing && folder.is_none() {
        report.never_ran = never_ran(harness, hunted)?;
    }
    Ok(())
}

fn slowest(harness: &Harness, hunted: &Hunted, folder: Option<&Path>) -> Result<Vec<SlowestInput>> {
    let (judge, mut all) = (harness.setup.judge, Vec::new());
    let worker = &mut judge.workers.one();
    for (index, (solver, slowest)) in judge.solvers.iter().zip(&hunted.tally.slowest).enumerate() {
        let confirmed = folder.map_or(Ok(None), |_| slowest.confirmed(judge, worker, index));
        let confirmed = Error::unless_interrupted(confirmed, None)?;
        let Some(timed) = confirmed.clone().or_else(|| slowest.as_measured()) else { continue };
        let file = match folder {
            Some(folder) => Some(save::slowest_input(folder, &timed.test.input)?),
            None => keep_in_cache(&solver.name, &timed.test.input),
        };
        all.push(SlowestInput {
            solver: solver.name.clone(),
            cpu_ns: units::nanos(timed.cpu),
            input_file: file.map(|file| files::shown(&file)).unwrap_or_default(),
            confirmed: confirmed.is_some(),
        });
    }
    Ok(all)
}

/// Each solver of each folder has one such file, which its next search replaces.
fn keep_in_cache(solver: &str, input: &[u8]) -> Option<PathBuf> {
    let folder = std::env::current_dir().ok()?;
    let hash = Hasher::default().add(folder.as_os_str().as_encoded_bytes()).add(solver).value();
    let file = files::cache_folder()?.join(format!("slowest-{:08x}.in", hash >> 96));
    files::replace(&file, input).ok().map(|()| file)
}

fn never_ran(harness: &Harness, hunted: &mut Hunted) -> Result<Vec<NeverRan>> {
    let of_solvers = Error::unless_interrupted(hunted.lines_not_run(harness), Vec::new())?;
    let mut all = Vec::new();
    for (solver, lines) in harness.setup.judge.solvers.iter().zip(of_solvers) {
        all.extend(lines.chunk_by(|a, b| a.file == b.file).map(|lines: &[SourceLine]| NeverRan {
            solver: solver.name.clone(),
            file: text::escape(files::near(&lines[0].file)),
            untraced_runs: hunted.traces_cut_short(),
            lines: lines.iter().map(|it| it.line).collect(),
        }));
    }
    Ok(all)
}
