//! Which of a student's sources make the program, and where it starts. A hand-in often holds more:
//! unit tests, an earlier version, or the file that an IDE starts each project with.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::source::Source;
use crate::model::{Order, text};

pub struct Program {
    /// The sources to build, by their place in the list. The one that it starts at is first.
    pub sources: Vec<usize>,
    /// Why the teacher should check where it was started.
    pub doubt: Option<String>,
}

/// How likely a source is to be the start. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_no_test: bool,
    reads_input: bool,
    is_named_main: bool,
    is_current: bool,
    depth: Reverse<usize>,
}

/// For each source, those of its language that it refers to.
fn uses(sources: &[Source]) -> Vec<Vec<usize>> {
    let mut by_stem = HashMap::<&str, Vec<usize>>::new();
    for (index, source) in sources.iter().enumerate() {
        let folder = source.name.parent().and_then(Path::file_name).and_then(|it| it.to_str());
        let name =
            folder.filter(|_| matches!(source.stem(), "__init__" | "mod")).unwrap_or(source.stem());
        by_stem.entry(name).or_default().push(index);
    }
    let of = |source: &Source| {
        let is_other = |name: &&str| *name != source.stem() && *name != "main";
        let named = source.references().into_iter().filter(is_other);
        let mut used =
            Vec::from_iter(named.filter_map(|name| by_stem.get(name)).flatten().copied());
        used.retain(|&other| sources[other].language.name == source.language.name);
        used
    };
    sources.iter().map(of).collect()
}

/// The source and all that it uses, directly or not.
fn reached_from(start: usize, uses: &[Vec<usize>]) -> HashSet<usize> {
    let (mut reached, mut open) = (HashSet::from([start]), vec![start]);
    while let Some(next) = open.pop() {
        open.extend(uses[next].iter().filter(|&&used| reached.insert(used)));
    }
    reached
}

/// The sources that the program could start at, the likeliest first.
fn starts(sources: &[Source], uses: &[Vec<usize>]) -> Vec<(Rank, usize)> {
    let reads = Vec::from_iter(sources.iter().map(Source::reads_input));
    let is_test = Vec::from_iter(sources.iter().enumerate().map(|(index, source)| {
        // A program may be called `test.py`, or hold a few tests of its own.
        let (is_framed, is_named) = (source.uses_a_test_framework(), source.is_named_like_a_test());
        (is_framed && is_named) || (!reads[index] && (is_framed || is_named))
    }));
    let users = (0..sources.len()).filter(|&index| !is_test[index]);
    let imported: HashSet<usize> = users.flat_map(|index| uses[index].iter().copied()).collect();
    let is_named_main =
        |source: &Source| ["main", "__main__"].contains(&&*source.stem().to_lowercase());
    let can_start = |&index: &usize| match &sources[index] {
        source if !source.is_script() => source.has_main(),
        source => {
            is_named_main(source) || (source.stem() != "__init__" && !imported.contains(&index))
        }
    };
    let mut starts = Vec::from_iter((0..sources.len()).filter(can_start));
    if starts.is_empty() {
        starts.extend(0..sources.len());
    }
    let rank = |index: usize| {
        let path = sources[index].name.to_string_lossy().to_lowercase();
        let mut words = path.split(|c: char| !c.is_alphabetic());
        Rank {
            is_no_test: !is_test[index],
            reads_input: reached_from(index, uses).iter().any(|&used| reads[used]),
            is_named_main: is_named_main(&sources[index]),
            is_current: !words
                .any(|it| matches!(it, "old" | "backup" | "bak" | "copy" | "draft" | "scratch")),
            depth: Reverse(sources[index].name.iter().count()),
        }
    };
    let mut ranked = Vec::from_iter(starts.into_iter().map(|index| (rank(index), index)));
    ranked.order_by_key(|&(rank, index)| (Reverse(rank), index));
    ranked
}

/// There must be a source.
pub fn program(sources: &[Source]) -> Program {
    let uses = uses(sources);
    let starts = starts(sources, &uses);
    let ((best, start), others) = (starts[0], &starts[1..]);
    let (main, reached) = (&sources[start], reached_from(start, &uses));
    let is_rival = |(rank, _): &&(Rank, usize)| {
        rank.is_no_test >= best.is_no_test
            && (rank.reads_input >= best.reads_input || rank.is_named_main)
    };
    let rivals =
        Vec::from_iter(others.iter().filter(is_rival).map(|it| sources[it.1].name.display()));
    let doubt = (!rivals.is_empty()).then(|| {
        let rivals = text::some_of(rivals);
        format!("it was started at {}, but might start at {rivals}", main.name.display())
    });

    let has_own_main = |index: usize| !main.is_script() && sources[index].has_main();
    let is_needless = |index: usize| match main.language.name.as_str() {
        // A class that is used may have a `main` of its own, for trying it out.
        "java" if reached.contains(&index) => false,
        _ if main.is_script() => false,
        _ => has_own_main(index) || sources[index].uses_a_test_framework(),
    };
    let mut kept = Vec::from_iter((0..sources.len()).filter(|&index| {
        index != start && sources[index].language.name == main.language.name && !is_needless(index)
    }));
    // A second copy of the project has each file again. The one nearer to the start is kept.
    let shared = |index: usize| {
        main.name.iter().zip(&sources[index].name).take_while(|(a, b)| a == b).count()
    };
    kept.order_by_key(|&index| (Reverse(shared(index)), sources[index].name.iter().count()));
    let has_copy =
        others.iter().any(|&(_, it)| sources[it].name.file_name() == main.name.file_name());
    let mut taken = HashSet::from([main.name.file_name()]);
    kept.retain(|&index| {
        let name = sources[index].name.file_name();
        !has_copy || taken.insert(name) || (main.is_script() && name != main.name.file_name())
    });
    kept.insert(0, start);
    Program { sources: kept, doubt }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Languages;

    const C_MAIN: &str = "int main() { scanf(); }";
    const JAVA_MAIN: &str =
        "class A { public static void main(String[] a) { new Scanner(); Sum.of(); } }";

    /// The sources that are kept, with `?` if the start is in doubt.
    fn chosen(files: &[(&str, &str)]) -> String {
        let languages = Languages::default();
        let source = |(name, code): &(&str, &str)| {
            Source::new(name.into(), languages.of(name.as_ref()).unwrap(), code.as_bytes())
        };
        let Program { sources, doubt } = program(&Vec::from_iter(files.iter().map(source)));
        let names = sources.iter().map(|&index| files[index].0).chain(doubt.map(|_| "?"));
        Vec::from_iter(names).join(" ")
    }

    #[test]
    fn a_script_starts_at_the_file_that_nothing_imports_and_that_reads() {
        for (files, wanted) in [
            (&[("a.py", "def f(): sum(1)"), ("sum.py", "import a\ninput()")][..], "sum.py a.py"),
            (&[("s.py", "input()"), ("test_s.py", "from s import f")], "s.py test_s.py"),
            (&[("a.py", "def f(): pass"), ("test.py", "import a\ninput()")], "test.py a.py"),
            (&[("main.py", "print('Hi')  # no input"), ("s.py", "input()")], "s.py main.py ?"),
            (
                &[("io2.py", "input()"), ("main.py", "import io2"), ("x.py", "")],
                "main.py io2.py x.py",
            ),
            (&[("a.py", "input()"), ("b.py", "input()")], "a.py b.py ?"),
            (&[("a_old.py", "input()"), ("b.py", "input()")], "b.py a_old.py ?"),
        ] {
            assert_eq!(chosen(files), wanted);
        }
    }

    #[test]
    fn a_compiled_program_has_one_main() {
        for (files, wanted) in [
            (&[("a.c", C_MAIN), ("b.c", "/* int main() {} */ // int main() {}")][..], "a.c b.c"),
            (&[("a.c", C_MAIN), ("check.py", "print()"), ("tests/t.c", "int main() {}")], "a.c"),
            (
                &[("old/a.c", C_MAIN), ("old/b.c", ""), ("v2/a.c", C_MAIN), ("v2/b.c", "")],
                "v2/a.c v2/b.c ?",
            ),
            (
                &[
                    ("A.java", JAVA_MAIN),
                    ("Sum.java", "void main() {}"),
                    ("T.java", "import org.junit.*;"),
                ],
                "A.java Sum.java",
            ),
            (&[("SumTest.java", JAVA_MAIN), ("Sum.java", "")], "SumTest.java Sum.java"),
        ] {
            assert_eq!(chosen(files), wanted);
        }
    }
}
