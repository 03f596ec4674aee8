//! Imports go one way, as docs/architecture.md says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::workspace::ROOT;

const LAYERS: [&str; 19] = [
    "model",
    "flip",
    "built_in",
    "exec",
    "files",
    "source",
    "build",
    "input",
    "statement",
    "check",
    "stats",
    "problem",
    "judge",
    "search",
    "diagnose",
    "report",
    "commands",
    "cli",
    "fuzz_targets",
];

type Module = Vec<String>;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The paths that a `use` tree names: `a::{b, c::d}` is `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<Module> {
    let (mut paths, mut path, mut marks) = (Vec::new(), Vec::new(), vec![0]);
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let words = piece.trim_end_matches(['{', '}', ',']).split("::");
        path.extend(words.filter_map(|word| word.split_whitespace().next()).map(String::from));
        if piece.ends_with('{') {
            marks.push(path.len());
            continue;
        }
        if path.len() > marks[marks.len() - 1] {
            paths.push(path.clone());
        }
        marks.truncate(marks.len() - usize::from(piece.ends_with('}')));
        path.truncate(marks[marks.len() - 1]);
    }
    paths
}

/// Each module of the product, with those that it imports from. Tests are left out.
fn imports() -> BTreeMap<Module, Vec<Module>> {
    let root = Path::new(ROOT).join("src");
    let mut code: BTreeMap<Module, String> = BTreeMap::new();
    for path in sources(&root).into_iter().filter(|path| path.extension().unwrap() == "rs") {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let module: Module = name
            .iter()
            .map(|part| part.display().to_string())
            .filter(|part| part != "mod")
            .collect();
        if LAYERS.contains(&&*module[0]) && !module.iter().any(|part| part == "tests") {
            code.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
    let resolve = |from: &Module, path: Module| {
        let mut place = from.clone();
        for word in path {
            match &*word {
                "crate" => place.clear(),
                "super" => drop(place.pop()),
                "self" => {}
                _ if code.contains_key(&[&place[..], std::slice::from_ref(&word)].concat()) => {
                    place.push(word)
                }
                _ => break,
            }
        }
        place
    };
    let of_module = |(module, text): (&Module, &String)| {
        let text = text.replace("\npub use ", "\nuse ");
        let trees = text.split("\nuse ").skip(1).map(|rest| rest.split(';').next().unwrap());
        let targets = trees.flat_map(expand).map(|path| resolve(module, path));
        (module.clone(), targets.filter(|target| target != module && !target.is_empty()).collect())
    };
    code.iter().map(of_module).collect()
}

#[test]
fn a_module_imports_only_from_the_layers_before_it() {
    let rank = |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]).unwrap();
    let imports = imports();
    assert!(imports.values().flatten().count() > 500);
    for (module, targets) in imports {
        for target in targets {
            assert!(rank(&target) <= rank(&module), "{module:?} imports {target:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    // What imports nothing that is left, or is imported by nothing that is left, is in no circle.
    loop {
        let before = left.clone();
        left.retain(|module, targets| {
            targets.retain(|target| before.contains_key(target));
            !targets.is_empty() && before.values().flatten().any(|target| target == module)
        });
        if left == before {
            break;
        }
    }
    assert!(
        left.is_empty(),
        "{:#?}",
        left.iter().map(|pair| format!("{pair:?}")).collect::<Vec<_>>()
    );
}
