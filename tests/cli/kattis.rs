//! Kattis packages.

use crate::workspace::{DOUBLE, Workspace, column, steady, utf16};

/// A package with one case and one accepted submission.
fn package(metadata: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("problem.yaml", metadata)
        .case("data/secret/1", "1\n", "2\n")
        .c("submissions/accepted/a.c", DOUBLE);
    workspace
}

const NEW: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

#[test]
fn a_legacy_package_shows_each_submission_against_each_group() {
    let workspace = Workspace::copy_of("mean");
    let report = workspace.json("run --out r.txt", 0);
    assert_eq!(report["limits"]["time_ns"], 1_000_000_000);
    let text = steady(&workspace.read("r.txt"));
    insta::assert_snapshot!(
        text.replace("(accepted/parts)", "(…)").replace("(accepted/plain.c)", "(…)")
    );

    std::fs::rename(
        workspace.path("submissions/wrong_answer/three_digits.c"),
        workspace.path("submissions/accepted/three_digits.c"),
    )
    .unwrap();
    workspace.run("run --only secret/precise").exits(1).says("NO");
}

#[test]
fn a_group_holds_no_answers_to_another() {
    let workspace = package(&format!("{NEW}type: interactive"));
    workspace.script("output_validator/run", "exit 42");
    workspace.write("data/secret/fan-in/1.in", "1").write("data/secret/fan-out/1.in", "2");
    assert_eq!(workspace.verdicts("run true", 0), "AC AC AC");
}

#[test]
fn the_time_limit_is_derived_by_each_versions_rule() {
    for (metadata, limit) in [
        ("", 2000),
        ("problem_format_version: 2023-07-draft", 1000),
        ("problem_format_version: 2025-09\nlimits: {time_resolution: 0.4}", 800),
    ] {
        let workspace = package(metadata);
        let slow = format!("{DOUBLE} while (n == 1 && clock() < 0.25 * CLOCKS_PER_SEC) {{}}");
        workspace.c("submissions/accepted/slow.c", &slow).case("mine/1", "2", "2");
        assert_eq!(
            workspace.json("run cat --cases mine", 0)["limits"]["time_ns"],
            limit * 1_000_000,
            "{metadata}"
        );
    }
    package("").write(".timelimit", "3\r\n").run("run").exits(0).says("3 s and 2 GiB");
    let ini = "name = 'a=b'\r\n;timelimit = 9\r\nTimeLimit = '2.5' ; seconds\r\n";
    package("").write("domjudge-problem.ini", ini).run("run").exits(0).says("2.5 s and 2 GiB");
}

#[test]
fn the_default_validator_takes_its_flags_from_package_group_and_case() {
    let workspace = package(NEW);
    for (name, output, answer, args) in [
        ("a", "YES  no", "yes no", ""),
        ("b", "YES", "yes", "case_sensitive"),
        ("c", "1  2", "1 2", "space_change_sensitive"),
        ("d", "100.5", "100", "float_relative_tolerance, 1e-2"),
        ("e", "100.5", "100", "float_absolute_tolerance, 1e-2"),
    ] {
        workspace
            .case(&format!("data/sample/{name}"), output, answer)
            .write(&format!("data/sample/{name}.yaml"), format!("output_validator_args: [{args}]"));
    }
    workspace
        .write("data/sample/a.out", "for the statement")
        .write("data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 0.5]");
    workspace.case("data/secret/group/deep/1", "1", "1.4");
    assert_eq!(
        workspace.verdicts("run cat --only sample --only secret/group", 1),
        "AC WA WA AC WA AC"
    );
}

#[test]
fn a_custom_validator_may_have_its_own_scripts_and_gets_its_arguments() {
    let check =
        "[ \"$4 $5\" = '0.10 last' ] && [ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42; exit 43";
    let legacy = package("validation: custom\nvalidator_flags: '0.10'");
    legacy
        .write("output_validators/v/build", "echo \". $PWD/check\" > run\r\n")
        .write("output_validators/v/check", check);
    legacy.write("data/testdata.yaml", "output_validator_flags: last");
    let new = package(NEW);
    new.write("output_validator/run", check)
        .write("data/secret/1.yaml", "output_validator_args: [0.10, last]\nargs: ['2']");
    let draft = package(NEW);
    draft.write("output_validator/v/run", "exit 43").write("output_validator/README.md", "");
    assert_eq!(draft.verdicts("run", 1), "WA");
    assert_eq!(legacy.verdicts("run 'echo 2' cat", 1), "AC WA");
    assert_eq!(new.verdicts("run echo 'echo 3'", 1), "AC WA");
    assert_eq!(legacy.list("output_validators/v"), ["build", "check"]);
}

#[test]
fn folders_and_submissions_yaml_say_what_is_demanded() {
    let mixed = format!("{DOUBLE} if (n == 2) abort(); if (n == 3) puts(\"more\");");
    let with = |metadata: &str, folder: &str, rules: &str| {
        let workspace = package(metadata);
        workspace.case("data/secret/hard/2", "2", "4").case("data/secret/hard/3", "3", "6");
        workspace
            .c(&format!("submissions/{folder}/b.c"), &mixed)
            .write("submissions/submissions.yaml", rules)
            .run("run")
    };
    with("", "run_time_error", "").exits(0);
    with(NEW, "run_time_error", "").exits(1);
    with(NEW, "rejected", "").exits(0);
    with(NEW, "brute_force", "").exits(1);
    with(NEW, "run_time_error", "run_time_error:\n  permitted: [AC, WA, RTE]").exits(0);
    with(NEW, "run_time_error", "run_time_error/*:\n  permitted: [AC, WA, RTE]").exits(1);
    with(
        NEW,
        "other",
        "other/{a,b}.c:\n  secret/1: {permitted: [AC]}\n  secret/h*: {required: [WA]}",
    )
    .exits(0);
    with(NEW, "other", "other:\n  secret/1: {required: [WA]}")
        .exits(1)
        .says("on some case of secret/1");
    with(NEW, "other", "other:\n  permited: [AC]").exits(2).says("did you mean `permitted`?");
}

#[test]
fn what_is_not_supported_is_noted_or_refused() {
    package("type: scoring\nlimits: {code: 1}\nour_key: 1")
        .run("run")
        .exits(0)
        .says("limits: code")
        .says("`our_key`");
    for (metadata, file, text, said) in [
        ("type: submit-answer", "x", "", "submit-answer problems are not supported"),
        ("problem_format_version: 2099-01", "x", "", "`2099-01` is not known"),
        ("validator_flag: case_sensitive", "x", "", "did you mean `validator_flags`?"),
        ("validator_flags: float_tolerence 1", "x", "", "did you mean `float_tolerance`?"),
        ("validation: custom", "x", "", "the package has none"),
        ("limits:\n  memory: lots", "x", "", "line 2"),
        ("", "domjudge-problem.ini", "special_compare = float", "is not in the package"),
        (
            "type: scoring",
            "data/testdata.yaml",
            "grading: custom",
            "graders: must hold one program",
        ),
        ("", "data/secret/1.files/a", "", "extra files are not supported"),
        ("", "data/secret/2.in", "", "2.in: has no .ans file"),
    ] {
        package(metadata).write(file, text).refuses("run", said);
    }
}

#[test]
fn yaml_is_read_as_people_save_it_and_within_limits() {
    package("")
        .write("problem.yaml", utf16("name: é\n\nlimits:\n  time_limit: 3\n"))
        .run("run")
        .exits(0)
        .says("3 s");
    package(&format!("name: {}", "[".repeat(100_000))).refuses("run", "problem.yaml: ");
    let laughs: String =
        (1..30).map(|at| format!("k{at}: &a{at} [*a{0}, *a{0}, *a{0}]\n", at - 1)).collect();
    package(&format!("k0: &a0 [x]\n{laughs}")).refuses("run", "problem.yaml: ");
}

#[test]
fn fuzz_uses_the_input_validators_and_an_accepted_submission() {
    let workspace = Workspace::copy_of("mean");
    workspace.copy("fixtures/max-subarray", "");
    let report = workspace
        .json("fuzz submissions/run_time_error/fears_negatives.c --generator gen.c --runs 99", 1);
    assert_eq!(column(&report["findings"], "validated"), "true");
    assert_eq!(
        workspace.read(report["findings"][0]["regression_file"].as_str().unwrap()),
        "1\n-1\n"
    );
    for command in ["fuzz", "run --generate 1"] {
        workspace.refuses(
            &format!("{command} --generator 'echo 0'"),
            "the validator input_validators/bounds.c rejects the input",
        );
    }
}

#[test]
#[ignore = "needs Python and Java"]
fn submissions_of_several_files_find_their_entry_point() {
    let workspace = package(&NEW.replace('1', "10"));
    let main = "import twice\nprint(twice.of(int(input())))";
    for (folder, entry) in [("py", "__main__.py"), ("named", "start.py")] {
        workspace
            .write(&format!("submissions/accepted/{folder}/{entry}"), main)
            .write(&format!("submissions/accepted/{folder}/twice.py"), "of = (2).__mul__");
    }
    workspace.write("submissions/accepted/j/A.java", "public class A { static int two = 2; }");
    workspace.write(
        "submissions/accepted/j/B.java",
        "public class B { public static void main(String[] a) { System.out.println(A.two); } }",
    );
    workspace.write(
        "submissions/submissions.yaml",
        "accepted/named: {language: python3, entrypoint: start.py}",
    );
    assert_eq!(workspace.verdicts("run", 0), "AC AC AC AC");
}

#[test]
fn a_package_in_a_folder_is_never_judged_as_plain_cases() {
    let workspace = Workspace::new();
    let add = |name: &str| {
        workspace.case(&format!("all/{name}/data/secret/1"), "1.01", "1");
        workspace
            .write(&format!("all/{name}/problem.yaml"), "validator_flags: float_tolerance 0.1");
    };
    add("a");
    workspace.write("all/README.txt", "").case("mine/1", "2.01", "2");
    assert_eq!(workspace.verdicts("run cat --problem all", 0), "AC");
    assert_eq!(workspace.verdicts("run cat --problem all --cases mine", 0), "AC");
    workspace.case("all/loose", "1", "1");
    workspace.refuses("run cat --problem all", "all: holds folders with settings of their own: a;");
    add("b");
    workspace.write("all/flipjudge.toml", "").refuses("run cat --problem all", "own: a, b;");
}

#[test]
fn a_packages_case_keeps_its_settings_however_it_is_named() {
    let workspace = package(NEW);
    workspace.case("data/secret/near/1", "1.01", "1");
    workspace
        .write("data/secret/near/test_group.yaml", "output_validator_args: [float_tolerance, 1]");
    for cases in ["data/secret/near", "data/../data/secret/near/1.in"] {
        let report = workspace.json(&format!("run cat --cases {cases}"), 0);
        assert_eq!(column(&report["results"], "case"), "secret/near/1");
    }
    workspace.write("flipjudge.toml", "cases = 'data/secret/near'");
    assert_eq!(workspace.verdicts("run cat", 0), "AC");
}

#[test]
fn data_that_is_not_judged_is_named() {
    let workspace = package(NEW);
    workspace.case("data/secret/invalid_input/1", "2", "4").case("data/invalid_input/1", "x", "");
    workspace.write("data/secret/1.png", "").write("data/secret/2.in.txt", "");
    std::os::unix::fs::symlink("gone", workspace.path("data/secret/lost")).unwrap();
    let said = "secret: data/secret/2.in.txt,\n  data/secret/lost\n";
    workspace.run("run").exits(0).says("on 2 cases").says(said).omits("no full test");
    std::fs::rename(workspace.path("data/secret"), workspace.path("data/sample")).unwrap();
    workspace.run("run").says("data/secret has no cases");
}

#[test]
fn only_the_packages_own_data_can_meet_a_demand() {
    let workspace = package(NEW);
    workspace.c("submissions/wrong_answer/two.c", r#"puts("2");"#);
    workspace.case("flipjudge-cases/work/found", "2", "4");
    let ran = workspace.run("run --generator 'sh -c \"echo 3\"' --generate 1").exits(1);
    ran.says("WA or OLE on some case of the package");
    workspace.case("data/secret/2", "2", "4").run("run").exits(0);
}

#[test]
fn files_that_make_no_program_are_ce_and_the_rest_still_run() {
    let workspace = package(NEW);
    workspace.c("submissions/accepted/mix/a.c", DOUBLE).write("submissions/accepted/mix/b.cpp", "");
    workspace.write("submissions/accepted/two/a.py", "").write("submissions/accepted/two/b.py", "");
    workspace
        .c("submissions/accepted/with/a.c", DOUBLE)
        .write("submissions/accepted/with/t.txt", "");
    assert_eq!(workspace.verdicts("run --out r.txt", 1), "AC CE CE AC");
    for words in ["mixes c and cpp", "none is named main", "empty folder, without its t.txt"] {
        assert!(workspace.read("r.txt").contains(words), "{words}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_submission_sees_its_own_files_and_no_others() {
    let workspace = package(&NEW.replace('1', "10"));
    let beside = "import os, two\nprint(open(os.path.dirname(__file__) + '/t/' + two.name).read())";
    workspace
        .write("submissions/accepted/b.py", "from heapq import nlargest\nprint(2)")
        .write("submissions/accepted/heapq.py", "print(2)")
        .write("submissions/accepted/linked/two.py", "name = 'table'")
        .write("submissions/accepted/linked/t/table", "2")
        .write("shared.py", beside);
    let main = workspace.path("submissions/accepted/linked/main.py");
    std::os::unix::fs::symlink("../../../shared.py", main).unwrap();
    assert_eq!(workspace.verdicts("run", 0), "AC AC AC AC");
    workspace.write("submissions/accepted/linked/t/table", "3");
    assert_eq!(workspace.verdicts("run", 1), "AC AC AC WA");
}

#[test]
fn names_that_the_format_does_not_allow_are_ignored_with_a_note() {
    let workspace = package(NEW);
    workspace.case("data/secret/-old/1", "1", "9").case("data/secret/2 (copy)", "1", "9");
    workspace.write("data/secret/é.in", "").write("submissions/accepted/a copy.c", "no C");
    workspace.c("submissions/accepted/b/b.c", DOUBLE).write("submissions/accepted/b/-b.c", "no C");
    assert_eq!(workspace.verdicts("run --out r.txt", 0), "AC AC");
    let said = "no such name: data/secret/-old,\n  data/secret/2 (copy).ans, data/secret/2 (copy).in and 1 more";
    assert!(workspace.read("r.txt").contains(said), "{}", workspace.read("r.txt"));
}

#[test]
fn use_for_time_limit_holds_only_where_it_is_written() {
    let workspace = package(&NEW.replace("time_limit: 1", "time_limit: 0.1"));
    workspace.case("data/secret/2", "2", "4");
    workspace.c("submissions/other/b.c", &format!("{DOUBLE} while (n == 2 && clock() < 2e6) {{}}"));
    let rules = "other/{ a, b }.c:\n  use_for_time_limit: upper\n  secret/1: {permitted: [AC]}";
    workspace.write("submissions/submissions.yaml", rules);
    workspace.run("run").exits(0).omits("matches no submission");
}

#[test]
fn an_input_validator_finds_its_own_files() {
    let workspace = package(NEW);
    let source = r#"int n, most; scanf("%d", &n); fscanf(fopen("in/most", "r"), "%d", &most);
        return n <= most ? 42 : 43;"#;
    workspace.c("input_validators/v/v.c", source).write("input_validators/v/in/most", "5");
    workspace.run("run --generate 1 --generator 'sh -c \"echo 5\"'").exits(0);
    workspace.refuses("run --generate 1 --generator 'sh -c \"echo 6\"'", "rejects the input");
}

#[test]
fn a_submission_may_be_meant_not_to_compile_or_be_unable_to_start() {
    let workspace = package(NEW);
    workspace.write("submissions/compiler_error/b.c", "no C").write("submissions/old/c.c", "no C");
    workspace.write("submissions/accepted/d.R", "cat(2)");
    workspace.write("submissions/accepted/e.rb", "#!/no/such/ruby\nputs 2");
    workspace.shell("chmod +x submissions/accepted/*").exits(0);
    let report = workspace.json("run", 0);
    assert_eq!(column(&report["results"], "verdict"), "AC CE CE");
    assert_eq!(column(&report["skipped"], "solver"), "accepted/d.R accepted/e.rb");
    workspace.c("submissions/compiler_error/b.c", DOUBLE).run("run").exits(1).says("get CE");
}

#[test]
fn a_gmp_submission_is_linked_with_it_or_else_skipped() {
    let workspace = package(NEW);
    let source = r#"#include <gmp.h>
        int main() { mpz_t n; mpz_init_set_ui(n, 2); gmp_printf("%Zd\n", n); }"#;
    workspace.write("submissions/accepted/b.c", source);
    workspace.write("submissions/submissions.yaml", "accepted/b.c: {language: cgmp}");
    let is_installed = workspace.shell("gcc submissions/accepted/b.c -lgmp").code == 0;
    assert_eq!(workspace.verdicts("run", 0), if is_installed { "AC AC" } else { "AC" });
    workspace
        .script("cc", r#"case "$*" in *-lgmp*) exec gcc -nostdinc "$@";; esac; exec gcc "$@""#);
    workspace.shell("CC=$PWD/cc flipjudge run").exits(0).says("needs the library gmp");
}

#[test]
fn standard_error_counts_as_output_where_the_format_says_so() {
    let noisy = format!("{DOUBLE} fprintf(stderr, \"%2000000d\", 1);");
    for (version, verdict, code) in [("legacy", "AC", 0), ("2025-09", "OLE", 1)] {
        let limits = "limits: {time_limit: 5, output: 1}";
        let workspace = package(&format!("problem_format_version: {version}\n{limits}"));
        assert_eq!(workspace.c("submissions/accepted/a.c", &noisy).verdicts("run", code), verdict);
    }
}

#[test]
fn yaml_may_nest_as_deep_as_stated_and_many_unknown_keys_make_few_notes() {
    let nested =
        |levels: usize| format!("{NEW}name: {}x{}", "[".repeat(levels - 1), "]".repeat(levels - 1));
    package(&nested(32)).run("run").exits(0);
    package(&nested(33)).refuses("run", "problem.yaml: ");

    let keys: String = (0..20_000).map(|number| format!("k{number}: 1\n")).collect();
    let workspace = package(&format!("{NEW}{keys}"));
    for case in 2..20 {
        workspace.case(&format!("data/secret/{case}"), "1", "2");
        workspace.write(&format!("data/secret/{case}.yaml"), "ours: 1");
    }
    let notes = &workspace.json("run", 0)["notes"];
    assert_eq!(notes[0], "ignored in problem.yaml, as unknown: `k0`, `k1`, `k10` and 19,997 more");
    assert_eq!(notes.as_array().unwrap().len(), 5);
}

#[test]
fn validators_get_their_groups_flags_and_may_refuse_by_aborting() {
    let workspace = package(NEW);
    workspace
        .c(
            "input_validators/v.c",
            r#"int n; scanf("%d", &n); if (n > atoi(argv[1])) abort(); return 42;"#,
        )
        .write("data/secret/test_group.yaml", "input_validator_args: {v: ['1']}")
        .write("data/secret/wide/test_group.yaml", "input_validator_args: ['5']")
        .case("data/secret/wide/1", "5\n", "10\n");
    let line = "run --validator input_validators/v.c";
    workspace.run(&format!("{line} --generator 'sh -c \"echo 4\"' --generate 1")).exits(0);
    workspace.case("data/secret/2", "2\n", "4\n").refuses(line, "v.c rejects the input");
}

#[test]
fn missing_tests_are_made_as_bapctools_would_make_them() {
    let workspace = Workspace::new();
    let list = "random_salt: s\ndata:\n  sample:\n    data:\n      - a: {in: '1', ans: '2'}\n  \
        secret:\n    include: [a]\n    test_group.yaml: {output_validator_args: [case_sensitive]}\n    \
        data:\n      - b: {generate: 'gen {seed:1} {count}', count: 2}\n      - ~: {copy: by/hand}\n";
    workspace
        .write("problem.yaml", NEW)
        .write("generators/generators.yaml", list)
        .case("generators/by/hand", "7\n", "14\n")
        .script("generators/gen", "echo $(($1 % 1000))")
        .c("submissions/accepted/a.c", DOUBLE);
    let report = workspace.json("run -v", 0);
    let names = "sample/1-a secret/1-a secret/2-b-1 secret/3-b-2 secret/4";
    assert_eq!(column(&report["results"], "case"), names);
    // The seeds are the SHA-512 of `sgen {seed:1} 1` and of `s:1gen {seed:1} 2`, modulo 2^31.
    assert_eq!(column(&report["shown"], "input").replace('\n', ""), "1 1 700 374 7");
    assert_eq!(workspace.list("data"), [""; 0]);

    workspace.case("data/secret/other", "1\n", "2\n").run("run").says("not made, since data/ has");
}

#[test]
fn a_package_does_not_pass_on_its_samples_alone() {
    let workspace = Workspace::new();
    workspace.write("problem.yaml", NEW).case("data/sample/1", "1", "1");
    workspace.run("run cat").exits(2).says("data/secret has no cases");
    workspace.run("run cat --only sample").exits(0);
    workspace.run("run true").exits(1);
}

#[test]
fn included_files_and_constants_are_built_in() {
    let workspace = package(&format!("{NEW}constants: {{k: {{value: 2, half: 1}}}}"));
    workspace
        .write("include/c/k.h", "#define K {{k}}\n")
        .write("include/c/table.txt", "1")
        .c(
            "submissions/accepted/a.c",
            r#"printf("%d", {{k.half}} + getc(fopen("table.txt", "r")) - '0');"#,
        )
        .write("submissions/odd/b.c", "");
    // An outsider's braces are left alone, and its own header of that name is replaced.
    let body = "#include \"k.h\"\nint k = 1, a[1][1] = {{k}}; printf(\"%d\", K * **a);";
    workspace.c("../mine.c", body).write("../k.h", "#define K 3\n");
    std::os::unix::fs::symlink("gone", workspace.path("include/c/unused.h")).unwrap();
    workspace.run("run submissions/accepted/a.c ../mine.c").exits(0).omits("odd/b.c");
}

#[test]
fn a_custom_grader_gives_its_groups_scores() {
    let workspace = package("type: scoring\nlimits: {time_limit: 1}");
    workspace
        .case("data/secret/2", "2\n", "4\n")
        .write("data/secret/testdata.yaml", "grading: custom\ngrader_flags: 7\non_reject: continue")
        .script("graders/count", "echo AC $(($1 * $(grep -c AC)))");
    assert_eq!(
        crate::scoring::scores(&workspace.json("run submissions/accepted/a.c 'echo 2'", 1)),
        "14 7"
    );
    workspace.script("graders/count", "echo fine").refuses("run", "not a verdict and a score");
}

#[test]
fn a_validator_may_ask_for_another_pass() {
    let workspace = package(&format!("{NEW}type: multi-pass"));
    let validator = "read -r n; if [ -e $3/seen ]; then [ $n = 4 ] || exit 43\n\
        else touch $3/seen; echo $n > $3/nextpass.in; fi; exit 42";
    workspace.script("output_validator/run", validator);
    workspace.run("run").exits(0);
    workspace.run("run cat").exits(1).says("in pass 2");
    workspace.script("output_validator/run", "echo 1 > $3/nextpass.in; exit 42");
    workspace.refuses("run", "more than 2 passes");
}

#[test]
fn a_dialogue_is_not_output() {
    let workspace = package("validation: custom interactive\nlimits: {time_limit: 5, output: 1}");
    workspace.script("output_validators/talk/run", "cat > /dev/null; exit 42");
    assert_eq!(workspace.verdicts("run 'head -c 2000000 /dev/zero'", 0), "AC");
}

#[test]
fn a_demand_that_unjudged_cases_may_meet_is_not_called_met() {
    let workspace = package(NEW);
    workspace
        .case("data/secret/2", "2\n", "4\n")
        .c("submissions/wrong_answer/b.c", r#"puts("2");"#);
    workspace.run("run --only secret/1").exits(0).says("unknown");
    workspace.run("run").exits(0).omits("unknown");
}
