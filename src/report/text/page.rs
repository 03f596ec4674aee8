//! Text on its way to a terminal. Everything passes through `put`, which escapes it, so the only
//! control sequences on a page are its own colours.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use crate::model::text;
pub use crate::report::tone::Tone;

pub const WIDTH: usize = 80;

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Warn => AnsiColor::Yellow.on_default(),
        }
    }
}

pub struct Page {
    text: String,
    colour: bool,
}

/// The text as it will show, on one line.
pub fn flat(text: &str) -> String {
    text::brief(text, usize::MAX)
}

/// The text, cut to `most` columns.
pub fn clip(text: &str, most: usize) -> String {
    let text = flat(text);
    let mut widths = text.char_indices().scan(0, |width, (at, c)| {
        *width += c.width().unwrap_or(0);
        Some((at, *width))
    });
    match widths
        .clone()
        .find(|(_, width)| *width > most)
        .and(widths.find(|(_, width)| *width >= most))
    {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    }
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), colour }
    }

    pub fn put(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        let style = if self.colour { tone.style() } else { Style::new() };
        self.text += &format!("{style}{}{style:#}", flat(text.as_ref()));
        self
    }

    /// Puts the text and ends the line.
    pub fn line(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        self.put(tone, text);
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    pub fn block<'a>(
        &mut self,
        indent: usize,
        lines: impl Iterator<Item = &'a str>,
        tone: impl Fn(&str) -> Tone,
    ) -> &mut Self {
        for line in lines {
            self.put(Tone::Plain, " ".repeat(indent)).line(tone(line), line.replace('\t', "    "));
        }
        self
    }

    /// The first and last lines of a long text.
    pub fn ends(&mut self, indent: usize, text: &str, first: usize, last: usize) -> &mut Self {
        let mut lines: Vec<String> =
            text.lines().map(|line| clip(&line.replace('\t', "    "), 2 * WIDTH)).collect();
        if lines.len() > first + last + 1 {
            lines.splice(first..lines.len() - last, ["…".to_owned()]);
        }
        self.block(indent, lines.iter().map(String::as_str), |_| Tone::Plain)
    }

    /// A blank line, unless there is one already.
    pub fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
