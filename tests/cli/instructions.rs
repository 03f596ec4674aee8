//! `bench --instructions`. Counts don't depend on the machine's load, so they can be asserted.

use serde_json::{Value, json};

use crate::workspace::{DOUBLE, Workspace, column};

/// A solver for `Workspace::doubling` that also takes this many steps.
fn working(steps: &str) -> String {
    format!("{DOUBLE} for (volatile int step = 0; step < {steps}; step++);")
}

fn timing<'a>(report: &'a Value, solver: &str) -> &'a Value {
    let mut timings = report["timings"].as_array().unwrap().iter();
    timings.find(|timing| timing["solver"] == solver).unwrap_or_else(|| panic!("{report}"))
}

/// What the article's two changes save, on a board whose search visits 4,096 others and makes 16
/// moves from each. An unoptimised build takes several times as many instructions for each part.
#[test]
#[ignore = "needs valgrind"]
fn the_ports_cost_what_the_article_says() {
    let workspace = Workspace::new();
    workspace.write("boards/impossible.in", "bwbw\nwwww\nbbwb\nbwwb\n");
    workspace.write("boards/won.in", "wwww\nwwww\nwwww\nwwww\n");
    let solvers = "pow-list pow-ring bit-list bit-ring reference";
    let report = workspace.json(&format!("bench {solvers} --cases boards --instructions"), 0);
    assert_eq!(
        column(&report["timings"], "solver"),
        "reference bit-ring bit-list pow-ring pow-list"
    );
    let count =
        |solver, case: &str| timing(&report, solver)["counts"]["cases"][case].as_f64().unwrap();
    let per_board = |solver| (count(solver, "impossible") - count(solver, "won")) / 4096.0;
    let [pow_list, pow_ring, bit_list, bit_ring] =
        ["pow-list", "pow-ring", "bit-list", "bit-ring"].map(per_board);
    let slack = if cfg!(debug_assertions) { 4.0 } else { 1.0 };
    for (what, instructions, bounds) in [
        ("a move by XOR", bit_ring / 16.0, 5.0..120.0 * slack),
        ("`pow` in a move, with the list", (pow_list - bit_list) / 16.0, 700.0..2500.0 * slack),
        ("`pow` in a move, with the ring", (pow_ring - bit_ring) / 16.0, 700.0..2500.0 * slack),
        ("a node of the list, with XOR", bit_list - bit_ring, 60.0..500.0 * slack),
        ("a node of the list, with `pow`", pow_list - pow_ring, 60.0..500.0 * slack),
    ] {
        assert!(bounds.contains(&instructions), "{what} takes {instructions} instructions");
    }
    assert!(pow_list / bit_list > 10.0 && pow_list / pow_ring < 1.03);
    assert!(count("reference", "impossible") < 2000.0, "a built-in solver's start is left out");
    let compiler = timing(&report, "bit-ring")["counts"]["compiler"].as_str().unwrap();
    assert!(compiler.starts_with("rustc"), "{compiler}");
}

#[test]
#[ignore = "needs valgrind"]
fn two_percent_more_work_trips_a_gate_of_one() {
    let workspace = Workspace::doubling();
    workspace.c("a.c", &working("n * 100000"));
    let saved = workspace.json("bench a.c --instructions --out base.json", 0);
    let counts = &timing(&saved, "a.c")["counts"];
    let [one, two] = ["1", "2"].map(|case| counts["cases"][case].as_f64().unwrap());
    assert!((1.95..2.0).contains(&(two / one)), "the start is left out: {counts}");
    assert!(counts["compiler"].is_string() && counts["variation"] == 0.0);

    let gate = "bench a.c --instructions --baseline base.json --max-regression 1%";
    workspace.run(gate).exits(0).says("as many instructions as its baseline");
    workspace.c("a.c", &working("n * (n == 2 ? 103000 : 100000)"));
    let report = workspace.json(&format!("{gate} --out r.txt --out r.html --out r.xml"), 1);
    assert_eq!(column(&report["shifts"][0]["changed_cases"], "case"), "2");
    assert!(workspace.read("r.txt").contains("Regression: more instructions in a.c."));
    assert!(workspace.read("r.html").contains("Changed case"));
    assert!(workspace.read("r.xml").contains("more instructions than its baseline"));
}

#[test]
#[ignore = "needs valgrind"]
fn counts_that_vary_or_cannot_be_taken_are_not_given_as_exact() {
    let workspace = Workspace::new();
    workspace.case("tests/1", "1\n", "2\n");
    workspace.c("seeded.c", &format!("srand(time(0)); int r = rand(); {}", working("r % 999983")));
    let is_under_valgrind = r#"char *preload = getenv("LD_PRELOAD");
        if (preload && strstr(preload, "vgpreload")) return puts("0") < 0;"#;
    workspace.c("shy.c", &format!("{is_under_valgrind} {DOUBLE}")).c("wrong.c", r#"puts("0");"#);
    let report = workspace.json("bench seeded.c shy.c wrong.c --instructions --out r.txt", 2);
    assert_eq!(column(&report["timings"], "solver"), "seeded.c");
    assert_eq!(column(&report["unranked"], "verdict"), "WA ERROR");
    let text = workspace.read("r.txt");
    for words in ["seeded.c do not repeat", "about ", "by itself, but gets WA under Valgrind"] {
        assert!(text.contains(words), "{text}");
    }
}

/// This file was written when counting was first released. It is never to be regenerated.
#[test]
fn a_stored_baseline_opens_whole_and_is_refused_for_times() {
    let workspace = Workspace::copy_of("reports");
    let stored: Value = serde_json::from_str(&workspace.read("v1-instructions.json")).unwrap();
    let opened = workspace.json("report v1-instructions.json --out r.html --out r.xml", 0);
    for (field, value) in stored.as_object().unwrap() {
        assert_eq!(opened[field], *value, "{field}");
    }
    workspace.run("report v1-instructions.json").exits(0).says("takes the fewest instructions");
    workspace.refuses("bench --baseline v1-instructions.json", "holds instruction counts");
    workspace.refuses("bench --instructions --baseline v1-bench.json", "holds times");
}

#[test]
#[ignore = "needs valgrind"]
fn a_stored_baseline_is_compared_with() {
    let workspace = Workspace::copy_of("reports");
    let mut stored: Value = serde_json::from_str(&workspace.read("v1-instructions.json")).unwrap();
    let gate =
        "bench bit-ring --generate 0 --instructions --baseline base.json --max-regression 2000%";
    let mut against = |change: &dyn Fn(&mut Value)| {
        change(&mut stored["timings"][0]["counts"]);
        workspace.write("base.json", stored.to_string()).run(gate)
    };
    against(&|counts| counts["compiler"] = json!("rustc 1.0")).exits(0).says("it had rustc 1.0");
    against(&|counts| counts["cases"] = json!({})).exits(2).says("a count for each case");
}

#[test]
fn a_missing_valgrind_is_named() {
    let ran = Workspace::new()
        .shell("program=$(command -v flipjudge); PATH= $program bench --instructions");
    ran.exits(2).says("install valgrind");
}
