//! Tells the user what became of the files that were looked at.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::archive::Unpacked;
use super::definition::Problem;
use super::file_role::FileRole;
use super::naming::SETTINGS_FILE;
use super::{markers, unsupported};
use crate::files;
use crate::model::text::some_of;
use crate::model::{Data, Order, ProblemNote, distinct};

/// Files that belong to a problem, and that nobody means as cases.
const OTHER_EXTENSIONS: &str =
    "md pdf tex htm html json xml toml yaml yml spec h hpp sh png jpg exe";

impl Problem {
    /// What a file is, if its name gives it no part in a case.
    pub(super) fn role_of_other(&self, path: &Path) -> Option<FileRole> {
        let (name, extension) = (files::name_of(path).to_lowercase(), files::extension(path));
        match () {
            _ if name.rsplit('.').nth(1) == Some("statement") => Some(FileRole::Statement),
            _ if self.may_be_foreign(path) && unsupported::is_settings(path) => {
                Some(FileRole::ForeignSettings)
            }
            _ if self.languages.of(path).is_some() => Some(FileRole::Program),
            _ if OTHER_EXTENSIONS.split(' ').any(|one| one == extension) => Some(FileRole::Other),
            _ => (name.ends_with(":tests") || name.ends_with("__tests")).then_some(FileRole::Other),
        }
    }

    /// With settings of their own, users have said what the rules are. A file that marks a package's
    /// folder has a note of its own.
    fn may_be_foreign(&self, path: &Path) -> bool {
        let home = self.folder.as_deref().unwrap_or(Path::new("."));
        let is_marker = path.file_name().is_some_and(markers::is_marker);
        let is_own = path.ends_with(SETTINGS_FILE) || (is_marker && files::parent(path) == home);
        !is_own && !home.join(SETTINGS_FILE).exists()
    }

    fn shown(&self, path: &Path) -> String {
        Unpacked::as_typed(&self.unpacked, &files::shown(path))
    }

    /// Names whatever looks like part of a case and is unused, and each answer that is in doubt.
    pub(super) fn notes_on(&self, roles: &[(PathBuf, FileRole)]) -> Vec<ProblemNote> {
        let with = |is_it: &dyn Fn(&Path, &FileRole) -> bool| {
            let chosen = roles.iter().filter(|(path, role)| is_it(path, role));
            let paths = distinct(chosen.map(|(path, _)| path));
            (!paths.is_empty()).then(|| some_of(paths.into_iter().map(|path| self.shown(path))))
        };
        let judged: HashSet<&Path> = self.case_files().map(files::parent).collect();
        let is_rival = |path: &Path, role: &FileRole| {
            role.claims_to_be_right() && judged.contains(files::parent(path))
        };
        let notes = [
            with(&|path, role| role.looks_like_a_case() && !is_rival(path, role))
                .map(ProblemNote::SkippedFiles),
            with(&|_, role| *role == FileRole::FolderOfCases).map(ProblemNote::SkippedFolders),
            note_on_others(roles),
            with(&|_, role| *role == FileRole::OwnOutput).map(ProblemNote::OwnOutput),
            with(&|_, role| *role == FileRole::ForeignSettings).map(ProblemNote::ForeignSettings),
            with(&is_rival).map(ProblemNote::UnusedAnswers),
            with(&|_, role| *role == FileRole::DoubtfulAnswer).map(ProblemNote::DoubtfulAnswers),
        ];
        notes.into_iter().flatten().collect()
    }

    /// A line for each file that was looked at. A package's format leaves no doubt, so it has none.
    pub fn file_roles(&self) -> Vec<ProblemNote> {
        let mut roles = self.roles.clone();
        for case in self.cases.iter().filter(|_| !self.is_package()) {
            if let Data::File(input) = &case.input {
                roles.push((input.clone(), FileRole::Input(case.name.clone())));
            }
            if let Some(Data::File(answer)) = &case.answer {
                roles.push((answer.clone(), FileRole::Answer(case.name.clone())));
            }
        }
        let mut lines =
            Vec::from_iter(roles.iter().map(|it| (self.shown(&it.0), it.1.to_string())));
        lines.order_by(|a, b| files::natural(&a.0, &b.0));
        lines.into_iter().map(|(file, role)| ProblemNote::Role { file, role }).collect()
    }
}

/// Says which other problems' cases are left out.
pub fn note_on_others(roles: &[(PathBuf, FileRole)]) -> Option<ProblemNote> {
    let owners = roles.iter().filter_map(|(_, role)| match role {
        FileRole::OthersInput(source) => Some(source.clone()),
        _ => None,
    });
    let (count, sources) = (owners.clone().count(), distinct(owners));
    (count > 0).then(|| ProblemNote::OthersCases { count, sources: some_of(sources) })
}
