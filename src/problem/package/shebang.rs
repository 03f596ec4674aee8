//! What a script's first line says.

use std::path::Path;

use crate::files;

pub fn asks_for_python2(path: &Path) -> bool {
    let has_it = |text: String| text.lines().next().is_some_and(|line| line.contains("python2"));
    files::starts_with(path, b"#!")
        && files::read_text(path, files::MAX_SOURCE_BYTES).is_ok_and(has_it)
}
