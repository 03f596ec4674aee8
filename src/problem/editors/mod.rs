//! The cases and limits that editors and contest tools keep for a source, in files of their own.

mod cargo_compete;
mod cph;
mod stored;
mod sublime;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub use cph::{files_for as cph_files_for, files_in as cph_files_in};
use stored::{Sample, Stored};

use super::draft::Draft;
use super::file_role::FileRole;
use crate::files;
use crate::model::{Case, CaseOptions, CheckerStyle, Data, ProblemNote, Result};

type Reader = fn(&Path) -> Result<Vec<Stored>>;

/// How the names of each tool's cases begin, and what reads its files for a source.
const TOOLS: [(&str, Reader); 3] =
    [("cph/", cph::read), ("sublime/", sublime::read), ("compete/", cargo_compete::read)];

pub fn is_its_case(case: &Case) -> bool {
    TOOLS.iter().any(|(prefix, _)| case.name.starts_with(prefix))
        && matches!(case.input, Data::Bytes(_))
}

/// The sources' cases, each once. Their limits go into the draft, and so does their way of checking
/// unless `is_checked` says that the user has chosen one.
pub fn load(draft: &mut Draft, sources: &[&Path], is_checked: bool) -> Result<Vec<Arc<Case>>> {
    let is_checked = is_checked || draft.checkers.is_some() || draft.interactor.is_some();
    let (mut cases, mut seen) = (Vec::new(), HashSet::new());
    for (prefix, read) in TOOLS {
        let before = cases.len();
        let all = sources.iter().map(|it| read(it)).collect::<Result<Vec<_>>>()?;
        for mut stored in all.into_iter().flatten() {
            for sample in std::mem::take(&mut stored.samples) {
                let is_blank = sample.answers.is_empty() && sample.input.trim().is_empty();
                if !is_blank && seen.insert(sample.clone()) {
                    cases.push(case(format!("{prefix}{}", cases.len() - before + 1), sample));
                }
            }
            apply(draft, stored, is_checked)?;
        }
    }
    Ok(cases)
}

fn case(name: String, Sample { input, answers }: Sample) -> Arc<Case> {
    let mut answers = answers.into_iter().map(String::into_bytes);
    let case = Case::new(name, Data::Bytes(input.into()), answers.next().map(Data::Bytes));
    let options = Arc::new(CaseOptions { other_answers: answers.collect(), ..Default::default() });
    Arc::new(Case { options, ..case })
}

fn apply(draft: &mut Draft, stored: Stored, is_checked: bool) -> Result<()> {
    let problem = &mut draft.problem;
    let (limits, given) = (&mut problem.limits, problem.given);
    limits.time = stored.time_limit.filter(|_| !given.time_limit).unwrap_or(limits.time);
    limits.memory = stored.memory_limit.filter(|_| !given.memory_limit).unwrap_or(limits.memory);
    for folder in stored.folders.iter().filter(|folder| folder.is_dir()) {
        let (mut found, _) =
            problem.cases_in(folder, true, &format!("{}/", files::name_of(folder)))?;
        problem.drop_own_cases(&mut found);
        problem.cases.extend(found);
    }
    if !is_checked {
        let file = files::shown(&stored.file);
        let note = stored.unheeded.map(|what| ProblemNote::Unheeded { file, what });
        problem.notes.extend(note.map(Into::into));
        draft.comparison.tolerance = stored.tolerance.or(draft.comparison.tolerance);
        if let Some(checker) = stored.checker {
            (draft.checkers, draft.style) = (Some(vec![checker]), CheckerStyle::Cph);
        }
    }
    draft.problem.roles.push((stored.file, FileRole::Stored));
    Ok(())
}
