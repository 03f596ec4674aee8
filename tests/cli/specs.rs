//! Inputs with no generator: from a spec, or guessed from the samples.

use serde_json::Value;

use crate::workspace::{Workspace, utf16};

const SPEC: &str = "N\nA_1 ... A_N\n\n1 <= N <= 2*10^5\n-10^9 <= A_i <= 10^9\n";
const FUZZ: &str = "fuzz mine.c --reference brute.c --seed 1 --runs 400 --no-explain";

/// Its `mine.c` is wrong when the greatest value comes twice.
fn second_largest() -> Workspace {
    Workspace::copy_of("second-largest")
}

fn file(workspace: &Workspace, finding: &Value, field: &str) -> String {
    workspace.read(finding[field].as_str().unwrap())
}

#[test]
fn the_samples_alone_find_the_bug_and_the_guess_is_no_case_unless_asked() {
    let workspace = second_largest();
    workspace.run("run mine.c").exits(0);
    let ran = workspace.run(FUZZ).exits(1);
    assert!(ran.stderr.starts_with("found: mine.c gets WA, in run "), "{}", ran.stderr);
    ran.says("guessed from 2 examples").says("does not demand").says("`A is distinct`");
    let finding = workspace.json(FUZZ, 1)["findings"][0].take();
    assert_eq!([&finding["guessed"], &finding["validated"]], [true, false]);
    assert_eq!(finding["regression_file"], "");
    assert!(file(&workspace, &finding, "input_file").split_whitespace().count() <= 4);
    workspace.run("run mine.c").exits(0);

    workspace.run(&format!("{FUZZ} --save kept")).exits(1).says("(the regression case)");
    assert_eq!(workspace.verdicts("run mine.c brute.c --cases kept", 1), "WA AC");
}

#[test]
fn a_spec_is_found_beside_the_solver_or_named_and_makes_the_finding_a_case() {
    let spec = SPEC.replace("1 <= N", "2 <= N");
    let places = [
        ("input.spec", ""),
        ("mine.spec", ""),
        ("other.txt", " --spec other.txt"),
        ("set.txt", ""),
    ];
    for (name, option) in places {
        let workspace = second_largest();
        workspace.write(name, utf16(&spec.replace('\n', "\r\n")));
        if name == "set.txt" {
            workspace.write("flipjudge.toml", "spec = \"set.txt\"\n");
        }
        let finding = workspace.json(&format!("{FUZZ}{option}"), 1)["findings"][0].take();
        assert_eq!(file(&workspace, &finding, "regression_file"), "2\n0 0\n", "{name}");
        assert_eq!(finding["validated"], true);
    }
}

#[test]
fn spec_prints_a_guess_that_can_be_kept_and_corrected() {
    let workspace = second_largest();
    workspace.run("spec").exits(0).says("N\nA_1 ... A_N\n").says("# For example:");
    workspace.shell(&format!("{} spec > input.spec", crate::workspace::BINARY)).exits(0);
    workspace.run("spec").exits(0).omits("uessed").says("A is distinct");
    workspace.run(FUZZ).exits(0);
    workspace.write("input.spec", workspace.read("input.spec").replace("A is distinct", ""));
    workspace.run(FUZZ).exits(1).omits("guessed");

    workspace.write("input.spec", "N\nA_1 ... A_N\n2 <= N <= 9\n");
    workspace.run("spec").exits(0).says("leaves the type or range of A open");
}

#[test]
fn mistakes_in_a_spec_or_a_sample_are_named_with_their_place() {
    let workspace = second_largest();
    workspace.write("a.spec", "N\nA_1 ... A_N\n1 <= M <= 9\n");
    workspace.refuses("spec --spec a.spec", "a.spec: line 3, column 6: `M` is not in the layout");
    workspace.write("a.spec", "N\nA_1 ... A_N\n1 <= N <= 4\n");
    workspace.refuses(
        &format!("{FUZZ} --spec a.spec"),
        "2.in: line 1, column 1: N is 5, which breaks `N <= 4`; the spec is a.spec",
    );
    workspace.refuses("run mine.c --spec a.spec", "which breaks `N <= 4`");
    workspace.refuses("spec --spec none.spec", "none.spec");

    let empty = Workspace::new();
    empty.refuses("spec", "has no generator, spec or samples");
    empty.write("input.spec", "N\n5 <= N <= 4\n");
    empty.refuses("gen out --generate 3", "input.spec: no input was found that keeps every rule");
}

#[test]
fn gen_run_and_bench_make_their_cases_from_a_spec() {
    let workspace = second_largest();
    workspace.write("input.spec", SPEC.replace("1 <= N <= 2*10^5", "2 <= N <= 2000"));
    workspace
        .run("gen out --generate 20 --reference brute.c")
        .exits(0)
        .says("wrote 20 inputs and 20 answers");
    let inputs = workspace.list("out").into_iter().filter(|name| name.ends_with(".in"));
    let sizes: Vec<usize> = inputs
        .map(|name| workspace.read(&format!("out/{name}")).split_whitespace().count() - 1)
        .collect();
    assert!(sizes.iter().any(|&size| size <= 3) && sizes.contains(&2000), "{sizes:?}");
    workspace.run("spec --cases out").exits(0);

    assert!(workspace.verdicts("run mine.c --reference brute.c --generate 30", 1).contains("WA"));
    workspace.run("bench brute.c --reference brute.c --generate 3 --duration 0.1").exits(0);
}

#[test]
fn the_largest_inputs_are_tried_where_the_reference_is_too_slow() {
    let workspace = Workspace::new();
    workspace.write(
        "input.spec",
        SPEC.replace("2*10^5", "1500").replace("-10^9 <= A_i <= 10^9", "A_i = 1"),
    );
    let read = r#"int n; scanf("%d", &n);"#;
    workspace.c(
        "slow.c",
        &format!(
            r#"{read} if (n > 1000) for (volatile long i = 0; i < 20000000000; i++); puts("1");"#
        ),
    );
    workspace.c("right.c", &format!(r#"{read} puts("1");"#));
    workspace.c("small.c", &format!(r#"{read} if (n > 1400) return 3; puts("1");"#));
    let fuzz = "--reference slow.c --seed 1 --runs 140 --no-fork-server";
    workspace
        .run(&format!("fuzz right.c {fuzz}"))
        .exits(0)
        .says("could not answer 2 inputs in time");
    let finding =
        workspace.json("fuzz small.c --seed 1 --runs 140 --duration 60", 1)["findings"][0].take();
    assert_eq!(finding["verdict"], "RE");
    assert!(file(&workspace, &finding, "input_file").starts_with("1401\n"));
}

#[test]
fn a_reference_that_crashes_on_a_guess_has_refused_it() {
    let workspace = second_largest();
    workspace.write("brute.c", workspace.read("brute.c").replace("qsort(", "for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) if (a[i] == a[j]) return 1;\nif (n < 2) return 1;\nqsort("));
    workspace.run(FUZZ).exits(0).says("left out; for the last one, the reference");
    workspace.c("never.c", "return 1;");
    workspace.run("fuzz mine.c --reference never.c --runs 30").exits(2).says("refused every input");
    workspace.write("input.spec", SPEC);
    workspace.run(FUZZ).exits(2).says("the reference brute.c").says("the input is kept in");
}

#[test]
fn a_generator_is_helped_only_if_something_says_what_is_valid() {
    let workspace = second_largest();
    workspace.c("gen.c", r#"int s = atoi(argv[1]), n = 2 + s % 7; printf("%d\n", n); for (int i = 0; i < n; i++) printf("%d%c", 1 + (s / 7 + i * 37) % 1000, i + 1 < n ? ' ' : '\n');"#);
    let fuzz = format!("{FUZZ} --generator gen.c");
    workspace.run(&fuzz).exits(0);
    workspace.c("valid.c", r#"int n, x; scanf("%d", &n); if (n < 2 || n > 50) return 1; while (n--) if (scanf("%d", &x) < 1 || x < 1 || x > 1000) return 1;"#);
    let finding = workspace.json(&format!("{fuzz} --validator valid.c"), 1)["findings"][0].take();
    assert_eq!(file(&workspace, &finding, "regression_file"), "2\n1 1\n");

    workspace.write("input.spec", "N\nA_1 ... A_N\n2 <= N <= 50\n1 <= A_i <= 1000");
    workspace.run(&fuzz).exits(1);
    workspace.write("input.spec", "N\nA_1 ... A_N\n2 <= N <= 5\n1 <= A_i <= 1000");
    workspace.run(&fuzz).exits(2).says("the generator's output breaks input.spec at line 1");
}

#[test]
fn a_tle_is_kept_well_past_its_limit() {
    let workspace = Workspace::new();
    workspace.write("input.spec", "N\nA_1 ... A_N\n1 <= N <= 8\nA_i = 1\n");
    workspace.c("gen.c", r#"puts("8\n1 1 1 1 1 1 1 1");"#);
    // With 2 or 3 values it is just over the limit of 0.2 s, and with more it is far over.
    workspace.write("slow.c", "#include <stdio.h>\n#include <time.h>\nint main(void) { int n; scanf(\"%d\", &n); while (clock() < (n > 3 ? 0.9 : n > 1 ? 0.24 : 0) * CLOCKS_PER_SEC); }\n");
    let finding = workspace.json("fuzz slow.c --generator gen.c --time-limit 0.2 --duration 20", 1)
        ["findings"][0]
        .take();
    assert_eq!(
        (file(&workspace, &finding, "input_file"), &finding["flaky"]),
        ("4\n1 1 1 1\n".into(), &false.into())
    );
}
