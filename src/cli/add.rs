//! `flipjudge add`

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::output;
use crate::commands::add::{
    Destination, Event, Imported, Listener, Paste, Sample, Saved, StatementFile,
};
use crate::files;
use crate::model::report::Status;
use crate::model::units::{MIB, counted};
use crate::model::{Result, StatementNote, text};
use crate::report::text::{Page, Tone};
use crate::statement::page as statement;

const MAX_PASTE_BYTES: u64 = 64 * MIB;

const EXAMPLES: &str = "\
Examples:
  flipjudge add                        paste the problem's whole page
  flipjudge add a.cpp                  paste the input, then the answer
  printf '1 2\\n---\\n3\\n' | flipjudge add
  flipjudge add --listen               then click Competitive Companion's plus";

/// Save a pasted page or sample, or what the browser sends
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The source or folder that it is for [default: the current folder]
    #[arg(value_name = "PATH", conflicts_with = "listen")]
    target: Option<PathBuf>,
    /// Write a folder for each problem that the browser sends; Ctrl-C ends it
    #[arg(long)]
    listen: bool,
    /// The port to listen on [default: a free one of those that the extension sends to]
    #[arg(long, value_name = "N", requires = "listen")]
    port: Option<u16>,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.listen { listen(args.port) } else { paste(args.target.as_deref()) }
}

fn read_to_end() -> Result<Vec<u8>> {
    files::read_from(io::stdin().lock(), 0, Path::new("standard input"), MAX_PASTE_BYTES)
}

fn read_paste() -> Result<Paste> {
    if !io::stdin().is_terminal() {
        return Paste::read(&read_to_end()?);
    }
    output::tell("", "Paste the whole page or just an input, then press Ctrl-D on a new line:");
    let input = read_to_end()?;
    if input.is_empty() {
        return Ok(Sample::new(b"", b"").into());
    } else if let Ok(Some(paste)) = Paste::with_headings(&input)
        && paste.samples.iter().any(|sample| sample.answer.is_some())
    {
        return Ok(paste);
    }
    // An answer that is left out was perhaps in the first paste.
    output::tell("", "Paste the answer, if there is one, then press Ctrl-D on a new line:");
    match read_to_end()? {
        answer if answer.is_empty() => Paste::with_headings(&input)
            .map(|_| Paste::read(&input).unwrap_or_else(|_| Sample::new(&input, b"").into())),
        answer => Ok(Sample::new(&input, &answer).into()),
    }
}

fn paste(target: Option<&Path>) -> Result<Status> {
    let destination = Destination::find(target)?;
    let paste = read_paste()?;
    let mut page = output::page();
    let mut kept = None;
    if let Some((statement, text)) = &paste.page {
        let file = destination.statement_file(statement)?;
        file.save(text)?;
        kept = Some((file, statement));
    }
    for sample in &paste.samples {
        describe_sample(&mut page, sample, &destination.save(sample)?);
    }
    if let Some((file, statement)) = kept {
        describe_statement(&mut page, &file, statement);
    }
    output::print_page(page)
}

fn describe_sample(page: &mut Page, sample: &Sample, saved: &Saved) {
    let parts = [Some(&sample.input), sample.answer.as_ref()].into_iter().flatten();
    let listed = saved.files.iter().zip(parts).map(|(path, bytes)| {
        let lines = counted(memchr::memchr_iter(b'\n', bytes).count(), "line");
        format!("{} ({lines})", files::shown(path))
    });
    let line = match listed.collect::<Vec<_>>().as_slice() {
        [] => format!("That is the case {} already.", saved.case),
        [input] => format!("Saved {input}, with no answer."),
        both => format!("Saved {}.", both.join(" and ")),
    };
    page.line(Tone::Plain, line);
    if let Some(next) = sample.cut_before.as_ref().filter(|_| !saved.files.is_empty()) {
        page.line(Tone::Faint, format!("  Its answer ends before `{}`.", text::brief(next, 50)));
    }
    if !saved.is_judged {
        page.line(Tone::Warn, "`run` will not take it until `cases` in flipjudge.toml lists it.");
    }
}

fn describe_statement(page: &mut Page, file: &StatementFile, statement: &statement::Page) {
    let name = files::shown(&file.path);
    let facts = statement.facts();
    let facts =
        if facts.is_empty() { String::new() } else { format!(", with {}", facts.join("; ")) };
    match file.was_there {
        true => page.line(Tone::Plain, format!("That is {name} already{facts}.")),
        false => page.line(Tone::Plain, format!("Saved {name}{facts}.")),
    };
    if statement.unparted > 0 {
        let note = StatementNote::UnpartedSamples { file: name, count: statement.unparted };
        page.line(Tone::Warn, format!("Note: {note}."));
    }
    if let Some((why, _)) = statement.answers.needs_checker {
        page.line(Tone::Warn, format!("Note: {why}."));
    }
    page.line(Tone::Faint, "`flipjudge spec` shows how its input is read.");
}

fn listen(port: Option<u16>) -> Result<Status> {
    let listener = Listener::bind(port)?;
    let mut page = output::page();
    page.line(Tone::Plain, format!("Listening on {}; Ctrl-C stops.", listener.address));
    page.line(Tone::Plain, "On a problem's or contest's page, click Competitive Companion's plus.");
    output::print_page(page)?;
    let mut arrived: HashMap<String, usize> = HashMap::new();
    listener.serve(|event| match event {
        Event::Refused(cause) => output::tell("refused a request: ", &text::brief(cause, 300)),
        Event::Imported(imported) => {
            let mut page = output::page();
            if let Some(batch) = imported.batch.as_ref().filter(|batch| batch.size > 1) {
                let count = arrived.entry(text::brief(&batch.id, 64)).or_default();
                *count += 1;
                page.put(Tone::Plain, format!("[{count}/{}] ", batch.size));
            }
            describe(&mut page, &imported);
            // The problem is saved, whether or not that can be said.
            let _ = output::print_page(page);
        }
    });
    Ok(Status::Passed)
}

fn describe(page: &mut Page, imported: &Imported) {
    let folder = imported.folder.display();
    if imported.was_there {
        let name = &imported.name;
        page.line(Tone::Plain, format!("{folder}/ has {name} already, and is unchanged"));
        return;
    }
    let facts = [&[counted(imported.cases, "case")], &imported.limits[..]].concat();
    page.line(Tone::Plain, format!("{folder}/: {}", facts.join(", ")));
    if imported.is_interactive {
        page.line(Tone::Warn, "  It is interactive: name an interactor in its flipjudge.toml.");
    }
}
