//! What can be told of a Python program from its command and its source.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::text;

const MAX_MODULES: usize = 1000;

pub fn is_interpreter(path: &Path) -> bool {
    let name = files::name_of(path);
    name.strip_prefix("python").is_some_and(|rest| rest.chars().all(|c| "0123456789.".contains(c)))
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
fn imported_names(source: &str) -> Vec<String> {
    let mut names = Vec::new();
    for statement in source.split(['\n', ';', ':']) {
        let in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let words: Vec<&str> =
            statement.split(|c| !in_name(c)).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["import", ref modules @ ..] => {
                names.extend(modules.iter().map(|&module| module.to_owned()))
            }
            ["from", package, "import", ref members @ ..] => {
                names.push(package.to_owned());
                names.extend(members.iter().map(|member| format!("{package}.{member}")));
            }
            _ => {}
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
        let source = files::read_text(&file, files::MAX_SOURCE_BYTES).unwrap_or_default();
        for name in imported_names(&source) {
            let dots = name.len() - name.trim_start_matches('.').len();
            let base = if dots == 0 { main.parent() } else { file.ancestors().nth(dots) };
            let mut place = base.unwrap_or(Path::new(".")).to_owned();
            for part in name.split('.').filter(|part| !part.is_empty()) {
                place.push(part);
                let files = [place.with_extension("py"), place.join("__init__.py")];
                open.extend(
                    files.into_iter().filter(|path| path.is_file() && found.insert(path.clone())),
                );
            }
        }
    }
    found
}
