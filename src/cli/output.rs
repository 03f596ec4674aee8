//! Standard output, standard error and `--out` files.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anstream::{AutoStream, ColorChoice};

use crate::files;
use crate::model::report::{Report, Status};
use crate::model::{At, Error, Result, lock};
use crate::report::text::{Page, Tone};
use crate::report::{self, Format};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// What goes to standard output
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// A report to write: .html, .json, .csv, .xml, .txt; .xml is JUnit; repeatable
    #[arg(long, value_name = "FILE")]
    pub out: Vec<PathBuf>,
    /// The start of the text, if that was printed ahead of the rest.
    #[arg(skip)]
    previewed: Mutex<String>,
}

fn format_of(path: &Path) -> Result<Format> {
    let unknown =
        || Error::file(path, "a report's name must end in .json, .xml, .html, .csv or .txt");
    Format::of_extension(&files::extension(path)).ok_or_else(unknown)
}

impl OutputArgs {
    /// Finds a bad path before the work is done, not after.
    pub fn check(&self) -> Result<()> {
        self.out
            .iter()
            .try_for_each(|path| format_of(path).and_then(|_| files::check_writable(path)))
    }

    /// Prints the verdicts of a report that is still to get its explanations.
    pub fn preview(&self, report: &Report) {
        if self.format == Format::Text {
            let text = report::text::render_verdicts(report, is_coloured(&io::stdout()));
            // If this fails, so will the rest, and that is reported.
            let _ = print(text.as_bytes());
            *lock(&self.previewed) = text;
        }
    }

    /// Writes the report everywhere it is wanted, even if one place fails.
    pub fn emit(&self, report: &Report) -> Result<Status> {
        let write =
            |path: &PathBuf| files::replace(path, &report::render(report, format_of(path)?, false));
        let written: Vec<Result<()>> = self.out.iter().map(write).collect();
        let whole = report::render(report, self.format, is_coloured(&io::stdout()));
        let previewed = std::mem::take(&mut *lock(&self.previewed));
        print(whole.strip_prefix(previewed.as_bytes()).unwrap_or(&whole))?;
        written.into_iter().collect::<Result<()>>().map(|()| report.status())
    }
}

/// A terminal, unless `NO_COLOR` is set.
fn is_coloured(stream: &impl anstream::stream::RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// In a terminal, starts afresh at the top. What was there can still be scrolled to.
pub fn clear_screen() {
    if io::stdout().is_terminal() {
        let _ = print(b"\x1b[H\x1b[2J");
    }
}

/// A page for `print_page`.
pub fn page() -> Page {
    Page::new(is_coloured(&io::stdout()))
}

pub fn print_page(page: Page) -> Result<Status> {
    print(page.into_text().as_bytes()).map(|()| Status::Passed)
}

/// A reader that stops early, as `head` does, is no error.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.at("standard output"),
    }
}

/// Writes `label` and a message to standard error. Its first line is wrapped only for a terminal,
/// so that in a log a message can be found by its words.
pub fn tell(label: &str, message: &str) {
    let mut page = Page::new(is_coloured(&io::stderr()));
    let mut lines = message.lines();
    page.put(Tone::Bad, label);
    if io::stderr().is_terminal() {
        page.line(Tone::Plain, lines.next().unwrap_or_default());
    }
    page.block(0, lines);
    let _ = io::stderr().write_all(page.into_text().as_bytes());
}

pub fn complain(error: &Error) {
    tell(if matches!(error, Error::Interrupted) { "" } else { "error: " }, &error.to_string());
}
