//! `-h`: one screen, with a command's common options. `--help` is clap's own, and has them all.

use clap::{Arg, Command};

use super::output;
use crate::report::text::{Page, Tone};

const MAX_EXAMPLES: usize = 3;

/// The options that `-h` shows. A command that is not here has few, and shows them all.
const COMMON_OPTIONS: [(&str, &str); 6] = [
    ("run", "problem cases checker time-limit memory-limit only verbose watch sanitize out"),
    ("fuzz", "reference generator spec validator checker duration runs seed slowest out"),
    ("bench", "problem cases duration instructions baseline max-regression out"),
    ("verify", "problem reference validator spec duration save seed out"),
    ("gen", "generate reference generator spec validator update seed"),
    (
        "grade",
        "problem cases checker time-limit memory-limit input-file output-file no-sandbox out",
    ),
];

/// The short help of the command called `name`, or else of flipjudge itself.
pub fn short(definition: &Command, name: &str) -> Page {
    let mut command = definition.find_subcommand(name).unwrap_or(definition).clone();
    let (mut page, usage) = (output::page(), command.render_usage().to_string());
    page.line(Tone::Plain, about(&command)).gap().line(Tone::Strong, usage);

    let rows = rows(&command);
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, purpose) in rows {
        page.put(Tone::Strong, format!("  {name:width$}  ")).line(Tone::Plain, purpose);
    }

    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = after.lines().filter(|line| line.starts_with("  ")).take(MAX_EXAMPLES);
    page.gap().block(0, examples).gap();
    let typed = command.get_bin_name().unwrap_or("flipjudge");
    page.line(Tone::Faint, format!("`{typed} --help` has the rest."));
    page
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// Its subcommands, or its arguments and common options, each with what it is for.
fn rows(command: &Command) -> Vec<(String, String)> {
    let subcommands = command.get_subcommands().filter(|inner| inner.get_name() != "help");
    let subcommands = subcommands.map(|inner| (inner.get_name().to_owned(), about(inner)));
    let mut args: Vec<&Arg> = command.get_positionals().collect();
    let options = || command.get_arguments().filter(|arg| arg.get_long().is_some());
    match COMMON_OPTIONS.iter().find(|(name, _)| *name == command.get_name()) {
        Some((_, common)) => args.extend(
            common.split(' ').filter_map(|long| options().find(|arg| arg.get_long() == Some(long))),
        ),
        None => args.extend(options().filter(|arg| !matches!(arg.get_short(), Some('h' | 'V')))),
    }
    subcommands.chain(args.into_iter().map(|arg| (spelling(arg), first_clause(arg)))).collect()
}

fn spelling(arg: &Arg) -> String {
    arg.get_short().map(|short| format!("-{short}, ")).unwrap_or_default() + &arg.to_string()
}

/// An argument's help, up to a semicolon or its default.
fn first_clause(arg: &Arg) -> String {
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    help.split([';', '[']).next().unwrap_or_default().trim_end().to_owned()
}
