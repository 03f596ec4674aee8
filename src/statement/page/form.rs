//! The markup that a page is written in.

use super::blocks::Block;
use super::headings::Title;
use super::{html, latex, markdown};

/// Commands that give a document its parts. Any form of page may have others, in its formulas.
const LATEX_MARKS: [&str; 6] = [
    "\\section",
    "\\subsection",
    "\\begin{problem}",
    "\\InputFile",
    "\\problemname",
    "\\begin{Input}",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Markdown,
    Latex,
    Html,
}

impl Form {
    /// Judged by the text, since a paste has no name and a `.txt` may hold anything.
    pub fn of(text: &str) -> Self {
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let is_titled = |line: &str| Title::of(line).is_some();
        let is_underline = |line: &str| line.starts_with("---") || line.starts_with("===");
        let has_marked_heading = lines
            .iter()
            .any(|line| (line.starts_with('#') || line.starts_with("**")) && is_titled(line))
            || lines.windows(2).any(|two| is_underline(two[1]) && two[0].starts_with("Input"));
        let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let has_tags =
            has_any(&["</p>", "</div>", "</pre>", "</h", "</P>", "</PRE>", "</H", "<br"]);
        let has_fences = lines.iter().filter(|line| line.starts_with("```")).count() >= 2;
        if has_any(&LATEX_MARKS) {
            Self::Latex
        } else if has_tags && text.trim_start().starts_with("<!") {
            Self::Html
        } else if has_marked_heading || has_fences {
            Self::Markdown
        } else if has_tags && (text.trim_start().starts_with('<') || text.matches("</").count() > 5)
        {
            Self::Html
        } else {
            Self::Text
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Latex => "tex",
            Self::Html => "html",
        }
    }

    pub fn blocks(self, text: &str) -> Result<Vec<Block>, String> {
        match self {
            Self::Text => Ok(text.lines().map(|line| Block::Line(line.into())).collect()),
            Self::Markdown => markdown::blocks(text),
            Self::Latex => Ok(latex::blocks(text)),
            Self::Html => html::blocks(text),
        }
    }
}
