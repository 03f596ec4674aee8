//! Keeps a pasted page where the other commands will find it.

use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{Error, Result};
use crate::problem::statement::{statement_in, statement_name};
use crate::statement::page::{MAX_PAGE_BYTES, Page};

pub struct StatementFile {
    pub path: PathBuf,
    /// The file holds this statement already.
    pub was_there: bool,
}

impl StatementFile {
    /// The file for `page` in `folder`; or for one source there, which shares the folder with other
    /// problems. Another problem's statement is refused, before their samples are mixed.
    pub fn find(folder: &Path, source: Option<&Path>, page: &Page) -> Result<Self> {
        let Some(path) = statement_in(folder, source) else {
            let path = folder.join(statement_name(source, page.form.extension()));
            files::check_writable(&path)?;
            return Ok(Self { path, was_there: false });
        };
        let stored = files::read(&path, MAX_PAGE_BYTES).ok().and_then(|it| Page::read(&it).ok());
        if stored.is_some_and(|it| {
            it.samples == page.samples && it.sections.input == page.sections.input
        }) {
            return Ok(Self { path, was_there: true });
        }
        let cause = "holds another statement, so nothing is saved; remove it, use another folder, \
            or name this problem's source, as in `flipjudge add B.cpp`";
        Err(Error::file(path, cause))
    }

    pub fn save(&self, text: &[u8]) -> Result<()> {
        if !self.was_there && !files::create(&self.path, text)? {
            return Err(Error::file(&self.path, "is in the way, so the statement is not saved"));
        }
        Ok(())
    }
}
