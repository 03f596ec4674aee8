//! Help, completions and the man page. `scripts/check_install.sh` tries the ways to install.

use crate::workspace::Workspace;

const COMMANDS: [&str; 13] = [
    "",
    "run",
    "fuzz",
    "bench",
    "add",
    "gen",
    "spec",
    "grade",
    "verify",
    "solve",
    "report",
    "list",
    "completions",
];

#[test]
fn every_help_ends_with_examples() {
    let workspace = Workspace::new();
    for command in COMMANDS.into_iter().chain(["man"]) {
        let help =
            workspace.shell(&format!("COLUMNS=80 flipjudge {command} --help")).exits(0).stdout;
        let examples = help.rsplit_once("Examples:\n").unwrap().1;
        assert!(examples.lines().all(|line| line.contains("flipjudge ")), "{help}");
    }
}

#[test]
fn short_help_fits_one_screen_and_long_help_has_the_rest() {
    let workspace = Workspace::new();
    for command in COMMANDS.into_iter().chain(["man"]) {
        let help = workspace.run(&format!("{command} -h")).exits(0).says("--help` has").stdout;
        assert!(help.lines().count() < 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    }
    workspace.run("run a.c -h").exits(0).says("--cases <PATH>").omits("--shard");
    workspace.run("run --help").exits(0).says("--shard");
}

#[test]
#[ignore = "needs bash and man"]
fn completions_complete_and_man_pages_render() {
    let workspace = Workspace::new();
    workspace.write("try", "source <(flipjudge completions bash); COMP_WORDS=(flipjudge run --exh); COMP_CWORD=2; _flipjudge flipjudge --exh run; echo $COMPREPLY");
    assert_eq!(workspace.shell("bash try").exits(0).stdout, "--exhaustive\n");
    for command in COMMANDS {
        workspace
            .shell(&format!("flipjudge man {command} | man -l -"))
            .exits(0)
            .says("SYNOPSIS")
            .says("Examples:");
    }
}
