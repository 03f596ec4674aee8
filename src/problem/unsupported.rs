//! Notices the settings of a judge whose format is not read, so that they are not ignored in silence.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::files;
use crate::model::units;

const EXTENSIONS: [&str; 9] =
    ["yaml", "yml", "toml", "json", "xml", "ini", "cfg", "conf", "properties"];

/// Whether the file has a key for a limit, a checker or subtasks, in any of the usual syntaxes.
pub fn is_settings(path: &Path) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let keys = r"(time|memory|mem)([_-]?limit\w*)?|subtasks|checker(_type)?|score_type";
        Regex::new(&format!(r#"(?im-u)(^|[\s"<{{,])({keys})"?[ \t]*[:=>]"#))
            .expect("the pattern is valid")
    });
    // Those of cargo-compete are for one source each, and a report has a key for its checker.
    let is_known = |text: &str| text.contains("type: Batch") || text.contains("\"corpus\"");
    EXTENSIONS.contains(&&*files::extension(path))
        && files::read_text(path, units::MIB)
            .is_ok_and(|text| KEY.is_match(text.as_bytes()) && !is_known(&text))
}
