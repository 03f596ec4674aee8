//! The two promises: what was released keeps working, and what it stored keeps opening.
//!
//! Each `fixtures/release-N` holds what that release wrote or read, and is never regenerated.

use flipjudge::{Answer, Board, Move, ParseError, ReadError, Solver};
use serde_json::Value;

use crate::workspace::{Ran, Workspace, column};

fn in_the_problem(workspace: &Workspace, line: &str) -> Ran {
    workspace.shell(&format!("cd doubling && flipjudge {line}"))
}

fn json(ran: Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Every field of `old` is in `new`, with a value of the same type.
fn assert_has_fields(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, value) in old {
                let now = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
                assert_has_fields(value, now, &format!("{place}.{name}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            old.iter().zip(new).for_each(|(old, new)| assert_has_fields(old, new, place));
        }
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{place}"),
    }
}

#[test]
fn every_released_flag_is_there() {
    let workspace = Workspace::new();
    let lists = ["release-1", "release-2"].map(|name| Workspace::copy_of(name).read("flags.txt"));
    for line in lists.concat().lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = workspace.run(&format!("{command} --help")).exits(0).stdout;
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let words: Vec<&str> = options.flat_map(|line| line.split([' ', ','])).collect();
        for flag in flags.split(' ') {
            assert!(words.contains(&flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_same_commands_give_the_same_fields_cases_and_exit_codes() {
    let workspace = Workspace::copy_of("release-1");
    for (file, line, code) in [
        ("run.json", "run --generate 3", 0),
        ("shard-1.json", "run --generate 3 --shard 1/2", 0),
        ("bench.json", "bench right.c --generate 3 --duration 0.1", 0),
        ("fuzz.json", "fuzz wrong.c --seed 1", 1),
    ] {
        let old: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        let new = json(in_the_problem(&workspace, &format!("{line} --format json")).exits(code));
        assert_has_fields(&old, &new, file);
        for field in ["version", "kind", "problem", "seed", "limits", "checker"] {
            assert_eq!(old[field], new[field], "{file}: {field}");
        }
        // A search's corpus is the inputs that it happened to try, and nothing is compared with it.
        assert!(old["corpus"] == new["corpus"] || old["kind"] == "fuzz", "{file}");
        for field in ["case", "verdict"].into_iter().filter(|_| old["kind"] == "run") {
            assert_eq!(column(&old["results"], field), column(&new["results"], field));
        }
    }
    in_the_problem(&workspace, "run cat").exits(1);
    in_the_problem(&workspace, "run missing.c").exits(2);
}

#[test]
fn saved_cases_baselines_and_shards_open() {
    let workspace = Workspace::copy_of("release-1");
    in_the_problem(&workspace, "run right.c").exits(0).says("picked up 1 saved case");
    let again = "run --generate 3 --baseline ../run.json --format json";
    assert_eq!(
        json(in_the_problem(&workspace, again).exits(0))["changes"],
        Value::Array(Vec::new())
    );
    let timed = "bench right.c --generate 3 --duration 0.1 --baseline ../bench.json";
    in_the_problem(&workspace, &format!("{timed} --max-regression 100000%")).exits(0);
    assert_eq!(
        workspace.verdicts("report shard-2.json shard-1.json", 0),
        workspace.verdicts("report run.json", 0)
    );
}

/// Runs in the second release's problem, with its user's settings.
fn in_sums(workspace: &Workspace, line: &str) -> Ran {
    let settings = "export XDG_CONFIG_HOME=$PWD/settings";
    workspace.shell(&format!("{settings} && cd sums && flipjudge {line} --format json"))
}

#[test]
fn groups_files_specs_and_defaults_give_the_same_scores_and_fields() {
    let workspace = Workspace::copy_of("release-2");
    for (file, line) in [
        ("run.json", "run -v --no-explain"),
        ("run.json", "report ../shard-2.json ../shard-1.json"),
        ("grade.json", "grade ../hand-ins --no-sandbox --out ../now.csv"),
    ] {
        let mut old: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        let new = json(in_sums(&workspace, line).exits(1));
        for field in ["problem", "corpus", "limits", "checker", "scores"] {
            assert_eq!(old[field], new[field], "{line}: {field}");
        }
        assert_eq!(column(&old["results"], "verdict"), column(&new["results"], "verdict"));
        if !line.starts_with("report") {
            old.as_object_mut().unwrap().remove("explanations");
            assert_has_fields(&old, &new, file);
        }
    }
    assert_eq!(workspace.read("now.csv"), workspace.read("grade.csv"));
    in_sums(&workspace, "run --baseline ../run.json").exits(0);
}

#[test]
fn explanations_findings_specs_and_added_problems_open_whole() {
    let workspace = Workspace::copy_of("release-2");
    for file in ["run.json", "fuzz.json", "grade.json"] {
        let old: Value = serde_json::from_str(&workspace.read(file)).unwrap();
        let new = workspace.json(&format!("report {file}"), 1);
        old.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&new[name], value));
    }
    let specs = workspace.list("specs");
    assert_eq!(specs.len(), 18);
    for name in specs.iter().filter_map(|file| file.strip_suffix(".spec")) {
        let line = format!("spec --spec specs/{name}.spec --cases specs/{name}.in");
        workspace.run(&line).exits(0).omits("uessed");
    }
    workspace.run("run cat --problem A-Echo").exits(0).says("1 case, limits 500 ms and 64 MiB");
}

#[test]
fn the_public_items_keep_their_signatures() {
    fn is_a_key<T: Copy + Ord + std::hash::Hash + std::fmt::Debug + std::fmt::Display + Send>() {}
    fn is_an_error<T: std::error::Error + Clone + Eq + Send + Sync>() {}
    is_a_key::<Board>();
    is_a_key::<Answer>();
    is_an_error::<ParseError>();
    is_an_error::<ReadError>();
    let _: fn() -> std::process::ExitCode = flipjudge::main;

    const SAMPLE: Board = Board::from_bits(0x9d98);
    const BITS: u16 = SAMPLE.bits();
    let text = SAMPLE.to_string();
    assert_eq!(Board::parse(text.as_bytes()).map(Board::bits), Ok(BITS));
    assert_eq!(Board::parse_many(text.repeat(2).as_bytes()), Ok(vec![SAMPLE; 2]));
    let error: ParseError = Board::parse(b"bx").unwrap_err();
    assert_eq!((error.line(), error.column()), (1_usize, 2_usize));

    let moves: Vec<Move> = SAMPLE.solution().unwrap();
    assert_eq!(Move::new(moves[0].row(), moves[0].column()), Some(moves[0]));
    match moves.into_iter().fold(SAMPLE, Board::play).answer() {
        Answer::Moves(left) => assert_eq!(left, 0_u8),
        Answer::Impossible => panic!("the solution leaves one colour"),
    }

    let all: &'static [Solver] = Solver::all();
    let names: Vec<&'static str> = all.iter().map(Solver::name).collect();
    assert_eq!(names[..5], ["pow-list", "bit-list", "bit-ring", "pow-ring", "reference"]);
    let solved: Result<Answer, ReadError> =
        Solver::named("bit-ring").unwrap().solve(text.as_bytes());
    assert_eq!(solved, Ok(Answer::Moves(4)));
}
