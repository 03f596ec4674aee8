//! What can be told of a Python program from its command and its source.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::text;
use crate::source::{Grammar, Node, Tree};

const MAX_MODULES: usize = 1000;

pub fn is_interpreter(path: &Path) -> bool {
    let name = files::name_of(path);
    name.strip_prefix("python").is_some_and(|rest| rest.chars().all(|c| "0123456789.".contains(c)))
}

/// Whether a script's `#!` line names Python 2.
pub fn asks_for_python2(path: &Path) -> bool {
    files::starts_with(path, b"#!")
        && files::source_text(path).lines().next().is_some_and(|line| line.contains("python2"))
}

/// The place of the source file in a command that runs one as `python3 [-O …] FILE [ARGS]`.
pub fn script_in(argv: &[&Path]) -> Option<usize> {
    let is_simple_flag = |word: &Path| {
        let letters = word.to_str().and_then(|word| word.strip_prefix('-')).unwrap_or_default();
        !letters.is_empty() && letters.chars().all(|letter| "BEIOPSbqsu".contains(letter))
    };
    let place = (1..argv.len()).find(|&place| !is_simple_flag(argv[place]))?;
    (is_interpreter(argv[0]) && argv[place].is_absolute() && argv[place].is_file()).then_some(place)
}

/// Why Python would refuse to run a file with these bytes, if it is for their encoding. Its
/// `compile` lets such bytes pass in a comment.
pub fn encoding_error(name: &str, bytes: &[u8]) -> Option<String> {
    let offset = std::str::from_utf8(bytes).err()?.valid_up_to();
    let top = text::decode(text::head(bytes, 4096));
    let declares = |line: &str| {
        line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="))
    };
    let is_declared = bytes.starts_with(b"\xef\xbb\xbf") || top.lines().take(2).any(declares);
    (!is_declared).then(|| {
        let (line, _) = text::position(bytes, offset);
        format!(
            "{name}:{line}: error: Python can't read this line, which is not UTF-8; save the file as UTF-8, or name its encoding on the first line, as in `# coding: gbk`"
        )
    })
}

/// The dotted names that might be modules. Too many does no harm: only files that exist count.
fn imported_names(source: &[u8]) -> Vec<String> {
    let Some(tree) = Tree::parse(Grammar::Python, source) else { return Vec::new() };
    let mut names = Vec::new();
    for statement in tree.nodes() {
        if !matches!(statement.kind(), "import_statement" | "import_from_statement") {
            continue;
        }
        let package = statement.field("module_name").map_or("", Node::text);
        let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
        names.push(package.to_owned());
        for member in statement.parts().filter(|part| part.role() == "name") {
            let without_alias = member.field("name").unwrap_or(member);
            names.push(format!("{package}{dot}{}", without_alias.text()));
        }
    }
    names
}

/// Every file beside `main`, or below it, that it imports or that those do.
pub fn local_imports(main: &Path) -> BTreeSet<PathBuf> {
    let (mut found, mut open) = (BTreeSet::new(), vec![main.to_owned()]);
    while let Some(file) = open.pop()
        && found.len() < MAX_MODULES
    {
        let source = files::read_source(&file).unwrap_or_default();
        for name in imported_names(&source) {
            let dots = name.len() - name.trim_start_matches('.').len();
            let base = if dots == 0 { main.parent() } else { file.ancestors().nth(dots) };
            let mut place = base.unwrap_or(Path::new(".")).to_owned();
            for part in name.split('.').filter(|part| !part.is_empty()) {
                place.push(part);
                let files = [place.with_extension("py"), place.join("__init__.py")];
                let present = files.into_iter().filter(|path| path.is_file());
                open.extend(present.filter(|path| found.insert(path.clone())));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_is_read_and_no_text_that_only_looks_like_one() {
        let source = b"import a.b as c, d\nif 1: from . import e\nfrom ..f import (\n g as h,\n i)\n# import j";
        let mut names = imported_names(source);
        names.retain(|name| name.contains(char::is_alphabetic));
        assert_eq!(names, ["a.b", "d", ".e", "..f", "..f.g", "..f.i"]);
    }
}
