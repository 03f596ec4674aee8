//! `verify`, and `fuzz` on a package.

use crate::workspace::{Workspace, column};

const READ: &str = r#"long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 43;"#;
const STATEMENT: &str = "\\problemname{Lead}\nBy how much does $a$ lead?\n\\section*{Input}\n\
    One line with two integers $a$ and $b$ ($1 \\le a, b \\le 1000$).\n\\section*{Output}\nThe lead.\n";
const VERIFY: &str = "verify --problem p --seed 1 --duration 3";
const QUICKLY: &str = "verify --problem p --seed 1 --duration 0.5";

fn solver(space: &Workspace, name: &str, answer: &str) {
    space.c(name, &format!("{READ}\nprintf(\"%ld\\n\", (long) ({answer}));"));
}

/// Two numbers, up to 9 in the group `small` and up to 1,000 in `large`. No test has `a == b + 1`.
fn package() -> Workspace {
    let space = Workspace::new();
    space.write("p/problem.yaml", "name: Lead\n").write("p/.timelimit", "1\n");
    space.write("p/problem_statement/problem.en.tex", STATEMENT);
    space.case("p/data/sample/1", "1 2\n", "0\n");
    space.case("p/data/secret/small/1", "9 4\n", "2\n").case(
        "p/data/secret/small/2",
        "3 3\n",
        "0\n",
    );
    space.case("p/data/secret/large/1", "900 1000\n", "0\n");
    for (group, most) in [("small", 9), ("large", 1000)] {
        let flags = format!("input_validator_flags: {most}\n");
        space.write(&format!("p/data/secret/{group}/testdata.yaml"), flags);
    }
    let keeps = "long most = argc > 1 ? atol(argv[1]) : 1000;
        return a >= 1 && b >= 0 && a <= most && b <= most ? 42 : 43;";
    space.c("p/input_validators/valid.c", &format!("{READ} {keeps}"));
    solver(&space, "p/submissions/accepted/right.c", "a > b + 1 ? 2 : a > b ? 1 : 0");
    space
}

#[test]
fn finds_the_missing_test_and_the_limits_that_differ() {
    let space = package();
    let report = space.json(&format!("{VERIFY} --save new"), 1);
    let weaknesses = report["weaknesses"].as_array().unwrap();
    let shows_the_lead_of_one = |weakness: &serde_json::Value| {
        let file = weakness["input_file"].as_str().unwrap();
        let numbers = Vec::from_iter(
            space.read(file).split_whitespace().map(|it| it.parse::<i32>().unwrap()),
        );
        numbers[0] == numbers[1] + 1 && space.read(&file.replace(".in", ".ans")) == "1\n"
    };
    assert!(weaknesses.iter().any(shows_the_lead_of_one), "{report}");
    assert!(weaknesses.iter().all(|it| it["validated"] == true));
    assert_eq!(column(&report["ranges"], "most"), "1 2 900 1000 9 4");
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains("statement: a = 1000, b = 1"), "{warnings}");
    assert!(warnings.contains("take an input with b = 0"), "{warnings}");

    space.write("saved.json", report.to_string());
    for (format, words) in [
        ("text", "missing test"),
        ("junit", "<failure"),
        ("html", "a &gt; b"),
        ("csv", "Strength,fault,"),
        ("csv", "secret/small: a goes from 3 to 9; allowed: 1 to 1000"),
    ] {
        space.run(&format!("report saved.json --format {format}")).exits(1).says(words);
    }
}

#[test]
fn names_invalid_tests_duplicates_and_a_validators_mistakes() {
    let space = package();
    solver(&space, "p/submissions/accepted/right.c", "7");
    space.case("p/data/secret/small/3", "77 1\n", "2\n").case(
        "p/data/secret/small/4",
        "3 3\n",
        "0\n",
    );
    space
        .write("p/data/invalid_input/zero.in", "1 0\n")
        .write("p/data/invalid_input/big.in", "1001 1\n");
    space
        .case("p/data/invalid_output/same", "1 2\n", "0\n")
        .write("p/data/invalid_output/same.out", "0\n");
    space.write("p/data/bad/zero.in", "2 0\n").case("p/data/bad/answer", "1 2\n", "x\n");
    space.write("p/data/make.sh", "").write("p/data/stray.in", "1 1\n");
    let report = space.json(VERIFY, 1);
    assert!(report["notes"].to_string().contains("secret: data/stray.in\""), "{report}");
    let validity = &report["validity"];
    assert_eq!(column(&validity["invalid"], "case"), "secret/small/3");
    assert_eq!(
        column(&validity["misjudged"], "case"),
        "invalid_input/zero invalid_output/same bad/zero"
    );
    assert_eq!(validity["duplicates"].to_string(), r#"[["secret/small/2","secret/small/4"]]"#);
    assert!(report["not_reached"].to_string().contains("no accepted solution passes"));
    space.refuses("verify --problem p --save p/data/new", "never writes");
}

#[test]
fn a_weakness_that_rests_on_a_guess_is_only_a_warning() {
    let space = Workspace::new();
    solver(&space, "a.c", "a > b + 1 ? 2 : a > b ? 1 : 0");
    space
        .case("tests/1", "9 4\n", "2\n")
        .case("tests/2", "1 7\n", "0\n")
        .case("tests/3", "3 3\n", "0\n");
    let report = space.json("verify --reference a.c --cases tests --seed 1 --duration 2", 0);
    assert_eq!(report["weaknesses"][0]["validated"], false, "{report}");

    let line = "verify --reference a.c --cases tests --validator true --seed 1 --duration 0.5";
    space.run(line).exits(0).says("take an input of junk").says("the validators take junk too");
}

#[test]
fn a_validator_does_not_vouch_for_a_sentence_that_was_not_read() {
    let space = package();
    let rule = "It is guaranteed that $a$ and $b$ were never neighbours.\n\\section*{Output}";
    space
        .write("p/problem_statement/problem.en.tex", STATEMENT.replace("\\section*{Output}", rule));
    let ran = space.run(QUICKLY).exits(0).says("assumed: the input keeps");
    ran.says("may be missing").says("No certain fault found.");
}

#[test]
fn an_input_that_another_accepted_solution_fails_may_be_invalid() {
    let space = package();
    // It is too slow to be the one that is edited, and of inputs with `a > b` passes only the test.
    let wrong = r#"while (clock() < 20000) {} puts(a == 9 && b == 4 ? "2" : a > b ? "7" : "0");"#;
    space.c("p/submissions/accepted/sure.c", &format!("{READ} {wrong}"));
    let report = space.run(&format!("{QUICKLY} --format json")).text();
    assert!(report.contains("though accepted/sure.c gets WA on it"), "{report}");
}

#[test]
fn a_test_that_gives_an_edit_other_points_catches_it() {
    let space = package();
    space.write("p/problem.yaml", "name: Lead\ntype: scoring\nvalidation: custom score\n");
    // Any number below `a` is right, and earns as many points. No test has `a == 1`.
    let scores = r#"long a, out; char file[999]; sprintf(file, "%s/score.txt", argv[3]);
        if (fscanf(fopen(argv[1], "r"), "%ld", &a) != 1) return 1;
        if (scanf("%ld", &out) != 1 || out < 0 || out >= a) return 43;
        fprintf(fopen(file, "w"), "%ld", out); return 42;"#;
    space.c("p/output_validators/score/score.c", scores).case("p/data/sample/1", "5 2\n", "0\n");
    solver(&space, "p/submissions/accepted/right.c", "a - 1");
    let report = space.json(QUICKLY, 0);
    assert!(report["strength"]["caught"].as_u64() > Some(0), "{report}");
    assert_eq!(report["weaknesses"].to_string(), "[]");
}

#[test]
fn a_search_keeps_to_a_group_and_runs_the_packages_generators() {
    let space = package();
    solver(&space, "a.c", "a > 9 ? 7 : a > b + 1 ? 2 : a > b ? 1 : 0");
    let fuzz = "fuzz a.c --problem p --seed 1 --runs 70 --no-explain";
    space.run(&format!("{fuzz} --group small")).exits(0);
    space.refuses(&format!("{fuzz} --group tiny"), "secret/small");

    // 613 and 389 are in no test and not in the solver, so only the generator gives them.
    solver(&space, "a.c", "a * b == 238457 ? 7 : a > b + 1 ? 2 : a > b ? 1 : 0");
    space.c("p/generators/gen.c", r#"puts("613 389");"#);
    let list =
        "data:\n  secret:\n    data:\n      large:\n        data:\n          '1': gen.c {seed}\n";
    space.write("p/generators/generators.yaml", list);
    space.run(fuzz).exits(1).says("613 389");
}
