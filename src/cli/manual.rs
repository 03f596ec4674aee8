//! `flipjudge completions` and `flipjudge man`, both made from the clap definitions.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::output;
use crate::model::report::Status;
use crate::model::{At, Error, Result, suggestion};

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(flipjudge completions bash)
  flipjudge completions fish > ~/.config/fish/completions/flipjudge.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  flipjudge man fuzz | man -l -
  flipjudge man > ~/.local/share/man/man1/flipjudge.1";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct CompletionsArgs {
    shell: Shell,
}

/// Print the man page of flipjudge, or of one of its commands
#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct ManArgs {
    command: Option<String>,
}

pub fn completions(args: &CompletionsArgs, mut definition: Command) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "flipjudge", &mut script);
    output::print(&script).map(|()| Status::Passed)
}

pub fn man(args: &ManArgs, definition: Command) -> Result<Status> {
    let mut definition = definition.disable_help_subcommand(true);
    definition.build();
    let chosen = args.command.as_ref().map(|name| {
        let hint = suggestion(name, definition.get_subcommands().map(Command::get_name));
        definition
            .find_subcommand(name)
            .ok_or_else(|| Error::Usage(format!("there is no command `{name}`{hint}")))
    });
    let mut page = Vec::new();
    Man::new(chosen.transpose()?.unwrap_or(&definition).clone())
        .render(&mut page)
        .at("the man page")?;
    output::print(&page).map(|()| Status::Passed)
}
