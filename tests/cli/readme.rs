//! The README's examples, run as they are written.

use crate::workspace::{Workspace, steady};

/// Each `console` block is one command and all that it prints, but for measured figures.
#[test]
fn the_examples_print_what_the_readme_shows() {
    let workspace = Workspace::new();
    workspace.copy("fixtures", "fixtures");
    let blocks: Vec<&str> = include_str!("../../README.md").split("```console\n").skip(1).collect();
    assert!(blocks.len() >= 4);
    for block in blocks {
        let lines = block.split("```").next().unwrap().lines();
        let (commands, shown): (Vec<&str>, Vec<&str>) =
            lines.partition(|line| line.starts_with("$ "));
        let script: Vec<&str> = commands.iter().map(|line| &line[2..]).collect();
        // Both streams go to one place, as on a terminal.
        let script = format!("exec 2>&1\n{}", script.join("\n"));
        let ran = workspace.shell(&script.replace("cargo run --release --", "flipjudge"));
        assert_eq!(steady(&ran.text()), steady(&shown.join("\n")));
    }
}

/// Its counts depend on how far the diagnosis gets in its time, so that block is not compared whole.
#[test]
fn the_pasted_statement_leads_to_the_edit_that_the_readme_shows() {
    let workspace = Workspace::copy_of("second-largest");
    workspace.shell("flipjudge add < page.txt").exits(0).says("Saved statement.txt");
    let ran = workspace.run("fuzz mine.c --reference brute.c --seed 1").exits(1);
    for line in
        ["`105` is read as 10^5", "2      1       -2000000000", "try  } else if (value <= first"]
    {
        assert!(
            include_str!("../../README.md").contains(line) && ran.stdout.contains(line),
            "{}",
            ran.stdout
        );
    }
}
