//! What a search checks before it passes a solver or blames one.

use serde_json::Value;

use crate::workspace::{BINARY, ROOT, Workspace};

const PAIR: &str = "A B\n1 <= A, B <= 10^9\n";
const ROW: &str = "N\nA_1 ... A_N\n1 <= N <= 1000\n1 <= A_i <= 10^6\n";
const TESTS: &str = "T\ncase_1\n:\ncase_T\ncase:\nA B\n1 <= T <= 900\n1 <= A, B <= 100\n";
const READ_ROW: &str = r#"static long a[1001]; int n; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%ld", a + i);"#;
const FUZZ: &str = "fuzz a.c --reference brute.c --seed 1 --no-explain";
const PLANTED: &str = "sum_overflows brackets_are_only_counted islands_join_at_corners root_is_never_a_leaf seen_values_are_kept_between_tests";

/// A program that reads `a` and `b`, does `first`, and prints `result`.
fn pair(first: &str, result: &str) -> String {
    format!(r#"long a, b; scanf("%ld %ld", &a, &b); {first} printf("%ld\n", (long) ({result}));"#)
}

fn each_test(body: &str) -> String {
    format!(r#"long s = 0; int t; scanf("%d", &t); while (t--) {{ {body} }}"#)
}

fn adding(spec: &str, solver: &str, reference: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("input.spec", spec).c("a.c", solver).c("brute.c", reference);
    workspace
}

fn shrunk(workspace: &Workspace, report: &Value) -> String {
    workspace.read(report["findings"][0]["input_file"].as_str().unwrap())
}

#[test]
#[ignore = "needs Python"]
fn planted_bugs_are_found_and_shrunk_to_their_smallest_inputs() {
    let measure = |modes: &str, problems: &str| {
        let script = format!("python3 -B {ROOT}/scripts/planted/measure.py {BINARY}");
        Workspace::new().shell(&format!("{script} {problems} --runs 300 --modes {modes}")).exits(0)
    };
    measure("spec", PLANTED).says("spec, of 5: {'minimal': 5}");
    measure("validator samples", "best_subarray_starts_from_zero")
        .says("validator, of 1: {'minimal': 1}")
        .omits("invalid")
        .omits("none");
}

#[test]
fn a_reference_that_gets_a_stored_case_wrong_is_the_culprit() {
    let workspace = adding(PAIR, &pair("", "a + b"), &pair("", "a + b - (a > b)"));
    workspace.case("tests/1", "1 2\n", "3\n").case("tests/2", "20 7\n", "27\n");
    workspace.refuses(FUZZ, "the reference brute.c is wrong on tests/2.in");
    workspace.c("brute.c", &pair("if (a == 1) abort();", "a + b"));
    workspace.refuses(FUZZ, "on tests/1.in, the reference brute.c");
    assert_eq!(workspace.list("flipjudge-cases"), [""; 0]);
}

#[test]
fn stored_cases_come_first_however_few_the_runs() {
    let workspace = adding(PAIR, &pair("", "a + b + (a * 7 + b == 223601)"), &pair("", "a + b"));
    workspace.case("tests/1", "1 2\n", "3\n").case("tests/2", "31337 4242\n", "35579\n");
    for command in [FUZZ, "fuzz a.c --no-explain"] {
        let finding = workspace.json(&format!("{command} --runs 1"), 1)["findings"][0].take();
        assert_eq!([&finding["stored_case"], &finding["original_file"]], ["2", "tests/2.in"]);
        assert_eq!(finding["flaky"], false);
    }
}

#[test]
fn a_given_input_is_shrunk_with_or_without_a_spec() {
    let sum = |term: &str| {
        format!(r#"{READ_ROW} long s = 0; while (n--) s += {term}; printf("%ld\n", s);"#)
    };
    let workspace = adding(ROW, &sum("a[n] % 1000 == 773 ? 0 : a[n]"), &sum("a[n]"));
    let values = (0..300).map(|at| if at == 150 { 777_773 } else { 10 * at + 1 }.to_string());
    workspace.write("big.in", format!("300\n{}\n", Vec::from_iter(values).join(" ")));
    for is_declared in [true, false] {
        let report =
            workspace.json(&format!("{FUZZ} --cases big.in --runs 1 --save {is_declared}"), 1);
        assert!(shrunk(&workspace, &report).starts_with("1\n"));
        assert_eq!(report["findings"][0]["validated"], is_declared);
        workspace.write("input.spec", "");
    }
}

#[test]
fn a_hang_on_one_input_turns_no_checking_off_but_many_are_no_pass() {
    let hang =
        |when: &str| pair(&format!("while (({when}) && clock() < 9 * CLOCKS_PER_SEC);"), "a + b");
    let workspace = adding(PAIR, &pair("", "a + b + (a > 1000)"), &hang("a == 1 && b == 1"));
    let command = format!("{FUZZ} --runs 200 --time-limit 0.2");
    workspace.run(&command).exits(1).says("brute.c ran out of time on `1 1`");

    let workspace = adding(PAIR, &pair("", "a + b"), &pair("", "a + b"));
    workspace.c("valid.c", &pair("if (a + b > 4) return 1;", "0"));
    workspace.refuses(&format!("{command} --validator valid.c"), "new inputs could be checked");
    workspace.run(&command).exits(0).says("No failing input found. Compared 200 inputs.");
}

#[test]
fn shrinking_stays_on_the_same_signal_and_line() {
    for (first, second) in
        [("assert(n < 10);", "n = a[0] / (n - 1);"), ("assert(n < 10);", "assert(n > 1);")]
    {
        let workspace = adding(
            ROW,
            &format!("\n#include <assert.h>\n{READ_ROW}\n{first}\n{second}\nreturn n < 0;"),
            "",
        );
        workspace.script("gen", "echo 16; seq -s ' ' 16");
        let report = workspace.json("fuzz a.c --generator gen --runs 1 --no-explain", 1);
        assert!(shrunk(&workspace, &report).starts_with("10\n"), "{second}");
    }
}

#[test]
fn many_tests_shrink_to_the_failing_one_even_if_every_sample_has_several() {
    let workspace =
        adding("", &each_test(&pair("", "a + b + (a + b == 10)")), &each_test(&pair("", "a + b")));
    workspace.case("tests/1", "3\n1 2\n5 3\n4 9\n", "3\n8\n13\n");
    workspace.case("tests/2", "4\n2 6\n8 1\n3 5\n9 2\n", "8\n9\n8\n11\n");
    let report = workspace.json(&format!("{FUZZ} --runs 300"), 1);
    assert!(shrunk(&workspace, &report).starts_with("1\n"));
    assert_eq!(report["findings"][0]["state_left_over"], Value::Null);
}

#[test]
fn state_that_is_left_over_is_named_and_its_long_input_fits_a_screen() {
    let workspace =
        adding(TESTS, &each_test(&pair("", "a + b + (++s > 80)")), &each_test(&pair("", "a + b")));
    let ran = workspace
        .run(&format!("{FUZZ} --runs 2000"))
        .exits(1)
        .says("state is left over between tests");
    assert!(ran.text().lines().count() < 50, "{}", ran.text());

    // Running totals are meant to depend on the lines before, so those are no separate tests.
    let workspace =
        adding(TESTS, &each_test(&pair("", "a + b")), &each_test(&pair("", "s += a + b")));
    workspace.run(&format!("{FUZZ} --runs 200")).exits(1).omits("left over");
}

#[test]
fn an_overflow_beyond_the_references_reach_is_found_by_the_checked_build() {
    let sum =
        r#"int n, s = 0; scanf("%d", &n); for (int i = 1; i <= n; i++) s += i; printf("%d\n", s);"#;
    let small =
        r#"long n; scanf("%ld", &n); if (n > 2000) abort(); printf("%ld\n", n * (n + 1) / 2);"#;
    let workspace = adding("N\n1 <= N <= 10^5\n", sum, small);
    let report = workspace.json(&format!("{FUZZ} --runs 100"), 1);
    assert_eq!(shrunk(&workspace, &report), "65536\n");
    assert!(report["findings"][0]["evidence"].to_string().contains("signed overflow"));
}

#[test]
fn no_input_is_run_twice_and_a_seed_gives_one_search_on_any_number_of_jobs() {
    let workspace = adding(PAIR, &pair("", "a + b"), &pair("", "a + b"));
    workspace.script(
        "logs",
        &format!("read a b; echo $a $b >>'{}'; echo $((a + b))", workspace.path("log").display()),
    );
    workspace.run("fuzz logs --reference brute.c --runs 150 --no-fork-server").exits(0);
    let log = workspace.read("log");
    assert_eq!(std::collections::HashSet::<&str>::from_iter(log.lines()).len(), 150);
    assert_eq!(log.lines().count(), 150);

    let searched = |jobs: u32| {
        let mut report = workspace.json(&format!("{FUZZ} --runs 700 -j {jobs}"), 0);
        ["runs", "distinct", "compared", "corpus"].map(|field| report[field].take())
    };
    assert_eq!(searched(1), searched(5));
}

#[test]
fn a_small_problem_is_tried_whole_and_lines_that_never_ran_are_named() {
    let solver =
        pair("\nif (a == 1 && b == 1)\nfflush(stdout);\nif (a > 12)\nputs(\"far\");\n", "a + b");
    let workspace = adding("A B\n1 <= A, B <= 12\n", &solver, &pair("", "a + b"));
    let ran = workspace.run(&format!("{FUZZ} --duration 1h")).exits(0);
    ran.says("144 runs")
        .says("never ran: a.c, line 13\n")
        .says("Right on every input. Compared 144 inputs.");
}

#[test]
fn constants_ties_and_coverage_lead_to_bugs_that_chance_would_not() {
    let letters =
        String::from_iter((0..3).map(|at| format!("if ((s[{at}] * 7 + {at}) % 26 == {at})\n")));
    let nested = format!(r#"char s[9]; scanf("%s", s); {letters} abort(); puts("0");"#);
    for (spec, solver, reference) in [
        (PAIR, pair("", "a + b + (a - 1 == 271828183)"), pair("", "a + b")),
        (PAIR, pair("", "a + b + (a / 999 > 999 && b - a - a == a)"), pair("", "a + b")),
        ("S\n4 <= |S| <= 6\nS in [a-z]\n", nested, r#"puts("0");"#.into()),
    ] {
        adding(spec, &solver, &reference).run(&format!("{FUZZ} --runs 3000")).exits(1);
    }
}

#[test]
fn with_no_reference_a_test_must_get_one_answer_alone_and_in_company() {
    let workspace = adding(TESTS, &each_test(&pair("", "a + b + (s++ == 2)")), "");
    let command = "fuzz a.c --seed 1 --runs 60 --no-explain";
    workspace.run(command).exits(1).says("state is left over");
    assert!(workspace.list("flipjudge-cases/work").iter().all(|name| !name.ends_with(".ans")));

    let numbered = each_test(&pair(r#"printf("Case #%ld: ", ++s);"#, "a + b"));
    adding(TESTS, &numbered, "").run(command).exits(0);
    // Queries may depend on those before them, and so may tests if the samples say so.
    let totals = each_test(&pair("", "s += a + b"));
    adding(&TESTS.replace("case", "query"), &totals, "").run(command).exits(0);
    adding(TESTS, &totals, "").case("tests/1", "2\n1 1\n1 1\n", "2\n4\n").run(command).exits(0);
}

#[test]
fn the_slowest_input_is_climbed_to_and_kept() {
    let work = "for (volatile long d = labs(a - b - 777); d < 20000; d++);";
    let workspace = adding("A B\n1 <= A, B <= 10^4\n", &pair(work, "0"), "");
    let slowest = workspace.json("fuzz a.c --slowest --seed 1 --runs 900", 0)["slowest"][0].take();
    let input = workspace.read(slowest["input_file"].as_str().unwrap());
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert!((numbers[0] - numbers[1] - 777).abs() < 5, "{input}");
}

#[test]
fn samples_alone_blame_no_table_lookup_and_no_last_digit() {
    let workspace = adding("", &pair("if (b > 26) abort();", "a + b"), &pair("", "a + b"));
    workspace.case("tests/1", "1 12\n", "13\n").case("tests/2", "20 7\n", "27\n");
    workspace.run(&format!("{FUZZ} --runs 300")).exits(0).says("warning: a solver gets RE on");

    let third =
        |places: u32| format!(r#"double a; scanf("%lf", &a); printf("%.{places}f\n", a / 3);"#);
    let workspace = adding("", &third(8), &third(12));
    workspace.case("tests/1", ".5\n", "0.1666666667\n").case("tests/2", "3\n", "1.0000000000\n");
    workspace.run(&format!("{FUZZ} --runs 20")).exits(0).says("checked by float:1e-6");
    workspace.c("a.c", &third(3)).run(&format!("{FUZZ} --runs 20")).exits(1);
}

#[test]
fn medium_inputs_pass_a_modulus_that_no_sample_comes_near() {
    let ways = |end: &str| {
        format!(
            r#"{READ_ROW} long s = 1; while (n--) s = s * 2 % 1000000007; printf("%ld\n", {end});"#
        )
    };
    let workspace = adding("", &ways("s * 3"), &ways("s * 3 % 1000000007"));
    workspace.case("tests/1", "2\n4 1\n", "12\n").case("tests/2", "3\n7 7 2\n", "24\n");
    let report = workspace.json(&format!("{FUZZ} --runs 190"), 1);
    let length: u32 = shrunk(&workspace, &report).lines().next().unwrap().parse().unwrap();
    assert!((29..40).contains(&length), "{length}");
}

#[test]
fn an_input_that_the_reference_falls_through_is_no_finding() {
    let first_even = |otherwise: &str| {
        format!(
            r#"{READ_ROW} for (int i = 0; i < n; i++) if (a[i] % 2 == 0) return printf("%d\n", i) < 0; {otherwise}"#
        )
    };
    let workspace = adding("", &first_even(r#"puts("-1");"#), &first_even(""));
    workspace.case("tests/1", "2\n1 4\n", "1\n").case("tests/2", "3\n7 7 2\n", "2\n");
    workspace.run(&format!("{FUZZ} --runs 50")).exits(0).says("left out");
    workspace.write("input.spec", ROW).run(&format!("{FUZZ} --runs 50")).exits(1);
}

#[test]
#[ignore = "needs Python"]
fn python_is_not_blamed_by_a_limit_that_the_statement_does_not_give() {
    let workspace = Workspace::new();
    let page = "Print it.\n\nInput\nOne integer n (100 ≤ n ≤ 101).\n\nOutput\nPrint n.\n\nExample\nInput\n100\nOutput\n100\n";
    workspace.write("statement.txt", page).write("b.py", "print(input())\n");
    workspace.write("a.py", "n = int(input())\nb'x' * (n % 2 * 300 << 20)\nprint(n)\n");
    let fuzz = "fuzz a.py --reference b.py --seed 1 --no-explain";
    workspace
        .run(fuzz)
        .exits(0)
        .says("warning: a solver gets MLE on `101`")
        .omits("Right on every");
    workspace.run(&format!("{fuzz} --memory-limit 256")).exits(1);
}

#[test]
fn a_search_that_left_inputs_out_or_kept_to_a_guess_says_so() {
    let page = "Add.\n\nInput\nTwo integers a and b (1 ≤ a, b ≤ 4). It is guaranteed that the pair is lucky.\n\nOutput\nPrint it.\n\nExample\nInput\n1 2\nOutput\n3\n";
    let workspace = adding("", &pair("", "a + b"), &pair("if (a == 4) abort();", "a + b"));
    workspace.write("statement.txt", page);
    workspace.run(FUZZ).exits(0).says("4 inputs left out").says("lucky").omits("Right on every");

    let workspace = adding("", &pair("", "b - a"), &pair("", "labs(b - a)"));
    workspace.case("tests/1", "1 12\n", "11\n").case("tests/2", "20 27\n", "7\n");
    workspace.run(&format!("{FUZZ} --runs 300")).exits(0).says("kept the guess `X <= Y`");
}

#[test]
fn a_spec_is_taken_from_the_problem_but_not_from_a_solver_that_is_not_trusted() {
    let workspace = adding(PAIR, &pair("", "2"), &pair("", "a + b"));
    workspace.c("sub/a.c", &pair("", "2")).write("sub/a.spec", "A B\n1 <= A, B <= 1\n");
    let fuzz = "fuzz sub/a.c --reference brute.c --runs 20 --no-explain";
    workspace.run(fuzz).exits(0).says("Right on every input");
    workspace.run(&format!("{fuzz} --sandbox")).exits(1);

    let workspace = Workspace::new();
    workspace
        .write("p/flipjudge.toml", "time_limit = 1")
        .write("p/input.spec", PAIR)
        .c("p/sol/a.c", "");
    workspace.case("p/tests/1", "1 2\n", "3\n").run("spec p/sol/a.c").exits(0).omits("uessed");
    let package = Workspace::copy_of("mean");
    package.shell("cd submissions/accepted && flipjudge spec").exits(0);
}
