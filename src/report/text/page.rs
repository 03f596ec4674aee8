//! Text on its way to a terminal. Everything passes through `put`, which escapes it, so the only
//! control sequences on a page are its own colours.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::report::Head;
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
    /// What the current line has so far, without its colours.
    line_so_far: String,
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
    let is_too_wide = widths.clone().any(|(_, width)| width > most);
    match widths.find(|(_, width)| is_too_wide && *width >= most) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    }
}

/// Each word with the spaces after it. A short quotation in backticks counts as one word.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let quotation = text.strip_prefix('`').and_then(|rest| rest.find('`'));
        let from = quotation.filter(|&length| length < WIDTH - 10).map_or(0, |length| length + 1);
        let end = text[from..].find(' ').map_or(text.len(), |at| from + at);
        let word;
        (word, text) = text.split_at(text.len() - text[end..].trim_start_matches(' ').len());
        (!word.is_empty()).then_some(word)
    })
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), colour, line_so_far: String::new() }
    }

    pub fn put(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        let style = if self.colour { tone.style() } else { Style::new() };
        let text = flat(text.as_ref());
        self.text += &format!("{style}{text}{style:#}");
        self.line_so_far += &text;
        self
    }

    /// Ends the line with a sentence, wrapped to the page. What goes on from a label or an indented
    /// line is indented further.
    pub fn line(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        let text = flat(text.as_ref());
        let whole = format!("{}{text}", self.line_so_far);
        let margin = whole.len() - whole.trim_start_matches(' ').len();
        let indent = if margin > 0 || !self.line_so_far.is_empty() { margin + 2 } else { 0 };
        let (mut column, mut start, mut end) = (self.line_so_far.width(), 0, 0);
        for word in words(&text) {
            let width = word.trim_end().width();
            // A word that is too long for any line gains nothing by a new one.
            if end > 0 && column + width > WIDTH && indent + width <= WIDTH {
                self.unwrapped(tone, text[start..end].trim_end())
                    .put(Tone::Plain, " ".repeat(indent));
                (column, start) = (indent, end);
            }
            (column, end) = (column + word.width(), end + word.len());
        }
        self.unwrapped(tone, &text[start..])
    }

    /// Ends the line with text that must stay whole, such as a command or a user's data.
    pub fn unwrapped(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        self.put(tone, text).line_so_far.clear();
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    pub fn block<'a>(&mut self, indent: usize, lines: impl Iterator<Item = &'a str>) -> &mut Self {
        lines.for_each(|line| self.indented(indent, Tone::Plain, line));
        self
    }

    /// Lines that are marked `-` and `+` get the two tones.
    pub fn diff(&mut self, indent: usize, text: &str, [removed, added]: [Tone; 2]) {
        for line in text.lines() {
            let tone = match line.as_bytes().first() {
                Some(b'-') => removed,
                Some(b'+') => added,
                _ => Tone::Faint,
            };
            self.indented(indent, tone, line);
        }
    }

    fn indented(&mut self, indent: usize, tone: Tone, line: &str) {
        self.put(Tone::Plain, " ".repeat(indent)).unwrapped(tone, line.replace('\t', "    "));
    }

    /// The first and last lines of a long text.
    pub fn ends(&mut self, indent: usize, text: &str, first: usize, last: usize) -> &mut Self {
        let mut lines: Vec<String> =
            text.lines().map(|line| clip(&line.replace('\t', "    "), 2 * WIDTH)).collect();
        if lines.len() > first + last + 1 {
            lines.splice(first..lines.len() - last, ["…".to_owned()]);
        }
        self.block(indent, lines.iter().map(String::as_str))
    }

    pub fn notes(&mut self, head: &Head) -> &mut Self {
        for note in head.remarks() {
            self.put(Tone::Warn, "note: ").line(Tone::Plain, note);
        }
        self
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

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(label: &str, text: &str) -> Vec<String> {
        let mut page = Page::new(false);
        page.put(Tone::Warn, label).line(Tone::Plain, text);
        page.into_text().lines().map(str::to_owned).collect()
    }

    #[test]
    fn a_long_sentence_wraps_by_columns_and_goes_on_under_its_label() {
        let words = |count| vec!["日本語"; count].join(" ");
        let lines = [format!("note: {}", words(10)), format!("  {}", words(2))];
        assert_eq!(wrapped("note: ", &words(12)), lines);
        assert_eq!(wrapped("", &words(12)), [words(11), words(1)]);
    }

    #[test]
    fn a_quotation_or_a_long_path_stays_whole() {
        let (start, path) = ("x".repeat(75), "y".repeat(100));
        assert_eq!(wrapped("", &format!("{start} `1  2 3`.")), [&start, "`1  2 3`."]);
        assert_eq!(wrapped("", &format!("in {path}")), [format!("in {path}")]);
    }
}
